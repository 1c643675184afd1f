import { formatCount, quoteText } from '../common/messages.ts';
import { ignoreProgress, type Progress } from '../common/progress.ts';
import { Refusal } from '../common/refusal.ts';
import type { Distribution } from '../core/distributions/distribution.ts';
import { parseDistribution } from '../core/distributions/parse.ts';
import type { Loss } from '../core/loss.ts';
import { resolveLoss } from '../core/resolve-loss.ts';
import { Sample } from '../core/sample/sample.ts';
import { annotateRefusal, resolveTarget, simulateEstimates, type Experiment } from '../core/simulation/estimators.ts';
import { DEFAULT_SEED, DEFAULT_TRIAL_COUNT } from '../core/simulation/names.ts';
import { computeFractionWorse, findBestIndexes, scoreEstimator, type Score } from '../core/simulation/score.ts';
import { clamp } from '../numeric/interval.ts';
import { checkCount, MAX_SAMPLE_SIZE } from './distribution.ts';
import type { LossRequest } from './request.ts';

export interface ComparisonRequest extends LossRequest {
  readonly distribution: string;
  /** The number of values in each simulated sample. */
  readonly size: number;
  /** A property of the distribution such as `max`, a formula over its properties, or a number. */
  readonly target: string | number;
  /** Formulas over a sample's statistics, such as `max * (n + 1) / n`. */
  readonly estimators: readonly string[];
  readonly trials?: number;
  readonly seed?: number;
}

export interface EstimationProblem {
  readonly distribution: Distribution;
  readonly target: { readonly name: string; readonly value: number };
  readonly loss: Loss;
}

export interface Simulation extends EstimationProblem {
  readonly experiment: Experiment;
  readonly scores: readonly Score[];
  /** Entry [i][j] is the fraction of trials in which estimator i has a greater loss than estimator j. */
  readonly fractionsWorse: readonly (readonly number[])[];
  /** The estimators that share the least risk. Empty if no risk is finite. */
  readonly bestIndexes: readonly number[];
}

const MAX_ESTIMATOR_COUNT = 20;
const MAX_TRIAL_COUNT = 2_000_000;
const MAX_DRAW_COUNT = 1_000_000_000;
/** For large samples, the default number of trials decreases to stay within this number of draws. */
const DEFAULT_DRAW_COUNT = 50_000_000;
const MIN_DEFAULT_TRIAL_COUNT = 100;

/** In each refusal, `parameters.option` names the field of the request that is at fault. */
export function resolveEstimationProblem(request: Omit<ComparisonRequest, 'size' | 'estimators'>): EstimationProblem {
  const distribution = annotateRefusal({ option: 'distribution' }, () => parseDistribution(request.distribution));
  const name = String(request.target).trim();
  const value = annotateRefusal({ option: 'target' }, () => resolveTarget(name, distribution));
  const loss = annotateRefusal({ option: 'loss' }, () => resolveEstimatorLoss(request, distribution, value));
  return { distribution, target: { name, value }, loss };
}

/** Applies the estimators to the same seeded samples, and scores each against the target. */
export function runSimulation(request: ComparisonRequest, progress: Progress = ignoreProgress): Simulation {
  const problem = resolveEstimationProblem(request);
  const { distribution, target, loss } = problem;
  const experiment = planExperiment(request);
  const names = request.estimators.map((text) => text.trim());
  const estimates = simulateEstimates(distribution, names, experiment, (fraction) => progress(0.9 * fraction));
  const scores = names.map((name, index) => {
    progress(0.9);
    return annotateRefusal({ option: 'estimators', index }, () =>
      scoreEstimator(name, estimates[index], target.value, loss),
    );
  });
  const fractionsWorse = scores.map((score, index) => {
    progress(0.9 + (0.1 * index) / scores.length);
    return scores.map((other) => (other === score ? 0 : computeFractionWorse(score, other)));
  });
  return { ...problem, experiment, scores, fractionsWorse, bestIndexes: findBestIndexes(scores, fractionsWorse) };
}

function planExperiment(request: ComparisonRequest): Experiment {
  const { size, estimators, seed = DEFAULT_SEED } = request;
  if (estimators.length === 0) {
    const message = 'Name at least one estimator, such as mean or max + 1.';
    throw new Refusal('call', 'invalid-option', message, { parameters: { option: 'estimators' } });
  }
  checkCount('estimators', estimators.length, 1, MAX_ESTIMATOR_COUNT);
  checkCount('size', size, 1, MAX_SAMPLE_SIZE);
  const trials =
    request.trials ?? clamp(Math.floor(DEFAULT_DRAW_COUNT / size), MIN_DEFAULT_TRIAL_COUNT, DEFAULT_TRIAL_COUNT);
  checkCount('trials', trials, 2, MAX_TRIAL_COUNT);
  if (size * trials <= MAX_DRAW_COUNT) return { size, trials, seed };
  const message = `The size times the trials is limited to ${formatCount(MAX_DRAW_COUNT)} draws; got ${formatCount(size * trials)}.`;
  throw new Refusal('call', 'limit-exceeded', message, { parameters: { option: 'trials' } });
}

/** y is always the target, so only the target must be in the loss's domain. A default scale is the distribution's. */
function resolveEstimatorLoss({ loss: text, set }: LossRequest, distribution: Distribution, target: number): Loss {
  const loss = resolveLoss(text, new Sample(Float64Array.of(target)), set);
  if (!loss.usesData) {
    const message = `${quoteText(loss.text)} does not use y, so it cannot compare an estimate h with the target y.`;
    throw new Refusal('call', 'unsupported-loss', message);
  }
  return loss.parameters.some(({ origin }) => origin === 'data') ? resolveLoss(text, distribution, set) : loss;
}
