import { createDiagnostic, createNotes, type Diagnostic } from '../common/diagnostic.ts';
import { formatCount, formatQuantity, quoteText } from '../common/messages.ts';
import { ignoreProgress, type Progress } from '../common/progress.ts';
import { catchRefusal, deserializeError, Refusal } from '../common/refusal.ts';
import { computeDifference, type ComparedSample, type Difference } from '../core/inference/difference.ts';
import type { Loss } from '../core/loss.ts';
import type { Risk } from '../core/risk.ts';
import { DEFAULT_SEED } from '../core/simulation/names.ts';
import { getMidpoint } from '../numeric/interval.ts';
import { createDataset } from './dataset.ts';
import type { DatasetPair, DiffDataRequest, DiffInput } from './diff-input.ts';
import type { Comparison, DiffReport, DiffSide } from './diff-types.ts';
import type { NamedDataset } from './diff-units.ts';
import { checkInferenceOptions, describeWeights, INTERVAL_WARNINGS, prepareInference } from './interval.ts';
import type { IntervalOptions, LossRequest } from './request.ts';

export interface DiffRequest extends DiffDataRequest, Partial<LossRequest>, IntervalOptions {
  /** A relative change, such as 0.05. A comparison exceeds it if its whole relative interval does. */
  readonly failAbove?: number;
}

export const DEFAULT_DIFF_LOSS = 'absolute';
const DEFAULT_LEVEL = 0.95;
/** With more pairs, retaining their risks costs more in garbage collection than computing them again does. */
const MAX_CACHED_PAIR_COUNT = 1000;

/** The same pair, with caches of its own that are freed with it. */
function detachCaches({ key, baseline, candidate }: DatasetPair): DatasetPair {
  const detach = ({ name, dataset }: NamedDataset): NamedDataset => ({ name, dataset: createDataset(dataset) });
  return { key, baseline: detach(baseline), candidate: detach(candidate) };
}

/** Both risks under one loss: a scale that is left out comes from the baseline. */
export function getComparedRisks(
  { baseline, candidate }: DatasetPair,
  { loss = DEFAULT_DIFF_LOSS, set }: Partial<LossRequest>,
): { baseline: Risk; candidate: Risk } {
  const baselineRisk = baseline.dataset.getRisk({ loss, set });
  const scales = baselineRisk.loss.parameters.filter(({ origin }) => origin === 'data');
  const sharedSet = { ...set, ...Object.fromEntries(scales.map(({ name, value }) => [name, value])) };
  return { baseline: baselineRisk, candidate: candidate.dataset.getRisk({ loss, set: sharedSet }) };
}

/** The change in the minimizer for each pair. A data error in one pair leaves the others standing, unless all fail. */
export function reportDiff(input: DiffInput, request: DiffRequest, progress: Progress = ignoreProgress): DiffReport {
  const { pairs, by, unmatchedGroups } = input;
  const { interval: level = DEFAULT_LEVEL, seed = DEFAULT_SEED, failAbove } = request;
  checkInferenceOptions(level, seed);
  const comparisons: Comparison[] = [];
  const refusedGroups: DiffReport['refusedGroups'][number][] = [];
  let loss: Loss | undefined;
  pairs.forEach((pair, index) => {
    const { error } = catchRefusal(() => {
      const risks = getComparedRisks(pairs.length > MAX_CACHED_PAIR_COUNT ? detachCaches(pair) : pair, request);
      loss ??= risks.baseline.loss;
      const reportProgress = (): void => progress(index / pairs.length);
      reportProgress();
      const sides = [risks.baseline, risks.candidate].map((risk) => prepareInference(risk, reportProgress));
      const difference = computeDifference(sides[0], sides[1], { level, seed, progress: reportProgress });
      comparisons.push(createComparison(pair, sides, difference, failAbove));
    });
    if (error && (error.blame === 'call' || refusedGroups.push({ key: pair.key, error }) === pairs.length))
      throw deserializeError(refusedGroups.at(0)?.error ?? error);
  });

  const { name: column, unit } = pairs[0].baseline.dataset;
  const testCount = comparisons.filter(({ interval }) => interval.low > -Infinity || interval.high < Infinity).length;
  const expectedFalsePositives = Number((testCount * (1 - level)).toPrecision(12));
  return {
    ...(column !== undefined && { column }),
    ...(unit !== undefined && loss!.predicts !== 'rate' && { unit }),
    by,
    center: loss!.center,
    level,
    ...(failAbove !== undefined && { failAbove }),
    comparisons,
    unmatchedGroups,
    refusedGroups,
    expectedFalsePositives,
    ...createNotes([
      ...input.diagnostics,
      ...describeAssumedParameters(loss!, by.length > 0),
      ...summarizeDiagnostics(comparisons),
      ...describeMultipleTests(testCount, expectedFalsePositives),
      ...describeOmittedGroups(unmatchedGroups.length, refusedGroups),
    ]),
  };
}

function createComparison(
  pair: DatasetPair,
  sides: readonly ComparedSample[],
  result: Difference,
  failAbove?: number,
): Comparison {
  const { difference, relativeChange, interval, relativeInterval, method, requiredCount, warnings = [] } = result;
  if (!Number.isFinite(difference)) throw new Refusal('data', 'overflow', 'The difference is too large for a double.');
  const [baseline, candidate] = [pair.baseline, pair.candidate].map(({ name }, side): DiffSide => {
    const { minimizers, risk } = sides[side].risk.minimize();
    return { name, count: sides[side].observations.sample.count, minimizer: getMidpoint(minimizers[0]), risk };
  });
  const significant = interval.low > 0 || interval.high < 0;
  const requirement = `There are too few values to bound the interval: each side needs at least ${formatCount(requiredCount ?? 0)}.`;
  return {
    ...(pair.key.length > 0 && { key: pair.key }),
    loss: sides[0].risk.loss.text,
    baseline,
    candidate,
    difference,
    relativeChange,
    interval: { ...interval, method },
    relativeInterval,
    significant,
    ...(requiredCount !== undefined && { requiredCount }),
    ...(failAbove !== undefined && { exceedsThreshold: relativeInterval.low > failAbove }),
    ...createNotes([
      ...(requiredCount === undefined ? [] : [createDiagnostic('too-few-values', requirement, { requiredCount })]),
      ...warnings.map((warning) => createDiagnostic(warning, INTERVAL_WARNINGS[warning])),
      ...sides.flatMap(({ observations }) =>
        observations.rowWeights
          ? describeWeights(observations).map((message) => createDiagnostic('row-weights', message))
          : [],
      ),
    ]),
  };
}

function describeAssumedParameters({ parameters }: Loss, isGrouped: boolean): Diagnostic[] {
  return parameters
    .filter(({ origin }) => origin !== 'given')
    .map(({ name, value, origin }) => {
      const subject = isGrouped && origin === 'data' ? `In each group, ${name}` : `${name} = ${value}`;
      const source =
        origin === 'data' ? 'comes from the spread of the baseline, and serves both sides' : 'is the default';
      return createDiagnostic('parameter-assumed', `${subject} ${source}.`, { name });
    });
}

/** Each distinct diagnostic once, with the number of comparisons that have it. */
function summarizeDiagnostics(comparisons: readonly Comparison[]): readonly Diagnostic[] {
  if (comparisons.length === 1) return comparisons[0].diagnostics;
  const byMessage = Map.groupBy(
    comparisons.flatMap(({ diagnostics }) => diagnostics),
    ({ message }) => message,
  );
  return [...byMessage.values()].map(({ 0: diagnostic, length }) => ({
    ...diagnostic,
    message: `${formatCount(length)} of ${formatCount(comparisons.length)} comparisons: ${diagnostic.message}`,
  }));
}

function describeMultipleTests(testCount: number, expectedCount: number): Diagnostic[] {
  if (testCount < 2) return [];
  const message =
    `If nothing had changed, an average of up to ${Number(expectedCount.toPrecision(2))} of ` +
    `${formatCount(testCount)} comparisons would be significant by chance.`;
  return [createDiagnostic('multiple-comparisons', message, { testCount, expectedCount })];
}

function describeOmittedGroups(unmatchedCount: number, refusedGroups: DiffReport['refusedGroups']): Diagnostic[] {
  const unmatched = `Not compared: ${formatQuantity(unmatchedCount, 'group')} with no values on one side.`;
  return [
    ...(unmatchedCount > 0 ? [createDiagnostic('groups-unmatched', unmatched, { count: unmatchedCount })] : []),
    ...refusedGroups
      .slice(0, 1)
      .map(({ key, error }) =>
        createDiagnostic(
          'groups-refused',
          `No result for ${formatQuantity(refusedGroups.length, 'comparison')}. The first${key.length > 0 ? ` is ${quoteText(key.join(', '))}` : ''}: ${error.message}`,
          { count: refusedGroups.length },
        ),
      ),
  ];
}
