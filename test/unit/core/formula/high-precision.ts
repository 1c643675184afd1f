import DecimalBase from 'decimal.js';
import * as fc from 'fast-check';

// Random formulas, each as text and as a function in 40-digit arithmetic that shares no code with the product.

export const Decimal = DecimalBase.clone({ precision: 40 });

const createLeaf = (text, evaluate) => ({ text, evaluate });
const createConstant = (value) => createLeaf(String(value), () => new Decimal(value));
const residual = createLeaf('(y - h)', (h, y) => y.minus(h));

const UNARY_FORMS = [
  [(a) => `abs(${a})`, (x) => x.abs()],
  [(a) => `(${a})^2`, (x) => x.times(x)],
  [(a) => `(${a})^3`, (x) => x.pow(3)],
  [(a) => `(-${a})`, (x) => x.neg()],
  [(a) => `sqrt(abs(${a}))`, (x) => x.abs().sqrt()],
  [(a) => `exp(-(${a})^2)`, (x) => x.times(x).neg().exp()],
  [(a) => `log(1 + (${a})^2)`, (x) => x.times(x).plus(1).ln()],
  [(a) => `log(1 + exp(${a}))`, (x) => Decimal.max(x, 0).plus(x.abs().neg().exp().plus(1).ln())],
  [(a) => `((${a})^2 / (3 + (${a})^2))`, (x) => x.times(x).div(x.times(x).plus(3))],
  [(a) => `(1 / (1 + exp(${a})))`, (x) => new Decimal(1).div(x.exp().plus(1))],
  [(a) => `cos(${a})`, (x) => x.cos()],
];

const BINARY_FORMS = [
  [(a, b) => `(${a} + ${b})`, (a, b) => a.plus(b)],
  [(a, b) => `(${a} - ${b})`, (a, b) => a.minus(b)],
  [(a, b) => `(${a} * ${b})`, (a, b) => a.times(b)],
  [(a, b) => `(${a} / (1 + abs(${b})))`, (a, b) => a.div(b.abs().plus(1))],
  [(a, b) => `min(${a}, ${b})`, (a, b) => Decimal.min(a, b)],
  [(a, b) => `max(${a}, ${b})`, (a, b) => Decimal.max(a, b)],
];

const applyForm = ([[format, compute], ...operands]) =>
  createLeaf(format(...operands.map(({ text }) => text)), (h, y) =>
    compute(...operands.map(({ evaluate }) => evaluate(h, y))),
  );

export const { formula: arbitraryFormula } = fc.letrec((tie) => ({
  formula: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      residual,
      residual,
      createLeaf('h', (h) => h),
      createLeaf('y', (_, y) => y),
      createConstant(0.5),
      createConstant(3),
    ),
    { weight: 3, arbitrary: fc.tuple(fc.constantFrom(...UNARY_FORMS), tie('formula')).map(applyForm) },
    { weight: 3, arbitrary: fc.tuple(fc.constantFrom(...BINARY_FORMS), tie('formula'), tie('formula')).map(applyForm) },
  ),
}));
