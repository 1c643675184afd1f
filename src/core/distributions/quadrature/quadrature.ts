import { findRoot } from '../../../numeric/root.ts';
import { sortUnique } from '../../../numeric/rounding.ts';
import type { Features } from '../../features.ts';
import { integrate } from './adaptive.ts';
import { computeBreakpointDivergence, computePoleDivergence } from './singularities.ts';
import { Subinterval } from './subinterval.ts';
import { computeInteriorDivergence, Tail } from './tail.ts';
import { createEndpoint, type Endpoint, type Integrand, type VariableTransform } from './transform.ts';

/** Expectations and quantiles of a continuous distribution. The subintervals are built once, for all integrands. */
export class Quadrature {
  /** The normalizing constant of the weight. */
  readonly totalWeight: number;
  private readonly transform: VariableTransform;
  private readonly lowerTail: Tail;
  private readonly upperTail: Tail;
  private readonly subintervals: readonly Subinterval[];
  /** The transform's `width` in the unit of y. */
  private readonly scale: number;

  constructor(transform: VariableTransform) {
    const { width } = transform;
    this.transform = transform;
    this.lowerTail = new Tail(transform, -1);
    this.upperTail = new Tail(transform, 1);
    const negativeGrid = createTailGrid(this.lowerTail, width).map((distance) => -distance);
    const grid = [...negativeGrid.reverse(), 0, ...createTailGrid(this.upperTail, width)];
    const endpoints = grid.map((u) => createEndpoint(transform, u));
    this.subintervals = endpoints.slice(1).map((high, index) => new Subinterval(transform, endpoints[index], high));
    this.scale = transform.toValue(width) - transform.toValue(0);
    this.totalWeight = this.integrateWeighted(() => 1);
  }

  expect(f: Integrand, features?: Features): number {
    return this.integrateWeighted(f, features) / this.totalWeight;
  }

  /** Solves for the log probability of the nearer tail, so that extreme quantiles keep their precision. */
  computeQuantile(probability: number): number {
    const computeLogProbability = (tail: Tail, distance: number): number =>
      tail.computeLogWeight(distance) + Math.log(tail.computeMillsRatio(distance) / this.totalWeight);
    const isLower = Math.log(probability) < computeLogProbability(this.lowerTail, 0);
    const [tail, target] = isLower
      ? [this.lowerTail, Math.log(probability)]
      : [this.upperTail, Math.log1p(-probability)];
    const computeResidual = (distance: number): number => computeLogProbability(tail, distance) - target;
    if (computeResidual(0) < 1e-14) return this.transform.toValue(0);

    let upperBound = this.transform.width;
    while (computeResidual(upperBound) > 0) upperBound *= 2;
    const distance = findRoot(computeResidual, 0, upperBound);
    return this.transform.toValue(isLower ? -distance : distance);
  }

  private integrateWeighted(f: Integrand, features?: Features): number {
    const { transform } = this;
    // Not at u = 0: a round number may be a pole, and a single point has no probability.
    const centralValue = f(transform.toValue(transform.width * 1.2345e-3));
    if (!Number.isFinite(centralValue)) return centralValue;

    const lower = this.lowerTail.truncate(f, features);
    const upper = this.upperTail.truncate(f, features);
    const divergence = this.computeDivergence(f, features);
    if (typeof lower === 'number' || typeof upper === 'number' || divergence !== 0) {
      return [lower, upper].reduce<number>((sum, tail) => (typeof tail === 'number' ? sum + tail : sum), divergence);
    }

    const subintervals = this.partition(-lower.distance, upper.distance, features ? this.getSplitPoints(features) : []);
    const { value, magnitude, singularSubinterval: singular } = integrate(subintervals, f);
    const pole = singular ? computePoleDivergence(f, singular.low.y, 1000 * (singular.high.y - singular.low.y)) : 0;
    const sum = value + pole + lower.computeRemainder(magnitude) + upper.computeRemainder(magnitude);
    // If positive and negative parts cancel, the residue is rounding error.
    return Math.abs(sum) < 2e-15 * magnitude ? 0 : sum;
  }

  /** The non-finite value that singularities inside the support force on the integral, or 0. */
  private computeDivergence(f: Integrand, features: Features | undefined): number {
    const { support } = this.transform;
    let sum = features ? computeBreakpointDivergence(f, features, support, this.scale) : 0;
    for (const y of [0, ...(features?.breakpoints ?? [])]) {
      if (sum !== 0 || !(y > support.low && y < support.high) || Number.isFinite(f(y))) continue;
      const radius = Math.min(Math.max(this.scale, Math.abs(y)), y - support.low, support.high - y) / Math.PI;
      sum = computeInteriorDivergence(f, y, radius, features);
    }
    return sum;
  }

  /** The breakpoints, with a geometric grid around a narrow peak that widens to the size of the subintervals. */
  private getSplitPoints({ breakpoints, width, supportRadius = Infinity }: Features): Endpoint[] {
    const { transform, scale } = this;
    const points = [...breakpoints];
    for (const center of breakpoints) {
      const radius = Math.min(supportRadius, Math.max(scale, Math.abs(center - transform.toValue(0))) / 2);
      if (width)
        for (let offset = 2 * width; offset < radius; offset *= 5) points.push(center - offset, center + offset);
      if (supportRadius < scale) points.push(center - supportRadius, center + supportRadius);
    }
    return points
      .filter((y) => y > transform.support.low && y < transform.support.high)
      .sort((a, b) => a - b)
      .map((y) => ({ u: transform.toCoordinate(y), y }));
  }

  /** Covers u from `start` to `end`, reusing each precomputed subinterval that contains no split point. */
  private partition(start: number, end: number, splitPoints: readonly Endpoint[]): Subinterval[] {
    const { transform } = this;
    const partition: Subinterval[] = [];
    let index = 0;
    for (const subinterval of this.subintervals) {
      if (subinterval.high.u <= start || subinterval.low.u >= end) continue;
      let low = subinterval.low.u < start ? createEndpoint(transform, start) : subinterval.low;
      const high = subinterval.high.u > end ? createEndpoint(transform, end) : subinterval.high;
      for (; index < splitPoints.length && splitPoints[index].u < high.u; index++) {
        if (splitPoints[index].u <= low.u) continue;
        partition.push(new Subinterval(transform, low, splitPoints[index]));
        low = splitPoints[index];
      }
      const isUnchanged = low === subinterval.low && high === subinterval.high;
      partition.push(isUnchanged ? subinterval : new Subinterval(transform, low, high));
    }
    return partition;
  }
}

/** Doubling distances. The default truncation is among them, so that it splits no subinterval. */
function createTailGrid({ limits: { defaultDistance }, maxWeightedDistance }: Tail, width: number): number[] {
  const distances = [maxWeightedDistance, Math.min(defaultDistance, maxWeightedDistance)];
  for (let distance = width; distance < maxWeightedDistance; distance *= 2) distances.push(distance);
  return sortUnique(distances);
}
