// What the syntax tree of a simplified loss shows about it.
import { isZeroInterval, negateInterval, REAL_LINE, ZERO_INTERVAL } from '../../numeric/interval-arithmetic.ts';
import type { Interval } from '../../numeric/interval.ts';
import { isNearlyEqual, roundToDigits } from '../../numeric/rounding.ts';
import type { LossFunction, RedescendingShape } from '../loss.ts';
import { createPinballLoss } from '../losses/nonsmooth.ts';
import { CAUCHY_RHO, WELSCH_RHO } from '../losses/redescending.ts';
import { REGULARITY } from './enclosure-rules.ts';
import { compileEnclosure, type LossEncloser } from './enclosure.ts';
import { COMPARISONS, type UnaryName } from './operations.ts';
import { matchSquaredResidual } from './polynomial.ts';
import { matchUnary } from './simplify.ts';
import { getOperands, type Expression } from './syntax.ts';

/** Under a shift t that is a multiple of `period` (any t where that is 0), the expression grows by `drift`·t. */
interface Translation {
  readonly drift: number;
  readonly period: number;
}

const MAX_PERIOD_RATIO_DENOMINATOR = 360;
// prettier-ignore
const FUNCTION_PERIODS: Partial<Record<UnaryName, Translation>> = {
  sin: { drift: 0, period: 2 * Math.PI }, cos: { drift: 0, period: 2 * Math.PI }, tan: { drift: 0, period: Math.PI },
  floor: { drift: 1, period: 1 }, ceil: { drift: 1, period: 1 }, round: { drift: 1, period: 1 },
  negate: { drift: -1, period: 0 },
};

/** The least common multiple of two periods; NaN where they are incommensurable. */
function combinePeriods(a: number, b: number): number {
  if (a === 0 || b === 0) return a + b;
  const [shorter, longer] = [Math.min(a, b), Math.max(a, b)];
  for (let multiple = 1; multiple <= MAX_PERIOD_RATIO_DENOMINATOR; multiple++) {
    const ratio = (multiple * longer) / shorter;
    if (isNearlyEqual(ratio, Math.round(ratio), 1e-14)) return multiple * longer;
  }
  return NaN;
}

function combineDrifts(node: Extract<Expression, { kind: 'binary' }>, a: number, b: number): number {
  const { operation, left, right } = node;
  if (a === 0 && b === 0) return 0;
  if (operation === '+' || operation === '-') {
    const addend = operation === '+' ? b : -b;
    return isNearlyEqual(a, -addend, 1e-15) ? 0 : a + addend;
  }
  if (operation === '*' && left.kind === 'number') return left.value * b;
  if (operation === '*' && right.kind === 'number') return a * right.value;
  if (operation === '/' && right.kind === 'number') return a / right.value;
  if (a !== b) return NaN;
  if (operation === 'min' || operation === 'max' || operation === 'logAddExp') return a;
  return Object.hasOwn(COMPARISONS, operation) ? 0 : NaN;
}

/** A NaN in either field means that the shift of `shiftedNames` has no such effect. */
function analyzeTranslation(node: Expression, shiftedNames: readonly string[]): Translation {
  if (node.kind === 'name') return { drift: Number(shiftedNames.includes(node.name)), period: 0 };
  const operands = getOperands(node).map((operand) => analyzeTranslation(operand, shiftedNames));
  const drifts = operands.map(({ drift }) => drift);
  const period = operands.reduce((combined, operand) => combinePeriods(combined, operand.period), 0);
  if (node.kind === 'binary') return { drift: combineDrifts(node, drifts[0], drifts[1]), period };
  if (node.kind === 'choice') return { drift: drifts[0] === 0 && drifts[1] === drifts[2] ? drifts[1] : NaN, period };
  if (node.kind !== 'unary' || drifts[0] === 0) return { drift: 0, period };
  const outer = FUNCTION_PERIODS[node.operation] ?? { drift: NaN, period: 0 };
  return { drift: outer.drift * drifts[0], period: combinePeriods(period, outer.period / Math.abs(drifts[0])) };
}

/** Whether the loss depends on y − h alone. */
export function isShiftInvariant(expression: Expression): boolean {
  const { drift, period } = analyzeTranslation(expression, ['h', 'y']);
  return drift === 0 && period === 0;
}

/** A period of the loss in h, which need not be the least. */
export function findPeriod(expression: Expression): number | undefined {
  const { drift, period } = analyzeTranslation(expression, ['h']);
  // 2π / (π / 180) is 360, though not in floating point.
  const rounded = roundToDigits(period, 12);
  return drift === 0 && period > 0 && period < Infinity
    ? isNearlyEqual(rounded, period, 1e-15)
      ? rounded
      : period
    : undefined;
}

/** The derivative in h of a shift-invariant loss on one side of h = y, where it is linear from there on. */
function findLinearSlope(enclose: LossEncloser, value: LossFunction['value'], side: 1 | -1): number {
  const offsets = { low: 1e-290, high: 1e290 };
  const enclosure = enclose(side > 0 ? offsets : negateInterval(offsets), ZERO_INTERVAL);
  if (enclosure?.regularity !== REGULARITY.smooth || !isZeroInterval(enclosure.curvature)) return NaN;
  const slope = value(side, 0);
  return value(0, 0) === 0 && isNearlyEqual(slope, side * enclosure.derivative.low) ? slope : NaN;
}

/** The shape of 1 − exp(−k·(y − h)²) and of log(1 + k·(y − h)²), which have bounds of their own. */
export function matchRedescending(expression: Expression): RedescendingShape | undefined {
  const negated = matchUnary(expression, 'negate');
  const exponent = negated && matchUnary(negated, 'expm1');
  const argument = exponent ?? matchUnary(expression, 'log1p');
  const scale = argument ? 1 / Math.sqrt((exponent ? -1 : 1) * matchSquaredResidual(argument)) : NaN;
  if (!(scale > 0 && scale < Infinity)) return undefined;
  return { kind: 'redescending', rho: exponent ? WELSCH_RHO : CAUCHY_RHO, scale, height: 1 };
}

type FormulaTraits = Pick<LossFunction, 'shape' | 'estimand' | 'curve' | 'isShiftInvariant' | 'isProvenConvex'>;

/** Derives the traits that a named loss declares, for values of y in `support`. */
export function deriveTraits(
  expression: Expression,
  { value, derivative }: Pick<LossFunction, 'value' | 'derivative'>,
  support: Interval,
): FormulaTraits {
  const enclose = compileEnclosure(expression);

  const { regularity = REGULARITY.singular, curvature = REAL_LINE } = enclose(REAL_LINE, support) ?? {};

  const isProvenConvex = regularity <= REGULARITY.corner && curvature.low >= 0;
  const traits: FormulaTraits = {
    shape: { kind: 'formula', expression },
    isShiftInvariant: isShiftInvariant(expression),
    isProvenConvex,
  };
  if (!traits.isShiftInvariant) return traits;

  if (isProvenConvex && curvature.low > 0 && isNearlyEqual(curvature.low, curvature.high) && derivative(0, 0) === 0) {
    const isSquaredError = curvature.low === 2 && curvature.high === 2 && value(0, 0) === 0;
    return { ...traits, estimand: { kind: 'mean' }, ...(isSquaredError && { shape: { kind: 'quadratic' } }) };
  }
  const [over, under] = [findLinearSlope(enclose, value, 1), findLinearSlope(enclose, value, -1)];
  if (!(over > 0 && under > 0 && over + under < Infinity)) return traits;
  const { shape, estimand, curve } = createPinballLoss(over, under);
  return { shape, estimand, curve, isShiftInvariant: true, isProvenConvex: true };
}
