import { QuickPickItemKind, window, workspace, type QuickPickItem, type TextEditor, type Uri } from 'vscode';
import type { ColumnSelector } from '../analysis/request.ts';
import { formatColumnTitle } from '../presentation/stats-page.ts';
import type { ReadProblem } from '../worker/columns.ts';
import type { TableOverview } from '../worker/jobs.ts';
import { DATA_EXTENSIONS, getExtension } from './candidates.ts';
import { escapeLabel } from './escape.ts';
import { formatCountAndCenters, formatLineRange, formatProblemTitle } from './labels.ts';
import { getTabFile, listTabs } from './tabs.ts';
import { getBaseName } from './uris.ts';

/** A file, or the selections of an editor on it. */
export interface PickedSource {
  readonly uri: Uri;
  readonly editor?: TextEditor;
}

const MAX_LISTED_FILE_COUNT = 500;

/** Offers the numeric columns, and the refused ones with their causes. */
export async function pickColumn(
  { columns, problems }: TableOverview,
  placeHolder: string,
): Promise<{ column?: ColumnSelector; problem?: ReadProblem } | undefined> {
  const items: (QuickPickItem & { column?: ColumnSelector; problem?: ReadProblem })[] = [
    ...columns.map((statistics) => ({
      label: escapeLabel(formatColumnTitle(statistics)),
      description: formatCountAndCenters(statistics),
      column: statistics.selector,
    })),
    ...problems.map((problem) => ({ label: `$(warning) ${escapeLabel(formatProblemTitle(problem))}`, problem })),
  ];
  return window.showQuickPick(items, { title: 'MinRisk', placeHolder: escapeLabel(placeHolder) });
}

/** Offers the visible selections, the open and the workspace's data files other than `excluded`, and a file dialog. */
export async function pickSource(title: string, excluded?: Uri): Promise<PickedSource | undefined> {
  const picked = await window.showQuickPick(listSourceItems(excluded), {
    title: escapeLabel(title),
    placeHolder: 'Choose a file or a selection',
    matchOnDescription: true,
  });
  if (!picked || picked.source) return picked?.source;
  const uri = await showFileDialog(title);
  return uri && { uri };
}

export async function showFileDialog(title: string): Promise<Uri | undefined> {
  return (await window.showOpenDialog({ title }))?.[0];
}

async function listSourceItems(excluded?: Uri): Promise<(QuickPickItem & { source?: PickedSource })[]> {
  const selections = window.visibleTextEditors
    .filter(({ selection }) => !selection.isEmpty)
    .map((editor) => ({
      label: `$(list-selection) Selection in ${escapeLabel(getBaseName(editor.document.uri))}`,
      description: formatLineRange(editor.selection.start.line, editor.selection.end.line),
      source: { uri: editor.document.uri, editor },
    }));
  const openFiles = listTabs()
    .flatMap((tab) => getTabFile(tab) ?? [])
    .filter((uri) => uri.scheme === 'untitled' || DATA_EXTENSIONS.includes(getExtension(uri)));
  const workspaceFiles = await workspace.findFiles(
    `**/*.{${DATA_EXTENSIONS.join(',')}}`,
    '**/{node_modules,.*}/**',
    MAX_LISTED_FILE_COUNT,
  );
  workspaceFiles.sort((a, b) => a.path.localeCompare(b.path));
  const files = new Map([...openFiles, ...workspaceFiles].map((uri) => [uri.toString(), uri]));
  if (excluded) files.delete(excluded.toString());
  return [
    ...selections,
    ...files.values().map((uri) => {
      const name = getBaseName(uri);
      const directory = workspace.asRelativePath(uri).slice(0, -name.length - 1);
      return { label: `$(file) ${escapeLabel(name)}`, description: escapeLabel(directory), source: { uri } };
    }),
    { label: '', kind: QuickPickItemKind.Separator },
    { label: '$(folder-opened) Browse…', alwaysShow: true },
  ];
}
