import type { Span } from '../../common/refusal.ts';
import {
  APOSTROPHE,
  COMMA,
  countLines,
  endsLine,
  isSpaceOrTab,
  isDigit,
  QUOTE,
  SEMICOLON,
  SPACE,
} from '../text/bytes.ts';
import { findStringEnd } from '../text/syntax.ts';
import { SpanList } from './span-list.ts';
import {
  CLOSING_BRACKETS,
  findCommentEnd,
  findScriptLiteralEnd,
  followsWord,
  isBracketPart,
  OPENING_BRACKETS,
  SPECIAL_BYTES,
  type CodeSyntax,
} from './syntax.ts';

/** What separates a word from the one before it, in ascending strength. */
export const SPACE_GAP = 0;
export const LINE_GAP = 1;
export const COMMA_GAP = 2;
export const SEMICOLON_GAP = 3;
type Gap = number;

/** Deeper brackets are not code that people write, and would only cost memory. */
const MAX_DEPTH = 200;

/** Runs of characters without whitespace or a separator. A bracketed group is part of its word. */
class WordList extends SpanList {
  readonly gaps: Gap[] = [];
}

/** The content of a pair of brackets. A matrix has one per row, so their words share one list. */
export class Group {
  readonly open: number;
  /** One-based. */
  readonly line: number;
  /** The offset after the closing bracket, or the end of the text where there is none. */
  end = 0;
  isClosed = false;
  /** Those that hold a digit. */
  readonly children: Group[] = [];
  wordCount = 0;
  hasDigit = false;
  readonly #words: WordList;
  readonly #firstWord: number;
  #wordStart = -1;
  #gap: Gap = SPACE_GAP;

  constructor(open: number, line: number, words: WordList) {
    this.open = open;
    this.line = line;
    this.#words = words;
    this.#firstWord = words.length;
  }

  getWord(index: number): Span {
    return this.#words.at(this.#firstWord + index);
  }

  getGapBefore(index: number): Gap | undefined {
    return index < this.wordCount ? this.#words.gaps[this.#firstWord + index] : undefined;
  }

  extendWord(offset: number): void {
    if (this.#wordStart < 0) this.#wordStart = offset;
  }

  endWord(offset: number, gap: Gap): void {
    if (this.#wordStart >= 0) {
      this.#words.gaps[this.#words.length] = this.#gap;
      this.#words.add(this.#wordStart, offset);
      this.wordCount++;
      this.#wordStart = -1;
      this.#gap = gap;
    } else if (gap > this.#gap) this.#gap = gap;
  }
}

/** Source text in memory. It ends with a line terminator. */
export interface CodeText {
  readonly bytes: Uint8Array;
  readonly end: number;
  /** One-based. */
  readonly firstLine: number;
  readonly syntax: CodeSyntax;
}

/**
 * Finds the outermost bracketed groups in one pass, skipping comments and strings, and calls `visit` for each.
 * A group is valid only during that call.
 */
export function scanGroups({ bytes, end, firstLine, syntax }: CodeText, visit: (group: Group) => void): void {
  const stack: Group[] = [];
  /** The words at each depth, since the last outermost group. */
  const wordLists: WordList[] = [];
  let top: Group | undefined;
  let line = firstLine;
  let excessDepth = 0;
  /** For each kind of quote, the end of the last line that has no closing one. */
  const unclosedUntil = new Map<number, number>();

  const closeGroup = (offset: number, isClosed: boolean): void => {
    const group = stack.pop()!;
    group.endWord(offset, SPACE_GAP);
    group.end = offset + Number(isClosed);
    group.isClosed = isClosed;
    top = stack.at(-1);
    if (top && group.hasDigit) {
      top.hasDigit = true;
      top.children.push(group);
    } else if (!top) {
      if (group.hasDigit) visit(group);
      for (const words of wordLists) words.length = 0;
    }
  };

  for (let offset = 0; offset < end; offset++) {
    const byte = bytes[offset];
    if (SPECIAL_BYTES[byte] === 0) {
      top?.extendWord(offset);
      if (top && isDigit(byte)) top.hasDigit = true;
      continue;
    }
    if (byte <= SPACE || byte === COMMA || byte === SEMICOLON) {
      top?.endWord(
        offset,
        byte === COMMA ? COMMA_GAP : byte === SEMICOLON ? SEMICOLON_GAP : isSpaceOrTab(byte) ? SPACE_GAP : LINE_GAP,
      );
      if (endsLine(bytes, offset)) line++;
      continue;
    }
    if (CLOSING_BRACKETS[byte] === 1) {
      if (excessDepth > 0) excessDepth--;
      else if (top) closeGroup(offset, true);
      continue;
    }
    const literalEnd = syntax.hasScriptLiterals ? findScriptLiteralEnd(bytes, offset, end) : offset;
    if (literalEnd === offset && isBracketPart(bytes, offset)) {
      top?.endWord(offset, SPACE_GAP);
      continue;
    }
    const skippedEnd = literalEnd > offset ? literalEnd : findCommentEnd(bytes, offset, end, syntax);
    if (literalEnd === offset && skippedEnd > offset) top?.endWord(offset, SPACE_GAP);
    else top?.extendWord(offset);
    if (skippedEnd > offset) {
      line += countLines(bytes, offset, skippedEnd - 1);
      offset = skippedEnd - 1;
    } else if (OPENING_BRACKETS[byte] === 1) {
      if (stack.length === MAX_DEPTH) excessDepth++;
      else stack.push((top = new Group(offset, line, (wordLists[stack.length] ??= new WordList()))));
    } else if (
      (byte === QUOTE || (byte === APOSTROPHE && !followsWord(bytes, offset))) &&
      offset >= (unclosedUntil.get(byte) ?? 0)
    ) {
      const close = findStringEnd(bytes, offset);
      if (bytes[close] !== byte) unclosedUntil.set(byte, close);
      else {
        if (top && isDigit(bytes[close - 1])) top.hasDigit = true;
        offset = close;
      }
    }
  }
  while (top) closeGroup(end, false);
}
