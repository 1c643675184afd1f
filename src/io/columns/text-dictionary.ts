import { ensureCapacity } from '../../common/typed-arrays.ts';
import { encodeTextCells } from '../../table/column.ts';
import type { TextCells } from '../../table/table.ts';
import { findMissingTexts } from '../cells/missing.ts';
import type { ReadSettings } from '../options.ts';
import { ByteInterner } from '../text/byte-interner.ts';

/** Cells by their offsets in `bytes`. */
export interface CellSpans {
  readonly bytes: Uint8Array;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** Dictionary-encodes a column's cells. It makes one string per distinct cell. */
export class TextDictionary {
  readonly #interner = new ByteInterner();
  /** For each row, its interned id plus 1, so that 0 marks a row with no cell. */
  #ids: Int32Array = new Int32Array(64);
  readonly #maxSize: number;

  constructor(maxSize: number) {
    this.#maxSize = maxSize;
  }

  /** Returns false once there are more than `maxSize` distinct cells. */
  add(row: number, bytes: Uint8Array, start: number, end: number): boolean {
    if (row >= this.#ids.length) this.#ids = ensureCapacity(this.#ids, row + 1);
    const id = this.#interner.intern(bytes, start, end);
    this.#ids[row] = id + 1;
    return id < this.#maxSize;
  }

  /** `add` for `count` cells of a batch, from `firstCell` on. */
  addRun({ bytes, starts, ends }: CellSpans, firstCell: number, count: number, firstRow: number): boolean {
    const ids = (this.#ids = ensureCapacity(this.#ids, firstRow + count));
    const interner = this.#interner;
    for (let index = 0; index < count; index++)
      ids[firstRow + index] = interner.intern(bytes, starts[firstCell + index], ends[firstCell + index]) + 1;
    return interner.size <= this.#maxSize;
  }

  finish(rowCount: number, { replacements }: ReadSettings, unescape = (text: string) => text): TextCells {
    const texts = this.#interner.decodeAll().map((text) => unescape(text).trim());
    const missingTexts = findMissingTexts(texts);
    const isMissing = (text: string): boolean => missingTexts.has(text) || Number.isNaN(replacements.get(text));
    // Index 0 stands for a row with no cell.
    const { codes: codesById, dictionary } = encodeTextCells([
      undefined,
      ...texts.map((text) => (isMissing(text) ? undefined : text)),
    ]);
    const codes = ensureCapacity(this.#ids, rowCount).subarray(0, rowCount);
    for (let row = 0; row < rowCount; row++) codes[row] = codesById[codes[row]];
    return { codes, dictionary };
  }
}
