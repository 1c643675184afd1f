import { ignoreProgress } from '../common/progress.ts';
import { Refusal } from '../common/refusal.ts';
import type { Table } from '../table/table.ts';
import { createGunzipSource } from './binary/gzip.ts';
import { readParquet } from './binary/parquet.ts';
import { readWorkbook } from './binary/xlsx.ts';
import { readBytes, type TableQuery } from './read.ts';
import { readFirstBytes, type ByteSource } from './text/source.ts';

const SIGNATURE_LENGTH = 8;

/** File signatures, one character per byte, with the remedy for each format that is not read. */
const UNSUPPORTED_FORMATS: readonly [signature: RegExp, description: string][] = [
  [/^PARE/, 'an encrypted Parquet file. Decrypt it first'],
  [
    /^\xd0\xcf.\xe0\xa1\xb1/,
    'a password-protected workbook, or one in the old .xls format. Save it as .xlsx without a password',
  ],
  [/^(?:\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY)/, 'compressed with zstd, xz or bzip2. Decompress it, or use gzip'],
];

/**
 * Reads text, gzip, Parquet or xlsx, as the content shows. A column that `query` does not name may be decoded from
 * `source` on first use, so `source` must stay readable.
 */
export async function openTable(source: ByteSource, query: TableQuery = {}, progress = ignoreProgress): Promise<Table> {
  const signature = String.fromCharCode(...readFirstBytes(source, SIGNATURE_LENGTH));
  if (signature.startsWith('PAR1\x15')) return readParquet(source, query, progress);
  if (signature.startsWith('PK\x03\x04')) return readWorkbook(source, query, progress);
  if (signature.startsWith('\x1f\x8b')) {
    const { createDecompressor } = await import('#io/gunzip');
    return readBytes(createGunzipSource(source, createDecompressor), query, progress);
  }
  const description = UNSUPPORTED_FORMATS.find(([pattern]) => pattern.test(signature))?.[1];
  if (description) throw new Refusal('data', 'unsupported-format', `The file is ${description}.`);
  return readBytes(source, query, progress);
}
