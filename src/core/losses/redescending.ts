import type { Features, TaylorSeries } from '../features.ts';
import type { LossFunction, RhoFunction } from '../loss.ts';
import { declareTraits, type LossDefinition } from './definition.ts';

/** The series in y of f((h − y) / scale), from that of f. */
export function shiftSeries({ maxRadius, expand }: TaylorSeries, h: number, scale: number): TaylorSeries {
  return {
    maxRadius: maxRadius * scale,
    expand: (center, radius, coefficients) => expand((h - center) / scale, -radius / scale, coefficients),
  };
}

/** A loss whose influence decays with distance, so that its risk can have many local minima. */
function createRedescendingLoss(rho: RhoFunction, scale: number, height = 1): LossFunction {
  const getFeatures = (h: number): Features => ({
    breakpoints: rho.hasKnot ? [h - scale, h, h + scale] : [h],
    width: rho.hasKnot ? undefined : scale / 2,
    supportRadius: rho.supportRadius * scale,
  });
  const { series } = rho;
  return {
    value: (h, y) => height * rho.value((h - y) / scale),
    derivative: (h, y) => (height / scale) * rho.derivative((h - y) / scale),
    shape: { kind: 'redescending', rho, scale, height },
    getFeatures,
    computeRisk:
      series &&
      ((population, h) => {
        const features = { ...getFeatures(h), series: shiftSeries(series.value, h, scale) };
        return height * population.computeExpectation((y) => rho.value((h - y) / scale), features);
      }),
    ...declareTraits(rho.supportRadius < Infinity ? 'bounded' : 'sublinear', { convex: false }),
  };
}

/** By Cramér's inequality, the terms after the twelfth add less than 3·10⁻¹³ at the ends, and far less on average. */
const MAX_WELSCH_RADIUS = 1 / 8;

/**
 * The series of ρ (`order` 0) or of ρ′ (`order` 1). The coefficients of exp(−(u + s)²) in s are scaled Hermite
 * functions, so each follows from the two before it.
 */
function createWelschSeries(order: 0 | 1): TaylorSeries {
  return {
    maxRadius: MAX_WELSCH_RADIUS,
    expand(u, radius, coefficients) {
      let previous = Math.exp(-u * u);
      let current = -2 * u * previous;
      let power = order === 0 ? radius : 1;
      if (order === 0) coefficients[0] = previous < 0.5 ? 1 - previous : -Math.expm1(-u * u);
      for (let degree = 1; degree < coefficients.length + order; degree++, power *= radius) {
        coefficients[degree - order] = -current * (order === 0 ? power : degree * power);
        const next = (u * current + previous) * (-2 / (degree + 1));
        previous = current;
        current = next;
      }
    },
  };
}

export const WELSCH_RHO: RhoFunction = {
  value: (u) => -Math.expm1(-u * u),
  derivative: (u) => (Math.abs(u) < Infinity ? 2 * u * Math.exp(-u * u) : 0),
  maxCurvature: 2,
  convexRadius: Math.SQRT1_2,
  supportRadius: 6.5,
  hasKnot: false,
  hasLogConcaveKernel: true,
  // The 16th derivative of ρ′ is H₁₇(u)·exp(−u²), at most 1.09·√(2¹⁷·17!) by Cramér's inequality.
  boundInterpolationError: (length) => 3.4e-13 * length ** 16,
  series: { value: createWelschSeries(0), derivative: createWelschSeries(1) },
};

export const UCSD_LOSS: LossDefinition = {
  name: 'ucsd',
  title: 'UCSD (Welsch)',
  summary: 'A distant value costs at most 1. Finds the densest cluster.',
  tex: '1 - e^{-(y - h)^2 / \\sigma^2}',
  parameters: [
    { name: 'sigma', meaning: 'the distance over which influence decays', kind: 'scale', defaultValue: 2.985 },
  ],
  getLabels: () => ({ center: 'UCSD minimizer', spread: 'UCSD risk' }),
  createFunction: ({ sigma }) => createRedescendingLoss(WELSCH_RHO, sigma),
};

const BIWEIGHT_RHO: RhoFunction = {
  // 1 − (1 − u²)³, expanded so that it does not cancel near 0.
  value: (u) => (Math.abs(u) < 1 ? u * u * (3 - u * u * (3 - u * u)) : 1),
  derivative: (u) => (Math.abs(u) < 1 ? 6 * u * (1 - u * u) * (1 - u * u) : 0),
  maxCurvature: 6,
  convexRadius: Math.sqrt(0.2),
  supportRadius: 1,
  hasKnot: true,
  hasLogConcaveKernel: true,
  // Jackson's bound for a function whose second derivative is at most 48, times 1 + the Lebesgue constant.
  boundInterpolationError: (length) => 0.5 * length ** 2,
};

export const TUKEY_LOSS: LossDefinition = {
  name: 'tukey',
  title: 'Tukey’s biweight',
  summary: 'Values farther than c have no influence.',
  tex: '\\begin{cases}\\frac{c^2}{6}\\left(1 - \\left(1 - \\frac{(y - h)^2}{c^2}\\right)^3\\right) & \\text{if } |y - h| \\le c \\\\ \\frac{c^2}{6} & \\text{otherwise}\\end{cases}',
  parameters: [{ name: 'c', meaning: 'the distance at which influence ends', kind: 'scale', defaultValue: 4.685 }],
  getLabels: () => ({ center: 'biweight center', spread: 'biweight risk' }),
  createFunction: ({ c }) => createRedescendingLoss(BIWEIGHT_RHO, c, Math.min((c * c) / 6, Number.MAX_VALUE)),
};

export const CAUCHY_RHO: RhoFunction = {
  value: (u) => (Math.abs(u) < 1e150 ? Math.log1p(u * u) : 2 * Math.log(Math.min(Math.abs(u), Number.MAX_VALUE))),
  derivative: (u) => 2 / (u + 1 / u),
  maxCurvature: 2,
  convexRadius: 1,
  supportRadius: Infinity,
  hasKnot: false,
  hasLogConcaveKernel: false,
  // ρ′ is 2·Re 1/(u + i), so its 16th derivative is at most 2·16!.
  boundInterpolationError: (length) => 8 * (length / 4) ** 16,
};

export const CAUCHY_LOSS: LossDefinition = {
  name: 'cauchy',
  title: 'Cauchy',
  summary: 'The influence of a value decays with distance.',
  tex: '\\log\\left(1 + \\frac{(y - h)^2}{c^2}\\right)',
  parameters: [{ name: 'c', meaning: 'the distance at which influence peaks', kind: 'scale', defaultValue: 2.385 }],
  getLabels: () => ({ center: 'Cauchy center', spread: 'Cauchy risk' }),
  createFunction: ({ c }) => createRedescendingLoss(CAUCHY_RHO, c),
};
