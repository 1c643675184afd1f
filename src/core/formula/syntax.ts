import type { Span } from '../../common/refusal.ts';
import type { BinaryName, UnaryName } from './operations.ts';

/** A parsed formula. Each node knows the text it came from. */
export type Expression = Span &
  (
    | { readonly kind: 'number'; readonly value: number }
    /** A quoted name, written in backticks, is never a constant or a function. */
    | { readonly kind: 'name'; readonly name: string; readonly isQuoted?: boolean }
    /** Only `parseRowExpression` produces strings. */
    | { readonly kind: 'string'; readonly value: string }
    | { readonly kind: 'unary'; readonly operation: UnaryName; readonly operand: Expression }
    | { readonly kind: 'binary'; readonly operation: BinaryName; readonly left: Expression; readonly right: Expression }
    | { readonly kind: 'choice'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  );

export type Name = Extract<Expression, { kind: 'name' }>;

export const CONSTANTS = new Map([
  ['e', Math.E],
  ['pi', Math.PI],
  ['inf', Infinity],
]);

export const GREEK_LETTERS = new Set(
  'alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega'.split(' '),
);

export function getConstantValue({ name, isQuoted }: Name): number | undefined {
  return isQuoted ? undefined : CONSTANTS.get(name);
}

export function getOperands(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'unary':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'choice':
      return [expression.test, expression.yes, expression.no];
    default:
      return [];
  }
}

/** Every node, operands before what uses them. */
export function listNodes(expression: Expression, nodes: Expression[] = []): Expression[] {
  for (const operand of getOperands(expression)) listNodes(operand, nodes);
  nodes.push(expression);
  return nodes;
}

/** The expression with `transform` applied to each direct operand. */
export function mapOperands(node: Expression, transform: (operand: Expression) => Expression): Expression {
  switch (node.kind) {
    case 'unary':
      return { ...node, operand: transform(node.operand) };
    case 'binary':
      return { ...node, left: transform(node.left), right: transform(node.right) };
    case 'choice':
      return { ...node, test: transform(node.test), yes: transform(node.yes), no: transform(node.no) };
    default:
      return node;
  }
}

export function renameVariable(node: Expression, from: string, to: string): Expression {
  if (node.kind === 'name') return node.name === from ? { ...node, name: to } : node;
  return mapOperands(node, (operand) => renameVariable(operand, from, to));
}

export function usesName(expression: Expression, name: string): boolean {
  return expression.kind === 'name'
    ? expression.name === name
    : getOperands(expression).some((operand) => usesName(operand, name));
}

/** The first use of each name that is not a constant. */
export function findVariables(expression: Expression): Name[] {
  const names = listNodes(expression).filter(
    (node): node is Name => node.kind === 'name' && getConstantValue(node) === undefined,
  );
  return names.filter(({ name }, index) => names.findIndex((other) => other.name === name) === index);
}

export function createNumber(value: number, { start, end }: Span): Expression {
  return { kind: 'number', value, start, end };
}

export function createUnary(operation: UnaryName, operand: Expression): Expression {
  return { kind: 'unary', operation, operand, start: operand.start, end: operand.end };
}

export function createBinary(operation: BinaryName, left: Expression, right: Expression): Expression {
  return { kind: 'binary', operation, left, right, start: left.start, end: right.end };
}

export function isSum(node: Expression): boolean {
  return node.kind === 'binary' && (node.operation === '+' || node.operation === '-');
}

/** A key that is equal for expressions of the same structure, wherever they stand in the text. */
export function serializeExpression(node: Expression): string {
  if (node.kind === 'name') return node.name;
  if (node.kind === 'number' || node.kind === 'string') return String(node.value);
  return `${node.kind === 'choice' ? '?' : node.operation}(${getOperands(node).map(serializeExpression).join()})`;
}
