import { findRoot } from '../../../numeric/root.ts';
import { integrateToInfinity } from './adaptive.ts';
import type { Integrand } from './transform.ts';

/** A model of a function beyond its outermost sample. t is the distance from that sample in u. */
export interface Extrapolation {
  /** f(t) · exp(`logWeight`), without overflow in either factor. */
  readonly evaluateWeighted: (t: number, logWeight: number) => number;
  /** log(f(t) / f(0)). Present if f grows at least as fast as a power of y. */
  readonly computeLogGrowth?: (t: number) => number;
  /** The relative error of `computeLogGrowth`. Present if f grows faster than every power of y. */
  readonly growthTolerance?: number;
}

/** Four values of a function at equally spaced u, the outermost last. */
export type TailSamples = readonly [number, number, number, number];

export function sampleTail(f: Integrand, end: number, step: number): TailSamples {
  return [f(end - 3 * step), f(end - 2 * step), f(end - step), f(end)];
}

/** Fits a power of y, a quadratic in log y or an exponential. Undefined if the samples are constant or irregular. */
export function fitExtrapolation(samples: TailSamples, step: number): Extrapolation | undefined {
  const [, , previous, value] = samples;
  const [first, second, third] = computeDifferences(samples);
  const logRatio = Math.log(third / second);
  const drift = computeExponentDrift(samples);
  if (Math.abs(value) > 1e150 && value / previous > 1.01 && !(drift < 1e-9)) return fitExponential(samples, step);

  if (!(third / second > 0 && second / first > 0) || Math.abs(third) <= 1e-10 * Math.abs(value)) return undefined;
  if (Math.abs(third - 2 * second + first) <= 1e-6 * step * step * Math.abs(third)) {
    const curvature = Math.abs(third - second) > 1e-7 * Math.abs(third) ? (third - second) / 2 : 0;
    return {
      evaluateWeighted: (t, logWeight) =>
        (value + (t / step) * (third + curvature * (t / step + 1))) * Math.exp(logWeight),
    };
  }
  if (drift > 0.5 * Math.abs(logRatio)) return undefined;
  // A lower-order term biases the exponent, by an amount that its drift between the samples bounds.
  const exponentError = third / second > second / first ? (2 * drift) / step / Math.min(step, 1) : 0;
  return createPowerLaw(value, third / -Math.expm1(-logRatio), logRatio / step, exponentError);
}

/** How far the differences of the samples are from a geometric sequence: 0 for a constant plus a power of y. */
export function computeExponentDrift(samples: TailSamples): number {
  const [first, second, third] = computeDifferences(samples);
  return Math.abs(Math.log(third / second) - Math.log(second / first));
}

/** exp(`rate` · t) · (1 + t / `offset`)^`order`: a power of y times a power of log y. */
interface LogFactorModel {
  readonly rate: number;
  readonly order: number;
  readonly offset: number;
}

/**
 * The integral over t ≥ 0 of g(t) / g(0), from five values of log g that end at t = 0. Undefined unless g has a factor
 * that is a power of log y, which decides convergence where the powers of y cancel.
 */
export function integrateLogFactor(logSamples: readonly number[], step: number): number | undefined {
  const inner = fitLogFactor(logSamples.slice(0, 4), step);
  const outer = inner && fitLogFactor(logSamples.slice(1), step);
  // A lower-order power of y also curves log g, but the fitted offset then does not advance with the samples.
  if (!outer || Math.abs(outer.offset - inner.offset - step) > step / 2) return undefined;
  const { rate, order, offset } = outer;
  // The drift of a parameter between the two fits, scaled to the whole offset, bounds its distance from its limit.
  const rateError = 1e-9 + (2 * Math.abs(rate - inner.rate) * offset) / step;
  const orderError = 1e-4 + (2 * Math.abs(order - inner.order) * offset * Math.log(offset)) / step;
  if (rate > rateError) return Infinity;
  if (rate >= -rateError) return order + orderError >= -1 ? Infinity : offset / (-order - 1);
  return integrateToInfinity((t) => Math.exp(rate * t + order * Math.log1p(t / offset)), Math.min(offset, -1 / rate));
}

function fitLogFactor(logSamples: readonly number[], step: number): LogFactorModel | undefined {
  const slopes = computeDifferences(logSamples);
  const [innerCurvature, outerCurvature] = computeDifferences(slopes);
  const ratio = innerCurvature / outerCurvature;
  if (!(Math.abs(outerCurvature) > 1e-8 && ratio > 1.0001 && ratio < 2)) return undefined;
  // The second difference of log x.
  const computeCurvature = (x: number): number => Math.log1p(-((step / x) ** 2));
  const center = findRoot((x) => computeCurvature(x - step) / computeCurvature(x) - ratio, 3 * step, 1e5 * step);
  const order = outerCurvature / computeCurvature(center);
  return { rate: (slopes[2] - order * Math.log1p(step / center)) / step, order, offset: center + step };
}

function computeDifferences(values: readonly number[]): number[] {
  return values.slice(1).map((value, index) => value - values[index]);
}

/** A constant plus `coefficient` · exp(`exponent` · t), equal to `value` at t = 0. */
function createPowerLaw(value: number, coefficient: number, exponent: number, exponentError = 0): Extrapolation {
  return {
    evaluateWeighted: (t, logWeight) =>
      (value - coefficient) * Math.exp(logWeight) + multiplyByExp(coefficient, exponent * t + logWeight),
    computeLogGrowth: exponent > 0 ? (t) => (exponent + exponentError) * t : undefined,
  };
}

/** Fits the logarithms of samples that are close to overflow. */
function fitExponential(samples: TailSamples, step: number): Extrapolation {
  const value = samples[3];
  const [, second, third] = computeDifferences(samples.map((sample) => Math.log(Math.abs(sample))));
  const logRatio = Math.log(third / second);
  if (!(logRatio > 0.2 * step)) return createPowerLaw(value, value, third / step);
  const computeLogGrowth = (t: number): number => (third / -Math.expm1(-logRatio)) * Math.expm1((logRatio * t) / step);
  // exp(y) and exp(y²) fit exactly. A factor such as y in y·exp(y) makes the order slightly non-integer.
  const order = logRatio / step;
  return {
    evaluateWeighted: (t, logWeight) => multiplyByExp(value, computeLogGrowth(t) + logWeight),
    computeLogGrowth,
    growthTolerance: 1e-5 + 12 * Math.abs(order - Math.round(order)),
  };
}

export function multiplyByExp(factor: number, exponent: number): number {
  return Math.sign(factor) * Math.exp(Math.log(Math.abs(factor)) + exponent);
}
