import { AMBIGUOUS, FRACTIONAL } from '../cells/kinds.ts';
import { isCurrency } from '../cells/units.ts';
import { COMMA, POINT } from '../text/bytes.ts';
import type { ColumnBuilder } from './builder.ts';

/** How many of a column's cells have `shape` with `separator` between their digits. */
export function countShape(column: ColumnBuilder, separator: number, shape: number): number {
  return (separator === column.decimalSeparator ? column.shapes : column.otherShapes)[shape];
}

/** The separator that most of a column's unambiguous cells use. A column of mostly text is no evidence. */
function inferFromCells(column: ColumnBuilder): number | undefined {
  const misreadCount = column.otherShapes[FRACTIONAL];
  if (column.count + misreadCount <= column.invalidCount - misreadCount) return undefined;
  const [pointCount, commaCount] = [countShape(column, POINT, FRACTIONAL), countShape(column, COMMA, FRACTIONAL)];
  if (pointCount + commaCount > 0) return commaCount > pointCount ? COMMA : POINT;
  // Prices in these currencies do not have three decimals after a comma.
  return /^[$£¥₹]$/.test(column.units.unit?.kind ?? '') && countShape(column, COMMA, AMBIGUOUS) > 0 ? POINT : undefined;
}

/** Semicolons and these currencies come from locales in which a point groups thousands. */
function mayGroupWithPoints({ units: { unit } }: ColumnBuilder, fieldSeparator: string | undefined): boolean {
  return fieldSeparator === ';' || (unit !== undefined && isCurrency(unit) && !/^[$£¥₹]$/.test(unit.kind));
}

/**
 * Each column's decimal separator: that of its own cells, else the one on which the other columns agree, else the
 * point. It is `undefined` for a column with a cell such as `1,200` or `62.000` that nothing decides.
 */
export function inferDecimalSeparators(
  columns: readonly ColumnBuilder[],
  fieldSeparator: string | undefined,
): (number | undefined)[] {
  const inferred = columns.map(inferFromCells);
  const distinct = new Set(inferred.filter((separator) => separator !== undefined));
  const consensus = distinct.size === 1 ? [...distinct][0] : undefined;
  return columns.map((column, index) => {
    const isAmbiguous =
      (fieldSeparator !== ',' && countShape(column, COMMA, AMBIGUOUS) > 0) ||
      (mayGroupWithPoints(column, fieldSeparator) && countShape(column, POINT, AMBIGUOUS) > 0);
    return inferred[index] ?? consensus ?? (isAmbiguous ? undefined : POINT);
  });
}

/** Whether the other decimal separator would change any of the column's cells. */
export function dependsOnSeparator({ shapes, otherShapes }: ColumnBuilder): boolean {
  return shapes[AMBIGUOUS] + shapes[FRACTIONAL] + otherShapes[AMBIGUOUS] + otherShapes[FRACTIONAL] > 0;
}

/** Whether a column has a cell such as `1.234`, and none that decides its decimal separator. */
export function dependsOnOtherColumns(column: ColumnBuilder): boolean {
  return column.shapes[AMBIGUOUS] + column.otherShapes[AMBIGUOUS] > 0 && inferFromCells(column) === undefined;
}
