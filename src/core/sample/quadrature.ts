import { createChebyshevFitter, computeChebyshevPoints } from '../../numeric/chebyshev.ts';
import { floorToPowerOfTwo, computeUlp } from '../../numeric/rounding.ts';
import type { Interval } from '../../numeric/interval.ts';
import type { WeightedValues } from './buckets.ts';

// A quadrature rule replaces any number of values: twelve nodes, weighted so that every polynomial up to degree
// eleven has the same sum over the nodes as over the values.

export const NODE_COUNT = 12;

/** Chebyshev points, moved to multiples of 1/64 so that a node is an exact double even at a large offset. */
export const UNIT_NODES = Float64Array.from(computeChebyshevPoints(NODE_COUNT), (t) => Math.round(t * 64) / 64);

/** The interval that a rule's nodes span: a little more than its values do. */
export interface Frame {
  readonly center: number;
  readonly radius: number;
}

/** The center is a multiple of `resolution` and the radius of 64 times that, so no node is rounded. */
export function createFrame({ low, high }: Interval): Frame {
  const resolution = floorToPowerOfTwo(Math.max((high / 2 - low / 2) / 4096, 2 * computeUlp(Math.max(-low, high))));
  const center = Math.round((low / 2 + high / 2) / resolution) * resolution;
  return {
    center,
    radius: (Math.floor(Math.max(center - low, high - center) / (64 * resolution)) + 1) * 64 * resolution,
  };
}

/** For each node, the Chebyshev coefficients of the polynomial that is 1 there and 0 at the others. */
const fitChebyshev = createChebyshevFitter(NODE_COUNT);
const cardinals = Array.from(UNIT_NODES, (node) =>
  fitChebyshev(
    computeChebyshevPoints(NODE_COUNT).map((t) =>
      UNIT_NODES.reduce((product, other) => (other === node ? product : (product * (t - other)) / (node - other)), 1),
    ),
  ),
);

/** Row k holds the coefficients of 1, t, t², … in Tₖ(t). */
const chebyshevPowers = [[1], [0, 1]];
while (chebyshevPowers.length < NODE_COUNT) {
  const [older, newer] = chebyshevPowers.slice(-2);
  chebyshevPowers.push([0, ...newer].map((coefficient, power) => 2 * coefficient - (older[power] ?? 0)));
}

const [penultimateTerms, lastTerms] = [2, 1].map((back) =>
  Float64Array.from(cardinals, (cardinal) => cardinal[NODE_COUNT - back]),
);

/** The size of the two highest terms of the polynomial through `atNodes`: an estimate of its error. */
export function estimateTruncationError(atNodes: Float64Array): number {
  let [even, odd] = [0, 0];
  for (let node = 0; node < NODE_COUNT; node++) {
    even += penultimateTerms[node] * atNodes[node];
    odd += lastTerms[node] * atNodes[node];
  }
  return Math.abs(even) + Math.abs(odd);
}

const flattenRows = (rows: readonly number[][]): Float64Array =>
  Float64Array.from(rows.flatMap((row) => Array.from(UNIT_NODES, (_, column) => row[column] ?? 0)));
// Multiplied into one matrix, these two would lose three digits.
const [POWERS_TO_MOMENTS, MOMENTS_TO_WEIGHTS] = [flattenRows(chebyshevPowers), flattenRows(cardinals)];
const [powers, moments] = [new Float64Array(NODE_COUNT), new Float64Array(NODE_COUNT)];

function multiplyRow(matrix: Float64Array, row: number, vector: Float64Array): number {
  let total = 0;
  for (let column = 0; column < NODE_COUNT; column++) total += matrix[row * NODE_COUNT + column] * vector[column];
  return total;
}

/** The weights of the rule that replaces the values of `source` from `start` to `end`. */
export function computeQuadratureWeights(source: WeightedValues, start: number, end: number, frame: Frame): number[] {
  sumPowers(source, start, end, frame);
  for (let degree = 0; degree < NODE_COUNT; degree++) moments[degree] = multiplyRow(POWERS_TO_MOMENTS, degree, powers);
  const rule: number[] = [];
  for (let node = 0; node < NODE_COUNT; node++) rule.push(multiplyRow(MOMENTS_TO_WEIGHTS, node, moments));
  return rule;
}

/** The mean of each power of t, up to the degree for which `rule` is exact. */
export function computeRuleMoments(rule: readonly number[], totalWeight: number): number[] {
  sumPowers({ values: UNIT_NODES, weights: Float64Array.from(rule) }, 0, NODE_COUNT, { center: 0, radius: 1 });
  return Array.from(powers, (sum) => sum / totalWeight);
}

// Written out so that the twelve sums are local variables, which makes the pass four times as fast.
// prettier-ignore
function sumPowers({ values, weights }: WeightedValues, start: number, end: number, { center, radius }: Frame): void {
  const perRadius = 1 / radius;
  let s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0, s8 = 0, s9 = 0, s10 = 0, s11 = 0;
  for (let index = start | 0; index < (end | 0); index++) {
    const t = (values[index] - center) * perRadius, square = t * t;
    let even = weights === undefined ? 1 : weights[index], odd = even * t;
    s0 += even; s2 += even *= square; s4 += even *= square; s6 += even *= square; s8 += even *= square; s10 += even * square;
    s1 += odd; s3 += odd *= square; s5 += odd *= square; s7 += odd *= square; s9 += odd *= square; s11 += odd * square;
  }
  powers.set([s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11]);
}
