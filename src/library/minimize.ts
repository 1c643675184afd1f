import type { MinimizeRequest, RowRequest } from '../analysis/request.ts';
import {
  minimizeDataset,
  minimizeTable,
  type CentersReport,
  type GroupedReport,
  type MinimizeResult,
  type MinimumReport,
  type ModeReport,
} from '../presentation/minimize.ts';
import type { Table } from '../table/table.ts';
import { createAnalyzer, isTable, resolveLossDataset, splitOptions } from './arguments.ts';
import type { Data, NumericColumn, ProgressOptions, Values } from './data.ts';

export interface MinimizeOptions
  extends Pick<MinimizeRequest, 'set' | 'at' | 'interval' | 'seed' | 'top'>, ProgressOptions {
  /** Counts or probabilities, one for each value. */
  readonly weights?: Values | NumericColumn;
}

export interface TableMinimizeOptions extends Omit<MinimizeRequest, 'loss'>, ProgressOptions {}

/**
 * The prediction with the minimum risk under a loss, that risk, and the guarantee that comes with it.
 * @example minimize([1, 2, 9], 'absolute').minimizer // 2
 */
export function minimize(data: Data, loss: string, options?: MinimizeOptions): MinimumReport;
/** Without a loss, the default ones side by side. */
export function minimize(
  data: Data,
  loss?: undefined,
  options?: Pick<MinimizeOptions, 'weights' | 'at' | 'progress'>,
): CentersReport;
/** On a table, as `minrisk minimize` does. Under `by`, each group has the fields of the ungrouped result. */
export function minimize(
  table: Table,
  loss: string,
  options: TableMinimizeOptions & Required<Pick<RowRequest, 'by'>>,
): GroupedReport<MinimumReport & Partial<ModeReport>>;
export function minimize(
  table: Table,
  loss: string,
  options?: TableMinimizeOptions,
): MinimumReport & Partial<ModeReport>;
export function minimize(
  table: Table,
  loss?: undefined,
  options?: TableMinimizeOptions,
): CentersReport | GroupedReport<CentersReport>;
export function minimize(
  data: Data | Table,
  loss?: string,
  options: MinimizeOptions | TableMinimizeOptions = {},
): MinimizeResult | GroupedReport<MinimizeResult> {
  const { request, weights, progress } = splitOptions('minimize', options, { loss });
  if (isTable(data)) return minimizeTable(createAnalyzer(data, weights), request, progress);
  return minimizeDataset(resolveLossDataset(data, weights, request), request, progress);
}
