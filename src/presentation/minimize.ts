import { addLineToRefusal, type Dataset } from '../analysis/dataset.ts';
import {
  addLineNumbers,
  collectDiagnostics,
  computeQuantileWithSkipped,
  findModes,
  findTopRows,
  type ModeResult,
  type TopRow,
} from '../analysis/minimum.ts';
import { reportInterval, type IntervalReport } from '../analysis/interval.ts';
import { toList, type LossRequest, type MinimizeRequest } from '../analysis/request.ts';
import type { RowSubset, TableAnalyzer } from '../analysis/table-analyzer.ts';
import { createDiagnostic, createNotes, type Diagnostic, type Notes } from '../common/diagnostic.ts';
import { formatCount, formatList, formatQuantity, quoteText } from '../common/messages.ts';
import { ignoreProgress, type Progress } from '../common/progress.ts';
import { catchRefusal, deserializeError, Refusal, type SerializedError } from '../common/refusal.ts';
import type { Loss, Minimum, Parameter } from '../core/loss.ts';
import { resolveLoss } from '../core/resolve-loss.ts';
import type { Risk } from '../core/risk.ts';
import { getMidpoint } from '../numeric/interval.ts';
import type { GroupKey } from '../table/groups.ts';
import { describeAnswer, describeCertainty, describeMinimizer, getResolution } from './answer.ts';
import { describeBehavior, type BehaviorReport } from './loss-properties.ts';
import { convertNanToNull, formatNumber, formatRisk } from './format.ts';
import { formatGroupKey } from './page.ts';

const DEFAULT_LOSSES = ['squared', 'absolute', 'zero_one', 'ucsd'];

export interface LossDescription {
  /** The name in the catalog; absent for a formula. */
  readonly name?: string;
  /** With the parameters in use. */
  readonly text: string;
  /** The name that a formula uses for h, where that is another. */
  readonly variable?: string;
  readonly parameters: readonly Parameter[];
  readonly behavior: BehaviorReport;
}

export interface PointReport {
  readonly h: number;
  /** Null where the loss is undefined. */
  readonly risk: number | null;
  readonly slope: number | null;
}

export interface MinimumReport
  extends
    Notes,
    Pick<Minimum, 'minimizers' | 'minimizerCount' | 'guarantee' | 'localMinima' | 'period' | 'lowerBound'> {
  readonly loss: LossDescription;
  /** The names of the minimizer and of the minimum, such as "mean" and "variance". */
  readonly center: string;
  readonly spread: string;
  /** The midpoint of the first of `minimizers`; null where there is none. */
  readonly minimizer: number | null;
  /** The minimum risk or, with no minimizer, its infimum. */
  readonly risk: number | null;
  /** The number of values. Absent for a distribution. */
  readonly count?: number;
  readonly at?: PointReport;
  readonly interval?: IntervalReport;
  readonly top?: readonly TopRow[];
  /** The minimizer as a label shows it: "17.5", "1 and 7", "no mode". */
  readonly label: string;
  readonly answer: string;
  readonly certainty: string;
  readonly unit?: string;
}

export interface CentersReport extends Notes {
  readonly centers: readonly MinimumReport[];
}

export interface ModeReport extends ModeResult {
  readonly label: string;
  readonly answer: string;
}

export type MinimizeResult = MinimumReport | CentersReport | ModeReport;

/** A group has the fields of an ungrouped result, or the `error` that kept it from having any. */
export type GroupReport<T> = { readonly key: GroupKey } & (T | { readonly error: SerializedError });

export interface GroupedReport<T> extends Notes {
  readonly groups: readonly GroupReport<T>[];
}

export function describeLoss(loss: Loss): LossDescription {
  const { name, text, variable, parameters } = loss;
  return {
    ...(name !== undefined && { name }),
    text,
    ...(variable !== undefined && { variable }),
    parameters,
    behavior: describeBehavior(loss),
  };
}

export function reportPoint(risk: Risk, h: number): PointReport {
  const value = risk.evaluate(h);
  return {
    h,
    risk: convertNanToNull(value),
    slope: Number.isFinite(value) ? convertNanToNull(risk.evaluateDerivative(h)) : null,
  };
}

export function reportMinimum(
  dataset: Dataset,
  request: MinimizeRequest & LossRequest,
  progress = ignoreProgress,
): MinimumReport {
  const risk = dataset.getRisk(request);
  const { loss } = risk;
  const minimum = addLineToRefusal(dataset.column, () => risk.minimize(progress));
  const { minimizers, minimizerCount, guarantee, localMinima, period, lowerBound } = minimum;
  const minimizer = minimizerCount > 0 ? getMidpoint(minimizers[0]) : null;
  const interval =
    request.interval === undefined
      ? undefined
      : reportInterval(dataset, { ...request, level: request.interval }, progress);
  return {
    loss: describeLoss(loss),
    center: loss.center,
    spread: loss.spread,
    minimizer,
    minimizers,
    minimizerCount,
    risk: convertNanToNull(minimum.risk),
    guarantee,
    localMinima,
    ...(period !== undefined && { period }),
    ...(lowerBound !== undefined && { lowerBound }),
    ...(dataset.sample && { count: dataset.sample.count }),
    ...(request.at !== undefined && { at: reportPoint(risk, request.at) }),
    ...(interval && { interval }),
    ...(request.top !== undefined && minimizer !== null && { top: findTopRows(dataset, risk, minimizer, request.top) }),
    label: describeMinimizer(risk, minimum),
    answer: describeAnswer(risk, minimum),
    certainty: describeCertainty(minimum),
    ...(dataset.unit !== undefined && loss.name !== undefined && loss.predicts !== 'rate' && { unit: dataset.unit }),
    ...createNotes([
      ...collectDiagnostics(dataset, loss),
      ...describeSkippedQuantile(dataset, risk),
      ...(minimizer !== null && !Number.isFinite(minimum.risk)
        ? [createDiagnostic('overflow', 'The minimum risk is finite, but too large for a double.')]
        : []),
      ...[...(interval?.warnings ?? []), ...(interval?.notes ?? [])].map((message) =>
        createDiagnostic('interval-warning', message),
      ),
    ]),
  };
}

/** Skipped cells are often timeouts, whose omission makes an upper quantile look better than it is. */
function describeSkippedQuantile(dataset: Dataset, risk: Risk): Diagnostic[] {
  const { estimand, center } = risk.loss;
  const value = estimand?.kind === 'quantile' ? computeQuantileWithSkipped(dataset, estimand.probability) : undefined;
  if (value === undefined) return [];
  const cells = formatQuantity(dataset.column!.getNumbers().skipped, 'skipped cell');
  const outcome =
    value === Infinity ? 'one of them, above every number' : formatNumber(value, getResolution(risk, value));
  return [
    createDiagnostic(
      'quantile-with-skipped',
      `With the ${cells} counted as the largest values, the ${center} is ${outcome}.`,
      { value },
    ),
  ];
}

/** The default losses side by side. */
export function reportCenters(dataset: Dataset, progress: Progress = ignoreProgress, at?: number): CentersReport {
  if (!dataset.population)
    throw new Refusal('call', 'no-data', 'Give data, a distribution, or a loss that is a formula in h alone.');
  const centers = DEFAULT_LOSSES.map((loss, index) =>
    reportMinimum(dataset, { loss, at }, (fraction) => progress((index + fraction) / DEFAULT_LOSSES.length)),
  );
  return { centers, ...createNotes(centers.flatMap(({ diagnostics }) => diagnostics)) };
}

/** The minimum under `request.loss`, or without one, the default losses side by side. */
export function minimizeDataset(
  dataset: Dataset,
  request: MinimizeRequest,
  progress?: Progress,
): MinimumReport | CentersReport {
  const { loss } = request;
  if (loss !== undefined) return reportMinimum(dataset, { ...request, loss }, progress);
  const option = (['set', 'interval', 'top'] as const).find((name) => request[name] !== undefined);
  if (option) {
    const detail = 'needs a loss, such as huber.';
    throw new Refusal('call', 'invalid-option', `\`${option}\` ${detail}`, { parameters: { option, detail } });
  }
  return reportCenters(dataset, progress, request.at);
}

/** `minimize` on a table: on numbers or text, over the filtered rows or in each group. */
export function minimizeTable(
  analyzer: TableAnalyzer,
  request: MinimizeRequest,
  progress = ignoreProgress,
): MinimizeResult | GroupedReport<MinimizeResult> {
  if (isTextMode(analyzer, request)) {
    const columns = [
      analyzer.findColumn(request.column!),
      ...toList(request.weights).map((selector) => analyzer.selectColumn(selector)),
    ];
    const { all, groups, diagnostics } = analyzer.queryRows(columns, request);
    const whole = reportModes(all, diagnostics);
    return groups ? reportGroups(groups, (group) => reportModes(group, []), whole.diagnostics, progress) : whole;
  }
  const columns = analyzer.selectDataColumns(request);
  const [column] = columns;
  const dataset = analyzer.getDataset({ ...request, column: request.column ?? column.position });
  if (toList(request.by).length === 0) return addLineNumbers([minimizeDataset(dataset, request, progress)], column)[0];
  const { groups, diagnostics } = reportGroups(
    analyzer.queryRows(columns, request).groups!,
    (group) => minimizeDataset(analyzer.createSubsetDataset(group), request),
    dataset.diagnostics,
    progress,
  );
  return {
    groups: addLineNumbers(groups, column),
    ...createNotes([...diagnostics, ...summarizeIntervalWarnings(groups)]),
  };
}

/** A table of groups does not show each group's notes, and a doubtful interval must not pass unmarked. */
export function summarizeIntervalWarnings(groups: readonly GroupReport<MinimizeResult>[]): Diagnostic[] {
  const warned = groups.flatMap((group) =>
    'interval' in group && group.interval?.warnings.length
      ? [{ key: group.key, warning: group.interval.warnings[0] }]
      : [],
  );
  return warned.slice(0, 1).map(({ key, warning }) => {
    const opening = `The interval has a warning in ${formatQuantity(warned.length, 'group')}.`;
    return createDiagnostic(
      'interval-warning',
      `${opening} For ${formatGroupKey(key).map(quoteText).join(', ')}: ${warning}`,
      { count: warned.length },
    );
  });
}

/** Runs `report` on each group. A data error in one group leaves the others standing, unless all fail. */
export function reportGroups<Group extends { readonly key: GroupKey }, T>(
  groups: readonly Group[],
  report: (group: Group) => T,
  diagnostics: readonly Diagnostic[],
  progress: Progress,
): GroupedReport<T> {
  const errors: SerializedError[] = [];
  const reports = groups.map((group, index): GroupReport<T> => {
    progress(index / groups.length);
    const { value, error } = catchRefusal(() => report(group));
    if (!error) return { key: group.key, ...value };
    if (error.blame === 'call' || errors.push(error) === groups.length) throw deserializeError(error);
    return { key: group.key, error };
  });
  const failures = errors
    .slice(0, 1)
    .map(({ message }) =>
      createDiagnostic(
        'groups-refused',
        `No result for ${formatQuantity(errors.length, 'group')}. The first: ${message}`,
        { count: errors.length },
      ),
    );
  return { groups: reports, ...createNotes([...diagnostics, ...failures]) };
}

function isTextMode(analyzer: TableAnalyzer, { column, loss }: MinimizeRequest): boolean {
  if (column === undefined || analyzer.findColumn(column).getNumbers().error?.code !== 'not-numeric') return false;
  if (loss === undefined) return catchRefusal(() => analyzer.selectColumn(column)).error !== undefined;
  return catchRefusal(() => resolveLoss(loss, undefined)).value?.estimand?.kind === 'mode';
}

function reportModes({ columns: [column, weights] }: RowSubset, diagnostics: readonly Diagnostic[]): ModeReport {
  const result = findModes(column, weights, diagnostics);
  const label = formatList(result.modes.slice(0, 3).map(quoteText), result.minimizerCount);
  const opening =
    result.minimizerCount === 1 ? 'The mode is' : `${formatCount(result.minimizerCount)} values tie for the mode:`;
  return {
    ...result,
    label,
    answer: `${opening} ${label}. The fraction of other values is ${formatRisk(result.risk)}.`,
  };
}
