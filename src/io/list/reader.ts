import { createDiagnostic } from '../../common/diagnostic.ts';
import { deserializeError, Refusal } from '../../common/refusal.ts';
import type { DetectedDialect } from '../../table/table.ts';
import { classifyText, parseCell } from '../cells/cell.ts';
import { scaleByPowerOfTen, scanDecimal, scanResult } from '../cells/decimal.ts';
import { MISSING, NUMBER, TEXT } from '../cells/kinds.ts';
import { findUnit } from '../cells/units.ts';
import { parseLiteral } from '../code/literal.ts';
import type { ColumnBuilder, Cursor } from '../columns/builder.ts';
import { forEachLine, type Pass, type PassResult, type Reader } from '../columns/pass.ts';
import { isDecoration } from '../csv/labels.ts';
import { createExpressionError, Occurrences, refuseIfEllipsis } from '../occurrences.ts';
import type { ReadSettings } from '../options.ts';
import {
  COMMA,
  createByteSet,
  decodeExcerpt,
  encodeText,
  findLineEnd,
  isSpaceOrTab,
  isDigit,
  isLetter,
  isLineEnd,
  PERCENT,
  POINT,
  QUOTE,
  SPACE,
} from '../text/bytes.ts';
import type { InputPrefix } from '../text/input-prefix.ts';
import { computeRange } from '../columns/missing-codes.ts';
import { detectListSeparators, LIST_LABEL } from './detect.ts';

const SENTENCE_START = /^(\p{L}+(?: \p{L}+)+) (?=[-−$]?[\d.]+, )/u;
const EXPRESSION = /^[=\w.]+\(.*\d|^(?:[*/+^×÷]|\*\*|[-+]?[\d.]+(?:[*/+^×÷]|\*\*)[-+]?[\d.]+)$/;
const SCALE_LINE = /^\s*(\d\.\d+e[-+]\d+) +\*\s*$/;
/** A spreadsheet's `#N/A` is no comment. */
const COMMENT = /^(?:#(?![A-Z/0]+[!?]|N\/A)|\/\/|% )/;
const BRACKETS = createByteSet('[]{}');
const COMMENT_INITIALS = createByteSet('#/%');

/** Numbers with no columns, separated by commas, semicolons, whitespace or line terminators. */
export class ListReader implements Reader {
  readonly dialect: DetectedDialect;
  private readonly terminators: Uint8Array;

  constructor(prefix: InputPrefix, settings: ReadSettings) {
    this.terminators = createByteSet(detectListSeparators(prefix, settings));
    this.dialect = { format: 'list' };
  }

  read(pass: Pass): PassResult {
    const list = new ListParser(pass, this.terminators);
    forEachLine(pass, (cursor, start, end) => list.readLine(cursor, start, end));
    const { titles, scale, firstLine } = list;
    const diagnostics = titles.toDiagnostics('preamble', 'Left out {line} above the numbers');
    if (scale) {
      // The builders recorded the range of the unscaled values.
      for (const { values, count, range } of pass.builders)
        Object.assign(range, computeRange(values.subarray(0, count), []));
      diagnostics.push(
        createDiagnostic('common-factor', `Multiplied the values by the printout's common factor, ${scale}.`),
      );
    }
    return { columns: pass.builders, diagnostics, headerLine: Math.max(0, firstLine - 1) };
  }
}

/** An operator with the words on either side of it. */
function getOperatorContext(bytes: Uint8Array, operatorOffset: number): string {
  let start = operatorOffset;
  while (start > 0 && start > operatorOffset - 20 && !isLineEnd(bytes[start - 1])) start--;
  const before = /[^\s,;]*\s*$/.exec(decodeExcerpt(bytes, start, operatorOffset))![0];
  return before + /^\S*\s*[^\s,;]*/.exec(decodeExcerpt(bytes, operatorOffset, findLineEnd(bytes, operatorOffset)))![0];
}

function isAllWords(text: string): boolean {
  const kinds = text.split(/[\s,;]+/).map(classifyText);
  return /^\p{L}{2}/u.test(text) && kinds[0] !== MISSING && !kinds.includes(NUMBER);
}

class ListParser {
  readonly titles = new Occurrences();
  firstLine = 0;
  /** MATLAB prints a common factor above the values. */
  scale: string | undefined;
  private scaledCount = 0;
  private column: ColumnBuilder;
  private isLabeled = false;
  private readonly pass: Pass;
  private readonly terminators: Uint8Array;

  constructor(pass: Pass, terminators: Uint8Array) {
    this.pass = pass;
    this.terminators = terminators;
    this.column = pass.createColumn('values');
  }

  readLine(cursor: Cursor, from: number, end: number): void {
    const { bytes } = cursor;
    let offset = this.skipLinePrefix(cursor, from, end);
    const { terminators, column } = this;
    let lastSeparator = 0;
    while (offset < end) {
      if (terminators[bytes[offset]] === 1 || bytes[offset] === SPACE) {
        // Nothing between two separators is a missing value.
        if (bytes[offset] !== SPACE) {
          if (lastSeparator === bytes[offset] && !isSpaceOrTab(bytes[offset]))
            column.addCell(cursor, offset, offset, column.rowSet.rowCount++);
          lastSeparator = bytes[offset];
        }
        offset++;
        continue;
      }
      lastSeparator = 0;
      const start = offset;
      offset = scanDecimal(bytes, offset, POINT);
      const isPlain =
        offset > start &&
        terminators[bytes[offset]] === 1 &&
        column.decimalSeparator === POINT &&
        !Number.isNaN(scanResult.value);
      if (isPlain && this.findUnitEnd(bytes, offset) === offset) {
        column.shapes[scanResult.shape]++;
        column.addNumber(cursor, start, offset, column.rowSet.rowCount++, scanResult.value);
      } else {
        if (COMMENT_INITIALS[bytes[start]] === 1 && COMMENT.test(decodeExcerpt(bytes, start, end))) break;
        offset = this.readWord(cursor, start);
      }
    }
    if (this.firstLine === 0 && column.rowSet.rowCount > 0) this.firstLine = cursor.line;
    if (this.scale) this.applyScale();
  }

  private applyScale(): void {
    const { values, count } = this.column;
    const power = Math.round(Math.log10(Number(this.scale)));
    for (; this.scaledCount < count; this.scaledCount++) {
      const value = scaleByPowerOfTen(values[this.scaledCount], power);
      if (!Number.isFinite(value))
        throw new Refusal('data', 'overflow', `The common factor ${this.scale} makes a value too large.`);
      values[this.scaledCount] = value;
    }
  }

  /** Returns where a line's numbers start: after a label or R's `[1]`, or at its end if it only frames them. */
  private skipLinePrefix(cursor: Cursor, start: number, end: number): number {
    const { bytes } = cursor;
    const { column } = this;
    let first = start;
    while (isSpaceOrTab(bytes[first])) first++;
    if (first === end || (column.count > 0 && isDigit(bytes[first]))) return first;
    const text = decodeExcerpt(bytes, first, end);
    const marker = /^\[\d+\]/.exec(text);
    if (marker) return first + marker[0].length;
    const factor = SCALE_LINE.exec(text);
    if (factor) this.scale = factor[1];
    if (factor || isDecoration(text)) return end;
    const next = this.isLabeled ? LIST_LABEL.exec(text) : null;
    if (next && next[1] !== column.name) this.column = this.pass.createColumn(next[1]);
    if (next) return first + encodeText(next[0]).length;
    if (column.rowSet.rowCount > 0 || text.startsWith('#')) return first;
    const named = LIST_LABEL.exec(text) ?? SENTENCE_START.exec(text);
    const isTitle = !named && isAllWords(text);
    if (named || isTitle) column.name = (named?.[1] ?? text).trim().replace(/:$/, '');
    this.isLabeled = named !== null;
    if (isTitle) this.titles.addCell(cursor, first, end);
    return isTitle ? end : first + (named ? encodeText(named[0]).length : 0);
  }

  private findWordEnd(bytes: Uint8Array, start: number): number {
    let end = start;
    if (bytes[start] === QUOTE) {
      do end++;
      while (bytes[end] !== QUOTE && bytes[end] >= SPACE && end < start + 64);
      if (bytes[end] !== QUOTE) end = start;
    }
    while (this.terminators[bytes[end]] === 0) end++;
    return end;
  }

  /** The end of a unit that follows a number after one space, or else `offset`. */
  private findUnitEnd(bytes: Uint8Array, offset: number): number {
    const next = bytes[offset + 1];
    if (bytes[offset] !== SPACE || !(isLetter(next) || next > 127 || next === PERCENT)) return offset;
    const end = this.findWordEnd(bytes, offset + 1);
    return end - offset < 16 && findUnit(decodeExcerpt(bytes, offset + 1, end).replace(/[,.]$/, '')) ? end : offset;
  }

  private readWord(cursor: Cursor, from: number): number {
    const { bytes } = cursor;
    const { column } = this;
    let after = this.findWordEnd(bytes, from);
    if (isDigit(bytes[after - 1])) after = this.findUnitEnd(bytes, after);
    let [start, end] = [from, after];
    if (bytes[end - 1] === COMMA || (bytes[end - 1] === POINT && isLetter(bytes[end - 2]))) end--;
    if (bytes[start] === QUOTE && bytes[end - 1] === QUOTE && end - start > 1) [start, end] = [start + 1, end - 1];
    // A selection may take one bracket of an array.
    while (start < end - 1 && BRACKETS[bytes[start]] === 1) start++;
    while (start < end - 1 && BRACKETS[bytes[end - 1]] === 1) end--;
    const kind = parseCell(bytes, start, end, column.decimalSeparator);
    if (kind === TEXT || kind === MISSING) this.readNonNumber(cursor, start, end);
    else column.addCell(cursor, start, end, column.rowSet.rowCount++);
    return after;
  }

  /** A word that no table would take for a number. */
  private readNonNumber(cursor: Cursor, start: number, end: number): void {
    const { bytes, line } = cursor;
    const { column } = this;
    const text = decodeExcerpt(bytes, start, end);
    refuseIfEllipsis(text.replace(/^[\d.]*\d(?=\.{3}|…)/, ''), line);
    const isMinus = text === '-' && isDigit(bytes[start - 2]) && bytes[start - 1] === SPACE && bytes[end] === SPACE;
    if (EXPRESSION.test(text) || isMinus) {
      const quoted = text.length > 2 ? text : getOperatorContext(bytes, start);
      throw deserializeError(createExpressionError(line, quoted));
    }
    const literal = /^[-+]?[\d.]/.test(text) && /_|[fLlu]$/.test(text) ? parseLiteral(text) : undefined;
    if (typeof literal === 'number') column.addNumber(cursor, start, end, column.rowSet.rowCount++, literal);
    else if (text !== 'and') column.addCell(cursor, start, end, column.rowSet.rowCount++);
  }
}
