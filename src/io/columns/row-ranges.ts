/** Ascending rows, stored as runs: a column without gaps needs one entry, and a sparse one no entry per absent row. */
export class RowRanges {
  count = 0;
  /** Pairs of the index and the row at which a run starts. */
  readonly #runStarts: number[] = [];
  #nextRow = -1;

  add(firstRow: number, count: number): void {
    if (count === 0) return;
    if (firstRow !== this.#nextRow) this.#runStarts.push(this.count, firstRow);
    this.#nextRow = firstRow + count;
    this.count += count;
  }

  toArray(): Uint32Array {
    const runStarts = this.#runStarts;
    const rows = new Uint32Array(this.count);
    for (let run = 0; run < runStarts.length; run += 2) {
      const end = run + 2 < runStarts.length ? runStarts[run + 2] : this.count;
      for (let index = runStarts[run], row = runStarts[run + 1]; index < end; index++) rows[index] = row++;
    }
    return rows;
  }
}
