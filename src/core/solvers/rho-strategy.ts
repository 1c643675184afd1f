// Branch and bound for a redescending loss. An interval is discarded where no value is near enough to make the risk
// convex, or where its lower bound is above the local minima found so far. On what remains, R′ is a polynomial to
// within a proven error, and every root of that polynomial is examined.

import { sum } from 'd3-array';
import { memoize } from '../../common/memoize.ts';
import { ignoreProgress } from '../../common/progress.ts';
import {
  computeChebyshevPoints,
  createChebyshevFitter,
  evaluateChebyshevSeries,
  findIntervalsNearZero,
  integrateChebyshevSeries,
  separateRoots,
} from '../../numeric/chebyshev.ts';
import { getMagnitude, getWidth, intersectIntervals } from '../../numeric/interval-arithmetic.ts';
import { clamp, computeMidpoint, createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { findRoot } from '../../numeric/root.ts';
import {
  computeUlp,
  createLinearGrid,
  isNearlyEqual,
  PROBABILITY_TOLERANCE,
  RISK_TOLERANCE,
  sortUnique,
} from '../../numeric/rounding.ts';
import type { Sample } from '../sample/sample.ts';
import { runBranchAndBound, type BoundingStrategy, type Subproblem } from './branch-and-bound.ts';
import { MAX_TIE_TOLERANCE } from './candidates.ts';
import { MAX_LOCAL_MINIMUM_COUNT } from './minimum.ts';
import type { RhoRisk } from './rho-risk.ts';
import { RiskGrid } from './risk-grid.ts';

const NODES = computeChebyshevPoints(16);
const fitChebyshevSeries = createChebyshevFitter(NODES.length);
/** No h has a risk lower than the result's by more than this fraction. */
const CERTIFIED_TOLERANCE = 1e-11;
/** With a larger error, an interpolant could exclude nothing. */
const MAX_INTERPOLATION_ERROR = 0.25;
/** A few more than are reported, since some may turn out to be one local minimum. */
const MAX_INCUMBENT_COUNT = MAX_LOCAL_MINIMUM_COUNT + 6;
/** An interval with up to this many values, mostly more than a scale apart, is searched value by value. */
const MAX_SPARSE_COUNT = 2048;
/** In scales. */
const MIN_SPARSE_LENGTH = 32;
/** The evaluations of ρ that may go to intervals which hold no global minimizer, for the list of local minima. */
const MAX_LISTING_COST = 3_000_000;
const FAR_DISTANCE = 8;
/** Up to this many values near an interval, summing over them costs less than the whole risk does. */
const MAX_NEAR_COUNT = 128;
/** Up to this length, in convex radii, the chord gives a better lower bound than the least losses do. */
const MAX_CHORD_LENGTH = 3;

/** A local minimum, whose risk is that of ρ alone. */
export interface RhoMinimum extends Interval {
  readonly risk: number;
}

interface RhoSubproblem extends Subproblem {
  /** Bounds on an enclosing interval. */
  readonly grid?: RiskGrid;
}

export class RhoStrategy implements BoundingStrategy<RhoSubproblem> {
  readonly minima: RhoMinimum[] = [];
  /** The value of `RhoRisk.evaluationCount` at which the search stops. */
  evaluationLimit = Infinity;
  /** The least lower bound of the intervals that the limit left unexamined. */
  undecidedBound = Infinity;
  /** The lowest risks so far, ascending. */
  private readonly incumbents: number[] = [];
  private listingCost = 0;
  private readonly risk: RhoRisk;
  /** Every local minimum is within this distance of a value. */
  private readonly convexRadius: number;
  /** Adjacent intervals share their ends. */
  private readonly evaluateCached = memoize((h: number) => this.risk.evaluate(h), {
    capacity: Infinity,
    getKey: (h) => h,
  });

  constructor(risk: RhoRisk) {
    this.risk = risk;
    this.convexRadius = 1.01 * risk.rho.convexRadius * risk.scale;
  }

  /** A separate search that starts from the same lowest risks, and looks only for global minimizers. */
  forkWithoutListing(): RhoStrategy {
    const fork = new RhoStrategy(this.risk);
    fork.incumbents.push(...this.incumbents);
    fork.listingCost = Infinity;
    return fork;
  }

  shouldStop(lowerBound: number): boolean {
    const { incumbents } = this;
    if (this.isExhausted()) return true;
    if (!this.isAboveMinimum(lowerBound)) return false;
    if (this.listingCost > MAX_LISTING_COST) return true;
    return incumbents.length === MAX_INCUMBENT_COUNT && lowerBound >= incumbents.at(-1)! * (1 - RISK_TOLERANCE);
  }

  branch(subproblem: RhoSubproblem): RhoSubproblem[] {
    const startCount = this.risk.evaluationCount;
    const isListing = this.isAboveMinimum(subproblem.lowerBound);
    const children = this.examineInterval(subproblem);
    // The limit may have discarded parts of this subproblem.
    if (this.isExhausted()) this.undecidedBound = Math.min(this.undecidedBound, subproblem.lowerBound);
    if (isListing) this.listingCost += this.risk.evaluationCount - startCount;
    return children;
  }

  isExhausted(): boolean {
    return this.risk.evaluationCount > this.evaluationLimit;
  }

  isAboveMinimum(lowerBound: number): boolean {
    return lowerBound > this.incumbents[0] * (1 + MAX_TIE_TOLERANCE);
  }

  private examineInterval(subproblem: RhoSubproblem): RhoSubproblem[] {
    const { convexRadius } = this;
    const nearValues = this.summarizeValuesNear(subproblem, convexRadius);
    if (nearValues.weight === 0) return [];
    const interval = intersectIntervals(subproblem, {
      low: nearValues.low - convexRadius,
      high: nearValues.high + convexRadius,
    });
    const { low, high } = interval;
    if (nearValues.low === nearValues.high && this.isIsolated(nearValues.low)) {
      if (low <= nearValues.low && nearValues.low <= high) this.addMinimum(createPointInterval(nearValues.low));
      return [];
    }
    if (high - low <= 4 * computeUlp(getMagnitude(interval))) {
      this.addLowestPoint(sortUnique(createLinearGrid(low, high, 9)));
      return [];
    }
    const grid = subproblem.grid ?? RiskGrid.create(this.risk, interval);
    if (this.searchSparseInterval(interval, grid)) return [];
    return this.narrowInterval({ low, high, lowerBound: subproblem.lowerBound, grid }).filter(
      ({ lowerBound }) => !this.shouldStop(lowerBound),
    );
  }

  /** The parts of a subproblem that may hold local minima which are not yet recorded. */
  private narrowInterval(subproblem: RhoSubproblem): RhoSubproblem[] {
    const { low, high, grid } = subproblem;
    const { rho, scale } = this.risk;
    const length = (high - low) / scale;
    // Among many local minima, bounds from two points discard most intervals before the 16 of an interpolant are needed.
    const prefersBounds =
      (grid
        ? rho.hasKnot || !grid.isLevel(subproblem)
        : this.risk.sorted !== undefined && !this.isAboveMinimum(subproblem.lowerBound)) && !this.isLevel(subproblem);
    const maxLength = prefersBounds ? rho.convexRadius / 2 : Infinity;
    if (length <= maxLength && rho.boundInterpolationError(length) <= MAX_INTERPOLATION_ERROR) {
      const parts = this.searchByInterpolation(subproblem);
      if (sum(parts, getWidth) <= (high - low) / 2) return parts;
    } else if (!prefersBounds && this.isMonotone(subproblem)) return [];
    const middle = this.findSplitPoint(subproblem);
    return [
      { low, high: middle },
      { low: middle, high },
    ].map((half) => {
      const bound = grid && length > rho.convexRadius / 2 ? grid.getLowerBound(half) : this.computeLowerBound(half);
      return { low: half.low, high: half.high, lowerBound: Math.max(subproblem.lowerBound, bound), grid };
    });
  }

  /** On evenly spaced values the risk is constant, so that no bound can discard an interval. */
  private isLevel({ low, high }: Interval): boolean {
    const { rho, scale } = this.risk;
    if (high - low > MAX_CHORD_LENGTH * rho.convexRadius * scale) return false;
    return isNearlyEqual(this.evaluateCached(low), this.evaluateCached(high)) && this.evaluateCached(low) < 1;
  }

  /** Only values within `convexRadius` can bend the risk below its chord. */
  private computeLowerBound(interval: Interval): number {
    const { rho, scale, sample, sorted } = this.risk;
    const length = getWidth(interval) / scale;
    const isLong = length > MAX_CHORD_LENGTH * rho.convexRadius;
    if (!sorted) return this.risk.computeLowerBound(interval);
    if (isLong && rho.supportRadius === Infinity) return this.boundByDistantChord(interval);
    const getFraction = (radius: number): number =>
      this.summarizeValuesNear(interval, radius * scale).weight / sample.totalWeight;
    // A bounded ρ has a maximum of 1, and counting the values is much cheaper than evaluating it.
    if (isLong) return 1 - getFraction(rho.supportRadius) * (1 + PROBABILITY_TOLERANCE) - Number.EPSILON;
    const curvature = rho.maxCurvature * getFraction(1.01 * rho.convexRadius);
    const lowestEnd = Math.min(this.evaluateCached(interval.low), this.evaluateCached(interval.high));
    return lowestEnd * (1 - 10 * RISK_TOLERANCE) - (curvature * length * length) / 8;
  }

  /** The risk of the values outside `convexRadius` is concave. The few others add their least losses, part by part. */
  private boundByDistantChord(interval: Interval): number {
    const { risk, convexRadius } = this;
    const [start, end] = risk.sorted!.findRange(interval.low - convexRadius, interval.high + convexRadius);
    if (end - start > MAX_NEAR_COUNT) return risk.computeLowerBound(interval);
    const computeNearRisk = (low: number, high: number): number => risk.computeRangeRisk({ low, high }, start, end);
    const [atLow, atHigh] = [interval.low, interval.high].map(
      (h) => this.evaluateCached(h) * (1 - 10 * RISK_TOLERANCE) - computeNearRisk(h, h),
    );
    const [points, chord] = [createLinearGrid(interval.low, interval.high, 9), createLinearGrid(atLow, atHigh, 9)];
    return Math.min(
      ...points
        .slice(1)
        .map((high, part) => Math.min(chord[part], chord[part + 1]) + computeNearRisk(points[part], high)),
    );
  }

  /** Searches around each value in turn, which spares the bisection down to them. False where they are too dense. */
  private searchSparseInterval({ low, high }: Interval, grid: RiskGrid | undefined): boolean {
    const { risk, convexRadius } = this;
    if (!risk.sorted || risk.rho.supportRadius === Infinity || high - low < MIN_SPARSE_LENGTH * risk.scale)
      return false;
    // A grid ranks the parts of a longer interval, so that the best are searched first.
    if (grid && high - low > 3 * MIN_SPARSE_LENGTH * risk.scale) return false;
    const [start, end] = risk.sorted.findRange(low - convexRadius, high + convexRadius);
    if (end - start > Math.min(MAX_SPARSE_COUNT, (2 * (high - low)) / risk.scale)) return false;
    const { values, weights } = risk.sorted;
    const isolation = (risk.rho.supportRadius + 2 * risk.rho.convexRadius) * risk.scale;
    const neighborhoods: Subproblem[] = [];
    for (let index = start, coveredEnd = low; index < end; index++) {
      const value = values[index];
      if (!(value - values[index - 1] <= isolation || values[index + 1] - value <= isolation)) {
        const isolatedRisk = (risk.sample.totalWeight - weights[index]) / risk.sample.totalWeight;
        if (low <= value && value <= high && !this.shouldStop(isolatedRisk))
          this.addMinimum(createPointInterval(value), isolatedRisk);
        continue;
      }
      const neighborhood = {
        low: Math.max(value - convexRadius, coveredEnd),
        high: Math.min(value + convexRadius, high),
      };
      coveredEnd = neighborhood.high;
      // What clipping leaves may be one point, which would pass for a minimum wherever the risk is nearly level.
      if (neighborhood.low === neighborhood.high && neighborhood.low !== value) continue;
      if (grid && this.shouldStop(grid.getLowerBound(neighborhood))) continue;
      const lowerBound = risk.computeLowerBound(neighborhood);
      if (neighborhood.low <= neighborhood.high && !this.shouldStop(lowerBound))
        neighborhoods.push({ ...neighborhood, lowerBound });
    }
    runBranchAndBound(neighborhoods, this, ignoreProgress);
    return true;
  }

  private summarizeValuesNear({ low, high }: Interval, distance: number): ReturnType<Sample['summarizeRange']> {
    return this.risk.summarizeRange({ low: low - distance, high: high + distance }, this.risk.scale / 8);
  }

  private isIsolated(value: number): boolean {
    const { rho, scale } = this.risk;
    const neighbors = this.summarizeValuesNear(
      createPointInterval(value),
      (rho.supportRadius + 2 * rho.convexRadius) * scale,
    );
    return neighbors.low === neighbors.high;
  }

  /** Whether the values' influences, each taken at its weakest, still agree on one direction. Far from the data they do. */
  private isMonotone({ low, high }: Interval): boolean {
    const { scale, rho, sample } = this.risk;
    if (rho.supportRadius < Infinity) return false;
    // The values inside the interval have up to the peak influence each, and no others can outweigh that.
    if (sample.summarizeRange({ low, high }).weight * (high - low) > 64 * scale * sample.totalWeight) return false;
    const direction = Math.sign(this.risk.evaluateDerivative(computeMidpoint(low, high)));
    const peak = -direction * rho.convexRadius;
    const computeWeakest = (y: number): number => {
      const [from, to] = [(low - y) / scale, (high - y) / scale];
      return Math.min(
        direction * rho.derivative(clamp(peak, from, to)),
        direction * rho.derivative(direction > 0 ? to : from),
      );
    };
    return sample.computeExpectation(computeWeakest, { breakpoints: [low - peak * scale, high - peak * scale] }) > 0;
  }

  private addMinimum({ low, high }: Interval, risk = this.risk.evaluate(computeMidpoint(low, high))): void {
    const { incumbents } = this;
    this.minima.push({ low, high, risk });
    if (incumbents.length === MAX_INCUMBENT_COUNT && risk >= incumbents.at(-1)!) return;
    incumbents.splice(incumbents.findLastIndex((other) => other <= risk) + 1, 0, risk);
    incumbents.length = Math.min(incumbents.length, MAX_INCUMBENT_COUNT);
  }

  /** For an interval of a few doubles. Its lowest point is a local minimum unless the risk falls on beyond it. */
  private addLowestPoint(points: readonly number[]): void {
    const risks = points.map((h) => this.risk.evaluate(h));
    const risk = Math.min(...risks);
    const h = points[risks.indexOf(risk)];
    const hasLowerNeighbor = [h - computeUlp(h), h + computeUlp(h)].some(
      (neighbor) => this.risk.evaluate(neighbor) < risk,
    );
    if (!hasLowerNeighbor) this.addMinimum(createPointInterval(h), risk);
  }

  /** The knots strictly inside an interval, on either side of the values that cause them. */
  private summarizeKnots(interval: Interval): ReturnType<Sample['summarizeRange']>[] {
    const { rho, scale } = this.risk;
    const radius = rho.supportRadius * scale;
    const margin = 4 * computeUlp(getMagnitude(interval) + radius);
    return [-radius, radius].map((shift) => {
      const { weight, low, high } = this.risk.summarizeRange({
        low: interval.low + shift + margin,
        high: interval.high + shift - margin,
      });
      return { weight, low: low - shift, high: high - shift };
    });
  }

  /** The midpoint or, since the risk is a polynomial between knots, the only knot. */
  private findSplitPoint(interval: Interval): number {
    const knots = this.risk.rho.hasKnot ? this.summarizeKnots(interval) : [];
    const onlyKnot = knots.find(({ low, high }) => low === high && interval.low < low && low < interval.high);
    return onlyKnot?.low ?? getMidpoint(interval);
  }

  /** A bound on the error of interpolating R′, to which only values whose loss is no polynomial there add. */
  private boundInterpolationError(interval: Interval): number {
    const { rho, sample, scale } = this.risk;
    const length = getWidth(interval) / scale;
    const getFraction = (radius: number): number =>
      this.summarizeValuesNear(interval, radius * scale).weight / sample.totalWeight;
    if (rho.hasKnot)
      return (
        (rho.boundInterpolationError(length) * sum(this.summarizeKnots(interval), ({ weight }) => weight)) /
        sample.totalWeight
      );
    if (rho.supportRadius < Infinity) return rho.boundInterpolationError(length) * getFraction(rho.supportRadius);
    // For a value farther than FAR_DISTANCE scales, ρ′ is that many times smoother.
    return (
      rho.boundInterpolationError(length) * getFraction(FAR_DISTANCE) +
      rho.boundInterpolationError(length / FAR_DISTANCE)
    );
  }

  /**
   * Records the local minima in a subproblem or, if it is too wide to be sure of them, returns the parts where they
   * may be.
   */
  private searchByInterpolation(subproblem: Subproblem): Subproblem[] {
    const { low, high } = subproblem;
    const { risk } = this;
    const length = (high - low) / risk.scale;
    const toPosition = (t: number): number => (t === 1 ? high : low + ((t + 1) / 2) * (high - low));
    const nodes = NODES.map(toPosition);
    const derivatives = nodes.map((h) => risk.evaluateDerivative(h));
    const series = fitChebyshevSeries(derivatives);
    const seriesBound = series.reduce((total, coefficient) => total + Math.abs(coefficient), 0);
    const error = this.boundInterpolationError(subproblem);
    // Each node is rounded to a double, which at a large offset moves its derivative too.
    const spacing = computeUlp(getMagnitude(subproblem));
    const seriesSlopeBound = series.reduce((total, term, degree) => total + Math.abs(term) * degree * degree, 0);
    const margin = error + 4 * seriesSlopeBound * (spacing / (high - low));
    if (2 * Math.abs(series[0]) - seriesBound > margin) return [];

    // The integral of the interpolant bounds the risk on every part.
    const middleRisk = risk.evaluate(toPosition(0));
    const integral = integrateChebyshevSeries(series);
    const boundRisk = ({ low: from, high: to }: Interval): number => {
      const center = (from + to) / 2;
      const change = evaluateChebyshevSeries(integral, center) - evaluateChebyshevSeries(integral, 0);
      const derivativeBound = Math.abs(evaluateChebyshevSeries(series, center)) + (seriesSlopeBound * (to - from)) / 2;
      const fall = (Math.min(seriesBound, derivativeBound) * (to - from)) / 2;
      const bound =
        middleRisk * (1 - 10 * RISK_TOLERANCE) + (length / 2) * (change - fall - margin - 1e-9 * seriesBound);
      return Math.max(subproblem.lowerBound, bound);
    };

    const parts = findIntervalsNearZero(series, margin + CERTIFIED_TOLERANCE * middleRisk + 1e-9 * seriesBound)
      .map((part) => ({
        low: Math.max(toPosition(part.low) - spacing, low),
        high: Math.min(toPosition(part.high) + spacing, high),
        lowerBound: boundRisk(part),
      }))
      .filter(({ lowerBound }) => !this.shouldStop(lowerBound));
    if (parts.length === 0 || 2 * error * length > CERTIFIED_TOLERANCE * middleRisk) return parts;

    if (seriesBound * length <= 0.1 * RISK_TOLERANCE * middleRisk && length > 0.01) {
      this.addMinimum(subproblem, middleRisk);
      return [];
    }
    const separators = separateRoots(series, 0.01 * RISK_TOLERANCE * middleRisk).map(toPosition);
    const points = separators.length > 0 ? sortUnique([...nodes, ...separators]) : nodes;
    const atPoints = points.map((h) => derivatives[nodes.indexOf(h)] ?? risk.evaluateDerivative(h));
    for (let index = 1; index < points.length; index++) {
      if (!(atPoints[index - 1] < 0 && atPoints[index] >= 0)) continue;
      const root = findRoot(
        (h) => risk.evaluateDerivative(h),
        points[index - 1],
        points[index],
        atPoints[index - 1],
        atPoints[index],
      );
      this.addMinimum(createPointInterval(root));
    }
    return [];
  }
}
