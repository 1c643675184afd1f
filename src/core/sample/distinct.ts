import { Buckets, type WeightedValues } from './buckets.ts';
import type { PartitionNode } from './partition-tree.ts';

/** A node up to this size is sorted within the processor's cache, by buckets of about one value each. */
const MAX_BUCKET_SORT_COUNT = 32768;
/** Insertion is quick while no value has further than this to move. */
const MAX_INSERTION_DISTANCE = 64;

/** Ascending values with their total weights, built from runs that come in order and are nearly sorted. */
class FrequencyTableBuilder {
  private size = 0;
  private readonly values: Float64Array;
  private readonly weights: Float64Array;
  private readonly scratch: WeightedValues;

  constructor(capacity: number, isWeighted: boolean) {
    const scratchLength = Math.min(capacity, MAX_BUCKET_SORT_COUNT);
    this.values = new Float64Array(capacity);
    this.weights = new Float64Array(capacity);
    this.scratch = {
      values: new Float64Array(scratchLength),
      weights: isWeighted ? new Float64Array(scratchLength) : undefined,
    };
  }

  addNode(node: PartitionNode): void {
    if (node.low === node.high) {
      this.values[this.size] = node.low;
      this.weights[this.size++] = node.weight;
    } else if (node.isLeaf) {
      this.insert(node.store, node.start, node.end);
    } else if (node.isSplit || !this.addByBuckets(node)) {
      for (const child of node.getChildren()) this.addNode(child);
    }
  }

  getResult(): Required<WeightedValues> {
    const { values, weights, size } = this;
    return size === values.length
      ? { values, weights }
      : { values: values.slice(0, size), weights: weights.slice(0, size) };
  }

  private addByBuckets(node: PartitionNode): boolean {
    const count = node.end - node.start;
    if (count > MAX_BUCKET_SORT_COUNT) return false;
    const buckets = new Buckets(node.getValues(), count, node);
    for (let bucket = 0; bucket < buckets.counts.length; bucket++)
      if (buckets.counts[bucket] > MAX_INSERTION_DISTANCE) return false;
    buckets.scatter(this.scratch, buckets.getOffsets(0));
    this.insert(this.scratch, 0, count);
    return true;
  }

  private insert(source: WeightedValues, start: number, end: number): void {
    const { values, weights } = this;
    let size = this.size | 0;
    for (let index = start | 0; index < (end | 0); index++) {
      const value = source.values[index] + 0;
      const weight = source.weights === undefined ? 1 : source.weights[index];
      let slot = size;
      while (slot > 0 && values[slot - 1] > value) slot--;
      if (slot > 0 && values[slot - 1] === value) {
        weights[slot - 1] += weight;
        continue;
      }
      for (let target = size++; target > slot; target--) {
        values[target] = values[target - 1];
        weights[target] = weights[target - 1];
      }
      values[slot] = value;
      weights[slot] = weight;
    }
    this.size = size;
  }
}

/** Each value once, ascending, with its total weight. */
export function getDistinctValues(node: PartitionNode): Required<WeightedValues> {
  const builder = new FrequencyTableBuilder(
    node.low === node.high ? 1 : node.end - node.start,
    node.store.weights !== undefined,
  );
  builder.addNode(node);
  return builder.getResult();
}
