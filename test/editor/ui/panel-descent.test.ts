import assert from 'node:assert/strict';
import { waitUntil } from '../support/wait-until.ts';
import { PanelDriver, waitForText } from './panel-driver.ts';

describe('descending in the panel', () => {
  let panel: PanelDriver;
  const readSteps = () => panel.readRows('Steps');
  const waitForStepCount = (count: number) => waitUntil(async () => assert.equal((await readSteps()).length, count));

  before(async () => {
    panel = await PanelDriver.start({ files: { 'four.txt': '1, 2, 3, 10\n' } });
  });
  beforeEach(async () => {
    await panel.open('four.txt');
    await panel.selectTab('Descent');
  });
  after(() => panel?.code.close());

  it('shows the values that it chose, and reaches the minimum with them', async () => {
    await waitForText(panel.getStatus('Verdict'), /^Converged .* global minimum, h = 4\./);
    assert.equal(await panel.getField('Start').getAttribute('placeholder'), (await readSteps())[0][1]);
    assert.ok(Number(await panel.getField('Learning rate').getAttribute('placeholder')) > 0);
  });

  it('gives a table that can be checked by hand, and saves it as CSV', async () => {
    await panel.fillField('Start', '0');
    await panel.fillField('Learning rate', '1/4');
    const expectedRows = [
      ['0', '0', '28.5', '-8'],
      ['1', '2', '16.5', '-4'],
      ['2', '3', '13.5', '-2'],
    ];
    await waitUntil(async () => assert.deepEqual((await readSteps()).slice(0, 3), expectedRows));
    assert.match(
      String(await panel.saveExport('Save steps as CSV…', 'run.csv')),
      /\n0,0,28\.5,-8,0\.25\n1,2,16\.5,-4,0\.25\n/,
    );
  });

  it('starts where the curve is clicked, and draws the path from there', async () => {
    await panel.plot.click({ position: { x: 520, y: 80 } });
    await waitUntil(async () => assert.ok(Number((await readSteps())[0][1]) > 8));
    const path = await panel.findPixels('path');
    assert.ok(Math.abs(path.at(-1)!.x - 520) < 10 && path[0].x < 330);
  });

  it('steps, plays, pauses and resets', async () => {
    await panel.fillField('Learning rate', '0.01');
    await panel.fillField('Tolerance', '0.01');
    await waitForText(panel.getStatus('Verdict'), /^(Converged|Stalled) after \d\d steps/);
    await panel.getButton('Reset').click();
    await waitForStepCount(1);
    await panel.getButton('Step').click();
    await waitForStepCount(2);
    // Pausing from inside the page, at the first step played, cannot come too late on a busy machine.
    const caption = await panel.getButton('Play').evaluate(async (button: HTMLElement) => {
      const table = document.querySelector('tbody')!;
      const stepped = new Promise((resolve) => new MutationObserver(resolve).observe(table, { childList: true }));
      button.click();
      await stepped;
      const { innerText } = button;
      button.click();
      return innerText.trim();
    });
    assert.equal(caption, 'Pause');
    await waitForText(panel.getStatus('Verdict'), /^Step 2 of \d+/);
    await panel.getButton('Play').click();
    await waitForText(panel.getStatus('Verdict'), /^(Converged|Stalled)/);
  });

  it('plays without motion where that is asked for', async () => {
    await panel.code.page.emulateMedia({ reducedMotion: 'reduce' });
    await panel.getButton('Reset').click();
    await waitForStepCount(1);
    await panel.getButton('Play').click();
    assert.match(await panel.getStatus('Verdict').innerText(), /^Converged/);
    await panel.code.page.emulateMedia({ reducedMotion: null });
  });

  it('keeps the axes where they are when a run diverges', async () => {
    await waitForText(panel.getStatus('Verdict'), /^Converged/);
    const findCurveEnds = async () =>
      (await panel.findPixels('curve')).filter((_, index, all) => index === 0 || index === all.length - 1);
    const before = await findCurveEnds();
    await panel.fillField('Learning rate', '3');
    await waitForText(panel.getStatus('Verdict'), /^Diverged.*smaller rate/);
    assert.deepEqual(await findCurveEnds(), before);
    assert.doesNotMatch(await panel.section.innerText(), /NaN/);
  });

  it('calls a local minimum local, and refuses a loss with no slope', async () => {
    await panel.fillField('Loss formula', 'ucsd(sigma=2)');
    await panel.fillField('Start', '9');
    await waitForText(panel.getStatus('Verdict'), /local minimum, h = 10\. The global minimum is at 2/);
    await panel.fillField('Loss formula', 'zero_one');
    await waitForText(panel.alert, /slope/);
  });
});
