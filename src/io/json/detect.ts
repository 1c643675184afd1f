import { computeFraction, HALF } from '../fraction.ts';
import { enforceLimit } from '../limits.ts';
import { MAX_SAMPLED_ROW_COUNT, type InputPrefix } from '../text/input-prefix.ts';
import { JsonReader } from './reader.ts';

/** How much of a text, or of a part of it, is examined. */
const [MAX_PREAMBLE_LENGTH, LOOKAHEAD_LENGTH, MAX_TOKEN_LENGTH] = [1 << 15, 4096, 40];

const PREAMBLE = /^(?:\s+|\/\/.*|\/\*[^]*?\*\/|```\w*|#.*)*/;
const ARRAY_TOKEN =
  /\s+|[[\],]|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?(?=\s*(?:[,\]]|\/[/*]|$))|null|true|false|NaN|-?Infinity|"[^"\n]*"|\/\/.*|\/\*[^]*?\*\/|```/y;
const FIRST_KEY = /^(?:"(?:[^"\\]|\\.)*"\s*:|\}|$)/;
/** A record may follow a time and a level. In a table's cell it would follow a separator, and in code a `=`. */
const RECORD_START = /^(?:[^{\t]*[^{\t,;|=\s] +)?\{(?:"[^"]*"|'[^']*'): ?/;
const RECORD_END = /\}(?: [^{}"',]*)?$/;

/** JSON is text that opens an object with a quoted key, or whose start is nothing but JSON's arrays and values. */
export function detectJsonReader(prefix: InputPrefix, size: number): JsonReader | undefined {
  if (isLogOfRecords(prefix)) return new JsonReader('log');
  const text = prefix.text.slice(PREAMBLE.exec(prefix.text.slice(0, MAX_PREAMBLE_LENGTH))![0].length);
  if (!opensDocument(text, prefix.isWhole)) return undefined;
  if (isSingleDocument(text)) enforceLimit('jsonBytes', size);
  return new JsonReader('document');
}

function opensDocument(text: string, isWhole: boolean): boolean {
  if (!/^[[{]/.test(text)) return false;
  let offset = 0;
  for (ARRAY_TOKEN.lastIndex = 0; ARRAY_TOKEN.test(text);) offset = ARRAY_TOKEN.lastIndex;
  const opensObject =
    text[offset] === '{' && FIRST_KEY.test(text.slice(offset + 1, offset + LOOKAHEAD_LENGTH).replace(PREAMBLE, ''));
  return opensObject || offset >= text.length - (isWhole ? 0 : MAX_TOKEN_LENGTH);
}

/** Then a size past the limit is refused unread. */
function isSingleDocument(text: string): boolean {
  const hasSecondDocument = /^[[{].*[\]}],?[ \t]*[\r\n]\s*[[{]/.test(text);
  const isOpenAtLineEnd = /^[[{][ \t]*[\r\n]|^\[.*[^\]\s][ \t]*[\r\n]./.test(text.slice(0, LOOKAHEAD_LENGTH));
  return !hasSecondDocument && (isOpenAtLineEnd || !/[\r\n]./.test(text));
}

/** Most lines hold a record, or some hold nothing else. The last may be truncated. */
function isLogOfRecords({ lines }: InputPrefix): boolean {
  const nonBlankLines = lines
    .slice(0, MAX_SAMPLED_ROW_COUNT)
    .map((line) => line.trimEnd())
    .filter((line) => line !== '');
  const isWholeRecord = (line: string): boolean => RECORD_START.test(line) && RECORD_END.test(line);
  if (!nonBlankLines.some(isWholeRecord) || /^\s*[[{]$|^\s*\[\s*\{/.test(nonBlankLines[0])) return false;
  const isRecord = (line: string): boolean =>
    isWholeRecord(line) || (line === nonBlankLines.at(-1) && /^\{["']/.test(line));
  const records = nonBlankLines.filter(isRecord);
  const standAlone = records.every((line) => line.startsWith('{')) && !nonBlankLines.some((line) => /[[{]$/.test(line));
  return records.length > 1 && (standAlone || computeFraction(nonBlankLines, isRecord) > HALF);
}
