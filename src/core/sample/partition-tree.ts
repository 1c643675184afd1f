import type { Interval } from '../../numeric/interval.ts';
import { computeSum } from '../../numeric/sum.ts';
import { Buckets, estimateBulk, type WeightedValues } from './buckets.ts';
import { computeExtent } from './moments.ts';
import {
  computeQuadratureWeights,
  computeRuleMoments,
  createFrame,
  NODE_COUNT,
  UNIT_NODES,
  type Frame,
} from './quadrature.ts';

/** Scratch space for the nodes of two rules. */
const childRules = { values: new Float64Array(2 * NODE_COUNT), weights: new Float64Array(2 * NODE_COUNT) };

const MAX_LEAF_SIZE = 64;
const MAX_BUCKET_COUNT = 512;
/** A larger node is split before it gets a quadrature rule, so that its children need no second pass over the values. */
const MAX_DIRECT_RULE_COUNT = 32768;
/** A smaller node gets its rule faster from its values than from its children's rules. */
const MIN_MERGED_RULE_COUNT = 256;

/**
 * The values between `low` and `high`: one node of a tree that sorts a sample only as far as its
 * queries need. The root reads the sample's own arrays, and all other nodes share one copy.
 */
export class PartitionNode implements Interval {
  private cachedChildren: readonly [PartitionNode, PartitionNode] | undefined = undefined;
  private cachedFrame: Frame | undefined = undefined;
  private cachedRule: readonly number[] | undefined = undefined;
  private cachedMoments: readonly number[] | undefined = undefined;
  readonly store: WeightedValues;
  readonly start: number;
  readonly end: number;
  readonly low: number;
  readonly high: number;
  readonly weight: number;
  private readonly isRoot: boolean;

  private constructor(
    store: WeightedValues,
    start: number,
    end: number,
    low: number,
    high: number,
    weight: number,
    isRoot: boolean,
  ) {
    this.store = store;
    this.start = start;
    this.end = end;
    this.low = low;
    this.high = high;
    this.weight = weight;
    this.isRoot = isRoot;
  }

  static createRoot(sample: WeightedValues, { low, high }: Interval, weight: number): PartitionNode {
    return new PartitionNode(sample, 0, sample.values.length, low, high, weight, true);
  }

  /** True where the values are few enough to visit one by one, or all the same. */
  get isLeaf(): boolean {
    return this.end - this.start <= MAX_LEAF_SIZE || this.low === this.high;
  }

  get isSplit(): boolean {
    return this.cachedChildren !== undefined;
  }

  get frame(): Frame {
    return (this.cachedFrame ??= createFrame(this));
  }

  /** The lower and the upper values of a node that is not a leaf. */
  getChildren(): readonly [PartitionNode, PartitionNode] {
    return (this.cachedChildren ??= PartitionNode.pairNodes(this.splitIntoBuckets()));
  }

  /** The weights of the quadrature rule that replaces this node's values. */
  getRule(): readonly number[] {
    return (this.cachedRule ??= this.computeRule());
  }

  /** The means of 1, t, t², … over the values, where a value is `frame.center` + `frame.radius`·t. */
  getMoments(): readonly number[] {
    return (this.cachedMoments ??= computeRuleMoments(this.getRule(), this.weight));
  }

  getValues(): WeightedValues {
    const { store, start, end } = this;
    return { values: store.values.subarray(start, end), weights: store.weights?.subarray(start, end) };
  }

  private computeRule(): readonly number[] {
    if (this.end - this.start <= (this.isSplit ? MIN_MERGED_RULE_COUNT : MAX_DIRECT_RULE_COUNT)) {
      return computeQuadratureWeights(this.store, this.start, this.end, this.frame);
    }
    const [lower, upper] = this.getChildren();
    // Both rules come first, since making one uses the scratch space too.
    const rules = [lower, upper].map((child) => (child.low === child.high ? undefined : child.getRule()));
    lower.writeRule(rules[0], 0);
    upper.writeRule(rules[1], NODE_COUNT);
    return computeQuadratureWeights(childRules, 0, 2 * NODE_COUNT, this.frame);
  }

  private writeRule(rule: readonly number[] | undefined, offset: number): void {
    const { center, radius } = rule ? this.frame : { center: this.low, radius: 0 };
    for (let index = 0; index < NODE_COUNT; index++) {
      childRules.values[offset + index] = center + radius * UNIT_NODES[index];
      childRules.weights[offset + index] = rule ? rule[index] : index === 0 ? this.weight : 0;
    }
  }

  /** Moves the values into buckets, and makes a node of each bucket that is not empty. */
  private splitIntoBuckets(): PartitionNode[] {
    const { values, weights } = this.getValues();
    const count = values.length;
    const source = this.isRoot ? { values, weights } : { values: values.slice(), weights: weights?.slice() };
    const store = this.isRoot
      ? { values: new Float64Array(count), weights: weights && new Float64Array(count) }
      : this.store;
    const buckets = new Buckets(
      source,
      Math.min(Math.ceil((2 * count) / MAX_LEAF_SIZE), MAX_BUCKET_COUNT),
      estimateBulk(values, this),
    );
    const cursors = buckets.getOffsets(this.start);
    buckets.scatter(store, cursors);
    const nodes: PartitionNode[] = [];
    buckets.counts.forEach((size, bucket) => {
      if (size === 0) return;
      const [start, end] = [cursors[bucket] - size, cursors[bucket]];
      const { low, high } = computeExtent(store.values, start, end);
      nodes.push(
        new PartitionNode(
          store,
          start,
          end,
          low,
          high,
          store.weights ? computeSum(store.weights, start, end) : size,
          false,
        ),
      );
    });
    return nodes;
  }

  private static pairNodes(
    nodes: readonly PartitionNode[],
    from = 0,
    to = nodes.length,
  ): [PartitionNode, PartitionNode] {
    const middle = (from + to) >> 1;
    return [PartitionNode.joinNodes(nodes, from, middle), PartitionNode.joinNodes(nodes, middle, to)];
  }

  private static joinNodes(nodes: readonly PartitionNode[], from: number, to: number): PartitionNode {
    if (to - from === 1) return nodes[from];
    const children = PartitionNode.pairNodes(nodes, from, to);
    const [lower, upper] = children;
    const joined = new PartitionNode(
      lower.store,
      lower.start,
      upper.end,
      lower.low,
      upper.high,
      lower.weight + upper.weight,
      false,
    );
    joined.cachedChildren = children;
    return joined;
  }
}
