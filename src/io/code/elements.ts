import type { Span } from '../../common/refusal.ts';
import { scanDecimal, scanResult } from '../cells/decimal.ts';
import {
  COLON,
  createByteSet,
  decodeExcerpt,
  decodeText,
  encodeText,
  isDigit,
  OPEN_BRACE,
  POINT,
  ZERO,
} from '../text/bytes.ts';
import { COMMA_GAP, LINE_GAP, SEMICOLON_GAP, SPACE_GAP, type Group } from './groups.ts';
import { parseLiteral, type NonNumber } from './literal.ts';
import { SpanList } from './span-list.ts';

/** An element that makes its whole array unreadable. */
export interface Defect extends Span {
  readonly kind: 'ellipsis' | 'expression';
}

/** What a group holds, row after row. */
export interface Elements {
  readonly elements: SpanList;
  /** Where they are the values of dictionaries: the key and the row of each. */
  readonly keys?: { readonly name: string; readonly row: number }[];
  readonly numberCount: number;
  /** Elements that are no evidence of numbers, such as strings and names. */
  readonly otherCount: number;
  readonly rowLengths: number[];
  readonly defect?: Defect;
}

const ARITHMETIC = /^[-+(]*[\d.]+\)?\s*[-+*/^:%]+\s*[-(]*[\w.]+\)?$/;
const DICTIONARY_KEY = /^(?:"([^"]*)"|'([^']*)'|([\p{L}_$][\w$]*|\d[\d.]*))\s*:(?!:)\s*/u;
const VECTOR_NAME = /^[^=]*=\s*/;
const OPERATORS = createByteSet('-+*/^%:');

/** `hasNames` is for R's `c(a = 1)`. Elsewhere such an element is an option, as `dtype=int` is. */
export function parseElements(bytes: Uint8Array, group: Group, hasNames: boolean): Elements {
  const rows = collectRows(group);
  const fields = rows.every((row) => isDictionary(bytes, row)) ? parseFields(bytes, rows) : undefined;
  if (fields) return fields;
  const elements = new SpanList();
  const rowLengths: number[] = [];
  let [numberCount, otherCount] = [0, 0];
  let defect: Defect | undefined;
  for (const row of rows) {
    forEachElement(bytes, row, (from, end, startsRow) => {
      let start = from;
      let value = parseElement(bytes, start, end);
      if (value === 'option') {
        if (!hasNames) return;
        start += encodeText(VECTOR_NAME.exec(decodeExcerpt(bytes, start, end))![0]).length;
        value = parseElement(bytes, start, end);
      }
      if (typeof value === 'number') numberCount++;
      else if (value === 'ellipsis') defect = defect?.kind === value ? defect : { kind: value, start, end };
      else if (value !== 'missing' && value !== 'infinite') {
        const text = decodeExcerpt(bytes, start, end);
        if (!ARITHMETIC.test(text)) otherCount++;
        if (value !== 'text' || !/^["']/.test(text)) defect ??= { kind: 'expression', start, end };
      }
      if (rowLengths.length === 0 || (startsRow && (rows.length === 1 || row.getWord(0).start === from)))
        rowLengths.push(0);
      rowLengths[rowLengths.length - 1]++;
      elements.add(start, end);
    });
  }
  return { elements, numberCount, otherCount, rowLengths, defect };
}

export function parseElement(bytes: Uint8Array, start: number, end: number, hasOctals = false): number | NonNumber {
  const firstDigit = isDigit(bytes[start]) ? start : start + 1;
  const octal =
    hasOctals && bytes[firstDigit] === ZERO ? /^([-+]?0[0-7_']+)[uUlL]*$/.exec(decodeExcerpt(bytes, start, end)) : null;
  if (octal) return parseInt(octal[1].replace(/[_']/g, ''), 8);
  if (scanDecimal(bytes, start, POINT) === end && !Number.isNaN(scanResult.value)) return scanResult.value;
  return end - start > 100 ? 'expression' : parseLiteral(decodeText(bytes, start, end));
}

/** One that holds an array is only a container for that array. */
function isDictionary(bytes: Uint8Array, group: Group): boolean {
  const holdsArray = group.children.some(({ wordCount }) => wordCount > 1);
  const { start, end } = group.getWord(0);
  const opensWithNumber = isDigit(bytes[start]) && !bytes.subarray(start, end).includes(COLON);
  return bytes[group.open] === OPEN_BRACE && !opensWithNumber && !holdsArray;
}

function parseFields(bytes: Uint8Array, rows: Group[]): Elements | undefined {
  const elements = new SpanList();
  const keys: Elements['keys'] = [];
  let numberCount = 0;
  let isKeyed = true;
  rows.forEach((group, row) =>
    forEachElement(bytes, group, (from, end) => {
      const key = isKeyed ? DICTIONARY_KEY.exec(decodeExcerpt(bytes, from, end)) : null;
      isKeyed = key !== null;
      if (!key) return;
      const start = from + encodeText(key[0]).length;
      if (typeof parseElement(bytes, start, end) === 'number') numberCount++;
      keys.push({ name: key[1] ?? key[2] ?? key[3], row });
      elements.add(start, end);
    }),
  );
  return isKeyed ? { elements, keys, numberCount, otherCount: 0, rowLengths: rows.map(() => 1) } : undefined;
}

/** A group that holds nothing but several groups is a matrix of them. Any other is its own only row. */
function collectRows(group: Group, rows: Group[] = []): Group[] {
  const { children, wordCount } = group;
  const isRow = (child: Group, index: number): boolean =>
    child.open === group.getWord(index).start && child.end === group.getWord(index).end && child.wordCount > 0;
  if (children.length > 1 && children.length === wordCount && children.every(isRow))
    for (const child of children) collectRows(child, rows);
  else rows.push(group);
  return rows;
}

/** Commas separate the elements where there are any, and else whitespace does, as in MATLAB and in NumPy's printouts. */
function forEachElement(
  bytes: Uint8Array,
  group: Group,
  visit: (start: number, end: number, startsRow: boolean) => void,
): void {
  const { wordCount } = group;
  let hasCommas = false;
  for (let index = 0; index < wordCount && !hasCommas; index++) hasCommas = group.getGapBefore(index) === COMMA_GAP;
  const isOperator = (index: number): boolean => {
    const { start, end } = group.getWord(index);
    return end - start <= 2 && OPERATORS[bytes[start]] === 1 && OPERATORS[bytes[end - 1]] === 1;
  };
  const continuesElement = (index: number, gap = group.getGapBefore(index)): boolean =>
    (gap === SPACE_GAP && hasCommas) ||
    ((gap === SPACE_GAP || gap === LINE_GAP) && (isOperator(index) || isOperator(index - 1)));
  for (let index = 0; index < wordCount;) {
    const first = index++;
    while (continuesElement(index)) index++;
    const { start } = group.getWord(first);
    const { end } = group.getWord(index - 1);
    // MATLAB continues a line with `...`, and C with a backslash.
    const isContinuation =
      group.getGapBefore(index) === LINE_GAP &&
      end - start <= 3 &&
      group.getGapBefore(first) !== LINE_GAP &&
      /^(?:\.{3}|\\)$/.test(decodeText(bytes, start, end));
    if (!isContinuation) visit(start, end, first === 0 || group.getGapBefore(first) === SEMICOLON_GAP);
  }
}
