import type { Interval } from '../numeric/interval.ts';
import type { Features, TaylorSeries } from './features.ts';
import type { Expression } from './formula/syntax.ts';
import type { Population } from './population.ts';

/** How the loss of a value grows with its distance from h. */
export type OutlierGrowth =
  'rewarded' | 'bounded' | 'sublinear' | 'linear' | 'superlinear' | 'quadratic' | 'steeper' | 'infinite';

/** Declared for a named loss; observed at trial points for a formula. */
export interface LossProperties {
  readonly zeroAtValue: boolean;
  readonly neverNegative: boolean;
  readonly boundedBelow: boolean;
  readonly symmetric: boolean;
  readonly convex: boolean;
  readonly differentiable: boolean;
  readonly outliers: OutlierGrowth;
}

/** A parameter with the value in use. */
export interface Parameter {
  readonly name: string;
  /** A description of a few words. */
  readonly meaning: string;
  /** A `scale` has the unit of the data; a `share` is a probability; a `number` belongs to a formula. */
  readonly kind: 'scale' | 'share' | 'weight' | 'exponent' | 'number';
  readonly value: number;
  readonly origin: 'given' | 'data' | 'default';
}

/** An even function ρ(u) that increases with |u| and is convex only near 0. */
export interface RhoFunction {
  readonly value: (u: number) => number;
  readonly derivative: (u: number) => number;
  /** The maximum of ρ″, which is at 0. */
  readonly maxCurvature: number;
  /** ρ is concave wherever |u| is larger. */
  readonly convexRadius: number;
  /** ρ is constant, to the last digit, wherever |u| is larger. */
  readonly supportRadius: number;
  /** True where ρ is a polynomial up to `supportRadius`, so that only the knot there is not smooth. */
  readonly hasKnot: boolean;
  /** True where sup ρ − ρ is log-concave. */
  readonly hasLogConcaveKernel: boolean;
  /** A proven bound on the error of interpolating ρ′ at 16 Chebyshev points on an interval of this length. */
  readonly boundInterpolationError: (length: number) => number;
  /** The Taylor series of ρ and of ρ′ in u, where a recurrence gives them. */
  readonly series?: Readonly<Record<'value' | 'derivative', TaylorSeries>>;
}

/** With r = y − h: `over`·max(0, −r − ε) + `under`·max(0, r − ε). `over` is Infinity for a one-sided loss. */
export interface PiecewiseLinearShape {
  readonly kind: 'piecewise-linear';
  readonly over: number;
  readonly under: number;
  readonly epsilon: number;
}

/** A differentiable convex function of y − h, with its minimum at 0. */
export interface SmoothConvexShape {
  readonly kind: 'smooth-convex';
  /** ∂²L/∂h². */
  readonly curvature: (h: number, y: number) => number;
  /** For Huber's function: the |y − h| at which it turns from quadratic to linear. */
  readonly linearBeyond?: number;
  /** The derivative is a multiple of tanh((h − y) / `tanhScale`). */
  readonly tanhScale?: number;
  /** The loss is homogeneous of this degree in y − h. */
  readonly degree?: number;
}

/** `height` × ρ((h − y) / `scale`). */
export interface RedescendingShape {
  readonly kind: 'redescending';
  readonly rho: RhoFunction;
  readonly scale: number;
  readonly height: number;
}

/** The mathematical form of a loss, from which solvers, regression and inference choose their methods. */
export type LossShape =
  /** (y − h)², times `getWeight(y)` where that is given. */
  | { readonly kind: 'quadratic'; readonly getWeight?: (y: number) => number }
  | PiecewiseLinearShape
  | SmoothConvexShape
  | RedescendingShape
  /** The risk is the maximum of |y − h| rather than a mean. */
  | { readonly kind: 'maximum' }
  | { readonly kind: 'zero-one' }
  /** A negative log-likelihood that is linear in y, so that its minimizer is a function of the mean. */
  | { readonly kind: 'likelihood'; readonly computeEstimate: (mean: number) => number }
  /** (log y − log h)². */
  | { readonly kind: 'log-quadratic' }
  /** The simplified syntax tree in h and y. */
  | { readonly kind: 'formula'; readonly expression: Expression };

/** The functional that minimizes a risk, where inference has a method of its own for it. */
export type Estimand =
  { readonly kind: 'quantile'; readonly probability: number } | { readonly kind: 'mean' | 'mode' | 'extremes' };

/** A pointwise loss with its derivative and traits. It contains no solver and no display name. */
export interface LossFunction {
  readonly value: (h: number, y: number) => number;
  /** ∂L/∂h. At a corner it is 0 if that lies between the one-sided derivatives, and otherwise their mean. */
  readonly derivative: (h: number, y: number) => number;
  readonly shape: LossShape;
  readonly estimand?: Estimand;
  /** True where L depends on y − h alone. */
  readonly isShiftInvariant: boolean;
  /** True where convexity in h is proven, and not merely observed. */
  readonly isProvenConvex: boolean;
  readonly getProperties: () => LossProperties;
  /** Whether h has the unit of the data (the default) or is a rate, which shares no axis with the data. */
  readonly predicts?: 'value' | 'rate';
  /** The h for which the loss is defined, where that is not every h. A linear prediction can leave it. */
  readonly domain?: Interval;
  /** The form of a sample's risk curve: smooth (the default), piecewise linear, or constant with isolated minima. */
  readonly curve?: 'smooth' | 'corners' | 'dips';
  readonly mayBeDiscontinuous?: boolean;
  /** Why gradient descent cannot work, for a loss whose derivative is 0 almost everywhere. */
  readonly zeroDerivativeReason?: string;
  /** Where L(h, ·) changes quickly. The default is a corner at y = h. */
  readonly getFeatures?: (h: number) => Features;
  /** The h at which L(·, y) has a corner, a jump or a narrow minimum. */
  readonly getBreakpoints?: (y: number) => readonly number[];
  /** R(h) and R′(h), for a loss whose risk is not a mean or has a closed form. */
  readonly computeRisk?: (population: Population, h: number) => number;
  readonly computeRiskDerivative?: (population: Population, h: number) => number;
}

/** The display names of the minimizer and of the minimum, such as "mean" and "variance". */
export interface LossLabels {
  readonly center: string;
  readonly spread: string;
}

/** A named loss or a typed formula, with its parameters bound. */
export interface Loss extends LossFunction, LossLabels {
  /** The name in the catalog; absent for a formula. */
  readonly name?: string;
  /** The string that denotes it, with the parameters in use: `huber(delta=2)`, or the formula as typed. */
  readonly text: string;
  /** The right-hand side of L(h, y) in TeX. */
  readonly tex: string;
  /** The name that a formula uses for h, where that is another. */
  readonly variable?: string;
  readonly parameters: readonly Parameter[];
  /** False for a function R(h), which needs no data. */
  readonly usesData: boolean;
}

/** `exact`: a closed form or a convex optimality condition. `certified`: bounds exclude any lower risk. */
export type Guarantee = 'exact' | 'certified' | 'searched';

export interface LocalMinimum {
  readonly h: number;
  readonly risk: number;
}

export interface Minimum {
  /** The first of the global minimizers, ascending. Empty where no minimum exists. */
  readonly minimizers: readonly Interval[];
  readonly minimizerCount: number;
  /** The minimum or, where there is no minimizer, the infimum. */
  readonly risk: number;
  readonly guarantee: Guarantee;
  /** The lowest of the other local minima, lowest first. */
  readonly localMinima: readonly LocalMinimum[];
  /** Why there is no minimizer. */
  readonly reason?: string;
  /** For a periodic risk, whose `minimizers` are those of one period. */
  readonly period?: number;
  /** For a `searched` result: a proven lower bound on the risk, where a finite one was found. */
  readonly lowerBound?: number;
}
