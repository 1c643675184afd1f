import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { waitUntil } from '../support/wait-until.ts';
import {
  closeAllTabs,
  COMMUTE,
  findText,
  getLensCommands,
  getLensTitles,
  getMinRisk,
  openFile,
  openNotebook,
  openUntitled,
  replaceText,
  withSetting,
} from './support.ts';

const COMMUTE_LENS = 'mean 29.06 · median 17.5 · variance 894.4';

describe('the lens', () => {
  before(() => getMinRisk().activate());
  after(closeAllTabs);

  const sources = {
    python: `commute = np.array(${COMMUTE})`,
    javascript: `const commute = ${COMMUTE};`,
    r: `commute <- c(${COMMUTE.slice(1, -1)})`,
    c: `int commute[16] = {${COMMUTE.slice(1, -1)}};`,
  };
  for (const [language, content] of Object.entries(sources)) {
    it(`summarizes an array in an untitled ${language} buffer`, async () => {
      assert.deepEqual(await getLensTitles(await openUntitled(content, language)), [COMMUTE_LENS]);
    });
  }

  it('works in a notebook cell', async () => {
    const notebook = await openNotebook('cells.ipynb', `commute = ${COMMUTE}`);
    await waitUntil(async () => assert.deepEqual(await getLensTitles(notebook.cellAt(0).document), [COMMUTE_LENS]));
  });

  it('is absent on a shape, a color, a package.json and prose', async () => {
    assert.deepEqual(
      await getLensTitles(await openFile('short.py', 'shape = (3, 224, 224)\nred = [255, 0, 0, 255]')),
      [],
    );
    const manifest = JSON.stringify({ name: 'x', version: '1.2.3', config: { port: 8080, retries: [1, 2] } }, null, 2);
    assert.deepEqual(await getLensTitles(await openFile('package.json', manifest)), []);
    const notes =
      'Meeting on 3 May\nWe need 4 chairs and 2 tables.\nRoom 12 is free at 10.\nCall 555 1234\nBudget is 300\nSee page 7';
    assert.deepEqual(await getLensTitles(await openFile('notes.txt', notes)), []);
  });

  it('follows edits, several at once and across a change of line ends', async () => {
    const document = await openFile('edited.py', '# 😀\nx = [1, 2, 3, 4, 5]\n');
    const editor = await vscode.window.showTextDocument(document);
    assert.deepEqual(await getLensTitles(document), ['mean 3 · median 3 · variance 2']);
    await editor.edit((edit) => edit.setEndOfLine(vscode.EndOfLine.CRLF));
    await editor.edit((edit) => {
      edit.insert(new vscode.Position(0, 0), 'import os\n');
      edit.replace(findText(document, '1'), '0,\n 1');
      edit.replace(findText(document, '5'), '5, 6');
    });
    assert.deepEqual(await getLensTitles(document), ['mean 3 · median 3 · variance 4']);
    await replaceText(document, '6]', '13]');
    assert.deepEqual(await getLensTitles(document), ['mean 4 · median 3 · variance 16']);
  });

  it('appears when an array is typed into a long file that had none', async () => {
    const document = await openFile('long.py', `${'total = measure(previous)\n'.repeat(10_000)}x = [1, 2, 3, 4]\n`);
    assert.deepEqual(await getLensTitles(document), []);
    await replaceText(document, '4]', '4, 5]');
    assert.deepEqual(await getLensTitles(document), ['mean 3 · median 3 · variance 2']);
  });

  it("is above a data file's header, and counts the excluded cells", async () => {
    const document = await openFile('gaps.csv', 'host,ms\na,1\nb,2\nc,NA\nd,3\ne,timeout\nf,6\n');
    assert.deepEqual(await getLensTitles(document), ['ms: mean 3 · median 2.5 · variance 3.5 · 1 missing · 1 skipped']);
  });

  it('gives a wide table three measurements and a link to the other columns', async () => {
    const document = await openFile('wide.csv', 'user_id,row,a,b,c,d\n70,1,2,5,1,9\n31,2,4,9,7,3\n55,3,9,1,4,4\n');
    const titles = await getLensTitles(document);
    assert.deepEqual(
      titles.map((title) => title.split(':')[0]),
      ['a', 'b', 'c', '3 more columns…'],
    );
  });

  async function clickLens(document: vscode.TextDocument, title: string): Promise<void> {
    const { command, arguments: parameters } = (await getLensCommands(document)).find((lens) => lens.title === title)!;
    await vscode.commands.executeCommand(command, ...parameters!);
  }

  it('offers both readings of an ambiguous decimal', async () => {
    const document = await openFile('ambiguous.csv', 'city;pay\na;62.000\nb;64.000\n');
    const fixes = ['Read as 62 (decimal point)', 'Read as 62000 (decimal comma)'];
    assert.deepEqual(await getLensTitles(document), ['$(warning) pay: 62.000 is ambiguous', ...fixes]);
    await clickLens(document, fixes[1]);
    assert.deepEqual(await getLensTitles(document), [
      'pay: mean 63,000 · median 63,000 · variance 1,000,000',
      'Read as you chose: decimal comma',
    ]);
  });

  it('explains a mostly numeric column, and declares its other cells missing', async () => {
    const document = await openFile('timeouts.csv', 'host,ms\na,10\nb,timeout\nc,20\nd,timeout\ne,60\n');
    const fixes = ['Treat "timeout" as missing', 'Replace…'];
    assert.deepEqual(await getLensTitles(document), ['$(warning) ms: 2 cells are not numbers', ...fixes]);
    await clickLens(document, fixes[0]);
    assert.match((await getLensTitles(document))[0], /^ms: mean 30 · median 20 .* 2 missing$/);
  });

  it('explains a refused data file, but no broken configuration file', async () => {
    assert.match(
      (await getLensTitles(await openFile('cut.json', '{"ms": [1, 2, 3, 4, 5, 6,')))[0],
      /^\$\(warning\) .*JSON/,
    );
    assert.deepEqual(await getLensTitles(await openFile('cut-settings.json', '{"port": 8080, "name": ')), []);
  });

  it('obeys its settings at once', async () => {
    const document = await openFile('settings.py', `a = [1, 2, 6]\nb = ${COMMUTE}`);
    await withSetting('minrisk.codeLens.enabled', false, async () =>
      assert.deepEqual(await getLensTitles(document), []),
    );
    await withSetting('minrisk.codeLens.minimumLength', 3, async () =>
      assert.equal((await getLensTitles(document)).length, 2),
    );
    assert.deepEqual(await getLensTitles(document), [COMMUTE_LENS]);
  });

  it('reads nothing where VS Code would show no lens', async () => {
    assert.equal((await getLensTitles(await openFile('below.csv', `x${'\n1'.repeat(299_999)}`))).length, 1);
    assert.deepEqual(await getLensTitles(await openFile('above.csv', `x${'\n1'.repeat(300_000)}`)), []);
  });
});
