import type { ColumnSelector } from '../analysis/request.ts';
import { getSummaryResolution, summarizeColumn, type ColumnSummary } from '../analysis/stats.ts';
import type { SerializedError } from '../common/refusal.ts';
import type { Sample } from '../core/sample/sample.ts';
import { countTexts } from '../table/column.ts';
import { findColumnsByName } from '../table/select-column.ts';
import { selectColumnRows } from '../table/select-rows.ts';
import type { Column, Table } from '../table/table.ts';

export interface ColumnReference {
  readonly name: string;
  readonly selector: ColumnSelector;
}

export interface ColumnStatistics extends ColumnSummary, ColumnReference {
  /** The spread to format its values with. */
  readonly resolution: number;
}

/** Why a file or one of its columns is not read as numbers. */
export interface ReadProblem {
  readonly error: SerializedError;
  /** Absent where the whole file is refused. */
  readonly column?: ColumnReference & {
    readonly skipped: number;
    /** Distinct cells that cause the error, most frequent first. */
    readonly examples: readonly string[];
  };
}

const MAX_EXAMPLE_COUNT = 20;
const AMBIGUOUS_NUMBER = /\d{1,3}[.,]\d{3}(?!\d)/;

/** Selects by name where that is unique, since a name survives the insertion of a column. */
export function createColumnReference(table: Table | undefined, { name, position }: Column): ColumnReference {
  return { name, selector: table && findColumnsByName(table, name).length === 1 ? name : position };
}

export function computeColumnStatistics(table: Table | undefined, column: Column, sample?: Sample): ColumnStatistics {
  const summary = summarizeColumn(column, [], sample);
  return { ...summary, ...createColumnReference(table, column), resolution: getSummaryResolution(summary) };
}

/** `column` must have an error. */
export function createColumnProblem(table: Table, column: Column): ReadProblem {
  const { error, skipped, getSkippedRows } = column.getNumbers();
  const examples =
    error!.code === 'ambiguous-decimal'
      ? column
          .getText()
          .dictionary.values()
          .flatMap((text) => AMBIGUOUS_NUMBER.exec(text) ?? [])
          .take(1)
          .toArray()
      : countTexts(selectColumnRows(column, getSkippedRows()))
          .counts.slice(0, MAX_EXAMPLE_COUNT)
          .map(({ text }) => text);
  return { error: error!, column: { ...createColumnReference(table, column), skipped, examples } };
}
