import { findPartitionPoint } from '../../common/search.ts';

/** The distribution of a count, without the tails that are negligible in double precision. */
export interface CountDistribution {
  readonly firstCount: number;
  /** Entry i is P(count ≤ `firstCount` + i). */
  readonly cdf: readonly number[];
}

const NEGLIGIBLE_MASS = 1e-18;

/** `getRatio(k)` is P(k + 1) / P(k). Starting near the mode needs no factorial, and takes O(standard deviation) steps. */
function tabulateCounts(start: number, maxCount: number, getRatio: (count: number) => number): CountDistribution {
  const masses = [1];
  let firstCount = start;
  for (let mass = 1; firstCount > 0 && mass > NEGLIGIBLE_MASS;) masses.push((mass /= getRatio(--firstCount)));
  masses.reverse();
  for (let count = start, mass = 1; count < maxCount && mass > NEGLIGIBLE_MASS;)
    masses.push((mass *= getRatio(count++)));
  for (let index = 1; index < masses.length; index++) masses[index] += masses[index - 1];
  return { firstCount, cdf: masses.map((mass) => mass / masses[masses.length - 1]) };
}

export function tabulateBinomial(trialCount: number, probability: number): CountDistribution {
  const odds = probability / (1 - probability);
  return tabulateCounts(
    Math.round(trialCount * probability),
    trialCount,
    (count) => ((trialCount - count) / (count + 1)) * odds,
  );
}

/** The number of marked items among `drawCount` drawn without replacement. */
export function tabulateHypergeometric(totalCount: number, markedCount: number, drawCount: number): CountDistribution {
  const surplus = totalCount - markedCount - drawCount;
  return tabulateCounts(
    Math.round((drawCount * markedCount) / totalCount),
    Math.min(markedCount, drawCount),
    (count) => ((markedCount - count) * (drawCount - count)) / ((count + 1) * (surplus + count + 1)),
  );
}

/** P(count ≤ `count`). */
export function getCumulativeProbability({ firstCount, cdf }: CountDistribution, count: number): number {
  return count < firstCount ? 0 : (cdf[count - firstCount] ?? 1);
}

/** The least count whose cumulative probability exceeds `probability`. */
export function findCountQuantile({ firstCount, cdf }: CountDistribution, probability: number): number {
  return firstCount + findPartitionPoint(cdf.length - 1, (index) => cdf[index] <= probability);
}
