import { isNearlyEqual } from '../../numeric/rounding.ts';
import { classifyPoint, computePrincipalAxes, findStationaryPoint, isPole } from './geometry.ts';
import {
  computeDistance,
  computeLength,
  computeResolution,
  movePoint,
  projectVector,
  type DescentObjective,
  type Point,
  type Step,
  type Termination,
} from './objective.ts';

/** A run this long has shown its long-term behavior. */
const LONG_RUN_STEP_COUNT = 1000;

/** The steps have become small. That is convergence only if a minimum is near, and no plateau lies before it. */
export function classifyRest(objective: DescentObjective, first: Step, last: Step, stepLength: number): Termination {
  const { minimum: known, scale, evaluate, computeGradient } = objective;
  const { point, gradient } = last;
  const precision = Math.max(1e-6 * scale, 4 * computeResolution(point));
  const isGlobal = known.isProven || null;
  // Coefficients of different magnitudes can be near in distance and far in risk.
  const hasClosedGap = (target: Point): boolean =>
    point.length === 1 || last.risk - evaluate(target) <= 0.05 * (first.risk - last.risk) + 1e-11 * Math.abs(last.risk);
  const best = known.findNearest(point);
  if (best && computeDistance(best, point) <= precision && hasClosedGap(best))
    return { stop: 'converged', minimum: best, isGlobal };
  if (best && point.length > 1 && isNearlyEqual(last.risk, known.risk, 1e-14))
    return { stop: 'converged', minimum: point, isGlobal };

  const slope = computeLength(gradient);
  const isBlocked = (ahead: Point): boolean =>
    !Number.isFinite(evaluate(ahead)) || projectVector(computeGradient(ahead), gradient) < slope / 2;
  const isAtCorner = (): boolean =>
    point.length > 1 &&
    slope > 1e-4 * computeLength(first.gradient) &&
    stepLength < 1e-6 * scale &&
    isBlocked(movePoint(point, (-1e-6 * scale) / slope, gradient));
  const isBestDownhill = best && objective.isConvex && projectVector(gradient, movePoint(best, -1, point)) < 0;
  const minimum = isBestDownhill ? best : findStationaryPoint(objective, point);
  const kind = isBestDownhill ? 'minimum' : minimum && classifyPoint(objective, minimum);
  if (!minimum || kind !== 'minimum') {
    if (isAtCorner()) return { stop: 'stalled', cause: 'corner' };
    const isAtStationaryPoint = minimum && computeDistance(minimum, point) <= Math.max(0.01 * scale, 20 * stepLength);
    if (isAtStationaryPoint && (kind === 'maximum' || kind === 'saddle')) return { stop: 'stalled', cause: kind };
    return { stop: 'stalled', cause: isNearSaddle(objective, last) ? 'saddle' : best ? 'plateau' : 'no-minimum' };
  }
  if (!(known.risk > -Infinity) && isPole(objective, minimum, first.point))
    return { stop: 'diverged', cause: 'no-minimum' };

  const distance = computeDistance(minimum, point);
  if (distance > precision || !hasClosedGap(minimum)) {
    const offset = movePoint(minimum, -1, point);
    const steepens = [0.5, 0.9].some(
      (fraction) => Math.abs(projectVector(computeGradient(movePoint(point, fraction, offset)), offset)) > 2 * slope,
    );
    if (steepens) return { stop: 'stalled', cause: isNearSaddle(objective, last) ? 'saddle' : 'plateau', minimum };
    const isRounded = slope > 0 && stepLength <= 2 * computeResolution(point) && last.rate * slope > 1e-9 * scale;
    if (isRounded) return { stop: 'stalled', cause: 'rounding', minimum };
    const isNear =
      distance <= 20 * stepLength || (distance <= 0.05 * computeDistance(first.point, point) && hasClosedGap(minimum));
    if (isAtCorner()) return { stop: 'stalled', cause: 'corner', minimum };
    if (!isNear) return { stop: 'stalled', cause: 'slow-convergence', minimum };
  }
  const nearest = known.findNearest(minimum);
  if (!nearest)
    return {
      stop: 'converged',
      minimum,
      isGlobal: Number.isNaN(known.risk) ? known.isGlobal?.(minimum) || null : false,
    };
  const risk = evaluate(minimum);
  const isLowest =
    computeDistance(nearest, minimum) <= precision || risk <= known.risk || isNearlyEqual(risk, known.risk, 1e-11);
  return { stop: 'converged', minimum, isGlobal: isLowest && isGlobal };
}

/** Whether the curvatures have both signs, and Newton's step to the stationary point is short. */
function isNearSaddle(objective: DescentObjective, { point, gradient }: Step): boolean {
  const axes = point.length > 1 ? computePrincipalAxes(objective, point) : [];
  return (
    axes.some(({ curvature }) => curvature > 0) &&
    axes.some(({ curvature }) => curvature < 0) &&
    axes.every(
      ({ direction, curvature }) => Math.abs(projectVector(gradient, direction) / curvature) < 0.01 * objective.scale,
    )
  );
}

/** The risk or its gradient is no longer finite. */
export function classifyNonFinite(objective: DescentObjective, previous: Step, last: Step): Termination {
  const infimum = objective.minimum.risk;
  const isUnbounded = infimum === -Infinity ? previous.risk < 0 : Number.isNaN(infimum) && previous.risk < -1e100;
  if (last.risk === -Infinity || isUnbounded) return { stop: 'diverged', cause: 'no-minimum' };
  const isOverflow = !last.point.every(Number.isFinite) || Math.abs(previous.risk) > 1e100;
  return {
    stop: 'diverged',
    cause: !isOverflow && objective.isOutsideDomain(last.point, last.risk) ? 'left-domain' : 'overshoot',
  };
}

/** The step limit was reached. A long run may have shown that it diverges or oscillates. */
export function classifyLimit(objective: DescentObjective, first: Step, recent: readonly Step[]): Termination {
  const last = recent[recent.length - 1];
  if (last.i < LONG_RUN_STEP_COUNT) return { stop: 'limit' };
  const moves = recent.slice(1).map(({ point }, index) => movePoint(point, -1, recent[index].point));
  const lengths = moves.map(computeLength);
  const reverses = moves.some((move, index) => index > 0 && projectVector(move, moves[index - 1]) < 0);
  const grows = lengths.every((length, index) => index === 0 || length > lengths[index - 1]);
  const rises = recent.every(({ risk }, index) => index === 0 || risk > recent[index - 1].risk);
  if (grows && (last.risk > first.risk || (rises && objective.isConvex)))
    return { stop: 'diverged', cause: 'overshoot' };
  if (!reverses) {
    const keepsPace = lengths[lengths.length - 1] >= (1 - 1e-9) * lengths[0];
    const isUnbounded = (): boolean =>
      Number.isNaN(objective.minimum.risk)
        ? !findStationaryPoint(objective, last.point)
        : objective.minimum.risk === -Infinity;
    return keepsPace && isUnbounded() ? { stop: 'diverged', cause: 'no-minimum' } : { stop: 'limit' };
  }
  const shrinks = lengths.every((length, index) => index === 0 || length < lengths[index - 1]);
  // In several dimensions, a zigzag along a narrow basin is progress.
  const half = recent.length >> 1;
  const descends =
    last.point.length > 1 &&
    Math.max(...recent.slice(half).map(({ risk }) => risk)) <
      Math.max(...recent.slice(0, half).map(({ risk }) => risk)) &&
    (recent.every(({ risk }, index) => index < 2 || risk <= recent[index - 2].risk) ||
      computeDistance(recent[0].point, last.point) > 2 * Math.max(...lengths));
  return shrinks || descends ? { stop: 'limit' } : { stop: 'cycling' };
}
