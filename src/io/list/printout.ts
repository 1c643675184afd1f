import { createDiagnostic } from '../../common/diagnostic.ts';
import { deserializeError, type Span } from '../../common/refusal.ts';
import type { DetectedDialect } from '../../table/table.ts';
import { classifyText } from '../cells/cell.ts';
import { NUMBER } from '../cells/kinds.ts';
import { findUnit } from '../cells/units.ts';
import { forEachLine, type Pass, type PassResult, type Reader } from '../columns/pass.ts';
import { isDecoration } from '../csv/labels.ts';
import { computeFraction, MOST } from '../fraction.ts';
import { createTruncationError, refuseIfEllipsis } from '../occurrences.ts';
import { COMMA, decodeExcerpt, decodeText, encodeText, HASH, isSpaceOrTab, isDigit } from '../text/bytes.ts';
import type { InputPrefix } from '../text/input-prefix.ts';

const SERIES_FOOTER = /^(?:Freq: [^,]*, )?(?:Name: (.*?), )?(?:Length: \d+, )?dtype: \S+\s*$/;
const TRUNCATION_NOTICE = /\[ reached .*max\.print|^# (?:ℹ|i|…|\.{3}) (?:with )?[\d,]+ more rows|^\s*\d+ rows omitted/;
const MAX_NOTICE_LENGTH = 400;
const MIN_LABELED_LINE_COUNT = 3;

/** Refuses the truncation notices that a reader would take for a comment or a stray word. */
export function refuseTruncatedPrintout({ lines, start }: InputPrefix): void {
  const index = lines.findIndex((line) => line.length < MAX_NOTICE_LENGTH && TRUNCATION_NOTICE.test(line));
  if (index >= 0) throw deserializeError(createTruncationError(start.line + index + 1, lines[index]));
}

/** A vector that R or MATLAB wraps over several lines, which only look like rows. */
export function isWrappedVector({ lines }: InputPrefix): boolean {
  const firstLines = lines.slice(0, 10).filter((line) => line.trim() !== '');
  const opening = firstLines.find((line) => !isDecoration(line)) ?? '';
  return (
    /^\s*\[\d+\] +(?:[-\d"]|NA|Inf)\S*(?: +(?:[-\d"]|NA|Inf)\S*)*\s*$/.test(opening.slice(0, MAX_NOTICE_LENGTH)) ||
    firstLines.some((line) => /^\s*(?:Columns? 1(?: \w+ \d+)?:?|\d\.\d+e[-+]\d+ +\*)\s*$/.test(line))
  );
}

export function isSeries({ lines }: InputPrefix): boolean {
  return lines.some((line) => line.length < MAX_NOTICE_LENGTH && SERIES_FOOTER.test(line));
}

/** Lines of any number of words that end in a number, as in a log with no keys. */
export function endInNumbers(lines: readonly string[]): boolean {
  const endsInNumber = (line: string): boolean => {
    const bytes = encodeText(`${line}\n`);
    const { start, end } = findLastValue(bytes, 0, bytes.length - 1);
    return (
      /\p{L}\W*$|\p{L}{2}/u.test(decodeText(bytes, 0, start)) &&
      bytes[start - 2] !== COMMA &&
      classifyText(decodeText(bytes, start, end)) === NUMBER
    );
  };
  return lines.length >= MIN_LABELED_LINE_COUNT && computeFraction(lines, endsInNumber) >= MOST;
}

/** Reads the last value of each line: a pandas Series, whose index has any number of words, or a log with no keys. */
export class LastValueReader implements Reader {
  readonly dialect: DetectedDialect;
  readonly #isSeries: boolean;

  constructor(isSeries: boolean) {
    this.#isSeries = isSeries;
    this.dialect = { format: isSeries ? 'array' : 'list' };
  }

  read(pass: Pass): PassResult {
    const column = pass.createColumn('values');
    const { rowSet } = column;
    forEachLine(pass, (cursor, lineStart, lineEnd) => {
      const { bytes, line } = cursor;
      const { start, end } = findLastValue(bytes, lineStart, lineEnd);
      if (start === end || bytes[lineStart] === HASH) return;
      if (this.#isSeries) {
        const text = decodeExcerpt(bytes, lineStart, end);
        const value = decodeExcerpt(bytes, start, end);
        column.name = SERIES_FOOTER.exec(text)?.[1] ?? column.name;
        refuseIfEllipsis(value, line);
        const mayBeIndexName =
          start === lineStart ||
          !/[\d.]$|NaN$|<NA>$|None$|inf$/.test(text) ||
          (!/ {2}\S+$|\t/.test(text) && /^\D/.test(value));
        if ((rowSet.rowCount === 0 && mayBeIndexName) || isDecoration(text)) return;
      }
      column.addCell(cursor, start, end, rowSet.rowCount++);
    });
    const diagnostics = this.#isSeries
      ? []
      : [createDiagnostic('layout-assumed', 'Read the number at the end of each line.')];
    return { columns: [column], diagnostics, headerLine: pass.linesAbove };
  }
}

/** The last word of a line, with the number before it if the word is a unit. */
function findLastValue(bytes: Uint8Array, lineStart: number, lineEnd: number): Span {
  const findWordStart = (from: number): number => {
    let start = from;
    while (start > lineStart && !isSpaceOrTab(bytes[start - 1])) start--;
    return start;
  };
  let end = lineEnd;
  while (end > lineStart && isSpaceOrTab(bytes[end - 1])) end--;
  const start = findWordStart(end);
  const isUnit =
    start > lineStart + 1 &&
    isDigit(bytes[start - 2]) &&
    !isDigit(bytes[start]) &&
    findUnit(decodeExcerpt(bytes, start, end));
  return { start: isUnit ? findWordStart(start - 1) : start, end };
}
