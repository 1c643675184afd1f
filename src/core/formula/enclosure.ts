// Second-order automatic differentiation of a syntax tree in interval arithmetic. A non-negative `curvature` on the
// whole line is a proof of convexity by the usual composition rules.
import { logAddExp } from '../../numeric/elementary.ts';
import {
  addIntervals,
  computeHull,
  containsZero,
  encloseAbs,
  encloseMonotone,
  intersectIntervals,
  invertInterval,
  isZeroInterval,
  multiplyIntervals,
  negateInterval,
  NON_NEGATIVE_REALS,
  ONE_INTERVAL,
  REAL_LINE,
  squareInterval,
  subtractIntervals,
  ZERO_INTERVAL,
} from '../../numeric/interval-arithmetic.ts';
import { createPointInterval, type Interval } from '../../numeric/interval.ts';
import {
  createEnclosure,
  createPowerRule,
  encloseSigmoid,
  ENCLOSURE_RULES,
  REGULARITY,
  type Enclosure,
  type EnclosureRule,
} from './enclosure-rules.ts';
import { BINARY_OPERATIONS, type BinaryName } from './operations.ts';
import type { Expression } from './syntax.ts';

/** Encloses L(·, y) on an interval of h, for every y of an interval. Undefined where L is defined nowhere there. */
export type LossEncloser = (h: Interval, y: Interval) => Enclosure | undefined;

type BinaryRule = (a: Enclosure, b: Enclosure) => Enclosure | undefined;

const BOOLEAN_RANGE: Interval = { low: 0, high: 1 };

/** True where the function does not vary with h. It may still vary with y. */
function isConstant({ derivative, regularity }: Enclosure): boolean {
  return regularity === REGULARITY.smooth && isZeroInterval(derivative);
}

/** The chain rule. */
export function applyRule(rule: EnclosureRule, inner: Enclosure): Enclosure | undefined {
  const outer = rule(inner.value);
  if (!outer) return undefined;
  if (isConstant(inner)) return createEnclosure(outer.value);
  const isStep = isZeroInterval(outer.derivative) && isZeroInterval(outer.curvature);
  // A step function that is smooth on the range of its argument hides the argument's corners and jumps.
  const innerRegularity = isStep && inner.regularity < REGULARITY.singular ? REGULARITY.smooth : inner.regularity;
  return createEnclosure(
    outer.value,
    multiplyIntervals(outer.derivative, inner.derivative),
    addIntervals(
      multiplyIntervals(outer.curvature, squareInterval(inner.derivative)),
      multiplyIntervals(outer.derivative, inner.curvature),
    ),
    Math.max(outer.regularity, innerRegularity),
  );
}

function createLinearRule(combine: (a: Interval, b: Interval) => Interval): (a: Enclosure, b: Enclosure) => Enclosure {
  return (a, b) =>
    createEnclosure(
      combine(a.value, b.value),
      combine(a.derivative, b.derivative),
      combine(a.curvature, b.curvature),
      Math.max(a.regularity, b.regularity),
    );
}

const joinEnclosures = createLinearRule(computeHull);

function scaleEnclosure(factor: Interval, { value, derivative, curvature, regularity }: Enclosure): Enclosure {
  return createEnclosure(
    multiplyIntervals(factor, value),
    multiplyIntervals(factor, derivative),
    multiplyIntervals(factor, curvature),
    regularity,
  );
}

function multiplyEnclosures(a: Enclosure, b: Enclosure): Enclosure {
  if (isConstant(a)) return scaleEnclosure(a.value, b);
  if (isConstant(b)) return scaleEnclosure(b.value, a);
  const crossTerm = multiplyIntervals(a.derivative, b.derivative);
  return createEnclosure(
    multiplyIntervals(a.value, b.value),
    addIntervals(multiplyIntervals(a.derivative, b.value), multiplyIntervals(a.value, b.derivative)),
    addIntervals(
      addIntervals(multiplyIntervals(a.curvature, b.value), multiplyIntervals(a.value, b.curvature)),
      addIntervals(crossTerm, crossTerm),
    ),
    Math.max(a.regularity, b.regularity),
  );
}

const RECIPROCAL_RULE = createPowerRule(-1);

function divideEnclosures(a: Enclosure, b: Enclosure): Enclosure {
  return multiplyEnclosures(
    a,
    isConstant(b) ? createEnclosure(invertInterval(b.value)) : applyRule(RECIPROCAL_RULE, b)!,
  );
}

function raiseEnclosure(base: Enclosure, exponent: Enclosure): Enclosure | undefined {
  const { low, high } = exponent.value;
  if (low === high && Number.isFinite(low) && isConstant(exponent)) return applyRule(createPowerRule(low), base);
  // A negative base has a power at integer exponents only.
  if (base.value.low < 0) return createEnclosure(REAL_LINE, REAL_LINE, REAL_LINE, REGULARITY.singular);
  return applyRule(ENCLOSURE_RULES.exp, multiplyEnclosures(exponent, applyRule(ENCLOSURE_RULES.log, base)!));
}

/** An operand that does not affect the value still makes it undefined where it is undefined itself. */
function ignoreOperand(result: Enclosure, { regularity }: Enclosure): Enclosure {
  return regularity === REGULARITY.singular ? { ...result, regularity } : result;
}

function encloseMax(a: Enclosure, b: Enclosure): Enclosure {
  if (a.value.low > b.value.high) return ignoreOperand(a, b);
  if (b.value.low > a.value.high) return ignoreOperand(b, a);
  const value = { low: Math.max(a.value.low, b.value.low), high: Math.max(a.value.high, b.value.high) };
  if (isConstant(a) && isConstant(b)) return createEnclosure(value);
  const { derivative, curvature, regularity } = joinEnclosures(a, b);
  const withCorner = { low: curvature.low, high: Infinity };
  return createEnclosure(value, derivative, withCorner, Math.max(regularity, REGULARITY.corner));
}

function negateEnclosure({ value, derivative, curvature, regularity }: Enclosure): Enclosure {
  return createEnclosure(negateInterval(value), negateInterval(derivative), negateInterval(curvature), regularity);
}

function encloseLogAddExp(a: Enclosure, b: Enclosure): Enclosure {
  const difference = subtractIntervals(a.value, b.value);
  const [weightA, weightB] = [encloseSigmoid(difference), encloseSigmoid(negateInterval(difference))];
  const encloseWeightedMean = (ofA: Interval, ofB: Interval): Interval =>
    intersectIntervals(
      addIntervals(multiplyIntervals(weightA, ofA), multiplyIntervals(weightB, ofB)),
      computeHull(ofA, ofB),
    );
  const derivativeVariance = multiplyIntervals(
    multiplyIntervals(weightA, weightB),
    squareInterval(subtractIntervals(a.derivative, b.derivative)),
  );
  // The sum of the larger operand and a logarithm can cancel, so the two are rounded separately.
  const encloseAt = (x: number, y: number): Interval =>
    addIntervals(
      createPointInterval(Math.max(x, y)),
      encloseMonotone(
        (gap) => logAddExp(0, -gap),
        x === y ? ZERO_INTERVAL : encloseAbs(subtractIntervals(createPointInterval(x), createPointInterval(y))),
        NON_NEGATIVE_REALS,
      ),
    );
  return createEnclosure(
    { low: encloseAt(a.value.low, b.value.low).low, high: encloseAt(a.value.high, b.value.high).high },
    encloseWeightedMean(a.derivative, b.derivative),
    addIntervals(encloseWeightedMean(a.curvature, b.curvature), derivativeVariance),
    Math.max(a.regularity, b.regularity),
  );
}

/** The enclosure of a truth value. Where that is not `isDecided`, it may jump as its operands vary. */
function encloseTruth(value: Interval, isDecided: boolean, a: Enclosure, b: Enclosure): Enclosure {
  const regularity = isDecided || (isConstant(a) && isConstant(b)) ? REGULARITY.smooth : REGULARITY.jump;
  return ignoreOperand(ignoreOperand(createEnclosure(value, ZERO_INTERVAL, ZERO_INTERVAL, regularity), a), b);
}

function createComparisonRule(operation: BinaryName): BinaryRule {
  const compare = BINARY_OPERATIONS[operation].value;
  return (a, b) => {
    // The outcomes for a < b, a = b and a > b, as far as each is possible.
    const isDecided = a.value.high < b.value.low || a.value.low > b.value.high;
    const [first, last] = [compare(a.value.low, b.value.high), compare(a.value.high, b.value.low)];
    const isUniform = isDecided || (first === last && first === compare(0, 0));
    return encloseTruth(isUniform ? createPointInterval(first) : BOOLEAN_RANGE, isDecided, a, b);
  };
}

function createLogicalRule(combine: (a: number, b: number) => number): BinaryRule {
  return (a, b) => {
    const low = combine(Number(!containsZero(a.value)), Number(!containsZero(b.value)));
    const high = combine(Number(!isZeroInterval(a.value)), Number(!isZeroInterval(b.value)));
    return encloseTruth({ low, high }, low === high, a, b);
  };
}

export const BINARY_ENCLOSURE_RULES: Record<BinaryName, BinaryRule> = {
  '+': createLinearRule(addIntervals),
  '-': createLinearRule(subtractIntervals),
  '*': multiplyEnclosures,
  '/': divideEnclosures,
  '^': raiseEnclosure,
  max: encloseMax,
  min: (a, b) => negateEnclosure(encloseMax(negateEnclosure(a), negateEnclosure(b))),
  logAddExp: encloseLogAddExp,
  '<': createComparisonRule('<'),
  '<=': createComparisonRule('<='),
  '>': createComparisonRule('>'),
  '>=': createComparisonRule('>='),
  '==': createComparisonRule('=='),
  '!=': createComparisonRule('!='),
  '&&': createLogicalRule(Math.min),
  '||': createLogicalRule(Math.max),
};

function compileChoice(encloseTest: LossEncloser, encloseYes: LossEncloser, encloseNo: LossEncloser): LossEncloser {
  return (h, y) => {
    const test = encloseTest(h, y);
    if (!test) return undefined;
    const isFixed = isConstant(test);
    if (!containsZero(test.value) || (isFixed && isZeroInterval(test.value))) {
      const branch = (containsZero(test.value) ? encloseNo : encloseYes)(h, y);
      // A test that only just holds, as h <= y does at h = y, still marks a breakpoint.
      return (
        branch &&
        (test.regularity >= REGULARITY.jump
          ? { ...branch, regularity: Math.max(branch.regularity, test.regularity) }
          : branch)
      );
    }
    const [yes, no] = [encloseYes(h, y), encloseNo(h, y)];
    const either = yes && no ? joinEnclosures(yes, no) : (yes ?? no);
    const regularity = yes && no ? Math.max(test.regularity, isFixed ? 0 : REGULARITY.jump) : REGULARITY.singular;
    return either && { ...either, regularity: Math.max(either.regularity, regularity) };
  };
}

/** `node` must be simplified, so that h and y are its only names. */
export function compileEnclosure(node: Expression): LossEncloser {
  switch (node.kind) {
    case 'string':
      return () => undefined;
    case 'number': {
      const enclosure = Number.isNaN(node.value) ? undefined : createEnclosure(createPointInterval(node.value));
      return () => enclosure;
    }
    case 'name':
      // Copying the bounds gives every interval one hidden class, whatever object the caller passed.
      return node.name === 'h'
        ? ({ low, high }) => createEnclosure({ low, high }, ONE_INTERVAL)
        : (_, { low, high }) => createEnclosure({ low, high });
    case 'unary': {
      const [rule, encloseOperand] = [ENCLOSURE_RULES[node.operation], compileEnclosure(node.operand)];
      const isNegation = node.operation === 'negate';
      return (h, y) => {
        const operand = encloseOperand(h, y);
        return operand && (isNegation ? negateEnclosure(operand) : applyRule(rule, operand));
      };
    }
    case 'binary': {
      const rule = BINARY_ENCLOSURE_RULES[node.operation];
      const [encloseLeft, encloseRight] = [compileEnclosure(node.left), compileEnclosure(node.right)];
      return (h, y) => {
        const left = encloseLeft(h, y);
        const right = left && encloseRight(h, y);
        return right && rule(left, right);
      };
    }
    case 'choice':
      return compileChoice(compileEnclosure(node.test), compileEnclosure(node.yes), compileEnclosure(node.no));
  }
}
