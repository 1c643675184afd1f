import { sum } from 'd3-array';
// Bounds on the risk of a formula and on its derivatives, over an interval of h.
import {
  computeHull,
  getMagnitude,
  getWidth,
  intersectIntervals,
  IntervalSum,
  REAL_LINE,
} from '../../numeric/interval-arithmetic.ts';
import { createPointInterval, type Interval } from '../../numeric/interval.ts';
import { computeUlp, createLinearGrid, sortUnique } from '../../numeric/rounding.ts';
import { createEnclosure, REGULARITY, type Enclosure } from '../formula/enclosure-rules.ts';
import { compileEnclosure, type LossEncloser } from '../formula/enclosure.ts';
import { encloseByGrowth } from '../formula/growth.ts';
import type { Expression } from '../formula/syntax.ts';
import type { Objective } from './minimum.ts';
import { createRootNode, splitValueNode, type ValueNode } from './value-nodes.ts';

/** R(h) and R′(h), each with a bound on its rounding error. */
export interface Evaluation {
  readonly h: number;
  readonly risk: number;
  readonly riskError: number;
  readonly derivative: number;
  readonly derivativeError: number;
}

/** 0 where the derivative is within its error of 0, and NaN where it is undefined. */
export function getDerivativeSign({ derivative, derivativeError }: Evaluation): number {
  return Math.abs(derivative) <= derivativeError && Number.isFinite(derivative) ? 0 : Math.sign(derivative);
}

export interface EnclosedNode {
  readonly node: ValueNode;
  readonly enclosure: Enclosure;
  /** The interval of h on which `enclosure` was computed. It also holds on every part of that. */
  readonly domain: Interval;
}

export interface RiskBounds extends Enclosure {
  /** A partition of the values, from which the bounds on a part of the interval can start. */
  readonly nodes: readonly EnclosedNode[];
  /** How many distinct values may have a breakpoint in the interval, and the one of them with the most weight. */
  readonly irregularCount: number;
  readonly irregularValue: number;
}

export interface EnclosureRequest {
  /** Refinement ends as soon as this holds. */
  readonly isConclusive: (bounds: Enclosure) => boolean;
  /** An evaluation at the midpoint of the interval, around which Taylor's theorem tightens the bounds. */
  readonly getAnchor?: () => Evaluation;
  /** The nodes of the bounds on an enclosing interval. */
  readonly nodes?: readonly EnclosedNode[];
}

/** The relative error of a mean over a sample or a distribution, as `Population.expect` computes it. */
const SAMPLE_TOLERANCE = 1e-13;
const QUADRATURE_TOLERANCE = 1e-11;
const PROBE_COUNT = 5;
const DIFFERENCE_POINT_COUNT = 5;
/** Past these sizes of a partition, smooth nodes and then all nodes are no longer split. */
const MAX_SMOOTH_NODE_COUNT = 400;
const MAX_NODE_COUNT = 4096;
const MAX_REMAINDER_FRACTION = 0.1;
/** A round of refinement that changes more nodes than this is the last for its interval. */
const MAX_CHEAP_ROUND_SIZE = 24;
const MAX_STALLED_ROUND_COUNT = 3;
/** The costs of a floating-point evaluation of the loss and of summing a node, relative to an interval evaluation. */
const POINT_EVALUATION_COST = 0.08;
const SUMMATION_COST = 0.04;
const MAX_UNCERTAINTY = 1e300;

/** True where an interval spans several orders of magnitude on one side of 0. */
function isFarFromZero({ low, high }: Interval): boolean {
  return (low >= 1 && high > 4 * low) || (high <= -1 && low < 4 * high);
}

export class RiskEncloser {
  /** The work done so far, in evaluations of the loss in interval arithmetic. */
  evaluationCount = 0;
  readonly tolerance: number;
  private lastMeanCost = 0;
  private readonly objective: Objective;
  private readonly expression: Expression | undefined;
  private readonly encloseExpression: LossEncloser | undefined;
  private readonly root: ValueNode;
  /** Values at which the rounding error of the loss is measured. */
  private readonly probes: readonly Interval[];

  /** A loss that is not a formula has no enclosure, and so only `evaluate` is informative for it. */
  constructor(objective: Objective) {
    const { population, loss } = objective;
    const { atoms } = population;
    this.objective = objective;
    this.tolerance = atoms ? SAMPLE_TOLERANCE : QUADRATURE_TOLERANCE;
    this.expression = loss.shape.kind === 'formula' ? loss.shape.expression : undefined;
    this.encloseExpression = this.expression && compileEnclosure(this.expression);
    this.root = createRootNode(population);
    const getProbe = (fraction: number): number =>
      atoms ? atoms.values[Math.floor(fraction * atoms.count)] : population.getQuantile(fraction).low;
    const fractions = createLinearGrid(0.1, 0.9, PROBE_COUNT);
    this.probes = sortUnique(fractions.map(atoms?.weights ? (p) => atoms.getQuantile(p).low : getProbe)).map(
      createPointInterval,
    );
  }

  encloseLoss(h: Interval, y: Interval): Enclosure | undefined {
    if (!this.expression) return createEnclosure(REAL_LINE, REAL_LINE, REAL_LINE, REGULARITY.singular);
    this.evaluationCount++;
    const enclosure = this.encloseExpression!(h, y);
    if (!enclosure || !isFarFromZero(h)) return enclosure;
    return { ...enclosure, value: intersectIntervals(enclosure.value, encloseByGrowth(this.expression, h, y)) };
  }

  computeRisk(h: number): number {
    return this.computeMean(h, this.objective.loss.value);
  }

  computeDerivative(h: number): number {
    const { loss, population } = this.objective;
    // Over a density, a jump of the loss adds to the derivative of the risk.
    if (!population.atoms && loss.computeRiskDerivative) {
      this.evaluationCount += DIFFERENCE_POINT_COUNT * this.lastMeanCost;
      return this.objective.evaluateDerivative(h);
    }
    return loss.zeroDerivativeReason ? 0 : this.computeMean(h, loss.derivative) + 0;
  }

  /** Cancellation inside the loss shows as the width of its enclosure at a point. */
  evaluate(h: number, withDerivative = true): Evaluation {
    const risk = this.computeRisk(h);
    const derivative = withDerivative && !Number.isNaN(risk) ? this.computeDerivative(h) : NaN;
    let riskError = this.tolerance * Math.abs(risk);
    let derivativeError = this.tolerance * Math.abs(derivative);
    for (const y of this.expression ? this.probes : []) {
      const enclosure = this.encloseLoss(createPointInterval(h), y);
      // At a breakpoint the width is the size of the jump, not an error.
      if (enclosure?.regularity !== REGULARITY.smooth) continue;
      riskError += this.estimateError(enclosure.value);
      derivativeError += this.estimateError(enclosure.derivative);
    }
    return { h, risk, riskError, derivative, derivativeError };
  }

  /**
   * Bounds the risk on `h`, refining the nodes that add most to the width of the bounds. Undefined where the risk is
   * defined nowhere on `h`.
   */
  enclose(h: Interval, { isConclusive, getAnchor, nodes: inheritedNodes }: EnclosureRequest): RiskBounds | undefined {
    const isRegular = ({ enclosure }: EnclosedNode): boolean => enclosure.regularity === REGULARITY.smooth;
    let nodes = inheritedNodes?.filter(isRegular) ?? [];
    let pending = inheritedNodes?.filter((entry) => !isRegular(entry)).map(({ node }) => node) ?? [this.root];
    for (let minUncertainty = Infinity, stalledCount = 0, isLastRound = false; ;) {
      for (const node of pending) {
        const enclosure = this.encloseLoss(h, node);
        if (!enclosure) return undefined;
        nodes.push({ node, enclosure, domain: h });
      }
      this.evaluationCount += SUMMATION_COST * nodes.length;
      let bounds = sumEnclosures(nodes);
      if (getAnchor && !isConclusive(bounds)) bounds = this.applyTaylorForm(bounds, h, getAnchor);
      if (isLastRound || isConclusive(bounds)) return bounds;

      const radius = getAnchor ? getWidth(h) / 2 : Infinity;
      const allUncertainties = nodes.map((entry) => measureUncertainty(entry, radius));
      const uncertainties = nodes.map((entry, index) =>
        this.canRefine(entry, h, nodes.length) ? allUncertainties[index] : 0,
      );
      const total = sum(uncertainties);
      if (total < 0.8 * minUncertainty) [minUncertainty, stalledCount] = [total, 0];
      if (!(total > 0.1 * sum(allUncertainties)) || stalledCount++ > MAX_STALLED_ROUND_COUNT) return bounds;
      const threshold = (0.7 * total) / nodes.length;
      const selected = nodes.filter((_, index) => uncertainties[index] >= threshold);
      pending = selected.flatMap((entry) =>
        this.shouldSplit(entry, h, nodes.length)
          ? splitValueNode(entry.node, this.objective.population.atoms!)
          : entry.node,
      );
      nodes = nodes.filter((_, index) => !(uncertainties[index] >= threshold));
      // Only for a function of y − h does `shouldSplit` stop at a useful width by itself.
      isLastRound = selected.length > MAX_CHEAP_ROUND_SIZE / (this.objective.loss.isShiftInvariant ? 1 : 3);
    }
  }

  private computeMean(h: number, f: (h: number, y: number) => number, breakpoints?: readonly number[]): number {
    let callCount = 0;
    const countingFunction = (at: number, y: number): number => {
      callCount++;
      return f(at, y);
    };
    const mean = breakpoints
      ? this.objective.population.computeExpectation((y) => countingFunction(h, y), { breakpoints })
      : this.objective.computeMean(h, countingFunction);
    this.lastMeanCost = 1 + POINT_EVALUATION_COST * callCount;
    this.evaluationCount += this.lastMeanCost;
    return mean;
  }

  private estimateError(enclosure: Interval): number {
    return (getWidth(enclosure) + this.tolerance * getMagnitude(enclosure)) / this.probes.length;
  }

  private canRefine(entry: EnclosedNode, h: Interval, nodeCount: number): boolean {
    return entry.domain !== h || this.shouldSplit(entry, h, nodeCount);
  }

  /** Whether splitting a node helps more than enclosing it again on the narrower interval `h`. */
  private shouldSplit({ node, enclosure, domain }: EnclosedNode, h: Interval, nodeCount: number): boolean {
    const { loss, population } = this.objective;
    if (!population.atoms || node.low === node.high || nodeCount >= MAX_NODE_COUNT) return false;
    // A breakpoint can be isolated only for a single value.
    if (enclosure.regularity !== REGULARITY.smooth && node.end - node.start <= 4) return true;
    if (enclosure.regularity === REGULARITY.smooth && nodeCount >= MAX_SMOOTH_NODE_COUNT) return false;
    return loss.isShiftInvariant ? getWidth(node) > getWidth(h) / 2 : domain === h;
  }

  /**
   * The nodes bound only how far R and R′ move away from the anchor, where both are known to full precision. The error
   * of grouping values into nodes then shrinks with the width of `h`.
   */
  private applyTaylorForm(bounds: RiskBounds, h: Interval, getAnchor: () => Evaluation): RiskBounds {
    if (bounds.regularity === REGULARITY.singular) return bounds;
    const radius = getWidth(h) / 2 + computeUlp(getMagnitude(h));
    const smoothCurvature = new IntervalSum();
    const irregularNodes: ValueNode[] = [];
    let [irregularValueChange, irregularDerivativeChange, jumpSize] = [0, 0, 0];
    for (const { node, enclosure } of bounds.nodes) {
      if (enclosure.regularity === REGULARITY.smooth) {
        smoothCurvature.add(node.probability, enclosure.curvature);
        continue;
      }
      irregularNodes.push(node);
      irregularValueChange += node.probability * getWidth(enclosure.value);
      irregularDerivativeChange += node.probability * getWidth(enclosure.derivative);
      if (enclosure.regularity === REGULARITY.jump)
        jumpSize += node.probability * (getWidth(enclosure.value) + getMagnitude(enclosure.derivative) * radius);
    }
    const curvature = smoothCurvature.getInterval();
    // An anchor costs a pass over the values, which is wasted where the remainder is as wide as the bounds already are.
    const remainder =
      (getMagnitude(curvature) * radius * radius) / 2 +
      Math.min(irregularDerivativeChange * radius + jumpSize, irregularValueChange);
    if (!(remainder < MAX_REMAINDER_FRACTION * getWidth(bounds.value))) return bounds;
    const anchor = getAnchor();
    if (!Number.isFinite(anchor.risk + anchor.riskError)) return bounds;
    const derivativeChange = getMagnitude(curvature) * radius + irregularDerivativeChange + anchor.derivativeError;
    const derivative = narrowAround(bounds.derivative, anchor.derivative, derivativeChange, derivativeChange);
    // A cusp has no bound on its derivative, so the expansion leaves those values out, and bounds them by their range.
    const hasCusp = !(irregularDerivativeChange < Infinity) && irregularNodes.length <= 2 * MAX_CHEAP_ROUND_SIZE;
    const slope = Math.abs(hasCusp ? this.computeDerivativeOutside(anchor.h, irregularNodes) : anchor.derivative);
    const irregularChange = hasCusp
      ? irregularValueChange
      : (irregularDerivativeChange + anchor.derivativeError) * radius + jumpSize;
    const firstOrderChange = slope * radius + irregularChange + anchor.riskError;
    const [fall, rise] = [-curvature.low, curvature.high].map(
      (bend) => firstOrderChange + (Math.max(bend, 0) * radius * radius) / 2,
    );
    return { ...bounds, derivative, value: narrowAround(bounds.value, anchor.risk, fall, rise) };
  }

  /** The part of R′(h) that comes from the values outside `excludedNodes`. */
  private computeDerivativeOutside(h: number, excludedNodes: readonly Interval[]): number {
    const { low, high } = excludedNodes.reduce(computeHull);
    const isExcluded = (y: number): boolean =>
      y >= low && y <= high && excludedNodes.some((node) => node.low <= y && y <= node.high);
    const breakpoints = excludedNodes.flatMap((node) => [node.low, node.high]);
    return this.computeMean(h, (at, y) => (isExcluded(y) ? 0 : this.objective.loss.derivative(at, y)), breakpoints);
  }
}

/** A node's part in the width of the bounds, under the tightest Taylor form that its regularity allows. */
function measureUncertainty({ node, enclosure }: EnclosedNode, radius: number): number {
  const { value, derivative, curvature, regularity } = enclosure;
  let width = regularity === REGULARITY.singular ? Infinity : getWidth(value);
  if (radius < Infinity && regularity <= REGULARITY.corner) width = Math.min(width, getWidth(derivative) * radius);
  if (radius < Infinity && regularity === REGULARITY.smooth)
    width = Math.min(width, getWidth(curvature) * radius * radius);
  return node.probability * Math.min(width, MAX_UNCERTAINTY);
}

function sumEnclosures(nodes: readonly EnclosedNode[]): RiskBounds {
  const [value, derivative, curvature] = [new IntervalSum(), new IntervalSum(), new IntervalSum()];
  let [regularity, irregularCount] = [0, 0];
  let heaviestIrregular: ValueNode | undefined;
  for (const { node, enclosure } of nodes) {
    value.add(node.probability, enclosure.value);
    derivative.add(node.probability, enclosure.derivative);
    curvature.add(node.probability, enclosure.curvature);

    if (enclosure.regularity === REGULARITY.smooth) continue;
    regularity = Math.max(regularity, enclosure.regularity);
    irregularCount += node.low === node.high ? 1 : node.end - node.start;
    if (node.probability > (heaviestIrregular?.probability ?? -1)) heaviestIrregular = node;
  }
  return {
    value: value.getInterval(),
    derivative: derivative.getInterval(),
    curvature: curvature.getInterval(),
    regularity,
    nodes,
    irregularCount,
    irregularValue: heaviestIrregular?.low ?? NaN,
  };
}

function narrowAround(interval: Interval, center: number, below: number, above: number): Interval {
  const narrowed = intersectIntervals(interval, { low: center - below, high: center + above });
  return narrowed.low <= narrowed.high ? narrowed : interval;
}
