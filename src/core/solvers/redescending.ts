import { ignoreProgress, type Progress } from '../../common/progress.ts';
import { getWidth } from '../../numeric/interval-arithmetic.ts';
import { clamp, computeMidpoint, createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { findBoundary } from '../../numeric/root.ts';
import { computeUlp, RISK_TOLERANCE } from '../../numeric/rounding.ts';
import type { Minimum, RedescendingShape } from '../loss.ts';
import type { Sample } from '../sample/sample.ts';
import { runBranchAndBound, type BoundingStrategy, type Subproblem } from './branch-and-bound.ts';
import { findLowest, isTie, MAX_TIE_TOLERANCE, rankCandidates } from './candidates.ts';
import { findDerivativeRoot } from './convex.ts';
import { createExactMinimum, type Objective } from './minimum.ts';
import { estimateTieCost } from './rho-cost.ts';
import { RhoRisk } from './rho-risk.ts';
import { RhoStrategy, type RhoMinimum } from './rho-strategy.ts';

/** The budget, in evaluations of ρ. Only evenly spaced values, whose local minima nearly all tie, exhaust it. */
const MAX_EVALUATION_COUNT = 77_000_000;
/** The budget with the search for the ends of constant intervals. */
const MAX_TOTAL_EVALUATION_COUNT = 88_000_000;
/** A search that has cost this much estimates the rest, and ends if that is far beyond the budget. */
const CHECKPOINT_EVALUATION_COUNT = MAX_EVALUATION_COUNT / 16;

/** Joins minima that no local maximum separates: rounding can break one constant interval into many. */
function joinMinima(minima: RhoMinimum[], risk: RhoRisk): RhoMinimum[] {
  const joined: RhoMinimum[] = [];
  for (const minimum of minima.sort((a, b) => a.low - b.low)) {
    const last = joined.at(-1);
    const ceiling = last ? Math.min(last.risk, minimum.risk) * (1 + RISK_TOLERANCE) : NaN;
    const isTied = last && minimum.low - last.high <= 4 * risk.scale && Math.max(last.risk, minimum.risk) <= ceiling;
    if (!isTied || risk.evaluate(computeMidpoint(last.high, minimum.low)) > ceiling) joined.push(minimum);
    else joined[joined.length - 1] = { low: last.low, high: minimum.high, risk: Math.min(last.risk, minimum.risk) };
  }
  return joined;
}

/** A minimum that is constant to the last digits over a real distance is an interval of minimizers. */
function findExtent(minimum: Interval, risk: RhoRisk, evaluationLimit: number): Interval {
  const { scale, sample } = risk;
  if (getWidth(minimum) < 0.01 * scale) return createPointInterval(getMidpoint(minimum));
  if (risk.evaluationCount > evaluationLimit) return minimum;
  const ceiling = risk.evaluate(getMidpoint(minimum)) * (1 + 2 * RISK_TOLERANCE);
  const isLevel = (h: number): boolean => risk.evaluate(h) <= ceiling;
  const findEnd = (start: number, step: number): number => {
    for (; isLevel(start + step); start += step) if (risk.evaluationCount > evaluationLimit) return start;
    return clamp(findBoundary(isLevel, start, start + step), sample.support.low, sample.support.high);
  };
  return { low: findEnd(minimum.low, -scale / 2), high: findEnd(minimum.high, scale / 2) };
}

/** Values far from 0 are rounded more coarsely, which moves the risk in proportion to their influence. */
function estimateRiskError(minimum: RhoMinimum, risk: RhoRisk): number {
  const center = createPointInterval(getMidpoint(minimum));
  const influence = Math.sqrt(risk.computeMean(center, (u) => risk.rho.derivative(u) ** 2));
  const error = minimum.risk * RISK_TOLERANCE + (influence * computeUlp(minimum.low)) / risk.scale;
  return error;
}

/** A local minimum reached by descent from `start`. */
function descendToMinimum(risk: RhoRisk, start: number): RhoMinimum {
  const direction = -Math.sign(risk.evaluateDerivative(start));
  const isFalling = (h: number): boolean => direction * risk.evaluateDerivative(h) < 0;
  let step = direction * risk.scale;
  for (; isFalling(start + step); step *= 2) start += step;
  const h = findBoundary(isFalling, start, start + step);
  return { low: h, high: h, risk: risk.evaluate(h) };
}

/** Records the local minima in `strategy`. Returns a lower bound on the risk if the budget allowed no proof. */
function searchMinima(risk: RhoRisk, strategy: RhoStrategy, progress: Progress): number | undefined {
  const { sample, scale } = risk;
  const root = {
    low: Math.max(sample.support.low - scale, -Number.MAX_VALUE),
    high: Math.min(sample.support.high + scale, Number.MAX_VALUE),
    lowerBound: 0,
  };
  strategy.evaluationLimit = MAX_EVALUATION_COUNT;
  const untilCheckpoint: BoundingStrategy<Subproblem> = {
    branch: (subproblem) => strategy.branch(subproblem),
    shouldStop: (bound) => risk.evaluationCount > CHECKPOINT_EVALUATION_COUNT || strategy.shouldStop(bound),
  };
  let remaining = runBranchAndBound([root], untilCheckpoint, (fraction) => progress(fraction / 2));
  // Under a ρ without a bound, distant values keep all but a few local minima from tying.
  const estimate = estimateTieCost(risk, strategy, risk.rho.supportRadius < Infinity ? remaining : []);
  const isInfeasible = estimate.cost > 1.5 * MAX_EVALUATION_COUNT;
  if (!isInfeasible) remaining = runBranchAndBound(remaining, strategy, (fraction) => progress(0.5 + fraction / 2));
  remaining.sort((a, b) => a.lowerBound - b.lowerBound);
  const lowerBound = Math.min(strategy.undecidedBound, remaining.at(0)?.lowerBound ?? Infinity);
  if (!isInfeasible && (!strategy.isExhausted() || strategy.isAboveMinimum(lowerBound))) return undefined;
  // Without a proof, the most promising intervals are searched to their ends, one at a time.
  strategy.minima.push(...estimate.minima);
  strategy.evaluationLimit = risk.evaluationCount + MAX_EVALUATION_COUNT / 32;
  for (const subproblem of remaining) {
    if (strategy.isExhausted()) break;
    runBranchAndBound([subproblem], strategy, ignoreProgress);
  }
  if (strategy.minima.length === 0) strategy.minima.push(descendToMinimum(risk, getMidpoint(remaining.at(0) ?? root)));
  return lowerBound;
}

/** The global minimizers of a sample's risk, proven by bounds, and the lowest of the other local minima. */
export function minimizeRedescending(
  objective: Objective,
  sample: Sample,
  shape: RedescendingShape,
  progress: Progress,
): Minimum {
  const risk = new RhoRisk(sample, shape);
  const { low, high } = sample.support;
  if (high - low <= shape.rho.convexRadius * shape.scale) {
    const root = findDerivativeRoot(sample, (h) => risk.evaluateDerivative(h));
    return { ...createExactMinimum(objective, createPointInterval(root)), guarantee: 'certified' };
  }
  const strategy = new RhoStrategy(risk);
  const lowerBound = searchMinima(risk, strategy, progress);
  const isCertified = lowerBound === undefined;
  const minima = joinMinima(strategy.minima, risk);
  const lowestRisk = minima.reduce((lowest, minimum) => Math.min(lowest, minimum.risk), Infinity);
  const candidates = minima.map((minimum) => {
    // The error matters only for a risk that might tie with the lowest, and is not equal to it.
    const isClose = minimum.risk <= lowestRisk * (1 + MAX_TIE_TOLERANCE) && minimum.risk > lowestRisk;
    return {
      low: minimum.low,
      high: minimum.high,
      risk: minimum.risk,
      riskError: isClose ? estimateRiskError(minimum, risk) : 0,
    };
  });
  const ranking = rankCandidates(candidates, isCertified ? 'certified' : 'searched');
  const minimizers: Interval[] = [];
  const extentLimit = Math.min(risk.evaluationCount + 0.65 * MAX_EVALUATION_COUNT, MAX_TOTAL_EVALUATION_COUNT);
  // The extent of one minimizer can cover others, where the budget left gaps between them.
  for (const minimizer of ranking.minimizers)
    if (!(minimizer.low <= (minimizers.at(-1)?.high ?? NaN))) minimizers.push(findExtent(minimizer, risk, extentLimit));
  const [best, listedEnd] = [
    findLowest(candidates),
    Math.max(minimizers.at(-1)!.high, ranking.minimizers.at(-1)!.high),
  ];
  const unlistedCount = candidates.filter((candidate) => candidate.low > listedEnd && isTie(candidate, best)).length;
  return {
    ...ranking,
    ...(!isCertified && { lowerBound: shape.height * Math.min(lowerBound, lowestRisk) }),
    minimizers,
    minimizerCount: minimizers.length + unlistedCount,
    risk: objective.evaluate(getMidpoint(ranking.minimizers[0])),
    localMinima: ranking.localMinima.map(({ h, risk: rhoRisk }) => ({ h, risk: shape.height * rhoRisk })),
  };
}
