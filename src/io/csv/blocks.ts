// The block stage: where one table ends and the next begins. The sample and the stream use the same tests.
import { MISSING, NUMBER, TEXT, type CellKind } from '../cells/kinds.ts';
import { computeFraction, HALF, MOST } from '../fraction.ts';
import { isSpaceOrTab } from '../text/bytes.ts';
import { getCellSpans, isPadded } from './column-spans.ts';
import { isFailureText, isLabelColumnName, isUnitLike, MAX_HEADER_ROW_COUNT } from './labels.ts';
import { hasNumericNames } from './numeric-names.ts';
import type { TypedRow } from './row.ts';
import { getModalWidth } from './sample.ts';

/** Above a wide table, more than half this many distinct names are enough. */
const MAX_REQUIRED_NAME_COUNT = 6;
const UNIFORM_RUN_LENGTH = 5;

/** What is known of the table above a possible boundary. */
export interface BlockShape {
  readonly header?: TypedRow;
  readonly width: number;
  /** For each column, the kind of its cells. */
  readonly kinds: readonly CellKind[];
  /** Whether blank lines keep coming between its rows, so that another means nothing. */
  readonly hasRegularGaps: boolean;
  /** Whether its rows are settings such as `Rate:,100`. */
  readonly isSettings?: boolean;
}

/** The first table of a sample. */
export interface Block {
  /** Numeric lines above it that are no table, with the lines between them. */
  readonly preamble: TypedRow[];
  /** Titles, header and data, up to the next table and without repeated headers. */
  readonly rows: TypedRow[];
}

export function findFirstBlock(sample: readonly TypedRow[], isAligned: boolean): Block {
  const preamble: TypedRow[] = [];
  for (let start = 0; ;) {
    const { rows, header, end } = readSegment(sample, start, isAligned);
    if (
      end === sample.length ||
      !(header ? isAligned && isProseBlock(header, rows.slice(rows.indexOf(header) + 1)) : isPreamble(rows, isAligned))
    ) {
      const proseCount = countProseRows(rows, isAligned);
      return { preamble: [...preamble, ...rows.slice(0, proseCount)], rows: rows.slice(proseCount) };
    }
    preamble.push(...rows);
    start = end;
  }
}

/** The rows from `start` up to the next header that is not a repetition. */
function readSegment(
  sample: readonly TypedRow[],
  start: number,
  isAligned: boolean,
): { rows: TypedRow[]; header?: TypedRow; end: number } {
  const rows: TypedRow[] = [];
  let header: TypedRow | undefined;
  let previous: TypedRow | undefined;
  let pending: TypedRow[] = [];
  let gapCount = 0;
  for (let index = start; index < sample.length; index++) {
    const row = sample[index];
    if (!row.hasNumber) {
      if (!previous || !header || !isSameHeader(row, header)) pending.push(row);
      continue;
    }
    if (!previous) header = pending.findLast((candidate) => fitsAsHeader(candidate, row, isAligned));
    else {
      const isSettings = !header && /^#|[:=]$/.test(previous.row.getText(0));
      const shape = { header, width: previous.count, kinds: previous.kinds, hasRegularGaps: gapCount > 0, isSettings };
      const newHeader = findNewHeader(pending, row, shape, isAligned);
      if (newHeader)
        return {
          rows: [...rows, ...pending.slice(0, pending.indexOf(newHeader))],
          header,
          end: sample.indexOf(newHeader),
        };
      if (row.above.hasGap && pending.length === 0 && row.count === previous.count && header) gapCount++;
    }
    rows.push(...pending, row);
    [previous, pending] = [row, []];
  }
  return { rows: [...rows, ...pending], header, end: sample.length };
}

/** The number of rows of prose above a uniform run of data and its header. Prose may hold numbers, and may look like a header. */
function countProseRows(rows: readonly TypedRow[], isAligned: boolean): number {
  const isUniform = (first: TypedRow, row: TypedRow): boolean =>
    row.count === first.count && 2 * row.kinds.filter((kind) => kind === TEXT).length < row.count && row.hasNumber;
  const start = rows.findIndex((first, index) => {
    const run = rows.slice(index, index + UNIFORM_RUN_LENGTH);
    return run.length >= MAX_HEADER_ROW_COUNT && run.every((row) => isUniform(first, row));
  });
  const above = rows.slice(0, Math.max(0, start));
  const isProse = ({ row, count, hasNumber }: TypedRow): boolean =>
    /\p{L}\S* +\S/u.test(row.excerpt) && (count !== rows[start].count || (!hasNumber && (isAligned || count === 1)));
  const proseLines = new Set(above.filter(isProse).map(({ row }) => row.excerpt));
  const hasHeaderAtTop =
    above.length > 0 && rows[start].count > 1 && fitsAsHeader(above[0], rows[start], isAligned) && above[1]?.hasNumber;
  if (proseLines.size < MAX_HEADER_ROW_COUNT || proseLines.size < HALF * above.length || hasHeaderAtTop) return 0;
  const isHeaderRow = (row: TypedRow): boolean =>
    rows[start].count === 1
      ? !/\w \w+ \w/.test(row.row.excerpt) && !row.hasNumber
      : fitsAsHeader(row, rows[start], isAligned);
  const isUnits = ({ row }: TypedRow): boolean => row.texts.some((text) => isUnitLike(text));
  const headerRowCount =
    isUnits(above[start - 1]) && isHeaderRow(above[start - 2]) ? 2 : Number(isHeaderRow(above[start - 1]));
  return start - headerRowCount;
}

/** Prose can have a line that fits as a header above the next, but not above most of those that follow. */
function isProseBlock(header: TypedRow, below: readonly TypedRow[]): boolean {
  return (
    below.length >= MAX_HEADER_ROW_COUNT &&
    computeFraction(below, (row) => row.hasNumber && fitsAsHeader(header, row, true)) <= HALF
  );
}

/** Rows with no header are settings or prose if they are few, or start with words and differ from a list of records. */
function isPreamble(rows: readonly TypedRow[], isAligned: boolean): boolean {
  const numericRows = rows.filter(({ hasNumber }) => hasNumber);
  if (numericRows.length > 2 && hasNumericNames(numericRows[0], numericRows.slice(1), isAligned)) return false;
  const width = getModalWidth(numericRows);
  const isUniform = computeFraction(numericRows, ({ count }) => count === width) >= MOST;
  const isLabeled = computeFraction(numericRows, ({ kinds }) => kinds[0] !== NUMBER) >= HALF;
  const hasOneValue =
    computeFraction(numericRows, ({ kinds }) => kinds.filter((kind) => kind === NUMBER).length === 1) >= HALF;
  return numericRows.length <= 2 || !isUniform || (isLabeled && (hasOneValue || isAligned));
}

/** The row among `pending`, which lie between a table's data and the numeric row `next`, that heads another table. */
export function findNewHeader(
  pending: readonly TypedRow[],
  next: TypedRow,
  shape: BlockShape,
  isAligned: boolean,
): TypedRow | undefined {
  const lastNumericIndex = pending.findLastIndex(({ hasNumber }) => hasNumber);
  const wordRows = pending.slice(lastNumericIndex + 1);
  const candidates = wordRows.slice(-MAX_HEADER_ROW_COUNT).filter((row) => fitsAsHeader(row, next, isAligned));
  const header = candidates.at(0);
  if (!header) return undefined;
  const names = getNamesAbove(header, next, isAligned);
  if (2 * names.filter(isFailureText).length > names.length) return undefined;
  const rowsAbove = pending.slice(0, pending.indexOf(header));
  const hasGap = !shape.hasRegularGaps && [...rowsAbove, header].some(({ above }) => above.hasGap);
  if (next.count === 1 && shape.width === 1) return hasGap && shape.header ? header : undefined;
  // With the same shape on both sides, words in a numeric column may be no more than unreadable cells.
  const hasOtherShape =
    next.count !== shape.width ||
    next.kinds.some((kind, cell) => kind !== MISSING && shape.kinds[cell] !== MISSING && kind !== shape.kinds[cell]);
  const hasTitle = rowsAbove.some(({ filledCount }) => filledCount === 1);
  const isRuledOff = next.above.rule !== undefined;
  const hasKnownName =
    isLabelColumnName(header.row.getText(0)) ||
    header.getTexts().some((name) => name && shape.header?.getTexts().includes(name));
  const hasManyNames = names.length >= (shape.header && next.hasText ? 3 : 2);
  return hasGap || hasOtherShape || hasTitle || isRuledOff || hasKnownName || hasManyNames || shape.isSettings
    ? header
    : undefined;
}

/** Whether a row of words has distinct names above most of the numbers of `data`. */
function fitsAsHeader(row: TypedRow, data: TypedRow, isAligned: boolean): boolean {
  if (row.hasNumber || (row.filledCount === 1 && data.count > 2)) return false;
  const names = getNamesAbove(row, data, isAligned);
  const numberCount = data.kinds.filter((kind) => kind === NUMBER).length;
  return names.length > 0 && 2 * new Set(names).size > Math.min(numberCount, row.count, MAX_REQUIRED_NAME_COUNT);
}

/** The words of `row` that stand above numbers of `data`. None, if the two cannot belong to one table. */
function getNamesAbove(row: TypedRow, data: TypedRow, isAligned: boolean): string[] {
  const numberCells = data.kinds.flatMap((kind, cell) => (kind === NUMBER ? [cell] : []));
  const getNames = (cells: number[]): string[] =>
    cells.filter((cell) => row.kinds[cell] === TEXT).map((cell) => row.row.getText(cell));
  if (isAligned) {
    const isSentence = /\w[.:]$/.test(row.row.excerpt.trimEnd()) && !/\S {2}|\t/.test(row.row.excerpt);
    const paddingCount = data.row.excerpt.match(/\S(?: {2}|\t)/g)?.length ?? 0;
    const isAboveSentence = 2 * numberCells.length < data.count && paddingCount < 2;
    if (isSentence || isAboveSentence) return [];
    if (row.count !== data.count && isPadded(data.row) && isPadded(row.row)) {
      const [nameSpans, dataSpans] = [getCellSpans(row.row), getCellSpans(data.row)];
      const cells = numberCells.map((cell) =>
        nameSpans.findIndex(({ start, end }) => start <= dataSpans[cell].end + 1 && end > dataSpans[cell].start),
      );
      if (cells.filter((cell) => cell < 0).length <= Number(cells[0] < 0)) return getNames(cells);
    }
  }
  if (
    row.count === data.count ||
    (!isAligned && row.count > 1 && row.row.filledWidth >= data.row.filledWidth && row.count <= data.count + 1)
  )
    return getNames(numberCells);
  if (row.count !== data.count - 1) return [];
  // The rows have a name that the header lacks, or else a trailing separator.
  if (data.row.isEmpty(row.count)) return getNames(numberCells);
  return row.count > 1 || isSpaceOrTab(row.row.bytes[0]) ? getNames(numberCells.map((cell) => cell - 1)) : [];
}

/** Clock times are ignored, since `sar` starts each repetition of its header with one. */
export function isSameHeader(row: TypedRow, header: TypedRow): boolean {
  const texts = row.getTexts();
  const isClock = (text: string): boolean => /^(?:\d\d:\d\d:\d\d|Average:)/.test(text);
  return (
    row.row.filledWidth === header.row.filledWidth &&
    header
      .getTexts()
      .every(
        (name, cell) =>
          name === (texts[cell] ?? '').replace(/^\ufeff"?(.*?)"?$/, '$1') || (isClock(name) && isClock(texts[cell])),
      )
  );
}

/** For a header with the same names in another order: for each of its cells, the index of that name in `header`. */
export function findPermutation(row: TypedRow, header: TypedRow): number[] | undefined {
  if (row.count !== header.count) return undefined;
  const indexes = new Map(header.getTexts().map((name, cell) => [name, cell]));
  const permutation = row.getTexts().map((name) => indexes.get(name) ?? -1);
  return !permutation.includes(-1) && new Set(permutation).size === header.count ? permutation : undefined;
}

/** The last rows of `pending`, from a blank line on, if they are numeric rows of another width below any header. */
export function findWidthChange(
  pending: readonly TypedRow[],
  { width, hasRegularGaps }: BlockShape,
): TypedRow[] | undefined {
  const start = pending.findLastIndex(
    ({ above }, index) => above.hasGap && pending.slice(index).some(({ hasNumber }) => hasNumber),
  );
  const rows = pending.slice(Math.max(0, start));
  const numericRows = rows.filter(({ hasNumber }) => hasNumber);
  const isOtherTable =
    numericRows.length > 1 && numericRows.every(({ count }) => count === numericRows[0].count && count !== width);
  return start >= 0 && !hasRegularGaps && isOtherTable ? rows : undefined;
}
