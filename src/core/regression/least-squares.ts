import {
  addDots,
  addScaled,
  combineVectors,
  computeDot,
  computeNorm,
  multiplyVector,
  solveFactored,
  solveUpper,
} from '../../numeric/linear-algebra.ts';
import { CompensatedSum, computeAdditionError, computeProductError } from '../../numeric/sum.ts';
import { BLOCK_SIZE, type Design } from './design.ts';
import { convertToCoefficients, type Coordinates, type LinearModel } from './model.ts';

/** Up to this many cells, refinement in double-double precision takes no noticeable time. */
const MAX_EXTENDED_CELL_COUNT = 100_000;
const MAX_REFINEMENT_COUNT = 12;

/** XᵀW(y − Xv) for weights that sum to 1, as if computed with twice the precision. */
function computeExtendedMoments(design: Design, coefficients: Float64Array, centers: Float64Array): Float64Array {
  const { response, weights, totalWeight, columnCount } = design;
  const sums = new Float64Array(columnCount);
  const errors = new Float64Array(columnCount);
  design.scan((columns, start, count) => {
    for (let index = 0; index < count; index++) {
      let high = response[start + index];
      let low = 0;
      for (let column = 0; column < columnCount; column++) {
        const term = -coefficients[column] * columns[column][index];
        const sum = high + term;
        low +=
          computeAdditionError(high, term, sum) +
          computeProductError(-coefficients[column], columns[column][index], term);
        high = sum;
      }
      const weight = weights ? weights[start + index] : 1;
      const weighted = weight * high;
      const weightedLow = weight * low + computeProductError(weight, high, weighted);
      for (let column = 0; column < columnCount; column++) {
        const value = columns[column][index] - centers[column];
        const valueError = computeAdditionError(columns[column][index], -centers[column], value);
        const term = value * weighted;
        const sum = sums[column] + term;
        errors[column] +=
          computeAdditionError(sums[column], term, sum) +
          computeProductError(value, weighted, term) +
          value * weightedLow +
          valueError * weighted;
        sums[column] = sum;
      }
    }
  });
  return sums.map((sum, column) => (sum + errors[column]) / totalWeight);
}

/** Iterative refinement against the uncentered data, which removes the rounding of centering and of the factorization. */
function refineCoefficients(model: LinearModel, initial: Float64Array): Float64Array {
  const { design, factor, transform, ridge } = model;
  const uncentered = design.withColumns(design.columns.map((column) => ({ ...column, center: 0 })));
  const centers = Float64Array.from(design.columns, ({ center, scale }) => center * scale);
  const coefficients = initial.slice();
  for (let round = 0, previousSize = Infinity; round < MAX_REFINEMENT_COUNT; round++) {
    const scaled = coefficients.map((value, index) => value / design.columns[index].scale);
    const moments = computeExtendedMoments(uncentered, scaled, centers);
    design.columns.forEach(
      ({ values, scale }, index) => values && (moments[index] -= ridge * scale * coefficients[index]),
    );
    const correction = solveFactored(factor, moments);
    const size = computeNorm(correction);
    if (!(size < previousSize)) break;
    addScaled(coefficients, 1, multiplyVector(transform, correction));
    previousSize = size / 2;
  }
  // A coefficient that is exactly 0 is only approached, by a factor of the roundoff in each round.
  const magnitude = computeNorm(coefficients.map((value, index) => value / design.columns[index].scale));
  return coefficients.map((value, index) =>
    Math.abs(value / design.columns[index].scale) < 1e-28 * magnitude ? 0 : value,
  );
}

/** The weighted mean of the squared residuals. Adds their moments XᵀWr to `moments`. */
function scanResiduals({ design, offset }: Coordinates, solution: Float64Array, moments: Float64Array): number {
  const { response, weights, totalWeight } = design;
  const buffer = new Float64Array(BLOCK_SIZE);
  const total = new CompensatedSum();
  design.scan((columns, start, count) => {
    combineVectors(columns, solution, buffer, count);
    let sum = 0;
    for (let index = 0; index < count; index++) {
      const residual = response[start + index] - offset - buffer[index];
      const weighted = weights ? weights[start + index] * residual : residual;
      buffer[index] = weighted;
      sum += weighted * residual;
    }
    total.add(sum);
    addDots(moments, buffer, columns, count);
  });
  return total.total / totalWeight;
}

/** Minimizes the mean squared residual plus the ridge penalty, by the corrected seminormal equations. */
export function solveLeastSquares(model: LinearModel): { coefficients: Float64Array; risk: number } {
  const { design, factor, penalty } = model;
  const solution = solveFactored(factor, model.moments);
  if (model.isWellConditioned && design.rowCount * design.columnCount > MAX_EXTENDED_CELL_COUNT) {
    const remainder = model.meanSquare - computeDot(solution, model.moments);
    // Where neither the solution nor this difference loses two digits, a second pass would gain nothing.
    if (!penalty && model.varianceInflation < 100 && remainder > model.meanSquare / 100)
      return { coefficients: convertToCoefficients(model, solution), risk: remainder };
    const sums = new Float64Array(design.columnCount);
    // The correction changes the risk only in the second order.
    const risk = scanResiduals(model, solution, sums);
    const moments = sums.map((sum) => sum / design.totalWeight);
    if (penalty) addScaled(moments, -0.5, multiplyVector(penalty, solution));
    addScaled(solution, 1, solveFactored(factor, moments));
    return { coefficients: convertToCoefficients(model, solution), risk };
  }
  const coefficients = refineCoefficients(model, convertToCoefficients(model, solution));
  const centered = solveUpper(model.transform, coefficients.with(0, coefficients[0] - model.offset));
  return { coefficients, risk: scanResiduals(model, centered, new Float64Array(design.columnCount)) };
}
