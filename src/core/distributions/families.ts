import { Refusal } from '../../common/refusal.ts';
import { logCosh } from '../../numeric/elementary.ts';
import { computeMidpoint } from '../../numeric/interval.ts';
import { createContinuousDistribution, type ContinuousDefinition } from './continuous.ts';
import { createDiscreteDistribution } from './discrete.ts';
import type { UnivariateDistribution } from './distribution.ts';
import {
  createBetaSampler,
  createGammaSampler,
  createLogGammaSampler,
  createNormalSampler,
  NORMAL_BATCH_SIZE,
} from './samplers.ts';
import { computeNormalQuantile } from './standard-normal.ts';

type ChangeOfVariable = Pick<ContinuousDefinition, 'support' | 'toValue' | 'toCoordinate' | 'computeJacobian'>;

/** y = `center` + `scale` · sinh u. */
function createSinhTransform(center: number, scale: number): ChangeOfVariable {
  return {
    support: { low: -Infinity, high: Infinity },
    toValue: (u) => center + scale * Math.sinh(u),
    toCoordinate: (y) => Math.asinh((y - center) / scale),
    computeJacobian: (y) => Math.hypot(scale, y - center),
  };
}

/** y = `low` + `scale` · exp u. */
function createExpTransform(low: number, scale: number): ChangeOfVariable {
  return {
    support: { low, high: Infinity },
    toValue: (u) => low + scale * Math.exp(u),
    toCoordinate: (y) => Math.log((y - low) / scale),
    computeJacobian: (y) => y - low,
  };
}

export function createNormal(mean: number, sd: number): UnivariateDistribution {
  return createContinuousDistribution({
    ...createSinhTransform(mean, sd),
    mean,
    variance: sd * sd,
    unimodalShape: { mode: mean, isLogConcave: true, isSymmetric: true },
    width: 1,
    computeLogWeight: (u) => logCosh(u) - Math.sinh(u) ** 2 / 2,
    computeQuantile: (probability) => mean + sd * computeNormalQuantile(probability),
    createSampler: (random) => {
      const drawNormal = createNormalSampler(random, NORMAL_BATCH_SIZE);
      return () => mean + sd * drawNormal();
    },
  });
}

export function createStudentT(df: number): UnivariateDistribution {
  // log(1 + y² / df), without overflow.
  const computeLogKernel = (u: number): number =>
    Math.abs(u) < 100 ? Math.log1p(Math.sinh(u) ** 2 / df) : 2 * logCosh(u) - Math.log(df);
  return createContinuousDistribution({
    ...createSinhTransform(0, 1),
    mean: df > 1 ? 0 : NaN,
    variance: df > 2 ? df / (df - 2) : Infinity,
    unimodalShape: { mode: 0, isSymmetric: true },
    width: Math.min(1, Math.sqrt(df)),
    computeLogWeight: (u) => logCosh(u) - ((df + 1) / 2) * computeLogKernel(u),
    createSampler: (random) => {
      const shape = df / 2;
      const drawNormal = createNormalSampler(random);
      if (shape >= 1) {
        const drawGamma = createGammaSampler(shape, random);
        return () => drawNormal() / Math.sqrt(drawGamma() / shape);
      }
      const drawLogGamma = createLogGammaSampler(shape, random);
      return () => drawNormal() * Math.sqrt(shape) * Math.exp(-drawLogGamma() / 2);
    },
  });
}

function defineGamma(shape: number, rate: number): ContinuousDefinition {
  return {
    ...createExpTransform(0, shape / rate),
    mean: shape / rate,
    variance: shape / rate / rate,
    unimodalShape: { mode: Math.max(0, shape - 1) / rate, isLogConcave: shape >= 1 },
    width: Math.min(1, 1 / Math.sqrt(shape)),
    computeLogWeight: (u) => shape * (u - Math.expm1(u)),
    createSampler: (random) => {
      if (shape >= 1) {
        const drawGamma = createGammaSampler(shape, random);
        return () => drawGamma() / rate;
      }
      const drawLogGamma = createLogGammaSampler(shape, random);
      const logRate = Math.log(rate);
      return () => Math.exp(drawLogGamma() - logRate);
    },
  };
}

export function createGamma(shape: number, rate: number): UnivariateDistribution {
  return createContinuousDistribution(defineGamma(shape, rate));
}

export function createExponential(rate: number): UnivariateDistribution {
  return createContinuousDistribution({
    ...defineGamma(1, rate),
    computeQuantile: (probability) => -Math.log1p(-probability) / rate,
  });
}

export function createLognormal(mu: number, sigma: number): UnivariateDistribution {
  // As a factor, the median does not round a small `sigma` away as the sum with a large `mu` would.
  const median = Math.exp(mu);
  const mean = median * Math.exp(sigma ** 2 / 2);
  const variance = mean * mean * Math.expm1(sigma ** 2);
  if (variance === Infinity) {
    const message = `The variance of lognormal with mu=${mu} and sigma=${sigma} is too large for a double.`;
    throw new Refusal('call', 'invalid-parameter', message);
  }
  return createContinuousDistribution({
    ...createExpTransform(0, median),
    mean,
    variance,
    unimodalShape: { mode: Math.exp(mu - sigma ** 2) },
    width: Math.min(1, sigma),
    computeLogWeight: (u) => -((u / sigma) ** 2) / 2,
    computeQuantile: (probability) => median * Math.exp(sigma * computeNormalQuantile(probability)),
    createSampler: (random) => {
      const drawNormal = createNormalSampler(random, NORMAL_BATCH_SIZE);
      return () => median * Math.exp(sigma * drawNormal());
    },
  });
}

export function createPareto(shape: number, scale: number): UnivariateDistribution {
  const logShape = Math.log(shape);
  const computeQuantile = (probability: number): number => {
    const exponent = -Math.log1p(-probability) / shape;
    // A small `scale` can bring a factor that overflows back into range.
    return exponent < 700 ? scale * Math.exp(exponent) : Math.exp(Math.log(scale) + exponent);
  };
  const softplus = (x: number): number => (x > 40 ? x : Math.log1p(Math.exp(x)));
  return createContinuousDistribution({
    ...createExpTransform(scale, scale / shape),
    mean: shape > 1 ? (shape * scale) / (shape - 1) : Infinity,
    variance: shape > 2 ? ((scale / (shape - 1)) ** 2 * shape) / (shape - 2) : Infinity,
    unimodalShape: { mode: scale },
    width: 1,
    computeLogWeight: (u) => u - (shape + 1) * softplus(u - logShape),
    computeQuantile,
    createSampler: (random) => () => computeQuantile(random()),
  });
}

/** A beta distribution on [`low`, `high`]. u is the log odds, minus the log odds of the mean. */
function defineScaledBeta(
  a: number,
  b: number,
  low: number,
  high: number,
): Omit<ContinuousDefinition, 'createSampler'> {
  const range = high - low;
  const sum = a + b;
  // The weight is written in terms of the smaller parameter. The other form cancels if `a` and `b` are far apart.
  const [smaller, sign] = a <= b ? [a, 1] : [b, -1];
  const fraction = smaller / sum;
  const computeLogMixture = (v: number): number =>
    v < 100 ? Math.log1p(fraction * Math.expm1(v)) : v + Math.log(fraction);
  return {
    support: { low, high },
    mean: low + (range * a) / sum,
    variance: ((a / sum) * (b / sum) * range * range) / (sum + 1),
    width: Math.min(1, Math.sqrt(1 / a + 1 / b)),
    toValue: (u) => {
      const odds = (a / b) * Math.exp(u);
      return odds < 1 ? low + (range * odds) / (1 + odds) : high - range / (1 + odds);
    },
    toCoordinate: (y) => Math.log(((y - low) / (high - y)) * (b / a)),
    computeJacobian: (y) => ((y - low) / range) * (high - y),
    computeLogWeight: (u) => smaller * sign * u - sum * computeLogMixture(sign * u),
  };
}

export function createUniform(min: number, max: number): UnivariateDistribution {
  if (min >= max) {
    const message = `The min of uniform must be less than its max; got min=${min}, max=${max}.`;
    throw new Refusal('call', 'invalid-parameter', message);
  }
  return createContinuousDistribution({
    ...defineScaledBeta(1, 1, min, max),
    unimodalShape: { mode: computeMidpoint(min, max), isLogConcave: true, isSymmetric: true, isUniform: true },
    computeQuantile: (probability) => min + probability * (max - min),
    createSampler: (random) => () => min + random() * (max - min),
  });
}

export function createBeta(a: number, b: number): UnivariateDistribution {
  const mode = a === b ? 0.5 : a > 1 && b > 1 ? (a - 1) / (a + b - 2) : Number(a > b);
  const shape = { mode, isLogConcave: a >= 1 && b >= 1, isSymmetric: a === b, isUniform: a === 1 && b === 1 };
  return createContinuousDistribution({
    ...defineScaledBeta(a, b, 0, 1),
    unimodalShape: a < 1 && b < 1 ? undefined : shape,
    createSampler: (random) => createBetaSampler(a, b, random),
  });
}

export function createBinomial(n: number, p: number): UnivariateDistribution {
  return createDiscreteDistribution({
    support: { low: p === 1 ? n : 0, high: p === 0 ? 0 : n },
    mean: n * p,
    variance: n * p * (1 - p),
    modeBound: (n + 1) * p,
    computeRatio: (k) => ((n - k) * p) / ((k + 1) * (1 - p)),
  });
}

export function createPoisson(mean: number): UnivariateDistribution {
  return createDiscreteDistribution({
    support: { low: 0, high: Infinity },
    mean,
    variance: mean,
    modeBound: mean,
    computeRatio: (k) => mean / (k + 1),
  });
}
