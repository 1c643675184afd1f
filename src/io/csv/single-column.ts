import { quoteText } from '../../common/messages.ts';
import { Refusal } from '../../common/refusal.ts';
import { computeFraction, MOST, SOME } from '../fraction.ts';
import { GROUPED_THOUSANDS, SINGLE_NUMBER_EVIDENCE } from '../list/detect.ts';
import type { ReadSettings } from '../options.ts';
import { computeConsistency, hasFittingHeader, type Layout } from './layout.ts';
import { isYear } from './numeric-names.ts';
import type { TypedRow } from './row.ts';

/** Whether each line is one number, although the `alternative` layout splits some, as in `2,5` or `12 ms`. */
export function isSingleColumn(single: Layout, alternative: Layout | undefined, settings: ReadSettings): boolean {
  const { titles, header, data, numeric } = single;
  if (data.length === 1 && !header) return titles.length === 0 || !alternative ? isOneNumber(data[0], settings) : false;
  if (!numeric[0] || titles.some(hasSeveralNumbers) || (header && hasSeveralNumbers(header))) return false;
  if (computeFraction(data, hasSeveralNumbers) > (header ? SOME : 0)) return false;
  if (alternative && !header && mayBeGrouped(data)) {
    // Grouped numbers rarely all start with three digits, while a list of hundreds always does.
    if (data.every(({ row }) => /^\d{3}/.test(row.excerpt))) return settings.decimal === '.';
    if (computeConsistency(alternative) === 1 && settings.hint !== 'table' && !hasRowCounter(alternative.data))
      return settings.decimal === '.' || refuseAmbiguousComma(data);
  }
  if (!alternative || computeConsistency(alternative) < 1 || alternative.data.some(({ hasText }) => hasText))
    return true;
  if (hasFittingHeader(alternative)) return false;
  const hasOneName = header !== undefined && data.length > 1;
  if (hasOneName || data.some(({ row }) => SINGLE_NUMBER_EVIDENCE.test(row.excerpt))) return true;
  return alternative.dialect.separator === ',' && areCommasInsideNumbers(alternative.data, settings);
}

function hasSeveralNumbers({ hasText, row }: TypedRow): boolean {
  return hasText && /[\d.] *[\s,;|] *[-+.]?\d|^(?:NA|NaN|null),\d/i.test(row.excerpt);
}

/** On a line of its own, `1,5` and `100 200` are two numbers each. */
function isOneNumber({ hasNumber, row: { excerpt } }: TypedRow, { decimal }: ReadSettings): boolean {
  const isOneWord = /\p{Sc}|^\S+ \D+$|^\S+$/u.test(excerpt) && !/^[-\d.,]*,[\d.]*$/.test(excerpt);
  return hasNumber && (decimal === ',' || isOneWord);
}

/** For lines such as `12,5`, which are one number or two. Refuses where nothing decides. */
function areCommasInsideNumbers(rows: TypedRow[], { decimal, hint }: ReadSettings): boolean {
  if (decimal === ',') return true;
  if (hint === 'table') return false;
  const matchesAll = (pattern: RegExp): boolean => rows.every(({ row }) => pattern.test(row.excerpt));
  if (matchesAll(GROUPED_THOUSANDS) && !matchesAll(/\./)) return true;
  if (hasRowCounter(rows) || !(matchesAll(GROUPED_THOUSANDS) || matchesAll(/^-?\d+,\d+$/))) return false;
  if (matchesAll(/\.\d\d$/)) return true;
  return decimal === '.' ? matchesAll(GROUPED_THOUSANDS) : refuseAmbiguousComma(rows);
}

/** Lines such as `1,200,300`, whose commas may separate thousands or values. */
function mayBeGrouped(rows: TypedRow[]): boolean {
  const lines = rows.map(({ row }) => row.excerpt);
  return lines.some((line) => /,.*,/.test(line)) && lines.every((line) => /^[1-9]\d{0,2}(?:,[1-9]\d\d)*$/.test(line));
}

function refuseAmbiguousComma([{ row }]: TypedRow[]): never {
  const message = `The comma in ${quoteText(row.excerpt)} on line ${row.line} is ambiguous: each line may be one number or several. For one, choose the decimal separator. For several, choose the comma as the separator.`;
  throw new Refusal('data', 'ambiguous-decimal', message, { parameters: { line: row.line } });
}

/** The first cells count up from 0 or 1, or are consecutive years. */
function hasRowCounter(rows: TypedRow[]): boolean {
  const [first, ...rest] = rows.map(({ row }) => row.getPlainNumber(0));
  return (first === 0 || first === 1 || isYear(first)) && rest.every((value, index) => value === first + index + 1);
}

/** A spreadsheet that opened a CSV as one column saves each line as one quoted cell, where `1,2` would read as 1.2. */
export function refuseQuotedLines({ header, data }: Layout): void {
  const countInnerCells = ({ row }: TypedRow): number =>
    row.isQuoted(0) && row.count === 1 ? row.getText(0).split(/,(?! )/).length : 0;
  const width = header ? countInnerCells(header) : 0;
  if (!header || width < 2 || computeFraction(data, (row) => countInnerCells(row) === width) < MOST) return;
  const message = `Each line is one cell in quotes, such as ${quoteText(header.row.getText(0))} on line ${header.row.line}. Remove the quotes around the lines.`;
  throw new Refusal('data', 'quoted-lines', message);
}

/** Only a comma-separated file needs quotes around `1,200`. */
export function hasQuotedCommas({ data }: Layout): boolean {
  const rows = data.filter(({ row }) => row.excerpt.includes(','));
  return rows.length > 0 && rows.every(({ row }) => row.isQuoted(0));
}
