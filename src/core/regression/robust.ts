import { clamp, getMidpoint } from '../../numeric/interval.ts';
import { computeNorm } from '../../numeric/linear-algebra.ts';
import { findRoot } from '../../numeric/root.ts';
import { Sample } from '../sample/sample.ts';
import { createSeededRandom } from '../simulation/random.ts';
import type { Design } from './design.ts';
import { createPinballProgram, solveLinearProgram } from './linear-program.ts';
import { countObservations, type Coordinates } from './model.ts';
import { WeightedSolver } from './weighted-solver.ts';

/** A fit that outliers do not move, and the spread of its residuals: their standard deviation, if they are normal. */
export interface RobustFit {
  readonly solution: Float64Array;
  readonly scale: number;
}

export interface SEstimate extends RobustFit {
  /** Fits through random subsets of rows: further starts for a loss with many local minima. */
  readonly candidates: readonly Float64Array[];
}

/** The biweight with this radius has a breakdown point of 50% and is consistent for normal errors. */
const BIWEIGHT_RADIUS = 1.54764;
const NORMAL_QUARTILE = 0.6744897501960817;
const MAX_SCALE_ROW_COUNT = 10_000;
const MIN_SEARCH_ROW_COUNT = 500;
const FINALIST_COUNT = 5;

/** |residuals|, with roundoff set to 0. */
function computeDeviations({ design, offset }: Coordinates, solution: Float64Array): Float64Array {
  const tolerance = 1e-13 * computeNorm(solution) + Number.EPSILON * Math.abs(offset);
  const deviations = design.computeResiduals(solution, offset);
  for (let row = 0; row < deviations.length; row++)
    deviations[row] = Math.abs(deviations[row]) > tolerance ? Math.abs(deviations[row]) : 0;
  return deviations;
}

/** For a fit with no residuals, which have no spread. */
function getFallbackScale({ design }: Coordinates): number {
  return new Sample(design.response, design.weights).getScale();
}

function drawSubsample(coordinates: Coordinates, rowCount: number): Coordinates {
  const { design } = coordinates;
  return { ...coordinates, design: design.drawSubsample(Math.max(rowCount, 10 * design.columnCount)) };
}

/** Least absolute deviations, with the scale from the median absolute residual. */
export function fitMedianRegression(coordinates: Coordinates, start: Float64Array): RobustFit {
  const subsample = { ...drawSubsample(coordinates, MAX_SCALE_ROW_COUNT), penalty: undefined };
  const { design } = subsample;
  const { solution } = solveLinearProgram(subsample, createPinballProgram(1, 1), start);
  const deviations = new Sample(computeDeviations(subsample, solution), design.weights);
  // The fit interpolates one observation per coefficient, and those zeros say nothing about the spread.
  const interpolatedFraction = Math.min(design.columnCount / countObservations(design), 1);
  const median = getMidpoint(deviations.getQuantile((1 + interpolatedFraction) / 2));
  const scale = median / NORMAL_QUARTILE || deviations.getMean() * Math.sqrt(Math.PI / 2);
  return { solution, scale: scale || getFallbackScale(coordinates) };
}

/** The s at which the mean biweight loss of `deviations` / s is `target`. 0 if too few deviations are positive. */
function solveScale({ weights, totalWeight }: Design, deviations: Float64Array, target: number, guess: number): number {
  const computeExcess = (scale: number): number => {
    const inverse = 1 / (BIWEIGHT_RADIUS * scale);
    let sum = 0;
    for (let row = 0; row < deviations.length; row++) {
      const square = Math.min((deviations[row] * inverse) ** 2, 1);
      sum += (weights ? weights[row] : 1) * square * (3 - square * (3 - square));
    }
    const excess = sum / totalWeight - target;
    return Math.abs(excess) < 1e-9 ? 0 : excess;
  };
  let [low, high] = [guess / 2, 2 * guess];
  for (let factor = 4; computeExcess(low) < 0; factor *= factor) {
    [low, high] = [low / factor, low];
    if (low < 1e-300) return 0;
  }
  while (computeExcess(high) > 0) [low, high] = [high, 16 * high];
  return findRoot(computeExcess, low, high);
}

/** Reweighted least squares. Each step lowers the scale. */
function refineFit(coordinates: Coordinates, start: RobustFit, maxStepCount: number, tolerance = 1e-4): RobustFit {
  const { design } = coordinates;
  const target = 0.5 * Math.max(1 - design.columnCount / countObservations(design), 0.01);
  const solver = new WeightedSolver(coordinates);
  let { solution, scale } = start;
  for (let step = 0; ; step++) {
    const deviations = computeDeviations(coordinates, solution);
    const previousScale = scale;
    scale = solveScale(design, deviations, target, scale || 1);
    if (scale === 0 || step === maxStepCount || (step > 0 && previousScale - scale < tolerance * scale))
      return { solution, scale };
    for (let row = 0; row < deviations.length; row++)
      deviations[row] =
        (design.weights?.[row] ?? 1) * Math.max(1 - (deviations[row] / (BIWEIGHT_RADIUS * scale)) ** 2, 0) ** 2;
    solution = solver.solve(deviations, solution);
  }
}

/** Least squares on the half of the rows nearest the medians. With many predictors, no random subset is free of outliers. */
function fitCentralRows(coordinates: Coordinates, start: Float64Array): Float64Array {
  const { design } = coordinates;
  const distances = new Float64Array(design.rowCount);
  for (const values of [design.response, ...design.columns.map((column) => column.values)]) {
    if (!(values instanceof Float64Array)) continue;
    const sample = new Sample(values);
    const [median, scale] = [getMidpoint(sample.getQuantile(0.5)), sample.getScale()];
    values.forEach((value, row) => (distances[row] += ((value - median) / scale) ** 2));
  }
  const threshold = distances.toSorted()[design.rowCount >> 1];
  return new WeightedSolver(coordinates).solve(
    distances.map((distance, row) => (distance <= threshold ? (design.weights?.[row] ?? 1) : 0)),
    start,
  );
}

/** Exact fits through seeded random sets of independent rows. */
function drawElementalFits(coordinates: Coordinates, start: Float64Array): Float64Array[] {
  const { design } = coordinates;
  const { rowCount, columnCount } = design;
  const random = createSeededRandom(rowCount);
  const order = new Uint32Array(rowCount).map((_, row) => row);
  function* shuffleRows(): Generator<number> {
    for (let index = 0; index < rowCount; index++) {
      const other = index + Math.floor(random() * (rowCount - index));
      [order[index], order[other]] = [order[other], order[index]];
      yield order[index];
    }
  }
  // Enough for ten subsets free of outliers when 40% of the rows are outliers, within a budget of operations.
  const count = clamp(
    Math.min(10 / 0.6 ** columnCount, 1e8 / (rowCount * columnCount ** 2)),
    columnCount > 50 ? 4 : 60,
    500,
  );
  return Array.from({ length: count }, () =>
    new WeightedSolver({ ...coordinates, design: design.selectRows(design.findSpanningRows(shuffleRows())) }).solve(
      undefined,
      start,
    ),
  );
}

/** The fit whose residuals have the smallest robust scale, searched as in FAST-S (Salibián-Barrera and Yohai, 2006). */
export function computeSEstimate(coordinates: Coordinates, medianFit: RobustFit): SEstimate {
  const scaleRows = drawSubsample(coordinates, MAX_SCALE_ROW_COUNT);
  const searchRows = drawSubsample(scaleRows, MIN_SEARCH_ROW_COUNT);
  const candidates = [
    medianFit.solution,
    fitCentralRows(searchRows, medianFit.solution),
    ...drawElementalFits(searchRows, medianFit.solution),
  ];
  const refineAll = (rows: Coordinates, fits: readonly RobustFit[], maxStepCount: number): RobustFit[] =>
    fits.map((fit) => refineFit(rows, fit, maxStepCount)).sort((left, right) => left.scale - right.scale);
  const screened = refineAll(
    searchRows,
    candidates.map((solution) => ({ solution, scale: medianFit.scale })),
    1,
  );
  const finalists = refineAll(searchRows, screened.slice(0, FINALIST_COUNT), 50);
  const [best] = refineAll(scaleRows, finalists, 0);
  // On a subsample, further digits would be sampling error.
  const { solution, scale } = refineFit(
    scaleRows,
    best,
    50,
    scaleRows.design === coordinates.design ? 1e-8 : undefined,
  );
  if (scale > 0) return { solution, scale, candidates };
  // More than half of the rows lie on the fit, and all the others are outliers.
  const smallestOutlier = computeDeviations(scaleRows, solution)
    .filter((deviation) => deviation > 0)
    .sort()
    .at(0);
  return {
    solution,
    scale: smallestOutlier ? 1e-6 * smallestOutlier : getFallbackScale(coordinates),
    candidates,
  };
}
