// The Clenshaw–Curtis rule on [−1, 1]. Unlike a Gauss rule it has nodes at both ends, so it cannot miss a
// discontinuity between the outermost node and the end of a subinterval.
import { computeChebyshevPoints, createChebyshevFitter } from '../../../numeric/chebyshev.ts';
import { findJump } from './singularities.ts';
import { createEndpoint, type Endpoint, type Integrand, type VariableTransform } from './transform.ts';

/** Odd, so that no node lies at the midpoint, where a round number may be a pole of the integrand. */
const DEGREE = 23;
const NODES = computeChebyshevPoints(DEGREE + 1);

/** For each node, the Chebyshev coefficients of its Lagrange basis polynomial. */
const fitChebyshev = createChebyshevFitter(NODES.length);
const BASIS = NODES.map((node) => fitChebyshev(NODES.map((other) => Number(other === node))));

const WEIGHTS = BASIS.map((coefficients) =>
  coefficients.reduce((sum, value, order) => (order % 2 ? sum : sum + (2 * value) / (1 - order * order)), 0),
);

/** These yield two of the highest coefficients, which are small only if the nodes resolve the integrand. */
const EVEN_ERROR_WEIGHTS = BASIS.map((coefficients) => coefficients[DEGREE - 1]);
const ODD_ERROR_WEIGHTS = BASIS.map((coefficients) => coefficients[DEGREE - 2]);

const DIFFERENTIATION_MATRIX = NODES.map((node, row) =>
  NODES.map((other, column) => (row === column ? 0 : BASIS[column][DEGREE] / BASIS[row][DEGREE] / (node - other))),
);

/** Halves are retained to this depth only, which bounds the memory for any number of integrands. */
const MAX_RETAINED_DEPTH = 4;

const valueBuffer = new Float64Array(NODES.length);
const correctedBuffer = new Float64Array(NODES.length);

export interface Estimate {
  readonly subinterval: Subinterval;
  readonly value: number;
  /** The integral of the absolute value, to which `error` is compared. */
  readonly magnitude: number;
  /** 0 if subdivision cannot reduce it. */
  readonly error: number;
}

/** An interval of u, with y and the weight precomputed at each node. */
export class Subinterval {
  readonly low: Endpoint;
  readonly high: Endpoint;
  readonly depth: number;
  private readonly transform: VariableTransform;
  private readonly nodeValues: number[] = [];
  private readonly densities: number[] = [];
  /** The displacement of each node by the rounding of y, where it is significant, as under a large offset. */
  private readonly displacements?: number[];
  /** The spacing of doubles, as a fraction of the subinterval. */
  private readonly resolution: number;
  private halves?: readonly Subinterval[];

  constructor(transform: VariableTransform, low: Endpoint, high: Endpoint, depth = 0) {
    this.transform = transform;
    this.low = low;
    this.high = high;
    this.depth = depth;
    const { nodeValues, densities } = this;
    const center = (low.u + high.u) / 2;
    const radius = (high.u - low.u) / 2;
    for (const node of NODES) {
      nodeValues.push(transform.toValue(center + radius * node));
      densities.push(radius * Math.exp(transform.computeLogWeight(center + radius * node)));
    }
    nodeValues[0] = moveInward(low.y, nodeValues[1]);
    nodeValues[DEGREE] = moveInward(high.y, nodeValues[DEGREE - 1]);

    const lowRatio = Math.abs(low.y / (nodeValues[1] - low.y)) || 0;
    const highRatio = Math.abs(high.y / (nodeValues[DEGREE - 1] - high.y)) || 0;
    this.resolution =
      Number.EPSILON * Math.max(Math.max(lowRatio, highRatio) * (1 + NODES[1]), Math.abs(center) / radius);
    if (this.resolution > 1e-12 && this.resolution < 1e-3) {
      this.displacements = nodeValues.map((y, index) => (transform.toCoordinate(y) - center) / radius - NODES[index]);
    }
  }

  estimate(f: Integrand): Estimate {
    const { nodeValues, densities, displacements, resolution } = this;
    for (let index = 0; index <= DEGREE; index++) valueBuffer[index] = f(nodeValues[index]);
    const values = displacements ? correctDisplacements(valueBuffer, displacements) : valueBuffer;
    let value = 0;
    let magnitude = 0;
    let evenError = 0;
    let oddError = 0;
    for (let index = 0; index <= DEGREE; index++) {
      const term = values[index] * densities[index];
      value += WEIGHTS[index] * term;
      magnitude += WEIGHTS[index] * Math.abs(term);
      evenError += EVEN_ERROR_WEIGHTS[index] * term;
      oddError += ODD_ERROR_WEIGHTS[index] * term;
    }
    const error = Math.abs(evenError) + Math.abs(oddError);
    return { subinterval: this, value, magnitude, error: error > magnitude * 100 * resolution ** 2 ? error : 0 };
  }

  bisect(): readonly Subinterval[] {
    const { transform, low, high, depth } = this;
    const halves = this.halves ?? this.split(createEndpoint(transform, (low.u + high.u) / 2), depth + 1);
    if (depth < MAX_RETAINED_DEPTH) this.halves = halves;
    return halves;
  }

  /** Splits at a jump of `f` near the center, if there is one. That costs far less than converging by bisection. */
  splitAtJump(f: Integrand): readonly Subinterval[] | undefined {
    const { nodeValues, densities, transform, low, high } = this;
    let bestIndex = 0;
    let bestScore = 0;
    valueBuffer[0] = f(nodeValues[0]);
    for (let index = 1; index <= DEGREE; index++) {
      valueBuffer[index] = f(nodeValues[index]);
      const score = Math.abs(valueBuffer[index] - valueBuffer[index - 1]) * densities[index] * WEIGHTS[index];
      if (score > bestScore) [bestIndex, bestScore] = [index, score];
    }
    const y = bestIndex > 0 ? findJump(f, nodeValues[bestIndex - 1], nodeValues[bestIndex]) : NaN;
    const u = transform.toCoordinate(y);
    return u > low.u && u < high.u ? this.split({ u, y }, this.depth) : undefined;
  }

  private split(point: Endpoint, depth: number): Subinterval[] {
    const { transform, low, high } = this;
    return [new Subinterval(transform, low, point, depth), new Subinterval(transform, point, high, depth)];
  }
}

/** Moves `end` slightly toward `neighbor`, so that a discontinuity at `end` gives its one-sided limit. */
function moveInward(end: number, neighbor: number): number {
  const gap = neighbor - end;
  return end + Math.sign(gap) * Math.max(Math.abs(end) * 2 * Number.EPSILON, Math.abs(gap) * 1e-11);
}

/** A first-order correction, by the derivative of the interpolating polynomial. */
function correctDisplacements(values: Float64Array, displacements: readonly number[]): Float64Array {
  for (let row = 0; row <= DEGREE; row++) {
    const factors = DIFFERENTIATION_MATRIX[row];
    let derivative = 0;
    for (let column = 0; column <= DEGREE; column++) derivative += factors[column] * (values[column] - values[row]);
    correctedBuffer[row] = values[row] - displacements[row] * derivative;
  }
  return correctedBuffer.every(Number.isFinite) ? correctedBuffer : values;
}
