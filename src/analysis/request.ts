// What each host may request. `schema.ts` validates it.

/** A name, a one-based position, or else an expression such as `tip / total_bill`. */
export type ColumnSelector = string | number;

export interface RowRequest {
  /** A condition on the rows to keep, such as `status == 200`. */
  readonly where?: string;
  /** The columns to group by. */
  readonly by?: ColumnSelector | readonly ColumnSelector[];
}

export interface DataRequest extends RowRequest {
  readonly column?: ColumnSelector;
  /** A column of counts or probabilities. */
  readonly weights?: ColumnSelector;
}

export interface LossRequest {
  /** A name, a call such as `huber(delta=2)`, or a formula. */
  readonly loss: string;
  /** Values for the loss's parameters, by name. */
  readonly set?: Readonly<Record<string, number>>;
}

export interface IntervalOptions {
  /** The level of a confidence interval, such as 0.95. */
  readonly interval?: number;
  readonly seed?: number;
}

export interface StatsRequest extends RowRequest {
  /** The default is every numeric column. */
  readonly column?: ColumnSelector | readonly ColumnSelector[];
  /** Further percentiles, from 0 to 100. */
  readonly percentiles?: readonly number[];
}

export interface MinimizeRequest extends DataRequest, Partial<LossRequest>, IntervalOptions {
  /** A prediction at which to report the risk and its slope as well. */
  readonly at?: number;
  /** How many of the rows that add most to the risk to list. */
  readonly top?: number;
}

/** A selector or a list of them, as a list. */
export function toList<T>(value: T | readonly T[] | undefined): readonly T[] {
  return Array.isArray(value) ? (value as readonly T[]) : value === undefined ? [] : [value as T];
}
