import type { Span } from '../../common/refusal.ts';
import { findPartitionPoint } from '../../common/search.ts';
import { ensureCapacity } from '../../common/typed-arrays.ts';

/** The byte spans of a column's cells, ascending by row and by offset. */
export class CellSpanIndex {
  length = 0;
  /** The span of the column's name. */
  header: Span | undefined;
  /** Triples of row, start and end. */
  #entries: Uint32Array = new Uint32Array(12);

  add(row: number, start: number, end: number): void {
    const offset = 3 * this.length++;
    const entries = (this.#entries = ensureCapacity(this.#entries, offset + 3));
    entries[offset] = row;
    entries[offset + 1] = start;
    entries[offset + 2] = end;
  }

  getRow(index: number): number {
    return this.#entries[3 * index];
  }

  getSpan(index: number): Span {
    return { start: this.#entries[3 * index + 1], end: this.#entries[3 * index + 2] };
  }

  findRowSpan(row: number): Span | undefined {
    const index = findPartitionPoint(this.length, (candidate) => this.getRow(candidate) < row);
    return index < this.length && this.getRow(index) === row ? this.getSpan(index) : undefined;
  }

  /** The half-open index range of the cells that overlap `span` or lie inside it. */
  findOverlapping({ start, end }: Span): [from: number, to: number] {
    const entries = this.#entries;
    return [
      findPartitionPoint(this.length, (index) => entries[3 * index + 2] <= start && entries[3 * index + 1] < start),
      findPartitionPoint(this.length, (index) => entries[3 * index + 1] < end),
    ];
  }

  /** The index of the cell that contains or touches `offset`. */
  findTouching(offset: number): number | undefined {
    const index = findPartitionPoint(this.length, (candidate) => this.#entries[3 * candidate + 2] < offset);
    return index < this.length && this.#entries[3 * index + 1] <= offset ? index : undefined;
  }
}
