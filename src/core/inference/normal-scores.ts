import { memoize } from '../../common/memoize.ts';
import { findPartitionPoint } from '../../common/search.ts';
import type { Interval } from '../../numeric/interval.ts';
import { computeNormalQuantile } from '../distributions/standard-normal.ts';

/** Scores are rounded to integers at this resolution, so that their sum's distribution can be counted exactly. */
const SCORE_RESOLUTION = 32;

interface NormalScoresTest {
  /** The score of each rank in the pooled sample; they are symmetric about 0. */
  readonly scores: readonly number[];
  /** The least sum of the candidate's scores that is significant. */
  readonly criticalSum: number;
}

const getNormalScoresTest = memoize(
  (baselineCount: number, candidateCount: number, level: number): NormalScoresTest => {
    const totalCount = baselineCount + candidateCount;
    const scores = Array.from({ length: totalCount }, (_, index) => {
      const quantile = computeNormalQuantile((index + 0.625) / (totalCount + 0.25));
      return Math.sign(quantile) * Math.round(SCORE_RESOLUTION * Math.abs(quantile));
    });
    const maxSum = scores.reduce((sum, score) => sum + Math.max(score, 0), 0);
    // Entry [k][maxSum + s] counts the subsets of k scores whose sum is s.
    const subsetCounts = Array.from({ length: candidateCount + 1 }, () => new Float64Array(2 * maxSum + 1));
    subsetCounts[0][maxSum] = 1;
    for (const score of scores) {
      for (let size = candidateCount; size > 0; size--) {
        const [source, target] = [subsetCounts[size - 1], subsetCounts[size]];
        for (let index = 0; index < source.length; index++)
          if (source[index] > 0) target[index + score] += source[index];
      }
    }
    const counts = subsetCounts[candidateCount];
    let allowedCount = ((1 - level) / 2) * counts.reduce((sum, count) => sum + count);
    return { scores, criticalSum: counts.findLastIndex((count) => (allowedCount -= count) < 0) + 1 - maxSum };
  },
  { capacity: 1024, getKey: (...parameters) => parameters.join() },
);

/** Allocating them for each of a table's groups would cost more than the test does. */
const getBuffers = memoize(
  (rowCount: number, columnCount: number) => ({
    sortedCandidate: new Float64Array(rowCount),
    changes: new Float64Array(rowCount * columnCount),
    sorted: new Float64Array(rowCount * columnCount),
  }),
  { capacity: 1024, getKey: (rowCount, columnCount) => rowCount * 1024 + columnCount },
);

/**
 * Every change that the exact normal-scores rank test does not reject. `computeChange` must increase with the
 * candidate and decrease with the baseline. Ties count against significance. The samples must be large enough for the
 * test to reject at all.
 */
export function invertNormalScoresTest(
  baseline: Float64Array,
  candidate: Float64Array,
  level: number,
  computeChange: (baselineValue: number, candidateValue: number) => number,
): Interval {
  const { scores, criticalSum } = getNormalScoresTest(baseline.length, candidate.length, level);
  const [rowCount, columnCount] = [candidate.length, baseline.length];
  const { sortedCandidate, changes, sorted } = getBuffers(rowCount, columnCount);
  sortedCandidate.set(candidate);
  sortedCandidate.sort();
  for (let row = 0, index = 0; row < rowCount; row++)
    for (let column = 0; column < columnCount; column++)
      changes[index++] = computeChange(baseline[column], sortedCandidate[row]);
  /** The sum of the candidate's scores once `change` is undone. Each pair that then ties adds `tieRank` to the rank. */
  const sumScores = (change: number, tieRank: 0 | 1): number => {
    let sum = 0;
    for (let row = 0, index = 0; row < rowCount; row++) {
      let rank = row;
      for (let column = 0; column < columnCount; column++, index++)
        rank += +(changes[index] > change) + (tieRank & +(changes[index] === change));
      sum += scores[rank];
    }
    return sum;
  };
  sorted.set(changes);
  sorted.sort();
  const lowIndex = findPartitionPoint(sorted.length, (index) => sumScores(sorted[index], 0) >= criticalSum);
  const endIndex = findPartitionPoint(sorted.length, (index) => sumScores(sorted[index], 1) > -criticalSum);
  return { low: sorted[lowIndex], high: sorted[endIndex - 1] };
}
