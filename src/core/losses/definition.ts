import { Refusal, ValueRefusal } from '../../common/refusal.ts';
import type { Interval } from '../../numeric/interval.ts';
import { roundToDigits } from '../../numeric/rounding.ts';
import type { Loss, LossFunction, LossLabels, LossProperties, OutlierGrowth, Parameter } from '../loss.ts';
import type { Population } from '../population.ts';

export interface ParameterDefinition extends Pick<Parameter, 'name' | 'meaning' | 'kind'> {
  /** For a scale, this is a multiple of the data's robust scale. */
  readonly defaultValue: number;
  readonly allowsZero?: boolean;
}

export type ParameterValues = Readonly<Record<string, number>>;

/** The values of y for which a loss is defined. */
export interface ValueDomain extends Interval {
  readonly excludesLow?: boolean;
  /** Completes "needs values that are". */
  readonly description: string;
}

/** One entry of the catalog. Menus, help and the shared test suite all derive from it. */
export interface LossDefinition {
  readonly name: string;
  /** Other names that denote it in a loss string. */
  readonly aliases?: readonly string[];
  readonly title: string;
  readonly summary: string;
  /** L(h, y) in TeX. */
  readonly tex: string;
  readonly parameters: readonly ParameterDefinition[];
  readonly valueDomain?: ValueDomain;
  readonly getLabels: (values: ParameterValues) => LossLabels;
  readonly createFunction: (values: ParameterValues) => LossFunction;
}

/** The traits of a convex, symmetric, differentiable, non-negative function of y − h, with `overrides` applied. */
export function declareTraits(
  outliers: OutlierGrowth,
  { isShiftInvariant = true, ...overrides }: Partial<LossProperties & { isShiftInvariant: boolean }> = {},
): Pick<LossFunction, 'getProperties' | 'isProvenConvex' | 'isShiftInvariant'> {
  const properties = {
    zeroAtValue: true,
    neverNegative: true,
    boundedBelow: true,
    symmetric: true,
    convex: true,
    differentiable: true,
    outliers,
    ...overrides,
  };
  return { getProperties: () => properties, isProvenConvex: properties.convex, isShiftInvariant };
}

/** The requirement that `value` violates, if any. */
function findViolation({ kind, allowsZero }: ParameterDefinition, value: number): string | undefined {
  if (value === Infinity) return 'finite';
  if (kind === 'share') return value > 0 && value < 1 ? undefined : 'between 0 and 1';
  if (kind === 'exponent') return value >= 1 ? undefined : 'at least 1';
  if (allowsZero) return value >= 0 ? undefined : '0 or more';
  return value > 0 ? undefined : 'greater than 0';
}

function resolveParameter(
  lossName: string,
  parameter: ParameterDefinition,
  value: number | undefined,
  population: Population | undefined,
): Parameter {
  const { name, meaning, kind, defaultValue } = parameter;
  if (value === undefined) {
    if (kind !== 'scale' || !population) return { name, meaning, kind, value: defaultValue, origin: 'default' };
    // Rounded, so that the value shown is the value used.
    const scale = roundToDigits(defaultValue * population.getScale(), 4) || Number.MIN_VALUE;
    return { name, meaning, kind, value: scale, origin: 'data' };
  }
  const violation = findViolation(parameter, value);
  if (!violation) return { name, meaning, kind, value, origin: 'given' };
  throw new Refusal('call', 'invalid-parameter', `In ${lossName}, ${name} must be ${violation}, but it is ${value}.`);
}

function checkValueDomain({ name, valueDomain }: LossDefinition, { support, atoms }: Population): void {
  if (!valueDomain) return;
  // An end of a continuous distribution's support has probability 0.
  const isBelow =
    support.low < valueDomain.low || (atoms && valueDomain.excludesLow && support.low === valueDomain.low);
  if (!isBelow && support.high <= valueDomain.high) return;
  const detail = `${name} needs values that are ${valueDomain.description}`;
  const value = isBelow ? support.low : support.high;
  if (atoms && Number.isFinite(value))
    throw new ValueRefusal('value-out-of-domain', value, `${detail}, but one is ${value}`);
  const outliers = isBelow ? 'negative' : 'larger';
  throw new Refusal('data', 'value-out-of-domain', `${detail}, but this distribution gives ${outliers} ones.`);
}

export function createNamedLoss(
  definition: LossDefinition,
  givenValues: ParameterValues,
  population: Population | undefined,
): Loss {
  const { name, tex } = definition;
  const parameters = definition.parameters.map((parameter) =>
    resolveParameter(name, parameter, givenValues[parameter.name], population),
  );
  if (population) checkValueDomain(definition, population);
  const values = Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.value]));
  const argumentList = parameters.map((parameter) => `${parameter.name}=${parameter.value}`).join(', ');
  return {
    ...definition.createFunction(values),
    ...definition.getLabels(values),
    name,
    text: argumentList ? `${name}(${argumentList})` : name,
    tex,
    parameters,
    usesData: true,
  };
}
