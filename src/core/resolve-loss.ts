import { Refusal } from '../common/refusal.ts';
import { formatSuggestion } from '../common/suggest.ts';
import { bindArguments, getCalledName, parseCall } from './formula/call.ts';
import { createFormulaLoss } from './formula/formula-loss.ts';
import { expandNameAliases, findParameterUses } from './formula/names.ts';
import { FUNCTION_NAMES } from './formula/operations.ts';
import { parseFormula } from './formula/parser.ts';
import { usesName, type Expression } from './formula/syntax.ts';
import { createFormulaRefusal } from './formula/tokens.ts';
import type { Loss } from './loss.ts';
import { LOSS_CATALOG } from './losses/catalog.ts';
import { createNamedLoss, type LossDefinition, type ParameterValues } from './losses/definition.ts';
import type { Population } from './population.ts';

/** A percentile such as `p95` or `p99.9`. */
const PERCENTILE_PATTERN = /^\s*p(\d+(?:\.\d+)?)\s*$/i;

/** Rewrites a percentile as the quantile loss that it denotes. */
function expandPercentile(text: string): string {
  const percent = PERCENTILE_PATTERN.exec(text)?.[1];
  if (percent === undefined) return text;
  // Shifting the exponent is exact in decimal, where 99.9 / 100 is not.
  const probability = Number(`${percent}e-2`);
  if (probability > 0 && probability < 1) return `quantile(p=${probability})`;
  const message = `A percentile must lie between p0 and p100, as p95 and p99.9 do; got ${text.trim()}.`;
  throw new Refusal('call', 'invalid-parameter', message);
}

function findDefinition(text: string): LossDefinition | undefined {
  const calledName = getCalledName(text)?.toLowerCase() ?? '';
  return LOSS_CATALOG.find(({ name, aliases }) => name === calledName || aliases?.includes(calledName));
}

/** Parses text that names no loss in the catalog, and distinguishes a mistyped name from a formula. */
function parseLossFormula(text: string, parameterNames: readonly string[]): Expression {
  const [, indent = '', word = ''] =
    /^(\s*)([\p{L}\d_]{2,}(?:[- ]\p{L}{3,})?)\s*(?:$|\(\s*\p{L}+\s*=(?!=)|\([\d.\s,]*\)\s*$)/u.exec(text) ?? [];
  if (!/^\p{L}/u.test(word) || FUNCTION_NAMES.includes(word) || /^(yh|hy)$/.test(word))
    return parseFormula(text, [], (token) => expandNameAliases(token, parameterNames));
  const lossNames = LOSS_CATALOG.map(({ name }) => name);
  const hint =
    formatSuggestion(word, lossNames) || ` Choose from ${lossNames.join(', ')}, or type a formula in h and y.`;
  const span = { start: indent.length, end: indent.length + word.length };
  throw createFormulaRefusal(text, span, `There is no loss named "${word}".${hint}`);
}

export interface LossSignature {
  /** The name in the catalog; absent for a formula. */
  readonly name?: string;
  readonly usesData: boolean;
  /** The names to which a value can be given. */
  readonly parameterNames: string[];
}

/** What a loss string names and needs, without data. Only a syntax error is refused. */
export function inspectLoss(text: string, parameterValues: ParameterValues = {}): LossSignature {
  const definition = findDefinition(expandPercentile(text));
  if (definition)
    return { name: definition.name, usesData: true, parameterNames: definition.parameters.map(({ name }) => name) };
  const expression = parseLossFormula(text, Object.keys(parameterValues));
  const parameterNames = findParameterUses(expression).map(({ name }) => name);
  return { usesData: usesName(expression, 'y'), parameterNames };
}

/**
 * The loss that a string names: `huber`, `huber(delta=2)`, `p95` or a formula. `parameterValues` sets or overrides
 * parameters, and a scale that is left out comes from the population. A formula may not use one of `columnNames`.
 */
export function resolveLoss(
  text: string,
  population: Population | undefined,
  parameterValues: ParameterValues = {},
  columnNames: readonly string[] = [],
): Loss {
  const callText = expandPercentile(text);
  const definition = findDefinition(callText);
  const call = definition && parseCall(callText);
  if (!definition || !call) {
    const expression = parseLossFormula(text, Object.keys(parameterValues));
    return createFormulaLoss(text, expression, { parameterValues, columnNames }, population);
  }
  const names = definition.parameters.map(({ name }) => name);
  const overrides = Object.entries(parameterValues).map(([name, value]) => ({ name, value }));
  const values = { ...bindArguments(call, names), ...bindArguments({ name: call.name, arguments: overrides }, names) };
  return createNamedLoss(definition, values, population);
}
