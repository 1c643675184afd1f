import type { Interval } from '../../numeric/interval.ts';
import { findRoot } from '../../numeric/root.ts';
import { getMidpoint } from '../../numeric/interval.ts';
import { computeNormalQuantile } from '../distributions/standard-normal.ts';
import { findCountQuantile, getCumulativeProbability, tabulateBinomial } from './count-distribution.ts';
import type { Observations } from './observations.ts';

/** Past this variance a binomial count is normal to within one rank, and too wide to tabulate. */
const MAX_TABULATED_VARIANCE = 1e7;

/** The greatest one-based rank whose value exceeds the quantile with probability at most `tailProbability`; or 0. */
function findLowerRank(count: number, probability: number, tailProbability: number): number {
  const variance = count * probability * (1 - probability);
  return variance > MAX_TABULATED_VARIANCE
    ? Math.floor(count * probability + computeNormalQuantile(tailProbability) * Math.sqrt(variance) - 1)
    : findCountQuantile(tabulateBinomial(count, probability), tailProbability);
}

/** The least sample size at which both ends of a quantile's interval are finite. */
export function getRequiredQuantileCount(probability: number, level: number): number {
  return Math.ceil(Math.log((1 - level) / 2) / Math.log1p(-Math.min(probability, 1 - probability)));
}

/**
 * The equal-tailed interval between two order statistics, which covers the quantile of any distribution with at least
 * the probability `level`. An end is infinite where even the most extreme value is not extreme enough.
 */
export function computeQuantileInterval(observations: Observations, probability: number, level: number): Interval {
  const { sample, rowWeights } = observations;
  const count = rowWeights
    ? observations.getEffectiveCountAt(getMidpoint(sample.getQuantile(probability)))
    : observations.count;
  const lowRank = findLowerRank(count, probability, (1 - level) / 2);
  const highRank = count + 1 - findLowerRank(count, 1 - probability, (1 - level) / 2);
  const [low, high] = sample.selectValues(
    [Math.max(lowRank, 1), Math.min(highRank, count)].map((rank) => (rank - 0.5) * (sample.totalWeight / count)),
  );
  return { low: lowRank > 0 ? low : -Infinity, high: highRank <= count ? high : Infinity };
}

/** Whether the observations are unweighted trials that are each 0 or 1. */
export function isBernoulli({ sample, rowWeights, count }: Observations): boolean {
  const { low, high } = sample.support;
  if (rowWeights || low < 0 || high > 1 || count > 4 * MAX_TABULATED_VARIANCE) return false;
  return sample.values.every((value) => value === 0 || value === 1);
}

/** The Clopper–Pearson interval for the probability of a 1. */
export function computeProportionInterval({ sample, count }: Observations, level: number): Interval {
  const findUpperLimit = (successCount: number): number => {
    if (successCount === count) return 1;
    const computeExcess = (probability: number): number =>
      getCumulativeProbability(tabulateBinomial(count, probability), successCount) - (1 - level) / 2;
    return findRoot(computeExcess, successCount / count, 1);
  };
  return { low: 1 - findUpperLimit(count - sample.getSum()), high: findUpperLimit(sample.getSum()) };
}
