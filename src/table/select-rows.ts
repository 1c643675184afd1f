import { memoize } from '../common/memoize.ts';
import { findPartitionPoint } from '../common/search.ts';
import { forEachBlock } from '../numeric/blocks.ts';
import { findRows, getAlignedValues } from './column.ts';
import type { Column, NumberCells, RowSet, Table, TextCells } from './table.ts';

const SHARED_BUFFER_SIZE = 1 << 13;

/** Ascending rows of one row set. */
export interface RowSelection {
  readonly rowSet: RowSet;
  readonly rows: Uint32Array;
}

/** A lazy view of the selected rows, numbered from 0. Columns of other row sets are left out. */
export function selectRows(table: Table, { rowSet, rows }: RowSelection): Table {
  const selectedRowSet = { rowCount: rows.length };
  const columns = table.columns
    .filter((column) => column.rowSet === rowSet)
    .map((column) => selectColumnRows(column, rows, selectedRowSet));
  return { ...table, columns };
}

/** One column of `selectRows`. Columns that are given the same `rows` and `rowSet` stay aligned. */
export function selectColumnRows(
  column: Column,
  rows: Uint32Array,
  rowSet: RowSet = { rowCount: rows.length },
): Column {
  return createRowSelector(column)(rows, rowSet);
}

/** For many selections from one column, such as its groups, at a cost that depends only on their sizes. */
export function createRowSelector(column: Column): (rows: Uint32Array, rowSet: RowSet) => Column {
  const { name, position, locateRows } = column;
  const getSourceValues = memoize(() => getAlignedValues(column));
  const allocate = createAllocator();
  return (rows, rowSet) => {
    // Plain variables, since `memoize` would cost a small group more than its statistics do.
    let numbers: NumberCells | undefined;
    let text: TextCells | undefined;
    return {
      name,
      position,
      rowSet,
      getNumbers: () =>
        (numbers ??= selectNumbers(column.getNumbers(), getSourceValues(), rows, allocate(rows.length))),
      getText: () => (text ??= selectText(column.getText(), rows)),
      locateRows: locateRows && ((selectedRows) => locateRows(selectedRows.map((row) => rows[row]))),
    };
  };
}

/** Short arrays share a buffer, since allocating one takes as long as filling it with a few hundred values. */
function createAllocator(): (length: number) => Float64Array {
  let buffer = new ArrayBuffer(0);
  let offset = 0;
  return (length) => {
    const size = length * Float64Array.BYTES_PER_ELEMENT;
    if (offset + size > buffer.byteLength) [buffer, offset] = [new ArrayBuffer(Math.max(size, SHARED_BUFFER_SIZE)), 0];
    offset += size;
    return new Float64Array(buffer, offset - size, length);
  };
}

interface GatherPass {
  readonly alignedValues: Float64Array;
  readonly rows: Uint32Array;
  readonly values: Float64Array;
  count: number;
}

function appendNumbers(start: number, end: number, pass: GatherPass): void {
  const { alignedValues, rows, values } = pass;
  let count = pass.count | 0;
  for (let index = start | 0; index < (end | 0); index++) {
    const value = alignedValues[rows[index]];
    if (!Number.isNaN(value)) values[count++] = value;
  }
  pass.count = count;
}

/** `values` has room for one number per row. */
function selectNumbers(
  cells: NumberCells,
  alignedValues: Float64Array,
  rows: Uint32Array,
  values: Float64Array,
): NumberCells {
  const pass = { alignedValues, rows, values, count: 0 };
  forEachBlock(0, rows.length, appendNumbers, pass);
  const { count } = pass;
  const skippedRows: number[] = [];
  if (count < rows.length && cells.skipped > 0) {
    const sourceSkippedRows = cells.getSkippedRows();
    for (let index = 0; index < rows.length; index++) {
      if (Number.isNaN(alignedValues[rows[index]]) && findRowIndex(sourceSkippedRows, rows[index]) >= 0)
        skippedRows.push(index);
    }
  }
  let numberRows: Uint32Array | undefined;
  return {
    values: count === rows.length ? values : values.subarray(0, count),
    unit: cells.unit,
    error: cells.error,
    diagnostics: cells.diagnostics,
    getRows: () => (numberRows ??= findRows(rows.length, (index) => !Number.isNaN(alignedValues[rows[index]]))),
    missing: rows.length - count - skippedRows.length,
    skipped: skippedRows.length,
    getSkippedRows: () => Uint32Array.from(skippedRows),
    skippedExamples:
      skippedRows.length === 0
        ? []
        : cells.skippedExamples
            .map((example) => ({ ...example, row: findRowIndex(rows, example.row) }))
            .filter(({ row }) => row >= 0),
  };
}

function selectText({ codes, dictionary }: TextCells, rows: Uint32Array): TextCells {
  const selectedCodes = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) selectedCodes[index] = codes[rows[index]];
  return { codes: selectedCodes, dictionary };
}

/** The index of `row` in ascending `rows`, or -1. */
export function findRowIndex(rows: Uint32Array, row: number): number {
  const index = findPartitionPoint(rows.length, (candidate) => rows[candidate] < row);
  return rows[index] === row ? index : -1;
}
