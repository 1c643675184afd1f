import { Refusal, ValueRefusal } from '../../common/refusal.ts';
import { computeMidpoint, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { isNearlyEqual, PROBABILITY_TOLERANCE } from '../../numeric/rounding.ts';
import { computeSum } from '../../numeric/sum.ts';
import type { Features, Modes } from '../features.ts';
import { Band } from './band.ts';
import { takeSubsample, type WeightedValues } from './buckets.ts';
import { getDistinctValues } from './distinct.ts';
import { computeExpectation } from './expectation.ts';
import { computeExtent, computeMoments, sumPinballLoss, type Moments } from './moments.ts';
import { selectByWeight, summarizeRange, type RangeSummary } from './order.ts';
import { PartitionNode } from './partition-tree.ts';
import { selectRanks } from './select.ts';

/** For normal data, the standard deviation is these multiples of the median and the mean absolute deviation. */
const MEDIAN_DEVIATION_FACTOR = 1.482602218505602;
const MEAN_DEVIATION_FACTOR = Math.sqrt(Math.PI / 2);
const MAX_EXACT_SCALE_COUNT = 10_000;
/** On fewer values, selecting a quantile again is cheaper than allocating a cache. */
const MIN_CACHED_VALUE_COUNT = 256;
const MAX_CACHED_QUANTILE_COUNT = 64;

/** Validates the weights, and drops the values of weight 0, which cannot be the minimum or the mode. */
function dropZeroWeights(values: Float64Array, weights: Float64Array): WeightedValues {
  if (weights.length !== values.length)
    throw new Refusal('call', 'length-mismatch', `There are ${values.length} values but ${weights.length} weights.`);
  let zeroCount = 0;
  for (let index = 0; index < weights.length; index++) {
    const weight = weights[index];
    if (weight === 0) zeroCount++;
    else if (!(weight > 0 && weight < Infinity))
      throw new ValueRefusal('invalid-weight', weight, `Weights must be finite and not negative, but one is ${weight}`);
  }
  if (zeroCount === weights.length)
    throw new Refusal('data', 'invalid-weight', 'All the weights are zero, so no value counts.');
  if (zeroCount === 0) return { values, weights };
  return { values: values.filter((_, index) => weights[index] > 0), weights: weights.filter((weight) => weight > 0) };
}

/**
 * Finite values, with optional weights. It never changes the arrays. Results are cached in plain fields rather than
 * closures, because a table may have 100,000 groups with a sample each.
 */
export class Sample implements WeightedValues {
  readonly values: Float64Array;
  readonly weights: Float64Array | undefined;
  /** The sum of the weights: the count, where there are none. */
  readonly totalWeight: number;
  readonly support: Interval;
  private tree?: PartitionNode;
  private band?: Band;
  private moments?: Moments;
  private quantiles?: Map<number, Interval>;
  private distinctValues?: Required<WeightedValues>;
  private cachedModes?: Modes;
  private cachedScale?: number;
  private estimatedScale?: number;

  /** Values of weight zero are dropped. */
  constructor(values: Float64Array, weights?: Float64Array) {
    if (values.length === 0) throw new Refusal('data', 'no-numbers', 'There are no numbers.');
    const kept = weights && dropZeroWeights(values, weights);
    this.values = kept?.values ?? values;
    this.weights = kept?.weights;
    this.totalWeight = this.weights ? computeSum(this.weights) : values.length;
    this.support = computeExtent(this.values);
  }

  get atoms(): Sample {
    return this;
  }

  get count(): number {
    return this.values.length;
  }

  /** The root of the tree whose nodes are intervals of values. Nodes are split on first use. */
  getPartitionTree(): PartitionNode {
    return (this.tree ??= PartitionNode.createRoot(this, this.support, this.totalWeight));
  }

  /** Each value once, ascending, with its total weight. */
  getDistinctValues(): Required<WeightedValues> {
    return (this.distinctValues ??= getDistinctValues(this.getPartitionTree()));
  }

  getModes(): Modes {
    return (this.cachedModes ??= this.findModes());
  }

  /** From the median absolute deviation; where that is zero, from the mean one; for constant data, its magnitude. */
  getScale(): number {
    return (this.cachedScale ??= this.computeScale());
  }

  /** Near enough to `scale` for choosing a step or a number of digits, at no cost on a large sample. */
  estimateScale(): number {
    this.estimatedScale ??= (
      this.count > MAX_EXACT_SCALE_COUNT ? new Sample(takeSubsample(this.values)) : this
    ).getScale();
    return this.estimatedScale;
  }

  getSum(): number {
    return this.getMoments().sum;
  }

  getMean(): number {
    return this.getMoments().mean;
  }

  /** The mean squared distance from the mean, which divides by n. */
  getVariance(): number {
    const { squares, unit } = this.getMoments();
    return (squares / this.totalWeight) * unit * unit;
  }

  /** Divides by n − 1, taking weights as counts. NaN for a single value. */
  getSampleVariance(): number {
    const { squares, unit } = this.getMoments();
    return this.totalWeight > 1 ? (squares / (this.totalWeight - 1)) * unit * unit : NaN;
  }

  /** The root of `variance`, correct even where that overflows or underflows. */
  getStandardDeviation(): number {
    const { squares, unit } = this.getMoments();
    return Math.sqrt(squares / this.totalWeight) * unit;
  }

  computeExpectation(f: (y: number) => number, features?: Features): number {
    return computeExpectation(this.getPartitionTree(), f, features);
  }

  /** The mean of `over`·(h − y) below h and `under`·(y − h) above it. For one h, a pass is faster than the tree. */
  computePinballRisk(h: number, over: number, under: number): number {
    const loss = { h, over, under };
    const sum = this.band?.sumPinballLoss(loss) ?? sumPinballLoss(this, loss);
    return Number.isFinite(sum)
      ? sum / this.totalWeight
      : 2 * this.computeExpectation((y) => (y > h ? under : -over) * (y / 2 - h / 2), { breakpoints: [h] });
  }

  getQuantile(probability: number): Interval {
    const cached = this.quantiles?.get(probability);
    if (cached) return cached;
    const ends = this.selectValues([
      (1 - PROBABILITY_TOLERANCE) * probability * this.totalWeight,
      (1 + PROBABILITY_TOLERANCE) * probability * this.totalWeight,
    ]);
    const quantile = { low: ends[0], high: ends[1] };
    if (this.count >= MIN_CACHED_VALUE_COUNT && (this.quantiles ??= new Map()).size < MAX_CACHED_QUANTILE_COUNT)
      this.quantiles.set(probability, quantile);
    return quantile;
  }

  /** Quantiles that interpolate between neighboring values, like NumPy's default. Weights count as repeats. */
  computePercentiles(probabilities: readonly number[]): number[] {
    if (this.weights && !this.weights.every(Number.isInteger))
      return probabilities.map((probability) => getMidpoint(this.getQuantile(probability)));
    const lastRank = this.totalWeight - 1;
    const ranks: number[] = [];
    for (const probability of probabilities)
      ranks.push(Math.floor(probability * lastRank), Math.ceil(probability * lastRank));
    const neighbors = this.selectValues(ranks);
    return probabilities.map((probability, index) => {
      const low = neighbors[2 * index];
      const high = neighbors[2 * index + 1];
      const fraction = probability * lastRank - ranks[2 * index];
      return fraction === 0.5 ? computeMidpoint(low, high) : low + fraction * (high / 2 - low / 2) * 2;
    });
  }

  /** The values from `low` to `high`, both included, and possibly those up to `tolerance` further out. */
  summarizeRange(range: Interval, tolerance = 0): RangeSummary {
    return summarizeRange(this.getPartitionTree(), range, tolerance, { weight: 0, low: Infinity, high: -Infinity });
  }

  /** P(Y < x). */
  computeFractionBelow(x: number): number {
    return (this.totalWeight - this.summarizeRange({ low: x, high: Infinity }).weight) / this.totalWeight;
  }

  /** P(Y ≤ x). */
  computeCdf(x: number): number {
    return this.summarizeRange({ low: -Infinity, high: x }).weight / this.totalWeight;
  }

  /** For each cumulative weight, the least value at which it is exceeded. Without weights, these are zero-based ranks. */
  selectValues(cumulativeWeights: readonly number[]): number[] {
    const { values, support } = this;
    if (support.low === support.high) return cumulativeWeights.map(() => support.low);
    if (this.weights || this.tree?.isSplit)
      return cumulativeWeights.map((weight) => selectByWeight(this.getPartitionTree(), weight));
    const ranks = cumulativeWeights.map((weight) => Math.min(Math.floor(weight), values.length - 1) | 0);
    return (
      this.band?.selectRanks(ranks) ??
      (this.band = Band.createAround(values, support, ranks))?.selectRanks(ranks) ??
      selectRanks(values, support, ranks)
    );
  }

  private getMoments(): Moments {
    return (this.moments ??= computeMoments(this, this.totalWeight, this.support));
  }

  private findModes(): Modes {
    const { values, weights } = this.getDistinctValues();
    const { low: minWeight, high: maxWeight } = computeExtent(weights);
    const isMode = (weight: number): boolean => isNearlyEqual(weight, maxWeight, PROBABILITY_TOLERANCE);
    return {
      values: isMode(minWeight) ? values : values.filter((_, index) => isMode(weights[index])),
      probability: maxWeight / this.totalWeight,
      hasRepeatedValue: values.length === 1 || maxWeight > 1 || !isMode(minWeight),
    };
  }

  private computeScale(): number {
    const median = getMidpoint(this.getQuantile(0.5));
    if (this.support.low === this.support.high) return Math.abs(median) || 1;
    const { values } = this;
    const halfDistances = new Float64Array(values.length);
    for (let index = 0; index < values.length; index++) halfDistances[index] = Math.abs(values[index] / 2 - median / 2);
    const medianDeviation = 2 * getMidpoint(new Sample(halfDistances, this.weights).getQuantile(0.5));
    const scale =
      medianDeviation * MEDIAN_DEVIATION_FACTOR || this.computePinballRisk(median, 1, 1) * MEAN_DEVIATION_FACTOR;
    return Math.min(scale, Number.MAX_VALUE / 8) || Number.MIN_VALUE;
  }
}
