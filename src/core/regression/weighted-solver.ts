import {
  addDots,
  addMatrices,
  addScaled,
  combineVectors,
  computeDot,
  createIdentity,
  factorCholesky,
  solveFactored,
  type Matrix,
} from '../../numeric/linear-algebra.ts';
import { BLOCK_SIZE } from './design.ts';
import type { Coordinates } from './model.ts';

/** With fewer columns, the normal equations cost no more than a few passes over the rows do. */
const MIN_ITERATIVE_COLUMN_COUNT = 50;
const MAX_ITERATION_COUNT = 8;
/** Relative to the step from the previous solution, which the next weights correct in any case. */
const STEP_TOLERANCE = 1e-3;

/** Weighted least squares on one design, for a sequence of weights that change little from one to the next. */
export class WeightedSolver {
  private readonly coordinates: Coordinates;
  /** The Cholesky factor of the last normal equations. */
  private factor: Matrix | undefined;

  constructor(coordinates: Coordinates) {
    this.coordinates = coordinates;
  }

  solve(weights: Float64Array | undefined, previous: Float64Array): Float64Array {
    const { design, offset } = this.coordinates;
    const isIterative = weights && design.columnCount >= MIN_ITERATIVE_COLUMN_COUNT;
    const solution = isIterative && this.factor && this.iterate(weights, previous, this.factor);
    if (solution) return solution;
    const { gram, moments } = design.computeNormalEquations(offset, weights);
    const { factor, failedIndex } = factorCholesky(gram, 1e-13);
    this.factor = failedIndex === undefined ? factor : undefined;
    if (this.factor) return solveFactored(factor, moments);
    // Coefficients that the weighted rows do not determine keep their previous values.
    const damped = factorCholesky(addMatrices(gram, 1e-9, createIdentity(gram.length)));
    addScaled(moments, 1e-9, previous);
    return damped.failedIndex === undefined ? solveFactored(damped.factor, moments) : previous;
  }

  /** Conjugate gradients, preconditioned by `factor`. Undefined where they converge too slowly. */
  private iterate(weights: Float64Array, start: Float64Array, factor: Matrix): Float64Array | undefined {
    const solution = start.slice();
    const gradient = this.computeGradient(weights, solution, 1);
    let direction = solveFactored(factor, gradient);
    let squaredNorm = computeDot(gradient, direction);
    const targetNorm = STEP_TOLERANCE ** 2 * squaredNorm;
    for (let iteration = 0; iteration < MAX_ITERATION_COUNT; iteration++) {
      const gradientChange = this.computeGradient(weights, direction, 0);
      const step = -squaredNorm / computeDot(direction, gradientChange);
      addScaled(solution, step, direction);
      addScaled(gradient, step, gradientChange);
      const nextDirection = solveFactored(factor, gradient);
      const nextNorm = computeDot(gradient, nextDirection);
      if (nextNorm <= targetNorm) return solution;
      addScaled(nextDirection, nextNorm / squaredNorm, direction);
      [direction, squaredNorm] = [nextDirection, nextNorm];
    }
    return undefined;
  }

  /** XᵀW(X·`vector` − `responseFactor`·(y − offset)). */
  private computeGradient(weights: Float64Array, vector: Float64Array, responseFactor: number): Float64Array {
    const { design, offset } = this.coordinates;
    const gradient = new Float64Array(vector.length);
    const terms = new Float64Array(BLOCK_SIZE);
    design.scan((columns, start, count) => {
      combineVectors(columns, vector, terms, count);
      for (let index = 0; index < count; index++)
        terms[index] =
          weights[start + index] * (terms[index] - responseFactor * (design.response[start + index] - offset));
      addDots(gradient, terms, columns, count);
    });
    return gradient;
  }
}
