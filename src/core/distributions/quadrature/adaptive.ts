import { Subinterval, type Estimate } from './subinterval.ts';
import { createEndpoint, type Integrand, type VariableTransform } from './transform.ts';

export interface Integral {
  readonly value: number;
  /** The integral of the absolute value. */
  readonly magnitude: number;
  /** A subinterval that was bisected so often that it must contain a discontinuity or a pole. */
  readonly singularSubinterval?: Subinterval;
}

const RELATIVE_TOLERANCE = 1e-10;
const MAX_SPLIT_COUNT = 400;
const SINGULAR_DEPTH = 24;

/** Splits the subintervals with the largest errors until the total error is within the tolerance. */
export function integrate(subintervals: readonly Subinterval[], f: Integrand): Integral {
  const estimates = subintervals.map((subinterval) => subinterval.estimate(f));
  const maxLength = estimates.length + MAX_SPLIT_COUNT;
  let singularSubinterval: Subinterval | undefined;
  for (;;) {
    let [value, magnitude, error, maxError] = [0, 0, 0, 0];
    for (const estimate of estimates) {
      value += estimate.value;
      magnitude += estimate.magnitude;
      error += estimate.error;
      maxError = Math.max(maxError, estimate.error);
    }
    if (!(error > RELATIVE_TOLERANCE * magnitude) || estimates.length === maxLength) {
      return { value, magnitude, singularSubinterval };
    }

    for (let index = estimates.length - 1; index >= 0 && estimates.length < maxLength; index--) {
      const { subinterval, error } = estimates[index];
      if (error < maxError / 2) continue;
      if (subinterval.depth >= (singularSubinterval?.depth ?? SINGULAR_DEPTH)) singularSubinterval = subinterval;
      const parts = refineEstimate(estimates[index], f);
      estimates[index] = parts[0];
      estimates.push(parts[1]);
    }
  }
}

function refineEstimate(parent: Estimate, f: Integrand): Estimate[] {
  const { subinterval } = parent;
  const sides = subinterval.splitAtJump(f);
  const parts = (sides ?? subinterval.bisect()).map((part) => estimateNearPole(part, f));
  return !sides && isRoundoff(parent, parts) ? parts.map((part) => ({ ...part, error: 0 })) : parts;
}

/** The integrand's own rounding error is small, present in both halves, and not reduced by bisection. */
function isRoundoff({ error, magnitude }: Estimate, halves: readonly Estimate[]): boolean {
  return error < 1e-6 * magnitude && halves.every((half) => half.error > error / 8);
}

/** Discards a tiny subinterval with a node on a pole. The caller tests the pole for divergence. */
function estimateNearPole(subinterval: Subinterval, f: Integrand): Estimate {
  const estimate = subinterval.estimate(f);
  return subinterval.depth > SINGULAR_DEPTH && !Number.isFinite(estimate.value)
    ? { subinterval, value: 0, magnitude: 0, error: 0 }
    : estimate;
}

const IDENTITY_TRANSFORM: VariableTransform = {
  support: { low: 0, high: Infinity },
  width: 1,
  toValue: (u) => u,
  toCoordinate: (y) => y,
  computeLogWeight: () => 0,
};

/** [0, 1], [1, 4], [4, 16] and so on. */
const GEOMETRIC_SUBINTERVALS = Array.from({ length: 30 }, (_, index) => {
  const [low, high] = [Math.floor(4 ** (index - 1)), 4 ** index].map((u) => createEndpoint(IDENTITY_TRANSFORM, u));
  return new Subinterval(IDENTITY_TRANSFORM, low, high);
});

/** Integrates over [0, ∞) a function that decays to 0 and changes little on [0, `scale`]. */
export function integrateToInfinity(f: Integrand, scale: number): number {
  const scaled: Integrand = (t) => f(t * scale);
  let maximum = Math.abs(f(0));
  const lastIndex = GEOMETRIC_SUBINTERVALS.findIndex(({ high }) => {
    const size = Math.abs(scaled(high.u));
    maximum = Math.max(maximum, size);
    return high.u > 1 && size * high.u <= 1e-17 * maximum;
  });
  return scale * integrate(GEOMETRIC_SUBINTERVALS.slice(0, lastIndex + 1 || undefined), scaled).value;
}
