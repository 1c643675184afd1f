import { memoize } from '../../common/memoize.ts';
import { Refusal } from '../../common/refusal.ts';
import { REAL_LINE } from '../../numeric/interval-arithmetic.ts';
import { computeUlp, isNearlyEqual } from '../../numeric/rounding.ts';
import type { Loss, LossFunction, Parameter } from '../loss.ts';
import type { Population } from '../population.ts';
import { compileBreakpoints } from './breakpoints.ts';
import { compile } from './compile.ts';
import { findParameterUses, resolveVariable, type NameContext } from './names.ts';
import { BINARY_OPERATIONS, UNARY_OPERATIONS } from './operations.ts';
import { collectResidualTerms } from './polynomial.ts';
import { observeProperties, selectTrialValues } from './properties.ts';
import { simplify } from './simplify.ts';
import { compileDerivative } from './derivative.ts';
import { deriveTraits, isShiftInvariant } from './structure.ts';
import { getOperands, listNodes, renameVariable, usesName, type Expression } from './syntax.ts';
import { formatTex } from './tex.ts';

const VARIABLE_NAMES = ['h', 'y'];

function bindParameters(expression: Expression, values: NameContext['parameterValues']): Parameter[] {
  const usedNames = findParameterUses(expression).map(({ name }) => name);
  const unusedName = Object.keys(values).find((name) => !usedNames.includes(name));
  if (unusedName !== undefined)
    throw new Refusal('call', 'invalid-parameter', `The formula has no parameter "${unusedName}" to set.`);
  return usedNames.map((name) => {
    const value = values[name];
    if (!Number.isFinite(value))
      throw new Refusal('call', 'invalid-parameter', `${name} must be a finite number; got ${value}.`);
    return { name, meaning: 'a parameter of the formula', kind: 'number', value, origin: 'given' };
  });
}

function isStep(node: Expression): boolean {
  if (node.kind === 'unary') return UNARY_OPERATIONS[node.operation].breaks === 'step';
  return node.kind === 'binary' && BINARY_OPERATIONS[node.operation].breaks === 'step';
}

/** False where h only ever selects between constants. */
function hasNonzeroDerivative(node: Expression): boolean {
  if (node.kind === 'name') return node.name === 'h';
  const operands = getOperands(node).slice(node.kind === 'choice' ? 1 : 0);
  return !isStep(node) && operands.some(hasNonzeroDerivative);
}

/** Whether some operation turns finite operands into an infinite result, as exp(1000) does and 1/0 or `inf` do not. */
function hasOverflow(expression: Expression, variables: Readonly<Record<string, number>>): boolean {
  let isOverflow = false;
  const evaluate = (node: Expression): number => {
    if (node.kind === 'number' || node.kind === 'string') return Number(node.value);
    if (node.kind === 'name') return variables[node.name];
    if (node.kind === 'choice') return evaluate(evaluate(node.test) === 0 ? node.no : node.yes);
    const operands = getOperands(node).map(evaluate);
    const result = (node.kind === 'unary' ? UNARY_OPERATIONS[node.operation] : BINARY_OPERATIONS[node.operation]).value(
      operands[0],
      operands[1],
    );
    isOverflow ||=
      Math.abs(result) === Infinity && operands.every((operand) => Number.isFinite(operand) && operand !== 0);
    return result;
  };
  evaluate(expression);
  return isOverflow;
}

/** R′(h) from R alone, by a five-point difference. */
function computeFiniteDifference(computeRisk: (h: number) => number, h: number, scale: number): number {
  const step = Math.max(scale * 1e-3, 1024 * computeUlp(h));
  const [farBelow, below, center, above, farAbove] = [-2, -1, 0, 1, 2].map((offset) => computeRisk(h + offset * step));
  const isLevel = (...risks: number[]): boolean => risks.every((risk) => isNearlyEqual(risk, center, 1e-12));
  // A difference would blur the ends of a constant interval, and show rounding as a derivative inside it.
  if (isLevel(below, farBelow) || isLevel(above, farAbove)) return 0;
  return (8 * (above - below) - (farAbove - farBelow)) / (12 * step);
}

type PointwiseLoss = Required<Pick<LossFunction, 'value' | 'derivative' | 'getFeatures' | 'getBreakpoints'>>;

function compilePointwiseLoss(expression: Expression): PointwiseLoss {
  const variables = new Float64Array(2);
  const bindVariables = (f: (variables: Float64Array) => number) => (h: number, y: number) => {
    variables[0] = h;
    variables[1] = y;
    return f(variables);
  };
  const findBreakpointsInY = compileBreakpoints(expression, 'y', 'h');
  // The breakpoints of a function of y − h move with h, so one search finds them for every h.
  const offsets = isShiftInvariant(expression) ? findBreakpointsInY(0) : undefined;
  const getBreakpointsInY = (h: number): number[] => offsets?.map((offset) => h + offset) ?? findBreakpointsInY(h);
  return {
    value: bindVariables(compile(expression, VARIABLE_NAMES)),
    derivative: bindVariables(compileDerivative(expression, VARIABLE_NAMES)),
    getBreakpoints: compileBreakpoints(expression, 'h', 'y'),
    getFeatures: (h) => {
      let breakpoints: number[] | undefined;
      return {
        // Finding them costs more than summing a small sample, which does not read them.
        get breakpoints() {
          return (breakpoints ??= [h, ...getBreakpointsInY(h)]);
        },
        overflows: (y) => hasOverflow(expression, { h, y }),
      };
    },
  };
}

/** Where the loss jumps, moving h carries probability across the jump, which no derivative of the loss shows. */
function computeDiscontinuousDerivative(
  loss: PointwiseLoss,
  hasSteps: boolean,
  population: Population,
  h: number,
): number {
  const computeMean = (f: PointwiseLoss['value'], at: number): number =>
    population.computeExpectation((y) => f(at, y), loss.getFeatures(at));
  const hasJumpAt = (y: number): boolean => {
    const [nearGap, farGap] = [1e-9, 1e-6]
      .map((step) => step * population.getScale())
      .map((step) => loss.value(h, y + step) - loss.value(h, y - step));
    return nearGap !== 0 && isNearlyEqual(nearGap, farGap, 0.5);
  };
  const hasJump = !population.atoms && (hasSteps || loss.getFeatures(h).breakpoints.some(hasJumpAt));
  const difference = hasJump
    ? computeFiniteDifference((at) => computeMean(loss.value, at), h, population.getScale())
    : NaN;
  return Number.isFinite(difference) ? difference : computeMean(loss.derivative, h);
}

/** The loss of a parsed formula. Its traits and properties are judged on the values of `population`. */
export function createFormulaLoss(
  text: string,
  source: Expression,
  context: NameContext,
  population: Population | undefined,
): Loss {
  const variable = resolveVariable(text, source, context);
  const renamed = renameVariable(source, variable, 'h');
  const parameters = bindParameters(renamed, context.parameterValues);
  const substituted = simplify(renamed, new Map(parameters.map(({ name, value }) => [name, value])));
  const expression = simplify(collectResidualTerms(substituted));
  const pointwise = compilePointwiseLoss(expression);
  const usesData = usesName(expression, 'y');
  const steps = listNodes(expression).filter((node) => isStep(node) && usesName(node, 'h'));
  const hasSteps = steps.some((node) => node.kind === 'unary' && node.operation !== 'sign' && node.operation !== 'not');
  const traits = deriveTraits(expression, pointwise, population?.support ?? REAL_LINE);
  return {
    ...pointwise,
    ...traits,
    text: text.trim(),
    tex: formatTex(renamed),
    ...(variable !== 'h' && { variable }),
    parameters,
    usesData,
    center: 'minimizer',
    spread: 'minimum risk',
    zeroDerivativeReason: hasNonzeroDerivative(expression)
      ? undefined
      : 'it is constant between its jumps, so its slope is 0 wherever it has one',
    mayBeDiscontinuous: steps.length > 0 && !traits.isProvenConvex,
    computeRiskDerivative:
      steps.length > 0 ? (values, h) => computeDiscontinuousDerivative(pointwise, hasSteps, values, h) : undefined,
    getProperties: memoize(() => {
      const observed = observeProperties(pointwise, hasSteps, selectTrialValues(usesData ? population : undefined));
      return { ...observed, convex: observed.convex || traits.isProvenConvex };
    }),
  };
}
