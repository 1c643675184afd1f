// The lexical rules by which comments and strings are skipped in source text.
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  createByteSet,
  decodeText,
  findLineEnd,
  HASH,
  isSpaceOrTab,
  isDigit,
  isLetter,
  isLineEnd,
  isQuote,
  MINUS,
  OPEN_BRACKET,
  PERCENT,
  POINT,
  SLASH,
  SPACE,
  STAR,
} from '../text/bytes.ts';
import { findBlockCommentEnd } from '../text/syntax.ts';

/** Where languages disagree. */
export interface CodeSyntax {
  readonly hasHashComments: boolean;
  readonly hasPercentComments: boolean;
  readonly hasBlockComments: boolean;
  /** Template strings and regular expression literals. */
  readonly hasScriptLiterals: boolean;
  /** Whether `010` is 8. `undefined` leaves it to the declaration. */
  readonly hasOctals?: boolean;
}

/** Plain text and Markdown may hold any language. */
export const UNKNOWN_SYNTAX: CodeSyntax = {
  hasHashComments: true,
  hasPercentComments: true,
  hasBlockComments: true,
  hasScriptLiterals: false,
};
const C_SYNTAX = {
  hasHashComments: false,
  hasPercentComments: false,
  hasBlockComments: true,
  hasScriptLiterals: false,
};
const SHELL_SYNTAX = { ...C_SYNTAX, hasHashComments: true, hasBlockComments: false };

/** By file extension or VS Code's language identifier. */
const SYNTAXES: readonly [languages: RegExp, syntax: CodeSyntax][] = [
  [
    /^(?:[mc]?[jt]sx?|(?:java|type)script(?:react)?|vue|svelte|go)$/,
    { ...C_SYNTAX, hasScriptLiterals: true, hasOctals: true },
  ],
  [/^(?:[ch](?:pp)?|cc|cu|java|groovy|objective-c(?:pp)?|cuda-cpp)$/, { ...C_SYNTAX, hasOctals: true }],
  [/^(?:cs|csharp|rs|rust|swift|kt|kotlin|scala|dart)$/, { ...C_SYNTAX, hasOctals: false }],
  [/^php$/, { ...C_SYNTAX, hasHashComments: true, hasOctals: true }],
  [/^(?:rb|ruby|pl|perl)$/, { ...SHELL_SYNTAX, hasOctals: true }],
  [/^(?:py|python|r|jl|julia|sh|shellscript|ya?ml|toml)$/, { ...SHELL_SYNTAX, hasOctals: false }],
];

export function getCodeSyntax(...languages: (string | undefined)[]): CodeSyntax {
  const found = languages.map(
    (language) => SYNTAXES.find(([pattern]) => pattern.test(language?.toLowerCase() ?? ''))?.[1],
  );
  return found.find(Boolean) ?? UNKNOWN_SYNTAX;
}

export const OPENING_BRACKETS = createByteSet('([{');
export const CLOSING_BRACKETS = createByteSet(')]}');
export const SPECIAL_BYTES = createByteSet('([{}]),;"\'`#/%-|\\ \t\r\n');
const BRACKET_PARTS = createByteSet('/|\\');
const BEFORE_REGEX = createByteSet('(,=:[!&|?{};>\r\n');
const BACKTICK = 96;
const MAX_REGEX_LENGTH = 1000;

/** Fortran writes `(/ 1, 2 /)`, OCaml `[|1; 2|]` and LaTeX `\{1, 2\}`. */
export function isBracketPart(bytes: Uint8Array, offset: number): boolean {
  if (BRACKET_PARTS[bytes[offset]] === 0) return false;
  const next = bytes[offset + 1];
  return CLOSING_BRACKETS[next] === 1 || (OPENING_BRACKETS[bytes[offset - 1]] === 1 && next !== SLASH && next !== STAR);
}

/** An apostrophe after a word is a digit separator, a transpose or prose. */
export function followsWord(bytes: Uint8Array, offset: number): boolean {
  const previous = bytes[offset - 1];
  return offset > 0 && (isDigit(previous) || isLetter(previous) || CLOSING_BRACKETS[previous] === 1);
}

/** The offset after a template string or a regular expression that starts at `offset`, or else `offset`. */
export function findScriptLiteralEnd(bytes: Uint8Array, offset: number, end: number): number {
  const delimiter = bytes[offset];
  if (delimiter === BACKTICK) {
    for (let index = offset + 1; index < end; index += bytes[index] === BACKSLASH ? 2 : 1)
      if (bytes[index] === BACKTICK) return index + 1;
    return offset;
  }
  if (delimiter !== SLASH || bytes[offset + 1] === SLASH || bytes[offset + 1] === STAR) return offset;
  const previous = findPreviousToken(bytes, offset);
  if (
    previous >= 0 &&
    BEFORE_REGEX[bytes[previous]] === 0 &&
    decodeText(bytes, Math.max(0, previous - 5), previous + 1) !== 'return'
  )
    return offset;
  let isInClass = false;
  for (
    let index = offset + 1;
    index < offset + MAX_REGEX_LENGTH && index < end && !isLineEnd(bytes[index]);
    index += bytes[index] === BACKSLASH ? 2 : 1
  ) {
    if (bytes[index] === SLASH && !isInClass) return index + 1;
    isInClass = bytes[index] === OPEN_BRACKET || (isInClass && bytes[index] !== CLOSE_BRACKET);
  }
  return offset;
}

/** The offset after a comment or a docstring that starts at `offset`, or else `offset`. */
export function findCommentEnd(bytes: Uint8Array, offset: number, end: number, syntax: CodeSyntax): number {
  const [previous, byte, next] = [bytes[offset - 1], bytes[offset], bytes[offset + 1]];
  if (isTripleQuote(bytes, offset)) {
    for (let index = offset + 3; index < end; index++)
      if (bytes[index] === byte && isTripleQuote(bytes, index)) return index + 3;
    return offset;
  }
  if (byte === SLASH && next === STAR) {
    // Where strings are not known, these are a glob and a pattern.
    const isInWord =
      syntax === UNKNOWN_SYNTAX &&
      (isLetter(previous) || [BACKSLASH, BACKTICK, STAR, POINT, CLOSE_BRACE, OPEN_BRACKET].includes(previous));
    return syntax.hasBlockComments && !isInWord ? (findBlockCommentEnd(bytes, offset, end) ?? end - 1) : offset;
  }
  if (byte === HASH)
    return syntax.hasHashComments && OPENING_BRACKETS[next] === 0 && previous !== POINT
      ? findLineEnd(bytes, offset)
      : offset;
  const isMarker =
    byte === PERCENT
      ? syntax.hasPercentComments && CLOSING_BRACKETS[next] === 0 && OPENING_BRACKETS[previous] !== 1
      : byte === next && (byte === SLASH || (byte === MINUS && bytes[offset + 2] === SPACE));
  return isMarker && !isOperator(bytes, offset) ? findLineEnd(bytes, offset) : offset;
}

function isTripleQuote(bytes: Uint8Array, offset: number): boolean {
  const byte = bytes[offset];
  return isQuote(byte) && bytes[offset + 1] === byte && bytes[offset + 2] === byte;
}

function findPreviousToken(bytes: Uint8Array, offset: number): number {
  let previous = offset - 1;
  while (previous >= 0 && isSpaceOrTab(bytes[previous])) previous--;
  return previous;
}

/** `7 // 2` and `7 % 2` are arithmetic, while `// 2 outliers` is a comment. */
function isOperator(bytes: Uint8Array, offset: number): boolean {
  const previous = findPreviousToken(bytes, offset);
  if (!followsWord(bytes, previous + 1) && bytes[previous] !== COLON) return false;
  if (previous === offset - 1) return bytes[offset] !== SLASH || bytes[offset + 2] !== SPACE;
  let operandEnd = offset + (bytes[offset] === PERCENT ? 1 : 2);
  while (isSpaceOrTab(bytes[operandEnd])) operandEnd++;
  const operandStart = operandEnd;
  while (SPECIAL_BYTES[bytes[operandEnd]] === 0) operandEnd++;
  return operandEnd > operandStart && (bytes[operandEnd] === COMMA || CLOSING_BRACKETS[bytes[operandEnd]] === 1);
}
