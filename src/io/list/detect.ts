import { classifyText } from '../cells/cell.ts';
import { NUMBER, TEXT } from '../cells/kinds.ts';
import { computeFraction, MOST } from '../fraction.ts';
import type { ReadSettings } from '../options.ts';
import { getContentLines, type InputPrefix } from '../text/input-prefix.ts';
import { getSeparatorByte } from '../text/preprocessors.ts';

const MAX_WORD_COUNT = 50;
const MAX_LINE_LENGTH = 2000;

export const LIST_LABEL = /^\s*([\p{L}_][\p{L}\d_ .()]*?)\s*(?::|=|<-)\s*(?=[-−+$.\d])/u;
/** Digits that only make sense as one number: `1,000`, `0,05`, `$1,200` or `1 234,5`. */
export const SINGLE_NUMBER_EVIDENCE = /\d[, ]0\d|\p{Sc}\d{1,3},\d{3}|\d[ .]\d{3},\d|\d,\d+ ?[%\p{Sc}]/u;
/** `1,200` or `1,200.5`. */
export const GROUPED_THOUSANDS = /^-?[1-9]\d{0,2},\d{3}(?:\.\d+)?$/;

/** The first words of a line, as a list would separate them. */
export function splitListWords(line: string): string[] {
  return line.split(/[\s,;]+/, MAX_WORD_COUNT).filter((word) => word !== '');
}

/** Lines such as `before: 1, 2, 3` and `after: 4, 5, 6`, each a list of its own. */
export function areLabeledLists(lines: readonly string[]): boolean {
  const starts = lines.map((line) => line.slice(0, MAX_LINE_LENGTH));
  const isList = (line: string): boolean => {
    const words = splitListWords(line.replace(LIST_LABEL, ''));
    return LIST_LABEL.test(line) && words.length > 2 && words.slice(0, -1).every((word) => classifyText(word) !== TEXT);
  };
  const hasDistinctLabels = (): boolean =>
    new Set(starts.map((line) => LIST_LABEL.exec(line)![1])).size === lines.length;
  return lines.length > 1 && starts.every(isList) && hasDistinctLabels();
}

/** Numbers typed or wrapped in a way that no table is, although a separator may split their lines alike. */
export function isPlainList(prefix: InputPrefix, { hint }: ReadSettings): boolean {
  const lines = getContentLines(prefix).map((line) => line.trimEnd());
  return hasTrailingComments(lines) || (hint !== 'table' && (isWrapped(lines) || mixesSeparators(lines)));
}

/** The list continues after a comma at the end of each line. */
function isWrapped(lines: string[]): boolean {
  if (lines.length < 2 || !lines.slice(0, -1).every((line) => line.endsWith(','))) return false;
  const words = lines.flatMap((line) => line.split(',', MAX_WORD_COUNT)).filter((word) => word.trim() !== '');
  const areNumbers =
    classifyText(words[0] ?? '') === NUMBER && computeFraction(words, (word) => classifyText(word) !== TEXT) >= MOST;
  const mayBeEmptyColumn = lines.at(-1)!.endsWith(',') && !/, \S/.test(lines[0]);
  return areNumbers && !mayBeEmptyColumn;
}

function hasTrailingComments(lines: string[]): boolean {
  const hasComment = (line: string): boolean => /^\s*[-\d.]+,?\s+(?:#|\/\/)/.test(line);
  return lines.some(hasComment) && lines.every((line) => hasComment(line) || classifyText(line) !== TEXT);
}

/** Nothing but numbers, separated both by a comma and a space and by another character. */
function mixesSeparators(lines: string[]): boolean {
  const text = lines.join('\n');
  return /^[-\d.,;|\s]*$/.test(text) && /\d, +-?\d/.test(text) && /\d *[;|] *-?\d/.test(text);
}

/** The characters that separate the numbers of a list. */
export function detectListSeparators(prefix: InputPrefix, { decimal }: ReadSettings): string {
  const { separator } = prefix;
  const sample = getContentLines(prefix)
    .filter((line) => /\d/.test(line))
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
    .join('\n');
  const commasSeparate = separator ? separator === ',' : decimal !== ',' && !hasCommasInNumbers(sample);
  return `\t\r\n;|${String.fromCharCode(getSeparatorByte(separator))}${commasSeparate ? ',' : ''}${hasSpacesInNumbers(sample) ? '' : ' '}`;
}

/** Whether commas are inside the numbers, as in `1,5; 2,5` or `$1,200, $950`, since something else separates them. */
export function hasCommasInNumbers(sample: string): boolean {
  const words = sample
    .replace(LIST_LABEL, '')
    .split(/,?[\s;|]+/)
    .filter((word) => word.includes(','));
  // The last of several may be truncated.
  const wholeWords = words.length > 1 ? words.slice(0, -1) : words;
  if (words.length === 0 || !wholeWords.every((word) => classifyText(word) === NUMBER)) return false;
  const hasOtherSeparator = /\d\W? ?[;|\t] ?\W?\d/.test(sample);
  const hasPrice = words.some((word) => /\p{Sc}\d{1,3},\d{3}\b/u.test(word));
  const isSpaced = /\d\W? +(?:\p{L}+ +){0,6}\W?\d/u.test(sample);
  const hasTrailingComma = /,(?:\s|$)/.test(sample);
  const hasEvidence =
    words.some((word) => SINGLE_NUMBER_EVIDENCE.test(word)) || wholeWords.every((word) => GROUPED_THOUSANDS.test(word));
  return hasOtherSeparator || hasPrice || (isSpaced && (!hasTrailingComma || hasEvidence));
}

/** Whether spaces group thousands, as in `1 000, 2 500`, since something else separates the numbers. */
export function hasSpacesInNumbers(sample: string): boolean {
  const words = sample.split(/, |[;\n[\]]/).filter((word) => word.trim() !== '');
  return (
    /\d 0\d\d\b|\d \d{3},\d/.test(sample) && /, |;/.test(sample) && words.every((word) => classifyText(word) === NUMBER)
  );
}
