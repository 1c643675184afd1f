import { isDecoration } from '../csv/labels.ts';
import { decodeExcerpt, isDigit } from '../text/bytes.ts';
import type { InputPrefix } from '../text/input-prefix.ts';
import { findArrays, type FoundArray } from './arrays.ts';
import type { CodeSyntax } from './syntax.ts';

const CONTEXT_LENGTH = 40;
const BRACKETED_DATE = /^\[\d+[-/:]\w+[-/:.]/;
/** `(1,200)` for a loss, R's `[1,]` and a footnote's `[3]`. */
const BRACKETED_CELL = /^\(\D?[\d.,]+\)$|^\[,?\d+,?\]$/;
const COMMENT_OR_NAME = /(?:#|\/\/).*|[a-z_]\w*/gi;

/** The arrays at the start of a text, without the brackets that tables and logs have too. */
export function findEvidentArrays({ bytes, text }: InputPrefix, syntax: CodeSyntax, isOneLine: boolean): FoundArray[] {
  if (!/[([{]/.test(text)) return [];
  return findArrays({ bytes, end: bytes.length, firstLine: 1, syntax }).filter(({ start, end, elements, defect }) => {
    const before = decodeExcerpt(bytes, Math.max(0, start - CONTEXT_LENGTH), start);
    const array = decodeExcerpt(bytes, start, end);
    const isCell = !isOneLine && BRACKETED_CELL.test(array) && !/[=c] ?$/.test(before);
    if (isCell || isDecoration(array) || BRACKETED_DATE.test(array)) return false;
    // A remark such as `(lines 31 to 47)`.
    if (defect?.kind === 'expression' && /^.[^,]*\p{L} /u.test(array) && !/(?:[=\w(]|= |<- )$/.test(before))
      return false;
    if (elements.length > 1) return true;
    const isAssigned = /=|<-|c$/.test(before) || (defect !== undefined && !/\d/.test(before));
    return isOneLine && (array.startsWith('[') || isAssigned);
  });
}

/** The fraction that lies in `arrays` of the digits outside comments and names. */
export function computeArrayDigitFraction(arrays: FoundArray[], { bytes, text }: InputPrefix): number {
  const insideCount = arrays.reduce(
    (sum, { start, end }) => sum + bytes.subarray(start, end).filter(isDigit).length,
    0,
  );
  return insideCount / text.replace(COMMENT_OR_NAME, '').replace(/\D+/g, '').length;
}
