export { Refusal } from '../common/refusal.ts';
export { readColumns } from './columns.ts';
export { draw } from './draw.ts';
export { compare, descend, minimize } from './solve.ts';
export { summarize } from './summarize.ts';

export type { Interval } from '../numeric/interval.ts';
export type { Guarantee } from '../core/loss.ts';
export type { Progress } from '../common/progress.ts';
export type { ReadOptions } from '../io/options.ts';
export type { Columns, NumericColumn } from './columns.ts';
export type { EstimateReport as MinimumReport } from './estimate.ts';
export type { Data, DescendOptions, MinimizeOptions } from './solve.ts';
export type { SummaryReport } from './summarize.ts';
export type { Values } from './values.ts';
export type { DescentReport, StepReport } from '../analysis/descend.ts';
export type { CentersReport } from '../analysis/minimize.ts';
export type {
  ComparisonReport,
  ComparisonRequest,
  EstimatorReport,
  IntervalReport,
} from '../analysis/population/types.ts';
