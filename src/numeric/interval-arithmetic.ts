// Interval arithmetic with outward rounding: each result contains the exact result for all operands in the intervals.
// An operation that is exact in floating point is not widened, so that zeros and ties stay exact.
import type { Interval } from './interval.ts';
import { computeUlp } from './rounding.ts';
import { computeAdditionError } from './sum.ts';

export const ZERO_INTERVAL: Interval = { low: 0, high: 0 };
export const ONE_INTERVAL: Interval = { low: 1, high: 1 };
export const REAL_LINE: Interval = { low: -Infinity, high: Infinity };
export const NON_NEGATIVE_REALS: Interval = { low: 0, high: Infinity };

/** The error assumed of a function of `Math`, in units in the last place. */
const LIBRARY_ULPS = 4;

/** A result that overflowed to Infinity is at least the largest double. */
function roundDown(x: number, ulps = 1): number {
  return x === Infinity ? Number.MAX_VALUE : x - ulps * computeUlp(x);
}

function addDown(a: number, b: number): number {
  const sum = a + b;
  if (Number.isNaN(sum)) return -Infinity;
  return a === Infinity || b === Infinity || computeAdditionError(a, b, sum) >= 0 ? sum : roundDown(sum);
}

/** The product of two single-precision numbers is exact in double precision. */
function isProductExact(a: number, b: number): boolean {
  return Math.abs(a) === 1 || Math.abs(b) === 1 || (Math.fround(a) === a && Math.fround(b) === b);
}

function multiplyDown(a: number, b: number): number {
  if (a === 0 || b === 0) return 0;
  const product = a * b;
  if (isProductExact(a, b) || Math.abs(a) === Infinity || Math.abs(b) === Infinity) return product;
  return Object.is(product, 0) ? 0 : roundDown(product);
}

function invertDown(x: number): number {
  const inverse = 1 / x;
  return inverse === 0 || (isProductExact(inverse, x) && inverse * x === 1) ? inverse : roundDown(inverse);
}

export function isZeroInterval({ low, high }: Interval): boolean {
  return low === 0 && high === 0;
}

export function containsZero({ low, high }: Interval): boolean {
  return low <= 0 && high >= 0;
}

export function getMagnitude({ low, high }: Interval): number {
  return Math.max(-low, high);
}

export function getWidth({ low, high }: Interval): number {
  return low === high ? 0 : high - low;
}

export function computeHull(a: Interval, b: Interval): Interval {
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
}

/** Disjoint operands give `low` > `high`. */
export function intersectIntervals(a: Interval, b: Interval): Interval {
  return { low: Math.max(a.low, b.low), high: Math.min(a.high, b.high) };
}

export function negateInterval({ low, high }: Interval): Interval {
  return { low: -high, high: -low };
}

export function addIntervals(a: Interval, b: Interval): Interval {
  if (isZeroInterval(a)) return b;
  if (isZeroInterval(b)) return a;
  return { low: addDown(a.low, b.low), high: -addDown(-a.high, -b.high) };
}

export function subtractIntervals(a: Interval, b: Interval): Interval {
  return isZeroInterval(b) ? a : { low: addDown(a.low, -b.high), high: -addDown(-a.high, b.low) };
}

/** 0 × ∞ is 0: an infinite end stands for arbitrarily large finite numbers. */
export function multiplyIntervals(a: Interval, b: Interval): Interval {
  if (isZeroInterval(a) || isZeroInterval(b)) return ZERO_INTERVAL;
  if (a.low >= 0) {
    return {
      low: multiplyDown(b.low >= 0 ? a.low : a.high, b.low),
      high: -multiplyDown(b.high >= 0 ? a.high : a.low, -b.high),
    };
  }
  if (a.high <= 0) {
    return {
      low: multiplyDown(b.high >= 0 ? a.low : a.high, b.high),
      high: -multiplyDown(b.low >= 0 ? a.high : a.low, -b.low),
    };
  }
  return {
    low: Math.min(multiplyDown(a.low, b.high), multiplyDown(a.high, b.low)),
    high: -Math.min(multiplyDown(a.low, -b.low), multiplyDown(a.high, -b.high)),
  };
}

export function scaleInterval(factor: number, x: Interval): Interval {
  return multiplyIntervals({ low: factor, high: factor }, x);
}

export function invertInterval({ low, high }: Interval): Interval {
  if ((low < 0 && high > 0) || (low === 0 && high === 0)) return REAL_LINE;
  return { low: high === 0 ? -Infinity : invertDown(high), high: low === 0 ? Infinity : -invertDown(-low) };
}

export function encloseAbs(x: Interval): Interval {
  return x.low >= 0 ? x : { low: Math.max(-x.high, 0), high: getMagnitude(x) };
}

export function squareInterval(x: Interval): Interval {
  const { low, high } = encloseAbs(x);
  return { low: multiplyDown(low, low), high: -multiplyDown(high, -high) };
}

/** The image of `x` under a monotone function whose values lie in `range`. */
export function encloseMonotone(f: (x: number) => number, x: Interval, range = REAL_LINE): Interval {
  const atLow = f(x.low);
  const atHigh = x.low === x.high ? atLow : f(x.high);
  return {
    low: Math.max(Math.min(boundImageBelow(x.low, atLow), boundImageBelow(x.high, atHigh)), range.low),
    high: Math.min(-Math.min(boundImageBelow(x.low, -atLow), boundImageBelow(x.high, -atHigh)), range.high),
  };
}

/** Library functions are exact at their special points, such as exp 0, log 1 and log 0. */
function boundImageBelow(argument: number, image: number): number {
  const isSpecialArgument = argument === 0 || argument === 1 || Math.abs(argument) === Infinity;
  const isExact = isSpecialArgument && (image === 0 || Math.abs(image) === 1 || Math.abs(image) === Infinity);
  return isExact ? image : roundDown(image, LIBRARY_ULPS);
}

/** `x` must be non-negative unless `exponent` is an integer. */
export function enclosePower(x: Interval, exponent: number): Interval {
  if (exponent === 0) return ONE_INTERVAL;
  if (exponent === 1) return x;
  if (exponent === 2) return squareInterval(x);
  if (exponent < 0) return invertInterval(enclosePower(x, -exponent));
  const raise = (base: number): number => base ** exponent;
  if (exponent % 2 !== 1) return encloseMonotone(raise, encloseAbs(x), NON_NEGATIVE_REALS);
  // An odd power keeps the sign of its base, even where it underflows.
  return encloseMonotone(raise, x, { low: x.low >= 0 ? 0 : -Infinity, high: x.high <= 0 ? 0 : Infinity });
}

/** Whether `x` may contain `phase` + k·`period` for an integer k. */
export function mayContainPhase({ low, high }: Interval, phase: number, period: number): boolean {
  const tolerance = (4 * computeUlp(Math.max(-low, high) + Math.abs(phase))) / period;
  return !(Math.ceil((low - phase) / period - tolerance) > (high - phase) / period + tolerance);
}

/** The image of `x` under sine or cosine, which has a maximum at `peak`. */
export function encloseSinusoid(f: (x: number) => number, peak: number, x: Interval): Interval {
  const hasMaximum = mayContainPhase(x, peak, 2 * Math.PI);
  const hasMinimum = mayContainPhase(x, peak + Math.PI, 2 * Math.PI);
  const range = { low: -1, high: 1 };
  if (hasMaximum && hasMinimum) return range;
  const { low, high } = encloseMonotone(f, x, range);
  return { low: hasMinimum ? -1 : low, high: hasMaximum ? 1 : high };
}

/** A running weighted sum of intervals. `getInterval` adds the rounding error of the summation. */
export class IntervalSum {
  private low = 0;
  private high = 0;
  private lowMagnitude = 0;
  private highMagnitude = 0;
  private count = 0;

  add(weight: number, { low, high }: Interval): void {
    // A term that underflows keeps its sign, so that only an exact zero counts as zero.
    const lowTerm = weight * low || (low < 0 ? -Number.MIN_VALUE : 0);
    const highTerm = weight * high || (high > 0 ? Number.MIN_VALUE : 0);
    this.low += lowTerm;
    this.high += highTerm;
    this.lowMagnitude += Math.abs(lowTerm);
    this.highMagnitude += Math.abs(highTerm);
    this.count++;
  }

  getInterval(): Interval {
    const tolerance = (this.count + 2) * Number.EPSILON;
    const low = this.low === Infinity ? Infinity : this.low - tolerance * this.lowMagnitude;
    const high = this.high === -Infinity ? -Infinity : this.high + tolerance * this.highMagnitude;
    return { low: Number.isNaN(low) ? -Infinity : low, high: Number.isNaN(high) ? Infinity : high };
  }
}
