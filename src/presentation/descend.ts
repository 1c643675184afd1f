import type { Dataset } from '../analysis/dataset.ts';
import {
  descendConstant,
  descendFunction,
  descendModel,
  type DescentRequest,
  type VectorDescent,
} from '../analysis/descent.ts';
import { describeAssumptions, selectModel, type ModelDataset } from '../analysis/fit.ts';
import { collectDiagnostics } from '../analysis/minimum.ts';
import { toList } from '../analysis/request.ts';
import type { TableAnalyzer } from '../analysis/table-analyzer.ts';
import { createDiagnostic, createNotes, type Diagnostic, type Notes } from '../common/diagnostic.ts';
import { formatCount, formatList } from '../common/messages.ts';
import { ignoreProgress, type Progress } from '../common/progress.ts';
import { unwrapResult } from '../common/refusal.ts';
import { FULLY_RECORDED_STEP_COUNT } from '../core/descent/descend.ts';
import type { Descent, DescentSettings, Point, Termination } from '../core/descent/objective.ts';
import type { Parameter } from '../core/loss.ts';
import { getMidpoint } from '../numeric/interval.ts';
import { describeMinimizer, getResolution } from './answer.ts';
import { convertNanToNull, formatNumber, formatRisk } from './format.ts';
import { describeLoss, reportGroups, type GroupedReport, type LossDescription, type PointReport } from './minimize.ts';
import { describeVerdict } from './verdict.ts';

interface StepFields {
  /** From 0, the start. Long runs are thinned after the first thousand, so it may skip. */
  readonly i: number;
  /** The learning rate that led here. */
  readonly rate: number;
}

export interface StepReport extends StepFields, PointReport {}

export interface VectorStepReport extends StepFields {
  readonly point: readonly number[];
  /** Null where the function is undefined. */
  readonly risk: number | null;
  /** The gradient that the next step follows: under `batch`, that of its minibatch. */
  readonly gradient: readonly (number | null)[];
}

interface DescentFields extends DescentSettings, Notes {
  readonly stop: Termination['stop'];
  /** Why it stalled or diverged. */
  readonly cause?: Extract<Termination, { cause: unknown }>['cause'];
  /** The termination in words. */
  readonly verdict: string;
}

export interface DescentReport extends DescentFields {
  readonly loss: LossDescription;
  readonly start: number;
  readonly steps: readonly StepReport[];
  /** The last point. */
  readonly h: number;
  /** True only where it converged to a global minimizer. */
  readonly global: boolean;
  /** The global minimizer; null where there is none. */
  readonly minimizer: number | null;
}

export interface VectorDescentReport extends DescentFields {
  readonly loss: Pick<LossDescription, 'name' | 'text' | 'parameters'>;
  /** The names of the entries of each point. */
  readonly variables: readonly string[];
  readonly start: readonly number[];
  readonly steps: readonly VectorStepReport[];
  /** The last point. */
  readonly point: readonly number[];
  /** Whether it converged to a global minimizer; null at a minimum that may or may not be one. */
  readonly global: boolean | null;
  /** For a linear model, the coefficients that `fit` gives. */
  readonly minimizer: readonly number[] | null;
  /** The number of rows, for a linear model. */
  readonly count?: number;
}

function reportTermination(
  { settings, steps, termination }: Descent,
  diagnostics: readonly Diagnostic[],
): Omit<DescentFields, 'verdict'> {
  const isThinned = steps[steps.length - 1].i >= steps.length;
  const thinning = createDiagnostic(
    'steps-thinned',
    `After the first ${formatCount(FULLY_RECORDED_STEP_COUNT)} steps, only some are listed.`,
  );
  return {
    ...settings,
    stop: termination.stop,
    ...('cause' in termination && { cause: termination.cause }),
    ...createNotes([...diagnostics, ...(isThinned ? [thinning] : [])]),
  };
}

/** Descent on a constant prediction h. */
export function reportDescent(
  dataset: Dataset,
  request: DescentRequest,
  progress: Progress = ignoreProgress,
): DescentReport {
  const descent = descendConstant(dataset, request, progress);
  const risk = dataset.getRisk(request);
  const minimum = risk.minimize();
  const { termination } = descent;
  const steps = descent.steps.map(({ i, point, risk: value, gradient, rate }) => ({
    i,
    h: point[0],
    risk: convertNanToNull(value),
    slope: convertNanToNull(gradient[0]),
    rate,
  }));
  const { h } = steps[steps.length - 1];
  const resolution = getResolution(risk, h);
  return {
    loss: describeLoss(risk.loss),
    start: steps[0].h,
    steps,
    h,
    global: termination.stop === 'converged' && termination.isGlobal === true,
    minimizer: minimum.minimizers.map(getMidpoint).at(0) ?? null,
    verdict: describeVerdict(descent, {
      subject: risk.loss.variable ?? 'h',
      formatPoint: ([value]) => formatNumber(value, resolution),
      globalMinimum:
        minimum.reason ??
        `The global minimum is at ${describeMinimizer(risk, minimum)}, where the risk is ${formatRisk(minimum.risk)}.`,
    }),
    ...reportTermination(descent, collectDiagnostics(dataset, risk.loss)),
  };
}

function reportVectorDescent(
  descent: VectorDescent,
  loss: VectorDescentReport['loss'],
  diagnostics: readonly Diagnostic[],
  advice?: string,
): VectorDescentReport {
  const { steps, termination, variables, objective } = descent;
  const { point } = steps[steps.length - 1];
  const minimizer = objective.minimum.findNearest(point);
  const formatPoint = (values: Point): string =>
    // Within the tolerance of 0, the digits of a coordinate say nothing.
    `(${formatList(
      values
        .slice(0, 6)
        .map((value) => formatNumber(!minimizer && Math.abs(value) < 1e-7 * objective.scale ? 0 : value)),
      values.length,
    )})`;
  const kind = objective.minimum.isProven ? 'global minimum' : 'minimum that fit finds';
  return {
    loss,
    variables,
    start: steps[0].point,
    steps: steps.map((step) => ({
      ...step,
      risk: convertNanToNull(step.risk),
      gradient: step.gradient.map(convertNanToNull),
    })),
    point,
    global: termination.stop === 'converged' && termination.isGlobal,
    minimizer: minimizer ?? null,
    verdict: describeVerdict(descent, {
      subject: `(${formatList(variables.slice(0, 6), variables.length)})`,
      formatPoint,
      globalMinimum:
        minimizer &&
        `The ${kind} is at ${formatPoint(minimizer)}, where the risk is ${formatRisk(objective.minimum.risk)}.`,
      advice,
    }),
    ...reportTermination(descent, diagnostics),
  };
}

/** Descent on a typed function of several variables. */
export function reportFunctionDescent(
  request: DescentRequest,
  progress: Progress = ignoreProgress,
): VectorDescentReport {
  const parameters = Object.entries(request.set ?? {}).map(([name, value]): Parameter => ({
    name,
    value,
    meaning: 'a parameter of the formula',
    kind: 'number',
    origin: 'given',
  }));
  return reportVectorDescent(descendFunction(request, progress), { text: request.loss.trim(), parameters }, []);
}

/** Descent on the coefficients of a linear model. */
export function reportModelDescent(
  dataset: ModelDataset,
  request: DescentRequest,
  progress: Progress = ignoreProgress,
): VectorDescentReport {
  const descent = descendModel(dataset, request, progress);
  const loss = dataset.getLoss(request);
  const { design } = dataset.regression.getModel();
  const magnitudes = design.columns.map(({ center, scale }) => Math.abs(center) + 1 / scale);
  const isIllScaled = Math.max(...magnitudes) * Math.max(...design.columns.map(({ scale }) => scale)) > 30;
  const advice = isIllScaled ? 'Descent is faster on predictors with a mean near 0 and a spread near 1.' : undefined;
  return {
    ...reportVectorDescent(descent, describeLoss(loss), [...dataset.diagnostics, ...describeAssumptions(loss)], advice),
    count: design.rowCount,
  };
}

export type AnyDescentReport = DescentReport | VectorDescentReport;

/** `descend` on a table: on a constant or a linear model, over the filtered rows or in each group. */
export function descendTable(
  analyzer: TableAnalyzer,
  request: DescentRequest,
  progress: Progress = ignoreProgress,
): AnyDescentReport | GroupedReport<AnyDescentReport> {
  if (toList(request.predictor).length > 0) {
    const { dataset, groups } = selectModel(analyzer, request);
    return groups
      ? reportGroups(
          groups,
          ({ createDataset }) => reportModelDescent(createDataset(), request),
          dataset.diagnostics,
          progress,
        )
      : reportModelDescent(dataset, request, progress);
  }
  const dataset = analyzer.getDataset({
    ...request,
    column: request.column ?? analyzer.selectDataColumns(request)[0].position,
  });
  if (toList(request.by).length === 0) return reportDescent(dataset, request, progress);
  return reportGroups(
    analyzer.getGroupDatasets(request),
    (group) => reportDescent(unwrapResult(group.dataset), request),
    dataset.diagnostics,
    progress,
  );
}
