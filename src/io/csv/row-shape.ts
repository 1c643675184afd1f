// Checks and repairs of one row's cells against its table's layout.
import { TEXT } from '../cells/kinds.ts';
import { ELLIPSIS, refuseIfEllipsis, type Occurrences } from '../occurrences.ts';
import { COMMA, decodeExcerpt, isDigit } from '../text/bytes.ts';
import { alignToSpans, joinPhrases, joinTail } from './column-spans.ts';
import type { Layout } from './layout.ts';
import type { Row } from './row.ts';

/** Repairs a row that its separator split at the wrong offsets. */
export function regroupCells(row: Row, layout: Layout, remarks: Occurrences): void {
  const { width, columnSpans, requiresSpans, hasTextTail, splitsLastColumn } = layout;
  if (hasTextTail) joinTail(row, width);
  else if (layout.dialect.separator === ' ' && (row.count !== width || requiresSpans)) {
    if (!requiresSpans && hasTrailingRemark(row, layout)) {
      remarks.addCell(row, row.starts[width], row.end);
      row.count = width;
    } else if (columnSpans && (requiresSpans || row.count < width)) alignToSpans(row, columnSpans);
    joinPhrases(row, width);
    if (columnSpans && row.count > width) alignToSpans(row, columnSpans);
    if (!layout.numeric[width - 1] && fitsColumns(row, layout.numeric)) joinTail(row, width);
  }
  if (splitsLastColumn && row.count === width + 1 && row.bytes[row.ends[width - 1]] === COMMA) row.joinCells(width - 1);
}

/** Words such as `Provisional`, set apart after a full row of numbers. */
function hasTrailingRemark(row: Row, layout: Layout): boolean {
  const { width, numeric } = layout;
  if (row.count <= width || !numeric[width - 1] || row.starts[width] < row.ends[width - 1] + 2) return false;
  return fitsColumns(row, layout.numeric) && !/\d/.test(decodeExcerpt(row.bytes, row.starts[width], row.end));
}

export function fitsColumns(row: Row, numeric: readonly boolean[]): boolean {
  return numeric.every((isNumeric, cell) => !isNumeric || cell >= row.count || row.classifyCell(cell) !== TEXT);
}

/** An empty last cell is harmless, unless a thousands separator pushed it there. */
export function hasExtraCells(row: Row, layout: Layout): boolean {
  const { names, width, dialect } = layout;
  const namedWidth = names.at(-1) === '' ? width - 1 : width;
  if (row.filledWidth > namedWidth) return true;
  return dialect.separator === ',' && /\p{Sc}\d{1,3},\d{3}\b|\d,0\d\d\b/u.test(row.excerpt.replace(/"[^"]*"/g, ''));
}

export function refuseTruncatedRow(row: Row, isAligned: boolean): void {
  const isEllipsis = (cell: number): boolean =>
    row.ends[cell] - row.starts[cell] <= 3 && !isDigit(row.bytes[row.starts[cell]]) && ELLIPSIS.test(row.getText(cell));
  if (!isAligned && !(row.count > 0 && isEllipsis(0) && isEllipsis(row.count - 1))) return;
  // Statistical offices write `..` for a missing value, while pandas puts it in the index too.
  for (let cell = 0; cell < row.count; cell++)
    if (isEllipsis(cell) && (cell === 0 || row.getText(cell) !== '..')) refuseIfEllipsis(row.getText(cell), row.line);
}
