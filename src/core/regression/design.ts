import {
  addDots,
  addDotTile,
  combineVectors,
  createMatrix,
  extendBasis,
  type Matrix,
} from '../../numeric/linear-algebra.ts';
import { computeSum } from '../../numeric/sum.ts';
import { createSeededRandom } from '../simulation/random.ts';

/** The 0/1 column of one level of a text predictor. The levels share `codes`, so they take no memory. */
export interface Indicator {
  readonly codes: Int32Array;
  readonly code: number;
}

export type PredictorValues = Float64Array | Indicator;

/** A column of the design matrix: (`values` − `center`) × `scale`, or all ones where `values` is absent. */
export interface DesignColumn {
  readonly values?: PredictorValues;
  readonly center: number;
  readonly scale: number;
}

/** Receives the columns of `count` rows from row `start` on. The arrays are reused for the next block. */
export type BlockVisitor = (columns: Matrix, start: number, count: number) => void;

/** With r = y − offset, and weights that sum to 1. */
export interface NormalEquations {
  /** The upper triangle of XᵀWX. */
  readonly gram: Matrix;
  /** XᵀWr. */
  readonly moments: Float64Array;
  /** rᵀWr. */
  readonly meanSquare: number;
}

/** A block of this many rows stays in the processor's cache. */
export const BLOCK_SIZE = 512;

export function getPredictorValue(values: PredictorValues, row: number): number {
  return values instanceof Float64Array ? values[row] : Number(values.codes[row] === values.code);
}

function loadColumn({ values, center, scale }: DesignColumn, start: number, count: number, target: Float64Array): void {
  if (!values) target.fill(1);
  else if (values instanceof Float64Array) {
    for (let index = 0; index < count; index++) target[index] = (values[start + index] - center) * scale;
  } else {
    const { codes, code } = values;
    for (let index = 0; index < count; index++) target[index] = (+(codes[start + index] === code) - center) * scale;
  }
}

function gatherRows(values: PredictorValues, rows: ArrayLike<number>): Float64Array {
  const gathered = new Float64Array(rows.length);
  if (values instanceof Float64Array)
    for (let index = 0; index < rows.length; index++) gathered[index] = values[rows[index]];
  else for (let index = 0; index < rows.length; index++) gathered[index] = +(values.codes[rows[index]] === values.code);
  return gathered;
}

/** One random row from each of `count` equal strata, so that neither sorted nor periodic data bias the sample. */
export function drawStratifiedRows(rowCount: number, count: number): Uint32Array {
  if (count >= rowCount) return new Uint32Array(rowCount).map((_, row) => row);
  const random = createSeededRandom(count);
  return new Uint32Array(count).map((_, stratum) => {
    const start = Math.floor((stratum * rowCount) / count);
    return start + Math.floor(random() * (Math.floor(((stratum + 1) * rowCount) / count) - start));
  });
}

/** Adds Σ `weights[i]` · xᵢxᵢᵀ over a block to the upper triangle of `gram`, and to parts of the lower. Overwrites three `buffers`. */
export function addToGram(
  gram: Matrix,
  columns: Matrix,
  count: number,
  weights: Float64Array | undefined,
  buffers: Matrix,
): void {
  const weighColumn = (column: number, slot: number): Float64Array => {
    const [values, buffer] = [columns[column], buffers[slot]];
    if (!weights) return values;
    for (let index = 0; index < count; index++) buffer[index] = weights[index] * values[index];
    return buffer;
  };
  let row = 0;
  for (; row < columns.length % 3; row++) addDots(gram[row], weighColumn(row, 0), columns, count, row);
  for (; row < columns.length; row += 3) {
    const weighted = [weighColumn(row, 0), weighColumn(row + 1, 1), weighColumn(row + 2, 2)];
    for (let column = row; column < columns.length; column += 3)
      addDotTile(gram, weighted, columns, row, column, count);
  }
}

/** A design matrix with its response and weights. It reads the caller's arrays in blocks and never copies them. */
export class Design {
  readonly columns: readonly DesignColumn[];
  readonly response: Float64Array;
  /** Positive. */
  readonly weights: Float64Array | undefined;
  readonly totalWeight: number;
  /** Called for each block, so that a long scan can be cancelled. */
  onBlock: (() => void) | undefined;
  private readonly block: Matrix;

  constructor(columns: readonly DesignColumn[], response: Float64Array, weights?: Float64Array) {
    this.columns = columns;
    this.response = response;
    this.weights = weights;
    this.totalWeight = weights ? computeSum(weights) : response.length;
    this.block = createMatrix(columns.length, Math.min(BLOCK_SIZE, response.length));
  }

  get rowCount(): number {
    return this.response.length;
  }

  get columnCount(): number {
    return this.columns.length;
  }

  /** The same rows with other columns. */
  withColumns(columns: readonly DesignColumn[]): Design {
    return Object.assign(new Design(columns, this.response, this.weights), { onBlock: this.onBlock });
  }

  /** Visits the rows from `firstRow` up to `endRow`. A visitor must not start another scan of the same design. */
  scan(visit: BlockVisitor, firstRow = 0, endRow = this.rowCount): void {
    const { columns, block } = this;
    for (let start = firstRow; start < endRow; start += BLOCK_SIZE) {
      const count = Math.min(BLOCK_SIZE, endRow - start);
      for (let column = 0; column < columns.length; column++) loadColumn(columns[column], start, count, block[column]);
      visit(block, start, count);
      this.onBlock?.();
    }
  }

  getRow(row: number): Float64Array {
    return Float64Array.from(this.columns, ({ values, center, scale }) =>
      values ? (getPredictorValue(values, row) - center) * scale : 1,
    );
  }

  /** A copy of some rows, in the same coordinates. */
  selectRows(rows: ArrayLike<number>): Design {
    const columns = this.columns.map((column) => ({
      ...column,
      values: column.values && gatherRows(column.values, rows),
    }));
    const selection = new Design(
      columns,
      gatherRows(this.response, rows),
      this.weights && gatherRows(this.weights, rows),
    );
    return Object.assign(selection, { onBlock: this.onBlock });
  }

  /** The first of `candidates` that are linearly independent, at most one per column. */
  findSpanningRows(candidates: Iterable<number>): number[] {
    const basis: Matrix = [];
    const rows: number[] = [];
    for (const row of candidates) {
      if (extendBasis(basis, this.getRow(row)) && rows.push(row) === this.columnCount) break;
    }
    return rows;
  }

  /** About `count` random rows, and for each column that is constant on those, some rows on which it differs. */
  drawSubsample(count: number): Design {
    if (count >= this.rowCount) return this;
    const sampled = drawStratifiedRows(this.rowCount, Math.ceil(count));
    const addedRows = new Set<number>();
    for (const { values } of this.columns) {
      const constant = values && getPredictorValue(values, sampled[0]);
      if (!values || sampled.some((row) => getPredictorValue(values, row) !== constant)) continue;
      for (let row = 0, addedCount = 0; row < this.rowCount && addedCount < 8; row++) {
        if (getPredictorValue(values, row) === constant) continue;
        addedRows.add(row);
        addedCount++;
      }
    }
    return this.selectRows(addedRows.size > 0 ? Uint32Array.from([...sampled, ...addedRows]) : sampled);
  }

  /** y − `offset` − X·`coefficients`. */
  computeResiduals(coefficients: Float64Array, offset: number): Float64Array {
    const { response } = this;
    const residuals = new Float64Array(this.rowCount);
    const predictions = new Float64Array(Math.min(BLOCK_SIZE, this.rowCount));
    this.scan((columns, start, count) => {
      combineVectors(columns, coefficients, predictions, count);
      for (let index = 0; index < count; index++)
        residuals[start + index] = response[start + index] - offset - predictions[index];
    });
    return residuals;
  }

  computeNormalEquations(offset: number, weights = this.weights): NormalEquations {
    const { response, totalWeight, columnCount } = this;
    const sums = createMatrix(columnCount + 1);
    const [deviations, ...buffers] = createMatrix(4, Math.min(BLOCK_SIZE, this.rowCount));
    const augmented = [...this.block, deviations];
    this.scan((_, start, count) => {
      loadColumn({ values: response, center: offset, scale: 1 }, start, count, deviations);
      addToGram(sums, augmented, count, weights?.subarray(start, start + count), buffers);
    });
    const means = sums.map((row) => row.map((sum) => sum / totalWeight));
    const gram = means.slice(0, columnCount);
    return {
      gram: gram.map((row) => row.subarray(0, columnCount)),
      moments: new Float64Array(columnCount).map((_, index) => gram[index][columnCount]),
      meanSquare: means[columnCount][columnCount],
    };
  }
}
