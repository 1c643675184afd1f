import { bisectLeft } from 'd3-array';
import { formatQuantity } from '../../../common/messages.ts';
import type { Distribution } from '../../../core/distributions/distribution.ts';
import type { Risk } from '../../../core/risk.ts';
import type { Sample } from '../../../core/sample/sample.ts';
import type { Interval } from '../../../numeric/interval.ts';
import { createLinearGrid } from '../../../numeric/rounding.ts';
import { formatNumber, formatPercentage } from '../../format.ts';
import { computeHistogram } from '../../histogram.ts';
import { getCentralRange } from '../../window.ts';
import type { FinitePoint, MarginalPlot, Overflow, PlotPoint, RateDensity } from './types.ts';

const MAX_STEM_COUNT = 60;
const MAX_MASS_COUNT = 200;
const MAX_BIN_COUNT = 110;
/** Every window cuts something off an unbounded tail, so less than this is not reported. */
const MIN_TAIL_PROBABILITY = 0.001;

const findMaxHeight = (points: readonly PlotPoint[]): number => Math.max(0, ...points.map(({ y }) => y ?? 0));

/**
 * The distribution of the values within a window. Bars are densities, so that a distribution fits over them.
 * Beside a density, which is the distribution's or one of height `densityTop`, individual values are a low rug.
 */
export function computeMarginal(
  window: Interval,
  sample?: Sample,
  distribution?: Distribution,
  densityTop = 0,
): MarginalPlot {
  const masses = (distribution?.atoms && listValues(distribution.atoms, window, MAX_MASS_COUNT)) ?? [];
  const density = distribution && masses.length === 0 ? computeDensity(distribution, window) : [];
  const values = sample && listValues(sample, window, MAX_STEM_COUNT);
  const bars = sample && !values ? computeBars(sample, window) : [];
  // An infinite peak, as at the end of some beta densities, is clipped.
  const curveTop = Math.max(findMaxHeight(density.slice(2, -2).filter((_, index) => index % 4 === 0)), densityTop);
  const rugScale = curveTop > 0 ? (0.3 * curveTop) / findMaxHeight(values ?? []) : 1;
  const stems = (values ?? []).map(({ x, y }) => ({ x, y: y * rugScale }));
  const top = Math.max(curveTop, ...[bars, stems, masses].map(findMaxHeight)) || 1;
  const overflows = sample ? countOutliers(sample, window) : distribution ? measureTails(distribution, window) : [];
  return { top, bars, stems, density, masses, overflows };
}

/** Each value in the window with its probability, or undefined if there are more than `maxCount`. */
function listValues(sample: Sample, { low, high }: Interval, maxCount: number): FinitePoint[] | undefined {
  // The first values of most samples settle it, without the sort that `distinct` needs.
  const leadingValues = sample.values.subarray(0, 20 * maxCount).filter((value) => value >= low && value <= high);
  if (new Set(leadingValues).size > maxCount) return undefined;
  const { values, weights } = sample.getDistinctValues();
  const start = bisectLeft(values, low);
  const visibleValues = [...values.subarray(start, start + maxCount + 1)].filter((value) => value <= high);
  if (visibleValues.length > maxCount) return undefined;
  return visibleValues.map((x, index) => ({ x, y: weights[start + index] / sample.totalWeight }));
}

/** Bins have round edges, so that rounded data fills them evenly and they do not move during a pan. */
export function computeBars(sample: Sample, { low, high }: Interval, valueCount = sample.count): PlotPoint[] {
  const minWidth = (high / 2 - low / 2) / (Math.min(MAX_BIN_COUNT, 5 * Math.sqrt(valueCount)) / 2);
  const power = 10 ** Math.floor(Math.log10(minWidth));
  const width = power * ([1, 2, 5].find((multiple) => multiple * power >= minWidth) ?? 10);
  // Slightly below a round number, so that rounding error never decides the bin of a round value.
  const start = (Math.floor(low / width) - 1e-6) * width;
  const binCount = Math.ceil(high / width - start / width);
  const { counts } = computeHistogram(sample, { low: start, high: start + binCount * width }, binCount);
  return counts.map((count, index) => ({ x: start + (index + 0.5) * width, y: count / sample.totalWeight / width }));
}

function computeDensity(distribution: Distribution, { low, high }: Interval): PlotPoint[] {
  return createLinearGrid(low, high, 300).map((x) => {
    const y = distribution.computeDensity(distribution.atoms ? Math.round(x) : x);
    return { x, y: Number.isFinite(y) ? y : null };
  });
}

export function countOutliers(sample: Sample, { low, high }: Interval): Overflow[] {
  const { support, weights, count } = sample;
  const describeSide = (side: Overflow['side'], fraction: number, end: number): Overflow => {
    const amount = weights
      ? `${formatPercentage(fraction)} of the weight`
      : formatQuantity(Math.round(fraction * count), 'value');
    return {
      side,
      end,
      text: `${amount} outside, ${side === 'left' ? 'down' : 'up'} to ${formatNumber(end, high - low)}`,
    };
  };
  return [
    ...(support.low < low ? [describeSide('left', sample.computeFractionBelow(low), support.low)] : []),
    ...(support.high > high ? [describeSide('right', 1 - sample.computeCdf(high), support.high)] : []),
  ];
}

function measureTails(distribution: Distribution, { low, high }: Interval): Overflow[] {
  const measureTail = (side: Overflow['side'], edge: number, isOutside: (y: number) => boolean): Overflow[] => {
    const probability = distribution.computeExpectation((y) => Number(isOutside(y)), { breakpoints: [edge] });
    return probability < MIN_TAIL_PROBABILITY
      ? []
      : [{ side, text: `${formatPercentage(probability)} of the probability outside` }];
  };
  return [...measureTail('left', low, (y) => y < low), ...measureTail('right', high, (y) => y > high)];
}

/** For a loss that is the negative log-likelihood of a rate. */
export function computeRateDensity(
  { loss, population }: Risk,
  rate: number,
  sample?: Sample,
  distribution?: Distribution,
): RateDensity {
  const window = { low: 0, high: 1.1 * Math.max(getCentralRange(sample ?? population).high, 3 / rate) };
  const points = createLinearGrid(window.low, window.high, 200).map((y) => ({
    x: y,
    y: Math.exp(-loss.value(rate, y)),
  }));
  return { rate, window, points, marginal: computeMarginal(window, sample, distribution, rate) };
}
