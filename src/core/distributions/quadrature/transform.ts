import type { Interval } from '../../../numeric/interval.ts';

export type Integrand = (y: number) => number;

/**
 * A continuous distribution in a coordinate u that ranges over all reals, with most of the mass near u = 0. Far from
 * 0, a unit step in u multiplies y, or its distance to a finite end of the support, by e. A singular density or a
 * heavy tail thus becomes a smooth weight that decays at least exponentially.
 */
export interface VariableTransform {
  readonly support: Interval;
  /** The spread of u, capped at 1. */
  readonly width: number;
  readonly toValue: (u: number) => number;
  readonly toCoordinate: (y: number) => number;
  /** The log density of u, up to a constant chosen so that it is near 0 at u = 0. Valid for every finite u. */
  readonly computeLogWeight: (u: number) => number;
}

/** An end of a subinterval. `y` is exact where `u` was computed from it. */
export interface Endpoint {
  readonly u: number;
  readonly y: number;
}

export function createEndpoint(transform: VariableTransform, u: number): Endpoint {
  return { u, y: transform.toValue(u) };
}
