import { classifyText } from '../cells/cell.ts';
import { NUMBER, TEXT } from '../cells/kinds.ts';
import { computeFraction, HALF, MOST, NEARLY_ALL } from '../fraction.ts';
import { isPlainList, splitListWords } from '../list/detect.ts';
import type { ReadSettings } from '../options.ts';
import { isDigit } from '../text/bytes.ts';
import type { InputPrefix } from '../text/input-prefix.ts';
import { isRule } from './labels.ts';
import { computeConsistency, createLayout, hasFittingHeader, type Layout } from './layout.ts';
import type { TypedRow } from './row.ts';
import type { Dialect } from './scanner.ts';
import { hasQuotedCommas, isSingleColumn, refuseQuotedLines } from './single-column.ts';

/** The evidence for or against a layout, relative to rows of one width, which count 1. */
const WEIGHTS = {
  numbers: 1,
  coverage: 1,
  borders: 1,
  header: 0.6,
  digitsRead: 0.25,
  /** Whitespace is common inside cells, and splits numbers off dates and names. */
  whitespace: -0.01,
  whitespaceThatLosesDigits: -0.55,
  rowsLostAsTitles: -1,
};

/** In the order that breaks ties: the rarer a character is inside cells, the more likely it separates them. */
const SEPARATORS = ['\t', ';', '|', ','];

/** The layout that makes the most consistent table, or `undefined` where the text is a bare list of numbers. */
export function detectLayout(prefix: InputPrefix, settings: ReadSettings): Layout | undefined {
  const getLayout = (separator?: string): Layout =>
    createLayout(prefix, createDialect(prefix, separator), settings.header);
  if (prefix.separator) {
    const layout = getLayout(prefix.separator);
    return !layout.header && layout.data.length === 1 && layout.titles.length === 0 ? undefined : layout;
  }
  if (!settings.header && isPlainList(prefix, settings)) return undefined;
  const layouts = SEPARATORS.filter((separator) => prefix.text.includes(separator)).map(getLayout);
  if (/[ \t]/.test(prefix.text) && !layouts.some(isUnambiguous)) layouts.push(getLayout(' '));
  const best = layouts
    .filter(({ width, dialect }) => width > 1 || dialect.isBordered)
    .map((layout) => ({ layout, score: scoreLayout(layout) }))
    .sort((a, b) => b.score - a.score)
    .at(0)?.layout;
  if (best && best.dialect.separator !== ' ' && hasFittingHeader(best) && best.numeric.includes(true)) return best;
  // Whitespace makes a table of almost anything, so it is accepted early only below a preamble that it explains.
  if (
    best?.header &&
    best.titles.length > 0 &&
    best.numeric.filter(Boolean).length > 1 &&
    computeConsistency(best) === 1
  )
    return best;
  const single = getLayout();
  if (!settings.decimal) refuseQuotedLines(single);
  if (isSingleColumn(single, best, settings)) return hasQuotedCommas(single) ? getLayout(',') : single;
  if (isList(single, best, settings)) return undefined;
  const isTableOfText = best?.dialect.separator !== ' ' && !single.numeric[0];
  return best && (best.numeric.includes(true) || isTableOfText) ? best : single;
}

function createDialect({ lines, text }: InputPrefix, separator: string | undefined): Dialect {
  const hasLf = text.slice(0, -1).includes('\n');
  if (separator !== '|') return { separator, hasLf };
  const pipedLines = lines.filter((line) => line.includes('|') && !line.startsWith('+'));
  const isBordered = pipedLines.length > 1 && computeFraction(pipedLines, (line) => /^\s*\|/.test(line)) >= MOST;
  const rule = lines.find((line) => line.includes('-+-') && isRule(line));
  return {
    separator,
    hasLf,
    isBordered,
    junctions: rule ? new Set(rule.matchAll(/\+/g).map(({ index }) => index)) : undefined,
  };
}

/** So clearly a table that whitespace need not be tried, which would split its cells too. */
function isUnambiguous(layout: Layout): boolean {
  const { header, names, width, numeric, data, dialect } = layout;
  if (width < 2 || !numeric.includes(true) || layout.coverage < HALF) return false;
  if (dialect.separator === '|' && data[0].above.rule) return true;
  return (
    header?.count === width &&
    !names.slice(0, -1).includes('') &&
    computeConsistency(layout) >= (dialect.separator === ',' ? 1 : MOST)
  );
}

function scoreLayout(layout: Layout): number {
  const { dialect, titles, data, numeric, header } = layout;
  const digitsRead = computeDigitFraction(data);
  const lostRowCount = titles.filter(({ hasNumber }) => hasNumber).length;
  const evidence: Record<keyof typeof WEIGHTS, number | boolean> = {
    numbers: numeric.includes(true),
    coverage: layout.coverage,
    borders: dialect.isBordered === true,
    header: hasFittingHeader(layout),
    digitsRead,
    whitespace: dialect.separator === ' ' && digitsRead === 1,
    whitespaceThatLosesDigits: dialect.separator === ' ' && digitsRead < 1,
    rowsLostAsTitles: ((header ? HALF : 1) * lostRowCount) / (titles.length + data.length),
  };
  const names = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];
  return names.reduce((score, name) => score + WEIGHTS[name] * Number(evidence[name]), computeConsistency(layout));
}

/** The fraction of the digits that lie in cells read as numbers. */
function computeDigitFraction(rows: TypedRow[]): number {
  let [readCount, totalCount] = [0, 0];
  for (const { row, kinds } of rows) {
    kinds.forEach((kind, cell) => {
      for (let offset = row.starts[cell]; offset < row.ends[cell]; offset++) {
        if (!isDigit(row.bytes[offset])) continue;
        totalCount++;
        if (kind === NUMBER) readCount++;
      }
    });
  }
  return totalCount === 0 ? 0 : readCount / totalCount;
}

/** Whether the lines are only numbers, too few or too ragged for the `alternative` table. */
function isList(single: Layout, alternative: Layout | undefined, settings: ReadSettings): boolean {
  const hasHeader =
    alternative &&
    hasFittingHeader(alternative) &&
    computeConsistency(alternative) >= HALF &&
    alternative.data.length > 0;
  if (settings.header || hasHeader) return false;
  const lines = [...single.titles, ...(single.header ? [single.header] : []), ...single.data].map(
    ({ row }) => row.excerpt,
  );
  const digitLines = lines.filter((line) => /(?:^|\W)\d/.test(line));
  const isRecord =
    settings.hint === 'table' &&
    alternative?.dialect.separator !== ' ' &&
    (alternative?.data.at(0)?.kinds.filter((kind) => kind === TEXT).length ?? 0) > 1;
  if (digitLines.length === 1 && digitLines[0] === lines.at(-1)) return !isRecord;
  if (computeFraction(digitLines.flatMap(splitListWords), (word) => classifyText(word) !== TEXT) < NEARLY_ALL)
    return false;
  return !alternative?.numeric.includes(true) || alternative.width === 1 || isRagged(alternative, settings);
}

/** A saved table may have short rows, while a typed list shows itself by a short last line. */
function isRagged(layout: Layout, { hint }: ReadSettings): boolean {
  const { data, width, dialect } = layout;
  const irregularRows = data.filter(({ count }) => count !== width);
  if (data.every(({ row }) => row.filledWidth <= 1)) return irregularRows.length > 0;
  if (hint === 'table' || dialect.separator === '\t') return computeConsistency(layout) < HALF;
  return irregularRows.length > 0 && (computeConsistency(layout) < NEARLY_ALL || irregularRows[0] === data.at(-1));
}
