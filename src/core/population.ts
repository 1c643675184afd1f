import type { Interval } from '../numeric/interval.ts';
import type { Features, Modes } from './features.ts';
import type { Sample } from './sample/sample.ts';

/** The shape of a density that never rises again once it has fallen. */
export interface UnimodalShape {
  /** Where it is highest, or the middle of a flat one. */
  readonly mode: number;
  readonly isLogConcave?: boolean;
  readonly isSymmetric?: boolean;
  /** True where it is the same all over the support. */
  readonly isUniform?: boolean;
}

/** Where values come from: a sample or a distribution. Minimizers and descent are written against this alone. */
export interface Population {
  /** The least and greatest possible values; either may be infinite. */
  readonly support: Interval;
  /** The values and their weights, where there are separate values. Absent for a continuous distribution. */
  readonly atoms?: Sample;
  /** Absent where there are atoms, or the density has two peaks. */
  readonly unimodalShape?: UnimodalShape;
  /** E[f(Y)]. Infinite where it diverges one way, and NaN where it diverges both ways or f is undefined. */
  computeExpectation(f: (y: number) => number, features?: Features): number;
  /** Every q with P(Y < q) ≤ p ≤ P(Y ≤ q), never interpolated. */
  getQuantile(p: number): Interval;
  /** Infinite or NaN where `expect` would be. */
  getMean(): number;
  /** The mean squared distance from the mean; infinite where that diverges or there is no mean. */
  getVariance(): number;
  getModes(): Modes;
  /** A positive, robust measure of spread in the unit of the values: the standard deviation of normal data. */
  getScale(): number;
}
