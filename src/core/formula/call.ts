import { Refusal } from '../../common/refusal.ts';
import { formatSuggestion } from '../../common/suggest.ts';
import { evaluateConstant } from './constant.ts';
import { checkLength, createFormulaRefusal } from './tokens.ts';

/** A name with arguments, such as `huber(delta=2)` or `normal(mean=3, sd=2)`. */
export interface Call {
  readonly name: string;
  readonly arguments: readonly { readonly name?: string; readonly value: number }[];
}

// prettier-ignore
const GREEK_PARAMETER_NAMES = new Map([['σ', 'sigma'], ['δ', 'delta'], ['ε', 'epsilon'], ['μ', 'mu']]);

/** The name that a text starts with, if it is only that name or the name and a bracket. */
export function getCalledName(text: string): string | undefined {
  checkLength(text);
  return /^\s*([\p{L}_][\p{L}\d_]*)\s*(?:\(|$)/u.exec(text)?.[1];
}

/** Undefined where the text does not start like a call. */
export function parseCall(text: string): Call | undefined {
  const name = getCalledName(text);
  if (name === undefined) return undefined;
  const opening = text.indexOf('(');
  const parts = opening < 0 ? [] : splitArguments(text, opening);
  return {
    name,
    arguments: parts
      .filter(({ part }) => part.trim() !== '')
      .map(({ part, start }) => parseArgument(text, part, start)),
  };
}

function splitArguments(text: string, opening: number): { part: string; start: number }[] {
  const parts = [];
  for (let [index, start, depth] = [opening + 1, opening + 1, 1]; index < text.length; index++) {
    depth += Number(text[index] === '(') - Number(text[index] === ')');
    if (depth === 0 || (depth === 1 && text[index] === ',')) {
      parts.push({ part: text.slice(start, index), start });
      start = index + 1;
    }
    if (depth > 0) continue;
    const rest = text.slice(start).trim();
    if (rest === '') return parts;
    throw createFormulaRefusal(
      text,
      { start, end: text.length },
      `Nothing may follow the closing bracket, but "${rest}" does.`,
    );
  }
  throw createFormulaRefusal(
    text,
    { start: opening, end: opening + 1 },
    `The bracket "(" at position ${opening + 1} is never closed by ")".`,
  );
}

function parseArgument(text: string, part: string, start: number): Call['arguments'][number] {
  const [label, name] = /^\s*([\p{L}_][\p{L}\d_]*)\s*[=:]/u.exec(part) ?? [''];
  const source = part.slice(label.length);
  try {
    return { name, value: evaluateConstant(source) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const detail = source.trim() === '' ? 'it has no value' : `"${source.trim()}" is not one`;
    throw createFormulaRefusal(
      text,
      { start, end: start + part.length },
      `${name ?? 'Each argument'} must be a number, and ${detail}.`,
    );
  }
}

/** The arguments by parameter name. Those without a name take the parameters in order. */
export function bindArguments(call: Call, parameterNames: readonly string[]): Record<string, number> {
  const bound: Record<string, number> = {};
  const usage = parameterNames.length > 0 ? `It takes ${parameterNames.join(' and ')}.` : 'It takes none.';
  call.arguments.forEach(({ name: source, value }, position) => {
    const name =
      source === undefined ? parameterNames.at(position) : (GREEK_PARAMETER_NAMES.get(source) ?? source.toLowerCase());
    if (name === undefined)
      throw new Refusal('call', 'invalid-parameter', `${call.name} has too many arguments. ${usage}`);
    if (!parameterNames.includes(name)) {
      const unused = parameterNames.filter((other) => !(other in bound));
      throw new Refusal(
        'call',
        'invalid-parameter',
        `${call.name} has no parameter "${source}".${formatSuggestion(name, unused)} ${usage}`,
      );
    }
    if (name in bound) throw new Refusal('call', 'invalid-parameter', `${call.name} has ${name} twice.`);
    bound[name] = value;
  });
  return bound;
}
