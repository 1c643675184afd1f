import { forEachBlock } from '../../numeric/blocks.ts';
import type { Interval } from '../../numeric/interval.ts';
import { CompensatedSum } from '../../numeric/sum.ts';
import { takeSubsample } from './buckets.ts';
import { sumPinballLoss, type PinballLoss } from './moments.ts';
import { selectInPlace } from './select.ts';

/** On fewer values, the subsample costs more than the band saves. */
export const MIN_BAND_VALUE_COUNT = 32_768;
export const SUBSAMPLE_SIZE = 4096;
/** The band extends this many standard errors of the subsample's estimate, so it misses about once in 2,000 uses. */
export const MARGIN_Z_SCORE = 3.5;
/** A band that would hold more of the values than this is no faster than buckets. */
const MAX_FRACTION = 1 / 8;

/** Room for the values inside a band and for one more block. Undefined where the band is too full to be of use. */
export function getBandCapacity(
  subsample: Float64Array,
  totalCount: number,
  isInside: (value: number) => boolean,
): number | undefined {
  let insideCount = 0;
  for (let index = 0; index < SUBSAMPLE_SIZE; index++) insideCount += +isInside(subsample[index]);
  if (insideCount > MAX_FRACTION * SUBSAMPLE_SIZE) return undefined;
  return Math.ceil(((1.25 * insideCount + 32) / SUBSAMPLE_SIZE) * totalCount) + SUBSAMPLE_SIZE;
}

/**
 * The values of an unweighted sample between two bounds, and totals over the others (Floyd and Rivest, 1975). One pass
 * builds it. It then gives any order statistic within it, and the pinball loss there, without another.
 */
export class Band {
  private readonly low: number;
  private readonly high: number;
  private readonly source: Float64Array;
  private readonly values: Float64Array;
  private count = 0;
  private belowCount = 0;
  /** Twice the total distance from the band, of the values on each side. */
  private readonly belowDistance = new CompensatedSum();
  private readonly aboveDistance = new CompensatedSum();
  private hasOverflowed = false;

  private constructor(source: Float64Array, { low, high }: Interval, capacity: number) {
    this.low = low;
    this.high = high;
    this.source = source;
    this.values = new Float64Array(capacity);
    forEachBlock(0, source.length, Band.addBlock, this);
  }

  /** A band that is likely to hold `ranks`. Undefined where they are far apart, or among many tied values. */
  static createAround(values: Float64Array, extent: Interval, ranks: readonly number[]): Band | undefined {
    if (values.length < MIN_BAND_VALUE_COUNT) return undefined;
    const [lowRank, highRank] = [Math.min(...ranks), Math.max(...ranks)].map((rank, side) => {
      const fraction = rank / values.length;
      const margin = MARGIN_Z_SCORE * Math.sqrt(SUBSAMPLE_SIZE * fraction * (1 - fraction)) + 4;
      return Math.round(fraction * SUBSAMPLE_SIZE + (side === 0 ? -margin : margin));
    });
    if (highRank - lowRank > MAX_FRACTION * SUBSAMPLE_SIZE) return undefined;
    const subsample = takeSubsample(values, SUBSAMPLE_SIZE);
    const ends = selectInPlace(subsample, [Math.max(lowRank, 0), Math.min(highRank, SUBSAMPLE_SIZE - 1)]);
    const low = lowRank < 0 ? extent.low : ends[0];
    const high = highRank < SUBSAMPLE_SIZE ? ends[1] : extent.high;
    const capacity = getBandCapacity(subsample, values.length, (value) => value >= low && value <= high);
    if (capacity === undefined) return undefined;
    const band = new Band(values, { low, high }, capacity);
    return band.hasOverflowed ? undefined : band;
  }

  /** The values at zero-based ranks of the whole sample, or undefined if the band misses one. */
  selectRanks(ranks: readonly number[]): number[] | undefined {
    const innerRanks = ranks.map((rank) => rank - this.belowCount);
    return innerRanks.every((rank) => rank >= 0 && rank < this.count)
      ? selectInPlace(this.values, innerRanks, this.count)
      : undefined;
  }

  /** The total loss over the whole sample, or undefined if the prediction lies outside the band. */
  sumPinballLoss(loss: PinballLoss): number | undefined {
    const { h, over, under } = loss;
    const { low, high, count, belowCount } = this;
    if (!(h >= low && h <= high)) return undefined;
    return (
      sumPinballLoss({ values: this.values.subarray(0, count) }, loss) +
      over * (this.belowDistance.total / 2 + belowCount * (h - low)) +
      under * (this.aboveDistance.total / 2 + (this.source.length - belowCount - count) * (high - h))
    );
  }

  /** It has no branch: every value is written, and the cursor advances only past one that is inside. */
  private static addBlock(this: void, start: number, end: number, band: Band): void {
    const { source, values } = band;
    if ((band.hasOverflowed ||= band.count + end - start > values.length)) return;
    // Adding 0 lets V8 keep them unboxed.
    const low = band.low + 0;
    const high = band.high + 0;
    let count = band.count | 0;
    let belowCount = 0;
    let belowDistance = 0;
    let aboveDistance = 0;
    for (let index = start | 0; index < (end | 0); index++) {
      const value = source[index];
      const isBelow = +(value < low);
      values[count] = value;
      count = (count + +(value <= high) - isBelow) | 0;
      belowCount = (belowCount + isBelow) | 0;
      belowDistance += Math.abs(low - value) + (low - value);
      aboveDistance += Math.abs(value - high) + (value - high);
    }
    band.count = count;
    band.belowCount += belowCount;
    band.belowDistance.add(belowDistance);
    band.aboveDistance.add(aboveDistance);
  }
}
