import type { Notes } from '../common/diagnostic.ts';
import type { SerializedError } from '../common/refusal.ts';
import type { DifferenceMethod } from '../core/inference/difference.ts';
import type { Interval } from '../numeric/interval.ts';
import type { GroupKey } from '../table/groups.ts';

/** One side of a comparison. Values are in the baseline's unit. */
export interface DiffSide {
  readonly name: string;
  readonly count: number;
  readonly minimizer: number;
  readonly risk: number;
}

export interface Comparison extends Notes {
  /** Absent without grouping. */
  readonly key?: GroupKey;
  /** The loss with the parameters in use, which serve both sides. */
  readonly loss: string;
  readonly baseline: DiffSide;
  readonly candidate: DiffSide;
  /** The candidate's minimizer less the baseline's. */
  readonly difference: number;
  /** `difference` as a fraction of the baseline's magnitude. Infinite for a change from 0. */
  readonly relativeChange: number;
  /** The confidence interval of `difference`. An end is infinite where there are too few values. */
  readonly interval: Interval & { readonly method: DifferenceMethod };
  readonly relativeInterval: Interval;
  /** Whether `interval` excludes 0. */
  readonly significant: boolean;
  /** How many values each side needs for a bounded interval. Present only where it has fewer. */
  readonly requiredCount?: number;
  /** Under `failAbove`: whether all of `relativeInterval` lies above it. */
  readonly exceedsThreshold?: boolean;
}

/** A group that has values on one side only. */
export interface UnmatchedGroup {
  readonly key: GroupKey;
  readonly side: 'baseline' | 'candidate';
  /** The name of that side. */
  readonly name: string;
  readonly count: number;
}

export interface DiffReport extends Notes {
  /** The name of the compared column. */
  readonly column?: string;
  readonly unit?: string;
  /** The names of the grouping columns; empty without grouping. */
  readonly by: readonly string[];
  /** The name of the minimizer, such as "median". */
  readonly center: string;
  readonly level: number;
  readonly comparisons: readonly Comparison[];
  readonly unmatchedGroups: readonly UnmatchedGroup[];
  /** Groups whose values the loss cannot use. */
  readonly refusedGroups: readonly { readonly key: GroupKey; readonly error: SerializedError }[];
  readonly failAbove?: number;
  /** How many comparisons would be significant by chance, at most and on average, if nothing had changed. */
  readonly expectedFalsePositives: number;
}
