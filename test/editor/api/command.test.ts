import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { waitUntil } from '../support/wait-until.ts';
import { PanelHarness } from './panel-harness.ts';
import { COMMUTE, createCursor, findText, openFile, openUntitled, writeFile } from './support.ts';

const TABLE = 'host,ms,kb\na,10,1\nb,20,2\nc,30,3\nd,60,14\n';

const TIMEOUT_TABLE = 'id,ms\n1,10\n2,timeout\n3,20\n4,timeout\n5,30\n';

describe('Minimize risk for selection', () => {
  let harness: PanelHarness;
  beforeEach(() => (harness = new PanelHarness()));
  afterEach(() => harness.dispose());

  for (const [name, content] of Object.entries({
    commas: '1, 2, 9',
    spaces: '1 2 9',
    lines: '1\n2\n9',
    brackets: '[1, 2, 9]',
  })) {
    it(`reads numbers with ${name} in an untitled buffer`, async () => {
      const document = await openUntitled(`Before 100\n${content}\nAfter 100`);
      await harness.minimize(document, findText(document, content));
      await harness.waitForResult(3, 4);
    });
  }

  it('takes the array at the cursor', async () => {
    const document = await openFile('cursor.py', `other = [1, 2, 3]\ncommute = ${COMMUTE}\n`);
    await harness.minimize(document, createCursor(document, '25'));
    await harness.waitForResult(16, 29.0625);
    assert.equal(harness.title, 'MinRisk: cursor.py');
  });

  it('takes the column at the cursor', async () => {
    const document = await openFile('cursor.csv', TABLE);
    await harness.minimize(document, createCursor(document, '14'));
    await harness.waitForResult(4, 5);
  });

  it("names selected rows by the file's header", async () => {
    const document = await openFile('rows.csv', 'host,ms\na,10\nb,20\nc,30\nd,60\n');
    await harness.minimize(document, findText(document, 'c,30\nd,60\n'));
    await harness.waitForResult(2, 45);
    assert.equal(harness.report?.data?.column?.name, 'ms');
  });

  it('reads a box, in whichever order it was dragged', async () => {
    const document = await openFile('box.csv', TABLE);
    await harness.minimize(document, ...['30', '20', '10'].map((cell) => findText(document, cell)));
    await harness.waitForResult(3, 20);
  });

  it('reads several selections together', async () => {
    const document = await openFile('several.py', 'a = [1, 2]\nb = [100]\nc = [3, 6]\n');
    await harness.minimize(document, findText(document, '1, 2'), findText(document, '3, 6'));
    await harness.waitForResult(4, 3);
  });

  it('refuses a selection with no numbers, and shows nothing', async () => {
    const document = await openFile('words.md', 'No figures here.\n\nTimes: 1, 2, 3');
    await assert.rejects(harness.minimize(document, findText(document, 'No figures here.')), /no numbers/i);
    assert.ok(!harness.hasReceived('open'));
  });

  it('streams a file that is not open, and reveals one of its values', async () => {
    const file = await writeFile('closed.csv', 'host,ms\na,10\nb,NA\nc,50\n');
    await harness.opener.openFile(file);
    await harness.waitForResult(2, 30);
    assert.ok(!vscode.workspace.textDocuments.some(({ uri }) => uri.path === file.path));
    harness.store.post({ type: 'revealCell', column: 2, row: 2 });
    await waitUntil(() => {
      const { document, selection } = vscode.window.activeTextEditor!;
      assert.equal(document.getText(selection), '50');
    });
  });

  it('reads the document of a content provider', async () => {
    const provider = vscode.workspace.registerTextDocumentContentProvider('elsewhere', {
      provideTextDocumentContent: () => 'ms\n10\n50\n',
    });
    await harness.opener.openFile(vscode.Uri.parse('elsewhere:/times.csv'));
    await harness.waitForResult(2, 30);
    provider.dispose();
  });

  it('takes the column that a selection was dragged along, without a picker', async () => {
    const document = await openFile('dragged.csv', TABLE);
    await harness.minimize(document, findText(document, '10,1\nb,20,2\nc,30,3\nd,60'));
    await harness.waitForResult(4, 30);
  });

  it('opens no other column when the one at the cursor is refused', async () => {
    const document = await openFile('refused.csv', TIMEOUT_TABLE);
    await harness.minimize(document, createCursor(document, '30'));
    assert.ok(!harness.hasReceived('open'));
    harness.services.overrides.set(document.uri.toString(), { replace: { timeout: 100 } });
    await harness.minimize(document, createCursor(document, '30'));
    await harness.waitForResult(5, 52);
  });

  it('goes to the skipped cell of a numeric column', async () => {
    const document = await openFile('skipped.csv', 'ms\n1\n2\ntimeout\n3\n4\n');
    const editor = await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('minrisk.goToSkipped');
    await waitUntil(() => assert.equal(document.getText(editor.selection), 'timeout'));
  });

  it('goes to the skipped cells of a column that they make unreadable', async () => {
    const document = await openFile('mostly-skipped.csv', TIMEOUT_TABLE);
    const editor = await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('minrisk.goToSkipped');
    await waitUntil(() => assert.equal(document.lineAt(editor.selection.start.line).text, '2,timeout'));
  });

  it('shares reader overrides with the panel in both directions', async () => {
    const document = await openFile('override.csv', '10\n20\n60\n');
    const uri = document.uri.toString();
    await harness.minimize(document, createCursor(document, '20'));
    await harness.waitForResult(3, 30);
    harness.services.overrides.set(uri, { header: true });
    await harness.waitForResult(2, 40);
    harness.store.post({ type: 'setOverrides', role: 'primary', overrides: { header: false } });
    await harness.waitForResult(3, 30);
    assert.deepEqual(harness.services.overrides.get(uri), { header: false });
  });
});
