import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { listTabs } from '../../../src/extension/tabs.ts';
import { waitUntil } from '../support/wait-until.ts';

export const COMMUTE = '[0, 0, 5, 10, 10, 15, 15, 15, 20, 20, 25, 30, 40, 70, 90, 100]';
export const DOCUMENT_START = new vscode.Range(0, 0, 0, 0);

/** 0 to 199,999, whose mean is 99,999.5. */
export const LARGE_CSV = `ms\n${Array.from({ length: 200_000 }, (_, i) => i).join('\n')}\n`;
/** Its confidence interval takes many seconds. */
export const SLOW_LOSS = 'abs(y - h)^1.1 + 100 sin(y - h)^2';

export function getMinRisk(): vscode.Extension<unknown> {
  return vscode.extensions.getExtension('minrisk.minrisk')!;
}

export function getWorkspaceUri(name: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0].uri, name);
}

export async function writeFile(name: string, content: string | Uint8Array): Promise<vscode.Uri> {
  const uri = getWorkspaceUri(name);
  await vscode.workspace.fs.writeFile(uri, typeof content === 'string' ? new TextEncoder().encode(content) : content);
  return uri;
}

/** One byte per character. */
export function encodeLatin1(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

export async function openFile(name: string, content: string): Promise<vscode.TextDocument> {
  return vscode.workspace.openTextDocument(await writeFile(name, content));
}

/** Opens a file as a user does. One that an extension opens stays open for minutes after its tab is closed. */
export async function openTab(file: vscode.Uri): Promise<vscode.TextDocument> {
  await vscode.commands.executeCommand('vscode.open', file, { preview: true });
  return waitUntil(() => vscode.workspace.textDocuments.find(({ uri }) => uri.path === file.path) ?? assert.fail());
}

/** Each has a unique name, since a new Untitled-1 can be mistaken for one that is still closing. */
export async function openUntitled(content: string, language = 'plaintext'): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(`untitled:${crypto.randomUUID()}`));
  await replaceText(document, DOCUMENT_START, content);
  return vscode.languages.setTextDocumentLanguage(document, language);
}

export async function openNotebook(name: string, ...sources: string[]): Promise<vscode.NotebookDocument> {
  const cells = sources.map((source) => ({ cell_type: 'code', source: [source], metadata: {}, outputs: [] }));
  const file = await writeFile(name, JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 2 }));
  const notebook = await vscode.workspace.openNotebookDocument(file);
  await vscode.window.showNotebookDocument(notebook);
  return notebook;
}

/** The range of the first occurrence of `text`. */
export function findText(document: vscode.TextDocument, text: string): vscode.Selection {
  const offset = document.getText().indexOf(text);
  assert.ok(offset >= 0, `The document does not contain ${text}.`);
  return new vscode.Selection(document.positionAt(offset), document.positionAt(offset + text.length));
}

export function createCursor(document: vscode.TextDocument, text: string): vscode.Selection {
  const { start } = findText(document, text);
  return new vscode.Selection(start, start);
}

export async function replaceText(document: vscode.TextDocument, target: string | vscode.Range, text: string) {
  await applyEdit((edit) =>
    edit.replace(document.uri, typeof target === 'string' ? findText(document, target) : target, text),
  );
}

export async function applyEdit(build: (edit: vscode.WorkspaceEdit) => void): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  build(edit);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

export async function deleteFile(uri: vscode.Uri): Promise<void> {
  await applyEdit((edit) => edit.deleteFile(uri, { recursive: true }));
}

export async function renameFile(file: vscode.Uri, name: string): Promise<vscode.Uri> {
  const target = vscode.Uri.joinPath(file, '..', name);
  await applyEdit((edit) => edit.renameFile(file, target));
  return target;
}

export async function getLensCommands({ uri }: vscode.TextDocument): Promise<vscode.Command[]> {
  const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', uri);
  return lenses.flatMap(({ command }) => (command?.command.startsWith('minrisk.') ? [command] : []));
}

export async function getLensTitles(document: vscode.TextDocument): Promise<string[]> {
  return (await getLensCommands(document)).map(({ title }) => title);
}

/** MinRisk's hover on the first occurrence of `text`, as Markdown. */
export async function getHover(document: vscode.TextDocument, text: string): Promise<string> {
  const { start } = findText(document, text);
  const hovers = await vscode.commands.executeCommand<vscode.Hover[]>(
    'vscode.executeHoverProvider',
    document.uri,
    start,
  );
  const texts = hovers.map(({ contents }) => contents.map((part) => (part as vscode.MarkdownString).value).join('\n'));
  return texts.filter((markdown) => markdown.includes('command:minrisk.')).join('');
}

export async function invokeTool(input: object, token?: vscode.CancellationToken) {
  const { content } = await vscode.lm.invokeTool('minrisk_analyze', { input, toolInvocationToken: undefined }, token);
  return JSON.parse((content[0] as vscode.LanguageModelTextPart).value);
}

export async function withSetting(name: string, value: unknown, run: () => Promise<void>): Promise<void> {
  await vscode.workspace.getConfiguration().update(name, value, true);
  try {
    await run();
  } finally {
    await vscode.workspace.getConfiguration().update(name, undefined, true);
  }
}

/** Discards unsaved changes, since a prompt about them would block the run. */
export async function closeAllTabs(): Promise<void> {
  await waitUntil(async () => {
    await vscode.window.tabGroups.close(listTabs().filter(({ isDirty }) => !isDirty));
    const dirty = listTabs().at(0)?.input;
    if (dirty instanceof vscode.TabInputText) await vscode.window.showTextDocument(dirty.uri);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    assert.deepEqual(
      listTabs().map(({ label }) => label),
      [],
    );
  });
}
