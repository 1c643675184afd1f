import type { DiagnosticParameters } from '../../common/diagnostic.ts';
import { quoteText } from '../../common/messages.ts';
import type { Progress } from '../../common/progress.ts';
import { catchRefusal, deserializeError, Refusal } from '../../common/refusal.ts';
import { getMidpoint } from '../../numeric/interval.ts';
import { roundToDigits } from '../../numeric/rounding.ts';
import type { Distribution } from '../distributions/distribution.ts';
import { compileFormula, findVariableNames } from '../formula/compile.ts';
import { Sample } from '../sample/sample.ts';
import { STATISTIC_NAMES, TARGET_NAMES } from './names.ts';
import { createSampler } from './random.ts';

export interface Experiment {
  readonly size: number;
  readonly trials: number;
  readonly seed: number;
}

type StatisticName = (typeof STATISTIC_NAMES)[number];
type TargetName = (typeof TARGET_NAMES)[number];

const STATISTICS: Record<StatisticName, (sample: Sample) => number> = {
  min: (sample) => sample.support.low,
  max: (sample) => sample.support.high,
  mean: (sample) => sample.getMean(),
  median: (sample) => getMidpoint(sample.getQuantile(0.5)),
  sum: (sample) => sample.getSum(),
  variance: (sample) => sample.getVariance(),
  sampleVariance: (sample) => sample.getSampleVariance(),
  sd: (sample) => sample.getStandardDeviation(),
  sampleSd: (sample) => sample.getStandardDeviation() * Math.sqrt(sample.count / (sample.count - 1)),
  n: (sample) => sample.count,
};

const TARGETS: Record<TargetName, [compute: (distribution: Distribution) => number, undefinedReason: string]> = {
  min: [({ support }) => support.low, 'its support has no lower bound'],
  max: [({ support }) => support.high, 'its support has no upper bound'],
  mean: [(distribution) => distribution.getMean(), 'its tail is too heavy'],
  median: [(distribution) => getMidpoint(distribution.getQuantile(0.5)), 'it is too large for a double'],
  mode: [({ uniqueMode }) => uniqueMode ?? NaN, 'no single value is the most likely'],
  variance: [(distribution) => distribution.getVariance(), 'its tail is too heavy'],
  sd: [(distribution) => Math.sqrt(distribution.getVariance()), 'its tail is too heavy'],
};

const DRAWS_PER_PROGRESS_REPORT = 50_000;

/** Evaluates the estimand: a formula over the distribution's properties and parameters. */
export function resolveTarget(text: string, distribution: Distribution): number {
  const names = [...new Set([...TARGET_NAMES, ...Object.keys(distribution.parameters)])];
  const evaluate = compileFormula(text, names);
  const usedNames = findVariableNames(text);
  const getValue = (name: string): number =>
    distribution.parameters[name] ?? computeProperty(name as TargetName, distribution);
  const value = evaluate(names.map((name) => (usedNames.includes(name) ? getValue(name) : NaN)));
  if (Number.isFinite(value)) return value;
  throw new Refusal('call', 'invalid-target', `The target ${quoteText(text)} is not a finite number.`);
}

function computeProperty(name: TargetName, distribution: Distribution): number {
  const [compute, undefinedReason] = TARGETS[name];
  const value = compute(distribution);
  if (Number.isFinite(value)) return value;
  const message = `The ${name} of ${distribution.text} does not exist: ${undefinedReason}. Choose another target.`;
  throw new Refusal('call', 'invalid-target', message);
}

/** The estimate of each estimator in each trial. All estimators are applied to the same samples. */
export function simulateEstimates(
  distribution: Distribution,
  estimators: readonly string[],
  { size, trials, seed }: Experiment,
  progress: Progress,
): Float64Array[] {
  const formulas = estimators.map((text, index) =>
    annotateRefusal({ option: 'estimators', index }, () => compileFormula(text, STATISTIC_NAMES)),
  );
  const usedNames = new Set(estimators.flatMap((text) => findVariableNames(text)));
  const usedStatistics = STATISTIC_NAMES.flatMap((name, index) =>
    usedNames.has(name) ? [{ index, compute: STATISTICS[name] }] : [],
  );
  const variables = new Float64Array(STATISTIC_NAMES.length);
  const estimates = estimators.map(() => new Float64Array(trials));
  const fillWithDraws = createSampler(distribution, seed);
  const values = new Float64Array(size);
  const trialsPerReport = Math.ceil(DRAWS_PER_PROGRESS_REPORT / size);

  for (let trial = 0; trial < trials; trial++) {
    if (trial % trialsPerReport === 0) progress(trial / trials);
    const sample = new Sample(fillWithDraws(values));
    for (const { index, compute } of usedStatistics) variables[index] = compute(sample);
    for (let index = 0; index < formulas.length; index++) {
      estimates[index][trial] = formulas[index](variables);
      if (!Number.isFinite(estimates[index][trial]))
        throw createEstimateRefusal(estimators[index], index, trial, sample);
    }
  }
  return estimates;
}

function createEstimateRefusal(estimator: string, index: number, trial: number, sample: Sample): Refusal {
  const bindings = findVariableNames(estimator).map((name) => {
    const value = STATISTICS[name as StatisticName](sample);
    return Number.isNaN(value) ? `${name} needs two values` : `${name} is ${roundToDigits(value, 6)}`;
  });
  const context = bindings.length > 0 ? `, where ${bindings.join(' and ')}` : '';
  const message = `The estimator ${quoteText(estimator)} gives no finite number in trial ${trial + 1}${context}.`;
  return new Refusal('call', 'invalid-estimator', message, { parameters: { option: 'estimators', index } });
}

/** Adds `parameters` to a refusal that `compute` throws. */
export function annotateRefusal<T>(parameters: DiagnosticParameters, compute: () => T): T {
  const { value, error } = catchRefusal(compute);
  if (error) throw deserializeError({ ...error, parameters: { ...error.parameters, ...parameters } });
  return value;
}
