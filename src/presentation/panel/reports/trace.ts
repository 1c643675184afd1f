import type { Risk } from '../../../core/risk.ts';
import type { Interval } from '../../../numeric/interval.ts';
import { computeCurve } from '../../curve.ts';
import type { FinitePoint, PinReport, PlotPoint, Trace } from './types.ts';

/** An axis must be able to subtract its ends, margins included. */
const MAX_PLOTTED_VALUE = Number.MAX_VALUE / 4;

/** Up to this many values, evaluating the risk on a fine grid is quicker than a frame. */
const MAX_UNIFORM_GRID_VALUE_COUNT = 10_000;
/** As fractions of the plot's width and height: a pixel, and a fraction of one. */
const MIN_SEGMENT_WIDTH = 1 / 512;
const MAX_CHORD_DEVIATION = 1 / 1000;

export function computeTrace(risk: Risk, window: Interval): Trace {
  const isCostly = (risk.population.atoms?.count ?? 0) > MAX_UNIFORM_GRID_VALUE_COUNT && risk.loss.curve !== 'dips';
  const coarseCount = isCostly ? (risk.loss.getProperties().convex ? 33 : 65) : undefined;
  const { points: gridPoints, dips, infinite } = computeCurve(risk, risk.minimize(), window, coarseCount);
  const points = isCostly ? refineCurve(risk, gridPoints, window) : gridPoints;
  const findTop = (minimum: PlotPoint): number | null =>
    points.findLast(({ x, y }) => x <= minimum.x && y !== null)?.y ?? minimum.y;
  return { points, infinite, isolatedMinima: dips.map((minimum) => ({ ...minimum, top: findTop(minimum) })) };
}

/** Bisects each segment from which the curve would deviate visibly, until none is left. */
function refineCurve(risk: Risk, points: readonly PlotPoint[], window: Interval): readonly PlotPoint[] {
  const { low, high } = computeRange({ points, isolatedMinima: [], infinite: [] });
  const width = window.high - window.low;
  // The second divided difference, with both axes scaled to 1.
  const curvatures = points.map(({ x, y }, index) => {
    const [left, right] = [points[index - 1], points[index + 1]];
    if (y === null || (left?.y ?? null) === null || (right?.y ?? null) === null) return 0;
    const [leftSlope, rightSlope] = [left, right].map(
      (other) => (other.y! - y) / (high - low) / ((other.x - x) / width),
    );
    return Math.abs(rightSlope - leftSlope) / ((right.x - left.x) / width);
  });
  const refined = points.flatMap((point, index) => {
    const next = points.at(index + 1) ?? point;
    const length = (next.x - point.x) / width;
    const deviation = (Math.max(curvatures[index], curvatures[index + 1]) * length ** 2) / 4;
    if (!(length > 1.5 * MIN_SEGMENT_WIDTH && deviation > MAX_CHORD_DEVIATION)) return [point];
    const x = point.x / 2 + next.x / 2;
    const y = risk.evaluate(x);
    return [point, { x, y: Number.isFinite(y) ? y : null }];
  });
  return refined.length > points.length ? refineCurve(risk, refined, window) : points;
}

/** The y range for the traces, with room for a label on top. A pole is clipped, or it would flatten the rest. */
export function computeRange(...traces: readonly Trace[]): Interval {
  const heights = Float64Array.from(
    traces.flatMap(({ points, isolatedMinima }) => [...points, ...isolatedMinima]).flatMap(({ y }) => y ?? []),
  )
    .filter((y) => Math.abs(y) < MAX_PLOTTED_VALUE)
    .sort();
  if (heights.length === 0) return { low: 0, high: 1 };
  const [low, upperDecile, max] = [0, 0.9, 1].map((fraction) => heights[Math.floor(fraction * (heights.length - 1))]);
  const high = upperDecile > low ? Math.min(max, low + 4 * (upperDecile - low)) : max;
  const height = Math.max(high - low || Math.abs(low) || 1, Math.abs(low) * 1e-13);
  return { low: low - 0.08 * height, high: high + 0.18 * height };
}

/** Maps a trace and its optimum linearly from their own range to `target`. */
export function rescaleTrace(
  trace: Trace,
  optimum: FinitePoint | undefined,
  target: Interval,
): Pick<PinReport, 'trace' | 'optimum'> {
  const { low, high } = computeRange(trace);
  const rescaleHeight = (y: number | null): number | null =>
    y === null ? null : target.low + ((y - low) / (high - low)) * (target.high - target.low);
  return {
    trace: {
      points: trace.points.map(({ x, y }) => ({ x, y: rescaleHeight(y) })),
      isolatedMinima: trace.isolatedMinima.map(({ x, y, top }) => ({
        x,
        y: rescaleHeight(y),
        top: rescaleHeight(top),
      })),
      infinite: trace.infinite,
    },
    optimum: optimum && { x: optimum.x, y: rescaleHeight(optimum.y) },
  };
}

/** Extends a window to include `points`, with a margin. Returns the same object if it includes them already. */
export function extendWindow(window: Interval, points: readonly (number | null | undefined)[]): Interval {
  const finitePoints = points.filter((point): point is number => Number.isFinite(point));
  const [low, high] = [Math.min(window.low, ...finitePoints), Math.max(window.high, ...finitePoints)];
  if ((low === window.low && high === window.high) || high - low === Infinity) return window;
  const margin = (high - low) / 20;
  return { low: low < window.low ? low - margin : low, high: high > window.high ? high + margin : high };
}
