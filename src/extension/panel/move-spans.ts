import type { Span } from '../../common/refusal.ts';

/** The part of VS Code's change event that is needed here. */
export interface TextChange {
  readonly rangeOffset: number;
  readonly rangeLength: number;
  readonly text: string;
  readonly range: { readonly start: { readonly character: number } };
}

/**
 * The span of a selection after a change. What is typed inside it, or against either end on the same line, joins it.
 * It is empty once its text is deleted, or replaced along with its surroundings.
 */
export function moveSelection({ start, end }: Span, change: TextChange): Span {
  const { rangeOffset: from, rangeLength, text } = change;
  const [to, lengthChange] = [from + rangeLength, text.length - rangeLength];
  if (rangeLength === 0 && from === start)
    return { start: start + text.lastIndexOf('\n') + 1, end: end + lengthChange };
  if (rangeLength === 0 && from === end && change.range.start.character > 0) {
    return { start, end: end + text.search(/[\r\n]|$/) };
  }
  return (
    moveDisjointSpan({ start, end }, change) ?? {
      start: from < start ? from + text.length : start,
      end: to > end ? from : end + lengthChange,
    }
  );
}

/** The span to search for an array after a change. Adjacent text does not extend it, and its replacement may contain it. */
export function moveArray(span: Span, change: TextChange): Span {
  const { rangeOffset: from, rangeLength, text } = change;
  const end = Math.max(span.end, from + rangeLength) + text.length - rangeLength;
  return moveDisjointSpan(span, change) ?? { start: Math.min(span.start, from), end };
}

function moveDisjointSpan({ start, end }: Span, { rangeOffset, rangeLength, text }: TextChange): Span | undefined {
  const lengthChange = text.length - rangeLength;
  if (rangeOffset + rangeLength <= start) return { start: start + lengthChange, end: end + lengthChange };
  return rangeOffset >= end ? { start, end } : undefined;
}
