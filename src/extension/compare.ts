import { extensions, window, type Uri } from 'vscode';
import type { OpenOptions } from '../presentation/panel/protocol.ts';
import type { DataOpener } from './data-opener.ts';
import { statFile } from './input.ts';
import { createEditorTarget, pickAndLocateSource, type CommandTarget } from './locate.ts';
import type { Services } from './services.ts';
import { requireActiveFile } from './tabs.ts';
import { getBaseName } from './uris.ts';

/** The part of the Git extension's API that is used here. */
interface GitExtension {
  readonly enabled: boolean;
  getAPI(version: 1): { getRepository(uri: Uri): unknown; toGitUri(uri: Uri, ref: string): Uri };
}

const COMPARE_OPTIONS: OpenOptions = { view: 'compare', defaultLoss: 'absolute' };

/** The first file is the baseline. */
export async function compareFiles(opener: DataOpener, files: readonly Uri[] = []): Promise<void> {
  if (files.length !== 2) throw new Error(`Select exactly 2 files in the Explorer; got ${files.length}.`);
  const options = { ...COMPARE_OPTIONS, isSecondaryBaseline: false };
  await opener.open({ uri: files[0] }, options, { source: { uri: files[1].toString() } });
}

/** The baseline is `file` or, without one, the active editor's selection or file. The user picks the candidate. */
export async function compareWith(services: Services, opener: DataOpener, file?: Uri): Promise<void> {
  const target = getCompareTarget(file);
  const secondary = await pickAndLocateSource(services, `Compare ${getBaseName(target.uri)} with`, target.uri);
  if (secondary) await opener.open(target, { ...COMPARE_OPTIONS, isSecondaryBaseline: false }, secondary);
}

/** The baseline is the file at HEAD. */
export async function compareWithCommitted(opener: DataOpener, file: Uri = requireActiveFile()): Promise<void> {
  const name = getBaseName(file);
  const git = await extensions.getExtension<GitExtension>('vscode.git')?.activate();
  if (!git?.enabled) throw new Error("VS Code's Git extension is disabled or unavailable in this workspace.");
  const api = git.getAPI(1);
  if (!api.getRepository(file)) throw new Error(`${name} is not in a Git repository that VS Code has opened.`);
  const committed = api.toGitUri(file, 'HEAD');
  if (!(await statFile(committed))) throw new Error(`${name} has no committed version.`);
  const options = { ...COMPARE_OPTIONS, isSecondaryBaseline: true };
  await opener.open({ uri: file }, options, { source: { uri: committed.toString() } });
}

function getCompareTarget(file: Uri | undefined): CommandTarget {
  const editor = window.activeTextEditor;
  return !file && editor ? createEditorTarget(editor) : { uri: file ?? requireActiveFile() };
}
