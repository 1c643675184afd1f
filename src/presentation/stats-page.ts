import { toList, type StatsRequest } from '../analysis/request.ts';
import {
  getSummaryResolution,
  PERCENTILE_METHOD,
  type ColumnSummary,
  type GroupColumnSummary,
  type StatsReport,
} from '../analysis/stats.ts';
import { formatCount } from '../common/messages.ts';
import type { GroupKey } from '../table/groups.ts';
import { describeDialect } from './dialect.ts';
import { formatOptionalNumber } from './format.ts';
import { formatGroupKey, type Block, type Grid, type Records } from './page.ts';

const DEFAULT_PERCENTILES = [95, 99];

/** One row for each column, or under `by`, for each column in each group. */
function listRows({ columns, groups }: StatsReport): { key: GroupKey; summary: GroupColumnSummary }[] {
  return (groups ?? [{ key: [], columns }]).flatMap(({ key, columns }) => columns.map((summary) => ({ key, summary })));
}

export function createStatsGrid(report: StatsReport, { by, percentiles = DEFAULT_PERCENTILES }: StatsRequest): Grid {
  const rows = listRows(report);
  const counts = (['count', 'missing', 'skipped'] as const).filter(
    (field) => field === 'count' || rows.some(({ summary }) => summary[field] > 0),
  );
  const locations = ['mean', 'median', 'min', ...percentiles.map((percent) => `p${percent}` as const), 'max'] as const;
  const hasNames = !report.groups || report.columns.length > 1;
  return {
    header: [
      ...toList(by).map(String),
      ...(hasNames ? ['column'] : []),
      ...counts,
      ...locations,
      'std. dev.',
      'variance',
    ],
    rows: rows.map(({ key, summary }) => {
      // A constant group would otherwise be printed to every digit, and widen the whole table.
      const resolution =
        (summary.count > 0 && getSummaryResolution(summary as ColumnSummary)) ||
        getSummaryResolution(report.columns.find(({ name }) => name === summary.name) ?? report.columns[0]);
      return [
        ...formatGroupKey(key),
        ...(hasNames ? [formatColumnTitle(summary)] : []),
        ...counts.map((field) => formatCount(summary[field])),
        ...locations.map((field) => formatOptionalNumber(summary[field], resolution)),
        ...[summary.standardDeviation, summary.variance].map((value) => formatOptionalNumber(value)),
      ];
    }),
  };
}

export function createStatsPage(report: StatsReport, request: StatsRequest, sourceName: string): Block[] {
  const heading =
    report.groups && report.columns.length === 1
      ? `${formatColumnTitle(report.columns[0])} in ${sourceName}`
      : sourceName;
  return [
    { heading, below: [describeDialect(report.reading)] },
    createStatsGrid(report, request),
    [`The variance and standard deviation divide by n. ${PERCENTILE_METHOD}`],
  ];
}

export function createStatsRecords(report: StatsReport, { by }: StatsRequest): Records {
  const fields = [...new Set(['name', 'unit', ...Object.keys(report.columns[0])])] as (keyof GroupColumnSummary)[];
  return [
    [...toList(by).map(String), ...fields],
    ...listRows(report).map(({ key, summary }) => [...key, ...fields.map((field) => summary[field])]),
  ];
}

export function formatColumnTitle({ name, unit }: Pick<ColumnSummary, 'name' | 'unit'>): string {
  return unit && !name.split(/[\s_()[\]]+/).includes(unit) ? `${name} (${unit})` : name;
}
