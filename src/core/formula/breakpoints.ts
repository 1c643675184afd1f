import { findRoot } from '../../numeric/root.ts';
import { sortUnique } from '../../numeric/rounding.ts';
import { compile } from './compile.ts';
import { BINARY_OPERATIONS, UNARY_OPERATIONS } from './operations.ts';
import { compileDerivative } from './derivative.ts';
import { getOperands, isSum, listNodes, serializeExpression, usesName, type Expression } from './syntax.ts';

// A formula can change abruptly where a subexpression is zero: the difference under a comparison, the argument of
// abs, a root or a logarithm, a divisor, or the y − h at the center of a narrow minimum.

const MAX_PART_COUNT = 24;
/** The last few are far apart, so that a grid around a tiny anchor still reaches ordinary numbers. */
const GRID_OFFSETS = [
  ...Array.from({ length: 24 }, (_, offset) => 16 ** (offset - 8)),
  1e30,
  1e60,
  1e120,
  1e200,
  1e308,
];

function findSwitchingParts(node: Expression): Expression[] {
  if (node.kind === 'unary' && UNARY_OPERATIONS[node.operation].breaks) return [node.operand];
  if (node.kind === 'unary' && node.operation === 'negate') return [];
  if (node.kind === 'binary') {
    if (node.operation === '&&' || node.operation === '||' || isSum(node)) return [];
    if (BINARY_OPERATIONS[node.operation].breaks || node.operation === 'logAddExp')
      return [{ ...node, operation: '-' }];
    if (node.operation === '/') return [node.left, node.right];
    if (node.operation === '^') return [node.left];
  }
  return node.kind === 'choice' ? [] : getOperands(node).filter(isSum);
}

/** |x| and x² are zero exactly where x is, which is quicker to find. */
function unwrapMagnitude(part: Expression): Expression {
  const isWrapped = part.kind === 'unary' && (part.operation === 'abs' || part.operation === 'square');
  return isWrapped ? unwrapMagnitude(part.operand) : part;
}

function isAffineIn(node: Expression, name: string): boolean {
  if (node.kind === 'name' || !usesName(node, name)) return true;
  if (node.kind === 'unary') return node.operation === 'negate' && isAffineIn(node.operand, name);
  if (node.kind !== 'binary' || !isAffineIn(node.left, name) || !isAffineIn(node.right, name)) return false;
  const isScaled = !usesName(node.right, name) || (node.operation === '*' && !usesName(node.left, name));
  return isSum(node) || ((node.operation === '*' || node.operation === '/') && isScaled);
}

/** The zeros of a function, from its changes of sign on a geometric grid around each anchor. */
function scanForZeros(f: (x: number) => number, anchors: readonly number[]): number[] {
  const grid = [...anchors];
  for (const anchor of anchors) {
    const unit = Math.abs(anchor) || 1;
    for (const offset of GRID_OFFSETS) grid.push(anchor - unit * offset, anchor + unit * offset);
  }
  const points = sortUnique(grid);
  const values = points.map(f);
  const zeros: number[] = [];
  values.forEach((value, index) => {
    const nextValue = values.at(index + 1) ?? NaN;
    if (value === 0 && !(values[index - 1] === 0 && nextValue === 0)) zeros.push(points[index]);
    else if (Math.sign(value) * Math.sign(nextValue) < 0)
      zeros.push(findRoot(f, points[index], points[index + 1], value, nextValue));
  });
  return zeros;
}

/** Returns the function from a value of `other` to the values of `name` at which a switching part is zero. */
export function compileBreakpoints(
  expression: Expression,
  name: string,
  other: string,
): (otherValue: number) => number[] {
  const names = [name, other];
  const switchingParts = listNodes(expression)
    .flatMap(findSwitchingParts)
    .map(unwrapMagnitude)
    .filter((part) => usesName(part, name));
  const parts = [
    ...new Map(switchingParts.slice(0, 4 * MAX_PART_COUNT).map((part) => [serializeExpression(part), part])).values(),
  ].slice(0, MAX_PART_COUNT);
  const affineParts = parts
    .filter((part) => isAffineIn(part, name))
    .map((part) => [compile(part, names), compileDerivative(part, names)]);
  const nonlinearParts = parts.filter((part) => !isAffineIn(part, name)).map((part) => compile(part, names));
  const variables = new Float64Array(2);
  const setVariable = (x: number): Float64Array => variables.fill(x, 0, 1);
  return (otherValue) => {
    variables[1] = otherValue;
    const affineZeros = affineParts.map(([value, derivative]) => {
      const first = -value(setVariable(0)) / derivative(variables);
      return first - value(setVariable(first)) / derivative(variables);
    });
    if (nonlinearParts.length === 0) return affineZeros.filter(Number.isFinite);
    const anchors = sortUnique(affineZeros.length > 0 ? affineZeros.slice(0, 3) : [0, otherValue]);
    return sortUnique([
      ...affineZeros,
      ...nonlinearParts.flatMap((value) => scanForZeros((x) => value(setVariable(x)), anchors)),
    ]);
  };
}
