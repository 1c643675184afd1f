import { memoize } from '../../common/memoize.ts';
import { parseCell } from '../cells/cell.ts';
import { scanDecimal, scanResult } from '../cells/decimal.ts';
import { NUMBER, OTHER_SEPARATOR, TEXT, type CellKind } from '../cells/kinds.ts';
import type { Cursor } from '../columns/builder.ts';
import { getLimit } from '../limits.ts';
import { decodeExcerpt, decodeText, PIPE, POINT, QUOTE, SLASH, ZERO } from '../text/bytes.ts';
import { countCodeUnits } from '../text/locator.ts';

/** The cells of one record, as offsets into `bytes`. The scanner reuses one instance. */
export class Row implements Cursor {
  bytes: Uint8Array = new Uint8Array(0);
  base = 0;
  line = 0;
  start = 0;
  end = 0;
  isComment = false;
  count = 0;
  readonly starts: Int32Array;
  readonly ends: Int32Array;

  /** The default holds the maximum of columns, two borders, and one more cell to show that there are too many. */
  constructor(capacity = getLimit('columns') + 3) {
    this.starts = new Int32Array(capacity);
    this.ends = new Int32Array(capacity);
  }

  get texts(): string[] {
    return Array.from({ length: this.count }, (_, cell) => this.getText(cell));
  }

  get excerpt(): string {
    return decodeExcerpt(this.bytes, this.start, this.end);
  }

  /** The number of cells up to the last that is not empty. */
  get filledWidth(): number {
    let width = this.count;
    while (width > 0 && this.isEmpty(width - 1)) width--;
    return width;
  }

  addCell(start: number, end: number): void {
    if (this.count === this.starts.length) return;
    this.starts[this.count] = start;
    this.ends[this.count++] = end;
  }

  isEmpty(cell: number): boolean {
    return cell >= this.count || this.starts[cell] === this.ends[cell];
  }

  isQuoted(cell: number): boolean {
    return this.starts[cell] > this.start && this.bytes[this.starts[cell] - 1] === QUOTE;
  }

  getText(cell: number): string {
    if (cell >= this.count) return '';
    const text = decodeText(this.bytes, this.starts[cell], this.ends[cell]);
    return (this.isQuoted(cell) ? text.replaceAll('""', '"') : text).trim();
  }

  /** The value of a cell such as `-1.5e3`, or else NaN. */
  getPlainNumber(cell: number): number {
    return !this.isEmpty(cell) && scanDecimal(this.bytes, this.starts[cell], POINT) === this.ends[cell]
      ? scanResult.value
      : NaN;
  }

  /** Under either decimal separator. */
  classifyCell(cell: number): CellKind {
    const kind = parseCell(this.bytes, this.starts[cell], this.ends[cell], POINT);
    return kind === OTHER_SEPARATOR ? NUMBER : kind;
  }

  /** The number of characters before a byte offset, which is its column in a monospace font. */
  countCharacters(from: number, to: number): number {
    let count = 0;
    for (let offset = from; offset < to; offset++) count += Math.min(1, countCodeUnits(this.bytes[offset]));
    return count;
  }

  /** Merges a cell with the next one. */
  joinCells(cell: number): void {
    this.ends[cell] = this.ends[cell + 1];
    this.#removeCell(cell + 1);
  }

  /** A line that does not start with `|` is prose around the table, and is left with no cells. */
  removeBorders(): void {
    if (this.count < 2 || !this.isEmpty(0) || this.bytes[this.starts[0]] !== PIPE) this.count = 0;
    else {
      if (this.isEmpty(this.count - 1)) this.count--;
      this.#removeCell(0);
    }
  }

  /** A copy that outlives the chunk, with room for at least `width` cells. */
  copy(width = 0): Row {
    const copy = new Row(Math.max(this.count, width) + 1);
    const { start } = this;
    copy.bytes = this.bytes.slice(start, this.end + 1);
    copy.base = this.base + start;
    copy.line = this.line;
    copy.end = this.end - start;
    copy.isComment = this.isComment;
    for (let cell = 0; cell < this.count; cell++) copy.addCell(this.starts[cell] - start, this.ends[cell] - start);
    return copy;
  }

  #removeCell(cell: number): void {
    this.starts.copyWithin(cell, cell + 1, this.count);
    this.ends.copyWithin(cell, cell + 1, this.count--);
  }
}

/** The lines between a row and the previous one that are not rows themselves. */
export interface Spacing {
  hasGap?: boolean;
  rule?: Row;
  /** The last comment, which may hold the column names. */
  comment?: Row;
}

/** A stored row with the kind of each cell, from which the block and header stages decide. */
export class TypedRow {
  readonly row: Row;
  readonly above: Spacing;
  readonly kinds: CellKind[];
  readonly count: number;
  readonly hasNumber: boolean;
  readonly hasText: boolean;
  readonly getTexts = memoize(() => this.row.texts);

  constructor(row: Row, above: Spacing) {
    this.row = row;
    this.above = above;
    this.count = row.count;
    this.kinds = Array.from({ length: row.count }, (_, cell) => {
      const start = row.starts[cell];
      // `1/min` is a unit more often than a quantity.
      const isUnit = row.bytes[start] === ZERO + 1 && row.bytes[start + 1] === SLASH && start + 1 < row.ends[cell];
      return isUnit ? TEXT : row.classifyCell(cell);
    });
    this.hasNumber = this.kinds.includes(NUMBER);
    this.hasText = this.kinds.includes(TEXT);
  }

  get filledCount(): number {
    return this.kinds.filter((_, cell) => !this.row.isEmpty(cell)).length;
  }

  /** A copy whose cells `regroup` has changed, with room for `width` of them. */
  withCells(width: number, regroup: (row: Row) => void): TypedRow {
    const row = this.row.copy(width);
    regroup(row);
    return new TypedRow(row, this.above);
  }
}
