import type { Comparison, DiffReport, DiffSide } from '../analysis/diff-types.ts';
import { formatCount, formatList, formatQuantity } from '../common/messages.ts';
import type { Interval } from '../numeric/interval.ts';
import { formatNumber, formatPercentage, formatRisk } from './format.ts';
import { formatGroupKey, type Block, type Grid, type Records } from './page.ts';

const MAX_LISTED_CANDIDATE_COUNT = 5;

const METHOD_NAMES: Readonly<Record<Comparison['interval']['method'], string>> = {
  'normal-scores': 'normal-scores rank test',
  permutation: 'studentized permutation test',
  MOVER: 'from the intervals of both sides',
};

function addSign(value: number, text: string): string {
  return value > 0 ? `+${text}` : text;
}

function formatDifference(value: number): string {
  return addSign(value, formatNumber(value));
}

/** Keeps two significant digits of a small change, so that it is never shown as 0%. */
export function formatRelativeChange(fraction: number): string {
  if (!Number.isFinite(fraction)) return formatDifference(fraction);
  const percentage = 100 * fraction;
  const rounded = Number(Math.abs(percentage) < 1 ? percentage.toPrecision(2) : percentage.toFixed(1));
  return addSign(fraction, `${formatNumber(rounded)}%`);
}

function formatRange({ low, high }: Interval, formatEnd: (end: number) => string): string {
  return `${formatEnd(low)} to ${formatEnd(high)}`;
}

/** With enough digits to show the difference. */
function formatMinimizer({ minimizer }: DiffSide, { difference }: Comparison): string {
  return formatNumber(minimizer, 10 * Math.abs(difference) || undefined);
}

function getVerdict({ significant, difference, interval, requiredCount }: Comparison): string {
  if (significant) return difference > 0 ? 'increased' : 'decreased';
  if (requiredCount !== undefined) return 'too few values';
  return interval.low === interval.high ? 'unchanged' : 'not significant';
}

/** One sentence on one comparison. */
export function describeComparison(
  { center, unit }: Pick<DiffReport, 'center' | 'unit'>,
  comparison: Comparison,
): string {
  const { baseline, candidate, significant, relativeChange, requiredCount } = comparison;
  const values = `from ${formatMinimizer(baseline, comparison)} to ${formatMinimizer(candidate, comparison)}${unit ? ` ${unit}` : ''}`;
  const change = Number.isFinite(relativeChange) ? `${values} (${formatRelativeChange(relativeChange)})` : values;
  if (significant) return `The ${center} ${getVerdict(comparison)} ${change}.`;
  return requiredCount === undefined
    ? `No significant change in the ${center}, ${change}.`
    : `Too few values to detect a change in the ${center}, ${change}.`;
}

/** One sentence on the whole report. */
export function describeDiff(report: DiffReport): string {
  const { comparisons, center, by } = report;
  if (comparisons.length === 1 && by.length === 0) return describeComparison(report, comparisons[0]);
  const total = formatQuantity(comparisons.length, 'comparison');
  const changed = comparisons.filter(({ significant }) => significant);
  const increaseCount = changed.filter(({ difference }) => difference > 0).length;
  const parts = Object.entries({ increased: increaseCount, decreased: changed.length - increaseCount })
    .filter(([, count]) => count > 0)
    .map(([verb, count]) => `${verb} in ${formatCount(count)}`);
  return parts.length > 0
    ? `The ${center} ${parts.join(' and ')} of ${total}.`
    : `No significant change in the ${center} in ${total}.`;
}

function listCandidateNames({ comparisons }: DiffReport): string[] {
  return [...new Set(comparisons.map(({ candidate }) => candidate.name))];
}

/** One row for each comparison, in order. */
export function createDiffGrid(report: DiffReport): Required<Grid> {
  const hasSeveralCandidates = listCandidateNames(report).length > 1;
  const unit = report.unit ? ` (${report.unit})` : '';
  return {
    header: [
      ...report.by,
      ...(hasSeveralCandidates ? ['name'] : []),
      `baseline${unit}`,
      `candidate${unit}`,
      'change',
      `${formatPercentage(report.level)} interval`,
      'count',
      'result',
    ],
    rows: report.comparisons.map((comparison) => {
      const { key = [], baseline, candidate, difference, relativeChange, interval, relativeInterval } = comparison;
      // A percentage of 0 says nothing, so the change is then shown in the unit of the values.
      const isRelative = baseline.minimizer !== 0;
      return [
        ...formatGroupKey(key),
        ...(hasSeveralCandidates ? [candidate.name] : []),
        formatMinimizer(baseline, comparison),
        formatMinimizer(candidate, comparison),
        isRelative ? formatRelativeChange(relativeChange) : formatDifference(difference),
        isRelative ? formatRange(relativeInterval, formatRelativeChange) : formatRange(interval, formatDifference),
        [...new Set([baseline.count, candidate.count])].map(formatCount).join(' / '),
        getVerdict(comparison) + (comparison.exceedsThreshold ? ', above threshold' : ''),
      ];
    }),
  };
}

function describeThreshold({ failAbove, comparisons }: DiffReport): string[] {
  if (failAbove === undefined) return [];
  const count = comparisons.filter(({ exceedsThreshold }) => exceedsThreshold).length;
  const threshold = `the threshold of ${formatRelativeChange(failAbove)}`;
  return [
    count > 0
      ? `Failed: ${formatQuantity(count, 'interval lies', 'intervals lie')} above ${threshold}.`
      : `No interval lies wholly above ${threshold}.`,
  ];
}

/** The layout for text and Markdown, without the notes. */
export function createDiffPage(report: DiffReport): Block[] {
  const { comparisons, unmatchedGroups, by, column, unit } = report;
  const [first] = comparisons;
  const heading = describeDiff(report);
  const hasOneLoss = comparisons.every(({ loss }) => loss === first.loss);
  const footer = [
    [column && `Column: ${column}.`, hasOneLoss && `Loss: ${first.loss}`].filter(Boolean).join(' '),
  ].filter(Boolean);
  if (comparisons.length === 1 && by.length === 0) {
    const { interval, relativeInterval } = first;
    const relative = first.baseline.minimizer === 0 ? '' : ` (${formatRange(relativeInterval, formatRelativeChange)})`;
    const absolute = `${formatRange(interval, formatDifference)}${unit ? ` ${unit}` : ''}`;
    const label = `${formatPercentage(report.level)} confidence interval (${METHOD_NAMES[interval.method]})`;
    return [
      { heading, below: [`${label}: ${absolute}${relative}.`, ...describeThreshold(report)] },
      {
        header: ['side', 'name', 'count', report.center, 'risk'],
        rows: (['baseline', 'candidate'] as const).map((role) => {
          const side = first[role];
          return [role, side.name, formatCount(side.count), formatMinimizer(side, first), formatRisk(side.risk)];
        }),
      },
      footer,
    ];
  }
  const names = listCandidateNames(report);
  const candidates = `${names.length > 1 ? 'Candidates' : 'Candidate'}: ${formatList(names.slice(0, MAX_LISTED_CANDIDATE_COUNT), names.length)}`;
  return [
    { heading, below: [`Baseline: ${first.baseline.name}`, candidates, ...describeThreshold(report)] },
    createDiffGrid(report),
    {
      header: [...by, 'unmatched in', 'count'],
      rows: unmatchedGroups.map(({ key, name, count }) => [...formatGroupKey(key), name, formatCount(count)]),
    },
    footer,
  ];
}

/** A group that is on one side only has a record with the name and count of that side. */
export function createDiffRecords({ by, comparisons, unmatchedGroups }: DiffReport): Records {
  const sideFields = ['name', 'count', 'minimizer', 'risk'] as const;
  const resultFields = [
    'difference',
    'low',
    'high',
    'relative_change',
    'relative_low',
    'relative_high',
    'significant',
    'method',
    'loss',
  ];
  const listSideCells = (side?: Partial<DiffSide>): Records[number] => sideFields.map((field) => side?.[field]);
  return [
    [
      ...by,
      ...['baseline', 'candidate'].flatMap((role) => sideFields.map((field) => `${role}_${field}`)),
      ...resultFields,
    ],
    ...comparisons.map(
      ({
        key = [],
        baseline,
        candidate,
        difference,
        interval,
        relativeChange,
        relativeInterval,
        significant,
        loss,
      }) => [
        ...key,
        ...listSideCells(baseline),
        ...listSideCells(candidate),
        ...[difference, interval.low, interval.high, relativeChange, relativeInterval.low, relativeInterval.high],
        ...[significant, interval.method, loss],
      ],
    ),
    ...unmatchedGroups.map((group) => [
      ...group.key,
      ...listSideCells(group.side === 'baseline' ? group : undefined),
      ...listSideCells(group.side === 'candidate' ? group : undefined),
      ...resultFields.map(() => undefined),
    ]),
  ];
}
