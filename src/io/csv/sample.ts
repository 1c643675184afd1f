import { catchRefusal } from '../../common/refusal.ts';
import { NUMBER, TEXT, type CellKind } from '../cells/kinds.ts';
import { HASH, isDigit } from '../text/bytes.ts';
import { MAX_SAMPLED_ROW_COUNT, type InputPrefix } from '../text/input-prefix.ts';
import { isDecoration, isRule, MAX_HEADER_ROW_COUNT } from './labels.ts';
import { TypedRow, type Row, type Spacing } from './row.ts';
import { Scanner, type Dialect } from './scanner.ts';

/** Rows without a number do not count toward the sample, up to this many, so that a long preamble does not fill it. */
const MAX_EXTRA_ROW_COUNT = 100;

/** The first rows under one dialect, without comments, rules and empty rows. */
export function sampleRows({ bytes, isWhole, start, lines }: InputPrefix, dialect: Dialect): TypedRow[] {
  const scanner = new Scanner(dialect, start.line);
  const { row } = scanner;
  const rows: TypedRow[] = [];
  let above: Spacing = {};
  let numericRowCount = 0;
  let hasWordRow = false;
  const hasCommentBlock = lines.slice(0, MAX_HEADER_ROW_COUNT).every((line) => line.startsWith('#'));
  scanner.open({ bytes, end: bytes.length, base: start.offset, isLast: isWhole });
  // An unclosed quote may be the fault of this dialect. If it is selected all the same, the first pass refuses.
  catchRefusal(() => {
    while (
      numericRowCount < MAX_SAMPLED_ROW_COUNT &&
      rows.length < MAX_SAMPLED_ROW_COUNT + MAX_EXTRA_ROW_COUNT &&
      scanner.scanRow()
    ) {
      // In a block of comments at the top, `#` needs no space after it. The last may be the header.
      row.isComment ||=
        hasCommentBlock &&
        rows.length === 0 &&
        bytes[row.start] === HASH &&
        !isDigit(bytes[row.start + 1]) &&
        bytes[scanner.offset] === HASH;
      if (recordSpacing(row, above)) continue;
      const typedRow = new TypedRow(row.copy(), above);
      rows.push(typedRow);
      above = {};
      if (typedRow.hasNumber) numericRowCount++;
      // The header, or else the previous row, shows the width to expect.
      if (!typedRow.hasNumber || !hasWordRow) scanner.expectedWidth = row.count;
      hasWordRow ||= !typedRow.hasNumber && row.count > 1;
    }
  });
  return rows;
}

/** Notes a comment, decoration or empty line in `spacing`. Returns false for any other row. */
export function recordSpacing(row: Row, spacing: Spacing): boolean {
  const line = row.excerpt;
  if (row.isComment) {
    if (/\p{L}/u.test(line)) spacing.comment = row.copy();
  } else if (isDecoration(line)) {
    if (isRule(line)) spacing.rule = row.copy();
  } else if (row.filledWidth === 0) spacing.hasGap = true;
  else return false;
  return true;
}

/** The most frequent number of cells, and the largest of those that tie. */
export function getModalWidth(rows: readonly TypedRow[]): number {
  const groups = [...Map.groupBy(rows, ({ count }) => count)];
  return groups.sort(([a, rowsA], [b, rowsB]) => rowsB.length - rowsA.length || b - a).at(0)?.[0] ?? 0;
}

/** For each column, whether these rows hold numbers in it at least as often as text. */
export function findNumericColumns(rows: readonly TypedRow[], width: number): boolean[] {
  return Array.from({ length: width }, (_, cell) => {
    const countKind = (kind: CellKind): number =>
      rows.reduce((sum, { kinds }) => sum + Number(kinds[cell] === kind), 0);
    return countKind(NUMBER) >= Math.max(1, countKind(TEXT));
  });
}
