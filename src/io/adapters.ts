// What producers with a schema mean by their columns, whatever the file format. Each is one declaration.
import { createDiagnostic } from '../common/diagnostic.ts';
import { memoize } from '../common/memoize.ts';
import { formatQuantity, quoteText } from '../common/messages.ts';
import { createDataError } from '../common/refusal.ts';
import { createNumberCells, encodeTextCells, findRows, getAlignedValues } from '../table/column.ts';
import { selectColumnRows, selectRows } from '../table/select-rows.ts';
import type { Column, NumberCells, Table } from '../table/table.ts';
import { applyUnitColumns } from './unit-columns.ts';

interface Adapter {
  /** Some column's name must match each. */
  readonly signature: readonly RegExp[];
  /** Rows that are no measurements. */
  readonly exclude?: { readonly column: RegExp; readonly value: RegExp; readonly description: string };
  /** A long table of several quantities. Each value of `key` becomes a column of that name. */
  readonly pivot?: { readonly key: RegExp; readonly value: RegExp };
  /** The arrays that match `values`, one per row of `label`, are concatenated into two more columns. */
  readonly stack?: {
    readonly values: RegExp;
    readonly valueName: string;
    readonly label: RegExp;
    readonly labelName: string;
  };
  readonly unit?: { readonly columns: RegExp; readonly symbol: string };
  readonly defaultColumn: RegExp;
}

const K6_TIMINGS = /^http_req_(?!failed)|_duration$/;

const ADAPTERS: Record<string, Adapter> = {
  googleBenchmarkJson: {
    signature: [/^benchmarks\[\]\.real_time$/],
    exclude: {
      column: /\.run_type$/,
      value: /^aggregate$/,
      description: 'of aggregates, which Google Benchmark computed from the repetitions',
    },
    defaultColumn: /\.real_time$/,
  },
  googleBenchmarkTable: {
    signature: [/^(?:Benchmark|name)$/, /^iterations$/i, /^(?:Time|real_time)$/],
    exclude: {
      column: /^(?:Benchmark|name)$/,
      value: /_(?:mean|median|stddev|cv|BigO|RMS)$/,
      description: 'of aggregates, which Google Benchmark computed from the repetitions',
    },
    defaultColumn: /^(?:Time|real_time)$/,
  },
  hyperfine: {
    signature: [/^results\[\]\.command$/, /^results\[0\]\.times$/],
    stack: {
      values: /^results\[\d+\]\.times$/,
      valueName: 'time',
      label: /^results\[\]\.command$/,
      labelName: 'command',
    },
    unit: { columns: /^time$|\.(?:times|mean|stddev|median|user|system|min|max)$/, symbol: 's' },
    defaultColumn: /^time$/,
  },
  k6Json: {
    signature: [/^metric$/, /^type$/, /^data\.value$/],
    exclude: { column: /^type$/, value: /^Metric$/, description: 'in which k6 declares a metric' },
    pivot: { key: /^metric$/, value: /^data\.value$/ },
    unit: { columns: K6_TIMINGS, symbol: 'ms' },
    defaultColumn: /^http_req_duration$/,
  },
  k6Csv: {
    signature: [/^metric_name$/, /^metric_value$/],
    pivot: { key: /^metric_name$/, value: /^metric_value$/ },
    unit: { columns: K6_TIMINGS, symbol: 'ms' },
    defaultColumn: /^http_req_duration$/,
  },
  jmeter: {
    signature: [/^timeStamp$/, /^elapsed$/, /^label$/],
    unit: { columns: /^(?:elapsed|Latency|IdleTime|Connect)$/, symbol: 'ms' },
    defaultColumn: /^elapsed$/,
  },
};

const MAX_PIVOT_COLUMN_COUNT = 1000;

export function applyAdapters(table: Table, { columnNames = [] }: { readonly columnNames?: readonly string[] }): Table {
  const adapter = Object.values(ADAPTERS).find(({ signature }) =>
    signature.every((pattern) => matchColumn(table, pattern)),
  );
  if (!adapter) return applyUnitColumns(table);
  const { exclude, pivot, stack, unit } = adapter;
  let adapted = table;
  if (exclude) adapted = excludeRows(adapted, exclude);
  if (pivot) adapted = pivotTable(adapted, pivot, columnNames);
  if (stack) adapted = stackArrays(adapted, stack);
  const declareUnit = (column: Column): Column =>
    unit?.columns.test(column.name)
      ? { ...column, getNumbers: memoize(() => ({ ...column.getNumbers(), unit: unit.symbol })) }
      : column;
  const defaultColumn = table.defaultColumn ?? matchColumn(adapted, adapter.defaultColumn)?.position;
  return applyUnitColumns({ ...adapted, columns: adapted.columns.map(declareUnit), defaultColumn });
}

function matchColumn({ columns }: Table, pattern: RegExp): Column | undefined {
  return columns.find(({ name }) => pattern.test(name));
}

function excludeRows(table: Table, { column: pattern, value, description }: Required<Adapter>['exclude']): Table {
  const column = matchColumn(table, pattern);
  if (!column) return table;
  const { codes, dictionary } = column.getText();
  const isExcluded = dictionary.map((text) => value.test(text));
  const rows = findRows(codes.length, (row) => !isExcluded[codes[row]]);
  const count = codes.length - rows.length;
  if (count === 0 || rows.length === 0) return table;
  const diagnostic = createDiagnostic('summary-rows', `Left out ${formatQuantity(count, 'row')} ${description}.`, {
    count,
  });
  return { ...selectRows(table, { rowSet: column.rowSet, rows }), diagnostics: [...table.diagnostics, diagnostic] };
}

/** The new columns keep the table's rows, so that the others can filter and group them. */
function pivotTable(table: Table, pivot: Required<Adapter>['pivot'], columnNames: readonly string[]): Table {
  const [keyColumn, valueColumn] = [matchColumn(table, pivot.key)!, matchColumn(table, pivot.value)!];
  const { codes, dictionary } = keyColumn.getText();
  if (dictionary.length > MAX_PIVOT_COLUMN_COUNT) return table;
  const findKeyRows = (code: number): Uint32Array => findRows(codes.length, (row) => codes[row] === code);
  const pivoted = dictionary.map((name, code): Column => {
    const getNumbers = memoize((): NumberCells => {
      const rows = findKeyRows(code);
      const cells = selectColumnRows(valueColumn, rows).getNumbers();
      const toTableRow = (index: number): number => rows[index];
      return {
        ...cells,
        getRows: memoize(() => cells.getRows().map(toTableRow)),
        getSkippedRows: () => cells.getSkippedRows().map(toTableRow),
      };
    });
    return { ...valueColumn, name, position: table.columns.at(-1)!.position + 1 + code, getNumbers };
  });
  const message = `Column ${quoteText(valueColumn.name)} mixes several metrics. Each is also a column of its own, or filter by ${quoteText(keyColumn.name)}.`;
  const getMixedNumbers = memoize((): NumberCells => {
    const cells = valueColumn.getNumbers();
    return dictionary.length > 1
      ? { ...cells, diagnostics: [...cells.diagnostics, createDiagnostic('mixed-units', message)] }
      : cells;
  });
  const columns = [
    ...table.columns.map((column) => (column === valueColumn ? { ...column, getNumbers: getMixedNumbers } : column)),
    ...pivoted,
  ];
  // With one metric in use, the rows of the others are dropped, so that a filter or a group does not count them as missing.
  const [code, ...otherCodes] = dictionary.flatMap((name, index) => (columnNames.includes(name) ? [index] : []));
  if (code === undefined || otherCodes.length > 0) return { ...table, columns };
  const usedColumns = columns.filter((column) => !pivoted.includes(column) || column === pivoted[code]);
  return selectRows({ ...table, columns: usedColumns }, { rowSet: keyColumn.rowSet, rows: findKeyRows(code) });
}

function stackArrays(table: Table, { values, valueName, label, labelName }: Required<Adapter>['stack']): Table {
  const labels = matchColumn(table, label)!.getText();
  const entries = table.columns
    .filter(({ name }) => values.test(name))
    .flatMap((column) => {
      const text = labels.dictionary[labels.codes[Number(/\d+/.exec(column.name)![0])]];
      return Array.from(getAlignedValues(column), (value, row) => ({ column, row, value, text }));
    });
  const rowSet = { rowCount: entries.length };
  const { position } = table.columns.at(-1)!;
  const labelColumn: Column = {
    name: labelName,
    position: position + 1,
    rowSet,
    getNumbers: memoize(() => ({
      ...createNumberCells(new Float64Array(entries.length).fill(Infinity)),
      error: createDataError('not-numeric', `Column ${quoteText(labelName)} is not numeric: it holds text.`),
    })),
    getText: memoize(() => encodeTextCells(entries.map(({ text }) => text))),
  };
  const valueColumn: Column = {
    name: valueName,
    position: position + 2,
    rowSet,
    getNumbers: memoize(() => {
      const cells = createNumberCells(Float64Array.from(entries, ({ value }) => value));
      const message = `Column ${quoteText(valueName)} holds the runs of ${labels.dictionary.length} commands. Group by ${quoteText(labelName)} to separate them.`;
      return labels.dictionary.length > 1
        ? { ...cells, diagnostics: [createDiagnostic('pooled-arrays', message)] }
        : cells;
    }),
    getText: memoize(() =>
      encodeTextCells(entries.map(({ value }) => (Number.isNaN(value) ? undefined : String(value)))),
    ),
    locateRows: (rows) => rows.flatMap((row) => entries[row].column.locateRows?.([entries[row].row]) ?? []),
  };
  return { ...table, columns: [...table.columns, labelColumn, valueColumn] };
}
