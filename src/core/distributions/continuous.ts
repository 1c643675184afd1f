import { memoize } from '../../common/memoize.ts';
import { clamp, createPointInterval } from '../../numeric/interval.ts';
import type { UnivariateDistribution } from './distribution.ts';
import { Quadrature } from './quadrature/quadrature.ts';
import type { VariableTransform } from './quadrature/transform.ts';
import { computeNormalQuantile } from './standard-normal.ts';

/** The part of a continuous distribution that its family must supply. */
export interface ContinuousDefinition
  extends VariableTransform, Pick<UnivariateDistribution, 'unimodalShape' | 'createSampler'> {
  readonly mean: number;
  readonly variance: number;
  /** dy/du at `y`. */
  readonly computeJacobian: (y: number) => number;
  /** Present if there is a closed form. */
  readonly computeQuantile?: (probability: number) => number;
}

export function createContinuousDistribution(definition: ContinuousDefinition): UnivariateDistribution {
  const { support, unimodalShape, createSampler, width, toValue, toCoordinate, computeLogWeight } = definition;
  // A copy has the same object shape for every family, which keeps the inner loops monomorphic.
  const getQuadrature = memoize(() => new Quadrature({ support, width, toValue, toCoordinate, computeLogWeight }));

  function computeQuantile(probability: number): number {
    if (probability <= 0 || probability >= 1) return probability <= 0 ? support.low : support.high;
    return definition.computeQuantile?.(probability) ?? getQuadrature().computeQuantile(probability);
  }

  function computeDensity(y: number): number {
    if (!(y >= support.low && y <= support.high)) return 0;
    // The ends of the support map to u = ±Infinity, so the density there is a one-sided limit.
    const epsilon = Math.max(Math.abs(y) * Number.EPSILON, 1e-300);
    const interior = clamp(y, support.low + epsilon, support.high - epsilon);
    const weight = Math.exp(computeLogWeight(toCoordinate(interior)));
    return weight / definition.computeJacobian(interior) / getQuadrature().totalWeight || 0;
  }

  function computeScale(): number {
    const interquartileRange = computeQuantile(0.75) - computeQuantile(0.25);
    return interquartileRange / (2 * computeNormalQuantile(0.75)) || Math.sqrt(definition.variance);
  }

  return {
    support,
    unimodalShape,
    uniqueMode: unimodalShape?.isUniform ? undefined : unimodalShape?.mode,
    createSampler,
    computeDensity: computeDensity,
    computeExpectation: (f, features) => getQuadrature().expect(f, features),
    getQuantile: (probability) => createPointInterval(computeQuantile(probability)),
    getMean: () => definition.mean,
    getVariance: () => definition.variance,
    getModes: () => ({ values: [], probability: 0, hasRepeatedValue: false }),
    getScale: memoize(computeScale),
  };
}
