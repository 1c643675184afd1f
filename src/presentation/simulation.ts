import { runSimulation, type ComparisonRequest, type Simulation } from '../analysis/simulate.ts';
import { createDiagnostic, createNotes, type Diagnostic, type Notes } from '../common/diagnostic.ts';
import { formatCount } from '../common/messages.ts';
import type { Progress } from '../common/progress.ts';
import { computePairedError, type Score } from '../core/simulation/score.ts';
import type { Interval } from '../numeric/interval.ts';
import { convertNanToNull, formatNumber, formatPercentage } from './format.ts';
import { computeHistogram, type Histogram } from './histogram.ts';

/** An undefined statistic, such as the standard error of an infinite risk, is null. */
export interface EstimatorReport {
  readonly name: string;
  readonly risk: number | null;
  readonly standardError: number | null;
  readonly bias: number | null;
  readonly variance: number | null;
  /** The fraction of trials with an estimate above the target. */
  readonly overestimates: number;
  /** The estimates, on the report's `axis`. */
  readonly histogram: Histogram;
  /** For each estimator in order, the fraction of trials in which this one has the greater loss. */
  readonly worseThan: readonly number[];
}

export interface ComparisonReport extends Notes {
  readonly distribution: string;
  readonly size: number;
  readonly trials: number;
  readonly seed: number;
  readonly target: { readonly name: string; readonly value: number };
  /** The loss, with its parameter values. */
  readonly loss: string;
  readonly estimators: readonly EstimatorReport[];
  /** The index in `estimators` of the first with the least risk, or null if no risk is finite. */
  readonly best: number | null;
  /** The indexes of all estimators with the least risk. More than one is a tie. */
  readonly tied: readonly number[];
  /** The interval that every histogram divides into equal bins. */
  readonly axis: Interval;
  /** The conclusions, one sentence each. */
  readonly findings: readonly string[];
}

const BIN_COUNT = 60;
/** A difference in risk of fewer standard errors than this is not significant. */
const SIGNIFICANT_Z_SCORE = 2;

export function reportComparison(request: ComparisonRequest, progress?: Progress): ComparisonReport {
  const simulation = runSimulation(request, progress);
  const { distribution, experiment, target, loss, scores, fractionsWorse, bestIndexes } = simulation;
  const axis = computeSharedAxis(scores, target.value);
  return {
    distribution: distribution.text,
    ...experiment,
    target,
    loss: loss.text,
    estimators: scores.map((score, index) => ({
      name: score.name,
      risk: convertNanToNull(score.risk),
      standardError: convertNanToNull(score.standardError),
      bias: convertNanToNull(score.bias),
      variance: convertNanToNull(score.variance),
      overestimates: score.overestimates,
      histogram: computeHistogram(score.estimates, axis, BIN_COUNT),
      worseThan: fractionsWorse[index],
    })),
    best: bestIndexes.at(0) ?? null,
    tied: bestIndexes,
    axis,
    findings: [...describeRanking(simulation), ...scores.flatMap(describeEstimator)],
    ...createNotes(collectDiagnostics(simulation)),
  };
}

/** Contains the target and the central part of every estimator's distribution. Heavy tails are truncated. */
function computeSharedAxis(scores: readonly Score[], target: number): Interval {
  const bounds = scores.flatMap(({ estimates }) => {
    const [lower, upper] = [estimates.getQuantile(0.05).low, estimates.getQuantile(0.95).high];
    return [Math.max(estimates.support.low, 2 * lower - upper), Math.min(estimates.support.high, 2 * upper - lower)];
  });
  const [low, high] = [Math.min(target, ...bounds), Math.max(target, ...bounds)];
  const binWidth = (high - low) / (BIN_COUNT - 3) || (Math.abs(target) || 1) / BIN_COUNT;
  const lowerBinCount = high > low ? Math.ceil((target - low) / binWidth) + 1 : BIN_COUNT / 2;
  // A bin ends just above the target, so the bins to its right contain exactly the overestimates.
  const start = target - (lowerBinCount - 1e-6) * binWidth;
  return { low: start, high: start + BIN_COUNT * binWidth };
}

function describeRanking({ scores, fractionsWorse, bestIndexes }: Simulation): string[] {
  if (bestIndexes.length === 0 || scores.length < 2) return [];
  const [bestIndex] = bestIndexes;
  const best = scores[bestIndex];
  const comparisons = scores.flatMap((other, index) => {
    if (index === bestIndex || !Number.isFinite(other.risk)) return [];
    const fractionWorse = fractionsWorse[bestIndex][index];
    const pair = `"${best.name}" and "${other.name}"`;
    if (bestIndexes.includes(index))
      return fractionWorse === 0 && fractionsWorse[index][bestIndex] === 0 ? [`${pair} tie in every trial.`] : [];
    if (fractionWorse === 0) return [`"${best.name}" is never worse than "${other.name}" in any trial.`];
    if (other.risk - best.risk < SIGNIFICANT_Z_SCORE * computePairedError(best, other)) {
      return [`${pair} do not differ significantly. More trials may separate them.`];
    }
    return [
      `"${best.name}" has less risk than "${other.name}", but is worse in ${formatPercentage(fractionWorse)} of the trials.`,
    ];
  });
  const names = bestIndexes.map((index) => `"${scores[index].name}"`);
  const subject =
    names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)} are tied for` : `${names[0]} has`;
  return [`${subject} the least risk, ${formatNumber(best.risk)}.`, ...comparisons];
}

function describeEstimator({ name, risk, losses, overestimates }: Score): string[] {
  if (Number.isNaN(risk)) return [`"${name}" has an undefined risk: its loss is infinite in both directions.`];
  if (!Number.isFinite(risk)) {
    const infiniteCount = formatCount(losses.filter((loss) => loss === risk).length);
    return [
      `"${name}" has infinite risk: its loss is infinite in ${infiniteCount} of the ${formatCount(losses.length)} trials.`,
    ];
  }
  if (overestimates === 0) return [`"${name}" never overestimates in these trials.`];
  return overestimates === 1 ? [`"${name}" overestimates in every trial.`] : [];
}

/** The parameters that were defaulted, and the cases in which a finite simulation is misleading. */
function collectDiagnostics({ distribution, loss, scores }: Simulation): Diagnostic[] {
  const diagnostics = loss.parameters
    .filter(({ origin }) => origin === 'data')
    .map(({ name, value }) =>
      createDiagnostic(
        'parameter-assumed',
        `${name} = ${formatNumber(value)} comes from the spread of the distribution.`,
        { name, value },
      ),
    );
  if (distribution.getVariance() === Infinity && loss.getProperties().outliers !== 'bounded') {
    const message =
      `${distribution.text} has infinite variance. An estimator that is sensitive to outliers, such as the mean, ` +
      'may have an infinite risk and variance, which no number of trials can show.';
    diagnostics.push(createDiagnostic('infinite-variance', message));
  }
  for (const { name, risk, standardError, losses } of scores) {
    if (losses.length >= 1000 && standardError > Math.abs(risk) / 4 && losses.every((value) => value >= 0)) {
      const message = `A few trials make up most of the risk of "${name}", so its true risk may be far larger.`;
      diagnostics.push(createDiagnostic('heavy-tailed-loss', message, { name }));
    }
  }
  return diagnostics;
}
