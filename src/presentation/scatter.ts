// A scatter plot of any number of rows, as a few thousand numbers at most.
import { drawStratifiedRows } from '../core/regression/design.ts';
import { computeExtent } from '../core/sample/moments.ts';
import type { Interval } from '../numeric/interval.ts';

export interface ScatterPoint {
  readonly x: number;
  readonly y: number;
  /** Zero-based, in the whole table. */
  readonly row: number;
}

export interface DensityBin {
  readonly x: Interval;
  /** The center. */
  readonly y: number;
  readonly count: number;
}

export interface Scatter {
  /** The ranges of the axes. */
  readonly x: Interval;
  readonly y: Interval;
  /** Every row or, beyond `MAX_POINT_COUNT`, the extreme ones. Some may lie outside the axes. */
  readonly points: readonly ScatterPoint[];
  /** The rows inside the axes that are not among `points`. */
  readonly bins: readonly DensityBin[];
  readonly outsideCount: number;
}

export const MAX_POINT_COUNT = 3000;
const EXTREME_POINT_COUNT = 100;
const MAX_ISOLATED_POINT_COUNT = 400;
const [BIN_COLUMN_COUNT, BIN_ROW_COUNT] = [48, 32];

/** The range of the values with a margin; without `includesOutliers`, only up to where a few would flatten the rest. */
export function chooseAxisRange(values: Float64Array, includesOutliers: boolean): Interval {
  const extent = computeExtent(values);
  const sorted = Float64Array.from(drawStratifiedRows(values.length, 2000), (row) => values[row]).sort();
  const [lower, upper] = [0.05, 0.95].map((fraction) => sorted[Math.round(fraction * (sorted.length - 1))]);
  const fenceDistance = includesOutliers || upper === lower ? Infinity : upper - lower;
  const low = extent.low < lower - 2 * fenceDistance ? lower - fenceDistance / 2 : extent.low;
  const high = extent.high > upper + 2 * fenceDistance ? upper + fenceDistance / 2 : extent.high;
  const margin = Math.max((high - low) / 20, 1e-12 * Math.abs(low)) || 1;
  return { low: low - margin, high: high + margin };
}

export function createScatter(
  xs: Float64Array,
  ys: Float64Array,
  getSourceRow: (row: number) => number,
  includesOutliers: boolean,
): Scatter {
  const [x, y] = [xs, ys].map((values) => chooseAxisRange(values, includesOutliers));
  const [binWidth, binHeight] = [(x.high - x.low) / BIN_COLUMN_COUNT, (y.high - y.low) / BIN_ROW_COUNT];
  const createPoint = (row: number): ScatterPoint => ({ x: xs[row], y: ys[row], row: getSourceRow(row) });
  const counts = new Uint32Array(BIN_COLUMN_COUNT * BIN_ROW_COUNT);
  const lastRows = new Uint32Array(counts.length);
  const outside: { row: number; distance: number }[] = [];
  let [outsideCount, minDistance] = [0, 0];
  const keepFarthest = (): void => {
    outside.sort((left, right) => right.distance - left.distance).splice(EXTREME_POINT_COUNT);
  };
  for (let row = 0; row < xs.length; row++) {
    const column = (xs[row] - x.low) / binWidth;
    const line = (ys[row] - y.low) / binHeight;
    if (column >= 0 && column < BIN_COLUMN_COUNT && line >= 0 && line < BIN_ROW_COUNT) {
      const bin = Math.floor(line) * BIN_COLUMN_COUNT + Math.floor(column);
      counts[bin]++;
      lastRows[bin] = row;
      continue;
    }
    outsideCount++;
    const distance = Math.max(Math.abs(column / BIN_COLUMN_COUNT - 0.5), Math.abs(line / BIN_ROW_COUNT - 0.5));
    if (distance <= minDistance || outside.push({ row, distance }) < 4 * EXTREME_POINT_COUNT) continue;
    keepFarthest();
    minDistance = outside[EXTREME_POINT_COUNT - 1].distance;
  }
  if (xs.length <= MAX_POINT_COUNT)
    return { x, y, points: Array.from(xs, (_, row) => createPoint(row)), bins: [], outsideCount };
  keepFarthest();
  const rows = outside.map(({ row }) => row);
  const bins: DensityBin[] = [];
  counts.forEach((count, bin) => {
    const left = x.low + (bin % BIN_COLUMN_COUNT) * binWidth;
    if (count === 1 && rows.length < MAX_ISOLATED_POINT_COUNT) rows.push(lastRows[bin]);
    else if (count > 0)
      bins.push({
        x: { low: left, high: left + binWidth },
        y: y.low + (Math.floor(bin / BIN_COLUMN_COUNT) + 0.5) * binHeight,
        count,
      });
  });
  return { x, y, points: rows.map(createPoint), bins, outsideCount };
}
