import { createColumnDataset, createDataset, type Dataset } from '../analysis/dataset.ts';
import { createDistributionDataset } from '../analysis/distribution.ts';
import type { DataRequest, LossRequest } from '../analysis/request.ts';
import { validateRequest, type Operation, type ValidRequest } from '../analysis/schema.ts';
import { TableAnalyzer } from '../analysis/table-analyzer.ts';
import { createDiagnostic } from '../common/diagnostic.ts';
import { describeValue, formatQuantity } from '../common/messages.ts';
import type { Progress } from '../common/progress.ts';
import { Refusal, refuseOption } from '../common/refusal.ts';
import { inspectLoss } from '../core/resolve-loss.ts';
import { computeExtent } from '../core/sample/moments.ts';
import { createCompleteCells, createNumberCells, encodeTextCells } from '../table/column.ts';
import type { Column, RowSet, Table } from '../table/table.ts';
import type { Data, NumericColumn, ProgressOptions, Values } from './data.ts';

/** The hidden link from a `NumericColumn` to the table's column, which knows its rows and lines. */
export const SOURCE_COLUMN = Symbol('source column');

type Numbers = Values | NumericColumn;

export function isTable(data: unknown): data is Table {
  return (
    Array.isArray((data as Partial<Table> | null | undefined)?.columns) && typeof (data as Table).dialect === 'object'
  );
}

/** A column is recognized by its shape, so that a copy of one serves too. */
export function isNumericColumn(numbers: unknown): numbers is NumericColumn {
  const column = numbers as Partial<NumericColumn> | null | undefined;
  return column?.values instanceof Float64Array && Array.isArray(column.notes);
}

/** Separates `progress` and array weights, which only the library has, and validates the rest. */
export function splitOptions<Name extends Operation>(
  operation: Name,
  options: unknown,
  fields: object = {},
): { request: ValidRequest<Name>; weights?: Numbers; progress?: Progress } {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    refuseOption(`\`options\` must be an object; got ${describeValue(options)}.`);
  const { progress, ...rest } = options as ProgressOptions & { weights?: unknown };
  if (progress !== undefined && typeof progress !== 'function')
    refuseOption(`\`progress\` must be a function; got ${describeValue(progress)}.`);
  const weights = typeof rest.weights === 'object' && rest.weights !== null ? (rest.weights as Numbers) : undefined;
  return {
    request: validateRequest(operation, { ...rest, ...(weights && { weights: undefined }), ...fields }),
    weights,
    progress,
  };
}

/** One double per element, NaN for a missing one. A Float64Array without infinities is not copied. */
export function convertToDoubles(numbers: unknown, name: string): { doubles: Float64Array; isComplete: boolean } {
  const values = (isNumericColumn(numbers) ? numbers.values : numbers) as ArrayLike<unknown> | null;
  if (typeof values !== 'object' || values === null || !Number.isInteger(values.length))
    refuseOption(`\`${name}\` must be an array of numbers; got ${describeValue(values)}.`);
  if (values instanceof Float64Array && areAllFinite(values)) return { doubles: values, isComplete: true };
  const doubles = new Float64Array(values.length);
  let isComplete = true;
  for (let index = 0; index < doubles.length; index++) {
    const value = values[index] ?? NaN;
    if (typeof value !== 'number' || Math.abs(value) === Infinity)
      throw new Refusal(
        'data',
        'non-finite-value',
        `\`${name}\` must be finite numbers; index ${index} is ${describeValue(value)}.`,
        { parameters: { index } },
      );
    if (Number.isNaN(value)) isComplete = false;
    doubles[index] = value;
  }
  return { doubles, isComplete };
}

function areAllFinite(values: Float64Array): boolean {
  const { low, high } = computeExtent(values);
  return low > -Infinity && high < Infinity;
}

/** An array or a `NumericColumn` as a table's column. */
function createColumn(numbers: Numbers, name: string, rowSet?: RowSet): Column {
  const { doubles, isComplete } = convertToDoubles(numbers, name);
  if (rowSet && rowSet.rowCount !== doubles.length)
    throw new Refusal(
      'call',
      'length-mismatch',
      `There are ${formatQuantity(rowSet.rowCount, 'value')} but ${formatQuantity(doubles.length, 'weight')}.`,
    );
  const cells = isComplete ? createCompleteCells(doubles) : createNumberCells(doubles);
  const source = isNumericColumn(numbers) ? numbers : undefined;
  const diagnostics = source?.notes.map((note) => createDiagnostic('column-note', note)) ?? [];
  return {
    name: source?.name ?? name,
    position: 0,
    rowSet: rowSet ?? { rowCount: doubles.length },
    getNumbers: () => ({ ...cells, unit: source?.unit, diagnostics }),
    getText: () => encodeTextCells(Array.from(doubles, String)),
  };
}

/** Nothing is cached between calls, since the caller may change its arrays. */
export function resolveDataset(data: Data, weights: Numbers | undefined, request: DataRequest = {}): Dataset {
  const option = (['column', 'weights', 'where', 'by'] as const).find((name) => request[name] !== undefined);
  if (option)
    refuseOption(
      `\`${option}\` names columns, so it needs a table from readTable; got ${describeValue(request[option])}.`,
    );
  if (typeof data === 'string' || data === null || data === undefined) {
    if (weights) refuseOption('`weights` needs values to go with.');
    return typeof data === 'string' ? createDistributionDataset(data) : createDataset({});
  }
  const [source, weightSource] = [data, weights].map(
    (numbers) => (numbers as { [SOURCE_COLUMN]?: { column: Column; table: Table } } | undefined)?.[SOURCE_COLUMN],
  );
  if (source && (!weights || weightSource?.table === source.table))
    return createColumnDataset(source.table, source.column, weightSource?.column);
  const column = createColumn(data, 'values');
  return createColumnDataset({}, column, weights && createColumn(weights, 'weights', column.rowSet));
}

export function createAnalyzer(table: Table, weights: Numbers | undefined): TableAnalyzer {
  if (weights) refuseOption('`weights` of a table must be the name or position of a column.');
  return new TableAnalyzer(table);
}

/** Like `resolveDataset`, but an empty array is no data too, for a formula that needs none. */
export function resolveLossDataset(
  data: Data,
  weights: Numbers | undefined,
  request: DataRequest & Partial<LossRequest>,
): Dataset {
  const isEmpty = typeof data === 'object' && (data as Values | null)?.length === 0;
  return resolveDataset(
    isEmpty && request.loss !== undefined && !inspectLoss(request.loss, request.set).usesData ? null : data,
    weights,
    request,
  );
}
