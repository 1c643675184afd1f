import { REQUEST_FIELDS, validateRequest, type Operation, type ValidRequest } from '../analysis/schema.ts';
import { quoteText } from '../common/messages.ts';
import { catchRefusal, deserializeError, refuseOption } from '../common/refusal.ts';
import { evaluateConstant } from '../core/formula/constant.ts';

/** What Commander parsed: strings, lists of strings for repeated flags, and booleans. */
export type CommandOptions = Readonly<Record<string, string | string[] | boolean | undefined>>;

type Parser = (value: never, flag: string) => unknown;

/** A number or a constant formula. */
function parseNumber(text: string, flag: string): number {
  const { value, error } = catchRefusal(() => evaluateConstant(text));
  if (error) throw deserializeError({ ...error, message: `${flag}: ${error.message}` });
  return value;
}

/** Splits at the commas outside brackets, so that `max(1, 2), 3` is two items. */
function splitList(text: string): string[] {
  return text.split(/,(?![^(]*\))/);
}

function parseAssignments<T>(
  texts: readonly string[],
  flag: string,
  parseValue: (text: string, flag: string) => T,
): Record<string, T> {
  const entries = texts.map((text): [string, T] => {
    const [, name, value] =
      /^(.*)=([^=]+)$/s.exec(text) ??
      refuseOption(`${flag} must be a name and a value, as in k=2; got ${quoteText(text)}.`);
    return [name.trim(), parseValue(value, `${flag} ${name.trim()}`)];
  });
  return Object.fromEntries(entries);
}

const NUMBER_OPTIONS = [
  'table',
  'at',
  'top',
  'interval',
  'seed',
  'rate',
  'tolerance',
  'maxSteps',
  'batch',
  'ridge',
  'size',
  'trials',
];

/** How the text of each flag becomes the request's value. Any other is passed as it is. */
const PARSERS: Readonly<Record<string, Parser>> = {
  ...Object.fromEntries(NUMBER_OPTIONS.map((name) => [name, parseNumber])),
  set: (texts: string[], flag) => parseAssignments(texts, flag, parseNumber),
  replace: (texts: string[], flag) => parseAssignments(texts, flag, parseNumber),
  predict: (texts: string[], flag) =>
    parseAssignments(
      texts.flatMap((text) => text.split(/,(?=[^,=]+=)/)),
      flag,
      (text) => text.trim(),
    ),
  percentiles: (text: string, flag) => splitList(text).map((item) => parseNumber(item.replace(/^\s*p/, ''), flag)),
  failAbove: (text: string, flag) =>
    text.trim().endsWith('%') ? parseNumber(text.trim().slice(0, -1), flag) / 100 : parseNumber(text, flag),
  start: (text: string, flag) => {
    const items = splitList(text);
    if (text.includes('=')) return parseAssignments(items, flag, parseNumber);
    return items.length > 1 ? items.map((item) => parseNumber(item, flag)) : parseNumber(text, flag);
  },
};

/** The flags that belong to an operation, parsed and validated. */
export function parseRequest<Name extends Operation>(operation: Name, options: CommandOptions): ValidRequest<Name> {
  const entries = Object.keys(REQUEST_FIELDS[operation])
    .filter((name) => options[name] !== undefined)
    .map((name) => [name, PARSERS[name]?.(options[name] as never, formatFlag(name)) ?? options[name]]);
  return validateRequest(operation, Object.fromEntries(entries));
}

export function formatFlag(optionName: string): string {
  return `--${optionName.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
