import { getMidpoint, type Interval } from '../../numeric/interval.ts';
import type { Guarantee, Loss, Minimum } from '../loss.ts';
import type { Population } from '../population.ts';

export const MAX_MINIMIZER_COUNT = 100;
export const MAX_LOCAL_MINIMUM_COUNT = 50;

/** The function that a solver minimizes. */
export interface Objective {
  readonly loss: Loss;
  readonly population: Population;
  /** R(h); NaN where the loss is not defined. */
  evaluate(h: number): number;
  evaluateDerivative(h: number): number;
  /** The mean of a function that has the loss's breakpoints. */
  computeMean(h: number, f: (h: number, y: number) => number): number;
}

export function createNoMinimum(infimum: number, reason: string, guarantee: Guarantee = 'exact'): Minimum {
  return { minimizers: [], minimizerCount: 0, risk: infimum, guarantee, localMinima: [], reason };
}

export function createInfiniteMinimum(): Minimum {
  return createNoMinimum(Infinity, 'The expected loss is infinite for every h: its integral diverges.');
}

/** The result where the minimizers are known in closed form or by a convex optimality condition. */
export function createExactMinimum(
  objective: Objective,
  minimizer: Interval,
  risk = objective.evaluate(getMidpoint(minimizer)),
): Minimum {
  // A sample's risk is always finite, even where it is too large for a double.
  const isInfinite = !Number.isFinite(risk) && !objective.population.atoms;
  if (isInfinite || !Number.isFinite(minimizer.low)) return createInfiniteMinimum();
  return { minimizers: [minimizer], minimizerCount: 1, risk, guarantee: 'exact', localMinima: [] };
}
