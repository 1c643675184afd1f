import { logCosh } from '../../numeric/elementary.ts';
import { clamp } from '../../numeric/interval.ts';
import type { LossFunction } from '../loss.ts';
import { declareTraits, type LossDefinition } from './definition.ts';
import { createPinballLoss } from './nonsmooth.ts';

function createSquaredLoss(): LossFunction {
  return {
    value: (h, y) => (y - h) * (y - h),
    derivative: (h, y) => 2 * (h - y),
    shape: { kind: 'quadratic' },
    estimand: { kind: 'mean' },
    computeRisk: (population, h) =>
      population.getVariance() < Infinity ? population.getVariance() + (population.getMean() - h) ** 2 : Infinity,
    computeRiskDerivative: (population, h) => 2 * (h - population.getMean()),
    ...declareTraits('quadratic'),
  };
}

export const SQUARED_LOSS: LossDefinition = {
  name: 'squared',
  aliases: ['mse'],
  title: 'Squared',
  summary: 'Large errors count most. Gives the mean.',
  tex: '(y - h)^2',
  parameters: [],
  getLabels: () => ({ center: 'mean', spread: 'variance' }),
  createFunction: createSquaredLoss,
};

export const EXPECTILE_LOSS: LossDefinition = {
  name: 'expectile',
  title: 'Expectile',
  summary: 'Squared, with a different weight on each side.',
  tex: '\\begin{cases}p\\,(y - h)^2 & \\text{if } h < y \\\\ (1 - p)(y - h)^2 & \\text{otherwise}\\end{cases}',
  parameters: [{ name: 'p', meaning: 'the weight of an underestimate', kind: 'share', defaultValue: 0.9 }],
  getLabels: ({ p }) => ({ center: `${p} expectile`, spread: 'weighted variance' }),
  createFunction: ({ p }) => ({
    value: (h, y) => (y > h ? p : 1 - p) * (y - h) * (y - h),
    derivative: (h, y) => (y > h ? p : 1 - p) * 2 * (h - y),
    shape: { kind: 'smooth-convex', curvature: (h, y) => (y > h ? p : 1 - p) * 2, degree: 2 },
    ...declareTraits('quadratic', { symmetric: p === 0.5 }),
  }),
};

export const HUBER_LOSS: LossDefinition = {
  name: 'huber',
  title: 'Huber',
  summary: 'Squared for small errors, absolute for large ones.',
  tex: '\\begin{cases}\\tfrac12 (y - h)^2 & \\text{if } |y - h| \\le \\delta \\\\ \\delta\\left(|y - h| - \\tfrac{\\delta}{2}\\right) & \\text{otherwise}\\end{cases}',
  parameters: [{ name: 'delta', meaning: 'where squared turns into absolute', kind: 'scale', defaultValue: 1.345 }],
  getLabels: () => ({ center: 'Huber center', spread: 'Huber risk' }),
  createFunction: ({ delta }) => ({
    value: (h, y) => {
      const distance = Math.abs(y - h);
      return distance <= delta ? (distance * distance) / 2 : delta * (distance - delta / 2);
    },
    derivative: (h, y) => clamp(h - y, -delta, delta),
    shape: { kind: 'smooth-convex', curvature: (h, y) => Number(Math.abs(y - h) <= delta), linearBeyond: delta },
    getFeatures: (h) => ({ breakpoints: [h - delta, h + delta] }),
    ...declareTraits('linear'),
  }),
};

export const LOG_COSH_LOSS: LossDefinition = {
  name: 'log_cosh',
  title: 'Log-cosh',
  summary: 'Like Huber, and smooth everywhere.',
  tex: '\\log\\cosh\\frac{y - h}{c}',
  parameters: [{ name: 'c', meaning: 'where squared turns into absolute', kind: 'scale', defaultValue: 1.205 }],
  getLabels: () => ({ center: 'log-cosh center', spread: 'log-cosh risk' }),
  createFunction: ({ c }) => ({
    value: (h, y) => logCosh((y - h) / c),
    derivative: (h, y) => Math.tanh((h - y) / c) / c,
    shape: { kind: 'smooth-convex', curvature: (h, y) => (c * Math.cosh((h - y) / c)) ** -2, tanhScale: c },
    getFeatures: (h) => ({ breakpoints: [h], width: c / 2 }),
    ...declareTraits('linear'),
  }),
};

export const POWER_LOSS: LossDefinition = {
  name: 'power',
  title: 'Power',
  summary: 'From the median at p = 1, past the mean, toward the midrange.',
  tex: '\\left|y - h\\right|^p',
  parameters: [{ name: 'p', meaning: 'the exponent of the absolute error', kind: 'exponent', defaultValue: 1.5 }],
  getLabels: ({ p }) => ({ center: `power-${p} center`, spread: 'mean powered error' }),
  createFunction: ({ p }) => {
    if (p === 1) return createPinballLoss(1, 1);
    if (p === 2) return createSquaredLoss();
    return {
      value: (h, y) => Math.abs(y - h) ** p,
      derivative: (h, y) => p * Math.sign(h - y) * Math.abs(h - y) ** (p - 1),
      shape: { kind: 'smooth-convex', curvature: (h, y) => p * (p - 1) * Math.abs(h - y) ** (p - 2), degree: p },
      ...declareTraits(p < 2 ? 'superlinear' : 'steeper'),
    };
  },
};
