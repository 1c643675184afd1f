import { findPartitionPoint } from '../../common/search.ts';
import type { WeightedValues } from '../sample/buckets.ts';

/** Ascending values with their weights, for a search whose consecutive queries are close to each other. */
export class SortedValues {
  readonly values: Float64Array;
  readonly weights: Float64Array;
  private lastStart = 0;

  constructor({ values, weights }: Required<WeightedValues>) {
    this.values = values;
    this.weights = weights;
  }

  /** The indexes of the values from `low` to `high`, as a half-open range. */
  findRange(low: number, high: number): [start: number, end: number] {
    const { values } = this;
    const start = (this.lastStart = this.countBelow(low, this.lastStart));
    const end = this.countBelow(high, start);
    return [start, end < values.length && values[end] === high ? end + 1 : end];
  }

  /** A galloping search from the index `hint`. */
  private countBelow(target: number, hint: number): number {
    const { values } = this;
    let low = hint;
    let high = hint;
    for (let step = 1; low > 0 && values[low - 1] >= target; step *= 4) {
      high = low - 1;
      low = Math.max(low - step, 0);
    }
    for (let step = 1; high < values.length && values[high] < target; step *= 4) {
      low = high + 1;
      high = Math.min(high + step, values.length);
    }
    return low + findPartitionPoint(high - low, (offset) => values[low + offset] < target);
  }
}
