import { Refusal, type Span } from '../../common/refusal.ts';

const MAX_FORMULA_LENGTH = 2000;

export interface Token extends Span {
  readonly kind: 'number' | 'name' | 'quoted-name' | 'string' | 'symbol' | 'end';
  /** The canonical spelling: `**` is `^`, and `≤` is `<=`. Quoted tokens keep their quotes. */
  readonly text: string;
}

const TOKEN_PATTERNS = {
  number: /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/uy,
  name: /[\p{L}_][\p{L}\p{M}\d_]*(?:\.[\p{L}_][\p{L}\p{M}\d_]*)*|[∞√]/uy,
  'quoted-name': /`(?:[^`]|``)*`/uy,
  string: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/suy,
  symbol: /\*\*|<=|>=|===?|!==?|&&|[-+*/^()[\]{}|,?:<>=!−–×·⋅÷≤≥≠²³⁴]/uy,
};

// prettier-ignore
const CANONICAL_SPELLINGS = new Map([
  ['**', '^'], ['−', '-'], ['–', '-'], ['×', '*'], ['·', '*'], ['⋅', '*'], ['÷', '/'], ['≤', '<='], ['≥', '>='],
  ['≠', '!='], ['!==', '!='], ['=', '=='], ['===', '=='], ['and', '&&'], ['or', '||'],
  ['π', 'pi'], ['∞', 'inf'], ['Inf', 'inf'], ['Infinity', 'inf'], ['infinity', 'inf'], ['√', 'sqrt'],
  ['arcsin', 'asin'], ['arccos', 'acos'], ['arctan', 'atan'], ['sgn', 'sign'],
]);

/** A leading `L(h, y) =` or `f(x) =` names the formula, and is not part of it. */
const HEADING_PATTERN = /^\s*[LRf](?:_\w+)?\s*\(\s*[\p{L}_]+\s*(?:,\s*[\p{L}_]+\s*)?\)\s*=(?!=)/u;

/** A refusal that points at a span of a formula. */
export function createFormulaRefusal(text: string, { start, end }: Span, message: string): Refusal {
  return new Refusal('call', 'invalid-formula', message, { place: { text, start, end } });
}

export function checkLength(text: string): void {
  if (text.length <= MAX_FORMULA_LENGTH) return;
  const message = `A formula may have up to 2,000 characters, and this one has ${text.length}.`;
  throw new Refusal('call', 'limit-exceeded', message);
}

/** The content of a quoted token. A backslash escapes a quote or a backslash; a doubled backtick is one backtick. */
export function unquoteToken({ kind, text }: Token): string {
  const content = text.slice(1, -1);
  return kind === 'string' ? content.replaceAll(/\\(["'\\])/g, '$1') : content.replaceAll('``', '`');
}

function readToken(text: string, start: number): Token {
  for (const [kind, pattern] of Object.entries(TOKEN_PATTERNS)) {
    pattern.lastIndex = start;
    const source = pattern.exec(text)?.[0];
    if (source === undefined) continue;
    const spelling = CANONICAL_SPELLINGS.get(source) ?? source;
    const isKeyword = source === 'and' || source === 'or' || source === 'not';
    return { kind: isKeyword ? 'symbol' : (kind as Token['kind']), text: spelling, start, end: start + source.length };
  }
  const character = String.fromCodePoint(text.codePointAt(start)!);
  const message = '"\'`'.includes(character)
    ? `The quote ${character} at position ${start + 1} is never closed.`
    : `"${character}" at position ${start + 1} has no meaning in a formula.${character === '&' ? ' Did you mean &&?' : ''}`;
  throw createFormulaRefusal(text, { start, end: start + character.length }, message);
}

export function tokenize(text: string): Token[] {
  checkLength(text);
  const tokens: Token[] = [];
  for (let offset = HEADING_PATTERN.exec(text)?.[0].length ?? 0; offset < text.length; offset++) {
    if (/\s/.test(text[offset])) continue;
    const token = readToken(text, offset);
    const exponent = '²³⁴'.indexOf(token.text) + 2;
    if (exponent < 2) tokens.push(token);
    else tokens.push({ ...token, text: '^' }, { ...token, kind: 'number', text: String(exponent) });
    offset = token.end - 1;
  }
  return [...tokens, { kind: 'end', text: '', start: text.length, end: text.length }];
}
