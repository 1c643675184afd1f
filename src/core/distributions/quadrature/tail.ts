import { memoize } from '../../../common/memoize.ts';
import { Refusal } from '../../../common/refusal.ts';
import { clamp } from '../../../numeric/interval.ts';
import { findBoundary } from '../../../numeric/root.ts';
import { floorToPowerOfTwo, isNearlyEqual, roundToDigits } from '../../../numeric/rounding.ts';
import type { Features } from '../../features.ts';
import { integrateToInfinity } from './adaptive.ts';
import { integrateProduct, hasDivergentTrend } from './cancellation.ts';
import {
  computeExponentDrift,
  fitExtrapolation,
  integrateLogFactor,
  multiplyByExp,
  sampleTail,
  type Extrapolation,
  type TailSamples,
} from './extrapolation.ts';
import { findFiniteBoundary, isOverflow } from './singularities.ts';
import type { Integrand, VariableTransform } from './transform.ts';

/** Where the subintervals end for one integrand, and the integral beyond that. */
export interface Truncation {
  readonly distance: number;
  /** Variation of the integrand that is negligible relative to `magnitude` is ignored. */
  readonly computeRemainder: (magnitude: number) => number;
}

interface TailLimits {
  /** Beyond this distance y overflows, or rounds to the end of the support. */
  readonly maxDistance: number;
  /** Where an integrand is sampled, unless it has breakpoints farther out. */
  readonly defaultDistance: number;
  /** The distance beyond a breakpoint at which an integrand follows its asymptote. */
  readonly breakpointMargin: number;
  /** Where growth is compared with the weight's decay. Exponents within its reciprocal count as equal. */
  readonly comparisonDistance: number;
}

/** A factor of 4 between samples keeps their distances to a finite end of the support exact. */
const SAMPLE_STEP = Math.log(4);
/** Samples closer than this fraction of their distance differ only by rounding. */
const MIN_RELATIVE_STEP = 1e-8;
const MIN_LOG_WEIGHT = -700;
/** The weighted size of an integrand above which it can hide a pole with a coefficient of order 1. */
const MIN_MASKING_LOG_LEVEL = Math.log(1e-3);
/** A singularity is visible once the integrand has grown by this factor from u = 0. */
const MIN_UNMASKED_RATIO = 10;
const DEFAULT_TRUNCATION_VALUE = 1e60;

/** The lower or upper half of a transformed distribution. A distance is |u|. */
export class Tail {
  readonly limits: TailLimits;
  /** Beyond this distance the weight underflows, or y is not representable. */
  readonly maxWeightedDistance: number;
  private readonly transform: VariableTransform;
  private readonly direction: -1 | 1;
  private readonly supportEnd: number;

  constructor(transform: VariableTransform, direction: -1 | 1) {
    this.transform = transform;
    this.direction = direction;
    this.supportEnd = direction < 0 ? transform.support.low : transform.support.high;
    this.limits = this.computeLimits();
    const { maxDistance } = this.limits;
    const hasWeight = (distance: number): boolean => this.computeLogWeight(distance) > MIN_LOG_WEIGHT;
    this.maxWeightedDistance = hasWeight(maxDistance) ? maxDistance : findBoundary(hasWeight, 0, maxDistance);
  }

  computeLogWeight(distance: number): number {
    return this.transform.computeLogWeight(this.direction * distance);
  }

  /** The integral of the weight beyond `distance`, divided by the weight at `distance`. */
  readonly computeMillsRatio = memoize(
    (distance: number): number => {
      const logWeight = this.computeLogWeight(distance);
      const computeRatio: Integrand = (t) => Math.exp(this.computeLogWeight(distance + t) - logWeight);
      return integrateToInfinity(computeRatio, this.getDecayLength(distance));
    },
    { getKey: (distance) => distance },
  );

  /** `f` must be finite at u = 0. A number is returned if the integral over this tail is infinite or NaN. */
  truncate(f: Integrand, features: Features | undefined): Truncation | number {
    const { maxDistance, defaultDistance, breakpointMargin } = this.limits;
    const evaluate: Integrand = (distance) => f(this.toValue(distance));
    const breakpointDistance = this.findBreakpointDistance(features?.breakpoints ?? []);
    if (!Number.isFinite(this.supportEnd) && breakpointDistance > maxDistance - breakpointMargin / 2) {
      // Too few doubles lie beyond this breakpoint to determine the asymptote.
      if (Math.abs(evaluate(0)) > 1e280) return evaluate(0) * Infinity;
      if (this.maxWeightedDistance === maxDistance) return NaN;
    }
    let sampleDistance = Math.min(Math.max(defaultDistance, breakpointDistance + breakpointMargin), maxDistance);
    if (this.mayMaskSingularity(f, 0.85 * sampleDistance)) sampleDistance = maxDistance;
    let step = SAMPLE_STEP;

    if (!Number.isFinite(evaluate(sampleDistance))) {
      const [inside, outside] = findFiniteBoundary(evaluate, 0, sampleDistance);
      // The boundary is a single point: log y is −Infinity at 0, and NaN beyond it.
      const beyond = Math.min(outside * 1.001, sampleDistance);
      const nonFiniteDistance = Number.isFinite(evaluate(beyond)) ? outside : beyond;
      step = findStepBeforeOverflow(evaluate, inside, breakpointDistance);
      if (
        step < MIN_RELATIVE_STEP * inside ||
        !isOverflow(evaluate(inside), this.toValue(nonFiniteDistance), features)
      ) {
        return evaluate(nonFiniteDistance);
      }
      sampleDistance = inside - step / 16;
    }

    const truncation = this.extrapolate(f, sampleDistance, step, breakpointDistance);
    return step === SAMPLE_STEP ? truncation : this.resolveCancellation(evaluate, sampleDistance, truncation);
  }

  /**
   * Replaces `truncation`, which rests on the growth of `f` alone, where `f` overflows at `distance` and its growth
   * nearly cancels an exponential decay of the weight, as exp(y) / (1 + y)² does on an exponential distribution.
   */
  private resolveCancellation(f: Integrand, distance: number, truncation: Truncation | number): Truncation | number {
    const logWeight = this.computeLogWeight(distance);
    const isExponential = this.computeLogWeight(distance + 30) < 1e12 * logWeight;
    // A lognormal weight decays exponentially in a power of u, which then takes the role of y.
    if (!isExponential && !isNearlyEqual(this.computeLogWeight(2 * distance), 4 * logWeight)) return truncation;
    const toDistance = (t: number): number => (isExponential ? distance + t : distance * Math.exp(t));
    const computeLog: Integrand = (t) =>
      Math.log(Math.abs(f(toDistance(t)))) +
      this.computeLogWeight(toDistance(t)) +
      (isExponential ? 0 : Math.log(toDistance(t)));
    const netGrowth = Math.abs(
      (computeLog(0) - computeLog(-0.1)) / (logWeight - this.computeLogWeight(toDistance(-0.1))),
    );
    if (!(netGrowth < 0.5)) return truncation;

    const end = Math.min(distance, this.maxWeightedDistance);
    const start = isExponential ? end - distance : Math.log(end / distance);
    const remainder = Math.sign(f(distance)) * (integrateProduct(computeLog, start) ?? NaN);
    if (Number.isFinite(remainder)) return { distance: end, computeRemainder: () => remainder };
    if (!Number.isNaN(remainder)) return remainder;
    if (typeof truncation !== 'number' || netGrowth > 0.1 || hasDivergentTrend(computeLog)) return truncation;
    // A search also tries extreme h, at which a huge term hides the tail. That must not end the search.
    if (Math.abs(f(0)) > 1e30 || logWeight < 2 * MIN_LOG_WEIGHT) return NaN;
    throw new Refusal(
      'call',
      'undecidable-tail',
      `The risk cannot be computed: the loss overflows at y = ${roundToDigits(this.toValue(distance), 3)}, where it grows almost exactly as fast as the density decays, so its expectation may be finite or infinite.`,
    );
  }

  /** As `truncate`, from the four samples of `f` that end at `distance`. */
  private extrapolate(f: Integrand, distance: number, step: number, breakpointDistance: number): Truncation | number {
    const evaluate: Integrand = (x) => f(this.toValue(x));
    const samples = sampleTail(evaluate, distance, step);
    const drift = computeExponentDrift(samples);
    // Samples on both sides of a breakpoint cannot be extrapolated, unless it has no effect on them.
    const isSmooth = step !== SAMPLE_STEP || breakpointDistance < distance - 3 * step || drift < 1e-6;
    const isIrregular = step === SAMPLE_STEP && !(drift < 2e-3) && breakpointDistance < distance / 2 - 3 * step;
    const hasDivergentEnvelope = isIrregular ? this.testEnvelope(evaluate, samples, distance) : undefined;
    if (hasDivergentEnvelope) return samples.reduce((sum, value) => sum + (value && value * Infinity), 0);

    const extrapolation = isSmooth && hasDivergentEnvelope === undefined ? fitExtrapolation(samples, step) : undefined;
    const isMasked =
      this.mayMaskSingularity(f, distance) &&
      (!isSmooth || Math.abs(samples[3]) < MIN_UNMASKED_RATIO * Math.abs(evaluate(0)));
    if (extrapolation && this.isDivergent(evaluate, extrapolation, distance, step)) {
      const sign = Math.sign(samples[3] - samples[2]);
      // A masked function may be falling toward a zero that precedes its pole.
      return isMasked && sign !== Math.sign(samples[3]) ? NaN : sign * Infinity;
    }
    if (isMasked) return NaN;

    const { maxWeightedDistance: end } = this;
    if (distance <= end) {
      const remainder = (extrapolation?.computeLogGrowth && this.integrateLogFactor(evaluate, distance, step)) ?? NaN;
      if (Number.isFinite(remainder)) return { distance, computeRemainder: () => remainder };
      return this.createTruncation(samples, distance, extrapolation);
    }
    // The weight has underflowed, so only an integrand close to overflow contributes.
    if (Math.abs(evaluate(end)) < 1e150) return { distance: end, computeRemainder: () => 0 };
    const innerSamples = sampleTail(evaluate, end, end / 64);
    return this.createTruncation(innerSamples, end, fitExtrapolation(innerSamples, end / 64));
  }

  private toValue(distance: number): number {
    return this.transform.toValue(this.direction * distance);
  }

  private toDistance(y: number): number {
    return this.direction * this.transform.toCoordinate(y);
  }

  private computeLimits(): TailLimits {
    const { supportEnd, direction } = this;
    if (supportEnd === 0 || !Number.isFinite(supportEnd)) {
      const sizeToDistance = (size: number): number =>
        this.toDistance(supportEnd === 0 ? -direction / size : direction * size);
      const maxDistance = Math.min(700, sizeToDistance(1e305));
      const distance = Math.max(Math.log(DEFAULT_TRUNCATION_VALUE), sizeToDistance(DEFAULT_TRUNCATION_VALUE) || 0);
      return {
        maxDistance,
        defaultDistance: Math.min(maxDistance, distance),
        breakpointMargin: 40,
        comparisonDistance: 1e9,
      };
    }

    // Doubles are sparse next to a nonzero end, but a gap that is a power of two is exact.
    const gapToDistance = (gap: number): number => this.toDistance(supportEnd - direction * floorToPowerOfTwo(gap));
    const maxDistance = gapToDistance(Math.abs(supportEnd) * 2 ** -51);
    const gap = Math.min(Math.abs(supportEnd) * 2 ** -36, Math.abs(this.toValue(0) - supportEnd) * 2 ** -12);
    return {
      maxDistance,
      defaultDistance: Math.min(maxDistance, gapToDistance(gap)),
      breakpointMargin: Math.log(256),
      comparisonDistance: 1e3,
    };
  }

  /** The farthest breakpoint. Those on the other side are reflected, since |y − h| is nearly constant out to |h|. */
  private findBreakpointDistance(breakpoints: readonly number[]): number {
    const { supportEnd, direction } = this;
    const [origin, sign] = Number.isFinite(supportEnd) ? [supportEnd, -direction] : [this.toValue(0), direction];
    let maxDistance = 0;
    for (const y of breakpoints) {
      const distance = this.toDistance(origin + sign * Math.abs(y - origin));
      // A breakpoint within rounding error of a finite end is that end.
      const isEnd = Number.isFinite(supportEnd) && distance > this.limits.maxDistance;
      if (distance > maxDistance && !isEnd) maxDistance = distance;
    }
    return maxDistance;
  }

  /**
   * Whether `f` is singular at the end of the support, and so large at u = 0 that the singularity may not show at
   * `distance`, as for (1/y − h)² with a huge h. Samples there are then no evidence of convergence.
   */
  private mayMaskSingularity(f: Integrand, distance: number): boolean {
    const logLevel = Math.log(Math.abs(f(this.toValue(0))));
    const isLarge = logLevel + Math.min(this.computeLogWeight(distance), -distance) > MIN_MASKING_LOG_LEVEL;
    return isLarge && !Number.isFinite(f(this.supportEnd));
  }

  /**
   * Whether the amplitude of an oscillating function, such as y²·sin²y, grows as fast as the weight decays.
   * Undefined if the tail is too short, or its weight changes too little or too much, for this test.
   */
  private testEnvelope(f: Integrand, samples: TailSamples, distance: number): boolean | undefined {
    const logDecay = this.computeLogWeight(distance / 2) - this.computeLogWeight(distance);
    if (logDecay < 10 || distance < 100 || distance > this.maxWeightedDistance) return undefined;
    const [inner, outer] = [sampleTail(f, distance / 2, SAMPLE_STEP), samples].map((values) =>
      Math.max(...values.map(Math.abs)),
    );
    return inner > 0 && Math.log(outer / inner) > logDecay - 5;
  }

  /** The integral beyond `distance`, if the weighted integrand has a power of log y as a factor. */
  private integrateLogFactor(f: Integrand, distance: number, minStep: number): number | undefined {
    // The curvature of a logarithm is below the rounding error unless the step is a fair fraction of the distance.
    const step = Math.max(minStep, Math.min(SAMPLE_STEP, distance / 64));
    const sign = Math.sign(f(distance));
    const logSamples = [4, 3, 2, 1, 0].map((index) => {
      const point = distance - index * step;
      return Math.log(sign * f(point)) + this.computeLogWeight(point);
    });
    const ratio = integrateLogFactor(logSamples, step);
    return ratio && multiplyByExp(sign * ratio, logSamples[4]);
  }

  private isDivergent(f: Integrand, extrapolation: Extrapolation, distance: number, step: number): boolean {
    const { computeLogGrowth, growthTolerance } = extrapolation;
    if (!computeLogGrowth) return false;
    // Differences grow like `f`, but are free of an additive constant.
    const logFactorIntegral = this.integrateLogFactor((x) => f(x) - f(x - step), distance, step);
    if (logFactorIntegral !== undefined) return !Number.isFinite(logFactorIntegral);
    const computeNetGrowth = (t: number): number =>
      computeLogGrowth(t) + this.computeLogWeight(distance + t) - this.computeLogWeight(distance);
    if (growthTolerance === undefined) {
      return computeNetGrowth(clamp(1e9 * step * step, 10, this.limits.comparisonDistance)) > -1;
    }
    const offsetsDecay = (t: number, tolerance: number): boolean =>
      computeNetGrowth(t) > -tolerance * computeLogGrowth(t);
    return offsetsDecay(30, 0) || (offsetsDecay(step / 16, 1e-6) && offsetsDecay(6, growthTolerance));
  }

  /** Without `extrapolation`, the integrand is taken to be constant beyond `distance`. */
  private createTruncation(
    samples: TailSamples,
    distance: number,
    extrapolation: Extrapolation | undefined,
  ): Truncation {
    const computeRemainder = (magnitude: number): number => {
      const weight = Math.exp(this.computeLogWeight(distance));
      const isVarying = extrapolation && Math.abs(samples[3] - samples[2]) * weight > 1e-18 * magnitude;
      if (!isVarying) return samples[3] * (weight * this.computeMillsRatio(distance));
      const evaluate: Integrand = (t) => extrapolation.evaluateWeighted(t, this.computeLogWeight(distance + t)) || 0;
      return integrateToInfinity(evaluate, this.getDecayLength(distance));
    };
    return { distance, computeRemainder };
  }

  /** A length over which the weight changes by a factor of at most about e. */
  private getDecayLength(distance: number): number {
    const { width } = this.transform;
    return width / Math.max(1, Math.abs(this.computeLogWeight(distance + width) - this.computeLogWeight(distance)));
  }
}

/** Tests both sides of a pole inside the support for divergence, as tails of a locally constant density. */
export function computeInteriorDivergence(
  f: Integrand,
  pole: number,
  radius: number,
  features: Features | undefined,
): number {
  let sum = 0;
  for (const direction of [-1, 1] as const) {
    const transform: VariableTransform = {
      support: direction < 0 ? { low: pole, high: Infinity } : { low: -Infinity, high: pole },
      width: 1,
      toValue: (u) => pole - direction * radius * Math.exp(-direction * u),
      toCoordinate: (y) => -direction * Math.log(Math.abs(y - pole) / radius),
      computeLogWeight: (u) => -direction * u,
    };
    if (!Number.isFinite(f(transform.toValue(0)))) continue;
    const truncation = new Tail(transform, direction).truncate(f, features);
    if (typeof truncation === 'number') sum += truncation;
  }
  return sum;
}

/** A step for which all samples lie beyond the last breakpoint, and within the growth that ends in overflow. */
function findStepBeforeOverflow(f: Integrand, distance: number, breakpointDistance: number): number {
  const isBeyondBreakpoint = distance > breakpointDistance * (1 - MIN_RELATIVE_STEP);
  let step = Math.min(1 / 8, distance / 16, isBeyondBreakpoint ? (distance - breakpointDistance) / 8 : Infinity);
  const size = Math.abs(f(distance));
  // A huge added constant, as in exp(y) + h², hides all but the end of that growth.
  const level = Math.abs(f(0));
  const minSize = Math.sqrt(size) * Math.sqrt(level > 1 && level < size / 1e3 ? level : 1);
  while (size > 1e100 && step >= MIN_RELATIVE_STEP * distance && Math.abs(f(distance - 3 * step)) < minSize) {
    step /= 2;
  }
  return step;
}
