import { classifyText } from '../cells/cell.ts';
import { NUMBER } from '../cells/kinds.ts';
import { computeFraction, HALF, SOME } from '../fraction.ts';

/** What stands between a key and its value. A space does so only in a sentence such as `took 12 ms`. */
export type Assignment = '=' | ':' | ' ';

const MAX_LINE_LENGTH = 2000;
/** Colons are common in text, so they must clearly outnumber `=` to be taken for the assignment. */
const COLON_EVIDENCE_FACTOR = 2;

const TIMING_WORDS = 'took|in|after|elapsed|duration|latency|lasted|waited';
export const TIMING_WORD = new RegExp(`^(?:${TIMING_WORDS})$`, 'i');

/** Each captures the key, the spaces that make it less certain, and the value. */
const FIELD_PATTERNS: Record<Assignment, RegExp> = {
  '=': /(?:^|[\s,;|([{])(\d*[\p{L}_@%][^\s,;|="?&]{0,200})( *)= *["']?([^\s,;"'\])}=]*)/gu,
  ':': /(?:^|[\s,;|([{])([\p{L}_][\p{L}\w./@%()-]{0,200}):( +)([^\s,;"'\])}]*)/gu,
  ' ': new RegExp(`\\b(${TIMING_WORDS})( )(\\d[\\d.]*) ?(?:[nµum]?s|m?secs?|(?:milli)?seconds)\\b`, 'gi'),
};

export interface LogDialect {
  readonly assignment: Assignment;
  /** The characters that separate fields even with no space after them. In logfmt there are none. */
  readonly delimiters: string;
}

/** How far some lines look like a log. */
export interface LogEvidence extends LogDialect {
  /** The fraction of the lines with a field that holds a number. */
  readonly fraction: number;
  readonly startsWithField: boolean;
}

export function detectLogFields(lines: readonly string[]): LogEvidence {
  const [equals, colons, sentences] = (['=', ':', ' '] as const).map((assignment) => measureFields(assignment, lines));
  const keyed = colons.fraction > Math.max(SOME, COLON_EVIDENCE_FACTOR * equals.fraction) ? colons : equals;
  return sentences.fraction > keyed.fraction ? sentences : keyed;
}

function measureFields(assignment: Assignment, allLines: readonly string[]): LogEvidence {
  const lines = allLines.map((line) => (line.includes(assignment) ? line.slice(0, MAX_LINE_LENGTH) : ''));
  const fields = lines.map((line) =>
    line
      ? [...line.matchAll(FIELD_PATTERNS[assignment])].filter(([, , , value]) => classifyText(value) === NUMBER)
      : [],
  );
  // `a = 1` and `a: 1` are also how people list things. Only in a log does a key recur.
  const keys = fields.flat().map(([, key]) => key);
  const isRepeated = new Set(keys).size <= keys.length / 2;
  const hasField = fields.map((found) => found.some(([, , spaces]) => spaces === '' || isRepeated));
  const fieldLines = lines.filter((_, index) => hasField[index]);
  const isDelimiter = (character: string): boolean =>
    assignment !== '=' ||
    computeFraction(fieldLines, (line) => new RegExp(`=[^\\s=/]*[${character}][\\w.]+=`).test(line)) > HALF;
  return {
    assignment,
    delimiters: [...',;|'].filter(isDelimiter).join(''),
    fraction: computeFraction(hasField, Boolean),
    startsWithField: hasField[0],
  };
}
