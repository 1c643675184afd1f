/** Where a function of y changes quickly, so that an expectation does not skip it. */
export interface Features {
  /** Kinks, discontinuities and the centers of narrow peaks, in any order. */
  readonly breakpoints: readonly number[];
  /** The function is smooth over intervals this wide, even across `breakpoints`. Absent for a kink or a discontinuity. */
  readonly width?: number;
  /** Further than this from every breakpoint, the function is constant. */
  readonly supportRadius?: number;
  /** With it, a sample's expectation needs one evaluation for each narrow interval of values. */
  readonly series?: TaylorSeries;
  /** Whether the function is not finite at y only because a step within it is too large for a double. */
  readonly overflows?: (y: number) => boolean;
}

/** The Taylor series of a function that is smooth everywhere. */
export interface TaylorSeries {
  /** Up to this radius, twelve terms are accurate to a double's precision. */
  readonly maxRadius: number;
  /** Writes the coefficients of 1, t, t², … in f(center + radius·t). */
  readonly expand: (center: number, radius: number, coefficients: Float64Array) => void;
}

/** The most frequent values. */
export interface Modes {
  /** Ascending. Empty for a continuous distribution, where no single value has any probability. */
  readonly values: ArrayLike<number>;
  /** The probability of each of them. */
  readonly probability: number;
  /** False where there are several values and none is more frequent than a value seen once. */
  readonly hasRepeatedValue: boolean;
}
