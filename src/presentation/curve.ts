import { memoize } from '../common/memoize.ts';
import type { Minimum } from '../core/loss.ts';
import type { Risk } from '../core/risk.ts';
import type { Sample } from '../core/sample/sample.ts';
import { computePerturbation } from '../core/solvers/local-analysis.ts';
import type { Interval } from '../numeric/interval.ts';
import { findBoundary } from '../numeric/root.ts';
import { createLinearGrid, sortUnique } from '../numeric/rounding.ts';

export interface CurvePoint {
  readonly x: number;
  /** Null breaks the line: at a jump, and where the risk is infinite or not defined. */
  readonly y: number | null;
}

export interface Curve {
  /** Ascending in x. Straight lines between them draw the curve. */
  readonly points: readonly CurvePoint[];
  /** Isolated points where the risk lies below its surroundings. */
  readonly dips: readonly CurvePoint[];
  readonly infinite: readonly Interval[];
}

/** With more values per grid point than this, no single corner is visible, and an evaluation is expensive. */
const MAX_VALUES_PER_POINT = 100;
const COARSE_GRID_STRIDE = 8;
/** The largest distance between the curve and its polyline, as a fraction of the curve's height. */
const MAX_PLOT_ERROR = 1 / 4000;

/** The smallest value in each step of the grid: all the values, where they are farther apart than a plot can show. */
function findVisibleValues(sample: Sample, grid: readonly number[]): number[] {
  if (sample.count <= grid.length) return [...sample.getDistinctValues().values];
  return sortUnique(grid.slice(1).map((high, index) => sample.summarizeRange({ low: grid[index], high }).low));
}

/** The values that are frequent enough for their jumps to show. */
function findFrequentValues(sample: Sample): number[] {
  const { values, weights } = sample.getDistinctValues();
  const frequentValues: number[] = [];
  for (let index = 0; index < values.length; index++)
    if (weights[index] > 4 * MAX_PLOT_ERROR * sample.totalWeight) frequentValues.push(values[index]);
  return frequentValues;
}

function isLargeSample({ population: { atoms } }: Risk, grid: readonly number[]): boolean {
  return atoms !== undefined && atoms.count > MAX_VALUES_PER_POINT * grid.length;
}

/** Where the curve has a corner, a jump or a minimum that the grid could miss. */
function findCurveBreakpoints(risk: Risk, grid: readonly number[]): number[] {
  const { getBreakpoints, shape, usesData, mayBeDiscontinuous } = risk.loss;
  const { atoms } = risk.population;
  if (!atoms) return [];
  if (getBreakpoints) {
    const isLarge = isLargeSample(risk, grid);
    const values = !isLarge ? findVisibleValues(atoms, grid) : mayBeDiscontinuous ? findFrequentValues(atoms) : [];
    return values.flatMap((y) => [...(usesData ? [y] : []), ...getBreakpoints(y)]);
  }
  if (shape.kind !== 'redescending' || shape.scale > 4 * (grid[1] - grid[0])) return [];
  const values = findVisibleValues(atoms, grid);
  const offsets = values.length > grid.length / 4 ? [0] : [-3, -2, -1.5, -1, -0.5, -0.25, 0, 0.25, 0.5, 1, 1.5, 2, 3];
  return values.flatMap((y) => offsets.map((offset) => y + offset * shape.scale));
}

/** The points of `grid` that a polyline needs: a coarse subset, bisected wherever the curve leaves its chord. */
function thinGrid(grid: readonly number[], evaluate: (h: number) => number): number[] {
  const coarseIndexes = sortUnique([
    ...grid.keys().filter((index) => index % COARSE_GRID_STRIDE === 0),
    grid.length - 1,
  ]);
  const risks = coarseIndexes.map((index) => evaluate(grid[index])).filter(Number.isFinite);
  const tolerance = MAX_PLOT_ERROR * (Math.max(...risks) - Math.min(...risks));
  const bisect = (from: number, to: number): number[] => {
    const middle = (from + to) >> 1;
    if (middle === from) return [];
    const chord = evaluate(grid[from]) + ((middle - from) / (to - from)) * (evaluate(grid[to]) - evaluate(grid[from]));
    // Halving a step divides the error of a smooth curve by four.
    const isStraight = Math.abs(evaluate(grid[middle]) - chord) <= 4 * tolerance;
    return isStraight ? [middle] : [...bisect(from, middle), middle, ...bisect(middle, to)];
  };
  const innerIndexes = coarseIndexes.slice(1).flatMap((to, position) => bisect(coarseIndexes[position], to));
  return [...coarseIndexes, ...innerIndexes].map((index) => grid[index]);
}

/** A constant line, with the lowest isolated minimum in each step of the grid. */
function computeIsolatedMinima({ population: { atoms } }: Risk, grid: readonly number[]): Curve {
  const [low, high] = [grid[0], grid[grid.length - 1]];
  const lowestByStep = new Map<number, { x: number; y: number }>();
  const { values, weights } = atoms?.getDistinctValues() ?? { values: [], weights: [] };
  let [currentStep, maxWeight] = [-1, 0];
  for (let index = 0; atoms && index < values.length && values[index] <= high; index++) {
    const step = Math.floor((values[index] - low) / (grid[1] - low));
    if (step < 0 || (step === currentStep && weights[index] <= maxWeight)) continue;
    [currentStep, maxWeight] = [step, weights[index]];
    lowestByStep.set(step, { x: values[index], y: (atoms.totalWeight - maxWeight) / atoms.totalWeight });
  }
  return { points: [low, high].map((x) => ({ x, y: 1 })), dips: [...lowestByStep.values()], infinite: [] };
}

/** R(h) across a window, with its corners, jumps, narrow minima and infinite intervals as they are. */
export function computeCurve(risk: Risk, minimum: Minimum, window: Interval, count = 512): Curve {
  const grid = createLinearGrid(window.low, window.high, count);
  if (risk.loss.curve === 'dips') return computeIsolatedMinima(risk, grid);
  const isInside = (h: number): boolean => window.low <= h && h <= window.high;
  const breakpoints = new Set(findCurveBreakpoints(risk, grid).filter(isInside));
  const minima = [
    ...minimum.minimizers.flatMap(({ low, high }) => [low, high]),
    ...minimum.localMinima.map(({ h }) => h),
  ];
  const evaluate = memoize((h: number) => risk.evaluate(h), { capacity: 4 * count, getKey: (h) => h });
  const gridPoints = isLargeSample(risk, grid) ? thinGrid(grid, evaluate) : grid;
  const points: CurvePoint[] = [];
  const dips: CurvePoint[] = [];
  const infinite: { low: number; high: number }[] = [];
  const addPoint = (x: number, y: number): void => void points.push({ x, y: Number.isFinite(y) ? y : null });

  const addAcrossJump = (h: number, value: number): void => {
    const perturbation = computePerturbation(h, window.high - window.low);
    const [below, above] = [risk.evaluate(h - perturbation), risk.evaluate(h + perturbation)];
    const isJump = (neighbor: number, side: number): boolean =>
      Math.abs(neighbor - value) > 1e-9 * Math.abs(value) &&
      Math.abs(neighbor - value) > 100 * Math.abs(risk.evaluate(h + 2 * side * perturbation) - neighbor);
    if (!isJump(below, -1) && !isJump(above, 1)) return addPoint(h, value);
    if (value < below && value < above && isJump(below, -1) && isJump(above, 1)) dips.push({ x: h, y: value });
    addPoint(h - perturbation, below);
    addPoint(h, NaN);
    addPoint(h + perturbation, above);
  };

  let previous: { h: number; value: number } | undefined;
  for (const h of sortUnique([...gridPoints, ...breakpoints, ...minima.filter(isInside)])) {
    const value = evaluate(h);
    let boundary = h;
    if (previous && Number.isFinite(value) !== Number.isFinite(previous.value)) {
      const [inside, outside] = Number.isFinite(value) ? [h, previous.h] : [previous.h, h];
      boundary = findBoundary((at) => Number.isFinite(risk.evaluate(at)), inside, outside);
      // Beside a pole the last finite value is off any scale, and the grid's own point serves better.
      const atBoundary = risk.evaluate(boundary);
      const isFiniteBoundary =
        Math.abs(atBoundary - risk.evaluate(inside)) <=
        4 * Math.abs((boundary - inside) * risk.evaluateDerivative(inside));
      if (boundary !== inside && isFiniteBoundary) addPoint(boundary, atBoundary);
      if (previous.value === Infinity) infinite[infinite.length - 1].high = boundary;
    }
    if (value === Infinity && previous?.value === Infinity) infinite[infinite.length - 1].high = h;
    else if (value === Infinity) infinite.push({ low: boundary, high: h });
    if (risk.loss.mayBeDiscontinuous && breakpoints.has(h) && Number.isFinite(value)) addAcrossJump(h, value);
    else addPoint(h, value);
    previous = { h, value };
  }
  return {
    points: points.sort((a, b) => a.x - b.x),
    dips,
    infinite: infinite.filter(({ low, high }) => high - low > (grid[1] - grid[0]) / 100),
  };
}
