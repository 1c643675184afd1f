import { memoize } from '../../common/memoize.ts';
import type { Span } from '../../common/refusal.ts';
import type { SourceRange } from '../../table/table.ts';
import { CR, decodeExcerpt, encodeText, findLineEnd, findNextLine, isLineEnd, LF } from '../text/bytes.ts';
import { TextMap } from '../text/locator.ts';
import { createMemorySource, createTextSource, type TextSource } from '../text/source.ts';

/** A block is searched for within this many bytes of a selection. */
const MAX_BLOCK_MARGIN = 1 << 20;

/** An open document's text as bytes, with conversions between offsets and positions. */
export class DocumentText {
  /** They end with a line terminator that the text need not have. */
  readonly bytes: Uint8Array;
  readonly getMap = memoize(() => new TextMap(this.bytes.subarray(0, -1)));

  constructor(text: string) {
    this.bytes = encodeText(`${text.replace(/^\ufeff/, ' ')}\n`);
  }

  /** The whole text, or the lines of `span` with the document's offsets and line numbers. */
  createSource(separator: string | undefined, span?: Span): TextSource {
    const start = span && { offset: span.start, line: this.getLineIndex(span.start) };
    return createTextSource(createMemorySource(this.bytes.subarray(0, span?.end ?? -1)), separator, start);
  }

  toRange(span: Span): SourceRange {
    return this.getMap().locate([span])[0];
  }

  getLineIndex(offset: number): number {
    return this.toRange({ start: offset, end: offset }).start.line;
  }

  /** Ascending, with none empty and none overlapping. */
  toSpans(ranges: readonly SourceRange[]): Span[] {
    const spans = ranges.map((range) => {
      const offsets = [range.start, range.end].map((position) => this.getMap().toOffset(position));
      return { start: Math.min(...offsets), end: Math.max(...offsets) };
    });
    const merged: { start: number; end: number }[] = [];
    for (const span of spans.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start)) {
      const last = merged.at(-1);
      if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
      else merged.push(span);
    }
    return merged;
  }

  getLine(offset: number): Span {
    let start = offset;
    while (start > 0 && !isLineEnd(this.bytes[start - 1])) start--;
    return { start, end: findLineEnd(this.bytes, offset) };
  }

  /** The whole lines that `span` has characters in. */
  expandToLines({ start, end }: Span): Span {
    while (start < end && isLineEnd(this.bytes[start])) start++;
    while (start < end && isLineEnd(this.bytes[end - 1])) end--;
    return { start: this.getLine(start).start, end: findLineEnd(this.bytes, end) };
  }

  /** The lines of a bordered table around `lines`, or else those up to a blank line or a code fence on each side. */
  expandToBlock(lines: Span): Span {
    const { bytes } = this;
    const isBordered = this.isBordered(this.getLine(lines.start));
    const isInBlock = (line: Span): boolean =>
      isBordered ? this.isBordered(line) : !/^\s*(?:$|```|~~~)/.test(decodeExcerpt(bytes, line.start, line.end));
    let { start, end } = lines;
    while (start > Math.max(0, lines.start - MAX_BLOCK_MARGIN)) {
      const above = this.getLine(start - (bytes[start - 2] === CR && bytes[start - 1] === LF ? 2 : 1));
      if (!isInBlock(above)) break;
      start = above.start;
    }
    while (end + 2 < bytes.length && end < lines.end + MAX_BLOCK_MARGIN) {
      const below = this.getLine(findNextLine(bytes, end));
      if (!isInBlock(below)) break;
      end = below.end;
    }
    return { start, end };
  }

  isBordered({ start, end }: Span): boolean {
    return /^\s*(?:\||\+-|[─-╿])/.test(decodeExcerpt(this.bytes, start, end));
  }
}
