import { createDiagnostic, type Diagnostic } from '../common/diagnostic.ts';
import { memoize } from '../common/memoize.ts';
import { formatList, formatQuantity, quoteText } from '../common/messages.ts';
import { Refusal } from '../common/refusal.ts';
import {
  MISSING_CODE,
  type CellExample,
  type Column,
  type NumberCells,
  type SourceRange,
  type TextCells,
} from './table.ts';

const MAX_LISTED_EXAMPLE_COUNT = 3;

export function isNumeric(column: Column): boolean {
  return column.getNumbers().error === undefined;
}

/** One entry per row, NaN where the cell is missing or skipped. It may be the column's own array: do not modify it. */
export function getAlignedValues(column: Column): Float64Array {
  const { values, getRows } = column.getNumbers();
  if (values.length === column.rowSet.rowCount) return values;
  const alignedValues = new Float64Array(column.rowSet.rowCount).fill(NaN);
  const rows = getRows();
  for (let index = 0; index < rows.length; index++) alignedValues[rows[index]] = values[index];
  return alignedValues;
}

/** The source range of `getNumbers().values[index]`. Outside an open document, this reads the source again. */
export function locateValue(column: Column, index: number): SourceRange | undefined {
  const row = column.getNumbers().getRows().at(index);
  return row === undefined || index < 0 ? undefined : column.locateRows?.([row])[0];
}

/** The source ranges of the first `maxCount` skipped cells. */
export function locateSkippedCells(column: Column, maxCount: number): SourceRange[] {
  const rows = column.getNumbers().getSkippedRows().subarray(0, maxCount);
  return rows.length === 0 ? [] : (column.locateRows?.([...rows]) ?? []);
}

/** @example '"timeout" on line 15, "inf" on line 20 and 3 more' */
export function formatExamples(examples: readonly Omit<CellExample, 'row'>[], totalCount: number): string {
  const texts = examples
    .slice(0, MAX_LISTED_EXAMPLE_COUNT)
    .map(({ text, line }) => quoteText(text) + (line === undefined ? '' : ` on line ${line}`));
  return formatList(texts, totalCount);
}

/** Everything that was excluded, assumed or rounded in a numeric column. */
export function getColumnDiagnostics(column: Column): Diagnostic[] {
  const { missing, skipped, skippedExamples, diagnostics } = column.getNumbers();
  const prefix = `Column ${quoteText(column.name)}:`;
  const exclusions: Diagnostic[] = [];
  if (missing > 0) {
    const message = `${prefix} left out ${formatQuantity(missing, 'missing value')}.`;
    exclusions.push(createDiagnostic('missing-values', message, { column: column.name, count: missing }));
  }
  if (skipped > 0) {
    const examples = skippedExamples.length > 0 ? `: ${formatExamples(skippedExamples, skipped)}` : '';
    const message = `${prefix} skipped ${formatQuantity(skipped, 'cell')} with no finite number${examples}.`;
    exclusions.push(createDiagnostic('skipped-cells', message, { column: column.name, count: skipped }));
  }
  return [...exclusions, ...diagnostics];
}

/** Refuses columns whose rows do not correspond, such as fields of two JSON arrays. */
export function requireSameRowSet(column: Column, other: Column): void {
  if (column.rowSet === other.rowSet) return;
  throw new Refusal(
    'data',
    'different-row-sets',
    `Columns ${quoteText(column.name)} and ${quoteText(other.name)} come from different arrays, so their rows cannot be paired.`,
    { parameters: { columns: [column.name, other.name] } },
  );
}

/** The rows below `rowCount` that satisfy `predicate`, ascending. */
export function findRows(rowCount: number, predicate: (row: number) => boolean): Uint32Array {
  const rows = new Uint32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (predicate(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Every row below `rowCount`. */
export function listRows(rowCount: number): Uint32Array {
  const rows = new Uint32Array(rowCount);
  for (let row = 0; row < rowCount; row++) rows[row] = row;
  return rows;
}

/** Cells from one value per row, where NaN is missing and an infinity is skipped. */
export function createNumberCells(alignedValues: Float64Array, unit?: string): NumberCells {
  const rowCount = alignedValues.length;
  const rows = findRows(rowCount, (row) => Number.isFinite(alignedValues[row]));
  if (rows.length === rowCount) return { ...createCompleteCells(alignedValues), unit };
  const skippedRows = findRows(rowCount, (row) => Math.abs(alignedValues[row]) === Infinity);
  return {
    ...createCompleteCells(gatherValues(alignedValues, rows)),
    getRows: () => rows,
    missing: rowCount - rows.length - skippedRows.length,
    skipped: skippedRows.length,
    getSkippedRows: () => skippedRows,
    unit,
  };
}

/** Cells from one finite value per row. */
export function createCompleteCells(values: Float64Array): NumberCells {
  return {
    values,
    getRows: memoize(() => listRows(values.length)),
    missing: 0,
    skipped: 0,
    getSkippedRows: () => new Uint32Array(),
    skippedExamples: [],
    diagnostics: [],
  };
}

export function gatherValues(alignedValues: Float64Array, rows: Uint32Array): Float64Array {
  const values = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) values[index] = alignedValues[rows[index]];
  return values;
}

/** Dictionary-encodes one text per row, where `undefined` is missing. */
export function encodeTextCells(texts: ArrayLike<string | undefined>): TextCells {
  return encodeTextPages([texts], texts.length, (text) => text);
}

/** `encodeTextCells` for the values of consecutive rows. It keeps no text per row. */
export function encodeTextPages<T>(
  pages: Iterable<ArrayLike<T>>,
  rowCount: number,
  format: (value: T) => string | undefined,
): TextCells {
  const codes = new Int32Array(rowCount);
  const codesByText = new Map<string, number>();
  let row = 0;
  const encodePage = (page: ArrayLike<T>): void => {
    for (let index = 0; index < page.length; index++) {
      const text = format(page[index]);
      let code = text === undefined ? MISSING_CODE : codesByText.get(text);
      if (code === undefined) codesByText.set(text!, (code = codesByText.size));
      codes[row++] = code;
    }
  };
  for (const page of pages) encodePage(page);
  return { codes, dictionary: [...codesByText.keys()] };
}

export interface PairedColumns {
  readonly values: Float64Array;
  readonly weights: Float64Array;
  /** For each pair, its index in the column's `values`. */
  readonly indexes: Uint32Array;
  readonly diagnostics: readonly Diagnostic[];
}

/** The values and weights of the rows that have both. */
export function pairColumns(column: Column, weightColumn: Column): PairedColumns {
  requireSameRowSet(column, weightColumn);
  const { values, getRows } = column.getNumbers();
  const alignedWeights = gatherValues(getAlignedValues(weightColumn), getRows());
  const indexes = findRows(values.length, (index) => !Number.isNaN(alignedWeights[index]));
  const [name, weightName] = [quoteText(column.name), quoteText(weightColumn.name)];
  if (indexes.length === 0)
    throw new Refusal('data', 'no-numbers', `No row has both a number in ${name} and a weight in ${weightName}.`);
  const diagnostics = [
    { count: values.length - indexes.length, noun: 'value', reason: `no weight in ${weightName}` },
    { count: weightColumn.getNumbers().values.length - indexes.length, noun: 'weight', reason: `no number in ${name}` },
  ]
    .filter(({ count }) => count > 0)
    .map(({ count, noun, reason }) =>
      createDiagnostic('unpaired-values', `Left out ${formatQuantity(count, noun)} with ${reason}.`, { count }),
    );
  return {
    values: gatherValues(values, indexes),
    weights: gatherValues(alignedWeights, indexes),
    indexes,
    diagnostics,
  };
}

/** One number per row, from one number per distinct text. Missing cells give NaN. */
export function expandDictionary({ codes }: TextCells, valuesByCode: ArrayLike<number>): Float64Array {
  const values = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++)
    values[row] = codes[row] === MISSING_CODE ? NaN : valuesByCode[codes[row]];
  return values;
}

/** The most frequent texts with their total weights, most frequent first, and the weight of all cells that are not missing. */
export function countTexts(
  column: Column,
  weights?: Float64Array,
): { counts: { text: string; count: number }[]; total: number } {
  const { codes, dictionary } = column.getText();
  const totals = new Float64Array(dictionary.length);
  for (let row = 0; row < codes.length; row++)
    if (codes[row] !== MISSING_CODE) totals[codes[row]] += weights ? weights[row] || 0 : 1;
  const counts = dictionary.map((text, code) => ({ text, count: totals[code] })).filter(({ count }) => count > 0);
  counts.sort((a, b) => b.count - a.count || compareCodePoints(a.text, b.text));
  return { counts, total: counts.reduce((sum, { count }) => sum + count, 0) };
}

/** `<` compares UTF-16 code units, which puts characters past U+FFFF before U+E000. */
export function compareCodePoints(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  for (let index = 0; index < length; index++)
    if (a.charCodeAt(index) !== b.charCodeAt(index)) return a.codePointAt(index)! - b.codePointAt(index)!;
  return a.length - b.length;
}
