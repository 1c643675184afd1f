import { computeMidpoint, createPointInterval } from '../../numeric/interval.ts';
import type { LossFunction } from '../loss.ts';
import { declareTraits, type LossDefinition } from './definition.ts';

/** The loss that costs `over` per unit of overestimate and `under` per unit of underestimate. */
export function createPinballLoss(over: number, under: number): LossFunction {
  return {
    value: (h, y) => (h >= y ? over * (h - y) : under * (y - h)),
    derivative: (h, y) => (h > y ? over : h < y ? -under : 0),
    shape: { kind: 'piecewise-linear', over, under, epsilon: 0 },
    estimand: { kind: 'quantile', probability: under / 2 / (over / 2 + under / 2) },
    curve: 'corners',
    getBreakpoints: (y) => [y],
    ...declareTraits('linear', { symmetric: over === under, differentiable: false }),
  };
}

function formatQuantileName(probability: number): string {
  return probability === 0.5 ? 'median' : `${Number(probability.toPrecision(6))} quantile`;
}

export const ABSOLUTE_LOSS: LossDefinition = {
  name: 'absolute',
  aliases: ['mae'],
  title: 'Absolute',
  summary: 'Every unit of error counts the same. Gives the median.',
  tex: '\\left|y - h\\right|',
  parameters: [],
  getLabels: () => ({ center: 'median', spread: 'mean absolute deviation' }),
  createFunction: () => createPinballLoss(1, 1),
};

export const QUANTILE_LOSS: LossDefinition = {
  name: 'quantile',
  title: 'Quantile (pinball)',
  summary: 'The h that a fraction p of the values does not exceed.',
  tex: '\\begin{cases}(1 - p)(h - y) & \\text{if } h \\ge y \\\\ p\\,(y - h) & \\text{otherwise}\\end{cases}',
  parameters: [
    { name: 'p', meaning: 'the fraction of values at or below the minimizer', kind: 'share', defaultValue: 0.9 },
  ],
  getLabels: ({ p }) => ({ center: formatQuantileName(p), spread: 'mean pinball loss' }),
  createFunction: ({ p }) => createPinballLoss(1 - p, p),
};

export const OINK_LOSS: LossDefinition = {
  name: 'oink',
  title: 'Oink',
  summary: 'Overestimates and underestimates have different costs. Gives a quantile.',
  tex: '\\begin{cases}a\\,(h - y) & \\text{if } h \\ge y \\\\ b\\,(y - h) & \\text{otherwise}\\end{cases}',
  parameters: [
    { name: 'a', meaning: 'the cost per unit of overestimate', kind: 'weight', defaultValue: 1 },
    { name: 'b', meaning: 'the cost per unit of underestimate', kind: 'weight', defaultValue: 3 },
  ],
  getLabels: ({ a, b }) => ({ center: formatQuantileName(b / (a + b)), spread: 'mean cost' }),
  createFunction: ({ a, b }) => createPinballLoss(a, b),
};

export const EPSILON_INSENSITIVE_LOSS: LossDefinition = {
  name: 'epsilon_insensitive',
  title: 'Epsilon-insensitive',
  summary: 'Errors up to ε cost nothing.',
  tex: '\\max\\left(0,\\ \\left|y - h\\right| - \\varepsilon\\right)',
  parameters: [
    { name: 'epsilon', meaning: 'the largest error with no cost', kind: 'scale', defaultValue: 0.25, allowsZero: true },
  ],
  getLabels: () => ({ center: 'tolerant center', spread: 'mean excess error' }),
  createFunction: ({ epsilon }) =>
    epsilon === 0
      ? createPinballLoss(1, 1)
      : {
          value: (h, y) => Math.max(0, Math.abs(y - h) - epsilon),
          derivative: (h, y) => (Math.abs(y - h) > epsilon ? Math.sign(h - y) : 0),
          shape: { kind: 'piecewise-linear', over: 1, under: 1, epsilon },
          curve: 'corners',
          getFeatures: (h) => ({ breakpoints: [h - epsilon, h + epsilon] }),
          getBreakpoints: (y) => [y - epsilon, y + epsilon],
          ...declareTraits('linear', { differentiable: false }),
        },
};

export const NEVER_OVER_LOSS: LossDefinition = {
  name: 'never_over',
  title: 'Never over',
  summary: 'Closest without going over. Gives the smallest value.',
  tex: '\\begin{cases}y - h & \\text{if } h \\le y \\\\ \\infty & \\text{otherwise}\\end{cases}',
  parameters: [],
  getLabels: () => ({ center: 'smallest value', spread: 'mean shortfall' }),
  createFunction: () => ({
    value: (h, y) => (h <= y ? y - h : Infinity),
    derivative: (h, y) => (h < y ? -1 : 0),
    shape: { kind: 'piecewise-linear', over: Infinity, under: 1, epsilon: 0 },
    estimand: { kind: 'extremes' },
    getBreakpoints: (y) => [y],
    computeRisk: (population, h) => (h <= population.support.low ? population.getMean() - h : Infinity),
    ...declareTraits('infinite', { symmetric: false, differentiable: false }),
  }),
};

export const WORST_CASE_LOSS: LossDefinition = {
  name: 'worst_case',
  title: 'Worst case',
  summary: 'Only the largest error counts. Gives the midrange.',
  tex: '\\max_y \\left|y - h\\right|',
  parameters: [],
  getLabels: () => ({ center: 'midrange', spread: 'half the range' }),
  createFunction: () => ({
    value: (h, y) => Math.abs(y - h),
    derivative: (h, y) => Math.sign(h - y),
    shape: { kind: 'maximum' },
    estimand: { kind: 'extremes' },
    computeRisk: ({ support }, h) => Math.max(support.high - h, h - support.low),
    computeRiskDerivative: ({ support }, h) => Math.sign(h - computeMidpoint(support.low, support.high)),
    ...declareTraits('linear', { differentiable: false }),
  }),
};

export const ZERO_ONE_LOSS: LossDefinition = {
  name: 'zero_one',
  title: '0-1',
  summary: 'Only an exact match costs nothing. Gives the mode.',
  tex: '\\begin{cases}0 & \\text{if } h = y \\\\ 1 & \\text{otherwise}\\end{cases}',
  parameters: [],
  getLabels: () => ({ center: 'mode', spread: 'fraction of other values' }),
  createFunction: () => ({
    value: (h, y) => (h === y ? 0 : 1),
    derivative: () => 0,
    shape: { kind: 'zero-one' },
    estimand: { kind: 'mode' },
    curve: 'dips',
    zeroDerivativeReason: 'its slope is 0 everywhere except at the values, where it has none',
    getBreakpoints: (y) => [y],
    computeRisk: ({ atoms }, h) =>
      atoms ? (atoms.totalWeight - atoms.summarizeRange(createPointInterval(h)).weight) / atoms.totalWeight : 1,
    ...declareTraits('bounded', { convex: false, differentiable: false }),
  }),
};
