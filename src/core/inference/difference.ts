import { getMidpoint, type Interval } from '../../numeric/interval.ts';
import type { Estimand } from '../loss.ts';
import type { Risk } from '../risk.ts';
import { Sample } from '../sample/sample.ts';
import {
  computeConfidenceInterval,
  UNBOUNDED,
  type InferenceOptions,
  type IntervalWarning,
} from './confidence-interval.ts';
import { isBernoulli } from './exact-intervals.ts';
import { invertNormalScoresTest } from './normal-scores.ts';
import type { Observations } from './observations.ts';
import { computePermutationLimits } from './permutation.ts';
import { repeatValues } from './resample.ts';

export type DifferenceMethod = 'normal-scores' | 'permutation' | 'MOVER';

/** A sample under a loss that has a minimizer on it. */
export interface ComparedSample {
  readonly risk: Risk;
  readonly observations: Observations;
}

interface DifferenceIntervals {
  readonly method: DifferenceMethod;
  readonly interval: Interval;
  readonly relativeInterval: Interval;
  /** The sample size of each side at which both ends are finite. Present only where a side is smaller. */
  readonly requiredCount?: number;
  readonly warnings?: readonly IntervalWarning[];
}

export interface Difference extends DifferenceIntervals {
  readonly difference: number;
  readonly relativeChange: number;
}

/** An estimate with its confidence limits. */
interface Limits extends Interval {
  readonly estimate: number;
}

/**
 * The rank test has more power than order statistics, but measures the change in the median only where both sides have
 * one shape. Up to this size, a difference in shape is small beside the sampling error.
 */
const MAX_RANK_TEST_COUNT = 20;
/** Between samples of unlike size, a rank test mistakes a change in spread for a change in the median. */
const MAX_RANK_TEST_COUNT_RATIO = 2;
/** Counts are expanded into single observations for a permutation test, up to this many. */
const MAX_EXPANDED_COUNT = 1_000_000;

/** The change in the minimizer from `baseline` to `candidate`, which share one loss. */
export function computeDifference(
  baseline: ComparedSample,
  candidate: ComparedSample,
  options: InferenceOptions,
): Difference {
  const sides = [baseline, candidate];
  const estimates = sides.map(({ risk }) => getMidpoint(risk.minimize().minimizers[0]));
  const difference = estimates[1] - estimates[0];
  const relativeChange = divideChange(difference, estimates[0]);
  const { interval, relativeInterval, ...details } = computeIntervals(sides, estimates, options);
  const include = ({ low, high }: Interval, value: number): Interval => ({
    low: Math.min(low, value),
    high: Math.max(high, value),
  });
  return {
    ...details,
    difference,
    relativeChange,
    interval: include(interval, difference),
    relativeInterval: include(relativeInterval, relativeChange),
  };
}

function divideChange(change: number, baseline: number): number {
  return change === 0 ? 0 : change / Math.abs(baseline);
}

function computeIntervals(
  sides: readonly ComparedSample[],
  estimates: readonly number[],
  options: InferenceOptions,
): DifferenceIntervals {
  const { level } = options;
  const observations = sides.map((side) => side.observations);
  const counts = observations.map(({ count }) => count);
  const estimand = sides[0].risk.loss.estimand;
  const method = selectMethod(estimand, observations);
  const hasOwnMinimumCount = method === 'MOVER' && estimand?.kind === 'quantile';
  if (!hasOwnMinimumCount && !canReject(counts[0], counts[1], level)) {
    let requiredCount = 2;
    while (!canReject(requiredCount, requiredCount, level)) requiredCount++;
    return { method, interval: UNBOUNDED, relativeInterval: UNBOUNDED, requiredCount };
  }
  const combineLimits = (limits: readonly Interval[]): Pick<DifferenceIntervals, 'interval' | 'relativeInterval'> =>
    recoverVarianceEstimates({ ...limits[0], estimate: estimates[0] }, { ...limits[1], estimate: estimates[1] });

  if (method === 'MOVER') {
    const limits = sides.map((side) => computeConfidenceInterval(side.risk, side.observations, options));
    return {
      method,
      ...combineLimits(limits),
      requiredCount: limits[0].requiredCount ?? limits[1].requiredCount,
      warnings: [...new Set(limits.flatMap(({ warning }) => warning ?? []))],
    };
  }
  const [baseline, candidate] = observations.map(({ sample, frequencies, count }) =>
    frequencies ? new Sample(repeatValues(sample.values, frequencies, count)) : sample,
  );
  if (method === 'permutation')
    return { method, ...combineLimits(computePermutationLimits(baseline, candidate, options)) };

  const interval = invertNormalScoresTest(baseline.values, candidate.values, level, (from, to) => to - from);
  const relativeInterval =
    baseline.support.low > 0 && candidate.support.low >= 0
      ? invertNormalScoresTest(baseline.values, candidate.values, level, (from, to) => (to - from) / from)
      : { low: divideChange(interval.low, estimates[0]), high: divideChange(interval.high, estimates[0]) };
  return { method, interval, relativeInterval };
}

function selectMethod(estimand: Estimand | undefined, observations: readonly Observations[]): DifferenceMethod {
  if (
    observations.some(({ rowWeights, frequencies, count }) => rowWeights || (frequencies && count > MAX_EXPANDED_COUNT))
  )
    return 'MOVER';
  if (estimand?.kind === 'mean') return observations.every(isBernoulli) ? 'MOVER' : 'permutation';
  const isMedian = estimand?.kind === 'quantile' && estimand.probability === 0.5;
  const counts = observations.map(({ count }) => count);
  const maxCount = Math.min(MAX_RANK_TEST_COUNT, MAX_RANK_TEST_COUNT_RATIO * Math.min(...counts));
  return isMedian && Math.max(...counts) <= maxCount ? 'normal-scores' : 'MOVER';
}

/** Whether each side has a variance, and complete separation of the two would be significant. */
function canReject(baselineCount: number, candidateCount: number, level: number): boolean {
  const [smaller, larger] = [Math.min(baselineCount, candidateCount), Math.max(baselineCount, candidateCount)];
  let probability = 2;
  for (let index = 1; index <= smaller && probability >= 1 - level; index++) probability *= index / (larger + index);
  return smaller > 1 && probability < (1 - level) * (1 - 1e-9);
}

function negateLimits({ estimate, low, high }: Limits): Limits {
  return { estimate: -estimate, low: -high, high: -low };
}

/** The least ρ that is consistent with candidate − ρ · baseline = 0, for a positive baseline (Fieller's construction). */
function findLowerRatio(baseline: Limits, candidate: Limits): number {
  const ratio = candidate.estimate / baseline.estimate;
  const lowRatio = candidate.low / baseline.estimate;
  if (lowRatio === 0) return 0;
  const baselineMargin = Math.abs((lowRatio > 0 ? baseline.high : baseline.low) / baseline.estimate - 1);
  if (lowRatio < 0 && !(baselineMargin < 1 && lowRatio > -Infinity)) return -Infinity;
  const product = lowRatio * (2 * ratio - lowRatio);
  const root = Math.sqrt((ratio - lowRatio) ** 2 + baselineMargin ** 2 * product);
  return lowRatio > 0 ? product / (ratio + root) : (ratio - root) / (1 - baselineMargin ** 2);
}

/**
 * The method of variance estimates recovery (Zou and Donner, 2008): each end of the difference takes its variance from
 * the two limits on its own side, so asymmetry and unbounded ends carry over.
 */
function recoverVarianceEstimates(
  baseline: Limits,
  candidate: Limits,
): Pick<DifferenceIntervals, 'interval' | 'relativeInterval'> {
  const difference = candidate.estimate - baseline.estimate;
  const low = difference - Math.hypot(candidate.estimate - candidate.low, baseline.high - baseline.estimate);
  const high = difference + Math.hypot(candidate.high - candidate.estimate, baseline.estimate - baseline.low);
  const sign = Math.sign(baseline.estimate);
  const positiveBaseline = sign < 0 ? negateLimits(baseline) : baseline;
  const computeRelativeEnd = (end: number, direction: number): number => {
    if (end === 0 || sign === 0) return divideChange(end, baseline.estimate);
    const ratio = findLowerRatio(positiveBaseline, direction < 0 ? candidate : negateLimits(candidate));
    const relativeEnd = -direction * ratio - sign;
    // Where the baseline may have either sign, Fieller's region is no interval and can disagree about 0.
    return Math.sign(relativeEnd) === Math.sign(end) ? relativeEnd : divideChange(end, baseline.estimate);
  };
  return {
    interval: { low, high },
    relativeInterval: { low: computeRelativeEnd(low, -1), high: computeRelativeEnd(high, 1) },
  };
}
