import type { Interval } from '../../numeric/interval.ts';
import type { Population } from '../population.ts';

/** Returns uniform random numbers in [0, 1). */
export type Random = () => number;

/** Returns one random value per call. */
export type Sampler = () => number;

export interface UnivariateDistribution extends Population {
  /** The density at `y` or, for a discrete distribution, the probability of `y`. */
  computeDensity(y: number): number;
  /** The value of highest density or probability, if it is unique. */
  readonly uniqueMode?: number;
  createSampler(random: Random): Sampler;
}

/** A member of a family in the catalog. */
export interface Distribution extends UnivariateDistribution {
  readonly name: string;
  /** The canonical form, such as `normal(mean=3, sd=2)`. */
  readonly text: string;
  readonly parameters: Readonly<Record<string, number>>;
}

export interface DistributionParameter {
  readonly name: string;
  /** A short description. */
  readonly meaning: string;
  /** A `probability` is in [0, 1], and a `count` is an integer. */
  readonly kind: 'number' | 'positive' | 'probability' | 'count';
  /** The initial value of a control. */
  readonly example: number;
  /** Present if narrower than the range of its `kind`. */
  readonly range?: Interval;
}

export interface DistributionDeclaration {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly parameters: readonly DistributionParameter[];
  /** Each value has been checked against its parameter's kind and range. */
  readonly create: (values: Readonly<Record<string, number>>) => UnivariateDistribution;
}
