import { ibetainv } from 'jstat';
import { memoize } from '../../common/memoize.ts';
import type { Interval } from '../../numeric/interval.ts';
import { findRoot } from '../../numeric/root.ts';
import { computeUlp } from '../../numeric/rounding.ts';
import { computeNormalQuantile } from '../distributions/standard-normal.ts';
import type { Features } from '../features.ts';
import type { Loss } from '../loss.ts';
import { computeTStatistic, type Observations } from './observations.ts';
import { computeCriticalValues } from './resample.ts';

/** A minimizer whose uncertainty is to be measured. */
export interface InferenceProblem {
  readonly loss: Loss;
  readonly observations: Observations;
  readonly estimate: number;
  readonly level: number;
  readonly seed: number;
  /** Called before each evaluation over the sample, so that the caller can cancel. */
  readonly checkCancellation: () => void;
}

/** Fewer values have too few distinct resamples, and take Student's critical values. */
export const MIN_BOOTSTRAP_COUNT = 5;
/** Resamples that omit a dominant value have almost no variance. This multiple of Student's value bounds their effect. */
const MAX_CRITICAL_VALUE_RATIO = 3;
const MAX_STUDENT_COUNT = 10_000;
const STATISTIC_TOLERANCE = 1e-7;
/** The step grows by a factor of 4, so the search spans 36 orders of magnitude. */
const MAX_EXPANSION_COUNT = 60;

/** The two-sided critical value of Student's t for a sample of `count`. */
export const getStudentCriticalValue = memoize(
  (count: number, level: number): number => {
    if (count > MAX_STUDENT_COUNT) return computeNormalQuantile((1 + level) / 2);
    const fraction = ibetainv(1 - level, (count - 1) / 2, 0.5);
    return Math.sqrt(((count - 1) * (1 - fraction)) / fraction);
  },
  { capacity: 1024 },
);

export function getLossFeatures(loss: Loss, h: number): Features {
  return loss.getFeatures?.(h) ?? { breakpoints: [h] };
}

/** About one standard error of a location: the first step of a search for an end of the interval. */
export function estimateStep({ loss, observations, estimate }: InferenceProblem): number {
  const scale = loss.predicts === 'rate' ? estimate : observations.sample.estimateScale();
  return Math.max(scale / Math.sqrt(observations.count), computeUlp(estimate));
}

/** Where `computeStatistic` reaches `criticalValue`, between a point below it and one that is not. NaN is above it. */
export function findCrossing(
  computeStatistic: (h: number) => number,
  criticalValue: number,
  inside: number,
  outside: number,
): number {
  const computeExcess = (h: number): number => {
    const statistic = computeStatistic(h);
    const excess = statistic < Infinity ? statistic - criticalValue : criticalValue + 1;
    return Math.abs(excess) < STATISTIC_TOLERANCE ? 0 : excess;
  };
  const atInside = computeExcess(inside);
  return atInside >= 0 ? inside : findRoot(computeExcess, inside, outside, atInside);
}

/** Each observation's derivative at the estimate, centered, in a `unit` that keeps their squares finite. */
function computeScores({ loss, observations, estimate }: InferenceProblem): { terms: Float64Array; unit: number } {
  const { sample, rowWeights, frequencies, count } = observations;
  const terms = new Float64Array(sample.count);
  let unit = 0;
  for (let index = 0; index < terms.length; index++) {
    terms[index] = loss.derivative(estimate, sample.values[index]) * (rowWeights ? rowWeights[index] : 1);
    unit = Math.max(unit, Math.abs(terms[index]));
  }
  unit ||= Number.isNaN(unit) ? NaN : 1;
  let sum = 0;
  for (let index = 0; index < terms.length; index++) sum += (terms[index] /= unit) * (frequencies?.[index] ?? 1);
  for (let index = 0; index < terms.length; index++) terms[index] -= sum / count;
  return { terms, unit };
}

export interface StudentizedInterval extends Interval {
  /** Whether a critical value reached its bound, because a few values carry most of the variance. */
  readonly hasDominantValue: boolean;
}

/**
 * The estimating function bootstrap (Hu and Kalbfleisch, 2000): every h at which the studentized mean derivative lies
 * between its bootstrap critical values. No resample is minimized. For the mean this is the bootstrap-t interval.
 * It stays within `limits`, and is undefined where a derivative is not finite.
 */
export function computeStudentizedInterval(
  problem: InferenceProblem,
  limits: Interval,
): StudentizedInterval | undefined {
  const { loss, observations, estimate, level, seed } = problem;
  const { count, frequencies } = observations;
  const { terms, unit } = computeScores(problem);
  if (!Number.isFinite(unit)) return undefined;

  const studentValue = getStudentCriticalValue(count, level);
  const maxCriticalValue = MAX_CRITICAL_VALUE_RATIO * studentValue;
  const critical =
    count < MIN_BOOTSTRAP_COUNT || terms.every((term) => term === 0)
      ? { low: -studentValue, high: studentValue }
      : computeCriticalValues(
          { terms, frequencies, count },
          { drawCount: count, withReplacement: true, level, seed },
          (sum, squares) => computeTStatistic(sum, squares, count),
        );

  const firstStep = estimateStep(problem);
  const findEnd = (direction: number, resampledValue: number, limit: number): number => {
    const criticalValue = Math.min(resampledValue, maxCriticalValue);
    const computeStatistic = (h: number): number => {
      problem.checkCancellation();
      const getScore = (y: number): number => loss.derivative(h, y) / unit;
      return direction * observations.studentize(getScore, () => getLossFeatures(loss, h)).statistic;
    };
    for (let expansion = 0, inside = estimate; expansion < MAX_EXPANSION_COUNT; expansion++) {
      const unlimited = estimate + direction * firstStep * 4 ** (expansion + 1);
      const h = direction * unlimited < direction * limit ? unlimited : limit;
      if (!Number.isFinite(h)) break;
      if (!(computeStatistic(h) < criticalValue)) return findCrossing(computeStatistic, criticalValue, inside, h);
      if (h === limit) break;
      inside = h;
    }
    return limit;
  };
  return {
    low: findEnd(-1, -critical.low, limits.low),
    high: findEnd(1, critical.high, limits.high),
    hasDominantValue: Math.max(-critical.low, critical.high) > maxCriticalValue,
  };
}
