import { getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { isUtf8 } from '#io/utf8';
import { Refusal } from '../../common/refusal.ts';
import { ensureCapacity } from '../../common/typed-arrays.ts';
import { enforceLimit } from '../limits.ts';
import { isSeparator } from '../options.ts';
import { CR, decodeText, encodeText, LF } from './bytes.ts';
import { applyPreprocessors, detectPreprocessors, type Preprocessor } from './preprocessors.ts';

/** Small enough to stay in the processor's cache while a reader scans it. */
export const CHUNK_SIZE = 1 << 16;
/** Room for a final line terminator, and for reading a four-byte word that starts at it. */
export const PADDING_SIZE = 8;
const BOM_SIZE = 3;
const PREPROCESSOR_PREFIX_SIZE = 1 << 13;

/** The bytes of a file as they are stored. */
export interface ByteSource {
  /** In bytes. It drives progress, and lets a file past the limit be refused unread. */
  readonly size: number;
  /**
   * Yields the bytes from the start, in chunks of any size, whose memory may be reused for the next chunk. It is called
   * once per pass and may be abandoned early, so close files in `finally`.
   */
  chunks(): Iterable<Uint8Array>;
  /** Random access, where the source has it. The result must stay valid. */
  readRange?(start: number, end: number): Uint8Array;
}

/** The start of a line. */
export interface SourcePosition {
  readonly offset: number;
  /** Zero-based. */
  readonly line: number;
}

/** UTF-8 without a byte-order mark. */
export interface TextSource extends ByteSource {
  /** Where reading starts. Offsets and line numbers stay those of the whole text. */
  readonly start?: SourcePosition;
  /** The field separator, where an option or a `sep=` line gives it. */
  readonly separator?: string;
  readonly preprocessors?: readonly Preprocessor[];
}

/** Detects the preprocessors for the text from `start` on. `separator` is an override, or that of an earlier table. */
export function createTextSource(source: ByteSource, separator?: string, start?: SourcePosition): TextSource {
  const text = { size: source.size, chunks: () => source.chunks(), start };
  const firstBytes = readFirstBytes(text, PREPROCESSOR_PREFIX_SIZE);
  const declared = /^"?sep=(.)/u.exec(decodeText(firstBytes, 0, 16))?.[1];
  const knownSeparator = separator ?? (declared && isSeparator(declared) ? declared : undefined);
  return { ...text, separator: knownSeparator, preprocessors: detectPreprocessors(firstBytes, knownSeparator) };
}

export function createMemorySource(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    readRange: (start, end) => bytes.subarray(start, end),
    *chunks() {
      for (let offset = 0; offset < bytes.length; offset += CHUNK_SIZE)
        yield bytes.subarray(offset, offset + CHUNK_SIZE);
    },
  };
}

/** The text as UTF-8 without a byte-order mark. UTF-8 is passed through, and `readChunks` validates it. */
export function transcodeSource(source: ByteSource, label = 'utf-8'): ByteSource {
  enforceLimit('bytes', source.size);
  const bomEncoding = getBOMEncoding(readFirstBytes(source, BOM_SIZE));
  const encoding = bomEncoding ?? normalizeEncoding(label)!;
  if (encoding === 'utf-8' && !bomEncoding) return source;
  return {
    size: encoding.startsWith('utf-16') ? source.size / 2 : source.size,
    *chunks() {
      const decoder = new TextDecoder(encoding, { fatal: true });
      for (const chunk of source.chunks()) yield encodeText(decodeStrictly(decoder, chunk, true));
      yield encodeText(decodeStrictly(decoder));
    },
  };
}

function decodeStrictly(decoder: TextDecoder, bytes?: Uint8Array, stream = false): string {
  try {
    return decoder.decode(bytes, { stream });
  } catch {
    refuseEncoding(decoder.encoding);
  }
}

function refuseEncoding(encoding: string): never {
  const message = `The file is not valid ${encoding.toUpperCase()}. Give its encoding, such as --encoding windows-1252, or save it as UTF-8.`;
  throw new Refusal('data', 'invalid-encoding', message, { parameters: { encoding } });
}

function* iterateFromStart(source: TextSource): Generator<Uint8Array> {
  let skipLength = source.start?.offset ?? 0;
  for (const chunk of source.chunks()) {
    for (let offset = Math.max(0, skipLength); offset < chunk.length; offset += CHUNK_SIZE)
      yield chunk.subarray(offset, offset + CHUNK_SIZE);
    skipLength -= chunk.length;
  }
}

export function readFirstBytes(source: TextSource, count: number): Uint8Array {
  const bytes = new Uint8Array(count);
  let length = 0;
  for (const chunk of iterateFromStart(source)) {
    const part = chunk.subarray(0, count - length);
    bytes.set(part, length);
    length += part.length;
    if (length === count) break;
  }
  return bytes.subarray(0, length);
}

export function readRange(source: ByteSource, start: number, end: number): Uint8Array {
  if (source.readRange) return source.readRange(start, end);
  return readFirstBytes(
    { size: source.size, chunks: () => source.chunks(), start: { offset: start, line: 0 } },
    end - start,
  );
}

/** Whole lines. `bytes[end - 1]` is always a line terminator, so a loop that stops at one needs no other bound. */
export interface Chunk {
  readonly bytes: Uint8Array;
  readonly end: number;
  /** The offset of `bytes[0]` in the whole text. */
  readonly base: number;
  readonly isLast: boolean;
}

/** Returns how many bytes it consumed; the rest start the next chunk. `undefined` ends the traversal. */
export type ChunkReader = (chunk: Chunk) => number | undefined;

export function readChunks(source: TextSource, read: ChunkReader): void {
  let bytes: Uint8Array = new Uint8Array(Math.min(2 * CHUNK_SIZE, Math.ceil(source.size) + PADDING_SIZE));
  let length = 0;
  let base = source.start?.offset ?? 0;
  const readLines = (end: number, isLast: boolean): number | undefined => {
    if (!isUtf8(bytes.subarray(0, end))) refuseEncoding('utf-8');
    applyPreprocessors(bytes.subarray(0, end), source.preprocessors);
    return read({ bytes, end, base, isLast });
  };
  // Waiting until the unconsumed bytes have doubled keeps one very long line linear.
  let minLength = 0;
  for (const chunk of iterateFromStart(source)) {
    enforceLimit('recordBytes', length);
    bytes = ensureCapacity(bytes, length + chunk.length + PADDING_SIZE);
    bytes.set(chunk, length);
    length += chunk.length;
    if (length <= minLength) continue;
    const end = findLastLineEnd(bytes.subarray(0, length));
    const consumedLength = end > 0 ? readLines(end, false) : 0;
    if (consumedLength === undefined) return;
    bytes.copyWithin(0, consumedLength, length);
    length -= consumedLength;
    base += consumedLength;
    minLength = 2 * length;
  }
  if (length > 0 && bytes[length - 1] !== LF) bytes[length++] = LF;
  readLines(length, true);
}

/** A CR ends a chunk only where there is no LF, since it may be inside a cell, or half of a CRLF if it is last. */
function findLastLineEnd(bytes: Uint8Array): number {
  return bytes.lastIndexOf(LF) + 1 || bytes.subarray(0, -1).lastIndexOf(CR) + 1;
}
