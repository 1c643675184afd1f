import type { Interval } from '../../numeric/interval.ts';
import { CompensatedSum } from '../../numeric/sum.ts';
import type { PartitionNode } from './partition-tree.ts';
import { getDistinctValues } from './distinct.ts';

/** The values within an interval: their weight, and the least and greatest of them. */
export interface RangeSummary {
  weight: number;
  low: number;
  high: number;
}

/** A node no wider than `tolerance` that the interval overlaps is included whole, which avoids splitting it. */
export function summarizeRange(
  node: PartitionNode,
  range: Interval,
  tolerance: number,
  summary: RangeSummary,
): RangeSummary {
  if (node.high < range.low || node.low > range.high) return summary;
  if ((range.low <= node.low && node.high <= range.high) || node.high - node.low <= tolerance) {
    extendSummary(summary, node.low, node.high, node.weight);
  } else if (node.isLeaf) {
    const { values, weights } = node.store;
    for (let index = node.start; index < node.end; index++) {
      const value = values[index];
      if (range.low <= value && value <= range.high) extendSummary(summary, value, value, weights ? weights[index] : 1);
    }
  } else {
    const children = node.getChildren();
    summarizeRange(children[0], range, tolerance, summary);
    summarizeRange(children[1], range, tolerance, summary);
  }
  return summary;
}

function extendSummary(summary: RangeSummary, low: number, high: number, weight: number): void {
  summary.weight += weight;
  if (low < summary.low) summary.low = low;
  if (high > summary.high) summary.high = high;
}

/** The least value at which the cumulative weight exceeds `weight`. */
export function selectByWeight(node: PartitionNode, weight: number): number {
  if (!node.isLeaf) {
    const [lower, upper] = node.getChildren();
    return weight < lower.weight ? selectByWeight(lower, weight) : selectByWeight(upper, weight - lower.weight);
  }
  const { values, weights } = getDistinctValues(node);
  const cumulative = new CompensatedSum();
  for (let index = 0; index < values.length; index++) {
    cumulative.add(weights[index]);
    if (cumulative.total > weight) return values[index];
  }
  return node.high;
}
