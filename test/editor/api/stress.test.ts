import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { LensProvider } from '../../../src/extension/lens-provider.ts';
import { listTabs } from '../../../src/extension/tabs.ts';
import type { ExtensionMessage } from '../../../src/presentation/panel/protocol.ts';
import { waitUntil } from '../support/wait-until.ts';
import { PanelHarness } from './panel-harness.ts';
import {
  closeAllTabs,
  COMMUTE,
  createCursor,
  deleteFile,
  findText,
  getMinRisk,
  LARGE_CSV,
  openFile,
  openTab,
  renameFile,
  replaceText,
  SLOW_LOSS,
  writeFile,
} from './support.ts';

describe('under stress', () => {
  let harness: PanelHarness;
  let fileCount = 0;
  beforeEach(() => (harness = new PanelHarness()));
  afterEach(() => harness.dispose());

  async function startLongJob(): Promise<vscode.TextDocument> {
    const document = await openFile(`long-${++fileCount}.csv`, LARGE_CSV);
    await harness.minimize(document, createCursor(document, '17'));
    await harness.waitForResult(200_000, 99_999.5);
    harness.store.setLoss({ loss: SLOW_LOSS });
    harness.store.update('interval', { isEnabled: true });
    await waitForProgress();
    return document;
  }

  async function waitForProgress(): Promise<void> {
    harness.messages.length = 0;
    // A superseded request still reports progress during its grace period.
    const isCurrentProgress = (message: ExtensionMessage) =>
      message.type === 'progress' && message.id >= harness.store.state.currentId;
    await waitUntil(() => assert.ok(harness.messages.some(isCurrentProgress)));
  }

  function requestQuickJob(loss: string): void {
    harness.store.update('interval', { isEnabled: false });
    harness.store.setLoss({ loss });
  }

  /** Keeps every job queued until the returned function is called. */
  function blockWorker(): Promise<() => void> {
    const options = { key: 'test', isUrgent: true };
    return new Promise((resolve) => harness.services.panelWorker.run(options, () => new Promise<void>(resolve)));
  }

  it("a lens is computed while the panel's worker is blocked", async () => {
    const document = await openFile('beside.py', 'x = [1, 2, 3, 4, 5]');
    const release = await blockWorker();
    const provider = new LensProvider(harness.services);
    const lenses = await provider.provideCodeLenses(document);
    assert.equal(lenses?.[0].command?.title, 'mean 3 · median 3 · variance 2');
    provider.dispose();
    release();
  });

  it('a command during a long job does not wait for it', async () => {
    await startLongJob();
    await harness.opener.openFile(await writeFile('next.csv', 'ms\n1\n3\n'));
    assert.ok(!harness.hasReceived('report'));
    requestQuickJob('squared');
    await harness.waitForResult(2, 2);
  });

  it('a long job goes on after a command that was refused', async () => {
    await startLongJob();
    await assert.rejects(harness.opener.openFile(await writeFile('words.txt', 'No figures here.')), /no numbers/i);
    await waitForProgress();
  });

  it('a command whose text is edited while it waits reads the new text', async () => {
    const document = await openFile('waiting.csv', 'ms\n1\n3\n');
    const release = await blockWorker();
    const command = harness.opener.openFile(document.uri);
    await replaceText(document, '3', '3\n8');
    release();
    await command;
    await harness.waitForResult(3, 4);
  });

  it('a request whose document is closed while it waits is answered from the disk', async () => {
    const document = await openTab(await writeFile('closing.csv', 'ms\n1\n3\n'));
    await harness.opener.openFile(document.uri);
    await harness.waitForResult(2, 2);
    const release = await blockWorker();
    requestQuickJob('never_over');
    await closeAllTabs();
    await waitUntil(() => assert.ok(document.isClosed));
    release();
    await harness.waitForResult(2, 1);
  });

  it('an edit during a long job gives the answer for the new text', async () => {
    const document = await startLongJob();
    await replaceText(document, '199999\n', '');
    await waitUntil(() => assert.ok(harness.hasReceived('sourcesChanged')));
    assert.ok(!harness.hasReceived('report'));
    requestQuickJob('squared');
    await harness.waitForResult(199_999, 99_999);
  });

  it('a rename during a long job leaves the panel on the renamed file', async () => {
    await renameFile((await startLongJob()).uri, 'long-renamed.csv');
    await waitUntil(() => assert.equal(harness.title, 'MinRisk: long-renamed.csv'));
    requestQuickJob('never_over');
    await harness.waitForResult(200_000, 0);
  });

  it('deleting the source during a long job ends it, and says so', async () => {
    await deleteFile((await startLongJob()).uri);
    await harness.waitForError(/was deleted/);
  });

  it('closing the source during a long job leaves the next request working', async () => {
    await startLongJob();
    await closeAllTabs();
    requestQuickJob('never_over');
    await harness.waitForResult(200_000, 0);
  });

  it('the next request works after a cancel', async () => {
    await startLongJob();
    harness.store.cancel();
    requestQuickJob('never_over');
    await harness.waitForResult(200_000, 0);
  });

  it('a worker that fails during a long job is reported and replaced', async () => {
    await startLongJob();
    harness.services.panelWorker['connection']!.close(new Error('The worker stopped.'));
    await waitUntil(() => assert.equal(harness.store.state.run.status, 'failed'));
    requestQuickJob('squared');
    await harness.waitForResult(200_000, 99_999.5);
  });

  it('fifty quick commands end on the last selection', async () => {
    const document = await openFile('fifty.txt', Array.from({ length: 50 }, (_, i) => `${i} ${i + 2} #`).join('\n'));
    const editor = await vscode.window.showTextDocument(document);
    const runs = Array.from({ length: 50 }, (_, i) => {
      editor.selection = findText(document, `${i} ${i + 2}`);
      return harness.opener.openSelection(editor);
    });
    await Promise.allSettled(runs);
    await harness.waitForResult(2, 50);
  });

  it('fifty quick commands open one panel', async () => {
    await getMinRisk().activate();
    const document = await openFile('fifty.py', `commute = ${COMMUTE}`);
    await vscode.window.showTextDocument(document, { selection: findText(document, COMMUTE) });
    await Promise.all(Array.from({ length: 50 }, () => vscode.commands.executeCommand('minrisk.minimizeSelection')));
    await waitUntil(() =>
      assert.deepEqual(
        listTabs().map(({ label }) => label),
        ['fifty.py', 'MinRisk: fifty.py'],
      ),
    );
  });

  it('closed documents are removed from the worker', async () => {
    const { panelWorker, inputs } = harness.services;
    const documents: vscode.TextDocument[] = [];
    const getOverview = (document: vscode.TextDocument) =>
      panelWorker.run({ key: 'test' }, ({ jobs, syncDocument }) => {
        if (!document.isClosed) syncDocument(document);
        return jobs.getOverview(inputs.getDocumentInput(document));
      });
    for (let index = 0; index < 10; index++) {
      documents.push(await openTab(await writeFile(`closed-${index}.csv`, `ms\n${index}\n${index + 2}\n`)));
      assert.equal((await getOverview(documents[index])).columns[0].mean, index + 1);
    }
    await closeAllTabs();
    for (const document of documents) await waitUntil(() => assert.rejects(getOverview(document), /is not open/));
  });
});
