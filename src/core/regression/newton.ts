import {
  addDots,
  addMatrices,
  addScaled,
  combineVectors,
  computeDot,
  computeNorm,
  createIdentity,
  createMatrix,
  factorCholesky,
  multiplyVector,
  solveFactored,
  type Matrix,
} from '../../numeric/linear-algebra.ts';
import { findRoot } from '../../numeric/root.ts';
import { CompensatedSum } from '../../numeric/sum.ts';
import type { LossFunction } from '../loss.ts';
import { createSeededRandom } from '../simulation/random.ts';
import { addToGram, BLOCK_SIZE } from './design.ts';
import type { Coordinates } from './model.ts';

/** The loss of one row as a function of its prediction. */
export type PointwiseLoss = Pick<LossFunction, 'value' | 'derivative'>;

export interface NewtonProblem extends Pick<Coordinates, 'design' | 'offset' | 'penalty'> {
  readonly loss: PointwiseLoss;
  /** Whether the loss depends on y − h alone, so that both can be measured from `offset` without losing digits. */
  readonly isResidualLoss: boolean;
  /** A typical change of a prediction, which sets the finite differences and the tolerances. */
  readonly unit: number;
  /** Whether each row's loss has a minimum in h. If not, the coefficients may diverge while the risk converges. */
  readonly attainsMinimum: boolean;
  /** If positive, the loss is averaged over h ± `bandwidth`, which rounds its corners. */
  readonly bandwidth?: number;
  /** Whether the result is only a start for more rows, so that it needs few digits. */
  readonly isPilot?: boolean;
  /** Whether to stall at the first line search that ends on a corner, from where Newton's method would converge slowly. */
  readonly stallsAtCorner?: boolean;
}

export interface Evaluation {
  readonly solution: Float64Array;
  /** The mean loss, not smoothed. */
  readonly risk: number;
  /** The risk plus the penalty. */
  readonly objective: number;
  readonly gradient: Float64Array;
  /** The mean of |∂L/∂h|, against which the gradient is small or not. */
  readonly derivativeMagnitude: number;
  /** The upper triangle of the Hessian times `unit`, which keeps it within the range of the gradient. */
  readonly hessian?: Matrix;
}

export interface NewtonResult extends Evaluation {
  readonly termination: 'converged' | 'diverged' | 'stalled';
}

const GRADIENT_TOLERANCE = 1e-11;
/** On this many rows, the last Newton step is taken without another pass, from a gradient within the looser tolerance. */
const LARGE_ROW_COUNT = 50_000;
const LOOSE_GRADIENT_TOLERANCE = 1e-7;
const SUBSAMPLE_ROW_COUNT = 10_000;

/** The derivative of the loss averaged over h ± `bandwidth`. */
function createSmoothedDerivative(
  { value, derivative }: PointwiseLoss,
  bandwidth: number,
): PointwiseLoss['derivative'] {
  return (h, y) => {
    const [left, right] = [derivative(h - bandwidth, y), derivative(h + bandwidth, y)];
    // Away from a corner, the difference of two values would only add roundoff.
    if (Math.abs(right - left) <= 1e-4 * Math.abs(left)) return (left + right) / 2;
    return (value(h + bandwidth, y) - value(h - bandwidth, y)) / (h + bandwidth - (h - bandwidth));
  };
}

/** Fills `derivatives`, and returns the weighted sum of the losses. */
function evaluateRows(
  value: PointwiseLoss['value'],
  derivative: PointwiseLoss['derivative'],
  predictions: Float64Array,
  values: Float64Array,
  derivatives: Float64Array,
  weights: Float64Array | undefined,
  count: number,
): number {
  let sum = 0;
  for (let index = 0; index < count; index++) {
    derivatives[index] = derivative(predictions[index], values[index]);
    sum += (weights ? weights[index] : 1) * value(predictions[index], values[index]);
  }
  return sum;
}

/** One pass over the rows. The curvature is a difference of derivatives, so a loss needs no second derivative. */
export function evaluateObjective(
  problem: NewtonProblem,
  solution: Float64Array,
  curvatureKind?: 'right-side' | 'smaller-side',
): Evaluation {
  const { design, penalty, loss, unit, bandwidth = 0 } = problem;
  const { response, weights, totalWeight, columnCount } = design;
  const { value, derivative } = loss;
  const slope = bandwidth > 0 ? createSmoothedDerivative(loss, bandwidth) : derivative;
  const [responseShift, predictionShift] = problem.isResidualLoss ? [problem.offset, 0] : [0, problem.offset];
  const [predictions, values, derivatives, curvatures, ...buffers] = createMatrix(
    curvatureKind ? 7 : 3,
    Math.min(BLOCK_SIZE, design.rowCount),
  );
  const sums = new Float64Array(columnCount);
  const gram = curvatureKind ? createMatrix(columnCount) : undefined;
  const total = new CompensatedSum();
  let totalMagnitude = 0;
  design.scan((columns, start, count) => {
    combineVectors(columns, solution, predictions, count);
    for (let index = 0; index < count; index++) {
      predictions[index] += predictionShift;
      values[index] = response[start + index] - responseShift;
    }
    const blockWeights = weights?.subarray(start, start + count);
    total.add(evaluateRows(value, slope, predictions, values, derivatives, blockWeights, count));
    for (let index = 0; gram && index < count; index++) {
      const h = predictions[index];
      const step = bandwidth || 1e-7 * unit + 1e-12 * Math.abs(h);
      let change = derivative(h + step, values[index]) - derivatives[index];
      if (bandwidth) change = (change + derivatives[index] - derivative(h - step, values[index])) / 2;
      else if (curvatureKind === 'smaller-side')
        change = Math.min(change, derivatives[index] - derivative(h - step, values[index]));
      curvatures[index] = Number.isFinite(change)
        ? (blockWeights ? blockWeights[index] : 1) * change * (unit / step)
        : 0;
    }
    let magnitude = 0;
    for (let index = 0; index < count; index++)
      magnitude += Math.abs(blockWeights ? (derivatives[index] *= blockWeights[index]) : derivatives[index]);
    totalMagnitude += magnitude;
    addDots(sums, derivatives, columns, count);
    if (gram) addToGram(gram, columns, count, curvatures, buffers);
  });
  const risk = total.total / totalWeight;
  const gradient = penalty ? multiplyVector(penalty, solution) : new Float64Array(columnCount);
  const objective = risk + computeDot(gradient, solution) / 2;
  addScaled(gradient, 1 / totalWeight, sums);
  const meanGram = gram?.map((row) => row.map((sum) => sum / totalWeight));
  const hessian = meanGram && penalty ? addMatrices(meanGram, unit, penalty) : meanGram;
  return { solution, risk, objective, gradient, derivativeMagnitude: totalMagnitude / totalWeight, hessian };
}

/** Factors the Hessian plus the smallest multiple of the identity, from a geometric grid, that is positive definite. */
function factorDamped(hessian: Matrix, typicalCurvature: number): Matrix | undefined {
  const identity = createIdentity(hessian.length);
  for (let damping = 1e-10 * typicalCurvature; damping > 0 && damping < Infinity; damping *= 10) {
    const { factor, failedIndex } = factorCholesky(addMatrices(hessian, damping, identity), 1e-14);
    if (failedIndex === undefined) return factor;
  }
  return undefined;
}

/** A point along `direction` where the objective is no higher and its slope has fallen to a fraction. */
function searchLine(
  problem: NewtonProblem,
  from: Evaluation,
  direction: Float64Array,
  needsHessian: boolean,
): Evaluation & { isAtCorner: boolean } {
  const length = computeNorm(direction);
  const unitDirection = direction.map((value) => value / length);
  const initialSlope = computeDot(from.gradient, unitDirection);
  // Smoothing changes the objective by about this much.
  const maxObjective =
    from.objective + 1e-12 * Math.abs(from.objective) + (problem.bandwidth ?? 0) * from.derivativeMagnitude;
  let best = from;
  let evaluationCount = 0;
  const maxEvaluationCount = problem.stallsAtCorner ? 16 : 80;
  /** 0 ends the search, and Infinity stands for any point that is too far. */
  const getSlope = (step: number): number => {
    if (++evaluationCount > maxEvaluationCount) return 0;
    const solution = from.solution.map((value, index) => value + step * direction[index]);
    const trial = evaluateObjective(
      problem,
      solution,
      needsHessian && evaluationCount === 1 ? 'right-side' : undefined,
    );
    const slope = computeDot(trial.gradient, unitDirection);
    if (!(trial.objective <= maxObjective) || !Number.isFinite(slope)) return slope > 0 ? slope : Infinity;
    const isAccepted = Math.abs(slope) <= 0.2 * Math.abs(initialSlope);
    if (isAccepted || slope < 0) best = trial;
    return isAccepted ? 0 : slope;
  };
  let [low, lowSlope] = [0, initialSlope];
  // A nearly singular Hessian must not send the first trial out of the current basin.
  let high = Math.min(1, (10 * (problem.unit + (problem.attainsMinimum ? 0 : computeNorm(from.solution)))) / length);
  let highSlope = getSlope(high);
  while (highSlope < 0) {
    [low, lowSlope, high] = [high, highSlope, 2 * high];
    highSlope = getSlope(high);
  }
  if (highSlope > 0) findRoot(getSlope, low, high, lowSlope, highSlope);
  return { ...best, isAtCorner: evaluationCount > maxEvaluationCount };
}

/** Damped Newton's method with a line search. It converges only where the gradient, on all rows, is negligible. */
export function minimizeByNewton(problem: NewtonProblem, start: Float64Array): NewtonResult {
  const { design } = problem;
  const subsampleSize = Math.max(SUBSAMPLE_ROW_COUNT, 100 * design.columnCount, design.rowCount / 12);
  if (design.rowCount > 4 * subsampleSize) {
    const pilot = minimizeByNewton({ ...problem, design: design.drawSubsample(subsampleSize), isPilot: true }, start);
    const result = pilot.termination === 'converged' ? iterateNewton(problem, pilot.solution) : undefined;
    if (result && Number.isFinite(result.objective)) return result;
  }
  return iterateNewton(problem, start);
}

function iterateNewton(problem: NewtonProblem, start: Float64Array): NewtonResult {
  const { unit, bandwidth } = problem;
  const tolerance = problem.isPilot ? 1e-3 : bandwidth ? LOOSE_GRADIENT_TOLERANCE : GRADIENT_TOLERANCE;
  let current = evaluateObjective(problem, start, 'right-side');
  let hessian = current.hessian!;
  const isLarge = problem.design.rowCount >= LARGE_ROW_COUNT && !bandwidth;
  const initialObjective = current.objective;
  const finish = (termination: NewtonResult['termination']): NewtonResult => ({ ...current, hessian, termination });
  for (let iteration = 0, canReuseHessian = false; iteration < 200 + 5 * start.length; iteration++) {
    if (current.objective === -Infinity) return finish('diverged');
    const gradientNorm = computeNorm(current.gradient);
    if (!Number.isFinite(current.objective + gradientNorm)) break;
    if (gradientNorm <= tolerance * current.derivativeMagnitude) return finish('converged');
    hessian =
      current.hessian ??
      (canReuseHessian ? hessian : evaluateObjective(problem, current.solution, 'right-side').hessian!);
    const factor = factorDamped(hessian, Math.max(current.derivativeMagnitude, gradientNorm));
    if (!factor) break;
    const direction = solveFactored(factor, current.gradient).map((value) => -value * unit);
    // The gradient cannot be reduced below the rounding of the predictions.
    const resolution =
      4 * Number.EPSILON * (computeNorm(current.solution) + (problem.isResidualLoss ? 0 : Math.abs(problem.offset)));
    if (computeNorm(direction) <= resolution) return finish('converged');
    if (
      isLarge &&
      Math.max(gradientNorm / current.derivativeMagnitude, computeNorm(direction) / unit) <= LOOSE_GRADIENT_TOLERANCE
    )
      return { ...finish('converged'), solution: current.solution.map((value, index) => value + direction[index]) };
    const isNear = computeNorm(direction) < (isLarge ? 0.03 : 1e-3) * unit;
    const next = searchLine(problem, current, direction, !isNear);
    if (problem.stallsAtCorner && next.isAtCorner) return { ...next, hessian, termination: 'stalled' };
    const step = next.solution.map((value, index) => value - current.solution[index]);
    if (computeNorm(step) <= resolution)
      return finish(computeNorm(direction) <= 1000 * resolution ? 'converged' : 'stalled');
    canReuseHessian = isNear && computeNorm(next.gradient) < 0.03 * gradientNorm;
    const hasLeveledOff = current.objective - next.objective <= 1e-7 * (initialObjective - next.objective);
    current = next;
    if (problem.attainsMinimum) continue;
    if (computeNorm(current.solution) > 1e12 * (unit + computeNorm(start))) return finish('diverged');
    if (hasLeveledOff && computeNorm(step) > 1e-3 * unit) {
      const beyond = current.solution.map((value, index) => value + 8 * step[index]);
      if (evaluateObjective(problem, beyond).objective <= current.objective) return finish('diverged');
    }
  }
  return finish('stalled');
}

/** The results of smoothing on one problem, each under the minimum of its most smoothed version. */
export type SmoothingCache = Map<Float64Array, NewtonResult>;

/** For a loss with corners: minimizes ever less smoothed versions, down to a bandwidth of 1e-9 units. */
export function minimizeBySmoothing(
  problem: NewtonProblem,
  start: Float64Array,
  cache: SmoothingCache = new Map(),
): NewtonResult {
  const first = iterateNewton({ ...problem, bandwidth: problem.unit / 10 }, start);
  // Most starts reach the same first minimum, and would repeat the costly rest.
  for (const [solution, result] of cache)
    if (computeNorm(solution.map((value, index) => value - first.solution[index])) < 1e-6 * problem.unit) return result;
  const result = reduceSmoothing(problem, first);
  cache.set(first.solution, result);
  return result;
}

function reduceSmoothing(problem: NewtonProblem, first: NewtonResult): NewtonResult {
  let result = first;
  let previous = result;
  for (let exponent = -2; exponent >= -9 && result.termination !== 'diverged'; exponent--)
    [previous, result] = [
      result,
      iterateNewton({ ...problem, bandwidth: problem.unit * 10 ** exponent }, result.solution),
    ];
  // Near a vertex the solution is linear in the bandwidth, so extrapolation to 0 reaches it.
  const limit = evaluateObjective(
    problem,
    result.solution.map((value, index) => value + (value - previous.solution[index]) / 9),
  );
  return limit.objective < result.objective ? { ...result, ...limit } : result;
}

/** Whether the minimum of a smooth convex objective is unique: null where the Hessian is singular and no tie is found. */
export function checkUniqueness(problem: NewtonProblem, minimum: Evaluation): boolean | null {
  const { solution, objective } = minimum;
  const isDefinite = (hessian: Matrix, minCurvature: number): boolean =>
    factorCholesky(addMatrices(hessian, -minCurvature, createIdentity(solution.length)), 1e-7).failedIndex ===
    undefined;
  // A row at a knot has curvature on one side only. With many curved rows per coefficient, a few of those cannot matter.
  const isCrowded =
    problem.design.rowCount > SUBSAMPLE_ROW_COUNT && isDefinite(minimum.hessian!, minimum.derivativeMagnitude / 10);
  const hessian = isCrowded ? undefined : evaluateObjective(problem, solution, 'smaller-side').hessian!;
  const rounding = 1e-2 * (minimum.derivativeMagnitude / problem.design.rowCount);
  if (!hessian || isDefinite(hessian, rounding)) return true;
  const factor = factorDamped(hessian, minimum.derivativeMagnitude || 1);
  const random = createSeededRandom(1);
  for (let trial = 0; factor && trial < 32; trial++) {
    // Inverse iteration turns a random vector into the null space.
    const direction = solveFactored(
      factor,
      solution.map(() => random() - 0.5),
    );
    const step = (1e-3 * problem.unit) / computeNorm(direction);
    const neighbor = evaluateObjective(
      problem,
      solution.map((value, index) => value + step * direction[index]),
    );
    if (neighbor.objective <= objective + 1e-13 * Math.abs(objective)) return false;
  }
  return null;
}
