import { getWidth } from '../../numeric/interval-arithmetic.ts';
import { clamp, createPointInterval, type Interval } from '../../numeric/interval.ts';
import type { TaylorSeries } from '../features.ts';
import type { RedescendingShape, RhoFunction } from '../loss.ts';
import { shiftSeries } from '../losses/redescending.ts';
import type { RangeSummary } from '../sample/order.ts';
import type { Sample } from '../sample/sample.ts';
import { compressValues } from './rho-compression.ts';
import { SortedValues } from './sorted-values.ts';

/** With more values within the support of ρ than this, the sample's tree sums them faster than a loop does. */
const MAX_DIRECT_COUNT = 600;
/** Fewer values within the support of ρ are too sparse to have been compressed. */
const MIN_COMPRESSED_COUNT = 400;
/** The costs of a sum over the tree and of any call, in evaluations of ρ. */
const TREE_EVALUATION_COST = 1500;
const CALL_OVERHEAD = 30;
/** A narrow ρ without a bound visits every level of the tree, which costs more on a sample this large. */
const MIN_DEEP_TREE_COUNT = 500_000;
const DEEP_TREE_EVALUATION_COST = 2700;
/** A sample that spans fewer scales is never sorted. */
const MIN_SORTED_SPAN = 300;
const EMPTY_SUMMARY: RangeSummary = { weight: 0, low: Infinity, high: -Infinity };

/** The mean of ρ((h − y) / scale) over a sample, with its derivative and a lower bound. */
export class RhoRisk {
  /** The work done so far, in evaluations of ρ, of which compression saves some. */
  evaluationCount = 0;
  readonly sample: Sample;
  readonly rho: RhoFunction;
  readonly scale: number;
  /** The distinct values in order, for a ρ that is narrow beside the sample. */
  readonly sorted: SortedValues | undefined;
  private readonly supportRadius: number;
  private readonly treeCost: number;
  /** `sorted` with fewer values, for a ρ that is smooth. */
  private readonly compressed: SortedValues | undefined;

  constructor(sample: Sample, { rho, scale }: RedescendingShape) {
    this.sample = sample;
    this.rho = rho;
    this.scale = scale;
    this.supportRadius = rho.supportRadius * scale;
    const isNarrow = getWidth(sample.support) > MIN_SORTED_SPAN * scale && sample.estimateScale() > 20 * scale;
    this.sorted = isNarrow ? new SortedValues(sample.getDistinctValues()) : undefined;
    const isDeep = isNarrow && rho.supportRadius === Infinity && sample.count >= MIN_DEEP_TREE_COUNT;
    this.treeCost = isDeep ? DEEP_TREE_EVALUATION_COST : TREE_EVALUATION_COST;
    const isCompressible = this.sorted && rho.supportRadius < Infinity && !rho.hasKnot;
    this.compressed = isCompressible
      ? new SortedValues(compressValues(this.sorted, sample.totalWeight, scale))
      : undefined;
  }

  evaluate(h: number): number {
    return this.computeMean(createPointInterval(h), this.rho.value, this.rho.series?.value);
  }

  /** The derivative in h / scale. */
  evaluateDerivative(h: number): number {
    return this.computeMean(createPointInterval(h), this.rho.derivative, this.rho.series?.derivative);
  }

  /** The mean of each value's least loss on `interval`. */
  computeLowerBound(interval: Interval): number {
    return this.computeMean(interval, this.rho.value);
  }

  /** The mean of `f` at each value's signed distance from `interval`, in scales. `f` is constant where ρ is. */
  computeMean(interval: Interval, f: (u: number) => number, series?: TaylorSeries): number {
    const { low, high } = interval;
    const { sample, scale, supportRadius, sorted, compressed } = this;
    const [from, to] = [low - supportRadius, high + supportRadius];
    const [start, end] = sorted && supportRadius < Infinity ? sorted.findRange(from, to) : [0, Infinity];
    this.evaluationCount += Math.min(end - start, sample.count, this.treeCost) + CALL_OVERHEAD;
    if (compressed && low === high && end - start > MIN_COMPRESSED_COUNT) {
      const range = compressed.findRange(from, to);
      if (range[1] - range[0] <= TREE_EVALUATION_COST)
        return this.sumRange(compressed, interval, ...range, f, f(Infinity));
    }
    if (!sorted || end - start > MAX_DIRECT_COUNT) {
      if (low < high)
        return sample.computeExpectation((y) => f((clamp(y, low, high) - y) / scale), {
          breakpoints: [low, high],
          supportRadius,
        });
      const features = this.rho.hasKnot
        ? { breakpoints: [low, low - supportRadius, low + supportRadius], supportRadius }
        : { breakpoints: [low], width: scale / 2, supportRadius, series: series && shiftSeries(series, low, scale) };
      return sample.computeExpectation((y) => f((low - y) / scale), features);
    }
    return this.sumRange(sorted, interval, start, end, f, f(Infinity));
  }

  /** The part of `computeLowerBound` that comes from the values of `sorted` from `start` to `end`. */
  computeRangeRisk(interval: Interval, start: number, end: number): number {
    this.evaluationCount += end - start;
    return this.sumRange(this.sorted!, interval, start, end, this.rho.value, 0);
  }

  /** As `computeMean`, with the term `outsideTerm` for every value outside the range. */
  private sumRange(
    { values, weights }: SortedValues,
    { low, high }: Interval,
    start: number,
    end: number,
    f: (u: number) => number,
    outsideTerm: number,
  ): number {
    const { scale, sample } = this;
    let total = 0;
    let nearWeight = 0;
    for (let index = start; index < end; index++) {
      const value = values[index];
      total += weights[index] * f(((value < low ? low : value > high ? high : value) - value) / scale);
      nearWeight += weights[index];
    }
    return (total + (sample.totalWeight - nearWeight) * outsideTerm) / sample.totalWeight;
  }

  /** As `Sample.summarizeRange`, which is slower on a few values. */
  summarizeRange(range: Interval, tolerance = 0): RangeSummary {
    const { sorted, sample } = this;
    if (!sorted) return sample.summarizeRange(range, tolerance);
    const [start, end] = sorted.findRange(range.low, range.high);
    if (end <= start) return EMPTY_SUMMARY;
    if (end - start > MAX_DIRECT_COUNT) return sample.summarizeRange(range, tolerance);
    let weight = 0;
    for (let index = start; index < end; index++) weight += sorted.weights[index];
    return { weight, low: sorted.values[start], high: sorted.values[end - 1] };
  }
}
