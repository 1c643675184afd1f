import { validateRequest } from '../analysis/schema.ts';
import { getMessages } from '../common/diagnostic.ts';
import { describeValue } from '../common/messages.ts';
import { refuseOption } from '../common/refusal.ts';
import { openTable } from '../io/open.ts';
import type { ReadOptions } from '../io/options.ts';
import { readText } from '../io/read.ts';
import { createMemorySource } from '../io/text/source.ts';
import { getColumnDiagnostics } from '../table/column.ts';
import { getNumericColumns } from '../table/select-column.ts';
import type { DetectedDialect, Table } from '../table/table.ts';
import { SOURCE_COLUMN, splitOptions } from './arguments.ts';
import type { NumericColumn, ProgressOptions } from './data.ts';

export interface Columns {
  readonly columns: readonly NumericColumn[];
  readonly reading: DetectedDialect;
  readonly notes: readonly string[];
}

/**
 * A table of any format, with its text columns and aligned rows, for `summarize`, `minimize` and `descend`.
 * @example summarize(await readTable('host,ms\na,12\nb,15'), { where: 'host == "a"' }).columns[0].mean // 12
 */
export async function readTable(
  input: string | Uint8Array | ArrayBuffer,
  options: ReadOptions & ProgressOptions = {},
): Promise<Table> {
  const { request, progress } = splitOptions('read', options);
  if (typeof input === 'string') return readText(input, request, progress);
  if (!(input instanceof Uint8Array || input instanceof ArrayBuffer))
    refuseOption(`readTable takes text or bytes; got ${describeValue(input)}.`);
  // Columns are decoded on first use, so the bytes must not change under them.
  return openTable(
    createMemorySource(new Uint8Array(input instanceof ArrayBuffer ? input.slice() : input)),
    request,
    progress,
  );
}

/**
 * The numeric columns of a table, a list of numbers, JSON, a log or arrays in code.
 * @example readColumns('host,ms\na,12\nb,15').columns[0].values // Float64Array [12, 15]
 */
export function readColumns(text: string, options: ReadOptions = {}): Columns {
  if (typeof text !== 'string')
    refuseOption("readColumns takes text. Read a file with the encoding 'utf8', or use readTable.");
  const table = readText(text, validateRequest('read', options));
  const columns = getNumericColumns(table).map((column): NumericColumn => {
    const { values, missing, skipped, unit } = column.getNumbers();
    const notes = getMessages([...table.diagnostics, ...getColumnDiagnostics(column)]);
    const fields = {
      name: column.name,
      position: column.position,
      values,
      missing,
      skipped,
      ...(unit !== undefined && { unit }),
      notes,
    };
    return Object.defineProperty(fields, SOURCE_COLUMN, { value: { column, table } });
  });
  return { columns, reading: table.dialect, notes: [...new Set(columns.flatMap(({ notes }) => notes))] };
}
