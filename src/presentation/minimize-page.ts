import type { TopRow } from '../analysis/minimum.ts';
import { toList, type MinimizeRequest } from '../analysis/request.ts';
import { formatCount } from '../common/messages.ts';
import type { GroupKey } from '../table/groups.ts';
import { describeInterval } from './answer.ts';
import { formatNumber, formatPercentage, formatRisk } from './format.ts';
import type {
  CentersReport,
  GroupedReport,
  GroupReport,
  LossDescription,
  MinimizeResult,
  MinimumReport,
  ModeReport,
} from './minimize.ts';
import { formatGroupKey, type Block, type Grid, type Records } from './page.ts';

const MAX_LISTED_MINIMUM_COUNT = 5;

export interface MinimizePageOptions {
  readonly by?: MinimizeRequest['by'];
  /** The spread with which to format values of h. */
  readonly resolution?: number;
  readonly showsProperties?: boolean;
}

/** The text of a named loss holds its parameters, and that of a formula does not. */
export function formatLossLine({
  name,
  text,
  parameters,
}: Pick<LossDescription, 'name' | 'text' | 'parameters'>): string {
  const values = name ? [] : parameters.map((parameter) => `${parameter.name} = ${parameter.value}`);
  return `Loss: ${text}${values.length > 0 ? `, with ${values.join(', ')}` : ''}`;
}

export function createMinimizePage(
  report: MinimizeResult | GroupedReport<MinimizeResult>,
  options: MinimizePageOptions,
): Block[] {
  if ('groups' in report) return createGroupsPage(report, options);
  if ('modes' in report) return [{ heading: report.answer }];
  if ('centers' in report) return [createCentersGrid(report)];
  const { answer, certainty, interval, at, loss, localMinima, top = [] } = report;
  const { resolution } = options;
  const unlistedCount = localMinima.length - MAX_LISTED_MINIMUM_COUNT;
  const lines = [
    certainty,
    interval && `${interval.label}: ${describeInterval(interval, resolution)}.`,
    at && `At h = ${at.h}, the risk is ${formatRisk(at.risk)} and its slope is ${formatNumber(at.slope)}.`,
  ];
  return [
    { heading: answer, below: lines.filter((line) => line !== undefined) },
    {
      header: ['local minimum', 'R(h)'],
      rows: localMinima
        .slice(0, MAX_LISTED_MINIMUM_COUNT)
        .map(({ h, risk }) => [`h = ${formatNumber(h, resolution)}`, formatRisk(risk)]),
    },
    unlistedCount > 0 ? [`The JSON output lists ${unlistedCount} more.`] : [],
    createTopGrid([{ key: [], top }]),
    [formatLossLine(loss), ...(options.showsProperties ? [loss.behavior.summary] : [])],
  ];
}

function createTopGrid(
  groups: readonly { key: GroupKey; top?: readonly TopRow[] }[],
  by?: MinimizeRequest['by'],
): Grid {
  const entries = groups.flatMap(({ key, top = [] }) => top.map((topRow) => ({ key, ...topRow })));
  return {
    header: [
      ...toList(by).map(String),
      entries.at(0)?.line === undefined ? 'row' : 'line',
      'value',
      'loss',
      'of the risk',
    ],
    rows: entries.map(({ key, line, row, value, loss, fraction }) => [
      ...formatGroupKey(key),
      String(line ?? row + 1),
      String(value),
      formatNumber(loss),
      fraction === null ? '–' : formatPercentage(fraction),
    ]),
  };
}

function createCentersGrid({ centers }: CentersReport): Grid {
  const h = centers[0].at?.h;
  return {
    header: ['loss', 'center', 'h', 'spread', 'R(h)', ...(h === undefined ? [] : [`R(${h})`])],
    rows: centers.map(({ loss, center, label, spread, risk, at }) => [
      loss.text,
      center,
      label,
      spread,
      formatRisk(risk),
      ...(at ? [formatRisk(at.risk)] : []),
    ]),
  };
}

type Estimate = Pick<MinimumReport, 'label' | 'risk' | 'count'> &
  Partial<MinimumReport> &
  Partial<Pick<ModeReport, 'modes'>>;

function listEstimates(report: GroupReport<MinimizeResult> | MinimizeResult): readonly Estimate[] {
  return 'error' in report ? [] : 'centers' in report ? report.centers : [report];
}

function createGroupsPage({ groups }: GroupedReport<MinimizeResult>, { by }: MinimizePageOptions): Block[] {
  const estimates = groups.map(listEstimates);
  const reference = estimates.find(({ length }) => length > 0)!;
  const [first] = reference;
  // A scale that comes from the data differs between groups.
  const hasOwnLoss =
    reference.length === 1 && estimates.some(([estimate]) => estimate && estimate.loss?.text !== first.loss?.text);
  const columns: (readonly [title: string, format: (estimates: readonly Estimate[]) => string] | false)[] = [
    ['count', ([{ count }]) => formatCount(count!)],
    ...reference.map(({ center = 'mode' }, index) => [center, (row: readonly Estimate[]) => row[index].label] as const),
    first.interval !== undefined && [
      `${formatPercentage(first.interval.level)} confidence interval`,
      ([{ interval }]) => describeInterval(interval!),
    ],
    reference.length === 1 && [first.spread ?? 'fraction of other values', ([{ risk }]) => formatRisk(risk)],
    first.at !== undefined && reference.length === 1 && [`R(${first.at.h})`, ([{ at }]) => formatRisk(at!.risk)],
    estimates.some((row) => row.some(({ guarantee }) => guarantee === 'searched')) && [
      'guarantee',
      ([{ guarantee }]) => guarantee!,
    ],
    hasOwnLoss && ['loss', ([{ loss }]) => loss!.text],
  ];
  const shown = columns.filter((column) => column !== false);
  return [
    {
      header: [...toList(by).map(String), ...shown.map(([title]) => title)],
      rows: groups.map(({ key }, index) => [
        ...formatGroupKey(key),
        ...shown.map(([, format]) => (estimates[index].length > 0 ? format(estimates[index]) : '–')),
      ]),
    },
    createTopGrid(groups, by),
    first.loss && reference.length === 1 && !hasOwnLoss ? [formatLossLine(first.loss)] : [],
  ];
}

export function createMinimizeRecords(
  report: MinimizeResult | GroupedReport<MinimizeResult>,
  by?: MinimizeRequest['by'],
): Records {
  const groups = 'groups' in report ? report.groups : [{ key: [], ...report }];
  return [
    [...toList(by).map(String), 'loss', 'count', 'minimizer', 'risk', 'guarantee', 'low', 'high'],
    ...groups.flatMap((group) =>
      listEstimates(group).map(({ loss, count, minimizer, modes, risk, guarantee, interval }) => [
        ...group.key,
        ...[loss?.text ?? 'zero_one', count, modes?.[0] ?? minimizer, risk, guarantee, interval?.low, interval?.high],
      ]),
    ),
  ];
}
