import type { Span } from '../../common/refusal.ts';
import { findPartitionPoint } from '../../common/search.ts';
import type { Position, SourceRange } from '../../table/table.ts';
import { CR, endsLine } from './bytes.ts';
import { readChunks, type ByteSource } from './source.ts';

const CHECKPOINT_SPACING = 1024;

/** Converts byte spans, in ascending order, into lines and characters. */
export type Locate = (spans: readonly Span[]) => SourceRange[];

interface Checkpoint extends Position {
  readonly offset: number;
}

const ORIGIN: Checkpoint = { offset: 0, line: 0, character: 0 };

/** `bytes[0]` is at offset `base`. */
function advanceTo(from: Checkpoint, offset: number, bytes: Uint8Array, base = 0): Checkpoint {
  let { line, character } = from;
  for (let index = from.offset - base; index < offset - base; index++) {
    const byte = bytes[index];
    if (byte <= CR && endsLine(bytes, index)) {
      line++;
      character = 0;
    } else character += countCodeUnits(byte);
  }
  return { offset, line, character };
}

/** In UTF-8 a continuation byte starts nothing, and a four-byte character takes two UTF-16 code units. */
export function countCodeUnits(byte: number): number {
  return byte < 0x80 ? 1 : byte < 0xc0 ? 0 : byte < 0xf0 ? 1 : 2;
}

function createRange(start: Position, end: Position): SourceRange {
  return { start: { line: start.line, character: start.character }, end: { line: end.line, character: end.character } };
}

export function createStreamLocator(source: ByteSource): Locate {
  return (spans) => {
    const offsets = spans.flatMap(({ start, end }) => [start, end]);
    const found: Checkpoint[] = [];
    let current = ORIGIN;
    readChunks({ size: source.size, chunks: () => source.chunks() }, ({ bytes, end, base }) => {
      while (offsets[found.length] < base + end)
        found.push((current = advanceTo(current, offsets[found.length], bytes, base)));
      if (found.length < offsets.length) current = advanceTo(current, base + end, bytes, base);
      return end;
    });
    return spans.slice(0, found.length >> 1).map((_, index) => createRange(found[2 * index], found[2 * index + 1]));
  };
}

/** Converts both ways between positions and offsets in a text that is in memory, in constant time. */
export class TextMap {
  private readonly checkpoints = [ORIGIN];
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    for (let offset = CHECKPOINT_SPACING; offset <= bytes.length; offset += CHECKPOINT_SPACING) {
      this.checkpoints.push(advanceTo(this.checkpoints[this.checkpoints.length - 1], offset, bytes));
    }
  }

  readonly locate: Locate = (spans) =>
    spans.map(({ start, end }) => createRange(this.toPosition(start), this.toPosition(end)));

  /** A position past the end of its line stands for that end. */
  toOffset({ line, character }: Position): number {
    const { bytes, checkpoints } = this;
    const isBefore = (point: Position): boolean =>
      point.line < line || (point.line === line && point.character < character);
    let current = checkpoints[Math.max(0, findPartitionPoint(checkpoints.length, (i) => isBefore(checkpoints[i])) - 1)];
    while (current.offset < bytes.length && (isBefore(current) || countCodeUnits(bytes[current.offset]) === 0)) {
      const next = advanceTo(current, current.offset + 1, bytes);
      if (next.line > line) break;
      current = next;
    }
    return current.offset;
  }

  private toPosition(offset: number): Position {
    const clamped = Math.min(offset, this.bytes.length);
    return advanceTo(this.checkpoints[Math.floor(clamped / CHECKPOINT_SPACING)], clamped, this.bytes);
  }
}
