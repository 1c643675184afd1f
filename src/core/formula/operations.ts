import { logAddExp, logCosh, multiplyAbsorbing, saturate, sigmoid } from '../../numeric/elementary.ts';

/** `corner`: the derivative may jump where the operand is 0, or the two operands meet. `step`: the value is constant between jumps. */
type Irregularity = 'corner' | 'step';

export interface Unary {
  readonly value: (x: number) => number;
  readonly derivative: (x: number, result: number) => number;
  readonly breaks?: Irregularity;
}

export interface Binary {
  readonly value: (a: number, b: number) => number;
  /** The derivative of the result, from the operands and their derivatives. */
  readonly derivative: (a: number, b: number, da: number, db: number, result: number) => number;
  readonly breaks?: Irregularity;
}

const createStep = (value: (x: number) => number): Unary => ({ value, derivative: () => 0, breaks: 'step' });
const createLogarithm = (value: (x: number) => number, base: number): Unary => ({
  value,
  derivative: (x) => 1 / (x * Math.log(base)),
  breaks: 'corner',
});

/** What may be called by name with one argument. */
export const FUNCTIONS = {
  abs: { value: Math.abs, derivative: Math.sign, breaks: 'corner' },
  sqrt: { value: Math.sqrt, derivative: (_, root) => 0.5 / root, breaks: 'corner' },
  cbrt: { value: Math.cbrt, derivative: (_, root) => 1 / (3 * root * root), breaks: 'corner' },
  exp: { value: Math.exp, derivative: (_, result) => result },
  expm1: { value: Math.expm1, derivative: Math.exp },
  log: createLogarithm(Math.log, Math.E),
  ln: createLogarithm(Math.log, Math.E),
  log2: createLogarithm(Math.log2, 2),
  log10: createLogarithm(Math.log10, 10),
  log1p: { value: Math.log1p, derivative: (x) => 1 / (1 + x) },
  sin: { value: Math.sin, derivative: Math.cos },
  cos: { value: Math.cos, derivative: (x) => -Math.sin(x) },
  tan: { value: Math.tan, derivative: (_, tangent) => 1 + tangent * tangent },
  asin: { value: Math.asin, derivative: (x) => 1 / Math.sqrt(1 - x * x) },
  acos: { value: Math.acos, derivative: (x) => -1 / Math.sqrt(1 - x * x) },
  atan: { value: Math.atan, derivative: (x) => 1 / (1 + x * x) },
  sinh: { value: Math.sinh, derivative: Math.cosh },
  cosh: { value: Math.cosh, derivative: Math.sinh },
  tanh: { value: Math.tanh, derivative: (x) => 1 / Math.cosh(x) ** 2 },
  asinh: { value: Math.asinh, derivative: (x) => 1 / Math.hypot(1, x) },
  sign: createStep(Math.sign),
  floor: createStep(Math.floor),
  ceil: createStep(Math.ceil),
  round: createStep(Math.round),
} satisfies Record<string, Unary>;

const INTERNAL_FUNCTIONS = {
  negate: { value: (x) => -x, derivative: () => -1 },
  not: createStep((x) => (Number.isNaN(x) ? NaN : Number(x === 0))),
  square: { value: (x) => x * x, derivative: (x) => 2 * x },
  ifNotNegative: { value: (x) => (x < 0 ? NaN : x), derivative: () => 1 },
  saturate: { value: saturate, derivative: (x) => 1 / (1 + x) / (1 + x) },
  sigmoid: { value: sigmoid, derivative: (x, result) => result * sigmoid(-x) },
  logCosh: { value: logCosh, derivative: Math.tanh },
} satisfies Record<string, Unary>;

export type UnaryName = keyof typeof FUNCTIONS | keyof typeof INTERNAL_FUNCTIONS;
export const UNARY_OPERATIONS: Record<UnaryName, Unary> = { ...FUNCTIONS, ...INTERNAL_FUNCTIONS };

const createPredicate = (predicate: (a: number, b: number) => boolean): Binary => ({
  value: (a, b) => (Number.isNaN(a) || Number.isNaN(b) ? NaN : Number(predicate(a, b))),
  derivative: () => 0,
  breaks: 'step',
});

export const COMPARISONS = {
  '<': createPredicate((a, b) => a < b),
  '<=': createPredicate((a, b) => a <= b),
  '>': createPredicate((a, b) => a > b),
  '>=': createPredicate((a, b) => a >= b),
  '==': createPredicate((a, b) => a === b),
  '!=': createPredicate((a, b) => a !== b),
};

const OTHER_BINARIES = {
  '+': { value: (a, b) => a + b, derivative: (_a, _b, da, db) => da + db },
  '-': { value: (a, b) => a - b, derivative: (_a, _b, da, db) => da - db },
  '*': {
    value: (a, b) => a * b,
    derivative: (a, b, da, db) =>
      (a === 0 && da === 0) || (b === 0 && db === 0) ? 0 : multiplyAbsorbing(da, b) + multiplyAbsorbing(db, a),
  },
  '/': { value: (a, b) => a / b, derivative: (_a, b, da, db, quotient) => (da - multiplyAbsorbing(db, quotient)) / b },
  '^': {
    value: (a, b) => a ** b,
    derivative: (a, b, da, db, power) =>
      (da === 0 ? 0 : da * multiplyAbsorbing(b, a ** (b - 1))) +
      (db === 0 ? 0 : db * multiplyAbsorbing(power, Math.log(a))),
  },
  min: {
    value: Math.min,
    derivative: (a, b, da, db) => (a === b ? Math.min(da, db) : a < b ? da : db),
    breaks: 'corner',
  },
  max: {
    value: Math.max,
    derivative: (a, b, da, db) => (a === b ? Math.max(da, db) : a > b ? da : db),
    breaks: 'corner',
  },
  logAddExp: { value: logAddExp, derivative: (a, b, da, db) => da * sigmoid(a - b) + db * sigmoid(b - a) },
  '&&': createPredicate((a, b) => a !== 0 && b !== 0),
  '||': createPredicate((a, b) => a !== 0 || b !== 0),
} satisfies Record<string, Binary>;

export type BinaryName = keyof typeof COMPARISONS | keyof typeof OTHER_BINARIES;
export const BINARY_OPERATIONS: Record<BinaryName, Binary> = { ...COMPARISONS, ...OTHER_BINARIES };

/** Every name that can be called. */
export const FUNCTION_NAMES = [...Object.keys(FUNCTIONS), 'min', 'max', 'pow'];
