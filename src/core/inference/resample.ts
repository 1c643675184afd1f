import { memoize } from '../../common/memoize.ts';
import { clamp, type Interval } from '../../numeric/interval.ts';
import { computeNormalQuantile } from '../distributions/standard-normal.ts';
import { selectInPlace } from '../sample/select.ts';
import { createSeededRandom } from '../simulation/random.ts';
import { findCountQuantile, tabulateBinomial, tabulateHypergeometric } from './count-distribution.ts';

/** Terms centered near 0, with magnitudes of about 1 at most. */
export interface ResamplingPool {
  /** Resampling may reorder them. */
  readonly terms: Float64Array;
  /** How many observations each term stands for. */
  readonly frequencies?: Float64Array;
  readonly count: number;
}

export interface ResamplingPlan {
  readonly drawCount: number;
  readonly withReplacement: boolean;
  readonly level: number;
  readonly seed: number;
}

/** Up to this many draws, each is made individually. */
const MAX_INDIVIDUAL_DRAW_COUNT = 64;
/** Past that, only this many terms of the largest magnitude are; the sums over the others are nearly normal. */
const TAIL_COUNT = 32;
const MIN_RESAMPLE_COUNT = 2000;
const MAX_RESAMPLE_COUNT = 20_000;
/** A higher level gets more resamples, so that about this many lie outside the critical values. */
const OUTSIDE_RESAMPLE_COUNT = 100;

export function getResampleCount(level: number): number {
  return clamp(Math.round(OUTSIDE_RESAMPLE_COUNT / (1 - level)), MIN_RESAMPLE_COUNT, MAX_RESAMPLE_COUNT);
}

/** The random numbers of every resample. They depend on no data, so all groups of a table share them. */
const getRandomNumbers = memoize((seed: number, resampleCount: number) => {
  const random = createSeededRandom(seed);
  const uniforms = new Float64Array(resampleCount * MAX_INDIVIDUAL_DRAW_COUNT);
  for (let index = 0; index < uniforms.length; index++) uniforms[index] = random();
  // Stratified, which removes most of the Monte Carlo error on a large sample.
  const sumNormals = new Float64Array(resampleCount).map((_, index) =>
    computeNormalQuantile((index + 0.5) / resampleCount),
  );
  const squareNormals = sumNormals.map(() => sumNormals[Math.floor(random() * resampleCount)]);
  return { uniforms, sumNormals, squareNormals, statistics: new Float64Array(resampleCount) };
});

/** The indexes of the `TAIL_COUNT` terms of the largest magnitude, descending. */
function findLargestTerms(terms: Float64Array): number[] {
  const indexes: number[] = [];
  let threshold = -1;
  for (let index = 0; index < terms.length; index++) {
    const magnitude = Math.abs(terms[index]);
    if (magnitude <= threshold) continue;
    let slot = Math.min(indexes.length, TAIL_COUNT - 1);
    for (; slot > 0 && Math.abs(terms[indexes[slot - 1]]) < magnitude; slot--) indexes[slot] = indexes[slot - 1];
    indexes[slot] = index;
    if (indexes.length === TAIL_COUNT) threshold = Math.abs(terms[indexes[TAIL_COUNT - 1]]);
  }
  return indexes;
}

/** The moments that give the joint distribution of a sum of terms and the sum of their squares. */
interface BulkMoments {
  readonly mean: number;
  readonly deviation: number;
  readonly skewness: number;
  /** The standard deviation of a squared deviation that the term itself does not explain, over the variance. */
  readonly residualDeviation: number;
}

function computeBulkMoments(terms: Float64Array, frequencies: Float64Array, count: number): BulkMoments {
  let mean = 0;
  for (let index = 0; index < terms.length; index++) mean += frequencies[index] * terms[index];
  mean /= count;
  let [second, third, fourth] = [0, 0, 0];
  for (let index = 0; index < terms.length; index++) {
    const distance = terms[index] - mean;
    const square = frequencies[index] * distance * distance;
    second += square;
    third += square * distance;
    fourth += square * distance * distance;
  }
  const variance = second / count;
  const skewness = third / count / variance ** 1.5 || 0;
  const residualDeviation = Math.sqrt(fourth / count / variance ** 2 - 1 - skewness ** 2) || 0;
  return { mean, deviation: Math.sqrt(variance), skewness, residualDeviation };
}

function splitTail({ terms, frequencies, count }: ResamplingPool): { tail: Float64Array; bulk: BulkMoments } {
  const remaining = frequencies?.slice() ?? new Float64Array(terms.length).fill(1);
  const tail = new Float64Array(TAIL_COUNT);
  let length = 0;
  for (const index of findLargestTerms(terms))
    for (; remaining[index] > 0 && length < TAIL_COUNT; remaining[index]--) tail[length++] = terms[index];
  return { tail, bulk: computeBulkMoments(terms, remaining, count - TAIL_COUNT) };
}

/** Each value as often as its frequency. */
export function repeatValues(values: Float64Array, frequencies: Float64Array | undefined, count: number): Float64Array {
  if (!frequencies) return values;
  const repeated = new Float64Array(count);
  for (let index = 0, start = 0; index < values.length; start += frequencies[index++])
    repeated.fill(values[index], start, start + frequencies[index]);
  return repeated;
}

/**
 * The equal-tailed critical values of a statistic of the sum and the sum of squares of a resample.
 * The cost of a resample does not grow with the pool.
 */
export function computeCriticalValues(
  pool: ResamplingPool,
  { drawCount, withReplacement, level, seed }: ResamplingPlan,
  computeStatistic: (sum: number, squares: number) => number,
): Interval {
  const { count } = pool;
  const resampleCount = getResampleCount(level);
  const { uniforms, sumNormals, squareNormals, statistics } = getRandomNumbers(seed, resampleCount);
  const split = drawCount > MAX_INDIVIDUAL_DRAW_COUNT ? splitTail(pool) : undefined;
  const tail = split?.tail ?? repeatValues(pool.terms, pool.frequencies, count);
  const tailDraws =
    split &&
    (withReplacement
      ? tabulateBinomial(drawCount, TAIL_COUNT / count)
      : tabulateHypergeometric(count, TAIL_COUNT, drawCount));

  for (let resample = 0; resample < resampleCount; resample++) {
    const start = resample * MAX_INDIVIDUAL_DRAW_COUNT;
    const lastSlot = MAX_INDIVIDUAL_DRAW_COUNT - 1;
    const tailCount = tailDraws
      ? Math.min(findCountQuantile(tailDraws, uniforms[start + lastSlot]), lastSlot)
      : drawCount;
    let sum = 0;
    let squares = 0;
    for (let draw = 0, available = tail.length; draw < tailCount; draw++) {
      const index = (uniforms[start + draw] * available) | 0;
      const term = tail[index];
      sum += term;
      squares += term * term;
      if (withReplacement) continue;
      tail[index] = tail[--available];
      tail[available] = term;
    }
    if (split) {
      const { mean, deviation, skewness, residualDeviation } = split.bulk;
      const bulkCount = drawCount - tailCount;
      const fraction = withReplacement ? 0 : bulkCount / (count - TAIL_COUNT);
      const spread = Math.sqrt(bulkCount * (1 - fraction));
      const normal = sumNormals[resample];
      // The second term is the Cornish–Fisher correction for skewness.
      const standardSum = spread * normal + (skewness * (1 - 2 * fraction) * (normal * normal - 1)) / 6;
      const standardSquares = bulkCount + skewness * standardSum + spread * residualDeviation * squareNormals[resample];
      sum += bulkCount * mean + deviation * standardSum;
      squares += mean * (bulkCount * mean + 2 * deviation * standardSum);
      squares += deviation * deviation * Math.max(standardSquares, (standardSum * standardSum) / bulkCount);
    }
    statistics[resample] = computeStatistic(sum, squares);
  }

  const rank = Math.floor(((1 - level) / 2) * (resampleCount + 1)) - 1;
  const [low, high] = selectInPlace(statistics, [rank, resampleCount - 1 - rank]);
  return { low: Math.min(low, 0), high: Math.max(high, 0) };
}
