import { computeUlp } from '../../numeric/rounding.ts';

/** The variables of a descent: one number for a constant prediction, or the coefficients of a model. */
export type Point = readonly number[];

/** What is known about the global minimum, against which the end of a descent is classified. */
export interface KnownMinimum {
  /** The minimum or the infimum of the risk; NaN where it is not known. */
  readonly risk: number;
  /** Whether that risk is proven to be the lowest, and not only the lowest that a search found. */
  readonly isProven: boolean;
  /** The global minimizer nearest to `point`, where one is known. */
  readonly findNearest: (point: Point) => Point | undefined;
  /** Where no minimizer is known: whether a local minimum is proven to be global. */
  readonly isGlobal?: (localMinimum: Point) => boolean;
}

/** The rows of a risk that is a mean, for minibatches. */
export interface BatchSource {
  readonly rowCount: number;
  /** An estimate of the gradient that is unbiased over random `rows`. */
  readonly computeGradient: (point: Point, rows: Uint32Array) => Point;
}

/** A risk of any number of variables. */
export interface DescentObjective {
  /** NaN outside the domain. */
  readonly evaluate: (point: Point) => number;
  readonly computeGradient: (point: Point) => Point;
  readonly minimum: KnownMinimum;
  /** The distance over which the risk changes noticeably. */
  readonly scale: number;
  readonly isConvex: boolean;
  /** Whether the risk is nearly constant far from the data, where a long step would end. */
  readonly hasPlateaus: boolean;
  /** Whether a risk that is not finite at `point` means that it is outside the domain, and not an overflow. */
  readonly isOutsideDomain: (point: Point, risk: number) => boolean;
  readonly getDefaultStart: () => Point;
  /** Present where a step is costly. */
  readonly defaultMaxSteps?: number;
  readonly batchSource?: BatchSource;
}

export interface DescentOptions {
  readonly rate?: number;
  readonly tolerance?: number;
  readonly maxSteps?: number;
  /** The number of rows in each step's gradient. The default is all. */
  readonly batch?: number;
  /** The seed of the order of the rows. */
  readonly seed?: number;
}

export interface DescentSettings extends Pick<DescentOptions, 'batch' | 'seed'> {
  /** The learning rate of the first step. */
  readonly rate: number;
  /** True where no rate was given, so that it changes from step to step. */
  readonly adapts: boolean;
  readonly tolerance: number;
  readonly maxSteps: number;
}

export interface Step {
  /** From 0, the start. Long runs are thinned, so it may skip. */
  readonly i: number;
  readonly point: Point;
  /** NaN where the loss is not defined. */
  readonly risk: number;
  /** The gradient that the next step follows: under `batch`, that of its minibatch. */
  readonly gradient: Point;
  /** The rate that led here; at the start, the rate tried first. */
  readonly rate: number;
}

export type StallCause = 'plateau' | 'maximum' | 'saddle' | 'corner' | 'slow-convergence' | 'rounding' | 'no-minimum';

export type Termination =
  /** `isGlobal` is null where it is not known. */
  | { readonly stop: 'converged'; readonly minimum: Point; readonly isGlobal: boolean | null }
  | { readonly stop: 'stalled'; readonly cause: StallCause; readonly minimum?: Point }
  /** Without a `period`, it oscillates and does not repeat. */
  | { readonly stop: 'cycling'; readonly period?: number }
  | { readonly stop: 'diverged'; readonly cause: 'overshoot' | 'left-domain' | 'no-minimum' }
  | { readonly stop: 'limit' };

export interface Descent {
  readonly settings: DescentSettings;
  readonly steps: readonly Step[];
  readonly termination: Termination;
}

/** `point` + `factor` · `direction`. */
export function movePoint(point: Point, factor: number, direction: Point): Point {
  return point.map((value, index) => value + factor * direction[index]);
}

export function computeLength(vector: Point): number {
  return vector.length === 1 ? Math.abs(vector[0]) : Math.hypot(...vector);
}

export function computeDistance(from: Point, to: Point): number {
  return computeLength(movePoint(to, -1, from));
}

/** The signed length of `vector` along `direction`. */
export function projectVector(vector: Point, direction: Point): number {
  const length = computeLength(direction);
  return vector.reduce((sum, value, index) => sum + value * (direction[index] / length), 0);
}

/** At least the distance from `point` to its neighbors among the doubles. */
export function computeResolution(point: Point): number {
  return computeUlp(computeLength(point));
}
