import type { Minimum } from '../core/loss.ts';
import type { Population } from '../core/population.ts';
import type { Risk } from '../core/risk.ts';
import { getWidth } from '../numeric/interval-arithmetic.ts';
import { getMidpoint, type Interval } from '../numeric/interval.ts';
import { computeUlp } from '../numeric/rounding.ts';

function padInterval({ low, high }: Interval, fraction: number, fallbackMargin: number): Interval {
  const margin = Math.max((high / 2 - low / 2) * 2 * fraction || fallbackMargin, 8 * computeUlp(high));
  return { low: Math.max(low - margin, -Number.MAX_VALUE), high: Math.min(high + margin, Number.MAX_VALUE) };
}

function computeRange(points: readonly number[]): Interval {
  const finite = points.filter(Number.isFinite);
  return { low: Math.min(...finite), high: Math.max(...finite) };
}

/** Where the values lie, but for outliers that would compress the rest. */
export function getCentralRange(population: Population): Interval {
  const getQuantileRange = (fraction: number): Interval => ({
    low: population.getQuantile(fraction).low,
    high: population.getQuantile(1 - fraction).high,
  });
  const quartiles = getQuantileRange(0.25);
  const fenceDistance = 3 * (getWidth(quartiles) || population.getScale());
  const fences = { low: quartiles.low - fenceDistance, high: quartiles.high + fenceDistance };
  // A distribution has unbounded values, so it is truncated where they become rare.
  const whole = population.atoms === population ? population.support : getQuantileRange(0.001);
  const inside = population.atoms === population ? population.atoms.summarizeRange(fences) : fences;
  const fenced = { low: Math.max(inside.low, whole.low), high: Math.min(inside.high, whole.high) };
  return getWidth(fenced) === 0 || getWidth(whole) <= 1.5 * getWidth(fenced) ? whole : fenced;
}

/** Where the risk is infinite just past its minimizer, all of the curve lies on the other side, which needs more of the window. */
function extendToFiniteSide(risk: Risk, window: Interval, minimizer: number): Interval {
  const extension = 0.4 * getWidth(window);
  const [isInfiniteBelow, isInfiniteAbove] = [-extension, extension].map(
    (step) => risk.evaluate(minimizer + step / 20) === Infinity,
  );
  if (isInfiniteBelow === isInfiniteAbove) return window;
  return computeRange([window.low, window.high, isInfiniteAbove ? minimizer - extension : minimizer + extension]);
}

/** The interval of h to plot first. It depends on the loss only where the minimizer would lie outside it. */
export function getDefaultWindow(risk: Risk, { minimizers, localMinima, period }: Minimum): Interval {
  const { loss, population } = risk;
  const minimizer = minimizers.length > 0 ? getMidpoint(minimizers[0]) : undefined;
  if (loss.predicts === 'rate') return { low: (minimizer ?? 1) / 10, high: (minimizer ?? 1) * 3.5 };
  if (period !== undefined && !(loss.usesData && getWidth(population.support) >= period)) {
    // A few periods around the minimizer, or at least one around the values.
    const center = minimizer ?? 0;
    const radius = loss.usesData ? 0.6 * period : 1.5 * period;
    const valueEnds = loss.usesData ? [population.support.low, population.support.high] : [];
    return padInterval(computeRange([center - radius, center + radius, ...valueEnds]), 0.02, period);
  }
  if (loss.domain && getWidth(loss.domain) < Infinity) return loss.domain;
  const ends = minimizers.slice(0, 4).flatMap(({ low, high }) => [low, high]);
  if (!loss.usesData) {
    const points = [minimizer ?? 0, ...ends, ...localMinima.slice(0, 3).map(({ h }) => h)];
    return padInterval(computeRange(points), 0.3, minimizer === undefined ? 5 : Math.max(Math.abs(minimizer) / 2, 2));
  }
  const centralRange = getCentralRange(population);
  const isOutsideData =
    minimizer !== undefined &&
    minimizer !== 0 &&
    !loss.name &&
    (minimizer < centralRange.low || minimizer > centralRange.high);
  // The h of a formula may be on another scale than the values, as a rate is.
  if (isOutsideData && Math.abs(minimizer) < getWidth(centralRange) / 20)
    return padInterval({ low: minimizer, high: minimizer }, 0, 2 * Math.abs(minimizer));
  const paddedRange = padInterval(
    computeRange([centralRange.low, centralRange.high, minimizer ?? NaN]),
    isOutsideData ? 0.4 : 0.08,
    population.getScale() / 2,
  );
  const window = minimizer === undefined ? paddedRange : extendToFiniteSide(risk, paddedRange, minimizer);
  const domainLow = loss.domain?.low ?? -Infinity;
  return window.low > domainLow
    ? window
    : { low: Math.max(centralRange.low / 2 + domainLow / 2, domainLow + getWidth(window) / 1000), high: window.high };
}
