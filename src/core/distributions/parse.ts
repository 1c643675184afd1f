import { quoteText } from '../../common/messages.ts';
import { Refusal } from '../../common/refusal.ts';
import { formatSuggestion } from '../../common/suggest.ts';
import type { Interval } from '../../numeric/interval.ts';
import { bindArguments, parseCall } from '../formula/call.ts';
import { DISTRIBUTION_CATALOG } from './catalog.ts';
import type { Distribution, DistributionDeclaration, DistributionParameter } from './distribution.ts';

/** Within these magnitudes, a variance neither overflows nor underflows. */
const [MIN_MAGNITUDE, MAX_MAGNITUDE] = [1e-150, 1e150];
const MIN_COEFFICIENT_OF_VARIATION = 1e-13;

interface ParameterConstraint {
  readonly description: string;
  readonly isValid: (value: number) => boolean;
  readonly range: Interval;
}

const CONSTRAINTS: Record<DistributionParameter['kind'], ParameterConstraint> = {
  number: {
    description: 'a finite number',
    isValid: Number.isFinite,
    range: { low: -MAX_MAGNITUDE, high: MAX_MAGNITUDE },
  },
  positive: {
    description: 'greater than 0',
    isValid: (x) => x > 0,
    range: { low: MIN_MAGNITUDE, high: MAX_MAGNITUDE },
  },
  probability: { description: 'from 0 to 1', isValid: (x) => x >= 0 && x <= 1, range: { low: 0, high: 1 } },
  count: { description: 'an integer', isValid: Number.isInteger, range: { low: 0, high: MAX_MAGNITUDE } },
};

/** @example parseDistribution('normal(mean=3, sd=2)') */
export function parseDistribution(source: string): Distribution {
  const call = parseCall(source);
  const declaration = DISTRIBUTION_CATALOG.find(({ name }) => name === call?.name.toLowerCase());
  if (!call || !declaration) throw createUnknownNameRefusal(call?.name ?? source);

  const parameters = bindArguments(
    call,
    declaration.parameters.map(({ name }) => name),
  );
  for (const parameter of declaration.parameters) checkParameter(declaration, parameter, parameters[parameter.name]);
  const text = formatDistribution(declaration, parameters);
  const distribution = declaration.create(parameters);
  const minSpread = MIN_COEFFICIENT_OF_VARIATION * Math.abs(distribution.getMean());
  if (!distribution.atoms && Math.sqrt(distribution.getVariance()) < minSpread) {
    refuseParameter(
      `${text} is too narrow: its standard deviation must be at least ${MIN_COEFFICIENT_OF_VARIATION} of its mean.`,
    );
  }
  return { ...distribution, name: declaration.name, text, parameters };
}

/** The canonical form. Parameters that are not in `values` take their example value. */
export function formatDistribution(
  { name, parameters }: DistributionDeclaration,
  values: Readonly<Record<string, number>> = {},
): string {
  return `${name}(${parameters.map(({ name, example }) => `${name}=${values[name] ?? example}`).join(', ')})`;
}

function createUnknownNameRefusal(name: string): Refusal {
  const names = DISTRIBUTION_CATALOG.map((declaration) => declaration.name);
  const hint =
    formatSuggestion(name, names) ||
    ` Choose from ${names.join(', ')}, as in ${formatDistribution(DISTRIBUTION_CATALOG[0])}.`;
  return new Refusal('call', 'unknown-distribution', `There is no distribution named ${quoteText(name)}.${hint}`);
}

function checkParameter(
  declaration: DistributionDeclaration,
  parameter: DistributionParameter,
  value: number | undefined,
): void {
  if (value === undefined) {
    refuseParameter(`${declaration.name} needs ${parameter.name}, as in ${formatDistribution(declaration)}.`);
  }
  const { description, isValid, range } = CONSTRAINTS[parameter.kind];
  const { low, high } = parameter.range ?? range;
  const prefix = `The ${parameter.name} of ${declaration.name}`;
  if (!isValid(value)) refuseParameter(`${prefix} must be ${description}; got ${value}.`);
  if (value < low || value > high)
    refuseParameter(`${prefix} is limited to the range from ${low} to ${high}; got ${value}.`);
}

function refuseParameter(message: string): never {
  throw new Refusal('call', 'invalid-parameter', message);
}
