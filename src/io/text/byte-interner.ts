import { ensureCapacity } from '../../common/typed-arrays.ts';
import { decodeText } from './bytes.ts';

/** Gives each distinct byte sequence an id, counting from 0, without making strings. It works four bytes at a time. */
export class ByteInterner {
  size = 0;
  /** Entries of an id, a length in bytes, and the bytes as little-endian words, of which the last is padded with 0. */
  #pool: Int32Array = new Int32Array(64);
  /** Entries start above 0, so that 0 marks an empty slot. */
  #poolLength = 1;
  /** Pairs of a hash and the index of its entry, by open addressing. */
  #slots = new Int32Array(64);
  #source: Uint8Array | undefined;
  #view = new DataView<ArrayBufferLike>(new ArrayBuffer(0));

  intern(bytes: Uint8Array, start: number, end: number): number {
    const length = (end - start) | 0;
    // The sequence is written as the next entry, which is kept only if it is new.
    const entry = this.#poolLength | 0;
    const entryEnd = (entry + 3 + (length >> 2)) | 0;
    if (bytes !== this.#source || entryEnd > this.#pool.length) this.#prepare(bytes, entryEnd);
    const pool = this.#pool;
    const view = this.#view;
    let hash = (pool[entry + 1] = length);
    let offset = start | 0;
    for (let index = (entry + 2) | 0; index < entryEnd - 1; index++, offset = (offset + 4) | 0)
      hash = mixWord(hash, (pool[index] = view.getInt32(offset, true)));
    hash = mixWord(hash, (pool[entryEnd - 1] = readPartialWord(view, offset, end)));

    const slots = this.#slots;
    const mask = slots.length - 2;
    for (let slot = hash & mask, other: number; (other = slots[slot + 1]) !== 0; slot = (slot + 2) & mask)
      if (slots[slot] === hash && areEntriesEqual(pool, other, entry, entryEnd - entry)) return pool[other];
    return this.#insert(hash, entryEnd);
  }

  decodeAll(): string[] {
    const pool = this.#pool;
    const bytes = new Uint8Array(4 * this.#poolLength);
    const view = new DataView(bytes.buffer);
    for (let index = 0; index < this.#poolLength; index++) view.setInt32(4 * index, pool[index], true);
    const texts: string[] = [];
    for (let entry = 1; entry < this.#poolLength; entry += 3 + (pool[entry + 1] >> 2))
      texts.push(decodeText(bytes, 4 * (entry + 2), 4 * (entry + 2) + pool[entry + 1]));
    return texts;
  }

  #prepare(bytes: Uint8Array, poolLength: number): void {
    this.#pool = ensureCapacity(this.#pool, poolLength);
    this.#source = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  #insert(hash: number, entryEnd: number): number {
    const entry = this.#poolLength;
    this.#pool[entry] = this.size;
    this.#poolLength = entryEnd;
    const slots = this.#slots;
    if (4 * this.size >= slots.length) {
      this.#slots = new Int32Array(2 * slots.length);
      for (let slot = 0; slot < slots.length; slot += 2)
        if (slots[slot + 1] !== 0) this.#assignSlot(slots[slot], slots[slot + 1]);
    }
    this.#assignSlot(hash, entry);
    return this.size++;
  }

  #assignSlot(hash: number, entry: number): void {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
    slots[slot] = hash;
    slots[slot + 1] = entry;
  }
}

/** The multiplier is 2³² divided by the golden ratio. The shift carries its effect down to the bits that select a slot. */
function mixWord(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The up to three bytes from `start` to `end`. */
function readPartialWord(view: DataView, start: number, end: number): number {
  // Two shifts, since one by 32 would shift nothing.
  if (end >= 4) return (view.getInt32(end - 4, true) >>> 8) >>> (24 - 8 * (end - start));
  let word = 0;
  for (let offset = end - 1; offset >= start; offset--) word = (word << 8) | view.getUint8(offset);
  return word;
}

/** The lengths come first, so no word past the shorter entry is read. */
function areEntriesEqual(pool: Int32Array, first: number, second: number, wordCount: number): boolean {
  for (let index = 1; index < wordCount; index++) if (pool[first + index] !== pool[second + index]) return false;
  return true;
}
