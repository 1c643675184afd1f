import type { DataRequest, StatsRequest } from '../analysis/request.ts';
import {
  checkRepresentable,
  reportStats,
  summarizeColumn,
  type ColumnSummary,
  type StatsReport,
} from '../analysis/stats.ts';
import { TableAnalyzer } from '../analysis/table-analyzer.ts';
import { createNotes, type Notes } from '../common/diagnostic.ts';
import { describeValue } from '../common/messages.ts';
import { refuseOption } from '../common/refusal.ts';
import type { Table } from '../table/table.ts';
import { isNumericColumn, isTable, resolveDataset, splitOptions } from './arguments.ts';
import type { NumericColumn, ProgressOptions, Values } from './data.ts';

/** One of the `columns` that `minrisk stats --json` prints, with its notes. */
export interface SummaryReport extends ColumnSummary, Notes {}

/**
 * Count, sum, mean, median, variance and percentiles.
 * @example summarize([1, 2, 9]).mean // 4
 */
export function summarize(values: Values | NumericColumn, options?: Pick<StatsRequest, 'percentiles'>): SummaryReport;
/** The same for the columns of a table, as `minrisk stats` gives it. */
export function summarize(table: Table, options?: StatsRequest & ProgressOptions): StatsReport;
export function summarize(
  data: Values | NumericColumn | Table,
  options: StatsRequest = {},
): SummaryReport | StatsReport {
  const { request, progress } = splitOptions('stats', options);
  if (isTable(data)) return reportStats(new TableAnalyzer(data), request, progress);
  if (typeof data !== 'object' || data === null)
    refuseOption(`\`values\` must be an array of numbers; got ${describeValue(data)}.`);
  const { column, sample, diagnostics } = resolveDataset(data, undefined, request as DataRequest);
  const summary = summarizeColumn(column!, request.percentiles, sample);
  // A copy of a column has lost its rows, but not its counts.
  const counts = isNumericColumn(data) && { missing: data.missing, skipped: data.skipped };
  return { ...summary, ...counts, ...createNotes([...diagnostics, ...checkRepresentable(summary)]) };
}
