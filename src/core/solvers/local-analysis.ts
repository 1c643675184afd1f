// Locates a local minimum of a formula's risk exactly, once a search has bracketed it.
import { memoize } from '../../common/memoize.ts';
import {
  computeHull,
  containsZero,
  getMagnitude,
  getWidth,
  intersectIntervals,
  isZeroInterval,
  scaleInterval,
} from '../../numeric/interval-arithmetic.ts';
import { clamp, createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { findBoundary } from '../../numeric/root.ts';
import { computeUlp, createLinearGrid, roundToDigits, sortUnique } from '../../numeric/rounding.ts';
import { REGULARITY, type Enclosure } from '../formula/enclosure-rules.ts';
import { isTie, MAX_TIE_TOLERANCE, type Candidate } from './candidates.ts';
import type { Objective } from './minimum.ts';
import { RiskEncloser, type Evaluation } from './risk-bounds.ts';

/** A part of a possible local minimum. Fragments with equal risk whose `span`s touch are one minimum. */
export interface Fragment extends Candidate {
  /** The interval that was examined, which contains `low` and `high`. */
  readonly span: Interval;
  /** True where the risk is constant only to within rounding, so that the fragment is at most one minimizer. */
  readonly isApproximate?: boolean;
  /** True for a breakpoint, which is the only place where an interval of minimizers can end. */
  readonly isBreakpoint?: boolean;
  /** True where the risk is already known to rise on both sides. */
  readonly isVerified?: boolean;
}

/** An evaluation is no evidence where its error exceeds this fraction of the risk. */
const MAX_RELATIVE_ERROR = 1e-6;
/** For a limit as h goes to infinity, the values must stay far below the largest h. */
const VALUE_LIMITS: Interval = { low: -1e100, high: 1e100 };

/** A step that is just clear of rounding, for evaluating on either side of `h`. */
export function computePerturbation(h: number, scale: number): number {
  return h === 0 ? 1e-9 * Math.min(scale, 1 / scale) : Math.max(1e-9 * Math.min(scale, Math.abs(h)), 8 * computeUlp(h));
}

export function isLinear({ regularity, curvature }: Enclosure): boolean {
  return regularity === REGULARITY.smooth && isZeroInterval(curvature);
}

export function describeDirection(direction: number): string {
  return direction > 0 ? 'as h grows' : 'as h goes to −∞';
}

function formatPosition(h: number): string {
  return String(Math.abs(h) < 1e-100 ? 0 : roundToDigits(h, 10));
}

export class LocalAnalyzer {
  readonly fragments: Fragment[] = [];
  /** The value of `encloser.evaluationCount` at which the current stage of the search stops. */
  private evaluationLimit = Infinity;
  readonly encloser: RiskEncloser;
  /** The typical distance between values of h. */
  readonly scale: number;
  /** A typical magnitude of the risk, against which an error near a risk of 0 is judged. */
  readonly referenceRisk: number;
  readonly objective: Objective;

  constructor(objective: Objective, trialPoints: readonly number[]) {
    const { population } = objective;
    this.objective = objective;

    this.encloser = new RiskEncloser(objective);
    this.scale = population.atoms?.estimateScale() ?? population.getScale();
    const getMagnitudes = (points: readonly number[]): number[] =>
      points.map((h) => Math.abs(objective.evaluate(h))).filter((risk) => risk > 0 && risk < Infinity);
    const magnitudes = getMagnitudes(trialPoints);
    // The domain of h need not meet the values; 0.4 is valid for a probability and for a rate.
    this.referenceRisk = magnitudes.length > 0 ? Math.min(...magnitudes) : (getMagnitudes([0.4]).at(0) ?? 0);
  }

  /** Allows `evaluationCount` more units of work. */
  setBudget(evaluationCount: number): void {
    this.evaluationLimit = this.encloser.evaluationCount + evaluationCount;
  }

  isExhausted(): boolean {
    return this.encloser.evaluationCount > this.evaluationLimit;
  }

  isReliable({ risk, riskError }: Pick<Evaluation, 'risk' | 'riskError'>): boolean {
    return (
      Number.isFinite(risk) && riskError <= MAX_RELATIVE_ERROR * Math.max(Math.abs(risk), this.referenceRisk, 1e-300)
    );
  }

  /** Adds the fragment that has the risk at `h`, unless that is not finite. */
  addFragment(h: number, fields: Omit<Fragment, 'risk' | 'riskError'>): void {
    const { risk, riskError, derivativeError } = this.encloser.evaluate(h);
    if (!Number.isFinite(risk)) return;
    // The values and h are rounded too, which moves each loss by its derivative times that rounding.
    const inputError = (derivativeError / this.encloser.tolerance) * computeUlp(h) || 0;
    const maxError = MAX_RELATIVE_ERROR * Math.max(Math.abs(risk), this.referenceRisk);
    const error = Math.min(riskError + Math.min(inputError, MAX_TIE_TOLERANCE * Math.abs(risk)), maxError);
    this.fragments.push({ ...fields, risk, riskError: Math.max(error, 1e-28 * this.referenceRisk) });
  }

  /** Adds the stationary point or the constant interval at `root`, where R′ changes sign inside `bracket`. */
  addStationaryPoint(root: number, bracket: Interval, isConvex: boolean, isVerified: boolean): void {
    const { encloser } = this;
    const atRoot = encloser.evaluate(root);
    const isLevel = (h: number): boolean => isTie(atRoot, { ...atRoot, risk: encloser.computeRisk(h) });
    const isStationary = (h: number): boolean =>
      (isConvex || !this.isExhausted()) &&
      Math.abs(encloser.computeDerivative(h)) <= atRoot.derivativeError &&
      (isConvex || isLevel(h));
    const step = Math.max(1e-9 * this.scale, 8 * computeUlp(root));
    const [low, high] = [bracket.low, bracket.high].map((end) => {
      const neighbor = root + Math.sign(end - root) * Math.min(step, Math.abs(end - root));
      if (!isStationary(neighbor)) return root;
      return isStationary(end) ? end : findBoundary(isStationary, neighbor, end);
    });
    const span = { low, high };
    const middle = getMidpoint(span);
    if (high - low <= 2 * step) {
      const h = this.snapToValue(root);
      this.addFragment(h, { ...createPointInterval(h), span: computeHull(span, createPointInterval(h)), isVerified });
    } else if (this.isConstantOn({ low: low + step / 2, high: high - step / 2 })) {
      // At a jump, the snapped end may lie on the high side.
      const [from, to] = [low, high].map((end) =>
        isConvex || isLevel(this.snapToValue(end)) ? this.snapToValue(end) : end,
      );
      this.addFragment(middle, { low: from, high: to, span, isVerified });
    } else {
      this.addFragment(middle, { ...createPointInterval(middle), span, isApproximate: true, isVerified });
    }
  }

  /** Examines a breakpoint that lies between the ends of `bracket`, which are a few doubles apart. */
  addBreakpoint(bracket: Interval): void {
    const { encloser } = this;
    const middle = getMidpoint(bracket);
    const interior = sortUnique([
      middle,
      ...createLinearGrid(bracket.low, bracket.high, containsZero(bracket) ? 3 : 49),
    ]).filter((h) => h === middle || (bracket.low < h && h < bracket.high));
    const snapped = containsZero(bracket) ? 0 : this.snapToValue(middle);
    const sides = [bracket.low, bracket.high].map((h) => encloser.evaluate(h));
    // How far the risk moves across the bracket where it is continuous.
    const tolerances = sides.map(
      ({ riskError, derivative }) => 2 * (riskError + (Math.abs(derivative) * getWidth(bracket) || 0)),
    );
    const tolerance = Math.min(...tolerances.filter(Number.isFinite), MAX_TIE_TOLERANCE * this.referenceRisk);
    let [position, lowestRisk] = [middle, Infinity];
    for (const h of new Set([clamp(snapped, bracket.low, bracket.high), ...interior])) {
      const risk = encloser.computeRisk(h);
      if (risk < lowestRisk - tolerance) [position, lowestRisk] = [h, risk];
    }
    if (lowestRisk === -Infinity || sides.some((side, index) => this.isPole(side, index === 0 ? -1 : 1, bracket))) {
      this.addLimit(position, -Infinity, `as h nears ${formatPosition(middle)}`);
      return;
    }
    const reference = { risk: lowestRisk, riskError: tolerance };
    const trend = Math.min(getTrend(sides[0], -1, reference), getTrend(sides[1], 1, reference));
    const fields = { span: bracket, isBreakpoint: true, isVerified: trend > 0 };
    if (trend >= 0) this.addFragment(position, { ...createPointInterval(position), ...fields });
    sides.forEach((side, index) => {
      const isRising = (index === 0 ? -1 : 1) * side.derivative > side.derivativeError;
      if (!isRising || !(side.risk < lowestRisk - tolerances[index]) || !this.isReliable(side)) return;
      const approach = `as h nears ${formatPosition(middle)} from ${index === 0 ? 'below' : 'above'}`;
      this.addLimit(middle, this.roundLimit(side.risk), approach, tolerances[index]);
    });
  }

  /** Adds the limit of a risk that does not rise as h goes to infinity. False where no bound establishes it. */
  addLimitAtInfinity(direction: number): boolean {
    const { population } = this.objective;
    const tail = scaleInterval(direction, { low: 1e300, high: Infinity });
    const encloseTail = (y: Interval): Interval =>
      this.encloser.encloseLoss(tail, y)?.value ?? createPointInterval(NaN);
    // The limit is rarely a function of y; only then does it need a mean.
    const overall = encloseTail(intersectIntervals(population.support, VALUE_LIMITS));
    const isUniform = getWidth(overall) <= 1e-14 * getMagnitude(overall) + 1e-290 && overall.high < Infinity;
    const bounds = (['low', 'high'] as const).map((end) =>
      isUniform
        ? overall[end]
        : population.computeExpectation(
            (y) => encloseTail(createPointInterval(clamp(y, VALUE_LIMITS.low, VALUE_LIMITS.high)))[end],
          ),
    );
    // An upper bound that is still falling at the end of the doubles, under no lower bound, is a divergence.
    const isDivergent = bounds[0] === -Infinity && (bounds[1] < 0 || this.isFallingLinearly(direction));
    const isConvergent =
      Number.isFinite(bounds[0] + bounds[1]) &&
      bounds[1] - bounds[0] <= 0.01 * Math.max(Math.abs(bounds[0]), this.referenceRisk);
    if (!isDivergent && !isConvergent) return false;
    const limit = this.roundLimit(bounds[0]);
    const approach = describeDirection(direction);
    this.addLimit(
      direction * Number.MAX_VALUE,
      limit,
      approach,
      isDivergent ? 0 : this.encloser.tolerance * Math.abs(limit),
    );
    return true;
  }

  private addLimit(h: number, risk: number, approach: string, riskError = 0): void {
    this.fragments.push({ ...createPointInterval(h), span: createPointInterval(h), risk, riskError, approach });
  }

  private roundLimit(risk: number): number {
    return Math.abs(risk) <= 1e-14 * this.referenceRisk + 1e-100 ? 0 : roundToDigits(risk, 14);
  }

  private isFallingLinearly(direction: number): boolean {
    const start = direction * 1e6 * Math.max(this.scale, Math.abs(getMidpoint(this.objective.population.support)));
    const tail = computeHull(createPointInterval(start), createPointInterval(direction * Infinity));
    const isFalling = ({ derivative, regularity }: Enclosure): boolean =>
      regularity <= REGULARITY.corner && scaleInterval(direction, derivative).high < -1e-290;
    const bounds = this.encloser.enclose(tail, { isConclusive: isFalling });
    if (bounds && isFalling(bounds)) return true;
    const { derivative, derivativeError } = this.encloser.evaluate(start);
    return (
      bounds?.regularity === REGULARITY.smooth &&
      bounds.curvature.high <= 0 &&
      direction * derivative < -derivativeError
    );
  }

  private isConstantOn(interval: Interval): boolean {
    const bounds = this.encloser.enclose(interval, {
      isConclusive: isLinear,
      getAnchor: memoize(() => this.encloser.evaluate(getMidpoint(interval))),
    });
    if (bounds && isLinear(bounds)) return true;
    // Integration turns breakpoints into constant intervals, which no enclosure of the loss shows.
    return (
      !this.objective.population.atoms &&
      bounds?.regularity !== REGULARITY.smooth &&
      getWidth(interval) > 0.01 * this.scale &&
      getMagnitude(interval) < 1e6 * (this.scale + Math.abs(this.objective.population.getQuantile(0.5).low))
    );
  }

  /** A value of the data or a short decimal, where one lies within the rounding of `h`. */
  private snapToValue(h: number): number {
    const { loss, population } = this.objective;
    // Over a density, the risk has corners only where a breakpoint meets an end of the support.
    const corners = population.atoms
      ? []
      : [population.support.low, population.support.high]
          .filter(Number.isFinite)
          .flatMap((y) => loss.getBreakpoints?.(y) ?? []);
    const corner = corners.find((other) => Math.abs(other - h) <= 1e-8 * this.scale);
    if (corner !== undefined) return corner;
    const radius = 2 * computeUlp(h) + 1e-40 * this.scale;
    const nearby = population.atoms?.summarizeRange({ low: h - radius, high: h + radius });
    if (nearby?.low === nearby?.high && nearby) return nearby.low;
    const rounded = roundToDigits(h, 12);
    return Math.abs(rounded - h) <= radius ? rounded : h;
  }

  /** Whether the risk keeps dropping toward the bracket by amounts that do not shrink, as log|h| and −1/h do. */
  private isPole(side: Evaluation, direction: number, bracket: Interval): boolean {
    if (side.risk === -Infinity) return true;
    if (!(direction * side.derivative > 0)) return false;
    const enclosure = this.encloser.enclose(bracket, { isConclusive: ({ value }) => value.low > -Infinity });
    if (enclosure?.value.low !== -Infinity) return false;
    const [near, middle, far] = [16, 256, 4096].map((steps) =>
      this.encloser.computeRisk(side.h + direction * steps * getWidth(bracket)),
    );
    return near === -Infinity || (middle - near > 1e-9 * Math.abs(near) && middle - near >= 0.9 * (far - middle));
  }
}

/** 1 where the risk at `point` is above `reference` or rising in `direction`, −1 for the opposite, and 0 where unclear. */
export function getTrend(
  point: Evaluation,
  direction: number,
  reference: Pick<Candidate, 'risk' | 'riskError'>,
): number {
  if (Number.isNaN(point.risk) || point.risk === Infinity) return 1;
  if (!isTie(point, reference)) return Math.sign(point.risk - reference.risk);
  return Math.abs(point.derivative) > point.derivativeError + 1e-300 ? direction * Math.sign(point.derivative) : 0;
}
