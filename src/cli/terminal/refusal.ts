import type { Refusal } from '../../common/refusal.ts';
import { formatFlag } from '../options.ts';
import { escapeControlCharacters, loadWidthMeasure } from './text.ts';

/** How much of a long formula is shown on each side of the error. */
const CONTEXT = 34;

/** A refusal's message and, for a formula, the formula with carets under the error. */
export async function describeRefusal({ message, place, parameters }: Refusal): Promise<string> {
  const { option, detail } = parameters ?? {};
  const heading =
    typeof option === 'string' && typeof detail === 'string' ? `${formatFlag(option)} ${detail}` : message;
  const lines = [`minrisk: ${escapeControlCharacters(heading)}`];
  if (place) {
    const { text, start } = place;
    const end = Math.min(place.end, start + 2 * CONTEXT);
    const before = start > CONTEXT ? `…${text.slice(start - CONTEXT, start)}` : text.slice(0, start);
    const after = text.length > end + CONTEXT ? `${text.slice(end, end + CONTEXT)}…` : text.slice(end);
    const parts = [before, text.slice(start, end), after].map((part) =>
      escapeControlCharacters(part.replace(/\s/g, ' ')),
    );
    const measure = await loadWidthMeasure(parts);
    lines.push(`  ${parts.join('')}`, `  ${' '.repeat(measure(parts[0]))}${'^'.repeat(measure(parts[1]) || 1)}`);
  }
  return `${lines.join('\n')}\n`;
}
