import { Uri, type TextDocument, type TextEditor } from 'vscode';
import type { ColumnSelector } from '../analysis/request.ts';
import type { OpenOptions, Source } from '../presentation/panel/protocol.ts';
import type { SourceRole } from '../presentation/panel/settings.ts';
import type { SourceRange } from '../table/table.ts';
import type { Input } from '../worker/table-store.ts';
import { AbortError } from './client/scheduler.ts';
import type { WorkerSession } from './client/worker-client.ts';
import { findOpenDocument, type InputResolver } from './input.ts';
import { runCommandJob } from './notifications.ts';
import { pickSource, type PickedSource } from './pickers.ts';
import { serializeRange } from './ranges.ts';
import type { Services } from './services.ts';

/** What a lens or a hover link stands for: an array, a column, or a file whose column is still to be picked. */
export interface DataAddress {
  readonly uri: string;
  /** The start of an array, or of one of a file's tables. */
  readonly arrayAt?: SourceRange['start'];
  readonly column?: ColumnSelector;
  readonly options?: OpenOptions;
}

/** What a command acts on. */
export interface CommandTarget {
  readonly uri: Uri;
  /** Called when the job starts, since an edit moves them. Absent for a whole file. */
  readonly getSelections?: () => readonly SourceRange[];
  readonly column?: ColumnSelector;
}

export interface LocatedSource {
  readonly source: Source;
  /** The document and its version that the part's spans refer to. */
  readonly anchor?: { readonly document: TextDocument; readonly version: number };
}

export type LocatedSources = Partial<Record<SourceRole, LocatedSource>>;

export interface LocatedTarget extends LocatedSource {
  readonly input: Input;
  /** The column that was named, or that holds the cursor. */
  readonly column?: ColumnSelector;
}

function createTarget({ uri, editor }: PickedSource): CommandTarget {
  if (!editor) return { uri };
  // The cursor may move before the job starts. Only an edit makes the selections of the command's time obsolete.
  const { selections, document } = editor;
  const { version } = document;
  return { uri, getSelections: () => (document.version === version ? selections : editor.selections) };
}

export function createAddressTarget({ uri, arrayAt, column }: DataAddress): CommandTarget {
  return { uri: Uri.parse(uri), getSelections: arrayAt && (() => [{ start: arrayAt, end: arrayAt }]), column };
}

export function createEditorTarget(editor: TextEditor): CommandTarget {
  return createTarget({ uri: editor.document.uri, editor });
}

/** Turns a target's selections into a part or a column. */
export async function locateTarget(
  inputs: InputResolver,
  session: WorkerSession,
  { uri, getSelections, column }: CommandTarget,
): Promise<LocatedTarget> {
  const source = { uri: uri.toString() };
  if (getSelections) {
    const document = findOpenDocument(source.uri);
    // The selections were closed with their editor.
    if (!document) throw new AbortError();
    const anchor = { document, version: document.version };
    const input = inputs.getDocumentInput(document);
    session.syncDocument(document);
    const target = await session.jobs.resolveTarget(input, getSelections().map(serializeRange));
    const { part } = target;
    column ??= target.column?.selector;
    if (part) return { source: { ...source, part }, anchor, input: { ...input, part }, column };
  }
  return { source, input: (await inputs.resolve(source, session)).input, column };
}

/** Resolves to undefined if the picker is dismissed. */
export async function pickAndLocateSource(
  { panelWorker, inputs }: Services,
  title: string,
  excluded?: Uri,
): Promise<LocatedSource | undefined> {
  const picked = await pickSource(title, excluded);
  return (
    picked && runCommandJob(panelWorker, picked.uri, (session) => locateTarget(inputs, session, createTarget(picked)))
  );
}
