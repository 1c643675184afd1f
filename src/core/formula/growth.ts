// Far from 0, plain interval arithmetic gives ∞ − ∞ for a polynomial and ∞ / ∞ for a ratio. Factoring a power of |h|
// out of every term avoids both.
import {
  computeHull,
  containsZero,
  encloseAbs,
  enclosePower,
  isZeroInterval,
  multiplyIntervals,
  REAL_LINE,
} from '../../numeric/interval-arithmetic.ts';
import { createPointInterval, type Interval } from '../../numeric/interval.ts';
import { createEnclosure, createPowerRule, ENCLOSURE_RULES, type Enclosure } from './enclosure-rules.ts';
import { BINARY_ENCLOSURE_RULES, compileEnclosure } from './enclosure.ts';
import { BINARY_OPERATIONS, type BinaryName, type UnaryName } from './operations.ts';
import type { Expression } from './syntax.ts';

/** The set of values `coefficient` × |h|^`exponent`. */
interface Monomial {
  readonly exponent: number;
  readonly coefficient: Interval;
}

const POWER_EXPONENTS: Partial<Record<UnaryName, number>> = { square: 2, sqrt: 0.5 };

/** Encloses the value of a simplified expression on an interval `h` that excludes 0. */
export function encloseByGrowth(expression: Expression, h: Interval, y: Interval): Interval {
  const distance = encloseAbs(h);
  const rescale = ({ exponent, coefficient }: Monomial, newExponent: number): Interval =>
    multiplyIntervals(coefficient, enclosePower(distance, exponent - newExponent));
  const toEnclosure = (term: Monomial): Enclosure => createEnclosure(rescale(term, 0));
  const toMonomial = (enclosure: Enclosure | undefined, exponent = 0): Monomial => ({
    exponent,
    coefficient: enclosure?.value ?? REAL_LINE,
  });
  const raise = ({ exponent, coefficient }: Monomial, power: number): Monomial =>
    toMonomial(createPowerRule(power)(coefficient), exponent * power);

  function visitBinary(operation: BinaryName, a: Monomial, b: Monomial): Monomial {
    const rule = BINARY_ENCLOSURE_RULES[operation];
    if (operation === '*' || operation === '/') {
      const exponent = operation === '*' ? a.exponent + b.exponent : a.exponent - b.exponent;
      return toMonomial(rule(createEnclosure(a.coefficient), createEnclosure(b.coefficient)), exponent);
    }
    if (operation === '^' && b.exponent === 0 && b.coefficient.high - b.coefficient.low === 0)
      return raise(a, b.coefficient.low);
    if (operation === '^' || operation === 'logAddExp') return toMonomial(rule(toEnclosure(a), toEnclosure(b)));
    // Sums, min and max are homogeneous of degree 1; comparisons and logic of degree 0.
    const exponent = Math.max(a.exponent, b.exponent);
    const result = rule(createEnclosure(rescale(a, exponent)), createEnclosure(rescale(b, exponent)));
    return toMonomial(result, BINARY_OPERATIONS[operation].breaks === 'step' ? 0 : exponent);
  }

  function visit(node: Expression): Monomial {
    switch (node.kind) {
      case 'number':
      case 'string':
        return toMonomial(compileEnclosure(node)(h, y));
      case 'name':
        return node.name === 'h'
          ? { exponent: 1, coefficient: createPointInterval(Math.sign(h.low)) }
          : { exponent: 0, coefficient: y };
      case 'unary': {
        const [operand, rule] = [visit(node.operand), ENCLOSURE_RULES[node.operation]];
        const power = POWER_EXPONENTS[node.operation];
        if (power !== undefined) return raise(operand, power);
        const isHomogeneous = node.operation === 'abs' || node.operation === 'negate';
        return isHomogeneous
          ? toMonomial(rule(operand.coefficient), operand.exponent)
          : toMonomial(rule(rescale(operand, 0)));
      }
      case 'binary':
        return visitBinary(node.operation, visit(node.left), visit(node.right));
      case 'choice': {
        const test = rescale(visit(node.test), 0);
        if (isZeroInterval(test)) return visit(node.no);
        if (!containsZero(test)) return visit(node.yes);
        return { exponent: 0, coefficient: computeHull(rescale(visit(node.yes), 0), rescale(visit(node.no), 0)) };
      }
    }
  }

  return rescale(visit(expression), 0);
}
