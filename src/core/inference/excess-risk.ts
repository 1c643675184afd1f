import { getMidpoint, type Interval } from '../../numeric/interval.ts';
import { RISK_TOLERANCE } from '../../numeric/rounding.ts';
import type { Features } from '../features.ts';
import type { Minimum } from '../loss.ts';
import type { Observations } from './observations.ts';
import {
  estimateStep,
  findCrossing,
  getLossFeatures,
  getStudentCriticalValue,
  type InferenceProblem,
} from './studentized.ts';

/** The predictions whose risk is not significantly above the minimum. */
export interface ExcessRiskRegion {
  /** Whether the region holds a local minimum other than the estimate. */
  readonly hasCompetingMinimum: boolean;
  /** An interval that contains the region, at no further cost. */
  readonly bounds: Interval;
  /** The least interval that contains the region. */
  readonly computeHull: () => Interval;
}

const QUANTILE_GRID_SIZE = 16;
const STEP_RATIO = 1.4;
/** The scan spans 14 orders of magnitude. */
const MAX_STEP_COUNT = 96;
/** A rough risk can return below the critical value, so the scan continues up to this multiple of it. */
const SCAN_END_RATIO = 2;

/** The paired t test of a prediction's loss against the estimate's. */
function createExcessTest(
  problem: InferenceProblem,
  minimumRisk: number,
): (h: number) => { mean: number; statistic: number } {
  const { loss, observations, estimate } = problem;
  const unit = Math.abs(minimumRisk) || 1;
  const getFeatures = (h: number): Features => {
    const features = getLossFeatures(loss, h);
    return { ...features, breakpoints: [...features.breakpoints, ...getLossFeatures(loss, estimate).breakpoints] };
  };
  return (h) => {
    problem.checkCancellation();
    const getExcess = (y: number): number => (loss.value(h, y) - loss.value(estimate, y)) / unit;
    return observations.studentize(getExcess, () => getFeatures(h), minimumRisk === 0 ? 0 : 4 * Number.EPSILON);
  };
}

/** Inverts the test of excess risk, which needs neither convexity nor a derivative. */
export function findExcessRiskRegion(problem: InferenceProblem, minimum: Minimum): ExcessRiskRegion {
  const { observations, estimate, level } = problem;
  const { sample, count } = observations;
  const criticalValue = getStudentCriticalValue(count, level);
  const testExcess = createExcessTest(problem, minimum.risk);
  const isAccepted = (h: number): boolean => testExcess(h).statistic < criticalValue;
  const otherMinima = [...minimum.minimizers.slice(1).map(getMidpoint), ...minimum.localMinima.map(({ h }) => h)];
  const quantiles = sample.selectValues(
    Array.from({ length: QUANTILE_GRID_SIZE }, (_, index) => ((index + 0.5) / QUANTILE_GRID_SIZE) * sample.totalWeight),
  );
  const firstStep = estimateStep(problem) / 2;
  let hasCompetingMinimum = false;

  /** The outermost accepted point in one direction, and a rejected point beyond it. */
  const scanOutward = (direction: number): { inside: number; outside: number } => {
    const findOutermost = (points: number[], start: number): number =>
      points
        .filter((h) => direction * h > direction * start)
        .sort((a, b) => direction * (b - a))
        .find(isAccepted) ?? start;
    const outermostMinimum = findOutermost(otherMinima, estimate);
    hasCompetingMinimum ||= outermostMinimum !== estimate;
    const start = findOutermost(quantiles, outermostMinimum);
    let [inside, outside, previousExcess] = [start, direction * Infinity, testExcess(start).mean];
    for (let step = 0; step < MAX_STEP_COUNT; step++) {
      const h = start + direction * firstStep * STEP_RATIO ** step;
      const { mean, statistic } = testExcess(h);
      if (statistic < criticalValue) {
        hasCompetingMinimum ||= mean < previousExcess - RISK_TOLERANCE;
        [inside, outside] = [h, direction * Infinity];
      } else if (!Number.isFinite(outside)) outside = h;
      const isPastData = h < sample.support.low || h > sample.support.high;
      if (!(statistic < (isPastData ? 1 : SCAN_END_RATIO) * criticalValue)) break;
      previousExcess = mean;
    }
    return { inside, outside };
  };

  const [lower, upper] = [scanOutward(-1), scanOutward(1)];
  const refineEnd = ({ inside, outside }: typeof lower): number =>
    Number.isFinite(outside) ? findCrossing((h) => testExcess(h).statistic, criticalValue, inside, outside) : outside;
  return {
    hasCompetingMinimum,
    bounds: { low: lower.outside, high: upper.outside },
    computeHull: () => ({ low: refineEnd(lower), high: refineEnd(upper) }),
  };
}

/** The same test under the 0-1 loss: the span of the values that are not significantly rarer than the mode. */
export function computeModeInterval(observations: Observations, level: number): Interval {
  const { sample, count, effectiveCount } = observations;
  const { values, weights } = sample.getDistinctValues();
  const modeCount = sample.getModes().probability * effectiveCount;
  const criticalValue = getStudentCriticalValue(count, level);
  const isAccepted = (weight: number): boolean => {
    const valueCount = (weight / sample.totalWeight) * effectiveCount;
    return modeCount - valueCount <= criticalValue * Math.sqrt(modeCount + valueCount);
  };
  return { low: values[weights.findIndex(isAccepted)], high: values[weights.findLastIndex(isAccepted)] };
}
