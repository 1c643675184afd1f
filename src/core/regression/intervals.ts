import { randomGamma } from 'd3-random';
import { getMidpoint, type Interval } from '../../numeric/interval.ts';
import {
  addMatrices,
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
import { computeNormalQuantile } from '../distributions/standard-normal.ts';
import { getStudentCriticalValue } from '../inference/studentized.ts';
import type { PiecewiseLinearShape } from '../loss.ts';
import { Sample } from '../sample/sample.ts';
import { createSeededRandom } from '../simulation/random.ts';
import { BLOCK_SIZE, Design } from './design.ts';
import { createPinballProgram, solveLinearProgram } from './linear-program.ts';
import { convertToCoefficients, countObservations, createRawDesign } from './model.ts';
import { recognizeShape, type LinearFit, type Regression } from './regression.ts';

/** Intervals for linear functions of the coefficients, or the reason why the data cannot give any. */
export type RegressionIntervals =
  | { readonly intervals: readonly Interval[]; readonly method: 'sandwich' | 'bootstrap'; readonly reason?: undefined }
  | { readonly reason: 'extreme-rows' | 'too-few-rows' | 'flat-risk'; readonly intervals?: undefined };

/** A quantile's interval needs this many more observations than coefficients on each side of the fit. */
const MIN_TAIL_COUNT = 2;
/** The bootstrap is used up to this product of the row count and the squared coefficient count. */
const MAX_BOOTSTRAP_SIZE = 100_000;
const REPLICATE_COUNT = 200;

/** The half-width over which the derivative of a loss with corners is differenced, by Hall and Sheather's rule. */
function chooseCornerBandwidth(
  { over, under }: PiecewiseLinearShape,
  design: Design,
  residuals: Float64Array,
): number | undefined {
  const count = countObservations(design);
  const probability = under / (over + under);
  const tail = Math.min(probability, 1 - probability);
  if (count * tail < MIN_TAIL_COUNT + design.columnCount) return undefined;
  const z = computeNormalQuantile(probability);
  const halfWidth = Math.cbrt((1.96 ** 2 * 1.5 * Math.exp(-z * z)) / (2 * Math.PI * (2 * z * z + 1) * count));
  const sample = new Sample(residuals, design.weights);
  const [low, high] = [-1, 1].map((side) =>
    getMidpoint(sample.getQuantile(probability + side * Math.min(halfWidth + design.columnCount / count / 2, tail))),
  );
  // Where ties leave no width, the nearest different residual gives one.
  const gap = (): number =>
    residuals.reduce(
      (minimum, residual) =>
        Math.abs(residual) > 1e-9 * sample.getScale() ? Math.min(minimum, Math.abs(residual)) : minimum,
      Infinity,
    );
  return high - low > 1e-9 * sample.getScale() ? (high - low) / 2 : gap();
}

/**
 * Sandwich intervals, which assume independent rows but neither normal errors nor a constant variance. Each squared score
 * is corrected for its leverage, and the degrees of freedom follow from how few rows carry each coefficient.
 */
function computeSandwichIntervals(
  regression: Regression,
  { loss, coefficients }: LinearFit,
  contrasts: Matrix,
  level: number,
): RegressionIntervals {
  const { design, transform, penalty } = regression.getCoordinates();
  const { response, weights, totalWeight, columnCount } = design;
  const shape = recognizeShape(loss);
  if (shape.kind === 'maximum' || loss.getProperties().outliers === 'infinite') return { reason: 'extreme-rows' };
  const observationCount = countObservations(design);
  if (observationCount <= columnCount) return { reason: 'too-few-rows' };
  const residuals = createRawDesign(regression.data).computeResiduals(coefficients, 0);
  const hasCorners = shape.kind === 'piecewise-linear';
  const bandwidth = hasCorners
    ? chooseCornerBandwidth(shape, design, residuals)
    : new Sample(residuals, weights).getScale() * (loss.isShiftInvariant ? 1 / Math.cbrt(observationCount) : 1e-6);
  if (bandwidth === undefined) return { reason: 'too-few-rows' };

  const [scores, curvatures] = createMatrix(2, design.rowCount);
  const roundoff = 1e-9 * bandwidth;
  residuals.forEach((residual, row) => {
    const [h, y] = loss.isShiftInvariant ? [-residual, 0] : [response[row] - residual, response[row]];
    const curvature = (loss.derivative(h + bandwidth, y) - loss.derivative(h - bandwidth, y)) / (2 * bandwidth);
    curvatures[row] = (weights?.[row] ?? 1) * curvature;
    // A row that the fit interpolates could have fallen on either side.
    const [left, right] = hasCorners ? [loss.derivative(h - roundoff, y), loss.derivative(h + roundoff, y)] : [0, 0];
    scores[row] = left * right < 0 ? Math.sqrt(-left * right) : loss.derivative(h, y);
  });
  const invertHessian = (rowWeights?: Float64Array): Matrix | undefined => {
    const { gram } = design.computeNormalEquations(0, rowWeights);
    const { factor, failedIndex } = factorCholesky(penalty ? addMatrices(gram, 1, penalty) : gram, 1e-12);
    return failedIndex === undefined
      ? createIdentity(columnCount).map((unit) => solveFactored(factor, unit))
      : undefined;
  };
  const inverse = invertHessian(curvatures);
  if (!inverse) return { reason: 'flat-risk' };
  // Rows of zero curvature have no leverage in the Hessian, yet the fit moves with them.
  const leverageInverse = shape.kind === 'quadratic' || !loss.isShiftInvariant ? inverse : (invertHessian() ?? inverse);
  const leverageWeights = leverageInverse === inverse ? curvatures : weights;
  const sensitivities = contrasts.map((contrast) => {
    const inSolverCoordinates = new Float64Array(columnCount);
    combineVectors(transform, contrast, inSolverCoordinates);
    return multiplyVector(inverse, inSolverCoordinates);
  });
  const norms = sensitivities.map(computeNorm);
  const directions = sensitivities.map((sensitivity, index) => sensitivity.map((value) => value / (norms[index] || 1)));

  const [variances, squareSums, fourthSums] = createMatrix(3, contrasts.length);
  const [buffer, leverages] = createMatrix(2, BLOCK_SIZE);
  const areCounts = observationCount === totalWeight;
  design.scan((columns, start, count) => {
    leverages.fill(0);
    leverageInverse.forEach((inverseRow, column) => {
      combineVectors(columns, inverseRow, buffer, count);
      for (let index = 0; index < count; index++) leverages[index] += buffer[index] * columns[column][index];
    });
    directions.forEach((direction, contrast) => {
      combineVectors(columns, direction, buffer, count);
      for (let index = 0; index < count; index++) {
        const row = start + index;
        const weight = weights ? weights[row] : 1;
        const multiplicity = areCounts ? weight : 1;
        const leverage = (leverages[index] * (leverageWeights ? leverageWeights[row] : 1)) / multiplicity / totalWeight;
        const square = ((buffer[index] * weight) / multiplicity / totalWeight) ** 2;
        // The fit passes through a row of leverage 1, whose error therefore cannot be estimated.
        if (leverage > 1 - 1e-9) variances[contrast] += Math.abs(buffer[index]) > 1e-7 ? Infinity : 0;
        else
          variances[contrast] += (multiplicity * square * scores[row] ** 2) / (1 - leverage) ** (hasCorners ? 0 : 1.5);
        // At a corner, only the rows within the bandwidth estimate the curvature.
        if (hasCorners && curvatures[row] === 0) continue;
        squareSums[contrast] += multiplicity * square;
        fourthSums[contrast] += multiplicity * square * square;
      }
    });
  });
  const intervals = contrasts.map((contrast, index) => {
    const effectiveCount = squareSums[index] ** 2 / fourthSums[index] || observationCount;
    const degreesOfFreedom = Math.max(effectiveCount * (1 - columnCount / observationCount), 1);
    const halfWidth = getStudentCriticalValue(degreesOfFreedom + 1, level) * norms[index] * Math.sqrt(variances[index]);
    const estimate = computeDot(contrast, coefficients);
    return { low: estimate - halfWidth, high: estimate + halfWidth };
  });
  return { intervals, method: 'sandwich' };
}

/** Refits under random weights, which unlike resampling never lose a rare level of a text predictor. */
function drawReplicates(
  regression: Regression,
  { over, under, epsilon }: PiecewiseLinearShape,
  seed: number,
): Float64Array[] {
  const coordinates = regression.getCoordinates();
  const { design, leastSquares } = coordinates;
  const gamma = randomGamma.source(createSeededRandom(seed));
  const areCounts = countObservations(design) === design.totalWeight;
  const samplers = Array.from(design.response, (_, row) => {
    const weight = design.weights?.[row] ?? 1;
    return areCounts ? gamma(weight) : gamma(1, weight);
  });
  const program = createPinballProgram(over, under, epsilon);
  return Array.from({ length: REPLICATE_COUNT }, () => {
    const reweighted = new Design(
      design.columns,
      design.response,
      Float64Array.from(samplers, (draw) => draw()),
    );
    reweighted.onBlock = design.onBlock;
    return convertToCoefficients(
      coordinates,
      solveLinearProgram({ ...coordinates, design: reweighted }, program, leastSquares).solution,
    );
  });
}

/** `contrasts` are in the user's coordinates: a unit vector for a coefficient, or a row of predictors for a prediction. */
export function computeIntervals(
  regression: Regression,
  fit: LinearFit,
  contrasts: Matrix,
  level: number,
  seed: number,
): RegressionIntervals {
  const sandwich = computeSandwichIntervals(regression, fit, contrasts, level);
  const { design } = regression.getModel();
  const shape = recognizeShape(fit.loss);
  // The sandwich needs the density of the errors at a corner, which few rows estimate poorly.
  if (
    sandwich.reason ||
    shape.kind !== 'piecewise-linear' ||
    design.rowCount * design.columnCount ** 2 > MAX_BOOTSTRAP_SIZE
  )
    return sandwich;
  const replicates = drawReplicates(regression, shape, seed);
  const criticalValue = getStudentCriticalValue(countObservations(design) - design.columnCount + 1, level);
  const intervals = contrasts.map((contrast, index) => {
    if (sandwich.intervals[index].high === Infinity) return sandwich.intervals[index];
    const estimate = computeDot(contrast, fit.coefficients);
    const deviations = Float64Array.from(replicates, (replicate) => computeDot(contrast, replicate) - estimate);
    const halfWidth = (criticalValue * computeNorm(deviations)) / Math.sqrt(REPLICATE_COUNT);
    return { low: estimate - halfWidth, high: estimate + halfWidth };
  });
  return { intervals, method: 'bootstrap' };
}
