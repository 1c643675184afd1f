import { Refusal } from '../common/refusal.ts';
import { forEachBlock } from '../numeric/blocks.ts';
import { compareCodePoints, getAlignedValues, isNumeric } from './column.ts';
import { MISSING_CODE, type Column, type TextCells } from './table.ts';

const MAX_GROUP_COUNT = 1_000_000;

/** The cells that a group's rows share, as written. `null` is a missing cell. */
export type GroupKey = readonly (string | null)[];

/** A key column in the order of its groups: numbers by value and text by code point, with missing cells last. */
export interface Ranking extends TextCells {
  /** By code plus 1, so that index 0 is the rank of a missing cell. Equal numbers share a rank. */
  readonly ranks: Int32Array;
}

/** Rows split by key columns, in ascending order of their keys. It makes no object for a group until asked to. */
export class Grouping {
  readonly #rankings: readonly Ranking[];
  readonly #sortedRows: Uint32Array;
  /** Group `index` is `sortedRows` from `boundaries[index]` to the next boundary. */
  readonly #boundaries = [0];

  /** `rows` must ascend. */
  constructor(rankings: readonly Ranking[], rows: Uint32Array) {
    const [first, ...others] = rankings;
    // A stable sort by each key, from the last to the first, orders the rows by all of them.
    const { sortedRows, ends } = sortByRank(
      others.reduceRight((sorted, ranking) => sortByRank(sorted, ranking).sortedRows, rows),
      first,
    );
    this.#rankings = rankings;
    this.#sortedRows = sortedRows;
    for (let rank = 0, start = 0; rank < ends.length; start = ends[rank++]) {
      for (let index = start + 1; others.length > 0 && index < ends[rank]; index++)
        if (!hasSameKey(others, sortedRows[index - 1], sortedRows[index])) this.#addBoundary(index);
      if (ends[rank] > start) this.#addBoundary(ends[rank]);
    }
  }

  get count(): number {
    return this.#boundaries.length - 1;
  }

  getKey(index: number): GroupKey {
    const row = this.#sortedRows[this.#boundaries[index]];
    return this.#rankings.map(({ codes, dictionary }) => (codes[row] === MISSING_CODE ? null : dictionary[codes[row]]));
  }

  /** Ascending. */
  getRows(index: number): Uint32Array {
    return this.#sortedRows.subarray(this.#boundaries[index], this.#boundaries[index + 1]);
  }

  #addBoundary(index: number): void {
    this.#boundaries.push(index);
    if (this.count > MAX_GROUP_COUNT)
      throw new Refusal('data', 'limit-exceeded', 'There are more groups than the limit of 1 million.');
  }
}

function hasSameKey(rankings: readonly Ranking[], row: number, otherRow: number): boolean {
  return rankings.every(({ codes, ranks }) => ranks[codes[row] + 1] === ranks[codes[otherRow] + 1]);
}

export function rankTexts(column: Column): Ranking {
  const { codes, dictionary } = column.getText();
  const values = new Float64Array(dictionary.length).fill(NaN);
  if (isNumeric(column)) {
    const alignedValues = getAlignedValues(column);
    for (let row = 0; row < codes.length; row++)
      if (codes[row] !== MISSING_CODE) values[codes[row]] = alignedValues[row];
  }
  const compare = (a: number, b: number): number => {
    const isTextA = Number.isNaN(values[a]);
    const isTextB = Number.isNaN(values[b]);
    return isTextA && isTextB
      ? compareCodePoints(dictionary[a], dictionary[b])
      : Number(isTextA) - Number(isTextB) || values[a] - values[b];
  };
  const order = dictionary.map((_, code) => code).sort(compare);
  const ranks = new Int32Array(dictionary.length + 1);
  order.forEach((code, index) => {
    const isTied = index > 0 && values[code] === values[order[index - 1]];
    ranks[code + 1] = isTied ? ranks[order[index - 1] + 1] : index;
  });
  ranks[0] = dictionary.length;
  return { codes, dictionary, ranks };
}

/** A counting sort. `ends` has the index after the last row of each rank. */
function sortByRank(rows: Uint32Array, { codes, ranks }: Ranking): { sortedRows: Uint32Array; ends: Int32Array } {
  const cursors = new Int32Array(ranks.length + 1);
  forEachBlock(0, rows.length, (start, end) => {
    for (let index = start | 0; index < (end | 0); index++) cursors[ranks[codes[rows[index]] + 1] + 1]++;
  });
  for (let rank = 1; rank < cursors.length; rank++) cursors[rank] += cursors[rank - 1];
  const sortedRows = new Uint32Array(rows.length);
  forEachBlock(0, rows.length, (start, end) => {
    for (let index = start | 0; index < (end | 0); index++) {
      const row = rows[index];
      sortedRows[cursors[ranks[codes[row] + 1]]++] = row;
    }
  });
  return { sortedRows, ends: cursors };
}
