import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { waitUntil } from '../support/wait-until.ts';
import { PanelHarness } from './panel-harness.ts';
import { getHover, getMinRisk, openFile, withSetting } from './support.ts';

const TABLE = 'host,ms\na,10\nb,20\nc,NA\nd,30\ne,timeout\nf,60\n';

function parseOpenLinks(hover: string) {
  return [...hover.matchAll(/command:minrisk\.openData\?(\S+)/g)].map(
    ([, query]) => JSON.parse(decodeURIComponent(query))[0],
  );
}

describe('the hover', () => {
  let harness: PanelHarness;
  beforeEach(() => (harness = new PanelHarness()));
  afterEach(() => harness.dispose());
  before(() => getMinRisk().activate());

  it("gives a column's statistics, its histogram and the cell's rank", async () => {
    const hover = await getHover(await openFile('hover.csv', TABLE), '30');
    assert.match(hover, /^\*\*ms\*\* · count 4 · 1 missing · 1 skipped · this is above 50% of them/);
    const figures = {
      mean: '30',
      median: '25',
      variance: '350',
      'standard deviation': '18.71',
      range: '10 to 60',
      p95: '55.5',
    };
    for (const [name, value] of Object.entries(figures))
      assert.match(hover, new RegExp(`${name}[^|]*\\|\\*\\*${value}\\*\\*`));
    assert.match(hover, /\(data:image\/svg\+xml;base64,/);
  });

  it('names a cell that is missing or skipped', async () => {
    const document = await openFile('kinds.csv', TABLE);
    assert.match(await getHover(document, 'NA'), /this cell is missing/);
    assert.match(await getHover(document, 'timeout'), /this cell is skipped/);
  });

  it("lists a text column's most frequent values, with links that filter and group", async () => {
    const routes = ['"a ""b"" (1%)"', '/cart', '/cart', '"a ""b"" (1%)"', '/cart'];
    const document = await openFile(
      'routes.csv',
      `the route,ms\n${routes.map((route, index) => `${route},${10 * index}`).join('\n')}`,
    );
    const hover = await getHover(document, 'a ""b');
    assert.match(
      hover,
      /count 5 · 2 distinct values[^]*\|\/cart&emsp;\|3\|&emsp;60%\|\n\|\*\*a "b" \(1%\)\*\*&emsp;\|2\|/,
    );
    const [filterAddress, groupAddress] = parseOpenLinks(hover);
    await harness.opener.openAddress(filterAddress);
    await harness.waitForResult(2, 15);
    await harness.opener.openAddress(groupAddress);
    await waitUntil(() => assert.equal(harness.report?.result?.kind, 'groups'));
  });

  it('opens the hovered table of a file that has several', async () => {
    const document = await openFile('two-tables.csv', 'host,ms\na,1\nb,3\nc,5\n\nroute,kb,ms\n/x,7,40\n/y,8,60\n');
    const [address] = parseOpenLinks(await getHover(document, '60'));
    await harness.opener.openAddress(address);
    await harness.waitForResult(2, 50);
  });

  it('is absent on the text of a configuration file', async () => {
    const document = await openFile('config.json', JSON.stringify({ name: 'server', port: 8080 }));
    assert.equal(await getHover(document, 'server'), '');
  });

  it('works in JSON data, but not on a setting beside it', async () => {
    const runs = [11, 12, 13, 14, 20].map((ms) => ({ ms }));
    const document = await openFile('runs.json', JSON.stringify({ port: 8080, runs }, null, 2));
    assert.match(await getHover(document, '20'), /count 5 · this is the largest value/);
    assert.equal(await getHover(document, '8080'), '');
  });

  it('works on a file system that is not a disk', async () => {
    const provider = vscode.workspace.registerTextDocumentContentProvider('virtual', {
      provideTextDocumentContent: () => TABLE,
    });
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse('virtual:/remote.csv'));
    assert.match(await getHover(document, '60'), /count 4/);
    provider.dispose();
  });

  it('obeys its setting at once', async () => {
    const document = await openFile('setting.csv', TABLE);
    await withSetting('minrisk.hover.enabled', false, async () => assert.equal(await getHover(document, '30'), ''));
    assert.match(await getHover(document, '30'), /count 4/);
  });
});
