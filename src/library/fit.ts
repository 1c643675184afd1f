import type { FitRequest, ModelRequest } from '../analysis/fit.ts';
import type { RowRequest } from '../analysis/request.ts';
import { TableAnalyzer } from '../analysis/table-analyzer.ts';
import { describeValue, formatCount, formatQuantity } from '../common/messages.ts';
import { createDataError, Refusal, refuseOption } from '../common/refusal.ts';
import { computeDot } from '../numeric/linear-algebra.ts';
import { fitTable, type FitReport } from '../presentation/fit.ts';
import type { GroupedReport } from '../presentation/minimize.ts';
import { createCompleteCells, createNumberCells, encodeTextCells, requireSameRowSet } from '../table/column.ts';
import type { Column, RowSet, Table } from '../table/table.ts';
import {
  convertToDoubles,
  createAnalyzer,
  isNumericColumn,
  isTable,
  SOURCE_COLUMN,
  splitOptions,
} from './arguments.ts';
import type { NumericColumn, ProgressOptions, Values } from './data.ts';

/** Numbers, texts, booleans, or dates as `Date` objects or ISO 8601 strings. NaN, null and undefined are missing. */
export type PredictorArray = Values | NumericColumn | ArrayLike<string | boolean | Date | null | undefined>;

export type Predictors = Readonly<Record<string, PredictorArray>>;

export interface FitOptions
  extends Pick<FitRequest, 'set' | 'intercept' | 'ridge' | 'predict' | 'interval' | 'seed'>, ProgressOptions {
  /** Counts or probabilities, one for each row. */
  readonly weights?: Values | NumericColumn;
}

export interface TableFitOptions extends Omit<FitRequest, 'loss'>, ProgressOptions {}

/**
 * The linear model with the minimum risk under a loss, by default `squared`.
 * @example fit([3, 5, 7], { x: [1, 2, 3] }).equation // 'y = 1 + 2·x'
 */
export function fit(
  response: Values | NumericColumn,
  predictors: Predictors,
  loss?: string,
  options?: FitOptions,
): FitReport;
/** On a table, as `minrisk fit` does. Under `by`, each group has the fields of the ungrouped result. */
export function fit(
  table: Table,
  loss: string | undefined,
  options: TableFitOptions & Required<Pick<RowRequest, 'by'>>,
): GroupedReport<FitReport>;
export function fit(table: Table, loss: string | undefined, options: TableFitOptions): FitReport;
export function fit(data: Values | NumericColumn | Table, ...rest: unknown[]): FitReport | GroupedReport<FitReport> {
  const [loss, options = {}] = isTable(data) ? rest : rest.slice(1);
  const { request, weights, progress } = splitOptions('fit', options, { loss });
  if (isTable(data)) return fitTable(createAnalyzer(data, weights), request, progress);
  const { analyzer, selectors } = createArrayModel(data, rest[0], weights, request);
  return fitTable(analyzer, { ...request, ...selectors }, progress);
}

function createTextColumn(values: ArrayLike<unknown>, name: string): Pick<Column, 'getNumbers' | 'getText'> {
  const texts = Array.from(values, (value, index) => {
    if (value === null || value === undefined || Number.isNaN(value instanceof Date ? value.getTime() : value))
      return undefined;
    if (value instanceof Date) return value.toISOString();
    if (typeof value === 'string' || typeof value === 'boolean') return String(value);
    return refuseOption(
      `\`${name}\` must not mix numbers with other values; index ${index} is ${describeValue(value)}.`,
    );
  });
  const text = encodeTextCells(texts);
  const cells = {
    ...createNumberCells(new Float64Array(0)),
    error: createDataError('not-numeric', `\`${name}\` holds text.`),
  };
  return { getNumbers: () => cells, getText: () => text };
}

function createArrayColumn(
  values: unknown,
  name: string,
  allowsText: boolean,
): Pick<Column, 'getNumbers' | 'getText'> & RowSet {
  if (
    allowsText &&
    Array.isArray(values) &&
    values.some((value) => typeof value !== 'number' && value !== null && value !== undefined)
  )
    return { ...createTextColumn(values, name), rowCount: values.length };
  // Its values have closed up over the missing cells, so only the table knows their rows.
  const source = (values as { [SOURCE_COLUMN]?: { column: Column } } | null | undefined)?.[SOURCE_COLUMN]?.column;
  if (source)
    return { getNumbers: () => source.getNumbers(), getText: () => source.getText(), rowCount: source.rowSet.rowCount };
  // A finite sum of squares shows that every value is finite, in half the time of testing each.
  const isFinite = values instanceof Float64Array && Number.isFinite(computeDot(values, values));
  const { doubles, isComplete } = isFinite ? { doubles: values, isComplete: true } : convertToDoubles(values, name);
  const cells = isComplete ? createCompleteCells(doubles) : createNumberCells(doubles);
  return {
    getNumbers: () => cells,
    getText: () => encodeTextCells(Array.from(doubles, String)),
    rowCount: doubles.length,
  };
}

/** Arrays as a table, and the selectors of their columns. */
export function createArrayModel(
  response: unknown,
  predictors: unknown,
  weights: unknown,
  request: ModelRequest,
): { analyzer: TableAnalyzer; selectors: ModelRequest } {
  const option = (['column', 'weights', 'where', 'by', 'predictor'] as const).find(
    (name) => request[name] !== undefined,
  );
  if (option)
    refuseOption(
      `\`${option}\` names columns, so it needs a table from readTable; got ${describeValue(request[option])}.`,
    );
  const isObject =
    typeof predictors === 'object' &&
    predictors !== null &&
    !Array.isArray(predictors) &&
    !ArrayBuffer.isView(predictors);
  const entries = isObject && !isNumericColumn(predictors) ? Object.entries(predictors) : [];
  if (entries.length === 0)
    refuseOption(
      `\`predictors\` must be an object of arrays, such as { x: [1, 2, 3] }; got ${describeValue(predictors)}.`,
    );
  const inputs = [
    [isNumericColumn(response) ? response.name : 'y', response],
    ...entries,
    ...(weights ? [['weights', weights]] : []),
  ] as [string, unknown][];
  const sources = inputs.flatMap(
    ([, values]) =>
      (values as { [SOURCE_COLUMN]?: { column: Column } } | null | undefined)?.[SOURCE_COLUMN]?.column ?? [],
  );
  for (const source of sources) requireSameRowSet(sources[0], source);
  const contents = inputs.map(([name, values], index) =>
    createArrayColumn(values, index === 0 ? 'response' : name, index > 0 && index <= entries.length),
  );
  const rowSet = { rowCount: contents[0].rowCount };
  const columns = contents.map(({ rowCount, ...content }, index): Column => {
    const [name] = inputs[index];
    if (rowCount === rowSet.rowCount) return { ...content, name, position: index + 1, rowSet };
    throw new Refusal(
      'call',
      'length-mismatch',
      `The response has ${formatQuantity(rowSet.rowCount, 'row')}, but \`${name}\` has ${formatCount(rowCount)}.`,
    );
  });
  return {
    analyzer: new TableAnalyzer({ columns, diagnostics: [], dialect: { format: 'array' }, headerLine: 0 }),
    selectors: {
      column: 1,
      predictor: entries.map((_, index) => index + 2),
      weights: weights ? columns.length : undefined,
    },
  };
}
