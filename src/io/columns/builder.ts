import type { Diagnostic } from '../../common/diagnostic.ts';
import type { SerializedError } from '../../common/refusal.ts';
import type { CellExample } from '../../table/table.ts';
import type { Annotation } from '../cells/affix.ts';
import { cellResult, classifyText, isCertainlyText, parseCell } from '../cells/cell.ts';
import { scanResult } from '../cells/decimal.ts';
import { AMBIGUOUS, FRACTIONAL, MISSING, NUMBER, OTHER_SEPARATOR, ROUNDED } from '../cells/kinds.ts';
import { enforceLimit, getLimit } from '../limits.ts';
import { Occurrences } from '../occurrences.ts';
import { createByteCache } from '../text/byte-cache.ts';
import { decodeExcerpt } from '../text/bytes.ts';
import { CellSpanIndex } from './cell-spans.ts';
import { RowRanges } from './row-ranges.ts';
import { TextDictionary, type CellSpans } from './text-dictionary.ts';
import { UnitConverter } from './unit-converter.ts';

/** A reader's position. The offsets given to a builder are relative to `bytes[0]`, whose source offset is `base`. */
export interface Cursor {
  readonly bytes: Uint8Array;
  readonly base: number;
  /** One-based. */
  readonly line: number;
}

/** The cells of consecutive lines, from `line` on. `values` is NaN for a cell that is not a plain number. */
export interface CellBatch extends Cursor, CellSpans {
  line: number;
  readonly values: Float64Array;
  readonly shapes: Uint8Array;
}

/** What one pass records about a column. */
export interface ColumnPlan {
  readonly decimalSeparator: number;
  readonly replacements: ReadonlyMap<string, number>;
  readonly skipsNumbers?: boolean;
  /** The text is decoded unless it has more distinct cells than this. The default is 0. */
  readonly maxDictionarySize?: number;
  readonly recordsSpans?: boolean;
}

/** Enough that a filtered view usually keeps some of them. */
const MAX_EXAMPLE_COUNT = 32;
const MAX_RUN_LENGTH = 1023;

/** Collects one column's cells, in ascending rows and at most one per row. A row that is never added is missing. */
export class ColumnBuilder {
  name: string;
  /** Shared by the columns whose rows correspond. The reader sets its count. */
  rowSet: { rowCount: number };
  readonly decimalSeparator: number;
  readonly decodesNumbers: boolean;
  text: TextDictionary | undefined;
  readonly spans: CellSpanIndex | undefined;
  /** The first `count` entries are the numbers so far. */
  values = new Float64Array(8);
  count = 0;
  /** The least and the greatest of them. */
  readonly range = { low: Infinity, high: -Infinity };
  readonly numberRows = new RowRanges();
  readonly skippedRows = new RowRanges();
  readonly skippedExamples: CellExample[] = [];
  /** How many of `skippedRows` are whole records, which are no evidence that the column is text. */
  malformedRowCount = 0;
  /** How many numbers had each shape, under `decimalSeparator` and under the other separator. */
  readonly shapes = new Int32Array(4);
  readonly otherShapes = new Int32Array(4);
  readonly ambiguousCells = new Occurrences();
  readonly annotationCounts: Record<Annotation, number> = { margin: 0, flag: 0, debit: 0, parentheses: 0 };
  replacedCount = 0;
  readonly units: UnitConverter = new UnitConverter(this);
  declaredUnit: string | undefined;
  /** Why the column cannot be used, whatever its fraction of numbers. */
  error: SerializedError | undefined;
  readonly diagnostics: Diagnostic[] = [];
  readonly #sourceSize: number;
  readonly #findReplacement: ((bytes: Uint8Array, start: number, end: number) => number | null) | undefined;

  constructor(name: string, rowSet: { rowCount: number }, plan: ColumnPlan, sourceSize: number) {
    this.name = name;
    this.rowSet = rowSet;
    this.decimalSeparator = plan.decimalSeparator;
    const { replacements } = plan;
    this.#findReplacement =
      replacements.size > 0 ? createByteCache((text) => replacements.get(text.trim()) ?? null, 200) : undefined;
    this.text = plan.maxDictionarySize ? new TextDictionary(plan.maxDictionarySize) : undefined;
    this.decodesNumbers = !plan.skipsNumbers;
    this.spans = plan.recordsSpans ? new CellSpanIndex() : undefined;
    this.#sourceSize = sourceSize;
  }

  /** The number of cells that hold text instead of a number. */
  get invalidCount(): number {
    return this.skippedRows.count - this.malformedRowCount;
  }

  get isInUse(): boolean {
    return this.decodesNumbers || this.text !== undefined || this.spans !== undefined;
  }

  get hasEnoughExamples(): boolean {
    return this.skippedExamples.length >= MAX_EXAMPLE_COUNT;
  }

  /** Adds a cell as a person would write it: a number with any affixes, a missing marker, or text. */
  addCell(cursor: Cursor, start: number, end: number, row: number): void {
    if (!this.decodesNumbers) return this.#record(cursor, start, end, row);
    const replacement = this.#findReplacement?.(cursor.bytes, start, end) ?? null;
    if (replacement !== null && classifyText(decodeExcerpt(cursor.bytes, start, end)) !== NUMBER) {
      if (Number.isNaN(replacement)) return this.addMissing(cursor, start, end, row);
      this.replacedCount++;
      this.addNumber(cursor, start, end, row, replacement);
    } else if (start === end) this.addMissing(cursor, start, end, row);
    else if (isCertainlyText(cursor.bytes, start, end)) this.addInvalid(cursor, start, end, row);
    else this.#parseAndAdd(cursor, start, end, row);
  }

  /** Adds a finite number that the reader parsed itself. */
  addNumber(cursor: Cursor, start: number, end: number, row: number, value: number): void {
    this.#record(cursor, start, end, row);
    if (this.count === this.values.length) this.#grow(cursor.base + end);
    this.values[this.count] = value;
    if (value < this.range.low) this.range.low = value;
    if (value > this.range.high) this.range.high = value;
    this.numberRows.add(row, 1);
    this.count++;
  }

  addMissing(cursor: Cursor, start: number, end: number, row: number): void {
    this.spans?.add(row, cursor.base + start, cursor.base + end);
  }

  /** Adds a cell that is neither a number nor missing. */
  addInvalid(cursor: Cursor, start: number, end: number, row: number): void {
    this.#record(cursor, start, end, row);
    this.skippedRows.add(row, 1);
    if (!this.hasEnoughExamples)
      this.skippedExamples.push({ row, text: decodeExcerpt(cursor.bytes, start, end), line: cursor.line });
  }

  /** Adds a whole record that could not be split into cells. The reader reports it in a diagnostic of the table. */
  addMalformedRow(cursor: Cursor, start: number, end: number, row: number): void {
    this.malformedRowCount++;
    this.skippedRows.add(row, 1);
    this.spans?.add(row, cursor.base + start, cursor.base + end);
  }

  /** Adds `count` cells of a batch, from index `firstCell` on, as the rows from `firstRow` on. */
  addBatch(batch: CellBatch, firstCell: number, count: number, firstRow: number): void {
    if (!this.decodesNumbers) return this.#recordRun(batch, firstCell, count, firstRow);
    const firstLine = batch.line;
    for (let index = 0; index < count;) {
      const [cell, row] = [firstCell + index, firstRow + index];
      const runLength = Number.isNaN(batch.values[cell])
        ? this.#addTextRun(batch, cell, count - index, row)
        : this.#addNumberRun(batch, cell, count - index, row);
      if (runLength > 0) this.#recordRun(batch, cell, runLength, row);
      else {
        batch.line = firstLine + index;
        this.addCell(batch, batch.starts[cell], batch.ends[cell], row);
      }
      index += runLength || 1;
    }
  }

  /** Adds up to `maxCount` cells while they are plain numbers, and returns their count. */
  #addNumberRun(batch: CellBatch, firstCell: number, maxCount: number, firstRow: number): number {
    if (this.count === this.values.length) this.#grow(batch.base + batch.ends[firstCell]);
    const { values, shapes, ambiguousCells } = this;
    const { values: batchValues, shapes: batchShapes } = batch;
    const from = this.count | 0;
    const limit = Math.min(from + Math.min(maxCount, MAX_RUN_LENGTH), values.length) | 0;
    const stopShape = ambiguousCells.hasEnoughExamples ? -1 : AMBIGUOUS;
    // Ten bits for each shape but `INTEGER`, so that the counts stay in one register.
    let shapeCounts = 0;
    let { low, high } = this.range;
    let to = from;
    for (let cell = firstCell | 0; to < limit; cell++) {
      const value = batchValues[cell];
      const shape = batchShapes[cell];
      if (Number.isNaN(value) || shape === stopShape) break;
      shapeCounts = (shapeCounts + ((1 << (10 * shape)) >> 10)) | 0;
      if (value < low) low = value;
      if (value > high) high = value;
      values[to++] = value;
    }
    this.range.low = low;
    this.range.high = high;
    for (let shape = AMBIGUOUS; shape <= ROUNDED; shape++)
      shapes[shape] += (shapeCounts >> (10 * (shape - 1))) & MAX_RUN_LENGTH;
    ambiguousCells.count += shapeCounts & MAX_RUN_LENGTH;
    this.numberRows.add(firstRow, to - from);
    this.count = to;
    return to - from;
  }

  /** Like `#addNumberRun`, for cells that are certainly text. */
  #addTextRun({ bytes, starts, ends }: CellBatch, firstCell: number, maxCount: number, firstRow: number): number {
    if (!this.hasEnoughExamples || this.#findReplacement) return 0;
    let count = 0;
    for (let cell = firstCell | 0; count < maxCount; count++, cell++)
      if (starts[cell] === ends[cell] || !isCertainlyText(bytes, starts[cell], ends[cell])) break;
    this.skippedRows.add(firstRow, count);
    return count;
  }

  #recordRun(batch: CellBatch, firstCell: number, count: number, firstRow: number): void {
    if (this.text?.addRun(batch, firstCell, count, firstRow) === false) this.text = undefined;
    const { base, starts, ends } = batch;
    for (let index = 0; this.spans && index < count; index++)
      this.spans.add(firstRow + index, base + starts[firstCell + index], base + ends[firstCell + index]);
  }

  /** The fraction of the source before `offset` predicts the final size, which saves most copies. */
  #grow(offset: number): void {
    const { count } = this;
    enforceLimit('values', count + 1);
    const predictedCount = Math.ceil((1.1 * count * this.#sourceSize) / (offset + 1));
    const capacity = Math.max(Math.ceil(1.5 * count), Math.min(predictedCount, count < 4096 ? 4 * count : 256 * count));
    const values = new Float64Array(Math.min(capacity, getLimit('values')));
    values.set(this.values);
    this.values = values;
  }

  #record(cursor: Cursor, start: number, end: number, row: number): void {
    if (this.text?.add(row, cursor.bytes, start, end) === false) this.text = undefined;
    this.spans?.add(row, cursor.base + start, cursor.base + end);
  }

  #parseAndAdd(cursor: Cursor, start: number, end: number, row: number): void {
    const kind = parseCell(cursor.bytes, start, end, this.decimalSeparator);
    if (kind === MISSING) return this.#record(cursor, start, end, row);
    if (kind !== NUMBER) {
      if (kind === OTHER_SEPARATOR) this.otherShapes[FRACTIONAL]++;
      return this.addInvalid(cursor, start, end, row);
    }
    const { unit, decimalSeparator, annotation } = cellResult;
    if (annotation) this.annotationCounts[annotation]++;
    const value = unit ? this.units.convert(scanResult.value, unit, cursor.line) : scanResult.value;
    if (!Number.isFinite(value)) return this.addInvalid(cursor, start, end, row);
    (decimalSeparator === this.decimalSeparator ? this.shapes : this.otherShapes)[scanResult.shape]++;
    if (scanResult.shape === AMBIGUOUS) this.ambiguousCells.addCell(cursor, start, end);
    this.addNumber(cursor, start, end, row, value);
  }
}
