import { NUMBER } from '../cells/kinds.ts';
import type { ColumnBuilder } from '../columns/builder.ts';
import { COMMA, encodeText, POINT } from '../text/bytes.ts';
import { getSeparatorByte } from '../text/preprocessors.ts';
import type { Chunk } from '../text/source.ts';
import {
  CHECK_LABEL,
  CHECK_NUMERIC_NAME,
  PARSE_NUMBER,
  RECORD_SPAN,
  REQUIRE_FILLED,
  REQUIRE_NUMBER,
} from './cell-actions.ts';
import { FusedScanner } from './fused-scanner.ts';
import { getPrefixKey, LABEL_PREFIXES } from './labels.ts';
import type { Layout } from './layout.ts';
import type { Row } from './row.ts';
import type { Dialect, Scanner } from './scanner.ts';

/** Writes data rows to the columns: one at a time, or a batch of regular ones through the fused scanner. */
export class RowWriter {
  rowCount = 0;
  /** By cell index. Row names have no column. */
  columns: readonly (ColumnBuilder | undefined)[];
  /** By cell index: whether the sample has numbers there. */
  numeric: readonly boolean[];
  /** The cells in which a label such as `Total` would stand. */
  labelCells: readonly number[] = [];
  readonly #layout: Layout;
  readonly #initialColumns: readonly (ColumnBuilder | undefined)[];
  readonly #decimalSeparator: number;
  readonly #fused: FusedScanner | undefined;
  #requiresNumber = true;

  constructor(layout: Layout, columns: readonly (ColumnBuilder | undefined)[]) {
    const { dialect, width, requiresSpans, numeric, header } = layout;
    this.#layout = layout;
    this.columns = this.#initialColumns = columns;
    this.numeric = numeric;
    const hasCommas = dialect.separator !== ',' && columns.some((column) => column?.decimalSeparator === COMMA);
    this.#decimalSeparator = hasCommas ? COMMA : POINT;
    if (width > 0 && !dialect.isBordered && !requiresSpans)
      this.#fused = new FusedScanner(width, getSeparatorByte(dialect.separator), this.#decimalSeparator);
    for (const prefix of [...LABEL_PREFIXES, ...(hasRollups(dialect) ? ['nul'] : [])])
      this.#markIrregular(encodeText(prefix), 0);
    if (header?.hasNumber) this.#markIrregular(header.row.bytes, header.row.starts[0]);
    this.#planCells();
  }

  /** From here on, cell `index` belongs to the column that the header named at `permutation[index]`. */
  reorder(permutation: readonly number[]): void {
    const offset = Number(this.#layout.hasRowNames);
    const cells = [...(offset ? [0] : []), ...permutation.map((cell) => cell + offset)];
    if (cells.every((cell, index) => this.columns[index] === this.#initialColumns[cell])) return;
    this.columns = cells.map((cell) => this.#initialColumns[cell]);
    this.numeric = cells.map((cell) => this.#layout.numeric[cell]);
    this.#planCells();
  }

  /** Lets rows without a number take the fast path, unless they start like a name in the header. */
  acceptWordRows(): void {
    if (!this.#requiresNumber) return;
    this.#requiresNumber = false;
    const row = this.#layout.header?.row;
    for (let cell = 0; row && cell < row.count; cell++) this.#markIrregular(row.bytes, row.starts[cell]);
    this.#planCells();
  }

  open(chunk: Chunk): void {
    this.#fused?.open(chunk);
  }

  /** Writes the regular rows at the scanner's position, and moves it past them. */
  writeRegularRows(scanner: Scanner): void {
    const fused = this.#fused;
    if (!fused) return;
    do {
      scanner.offset = fused.scanBatch(scanner.offset);
      if (fused.rowCount === 0) return;
      for (let cell = 0; cell < this.columns.length; cell++) {
        fused.line = scanner.line;
        this.columns[cell]?.addBatch(fused, cell * fused.capacity, fused.rowCount, this.rowCount);
      }
      this.rowCount += fused.rowCount;
      scanner.line += fused.rowCount;
    } while (fused.rowCount === fused.capacity);
  }

  writeRow(row: Row): void {
    const { columns } = this;
    for (let cell = 0; cell < columns.length; cell++) {
      if (cell < row.count) columns[cell]?.addCell(row, row.starts[cell], row.ends[cell], this.rowCount);
      else columns[cell]?.addMissing(row, row.end, row.end, this.rowCount);
    }
    this.rowCount++;
  }

  writeMalformedRow(row: Row): void {
    for (const column of this.columns) column?.addMalformedRow(row, row.start, row.end, this.rowCount);
    this.rowCount++;
  }

  #markIrregular(bytes: Uint8Array, offset: number): void {
    if (this.#fused) this.#fused.irregularPrefixes[getPrefixKey(bytes, offset)] = 1;
  }

  /** Which rows are regular depends on the layout alone, so every pass numbers the rows alike. */
  #planCells(): void {
    const { data, width } = this.#layout;
    const { numeric } = this;
    const filledCounts = numeric.map((_, cell) => data.filter(({ row }) => !row.isEmpty(cell)).length);
    const firstCell = Math.max(
      0,
      filledCounts.findIndex((count) => count > 0),
    );
    const textCells = numeric.flatMap((isNumeric, cell) => (isNumeric || cell <= firstCell ? [] : [cell]));
    this.labelCells = [firstCell, ...textCells.slice(0, 2)];
    const actions = this.#fused?.actions;
    if (!actions) return;
    for (let cell = 0; cell < width; cell++) {
      const column = this.columns[cell];
      const parsesNumbers =
        numeric[cell] && column?.decodesNumbers && column.decimalSeparator === this.#decimalSeparator;
      actions[cell] = (column?.isInUse ? RECORD_SPAN : 0) | (parsesNumbers ? PARSE_NUMBER : 0);
    }
    for (const cell of this.labelCells) actions[cell] |= CHECK_LABEL;
    actions[firstCell] |= REQUIRE_FILLED | (this.#layout.header?.kinds[firstCell] === NUMBER ? CHECK_NUMERIC_NAME : 0);
    const numberCounts = numeric.map((isNumeric, cell) =>
      isNumeric ? 1 + data.filter(({ kinds }) => kinds[cell] === NUMBER).length : 0,
    );
    if (this.#requiresNumber && numeric.includes(true))
      actions[numberCounts.lastIndexOf(Math.max(...numberCounts))] |= REQUIRE_NUMBER;
  }
}

/** SQL clients print the label of a `ROLLUP` total as NULL. */
export function hasRollups({ separator }: Dialect): boolean {
  return separator === '|' || separator === '\t';
}
