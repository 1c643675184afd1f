import { memoize } from '../../common/memoize.ts';
import { quoteText } from '../../common/messages.ts';
import { createDataError, type Span } from '../../common/refusal.ts';
import { createNumberCells, encodeTextCells, findRows, isNumeric } from '../../table/column.ts';
import { findRowIndex, selectColumnRows } from '../../table/select-rows.ts';
import type { Column, NumberCells, RowSet, Table } from '../../table/table.ts';
import type { TextColumn, TextTable } from '../decode.ts';
import { isLineEnd } from '../text/bytes.ts';
import type { DocumentText } from './text.ts';

/** The cells of one column that a selection touches. */
interface ColumnSelection {
  readonly column: TextColumn;
  readonly rows: Uint32Array;
  /** The selected rows alone. */
  readonly cells: NumberCells;
}

/**
 * The cells that `spans` touch, or `undefined` if none is a number. A cut cell counts whole, a name alone stands for its
 * column, and single cells make one list. The text columns of the selected rows are kept, to filter and group by.
 */
export function selectCells(
  table: TextTable,
  spans: readonly Span[],
  { bytes }: DocumentText,
  isOneList = false,
): Table | undefined {
  // An empty cell at the end of a line belongs to a selection that reaches that end.
  const extended = spans.map(({ start, end }) => ({ start, end: end + Number(isLineEnd(bytes[end])) }));
  const selections = table.columns.map((column) => selectInColumn(column, extended, table.dialect.format === 'array'));
  const named = table.columns.filter((column) => {
    const { header } = column.getSpans();
    return header && spans.some(({ start, end }) => start < header.end && header.start < end);
  });
  const filled = selections.filter(({ cells }) => cells.values.length + cells.skipped > 0);
  const withNumbers = filled.filter(({ cells }) => cells.values.length > 0);
  const isTextColumn = (column: Column): boolean => column.getNumbers().values.length === 0;
  if (withNumbers.length === 0) {
    const columns = table.columns.filter((column) => named.includes(column) || isTextColumn(column));
    return filled.length === 0 && named.some(isNumeric) ? { ...table, columns, defaultColumn: undefined } : undefined;
  }

  const numeric = filled.filter(({ column }) => isNumeric(column));
  const isSingleCell = ({ column, cells }: ColumnSelection): boolean =>
    cells.values.length <= 1 && cells.unit === numeric[0].cells.unit && !named.includes(column);
  const isList = isOneList
    ? filled.length > 1
    : numeric.filter(({ cells }) => cells.values.length > 0).length > 1 && numeric.every(isSingleCell);
  const diagnostics = table.diagnostics.map(({ message, ...diagnostic }) => ({
    ...diagnostic,
    message: `Around the selection: ${message[0].toLowerCase()}${message.slice(1)}`,
  }));
  if (isList)
    return { ...table, columns: [mergeIntoList(isOneList ? filled : numeric)], diagnostics, defaultColumn: undefined };
  const rowSets = new Set(withNumbers.map(({ column }) => column.rowSet));
  const kept = selections.filter(
    (selection) =>
      filled.includes(selection) || (isTextColumn(selection.column) && rowSets.has(selection.column.rowSet)),
  );
  const inherited = withNumbers.find(({ column }) => column.position === table.defaultColumn)?.column.position;
  return {
    ...table,
    columns: alignSelections(kept),
    diagnostics,
    defaultColumn: findDraggedPosition(withNumbers) ?? inherited,
  };
}

/** The position of the column that holds both the first and the last selected number. */
function findDraggedPosition(selections: readonly ColumnSelection[]): number | undefined {
  const extents = selections.map(({ column, rows, cells }) => {
    const [first, last] = [0, -1].map(
      (index) => column.getSpans().findRowSpan(rows[cells.getRows().at(index)!])!.start,
    );
    return { first, last, position: column.position };
  });
  const [earliest] = extents.toSorted((a, b) => a.first - b.first);
  return extents.length > 1 && extents.every(({ last }) => last <= earliest.last) ? earliest.position : undefined;
}

function selectInColumn(column: TextColumn, spans: readonly Span[], isArray: boolean): ColumnSelection {
  const index = column.getSpans();
  const selectedRows: number[] = [];
  let next = 0;
  for (const span of spans) {
    const [from, to] = index.findOverlapping(span);
    for (next = Math.max(from, next); next < to; next++) selectedRows.push(index.getRow(next));
  }
  const rows = Uint32Array.from(selectedRows);
  const cells = selectColumnRows(column, rows).getNumbers();
  // An array is invalid because of some element, which need not be selected.
  const isValid =
    cells.values.length > 0 && (isArray || cells.error?.code === 'too-few-numbers') && cells.skipped === 0;
  const noNumbers =
    cells.values.length === 0
      ? createDataError('no-numbers', `Column ${quoteText(column.name)} has no numbers.`)
      : undefined;
  return { column, rows, cells: { ...cells, error: isValid ? undefined : (cells.error ?? noNumbers) } };
}

/** Numbers the rows that any column has selected. A cell outside the selection is neither a value nor counted as missing. */
function alignSelections(selections: readonly ColumnSelection[]): Column[] {
  const getSharedRows = memoize(
    (rowSet: RowSet) => {
      const isSelected = new Uint8Array(rowSet.rowCount);
      for (const { column, rows } of selections)
        if (column.rowSet === rowSet) for (const row of rows) isSelected[row] = 1;
      const rows = findRows(rowSet.rowCount, (row) => isSelected[row] === 1);
      return { rows, rowSet: { rowCount: rows.length } };
    },
    { capacity: Infinity, getKey: (rowSet) => rowSet },
  );
  return selections.map(({ column, rows, cells }) => {
    const shared = getSharedRows(column.rowSet);
    if (rows.length === 0) return selectColumnRows(column, shared.rows, shared.rowSet);
    const renumber = (index: number): number => findRowIndex(shared.rows, rows[index]);
    const alignedCells = {
      ...cells,
      getRows: memoize(() => cells.getRows().map(renumber)),
      getSkippedRows: memoize(() => cells.getSkippedRows().map(renumber)),
      skippedExamples: cells.skippedExamples.map((example) => ({ ...example, row: renumber(example.row) })),
    };
    return { ...selectColumnRows(column, shared.rows, shared.rowSet), getNumbers: () => alignedCells };
  });
}

/** One column of the selected cells, in the order of the text. */
function mergeIntoList(selections: readonly ColumnSelection[]): Column {
  const entries = selections
    .flatMap(({ column, rows, cells }) => {
      const values = new Float64Array(rows.length).fill(NaN);
      cells.getRows().forEach((row, index) => (values[row] = cells.values[index]));
      for (const row of cells.getSkippedRows()) values[row] = Infinity;
      return Array.from(rows, (row, index) => ({
        column,
        row,
        value: values[index],
        start: column.getSpans().findRowSpan(row)!.start,
      }));
    })
    .sort((a, b) => a.start - b.start);
  const { column: first, cells: firstCells } = selections.find(({ cells }) => cells.values.length > 0)!;
  const cells = {
    ...createNumberCells(
      Float64Array.from(entries, ({ value }) => value),
      firstCells.unit,
    ),
    error: selections.find(({ cells }) => cells.error && cells.error.code !== 'no-numbers')?.cells.error,
    diagnostics: selections.flatMap((selection) => selection.cells.diagnostics),
  };
  return {
    name: 'values',
    position: first.position,
    rowSet: { rowCount: entries.length },
    getNumbers: () => cells,
    getText: memoize(() =>
      encodeTextCells(entries.map(({ value }) => (Number.isFinite(value) ? String(value) : undefined))),
    ),
    locateRows: (rows) => rows.flatMap((row) => entries[row].column.locateRows!([entries[row].row])),
  };
}
