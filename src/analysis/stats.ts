import { createDiagnostic, createNotes, type Diagnostic, type Notes } from '../common/diagnostic.ts';
import { formatQuantity, quoteText } from '../common/messages.ts';
import { ignoreProgress } from '../common/progress.ts';
import { Refusal } from '../common/refusal.ts';
import { Sample } from '../core/sample/sample.ts';
import { getColumnDiagnostics } from '../table/column.ts';
import type { GroupKey } from '../table/groups.ts';
import { getNumericColumns, getRejectedColumns } from '../table/select-column.ts';
import type { Column, DetectedDialect, Table } from '../table/table.ts';
import { toList, type StatsRequest } from './request.ts';
import type { RowQueryResult, TableAnalyzer } from './table-analyzer.ts';

const MAX_LISTED_COLUMN_COUNT = 5;
const PROBABILITIES = [0.05, 0.25, 0.5, 0.75, 0.95, 0.99];

/** Percentiles interpolate linearly, like NumPy's default. Requested ones are further fields, such as `p90`. */
export interface Summary {
  readonly count: number;
  readonly sum: number;
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly median: number;
  /** Divides by n: it is the minimum risk under squared loss. */
  readonly variance: number;
  /** Divides by n − 1; null for one value. */
  readonly sampleVariance: number | null;
  /** The square root of `variance`. */
  readonly standardDeviation: number;
  readonly p5: number;
  readonly p25: number;
  readonly p75: number;
  readonly p95: number;
  readonly p99: number;
  readonly [percentile: `p${number}`]: number;
}

export interface ColumnSummary extends Summary {
  readonly name: string;
  readonly missing: number;
  readonly skipped: number;
  readonly unit?: string;
}

/** A column that has no numbers in a group has only its counts. */
export type GroupColumnSummary = Partial<ColumnSummary> & Pick<ColumnSummary, 'name' | 'count' | 'missing' | 'skipped'>;

export interface GroupSummary {
  readonly key: GroupKey;
  readonly columns: readonly GroupColumnSummary[];
}

export interface StatsReport extends Notes {
  /** Of all the rows that the filter keeps. */
  readonly columns: readonly ColumnSummary[];
  readonly groups?: readonly GroupSummary[];
  readonly reading: DetectedDialect;
}

export const PERCENTILE_METHOD = 'Percentiles are interpolated linearly, like NumPy’s default.';

/** `source` labels the summary. It is written as one literal, which is several times faster than a spread. */
export function summarizeSample(
  sample: Sample,
  percentiles: readonly number[] = [],
  source = { name: '', missing: 0, skipped: 0 },
): ColumnSummary {
  const quantiles = sample.computePercentiles(
    percentiles.length === 0 ? PROBABILITIES : [...PROBABILITIES, ...percentiles.map((percent) => percent / 100)],
  );
  const summary: ColumnSummary & Record<`p${number}`, number> = {
    name: source.name,
    count: sample.count,
    missing: source.missing,
    skipped: source.skipped,
    sum: sample.getSum(),
    min: sample.support.low,
    max: sample.support.high,
    mean: sample.getMean(),
    median: quantiles[2],
    variance: sample.getVariance(),
    sampleVariance: sample.totalWeight > 1 ? sample.getSampleVariance() : null,
    standardDeviation: sample.getStandardDeviation(),
    p5: quantiles[0],
    p25: quantiles[1],
    p75: quantiles[3],
    p95: quantiles[4],
    p99: quantiles[5],
  };
  percentiles.forEach((percent, index) => (summary[`p${percent}`] = quantiles[PROBABILITIES.length + index]));
  return summary;
}

/** Pass the `sample` of a cached dataset to reuse what it has computed. */
export function summarizeColumn(
  column: Column,
  percentiles?: readonly number[],
  sample = new Sample(column.getNumbers().values),
): ColumnSummary {
  const { name } = column;
  const { missing, skipped, unit } = column.getNumbers();
  const summary = summarizeSample(sample, percentiles, { name, missing, skipped });
  // The unit is listed after the counts.
  return unit === undefined ? summary : Object.assign({ name, count: sample.count, missing, skipped, unit }, summary);
}

/** The spread with which to format a summary's values. An outlier does not coarsen it. */
export function getSummaryResolution({ standardDeviation, p25, p75 }: Summary): number {
  return Math.min(standardDeviation, p75 - p25 || Infinity);
}

/** Reports the statistics that a double cannot represent. */
export function checkRepresentable({ name, sum, variance, standardDeviation }: ColumnSummary): Diagnostic[] {
  const column = quoteText(name);
  return [
    !Number.isFinite(sum) && `The sum of ${column} is too large for a double.`,
    !Number.isFinite(variance) && `The variance of ${column} is too large for a double.`,
    variance === 0 && standardDeviation > 0 && `The variance of ${column} is too small for a double, and rounds to 0.`,
  ].flatMap((message) => (message ? [createDiagnostic('overflow', message)] : []));
}

function describeRejectedColumns(table: Table): Diagnostic[] {
  const errors = getRejectedColumns(table).map((column) => column.getNumbers().error!);
  const unlistedCount = errors.length - MAX_LISTED_COLUMN_COUNT;
  return [
    ...errors.slice(0, MAX_LISTED_COLUMN_COUNT).map(({ code, message }) => createDiagnostic(code, message)),
    ...(unlistedCount > 0
      ? [createDiagnostic('not-numeric', `The same holds for ${formatQuantity(unlistedCount, 'more column')}.`)]
      : []),
  ];
}

/** Summarizes the requested columns, or every numeric one, over the filtered rows and in each group. */
export function reportStats(
  analyzer: TableAnalyzer,
  request: StatsRequest = {},
  progress = ignoreProgress,
): StatsReport {
  const report = streamStats(analyzer, request, progress);
  return { ...report, ...(report.groups && { groups: [...report.groups] }) } as StatsReport;
}

/** `reportStats`, but each group is summarized only when it is iterated, and need not stay in memory. */
export function streamStats(
  analyzer: TableAnalyzer,
  request: StatsRequest,
  progress = ignoreProgress,
): Omit<StatsReport, 'groups'> & { readonly groups?: Iterable<GroupSummary> } {
  const { table } = analyzer;
  const selectors = toList(request.column);
  const selected =
    selectors.length > 0
      ? selectors.map((selector) => analyzer.selectColumn(selector))
      : selectDefaultColumns(analyzer, request);
  // Without a filter or groups, the columns need not share their rows.
  const isPlain = !request.where?.trim() && toList(request.by).length === 0;
  const { all, groups, diagnostics }: RowQueryResult = isPlain
    ? { all: { key: [], columns: selected }, diagnostics: table.diagnostics }
    : analyzer.queryRows(selected, request);
  const hasNumbers = (column: Column): boolean => column.getNumbers().values.length > 0;
  const filled = all.columns.filter(hasNumbers);
  if (filled.length === 0) throw new Refusal('data', 'no-numbers', 'The rows that the filter keeps have no numbers.');
  const columns = filled.map((column) => summarizeColumn(column, request.percentiles));
  const summarizeGroup = (column: Column): GroupColumnSummary => {
    const { missing, skipped } = column.getNumbers();
    return hasNumbers(column)
      ? summarizeColumn(column, request.percentiles)
      : { name: column.name, count: 0, missing, skipped };
  };
  return {
    columns,
    ...(groups && {
      groups: groups.values().map((group, index) => {
        progress(index / groups.length);
        return { key: group.key, columns: group.columns.map(summarizeGroup) };
      }),
    }),
    reading: table.dialect,
    ...createNotes([
      ...diagnostics,
      ...all.columns.flatMap(getColumnDiagnostics),
      ...(selectors.length === 0 ? describeRejectedColumns(table) : []),
      ...columns.flatMap(checkRepresentable),
    ]),
  };
}

/** The numeric columns, without the group keys and those that cannot be paired with them. */
function selectDefaultColumns(analyzer: TableAnalyzer, { by, where }: StatsRequest): Column[] {
  const keyColumns = toList(by).map((selector) => analyzer.findColumn(selector));
  const rowSet = keyColumns.at(0)?.rowSet ?? (where?.trim() ? analyzer.getFilterRowSet(where) : undefined);
  const columns = getNumericColumns(analyzer.table);
  const usable = columns.filter((column) => !keyColumns.includes(column) && (!rowSet || column.rowSet === rowSet));
  return usable.length > 0 ? usable : columns;
}
