import {
  APOSTROPHE,
  COMMA,
  createByteSet,
  decodeText,
  encodeText,
  isDigit,
  isLetter,
  POINT,
  SLASH,
  SPACE,
} from '../text/bytes.ts';
import { isMissingMarker, parsePrefix, parseSuffix, type Annotation } from './affix.ts';
import { scaleByPowerOfTen, scanDecimal, scanResult } from './decimal.ts';
import { AMBIGUOUS, FRACTIONAL, INTEGER, MISSING, NUMBER, OTHER_SEPARATOR, TEXT, type CellKind } from './kinds.ts';
import { mayNeedNormalizing, normalizeNumber } from './normalize.ts';
import { convertUnit, findUnit, getMagnitudeExponent, type Unit } from './units.ts';

/** Details of the last parsed cell, whose value is in `scanResult`. `scanResult.shape` refers to `decimalSeparator`. */
export const cellResult: { decimalSeparator: number; unit: Unit | undefined; annotation: Annotation | undefined } = {
  decimalSeparator: POINT,
  unit: undefined,
  annotation: undefined,
};

const MAX_NUMBER_LENGTH = 64;
const MAX_PREFIX_LENGTH = 10;
/** By first letter: `null`, `missing`, `undefined`. */
const MAX_MISSING_WORD_LENGTHS = Uint8Array.from(
  { length: 128 },
  (_, byte) => ({ n: 4, m: 7, u: 9 })[String.fromCharCode(byte).toLowerCase()] ?? 0,
);
const CURRENCY_INITIALS = createByteSet('ABCDEFGHIJKMNPRSTUZk');
const DATE_SEPARATORS = createByteSet('-/:');
const MARGIN = /(?<=\d) ?(?:±|\+\/-)(?: ?[\d.,]+(?![\d.,]| ?%)|$)|(?<=[\d%]) \([^()]*\d[^()]*\)$/;
const IPV4_ADDRESS = /^(?:(?:1?\d?\d|2[0-4]\d|25[0-5])(?:\.|$)){4}$/;
const digitBuffer = new Uint8Array(MAX_NUMBER_LENGTH + 8);

/** Parses one cell as people write it. A number's value is left in `scanResult`, and its unit in `cellResult`. */
export function parseCell(bytes: Uint8Array, from: number, to: number, decimalSeparator: number): CellKind {
  let start = from;
  let end = to;
  while (start < end && bytes[start] <= SPACE) start++;
  while (start < end && bytes[end - 1] <= SPACE) end--;
  if (start === end) return MISSING;
  if (isCertainlyText(bytes, start, end)) return TEXT;
  cellResult.decimalSeparator = decimalSeparator;
  cellResult.unit = undefined;
  cellResult.annotation = undefined;
  if (scanDecimal(bytes, start, decimalSeparator) === end) return Number.isNaN(scanResult.value) ? TEXT : NUMBER;
  const kind = parseFormattedNumber(bytes, start, end, decimalSeparator);
  const mayHaveRareNotation =
    kind === TEXT && end - start <= MAX_NUMBER_LENGTH && mayNeedNormalizing(bytes, start, end);
  return mayHaveRareNotation ? parseRareNotation(decodeText(bytes, start, end), decimalSeparator) : kind;
}

function parseRareNotation(text: string, decimalSeparator: number): CellKind {
  const withoutMargin = text.replace(MARGIN, '');
  const normalized = normalizeNumber(withoutMargin);
  if (normalized === text) return TEXT;
  const bytes = encodeText(`${normalized}\n`);
  const kind = parseCell(bytes, 0, bytes.length - 1, decimalSeparator);
  if (withoutMargin !== text) cellResult.annotation = 'margin';
  return kind;
}

/** Distinguishes most words, paths and dates from numbers by a few bytes. The cell must not be empty. */
export function isCertainlyText(bytes: Uint8Array, start: number, end: number): boolean {
  const first = bytes[start];
  const length = end - start;
  if (isLetter(first)) {
    const last = bytes[end - 1];
    return (
      length > MAX_MISSING_WORD_LENGTHS[first] &&
      last > SPACE &&
      last < 128 &&
      (isLetter(last) || CURRENCY_INITIALS[first] === 0)
    );
  }
  if (first === SLASH) return true;
  return (
    length >= 8 && DATE_SEPARATORS[bytes[start + 4]] === 1 && bytes[start + 7] === bytes[start + 4] && isDigit(first)
  );
}

/** A number with a sign, brackets, a currency, a unit or thousands separators. */
function parseFormattedNumber(bytes: Uint8Array, start: number, end: number, decimalSeparator: number): CellKind {
  let first = start;
  const prefixLimit = Math.min(end, start + MAX_PREFIX_LENGTH);
  while (first < prefixLimit && !isDigit(bytes[first])) first++;
  if (first === prefixLimit) return isMissingMarker(bytes, start, end) ? MISSING : TEXT;
  if (end - start > MAX_NUMBER_LENGTH) return TEXT;
  if (first > start && isPointOrComma(bytes[first - 1]) && !(first - 1 > start && isLetter(bytes[first - 2]))) first--;
  const prefix = parsePrefix(bytes, start, first);
  if (!prefix) return TEXT;
  const last = findDigitsEnd(bytes, first, end);
  for (let offset = last; offset < end - 1; offset++) {
    if (isDigit(bytes[offset + 1]) && (offset + 2 < end || !isLetter(bytes[offset]))) {
      const isDuration = isLetter(bytes[last + Number(bytes[last] === SPACE)]) && first === start;
      if (isDuration) return parseDuration(decodeText(bytes, start, end));
      if (bytes[last] !== SPACE || bytes[last + 1] !== SLASH) return TEXT;
    }
  }
  const suffix = parseSuffix(bytes, last, end);
  if (!suffix || prefix.hasBracket !== suffix.hasBracket) return TEXT;
  // The dash in `5.-` stands for no cents.
  if (suffix.isNegative && (prefix.isNegative || isPointOrComma(bytes[last - 1]))) return TEXT;
  const power =
    prefix.unit && suffix.unit && prefix.unit.kind !== suffix.unit.kind ? getMagnitudeExponent(suffix.unit) : 0;
  if (power === undefined) return TEXT;
  const isPlain = scanDecimal(bytes, first, decimalSeparator) === last;
  const kind = isPlain ? NUMBER : parseGroupedNumber(bytes, first, last, decimalSeparator);
  if (kind !== NUMBER) return kind;
  if (Number.isNaN(scanResult.value)) return TEXT;
  if (power > 0) scanResult.value = scaleByPowerOfTen(scanResult.value, power);
  if (prefix.isNegative || suffix.isNegative || prefix.hasBracket) scanResult.value = -scanResult.value;
  cellResult.unit = prefix.unit ?? suffix.unit;
  cellResult.annotation = prefix.hasBracket && !cellResult.unit ? 'parentheses' : suffix.annotation;
  return NUMBER;
}

function isPointOrComma(byte: number): boolean {
  return byte === POINT || byte === COMMA;
}

/** The byte length of a separator that may stand between digits: a point, a comma, an apostrophe, or a space of any width. */
function getDigitSeparatorLength(bytes: Uint8Array, offset: number): number {
  const byte = bytes[offset];
  if (isPointOrComma(byte) || byte === SPACE || byte === APOSTROPHE) return 1;
  if (byte === 0xc2) return bytes[offset + 1] === 0xa0 ? 2 : 0;
  return byte === 0xe2 && bytes[offset + 1] === 0x80 && [0x89, 0x99, 0xaf].includes(bytes[offset + 2]) ? 3 : 0;
}

/** The end of the digits, the separators between them, and an exponent. */
function findDigitsEnd(bytes: Uint8Array, first: number, end: number): number {
  let offset = first;
  let lastGroupStart = first;
  while (offset < end) {
    if (isDigit(bytes[offset])) offset++;
    else {
      const next = offset + getDigitSeparatorLength(bytes, offset);
      if (next === offset || next >= end || !isDigit(bytes[next])) break;
      lastGroupStart = offset = next;
    }
  }
  return Math.min(end, Math.max(offset, scanDecimal(bytes, lastGroupStart, POINT)));
}

/** Digits that are not plain under `decimalSeparator`: they have thousands separators, or the other decimal separator. */
function parseGroupedNumber(bytes: Uint8Array, first: number, last: number, decimalSeparator: number): CellKind {
  const other = decimalSeparator === POINT ? COMMA : POINT;
  const isAmbiguous = scanDecimal(bytes, first, other) === last && scanResult.shape === AMBIGUOUS;
  if (scanUngrouped(bytes, first, last, decimalSeparator)) {
    // Grouping with one character shows that the other is decimal.
    const usesOther = !isAmbiguous && scanResult.shape === INTEGER && bytes.subarray(first, last).includes(other);
    if (isAmbiguous) cellResult.decimalSeparator = other;
    if (isAmbiguous) scanResult.shape = AMBIGUOUS;
    else if (usesOther || scanResult.shape === AMBIGUOUS) scanResult.shape = FRACTIONAL;
    return NUMBER;
  }
  if (!scanUngrouped(bytes, first, last, other)) return TEXT;
  // An IP address is no evidence of decimal commas.
  return last - first > 12 && IPV4_ADDRESS.test(decodeText(bytes, first, last)) ? TEXT : OTHER_SEPARATOR;
}

/** Scans the number without its thousands separators, if they delimit groups of three, or of two as in India. */
function scanUngrouped(bytes: Uint8Array, first: number, last: number, decimalSeparator: number): boolean {
  let length = 0;
  let groupLength = 0;
  let groupSeparator = 0;
  let offset = first;
  while (offset < last) {
    const byte = bytes[offset];
    const width = byte === decimalSeparator ? 0 : getDigitSeparatorLength(bytes, offset);
    if (isDigit(byte)) {
      digitBuffer[length++] = bytes[offset++];
      groupLength++;
    } else if (width > 0) {
      const isFirstGroup = groupSeparator === 0 && groupLength >= 1 && groupLength <= 3 && digitBuffer[0] !== 48;
      if (!isFirstGroup && !(byte === groupSeparator && (groupLength === 3 || (groupLength === 2 && byte === COMMA))))
        return false;
      groupSeparator = byte;
      groupLength = 0;
      offset += width;
    } else break;
  }
  if (groupSeparator !== 0 && groupLength !== 3) return false;
  while (offset < last) digitBuffer[length++] = bytes[offset++];
  digitBuffer[length] = SPACE;
  return scanDecimal(digitBuffer, 0, decimalSeparator) === length;
}

const DURATION_PART = /(\d+(?:\.\d+)?) ?(h|min|ms|m|sec|s|d) ?/gy;
const DURATION_UNITS = new Map(['h', 'min', 'ms', 'm', 'sec', 's', 'd'].map((symbol) => [symbol, findUnit(symbol)!]));

/** A time in several units, such as `1m30.5s`, counts in the last of them. */
function parseDuration(text: string): CellKind {
  const parts = [...text.matchAll(DURATION_PART)];
  if (parts.map(([part]) => part).join('') !== text) return TEXT;
  const units = parts.map(([, , symbol]) => DURATION_UNITS.get(symbol)!);
  if (units.some((unit, index) => index > 0 && unit.size >= units[index - 1].size)) return TEXT;
  const last = units[units.length - 1];
  scanResult.value = parts.reduce((sum, [, amount], index) => sum + convertUnit(Number(amount), units[index], last), 0);
  scanResult.shape = INTEGER;
  cellResult.unit = last;
  return NUMBER;
}

/** What a cell is under either decimal separator. For choosing a layout, not for every cell of a file. */
export function classifyText(text: string): typeof NUMBER | typeof MISSING | typeof TEXT {
  if (text.length > MAX_NUMBER_LENGTH) return TEXT;
  const bytes = encodeText(`${text}\n`);
  const kind = parseCell(bytes, 0, bytes.length - 1, POINT);
  return kind === OTHER_SEPARATOR ? NUMBER : kind;
}
