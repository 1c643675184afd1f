import type { Span } from '../../common/refusal.ts';
import { TEXT } from '../cells/kinds.ts';
import { computeFraction, MOST, NEARLY_ALL } from '../fraction.ts';
import { isSpaceOrTab } from '../text/bytes.ts';
import { alignToSpans, findColumnSpans, getCellSpans, joinPhrases, joinTail, joinUnits } from './column-spans.ts';
import { divideBlock, type Sections } from './header.ts';
import type { TypedRow } from './row.ts';
import { findNumericColumns, getModalWidth } from './sample.ts';

/** How the words of whitespace-separated rows become cells. */
export interface Alignment {
  readonly columnSpans?: Span[];
  /** Even a row with the right number of words may have them in the wrong cells. */
  readonly requiresSpans?: boolean;
  /** The last column is free text, as the command is in the output of `ps`. */
  readonly hasTextTail?: boolean;
}

type AlignedSections = Sections & Alignment & { readonly indexNames?: TypedRow };

/** Divides a block of whitespace-separated rows. Counts words where that gives one width, and else uses positions. */
export function divideAlignedBlock(words: TypedRow[], headerOverride: boolean | undefined): AlignedSections {
  const divide = (rows: TypedRow[]): Sections => divideBlock(rows, true, headerOverride);
  const firstNumericIndex = words.findIndex(({ hasNumber }) => hasNumber);
  const isRegular = ({ header, data }: Sections): boolean =>
    trimFooter(data).every(({ count }) => count === (header ?? data[0]).count) &&
    (header !== undefined || firstNumericIndex <= 0);
  const indexNames = findIndexNames(words, firstNumericIndex);
  const plain = divide(words);
  if (!plain.header && !indexNames) {
    const joined = divide(words.map((row) => row.withCells(0, (copy) => joinUnits(copy, 1))));
    if (isRegular(joined) && !mayHaveGrades(joined) && joined.data[0]?.count < plain.data[0]?.count) return joined;
  }

  const start = indexNames
    ? firstNumericIndex - 2
    : plain.header
      ? words.indexOf(plain.header)
      : Math.max(0, firstNumericIndex - 1);
  const body = trimFooter(words.slice(start + 1)).filter(({ hasNumber }) => hasNumber);
  const rule = words.at(start + 1)?.above.rule;
  const findSpans = (rows: TypedRow[]): Span[] | undefined =>
    findColumnSpans([...words.slice(start, start + 1), ...rows].map(({ row }) => row));
  const allSpans = rule && rule.count > 1 ? getCellSpans(rule) : findSpans(body);
  // A few rows with extra words, such as a total's label or a remark, do not add a column.
  const headerWidth = plain.header?.count ?? Infinity;
  const hasOutliers = !indexNames && getModalWidth(body) === headerWidth && (allSpans?.length ?? 0) > headerWidth;
  const columnSpans = hasOutliers ? findSpans(body.filter(({ count }) => count === headerWidth)) : allSpans;
  const align = (row: TypedRow): TypedRow =>
    columnSpans ? row.withCells(columnSpans.length, (copy) => alignToSpans(copy, columnSpans)) : row;
  const hasSplitNames = columnSpans !== undefined && hasMultiWordNames(plain, columnSpans);
  if (indexNames && columnSpans) {
    const data = words.slice(firstNumericIndex).map(align);
    return {
      titles: words.slice(0, start),
      header: align(words[start]),
      subheaders: [],
      data,
      columnSpans,
      requiresSpans: true,
      indexNames: align(indexNames),
    };
  }
  const width = words.at(start)?.count ?? 0;
  if (
    !hasSplitNames &&
    !hasLostIndent(plain) &&
    allSpans?.length !== width &&
    start < firstNumericIndex &&
    hasTextTail(body, width)
  )
    return {
      ...divide(words.map((row, index) => (index > start ? row.withCells(0, (copy) => joinTail(copy, width)) : row))),
      hasTextTail: true,
    };

  if ((isRegular(plain) || hasOutliers) && !hasSplitNames) {
    const { units } = plain;
    return { ...plain, columnSpans, units: units && units.count !== headerWidth ? align(units) : units };
  }
  if (hasLostIndent(plain)) return plain;

  if (columnSpans && (hasSplitNames || !mergesNames(plain, columnSpans))) {
    const aligned = words.map((row, index) => (index < start ? row : align(row)));
    const sections = divide(aligned);
    const keepsNumbers = aligned.map((row, index) => row.hasNumber || !words[index].hasNumber || index <= start);
    const isConsistent =
      computeFraction(trimFooter(sections.data), ({ count }) => count === columnSpans.length) >= MOST;
    if (computeFraction(keepsNumbers, Boolean) >= MOST && isConsistent)
      return { ...sections, columnSpans, requiresSpans: true };
  }

  return divide(
    words.map((row) => (row.count > width ? row.withCells(width, (copy) => joinPhrases(copy, width)) : row)),
  );
}

/** The rows before a blank line or a rule that only rows of other widths follow. */
function trimFooter(rows: TypedRow[]): TypedRow[] {
  const width = getModalWidth(rows.filter(({ hasNumber }) => hasNumber));
  const lastFullIndex = rows.findLastIndex(({ count, hasNumber }) => hasNumber && count === width);
  const end = rows.findIndex(
    ({ above, hasNumber }, index) => index > lastFullIndex && (above.hasGap || above.rule || !hasNumber),
  );
  return end > 0 ? rows.slice(0, end) : rows;
}

/** pandas prints the names of an index on a line of their own, below and to the left of the column names. */
function findIndexNames(words: TypedRow[], firstNumericIndex: number): TypedRow | undefined {
  if (firstNumericIndex < 2) return undefined;
  const [header, names] = words.slice(firstNumericIndex - 2, firstNumericIndex);
  return !names.above.hasGap && names.row.starts[0] === 0 && names.row.ends[names.count - 1] < header.row.starts[0]
    ? names
    : undefined;
}

/** Whether some rows have extra words, while the cells before the last column have one kind each. */
function hasTextTail(body: TypedRow[], width: number): boolean {
  const numeric = findNumericColumns(body, width);
  const isUniform = ({ kinds, count }: TypedRow): boolean =>
    count >= width && numeric.slice(0, -1).every((isNumeric, cell) => !isNumeric || kinds[cell] !== TEXT);
  return (
    !numeric[width - 1] &&
    numeric.includes(true) &&
    body.some(({ count }) => count > width) &&
    computeFraction(body, isUniform) >= NEARLY_ALL
  );
}

/** A capital letter after a number is as likely a grade as a unit. */
function mayHaveGrades({ data }: Sections): boolean {
  return data.some((row) => row.getTexts().some((text) => /\d [A-Z]$/.test(text)));
}

/** One space separates the words of a name, where more separate the names. */
function hasMultiWordNames({ header }: Sections, spans: Span[]): boolean {
  if (!header) return false;
  const nameCount = spans.length - Number(getCellSpans(header.row)[0].start > spans[0].end);
  return nameCount < header.count && / {2}\S+ \S|\S \S+ {2}/.test(header.row.excerpt);
}

/** The spans are fewer than the names, although most rows have a word for each name. */
function mergesNames({ header, data }: Sections, spans: Span[]): boolean {
  return getModalWidth(data) === header?.count && spans.length < header.count;
}

/** The header of a pandas table often loses its indent on the way to the clipboard. */
function hasLostIndent({ header, data }: Sections): boolean {
  if (!header || data.length < 2 || isSpaceOrTab(header.row.bytes[0])) return false;
  return data.every(({ count, row }, index) => count === header.count + 1 && row.getPlainNumber(0) === index);
}
