import { bisectRight, cumsum } from 'd3-array';
import { ignoreProgress } from '../../common/progress.ts';
import { getWidth } from '../../numeric/interval-arithmetic.ts';
import { runBranchAndBound, type Subproblem } from './branch-and-bound.ts';
import type { RhoRisk } from './rho-risk.ts';
import type { RhoMinimum, RhoStrategy } from './rho-strategy.ts';

const MAX_WINDOW_COUNT = 64;
/** In scales. */
const WINDOW_LENGTH = 16;
/** The evaluations of ρ that the windows may cost. */
const MAX_SAMPLING_COST = 3_000_000;
const MIN_TIED_WINDOW_COUNT = 4;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * Estimates the evaluations of ρ that `subproblems` will take, from short windows that are spread evenly over them.
 * The cost is 0 unless the windows tie for the minimum, since a lower minimum could otherwise discard them all.
 */
export function estimateTieCost(
  risk: RhoRisk,
  strategy: RhoStrategy,
  subproblems: readonly Subproblem[],
): { cost: number; minima: readonly RhoMinimum[] } {
  const open = subproblems.filter(({ lowerBound }) => !strategy.isAboveMinimum(lowerBound));
  const ends = cumsum(open, getWidth);
  const totalWidth = ends.at(-1) ?? 0;
  const trial = strategy.forkWithoutListing();
  const startCount = risk.evaluationCount;
  const windows: { costPerWidth: number; minima: RhoMinimum[] }[] = [];
  trial.evaluationLimit = startCount + MAX_SAMPLING_COST;
  while (totalWidth > 0 && totalWidth < Infinity && windows.length < MAX_WINDOW_COUNT && !trial.isExhausted()) {
    const position = (((windows.length + 1) * GOLDEN_RATIO) % 1) * totalWidth;
    const index = bisectRight(ends, position, 0, open.length - 1);
    const subproblem = open[index];
    const length = WINDOW_LENGTH * risk.scale;
    const low = Math.max(subproblem.high - (ends[index] - position) - length, subproblem.low);
    const high = Math.min(low + length, subproblem.high);
    const [evaluationCount, minimumCount] = [risk.evaluationCount, trial.minima.length];
    runBranchAndBound([{ ...subproblem, low, high }], trial, ignoreProgress);
    windows.push({
      costPerWidth: (risk.evaluationCount - evaluationCount) / (high - low) || 0,
      minima: trial.minima.slice(minimumCount),
    });
  }
  // The estimate is no part of the search, so it takes nothing from its budget.
  risk.evaluationCount = startCount;
  const tiedCount = windows.filter(({ minima }) =>
    minima.some((minimum) => !trial.isAboveMinimum(minimum.risk)),
  ).length;
  const cost = windows.reduce((total, { costPerWidth }) => total + (costPerWidth * totalWidth) / windows.length, 0);
  return { cost: tiedCount >= MIN_TIED_WINDOW_COUNT ? cost : 0, minima: trial.minima };
}
