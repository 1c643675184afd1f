import { memoize } from '../../common/memoize.ts';
import { ignoreProgress, type Progress } from '../../common/progress.ts';
import { Refusal } from '../../common/refusal.ts';
import { getMidpoint } from '../../numeric/interval.ts';
import { computeNorm } from '../../numeric/linear-algebra.ts';
import { roundToDigits } from '../../numeric/rounding.ts';
import { computeSum } from '../../numeric/sum.ts';
import type { Loss, LossShape } from '../loss.ts';
import type { ParameterValues } from '../losses/definition.ts';
import type { Population } from '../population.ts';
import { inspectLoss, resolveLoss } from '../resolve-loss.ts';
import { Risk } from '../risk.ts';
import { Sample } from '../sample/sample.ts';
import { BLOCK_SIZE } from './design.ts';
import { solveConvex, solveNonconvex, type SolverResult, type Starts } from './iterative.ts';
import { solveLeastSquares } from './least-squares.ts';
import { createPinballProgram, MINIMAX_PROGRAM, solveLinearProgram, type LinearProgram } from './linear-program.ts';
import {
  convertToCoefficients,
  createLinearModel,
  createRawDesign,
  getSolverCoordinates,
  type LinearModel,
  type RegressionData,
} from './model.ts';
import { computeSEstimate, fitMedianRegression } from './robust.ts';

export interface LinearFit extends Omit<SolverResult, 'solution'> {
  readonly loss: Loss;
  /** The intercept first, if there is one. */
  readonly coefficients: Float64Array;
}

const MAX_FACTORED_ROW_COUNT = 100_000;

/** A formula that equals a pinball loss at every scale is one: a convex function is linear between collinear points. */
export function recognizeShape(loss: Loss): LossShape {
  const { shape, value } = loss;
  if (shape.kind !== 'formula' || !loss.isShiftInvariant || !loss.isProvenConvex) return shape;
  const epsilon = Math.max(0, ...(loss.getBreakpoints?.(0) ?? []));
  const [over, under] = [-1, 1].map((side) => value(0, side * 2 ** 200) / 2 ** 200);
  const distances = [0, epsilon, ...Array.from({ length: 100 }, (_, index) => 2 ** (4 * index - 200))];
  const matches = (residual: number, slope: number): boolean =>
    Math.abs(value(0, residual) - slope * Math.max(Math.abs(residual) - epsilon, 0)) <=
    1e-14 * slope * Math.abs(residual);
  const isPinball =
    over > 0 && under > 0 && distances.every((distance) => matches(-distance, over) && matches(distance, under));
  return isPinball ? { kind: 'piecewise-linear', over, under, epsilon } : shape;
}

/** Removes the last few ulps of roundoff from coefficients that are short decimals, or 0. */
function roundCoefficients(coefficients: Float64Array, { design }: LinearModel): Float64Array {
  const columnMagnitudes = design.columns.map(({ center, scale }) => Math.abs(center) + 1 / scale);
  const magnitude = computeNorm(coefficients.map((value, index) => value * columnMagnitudes[index]));
  return coefficients.map((value, index) => {
    const tolerance = (4 * Number.EPSILON * magnitude) / columnMagnitudes[index];
    return [0, roundToDigits(value, 8)].find((rounded) => Math.abs(rounded - value) <= tolerance) ?? value;
  });
}

/** Linear models of one data set under any loss. It caches the factorization and the robust starts that losses share. */
export class Regression {
  readonly data: RegressionData;
  readonly ridge: number;
  private progress: Progress = ignoreProgress;
  private blockCount = 0;

  constructor(data: RegressionData, ridge = 0) {
    this.data = data;
    this.ridge = ridge;
  }

  readonly getSample = memoize(() => new Sample(this.data.response, this.data.weights));
  /** With the normal equations of every row, which only the squared loss needs. */
  readonly getFullModel = memoize(() => createLinearModel(this.data, this.ridge, this.reportBlock));
  readonly getModel = memoize((): LinearModel =>
    this.data.response.length > MAX_FACTORED_ROW_COUNT
      ? createLinearModel(this.data, this.ridge, this.reportBlock, MAX_FACTORED_ROW_COUNT / 10)
      : this.getFullModel(),
  );
  readonly getCoordinates = memoize(() => getSolverCoordinates(this.getModel()));
  readonly getMedianFit = memoize(() => fitMedianRegression(this.getCoordinates(), this.getCoordinates().leastSquares));
  private readonly getSEstimate = memoize(() => computeSEstimate(this.getCoordinates(), this.getMedianFit()));

  /** The best constant prediction under `loss`. */
  readonly minimizeConstant = memoize((loss: Loss) => new Risk(loss, this.getSample()).minimize(), {
    getKey: (loss) => loss,
  });

  /** The number of passes is not known in advance, so the fraction approaches 1 as work accumulates. */
  private readonly reportBlock = (): void => {
    if (++this.blockCount % Math.ceil(256 / (this.data.predictors.length + 1)) > 0) return;
    this.progress(this.blockCount / (this.blockCount + 1000 + (4 * this.data.response.length) / BLOCK_SIZE));
  };

  /** Runs `compute`, reporting the work on this data to `progress`. */
  trackProgress<T>(progress: Progress, compute: () => T): T {
    [this.progress, this.blockCount] = [progress, 0];
    try {
      return compute();
    } finally {
      this.progress = ignoreProgress;
    }
  }

  /** A scale that is left out comes from the residuals of a robust fit: the spread of y includes the trend. */
  resolveLoss(text: string, parameterValues?: ParameterValues, columnNames?: readonly string[]): Loss {
    const getScale: Population['getScale'] = () =>
      (resolveLoss(text, undefined, parameterValues).isProvenConvex ? this.getMedianFit() : this.getSEstimate()).scale;
    const sample = this.getSample();
    const population = inspectLoss(text, parameterValues).name
      ? Object.assign(Object.create(sample) as Sample, { getScale })
      : sample;
    const loss = resolveLoss(text, population, parameterValues, columnNames);
    const reason = loss.usesData ? loss.zeroDerivativeReason : 'it does not use y, the response';
    if (reason)
      throw new Refusal('call', 'unsupported-loss', `A linear model cannot be fitted under ${loss.text}: ${reason}.`);
    return loss;
  }

  fit(loss: Loss): LinearFit {
    const shape = recognizeShape(loss);
    if (shape.kind === 'quadratic')
      return { loss, ...this.fitQuadratic(shape.getWeight), guarantee: 'exact', isUnique: true };
    const coordinates = this.getCoordinates();
    const starts: Starts = {
      leastSquares: coordinates.leastSquares,
      getMedianFit: this.getMedianFit,
      getSEstimate: this.getSEstimate,
      getConstant: () => this.minimizeConstant(loss).minimizers.map(getMidpoint).at(0),
    };
    const { solution, risk, guarantee, isUnique, lowerRisk } =
      shape.kind === 'piecewise-linear' || shape.kind === 'maximum'
        ? this.fitProgram(
            loss,
            shape.kind === 'maximum' ? MINIMAX_PROGRAM : createPinballProgram(shape.over, shape.under, shape.epsilon),
          )
        : (loss.getProperties().convex ? solveConvex : solveNonconvex)(coordinates, loss, starts);
    const coefficients = roundCoefficients(convertToCoefficients(coordinates, solution), this.getModel());
    // Where rounding makes the fit exact, the risk that remains is roundoff too.
    const isInterpolating =
      coefficients.every((value) => value === roundToDigits(value, 8)) &&
      createRawDesign(this.data)
        .computeResiduals(coefficients, 0)
        .every((residual) => residual === 0);
    return {
      loss,
      coefficients,
      risk: isInterpolating && loss.getProperties().zeroAtValue ? 0 : risk,
      guarantee,
      isUnique,
      lowerRisk,
    };
  }

  private fitQuadratic(getWeight?: (y: number) => number): Pick<LinearFit, 'coefficients' | 'risk'> {
    if (!getWeight) return solveLeastSquares(this.getFullModel());
    const weights = this.data.response.map((y, row) => getWeight(y) * (this.data.weights?.[row] ?? 1));
    const meanWeight = computeSum(weights) / this.getSample().totalWeight;
    const { coefficients, risk } = solveLeastSquares(
      createLinearModel({ ...this.data, weights }, this.ridge / meanWeight, this.reportBlock),
    );
    return { coefficients, risk: risk * meanWeight };
  }

  private fitProgram(loss: Loss, program: LinearProgram): SolverResult {
    const coordinates = this.getCoordinates();
    const { solution, risk, isUnique } = solveLinearProgram(coordinates, program, coordinates.leastSquares);
    if (this.ridge === 0) return { solution, risk, guarantee: 'exact', isUnique: isUnique() };
    // The penalty is strictly convex in every coefficient but the intercept, which is a constant fitted to the residuals.
    const residuals = new Sample(coordinates.design.computeResiduals(solution, coordinates.offset), this.data.weights);
    const [{ low, high }] = new Risk(loss, residuals).minimize().minimizers;
    return {
      solution,
      risk,
      guarantee: 'exact',
      isUnique: !this.data.hasIntercept || high - low <= 1e-10 * computeNorm(solution),
    };
  }
}
