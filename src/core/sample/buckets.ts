import type { Interval } from '../../numeric/interval.ts';
import { forEachBlock } from '../../numeric/blocks.ts';

/** Values, each with a positive weight. Without weights each counts once. */
export interface WeightedValues {
  readonly values: Float64Array;
  readonly weights?: Float64Array;
}

const SUBSAMPLE_SIZE = 256;
const INVERSE_GOLDEN_RATIO = 0.6180339887498949;

interface ScatterPass {
  readonly buckets: Buckets;
  readonly target: Float64Array;
  readonly cursors: Int32Array;
}

/** A division of values into buckets of equal width, with one more at each end for the tails. */
export class Buckets {
  /** How many values fall into each bucket. */
  readonly counts: Int32Array;
  private readonly low: number;
  private readonly perUnit: number;
  private readonly source: WeightedValues;

  /** Values outside `low` to `high` go to the tails. */
  constructor(source: WeightedValues, innerCount: number, { low, high }: Interval) {
    this.source = source;
    this.low = low;
    this.perUnit = innerCount / 2 / (high / 2 - low / 2);
    this.counts = new Int32Array(innerCount + 2);
    forEachBlock(0, source.values.length, Buckets.countBlock, this);
  }

  /** Where each bucket begins, when they lie in order from `start` on. */
  getOffsets(start: number): Int32Array {
    const { counts } = this;
    const offsets = new Int32Array(counts.length);
    for (let bucket = 0; bucket < counts.length; start += counts[bucket++]) offsets[bucket] = start;
    return offsets;
  }

  /** Copies each bucket's values to `target`, from its index in `cursors` on. An index of −1 omits a bucket. */
  scatter(target: WeightedValues, cursors: Int32Array): void {
    const { values, weights } = this.source;
    if (weights && target.weights) this.scatterWeights(weights, target.weights, cursors.slice());
    forEachBlock(0, values.length, Buckets.scatterBlock, { buckets: this, target: target.values, cursors });
  }

  /** With a second array, the loop over the values would spill its registers and take twice as long. */
  private scatterWeights(weights: Float64Array, target: Float64Array, cursors: Int32Array): void {
    const { source, low, perUnit } = this;
    for (let index = 0; index < weights.length; index++) {
      const bucket = findBucket(source.values[index], low, perUnit, cursors.length - 1);
      if (cursors[bucket] >= 0) target[cursors[bucket]++] = weights[index];
    }
  }

  private static countBlock(this: void, start: number, end: number, buckets: Buckets): void {
    const { counts } = buckets;
    const { values } = buckets.source;
    // Adding 0 lets V8 keep them unboxed.
    const low = buckets.low + 0;
    const perUnit = buckets.perUnit + 0;
    const last = (counts.length - 1) | 0;
    for (let index = start | 0; index < (end | 0); index++) {
      const bucket = findBucket(values[index], low, perUnit, last);
      counts[bucket] = (counts[bucket] + 1) | 0;
    }
  }

  private static scatterBlock(this: void, start: number, end: number, pass: ScatterPass): void {
    const { buckets, target, cursors } = pass;
    const { values } = buckets.source;
    const low = buckets.low + 0;
    const perUnit = buckets.perUnit + 0;
    const last = (cursors.length - 1) | 0;
    for (let index = start | 0; index < (end | 0); index++) {
      const value = values[index];
      const bucket = findBucket(value, low, perUnit, last);
      const cursor = cursors[bucket];
      if (cursor < 0) continue;
      cursors[bucket] = (cursor + 1) | 0;
      target[cursor] = value;
    }
  }
}

function findBucket(value: number, low: number, perUnit: number, last: number): number {
  const position = (value - low) * perUnit;
  const inner = ((position | 0) + 1) | 0;
  return position > 0 ? (position < last ? inner : last) : 0;
}

/** Values from all over the array. Steps of the golden ratio align with no period that data may have. */
export function takeSubsample(values: Float64Array, size = SUBSAMPLE_SIZE): Float64Array {
  const subsample = new Float64Array(size);
  for (let index = 0; index < size; index++) {
    const turns = index * INVERSE_GOLDEN_RATIO;
    subsample[index] = values[Math.floor((turns - Math.floor(turns)) * values.length)];
  }
  return subsample;
}

/** The range of most of the values, so that an outlier does not push the rest into one bucket. */
export function estimateBulk(values: Float64Array, extent: Interval): Interval {
  if (values.length < 16 * SUBSAMPLE_SIZE) return extent;
  const subsample = takeSubsample(values).sort();
  const [low, high] = [subsample[1], subsample[SUBSAMPLE_SIZE - 2]];
  return low < high ? { low, high } : extent;
}
