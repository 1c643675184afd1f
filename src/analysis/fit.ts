import { createDiagnostic, getMessages, type Diagnostic } from '../common/diagnostic.ts';
import { memoize } from '../common/memoize.ts';
import { formatList, formatQuantity, quoteText } from '../common/messages.ts';
import { Refusal, ValueRefusal } from '../common/refusal.ts';
import type { Loss } from '../core/loss.ts';
import { checkCoefficientCount } from '../core/regression/model.ts';
import { Regression, type LinearFit } from '../core/regression/regression.ts';
import { findRows, gatherValues, getAlignedValues, getColumnDiagnostics } from '../table/column.ts';
import type { GroupKey } from '../table/groups.ts';
import { MISSING_CODE, type Column } from '../table/table.ts';
import { addLineToRefusal } from './dataset.ts';
import { encodePredictor, selectPredictor, type PredictorColumn, type Term } from './predictors.ts';
import { toList, type ColumnSelector, type DataRequest, type IntervalOptions, type LossRequest } from './request.ts';
import type { RowSubset, TableAnalyzer } from './table-analyzer.ts';

export interface ModelRequest extends DataRequest {
  /** Numeric, text or date columns, or expressions such as `x^2`. */
  readonly predictor?: ColumnSelector | readonly ColumnSelector[];
  /** The default is true. */
  readonly intercept?: boolean;
  /** Adds this multiple of the sum of the squared coefficients, except the intercept, to the mean loss. */
  readonly ridge?: number;
}

export interface FitRequest extends ModelRequest, Partial<LossRequest>, IntervalOptions {
  /** The values at which to predict, by column name. */
  readonly predict?: Readonly<Record<string, number | string>>;
}

/** The complete rows of a response and its predictors. */
export interface ModelDataset {
  readonly regression: Regression;
  readonly response: Column;
  readonly terms: readonly Term[];
  readonly diagnostics: readonly Diagnostic[];
  /** The row in the whole table of a row of the model. */
  readonly getSourceRow: (row: number) => number;
  /** Both are cached. */
  readonly getLoss: (request: LossRequest) => Loss;
  readonly getFit: (request: LossRequest) => LinearFit;
}

/** The datasets of a request: that of all the rows that the filter keeps, and under `by`, one for each group. */
export interface ModelSelection {
  readonly dataset: ModelDataset;
  readonly groups?: readonly { readonly key: GroupKey; readonly createDataset: () => ModelDataset }[];
}

const MAX_CACHED_FIT_COUNT = 16;

function checkWeights(weights: Column): void {
  const negativeWeight = weights.getNumbers().values.find((weight) => weight < 0);
  if (negativeWeight === undefined) return;
  addLineToRefusal(weights, () => {
    throw new ValueRefusal(
      'invalid-weight',
      negativeWeight,
      `Weights must not be negative, but one is ${negativeWeight}`,
    );
  });
}

/** The rows with a value in every column and a positive weight; `undefined` where that is every row. */
function findCompleteRows(
  inputs: readonly PredictorColumn[],
  weights: Column | undefined,
): { rows?: Uint32Array; diagnostics: Diagnostic[] } {
  const { rowCount } = inputs[0].column.rowSet;
  const isExcluded = new Uint8Array(rowCount);
  const incompleteNames = inputs.flatMap(({ kind, column }) => {
    const codes = kind === 'text' ? column.getText().codes : undefined;
    if (codes ? !codes.includes(MISSING_CODE) : column.getNumbers().values.length === rowCount) return [];
    const values = codes ? undefined : getAlignedValues(column);
    for (let row = 0; row < rowCount; row++)
      if (values ? Number.isNaN(values[row]) : codes![row] === MISSING_CODE) isExcluded[row] = 1;
    return column.name;
  });
  const hasZeroWeight = weights?.getNumbers().values.includes(0);
  if (incompleteNames.length === 0 && !hasZeroWeight) return { diagnostics: [] };
  const completeRows = findRows(rowCount, (row) => isExcluded[row] === 0);
  const alignedWeights = weights && getAlignedValues(weights);
  const rows = alignedWeights ? completeRows.filter((row) => alignedWeights[row] > 0) : completeRows;
  const names = [...new Set(incompleteNames)];
  const exclusions = [
    {
      code: 'incomplete-rows',
      count: rowCount - completeRows.length,
      reason: `with no usable value in ${formatList(names.slice(0, 5).map(quoteText), names.length)}`,
    },
    { code: 'zero-weights', count: completeRows.length - rows.length, reason: 'of weight 0' },
  ];
  const diagnostics = exclusions
    .filter(({ count }) => count > 0)
    .map(({ code, count, reason }) =>
      createDiagnostic(code, `Left out ${formatQuantity(count, 'row')} ${reason}.`, { count }),
    );
  return { rows, diagnostics };
}

function describeTerm(term: Term): Diagnostic[] {
  const label = quoteText(term.name);
  if (term.kind === 'number') return [];
  if (term.kind === 'text') {
    const [level] = term.levels;
    return [
      createDiagnostic(
        'reference-level',
        `The coefficients of ${label} are differences from its first level, ${quoteText(level)}.`,
        { predictor: term.name, level },
      ),
    ];
  }
  const origin = formatTimestamp(term.origin);
  return [createDiagnostic('date-origin', `${label} counts days from ${origin}.`, { predictor: term.name, origin })];
}

export function formatTimestamp(timestamp: number): string {
  return new Date(timestamp).toISOString().replace(/T00:00:00\.000Z$|\.000(?=Z$)/, '');
}

/** Reads the columns of a request as a linear model. Groups count dates from the same day, so that their intercepts compare. */
export function selectModel(analyzer: TableAnalyzer, request: ModelRequest): ModelSelection {
  const { intercept: hasIntercept = true, ridge = 0 } = request;
  const selectors = toList(request.predictor);
  if (selectors.length === 0)
    throw new Refusal('call', 'invalid-option', '`predictor` needs at least one column.', {
      parameters: { option: 'predictor', detail: 'needs at least one column.' },
    });
  checkCoefficientCount(selectors.length + Number(hasIntercept));
  const predictors = selectors.map((selector) => selectPredictor(analyzer, selector));
  const weightColumns = toList(request.weights).map((selector) => analyzer.selectColumn(selector));
  const others = [...predictors.map(({ column }) => column), ...weightColumns];
  const response = analyzer.selectColumn(request.column, [
    ...others,
    ...toList(request.by).map((selector) => analyzer.findColumn(selector)),
  ]);
  const query = analyzer.queryRows([response, ...others], request);
  const columnNames = analyzer.table.columns.map(({ name }) => name);

  const createModelDataset = (
    { columns, sourceRows }: RowSubset,
    inherited: readonly Diagnostic[],
    parentTerms?: readonly Term[],
  ): ModelDataset => {
    const inputs = columns.map((column, index): PredictorColumn => ({
      kind: predictors[index - 1]?.kind ?? 'number',
      column,
    }));
    const weightColumn = columns.at(predictors.length + 1);
    if (weightColumn) checkWeights(weightColumn);
    const { rows, diagnostics: exclusions } = findCompleteRows(inputs, weightColumn);
    if (rows?.length === 0)
      throw new Refusal('data', 'too-few-rows', ['No row is complete.', ...getMessages(exclusions)].join(' '));
    const getValues = (column: Column): Float64Array =>
      rows ? gatherValues(getAlignedValues(column), rows) : column.getNumbers().values;
    const encoded = predictors.map((_, index) => {
      const parent = parentTerms?.[index];
      return encodePredictor(inputs[index + 1], rows, parent?.kind === 'date' ? parent.origin : undefined);
    });
    const terms = encoded.map(({ term }) => term);
    const regression = new Regression(
      {
        response: getValues(columns[0]),
        predictors: encoded.flatMap((entry) => entry.predictors),
        weights: weightColumn && getValues(weightColumn),
        hasIntercept,
      },
      ridge,
    );
    const getLoss = memoize(
      ({ loss, set }: LossRequest) =>
        addLineToRefusal(columns[0], () => regression.resolveLoss(loss, set, columnNames)),
      {
        capacity: MAX_CACHED_FIT_COUNT,
        getKey: ({ loss, set = {} }) => JSON.stringify([loss, set]),
      },
    );
    const fitLoss = memoize((loss: Loss) => regression.fit(loss), {
      capacity: MAX_CACHED_FIT_COUNT,
      getKey: (loss) => loss,
    });
    // Missing cells are counted once, by row.
    const columnDiagnostics = inputs
      .flatMap(({ kind, column }) => (kind === 'number' ? getColumnDiagnostics(column) : []))
      .filter(({ code }) => code !== 'missing-values');
    return {
      regression,
      response: columns[0],
      terms,
      diagnostics: [...inherited, ...exclusions, ...columnDiagnostics, ...terms.flatMap(describeTerm)],
      getSourceRow: (row) => sourceRows?.[rows?.[row] ?? row] ?? rows?.[row] ?? row,
      getLoss,
      getFit: (lossRequest) => fitLoss(getLoss(lossRequest)),
    };
  };
  const dataset = createModelDataset(query.all, query.diagnostics);
  return {
    dataset,
    groups: query.groups?.map((group) => ({
      key: group.key,
      createDataset: () => createModelDataset(group, [], dataset.terms),
    })),
  };
}

/** What the loss assumed. */
export function describeAssumptions({ parameters }: Loss): Diagnostic[] {
  return parameters
    .filter(({ origin }) => origin !== 'given')
    .map(({ name, value, origin }) =>
      createDiagnostic(
        'parameter-assumed',
        `${name} = ${value} ${origin === 'data' ? 'comes from the residuals of a robust fit' : 'is the default'}.`,
        { name, value },
      ),
    );
}
