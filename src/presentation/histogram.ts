import type { Interval } from '../numeric/interval.ts';
import type { Sample } from '../core/sample/sample.ts';

export interface Histogram {
  /** The weight of the values in each of the equal bins across the window: their count, without weights. */
  readonly counts: readonly number[];
  /** The weight of the values on either side of the window. */
  readonly below: number;
  readonly above: number;
}

export function computeHistogram({ values, weights }: Sample, { low, high }: Interval, bins = 40): Histogram {
  const counts = new Float64Array(bins);
  const perUnit = high > low ? bins / 2 / (high / 2 - low / 2) : 0;
  let [below, above] = [0, 0];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const weight = weights ? weights[index] : 1;
    if (value < low) below += weight;
    else if (value > high) above += weight;
    else counts[Math.min((value - low) * perUnit, bins - 1) | 0] += weight;
  }
  return { counts: [...counts], below, above };
}
