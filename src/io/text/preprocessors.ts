import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { computeFraction, HALF } from '../fraction.ts';
import { getLimit } from '../limits.ts';
import { encodeText } from './bytes.ts';

/**
 * Overwrites presentation, such as a terminal's color codes, with as many plain bytes, so that readers never see it
 * and offsets stay valid. Patterns see one character per byte.
 */
export interface Preprocessor {
  readonly pattern: RegExp;
  /** The replacement of a match. Spaces pad it to the same length. */
  readonly replace?: (match: string) => string;
}

interface DetectablePreprocessor extends Preprocessor {
  /** Tests the first lines that are not blank. */
  readonly isPresent: (lines: string[]) => boolean;
}

const MAX_LINE_COUNT = 40;
const MAX_LINE_LENGTH = 500;
const ESCAPE = '\x1b';
/** Stands in for a separator of several bytes. */
const UNIT_SEPARATOR = '\x1f';

const MONTH =
  '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?';
const YEAR = '(?:19|20)\\d\\d\\b';
const CLOCK = '\\d\\d:\\d\\d[:\\d]*';
export const DATE_IN_WORDS = `\\b(?:\\d\\d?\\.? ${MONTH},? ${YEAR}|${MONTH} {1,2}\\d\\d?(?:,? {1,2}${YEAR}| ${CLOCK}(?:(?: [A-Z]{3,4})? ${YEAR})?))`;
const VERTICAL_BORDER = /\xe2\x94[\x82\x83\x86]|\xe2\x95\x91/g;
const BULLET = /^ *(?:[-*+]|\xe2\x80[\xa2\x93]) /gm;
const VALUE_NAME = /(?<=^|[,;] )(?:and )?[A-Za-z\x80-\xff][\w \x80-\xff]{0,30}[:=]/gm;
/** The row of column types in the RDB format, such as `5s 15s 14n`. */
const RDB_FORMATS = /^(?=.*n)(?=.*\d)\d*[snd](?:\t\d*[snd])+$/gim;
/** Those of MATLAB and LaTeX, Fortran, settings files, and Weka's ARFF. */
const OTHER_COMMENT = /^(?:[%!] |%%|%$|; (?!.*;)|@(?=(?:relation|attribute|data)(?:\s|$)))/gim;

const matches = (pattern: RegExp) => (line: string) => line.search(pattern) >= 0;
const getDigitLines = (lines: string[]): string[] => lines.filter(matches(/\d/));
const isLongListing = ([first, second]: string[]): boolean =>
  /^total \S+$/.test(first) && /^[-dl][-r][-w]/.test(second);
const isJuliaFrame = (lines: string[]): boolean => lines.some(matches(/^ +Row \xe2\x94\x82/));

/** The first line may be a title. Under a header, or before aligned columns, a dash is a missing cell instead. */
function isBulleted([first, ...rest]: string[]): boolean {
  const items = getDigitLines(rest);
  const isTable = /^ *[-\d]\S|[,;\t] ?\D/.test(first) || items.some(matches(/\t|\S {2}/));
  const isYamlKey = matches(/^ *[\w-]+:/);
  return !isTable && items.some(matches(BULLET)) && items.every((line) => matches(BULLET)(line) || isYamlKey(line));
}

/** Each value has a name of its own, so they are one list, and not the fields of a log. */
function areNamedValues(lines: string[]): boolean {
  const text = lines.join('\n');
  // With a bare `key=value`, only numbered names such as `y1` make a list.
  if (/[^\d ]=/.test(text) || !/[:=]/.test(text)) return false;
  const names = [...text.matchAll(VALUE_NAME)].map(([name]) => name.trim());
  const values = text
    .replace(VALUE_NAME, '')
    .split(/[,;]\s|\n/)
    .filter(matches(/\S/));
  const isOneEach = names.length === values.length && values.every(matches(/^ *[-$]?[\d.]+[%,]? *$/));
  return isOneEach && names.length > Math.max(2, lines.length) && new Set(names).size === names.length;
}

const PREPROCESSORS: Record<string, DetectablePreprocessor> = {
  colors: {
    isPresent: (lines) => lines.some((line) => line.includes(`${ESCAPE}[`)),
    pattern: new RegExp(`${ESCAPE}\\[[\\d;]*[a-zA-Z]`, 'g'),
  },
  rOutputInReports: { isPresent: (lines) => lines.every(matches(/^#[#>](?: |$)/)), pattern: /^#[#>]/gm },
  juliaRowNumbers: { isPresent: isJuliaFrame, pattern: /^ *(?:Row|\d+)? \xe2\x94\x82/gm },
  pandasContinuations: {
    isPresent: (lines) => lines.slice(0, 3).some(matches(/^ {2}.*\S {2}\\$/)),
    pattern: / {2}\\$/gm,
  },
  drawnBorders: {
    isPresent: (lines) =>
      !isJuliaFrame(lines) && computeFraction(getDigitLines(lines), matches(VERTICAL_BORDER)) > HALF,
    pattern: VERTICAL_BORDER,
    replace: () => '|',
  },
  latexTable: {
    isPresent: (lines) => lines.filter(matches(/ & .*\\\\\s*(?:\\hline)?$/)).length > 1,
    pattern: /\\(?:begin|end)\{.*|\\(?:hline|(?:top|mid|bottom)rule|textbf)|\\[\\&]?|[&{}$]/g,
    replace: (match) => (match === '&' ? '|' : ''),
  },
  fullWidthCommas: {
    isPresent: (lines) =>
      lines.some(matches(/\d(?:\xef\xbc\x8c|\xe3\x80\x81) ?[-\d]/)) && !lines.some(matches(/[,;\t|]/)),
    pattern: /\xef\xbc\x8c|\xe3\x80\x81/g,
    replace: () => ',',
  },
  // Only where one stands where no thousands separator could.
  noBreakSpaces: {
    isPresent: (lines) =>
      lines.some(matches(/\d ?\xc2\xa0(?!\d{3}\b)(?:\xc2\xa0| )*-?\d/)) &&
      !lines.some(matches(/[;\t|]|[a-z],|,[a-z"]/i)),
    pattern: /\xc2\xa0/g,
  },
  namedValues: { isPresent: areNamedValues, pattern: VALUE_NAME },
  // One such line alone may be a header, such as `% change`.
  otherComments: {
    isPresent: (lines) => lines.length > 2 && lines.slice(0, 2).every(matches(OTHER_COMMENT)),
    pattern: /^(?:%|! |; (?!.*;)|@(?=(?:relation|attribute|data)(?:\s|$))).?/gim,
    replace: () => '#',
  },
  lsBlockCount: { isPresent: isLongListing, pattern: /^total \S+$/gm },
  rdbFormats: { isPresent: (lines) => lines.some(matches(RDB_FORMATS)), pattern: RDB_FORMATS },
  bullets: { isPresent: isBulleted, pattern: BULLET },
  numberedLines: {
    isPresent: (lines) =>
      getDigitLines(lines).length > 1 &&
      getDigitLines(lines).every((line, index) => /^ *(\d+)[.)] +\S*[^\s.]\s*$/.exec(line)?.[1] === String(index + 1)),
    pattern: /^ *\d+[.)] /gm,
  },
  // With no header to count cells by, the day and the year would become columns.
  datesInWords: {
    isPresent: (lines) => {
      const hasDate = matches(new RegExp(DATE_IN_WORDS));
      return (
        /[A-S][a-u][b-y]/.test(lines[isLongListing(lines) ? 1 : 0]) &&
        hasDate(lines[isLongListing(lines) ? 1 : 0]) &&
        computeFraction(lines, hasDate) > HALF
      );
    },
    pattern: new RegExp(DATE_IN_WORDS, 'g'),
    replace: (match) => match.replace(/[ ,]/g, '-'),
  },
};

export function detectPreprocessors(firstBytes: Uint8Array, separator: string | undefined): Preprocessor[] {
  const lines = isomorphicDecode(firstBytes)
    .split(/[\r\n]+/, MAX_LINE_COUNT)
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
    .filter(matches(/\S/));
  // The last of many may be truncated.
  if (lines.length > MAX_LINE_COUNT / 2) lines.pop();
  const detected = lines.length > 0 ? Object.values(PREPROCESSORS).filter(({ isPresent }) => isPresent(lines)) : [];
  if (!isMultibyte(separator)) return detected;
  return [
    { pattern: new RegExp(isomorphicDecode(encodeText(separator)), 'g'), replace: () => UNIT_SEPARATOR },
    ...detected,
  ];
}

/** Modifies whole lines in place. */
export function applyPreprocessors(lines: Uint8Array, preprocessors: readonly Preprocessor[] = []): void {
  if (lines.length > getLimit('codeBytes')) return;
  for (const { pattern, replace } of preprocessors) {
    for (const { 0: match, index } of isomorphicDecode(lines).matchAll(pattern)) {
      const text = (replace?.(match) ?? '').padEnd(match.length);
      for (let offset = 0; offset < text.length; offset++) lines[index + offset] = text.charCodeAt(offset);
    }
  }
}

function isMultibyte(separator: string | undefined): separator is string {
  return separator !== undefined && separator > '\x7f';
}

/** The byte that separates cells after preprocessing. With no separator, each line is one cell. */
export function getSeparatorByte(separator = '\n'): number {
  return (isMultibyte(separator) ? UNIT_SEPARATOR : separator).charCodeAt(0);
}

/** Undoes the replacement of a multibyte separator inside a quoted cell. */
export function restoreSeparator(text: string, separator: string | undefined): string {
  return isMultibyte(separator)
    ? text.replaceAll(UNIT_SEPARATOR.padEnd(encodeText(separator).length), separator)
    : text;
}
