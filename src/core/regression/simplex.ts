import {
  addScaled,
  combineVectors,
  computeDot,
  computeNorm,
  createIdentity,
  factorCholesky,
  multiplyVector,
  solveFactored,
  type Matrix,
} from '../../numeric/linear-algebra.ts';

/**
 * Minimize `linear`·β + ½βᵀ`penalty`β + Σᵢ max(lowᵢ·rᵢ, highᵢ·rᵢ), where rᵢ = targetᵢ − aᵢ·β.
 * β is optimal if and only if there are multipliers dᵢ with Σ dᵢaᵢ = `linear` + `penalty`·β, where dᵢ is highᵢ for
 * rᵢ > 0, lowᵢ for rᵢ < 0, and between the two for rᵢ = 0.
 */
export interface HingeProblem {
  /** Column j holds entry j of every aᵢ. */
  readonly columns: Matrix;
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  readonly linear: Float64Array;
  readonly penalty?: Matrix;
}

/** A basis slot that holds no term, so that β can move along its edge. */
const FREE = -1;
const REFRESH_INTERVAL = 50;

/** A residual within this fraction of the magnitude of its terms is zero. */
export const RESIDUAL_TOLERANCE = 2e-14;

function computeAbsoluteDot(vector: Float64Array, magnitudes: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < vector.length; index++) sum += Math.abs(vector[index]) * magnitudes[index];
  return sum;
}

/**
 * The dual simplex method with long steps, which pass many breakpoints at once (Barrodale and Roberts). With a
 * penalty it is an active-set method: free slots remain, and Newton's step is taken in their span.
 */
export class HingeSimplex {
  readonly solution: Float64Array;
  /** For each term: 1 where its multiplier is `high`, −1 where it is `low`, and 0 where it is in the basis. */
  readonly sides: Int8Array;
  /** The term that each slot holds at residual 0. */
  readonly basis: Int32Array;
  /** The columns of the basis inverse: edge k changes aᵢ·β by 1 for the term of slot k, and by 0 for the other slots. */
  readonly edges: Matrix;
  readonly residuals: Float64Array;
  private readonly problem: HingeProblem;
  private readonly onIteration: (() => void) | undefined;
  /** The gradient of the linear part and of the terms outside the basis. */
  private readonly gradient: Float64Array;
  /** The sum of the magnitudes of each column's contributions to the gradient, which sets its roundoff. */
  private readonly gradientMagnitudes: Float64Array;
  private targetMagnitude = 0;
  private readonly rates: Float64Array;
  private readonly breakpoints: Float64Array;
  private readonly candidates: Int32Array;

  constructor(problem: HingeProblem, start: Float64Array, onIteration?: () => void) {
    const termCount = problem.lows.length;
    this.problem = problem;
    this.onIteration = onIteration;
    this.solution = start.slice();
    this.sides = new Int8Array(termCount).fill(1);
    this.basis = new Int32Array(start.length).fill(FREE);
    this.edges = createIdentity(start.length);
    this.residuals = new Float64Array(termCount);
    this.gradient = new Float64Array(start.length);
    this.gradientMagnitudes = new Float64Array(start.length);
    this.rates = new Float64Array(termCount);
    this.breakpoints = new Float64Array(termCount);
    this.candidates = new Int32Array(termCount);
  }

  /** Continues from the current basis. `optimal` means that the optimality condition held on recomputed values. */
  solve(targets: Float64Array): 'optimal' | 'unbounded' | 'iteration-limit' {
    const maxIterationCount = 2000 + 200 * this.basis.length;
    this.targetMagnitude = computeNorm(targets.subarray(0, 64)) / 8;
    this.refresh(targets);
    for (let iteration = 0, staleCount = 0; iteration < maxIterationCount; iteration++) {
      this.onIteration?.();
      const direction = this.findFreeDirection() ?? this.releaseTerm();
      if (!direction && staleCount === 0) return 'optimal';
      if (direction && !this.searchLine(direction)) return 'unbounded';
      if (direction && ++staleCount < REFRESH_INTERVAL) continue;
      this.refresh(targets);
      staleCount = 0;
    }
    return 'iteration-limit';
  }

  getTerm(term: number): Float64Array {
    const { columns } = this.problem;
    const row = new Float64Array(columns.length);
    for (let column = 0; column < columns.length; column++) row[column] = columns[column][term];
    return row;
  }

  /** For each slot, the multiplier that stationarity requires, and a bound on its roundoff. */
  computeMultipliers(): { multipliers: Float64Array; tolerances: Float64Array } {
    const gradient = this.computeGradient();
    const stepLength = computeNorm(this.solution) + this.targetMagnitude;
    const magnitudes = this.gradientMagnitudes.map(
      (value, index) => value + (this.problem.penalty?.[index][index] ?? 0) * stepLength,
    );
    // An entry of an edge that should be 0 carries the roundoff of the others.
    const floor = 1e-15 * computeNorm(magnitudes);
    const tolerances = Float64Array.from(
      this.edges,
      (edge) => 1e-13 * computeAbsoluteDot(edge, magnitudes) + floor * computeNorm(edge),
    );
    return { multipliers: multiplyVector(this.edges, gradient), tolerances };
  }

  private computeGradient(): Float64Array {
    const gradient = this.gradient.slice();
    if (this.problem.penalty) addScaled(gradient, 1, multiplyVector(this.problem.penalty, this.solution));
    return gradient;
  }

  private getMultiplier(term: number): number {
    const side = this.sides[term];
    return side > 0 ? this.problem.highs[term] : side < 0 ? this.problem.lows[term] : 0;
  }

  private setSide(term: number, side: number): void {
    const previous = this.getMultiplier(term);
    this.sides[term] = side;
    const change = this.getMultiplier(term) - previous;
    const { columns } = this.problem;
    for (let column = 0; column < columns.length; column++) this.gradient[column] -= change * columns[column][term];
  }

  /** Recomputes all that the iterations update, so that roundoff does not accumulate. */
  private refresh(targets: Float64Array): void {
    const { solution, residuals, sides, rates, edges, gradient } = this;
    const { columns, linear } = this.problem;
    const basisTerms = Array.from(this.basis, (term) => (term === FREE ? undefined : this.getTerm(term)));
    basisTerms.forEach((row, slot) => row && this.pivot(slot, row));
    for (let round = 0; round < 2; round++)
      basisTerms.forEach(
        (row, slot) => row && addScaled(solution, targets[this.basis[slot]] - computeDot(row, solution), edges[slot]),
      );
    combineVectors(columns, solution, residuals);
    const magnitude = computeNorm(solution);
    for (let term = 0; term < residuals.length; term++) {
      const residual = (residuals[term] = targets[term] - residuals[term]);
      if (sides[term] * residual < -RESIDUAL_TOLERANCE * (Math.abs(targets[term]) + magnitude)) sides[term] *= -1;
      rates[term] = this.getMultiplier(term);
    }
    columns.forEach((column, index) => {
      let magnitudeSum = Math.abs(linear[index]);
      for (let term = 0; term < rates.length; term++) magnitudeSum += Math.abs(rates[term] * column[term]);
      gradient[index] = linear[index] - computeDot(rates, column);
      this.gradientMagnitudes[index] = magnitudeSum;
    });
  }

  private pivot(slot: number, row: Float64Array): void {
    const { edges } = this;
    const pivot = computeDot(row, edges[slot]);
    const edge = (edges[slot] = edges[slot].map((value) => value / pivot));
    for (const other of edges) if (other !== edge) addScaled(other, -computeDot(row, other), edge);
  }

  /** A descent direction that keeps the basis terms at 0. Without a penalty, any direction toward a vertex. */
  private findFreeDirection(): Float64Array | undefined {
    const { penalty } = this.problem;
    if (!this.basis.includes(FREE)) return undefined;
    const slots = [...this.basis.keys()].filter((slot) => this.basis[slot] === FREE);
    const { multipliers, tolerances } = this.computeMultipliers();
    const edges = slots.map((slot) => this.edges[slot]);
    if (slots.every((slot) => Math.abs(multipliers[slot]) <= tolerances[slot])) {
      return penalty
        ? undefined
        : edges.flatMap((edge) => [edge, edge.map((value) => -value)]).find((edge) => this.findBreakpoints(edge) > 0);
    }
    let steps: Float64Array = Float64Array.from(slots, (slot) => -multipliers[slot]);
    if (penalty) {
      const hessian = edges.map((edge) => multiplyVector(edges, multiplyVector(penalty, edge)));
      // The intercept has no curvature. The shift turns Newton's step toward it, and the line search sets the length.
      const shift = 1e-14 * Math.max(...hessian.map((row, index) => row[index])) || 1;
      hessian.forEach((row, index) => (row[index] += 1e-12 * row[index] || shift));
      const { factor, failedIndex } = factorCholesky(hessian);
      if (failedIndex === undefined) steps = solveFactored(factor, steps);
    }
    const direction = new Float64Array(this.basis.length);
    combineVectors(edges, steps, direction);
    const norm = computeNorm(direction);
    return direction.map((value) => value / norm);
  }

  /** Frees the slot whose multiplier is furthest out of bounds per unit of edge length, and returns its edge. */
  private releaseTerm(): Float64Array | undefined {
    const { lows, highs } = this.problem;
    const { multipliers, tolerances } = this.computeMultipliers();
    let [bestSlot, bestScore] = [FREE, 0];
    this.basis.forEach((term, slot) => {
      if (term === FREE) return;
      const violation = Math.max(multipliers[slot] - highs[term], lows[term] - multipliers[slot]) - tolerances[slot];
      const score = violation / Math.sqrt(computeDot(this.edges[slot], this.edges[slot]));
      if (score > bestScore) [bestSlot, bestScore] = [slot, score];
    });
    if (bestSlot === FREE) return undefined;
    const term = this.basis[bestSlot];
    const side = multipliers[bestSlot] > highs[term] ? 1 : -1;
    this.setSide(term, side);
    this.basis[bestSlot] = FREE;
    return this.edges[bestSlot].map((value) => -side * value);
  }

  /** Lists in `candidates` the terms whose residual moves toward 0 along `direction`, and returns their count. */
  private findBreakpoints(direction: Float64Array): number {
    const { rates, residuals, sides, breakpoints, candidates } = this;
    combineVectors(this.problem.columns, direction, rates);
    const minRate = 1e-11 * computeNorm(direction);
    let count = 0;
    for (let term = 0; term < rates.length; term++) {
      candidates[count] = term;
      breakpoints[term] = residuals[term] / rates[term];
      count += +(sides[term] * rates[term] > minRate);
    }
    return count;
  }

  /** Moves to the minimum along `direction`, found by weighted selection. False if there is none. */
  private searchLine(direction: Float64Array): boolean {
    const { rates, breakpoints, candidates, basis, edges } = this;
    const { lows, highs, penalty } = this.problem;
    const curvature = penalty ? Math.max(computeDot(direction, multiplyVector(penalty, direction)), 0) : 0;
    const tolerance = 1e-14 * computeAbsoluteDot(direction, this.gradientMagnitudes);
    let slope = computeDot(this.computeGradient(), direction);
    let entering = FREE;
    // The candidates before `low` are passed, and those from `high` on are not reached.
    let low = 0;
    for (let high = this.findBreakpoints(direction); low < high;) {
      const middle = (low + high) >>> 1;
      const pivotTerm = candidates[middle];
      const pivotStep = breakpoints[pivotTerm];
      candidates[middle] = candidates[high - 1];
      let boundary = low;
      let slopeBefore = slope;
      for (let index = low; index < high - 1; index++) {
        const term = candidates[index];
        if (breakpoints[term] > pivotStep || (breakpoints[term] === pivotStep && term > pivotTerm)) continue;
        slopeBefore += (highs[term] - lows[term]) * Math.abs(rates[term]);
        candidates[index] = candidates[boundary];
        candidates[boundary++] = term;
      }
      candidates[high - 1] = candidates[boundary];
      candidates[boundary] = pivotTerm;
      const slopeAfter = slopeBefore + (highs[pivotTerm] - lows[pivotTerm]) * Math.abs(rates[pivotTerm]);
      const penaltySlope = curvature * Math.max(pivotStep, 0);
      if (slopeAfter + penaltySlope < -tolerance) {
        slope = slopeAfter;
        low = boundary + 1;
      } else {
        high = boundary;
        entering = pivotTerm;
      }
    }
    let step = entering === FREE ? Infinity : Math.max(breakpoints[entering], 0);
    if (curvature > 0 && -slope / curvature < step) [step, entering] = [Math.max(-slope / curvature, 0), FREE];
    if (step === Infinity) return false;
    for (let index = 0; index < low; index++) this.setSide(candidates[index], -this.sides[candidates[index]]);
    addScaled(this.solution, step, direction);
    addScaled(this.residuals, -step, rates);
    if (entering === FREE) return true;

    const row = this.getTerm(entering);
    const pivots = edges.map((edge, slot) =>
      basis[slot] === FREE ? Math.abs(computeDot(row, edge)) / computeNorm(edge) : -1,
    );
    const slot = pivots.indexOf(Math.max(...pivots));
    this.pivot(slot, row);
    basis[slot] = entering;
    this.setSide(entering, 0);
    return true;
  }
}
