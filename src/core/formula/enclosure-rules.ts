// For each function of one argument: enclosures of its value and of its first two derivatives on an interval.
import { logCosh, saturate, sigmoid } from '../../numeric/elementary.ts';
import {
  addIntervals,
  containsZero,
  encloseAbs,
  encloseMonotone,
  enclosePower,
  encloseSinusoid,
  intersectIntervals,
  invertInterval,
  isZeroInterval,
  mayContainPhase,
  multiplyIntervals,
  negateInterval,
  NON_NEGATIVE_REALS,
  ONE_INTERVAL,
  REAL_LINE,
  scaleInterval,
  squareInterval,
  subtractIntervals,
  ZERO_INTERVAL,
} from '../../numeric/interval-arithmetic.ts';
import { createPointInterval, type Interval } from '../../numeric/interval.ts';
import type { UnaryName } from './operations.ts';

/** Ordered from most to least regular. `singular` means that the function may be undefined or have a pole. */
export const REGULARITY = { smooth: 0, corner: 1, jump: 2, singular: 3 } as const;

/**
 * Bounds on a function and its first two derivatives, wherever the function is defined on a closed interval. At a
 * corner, `derivative` contains both one-sided derivatives and `curvature` is infinite with the corner's sign.
 */
export interface Enclosure {
  readonly value: Interval;
  readonly derivative: Interval;
  readonly curvature: Interval;
  readonly regularity: number;
}

/** Undefined where the function is defined nowhere on the interval. */
export type EnclosureRule = (x: Interval) => Enclosure | undefined;

const UNIT_RANGE: Interval = { low: -1, high: 1 };

export function createEnclosure(
  value: Interval,
  derivative = ZERO_INTERVAL,
  curvature = ZERO_INTERVAL,
  regularity: number = REGULARITY.smooth,
): Enclosure {
  return { value, derivative, curvature, regularity };
}

/** Applies `rule` to the part of the argument in `domain`. An argument that only touches an end gets `endRegularity`. */
function restrictDomain(domain: Interval, endRegularity: number, rule: (x: Interval) => Enclosure): EnclosureRule {
  return (x) => {
    if (x.high < domain.low || x.low > domain.high) return undefined;
    if (x.low > domain.low && (x.high < domain.high || domain.high === Infinity)) return rule(x);
    const isInside = x.low >= domain.low && x.high <= domain.high;
    return { ...rule(intersectIntervals(x, domain)), regularity: isInside ? endRegularity : REGULARITY.singular };
  };
}

export function createPowerRule(exponent: number): EnclosureRule {
  const rule = (x: Interval): Enclosure =>
    createEnclosure(
      enclosePower(x, exponent),
      scaleInterval(exponent, enclosePower(x, exponent - 1)),
      scaleInterval(exponent * (exponent - 1), enclosePower(x, exponent - 2)),
      exponent < 0 && containsZero(x) ? REGULARITY.singular : REGULARITY.smooth,
    );
  if (Number.isInteger(exponent)) return rule;
  return restrictDomain(NON_NEGATIVE_REALS, exponent < 0 ? REGULARITY.singular : REGULARITY.corner, rule);
}

/** The rule of `f`(x) = log(x + `shift`) / log(`base`). */
function createLogarithmRule(f: (x: number) => number, base: number, shift = 0): EnclosureRule {
  return restrictDomain({ low: -shift, high: Infinity }, REGULARITY.singular, (x) => {
    const inverse = invertInterval(addIntervals(x, createPointInterval(shift)));
    const derivative = scaleInterval(1 / Math.log(base), inverse);
    return createEnclosure(encloseMonotone(f, x), derivative, negateInterval(multiplyIntervals(derivative, inverse)));
  });
}

/** The rule of a non-decreasing step function, whose jumps are at the x for which `hasJump` holds. */
function createStepRule(f: (x: number) => number, hasJump: (x: Interval) => boolean): EnclosureRule {
  return (x) => {
    const regularity = hasJump(x) ? REGULARITY.jump : REGULARITY.smooth;
    return createEnclosure({ low: f(x.low), high: f(x.high) }, ZERO_INTERVAL, ZERO_INTERVAL, regularity);
  };
}

/** The rule of asin (`sign` 1) or acos (`sign` −1). */
function createArcsineRule(f: (x: number) => number, sign: number): EnclosureRule {
  return restrictDomain(UNIT_RANGE, REGULARITY.corner, (x) => {
    const derivative = scaleInterval(sign, enclosePower(subtractIntervals(ONE_INTERVAL, squareInterval(x)), -0.5));
    return createEnclosure(encloseMonotone(f, x), derivative, multiplyIntervals(x, enclosePower(derivative, 3)));
  });
}

const containsInteger = ({ low, high }: Interval): boolean => Math.ceil(low) <= high;
const encloseExp = (x: Interval): Interval => encloseMonotone(Math.exp, x, NON_NEGATIVE_REALS);
const encloseSin = (x: Interval): Interval => encloseSinusoid(Math.sin, Math.PI / 2, x);
const encloseCos = (x: Interval): Interval => encloseSinusoid(Math.cos, 0, x);
const encloseCosh = (x: Interval): Interval => encloseMonotone(Math.cosh, encloseAbs(x), { low: 1, high: Infinity });
const encloseTanh = (x: Interval): Interval => encloseMonotone(Math.tanh, x, UNIT_RANGE);
const encloseSquaredSech = (x: Interval): Interval => squareInterval(invertInterval(encloseCosh(x)));
const addOneToSquare = (x: Interval): Interval => addIntervals(ONE_INTERVAL, squareInterval(x));
export const encloseSigmoid = (x: Interval): Interval => encloseMonotone(sigmoid, x, { low: 0, high: 1 });
const TWO_INTERVAL = createPointInterval(2);
const MINUS_ONE_INTERVAL = createPointInterval(-1);

export const ENCLOSURE_RULES: Record<UnaryName, EnclosureRule> = {
  negate: (x) => createEnclosure(negateInterval(x), MINUS_ONE_INTERVAL),
  square: (x) => createEnclosure(squareInterval(x), addIntervals(x, x), TWO_INTERVAL),
  abs: (x) =>
    containsZero(x)
      ? createEnclosure(encloseAbs(x), UNIT_RANGE, NON_NEGATIVE_REALS, REGULARITY.corner)
      : createEnclosure(encloseAbs(x), x.low > 0 ? ONE_INTERVAL : MINUS_ONE_INTERVAL),
  ifNotNegative: restrictDomain(NON_NEGATIVE_REALS, REGULARITY.corner, (x) => createEnclosure(x, ONE_INTERVAL)),
  sqrt: createPowerRule(0.5),
  cbrt: (x) => {
    const root = encloseMonotone(Math.cbrt, x);
    const derivative = scaleInterval(1 / 3, enclosePower(root, -2));
    if (containsZero(x)) return createEnclosure(root, derivative, REAL_LINE, REGULARITY.corner);
    return createEnclosure(root, derivative, scaleInterval(-2 / 9, enclosePower(root, -5)));
  },
  exp: (x) => {
    const value = encloseExp(x);
    return createEnclosure(value, value, value);
  },
  expm1: (x) => {
    const derivative = encloseExp(x);
    return createEnclosure(encloseMonotone(Math.expm1, x, { low: -1, high: Infinity }), derivative, derivative);
  },
  log: createLogarithmRule(Math.log, Math.E),
  ln: createLogarithmRule(Math.log, Math.E),
  log2: createLogarithmRule(Math.log2, 2),
  log10: createLogarithmRule(Math.log10, 10),
  log1p: createLogarithmRule(Math.log1p, Math.E, 1),
  sin: (x) => {
    const value = encloseSin(x);
    return createEnclosure(value, encloseCos(x), negateInterval(value));
  },
  cos: (x) => {
    const value = encloseCos(x);
    return createEnclosure(value, negateInterval(encloseSin(x)), negateInterval(value));
  },
  tan: (x) => {
    const hasPole = mayContainPhase(x, Math.PI / 2, Math.PI);
    if (hasPole) return createEnclosure(REAL_LINE, REAL_LINE, REAL_LINE, REGULARITY.singular);
    const value = encloseMonotone(Math.tan, x);
    const derivative = addOneToSquare(value);
    return createEnclosure(value, derivative, scaleInterval(2, multiplyIntervals(value, derivative)));
  },
  asin: createArcsineRule(Math.asin, 1),
  acos: createArcsineRule(Math.acos, -1),
  atan: (x) => {
    const derivative = invertInterval(addOneToSquare(x));
    const curvature = scaleInterval(-2, multiplyIntervals(x, squareInterval(derivative)));
    return createEnclosure(encloseMonotone(Math.atan, x), derivative, curvature);
  },
  sinh: (x) => {
    const value = encloseMonotone(Math.sinh, x);
    return createEnclosure(value, encloseCosh(x), value);
  },
  cosh: (x) => {
    const value = encloseCosh(x);
    return createEnclosure(value, encloseMonotone(Math.sinh, x), value);
  },
  tanh: (x) => {
    const [value, derivative] = [encloseTanh(x), encloseSquaredSech(x)];
    return createEnclosure(value, derivative, scaleInterval(-2, multiplyIntervals(value, derivative)));
  },
  asinh: (x) => {
    const derivative = enclosePower(addOneToSquare(x), -0.5);
    const curvature = negateInterval(multiplyIntervals(x, enclosePower(derivative, 3)));
    return createEnclosure(encloseMonotone(Math.asinh, x), derivative, curvature);
  },
  logCosh: (x) =>
    createEnclosure(encloseMonotone(logCosh, encloseAbs(x), NON_NEGATIVE_REALS), encloseTanh(x), encloseSquaredSech(x)),
  // `simplify` applies this to non-negative arguments only.
  saturate: (x) => {
    const inverse = invertInterval(addIntervals(ONE_INTERVAL, x));
    const derivative = squareInterval(inverse);
    const value = encloseMonotone(saturate, x, { low: 0, high: 1 });
    return createEnclosure(value, derivative, scaleInterval(-2, multiplyIntervals(derivative, inverse)));
  },
  sigmoid: (x) => {
    const half = scaleInterval(0.5, x);
    const derivative = scaleInterval(0.25, encloseSquaredSech(half));
    return createEnclosure(
      encloseSigmoid(x),
      derivative,
      negateInterval(multiplyIntervals(derivative, encloseTanh(half))),
    );
  },
  sign: createStepRule(Math.sign, containsZero),
  floor: createStepRule(Math.floor, containsInteger),
  ceil: createStepRule(Math.ceil, containsInteger),
  round: createStepRule(Math.round, (x) => containsInteger(addIntervals(x, createPointInterval(0.5)))),
  not: (x) => {
    const value = { low: Number(isZeroInterval(x)), high: Number(containsZero(x)) };
    return createEnclosure(value, ZERO_INTERVAL, ZERO_INTERVAL, containsZero(x) ? REGULARITY.jump : REGULARITY.smooth);
  },
};
