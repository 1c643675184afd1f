import { pairDatasets, resolveDiffInput } from '../analysis/diff-input.ts';
import type { Comparison, DiffReport } from '../analysis/diff-types.ts';
import { reportDiff, type DiffRequest } from '../analysis/diff.ts';
import { describeValue } from '../common/messages.ts';
import { refuseOption } from '../common/refusal.ts';
import type { Table } from '../table/table.ts';
import { createAnalyzer, isTable, resolveDataset, splitOptions } from './arguments.ts';
import type { NumericColumn, ProgressOptions, Values } from './data.ts';

export interface DiffOptions extends Pick<DiffRequest, 'set' | 'interval' | 'seed' | 'failAbove'>, ProgressOptions {}

export interface TableDiffOptions extends Omit<DiffRequest, 'loss'>, ProgressOptions {}

/**
 * The change in the minimizer of a loss from one sample to another, with its confidence interval.
 * The default loss is `absolute`, whose minimizer is the median.
 * @example diff([10, 11, 12, 13, 14], [20, 21, 22, 23, 24]).difference // 10
 */
export function diff(
  baseline: Values | NumericColumn,
  candidate: Values | NumericColumn,
  loss?: string,
  options?: DiffOptions,
): Comparison;
/** On two tables, or on one that `between` splits, as `minrisk diff` does. */
export function diff(baseline: Table, candidate?: Table | null, loss?: string, options?: TableDiffOptions): DiffReport;
export function diff(
  baseline: Values | NumericColumn | Table,
  candidate?: Values | NumericColumn | Table | null,
  loss?: string,
  options: TableDiffOptions = {},
): Comparison | DiffReport {
  const { request, weights, progress } = splitOptions('diff', options, { loss });
  if (isTable(baseline)) {
    if (candidate !== undefined && candidate !== null && !isTable(candidate))
      refuseOption(`\`candidate\` must be a table, since \`baseline\` is one; got ${describeValue(candidate)}.`);
    const input = resolveDiffInput(
      { name: 'baseline', analyzer: createAnalyzer(baseline, weights) },
      candidate ? { name: 'candidate', analyzer: createAnalyzer(candidate, weights) } : undefined,
      request,
    );
    return reportDiff(input, request, progress);
  }
  if (weights || request.between !== undefined || request.baseline !== undefined)
    refuseOption('`weights`, `between` and `baseline` refer to columns, so they need a table from readTable.');
  const [baselineSide, candidateSide] = Object.entries({ baseline, candidate }).map(([name, values]) => {
    if (typeof values !== 'object' || values === null || isTable(values))
      refuseOption(`\`${name}\` must be an array of numbers; got ${describeValue(values)}.`);
    return { name, dataset: resolveDataset(values, undefined, request) };
  });
  const { comparisons, notes, diagnostics } = reportDiff(pairDatasets(baselineSide, candidateSide), request, progress);
  return { ...comparisons[0], notes, diagnostics };
}
