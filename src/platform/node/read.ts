import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import type { Progress } from '../../common/progress.ts';
import { Refusal } from '../../common/refusal.ts';
import { enforceLimit } from '../../io/limits.ts';
import { openTable } from '../../io/open.ts';
import type { TableQuery } from '../../io/read.ts';
import { CHUNK_SIZE, type ByteSource } from '../../io/text/source.ts';
import type { Table } from '../../table/table.ts';

/** Streams a file of any format into a table. Refuses an unreadable file, with the system's reason. */
export async function readTableFile(path: string, query: TableQuery = {}, progress?: Progress): Promise<Table> {
  const stats = refuseSystemError(path, () => statSync(path));
  if (stats.isDirectory()) throw new Refusal('data', 'unreadable-file', `"${path}" is a directory. Name a file in it.`);
  // A pipe or a generated file has no size, and cannot be read twice.
  const source =
    stats.isFile() && stats.size > 0
      ? createFileSource(path, stats.size)
      : await bufferStream(createReadStream(path, { fd: openFile(path) }));
  return openTable(source, { fileName: path, ...query }, progress);
}

/** Reads a stream, such as standard input, into a table. */
export async function readTableStream(
  stream: AsyncIterable<Uint8Array>,
  query: TableQuery = {},
  progress?: Progress,
): Promise<Table> {
  return openTable(await bufferStream(stream), query, progress);
}

/** The first `size` bytes of a file, so that every pass over a growing log sees the same rows. */
export function createFileSource(path: string, size: number): ByteSource {
  function* readChunks(start: number, end: number, buffer: Uint8Array): Generator<Uint8Array> {
    const descriptor = openFile(path);
    try {
      for (let offset = start; offset < end;) {
        const maxLength = Math.min(end - offset, buffer.length);
        const length = refuseSystemError(path, () => readSync(descriptor, buffer, 0, maxLength, offset));
        if (length === 0) return;
        offset += length;
        yield buffer.subarray(0, length);
      }
    } finally {
      closeSync(descriptor);
    }
  }
  return {
    size,
    chunks: () => readChunks(0, size, Buffer.allocUnsafe(Math.min(size, CHUNK_SIZE))),
    readRange(start, end) {
      const [bytes = new Uint8Array()] = readChunks(start, end, new Uint8Array(end - start));
      return bytes;
    },
  };
}

/** Keeps all of a stream, because the reader may need a second pass. */
async function bufferStream(stream: AsyncIterable<Uint8Array>): Promise<ByteSource> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    enforceLimit('bytes', size);
  }
  return { size, chunks: () => chunks };
}

function openFile(path: string): number {
  return refuseSystemError(path, () => openSync(path, 'r'));
}

function refuseSystemError<T>(path: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    const [, reason] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
    throw reason ? new Refusal('data', 'unreadable-file', `Cannot read "${path}": ${reason}.`) : error;
  }
}
