import type { Progress } from '../common/progress.ts';
import { catchRefusal, type Span } from '../common/refusal.ts';
import type { ArrayLiteral } from '../io/document/document.ts';
import type { Part } from '../presentation/panel/protocol.ts';
import type { SourceRange } from '../table/table.ts';
import { createColumnReference, type ColumnReference } from './columns.ts';
import { computeFingerprint, findByFingerprint } from './fingerprint.ts';
import type { DocumentSnapshot } from './mirrored-document.ts';

/** What selections stand for: a part of the document or all of it, and perhaps one column. */
export interface Target {
  readonly part?: Part;
  /** It may be a column of text. */
  readonly column?: ColumnReference;
}

/** Empty selections count only where there are no others, and then the first is the cursor. */
export async function resolveTarget(
  snapshot: DocumentSnapshot,
  selections: readonly SourceRange[],
  progress: Progress,
): Promise<Target> {
  const spans = selections.map((range) => snapshot.getSpan(range)).filter(({ start, end }) => start !== end);
  if (spans.length > 0) {
    if (snapshot.isWholeDataFile(selections[0])) return {};
    spans.sort((a, b) => a.start - b.start);
    return { part: await createPart(snapshot, spans) };
  }
  const { data } = snapshot;
  const cursor = selections[0].start;
  const { table, column, range } = data.readAtCursor(cursor, progress);
  // A file opens with the cursor at its start, which is no choice of a text column.
  const isAtStart = cursor.line === 0 && cursor.character === 0;
  const chosen = column ?? (data.isData() && !isAtStart ? data.findCell(cursor)?.column : undefined);
  return {
    part: range && (await createArrayPart(snapshot, { range, column: column ?? table.columns[0] })),
    column: chosen && createColumnReference(table, chosen),
  };
}

/**
 * Finds a part in the current text, or returns undefined. Refuses an array that an edit has made invalid.
 * `trackedSpans` is where edits have moved the part, and is empty where some edits were not observed.
 */
export async function relocatePart(
  snapshot: DocumentSnapshot,
  part: Part,
  trackedSpans: readonly Span[],
): Promise<Part | undefined> {
  if (part.arrayName === undefined) {
    const spans = trackedSpans.length > 0 ? trackedSpans : await findByFingerprint(snapshot.text, part);
    return spans && createPart(snapshot, spans);
  }
  const span = trackedSpans.at(0);
  const array =
    findArrayAt(snapshot, span) ??
    findArrayAt(snapshot, (await findByFingerprint(snapshot.text, part))?.[0]) ??
    (span && findArrayByName(snapshot, part.arrayName, span));
  if (array) return createArrayPart(snapshot, array);
  // Where the brackets remain, the reader's refusal names the invalid element.
  const hasBrackets = span && /^[[({][^]*[\])}]$/.test(snapshot.text.slice(span.start, span.end));
  if (hasBrackets) snapshot.data.readAtCursor(snapshot.getRange(span).start);
  return undefined;
}

/** The array that starts where `span` starts. */
function findArrayAt(snapshot: DocumentSnapshot, span: Span | undefined): ArrayLiteral | undefined {
  const found = span && catchRefusal(() => snapshot.data.readAtCursor(snapshot.getRange(span).start)).value;
  if (!found?.range || snapshot.getSpan(found.range).start !== span?.start) return undefined;
  return { range: found.range, column: found.column ?? found.table.columns[0] };
}

/** Where whole lines were rewritten, as by a formatter, an array is identified by its name. */
function findArrayByName(snapshot: DocumentSnapshot, name: string, bounds: Span): ArrayLiteral | undefined {
  const matches = snapshot.data.findArrayLiterals(1).filter(({ column, range }) => {
    const { start } = snapshot.getSpan(range);
    return column.name === name && bounds.start <= start && start < bounds.end;
  });
  return matches.length === 1 ? matches[0] : undefined;
}

async function createArrayPart(snapshot: DocumentSnapshot, { range, column }: ArrayLiteral): Promise<Part> {
  return { ...(await createPart(snapshot, [snapshot.getSpan(range)])), arrayName: column.name };
}

async function createPart({ text }: DocumentSnapshot, spans: readonly Span[]): Promise<Part> {
  return { spans, fingerprint: await computeFingerprint(text, spans) };
}
