import { quoteText } from '../../common/messages.ts';
import { Refusal, refuseOption } from '../../common/refusal.ts';
import { compile } from '../formula/compile.ts';
import { parseFormula } from '../formula/parser.ts';
import { simplify } from '../formula/simplify.ts';
import { compileDerivative } from '../formula/derivative.ts';
import { findVariables, usesName, type Expression } from '../formula/syntax.ts';
import type { ParameterValues } from '../losses/definition.ts';
import { computeLength, type DescentObjective, type Point } from './objective.ts';

export const MAX_VARIABLE_COUNT = 32;

/** Whether the formula is a sum of squares and other terms that cannot be negative. */
function isNonNegative(node: Expression): boolean {
  if (node.kind === 'number') return node.value >= 0;
  if (node.kind === 'unary') return ['abs', 'sqrt', 'exp', 'square'].includes(node.operation);
  if (node.kind !== 'binary') return false;
  if (node.operation === '^')
    return (node.right.kind === 'number' && node.right.value % 2 === 0) || isNonNegative(node.left);
  return ['+', '*', '/'].includes(node.operation) && isNonNegative(node.left) && isNonNegative(node.right);
}

/** The degree of a polynomial, or Infinity for any other formula. */
function computeDegree(node: Expression): number {
  if (node.kind === 'number') return 0;
  if (node.kind === 'name') return 1;
  if (node.kind === 'unary' && node.operation === 'negate') return computeDegree(node.operand);
  if (node.kind === 'unary' && node.operation === 'square') return 2 * computeDegree(node.operand);
  if (node.kind !== 'binary') return Infinity;
  const [left, right] = [computeDegree(node.left), computeDegree(node.right)];
  if (node.operation === '+' || node.operation === '-') return Math.max(left, right);
  if (node.operation === '*' || (node.operation === '/' && right === 0)) return left + right;
  return Infinity;
}

/** The names in a formula that have no value, in natural order: x2 before x10. */
export function listFreeVariables(text: string, parameterValues: ParameterValues = {}): string[] {
  const names = findVariables(parseFormula(text)).map(({ name }) => name);
  const padDigits = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(16, '0'));
  return names
    .filter((name) => !Object.hasOwn(parameterValues, name))
    .sort((left, right) => (padDigits(left) < padDigits(right) ? -1 : 1));
}

/** A typed function of several variables. Its global minimum is known only where its form proves it. */
export function createFunctionObjective(
  text: string,
  variables: readonly string[],
  start: Point,
  parameterValues: ParameterValues = {},
): DescentObjective {
  if (variables.length > MAX_VARIABLE_COUNT)
    refuseOption(`The function has ${variables.length} variables; the limit is ${MAX_VARIABLE_COUNT}.`);
  const parsed = parseFormula(text);
  const unusedName = Object.keys(parameterValues).find((name) => !usesName(parsed, name));
  if (unusedName !== undefined)
    throw new Refusal('call', 'invalid-parameter', `The formula has no parameter ${quoteText(unusedName)} to set.`);
  const expression = simplify(parsed, new Map(Object.entries(parameterValues)));
  const evaluate = compile(expression, variables);
  // A slope is taken in the first of the names.
  const partials = variables.map((name, index) =>
    compileDerivative(expression, variables.with(index, variables[0]).with(0, name)),
  );
  const computeGradient = (point: Point): Point =>
    partials.map((partial, index) => partial(Float64Array.from(point.with(index, point[0]).with(0, point[index]))) + 0);
  const [isQuadratic, isBoundedByZero] = [computeDegree(expression) <= 2, isNonNegative(expression)];
  const zeroTolerance = 1e-18 * Math.abs(evaluate(start));
  return {
    evaluate,
    computeGradient,
    minimum: {
      risk: NaN,
      isProven: false,
      findNearest: () => undefined,
      isGlobal: (point) => isQuadratic || (isBoundedByZero && evaluate(point) <= zeroTolerance),
    },
    scale: computeLength(start) || 1,
    isConvex: false,
    hasPlateaus: true,
    isOutsideDomain: (_, risk) => Number.isNaN(risk),
    getDefaultStart: () => start,
  };
}
