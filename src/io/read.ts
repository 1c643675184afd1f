import { createDiagnostic } from '../common/diagnostic.ts';
import { ignoreProgress, type Progress } from '../common/progress.ts';
import { catchRefusal, refuseOption, unwrapResult, type Result } from '../common/refusal.ts';
import { isNumeric } from '../table/column.ts';
import { findColumnsByName } from '../table/select-column.ts';
import type { Table } from '../table/table.ts';
import { applyAdapters } from './adapters.ts';
import { decodeTable, type DecodeJob, type TextTable } from './decode.ts';
import { selectReader } from './detect-format.ts';
import { resolveReadSettings, type ReadOptions } from './options.ts';
import { encodeText } from './text/bytes.ts';
import { readInputPrefix } from './text/input-prefix.ts';
import {
  createMemorySource,
  createTextSource,
  transcodeSource,
  type ByteSource,
  type TextSource,
} from './text/source.ts';

const MAX_TABLE_COUNT = 100;
const MAX_PREAMBLE_ROW_COUNT = 50;

export interface TableQuery extends ReadOptions {
  /** The names or positions of the columns in use. They select among the tables of a file, and are decoded first. */
  readonly columnNames?: readonly string[];
  readonly needsText?: DecodeJob['needsText'];
}

/** Streams a text file into a table. Refuses a binary file, invalid syntax and input past a limit. */
export function readBytes(source: ByteSource, query: TableQuery = {}, progress = ignoreProgress): Table {
  const settings = resolveReadSettings(query);
  const text = createTextSource(transcodeSource(source, settings.encoding), settings.separator);
  const normalize = (name: string): string => name.normalize('NFKC').replace(/\s+/g, '').toLowerCase();
  const names = new Set(query.columnNames?.map(normalize));
  const needsNumbers = (name: string, position: number): boolean =>
    names.size === 0 || names.has(normalize(name)) || names.has(String(position));
  const getTable = createTableCache(text, { settings, progress, needsNumbers, needsText: query.needsText });
  return applyAdapters(selectTextTable(getTable, query), query);
}

export function readText(text: string, query?: TableQuery, progress?: Progress): Table {
  return readBytes(createMemorySource(encodeText(text)), { ...query, encoding: undefined }, progress);
}

export function readFirstTable(source: TextSource, job: DecodeJob): TextTable {
  return decodeTable(selectReader(readInputPrefix(source), source.size, job.settings), source, job);
}

/** The table at a zero-based index, or `undefined` past the last. */
export type GetTable = (index: number, progress?: Progress) => TextTable | undefined;

/** Each table of a text is detected and read when it is first requested. */
export function createTableCache(source: TextSource, job: DecodeJob): GetTable {
  const results: Result<TextTable>[] = [];
  return (index, progress = job.progress) => {
    while (results.length <= Math.min(index, MAX_TABLE_COUNT - 1)) {
      const next = results.at(-1)?.value?.next;
      if (results.length > 0 && !next) break;
      results.push(
        catchRefusal(() =>
          readFirstTable(next ? createTextSource(source, source.separator, next) : source, { ...job, progress }),
        ),
      );
    }
    return index < results.length ? unwrapResult(results[index]) : undefined;
  };
}

/** The table numbered `table`; else the first with a named column; else the first that is no preamble. */
export function selectTextTable(getTable: GetTable, query: TableQuery): TextTable {
  const index = query.table === undefined ? findDefaultTable(getTable, query) : query.table - 1;
  const table = Number.isInteger(index) && index >= 0 ? getTable(index) : undefined;
  if (!table) {
    let count = 0;
    while (getTable(count)) count++;
    refuseOption(`\`table\` must be from 1 to ${count}; got ${query.table}.`);
  }
  const neighbors = [
    index > 0 && `the ${index === 1 ? 'one' : index} above it`,
    table.next && `the one that starts on line ${table.next.line + 1}`,
  ].filter(Boolean);
  if (neighbors.length === 0) return table;
  const message = `Read only table ${index + 1}, not ${neighbors.join(' or ')}. Select another, or give its number as the table option.`;
  const parameters = { table: index + 1, hasNext: table.next !== undefined };
  return { ...table, diagnostics: [...table.diagnostics, createDiagnostic('other-tables', message, parameters)] };
}

function findDefaultTable(getTable: GetTable, query: TableQuery): number {
  // A later table that cannot be read is no reason to refuse an earlier one.
  const tryTable = (index: number): TextTable | undefined =>
    index === 0 ? getTable(0) : catchRefusal(() => getTable(index)).value;
  if (query.columnNames?.some((name) => !/^\d{1,3}$/.test(name)))
    for (let index = 0, table; (table = tryTable(index)); index++) if (hasNamedColumn(table, query)) return index;
  let defaultIndex = 0;
  for (let index = 1, table; isShort(getTable(index - 1)!) && (table = tryTable(index)); index++)
    if (isPreamble(getTable(defaultIndex)!, table)) defaultIndex = index;
  return defaultIndex;
}

export function hasNamedColumn(table: Table, { columnNames = [] }: TableQuery): boolean {
  return columnNames.some((name) => findColumnsByName(table, name).length > 0);
}

function getRowCount({ columns }: Table): number {
  return columns.at(0)?.rowSet.rowCount ?? 0;
}

function isShort(table: Table): boolean {
  return getRowCount(table) <= MAX_PREAMBLE_ROW_COUNT;
}

/** Metadata is one row, or a few settings, or much shorter than the table that it describes. */
function isPreamble(table: Table, later: Table): boolean {
  const [rowCount, laterRowCount] = [table, later].map(getRowCount);
  if (!table.columns.some(isNumeric)) return true;
  if (rowCount <= 1) return laterRowCount > 1;
  const isSettings =
    table.columns.length === 2 &&
    !isNumeric(table.columns[0]) &&
    (later.columns.length > 2 || isNumeric(later.columns[0]));
  return laterRowCount > (isSettings ? 1 : 4) * rowCount;
}
