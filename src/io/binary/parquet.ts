import type { ColumnChunk, Compressors, FileMetaData, SchemaTree } from 'hyparquet';
import { readColumn } from 'hyparquet/src/column.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js';
import { memoize } from '../../common/memoize.ts';
import { quoteText } from '../../common/messages.ts';
import type { Progress } from '../../common/progress.ts';
import { Refusal } from '../../common/refusal.ts';
import { forEachBlock } from '../../numeric/blocks.ts';
import { encodeTextPages } from '../../table/column.ts';
import { findColumnsByName } from '../../table/select-column.ts';
import type { Column, NumberCells, RowSet, Table, TextCells } from '../../table/table.ts';
import { applyAdapters } from '../adapters.ts';
import { ColumnBuilder } from '../columns/builder.ts';
import { finishNumberCells } from '../columns/number-cells.ts';
import { enforceLimit } from '../limits.ts';
import { resolveReadSettings, type ReadSettings } from '../options.ts';
import type { TableQuery } from '../read.ts';
import { COMMA, decodeText, POINT } from '../text/bytes.ts';
import { readRange, type ByteSource } from '../text/source.ts';
import { callDecoder, createCorruptFileError } from './corrupt.ts';
import { formatValue } from './values.ts';

/** A file ends with the length of its metadata and a signature. */
const TRAILER_SIZE = 8;

/** A text column usually repeats few values, which then need no parsing. */
const MAX_CACHED_VALUE_COUNT = 4096;

/** The values of consecutive rows. `null` and `undefined` are missing. */
type Page = ArrayLike<unknown>;

/**
 * One column per leaf of the schema, read from `source` on first use. The items of a list are a row set of their own.
 * hyparquet's top-level functions are asynchronous, which `Column` is not, so this calls its column reader.
 */
export async function readParquet(source: ByteSource, query: TableQuery, progress: Progress): Promise<Table> {
  const { compressors } = await import('hyparquet-compressors');
  const settings = resolveReadSettings(query);
  const metadata = readMetadata(source);
  const schemaPaths = listLeafPaths([callDecoder('Parquet', () => parquetSchema(metadata))]);
  enforceLimit('columns', schemaPaths.length);
  const rowSets = new Map<SchemaTree | undefined, RowSet>();
  const columns = schemaPaths.map((schemaPath, index): Column => {
    const chunks = metadata.row_groups.map((group) => group.columns[index]);
    const list = schemaPath.slice(1).findLast(({ element }) => element.repetition_type === 'REPEATED');
    const rowCount = list ? sumChunks(chunks, 'num_values') : Number(metadata.num_rows);
    if (!rowSets.has(list)) rowSets.set(list, { rowCount });
    const rowSet = rowSets.get(list)!;
    const name = formatPath(schemaPath);
    const readPages = (): Iterable<Page> => iteratePages(source, chunks, schemaPath, rowCount, compressors);
    return {
      name,
      position: index + 1,
      rowSet,
      getNumbers: memoize(() => decodeNumbers(name, rowSet, readPages(), settings)),
      getText: memoize(() => decodeTexts(readPages(), rowCount, settings)),
    };
  });
  const table: Table = { columns, diagnostics: [], dialect: { format: 'parquet' }, headerLine: 0 };
  const used = (query.columnNames ?? []).flatMap((name) => findColumnsByName(table, name));
  used.forEach((column, index) => {
    column.getNumbers();
    progress((index + 1) / used.length);
  });
  return applyAdapters(table, query);
}

function readMetadata(source: ByteSource): FileMetaData {
  const readTail = (length: number): Uint8Array => readRange(source, Math.max(0, source.size - length), source.size);
  const trailer = new Uint8Array(readTail(TRAILER_SIZE));
  if (decodeText(trailer, 4) !== 'PAR1') throw createCorruptFileError('Parquet', 'the footer is missing');
  const footer = readTail(new DataView(trailer.buffer).getUint32(0, true) + TRAILER_SIZE);
  return callDecoder('Parquet', () => parquetMetadata(new Uint8Array(footer).buffer));
}

function listLeafPaths(schemaPath: SchemaTree[]): SchemaTree[][] {
  const { children } = schemaPath.at(-1)!;
  if (children.length === 0) return schemaPath.length > 1 ? [schemaPath] : [];
  return children.flatMap((child) => listLeafPaths([...schemaPath, child]));
}

/** As JSON paths are named: `request.ms`, `samples[]`. */
function formatPath(schemaPath: SchemaTree[]): string {
  return schemaPath
    .at(-1)!
    .path.join('.')
    .replace(/\.(?:list|bag)\.(?:element|item|array_element)\b/g, '[]');
}

function sumChunks(chunks: readonly ColumnChunk[], field: 'num_values' | 'total_uncompressed_size'): number {
  return chunks.reduce((sum, chunk) => sum + Number(chunk?.meta_data?.[field] ?? 0), 0);
}

function* iteratePages(
  source: ByteSource,
  chunks: readonly ColumnChunk[],
  schemaPath: SchemaTree[],
  rowCount: number,
  compressors: Compressors,
): Generator<Page> {
  enforceLimit('values', rowCount);
  enforceLimit('decompressedBytes', sumChunks(chunks, 'total_uncompressed_size'));
  const { element, path } = schemaPath.at(-1)!;
  let decodedCount = 0;
  for (const chunk of chunks) {
    if (!chunk?.meta_data || chunk.crypto_metadata)
      throw new Refusal(
        'data',
        'unsupported-format',
        `Column ${quoteText(path.join('.'))} is encrypted or damaged. Decrypt the file first.`,
      );
    const { type, codec, dictionary_page_offset, data_page_offset, total_compressed_size, num_values } =
      chunk.meta_data;
    const start = Number(dictionary_page_offset || data_page_offset);
    const end = start + Number(total_compressed_size);
    if (!(start >= 0 && start <= end && end <= source.size))
      throw createCorruptFileError('Parquet', 'a column ends outside the file');
    const bytes = readRange(source, start, end);
    const { data, definitionLevels } = callDecoder('Parquet', () =>
      readColumn(
        { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 },
        { groupStart: 0, selectStart: 0, selectEnd: Number(num_values), groupRows: Number(num_values) },
        { pathInSchema: path, element, schemaPath, type, codec, compressors, parsers: DEFAULT_PARSERS },
      ),
    );
    const pages = definitionLevels?.length
      ? [insertNulls(data, definitionLevels, getMaxDefinitionLevel(schemaPath))]
      : data;
    for (const page of pages) {
      if ((decodedCount += page.length) <= rowCount) yield page;
    }
  }
  if (decodedCount !== rowCount) throw createCorruptFileError('Parquet', `${decodedCount} values in ${rowCount} rows`);
}

/** A nested leaf stores only the values whose definition level is the maximum. */
function insertNulls(pages: readonly Iterable<unknown>[], levels: ArrayLike<number>, maxLevel: number): Page {
  const values = pages.values().flatMap((page) => page);
  return Array.from(levels, (level) => (level === maxLevel ? values.next().value : null));
}

/** Strings are parsed like the cells of a text, since numbers are often stored as strings. */
function decodeNumbers(name: string, rowSet: RowSet, pages: Iterable<Page>, settings: ReadSettings): NumberCells {
  const decimalSeparator = settings.decimal === ',' ? COMMA : POINT;
  const builder = new ColumnBuilder(
    name,
    rowSet,
    { decimalSeparator, replacements: settings.replacements },
    rowSet.rowCount,
  );
  const cursor = { bytes: new Uint8Array(256), base: 0, line: 0 };
  const encoder = new TextEncoder();
  const invalidValues = new Set<unknown>();
  const addOtherValue = (value: unknown, row: number): void => {
    if (builder.hasEnoughExamples && (value instanceof Date || invalidValues.has(value)))
      return builder.skippedRows.add(row, 1);
    const { written } = encoder.encodeInto(`${formatValue(value).slice(0, 80)}\n`, cursor.bytes);
    const { invalidCount } = builder;
    builder.addCell(cursor, 0, written - 1, row);
    if (builder.invalidCount > invalidCount && invalidValues.size < MAX_CACHED_VALUE_COUNT) invalidValues.add(value);
  };
  for (const page of pages) {
    forEachBlock(0, page.length, (start, end) => {
      for (let index = start; index < end; index++, cursor.base++) {
        const value = page[index];
        const number = typeof value === 'bigint' ? Number(value) : value;
        if (typeof value === 'bigint' ? Number.isSafeInteger(number) : Number.isFinite(number))
          builder.addNumber(cursor, 0, 0, cursor.base, number as number);
        else if (!isMissing(value)) addOtherValue(value, cursor.base);
      }
    });
  }
  builder.skippedExamples.forEach(({ row, text }, index, examples) => (examples[index] = { row, text }));
  return finishNumberCells(builder, { settings, isDecimalAmbiguous: false });
}

function decodeTexts(pages: Iterable<Page>, rowCount: number, { replacements }: ReadSettings): TextCells {
  enforceLimit('values', rowCount);
  return encodeTextPages(pages, rowCount, (value) => {
    const text = isMissing(value) ? undefined : formatValue(value);
    return text !== undefined && replacements.size > 0 && Number.isNaN(replacements.get(text)) ? undefined : text;
  });
}

function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}
