import { formatCount } from '../../common/messages.ts';
import type { Interval } from '../../numeric/interval.ts';
import { formatNumber, formatPercentage, splitDigitGroups } from '../../presentation/format.ts';
import type {
  GuessReport,
  OverlayReport,
  PlotPoint,
  RateDensity,
  RiskReport,
} from '../../presentation/panel/reports/types.ts';
import { filterVisibleMarks, getSeriesStyle, type ChartSpec, type Mark } from '../charts/chart-spec.ts';
import { createInfinityMarks, createMarginalMarks, createRule, createTraceMarks } from '../charts/curve-marks.ts';

const MAX_RULED_TIE_COUNT = 6;

interface RiskChartOptions {
  /** The index of the last descent step to draw. */
  readonly stepIndex?: number;
  /** Is ahead of the report's window during a zoom. */
  readonly window?: Interval;
  /** On screen the pins have their own legend entries, with a button. */
  readonly labelsPins?: boolean;
}

export function createRiskChart(
  risk: RiskReport,
  { stepIndex, window = risk.plot.window, labelsPins }: RiskChartOptions = {},
): ChartSpec {
  const { plot, marginal, overlay, guess, interval, loss, datasetName } = risk;
  const { unit, answer } = risk.minimum;
  const { variable } = loss;
  const xTitle = !loss.usesData
    ? variable
    : `${loss.predicts === 'rate' ? 'rate' : 'prediction'} ${variable}${unit ? ` (${unit})` : ''}`;
  return {
    title: `Risk curve of ${risk.formatted.loss}${datasetName === undefined ? '' : ` on ${datasetName}`}`,
    details: [answer, (marginal?.overflows ?? []).map(({ text }) => `${text}.`).join(' ')].filter(Boolean),
    x: { low: window.low, high: window.high, title: xTitle },
    y: { ...plot.range, title: `R(${variable})` },
    marginal: marginal && { low: 0, high: marginal.top * 1.25, title: '' },
    marks: filterVisibleMarks([
      ...risk.pins.flatMap(({ trace, optimum, label }, index): Mark[] => [
        ...(trace
          ? createTraceMarks(trace, { ...getSeriesStyle(index), size: 1.5, label: labelsPins ? label : undefined })
          : []),
        { kind: 'diamonds', points: optimum ? [optimum] : [], color: getSeriesStyle(index).color, size: 5.5 },
      ]),
      ...createTraceMarks(plot, {
        color: 'curve',
        label: overlay ? 'true risk' : risk.pins.length > 0 ? loss.text : undefined,
      }),
      ...createInfinityMarks(plot, `R(${variable})`),
      ...(overlay ? createOverlayMarks(overlay) : []),
      ...(marginal ? createMarginalMarks(marginal, true) : []),
      interval && {
        kind: 'band',
        span: interval,
        color: 'series2',
        label: `${formatPercentage(interval.level)} confidence interval`,
      },
      ...createMinimumMarks(risk, window),
      ...(guess ? createGuessMarks(guess, risk.optimum, window) : []),
      ...createDescentMarks(risk, stepIndex),
    ]),
  };
}

function createOverlayMarks({ trace, optimum }: OverlayReport): Mark[] {
  return [
    ...createTraceMarks(trace, { color: 'path', dash: [5, 3], label: 'empirical risk' }),
    { kind: 'diamonds', points: optimum ? [optimum] : [], color: 'path', size: 6 },
  ];
}

function createMinimumMarks({ minimum, formatted, optimum }: RiskReport, window: Interval): Mark[] {
  const { minimizers, minimizerCount, localMinima } = minimum;
  const points = localMinima
    .filter(({ h }) => h >= window.low && h <= window.high)
    .map(({ h, risk }) => ({ x: h, y: risk }));
  const outsideCount = localMinima.length - points.length;
  const localLabel = outsideCount > 0 ? `local minimum (${outsideCount} more outside)` : 'local minimum';
  const localMark: Mark = { kind: 'rings', points, color: 'curve', size: 3.5, label: localLabel };
  if (!optimum) return [localMark];
  const { x: minimizer, y } = optimum;
  const intervals = minimizers.filter(({ low, high }) => low < high);
  const ends = minimizers.flatMap(({ low, high }) => [low, high]).filter(Number.isFinite);
  const createSegment = ({ low, high }: Interval): PlotPoint[] => [
    { x: Math.max(low, window.low), y },
    { x: Math.min(high, window.high), y },
    { x: window.high, y: null },
  ];
  const ruled = minimizerCount === 1 ? [minimizer] : minimizerCount <= MAX_RULED_TIE_COUNT ? ends : [];
  const text = minimizerCount === 1 ? splitDigitGroups(formatted.value).join(',') : undefined;
  const label = minimizerCount > 1 ? `${formatCount(minimizerCount)} tied minima` : 'minimum';
  return [
    ...intervals.map((span): Mark => ({ kind: 'band', span, color: 'curve' })),
    { kind: 'line', points: intervals.flatMap(createSegment), color: 'curve', size: 5 },
    ...ruled.map((h) => createRule(h, 'curve', text)),
    { kind: 'discs', points: ends.map((x) => ({ x, y })), color: 'curve', size: 5.5, label },
    localMark,
  ];
}

function createGuessMarks(
  { h, risk, slope }: GuessReport,
  optimum: PlotPoint | undefined,
  { low, high }: Interval,
): Mark[] {
  const rule = createRule(h, 'muted');
  if (risk === null || !Number.isFinite(risk)) return [rule];
  const radius = (high - low) / 7;
  const excess = optimum ? [optimum, { x: h, y: optimum.y }, { x: h, y: risk }] : [];
  const tangent =
    slope !== null && Number.isFinite(slope)
      ? [-radius, radius].map((offset) => ({ x: h + offset, y: risk + slope * offset }))
      : [];
  return [
    rule,
    { kind: 'line', points: excess, color: 'path', size: 1.5, dash: [2, 2], label: 'excess risk' },
    { kind: 'line', points: tangent, color: 'text', size: 1.2, label: 'tangent' },
    { kind: 'rings', points: [{ x: h, y: risk }], color: 'text', size: 5.5, label: 'guess' },
  ];
}

function createDescentMarks({ descent, overlay, plot: { window, range } }: RiskReport, stepIndex = Infinity): Mark[] {
  const isNear = (value: number, { low, high }: Interval): boolean => Math.abs(value - low) < 1000 * (high - low);
  // A canvas cannot draw toward the distant points of a diverging run.
  const points = (descent?.steps ?? [])
    .slice(0, stepIndex + 1)
    .map(({ h, risk }) =>
      risk !== null && isNear(h, window) && isNear(risk, range) ? { x: h, y: risk } : { x: window.low, y: null },
    );
  const color = overlay ? 'text' : 'path';
  return [
    { kind: 'line', points, color, size: 1.2 },
    { kind: 'discs', points, color, size: 3.5, label: 'descent' },
    { kind: 'rings', points: points.slice(0, 1), color, size: 5 },
    { kind: 'diamonds', points: points.slice(1).slice(-1), color, size: 7 },
  ];
}

export function createRateDensityChart({ window, marginal, points, rate }: RateDensity): ChartSpec {
  return {
    title: `The exponential density with the fitted rate ${formatNumber(rate)}, over the values`,
    x: { ...window, title: 'value y' },
    y: { low: 0, high: Math.max(marginal.top, rate) * 1.08, title: 'density' },
    marks: filterVisibleMarks([
      ...createMarginalMarks(marginal, false),
      { kind: 'line', points, color: 'series2', dash: [7, 3], label: 'fitted density' },
    ]),
  };
}
