import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PanelDriver, waitForText } from './panel-driver.ts';

const MARKUP_NAME = '=1+1 <img src=x onerror=alert(1)> [go](command:workbench.action.closeAllEditors) *|*';

describe('the panel and its data', () => {
  let panel: PanelDriver;

  before(async () => {
    const four = '1, 2, 3, 10\n';
    panel = await PanelDriver.start({
      files: {
        'four.txt': four,
        'edited.txt': four,
        'columns.csv': 'a,b\n1,10\n3,30\n',
        'deleted.txt': four,
        'markup.csv': `id,"${MARKUP_NAME}"\na,1\nb,2\nc,6\n`,
      },
    });
  });
  after(() => panel?.code.close());

  it('follows edits to its source, and keeps the loss', async () => {
    await panel.open('edited.txt');
    await panel.applyLoss('worst_case', /Midrange 5\.5/);
    await panel.code.page.locator('.view-line', { hasText: '10' }).click();
    await panel.code.page.keyboard.press('End');
    await panel.code.page.keyboard.type('1');
    await waitForText(panel.answer, /Midrange 51 /);
    await panel.code.runCommand('Revert File');
    await waitForText(panel.answer, /Midrange 5\.5/);
  });

  it('follows its column when another is inserted before it', async () => {
    await panel.open('columns.csv', 'b');
    writeFileSync(join(panel.code.workspace, 'columns.csv'), 'z,a,b\n0,1,10\n0,3,50\n');
    await waitForText(panel.answer, /Mean 30 /);
  });

  it('keeps the loss and the pins when the same lens is clicked again', async () => {
    await panel.open('columns.csv', 'a');
    await panel.getButton('Pin').click();
    await panel.applyLoss('worst_case', /Midrange 2 /);
    await panel.selectTab('Simulate');
    await panel.code.page.locator('.codelens-decoration a', { hasText: /a:.*mean 2/ }).click();
    await waitForText(panel.answer, /Midrange 2 /);
    await waitForText(panel.legend, /squared: mean 2/);
  });

  it('says when the source is gone', async () => {
    await panel.open('deleted.txt');
    await panel.code.runCommand('Close Editor');
    rmSync(join(panel.code.workspace, 'deleted.txt'));
    await panel.fillField('Loss formula', 'absolute');
    await waitForText(panel.alert, /deleted\.txt/);
    await waitForText(panel.getStatus('Out of date'), /Source cannot be read/);
  });

  it('survives being hidden, and a reload of the window', async () => {
    await panel.open('four.txt');
    await panel.applyLoss('huber(delta=1)', /Huber center 2\.5/);
    await panel.getButton('Pin').click();
    await panel.fillField('Loss formula', '(k y - h)^2');
    await panel.getButton('Add parameter k').click();
    await panel.fillField('k', '2');
    await panel.getButton('Try a guess').click();
    await panel.fillField('Guess h', '6');
    const assertUnchanged = async () => {
      await waitForText(panel.answer, /Minimizer 8 Minimum risk 50/);
      await waitForText(panel.legend, /huber\(delta=1\): Huber center 2\.5/);
      await waitForText(panel.guess, /R\(h\) 54 /);
      assert.ok((await panel.findPixels('curve')).length > 300);
    };
    await assertUnchanged();
    await panel.code.openFile('commute.py');
    await panel.code.page.getByRole('tab', { name: /^MinRisk/ }).click();
    await assertUnchanged();
    await panel.code.reload();
    await assertUnchanged();
  });

  it('ends on the answer to the last of many quick requests', async () => {
    await panel.open('four.txt');
    for (const loss of ['cauchy', 'sin(y - h) + (y - h)^2', 'tukey', 'absolute', 'worst_case'])
      await panel.fillField('Loss formula', loss);
    await waitForText(panel.answer, /Midrange 5\.5/);
    await panel.selectTab('Loss');
    await waitForText(panel.section, /5\.5 global 4\.5/);
  });

  it('copies the result as Markdown and as JSON', async () => {
    await panel.open('four.txt');
    await panel.applyLoss('absolute', /Median/);
    assert.match(
      await panel.copyResult('Markdown'),
      /\| squared \| mean \| 4 \| variance \| 12\.5 \|\n\| absolute \| median \| 2\.5 \|/,
    );
    const { minimizers, risk, guarantee } = JSON.parse(await panel.copyResult('JSON'));
    assert.deepEqual([minimizers, risk, guarantee], [[{ low: 2, high: 3 }], 2.5, 'exact']);
  });

  it('saves the plot as PNG', async () => {
    await panel.open('four.txt');
    const png = await panel.saveExport('Save plot as PNG…', 'plot.png');
    assert.deepEqual([png.toString('latin1', 1, 4), png.readUInt32BE(16)], ['PNG', 1800]);
    assert.ok(png.length > 30_000, 'A blank image would be far smaller.');
  });

  it('keeps markup, links and formulas in a column’s name as text, on screen and in exports', async () => {
    await panel.open('markup.csv');
    assert.ok((await panel.dataBar.textContent())!.includes(MARKUP_NAME));
    assert.equal(await panel.code.panel.locator('img, a').count(), 0);
    assert.ok((await panel.copyResult('Markdown')).includes('\\<img src=x onerror=alert(1)\\> \\[go\\](command:'));
    const [header, ...rows] = String(await panel.saveExport('Save curve as CSV…', 'risk.csv'))
      .trim()
      .split('\n');
    assert.equal(header, `h for ${MARKUP_NAME} in markup.csv,R(h) under squared`);
    for (const [h, risk] of rows.map((row) => row.split(',').map(Number)))
      assert.ok(Math.abs(risk - (14 / 3 + (3 - h) ** 2)) < 1e-9);
    assert.ok(rows.length > 100);
  });
});
