import { formatCount, formatQuantity } from '../common/messages.ts';
import { ignoreProgress, type Progress } from '../common/progress.ts';
import { Refusal, refuseOption } from '../common/refusal.ts';
import {
  computeConfidenceInterval,
  type ConfidenceInterval,
  type IntervalMethod,
  type IntervalWarning,
} from '../core/inference/confidence-interval.ts';
import type { ComparedSample } from '../core/inference/difference.ts';
import { Observations } from '../core/inference/observations.ts';
import { getResampleCount } from '../core/inference/resample.ts';
import type { Risk } from '../core/risk.ts';
import { DEFAULT_SEED } from '../core/simulation/names.ts';
import type { Interval } from '../numeric/interval.ts';
import type { Dataset } from './dataset.ts';
import type { LossRequest } from './request.ts';

export interface IntervalRequest extends LossRequest {
  /** The confidence level, between 0 and 1. */
  readonly level: number;
  readonly seed?: number;
}

/** An end is infinite where the data cannot bound it. */
export interface IntervalReport extends Interval {
  readonly level: number;
  readonly method: IntervalMethod;
  /** 0 for a method that does not resample. */
  readonly resamples: number;
  readonly seed: number;
  /** The sample size at which both ends are finite. Present only where the sample is smaller. */
  readonly requiredCount?: number;
  /** Such as "95% confidence interval (order statistics)". */
  readonly label: string;
  /** Why an end is unbounded or the coverage may be below the level, a sentence each. */
  readonly warnings: readonly string[];
  /** What was assumed, such as how weights were read. */
  readonly notes: readonly string[];
}

const MAX_LEVEL = 0.999;

const METHOD_NAMES: Readonly<Record<IntervalMethod, string>> = {
  'order-statistics': 'order statistics',
  'Clopper-Pearson': 'Clopper–Pearson',
  'studentized-bootstrap': 'studentized bootstrap',
  'Student-t': 'Student’s t',
  'excess-risk': 'excess risk',
  'extreme-spacing': 'spacing of the extremes',
};

export const INTERVAL_WARNINGS: Readonly<Record<IntervalWarning, string>> = {
  'small-sample': 'With fewer than 20 values, the interval may be too narrow if the distribution is skewed.',
  'constant-data': 'All the values are the same, so they show no sampling error and the interval may be too narrow.',
  'dominant-value': 'A few extreme values carry most of the variance, so the interval may be too narrow.',
  'competing-minima': 'Several local minima of the risk could be the global one. The interval spans them all.',
  'extreme-values':
    'The minimizer depends on the most extreme values, so the interval assumes that the distribution is bounded.',
};

export function formatLevel(level: number): string {
  return `${Number((100 * level).toFixed(4))}%`;
}

export function checkInferenceOptions(level: number, seed: number): void {
  if (!(level > 0 && level <= MAX_LEVEL))
    refuseOption(`The interval's level must be above 0 and at most ${MAX_LEVEL}, such as 0.95; got ${level}.`);
  if (!Number.isSafeInteger(seed)) refuseOption(`The seed must be an integer; got ${seed}.`);
}

/** Minimizes the risk, and refuses one whose minimizer is absent or is no estimate. */
export function prepareInference(risk: Risk, progress: Progress): ComparedSample {
  const { loss, population } = risk;
  if (!loss.usesData)
    throw new Refusal('call', 'unsupported-loss', `"${loss.text}" does not use y, so no data makes it uncertain.`);
  const sample = population.atoms!;
  if (risk.minimize(progress).minimizers.length === 0)
    throw new Refusal('data', 'no-minimizer', `${loss.text} has no minimizer on these values, so it has no interval.`);
  if (loss.estimand?.kind === 'mode' && !sample.getModes().hasRepeatedValue)
    throw new Refusal('data', 'no-minimizer', 'No value repeats, so there is no mode and no interval for it.');
  return { risk, observations: new Observations(sample) };
}

/** The confidence interval for the minimizer, by the method that suits the loss. */
export function reportInterval(
  dataset: Dataset,
  { loss, set, level, seed = DEFAULT_SEED }: IntervalRequest,
  progress: Progress = ignoreProgress,
): IntervalReport {
  checkInferenceOptions(level, seed);
  if (!dataset.sample) {
    throw new Refusal(
      'call',
      'no-data',
      'A confidence interval needs data. The minimizer of a distribution or of a bare R(h) is not uncertain.',
    );
  }
  const { risk, observations } = prepareInference(dataset.getRisk({ loss, set }), progress);
  const interval = computeConfidenceInterval(risk, observations, { level, seed, progress });
  const { low, high, method, requiredCount, warning } = interval;
  const resamples = method === 'studentized-bootstrap' ? getResampleCount(level) : 0;
  const details = METHOD_NAMES[method] + (resamples > 0 ? `, ${formatCount(resamples)} resamples` : '');
  return {
    low,
    high,
    level,
    method,
    resamples,
    seed,
    ...(requiredCount !== undefined && { requiredCount }),
    label: `${formatLevel(level)} confidence interval (${details})`,
    warnings: [...describeUnboundedEnds(interval, observations), ...(warning ? [INTERVAL_WARNINGS[warning]] : [])],
    notes: describeWeights(observations),
  };
}

function describeUnboundedEnds(
  { low, high, requiredCount }: ConfidenceInterval,
  { count, rowWeights }: Observations,
): string[] {
  if (Number.isFinite(low) && Number.isFinite(high)) return [];
  const ends = Number.isFinite(low) ? 'no upper bound' : Number.isFinite(high) ? 'no lower bound' : 'no bounds';
  const requirement = `${formatQuantity(requiredCount ?? 0, 'value')}${rowWeights ? ' of equal weight' : ''}`;
  const remedy = requiredCount === undefined ? '' : ` It needs at least ${requirement}.`;
  return [`With ${formatQuantity(count, 'value')}, the interval has ${ends}.${remedy}`];
}

export function describeWeights({ rowWeights, frequencies, count }: Observations): string[] {
  if (rowWeights) return ['The weights are not integers, so each row counts as one observation with its weight.'];
  return frequencies ? [`The weights were taken as counts of ${formatQuantity(count, 'observation')}.`] : [];
}
