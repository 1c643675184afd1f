import { ignoreProgress, type Progress } from '../../common/progress.ts';
import { clamp, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { Risk } from '../risk.ts';
import { Sample } from '../sample/sample.ts';
import {
  computeProportionInterval,
  computeQuantileInterval,
  getRequiredQuantileCount,
  isBernoulli,
} from './exact-intervals.ts';
import { computeModeInterval, findExcessRiskRegion } from './excess-risk.ts';
import type { Observations } from './observations.ts';
import { computeStudentizedInterval, MIN_BOOTSTRAP_COUNT, type InferenceProblem } from './studentized.ts';

export type IntervalMethod =
  'order-statistics' | 'Clopper-Pearson' | 'studentized-bootstrap' | 'Student-t' | 'excess-risk' | 'extreme-spacing';

/** A reason why the coverage may be below the level. */
export type IntervalWarning =
  'small-sample' | 'constant-data' | 'dominant-value' | 'competing-minima' | 'extreme-values';

export interface ConfidenceInterval extends Interval {
  readonly method: IntervalMethod;
  readonly warning?: IntervalWarning;
  /** The sample size at which both ends are finite. Present only where the sample is smaller. */
  readonly requiredCount?: number;
}

export interface InferenceOptions {
  readonly level: number;
  readonly seed: number;
  readonly progress?: Progress;
}

export const UNBOUNDED: Interval = { low: -Infinity, high: Infinity };
const MIN_ASYMPTOTIC_COUNT = 20;

/** The confidence interval for the minimizer of the population's risk. `risk` must have a minimizer. */
export function computeConfidenceInterval(
  risk: Risk,
  observations: Observations,
  { level, seed, progress = ignoreProgress }: InferenceOptions,
): ConfidenceInterval {
  const { loss } = risk;
  const { estimand } = loss;
  if (estimand?.kind === 'quantile') {
    const { low, high } = computeQuantileInterval(observations, estimand.probability, level);
    if (Number.isFinite(low) && Number.isFinite(high)) return { low, high, method: 'order-statistics' };
    return {
      low,
      high,
      method: 'order-statistics',
      requiredCount: getRequiredQuantileCount(estimand.probability, level),
    };
  }
  if (estimand?.kind === 'mean' && isBernoulli(observations))
    return { ...computeProportionInterval(observations, level), method: 'Clopper-Pearson' };
  if (observations.count < 2) return { ...UNBOUNDED, method: 'Student-t', requiredCount: 2 };

  const [minimizer] = risk.minimize().minimizers;
  const checkCancellation = (): void => progress(0);
  const problem = { loss, observations, estimate: getMidpoint(minimizer), level, seed, checkCancellation };
  const { support } = observations.sample;
  if (support.low === support.high) return { ...minimizer, method: 'Student-t', warning: 'constant-data' };
  const { low, high, method, warning } = computeApproximateInterval(risk, problem);
  return {
    low: Math.min(low, minimizer.low),
    high: Math.max(high, minimizer.high),
    method,
    warning: warning ?? (observations.effectiveCount < MIN_ASYMPTOTIC_COUNT ? 'small-sample' : undefined),
  };
}

function computeApproximateInterval(risk: Risk, problem: InferenceProblem): ConfidenceInterval {
  const { loss, observations, level } = problem;
  const kind = loss.estimand?.kind;
  if (kind === 'extremes') return extrapolateExtremes(problem);
  if (kind === 'mode') {
    const { low, high } = computeModeInterval(observations, level);
    return { low, high, method: 'excess-risk', warning: low < high ? 'competing-minima' : undefined };
  }
  const { convex, differentiable } = loss.getProperties();
  const region = convex || kind === 'mean' ? undefined : findExcessRiskRegion(problem, risk.minimize());
  if (region && (region.hasCompetingMinimum || !differentiable)) {
    const warning = region.hasCompetingMinimum ? 'competing-minima' : undefined;
    return { ...region.computeHull(), method: 'excess-risk', warning };
  }
  const interval = computeStudentizedInterval(problem, region?.bounds ?? loss.domain ?? UNBOUNDED);
  // A derivative overflows only under a loss so steep that the extreme values decide the minimizer.
  if (!interval) return extrapolateExtremes(problem);
  const { low, high, hasDominantValue } = interval;
  return {
    low,
    high,
    method: observations.count < MIN_BOOTSTRAP_COUNT ? 'Student-t' : 'studentized-bootstrap',
    warning: hasDominantValue && observations.count >= MIN_ASYMPTOTIC_COUNT ? 'dominant-value' : undefined,
  };
}

/**
 * Bounds each end of the support by a multiple of the spacing between the two outermost values (Robson and Whitlock,
 * 1964), and minimizes with that bound as a further value.
 */
function extrapolateExtremes({
  loss,
  observations,
  estimate,
  level,
  checkCancellation,
}: InferenceProblem): ConfidenceInterval {
  const { sample, rowWeights, count } = observations;
  const { values, weights, support } = sample;
  const multiple = (1 + level) / (1 - level);
  const [secondLowest, secondHighest] = (rowWeights ? new Sample(values) : sample).selectValues([1, count - 2]);
  const minimizeWithBound = (extreme: number, neighbor: number): number => {
    const bound = clamp(extreme + multiple * (extreme - neighbor), -Number.MAX_VALUE, Number.MAX_VALUE);
    const extended = new Sample(appendValue(values, bound), weights && appendValue(weights, 1));
    const [minimizer] = new Risk(loss, extended).minimize(checkCancellation).minimizers;
    return minimizer ? getMidpoint(minimizer) : (extreme - neighbor) * Infinity;
  };
  const ends = [estimate, minimizeWithBound(support.low, secondLowest), minimizeWithBound(support.high, secondHighest)];
  return { low: Math.min(...ends), high: Math.max(...ends), method: 'extreme-spacing', warning: 'extreme-values' };
}

function appendValue(values: Float64Array, value: number): Float64Array {
  const extended = new Float64Array(values.length + 1).fill(value, values.length);
  extended.set(values);
  return extended;
}
