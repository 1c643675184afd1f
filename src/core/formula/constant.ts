import { Refusal } from '../../common/refusal.ts';
import { compileFormula } from './compile.ts';

/** The value of a number or a formula without variables, such as `1/(2*e)`. */
export function evaluateConstant(text: string): number {
  const value = compileFormula(text, [])([]);
  if (Number.isNaN(value)) throw new Refusal('call', 'invalid-formula', `"${text.trim()}" is not a number.`);
  return value;
}
