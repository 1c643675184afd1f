import { scanDecimal, scanResult } from '../cells/decimal.ts';
import type { CellBatch } from '../columns/builder.ts';
import { getLimit } from '../limits.ts';
import {
  BACKSLASH,
  findNextLine,
  HASH,
  isDigit,
  isLetter,
  isLineEnd,
  isSpaceOrTab,
  LF,
  PIPE,
  QUOTE,
  SPACE,
  TAB,
} from '../text/bytes.ts';
import { PADDING_SIZE, type Chunk } from '../text/source.ts';
import {
  ANY_CHECK,
  CHECK_LABEL,
  CHECK_NUMERIC_NAME,
  IRREGULAR,
  PARSE_NUMBER,
  RECORD_SPAN,
  REQUIRE_FILLED,
  REQUIRE_NUMBER,
} from './cell-actions.ts';
import { endsLikeTotal, getPrefixKey } from './labels.ts';

/** Few enough that a batch stays in the processor's cache. With a power of two, all columns would share cache sets. */
const MAX_BATCH_ROW_COUNT = 500;
const MAX_BATCH_CELL_COUNT = 2 * getLimit('columns');
/** Only a line of about this length makes a longer chunk, which is left to `Scanner`. */
const MAX_CHUNK_SIZE = 1 << 20;

/** All scanners share these, because V8 compiles the address and the length of a constant array into the code. */
const scratch = {
  bytes: new Uint8Array(MAX_CHUNK_SIZE + PADDING_SIZE),
  actions: new Uint8Array(MAX_BATCH_CELL_COUNT),
  starts: new Int32Array(MAX_BATCH_CELL_COUNT),
  ends: new Int32Array(MAX_BATCH_CELL_COUNT),
  values: new Float64Array(MAX_BATCH_CELL_COUNT),
  shapes: new Uint8Array(MAX_BATCH_CELL_COUNT),
};
const { bytes } = scratch;
const view = new DataView(bytes.buffer);

/**
 * The fast path for regular rows. One loop splits cells, parses the numbers in use and skips other cells four bytes
 * at a time. It stops before any row that is not plainly data, which `Scanner` and `TableBody` then handle.
 */
export class FusedScanner implements CellBatch {
  readonly bytes = bytes;
  readonly starts = scratch.starts;
  readonly ends = scratch.ends;
  readonly values = scratch.values;
  readonly shapes = scratch.shapes;
  base = 0;
  line = 0;
  rowCount = 0;
  /** The cell in column `cell` of row `index` is at `cell * capacity + index` in the arrays. */
  readonly capacity: number;
  readonly actions: Uint8Array;
  /** Indexed by `getPrefixKey`. */
  readonly irregularPrefixes = new Uint8Array(1 << 15);
  private chunkEnd = 0;
  private terminatorWord = 0;
  private readonly lastCell: number;
  private readonly separator: number;
  private readonly decimalSeparator: number;

  constructor(width: number, separator: number, decimalSeparator: number) {
    this.capacity = Math.min(MAX_BATCH_ROW_COUNT, Math.floor(MAX_BATCH_CELL_COUNT / width));
    this.actions = new Uint8Array(width);
    this.lastCell = width - 1;
    this.separator = separator;
    this.decimalSeparator = decimalSeparator;
  }

  open(chunk: Chunk): void {
    this.chunkEnd = chunk.end > MAX_CHUNK_SIZE ? 0 : chunk.end;
    this.base = chunk.base;
    bytes.set(chunk.bytes.subarray(0, this.chunkEnd + PADDING_SIZE));
  }

  /** Fills the batch with the regular rows from `from` on, and returns the offset after them. */
  scanBatch(from: number): number {
    scratch.actions.set(this.actions);
    // In a single column of numbers, a space stops the scan too, since `(2 rows)` starts like a number.
    const stopsAtSpace = this.separator === LF && (this.actions[0] & REQUIRE_NUMBER) !== 0;
    this.terminatorWord = Math.imul(stopsAtSpace ? SPACE : this.separator, 0x01010101);
    let offset = from;
    for (this.rowCount = 0; this.rowCount < this.capacity && offset < this.chunkEnd; this.rowCount++) {
      const next = this.scanRow(offset);
      if (next === IRREGULAR) break;
      offset = next;
    }
    return offset;
  }

  /** Returns the start of the next row. With one call per row, V8 compiles this once, and not again in mid-loop. */
  private scanRow(rowStart: number): number {
    const { bytes, actions, starts, ends, values, shapes } = scratch;
    // `| 0` lets V8 keep a number in a register, unboxed.
    const separator = this.separator | 0;
    let offset = rowStart | 0;
    for (let cell = 0, slot = this.rowCount | 0; ; cell = (cell + 1) | 0, slot = (slot + this.capacity) | 0) {
      const action = actions[cell];
      let start = offset;
      let quoteCount = 0;
      if (bytes[offset] <= HASH) {
        if (bytes[offset] !== QUOTE && (start = this.skipPadding(offset, cell) | 0) === IRREGULAR) return IRREGULAR;
        quoteCount = +(bytes[start] === QUOTE);
        offset = start = (start + quoteCount) | 0;
      }
      let numberEnd = -1;
      if ((action & PARSE_NUMBER) !== 0) {
        numberEnd = offset = scanDecimal(bytes, offset, this.decimalSeparator) | 0;
        values[slot] = scanResult.value;
        shapes[slot] = scanResult.shape;
      }
      let end = offset;
      let byte = bytes[offset];
      if (quoteCount !== 0) {
        end = findSimpleClosingQuote(offset) | 0;
        if (end === IRREGULAR) return IRREGULAR;
        byte = bytes[(offset = (end + 1) | 0)];
      } else if (byte !== separator && byte !== LF) {
        end = offset = findTerminator(offset, this.terminatorWord) | 0;
        byte = bytes[offset];
      }
      if ((action & RECORD_SPAN) !== 0) {
        if (end !== numberEnd) {
          if (quoteCount === 0) while (end > start && bytes[(end - 1) | 0] === SPACE) end = (end - 1) | 0;
          if (end !== numberEnd) values[slot] = NaN;
        }
        starts[slot] = start;
        ends[slot] = end;
      }
      if (
        (action & ANY_CHECK) !== 0 &&
        !(isDigit(bytes[start]) && action < CHECK_NUMERIC_NAME) &&
        !this.passesChecks(action, start, end)
      )
        return IRREGULAR;
      if (cell === this.lastCell) return byte === LF ? (offset + 1) | 0 : this.skipLineEnd(offset);
      if (byte === separator ? byte === PIPE && bytes[offset - 1] === BACKSLASH : byte !== TAB || separator !== SPACE)
        return IRREGULAR;
      offset = (offset + 1) | 0;
    }
  }

  private skipPadding(from: number, cell: number): number {
    let offset = from;
    while (bytes[offset] === SPACE || (bytes[offset] === TAB && this.separator !== TAB)) offset++;
    const mayEndRow = cell === 0 || this.separator === SPACE;
    return mayEndRow && (bytes[offset] === HASH || isLineEnd(bytes[offset])) ? IRREGULAR : offset;
  }

  private skipLineEnd(from: number): number {
    let offset = from;
    if (this.separator === SPACE) while (isSpaceOrTab(bytes[offset])) offset++;
    return isLineEnd(bytes[offset]) ? findNextLine(bytes, offset) : IRREGULAR;
  }

  private passesChecks(action: number, start: number, end: number): boolean {
    if (start === end) return (action & (REQUIRE_NUMBER | REQUIRE_FILLED)) === 0;
    if ((action & REQUIRE_NUMBER) !== 0 && !startsLikeNumber(start, end)) return false;
    return (
      (action & CHECK_LABEL) === 0 ||
      (this.irregularPrefixes[getPrefixKey(bytes, start)] === 0 && !endsLikeTotal(bytes, start, end))
    );
  }
}

/** A sign, a currency or a bracket may come before the first digit. A letter may not, since `p50` is a name. */
function startsLikeNumber(start: number, end: number): boolean {
  if (isLetter(bytes[start])) return false;
  for (let offset = start; offset < end && offset < start + 5; offset++) if (isDigit(bytes[offset])) return true;
  return false;
}

/**
 * The offset of the next byte that equals those of `targetWord`, or is a control character such as a line terminator.
 * Subtracting from all four bytes of a word at once sets the top bit of the first that is too small.
 */
function findTerminator(from: number, targetWord: number): number {
  for (let offset = from; ; offset = (offset + 4) | 0) {
    const word = view.getInt32(offset, true);
    const difference = word ^ targetWord;
    const matches = (((difference - 0x01010101) & ~difference) | ((word - 0x0e0e0e0e) & ~word)) & 0x80808080;
    if (matches !== 0) return offset + ((31 - Math.clz32(matches & -matches)) >> 3);
  }
}

/** Returns `IRREGULAR` where the cell has a control character or a backslash before a quote. */
function findSimpleClosingQuote(from: number): number {
  for (let offset = from; ; offset += 2) {
    offset = findTerminator(offset, QUOTE * 0x01010101);
    if (bytes[offset] !== QUOTE || bytes[offset - 1] === BACKSLASH) return IRREGULAR;
    if (bytes[offset + 1] !== QUOTE) return offset;
  }
}
