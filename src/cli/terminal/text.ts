/** Characters that move the cursor, start an escape sequence, or reorder what follows them. */
const CONTROL_CHARACTER = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
/** Anything but the Latin, Greek and mathematical characters that are known to take one cell each. */
const POSSIBLY_WIDE = /[^ -¬®-˿Α-ω–-…←-⋿]/;

export type MeasureWidth = (text: string) => number;

/** Text for one line of a terminal. The escapes are JSON's, so JSON keeps its meaning. */
export function escapeControlCharacters(text: string): string {
  return text.replace(CONTROL_CHARACTER, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function escapeLines(text: string): string {
  return text.replace(/[^\n -~]+/g, escapeControlCharacters);
}

/** A function that counts terminal cells. Unicode's tables are slow to load, so they load only if `texts` need them. */
export async function loadWidthMeasure(texts: readonly string[]): Promise<MeasureWidth> {
  if (!texts.some((text) => POSSIBLY_WIDE.test(text))) return (text) => text.length;
  return (await import('string-width')).default;
}
