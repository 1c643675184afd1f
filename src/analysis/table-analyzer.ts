import { createDiagnostic, getMessages, type Diagnostic } from '../common/diagnostic.ts';
import { memoize } from '../common/memoize.ts';
import { formatCount, formatQuantity, quoteText } from '../common/messages.ts';
import { catchRefusal, deserializeError, Refusal, unwrapResult, type Result } from '../common/refusal.ts';
import type { TableQuery } from '../io/read.ts';
import { isNumeric, listRows, requireSameRowSet } from '../table/column.ts';
import { deriveColumn, filterRows, listExpressionNames, type FilterResult } from '../table/expression.ts';
import { Grouping, rankTexts, type GroupKey } from '../table/groups.ts';
import { findColumn, requireNumbers, selectColumn } from '../table/select-column.ts';
import { createRowSelector } from '../table/select-rows.ts';
import type { Column, RowSet, Table } from '../table/table.ts';
import { createColumnDataset, type Dataset } from './dataset.ts';
import { toList, type ColumnSelector, type DataRequest, type RowRequest } from './request.ts';

const MAX_CACHED_COLUMN_COUNT = 64;

/** The rows of one group, or all the rows that a filter keeps. */
export interface RowSubset {
  /** Empty where the rows are not grouped. */
  readonly key: GroupKey;
  /** The requested columns in order, restricted to these rows. */
  readonly columns: readonly Column[];
  /** The rows in the whole table. Absent where all are selected. */
  readonly sourceRows?: Uint32Array;
}

export interface RowQueryResult {
  /** Every row that the filter keeps. */
  readonly all: RowSubset;
  /** Present under `by`. */
  readonly groups?: readonly RowSubset[];
  /** Present under `where`. */
  readonly filter?: FilterSummary;
  /** Those of the table and of the filter. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface FilterSummary {
  readonly rowCount: number;
  readonly totalRowCount: number;
}

/** Creates its fields on each access, so that those of 100,000 groups are not all in memory at once. */
class GroupView implements RowSubset {
  readonly #grouping: Grouping;
  readonly #index: number;
  readonly #selectColumns: (rows: Uint32Array) => Column[];

  constructor(grouping: Grouping, index: number, selectColumns: (rows: Uint32Array) => Column[]) {
    this.#grouping = grouping;
    this.#index = index;
    this.#selectColumns = selectColumns;
  }

  get key(): GroupKey {
    return this.#grouping.getKey(this.#index);
  }

  get sourceRows(): Uint32Array {
    return this.#grouping.getRows(this.#index);
  }

  get columns(): Column[] {
    return this.#selectColumns(this.sourceRows);
  }
}

/** Resolves requests against one table, and caches what it derives. Keep it for as long as the table. */
export class TableAnalyzer {
  readonly table: Table;
  readonly #columnNames: readonly string[];

  constructor(table: Table) {
    this.table = table;
    this.#columnNames = table.columns.map(({ name }) => name);
  }

  /** A column of any type: by name, by position, or else derived from an expression. */
  readonly findColumn = memoize(
    (selector: ColumnSelector): Column => {
      const { value, error } = catchRefusal(() => findColumn(this.table, selector));
      if (!error) return value;
      if (error.code !== 'unknown-column' || !isExpression(selector)) throw deserializeError(error);
      const derived = catchRefusal(() => deriveColumn(this.table, selector));
      // `wait time (ms)` is a mistyped name, not a product of three unknown columns.
      return unwrapResult(
        derived.error && !/[-+*/^<>=`]/.test(selector) && !/^\w+\(/.test(selector) ? { error } : derived,
      );
    },
    { capacity: MAX_CACHED_COLUMN_COUNT },
  );

  /** A numeric column. Without a selector it is the only one, not counting `excluded`, such as the weights. */
  selectColumn(selector: ColumnSelector | undefined, excluded: readonly (Column | undefined)[] = []): Column {
    if (selector !== undefined) return this.#requireNumbers(selector);
    const positions = excluded.map((column) => column?.position);
    const columns = this.table.columns.filter(({ position }) => !positions.includes(position));
    return selectColumn(columns.some(isNumeric) ? { ...this.table, columns } : this.table);
  }

  /** Restricts columns of one row set to the rows that `where` keeps, and splits them `by` other columns. */
  queryRows(columns: readonly Column[], { where, by }: RowRequest): RowQueryResult {
    const filter = where?.trim() ? this.#filterRows(where) : undefined;
    const keyColumns = toList(by).map((selector) => this.findColumn(selector));
    for (const column of [...columns, ...keyColumns, ...(filter ? [filter.column] : [])])
      requireSameRowSet(columns[0], column);
    const selectors = columns.map(createRowSelector);
    const selectColumns = (rows: Uint32Array): Column[] => {
      const rowSet = { rowCount: rows.length };
      return selectors.map((select) => select(rows, rowSet));
    };
    const grouping = keyColumns.length > 0 && this.#groupRows(toList(by), filter ? where : undefined);
    const totalRowCount = columns[0].rowSet.rowCount;
    return {
      all: filter ? { key: [], columns: selectColumns(filter.rows), sourceRows: filter.rows } : { key: [], columns },
      ...(grouping && {
        groups: Array.from({ length: grouping.count }, (_, index) => new GroupView(grouping, index, selectColumns)),
      }),
      ...(filter && { filter: { rowCount: filter.rows.length, totalRowCount } }),
      diagnostics: [...this.table.diagnostics, ...(filter ? describeFilter(filter) : [])],
    };
  }

  getFilterRowSet(where: string): RowSet {
    return this.#filterRows(where).rowSet;
  }

  /** The values and weights of the rows that `where` keeps. `by` is ignored. */
  getDataset({ column, weights, where }: DataRequest): Dataset {
    return this.#getDataset(column, weights, where);
  }

  /** The value column, then the weights if there are any. */
  selectDataColumns({ column, weights, by }: DataRequest): Column[] {
    const weightColumn = weights === undefined ? undefined : this.selectColumn(weights);
    const keyColumns = toList(by).map((selector) => this.findColumn(selector));
    return [this.selectColumn(column, [weightColumn, ...keyColumns]), ...(weightColumn ? [weightColumn] : [])];
  }

  /** A dataset for each group. A group without usable values has an error instead. */
  getGroupDatasets(request: DataRequest): { key: GroupKey; dataset: Result<Dataset> }[] {
    const { all, groups = [all] } = this.queryRows(this.selectDataColumns(request), request);
    return groups.map((group) => ({ key: group.key, dataset: catchRefusal(() => this.createSubsetDataset(group)) }));
  }

  /** For a subset of the columns from `selectDataColumns`. */
  createSubsetDataset(
    { columns: [column, weights], sourceRows }: RowSubset,
    diagnostics?: readonly Diagnostic[],
  ): Dataset {
    return createColumnDataset({ diagnostics, sourceRows, columnNames: this.#columnNames }, column, weights);
  }

  readonly #requireNumbers = memoize((selector: ColumnSelector) => requireNumbers(this.findColumn(selector)), {
    capacity: MAX_CACHED_COLUMN_COUNT,
  });

  readonly #filterRows = memoize((where: string): FilterResult => {
    const filter = filterRows(this.table, where);
    if (filter.rows.length > 0) return filter;
    const message = `No row satisfies ${quoteText(where)}: 0 of ${formatQuantity(filter.rowSet.rowCount, 'row')} remain.`;
    throw new Refusal('data', 'no-rows', [message, ...getMessages(describeFilter(filter).slice(1))].join(' '));
  });

  readonly #rankTexts = memoize((selector: ColumnSelector) => rankTexts(this.findColumn(selector)), {
    capacity: MAX_CACHED_COLUMN_COUNT,
  });

  readonly #groupRows = memoize((by: readonly ColumnSelector[], where: string | undefined) => {
    const rankings = by.map((selector) => this.#rankTexts(selector));
    return new Grouping(
      rankings,
      where === undefined ? listRows(rankings[0].codes.length) : this.#filterRows(where).rows,
    );
  });

  readonly #getDataset = memoize(
    (column?: ColumnSelector, weights?: ColumnSelector, where?: string): Dataset => {
      const { all, diagnostics } = this.queryRows(this.selectDataColumns({ column, weights }), { where });
      return this.createSubsetDataset(all, diagnostics);
    },
    { capacity: 8 },
  );
}

function isExpression(selector: ColumnSelector): selector is string {
  return typeof selector === 'string' && /[-+*/^<>=!(`|]|^\d+[a-z]/i.test(selector);
}

function describeFilter({ rows, rowSet, undecidedCount }: FilterResult): Diagnostic[] {
  const [rowCount, totalRowCount] = [rows.length, rowSet.rowCount];
  return [
    createDiagnostic(
      'rows-filtered',
      `The filter keeps ${formatCount(rowCount)} of ${formatQuantity(totalRowCount, 'row')}.`,
      { rowCount, totalRowCount },
    ),
    ...(undecidedCount > 0
      ? [
          createDiagnostic(
            'filter-missing',
            `The filter excludes ${formatQuantity(undecidedCount, 'row')} with a missing operand.`,
            { count: undecidedCount },
          ),
        ]
      : []),
  ];
}

/** Tells the reader which columns a request will use, so that it selects the right table and decodes them in one pass. */
export function createTableQuery(
  request: {
    readonly column?: ColumnSelector | readonly ColumnSelector[];
    readonly weights?: ColumnSelector;
    readonly between?: ColumnSelector;
    readonly predictor?: ColumnSelector | readonly ColumnSelector[];
  } & RowRequest,
): TableQuery {
  const listNames = (...selectors: (ColumnSelector | undefined)[]): string[] =>
    selectors.flatMap((selector) =>
      selector === undefined
        ? []
        : [String(selector), ...(isExpression(selector) ? listExpressionNames(selector) : [])],
    );
  const { column, weights, where, by, between, predictor } = request;
  const textNames = new Set([
    ...listNames(...toList(by), between),
    ...(where && /["']/.test(where) ? listNames(where) : []),
  ]);
  return {
    columnNames:
      column === undefined
        ? undefined
        : listNames(...toList(column), weights, ...toList(predictor), ...toList(by), where),
    needsText: (name) => textNames.has(name),
  };
}
