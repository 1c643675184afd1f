export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const PERCENT = 37;
export const APOSTROPHE = 39;
export const STAR = 42;
export const PLUS = 43;
export const COMMA = 44;
export const MINUS = 45;
export const POINT = 46;
export const SLASH = 47;
export const ZERO = 48;
export const COLON = 58;
export const SEMICOLON = 59;
export const EQUALS = 61;
export const OPEN_BRACKET = 91;
export const BACKSLASH = 92;
export const CLOSE_BRACKET = 93;
export const LETTER_E = 101;
export const OPEN_BRACE = 123;
export const PIPE = 124;
export const CLOSE_BRACE = 125;

/** Setting this bit makes an ASCII letter lower case. */
export const LOWER_CASE = 32;

export function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= ZERO + 9;
}

export function isLetter(byte: number): boolean {
  return ((byte | LOWER_CASE) - 97) >>> 0 < 26;
}

export function isSpaceOrTab(byte: number): boolean {
  return byte === SPACE || byte === TAB;
}

export function isQuote(byte: number): boolean {
  return byte === QUOTE || byte === APOSTROPHE;
}

export function isLineEnd(byte: number): boolean {
  return byte === LF || byte === CR;
}

/** Whether the byte at `offset` is the last of a line terminator, so that CRLF counts once. */
export function endsLine(bytes: Uint8Array, offset: number): boolean {
  return bytes[offset] === LF || (bytes[offset] === CR && bytes[offset + 1] !== LF);
}

export function countLines(bytes: Uint8Array, start: number, end: number): number {
  let lineCount = 0;
  for (let offset = start; offset < end; offset++) if (bytes[offset] <= CR && endsLine(bytes, offset)) lineCount++;
  return lineCount;
}

export function findLineEnd(bytes: Uint8Array, start: number): number {
  let offset = start;
  while (!isLineEnd(bytes[offset])) offset++;
  return offset;
}

/** The offset after the line terminator at `lineEnd`. */
export function findNextLine(bytes: Uint8Array, lineEnd: number): number {
  return lineEnd + (bytes[lineEnd] === CR && bytes[lineEnd + 1] === LF ? 2 : 1);
}

/** A lookup table that holds 1 for each of some ASCII characters. */
export function createByteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const character of characters) set[character.charCodeAt(0)] = 1;
  return set;
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export function decodeText(bytes: Uint8Array, start = 0, end = bytes.length): string {
  return decoder.decode(bytes.subarray(start, end));
}

/** Enough of a span of any length to recognize it or to quote it. */
export function decodeExcerpt(bytes: Uint8Array, start: number, end: number): string {
  return decodeText(bytes, start, Math.min(end, start + 400));
}

export function encodeText(text: string): Uint8Array {
  return encoder.encode(text);
}
