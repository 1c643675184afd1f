import type { Span } from '../../common/refusal.ts';
import { findPartitionPoint } from '../../common/search.ts';
import { findRowIndex } from '../../table/select-rows.ts';
import type { Column, SourceRange, Table } from '../../table/table.ts';
import type { TextTable } from '../decode.ts';
import type { DocumentText } from './text.ts';

export interface Cell {
  readonly column: Column;
  readonly range: SourceRange;
  /** `text` is any cell of a column that is not numeric. */
  readonly kind: 'number' | 'missing' | 'skipped' | 'text' | 'name';
  /** Absent for a name. */
  readonly row?: number;
  /** For a number, its index in the column's `values`. */
  readonly index?: number;
}

/** The cell that contains or touches an offset. */
export function findCellAt({ columns }: TextTable, offset: number, text: DocumentText): Cell | undefined {
  const cells = columns.flatMap((column): Cell[] => {
    const spans = column.getSpans();
    const { header } = spans;
    if (header && header.start <= offset && offset <= header.end)
      return [{ column, range: text.toRange(header), kind: 'name' }];
    const spanIndex = spans.findTouching(offset);
    if (spanIndex === undefined) return [];
    const row = spans.getRow(spanIndex);
    const cell = { column, range: text.toRange(spans.getSpan(spanIndex)), row };
    const { getRows, getSkippedRows, error } = column.getNumbers();
    if (error) return [{ ...cell, kind: 'text' }];
    const index = findRowIndex(getRows(), row);
    if (index >= 0) return [{ ...cell, kind: 'number', index }];
    return [{ ...cell, kind: findRowIndex(getSkippedRows(), row) >= 0 ? 'skipped' : 'missing' }];
  });
  // A malformed row is a cell of every column.
  return cells.find(({ kind }) => kind === 'number') ?? cells.find(({ kind }) => kind !== 'text') ?? cells.at(0);
}

/** The column of the first cell in a span, such as the one after a key. */
export function findFirstColumnIn({ columns }: TextTable, span: Span): Column | undefined {
  const starts = columns.map((column) => {
    const [from, to] = column.getSpans().findOverlapping(span);
    return from < to ? column.getSpans().getSpan(from).start : Infinity;
  });
  const first = Math.min(...starts);
  return first < Infinity ? columns[starts.indexOf(first)] : undefined;
}

/** The same cell in a table derived from its own, which may have converted its value or excluded its row. */
export function transferCell(cell: Cell, { columns }: Table): Cell | undefined {
  const column = columns.find(({ position }) => position === cell.column.position);
  if (!column || column.rowSet === cell.column.rowSet) return column && { ...cell, column };
  if (cell.kind !== 'number') return { ...cell, column, row: undefined };
  const rows = column.getNumbers().getRows();
  const compare = (index: number): number => {
    const { start } = column.locateRows!([rows[index]])[0];
    return start.line - cell.range.start.line || start.character - cell.range.start.character;
  };
  const index = findPartitionPoint(rows.length, (candidate) => compare(candidate) < 0);
  return index < rows.length && compare(index) === 0 ? { ...cell, column, row: rows[index], index } : undefined;
}
