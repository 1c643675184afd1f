// Branch and bound for a formula on separate values, with bounds from interval arithmetic.
import { memoize } from '../../common/memoize.ts';
import {
  containsZero,
  getMagnitude,
  getWidth,
  isZeroInterval,
  scaleInterval,
} from '../../numeric/interval-arithmetic.ts';
import { computeMidpoint, createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { computeSplitPoint, findRoot } from '../../numeric/root.ts';
import { computeUlp, createLinearGrid } from '../../numeric/rounding.ts';
import { REGULARITY, type Enclosure } from '../formula/enclosure-rules.ts';
import type { BoundingStrategy, Subproblem } from './branch-and-bound.ts';
import { MAX_TIE_TOLERANCE } from './candidates.ts';
import { isLinear, type LocalAnalyzer } from './local-analysis.ts';
import type { Objective } from './minimum.ts';
import { getDerivativeSign, type EnclosedNode, type Evaluation, type RiskBounds } from './risk-bounds.ts';

export interface Box extends Subproblem {
  readonly depth: number;
  readonly nodes?: readonly EnclosedNode[];
}

type Verdict = 'no-minimum' | 'monotone' | 'linear' | 'convex' | 'negligible';

const MIN_OVERFLOWING_RISK = 1e280;
/** A box in which the risk varies by less than this fraction is not split further. */
const NEGLIGIBLE_TOLERANCE = 1e-12;
const CANCELLATION_TOLERANCE = 1e-7;
/** With more breakpoints than this in a box, halving it is cheaper than isolating one. */
const MAX_ISOLATED_COUNT = 3;
/** The cost of handling a box, in evaluations. */
const BOX_OVERHEAD = 8;
/** With more distinct values, the search for other local minima ignores those that a single jump causes. */
export const MAX_EXHAUSTIVE_COUNT = 64;

export function createBox({ low, high }: Interval): Box {
  return { low, high, lowerBound: -Infinity, depth: 0, nodes: undefined };
}

/** 1 where the risk is proven to increase, −1 where it decreases, and otherwise 0. */
function getDirection({ derivative, curvature, regularity }: Enclosure): number {
  if (derivative.low > 0 || derivative.high < 0) return Math.sign(derivative.low);
  // A smooth formula is analytic: unless it is constant, a derivative that does not change sign makes it strictly monotone.
  if (regularity !== REGULARITY.smooth || isZeroInterval(curvature)) return 0;
  return Number(derivative.low >= 0) - Number(derivative.high <= 0);
}

export class IntervalStrategy implements BoundingStrategy<Box> {
  /** Boxes that rounding or overflow made impossible to decide. */
  readonly abandoned: Box[] = [];
  /** The evaluation with the lowest upper bound on the risk. */
  incumbent: Evaluation | undefined;

  /** While true, boxes that cannot contain a global minimizer are examined too, for the list of local minima. */
  isListingLocalMinima = false;
  private upperBound = Infinity;
  private splitCount = 0;
  private readonly analyzer: LocalAnalyzer;
  private readonly core: Interval;
  private readonly objective: Objective;
  private readonly valueCount: number;

  /** Outside `core`, boxes are split geometrically. */
  constructor(objective: Objective, analyzer: LocalAnalyzer, core: Interval) {
    this.objective = objective;
    this.analyzer = analyzer;
    this.core = core;
    this.valueCount = objective.population.atoms?.count ?? Infinity;
  }

  shouldStop(lowerBound: number): boolean {
    return this.analyzer.isExhausted() || this.isPruned(lowerBound);
  }

  branch(box: Box): Box[] {
    const { fragments } = this.analyzer;
    const fragmentCount = fragments.length;
    this.analyzer.encloser.evaluationCount += BOX_OVERHEAD;
    const children = this.examineBox(box);
    for (const { risk, riskError } of fragments.slice(fragmentCount)) this.updateUpperBound(risk, riskError);
    return children;
  }

  private updateUpperBound(risk: number, riskError: number): void {
    this.upperBound = Math.min(this.upperBound, risk + 2 * riskError);
  }

  isPruned(lowerBound: number): boolean {
    return !this.isListingLocalMinima && (lowerBound > this.upperBound || this.upperBound === -Infinity);
  }

  private evaluate(h: number): Evaluation {
    const evaluation = this.analyzer.encloser.evaluate(h);
    if (!this.analyzer.isReliable(evaluation)) return evaluation;
    if (!this.incumbent || evaluation.risk < this.incumbent.risk) this.incumbent = evaluation;
    this.updateUpperBound(evaluation.risk, evaluation.riskError + MAX_TIE_TOLERANCE * Math.abs(evaluation.risk));
    return evaluation;
  }

  /** The reason why a box needs no splitting, if its bounds give one. */
  private classify(bounds: Enclosure, isWide: boolean, allowsConvex: boolean): Verdict | undefined {
    const { value, derivative, curvature, regularity } = bounds;
    if (value.low === Infinity) return 'no-minimum';
    const ignoresJumps = this.isListingLocalMinima && this.valueCount > MAX_EXHAUSTIVE_COUNT;
    const isContinuous = regularity <= (ignoresJumps ? REGULARITY.jump : REGULARITY.corner);
    if (isContinuous && getDirection(bounds) !== 0) return 'monotone';
    if (regularity > REGULARITY.corner) return undefined;
    if (isLinear(bounds) && allowsConvex && (isZeroInterval(derivative) || !isWide)) return 'linear';
    if (curvature.low >= 0 && allowsConvex && !isWide) return 'convex';
    if (curvature.high < 0 && !isWide) return 'no-minimum';
    return this.isNearlyConstant(bounds, NEGLIGIBLE_TOLERANCE, 1e-30) ? 'negligible' : undefined;
  }

  private isNearlyConstant({ value, regularity }: Enclosure, tolerance: number, referenceTolerance: number): boolean {
    const maxWidth = tolerance * getMagnitude(value) + referenceTolerance * this.analyzer.referenceRisk;
    return regularity === REGULARITY.smooth && getWidth(value) <= maxWidth && maxWidth < Infinity;
  }

  /** `allowsConvex` is false where convexity has turned out not to help, because the derivative is undefined. */
  private examineBox(box: Box, allowsConvex = true): Box[] {
    const { analyzer } = this;
    const { splitPoint, nearEnd } = this.planSplit(box);
    const isWide = nearEnd !== undefined;
    const getAnchor = memoize(() => this.evaluate(nearEnd ?? getMidpoint(box)));
    const isConclusive = (bounds: Enclosure): boolean =>
      this.isPruned(bounds.value.low) || this.classify(bounds, isWide, allowsConvex) !== undefined;
    const bounds = analyzer.encloser.enclose(box, {
      isConclusive,
      getAnchor: isWide ? undefined : getAnchor,
      nodes: box.nodes,
    });
    if (!bounds) return [];
    const bounded = { ...box, lowerBound: Math.max(box.lowerBound, bounds.value.low), nodes: bounds.nodes };
    const verdict = this.classify(bounds, isWide, allowsConvex);
    if (verdict === 'no-minimum') return [];
    if (verdict === 'monotone') return this.finishMonotone(bounded, getDirection(bounds));
    if (this.isPruned(bounded.lowerBound)) return [bounded];
    if (verdict === 'convex' || (verdict === 'negligible' && allowsConvex && !isWide))
      return this.solveConvex(box) ? [] : this.examineBox(bounded, false);

    const isNearlyConstant = this.isNearlyConstant(bounds, CANCELLATION_TOLERANCE, CANCELLATION_TOLERANCE);
    const needsAnchor =
      isWide || verdict !== undefined || isNearlyConstant || bounded.lowerBound > MIN_OVERFLOWING_RISK;
    // An occasional evaluation keeps the upper bound current.
    if (needsAnchor || this.splitCount++ % 16 === 0) {
      const remaining = this.resolveByAnchor(bounded, bounds, getAnchor(), verdict);
      if (remaining) return remaining;
    }
    const child = { lowerBound: bounded.lowerBound, depth: box.depth + 1, nodes: bounds.nodes };
    return this.splitBox(bounded, bounds, splitPoint, isWide).map(({ low, high }) => ({ low, high, ...child }));
  }

  /** What remains of a box that its bounds and one evaluation decide; undefined where it must be split. */
  private resolveByAnchor(box: Box, bounds: Enclosure, anchor: Evaluation, verdict?: Verdict): Box[] | undefined {
    const { analyzer } = this;
    const { splitPoint, nearEnd } = this.planSplit(box);
    const isWide = nearEnd !== undefined;
    const direction = getDerivativeSign(anchor);
    if (isLinear(bounds) && direction === 0 && Number.isFinite(anchor.risk)) {
      analyzer.addFragment(anchor.h, { low: box.low, high: box.high, span: box });
      return [];
    }
    if (verdict === 'negligible' || (!isWide && direction === 0 && this.isStationaryThroughout(box, bounds))) {
      analyzer.addFragment(anchor.h, { ...createPointInterval(anchor.h), span: box, isApproximate: true });
      return this.finishMonotone(box, -Math.sign(splitPoint));
    }
    // From an end of the box, the derivative keeps its sign where the curvature moves it away from 0.
    const keepsSign = isWide && scaleInterval(direction * Math.sign(splitPoint - anchor.h), bounds.curvature).low >= 0;
    if (Math.abs(direction) === 1 && (isLinear(bounds) || (keepsSign && bounds.regularity <= REGULARITY.corner)))
      return this.finishMonotone(box, direction);
    if (verdict === 'linear') return this.examineBox(box, false);
    const isOverflow = anchor.risk === Infinity && box.lowerBound > MIN_OVERFLOWING_RISK;
    const isDominatedByRoundoff =
      isWide && box.depth > 8 && bounds.regularity !== REGULARITY.jump && !analyzer.isReliable(anchor);
    if (isOverflow || isDominatedByRoundoff) {
      this.abandoned.push(box);
      return [];
    }
    return undefined;
  }

  /**
   * Derivatives that cancel between values, as in |log y − log h|, never cancel in interval arithmetic. An analytic
   * risk whose bounds are already close, and whose derivative is 0 at several points, counts as constant.
   */
  private isStationaryThroughout(box: Box, bounds: Enclosure): boolean {
    return (
      this.isNearlyConstant(bounds, CANCELLATION_TOLERANCE, CANCELLATION_TOLERANCE) &&
      createLinearGrid(box.low, box.high, 4).every((h) => getDerivativeSign(this.analyzer.encloser.evaluate(h)) === 0)
    );
  }

  /** A monotone box has no local minimum, but the last one on each side has a limit. */
  private finishMonotone(box: Box, direction: number): Box[] {
    const lowestEnd = direction < 0 ? box.high : -box.low;
    if (lowestEnd === Number.MAX_VALUE && !this.analyzer.addLimitAtInfinity(-direction)) this.abandoned.push(box);
    return [];
  }

  /** False where the derivative at an end is undefined. */
  private solveConvex(box: Box): boolean {
    const { analyzer } = this;
    const [left, right] = [box.low, box.high].map((h) => analyzer.encloser.evaluate(h));
    const [leftSign, rightSign] = [left, right].map(getDerivativeSign);
    if (Number.isNaN(leftSign) || Number.isNaN(rightSign)) return false;
    if (leftSign > 0 || rightSign < 0) return true;
    const isBracketed = leftSign < 0 && rightSign > 0;
    const derivative = (h: number): number => analyzer.encloser.computeDerivative(h);
    const findInteriorRoot = (): number =>
      containsZero(box) && derivative(0) === 0
        ? 0
        : findRoot(derivative, box.low, box.high, left.derivative, right.derivative);
    const root = isBracketed ? findInteriorRoot() : leftSign === 0 ? box.low : box.high;
    analyzer.addStationaryPoint(root, box, true, isBracketed);
    return true;
  }

  /** `nearEnd` is set for a box that reaches far beyond the core, which is split geometrically. */
  private planSplit({ low, high }: Interval): { splitPoint: number; nearEnd?: number } {
    const center = getMidpoint(this.core);
    const unit = this.core.high / 2 - this.core.low / 2;
    const [nearEnd, farEnd] = low >= center ? [low, high] : [high, low];
    const [near, far] = [Math.abs(nearEnd - center), Math.abs(farEnd - center)];
    if ((low >= this.core.high || high <= this.core.low) && far > 8 * near) {
      const distance = Math.min(
        near * Math.max(4, Math.sqrt(near / unit)),
        Math.sqrt(near) * Math.sqrt(Math.min(far, Number.MAX_VALUE)),
      );
      return { splitPoint: center + Math.sign(nearEnd - center) * distance, nearEnd };
    }
    // Next to a breakpoint at 0, the scale of h can be far below that of the values.
    const [inner, outer] = low > 0 ? [low, high] : [high, low];
    if (inner / outer > 0 && inner / outer < 1e-12 && Math.abs(outer) < unit / 256) {
      const factor = Math.max(Math.abs(outer / unit) ** 0.25, Math.sqrt(Math.abs(inner)) / Math.sqrt(Math.abs(outer)));
      return { splitPoint: outer * factor };
    }
    return { splitPoint: computeMidpoint(low, high) };
  }

  /** Halves a box or, where it has few breakpoints, examines one and returns what lies on either side. */
  private splitBox(box: Box, bounds: RiskBounds, splitPoint: number, isWide: boolean): Interval[] {
    const { low, high } = box;
    if (high - low <= 8 * computeUlp(getMagnitude(box))) {
      this.analyzer.addBreakpoint({ low: low - computeUlp(low), high: high + computeUlp(high) });
      return [];
    }
    const { irregularCount, irregularValue } = bounds;
    // A breakpoint that all values share, such as that of log h, never becomes rare.
    const shouldIsolate =
      irregularCount <= MAX_ISOLATED_COUNT ||
      (irregularCount >= this.valueCount && box.depth % 3 === 2) ||
      box.depth % 8 === 7;
    const bracket =
      irregularCount > 0 && shouldIsolate && !isWide
        ? this.isolateBreakpoint(box, splitPoint, irregularValue)
        : undefined;
    if (bracket) {
      const isNarrow = getWidth(bracket) <= 1e-12 * Math.max(getMagnitude(bracket), this.analyzer.scale);
      if (isNarrow) this.analyzer.addBreakpoint(bracket);
      else this.abandoned.push({ ...box, ...bracket });
    }
    const gap = bracket ?? createPointInterval(splitPoint);
    return [
      { low, high: gap.low },
      { low: gap.high, high },
    ].filter((part) => part.low < part.high);
  }

  /** The doubles just outside a breakpoint of the loss of `y`, found by bisection from `start`. */
  private isolateBreakpoint(box: Interval, start: number, y: number): Interval | undefined {
    const isSmooth = (a: number, b = a): boolean =>
      !this.analyzer.encloser.encloseLoss({ low: Math.min(a, b), high: Math.max(a, b) }, createPointInterval(y))
        ?.regularity;
    if (isSmooth(box.low, box.high)) return undefined;
    // At a single point, an argument with a zero derivative looks constant, and hides its breakpoint.
    const isBreakpoint = (h: number): boolean => !isSmooth(h - computeUlp(h), h + computeUlp(h));
    let position =
      this.objective.loss.getBreakpoints?.(y).find((h) => box.low <= h && h <= box.high && isBreakpoint(h)) ?? start;
    if (!isBreakpoint(position)) {
      position = isSmooth(start, box.high) ? box.low : box.high;
      for (let [smoothEnd, round] = [start, 8]; ; round++) {
        const middle = computeSplitPoint(smoothEnd, position, round);
        if (middle === smoothEnd || middle === position) break;
        if (isSmooth(smoothEnd, middle)) smoothEnd = middle;
        else position = middle;
      }
      // Interval arithmetic overestimates, so the bisection can end where there is no breakpoint.
      if (!isBreakpoint(position)) return undefined;
    }
    const [low, high] = [box.low, box.high].map((end) => {
      for (
        let step = computeUlp(position);
        step < Math.abs(end - position);
        step *= step < 1e-20 * this.analyzer.scale ? 1e4 : 2
      ) {
        const neighbor = position + Math.sign(end - position) * step;
        if (isSmooth(neighbor)) return neighbor;
      }
      return end;
    });
    return { low, high };
  }
}
