import { commands, Location, Uri, window } from 'vscode';
import type { ColumnSelector } from '../analysis/request.ts';
import { formatCount, formatQuantity, quoteText } from '../common/messages.ts';
import type { SourceRange } from '../table/table.ts';
import type { Input } from '../worker/table-store.ts';
import { isBinaryFile } from './candidates.ts';
import type { WorkerClient, WorkerSession } from './client/worker-client.ts';
import { escapeLabel } from './escape.ts';
import { runCommandJob } from './notifications.ts';
import { deserializeRange } from './ranges.ts';
import { findViewColumn } from './tabs.ts';
import { getBaseName } from './uris.ts';

/** Resolves a source within a job. */
export interface InputProvider {
  readonly uri: Uri;
  resolve(session: WorkerSession): Promise<Input>;
}

/** VS Code's peek view is slow with more. */
const MAX_SKIPPED_CELL_COUNT = 1000;

export async function revealCell(
  worker: WorkerClient,
  provider: InputProvider,
  column: ColumnSelector,
  row: number,
): Promise<void> {
  const ranges = await runCommandJob(worker, provider.uri, async (session) =>
    session.jobs.locateCell(await provider.resolve(session), column, row),
  );
  await revealRanges(provider.uri, ranges, `The value is in row ${formatCount(row + 1)} of the table`);
}

/** Lists the skipped cells of `preferredColumn` if it has any, or else of a column that the user picks. */
export async function revealSkippedCells(
  worker: WorkerClient,
  provider: InputProvider,
  preferredColumn?: ColumnSelector,
): Promise<void> {
  const { uri } = provider;
  const columns = await runCommandJob(worker, uri, async (session) =>
    session.jobs.findSkippedCells(await provider.resolve(session), MAX_SKIPPED_CELL_COUNT),
  );
  if (columns.length === 0)
    return void window.showInformationMessage(escapeLabel(`No cells were skipped in ${getBaseName(uri)}.`));
  const items = columns.map((column) => ({
    label: escapeLabel(column.name),
    description: `${formatCount(column.count)} skipped`,
    column,
  }));
  const column =
    columns.find(({ name, position }) => preferredColumn === name || preferredColumn === position) ??
    (items.length === 1 ? items[0] : await window.showQuickPick(items, { title: 'Go to skipped cells' }))?.column;
  if (!column) return;
  const { ranges, count, name } = column;
  await revealRanges(uri, ranges, `Column ${quoteText(name)} has ${formatQuantity(count, 'skipped cell')}`);
  if (count > MAX_SKIPPED_CELL_COUNT)
    void window.showInformationMessage(
      `Showing the first ${formatCount(ranges.length)} of ${formatCount(count)} skipped cells.`,
    );
}

/** `description` is shown where the file has no text to go to. */
async function revealRanges(uri: Uri, sourceRanges: readonly SourceRange[], description: string): Promise<void> {
  if (sourceRanges.length === 0 || isBinaryFile(uri))
    throw new Error(`${description}, which cannot be shown in the text of ${getBaseName(uri)}.`);
  const ranges = sourceRanges.map(deserializeRange);
  // Unlike showTextDocument, this command also opens a file that is too large for extensions.
  await commands.executeCommand('vscode.open', uri, { selection: ranges[0], viewColumn: findViewColumn(uri) });
  if (ranges.length === 1) return;
  const locations = ranges.map((range) => new Location(uri, range));
  await commands.executeCommand('editor.action.peekLocations', uri, ranges[0].start, locations, 'peek');
}
