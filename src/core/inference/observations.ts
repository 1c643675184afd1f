import { Refusal } from '../../common/refusal.ts';
import { floorToPowerOfTwo, RISK_TOLERANCE } from '../../numeric/rounding.ts';
import type { Features } from '../features.ts';
import { Sample } from '../sample/sample.ts';

/** Up to this many values, one pass for both moments is faster than two traversals of the partition tree. */
const MAX_DIRECT_COUNT = 1024;
const PROBABILITY_SUM_TOLERANCE = 0.015;

/** Student's statistic for a mean of 0, from the sum and the sum of squares of `count` terms. */
export function computeTStatistic(sum: number, squares: number, count: number): number {
  return sum === 0 ? 0 : sum / Math.sqrt((Math.max(squares - sum * (sum / count), 0) * count) / (count - 1));
}

/** A sample as independent observations. Integer weights are counts; other weights belong to their rows. */
export class Observations {
  readonly sample: Sample;
  readonly count: number;
  /** How many observations each value stands for. */
  readonly frequencies?: Float64Array;
  /** The weight of each row, scaled to a mean near 1, where the weights are not counts. */
  readonly rowWeights?: Float64Array;
  /** The sample under the squares of `rowWeights`, which gives the variance of a weighted sum. */
  private readonly squaredSample: Sample;
  private readonly totalWeight: number;

  constructor(sample: Sample) {
    const { values, weights, totalWeight } = sample;
    this.sample = sample;
    if (!weights || weights.every(Number.isInteger)) {
      this.count = this.totalWeight = totalWeight;
      this.frequencies = weights;
      this.squaredSample = sample;
      return;
    }
    if (Math.abs(totalWeight - 1) < PROBABILITY_SUM_TOLERANCE) {
      throw new Refusal(
        'data',
        'probability-weights',
        'The weights add up to 1, so they are probabilities and do not give the sample size. ' +
          'A confidence interval needs counts.',
      );
    }
    const unit = floorToPowerOfTwo(totalWeight / values.length);
    this.count = values.length;
    this.totalWeight = totalWeight / unit;
    this.rowWeights = weights.map((weight) => weight / unit);
    this.squaredSample = new Sample(
      values,
      this.rowWeights.map((weight) => weight * weight),
    );
  }

  /** Kish's effective sample size: `count`, unless rows have unequal weights. */
  get effectiveCount(): number {
    return this.totalWeight * (this.totalWeight / this.squaredSample.totalWeight);
  }

  /** The weighted mean of `f` and the t statistic for its being 0. `roundoff` is the absolute error of `f`. */
  studentize(f: (y: number) => number, getFeatures: () => Features, roundoff = 0): { mean: number; statistic: number } {
    const { sample, frequencies, rowWeights, squaredSample, totalWeight } = this;
    let sum = 0;
    let squares = 0;
    if (sample.count <= MAX_DIRECT_COUNT) {
      const { values } = sample;
      for (let index = 0; index < values.length; index++) {
        const term = rowWeights ? rowWeights[index] * f(values[index]) : f(values[index]);
        const total = frequencies ? frequencies[index] * term : term;
        sum += total;
        squares += total * term;
      }
    } else {
      const features = getFeatures();
      // The tree's tolerance is relative. Without an offset it would take roundoff for detail, and visit every value.
      const offset = roundoff / RISK_TOLERANCE;
      sum = totalWeight * (sample.computeExpectation((y) => f(y) + offset, features) - offset);
      squares = squaredSample.totalWeight * squaredSample.computeExpectation((y) => f(y) ** 2, features);
    }
    return { mean: sum / totalWeight, statistic: computeTStatistic(sum, squares, this.count) };
  }

  /** The count of equally weighted observations at which P(Y ≤ `threshold`) would be estimated as precisely. */
  getEffectiveCountAt(threshold: number): number {
    if (!this.rowWeights) return this.count;
    const probability = this.sample.computeCdf(threshold);
    const below = this.squaredSample.computeCdf(threshold);
    const designEffect = (below * (1 - probability)) / probability + ((1 - below) * probability) / (1 - probability);
    return Math.max(Math.floor(this.effectiveCount / (designEffect > 1 ? designEffect : 1) + 1e-9), 1);
  }
}
