import { createByteCache } from '../text/byte-cache.ts';
import { findUnit, isCurrency, type Unit } from './units.ts';

/** Notation beside a number that a column reports. */
export type Annotation = 'margin' | 'flag' | 'debit' | 'parentheses';

/** What the text before or after a number's digits says. */
export interface Affix {
  readonly isNegative: boolean;
  /** An accountant's bracket, which needs its partner on the other side. */
  readonly hasBracket: boolean;
  readonly unit?: Unit;
  readonly annotation?: Annotation;
}

const NO_AFFIX: Affix = { isNegative: false, hasBracket: false };

/** Removes whitespace, text direction marks and Markdown's emphasis, and makes every minus sign the plain one. */
function normalizeAffix(text: string): string {
  return text.replace(/[\s\u200b-\u200f`]|(?<!\*)\*\*(?![*\s])/g, '').replace(/[−–‐‑－]/g, '-');
}

/** Footnote symbols, and the letters with which statistical offices mark an estimate or a break in a series. */
const FLAG = /^(?:[#†‡*]| \*{1,3}| \.| [bepru]{1,3})$/;

const parseCachedPrefix = createByteCache<Affix>((text) => {
  const [, before, bracket, symbol, after] = /^([-+]?)(\(?[-+]?)(.*?)([-+(]?)$/s.exec(normalizeAffix(text))!;
  const signs = before + bracket + after;
  const unit = symbol ? findUnit(symbol) : undefined;
  const isCode = /^[A-Z]+-$/.test(text);
  if (signs.length > 1 || isCode || (symbol && !(unit && (isCurrency(unit) || symbol === '%')))) return null;
  return { isNegative: signs === '-', hasBracket: signs === '(', unit };
});

const parseCachedSuffix = createByteCache<Affix>((text) => {
  if (FLAG.test(text)) return { ...NO_AFFIX, annotation: 'flag' };
  if (/^ ?(?:[DC]R|[DC]r\.?)$/.test(text)) return { ...NO_AFFIX, isNegative: text.includes('D'), annotation: 'debit' };
  // A score such as `8 / 10` can be compared only with others out of the same maximum.
  if (/^ \/ [\d.]+$/.test(text)) return { ...NO_AFFIX, unit: { symbol: text.trim(), kind: text, size: 1 } };
  const [, before, symbol, after] = /^([-)]?)(.*?)([-)]?)$/s.exec(normalizeAffix(text))!;
  const signs = before + after;
  const unit = symbol ? findUnit(symbol) : undefined;
  if (signs.length > 1 || (symbol && !unit)) return null;
  return { isNegative: signs === '-', hasBracket: signs === ')', unit };
});

export function parsePrefix(bytes: Uint8Array, start: number, end: number): Affix | null {
  return start === end ? NO_AFFIX : parseCachedPrefix(bytes, start, end);
}

export function parseSuffix(bytes: Uint8Array, start: number, end: number): Affix | null {
  return start === end ? NO_AFFIX : parseCachedSuffix(bytes, start, end);
}

const MISSING_MARKER =
  /^(?:|#?n\/?a|#n\/?[vd]|n\.a\.?|[-+]?nan|nat|null|\(null\)|none|nil|missing|undefined|<na>|\\n|[-—]{1,3}|\.\.|[.?]|:[bcepuz]?)$/i;
const matchMissingMarker = createByteCache((text) => MISSING_MARKER.test(normalizeAffix(text)));

export function isMissingMarker(bytes: Uint8Array, start: number, end: number): boolean {
  return matchMissingMarker(bytes, start, end) === true;
}
