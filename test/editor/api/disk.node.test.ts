import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { compareWithCommitted } from '../../../src/extension/compare.ts';
import { waitUntil } from '../support/wait-until.ts';
import { PanelHarness } from './panel-harness.ts';
import { getWorkspaceUri, invokeTool, openFile, openUntitled, replaceText, withSetting, writeFile } from './support.ts';

describe('files on disk', () => {
  let harness: PanelHarness;
  beforeEach(() => (harness = new PanelHarness()));
  afterEach(() => harness.dispose());

  /** Rewrites `path` while `uri` is open in a background tab. The size stays the same. */
  async function assertShowsRewrite(uri: vscode.Uri, path = uri.fsPath): Promise<void> {
    await vscode.window.showTextDocument(uri, { preview: false });
    await harness.opener.openFile(uri);
    await harness.waitForResult(2, 2);
    await vscode.window.showTextDocument(await openUntitled('In front'));
    writeFileSync(path, 'ms\n5\n7\n');
    await harness.opener.openFile(uri);
    await harness.waitForResult(2, 6);
    // The open panel follows without a command.
    writeFileSync(path, 'ms\n7\n9\n');
    await harness.waitForResult(2, 8);
  }

  it('shows the current content of a file outside the workspace', async () => {
    await assertShowsRewrite(await writeFile('../outside.csv', 'ms\n1\n3\n'));
  });

  it('shows the current content of a file under files.watcherExclude', async () => {
    await withSetting('files.watcherExclude', { '**/excluded/**': true }, async () =>
      assertShowsRewrite(await writeFile('excluded/times.csv', 'ms\n1\n3\n')),
    );
  });

  it('shows the current content of a file behind a symbolic link', async () => {
    const target = await writeFile('../linked/times.csv', 'ms\n1\n3\n');
    symlinkSync(getWorkspaceUri('../linked').fsPath, getWorkspaceUri('link').fsPath, 'junction');
    await assertShowsRewrite(getWorkspaceUri('link/times.csv'), target.fsPath);
  });

  it('lets the language model tool follow a symbolic link only within the workspace', async () => {
    for (const [name, directory] of [
      ['inner', 'tool-target'],
      ['outer', '../tool-target'],
    ]) {
      await writeFile(`${directory}/times.csv`, 'ms\n1\n3\n');
      symlinkSync(getWorkspaceUri(directory).fsPath, getWorkspaceUri(name).fsPath, 'junction');
    }
    assert.equal((await invokeTool({ operation: 'summarize', path: 'inner/times.csv' })).columns[0].mean, 2);
    await assert.rejects(invokeTool({ operation: 'summarize', path: 'outer/times.csv' }), /outside the workspace/);
  });

  it('prefers unsaved changes to a newer file', async () => {
    const document = await openFile('../dirty.csv', 'ms\n1\n3\n');
    await replaceText(document, '3', '9');
    writeFileSync(document.uri.fsPath, 'ms\n50\n70\n');
    await harness.opener.openFile(document.uri);
    await harness.waitForResult(2, 5);
  });

  it('compares a file with its committed version', async () => {
    const repository = getWorkspaceUri('repository');
    mkdirSync(repository.fsPath);
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    const runGit = (...args: string[]) => execFileSync('git', [...identity, ...args], { cwd: repository.fsPath });
    const file = await writeFile('repository/times.csv', 'ms\n1\n2\n3\n');
    runGit('init', '--initial-branch=main');
    runGit('add', '.');
    runGit('commit', '-m', 'Add times');
    await writeFile('repository/times.csv', 'ms\n11\n12\n13\n');
    await withSetting('git.enabled', true, async () => {
      const git = await vscode.extensions.getExtension('vscode.git')!.activate();
      await waitUntil(async () => assert.ok(await git.getAPI(1).openRepository(repository)));
      await compareWithCommitted(harness.opener, file);
      await harness.waitForDifference(10);
      assert.equal(harness.store.state.sources.secondary?.label, 'times.csv (committed)');
      const untracked = await writeFile('repository/new.csv', 'ms\n1\n');
      await assert.rejects(compareWithCommitted(harness.opener, untracked), /new\.csv has no committed version/);
    });
  });
});
