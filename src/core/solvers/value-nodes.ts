import { findPartitionPoint } from '../../common/search.ts';
import { getMidpoint, type Interval } from '../../numeric/interval.ts';
import { computeSum } from '../../numeric/sum.ts';
import type { Population } from '../population.ts';
import type { Sample } from '../sample/sample.ts';

/** A range of the sorted distinct values, as an interval of y. */
export interface ValueNode extends Interval {
  readonly start: number;
  readonly end: number;
  readonly probability: number;
  readonly depth: number;
  children?: readonly ValueNode[];
}

export function createRootNode(population: Population): ValueNode {
  const { atoms } = population;
  const { low, high } = (atoms ?? population).support;
  return { low, high, start: 0, end: atoms?.count ?? Infinity, probability: 1, depth: 0, children: undefined };
}

/** Alternates between the middle value, which isolates outliers, and the middle rank, which bounds the depth. */
export function splitValueNode(node: ValueNode, sample: Sample): readonly ValueNode[] {
  if (node.children) return node.children;
  const { values, weights } = sample.getDistinctValues();
  const { start, depth } = node;
  const end = Math.min(node.end, values.length);
  const middleValue = getMidpoint(node);
  const lowerCount =
    depth % 2 === 0
      ? findPartitionPoint(end - start, (index) => values[start + index] < middleValue)
      : (end - start) >> 1;
  const hasUnitWeights = values.length === sample.count && !sample.weights;
  const createNode = (from: number, to: number): ValueNode => ({
    low: values[from],
    high: values[to - 1],
    start: from,
    end: to,
    probability: (hasUnitWeights ? to - from : computeSum(weights, from, to)) / sample.totalWeight,
    depth: depth + 1,
    children: undefined,
  });
  const middle = start + Math.max(lowerCount, 1);
  return (node.children = [createNode(start, middle), createNode(middle, end)]);
}
