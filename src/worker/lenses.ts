import { catchRefusal } from '../common/refusal.ts';
import type { DataDocument } from '../io/document/document.ts';
import { getRejectedColumns, sortColumnsByRelevance } from '../table/select-column.ts';
import type { Column, Position, Table } from '../table/table.ts';
import { computeColumnStatistics, createColumnProblem, type ColumnStatistics, type ReadProblem } from './columns.ts';

export interface TableLenses {
  readonly kind: 'table';
  readonly line: number;
  /** The most relevant of `columnCount` numeric columns. */
  readonly columns: readonly ColumnStatistics[];
  readonly columnCount: number;
  readonly problems: readonly ReadProblem[];
}

export interface ArrayLenses {
  readonly kind: 'arrays';
  readonly arrays: readonly { readonly start: Position; readonly statistics: ColumnStatistics }[];
  /** Whether arrays far from the visible line were omitted. */
  readonly isPartial: boolean;
}

const MAX_COLUMN_LENS_COUNT = 3;
/** Each lens costs the extension host time on every edit. */
const MAX_ARRAY_LENS_COUNT = 400;

export function computeTableLenses(data: DataDocument, minimumLength: number): TableLenses {
  const { value: table, error } = catchRefusal(() => data.readTable());
  if (error) return { kind: 'table', line: 0, columns: [], columnCount: 0, problems: [{ error }] };
  const isShown = (column: Column): boolean => isLikelyData(table, column, minimumLength);
  const columns = sortColumnsByRelevance(table).filter(isShown);
  return {
    kind: 'table',
    line: table.headerLine,
    columns: columns.slice(0, MAX_COLUMN_LENS_COUNT).map((column) => computeColumnStatistics(table, column)),
    columnCount: columns.length,
    problems: getRejectedColumns(table)
      .filter(isShown)
      .slice(0, MAX_COLUMN_LENS_COUNT)
      .map((column) => createColumnProblem(table, column)),
  };
}

export function computeArrayLenses(data: DataDocument, minimumLength: number, visibleLine: number): ArrayLenses {
  const arrays = data.findArrayLiterals(minimumLength);
  const visibleIndex = arrays.findLastIndex(({ range }) => range.start.line < visibleLine);
  const first = Math.max(0, Math.min(visibleIndex - MAX_ARRAY_LENS_COUNT / 4, arrays.length - MAX_ARRAY_LENS_COUNT));
  return {
    kind: 'arrays',
    arrays: arrays
      .slice(first, first + MAX_ARRAY_LENS_COUNT)
      .map(({ range, column }) => ({ start: range.start, statistics: computeColumnStatistics(undefined, column) })),
    isPartial: arrays.length > MAX_ARRAY_LENS_COUNT,
  };
}

/**
 * Whether a column's numbers get a lens and a hover. A few numbers outside a table are more likely settings than data,
 * and ragged rows that only spaces separate are more likely prose.
 */
export function isLikelyData({ dialect }: Table, column: Column, minimumLength: number): boolean {
  const { values, skipped } = column.getNumbers();
  const isSpaceSeparated = dialect.separator === ' ' || dialect.format === 'list';
  if (isSpaceSeparated && 3 * skipped > values.length) return false;
  return values.length >= (dialect.format === 'table' ? 2 : minimumLength);
}
