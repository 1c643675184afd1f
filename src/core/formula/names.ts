// Decides what each name in a loss formula denotes: h, y, a parameter, or nothing valid.
import { Refusal } from '../../common/refusal.ts';
import { findVariables, usesName, type Expression, type Name } from './syntax.ts';
import type { Token } from './tokens.ts';

export interface NameContext {
  readonly parameterValues: Readonly<Record<string, number>>;
  /** The columns of the data. A formula calls a value y, never by its column's name. */
  readonly columnNames: readonly string[];
}

/** Replaces `y_i` by y, and `yh` and `hy` by two factors, so that `hy^2` is h·y². */
export function expandNameAliases(token: Token, parameterNames: readonly string[]): Token[] {
  const isAlias = token.kind === 'name' && /^(y_i|y(_i)?h|hy(_i)?)$/.test(token.text);
  if (!isAlias || parameterNames.includes(token.text)) return [token];
  return [...token.text.replace('_i', '')].map((text) => ({ ...token, text }));
}

/** The first use of each name other than h, y and the constants. */
export function findParameterUses(expression: Expression): Name[] {
  return findVariables(expression).filter(({ name }) => name !== 'h' && name !== 'y');
}

/**
 * Returns the name of the prediction: h or, in a formula without h, the one name that has no value.
 * Refuses any other name without a value.
 */
export function resolveVariable(text: string, expression: Expression, context: NameContext): string {
  const unknownUses = findParameterUses(expression).filter(({ name }) => !Object.hasOwn(context.parameterValues, name));
  const refuse = (code: string, { start, end }: Name, message: string, names: string[]): Refusal =>
    new Refusal('call', code, message, { parameters: { names }, place: { text, start, end } });

  const dataUse = unknownUses.find(({ name }) => /^y(_i)?$/i.test(name) || context.columnNames.includes(name));
  if (dataUse) {
    const { name } = dataUse;
    const subject = context.columnNames.includes(name) ? `"${name}" is a column` : `"${name}" has no value`;
    const message = `${subject}. Did you mean y? A formula calls a value y and the prediction h, as in (y - h)^2.`;
    throw refuse('data-name-in-formula', dataUse, message, [name]);
  }
  const names = unknownUses.map(({ name }) => name);
  const hint = 'Write h for the prediction and y for a value, as in (y - h)^2.';
  if (usesName(expression, 'h')) {
    if (names.length === 0) return 'h';
    const message = `The parameter "${names[0]}" needs a value, such as ${names[0]}=2.`;
    throw refuse('unknown-parameter', unknownUses[0], message, names);
  }
  if (names.length === 1) return names[0];
  if (names.length === 0) throw new Refusal('call', 'invalid-formula', `"${text.trim()}" does not use h. ${hint}`);
  const nameList = names.map((name) => `"${name}"`).join(' and ');
  throw refuse(
    'unknown-parameter',
    unknownUses[0],
    `${nameList} have no value, and only one can be the variable. ${hint}`,
    names,
  );
}
