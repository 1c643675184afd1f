import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { waitUntil } from '../support/wait-until.ts';
import { PanelHarness } from './panel-harness.ts';
import {
  applyEdit,
  closeAllTabs,
  createCursor,
  deleteFile,
  DOCUMENT_START,
  findText,
  openFile,
  openNotebook,
  openUntitled,
  renameFile,
  replaceText,
  writeFile,
} from './support.ts';

describe("the panel's source", () => {
  let harness: PanelHarness;
  let fileCount = 0;
  beforeEach(() => (harness = new PanelHarness()));
  afterEach(() => harness.dispose());

  async function showArray(): Promise<vscode.TextDocument> {
    const document = await openFile(`array-${++fileCount}.py`, 'x = [1, 2, 9]\ny = [7, 7, 7]\n');
    await harness.minimize(document, createCursor(document, '2'));
    await harness.waitForResult(3, 4);
    return document;
  }

  it('is an array that moves with edits and grows when typed into', async () => {
    const document = await showArray();
    await replaceText(document, DOCUMENT_START, 'w = [5, 5, 5]\n');
    await replaceText(document, '9', '9, 8');
    await harness.waitForResult(4, 5);
  });

  it('is a selection that takes a digit typed against its end', async () => {
    const document = await openFile('selection.txt', 'Times: 1 2 3\nOther: 50 60\n');
    await harness.minimize(document, findText(document, '1 2 3'));
    await harness.waitForResult(3, 2);
    await replaceText(document, new vscode.Range(0, 12, 0, 12), '0');
    await harness.waitForResult(3, 11);
  });

  it('is reported missing when its line is deleted, not taken for the next array, and comes back on undo', async () => {
    const document = await showArray();
    await replaceText(document, 'x = [1, 2, 9]\n', '');
    await harness.waitForError(/array is no longer in/);
    await replaceText(document, DOCUMENT_START, 'x = [1, 2, 9]\n');
    await harness.waitForResult(3, 4);
  });

  it('names the invalid element of an array, and recovers when it is corrected', async () => {
    const document = await showArray();
    await replaceText(document, '9', '9, total');
    await harness.waitForError(/"total"/);
    await replaceText(document, 'total', '8');
    await harness.waitForResult(4, 5);
  });

  it('is known by its name when its line is rewritten', async () => {
    const document = await showArray();
    await replaceText(document, 'x = [1, 2, 9]\n', '# New\nx = [10, 20]\n');
    await harness.waitForResult(2, 15);
  });

  it('survives a rename', async () => {
    const renamed = await renameFile((await showArray()).uri, 'renamed.py');
    await waitUntil(() => assert.equal(harness.title, 'MinRisk: renamed.py'));
    await replaceText(await vscode.workspace.openTextDocument(renamed), '9', '12');
    await harness.waitForResult(3, 5);
  });

  it('is a selection that survives a change of line endings', async () => {
    const document = await openFile('line-endings.txt', 'First\n100\n\nSecond\n1\n2\n9\n\nThird\n100\n');
    await harness.minimize(document, findText(document, '1\n2\n9'));
    await harness.waitForResult(3, 4);
    await applyEdit((edit) => edit.set(document.uri, [vscode.TextEdit.setEndOfLine(vscode.EndOfLine.CRLF)]));
    await replaceText(document, '2', '5');
    await harness.waitForResult(3, 5);
  });

  it('follows a cell through the rename of its notebook', async () => {
    const notebook = await openNotebook('before.ipynb', 'w = [5, 5, 5]', 'v = [6, 6, 6]', 'x = [1, 2, 9]');
    const { document } = notebook.cellAt(2);
    await applyEdit((edit) =>
      edit.set(notebook.uri, [vscode.NotebookEdit.deleteCells(new vscode.NotebookRange(0, 1))]),
    );
    await notebook.save();
    await harness.opener.openAddress({ uri: document.uri.toString(), arrayAt: { line: 0, character: 4 } });
    await harness.waitForResult(3, 4);
    const renamed = await vscode.workspace.openNotebookDocument(await renameFile(notebook.uri, 'after.ipynb'));
    await waitUntil(() => assert.equal(harness.title, 'MinRisk: after.ipynb'));
    await harness.waitForResult(3, 4);
    await replaceText(renamed.cellAt(1).document, '9', '12');
    await harness.waitForResult(3, 5);
    await renamed.save();
  });

  it('follows a file on disk that is changed, deleted and made again', async () => {
    const file = await writeFile('disk [1].csv', 'ms\n1\n3\n');
    await harness.opener.openFile(file);
    await harness.waitForResult(2, 2);
    await writeFile('disk [1].csv', 'ms\n1\n3\n8\n');
    await harness.waitForResult(3, 4);
    await vscode.workspace.fs.delete(file);
    await harness.waitForError(/disk \[1\]\.csv was deleted/);
    await writeFile('disk [1].csv', 'ms\n5\n7\n');
    await harness.waitForResult(2, 6);
  });

  it('is reported missing when its directory is deleted', async () => {
    const file = await writeFile('directory/inside.csv', 'ms\n1\n3\n');
    await harness.opener.openFile(file);
    await harness.waitForResult(2, 2);
    await deleteFile(vscode.Uri.joinPath(file, '..'));
    await harness.waitForError(/inside\.csv was deleted/);
  });

  it('is reported missing when its untitled buffer is closed', async () => {
    const document = await openUntitled('1 2 9');
    await harness.minimize(document, findText(document, '1 2 9'));
    await harness.waitForResult(3, 4);
    await closeAllTabs();
    await harness.waitForError(/was closed/);
  });

  it('is not read for a hidden panel until that is shown again', async () => {
    const document = await showArray();
    harness.setVisible(false);
    harness.messages.length = 0;
    await replaceText(document, '9', '12');
    await waitUntil(() => assert.equal(harness.store.state.run.status, 'running'));
    assert.deepEqual(
      harness.messages.map(({ type }) => type),
      ['sourcesChanged'],
    );
    harness.setVisible(true);
    await harness.waitForResult(3, 5);
  });

  it('is found again after a reload, where it has moved', async () => {
    const document = await showArray();
    await harness.reload(() => replaceText(document, DOCUMENT_START, 'w = [5, 5, 5]\n'));
    await harness.waitForResult(3, 4);
  });

  it('is not confused with other numbers that are at its offsets after a reload', async () => {
    const document = await showArray();
    await harness.reload(() => replaceText(document, 'x = [1, 2, 9]\n', ''));
    await harness.waitForError(/no longer/);
    assert.equal(harness.report?.result, undefined);
  });
});

describe('state that 0.1.0 stored', () => {
  let harness: PanelHarness;
  afterEach(() => harness.dispose());

  it("applies the workspace's reader overrides", async () => {
    const file = await writeFile('stored-overrides.csv', '1;5\n2;1,500\n3;2,500\n');
    harness = new PanelHarness({ readings: [[file.toString(), { separator: ';', decimal: ',', header: true }]] });
    await harness.opener.openAddress({ uri: file.toString(), column: 2 });
    await harness.waitForResult(2, 2);
  });

  it("restores the panel's selection where it has moved", async () => {
    const file = await writeFile('stored-panel.txt', 'New line\nTimes: 1 2 9\nOther: 50 60\n');
    const fingerprint = { head: '1 2 9', digest: 'ihc4dKkOaE50Pih4J1FrZW9gjLArS8yi2n2aZm3G76I=' };
    const source = { uri: file.toString(), part: { spans: [{ start: 7, end: 12 }], fingerprint } };
    const overlay = { kind: 'none', size: 30, seed: 1 };
    const request = {
      view: 'data',
      loss: 'absolute',
      section: 'summary',
      pins: [],
      descent: {},
      distribution: 'normal',
      overlay,
    };
    harness = new PanelHarness({}, { version: 1, source, request });
    await harness.waitForResult(3, 2);
    assert.equal(harness.store.state.sources.primary?.label, 'stored-panel.txt, line 2');
  });
});
