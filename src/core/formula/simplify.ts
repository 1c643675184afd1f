import { BINARY_OPERATIONS, UNARY_OPERATIONS, type BinaryName, type UnaryName } from './operations.ts';
import {
  createBinary,
  createNumber,
  createUnary,
  getConstantValue,
  mapOperands,
  serializeExpression,
  usesName,
  type Expression,
} from './syntax.ts';

function isNumber(node: Expression, value: number): boolean {
  return node.kind === 'number' && node.value === value;
}

/** The operand of `node`, if that applies `operation`. */
export function matchUnary(node: Expression, operation: UnaryName): Expression | undefined {
  return node.kind === 'unary' && node.operation === operation ? node.operand : undefined;
}

/** x, if `node` is 1 + x or x + 1. */
function matchOnePlus(node: Expression): Expression | undefined {
  if (node.kind !== 'binary' || node.operation !== '+') return undefined;
  return isNumber(node.left, 1) ? node.right : isNumber(node.right, 1) ? node.left : undefined;
}

/** The logarithm of a sum of positive multiples of exponentials, in a form that cannot overflow. */
function matchLogSumExp(node: Expression): Expression | undefined {
  if (node.kind === 'number') return node.value > 0 ? createNumber(Math.log(node.value), node) : undefined;
  if (node.kind === 'unary' && node.operation === 'sigmoid')
    return createUnary('negate', createBinary('logAddExp', createNumber(0, node), createUnary('negate', node.operand)));
  if (node.kind !== 'binary') return matchUnary(node, 'exp');
  const operation = ({ '+': 'logAddExp', '*': '+', '/': '-' } as Partial<Record<BinaryName, BinaryName>>)[
    node.operation
  ];
  const left = operation && matchLogSumExp(node.left);
  const right = left && matchLogSumExp(node.right);
  return right && createBinary(operation, left, right);
}

/** Splits a term into a constant factor and the rest. */
function splitFactor(node: Expression): [factor: number, rest: Expression] {
  const negated = matchUnary(node, 'negate');
  if (negated) return [-1, negated];
  if (node.kind !== 'binary') return [1, node];
  if (node.operation === '*' && node.left.kind === 'number') return [node.left.value, node.right];
  return node.operation === '/' && node.right.kind === 'number' ? [1 / node.right.value, node.left] : [1, node];
}

/** a·u / (c + b·u) for a square or absolute value u. As a quotient, its derivative cancels and its bounds are loose. */
function matchSaturation(numerator: Expression, denominator: Expression): Expression | undefined {
  if (denominator.kind !== 'binary' || denominator.operation !== '+') return undefined;
  const { left, right } = denominator;
  const [constant, term] = left.kind === 'number' ? [left, right] : [right, left];
  const [[a, base], [b, otherBase]] = [splitFactor(numerator), splitFactor(term)];
  const isNonNegative = matchUnary(base, 'square') ?? matchUnary(base, 'abs');
  if (constant.kind !== 'number' || !(constant.value > 0 && b > 0) || !isNonNegative) return undefined;
  if (serializeExpression(base) !== serializeExpression(otherBase)) return undefined;
  const saturation = createUnary('saturate', createBinary('/', term, constant));
  return a === b ? saturation : createBinary('*', createNumber(a / b, numerator), saturation);
}

function rewriteUnary(node: Extract<Expression, { kind: 'unary' }>): Expression {
  const { operation, operand } = node;
  const rewriteOperand = (from: UnaryName, to: UnaryName): Expression | undefined => {
    const inner = matchUnary(operand, from);
    return inner && createUnary(to, inner);
  };
  if (operation === 'sqrt') return rewriteOperand('square', 'abs') ?? node;
  if (operation === 'square') return rewriteOperand('abs', 'square') ?? node;
  if (operation === 'log1p') return matchLogSumExp(createBinary('+', createNumber(1, node), operand)) ?? node;
  if (operation !== 'log' && operation !== 'ln') return node;
  const increment = matchOnePlus(operand);
  return (
    rewriteOperand('cosh', 'logCosh') ?? matchLogSumExp(operand) ?? (increment ? createUnary('log1p', increment) : node)
  );
}

function rewriteBinary(node: Extract<Expression, { kind: 'binary' }>): Expression {
  const { operation, left, right } = node;
  if (operation === '^') {
    if (isNumber(right, 2)) return rewriteUnary({ ...node, kind: 'unary', operation: 'square', operand: left });
    if (isNumber(left, Math.E)) return createUnary('exp', right);
    // A negative base has powers at integer exponents only, and isolated points are no part of a curve in h.
    const needsGuard = usesName(right, 'h') && !matchUnary(left, 'ifNotNegative');
    return needsGuard ? { ...node, left: createUnary('ifNotNegative', left) } : node;
  }
  if (operation === '*' && serializeExpression(left) === serializeExpression(right)) return createUnary('square', left);
  if (operation === '-' && isNumber(left, 1)) {
    const [exponent, logit] = [matchUnary(right, 'exp'), matchUnary(right, 'sigmoid')];
    if (logit) return createUnary('sigmoid', createUnary('negate', logit));
    return exponent ? createUnary('negate', createUnary('expm1', exponent)) : node;
  }
  const increment = operation === '/' ? matchOnePlus(right) : undefined;
  const exponent = increment && matchUnary(increment, 'exp');
  if (!exponent) return (operation === '/' ? matchSaturation(left, right) : undefined) ?? node;
  const logistic = createUnary('sigmoid', createUnary('negate', exponent));
  return isNumber(left, 1) ? logistic : createBinary('*', left, logistic);
}

/**
 * Substitutes constants and `values`, folds what then needs no variable, and rewrites forms that overflow or cancel,
 * such as 1 − exp(x) and log(1 + exp(x)).
 */
export function simplify(source: Expression, values: ReadonlyMap<string, number> = new Map()): Expression {
  const node = mapOperands(source, (operand) => simplify(operand, values));
  if (node.kind === 'name') {
    const value = getConstantValue(node) ?? values.get(node.name);
    return value === undefined ? node : createNumber(value, node);
  }
  if (node.kind === 'unary') {
    const { operation, operand } = node;
    return operand.kind === 'number'
      ? createNumber(UNARY_OPERATIONS[operation].value(operand.value), node)
      : rewriteUnary(node);
  }
  if (node.kind !== 'binary') return node;
  const { operation, left, right } = node;
  return left.kind === 'number' && right.kind === 'number'
    ? createNumber(BINARY_OPERATIONS[operation].value(left.value, right.value), node)
    : rewriteBinary(node);
}
