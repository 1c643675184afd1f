import { toList, type RowRequest } from '../analysis/request.ts';
import { formatCount } from '../common/messages.ts';
import type { Interval } from '../numeric/interval.ts';
import type { CoefficientInterval, FitReport } from './fit.ts';
import { formatNumber, formatOptionalNumber, formatPercentage, formatRisk } from './format.ts';
import { formatLossLine } from './minimize-page.ts';
import type { GroupedReport } from './minimize.ts';
import { formatGroupKey, type Block, type Grid, type Records } from './page.ts';

/** The notes on one group that change how its row reads. */
const GROUP_NOTE_CODES = ['reference-level', 'no-interval', 'unbounded-interval', 'lower-risk-elsewhere'];

/** The risk beside the best constant's, and what follows from the two. */
export function describeFitRisk({ risk, constantRisk, penalty, rSquared, correlation }: FitReport): string {
  const statistics = [
    rSquared !== undefined && `R² = ${formatRisk(rSquared)}`,
    correlation !== undefined && `r = ${correlation < 0 ? '-' : ''}${formatRisk(Math.abs(correlation))}`,
  ].filter(Boolean);
  return [
    `The risk is ${formatRisk(risk)}; that of the best constant is ${formatRisk(constantRisk)}.`,
    statistics.length > 0 && `${statistics.join(', ')}.`,
    penalty !== undefined && `The ridge penalty adds ${formatNumber(penalty)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function formatLevel({ level }: CoefficientInterval): string {
  return `${formatPercentage(level)} confidence interval`;
}

function formatBounds({ low, high }: Interval): string {
  return high === Infinity
    ? 'unbounded'
    : `${formatNumber(low, 10 * (high - low))} to ${formatNumber(high, 10 * (high - low))}`;
}

function formatEstimate(value: number, interval: Interval | undefined): string {
  return formatNumber(
    value,
    interval && interval.high > interval.low ? 10 * (interval.high - interval.low) : Math.abs(value) / 100 || undefined,
  );
}

export function createCoefficientGrid({ coefficients }: FitReport): Required<Grid> {
  const [{ interval: first }] = coefficients;
  return {
    header: ['term', 'coefficient', ...(first ? [formatLevel(first)] : [])],
    rows: coefficients.map(({ name, value, interval }) => [
      name,
      formatEstimate(value, interval),
      ...(interval ? [formatBounds(interval)] : []),
    ]),
  };
}

export function describePrediction({ prediction, predictionInterval: interval }: FitReport): string[] {
  if (prediction === undefined) return [];
  return [
    `The prediction is ${formatEstimate(prediction, interval)}${interval ? `; ${formatLevel(interval)}: ${formatBounds(interval)}` : ''}.`,
  ];
}

export function createFitPage(report: FitReport | GroupedReport<FitReport>, by?: RowRequest['by']): Block[] {
  if ('groups' in report) return createGroupsPage(report, by);
  const heading =
    report.coefficients.length <= 8
      ? report.equation
      : `A linear model of ${report.response}, with ${report.coefficients.length} coefficients.`;
  return [
    { heading, below: [...describePrediction(report), describeFitRisk(report), report.certainty] },
    createCoefficientGrid(report),
    [formatLossLine(report.loss)],
  ];
}

function createGroupsPage({ groups, notes }: GroupedReport<FitReport>, by: RowRequest['by']): Block[] {
  const fits = groups.filter((group) => 'coefficients' in group);
  const names = [...new Set(fits.flatMap(({ coefficients }) => coefficients.map(({ name }) => name)))];
  const formatCell = (value: number | undefined, interval: Interval | undefined): string =>
    value === undefined ? '–' : formatEstimate(value, interval) + (interval ? ` (${formatBounds(interval)})` : '');
  // A scale that comes from the data differs between groups.
  const hasOwnLoss = fits.some(({ loss }) => loss.text !== fits[0].loss.text);
  const candidates: (readonly [title: string, format: (fit: FitReport) => string] | false)[] = [
    ['count', ({ count }) => formatCount(count)],
    ...names.map(
      (name) =>
        [
          name,
          ({ coefficients }: FitReport) => {
            const coefficient = coefficients.find((other) => other.name === name);
            return formatCell(coefficient?.value, coefficient?.interval);
          },
        ] as const,
    ),
    fits[0].prediction !== undefined && ['prediction', (fit) => formatCell(fit.prediction, fit.predictionInterval)],
    ['risk', ({ risk }) => formatRisk(risk)],
    fits.some(({ rSquared }) => rSquared !== undefined) && ['R²', ({ rSquared }) => formatOptionalNumber(rSquared)],
    fits.some(({ guarantee, unique }) => guarantee !== 'exact' || unique === false) && [
      'guarantee',
      ({ guarantee, unique }) => guarantee + (unique === false ? ', not unique' : ''),
    ],
    hasOwnLoss && ['loss', ({ loss }) => loss.text],
  ];
  const columns = candidates.filter((column) => column !== false);
  const interval = fits.flatMap(({ coefficients }) => coefficients[0].interval ?? []).at(0);
  const groupNotes = fits.flatMap(({ key, diagnostics }) =>
    diagnostics
      .filter(({ code, message }) => GROUP_NOTE_CODES.includes(code) && !notes.includes(message))
      .map(({ message }) => `${formatGroupKey(key).join(', ')}: ${message}`),
  );
  return [
    {
      header: [...toList(by).map(String), ...columns.map(([title]) => title)],
      rows: groups.map((group) => [
        ...formatGroupKey(group.key),
        ...columns.map(([, format]) => ('coefficients' in group ? format(group) : '–')),
      ]),
    },
    [
      ...(hasOwnLoss ? [] : [formatLossLine(fits[0].loss)]),
      ...(interval ? [`In parentheses: the ${formatLevel(interval)}.`] : []),
    ],
    groupNotes,
  ];
}

/** One record per coefficient, and one for the prediction. */
export function createFitRecords(report: FitReport | GroupedReport<FitReport>, by?: RowRequest['by']): Records {
  const groups = 'groups' in report ? report.groups : [{ key: [], ...report }];
  return [
    [
      ...toList(by).map(String),
      'term',
      'value',
      'low',
      'high',
      'loss',
      'count',
      'risk',
      'constantRisk',
      'guarantee',
      'unique',
    ],
    ...groups.flatMap((group) => {
      if (!('coefficients' in group)) return [];
      const { key, coefficients, prediction, predictionInterval, loss, count, risk, constantRisk, guarantee, unique } =
        group;
      const estimates =
        prediction === undefined
          ? coefficients
          : [...coefficients, { name: '(prediction)', value: prediction, interval: predictionInterval }];
      return estimates.map(({ name, value, interval }) => [
        ...key,
        name,
        value,
        interval?.low,
        interval?.high,
        loss.text,
        count,
        risk,
        constantRisk,
        guarantee,
        unique,
      ]);
    }),
  ];
}
