import type { Interval } from '../../numeric/interval.ts';
import { Buckets, estimateBulk } from './buckets.ts';

const MAX_INSERTION_LENGTH = 12;
/** A range that is still unresolved after this many partitions has defeated the pivot rule, and is sorted. */
const MAX_PARTITION_DEPTH = 64;
const BUCKET_COUNT = 1024;

/** Arrays up to this length are copied here, which spares each small group an allocation. */
const scratch = new Float64Array(4 * BUCKET_COUNT);

function sortByInsertion(values: Float64Array, start: number, end: number): void {
  for (let index = start + 1; index < end; index++) {
    const value = values[index];
    let slot = index;
    for (; slot > start && values[slot - 1] > value; slot--) values[slot] = values[slot - 1];
    values[slot] = value;
  }
}

/** Moves the values below `pivot`, or up to it if `isInclusive`, to the front. It has no branch to mispredict. */
function partition(values: Float64Array, start: number, end: number, pivot: number, isInclusive: boolean): number {
  let boundary = start | 0;
  for (let index = start | 0; index < (end | 0); index++) {
    const value = values[index];
    values[index] = values[boundary];
    values[boundary] = value;
    boundary += isInclusive ? +(value <= pivot) : +(value < pivot);
  }
  return boundary;
}

/** Reorders `values` from `start` to `end` so that each of `ranks` in that range holds the value that a sort would put there. */
function partitionAtRanks(
  values: Float64Array,
  ranks: readonly number[],
  start: number,
  end: number,
  depth: number,
): void {
  let hasRank = false;
  for (let index = 0; index < ranks.length && !hasRank; index++) hasRank = ranks[index] >= start && ranks[index] < end;
  if (!hasRank) return;
  if (end - start <= MAX_INSERTION_LENGTH) return sortByInsertion(values, start, end);
  if (depth > MAX_PARTITION_DEPTH) return void values.subarray(start, end).sort();
  const quarter = (end - start) >> 2;
  const first = values[start + quarter];
  const second = values[start + 2 * quarter];
  const pivot = Math.max(Math.min(first, second), Math.min(Math.max(first, second), values[end - quarter]));
  const boundary = partition(values, start, end, pivot, false);
  partitionAtRanks(values, ranks, start, boundary, depth + 1);
  // A pivot that is the minimum separates nothing until its duplicates are set aside.
  partitionAtRanks(
    values,
    ranks,
    boundary > start ? boundary : partition(values, start, end, pivot, true),
    end,
    depth + 1,
  );
}

/** Selects in place. Adding 0 turns −0 into 0. */
export function selectInPlace(values: Float64Array, ranks: readonly number[], length = values.length): number[] {
  partitionAtRanks(values, ranks, 0, length, 0);
  return ranks.map((rank) => values[rank] + 0);
}

/** The values that a sort would put at the zero-based `ranks`. It leaves `values` unchanged. */
export function selectRanks(values: Float64Array, extent: Interval, ranks: readonly number[]): number[] {
  if (values.length <= scratch.length) {
    scratch.set(values);
    return selectInPlace(scratch, ranks, values.length);
  }
  // Only the buckets that hold a rank are copied.
  const buckets = new Buckets({ values }, BUCKET_COUNT, estimateBulk(values, extent));
  const cursors = new Int32Array(buckets.counts.length).fill(-1);
  const keptRanks = [...ranks];
  let keptCount = 0;
  for (let bucket = 0, start = 0; bucket < cursors.length; start += buckets.counts[bucket++]) {
    for (let index = 0; index < ranks.length; index++) {
      if (ranks[index] < start || ranks[index] >= start + buckets.counts[bucket]) continue;
      cursors[bucket] = keptCount;
      keptRanks[index] += keptCount - start;
    }
    if (cursors[bucket] >= 0) keptCount += buckets.counts[bucket];
  }
  const kept = new Float64Array(keptCount);
  buckets.scatter({ values: kept }, cursors);
  return selectInPlace(kept, keptRanks);
}
