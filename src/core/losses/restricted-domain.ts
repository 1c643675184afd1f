// Losses that are defined for only some values of y, and that are not functions of y − h.
import { computeLogRatio, multiplyAbsorbing } from '../../numeric/elementary.ts';
import type { LossFunction } from '../loss.ts';
import { declareTraits, type LossDefinition, type ValueDomain } from './definition.ts';

const POSITIVE_VALUES: ValueDomain = { low: 0, high: Infinity, excludesLow: true, description: 'positive' };

/** The risk of a loss that is linear in y is its value at the mean. */
function createLikelihoodLoss(
  pointwise: Pick<LossFunction, 'value' | 'derivative'>,
  computeEstimate: (mean: number) => number,
): Omit<LossFunction, keyof ReturnType<typeof declareTraits>> {
  return {
    ...pointwise,
    shape: { kind: 'likelihood', computeEstimate },
    computeRisk: (population, h) => pointwise.value(h, population.getMean()),
    computeRiskDerivative: (population, h) => pointwise.derivative(h, population.getMean()),
  };
}

export const EXPONENTIAL_LOSS: LossDefinition = {
  name: 'exponential',
  title: 'Exponential likelihood',
  summary: 'Fits the rate h of an exponential distribution.',
  tex: '-\\log h + h\\,y',
  parameters: [],
  valueDomain: { low: 0, high: Infinity, description: 'not negative' },
  getLabels: () => ({ center: 'rate', spread: 'mean negative log-likelihood' }),
  createFunction: () => ({
    ...createLikelihoodLoss(
      { value: (h, y) => (h > 0 ? h * y - Math.log(h) : NaN), derivative: (h, y) => (h > 0 ? y - 1 / h : NaN) },
      (mean) => 1 / mean,
    ),
    predicts: 'rate',
    domain: { low: 0, high: Infinity },
    ...declareTraits('linear', { zeroAtValue: false, neverNegative: false, symmetric: false, isShiftInvariant: false }),
  }),
};

export const CROSS_ENTROPY_LOSS: LossDefinition = {
  name: 'cross_entropy',
  title: 'Cross-entropy',
  summary: 'Fits a probability h to values from 0 to 1. Gives the mean.',
  tex: '-y \\log h - (1 - y) \\log(1 - h)',
  parameters: [],
  valueDomain: { low: 0, high: 1, description: 'from 0 to 1' },
  getLabels: () => ({ center: 'probability', spread: 'entropy' }),
  createFunction: () => ({
    // By convention 0·log 0 is 0, so h = 0 and h = 1 are in the domain.
    ...createLikelihoodLoss(
      {
        value: (h, y) =>
          h >= 0 && h <= 1 ? multiplyAbsorbing(y, -Math.log(h)) + multiplyAbsorbing(1 - y, -Math.log1p(-h)) : NaN,
        derivative: (h, y) =>
          h >= 0 && h <= 1 ? multiplyAbsorbing(1 - y, 1 / (1 - h)) - multiplyAbsorbing(y, 1 / h) : NaN,
      },
      (mean) => mean,
    ),
    estimand: { kind: 'mean' },
    domain: { low: 0, high: 1 },
    ...declareTraits('linear', { zeroAtValue: false, symmetric: false, isShiftInvariant: false }),
  }),
};

export const SQUARED_LOG_LOSS: LossDefinition = {
  name: 'squared_log',
  title: 'Squared log',
  summary: 'Errors count as ratios. Gives the geometric mean.',
  tex: '(\\log y - \\log h)^2',
  parameters: [],
  valueDomain: POSITIVE_VALUES,
  getLabels: () => ({ center: 'geometric mean', spread: 'variance of the logs' }),
  createFunction: () => ({
    value: (h, y) => computeLogRatio(y, h) ** 2,
    derivative: (h, y) => (-2 * computeLogRatio(y, h)) / h,
    shape: { kind: 'log-quadratic' },
    domain: { low: 0, high: Infinity },
    getFeatures: () => ({ breakpoints: [] }),
    ...declareTraits('sublinear', { symmetric: false, convex: false, isShiftInvariant: false }),
  }),
};

export const RELATIVE_SQUARED_LOSS: LossDefinition = {
  name: 'relative_squared',
  title: 'Relative squared',
  summary: 'Errors on small values count most. Gives the harmonic mean.',
  tex: '\\frac{(y - h)^2}{y}',
  parameters: [],
  valueDomain: POSITIVE_VALUES,
  getLabels: () => ({ center: 'harmonic mean', spread: 'mean less harmonic mean' }),
  createFunction: () => ({
    value: (h, y) => (y - h) * ((y - h) / y),
    derivative: (h, y) => (2 * (h - y)) / y,
    shape: { kind: 'quadratic', getWeight: (y) => 1 / y },
    getFeatures: () => ({ breakpoints: [] }),
    ...declareTraits('linear', { isShiftInvariant: false }),
  }),
};
