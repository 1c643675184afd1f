import { formatCount, formatList, formatQuantity, quoteText } from '../../common/messages.ts';
import { Refusal, refuseOption } from '../../common/refusal.ts';
import {
  addMatrices,
  appendRowsToQr,
  combineVectors,
  computeDot,
  computeNorm,
  createIdentity,
  createMatrix,
  factorCholesky,
  findDependency,
  multiplyVector,
  solveFactored,
  type Matrix,
} from '../../numeric/linear-algebra.ts';
import { floorToPowerOfTwo } from '../../numeric/rounding.ts';
import { computeExtent } from '../sample/moments.ts';
import {
  Design,
  getPredictorValue,
  drawStratifiedRows,
  type DesignColumn,
  type NormalEquations,
  type PredictorValues,
} from './design.ts';

export const MAX_COEFFICIENT_COUNT = 256;

export const INTERCEPT_NAME = 'intercept';

export interface Predictor {
  readonly name: string;
  readonly values: PredictorValues;
}

/** Complete rows only: every value is finite, and every weight is positive. */
export interface RegressionData {
  readonly response: Float64Array;
  readonly predictors: readonly Predictor[];
  readonly weights?: Float64Array;
  readonly hasIntercept: boolean;
}

/** A linear model in coordinates β in which the design is well scaled: h = `offset` + `design` · β. */
export interface Coordinates {
  readonly design: Design;
  /** A central value of the response; 0 without an intercept. */
  readonly offset: number;
  /** The user's coefficients are `transform` · β, plus `offset` in the intercept. */
  readonly transform: Matrix;
  /** The Hessian P of the ridge penalty ½βᵀPβ. Absent without one. */
  readonly penalty?: Matrix;
}

/** Centered and scaled columns, with the factorization that every solver starts from. */
export interface LinearModel extends Coordinates, Omit<NormalEquations, 'gram'> {
  readonly data: RegressionData;
  readonly ridge: number;
  /** The upper triangular R with RᵀR = XᵀWX + P/2, for weights that sum to 1. */
  readonly factor: Matrix;
  /** About the factor by which solving the normal equations amplifies roundoff. */
  readonly varianceInflation: number;
  /** False where the normal equations would lose more than about six digits. */
  readonly isWellConditioned: boolean;
}

const MAX_VARIANCE_INFLATION = 1e6;
const SUMMARY_ROW_COUNT = 255;

export function getCoefficientNames({ predictors, hasIntercept }: RegressionData): string[] {
  return [...(hasIntercept ? [INTERCEPT_NAME] : []), ...predictors.map(({ name }) => name)];
}

/** Integer weights are counts of identical observations. Other weights leave each row one observation. */
export function countObservations({ weights, totalWeight, rowCount }: Design): number {
  return weights?.every(Number.isInteger) ? totalWeight : rowCount;
}

export function checkCoefficientCount(coefficientCount: number): void {
  if (coefficientCount === 0) refuseOption('A model without an intercept needs at least one predictor.');
  if (coefficientCount <= MAX_COEFFICIENT_COUNT) return;
  throw new Refusal(
    'call',
    'too-many-coefficients',
    `The model has ${formatCount(coefficientCount)} coefficients; the limit is ${MAX_COEFFICIENT_COUNT}. A text predictor has one for each level but the first.`,
    { parameters: { coefficientCount, limit: MAX_COEFFICIENT_COUNT } },
  );
}

/** The design in the user's own coordinates. */
export function createRawDesign({ predictors, hasIntercept, response, weights }: RegressionData): Design {
  const columns = predictors.map(({ values }): DesignColumn => ({ values, center: 0, scale: 1 }));
  return new Design(hasIntercept ? [{ center: 0, scale: 1 }, ...columns] : columns, response, weights);
}

/** A value of the column, so that subtracting it is exact for integers and for nearby values. */
function findCenter(values: PredictorValues, rows: Uint32Array): number {
  return Float64Array.from(rows, (row) => getPredictorValue(values, row)).sort()[rows.length >> 1];
}

/** The power of two that brings the largest deviation in `rows`, or else in all rows, to about 1. */
function findScale(values: PredictorValues, center: number, rows?: Uint32Array): number {
  if (!(values instanceof Float64Array)) return 1;
  const { low, high } = computeExtent(rows ? Float64Array.from(rows, (row) => values[row]) : values);
  const largest = Math.max(high - center, center - low);
  return largest === 0 && rows ? findScale(values, center) : 1 / floorToPowerOfTwo(largest || 1);
}

function factorByQr(design: Design, penaltyRoots: Float64Array): Matrix {
  const { weights, totalWeight } = design;
  const factor = createMatrix(design.columnCount);
  factor.forEach((row, index) => (row[index] = penaltyRoots[index]));
  design.scan((columns, start, count) => {
    for (let index = 0; index < count; index++) {
      const root = Math.sqrt((weights ? weights[start + index] : 1) / totalWeight);
      for (const column of columns) column[index] *= root;
    }
    appendRowsToQr(factor, columns, count);
  });
  return factor;
}

/** The columns of the first linear dependency that holds to within the rounding of the data. */
function findCollinearColumns({ columns }: Design, factor: Matrix): number[] | undefined {
  const norms = columns.map((_, column) => computeNorm(Float64Array.from(factor, (row) => row[column])));
  const roundoffs = columns.map(
    ({ center, scale }, column) => 1e-13 * norms[column] + Number.EPSILON * Math.abs(center * scale),
  );
  for (let column = 0; column < columns.length; column++) {
    const dependency = findDependency(factor, column).map(Math.abs);
    if (Math.abs(factor[column][column]) > computeDot(dependency, Float64Array.from(roundoffs))) continue;
    const isInvolved = (other: number): boolean =>
      other === column || dependency[other] * norms[other] > 1e-7 * norms[column];
    return [...columns.keys()].filter((other) => columns[other].values && isInvolved(other));
  }
  return undefined;
}

function refuseCollinearity(names: readonly string[], hasIntercept: boolean): never {
  const listed = formatList(names.slice(0, 8).map(quoteText), names.length);
  const message =
    names.length > 1
      ? `The predictors ${listed} are collinear: one is a linear function of the others, so their coefficients are not determined. Remove one, or add a ridge penalty.`
      : `The predictor ${listed} is ${hasIntercept ? 'constant, so it is collinear with the intercept' : '0 in every row, so the columns are linearly dependent'}. Remove it.`;
  throw new Refusal('data', 'collinear-predictors', message, { parameters: { predictors: names } });
}

/** With `sampleSize`, the equations are those of a subsample, if it is well conditioned: that proves full rank, and gives a start. */
export function createLinearModel(
  data: RegressionData,
  ridge = 0,
  onBlock?: () => void,
  sampleSize = Infinity,
): LinearModel {
  const { response, hasIntercept } = data;
  const names = getCoefficientNames(data);
  checkCoefficientCount(names.length);
  if (response.length < (ridge > 0 ? 1 : names.length)) {
    throw new Refusal(
      'data',
      'too-few-rows',
      `Too few rows: the model has ${formatQuantity(names.length, 'coefficient')}, but the data has ${formatQuantity(response.length, 'complete row')}.`,
      { parameters: { coefficientCount: names.length, rowCount: response.length } },
    );
  }
  const summaryRows = drawStratifiedRows(response.length, SUMMARY_ROW_COUNT);
  const offset = hasIntercept ? findCenter(response, summaryRows) : 0;
  const rawDesign = Object.assign(createRawDesign(data), { onBlock });
  const standardize = (rows?: Uint32Array): [Design, NormalEquations] => {
    const columns = rawDesign.columns.map(({ values }) => {
      const center = values && hasIntercept ? findCenter(values, summaryRows) : 0;
      return { values, center, scale: values ? findScale(values, center, rows) : 1 };
    });
    const standardized = rawDesign.withColumns(columns);
    return [standardized, standardized.drawSubsample(sampleSize).computeNormalEquations(offset)];
  };
  // Scales from a sample save a pass, and serve unless a square overflows.
  const sampled = standardize(summaryRows);
  const [bounded, equations] = sampled[1].gram.every((row) => row.every(Number.isFinite)) ? sampled : standardize();
  if (!equations.moments.every(Number.isFinite))
    throw new Refusal(
      'data',
      'overflow',
      'The values are too large to fit a model to in double precision. Rescale them.',
    );

  // Rescaling by powers of two is exact. It gives each column, with its share of the penalty, a norm near 1.
  const rescales = bounded.columns.map(({ values, scale }, index) =>
    values
      ? 1 / floorToPowerOfTwo(Math.hypot(Math.sqrt(equations.gram[index][index]), Math.sqrt(ridge) * scale) || 1)
      : 1,
  );
  const design = bounded.withColumns(
    bounded.columns.map((column, index) => ({ ...column, scale: column.scale * rescales[index] })),
  );
  const penaltyRoots = Float64Array.from(design.columns, ({ values, scale }) =>
    values ? Math.sqrt(ridge) * scale : 0,
  );
  const penalty = createIdentity(names.length).map((row, index) =>
    row.map((value) => 2 * value * penaltyRoots[index] ** 2),
  );
  const gram = equations.gram.map((row, index) =>
    row.map((value, column) => value * rescales[index] * rescales[column]),
  );
  const cholesky = factorCholesky(addMatrices(gram, 0.5, penalty));
  // Pivots alone can miss ill conditioning; the columns of R⁻¹ reveal it.
  const varianceInflation =
    cholesky.failedIndex === undefined
      ? Math.max(
          ...cholesky.factor.map(
            (row, index) => (computeNorm(findDependency(cholesky.factor, index)) / row[index]) ** 2,
          ),
        )
      : Infinity;
  const isWellConditioned = varianceInflation < MAX_VARIANCE_INFLATION;
  if (!isWellConditioned && sampleSize < response.length) return createLinearModel(data, ridge, onBlock);
  const factor = isWellConditioned ? cholesky.factor : factorByQr(design, penaltyRoots);
  const collinearColumns = findCollinearColumns(design, factor);
  if (collinearColumns)
    refuseCollinearity(
      collinearColumns.map((column) => names[column]),
      hasIntercept,
    );

  const transform = createMatrix(names.length);
  design.columns.forEach(({ center, scale }, index) => {
    transform[0][index] = -center * scale;
    transform[index][index] = scale;
  });
  const moments = equations.moments.map((value, index) => value * rescales[index]);
  return {
    data,
    ridge,
    design,
    offset,
    transform,
    penalty: ridge > 0 ? penalty : undefined,
    factor,
    moments,
    meanSquare: equations.meanSquare,
    varianceInflation,
    isWellConditioned,
  };
}

export function convertToCoefficients({ transform, offset }: Coordinates, solution: Float64Array): Float64Array {
  const coefficients = multiplyVector(transform, solution);
  coefficients[0] += offset;
  return coefficients;
}

/** Coordinates for the iterative solvers, with the least-squares solution in them. Ill-conditioned columns are orthonormalized. */
export function getSolverCoordinates(model: LinearModel): Coordinates & { readonly leastSquares: Float64Array } {
  const { design, factor, offset, penalty } = model;
  if (model.isWellConditioned) return { ...model, leastSquares: solveFactored(factor, model.moments) };
  // Column j of R⁻¹, with the signs that leave the intercept's column all ones.
  const directions = factor.map((row, index) =>
    findDependency(factor, index).map((value) => value / Math.abs(row[index])),
  );
  const columns = design.columns.map(({ values }) => ({
    values: values && new Float64Array(design.rowCount),
    center: 0,
    scale: 1,
  }));
  design.scan((block, start, count) =>
    columns.forEach(
      ({ values }, index) => values && combineVectors(block, directions[index], values.subarray(start, start + count)),
    ),
  );
  const orthonormal = design.withColumns(columns);
  return {
    design: orthonormal,
    offset,
    transform: model.transform.map((row) => multiplyVector(directions, row)),
    penalty: penalty && directions.map((direction) => multiplyVector(directions, multiplyVector(penalty, direction))),
    leastSquares: orthonormal.computeNormalEquations(offset).moments,
  };
}
