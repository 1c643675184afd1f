import { CompensatedSum } from '../../numeric/sum.ts';
import type { Features, TaylorSeries } from '../features.ts';
import type { PartitionNode } from './partition-tree.ts';
import { estimateTruncationError, NODE_COUNT, UNIT_NODES } from './quadrature.ts';

/** Up to this many values, f is simply evaluated at each. */
const MAX_DIRECT_SUM_COUNT = 256;
/** A rule is trusted where its truncation error is this small relative to f. */
const TRUNCATION_TOLERANCE = 2e-13;

/** Scratch space, which is safe because no f takes an expectation itself. */
const atNodes = new Float64Array(NODE_COUNT);
const coefficients = new Float64Array(NODE_COUNT);

/** The weighted sum of f over a tree. Where f is smooth, a node's quadrature rule replaces its values. */
class Summation {
  private readonly sum = new CompensatedSum();

  /** The mean of |f| over what was added so far: errors far below it cannot show in the result. */
  private magnitude = 0;
  private readonly breakpoints: readonly number[];
  private readonly width: number;
  private readonly supportRadius: number;
  private readonly series: TaylorSeries | undefined;
  private readonly f: (y: number) => number;
  private readonly totalWeight: number;
  private readonly factor: number;

  constructor(f: (y: number) => number, features: Features | undefined, totalWeight: number, factor: number) {
    this.f = f;
    this.totalWeight = totalWeight;
    this.factor = factor;
    this.breakpoints = features?.breakpoints ?? [];
    this.series = features?.series;
    this.width = features?.width ?? 0;
    this.supportRadius = features?.supportRadius ?? Infinity;
  }

  computeMean(root: PartitionNode): number {
    if (isSummedDirectly(root)) this.addValues(root);
    else this.addNode(root, Infinity);
    return this.sum.total / (this.totalWeight * this.factor);
  }

  /** A rule is not tried on a node with a radius over `maxRadius`. */
  private addNode(node: PartitionNode, maxRadius: number): void {
    if (
      node.low === node.high ||
      (this.supportRadius < Infinity && this.getBreakpointDistance(node.low, node.high) > this.supportRadius)
    ) {
      return this.add(this.f(node.low), node.weight);
    }
    const { series } = this;
    if (series && node.frame.radius <= series.maxRadius && this.addBySeries(node, series)) return;
    if (node.isLeaf) return this.addValues(node);
    const { radius } = node.frame;
    if (!series && radius <= maxRadius) {
      const shrinkage = this.addByRule(node);
      if (shrinkage === 0) return;
      maxRadius = shrinkage * radius;
    }
    const children = node.getChildren();
    // The nearer child comes first: relative to its terms, the far tail of a peak needs few digits.
    const first = this.breakpoints.length > 0 && this.breakpoints[0] > children[0].high ? 1 : 0;
    this.addNode(children[first], maxRadius);
    this.addNode(children[1 - first], maxRadius);
  }

  private getBreakpointDistance(low: number, high: number): number {
    let distance = Infinity;
    for (const breakpoint of this.breakpoints)
      distance = Math.min(distance, Math.max(low - breakpoint, breakpoint - high, 0));
    return distance;
  }

  private add(value: number, weight: number): void {
    this.sum.add(value * (weight * this.factor));
    this.magnitude += Math.abs(value) * (weight / this.totalWeight);
  }

  private addValues({ store: { values, weights }, start, end }: PartitionNode): void {
    for (let index = start; index < end; index++) this.add(this.f(values[index]), weights ? weights[index] : 1);
  }

  /** False where the terms cancel, which they do if most values lie at a zero of f. */
  private addBySeries(node: PartitionNode, series: TaylorSeries): boolean {
    const { center, radius } = node.frame;
    const moments = node.getMoments();
    series.expand(center, radius, coefficients);
    let mean = 0;
    let largest = 0;
    for (let degree = NODE_COUNT - 1; degree >= 0; degree--) {
      mean += coefficients[degree] * moments[degree];
      largest += Math.abs(coefficients[degree]);
    }
    if (!this.keepsPrecision(mean, largest)) return false;
    this.add(mean, node.weight);
    return true;
  }

  /** Where a few far values carry the sum, cancellation among terms up to `largest` loses its precision. */
  private keepsPrecision(mean: number, largest: number): boolean {
    return largest <= 64 * Math.max(Math.abs(mean), this.magnitude);
  }

  /** Gives 0 where it added the node, and otherwise the fraction of its radius at which a rule may next be worth trying. */
  private addByRule(node: PartitionNode): number {
    const { center, radius } = node.frame;
    if (radius > this.width && this.getBreakpointDistance(center - radius, center + radius) === 0) return Infinity;
    const { f } = this;
    const first = f(center - radius);
    if (!Number.isFinite(first)) return this.addIfNotFinite(node);
    let largest = Math.abs(first);
    // Differences from the first value keep a constant f exact.
    for (let index = 1; index < NODE_COUNT; index++) {
      const value = f(center + radius * UNIT_NODES[index]);
      largest = Math.max(largest, Math.abs(value));
      atNodes[index] = value - first;
    }
    if (!Number.isFinite(largest)) return this.addIfNotFinite(node);
    const excess =
      estimateTruncationError(atNodes) / (TRUNCATION_TOLERANCE * Math.max(largest, this.magnitude) + 1e-320);
    // The truncation error of a smooth function falls with the tenth power of the radius.
    if (!(excess <= 1)) return Math.max(1.25 * excess ** -0.1 || 0, 0.2);
    const rule = node.getRule();
    let meanDifference = 0;
    for (let index = 1; index < NODE_COUNT; index++) meanDifference += (rule[index] / node.weight) * atNodes[index];
    if (!this.keepsPrecision(first + meanDifference, largest)) return Infinity;
    this.add(first + meanDifference, node.weight);
    return 0;
  }

  /** Quadrature nodes are not values, so only a real value can show that the sum is infinite or undefined. */
  private addIfNotFinite(node: PartitionNode): number {
    const atEnds = this.f(node.low) / 2 + this.f(node.high) / 2;
    if (Number.isFinite(atEnds)) return Infinity;
    this.add(atEnds, node.weight);
    return 0;
  }
}

function isSummedDirectly({ end, low, high }: PartitionNode): boolean {
  return end <= MAX_DIRECT_SUM_COUNT && low < high;
}

export function computeExpectation(root: PartitionNode, f: (y: number) => number, features?: Features): number {
  // Terms are scaled, exactly, by about 1/n, so that the sum overflows only if the mean does.
  const factor = 2 ** -Math.ceil(Math.log2(root.weight));
  return new Summation(f, isSummedDirectly(root) ? undefined : features, root.weight, factor).computeMean(root);
}
