import type { Interval } from '../../numeric/interval.ts';
import type { Sample } from '../sample/sample.ts';
import type { InferenceOptions } from './confidence-interval.ts';
import { computeCriticalValues } from './resample.ts';
import { getStudentCriticalValue } from './studentized.ts';

/** A permutation that reproduces the observed split must count as a tie, whatever the order of summation. */
const TIE_TOLERANCE = 1e-9;
/** Past this ratio of sample sizes, permutations understate the error where the smaller sample has the larger variance. */
const MAX_BALANCED_RATIO = 1.25;

function computeStandardError(sample: Sample): number {
  return sample.getStandardDeviation() / Math.sqrt(sample.count - 1);
}

/** Welch's own critical value for samples of unlike size, and otherwise 0. */
function getMinCriticalValue(samples: readonly Sample[], errors: readonly number[], level: number): number {
  const counts = samples.map(({ count }) => count);
  if (Math.max(...counts) <= MAX_BALANCED_RATIO * Math.min(...counts)) return 0;
  const [first, second] = errors.map((error, side) => (error / Math.hypot(...errors)) ** 4 / (counts[side] - 1));
  return getStudentCriticalValue(1 / (first + second) + 1, level);
}

/** The critical values of Welch's statistic over random splits of both samples, each less its own `center`. */
function computePermutationCriticalValues(
  samples: readonly Sample[],
  centers: readonly number[],
  { level, seed }: InferenceOptions,
): Interval {
  const [baseline, candidate] = samples;
  const count = baseline.count + candidate.count;
  const unit = Math.max(
    ...samples.flatMap(({ support }, side) => [support.high - centers[side], centers[side] - support.low]),
  );
  const terms = new Float64Array(count);
  let [totalSum, totalSquares] = [0, 0];
  for (let side = 0, length = 0; side < 2; side++) {
    const { values } = samples[side];
    for (let index = 0; index < values.length; index++) {
      const term = (terms[length++] = (values[index] - centers[side]) / unit);
      totalSum += term;
      totalSquares += term * term;
    }
  }
  const drawCount = Math.min(baseline.count, candidate.count);
  const restCount = count - drawCount;
  const sign = drawCount === candidate.count ? 1 : -1;
  const computeWelchStatistic = (sum: number, squares: number): number => {
    const mean = sum / drawCount;
    const restMean = (totalSum - sum) / restCount;
    const variance =
      Math.max(squares / drawCount - mean * mean, 0) / (drawCount - 1) +
      Math.max((totalSquares - squares) / restCount - restMean * restMean, 0) / (restCount - 1);
    return mean === restMean ? 0 : (sign * (mean - restMean)) / Math.sqrt(variance);
  };
  return computeCriticalValues(
    { terms, count },
    { drawCount, withReplacement: false, level, seed },
    computeWelchStatistic,
  );
}

/**
 * Limits for each mean that combine into Welch's interval with permutation critical values. That interval excludes 0
 * only when the studentized permutation test rejects, which holds its level for any common distribution.
 * Both samples are unweighted and have at least two values.
 */
export function computePermutationLimits(baseline: Sample, candidate: Sample, options: InferenceOptions): Interval[] {
  const samples = [baseline, candidate];
  const means = samples.map((sample) => sample.getMean());
  const errors = samples.map(computeStandardError);
  const error = Math.hypot(...errors);
  if (error === 0) return samples.map(({ support }) => support);

  const difference = means[1] - means[0];
  const statistic = difference / error;
  const pooledMean = means[0] + difference * (candidate.count / (baseline.count + candidate.count));
  // Residuals describe the sampling error under any change; the pooled values give the exact test of no change.
  const residual = computePermutationCriticalValues(samples, means, options);
  const isFarInside = statistic > residual.low / 2 && statistic < residual.high / 2;
  const pooled = isFarInside ? residual : computePermutationCriticalValues(samples, [pooledMean, pooledMean], options);
  const selectCriticalValue = (observed: number, residualValue: number, pooledValue: number): number => {
    const isSignificant = observed > pooledValue * (1 + TIE_TOLERANCE);
    const agrees = isSignificant
      ? observed > residualValue * (1 + TIE_TOLERANCE)
      : observed < residualValue * (1 - TIE_TOLERANCE);
    return agrees ? residualValue : isSignificant ? pooledValue : pooledValue * (1 + 2 * TIE_TOLERANCE);
  };
  const minValue = getMinCriticalValue(samples, errors, options.level);
  const below = Math.max(selectCriticalValue(statistic, residual.high, pooled.high), minValue);
  const above = Math.max(selectCriticalValue(-statistic, -residual.low, -pooled.low), minValue);
  const getMargin = (criticalValue: number, side: number): number => errors[side] && criticalValue * errors[side];
  return [
    { low: means[0] - getMargin(above, 0), high: means[0] + getMargin(below, 0) },
    { low: means[1] - getMargin(below, 1), high: means[1] + getMargin(above, 1) },
  ];
}
