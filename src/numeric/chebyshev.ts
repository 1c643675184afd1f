import type { Interval } from './interval.ts';

/** The `count` extrema of a Chebyshev polynomial, ascending from −1 to 1. Interpolating there is nearly optimal. */
export function computeChebyshevPoints(count: number): number[] {
  return Array.from({ length: count }, (_, index) => Math.sin((Math.PI * (2 * index - count + 1)) / (2 * count - 2)));
}

/** Returns the function from values at `computeChebyshevPoints(count)` to the coefficients of T₀, T₁, … through them. */
export function createChebyshevFitter(count: number): (values: readonly number[]) => number[] {
  const last = count - 1;
  const getEndWeight = (index: number): number => (index === 0 || index === last ? 0.5 : 1);
  const rows = Array.from({ length: count }, (_, degree) =>
    Array.from({ length: count }, (_, index) => {
      const cosine = Math.cos((Math.PI * ((degree * (last - index)) % (2 * last))) / last);
      return (2 / last) * getEndWeight(degree) * getEndWeight(index) * cosine;
    }),
  );
  return (values) => rows.map((row) => computeDotProduct(row, values));
}

function computeDotProduct(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += left[index] * right[index];
  return total;
}

export function evaluateChebyshevSeries(coefficients: readonly number[], t: number): number {
  let next = 0;
  let afterNext = 0;
  for (let degree = coefficients.length - 1; degree > 0; degree--) {
    const current = coefficients[degree] + 2 * t * next - afterNext;
    afterNext = next;
    next = current;
  }
  return coefficients[0] + t * next - afterNext;
}

/** Markov's inequality bounds the second derivative of each term. */
function boundCurvature(coefficients: readonly number[]): number {
  return coefficients.reduce((total, c, degree) => total + (Math.abs(c) * degree ** 2 * (degree ** 2 - 1)) / 3, 0);
}

/** Subintervals of [−1, 1], ascending and apart, outside which a Chebyshev series is farther than `margin` from 0. */
export function findIntervalsNearZero(coefficients: readonly number[], margin: number): Interval[] {
  const curvatureBound = boundCurvature(coefficients);
  const intervals: { low: number; high: number }[] = [];
  const visit = (low: number, high: number, atLow: number, atHigh: number): void => {
    const deviation = (curvatureBound * (high - low) ** 2) / 8;
    const lowest = Math.min(atLow, atHigh);
    const highest = Math.max(atLow, atHigh);
    if (lowest - deviation > margin || highest + deviation < -margin) return;
    if (high - low > 1 / 256 && Math.max(-lowest, highest) + deviation > 2 * margin) {
      const middle = (low + high) / 2;
      const atMiddle = evaluateChebyshevSeries(coefficients, middle);
      visit(low, middle, atLow, atMiddle);
      visit(middle, high, atMiddle, atHigh);
    } else if (intervals.at(-1)?.high === low) intervals[intervals.length - 1].high = high;
    else intervals.push({ low, high });
  };
  visit(-1, 1, evaluateChebyshevSeries(coefficients, -1), evaluateChebyshevSeries(coefficients, 1));
  return intervals;
}

/**
 * Points of (−1, 1) that keep the roots of a Chebyshev series apart: between two of them it changes sign
 * at most once, or stays within `noise` of a line.
 */
export function separateRoots(coefficients: readonly number[], noise: number): number[] {
  const curvatureBound = boundCurvature(coefficients);
  const crossings: number[] = [];
  const visit = (low: number, high: number, atLow: number, atHigh: number): void => {
    const deviation = (curvatureBound * (high - low) ** 2) / 8;
    const crosses = atLow < 0 !== atHigh < 0;
    const isMonotone = Math.abs(atHigh - atLow) > 4 * deviation;
    if (!(deviation > noise) || isMonotone || (!crosses && Math.min(Math.abs(atLow), Math.abs(atHigh)) > deviation)) {
      if (crosses) crossings.push(high);
      return;
    }
    const middle = (low + high) / 2;
    const atMiddle = evaluateChebyshevSeries(coefficients, middle);
    visit(low, middle, atLow, atMiddle);
    visit(middle, high, atMiddle, atHigh);
  };
  visit(-1, 1, evaluateChebyshevSeries(coefficients, -1), evaluateChebyshevSeries(coefficients, 1));
  return crossings.slice(0, -1);
}

/** The coefficients of an antiderivative of a Chebyshev series. */
export function integrateChebyshevSeries(coefficients: readonly number[]): number[] {
  const integral = [0];
  for (let degree = 1; degree <= coefficients.length; degree++) {
    const next = degree + 1 < coefficients.length ? coefficients[degree + 1] : 0;
    integral.push((coefficients[degree - 1] * (degree === 1 ? 2 : 1) - next) / (2 * degree));
  }
  return integral;
}
