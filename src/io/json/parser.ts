import { quoteText } from '../../common/messages.ts';
import { Refusal } from '../../common/refusal.ts';
import { scanDecimal, scanResult } from '../cells/decimal.ts';
import { ROUNDED } from '../cells/kinds.ts';
import type { Cursor } from '../columns/builder.ts';
import { enforceLimit } from '../limits.ts';
import { Occurrences, refuseIfEllipsis } from '../occurrences.ts';
import { createByteCache } from '../text/byte-cache.ts';
import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  countLines,
  createByteSet,
  decodeExcerpt,
  decodeText,
  endsLine,
  findLineEnd,
  HASH,
  isLineEnd,
  isQuote,
  OPEN_BRACE,
  OPEN_BRACKET,
  POINT,
  SLASH,
  SPACE,
  STAR,
} from '../text/bytes.ts';
import type { Chunk } from '../text/source.ts';
import { findBlockCommentEnd, findStringEnd } from '../text/syntax.ts';
import type { ColumnCollector } from './collector.ts';

const BACKTICK = 96;
/** How many bytes more than one document a chunk may hold. */
const CHUNK_SIZE_MARGIN = 1 << 20;
const WORD_TERMINATORS = createByteSet(' \t\r\n,]}/');
/** JSON's own words, and those that Python and others write. */
const KNOWN_WORD = /^(?:null|true|false|none|undefined|-?(?:nan|inf|infinity))$/i;
const isKnownWord = createByteCache((text) => KNOWN_WORD.test(text));
const getShortKey = createByteCache(unescapeJson, 200);

/** Checks the order of tokens as it finds them in the bytes, and passes the values to the collector. A comma may follow the last item. */
export class JsonParser implements Cursor {
  bytes: Uint8Array = new Uint8Array(0);
  base = 0;
  firstLine = 0;
  readonly otherLines = new Occurrences();
  readonly invalidRecords = new Occurrences();
  private expected: 'a value' | 'a name in quotes' | 'a colon' | 'a comma' = 'a value';
  private documentStart = 0;
  private documentLine = 0;
  private readonly collector: ColumnCollector;
  public line: number;
  /** In a log each record is on one line, perhaps among other text, and an invalid one affects no other. */
  private readonly isLog: boolean;
  /** Where a log's invalid records start. One pass finds them, and the next skips them. */
  private readonly invalidRecordStarts: number[];

  constructor(collector: ColumnCollector, line: number, isLog: boolean, invalidRecordStarts: number[]) {
    this.collector = collector;
    this.line = line;
    this.isLog = isLog;
    this.invalidRecordStarts = invalidRecordStarts;
  }

  read({ bytes, end, base, isLast }: Chunk): number {
    this.bytes = bytes;
    this.base = base;
    const { frames } = this.collector;
    enforceLimit('jsonBytes', end - CHUNK_SIZE_MARGIN);
    for (let offset = 0; offset < end;) {
      const byte = bytes[offset];
      if (byte <= SPACE) {
        if (isLineEnd(byte) && this.isLog && frames.length > 0) this.fail('the line ends too early', offset);
        if (endsLine(bytes, offset++)) this.line++;
      } else if (byte === SLASH && bytes[offset + 1] === STAR) {
        const after = findBlockCommentEnd(bytes, offset, end);
        if (after === undefined && !isLast) return offset;
        this.line += countLines(bytes, offset, after ?? offset);
        offset = after ?? this.fail('a comment is never closed', offset);
      } else if (byte === SLASH && bytes[offset + 1] === SLASH) offset = findLineEnd(bytes, offset);
      else offset = frames.length > 0 ? this.readInside(byte, offset) : this.readOutside(byte, offset);
    }
    if (frames.length > 0) enforceLimit('jsonBytes', base + end - 1 - this.documentStart);
    if (isLast && frames.length > 0) {
      const opening = `${frames[0].isArray ? '[' : '{'} on line ${this.documentLine}`;
      throw new Refusal('data', 'invalid-json', `The JSON ends too early: the ${opening} is never closed.`);
    }
    return end;
  }

  /** Between documents. Like the other steps, it returns the offset after what it read. */
  private readOutside(byte: number, offset: number): number {
    const { bytes, invalidRecordStarts, invalidRecords } = this;
    if (byte === COMMA) return offset + 1;
    const isCommentOrFence = byte === HASH || byte === BACKTICK;
    if (isCommentOrFence && !this.isLog) return findLineEnd(bytes, offset);
    if (this.isLog && byte !== OPEN_BRACE) return this.skipToRecord(offset);
    this.documentStart = this.base + offset;
    this.documentLine = this.line;
    this.firstLine ||= this.line;
    if (
      invalidRecords.count === invalidRecordStarts.length ||
      invalidRecordStarts[invalidRecords.count] !== this.documentStart
    )
      return this.readValue(byte, offset);
    const end = findLineEnd(bytes, offset);
    invalidRecords.addCell(this, offset, end);
    this.collector.skipRecord(this, offset, end);
    return end;
  }

  private readInside(byte: number, offset: number): number {
    const { collector, expected } = this;
    const { isArray } = collector.frames[collector.frames.length - 1];
    if (byte === COLON && expected === 'a colon') this.expected = 'a value';
    else if (byte === COMMA && expected === 'a comma') this.expected = isArray ? 'a value' : 'a name in quotes';
    else if (expected === 'a name in quotes' && isQuote(byte)) return this.readKey(offset);
    else if (
      isArray
        ? byte === CLOSE_BRACKET
        : byte === CLOSE_BRACE && (expected === 'a comma' || expected === 'a name in quotes')
    ) {
      collector.close();
      this.expected = 'a comma';
      if (collector.frames.length === 0 && !this.isLog)
        enforceLimit('jsonBytes', this.base + offset + 1 - this.documentStart);
    } else return expected === 'a value' ? this.readValue(byte, offset) : this.fail(`expected ${expected}`, offset);
    return offset + 1;
  }

  private readKey(open: number): number {
    const { bytes } = this;
    const close = findStringEnd(bytes, open);
    if (isLineEnd(bytes[close])) return this.fail('a quote is never closed', open);
    this.collector.enterField(getShortKey(bytes, open + 1, close) ?? unescapeJson(decodeText(bytes, open + 1, close)));
    this.expected = 'a colon';
    return close + 1;
  }

  private readValue(byte: number, start: number): number {
    const { collector, bytes } = this;
    if (byte === OPEN_BRACKET || byte === OPEN_BRACE) {
      collector.open(byte === OPEN_BRACKET);
      this.expected = byte === OPEN_BRACKET ? 'a value' : 'a name in quotes';
      return start + 1;
    }
    this.expected = 'a comma';
    if (isQuote(byte)) return this.readString(start);
    const end = scanDecimal(bytes, start, POINT);
    if (end === start) return this.readWord(start);
    if (WORD_TERMINATORS[bytes[end]] === 0) return this.fail('expected a number', start);
    const { value, shape } = scanResult;
    const column = collector.getNextColumn(this, start, end);
    if (Number.isNaN(value)) column?.addInvalid(this, start, end, collector.row);
    else if (column) {
      if (shape === ROUNDED) column.shapes[ROUNDED]++;
      column.addNumber(this, start, end, collector.row, value);
    }
    return end;
  }

  private readString(open: number): number {
    const close = findStringEnd(this.bytes, open);
    if (isLineEnd(this.bytes[close])) return this.fail('a quote is never closed', open);
    this.addCell(open + 1, close);
    return close + 1;
  }

  private readWord(start: number): number {
    const { bytes } = this;
    let end = start;
    while (WORD_TERMINATORS[bytes[end]] === 0) end++;
    if (!isKnownWord(bytes, start, end)) {
      if (!this.isLog) refuseIfEllipsis(decodeExcerpt(bytes, start, end), this.line);
      return this.fail('expected a value', start);
    }
    this.addCell(start, end);
    return end;
  }

  private addCell(start: number, end: number): void {
    const { collector } = this;
    collector.getNextColumn(this, start, end)?.addCell(this, start, end, collector.row);
  }

  private skipToRecord(start: number): number {
    const { bytes } = this;
    let offset = start;
    while (!isLineEnd(bytes[offset]) && !(bytes[offset] === OPEN_BRACE && isQuote(bytes[offset + 1]))) offset++;
    if (isLineEnd(bytes[offset]) && this.line > this.documentLine) this.otherLines.addCell(this, start, offset);
    return offset;
  }

  /** Refuses a document. In a log it only discards the record, and returns the end of its line. */
  private fail(problem: string, offset: number): number {
    const end = findLineEnd(this.bytes, offset);
    if (!this.isLog || this.collector.frames.length === 0) {
      const text = quoteText(decodeExcerpt(this.bytes, offset, end));
      throw new Refusal('data', 'invalid-json', `The JSON is invalid on line ${this.line}: ${problem}, at ${text}.`);
    }
    this.invalidRecordStarts.push(this.documentStart);
    this.collector.discardRecord();
    return end;
  }
}

export function unescapeJson(text: string): string {
  return text.replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g, (escape) => JSON.parse(`"${escape}"`) as string);
}
