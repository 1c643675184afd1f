import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
// The numbers in lines that are no table: sentences, comments, bulleted lists and logs without keys.
import { deserializeError, type Span } from '../../common/refusal.ts';
import { findPartitionPoint } from '../../common/search.ts';
import { parseCell } from '../cells/cell.ts';
import { MISSING, NUMBER, OTHER_SEPARATOR } from '../cells/kinds.ts';
import type { Pass, PassResult, Reader } from '../columns/pass.ts';
import { hasCommasInNumbers, hasSpacesInNumbers } from '../list/detect.ts';
import { createExpressionError, ELLIPSIS, Occurrences, refuseIfEllipsis } from '../occurrences.ts';
import type { ReadSettings } from '../options.ts';
import {
  COLON,
  decodeExcerpt,
  decodeText,
  EQUALS,
  findLineEnd,
  findNextLine,
  isDigit,
  POINT,
  SPACE,
} from '../text/bytes.ts';
import { MAX_SAMPLED_ROW_COUNT } from '../text/input-prefix.ts';
import { DATE_IN_WORDS } from '../text/preprocessors.ts';
import type { DocumentText } from './text.ts';

export interface Token extends Span {
  /** `invalid` is an item of a list that is no number. `other` is any other word with a digit, such as a date. */
  readonly kind: 'number' | 'missing' | 'invalid' | 'other';
  /** One-based. */
  readonly line: number;
  /** How many values its line has before and after it. */
  readonly countBefore: number;
  readonly countAfter: number;
  /** Whether only a comma, a semicolon or a conjunction separates it from the previous value. */
  readonly continuesList: boolean;
}

// The patterns see one character per byte.
const LIST_MARKER =
  /^\s*(?:(?:#+|\/\/|>)\s+)?(?:[-*+]|\xe2\x80[\xa2\x93]|\d{1,4}[.)]|\[\d+\])\s+(?![\s\d]*\.(?:\s|$))(?=\S)/;
const WORD = /[^\s,;|=()[\]{}"'`*<>]+/g;
const WORD_WITH_COMMAS = /(?:[^\s,;|=()[\]{}"'`*<>]|(?<=\d),(?=\d))+/g;
const WORD_WITH_SPACES = /(?:[^\s,;|=()[\]{}"'`*<>]|(?<=\d)(?:,(?=\d)| (?=\d{3}\b)))+/g;
const LIST_GAP = /^["'`*]*(?:\s*[,;]\s*(?:(?:and|or) )?| (?:and|or) )["'`*]*$/;
const ARITHMETIC = /^[-+]?[\d.]+[/+^][-+]?[\d.]+$/;
const MAX_SAMPLE_LENGTH = 2000;

/** Splits whole lines into words, and keeps those that selections touch. */
export class ProseLexer {
  readonly #text: DocumentText;
  readonly #spans: readonly Span[];
  readonly #wordPattern: RegExp;

  constructor(text: DocumentText, spans: readonly Span[], { decimal }: ReadSettings) {
    this.#text = text;
    this.#spans = spans;
    const { bytes } = text;
    const samples = spans.slice(0, MAX_SAMPLED_ROW_COUNT).map((span) => {
      let { start, end } = span;
      while (start > Math.max(0, span.start - MAX_SAMPLE_LENGTH) && bytes[start - 1] > SPACE) start--;
      while (end < span.end + MAX_SAMPLE_LENGTH && bytes[end] > SPACE) end++;
      return decodeText(bytes, start, Math.min(end, start + MAX_SAMPLE_LENGTH)).replace(
        /^\S*[=:([]|[\])]+[.,;]?$|[.,]$/g,
        '',
      );
    });
    const sample = samples.join(' ').replace(/\s+/g, ' ');
    this.#wordPattern = hasSpacesInNumbers(sample)
      ? WORD_WITH_SPACES
      : decimal === ',' || hasCommasInNumbers(sample)
        ? WORD_WITH_COMMAS
        : WORD;
  }

  hasListMarker({ start, end }: Span): boolean {
    return LIST_MARKER.test(isomorphicDecode(this.#text.bytes.subarray(start, Math.min(end, start + 100))));
  }

  /** The selected tokens of the whole lines in `lines`. */
  *iterateTokens(lines: Span): Generator<Token> {
    const { bytes } = this.#text;
    let line = this.#text.getLineIndex(lines.start) + 1;
    for (let start = lines.start; start < lines.end; line++) {
      const end = findLineEnd(bytes, start);
      if (this.#findSpan({ start, end }))
        yield* this.#tokenizeLine(start, end, line).filter((token) => this.#findSpan(token));
      start = findNextLine(bytes, end);
    }
  }

  #findSpan({ start, end }: Span): Span | undefined {
    const spans = this.#spans;
    const span = spans.at(findPartitionPoint(spans.length, (index) => spans[index].end <= start));
    return span && span.start < end ? span : undefined;
  }

  #tokenizeLine(lineStart: number, lineEnd: number, line: number): Token[] {
    const { bytes } = this.#text;
    const blank = (match: string): string => ' '.repeat(match.length);
    const text = isomorphicDecode(bytes.subarray(lineStart, lineEnd))
      .replace(LIST_MARKER, blank)
      .replace(/^\s*(?:#+|\/\/)(?=\s)/, blank)
      .replace(new RegExp(DATE_IN_WORDS, 'g'), (date) => date.replace(/[ ,]/g, '-'))
      .replace(/(?<=:\d\d),(?=\d{3}\b)/g, '.');
    const words = [...text.matchAll(this.#wordPattern)].map(({ 0: word, index }) => {
      const keyLength = /^[A-Za-z_][\w.]*:(?=[-+$.\d])/.exec(word)?.[0].length ?? 0;
      const punctuationLength = /(?<=[^.])[.:!?]$/.test(word) ? 1 : 0;
      return { start: lineStart + index + keyLength, end: lineStart + index + word.length - punctuationLength };
    });
    const isListGap = (left: Span | undefined, right: Span | undefined): boolean =>
      left !== undefined &&
      right !== undefined &&
      LIST_GAP.test(text.slice(left.end - lineStart, right.start - lineStart));
    const tokens: Omit<Token, 'countBefore' | 'countAfter'>[] = [];
    for (let index = 0; index < words.length; index++) {
      const word = words[index];
      let kind = this.#classify(word);
      // A unit, or further parts of a duration, belong to the number before them.
      for (; kind === 'number' && words.at(index + 1)?.start === word.end + 1 && bytes[word.end] === SPACE; index++) {
        const next = words[index + 1];
        const nextText = decodeExcerpt(bytes, next.start, next.end);
        if (
          !/\D$/.test(nextText) ||
          /^(?:in|[a-rt-z]|-)$/.test(nextText) ||
          bytes[next.end] === EQUALS ||
          this.#classify({ ...word, end: next.end }) !== 'number'
        )
          break;
        word.end = next.end;
      }
      const previous = tokens.at(-1);
      const continuesList = previous?.kind !== 'other' && isListGap(previous, word);
      const span = this.#findSpan(word);
      if (kind === 'word' || kind === 'other') {
        const part = span && { start: Math.max(span.start, word.start), end: Math.min(span.end, word.end) };
        if (
          part &&
          span.start >= word.start &&
          span.end <= word.end &&
          this.#classify(part) === 'number' &&
          !isDigit(bytes[part.start - 1]) &&
          !isDigit(bytes[part.end])
        ) {
          tokens.push({ ...part, kind: 'number', line, continuesList });
          continue;
        }
        const isItem =
          (continuesList &&
            (index + 1 === words.length ||
              /^["']?\s*[,;]/.test(text.slice(word.end - lineStart, word.end - lineStart + 3)))) ||
          (kind === 'other' && isListGap(word, words.at(index + 1)));
        const isAlone = words.length === 1 || (span?.start === word.start && span?.end === word.end);
        if (isItem || (isAlone && bytes[word.end] !== COLON)) kind = 'invalid';
      }
      if (kind !== 'word') tokens.push({ ...word, kind, line, continuesList });
    }
    const valueCount = tokens.filter(isValue).length;
    let countBefore = 0;
    return tokens.map((token) => ({
      ...token,
      countAfter: valueCount - countBefore - 1,
      countBefore: isValue(token) ? countBefore++ : countBefore,
    }));
  }

  #classify({ start, end }: Span): Token['kind'] | 'word' {
    const { bytes } = this.#text;
    const kind = parseCell(bytes, start, end, POINT);
    if (kind === NUMBER || kind === OTHER_SEPARATOR) return 'number';
    const word = decodeExcerpt(bytes, start, end);
    if (kind === MISSING && /[A-Z]|^(?:nan|null)$/.test(word)) return 'missing';
    return /\d/.test(word) || ELLIPSIS.test(word) ? 'other' : 'word';
  }
}

export function isValue({ kind }: Pick<Token, 'kind'>): boolean {
  return kind === 'number' || kind === 'missing';
}

/** Where a drag over several lines starts and ends in the same field, the token in that field on each line. */
export function findDraggedColumn(tokens: readonly Token[]): Token[] | undefined {
  const values = tokens.filter(isValue);
  const [first, last] = [values.at(0), values.at(-1)];
  if (!first || !last || first.line === last.line) return undefined;
  const getWidth = ({ countBefore, countAfter }: Token): number => countBefore + countAfter;
  const isRectangular = values.every((token) => getWidth(token) === getWidth(first));
  // A list or a sentence that wraps may start and end at the same index by chance.
  const isList = values.some(({ continuesList }) => continuesList);
  const isField = isList
    ? isRectangular && last.line - first.line > 1 && first.countBefore > 0
    : isRectangular || first.countAfter === 0 || last.line - first.line > 1;
  const key = isField ? (['countAfter', 'countBefore'] as const).find((name) => first[name] === last[name]) : undefined;
  const column = key && values.filter((token) => token[key] === first[key]);
  return column?.length === values.length ? undefined : column;
}

/** Reads tokens as one list. With a dragged column, that is the default and the list is a second column. */
export function createTokenReader(
  bytes: Uint8Array,
  tokens: readonly Token[],
  draggedColumn?: readonly Token[],
): Reader {
  const read = (pass: Pass): PassResult => {
    const ignoredWords = new Occurrences();
    const addColumn = (name: string, columnTokens: readonly Token[]): void => {
      const column = pass.createColumn(name);
      for (const { start, end, line, kind } of columnTokens) {
        const cursor = { bytes, base: 0, line };
        const word = kind === 'number' ? '' : decodeExcerpt(bytes, start, end);
        refuseIfEllipsis(word.replace(/^[\d.]*\d(?=\.{3}|…)/, ''), line);
        if (kind === 'invalid' && ARITHMETIC.test(word)) throw deserializeError(createExpressionError(line, word));
        if (kind === 'other') ignoredWords.addCell(cursor, start, end);
        else column.addCell(cursor, start, end, column.rowSet.rowCount++);
      }
    };
    if (draggedColumn) addColumn('values', draggedColumn);
    addColumn(draggedColumn ? 'all numbers' : 'values', tokens);
    const diagnostics = ignoredWords.toDiagnostics('other-words', 'Left out {word} with digits but no number');
    return {
      columns: pass.builders,
      diagnostics,
      headerLine: (tokens.at(0)?.line ?? 1) - 1,
      defaultColumn: draggedColumn && 1,
    };
  };
  return { dialect: { format: 'list' }, read };
}
