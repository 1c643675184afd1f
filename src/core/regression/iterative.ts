import { Refusal } from '../../common/refusal.ts';
import type { Guarantee, Loss } from '../loss.ts';
import type { Coordinates } from './model.ts';
import {
  checkUniqueness,
  evaluateObjective,
  minimizeByNewton,
  minimizeBySmoothing,
  type NewtonProblem,
  type NewtonResult,
  type SmoothingCache,
} from './newton.ts';
import type { RobustFit, SEstimate } from './robust.ts';

/** A minimum in solver coordinates. */
export interface SolverResult {
  readonly solution: Float64Array;
  readonly risk: number;
  readonly guarantee: Guarantee;
  /** Null where it is not known. */
  readonly isUnique: boolean | null;
  /** A lower risk that another start reached by following outliers. */
  readonly lowerRisk?: number;
}

/** The starts that the losses of one data set share. Each is computed on first use. */
export interface Starts {
  readonly leastSquares: Float64Array;
  readonly getMedianFit: () => RobustFit;
  readonly getSEstimate: () => SEstimate;
  /** The best constant prediction under the loss, where there is one. */
  readonly getConstant: () => number | undefined;
}

const SEARCH_ROW_COUNT = 2000;
const EXTRA_START_COUNT = 8;

export function createNewtonProblem({ design, offset, penalty }: Coordinates, loss: Loss, unit: number): NewtonProblem {
  const { zeroAtValue, neverNegative } = loss.getProperties();
  return {
    design,
    offset,
    penalty,
    loss,
    unit,
    isResidualLoss: loss.isShiftInvariant,
    attainsMinimum: zeroAtValue && neverNegative,
  };
}

function minimizeFrom(
  problem: NewtonProblem,
  loss: Loss,
  start: Float64Array,
  cache?: SmoothingCache,
): NewtonResult & { isSmoothed: boolean } {
  const { convex, differentiable } = loss.getProperties();
  const direct =
    convex && !differentiable ? undefined : minimizeByNewton({ ...problem, stallsAtCorner: !differentiable }, start);
  if (direct && direct.termination !== 'stalled') return { ...direct, isSmoothed: false };
  const smoothed = minimizeBySmoothing(problem, direct?.solution ?? start, cache);
  const isNoWorse = !direct || smoothed.objective <= direct.objective + 1e-9 * Math.abs(direct.objective);
  return isNoWorse ? { ...smoothed, isSmoothed: true } : { ...direct, isSmoothed: false };
}

function requireMinimum({ termination, objective }: NewtonResult, loss: Loss): void {
  if (termination === 'diverged') {
    throw new Refusal(
      'data',
      'no-minimum',
      `No coefficients minimize ${loss.text}: the risk keeps decreasing as they grow, as it does when the predictors separate two classes. A ridge penalty bounds them.`,
    );
  }
  if (Number.isFinite(objective) && !(termination === 'stalled' && loss.domain)) return;
  const requirement = loss.domain
    ? `needs predictions between ${loss.domain.low} and ${loss.domain.high}`
    : 'is not finite at any start';
  throw new Refusal(
    'data',
    'prediction-out-of-domain',
    `${loss.text} ${requirement}, and a linear prediction cannot stay inside its domain on these rows. Transform h inside a formula, as logistic regression does: log(1 + exp(h)) - y*h.`,
  );
}

/** The starts for a loss whose h need not be in the unit of y, best first. */
function listGeneralStarts(problem: NewtonProblem, starts: Starts): Float64Array[] {
  const { design, offset } = problem;
  const createConstant = (h: number): Float64Array => new Float64Array(design.columnCount).fill(h - offset, 0, 1);
  const constants = [starts.getConstant() ?? 0, 1].map(createConstant);
  return sortByObjective(problem, [...constants, starts.leastSquares, starts.getMedianFit().solution]);
}

function sortByObjective(problem: NewtonProblem, solutions: readonly Float64Array[]): Float64Array[] {
  return solutions
    .map((solution) => evaluateObjective(problem, solution))
    .sort(
      (left, right) =>
        Number(!Number.isFinite(left.objective)) - Number(!Number.isFinite(right.objective)) ||
        left.objective - right.objective,
    )
    .map(({ solution }) => solution);
}

/** The typical distance from a prediction to the h that its own row would choose. */
function estimateUnit(loss: Loss, starts: Starts): number {
  const { zeroAtValue, neverNegative } = loss.getProperties();
  return loss.isShiftInvariant || (zeroAtValue && neverNegative)
    ? starts.getMedianFit().scale
    : Math.abs(starts.getConstant() ?? 0) || 1;
}

export function solveConvex(coordinates: Coordinates, loss: Loss, starts: Starts): SolverResult {
  const problem = createNewtonProblem(coordinates, loss, estimateUnit(loss, starts));
  const isNearMedian = loss.getProperties().outliers === 'linear';
  const [start] = loss.isShiftInvariant
    ? [isNearMedian ? starts.getMedianFit().solution : starts.leastSquares]
    : listGeneralStarts(problem, starts);
  const result = minimizeFrom(problem, loss, start);
  requireMinimum(result, loss);
  const isProven = loss.isProvenConvex && result.termination === 'converged';
  const isStrictlyConvex = loss.shape.kind === 'smooth-convex' && loss.shape.linearBeyond === undefined;
  return {
    ...result,
    guarantee: !isProven ? 'searched' : result.isSmoothed ? 'certified' : 'exact',
    isUnique: isStrictlyConvex || (isProven && !result.isSmoothed ? checkUniqueness(problem, result) : null),
  };
}

/**
 * A local minimum. A loss that discounts outliers starts from the S-estimate, as an MM-estimator does, because its global
 * minimum may follow leverage points. Any other loss takes the lowest minimum of several starts.
 */
export function solveNonconvex(coordinates: Coordinates, loss: Loss, starts: Starts): SolverResult {
  const { outliers } = loss.getProperties();
  const estimate = loss.isShiftInvariant ? starts.getSEstimate() : undefined;
  const problem = createNewtonProblem(
    coordinates,
    loss,
    estimate ? Math.max(estimate.scale, 1e-6 * starts.getMedianFit().scale) : estimateUnit(loss, starts),
  );
  const search = {
    ...problem,
    design: problem.design.drawSubsample(Math.max(SEARCH_ROW_COUNT, 10 * problem.design.columnCount)),
  };
  // A loss that reaches a quarter of its bound within one residual scale rejects outliers at least as the S-estimate does.
  const isNarrow =
    estimate && outliers === 'bounded' && loss.value(0, estimate.scale) >= loss.value(0, 1e9 * estimate.scale) / 4;
  const keepsRobustStart = estimate && !isNarrow && (outliers === 'bounded' || outliers === 'sublinear');
  const otherStarts = estimate
    ? [
        starts.leastSquares,
        ...(keepsRobustStart ? [] : sortByObjective(search, estimate.candidates).slice(0, EXTRA_START_COUNT)),
      ]
    : listGeneralStarts(search, starts);
  const cache: SmoothingCache = new Map();
  const minima = [...(estimate ? [estimate.solution] : []), ...otherStarts].map((start) =>
    minimizeFrom(search, loss, start, cache),
  );
  const lowest = minima.reduce((best, next) =>
    next.objective < best.objective - 1e-9 * Math.abs(best.objective) || Number.isNaN(best.objective) ? next : best,
  );
  // A gain that comes from the penalty alone is not due to outliers.
  const chosen = keepsRobustStart && lowest.risk < minima[0].risk ? minima[0] : lowest;
  const result = search.design === problem.design ? chosen : minimizeFrom(problem, loss, chosen.solution);
  requireMinimum(result, loss);
  const alternative = chosen === lowest ? undefined : evaluateObjective(problem, lowest.solution);
  return {
    ...result,
    guarantee: 'searched',
    isUnique: null,
    ...(alternative && alternative.objective < result.objective && { lowerRisk: alternative.risk }),
  };
}
