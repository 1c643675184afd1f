import { memoize } from '../../common/memoize.ts';
import { getMidpoint } from '../../numeric/interval.ts';
import { addScaled, combineVectors, computeDot, multiplyVector, solveUpper } from '../../numeric/linear-algebra.ts';
import { roundToDigits } from '../../numeric/rounding.ts';
import type { Loss } from '../loss.ts';
import type { Design } from '../regression/design.ts';
import { createRawDesign, type LinearModel } from '../regression/model.ts';
import { evaluateObjective } from '../regression/newton.ts';
import type { LinearFit, Regression } from '../regression/regression.ts';
import { computeExtent } from '../sample/moments.ts';
import { computeLength, type DescentObjective, type Point } from './objective.ts';

/** Above this many rows, the squared risk is evaluated from its factorization, at a cost that does not depend on them. */
const MAX_SUMMED_ROW_COUNT = 2000;
/** The default step limit keeps a run within about this many cells of the design matrix. */
const DEFAULT_CELL_BUDGET = 2e7;

type Evaluator = (coefficients: Float64Array) => { risk: number; gradient: Float64Array };

function createMaximumEvaluator(design: Design): Evaluator {
  return (coefficients) => {
    const residuals = design.computeResiduals(coefficients, 0);
    const { low, high } = computeExtent(residuals);
    const extreme = high >= -low ? high : low;
    return {
      risk: Math.abs(extreme),
      gradient: design.getRow(residuals.indexOf(extreme)).map((value) => -Math.sign(extreme) * value),
    };
  };
}

/** R(w) = R(w*) + (w − w*)ᵀXᵀWX(w − w*), through the model's factor. It includes the penalty. */
function createQuadraticEvaluator(
  { factor, transform }: LinearModel,
  minimizer: Float64Array,
  minimum: number,
): Evaluator {
  return (coefficients) => {
    const deviation = multiplyVector(
      factor,
      solveUpper(
        transform,
        coefficients.map((value, index) => value - minimizer[index]),
      ),
    );
    const standardized = new Float64Array(deviation.length);
    combineVectors(factor, deviation, standardized);
    // The transform has a full first row and is otherwise diagonal.
    const gradient = standardized.map(
      (value, index) =>
        (2 * (value - (index > 0 ? transform[0][index] * standardized[0] : 0))) / transform[index][index],
    );
    return { risk: minimum + computeDot(deviation, deviation), gradient };
  };
}

/** The mean loss plus the ridge penalty, as a function of the coefficients in the user's own units. */
export function createModelEvaluator(regression: Regression, loss: Loss, design: Design, fit?: LinearFit): Evaluator {
  const { ridge, data } = regression;
  const { shape } = loss;
  const evaluateLoss: Evaluator =
    shape.kind === 'maximum'
      ? createMaximumEvaluator(design)
      : (coefficients) =>
          evaluateObjective(
            { design, loss, offset: 0, isResidualLoss: false, unit: 1, attainsMinimum: true },
            coefficients,
          );
  const evaluate: Evaluator = (coefficients) => {
    const { risk, gradient } = evaluateLoss(coefficients);
    if (ridge === 0) return { risk, gradient };
    const slopes = data.hasIntercept ? coefficients.with(0, 0) : coefficients;
    addScaled(gradient, 2 * ridge, slopes);
    return { risk: risk + ridge * computeDot(slopes, slopes), gradient };
  };
  const isFactored = fit && shape.kind === 'quadratic' && !shape.getWeight && design.rowCount > MAX_SUMMED_ROW_COUNT;
  return isFactored
    ? createQuadraticEvaluator(regression.getFullModel(), fit.coefficients, evaluate(fit.coefficients).risk)
    : evaluate;
}

/** The risk of a linear model. `fit` is its minimum, where one exists. */
export function createModelObjective(regression: Regression, loss: Loss, fit: LinearFit | undefined): DescentObjective {
  const { data } = regression;
  const design = Object.assign(createRawDesign(data), { onBlock: regression.getModel().design.onBlock });
  const evaluateModel = createModelEvaluator(regression, loss, design, fit);
  const evaluatePoint = memoize((point: Point) => evaluateModel(Float64Array.from(point)), {
    getKey: (point) => point,
  });
  const minimizer = fit && [...fit.coefficients];
  const { convex, outliers } = loss.getProperties();
  const origin: Point = design.columns.map(() => 0);
  const getConstantModel = (): Point =>
    data.hasIntercept
      ? origin.with(0, regression.minimizeConstant(loss).minimizers.map(getMidpoint).at(0) ?? 0)
      : origin;
  const isFactored = loss.shape.kind === 'quadratic' && !loss.shape.getWeight;
  const computeBatchGradient = (point: Point, rows: Uint32Array): Point => {
    const batch = design.selectRows(rows);
    // Dividing by the expected weight of a batch, and not by its own, keeps the estimate unbiased.
    Object.assign(batch, { totalWeight: rows.length * (design.totalWeight / design.rowCount) });
    return [...createModelEvaluator(regression, loss, batch)(Float64Array.from(point)).gradient];
  };
  return {
    evaluate: (point) => evaluatePoint(point).risk,
    computeGradient: (point) => Array.from(evaluatePoint(point).gradient, (value) => value + 0),
    minimum: {
      // Rounding can put the coefficients of a one-sided loss just outside its domain.
      risk: minimizer
        ? Math.min(
            evaluatePoint(minimizer).risk,
            outliers === 'infinite' && regression.ridge === 0 ? fit.risk : Infinity,
          )
        : NaN,
      isProven: fit !== undefined && fit.guarantee !== 'searched',
      findNearest: () => minimizer,
    },
    scale: computeLength(minimizer ?? origin) || 1,
    isConvex: convex,
    hasPlateaus: outliers === 'bounded',
    isOutsideDomain: (_, risk) => Number.isNaN(risk) || outliers === 'infinite',
    getDefaultStart: () =>
      convex && !loss.domain && Number.isFinite(evaluatePoint(origin).risk) ? origin : getConstantModel(),
    defaultMaxSteps: isFactored
      ? undefined
      : Math.max(roundToDigits(DEFAULT_CELL_BUDGET / (design.rowCount * design.columnCount), 1), 100),
    batchSource:
      loss.shape.kind === 'maximum' ? undefined : { rowCount: design.rowCount, computeGradient: computeBatchGradient },
  };
}
