import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { waitUntil } from '../support/wait-until.ts';
import { Workbench } from '../support/workbench.ts';

const MARKUP_NAME = '$(zap) <b>*x*[a](command:b) www.a.b &lt;';
const MARKUP_FILE = 'a (1) 100%22.csv';
/** Windows allows no colon in a name. */
const LINK_FILE = process.platform === 'win32' ? '[go](x).csv' : '[go](command:x).csv';

describe('in the editor', () => {
  let workbench: Workbench;
  const getLenses = () => workbench.page.locator('.codelens-decoration a:visible');
  const getHover = () => workbench.page.locator('.monaco-hover:visible');
  const getPickItems = () => workbench.page.locator('.quick-input-list .monaco-list-row');
  const getStatusItem = () => workbench.page.locator('.statusbar-item[id="minrisk.minrisk.minrisk.selection"]');
  // A walkthrough has a webview too.
  const getPanel = () =>
    workbench.page.frameLocator('iframe.webview.ready[src*="extensionId=minrisk"]').frameLocator('#active-frame');
  const waitForPanelText = (text: string | RegExp) => getPanel().getByText(text).first().waitFor();
  const readTexts = async (locator: Locator) =>
    (await locator.allInnerTexts()).map((text) =>
      text
        .replace(/\u200b/g, '')
        .replace(/\s+/g, ' ')
        .trim(),
    );
  const waitForTexts = (locator: Locator, expected: string[]) =>
    waitUntil(async () => assert.deepEqual(await readTexts(locator), expected));

  /** Puts the pointer on a piece of the editor's text. */
  async function moveMouseToText(text: string): Promise<{ x: number; y: number }> {
    const line = workbench.page.locator('.editor-instance .view-line', { hasText: text }).first();
    const point = await line.evaluate((element, searchText) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      let offset = element.textContent!.indexOf(searchText) + 1;
      while (offset > walker.nextNode()!.textContent!.length) offset -= walker.currentNode.textContent!.length;
      const range = document.createRange();
      range.setStart(walker.currentNode, offset);
      const { x, y, height } = range.getBoundingClientRect();
      return { x, y: y + height / 2 };
    }, text);
    await workbench.page.mouse.move(point.x + 1, point.y);
    await workbench.page.mouse.move(point.x, point.y);
    return point;
  }

  async function openHover(text: string, linkText = 'Minimize risk'): Promise<void> {
    const { x, y } = await moveMouseToText(text);
    await workbench.page.mouse.click(x, y);
    await workbench.runCommand('Show or Focus Hover');
    await getHover().getByText(linkText).waitFor();
  }

  before(async () => {
    workbench = await Workbench.start({
      settings: { 'window.menuStyle': 'custom' },
      files: {
        'two.csv': 'host,ms,kb\na,10,1\nb,20,2\nc,30,4\nd,61,14\n',
        'list.txt': '3 4 11',
        'words.txt': 'No figures here.',
        'headless.csv': '10\n20\n60\n',
        'skips.csv': `ms\n${'5\n'.repeat(8)}timeout\n7\nrefused\n`,
        [MARKUP_FILE]: `"${MARKUP_NAME}",$(zap)\n11,1\n22,5\n66,9\n`,
        [LINK_FILE]: 'a,b\n1,2\n3,4\n',
        'timeouts.csv': 'id,ms\n1,10\n2,timeout\n3,20\n4,timeout\n5,30\n',
        'routes.csv': 'route,ms\n/cart,10\n/home,500\n/cart,21\n/home,700\n',
        'before.csv': 'ms\n10\n11\n12\n13\n14\n',
        'candidate.csv': 'ms\n30\n31\n32.5\n33\n34\n',
        'table.md': '# Times\n\n| name | ms |\n| --- | --- |\n| a | 10 |\n| b | 20 |\n| c | 60 |',
        'large.csv': `route,ms\n${`/${'x'.repeat(60)},10\n/${'y'.repeat(60)},25\n`.repeat(450_000)}`,
      },
    });
  });
  afterEach(async () => {
    await workbench.page.keyboard.press('Escape');
    await workbench.runCommand('View: Close All Editors');
    await workbench.page.locator('.tabs-container .tab').first().waitFor({ state: 'detached' });
  });
  after(() => workbench?.close());

  it('a lens summarizes an array, and a click opens the panel beside it', async () => {
    await workbench.openFile('commute.py');
    await waitForTexts(getLenses(), ['mean 29.06 · median 17.5 · variance 894.4']);
    await getLenses().click();
    await waitForPanelText('29.06');
    assert.equal(await workbench.page.locator('.editor-group-container').count(), 2);
  });

  it('the palette command asks which column when several fit', async () => {
    await workbench.openFile('two.csv');
    await workbench.page.keyboard.press('ControlOrMeta+a');
    await workbench.runCommand('Minimize risk for selection');
    await waitForTexts(getPickItems().locator('.label-description'), [
      'count 4 · mean 30.25 · median 25',
      'count 4 · mean 5.25 · median 3',
    ]);
    await workbench.selectQuickPickItem('kb');
    await waitForPanelText('5.25');
  });

  it('the context menu takes the column that was clicked, without asking', async () => {
    await workbench.openFile('two.csv');
    await getLenses().first().waitFor();
    const { x, y } = await moveMouseToText('61');
    await workbench.page.mouse.click(x, y, { button: 'right' });
    await workbench.page.getByRole('menuitem', { name: 'Minimize risk for selection' }).hover();
    await workbench.page.keyboard.press('Enter');
    await waitForPanelText('30.25');
  });

  it('a selection with no numbers gets one message and no panel', async () => {
    await workbench.openFile('words.txt');
    await workbench.page.keyboard.press('ControlOrMeta+a');
    await workbench.runCommand('Minimize risk for selection');
    await workbench.page.locator('.notification-list-item-message', { hasText: /no numbers/i }).waitFor();
    assert.equal(await workbench.page.locator('.tabs-container .tab').count(), 1);
  });

  it('the status bar summarizes a selection for as long as it lasts', async () => {
    await workbench.openFile('list.txt');
    await workbench.page.keyboard.press('ControlOrMeta+a');
    await waitForTexts(getStatusItem(), ['count 3 · mean 6 · median 4']);
    await workbench.page.keyboard.press('ArrowLeft');
    await getStatusItem().waitFor({ state: 'hidden' });
  });

  it('the hover draws a histogram, and leads to the skipped cells', async () => {
    await workbench.openFile('skips.csv');
    await getLenses().waitFor();
    await openHover('timeout');
    assert.ok(
      await getHover()
        .locator('img')
        .evaluate((image: HTMLImageElement) => image.naturalWidth > 0),
    );
    await getHover().getByText('Go to skipped').click();
    await waitForTexts(workbench.page.locator('.peekview-widget .referenceMatch .highlight'), ['timeout', 'refused']);
  });

  it('markup in names shows as typed in the lens, the hover, the quick pick and the status bar', async () => {
    await workbench.getExplorerItem(MARKUP_FILE).click();
    await waitUntil(async () => assert.match((await readTexts(getLenses()))[1], /^\$\(zap\): mean 5 /));
    await openHover('22');
    assert.equal((await readTexts(getHover().locator('strong').first()))[0], MARKUP_NAME);
    assert.equal(await getHover().locator('strong a, strong em, .codicon-zap').count(), 0);
    await getHover().getByText('Minimize risk').click();
    await waitForPanelText('33');

    await moveMouseToText('22').then(({ x, y }) => workbench.page.mouse.click(x, y));
    await workbench.page.keyboard.press('ControlOrMeta+a');
    await waitUntil(async () => assert.match((await readTexts(getStatusItem()))[0], /^\$\(zap\) <b>/));
    await workbench.runCommand('Minimize risk for selection');
    await waitForTexts(getPickItems().locator('.label-name'), [MARKUP_NAME, '$(zap)']);
  });

  it('a link in the name of a file shows as typed in a message', async () => {
    await workbench.getExplorerItem(LINK_FILE).click();
    await workbench.page.locator('.view-line', { hasText: '1,' }).waitFor();
    await workbench.runCommand('Go to skipped cells');
    const message = workbench.page.locator('.notification-list-item-message', { hasText: 'No cells' });
    await waitForTexts(message, [`No cells were skipped in ${LINK_FILE}.`]);
    assert.equal(await message.locator('a').count(), 0);
  });

  it("an override of the reader's choice reaches the lens, the hover and the panel", async () => {
    await workbench.openFile('headless.csv');
    await getLenses().filter({ hasText: 'mean 30' }).click();
    await waitForPanelText('466.7');
    await workbench.runCommand('Change how this file is read');
    await workbench.selectQuickPickItem('The first row is a header');
    await waitForTexts(getLenses(), ['10: mean 40 · median 40 · variance 400', 'Read as you chose: header']);
    await getPanel().getByText('466.7').first().waitFor({ state: 'hidden' });
    await waitForPanelText('400');
    await openHover('60');
    assert.match(await getHover().innerText(), /count 2/);
  });

  it('the status bar summarizes the selected rows of a Markdown table', async () => {
    await workbench.openFile('table.md');
    for (const key of ['ControlOrMeta+End', 'Shift+Home', 'Shift+ArrowUp']) await workbench.page.keyboard.press(key);
    await waitUntil(async () => assert.match((await readTexts(getStatusItem()))[0], /count 2 · mean 40 /));
  });

  it('the command at a refused column says why, and opens it after a replacement', async () => {
    await workbench.openFile('timeouts.csv');
    for (const key of ['ArrowDown', 'End']) await workbench.page.keyboard.press(key);
    await workbench.runCommand('Minimize risk for selection');
    await workbench.page.locator('.notification-list-item').getByRole('button', { name: 'Replace…' }).click();
    await workbench.page.locator('.quick-input-widget input').fill('timeout=101');
    await workbench.page.keyboard.press('Enter');
    await waitForPanelText('52.4');
  });

  it("with the panel focused, commands act on the panel's source", async () => {
    await workbench.openFile('skips.csv');
    await getLenses().click();
    await getPanel().getByText('skips.csv').first().click();
    await workbench.runCommand('Go to skipped cells');
    await waitForTexts(workbench.page.locator('.peekview-widget .referenceMatch .highlight'), ['timeout', 'refused']);
    await getPanel().getByText('skips.csv').first().click();
    await workbench.runCommand('Change how this file is read');
    await workbench.page.locator('.quick-input-title', { hasText: 'How to read skips.csv' }).waitFor();
  });

  it('the hover on a text cell filters on its value', async () => {
    await workbench.openFile('routes.csv');
    await getLenses().waitFor();
    await openHover('cart', 'Filter on this value');
    await getHover().getByText('Filter on this value').click();
    await waitForPanelText('15.5');
  });

  it("the Explorer's menu compares two files", async () => {
    await workbench.getExplorerItem('before.csv').click();
    await workbench.getExplorerItem('candidate.csv').click({ modifiers: ['ControlOrMeta'] });
    await workbench.runExplorerCommand('candidate.csv', 'Compare the numbers in these files');
    await waitForPanelText(/from 12 to 32\.5/);
  });

  it('Compare with… offers the data files of the workspace', async () => {
    await workbench.openFile('before.csv');
    await workbench.runCommand('Compare with…');
    await workbench.selectQuickPickItem('candidate.csv');
    await waitForPanelText(/from 12 to 32\.5/);
  });

  it('a file too large for extensions works from the palette', async () => {
    await workbench.openFile('large.csv');
    await workbench.runCommand('Minimize risk for selection');
    await waitForPanelText('900,000');
    await waitForPanelText('17.5');
  });

  it("the Explorer's menu reads a file without opening it", async () => {
    await workbench.runExplorerCommand('large.csv', 'Minimize risk for file');
    await waitForPanelText('900,000');
    await waitForTexts(workbench.page.locator('.tabs-container .tab .label-name'), ['MinRisk: large.csv']);
  });

  it('the walkthrough leads from an array to descent and a fitted line', async () => {
    await workbench.runCommand('MinRisk: Get started');
    await workbench.page.getByRole('button', { name: 'Open a sample array', exact: true }).click();
    await getLenses().filter({ hasText: 'mean 29.06' }).waitFor();
    const sampleUri = await workbench.page.locator('.monaco-editor[data-uri$="commute.py"]').getAttribute('data-uri');
    assert.match(sampleUri!, /globalStorage/);
    await workbench.page.getByText('Watch gradient descent').click();
    await workbench.page.getByRole('button', { name: 'Run gradient descent', exact: true }).click();
    await waitForPanelText(/converged/i);
    assert.ok(await workbench.page.getByText('Each step moves h').isVisible());
    await workbench.page.getByText('Fit a line', { exact: true }).click();
    await workbench.page.getByRole('button', { name: 'Predict salary from years', exact: true }).click();
    // Least squares by statsmodels: 58,025 + 4,798 years.
    await waitForPanelText(/4,?798/);
  });

  it('the panel comes back after a window reload, and still follows edits', async () => {
    await workbench.openFile('list.txt');
    await workbench.page.keyboard.press('ControlOrMeta+a');
    await workbench.runCommand('Minimize risk for selection');
    await waitForPanelText('12.67');
    await workbench.reload();
    await waitForPanelText('12.67');
    await workbench.openFile('list.txt');
    await workbench.page.keyboard.press('End');
    await workbench.page.keyboard.type(' 83');
    await waitForPanelText('25.25');
    await workbench.runCommand('File: Revert File');
    await waitForPanelText('12.67');
  });
});
