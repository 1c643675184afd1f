import type { Progress } from '../common/progress.ts';

/** NaN, null, undefined and holes are missing values. */
export type Values = ArrayLike<number | null | undefined>;

/** A numeric column of a text. Pass it whole as data or as weights, so that its notes and its rows go with it. */
export interface NumericColumn {
  readonly name: string;
  /** One-based, counting text columns too. */
  readonly position: number;
  readonly values: Float64Array;
  readonly missing: number;
  readonly skipped: number;
  readonly unit?: string;
  readonly notes: string[];
}

/** Values, a column, a distribution such as `normal(mean=3, sd=2)`, or nothing for a formula without y. */
export type Data = Values | NumericColumn | string | null | undefined;

export interface ProgressOptions {
  /** Called with the fraction of a long job that is done. Throw from it to cancel. */
  readonly progress?: Progress;
}
