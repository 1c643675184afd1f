import { Refusal } from '../../common/refusal.ts';
import {
  addDots,
  combineVectors,
  computeNorm,
  createIdentity,
  createMatrix,
  multiplyVector,
  type Matrix,
} from '../../numeric/linear-algebra.ts';
import { CompensatedSum } from '../../numeric/sum.ts';
import { BLOCK_SIZE, drawStratifiedRows, type Design } from './design.ts';
import type { Coordinates } from './model.ts';
import { HingeSimplex, RESIDUAL_TOLERANCE, type HingeProblem } from './simplex.ts';

/** Each row contributes max(low·r, high·r) for r = `sign`·(y − h) − `shift`. An infinite slope is a constraint. */
interface Hinge {
  readonly sign: 1 | -1;
  readonly shift: number;
  readonly low: number;
  readonly high: number;
}

/** A piecewise linear risk. */
export interface LinearProgram {
  readonly hinges: readonly Hinge[];
  /** Whether a further variable t, which is the objective, is subtracted from every r. */
  readonly hasBoundVariable: boolean;
}

/** The mean of `over`·max(0, h − y − ε) + `under`·max(0, y − h − ε). */
export function createPinballProgram(over: number, under: number, epsilon = 0): LinearProgram {
  const hinges: Hinge[] =
    epsilon === 0
      ? [{ sign: 1, shift: 0, low: -over, high: under }]
      : [
          { sign: 1, shift: epsilon, low: 0, high: under },
          { sign: -1, shift: epsilon, low: 0, high: over },
        ];
  return { hinges, hasBoundVariable: false };
}

/** The largest |y − h|: minimize t subject to ±(y − h) ≤ t. */
export const MINIMAX_PROGRAM: LinearProgram = {
  hinges: [
    { sign: 1, shift: 0, low: 0, high: Infinity },
    { sign: -1, shift: 0, low: 0, high: Infinity },
  ],
  hasBoundVariable: true,
};

export interface ProgramSolution {
  readonly solution: Float64Array;
  readonly risk: number;
  /** Whether no other vertex is optimal. It is not determined under a penalty. */
  readonly isUnique: () => boolean;
}

interface Context extends LinearProgram {
  readonly offset: number;
  readonly penalty?: Matrix;
  /** The size of the pseudorandom shifts of the targets that break ties, so that the simplex method cannot cycle. */
  readonly perturbation: number;
  /** The finite slope that stands for a constraint. Any slope above the constraint's multiplier gives the same optimum. */
  readonly constraintSlope: number;
}

interface Vertex {
  readonly simplex: HingeSimplex;
  readonly problem: HingeProblem;
  readonly perturbedSolution: Float64Array;
  readonly status: ReturnType<HingeSimplex['solve']>;
}

const MAX_DIRECT_ROW_COUNT = 2000;

/** A pseudorandom number in [−½, ½). */
function hashTerm(term: number): number {
  const mixed = Math.imul(term + 1, 0x9e3779b1);
  const remixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return Math.imul(remixed ^ (remixed >>> 13), 0xc2b2ae35) / 2 ** 32;
}

/** Solves for the given terms, numbered row × hinge count + hinge. `linear` stands for all the others. */
function solveTerms(
  design: Design,
  context: Context,
  terms: Uint32Array,
  linear: Float64Array,
  start: Float64Array,
): Vertex {
  const { hinges, offset, constraintSlope, perturbation } = context;
  const selection = design.selectRows(terms.map((term) => term / hinges.length));
  const columns = createMatrix(design.columnCount, terms.length);
  selection.scan((block, first, count) =>
    block.forEach((values, column) => columns[column].set(values.subarray(0, count), first)),
  );
  const [lows, highs, targets, perturbedTargets] = createMatrix(4, terms.length);
  for (let index = 0; index < terms.length; index++) {
    const { sign, shift, low, high } = hinges[terms[index] % hinges.length];
    const weight = (selection.weights?.[index] ?? 1) / design.totalWeight;
    if (sign < 0) for (const column of columns) column[index] *= -1;
    lows[index] = low === -Infinity ? -constraintSlope : low * weight;
    highs[index] = high === Infinity ? constraintSlope : high * weight;
    targets[index] = sign * (selection.response[index] - offset) - shift;
    perturbedTargets[index] = targets[index] + perturbation * hashTerm(terms[index]);
  }
  if (context.hasBoundVariable) columns.push(new Float64Array(terms.length).fill(1));
  const problem = { columns, lows, highs, linear, penalty: context.penalty };
  const simplex = new HingeSimplex(problem, start, design.onBlock);
  const isBounded = simplex.solve(perturbedTargets) !== 'unbounded';
  const perturbedSolution = simplex.solution.slice();
  return { simplex, problem, perturbedSolution, status: isBounded ? simplex.solve(targets) : 'unbounded' };
}

/** Visits, block by block and hinge by hinge, the residuals r of the terms at `solution`. */
function scanTerms(
  design: Design,
  { hinges, offset, hasBoundVariable }: Context,
  solution: Float64Array,
  visit: (residuals: Float64Array, hingeIndex: number, columns: Matrix, start: number, count: number) => void,
): void {
  const { response } = design;
  const [predictions, residuals] = createMatrix(2, BLOCK_SIZE);
  const bound = hasBoundVariable ? solution[design.columnCount] : 0;
  design.scan((columns, start, count) => {
    combineVectors(columns, solution, predictions, count);
    hinges.forEach(({ sign, shift }, hingeIndex) => {
      for (let index = 0; index < count; index++)
        residuals[index] = sign * (response[start + index] - offset - predictions[index]) - shift - bound;
      visit(residuals, hingeIndex, columns, start, count);
    });
  });
}

/** For each term, its residual at `pilot` over the norm of its row: how far β must move to change its sign. */
function computeMargins(design: Design, context: Context, pilot: Float64Array): Float32Array {
  const { hinges, perturbation } = context;
  const margins = new Float32Array(design.rowCount * hinges.length);
  const squaredNorms = new Float64Array(BLOCK_SIZE);
  scanTerms(design, context, pilot, (residuals, hingeIndex, columns, start, count) => {
    if (hingeIndex === 0) {
      squaredNorms.fill(1e-6);
      for (const column of columns)
        for (let index = 0; index < count; index++) squaredNorms[index] += column[index] * column[index];
    }
    for (let index = 0; index < count; index++) {
      const term = (start + index) * hinges.length + hingeIndex;
      margins[term] = (residuals[index] / perturbation + hashTerm(term)) / Math.sqrt(squaredNorms[index]);
    }
  });
  return margins;
}

/** The gradient of the terms that are fixed on one side, and of the bound variable. */
function sumFixedTerms(design: Design, { hinges, hasBoundVariable }: Context, sides: Int8Array): Float64Array {
  const { weights, totalWeight } = design;
  if (hasBoundVariable) return new Float64Array(design.columnCount + 1).fill(1, -1);
  const sums = new Float64Array(design.columnCount);
  const multipliers = new Float64Array(BLOCK_SIZE);
  const slopes = hinges.map(({ sign, low, high }) => Float64Array.of(-sign * low, 0, -sign * high));
  design.scan((columns, start, count) =>
    slopes.forEach((slopesBySide, hingeIndex) => {
      for (let index = 0; index < count; index++)
        multipliers[index] =
          slopesBySide[sides[(start + index) * hinges.length + hingeIndex] + 1] *
          (weights ? weights[start + index] : 1);
      addDots(sums, multipliers, columns, count);
    }),
  );
  return sums.map((sum) => sum / totalWeight);
}

function listFreeTerms(sides: Int8Array): Uint32Array {
  const terms: number[] = [];
  for (let term = sides.indexOf(0); term >= 0; term = sides.indexOf(0, term + 1)) terms.push(term);
  return Uint32Array.from(terms);
}

/** Frees the fixed terms whose residual at `solution` is on the other side, and returns their count and the risk. */
function checkSides(
  design: Design,
  context: Context,
  solution: Float64Array,
  sides: Int8Array,
): { freedCount: number; risk: number } {
  const { weights, totalWeight } = design;
  const { hinges } = context;
  const tolerance = 4 * RESIDUAL_TOLERANCE * computeNorm(solution);
  const total = new CompensatedSum();
  let freedCount = 0;
  scanTerms(design, context, solution, (residuals, hingeIndex, _, start, count) => {
    const { low, high } = hinges[hingeIndex];
    let sum = 0;
    for (let index = 0; index < count; index++) {
      const residual = residuals[index];
      const term = (start + index) * hinges.length + hingeIndex;
      if (Math.abs(residual) <= tolerance) continue;
      sum += Math.max(low * residual, high * residual) * (weights ? weights[start + index] : 1);
      if (sides[term] * residual >= 0) continue;
      sides[term] = 0;
      freedCount++;
    }
    total.add(sum);
  });
  return {
    freedCount,
    risk: context.hasBoundVariable ? Math.max(solution[design.columnCount], 0) : total.total / totalWeight,
  };
}

/**
 * Solves a subsample, fixes the terms whose sign is then nearly certain, solves for the rest, and checks the signs
 * (Portnoy and Koenker, 1997). A wrong guess costs time, never correctness.
 */
function solveDesign(
  design: Design,
  context: Context,
  start: Float64Array,
): Vertex & { risk: number; sides: Int8Array } {
  const { rowCount, columnCount } = design;
  const { hinges } = context;
  const sides = new Int8Array(rowCount * hinges.length);
  const subsampleSize = Math.sqrt(columnCount) * rowCount ** (2 / 3);
  const isDirect = rowCount <= MAX_DIRECT_ROW_COUNT || subsampleSize > rowCount / 3;
  const pilot = isDirect ? start : solveDesign(design.drawSubsample(subsampleSize), context, start).perturbedSolution;
  const margins = isDirect ? undefined : computeMargins(design, context, pilot);
  const sampledMargins =
    margins && Float64Array.from(drawStratifiedRows(margins.length, 4000), (term) => Math.abs(margins[term])).sort();
  for (let fraction = (1.5 * subsampleSize) / rowCount; ; fraction *= 2) {
    const threshold = sampledMargins?.[Math.floor(fraction * sampledMargins.length)];
    if (!margins || threshold === undefined) sides.fill(0);
    else {
      hinges.forEach(({ low, high }, hingeIndex) => {
        // A violated constraint is never fixed.
        const [lower, upper] = [low === -Infinity ? low : -threshold, high === Infinity ? high : threshold];
        for (let term = hingeIndex; term < sides.length; term += hinges.length)
          sides[term] = +(margins[term] > upper) - +(margins[term] < lower);
      });
    }
    for (let solution = pilot; ;) {
      const terms = listFreeTerms(sides);
      const vertex = solveTerms(design, context, terms, sumFixedTerms(design, context, sides), solution);
      if (vertex.status !== 'optimal' && threshold !== undefined) break;
      const { freedCount, risk } = checkSides(design, context, vertex.simplex.solution, sides);
      if (freedCount === 0) return { ...vertex, risk, sides };
      if (freedCount > terms.length) break;
      solution = vertex.perturbedSolution;
    }
  }
}

/**
 * The optimal set extends from a vertex only along edges whose multiplier is at a bound, and only in combinations that
 * keep every other zero residual on its side. Whether one exists is a small feasibility problem of the same form.
 */
function isVertexUnique({ simplex, problem }: Vertex): boolean {
  const { basis, edges, sides, residuals, solution } = simplex;
  if (basis.some((term) => term < 0)) return false;
  const { multipliers, tolerances } = simplex.computeMultipliers();
  const flatEdges = edges.flatMap((edge, slot) => {
    const isAt = (bounds: Float64Array): boolean =>
      Math.abs(multipliers[slot] - bounds[basis[slot]]) <= tolerances[slot];
    return isAt(problem.highs) ? [edge.map((value) => -value)] : isAt(problem.lows) ? [edge] : [];
  });
  if (flatEdges.length === 0) return true;
  const tolerance = 4 * RESIDUAL_TOLERANCE * computeNorm(solution);
  // Each constraint reads row · u ≥ target for the steps u along the flat edges: Σu ≥ 1, u ≥ 0, and one per tied term.
  const rows = [new Float64Array(flatEdges.length).fill(1), ...createIdentity(flatEdges.length)];
  sides.forEach((side, term) => {
    if (side !== 0 && Math.abs(residuals[term]) <= tolerance)
      rows.push(multiplyVector(flatEdges, simplex.getTerm(term)).map((rate) => -side * rate));
  });
  const [lows, highs, targets] = createMatrix(3, rows.length);
  targets[0] = 1;
  const columns = flatEdges.map((_, index) => Float64Array.from(rows, (row) => row[index]));
  const origin = new Float64Array(flatEdges.length);
  const feasibility = new HingeSimplex({ columns, lows, highs: highs.fill(1), linear: origin }, origin);
  feasibility.solve(targets.map((target, index) => target + 1e-10 * hashTerm(index)));
  feasibility.solve(targets);
  return feasibility.residuals.some((violation) => violation > 1e-9);
}

/** The exact minimum of a piecewise linear risk plus the ridge penalty. */
export function solveLinearProgram(
  { design, offset, penalty }: Coordinates,
  program: LinearProgram,
  start: Float64Array,
): ProgramSolution {
  const sampledDeviations = Float64Array.from(drawStratifiedRows(design.rowCount, 255), (row) =>
    Math.abs(design.response[row] - offset),
  );
  const deviations = sampledDeviations.filter((deviation) => deviation > 0).sort();
  const extend = (vector: Float64Array): Float64Array =>
    program.hasBoundVariable ? Float64Array.of(...vector, 0) : vector;
  const finiteSlopes = program.hinges.flatMap(({ low, high }) => [-low, high]).filter(Number.isFinite);
  const context = {
    ...program,
    offset,
    penalty: penalty && [
      ...penalty.map(extend),
      ...createMatrix(Number(program.hasBoundVariable), design.columnCount + 1),
    ],
    perturbation: 1e-8 * (deviations.at(deviations.length >> 1) ?? 1),
  };
  // With an intercept the multipliers sum to 0, so the first slope suffices.
  for (const multiple of [2, 1e4, 1e8]) {
    const vertex = solveDesign(
      design,
      { ...context, constraintSlope: multiple * (Math.max(...finiteSlopes) || 1) },
      extend(start),
    );
    if (vertex.status !== 'optimal')
      throw new Refusal(
        'data',
        'no-convergence',
        'The simplex method did not reach an optimal vertex: the predictors are too close to collinear.',
      );
    if (vertex.risk < Infinity || finiteSlopes.length === 2 * program.hinges.length)
      return {
        solution: vertex.simplex.solution.slice(0, design.columnCount),
        risk: vertex.risk,
        isUnique: () => isVertexUnique(vertex),
      };
  }
  throw new Refusal('data', 'infinite-risk', 'Every choice of coefficients has an infinite risk. Add an intercept.');
}
