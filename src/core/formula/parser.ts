import type { Refusal, Span } from '../../common/refusal.ts';
import { formatSuggestion } from '../../common/suggest.ts';
import { COMPARISONS, FUNCTION_NAMES, type BinaryName, type UnaryName } from './operations.ts';
import { GREEK_LETTERS, type Expression } from './syntax.ts';
import { createFormulaRefusal, tokenize, unquoteToken, type Token } from './tokens.ts';

export const PRECEDENCE = { choice: 1, or: 2, and: 3, comparison: 4, sum: 5, product: 6, sign: 7, power: 8, atom: 9 };

export const INFIX_PRECEDENCES = new Map<string, number>([
  ['?', PRECEDENCE.choice],
  ['||', PRECEDENCE.or],
  ['&&', PRECEDENCE.and],
  ...Object.keys(COMPARISONS).map((symbol) => [symbol, PRECEDENCE.comparison] as const),
  ['+', PRECEDENCE.sum],
  ['-', PRECEDENCE.sum],
  ['*', PRECEDENCE.product],
  ['/', PRECEDENCE.product],
  ['^', PRECEDENCE.power],
]);

const CLOSING_BRACKETS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
  ['|', '|'],
]);

const MAX_DEPTH = 200;

/** A Pratt parser. */
class Parser {
  private readonly tokens: Token[];
  private position = 0;
  private depth = 0;
  /** Directly between bars, a bar after a value closes them; elsewhere it opens new ones. */
  private isBetweenBars = false;
  private readonly text: string;
  private readonly variables: readonly string[];

  constructor(text: string, tokens: Token[], variables: readonly string[]) {
    this.text = text;
    this.variables = variables;
    this.tokens = tokens;
  }

  parse(): Expression {
    if (this.next.kind === 'end') throw this.refuse(this.next, 'The formula is empty.');
    const expression = this.parseExpression(0);
    const { next } = this;
    if (next.kind === 'end') return expression;
    if (/^[)\]}]$/.test(next.text)) throw this.refuse(next, `${this.quoteSpan(next)} closes no bracket.`);
    throw this.refuse(next, `Expected an operator before ${this.quoteSpan(next)}.`);
  }

  private get next(): Token {
    return this.tokens[this.position];
  }

  private consume(): Token {
    return this.tokens[this.position++];
  }

  private consumeIf(symbol: string): boolean {
    const isMatch = this.next.text === symbol;
    if (isMatch) this.position++;
    return isMatch;
  }

  private getSpanFrom({ start }: Span): Span {
    return { start, end: this.tokens[this.position - 1].end };
  }

  private quoteSpan({ start, end }: Span): string {
    return `"${this.text.slice(start, end)}" at position ${start + 1}`;
  }

  private refuse(span: Span, message: string): Refusal {
    return createFormulaRefusal(this.text, span, message);
  }

  /** Parses as far as operators bind tighter than `minPrecedence`. */
  private parseExpression(minPrecedence: number): Expression {
    if (++this.depth > MAX_DEPTH) throw this.refuse(this.next, `A formula may nest ${MAX_DEPTH} deep.`);
    const first = this.next;
    let left = this.parseOperand();
    for (let isAfterComparison = false; ;) {
      const { symbol, length } = this.peekInfix();
      const precedence = INFIX_PRECEDENCES.get(symbol) ?? 0;
      if (precedence <= minPrecedence) break;
      if (isAfterComparison && precedence === PRECEDENCE.comparison) {
        throw this.refuse(
          this.next,
          `Join two comparisons with &&, as in 0 < h && h < 1: see ${this.quoteSpan(this.next)}.`,
        );
      }
      isAfterComparison = precedence === PRECEDENCE.comparison;
      this.position += length;
      if (symbol === '?') left = this.parseConditional(first, left);
      else {
        const right = this.parseExpression(symbol === '^' ? PRECEDENCE.sign : precedence);
        left = { kind: 'binary', operation: symbol as BinaryName, left, right, ...this.getSpanFrom(first) };
      }
    }
    this.depth--;
    return left;
  }

  /** The operator that comes next, and how many tokens it takes: none for an implicit product. */
  private peekInfix(): { symbol: string; length: number } {
    const { kind, text, end } = this.next;
    if (text === '|') {
      const following = this.tokens[this.position + 1];
      if (this.isBetweenBars) return { symbol: '', length: 0 };
      if (following.text === '|' && following.start === end) return { symbol: '||', length: 2 };
    }
    const followsBracket = kind === 'number' && /^[)\]}|]$/.test(this.tokens[this.position - 1].text);
    return kind === 'name' || kind === 'quoted-name' || CLOSING_BRACKETS.has(text) || followsBracket
      ? { symbol: '*', length: 0 }
      : { symbol: text, length: 1 };
  }

  private parseConditional(first: Token, test: Expression): Expression {
    const question = this.tokens[this.position - 1];
    const yes = this.parseExpression(0);
    if (!this.consumeIf(':'))
      throw this.refuse(question, `${this.quoteSpan(question)} needs a ":", as in test ? a : b.`);
    return { kind: 'choice', test, yes, no: this.parseExpression(0), ...this.getSpanFrom(first) };
  }

  private parseOperand(): Expression {
    const token = this.consume();
    const { kind, text, start, end } = token;
    if (kind === 'number') return { kind, value: Number(text), start, end };
    if (kind === 'string') return { kind, value: unquoteToken(token), start, end };
    if (kind === 'quoted-name') return { kind: 'name', name: unquoteToken(token), isQuoted: true, start, end };
    // As in Python, `not a == b` negates the comparison; `!` binds like a sign, as in C.
    if (text === 'not') return this.createUnaryNode('not', this.parseExpression(PRECEDENCE.and), token);
    if (kind === 'name') {
      const isVariable = this.variables.includes(text) && this.next.text !== '(';
      return FUNCTION_NAMES.includes(text) && !isVariable ? this.parseCall(token) : this.parseName(token);
    }
    if (text === '+') return this.parseExpression(PRECEDENCE.sign);
    if (text === '-' || text === '!')
      return this.createUnaryNode(text === '-' ? 'negate' : 'not', this.parseExpression(PRECEDENCE.sign), token);
    if (CLOSING_BRACKETS.has(text)) {
      const [inner] = this.parseBracketed(token, false);
      return text === '|' ? this.createUnaryNode('abs', inner, token) : inner;
    }
    if (kind !== 'end')
      throw this.refuse(token, `Expected a number, a name or a bracket in place of ${this.quoteSpan(token)}.`);
    const last = this.tokens[this.position - 2];
    throw this.refuse(last, `The formula ends too early: something must follow ${this.quoteSpan(last)}.`);
  }

  private createUnaryNode(operation: UnaryName, operand: Expression, first: Token): Expression {
    return { kind: 'unary', operation, operand, ...this.getSpanFrom(first) };
  }

  private parseBracketed(opening: Token, isList: boolean): Expression[] {
    const outer = this.isBetweenBars;
    this.isBetweenBars = opening.text === '|';
    const items = [this.parseExpression(0)];
    while (isList && this.consumeIf(',')) items.push(this.parseExpression(0));
    this.isBetweenBars = outer;
    const closing = CLOSING_BRACKETS.get(opening.text) ?? '';
    if (this.consumeIf(closing)) return items;
    if (this.next.kind === 'end')
      throw this.refuse(opening, `The bracket ${this.quoteSpan(opening)} is never closed by "${closing}".`);
    throw this.refuse(
      this.next,
      `Expected an operator or the closing bracket "${closing}" before ${this.quoteSpan(this.next)}.`,
    );
  }

  private parseName(token: Token): Expression {
    const { text: name, start, end } = token;
    const isFactor = GREEK_LETTERS.has(name) || this.variables.includes(name);
    // k(y - h) is a product, but sqr(y - h) is a typo.
    if (this.next.text === '(' && this.next.start === end && name.length > 2 && !isFactor) {
      const hint = formatSuggestion(name, FUNCTION_NAMES) || ` For a product, write ${name}*(…).`;
      throw this.refuse(token, `There is no function ${this.quoteSpan(token)}.${hint}`);
    }
    return { kind: 'name', name, start, end };
  }

  private parseCall(token: Token): Expression {
    const name = token.text;
    const [first, ...rest] =
      this.next.text === '(' ? this.parseBracketed(this.consume(), true) : [this.parseBareArgument(token)];
    const span = this.getSpanFrom(token);
    if (name === 'min' || name === 'max' || name === 'pow') {
      if (rest.length === 0 || (name === 'pow' && rest.length > 1))
        throw this.refuse(span, `${this.quoteSpan(token)} takes two values.`);
      const operation = name === 'pow' ? '^' : name;
      return rest.reduce((left, right) => ({ kind: 'binary', operation, left, right, ...span }), first);
    }
    if (rest.length > 0) throw this.refuse(span, `${this.quoteSpan(token)} takes one value.`);
    return this.createUnaryNode(name as UnaryName, first, token);
  }

  /** `log h` is clear, but `log 2h` could mean two things. */
  private parseBareArgument(token: Token): Expression {
    const argument = this.next.kind === 'end' ? undefined : this.parseExpression(PRECEDENCE.sign);
    const { symbol, length } = this.peekInfix();
    if (argument && !(symbol === '*' && length === 0)) return argument;
    throw this.refuse(token, `Put the argument of ${this.quoteSpan(token)} in brackets.`);
  }
}

/** A function's name that is among `variables`, such as an estimator's `max`, is a call only before a bracket. */
export function parseRowExpression(text: string, variables: readonly string[] = []): Expression {
  return new Parser(text, tokenize(text), variables).parse();
}

/** Parses a numeric formula: a row expression without strings. `expandToken` rewrites tokens before parsing. */
export function parseFormula(
  text: string,
  variables: readonly string[] = [],
  expandToken = (token: Token): Token[] => [token],
): Expression {
  const tokens = tokenize(text).flatMap(expandToken);
  const stringToken = tokens.find(({ kind }) => kind === 'string');
  if (!stringToken) return new Parser(text, tokens, variables).parse();
  throw createFormulaRefusal(text, stringToken, `This formula takes numbers, but ${stringToken.text} is a string.`);
}
