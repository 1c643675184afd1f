// Where an integrand overflows as fast as an exponential weight underflows, only their product shows whether the
// integral converges. Each function here takes log |product| at t ≤ 0, where t is log(y / y at the overflow).
import { computeChebyshevPoints } from '../../../numeric/chebyshev.ts';
import { appendRowsToQr, createMatrix, solveUpper } from '../../../numeric/linear-algebra.ts';
import { isNearlyEqual } from '../../../numeric/rounding.ts';
import { integrateToInfinity } from './adaptive.ts';
import type { Integrand } from './transform.ts';

const NODES = computeChebyshevPoints(16);
/** A narrower window avoids a breakpoint or a large added constant, and amplifies rounding errors more. */
const WINDOW_WIDTHS = [0.8, 0.4, 0.2, 0.1];
/** The logarithm is a difference of two terms near 700. */
const MAX_RESIDUAL = 5e-12;
/** The powers of y in the model of the logarithm, beside log y: none, y, or y and y². */
const GROWTH_POWERS = [[], [1], [1, 2]];
const MAX_POWER_COUNT = 8;
/** Two models of adjacent order must agree on the integral within this fraction. */
const INTEGRAL_TOLERANCE = 1e-7;
/** A product that decays more slowly than this power of y counts as constant. */
const MIN_DECAY_RATE = 1e-6;

interface ModelIntegral {
  /** The coefficient of the fastest growing term, whose sign decides convergence. */
  readonly rate: number;
  readonly integral: number;
}

/** The integral of the product over t ≥ `start`, or undefined if no model determines it. */
export function integrateProduct(computeLog: Integrand, start: number): number | undefined {
  for (const width of WINDOW_WIDTHS) {
    const points = Float64Array.from(NODES, (node) => ((node - 1) * width) / 2);
    const logs = points.map(computeLog);
    let hasFit = false;
    // Simpler models come first, since the sign of a superfluous growth term is rounding error.
    for (let powerCount = 0; powerCount < MAX_POWER_COUNT; powerCount++) {
      for (const growthPowers of GROWTH_POWERS.slice(0, powerCount + 1)) {
        const fit = (count: number): ModelIntegral | undefined => {
          const decayPowers = Array.from({ length: count - growthPowers.length }, (_, index) => -1 - index);
          return integrateModel(points, logs, [...decayPowers, ...growthPowers], Math.max(start, -width));
        };
        const simpler = fit(powerCount);
        hasFit ||= simpler !== undefined;
        const richer = simpler && fit(powerCount + 1);
        if (!richer || !isNearlyEqual(simpler.integral, richer.integral, INTEGRAL_TOLERANCE)) continue;
        const tolerance = 1e-4 * Math.abs(simpler.rate) + (growthPowers.length > 0 ? 0 : MIN_DECAY_RATE);
        if (Math.abs(richer.rate - simpler.rate) <= tolerance) return simpler.integral;
      }
    }
    if (hasFit) break;
  }
  return undefined;
}

/** Fits `logs` by a line in log y plus `powers` of y, the highest last. Undefined unless it fits up to rounding. */
function integrateModel(
  points: Float64Array,
  logs: Float64Array,
  powers: readonly number[],
  start: number,
): ModelIntegral | undefined {
  const basis: Integrand[] = [() => 1, (t) => t, ...powers.map((power) => (t: number) => Math.expm1(power * t))];
  const size = basis.length;
  const factor = createMatrix(size + 1);
  appendRowsToQr(factor, [...basis.map((term) => points.map(term)), logs.slice()], points.length);
  if (!(Math.abs(factor[size][size]) <= MAX_RESIDUAL)) return undefined;
  const coefficients = solveUpper(
    factor,
    Float64Array.from(basis, (_, row) => factor[row][size]),
  );
  const hasGrowthTerm = powers.some((power) => power > 0);
  const rate = coefficients[hasGrowthTerm ? size - 1 : 1];
  if (rate > (hasGrowthTerm ? 0 : -MIN_DECAY_RATE)) return { rate, integral: Infinity };
  // Far out, two growth terms overflow with opposite signs.
  const evaluate: Integrand = (t) =>
    Math.exp(basis.reduce((sum, term, index) => sum + coefficients[index] * term(start + t), 0)) || 0;
  return { rate, integral: integrateToInfinity(evaluate, 1 / 64) };
}

/** Whether a product that fits no model grows with no sign of a maximum, or decays no faster than 1 / log y. */
export function hasDivergentTrend(computeLog: Integrand): boolean {
  const step = 1 / 8;
  const samples = [4, 3, 2, 1, 0].map((index) => computeLog(-index * step));
  // This combination removes a term in 1 / y, whose curvature is a tenth of that of log log y.
  const logs = samples.slice(1).map((value, index) => value + (value - samples[index]) / Math.expm1(step));
  const [inner, outer] = [1, 2].map((index) => (logs[index + 1] - 2 * logs[index] + logs[index - 1]) / step ** 2);
  // The product oscillates, so only its level is informative: at 1, it is that of the harmonic series.
  if (Math.abs(outer - inner) > 0.5 * Math.abs(outer) + 1e-3) return Math.min(...samples) > 0;
  const slope = (logs[3] - logs[2]) / step;
  if (slope > 0) return outer > -1e-9 || (outer > inner && slope + 20 * outer > 0);
  // (log y)^−p has slope² / curvature = p, and its curvature decays at the rate 2 · curvature / slope.
  return slope * slope < 1.05 * outer && isNearlyEqual(Math.log(outer / inner) / step, (2 * outer) / slope, 0.15);
}
