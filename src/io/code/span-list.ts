import type { Span } from '../../common/refusal.ts';
import { ensureCapacity } from '../../common/typed-arrays.ts';

/** A growable list of byte spans in a typed array. */
export class SpanList {
  length = 0;
  #offsets: Uint32Array = new Uint32Array(8);

  add(start: number, end: number): void {
    const offset = 2 * this.length++;
    this.#offsets = ensureCapacity(this.#offsets, offset + 2);
    this.#offsets[offset] = start;
    this.#offsets[offset + 1] = end;
  }

  at(index: number): Span {
    return { start: this.#offsets[2 * index], end: this.#offsets[2 * index + 1] };
  }

  *[Symbol.iterator](): Iterator<Span> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}
