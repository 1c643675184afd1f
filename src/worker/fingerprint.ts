import type { Span } from '../common/refusal.ts';
import type { Fingerprint, Part } from '../presentation/panel/protocol.ts';

const HEAD_LENGTH = 64;
/** Bounds the search in a text that repeats itself, in characters hashed. */
const MAX_SEARCH_COST = 100_000_000;
/** The cost of one call of `crypto.subtle.digest`, in characters. */
const DIGEST_COST = 20_000;

/** Panels store the digest, so it must not change between releases. */
export async function computeFingerprint(text: string, spans: readonly Span[]): Promise<Fingerprint> {
  // The same digits as part of a longer number are other data.
  const getNeighbor = (offset: number): string => (/[\w.-]/.test(text.charAt(offset)) ? text[offset] : ' ');
  const pieces = spans.map(({ start, end }) => getNeighbor(start - 1) + text.slice(start, end) + getNeighbor(end));
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(pieces.join('')));
  const [{ start, end }] = spans;
  return {
    head: text.slice(start, Math.min(end, start + HEAD_LENGTH)),
    digest: btoa(String.fromCharCode(...new Uint8Array(digest))),
  };
}

/** The spans of a part's text: the stored ones, or else those of its only other occurrence. */
export async function findByFingerprint(
  text: string,
  { spans, fingerprint }: Part,
): Promise<readonly Span[] | undefined> {
  const isMatch = async (candidate: readonly Span[]): Promise<boolean> =>
    (await computeFingerprint(text, candidate)).digest === fingerprint.digest;
  if (await isMatch(spans)) return spans;

  const cost = spans.reduce((sum, { start, end }) => sum + end - start, DIGEST_COST);
  let budget = MAX_SEARCH_COST;
  let match: Span[] | undefined;
  for (let offset = text.indexOf(fingerprint.head); offset >= 0; offset = text.indexOf(fingerprint.head, offset + 1)) {
    const shift = offset - spans[0].start;
    const candidate = spans.map(({ start, end }) => ({ start: start + shift, end: end + shift }));
    if ((budget -= cost) < 0) return undefined;
    if (!(await isMatch(candidate))) continue;
    if (match) return undefined;
    match = candidate;
  }
  return match;
}
