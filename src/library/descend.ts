import { hasVectorStart, type DescentRequest, type StartPoint } from '../analysis/descent.ts';
import type { ModelRequest } from '../analysis/fit.ts';
import type { RowRequest } from '../analysis/request.ts';
import { refuseOption } from '../common/refusal.ts';
import type { DescentOptions } from '../core/descent/objective.ts';
import {
  descendTable,
  reportDescent,
  reportFunctionDescent,
  type AnyDescentReport,
  type DescentReport,
  type VectorDescentReport,
} from '../presentation/descend.ts';
import type { GroupedReport } from '../presentation/minimize.ts';
import type { Table } from '../table/table.ts';
import { createAnalyzer, isTable, resolveLossDataset, splitOptions } from './arguments.ts';
import type { Data, ProgressOptions, Values } from './data.ts';
import { createArrayModel, type Predictors } from './fit.ts';
import type { MinimizeOptions } from './minimize.ts';

export interface DescendOptions extends Pick<MinimizeOptions, 'weights' | 'set' | 'progress'>, DescentOptions {
  readonly start?: number;
}

export interface VectorDescendOptions extends Omit<DescendOptions, 'start'>, Pick<ModelRequest, 'intercept' | 'ridge'> {
  /** One number for each variable: in their order, or by name. */
  readonly start?: Exclude<StartPoint, number>;
  /** Makes the variables the coefficients of a linear model of the data. */
  readonly predictors?: Predictors;
}

export interface TableDescendOptions extends Omit<DescentRequest, 'loss'>, ProgressOptions {}

/**
 * Gradient descent on the risk: every step, and how it terminated. With a rate, each step is exactly h − rate · R′(h).
 * @example descend([1, 2, 9], 'squared', { start: 0, rate: 0.25 }).steps[1].h // 2
 */
export function descend(data: Data, loss: string, options?: DescendOptions): DescentReport;
/**
 * On the coefficients of a linear model or, without data, on a function of several variables.
 * @example descend(null, 'a^2 + b^2', { start: { a: 1, b: 2 }, rate: 0.25 }).steps[1].point // [0.5, 1]
 */
export function descend(data: Data, loss: string, options: VectorDescendOptions): VectorDescentReport;
/** On a table, as `minrisk descend` does. Under `by`, each group has the fields of the ungrouped result. */
export function descend(
  table: Table,
  loss: string,
  options: TableDescendOptions & Required<Pick<RowRequest, 'by'>>,
): GroupedReport<AnyDescentReport>;
export function descend(
  table: Table,
  loss: string,
  options: TableDescendOptions & Required<Pick<ModelRequest, 'predictor'>>,
): VectorDescentReport;
export function descend(table: Table, loss: string, options?: TableDescendOptions): DescentReport;
export function descend(
  data: Data | Table,
  loss: string,
  options: DescendOptions | VectorDescendOptions | TableDescendOptions = {},
): AnyDescentReport | GroupedReport<AnyDescentReport> {
  const { predictors, ...rest } = (options as VectorDescendOptions | null) ?? {};
  const {
    request: validated,
    weights,
    progress,
  } = splitOptions('descend', predictors === undefined || isTable(data) ? options : rest, { loss });
  const request = { ...validated, loss };
  if (isTable(data)) return descendTable(createAnalyzer(data, weights), request, progress);
  if (predictors !== undefined) {
    const { analyzer, selectors } = createArrayModel(data, predictors, weights, request);
    return descendTable(analyzer, { ...request, ...selectors }, progress);
  }
  if (request.predictor !== undefined)
    refuseOption('`predictor` names columns, so it needs a table from readTable. Give arrays as `predictors`.');
  if (!hasVectorStart(request)) return reportDescent(resolveLossDataset(data, weights, request), request, progress);
  if (data !== null && data !== undefined && (data as Values).length !== 0)
    refuseOption('`start` must be one number, unless there are predictors or there is no data.');
  return reportFunctionDescent(request, progress);
}
