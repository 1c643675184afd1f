import type { Diagnostic } from '../common/diagnostic.ts';
import type { SerializedError } from '../common/refusal.ts';

/** Zero-based, in UTF-16 code units, as editors count. Messages show `line + 1`. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface SourceRange {
  readonly start: Position;
  readonly end: Position;
}

/** Columns can be paired only if they share this object. Each array of a JSON document has its own. */
export interface RowSet {
  readonly rowCount: number;
}

export interface CellExample {
  readonly row: number;
  readonly text: string;
  /** One-based. Absent where the format has no lines. */
  readonly line?: number;
}

/** A column's cells as numbers. Each row holds a number, is missing, or is skipped. */
export interface NumberCells {
  /** The finite numbers, in row order. */
  readonly values: Float64Array;
  /** The row of each of `values`. */
  readonly getRows: () => Uint32Array;
  /** The number of cells that state no value: empty, NA, null, NaN, or a missing-value code. */
  readonly missing: number;
  /** The number of cells that hold anything else, such as `timeout` or `inf`, and of malformed rows. */
  readonly skipped: number;
  readonly getSkippedRows: () => Uint32Array;
  /** The first skipped cells. */
  readonly skippedExamples: readonly CellExample[];
  readonly unit?: string;
  /** Why the column cannot be used as numbers. Absent for a numeric column. */
  readonly error?: SerializedError;
  /** What was assumed or rounded. `getColumnDiagnostics` adds the missing and skipped cells. */
  readonly diagnostics: readonly Diagnostic[];
}

export const MISSING_CODE = -1;

/** A column's cells as written, dictionary-encoded. */
export interface TextCells {
  /** For each row, an index into `dictionary`, or `MISSING_CODE`. */
  readonly codes: Int32Array;
  /** Distinct strings. After `selectRows`, some may have no row. */
  readonly dictionary: readonly string[];
}

/** Both views of the cells are decoded on first use and then cached. */
export interface Column {
  readonly name: string;
  /** One-based, counting text columns too. */
  readonly position: number;
  readonly rowSet: RowSet;
  readonly getNumbers: () => NumberCells;
  readonly getText: () => TextCells;
  /** The ranges of the cells in ascending `rows`, without cells that are absent. Binary formats have none. */
  readonly locateRows?: (rows: readonly number[]) => SourceRange[];
}

/** `list` is numbers with no columns, and `array` is an array in code or in a printout. */
export type Format = 'table' | 'list' | 'array' | 'json' | 'log' | 'parquet' | 'xlsx';

export type DecimalSeparator = '.' | ',';

/** How the input was read, whether detected or overridden. A field is absent where the format has no such choice. */
export interface DetectedDialect {
  readonly format: Format;
  /** One character. A space stands for any run of whitespace, as in aligned columns. */
  readonly separator?: string;
  readonly header?: boolean;
  readonly decimal?: DecimalSeparator;
}

export interface Table {
  readonly columns: readonly Column[];
  /** Those about the whole table. Show them with the diagnostics of the columns in use. */
  readonly diagnostics: readonly Diagnostic[];
  readonly dialect: DetectedDialect;
  /** The zero-based line of the header, or else of the first data. */
  readonly headerLine: number;
  /** The position of the column to use when none is named, such as the one that a selection was dragged along. */
  readonly defaultColumn?: number;
}

export const SEPARATOR_NAMES: Readonly<Record<string, string>> = {
  ',': 'comma',
  ';': 'semicolon',
  '\t': 'tab',
  '|': 'pipe',
  ' ': 'space',
};

export const DECIMAL_SEPARATOR_NAMES: Readonly<Record<DecimalSeparator, string>> = { '.': 'point', ',': 'comma' };
