import { formatCount } from '../../common/messages.ts';
import type { DetectedDialect } from '../../table/table.ts';
import { parseCell } from '../cells/cell.ts';
import { NUMBER } from '../cells/kinds.ts';
import { findUnit } from '../cells/units.ts';
import type { ColumnBuilder, Cursor } from '../columns/builder.ts';
import { forEachLine, type Pass, type PassResult, type Reader } from '../columns/pass.ts';
import { Occurrences } from '../occurrences.ts';
import { createByteCache } from '../text/byte-cache.ts';
import {
  COMMA,
  createByteSet,
  encodeText,
  EQUALS,
  isDigit,
  isLetter,
  isQuote,
  OPEN_BRACKET,
  POINT,
  SLASH,
  SPACE,
} from '../text/bytes.ts';
import { findStringEnd } from '../text/syntax.ts';
import { TIMING_WORD, type LogDialect } from './detect.ts';

const MAX_KEY_LENGTH = 200;
/** Past this many columns, a new key makes one only if its value is a number. */
const MAX_TEXT_COLUMN_COUNT = 1000;
const VALUE_TERMINATORS = createByteSet(' \t\r\n]}"');
const PUNCTUATION = createByteSet(',;|');
const [OPEN_PARENTHESIS, CLOSE_PARENTHESIS, LETTER_I] = encodeText('()i');
const isUnit = createByteCache((text) => findUnit(text) !== undefined);

/** Each `key=value` field is a cell of the column `key`, and each line with a field is a row. */
export class LogReader implements Reader {
  readonly dialect: DetectedDialect = { format: 'log' };
  readonly unescape = (text: string): string => text.replace(/\\(["\\])/g, '$1');
  readonly #logDialect: LogDialect;

  constructor(logDialect: LogDialect) {
    this.#logDialect = logDialect;
  }

  read(pass: Pass): PassResult {
    const fields = new FieldCollector(pass);
    const parser = new LogParser(fields, this.#logDialect);
    forEachLine(pass, (cursor, start, end) => parser.parseLine(cursor, start, end));
    return fields.finish();
  }
}

/** Sorts named fields into columns and rows. A key that occurs again starts another row. */
export class FieldCollector {
  readonly #pass: Pass;
  readonly #rowSet = { rowCount: 0 };
  readonly #columns = new Map<string, { readonly builder: ColumnBuilder; lastRow: number }>();
  #isRowOpen = false;
  #firstLine = 0;
  readonly #otherLines = new Occurrences();
  readonly #ignoredFields = new Occurrences();

  constructor(pass: Pass) {
    this.#pass = pass;
  }

  addField(key: string, cursor: Cursor, start: number, end: number): void {
    let column = this.#columns.get(key);
    if (!column) {
      if (this.#columns.size >= MAX_TEXT_COLUMN_COUNT && parseCell(cursor.bytes, start, end, POINT) !== NUMBER)
        return this.#ignoredFields.addCell(cursor, start, end);
      this.#columns.set(key, (column = { builder: this.#pass.createColumn(key, this.#rowSet), lastRow: -1 }));
    }
    if (!this.#isRowOpen || column.lastRow === this.#rowSet.rowCount - 1) this.#rowSet.rowCount++;
    this.#isRowOpen = true;
    this.#firstLine ||= cursor.line;
    column.lastRow = this.#rowSet.rowCount - 1;
    column.builder.addCell(cursor, start, end, column.lastRow);
  }

  endRow(): void {
    this.#isRowOpen = false;
  }

  addOtherLine(cursor: Cursor, start: number, end: number): void {
    if (end > start) this.#otherLines.addCell(cursor, start, end);
  }

  finish(): PassResult {
    const diagnostics = [
      ...this.#otherLines.toDiagnostics('other-lines', 'Left out {line} with no field'),
      ...this.#ignoredFields.toDiagnostics(
        'ignored-fields',
        `Left out {text field} with a new key after the first ${formatCount(MAX_TEXT_COLUMN_COUNT)} keys`,
      ),
    ];
    return { columns: this.#pass.builders, diagnostics, headerLine: Math.max(0, this.#firstLine - 1) };
  }
}

class LogParser {
  readonly #fields: FieldCollector;
  readonly #assignment: number;
  readonly #delimiters: Uint8Array;
  readonly #parseKey: (bytes: Uint8Array, start: number, end: number) => string | null;

  constructor(fields: FieldCollector, { assignment, delimiters }: LogDialect) {
    this.#fields = fields;
    this.#assignment = assignment.charCodeAt(0);
    this.#delimiters = createByteSet(delimiters);
    this.#parseKey = createByteCache((word) => {
      const key = parseKey(word);
      return assignment === ' ' && !TIMING_WORD.test(key ?? '') ? null : key;
    }, MAX_KEY_LENGTH);
  }

  parseLine(cursor: Cursor, start: number, end: number): void {
    const { bytes } = cursor;
    let hasField = false;
    for (let offset = start, keyStart = start; offset < end; offset++) {
      if (bytes[offset] !== this.#assignment || !this.#startsValue(bytes, offset)) continue;
      const key = this.#findKey(bytes, keyStart, offset);
      const valueStart = this.#findValueStart(bytes, offset + 1);
      // In a summary such as `min/avg/max = 1/2/3`, the spaces show a sentence and not a field.
      const isSentence =
        bytes[offset - 1] === SPACE &&
        this.#assignment === EQUALS &&
        key?.includes('/') === true &&
        bytes.subarray(valueStart, this.#findWordEnd(bytes, valueStart)).includes(SLASH);
      if (key !== null && !isSentence) {
        hasField = true;
        offset = this.#readValue(key, cursor, valueStart);
      } else if (this.#assignment === EQUALS) offset = this.#findWordEnd(bytes, offset + 1);
      keyStart = offset + 1;
    }
    if (hasField) this.#fields.endRow();
    else this.#fields.addOtherLine(cursor, start, end);
  }

  /** Returns the end of the value. A list of numbers, as in `ms: 10, 20, 35`, gives one cell per item. */
  #readValue(key: string, cursor: Cursor, from: number): number {
    const { bytes } = cursor;
    if (isQuote(bytes[from])) {
      const end = findStringEnd(bytes, from);
      this.#fields.addField(key, cursor, from + 1, end);
      return end;
    }
    const isBracketed = bytes[from] === OPEN_BRACKET && isDigit(bytes[from + 1]);
    for (let start = from + Number(isBracketed), end = this.#findValueEnd(bytes, start); ;) {
      this.#fields.addField(key, cursor, start, end);
      if (bytes[end] !== COMMA || bytes[end + 1] !== SPACE || (!isDigit(bytes[end - 1]) && !isDigit(bytes[start])))
        return end;
      const itemEnd = this.#findValueEnd(bytes, end + 2);
      const isItem =
        (bytes[itemEnd] !== SPACE || !isLetter(bytes[itemEnd + 1]) || start > from + 1) && bytes[itemEnd] !== EQUALS;
      if (!isItem || parseCell(bytes, end + 2, itemEnd, POINT) !== NUMBER) return end;
      [start, end] = [end + 2, itemEnd];
    }
  }

  #findKey(bytes: Uint8Array, minStart: number, assignmentOffset: number): string | null {
    let end = assignmentOffset;
    while (end > minStart && bytes[end - 1] === SPACE) end--;
    let start = end;
    while (
      start > minStart &&
      bytes[start - 1] > SPACE &&
      PUNCTUATION[bytes[start - 1]] === 0 &&
      end - start <= MAX_KEY_LENGTH
    )
      start--;
    return start < end ? this.#parseKey(bytes, start, end) : null;
  }

  /** Excludes `==` and a clock's colon. In a sentence only a number with a unit is a value, not `in 3 steps`. */
  #startsValue(bytes: Uint8Array, offset: number): boolean {
    const next = bytes[offset + 1];
    if (bytes[offset] === SPACE) return isDigit(next) && !isDigit(bytes[this.#findValueEnd(bytes, offset + 1) - 1]);
    return bytes[offset] === EQUALS ? next !== EQUALS && bytes[offset - 1] !== EQUALS : next === SPACE;
  }

  /** Spaces may come before a value, but in `a= b=1` and `INFO: b: 1` the next word is a key. */
  #findValueStart(bytes: Uint8Array, from: number): number {
    let start = from;
    while (bytes[start] === SPACE) start++;
    const assignment = this.#assignment;
    return start > from && !isDigit(bytes[start]) && bytes[this.#findWordEnd(bytes, start, assignment)] === assignment
      ? from
      : start;
  }

  /** A value ends at whitespace, but includes a unit after it, as in `12.3 ms`, and further parts, as in `1m 5s`. */
  #findValueEnd(bytes: Uint8Array, start: number): number {
    let end = this.#findWordEnd(bytes, start);
    while (end > start && bytes[end] === SPACE && !isLetter(bytes[start])) {
      const next = this.#findWordEnd(bytes, end + 1, EQUALS);
      if (bytes[next] === EQUALS) break;
      // In a log, `in` is a word far more often than it is inches.
      const isIn = bytes[end + 1] === LETTER_I && next === end + 3;
      const isPart = isDigit(bytes[end + 1])
        ? isLetter(bytes[end - 1]) && isLetter(bytes[next - 1]) && parseCell(bytes, start, next, POINT) === NUMBER
        : isDigit(bytes[end - 1]) && !isIn && isUnit(bytes, end + 1, next);
      if (!isPart) break;
      end = next;
    }
    return end;
  }

  #findWordEnd(bytes: Uint8Array, start: number, terminator = SPACE): number {
    let end = start;
    let depth = 0;
    for (; VALUE_TERMINATORS[bytes[end]] === 0 && bytes[end] !== terminator; end++) {
      const byte = bytes[end];
      if (PUNCTUATION[byte] === 1) {
        const isInNumber = byte === COMMA && isDigit(bytes[end + 1]);
        const isAfterNumber = isDigit(bytes[start]) && isDigit(bytes[end - 1]);
        if (!isInNumber && (this.#delimiters[byte] === 1 || bytes[end + 1] <= SPACE || isAfterNumber)) break;
      } else if (byte === OPEN_PARENTHESIS) depth++;
      else if (byte === CLOSE_PARENTHESIS && depth-- === 0) break;
    }
    // A sentence's period is no part of its last value.
    return end > start + 1 && bytes[end - 1] === POINT ? end - 1 : end;
  }
}

/** The key at the end of a word, without a bracket, a time or a log level before it. A URL's query has none. */
function parseKey(word: string): string | null {
  const key = word.replace(/^(?:\[[^\]]*\]|.*["{]|[A-Z]{4,}:(?:[\w.]+:)?|[\d:.T-]+:|[([])+/, '');
  return /^\d*[\p{L}_@%#$][^?&=]*$/u.test(key) && !/[<>!:]$/.test(key) ? key : null;
}
