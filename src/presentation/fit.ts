import { describeAssumptions, selectModel, type FitRequest, type ModelDataset } from '../analysis/fit.ts';
import { encodeRow } from '../analysis/predictors.ts';
import type { TableAnalyzer } from '../analysis/table-analyzer.ts';
import { createDiagnostic, createNotes, type Notes } from '../common/diagnostic.ts';
import { ignoreProgress, type Progress } from '../common/progress.ts';
import type { Guarantee, Loss } from '../core/loss.ts';
import { computeIntervals, type RegressionIntervals } from '../core/regression/intervals.ts';
import { getCoefficientNames } from '../core/regression/model.ts';
import type { LinearFit } from '../core/regression/regression.ts';
import { DEFAULT_SEED } from '../core/simulation/names.ts';
import type { Interval } from '../numeric/interval.ts';
import { computeDot, createIdentity } from '../numeric/linear-algebra.ts';
import { convertNanToNull, formatNumber, formatRisk } from './format.ts';
import { describeLoss, reportGroups, type GroupedReport, type LossDescription } from './minimize.ts';

export interface CoefficientInterval extends Interval {
  readonly level: number;
  readonly method: 'sandwich' | 'bootstrap';
}

export interface Coefficient {
  readonly name: string;
  readonly value: number;
  /** On request, where the data can give one. */
  readonly interval?: CoefficientInterval;
}

export interface FitReport extends Notes {
  readonly loss: LossDescription;
  /** The name of the column that is predicted. */
  readonly response: string;
  /** The intercept first. */
  readonly coefficients: readonly Coefficient[];
  /** The number of rows used. */
  readonly count: number;
  /** The mean loss, without the ridge penalty. */
  readonly risk: number;
  readonly penalty?: number;
  /** The risk of the best constant under the same loss. */
  readonly constantRisk: number | null;
  /** 1 − `risk` / `constantRisk`, under squared loss. */
  readonly rSquared?: number;
  /** Pearson's r, under squared loss with an intercept, one further coefficient and no penalty. */
  readonly correlation?: number;
  readonly guarantee: Guarantee;
  /** Whether no other coefficients have the same risk; null where that is not known. */
  readonly unique: boolean | null;
  readonly prediction?: number;
  /** The confidence interval of `prediction` itself, not a range for a new value. */
  readonly predictionInterval?: CoefficientInterval;
  readonly equation: string;
  readonly certainty: string;
}

export const DEFAULT_FIT_LOSS = 'squared';

const NO_INTERVAL_MESSAGES: Record<NonNullable<RegressionIntervals['reason']>, string> = {
  'extreme-rows':
    'There are no confidence intervals under this loss: the fit depends on the few most extreme rows alone.',
  'too-few-rows': 'There are no confidence intervals: too few rows lie on one side of the fit to estimate its error.',
  'flat-risk': 'There are no confidence intervals: the risk has no curvature in some direction at the fit.',
};

/** Enough digits that rounding the coefficients moves no prediction by more than about 1% of the response's spread. */
export function formatCoefficients({ regression }: ModelDataset, coefficients: ArrayLike<number>): string[] {
  const spread = regression.getSample().estimateScale();
  return regression
    .getModel()
    .design.columns.map(({ center, scale }, index) =>
      formatNumber(coefficients[index], spread / (Math.abs(center) + 1 / scale)),
    );
}

/** @example 'salary = 52000 + 3100·years − 800·[team=b]' */
export function formatEquation(
  dataset: ModelDataset,
  coefficients: ArrayLike<number>,
  left = dataset.response.name,
): string {
  const { predictors, hasIntercept } = dataset.regression.data;
  const factors = predictors.map(({ name, values }) => {
    if (!(values instanceof Float64Array)) return `·[${name}]`;
    return /^[\p{L}_][\p{L}\d_.^]*(\([^()]*\))?$/u.test(name) ? `·${name}` : `·(${name})`;
  });
  const terms = formatCoefficients(dataset, coefficients).map((text, index) => {
    const factor = factors[index - Number(hasIntercept)] ?? '';
    return (index === 0 ? text : text.startsWith('-') ? ` − ${text.slice(1)}` : ` + ${text}`) + factor;
  });
  return `${left} = ${terms.join('')}`;
}

function describeFitCertainty({ guarantee, isUnique, loss }: LinearFit): string {
  const uniqueness = isUnique === false ? ' It is not unique: other coefficients have the same risk.' : '';
  if (guarantee === 'exact') return `Exact: it satisfies the optimality condition.${uniqueness}`;
  if (guarantee === 'certified')
    return `Certified: the loss is convex, and its gradient vanishes to about nine digits.${uniqueness}`;
  const start =
    loss.isShiftInvariant && !loss.getProperties().convex ? 'from a high-breakdown start' : 'that a local search found';
  return `Searched: a minimum ${start}, with no proof that it is the global one.`;
}

export function reportFit(dataset: ModelDataset, request: FitRequest, progress: Progress = ignoreProgress): FitReport {
  const { regression } = dataset;
  const { data, ridge } = regression;
  const { interval: level, seed = DEFAULT_SEED } = request;
  const row =
    request.predict &&
    Float64Array.from([...(data.hasIntercept ? [1] : []), ...encodeRow(dataset.terms, request.predict)]);
  return regression.trackProgress(progress, () => {
    const fit = dataset.getFit({ loss: request.loss ?? DEFAULT_FIT_LOSS, set: request.set });
    const { loss, coefficients, risk, lowerRisk } = fit;
    const inference =
      level === undefined
        ? undefined
        : computeIntervals(
            regression,
            fit,
            [...createIdentity(coefficients.length), ...(row ? [row] : [])],
            level,
            seed,
          );
    const intervals = inference?.intervals?.map((interval) => ({
      ...interval,
      level: level!,
      method: inference.method,
    }));
    const constantRisk = regression.minimizeConstant(loss).risk;
    const slopes = coefficients.subarray(Number(data.hasIntercept));
    const isLeastSquares =
      loss.shape.kind === 'quadratic' && !loss.shape.getWeight && constantRisk > 0 && constantRisk < Infinity;
    const rSquared = data.hasIntercept ? Math.max(1 - risk / constantRisk, 0) : 1 - risk / constantRisk;
    const hasCorrelation = isLeastSquares && data.hasIntercept && slopes.length === 1 && ridge === 0;
    const diagnostics = [...dataset.diagnostics, ...describeAssumptions(loss)];
    if (inference?.reason)
      diagnostics.push(
        createDiagnostic('no-interval', NO_INTERVAL_MESSAGES[inference.reason], { reason: inference.reason }),
      );
    if (intervals?.some(({ high }) => high === Infinity))
      diagnostics.push(
        createDiagnostic(
          'unbounded-interval',
          'An interval is unbounded because a single row determines its coefficient.',
        ),
      );
    if (lowerRisk !== undefined) {
      const message = `A start from least squares reaches the lower risk ${formatRisk(lowerRisk)}, with a fit that is less resistant to outliers.`;
      diagnostics.push(createDiagnostic('lower-risk-elsewhere', message, { risk: lowerRisk }));
    }
    return {
      loss: describeLoss(loss),
      response: dataset.response.name,
      coefficients: getCoefficientNames(data).map((name, index) => ({
        name,
        value: coefficients[index],
        ...(intervals && { interval: intervals[index] }),
      })),
      count: data.response.length,
      risk,
      ...(ridge > 0 && { penalty: ridge * computeDot(slopes, slopes) }),
      constantRisk: convertNanToNull(constantRisk),
      ...(isLeastSquares && { rSquared }),
      ...(hasCorrelation && { correlation: Math.sign(slopes[0]) * Math.sqrt(rSquared) }),
      guarantee: fit.guarantee,
      unique: fit.isUnique,
      ...(row && {
        prediction: computeDot(row, coefficients),
        ...(intervals && { predictionInterval: intervals.at(-1) }),
      }),
      // Under a likelihood, such as a logistic one, h is not a value of the response.
      equation: formatEquation(dataset, coefficients, predictsResponse(loss) ? undefined : 'h'),
      certainty: describeFitCertainty(fit),
      ...createNotes(diagnostics),
    };
  });
}

/** Whether h is on the scale of y, so that a prediction can be drawn among the data. */
export function predictsResponse(loss: Loss): boolean {
  return loss.name === undefined ? loss.isShiftInvariant || loss.getProperties().zeroAtValue : loss.predicts !== 'rate';
}

/** `fit` on a table: over the filtered rows, or in each group. */
export function fitTable(
  analyzer: TableAnalyzer,
  request: FitRequest,
  progress: Progress = ignoreProgress,
): FitReport | GroupedReport<FitReport> {
  const { dataset, groups } = selectModel(analyzer, request);
  if (!groups) return reportFit(dataset, request, progress);
  let startedCount = 0;
  return reportGroups(
    groups,
    ({ createDataset }) => {
      const index = startedCount++;
      return reportFit(createDataset(), request, (fraction) => progress((index + fraction) / groups.length));
    },
    dataset.diagnostics,
    progress,
  );
}
