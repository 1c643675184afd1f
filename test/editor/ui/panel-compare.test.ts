import assert from 'node:assert/strict';
import { waitUntil } from '../support/wait-until.ts';
import { PanelDriver, waitForText } from './panel-driver.ts';

const createRows = (route: string, values: number[]) => values.map((value) => `${route},${value}\n`).join('');
const countFrom = (start: number) => Array.from({ length: 11 }, (_, index) => start + index);

describe('filtering, grouping and comparing in the panel', () => {
  let panel: PanelDriver;
  const readColumn = async (table: string, index: number) => (await panel.readRows(table)).map((row) => row[index]);

  before(async () => {
    panel = await PanelDriver.start({
      files: { 'routes.csv': `route,ms\n${createRows('/a', countFrom(10))}${createRows('/b', countFrom(25))}` },
    });
  });
  beforeEach(() => panel.open('routes.csv'));
  after(() => panel?.code.close());

  it('completes a filter’s column and value, counts the rows, and marks an error', async () => {
    const filter = panel.getField('Filter');
    await filter.pressSequentially('ro');
    await filter.press('ArrowDown');
    await filter.press('Enter');
    await filter.pressSequentially(' == ');
    await panel.code.panel.getByRole('option', { name: '"/b"' }).click();
    await filter.press('Enter');
    await waitForText(panel.answer, /Mean 30 /);
    await waitForText(panel.dataBar, /11 of 22 rows/);
    await panel.fillField('Filter', 'ms > 1 && rout == 1');
    assert.equal(await panel.alert.locator('mark').innerText(), 'rout');
    assert.equal(await filter.getAttribute('aria-invalid'), 'true');
    await waitForText(panel.getStatus('Out of date'), /Filter is invalid/);
  });

  it('sorts groups, and opens the risk curve of one', async () => {
    await panel.selectTab('Compare');
    await panel.getPicker('Group by').selectOption('route');
    await waitUntil(async () => assert.deepEqual(await readColumn('Groups', 2), ['15', '30']));
    await panel.getButton('mean').click();
    await waitUntil(async () => assert.deepEqual(await readColumn('Groups', 0), ['/b', '/a']));
    await panel.getButton('/a').click();
    await waitForText(panel.answer, /Mean 15 Variance 10/);
    assert.ok((await panel.findPixels('curve')).length > 300);
  });

  it('compares two values of a column, and copies the change as Markdown', async () => {
    await panel.selectTab('Compare');
    await panel.getPicker('Against').selectOption({ label: 'values of route' });
    await waitForText(panel.answer, /mean increased from 15 to 30 \(\+100%\)/);
    assert.ok((await panel.findPixels('path')).length > 100, 'The candidate’s curve is drawn.');
    assert.match(await panel.copyResult('Markdown'), /\| candidate \| \/b \| 11 \| 30 \| 10 \|/);
  });
});
