// Probes of the risk around a point, which tell a minimum from the other places where steps become small.
import { EigenvalueDecomposition } from 'ml-matrix';
import { findBoundary } from '../../numeric/root.ts';
import { isNearlyEqual } from '../../numeric/rounding.ts';
import { createSeededRandom } from '../simulation/random.ts';
import {
  computeDistance,
  computeLength,
  computeResolution,
  movePoint,
  projectVector,
  type DescentObjective,
  type Point,
} from './objective.ts';

export type PointKind = 'minimum' | 'maximum' | 'saddle' | 'plateau';

const MAX_NEWTON_STEP_COUNT = 60;
const RANDOM_DIRECTION_COUNT = 24;

/** Geometrically growing distances from `point`, up to far beyond the data. */
function* listDistances(point: Point, scale: number): Generator<number> {
  const maxDistance = 1e6 * (scale + computeLength(point));
  const growth = point.length === 1 ? 1.5 : 3;
  for (let distance = Math.max(2 * computeResolution(point), 1e-12 * scale); distance < maxDistance; distance *= growth)
    yield distance;
}

function normalizeVector(vector: Point): Point {
  const length = computeLength(vector);
  return vector.map((value) => value / length);
}

/** The eigenvectors of the Hessian, from differences of the gradient, with their curvatures. */
export function computePrincipalAxes(
  { computeGradient, scale }: DescentObjective,
  point: Point,
): { direction: Point; curvature: number }[] {
  const axes = point.map((_, index) => point.map((_value, other) => Number(index === other)));
  const step = 1e-6 * scale + 1e3 * computeResolution(point);
  const rows = axes.map((axis) =>
    movePoint(computeGradient(movePoint(point, step, axis)), -1, computeGradient(movePoint(point, -step, axis))),
  );
  const hessian = rows.map((row, index) => row.map((value, other) => (value + rows[other][index]) / (4 * step)));
  if (!hessian.flat().every(Number.isFinite)) return axes.map((direction) => ({ direction, curvature: 0 }));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(hessian, { assumeSymmetric: true });
  return realEigenvalues.map((curvature, index) => ({ direction: eigenvectorMatrix.getColumn(index), curvature }));
}

/** The first point along a unit `direction` where the risk stops decreasing. */
function walkDownhill(
  { evaluate, computeGradient, scale }: DescentObjective,
  point: Point,
  direction: Point,
): Point | undefined {
  // The parameter is the coordinate that changes most, so that on a line every double can be reached.
  const axis = direction.map(Math.abs).indexOf(Math.max(...direction.map(Math.abs)));
  const locate = (coordinate: number): Point =>
    movePoint(point, (coordinate - point[axis]) / direction[axis], direction).with(axis, coordinate);
  const isDecreasing = (coordinate: number): boolean =>
    projectVector(computeGradient(locate(coordinate)), direction) < 0 && Number.isFinite(evaluate(locate(coordinate)));
  let reached = point[axis];
  for (const distance of listDistances(point, scale)) {
    const next = point[axis] + distance * direction[axis];
    if (!isDecreasing(next)) return locate(findBoundary(isDecreasing, reached, next));
    reached = next;
  }
  return undefined;
}

/** Newton's step with every curvature made positive, so that it descends. */
function findDescentDirection(objective: DescentObjective, point: Point, gradient: Point): Point {
  const axes = point.length === 1 ? [] : computePrincipalAxes(objective, point);
  const largest = Math.max(0, ...axes.map(({ curvature }) => Math.abs(curvature)));
  if (largest === 0) return normalizeVector(gradient.map((value) => -value));
  const steps = axes.map(
    ({ direction, curvature }) => -projectVector(gradient, direction) / Math.max(Math.abs(curvature) / largest, 1e-12),
  );
  return normalizeVector(
    axes.reduce<Point>(
      (sum, { direction }, index) => movePoint(sum, steps[index], direction),
      point.map(() => 0),
    ),
  );
}

/** Where exact line searches from `start` end; `undefined` if the risk decreases without end. */
export function findStationaryPoint(objective: DescentObjective, start: Point): Point | undefined {
  let point = start;
  for (let round = 0; round < MAX_NEWTON_STEP_COUNT; round++) {
    const gradient = objective.computeGradient(point);
    if (!(computeLength(gradient) > 0)) break;
    const next = walkDownhill(objective, point, findDescentDirection(objective, point, gradient));
    if (!next || point.length === 1 || computeDistance(point, next) <= 1e-10 * objective.scale) return next;
    point = next;
  }
  return point;
}

/** Whether the risk falls to −∞ at `point`: toward a finite minimum, the slope times the distance vanishes. */
export function isPole({ computeGradient, scale }: DescentObjective, point: Point, from: Point): boolean {
  const direction = normalizeVector(
    computeDistance(point, from) > 0 ? movePoint(from, -1, point) : computeGradient(point),
  );
  const distance = 1e-12 * scale + 64 * computeResolution(point);
  const [near, far] = [distance, 1000 * distance].map(
    (offset) => offset * projectVector(computeGradient(movePoint(point, offset, direction)), direction),
  );
  return far > 0 && near > far / 2;
}

/** Looks along lines through a stationary point until the risk first differs. */
export function classifyPoint(objective: DescentObjective, point: Point): PointKind {
  const { evaluate, scale } = objective;
  const level = evaluate(point);
  const probe = (direction: Point, side: number): { rises: boolean; isNear: boolean } | undefined => {
    for (const distance of listDistances(point, scale)) {
      const risk = evaluate(movePoint(point, side * distance, direction));
      // Along a set of minimizers, the roundoff of the direction and of the point is no slope.
      if (!isNearlyEqual(risk, level, 1e-10) && !(risk < level && level - risk < 1e-18 * riseAtScale))
        return { rises: !(risk < level), isNear: distance < 0.01 * scale };
    }
    return undefined;
  };
  const random = createSeededRandom(1);
  const axes = point.length === 1 ? [] : computePrincipalAxes(objective, point);
  const riseAtScale = Math.max(0, ...axes.map(({ curvature }) => curvature)) * scale * scale;
  const isDegenerate =
    axes.some(({ curvature }) => Math.abs(curvature) * scale * scale <= 1e-6 * riseAtScale) ||
    (axes.length > 0 && riseAtScale < 1e-6 * Math.abs(evaluate(movePoint(point, scale, axes[0].direction)) - level));
  const directions = [
    ...(point.length === 1 ? [[1]] : axes.map(({ direction }) => direction)),
    ...Array.from({ length: isDegenerate ? RANDOM_DIRECTION_COUNT : 0 }, () =>
      normalizeVector(point.map(() => random() - 0.5)),
    ),
  ];
  const lines = directions.map((direction) => [probe(direction, -1), probe(direction, 1)]);
  const probes = lines.flat();
  if (probes.every((result) => result?.isNear && !result.rises)) return 'maximum';
  if (probes.some((result) => result && !result.rises))
    return point.length > 1 && probes.some((result) => result?.isNear && !result.rises) ? 'saddle' : 'plateau';
  if (!lines.some(([left, right]) => left?.rises && right?.rises)) return 'plateau';
  // A degenerate point can be a minimum along every line, and yet not along a curve.
  const escapes = (direction: Point): boolean => {
    const end = findStationaryPoint(objective, movePoint(point, 1e-2 * scale, direction));
    return !end || evaluate(end) < level - 1e-10 * (Math.abs(level) + riseAtScale);
  };
  return isDegenerate && directions.slice(0, 4).some(escapes) ? 'saddle' : 'minimum';
}
