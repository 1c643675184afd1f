import { NUMBER, TEXT } from '../cells/kinds.ts';
import { computeFraction } from '../fraction.ts';
import { decodeText, encodeText, HASH, isSpaceOrTab } from '../text/bytes.ts';
import { createInputPrefix, type InputPrefix } from '../text/input-prefix.ts';
import { divideAlignedBlock, type Alignment } from './aligned.ts';
import { findFirstBlock } from './blocks.ts';
import { divideBlock, type Sections } from './header.ts';
import { isLabelColumnName } from './labels.ts';
import type { Row, TypedRow } from './row.ts';
import { findNumericColumns, getModalWidth, sampleRows } from './sample.ts';
import type { Dialect } from './scanner.ts';

/** How the first table of a text reads under one dialect, judged on its first rows. */
export interface Layout extends Sections, Alignment {
  readonly dialect: Dialect;
  /** The number of cells in a full row, row names included. */
  readonly width: number;
  /** Empty where there is no header. */
  readonly names: string[];
  /** The one-based line of the last title or header row, or 0. */
  readonly lastHeaderLine: number;
  /** Each row starts with a cell that the header does not name, as R and pandas print. */
  readonly hasRowNames: boolean;
  /** The last column has decimal commas with no quotes around them. */
  readonly splitsLastColumn: boolean;
  readonly numeric: boolean[];
  /** Of all sampled lines that hold a number, in this table or another, the fraction where the dialect makes it a cell. */
  readonly coverage: number;
}

/** Runs the block and header stages on the sample of one dialect. */
export function createLayout(prefix: InputPrefix, dialect: Dialect, headerOverride: boolean | undefined): Layout {
  const isAligned = dialect.separator === ' ';
  const sample = sampleRows(prefix, dialect);
  const { preamble, rows } = findFirstBlock(sample, isAligned);
  const sections: ReturnType<typeof divideAlignedBlock> = isAligned
    ? divideAlignedBlock(rows, headerOverride)
    : divideBlock(rows, false, headerOverride);
  const { header, data, indexNames, columnSpans } = sections;
  const titles = [...preamble, ...sections.titles];
  const numericRows = data.filter(({ hasNumber }) => hasNumber);
  const modalWidth = getModalWidth(numericRows.length > 0 ? numericRows : data);
  const names = (
    header?.getTexts() ??
    (headerOverride === false ? [] : findCommentedNames(data.at(0)?.above.comment, dialect, modalWidth))
  ).map(
    (name, cell) =>
      (cell === 0 ? name.replace(/^[#%]\s*(?!of\b)(?=\p{L})/u, (marker) => (marker === '%' ? marker : '')) : name) ||
      (indexNames?.row.getText(cell) ?? ''),
  );
  const extraCell = header && numericRows.length > 0 ? explainExtraCell(header, numericRows, dialect) : undefined;
  const width = names.length > 0 ? names.length + Number(extraCell === 'row names') : modalWidth;
  return {
    ...sections,
    titles,
    dialect,
    width,
    names,
    lastHeaderLine: (indexNames ?? sections.subheaders.at(-1) ?? header ?? titles.at(-1))?.row.line ?? 0,
    hasRowNames: extraCell === 'row names',
    splitsLastColumn: extraCell === 'decimal commas',
    columnSpans: columnSpans?.length === width ? columnSpans : undefined,
    numeric: findNumericColumns(data, width),
    coverage: computeFraction(
      sample.filter(({ row, hasNumber }) => hasNumber || /(?:^|\s)-?\d[\d.]*(?:\s|$)/.test(row.excerpt)),
      ({ hasNumber }) => hasNumber,
    ),
  };
}

/** The fraction of the rows that have the table's width. Lines of words below the last number are a footer. */
export function computeConsistency({ data, width, splitsLastColumn }: Layout): number {
  const rows = data.slice(0, data.findLastIndex(({ hasNumber }) => hasNumber) + 1 || undefined);
  return splitsLastColumn ? 1 : computeFraction(rows, ({ count }) => count === width);
}

export function hasFittingHeader({ header, data, width, dialect }: Layout): boolean {
  const mayOverflow = dialect.separator !== ' ';
  return header !== undefined && (data.length === 0 || data.some(({ count }) => count === width || mayOverflow));
}

/** Names in the comment above the data, as NumPy's `savetxt` writes them. */
function findCommentedNames(comment: Row | undefined, dialect: Dialect, width: number): string[] {
  if (!comment) return [];
  const text =
    comment.bytes[0] === HASH
      ? decodeText(comment.bytes)
          .replace(/^#+(?! of )/, '')
          .replace(/^# /, '#\u00a0')
          .trim()
      : '';
  const row = sampleRows(createInputPrefix(encodeText(text), true), dialect).at(0);
  const isProse = /:(?:\s|$)/.test(text) || (width === 1 && text.includes(' '));
  return row?.count === width && !row.hasNumber && !isProse ? row.getTexts() : [];
}

/** Why every row has one cell more than the header, where the whole sample explains it. */
function explainExtraCell(
  header: TypedRow,
  rows: TypedRow[],
  { separator }: Dialect,
): 'row names' | 'decimal commas' | undefined {
  if (!rows.every(({ count }) => count === header.count + 1)) return undefined;
  if (separator === ' ' && isSpaceOrTab(header.row.bytes[0])) return 'row names';
  if (rows.every(({ row }) => row.filledWidth <= header.count)) return undefined;
  const labels = rows.map(({ row }) => row.getText(0));
  const areUnique = new Set(labels).size === labels.length;
  if (areUnique && [header, ...rows].every(({ row }) => row.isQuoted(0))) return 'row names';
  if (separator === ',') {
    const lines = rows.map(({ row }) => row.excerpt);
    if (lines.every(hasThousandsSeparator)) return undefined;
    const areLabelsNamed = isLabelColumnName(header.row.getText(0));
    const hasLeadingZero = lines.some((line) => /,0\d+\s*$/.test(line));
    if (lines.every(endsInTwoIntegers) && (areLabelsNamed || !areUnique || hasLeadingZero)) return 'decimal commas';
    if (areLabelsNamed && rows.every(({ kinds }) => kinds[0] === TEXT && kinds[1] === NUMBER)) return undefined;
  }
  const areWords = rows.every(({ kinds }) => kinds[0] === TEXT);
  return areUnique && (areWords || areRowNumbers(labels, separator === ',')) ? 'row names' : undefined;
}

function hasThousandsSeparator(line: string): boolean {
  return /(?:^|,) ?\D{0,2}[1-9]\d{0,2},\d{3}(?:\.\d+)?(?:,|$)/.test(line) && /\p{Sc}|,0\d\d|,[^,]+,\d{3}\b/u.test(line);
}

function endsInTwoIntegers(line: string): boolean {
  return /,-?\d+,\d+\s*$/.test(line) && !/(?:^|,)-?\d+,\d+,\d+\s*$/.test(line);
}

/** Before a comma they must be consecutive, or they could be the integer parts of numbers. */
function areRowNumbers(labels: string[], mustBeConsecutive: boolean): boolean {
  const areConsecutive = labels.every((label, index) => Number(label) === Number(labels[0]) + index);
  return labels.length > 1 && labels.every((label) => /^\d+$/.test(label)) && (areConsecutive || !mustBeConsecutive);
}
