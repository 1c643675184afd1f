import { getMessages } from '../common/diagnostic.ts';
import { memoize } from '../common/memoize.ts';
import { quoteColumnName } from '../common/messages.ts';
import { catchRefusal } from '../common/refusal.ts';
import { Sample } from '../core/sample/sample.ts';
import type { DataDocument } from '../io/document/document.ts';
import type { Cell } from '../io/document/find-cell.ts';
import { clamp, type Interval } from '../numeric/interval.ts';
import { computeHistogram, type Histogram } from '../presentation/histogram.ts';
import { countTexts, getColumnDiagnostics, isNumeric } from '../table/column.ts';
import { getRejectedColumns, sortColumnsByRelevance } from '../table/select-column.ts';
import type { Column, DetectedDialect, Position, SourceRange, Table } from '../table/table.ts';
import {
  computeColumnStatistics,
  createColumnProblem,
  createColumnReference,
  type ColumnReference,
  type ColumnStatistics,
  type ReadProblem,
} from './columns.ts';
import { isLikelyData } from './lenses.ts';

export interface NumberHover extends Pick<Cell, 'kind' | 'range'> {
  readonly type: 'numbers';
  readonly statistics: ColumnStatistics;
  readonly histogram: Histogram & { readonly window: Interval };
  /** For a number: the fractions of the column that are smaller, and no larger. */
  readonly rank?: { readonly value: number; readonly fractionBelow: number; readonly fractionUpTo: number };
  readonly dialect: DetectedDialect;
  readonly notes: readonly string[];
}

export interface TextHover {
  readonly type: 'text';
  readonly range: SourceRange;
  readonly column: ColumnReference;
  readonly count: number;
  readonly missing: number;
  readonly distinctCount: number;
  /** The most frequent values and, last, the cell's own where it is not among them. */
  readonly values: readonly { readonly text: string; readonly count: number; readonly isCell: boolean }[];
  /** The filter that keeps the cell's value. Absent on the header and on a missing cell. */
  readonly filter?: string;
  /** The numeric column that a filter or a grouping opens with. Absent where there are several to choose from. */
  readonly valueColumn?: ColumnReference;
  /** Present for a column that holds mostly numbers. */
  readonly problem?: ReadProblem;
}

export type HoverContent = (NumberHover | TextHover) & {
  /** Present where the file has several tables, and the cell is not in the default one. */
  readonly tableStart?: Position;
};

const MIN_BIN_COUNT = 8;
const MAX_BIN_COUNT = 40;
const MAX_VALUE_COUNT = 5;

/** Computes hovers, and caches the passes over the column that the pointer is in. */
export class HoverCalculator {
  private readonly analyzeColumn = memoize(
    (column: Column, table: Table) => {
      const sample = new Sample(column.getNumbers().values);
      const statistics = computeColumnStatistics(table, column, sample);
      return { sample, statistics, histogram: computeHoverHistogram(sample, statistics) };
    },
    { getKey: (...[column]) => column },
  );
  private readonly getTextCounts = memoize((column: Column) => countTexts(column), { getKey: (column) => column });

  computeHover(data: DataDocument, position: Position, minimumLength: number): HoverContent | undefined {
    const found = data.isData() ? data.findCell(position) : undefined;
    const { table, range: tableRange } = (found && catchRefusal(() => data.readAtCursor(position)).value) ?? {};
    // The columns differ where the cell is in a table without numbers, for which the reader substitutes another.
    const column = table?.columns.find(
      ({ position, name }) => position === found?.column.position && name === found.column.name,
    );
    if (!found || !table || !column) return undefined;
    const cell = { ...found, column };
    const content = isNumeric(column)
      ? isLikelyData(table, column, minimumLength) && this.computeNumberHover(table, cell)
      : this.computeTextHover(table, cell, minimumLength);
    return content ? { ...content, tableStart: tableRange?.start } : undefined;
  }

  private computeNumberHover(table: Table, { column, kind, range, index }: Cell): NumberHover {
    const { sample, statistics, histogram } = this.analyzeColumn(column, table);
    const value = index === undefined ? undefined : column.getNumbers().values[index];
    return {
      type: 'numbers',
      kind,
      range,
      statistics,
      histogram,
      rank:
        value === undefined
          ? undefined
          : { value, fractionBelow: sample.computeFractionBelow(value), fractionUpTo: sample.computeCdf(value) },
      dialect: table.dialect,
      notes: getMessages([...table.diagnostics, ...getColumnDiagnostics(column)]),
    };
  }

  /** A text column gets a hover only beside numbers, so that configuration files and prose get none. */
  private computeTextHover(table: Table, { column, range, row }: Cell, minimumLength: number): TextHover | undefined {
    const isData = (other: Column): boolean =>
      other.rowSet === column.rowSet && isLikelyData(table, other, minimumLength);
    const numericColumns = sortColumnsByRelevance(table).filter(isData);
    const isRejected = getRejectedColumns(table).includes(column) && isData(column);
    if (numericColumns.length === 0 && !isRejected) return undefined;

    const { codes, dictionary } = column.getText();
    const cellText = row === undefined ? undefined : (dictionary[codes[row]] as string | undefined);
    const { counts, total: count } = this.getTextCounts(column);
    return {
      type: 'text',
      range,
      column: createColumnReference(table, column),
      count,
      missing: codes.length - count,
      distinctCount: counts.length,
      values: counts
        .filter(({ text }, index) => index < MAX_VALUE_COUNT || text === cellText)
        .map((entry) => ({ ...entry, isCell: entry.text === cellText })),
      filter: cellText === undefined ? undefined : formatEqualityFilter(column.name, cellText),
      valueColumn: numericColumns.length === 1 ? createColumnReference(table, numericColumns[0]) : undefined,
      problem: isRejected ? createColumnProblem(table, column) : undefined,
    };
  }
}

function formatEqualityFilter(name: string, text: string): string {
  return `${quoteColumnName(name)} == ${JSON.stringify(text)}`;
}

function computeHoverHistogram(
  sample: Sample,
  { count, min, max, p25, p75 }: ColumnStatistics,
): NumberHover['histogram'] {
  // A far outlier would put all other values in one bin.
  const margin = 6 * (p75 - p25) || Infinity;
  const window = {
    low: min < p25 - margin ? sample.getQuantile(sample.computeFractionBelow(p25 - margin)).high : min,
    high: max > p75 + margin ? sample.getQuantile(sample.computeCdf(p75 + margin)).low : max,
  };
  // Bins of another width would hold unequal numbers of integers.
  const hasIntegerBins = window.high - window.low < MAX_BIN_COUNT && sample.values.every(Number.isInteger);
  const binCount = hasIntegerBins
    ? window.high - window.low + 1
    : clamp(Math.round(2 * Math.sqrt(count)), MIN_BIN_COUNT, MAX_BIN_COUNT);
  return { ...computeHistogram(sample, window, binCount), window };
}
