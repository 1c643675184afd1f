// Fixed-width columns: finds their character spans, and groups a row's words into cells.
import type { Span } from '../../common/refusal.ts';
import { TEXT } from '../cells/kinds.ts';
import { findUnit } from '../cells/units.ts';
import { isDigit, isLetter, TAB } from '../text/bytes.ts';
import type { Row } from './row.ts';

interface UsedSpan {
  start: number;
  end: number;
  /** The indexes of the rows with a word in it. Row 0 is the header. */
  readonly rows: Set<number>;
  /** Where those words end. One entry means that the column is right-aligned. */
  readonly wordEnds: Set<number>;
}

/** The characters of its line that each cell covers. */
export function getCellSpans(row: Row): Span[] {
  let [offset, position] = [row.start, 0];
  const advance = (to: number): number => {
    position += row.countCharacters(offset, to);
    offset = to;
    return position;
  };
  return Array.from({ length: row.count }, (_, cell) => ({
    start: advance(row.starts[cell]),
    end: advance(row.ends[cell]),
  }));
}

export function isPadded(row: Row): boolean {
  return /\S {2,}\S|^ /.test(row.excerpt);
}

/**
 * The spans between the whitespace that runs through every row. They assign words to columns where counting would
 * not: with an empty cell, or with a name such as `New York`.
 */
export function findColumnSpans(rows: readonly Row[]): Span[] | undefined {
  if (rows.length < 2 || !rows.some(isPadded) || rows.some(({ bytes }) => bytes.includes(TAB))) return undefined;
  const words = rows.flatMap((row, index) => getCellSpans(row).map((span) => ({ ...span, index })));
  const spans: UsedSpan[] = [];
  for (const { start, end, index } of words.sort((a, b) => a.start - b.start)) {
    if (start > (spans.at(-1)?.end ?? -1)) spans.push({ start, end, rows: new Set(), wordEnds: new Set() });
    const span = spans[spans.length - 1];
    span.end = Math.max(span.end, end);
    span.rows.add(index);
    span.wordEnds.add(end);
  }
  // One space before words that only the header has, or that it lacks, is inside a cell.
  const merged = spans.slice(0, 1);
  spans.forEach((span, index) => {
    if (index === 0) return;
    const previous = merged[merged.length - 1];
    const isHeaderOnly = span.rows.size === 1 && span.rows.has(0);
    const isAfterRightAligned = previous.rows.size > 1 && previous.rows.has(0) && spans[index - 1].wordEnds.size === 1;
    const startsNextName = isHeaderOnly && isAfterRightAligned && spans.at(index + 1)?.start === span.end + 1;
    const isPreviousPartial = previous.rows.has(0)
      ? previous.rows.size === 1
      : previous.rows.size < rows.length - 1 || merged.length > 1;
    const isPartial = span.rows.size === 1 || !span.rows.has(0);
    if (span.start === previous.end + 1 && !startsNextName && (isPartial || isPreviousPartial)) {
      previous.end = span.end;
      for (const row of span.rows) previous.rows.add(row);
    } else merged.push(span);
  });
  return merged.length > 1 ? merged : undefined;
}

/** Regroups a row's words into one cell per span. A row that crosses the spans is left as it is. */
export function alignToSpans(row: Row, spans: readonly Span[]): void {
  let column = 0;
  const columns = getCellSpans(row).map(({ start, end }) => {
    while (column + 1 < spans.length && start >= spans[column].end && end > spans[column + 1].start) column++;
    return column + 1 < spans.length && end > spans[column + 1].start ? -1 : column;
  });
  const isTextColumn = (word: number): boolean =>
    columns[word] === spans.length - 1 && Number.isNaN(row.getPlainNumber(columns.indexOf(columns[word])));
  const joinsNumbers = (index: number, word: number): boolean =>
    index === columns[word - 1] &&
    !Number.isNaN(row.getPlainNumber(word) + row.getPlainNumber(word - 1)) &&
    !isTextColumn(word);
  if (columns.includes(-1) || columns.some(joinsNumbers)) return;
  const [starts, ends] = [row.starts.slice(0, row.count), row.ends.slice(0, row.count)];
  row.count = 0;
  for (let index = 0, word = 0; index < spans.length; index++) {
    const firstWord = word;
    while (columns[word] === index) word++;
    const previousEnd = index > 0 ? row.ends[index - 1] : row.start;
    if (word > firstWord) row.addCell(starts[firstWord], ends[word - 1]);
    else row.addCell(previousEnd, previousEnd);
  }
}

/** Joins units to their numbers, and then words to each other, until the row has at most `width` cells. */
export function joinPhrases(row: Row, width: number): void {
  const isWord = (cell: number): boolean => isLetter(row.bytes[row.starts[cell]]) && row.classifyCell(cell) === TEXT;
  joinUnits(row, width);
  joinWhere(row, width, (cell) => isWord(cell) && isWord(cell + 1));
}

/** Makes one cell of `12 ms`, and of a date and its clock time, until the row has at most `width` cells. */
export function joinUnits(row: Row, width: number): void {
  const { bytes, starts, ends } = row;
  joinWhere(row, width, (cell) => {
    if (!isDigit(bytes[ends[cell] - 1]) || !Number.isNaN(row.getPlainNumber(cell + 1))) return false;
    const next = row.getText(cell + 1);
    if (!Number.isNaN(row.getPlainNumber(cell))) return next !== 'in' && findUnit(next) !== undefined;
    return !isLetter(bytes[starts[cell]]) && /^\d\d?:\d\d/.test(next);
  });
}

/** Puts every word from cell `width - 1` on into that cell. */
export function joinTail(row: Row, width: number): void {
  if (row.count <= width) return;
  row.ends[width - 1] = row.ends[row.count - 1];
  row.count = width;
}

function joinWhere(row: Row, width: number, shouldJoin: (cell: number) => boolean): void {
  for (let cell = row.count - 2; cell >= 0 && row.count > width; cell--)
    if (row.starts[cell + 1] === row.ends[cell] + 1 && shouldJoin(cell)) row.joinCells(cell);
}
