import { quoteText } from '../../common/messages.ts';
import { Refusal } from '../../common/refusal.ts';
import { isNearlyEqual, roundToDigits } from '../../numeric/rounding.ts';
import type { Loss } from '../loss.ts';
import { Sample } from '../sample/sample.ts';

/** The performance of one estimator. An undefined statistic is NaN. */
export interface Score {
  readonly name: string;
  readonly estimates: Sample;
  /** The loss in each trial. */
  readonly losses: Float64Array;
  readonly risk: number;
  readonly standardError: number;
  readonly bias: number;
  readonly variance: number;
  /** The fraction of trials with an estimate above the target. */
  readonly overestimates: number;
}

/** Values within these relative differences are equal up to rounding, as those of `mean` and `sum / n` are. */
const LOSS_TOLERANCE = 1e-9;
const ESTIMATE_TOLERANCE = 4 * Number.EPSILON;

/** The loss is evaluated with the estimate as h and the target as y. */
export function scoreEstimator(name: string, values: Float64Array, target: number, loss: Loss): Score {
  const losses = values.map((estimate) => loss.value(estimate, target));
  const undefinedIndex = losses.findIndex(Number.isNaN);
  if (undefinedIndex >= 0) {
    const [h, y] = [values[undefinedIndex], target].map((value) => roundToDigits(value, 6));
    throw new Refusal(
      'call',
      'invalid-estimator',
      `${loss.text} is not defined for the estimate ${h} and the target ${y}, which ${quoteText(name)} gave in trial ${undefinedIndex + 1}.`,
    );
  }
  const estimates = new Sample(values);
  return {
    name,
    estimates,
    losses,
    ...computeRisk(losses, loss),
    bias: estimates.getMean() - target,
    variance: estimates.getSampleVariance(),
    overestimates: computeFraction(values.length, (trial) => values[trial] > target),
  };
}

function computeRisk(losses: Float64Array, loss: Loss): Pick<Score, 'risk' | 'standardError'> {
  const divergence = losses.reduce((sum, value) => (Number.isFinite(value) ? sum : sum + value), 0);
  if (divergence !== 0) return { risk: divergence, standardError: NaN };
  const sample = new Sample(losses);
  if (loss.shape.kind === 'maximum') return { risk: sample.support.high, standardError: NaN };
  return { risk: sample.getMean(), standardError: computeStandardError(sample) };
}

function computeStandardError(sample: Sample): number {
  return sample.getStandardDeviation() / Math.sqrt(sample.count - 1);
}

/** The fraction of trials in which the first estimator has the greater loss. */
export function computeFractionWorse({ losses, estimates }: Score, other: Score): number {
  return computeFraction(
    losses.length,
    (trial) =>
      losses[trial] > other.losses[trial] &&
      !isNearlyEqual(losses[trial], other.losses[trial], LOSS_TOLERANCE) &&
      (losses[trial] === Infinity ||
        !isNearlyEqual(estimates.values[trial], other.estimates.values[trial], ESTIMATE_TOLERANCE)),
  );
}

/** The ascending indexes of the estimators that share the least finite risk. */
export function findBestIndexes(scores: readonly Score[], fractionsWorse: readonly (readonly number[])[]): number[] {
  const minRisk = Math.min(...scores.map(({ risk }) => risk).filter(Number.isFinite));
  if (minRisk === Infinity) return [];
  const minIndex = scores.findIndex(({ risk }) => risk === minRisk);
  return [...scores.keys()].filter((index) => {
    const { risk } = scores[index];
    return Number.isFinite(risk) && (fractionsWorse[index][minIndex] === 0 || isNearlyEqual(risk, minRisk));
  });
}

/** The standard error of the difference of two finite risks, paired by trial. */
export function computePairedError({ losses }: Score, other: Score): number {
  return computeStandardError(new Sample(losses.map((value, trial) => value - other.losses[trial])));
}

function computeFraction(trialCount: number, predicate: (trial: number) => boolean): number {
  let count = 0;
  for (let trial = 0; trial < trialCount; trial++) count += Number(predicate(trial));
  return count / trialCount;
}
