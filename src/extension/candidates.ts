// Prefilters that avoid starting the worker where there is nothing to show. The reader makes the final decision.
import type { TextDocument, Uri } from 'vscode';

const TABLE_EXTENSIONS = ['csv', 'tsv', 'tab', 'psv', 'dat', 'jsonl', 'ndjson'];
const TEXT_EXTENSIONS = [...TABLE_EXTENSIONS, 'txt', 'log', 'json', 'jtl'];
const BINARY_EXTENSIONS = ['gz', 'parquet', 'xlsx'];
/** The menus in package.json list the same. */
export const DATA_EXTENSIONS = [...TEXT_EXTENSIONS, ...BINARY_EXTENSIONS];

const DATA_LANGUAGE = /^(plaintext|log|jsonc?|jsonl|tsv|csv.*|dynamic csv)$/;

export function getExtension({ path }: Pick<Uri, 'path'>): string {
  return /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? '';
}

export function isTableFile(uri: Uri): boolean {
  return TABLE_EXTENSIONS.includes(getExtension(uri));
}

export function isBinaryFile(uri: Uri): boolean {
  return BINARY_EXTENSIONS.includes(getExtension(uri));
}

export function mayBeData({ languageId, uri }: Pick<TextDocument, 'languageId' | 'uri'>): boolean {
  return DATA_LANGUAGE.test(languageId) || TEXT_EXTENSIONS.includes(getExtension(uri));
}

const TOKEN =
  /(\d[\w.']*)|(,)|(?:#(?!\w+\s*[=:])|\/\/|%\s).*|\/\*[^*]{0,200}\*\/|(?:nan|na|missing|inf)\b|([a-z_]\w*)/gi;
/** As in `np.float64(` or `float("nan")`. */
const MAX_ELEMENT_WORD_COUNT = 3;

/** Whether `count` numbers follow each other, with words between them only where an element of a list may start. */
export function hasNumberSequence(text: string, count: number): boolean {
  let [length, allowedWordCount] = [0, 0];
  for (const [, number, comma, word] of text.matchAll(TOKEN)) {
    if (number && ++length >= count) return true;
    if (word && --allowedWordCount < 0) length = 0;
    else if (number ?? comma) allowedWordCount = comma ? MAX_ELEMENT_WORD_COUNT : 0;
  }
  return false;
}

/** Whether selected text is a sequence of numbers, or has a number on most lines, as the rows of a table do. */
export function maySelectNumbers(text: string): boolean {
  const lines = text.split('\n').filter((line) => /\w/.test(line));
  const numberLineCount = lines.filter((line) => /\b\d/.test(line)).length;
  return numberLineCount >= Math.max(2, lines.length / 2) || hasNumberSequence(text, 2);
}
