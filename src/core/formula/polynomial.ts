// Rewrites sums such as y² − 2yh + h² in terms of y − h. As typed they cancel wherever y is large.
import type { Span } from '../../common/refusal.ts';
import { isNearlyEqual } from '../../numeric/rounding.ts';
import { createBinary, createNumber, createUnary, getOperands, isSum, mapOperands, type Expression } from './syntax.ts';

const MAX_DEGREE = 8;

/** The coefficient of yⁱ·hʲ is at index i·STRIDE + j. */
type Polynomial = ReadonlyMap<number, number>;
const STRIDE = 2 * MAX_DEGREE + 1;
const RESIDUAL: Polynomial = new Map([
  [STRIDE, 1],
  [1, -1],
]);

interface Term {
  readonly sign: number;
  readonly node: Expression;
}

function createConstant(value: number): Polynomial {
  return new Map([[0, value]]);
}

/** a + factor·b. */
function addPolynomials(a: Polynomial, b: Polynomial, factor: number): Polynomial {
  const sum = new Map(a);
  for (const [index, coefficient] of b) sum.set(index, (sum.get(index) ?? 0) + factor * coefficient);
  return sum;
}

function multiplyPolynomials(a: Polynomial, b: Polynomial): Polynomial {
  let product: Polynomial = new Map();
  for (const [offset, factor] of a)
    product = addPolynomials(product, new Map([...b].map(([index, value]) => [index + offset, value])), factor);
  return product;
}

function getDegree(polynomial: Polynomial): number {
  return Math.max(0, ...polynomial.keys().map((index) => Math.floor(index / STRIDE) + (index % STRIDE)));
}

function raisePolynomial(base: Polynomial, exponent: number): Polynomial | undefined {
  if (!Number.isInteger(exponent) || exponent < 0 || exponent * Math.max(getDegree(base), 1) > MAX_DEGREE)
    return undefined;
  return exponent === 0 ? createConstant(1) : multiplyPolynomials(base, raisePolynomial(base, exponent - 1)!);
}

function toPolynomial(node: Expression): Polynomial | undefined {
  if (node.kind === 'number') return Number.isFinite(node.value) ? createConstant(node.value) : undefined;
  if (node.kind === 'name') return new Map([[node.name === 'h' ? 1 : STRIDE, 1]]);
  const operation = node.kind === 'unary' || node.kind === 'binary' ? node.operation : '';
  if (!['negate', 'square', '+', '-', '*', '/', '^'].includes(operation)) return undefined;
  const operands = getOperands(node).map(toPolynomial);
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  const [a, b] = operands;
  if (operation === 'negate') return addPolynomials(new Map(), a, -1);
  if (operation === 'square') return raisePolynomial(a, 2);
  if (operation === '+' || operation === '-') return addPolynomials(a, b, operation === '+' ? 1 : -1);
  if (operation === '*') return getDegree(a) + getDegree(b) <= MAX_DEGREE ? multiplyPolynomials(a, b) : undefined;
  if (getDegree(b) > 0) return undefined;
  return operation === '/' ? addPolynomials(new Map(), a, 1 / b.get(0)!) : raisePolynomial(a, b.get(0)!);
}

/** The coefficients of 1, r, r², … where the polynomial is a function of r = y − h alone. */
function toResidualCoefficients(polynomial: Polynomial): number[] | undefined {
  const coefficients = Array.from(
    { length: getDegree(polynomial) + 1 },
    (_, degree) => polynomial.get(degree * STRIDE) ?? 0,
  );
  const expansion = coefficients.reduce<Polynomial>(
    (sum, coefficient, degree) => addPolynomials(sum, raisePolynomial(RESIDUAL, degree)!, coefficient),
    new Map(),
  );
  const isEqual = [...polynomial.keys(), ...expansion.keys()].every((index) =>
    isNearlyEqual(polynomial.get(index) ?? 0, expansion.get(index) ?? 0, 1e-15),
  );
  return isEqual ? coefficients : undefined;
}

/** k, if `node` is k·(y − h)²; otherwise NaN. */
export function matchSquaredResidual(node: Expression): number {
  const polynomial = toPolynomial(node);
  const coefficients = polynomial && toResidualCoefficients(polynomial);
  return coefficients?.length === 3 && coefficients[0] === 0 && coefficients[1] === 0 ? coefficients[2] : NaN;
}

function listTerms(node: Expression, sign: number): Term[] {
  if (node.kind === 'unary' && node.operation === 'negate') return listTerms(node.operand, -sign);
  if (node.kind !== 'binary' || !isSum(node)) return [{ sign, node }];
  return [...listTerms(node.left, sign), ...listTerms(node.right, node.operation === '+' ? sign : -sign)];
}

function createResidualTerms(coefficients: readonly number[], span: Span): Term[] {
  const residual = createBinary('-', { ...span, kind: 'name', name: 'y' }, { ...span, kind: 'name', name: 'h' });
  return coefficients.flatMap((coefficient, degree) => {
    const power = degree === 1 ? residual : createBinary('^', residual, createNumber(degree, span));
    const factor = createNumber(Math.abs(coefficient), span);
    const node = degree === 0 ? factor : Math.abs(coefficient) === 1 ? power : createBinary('*', factor, power);
    return coefficient === 0 ? [] : [{ sign: Math.sign(coefficient), node }];
  });
}

/** `node` must be simplified, and the result needs simplifying again. */
export function collectResidualTerms(node: Expression): Expression {
  if (!isSum(node)) return mapOperands(node, collectResidualTerms);
  const otherTerms: Term[] = [];
  let expanded: Polynomial = new Map();
  for (const term of listTerms(node, 1)) {
    const polynomial = toPolynomial(term.node);
    if (polynomial && !toResidualCoefficients(polynomial)) expanded = addPolynomials(expanded, polynomial, term.sign);
    else otherTerms.push(term);
  }
  const coefficients = getDegree(expanded) > 0 ? toResidualCoefficients(expanded) : undefined;
  if (!coefficients?.some((coefficient) => coefficient !== 0)) return mapSummands(node);
  const [first, ...rest] = [
    ...createResidualTerms(coefficients, { start: node.start, end: node.end }),
    ...otherTerms.map((term) => ({ ...term, node: collectResidualTerms(term.node) })),
  ];
  return rest.reduce(
    (sum, term) => createBinary(term.sign > 0 ? '+' : '-', sum, term.node),
    first.sign > 0 ? first.node : createUnary('negate', first.node),
  );
}

/** Rewrites inside each term of a sum, without analyzing its partial sums again. */
function mapSummands(node: Expression): Expression {
  return isSum(node) ? mapOperands(node, mapSummands) : collectResidualTerms(node);
}
