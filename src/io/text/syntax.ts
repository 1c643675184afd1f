// Syntax that JSON, logs and source text share.

import { BACKSLASH, createByteSet, isLineEnd, SLASH, STAR } from './bytes.ts';

const STRING_SPECIAL_BYTES = createByteSet('"\'\\\r\n');

/** The offset of the quote that closes a string on the same line, or else of the line's end. */
export function findStringEnd(bytes: Uint8Array, open: number): number {
  for (let offset = open + 1; ; offset++) {
    const byte = bytes[offset];
    if (STRING_SPECIAL_BYTES[byte] === 0) continue;
    if (byte === bytes[open] || isLineEnd(byte)) return offset;
    if (byte === BACKSLASH && !isLineEnd(bytes[offset + 1])) offset++;
  }
}

/** The offset after a comment that opens with a slash and a star, if it closes before `end`. */
export function findBlockCommentEnd(bytes: Uint8Array, open: number, end: number): number | undefined {
  for (let offset = open + 2; offset < end - 1; offset++)
    if (bytes[offset] === STAR && bytes[offset + 1] === SLASH) return offset + 2;
  return undefined;
}
