import { memoize } from '../../common/memoize.ts';
import { enforceLimit, getLimit } from '../limits.ts';
import { readRange, type ByteSource } from '../text/source.ts';
import { callDecoder, createCorruptFileError } from './corrupt.ts';
import type { CreateDecompressor } from './decompressor.ts';

/** Deflate expands by about 1,000 at most, so this bounds the memory of one step. */
const INPUT_SLICE_SIZE = 1 << 15;
/** A member ends with the CRC-32 and the length of its data. */
const TRAILER_SIZE = 8;
const MAX_EXPANSION = 1032;

/** Decompresses on each pass, in constant memory. */
export function createGunzipSource(source: ByteSource, createDecompressor: CreateDecompressor): ByteSource {
  const readTrailer = (end: number): DataView => {
    if (end < TRAILER_SIZE) throw createCorruptFileError('gzip', 'unexpected end');
    return new DataView(new Uint8Array(readRange(source, end - TRAILER_SIZE, end)).buffer);
  };
  // The stated length is that of the last member modulo 2³², and arbitrary in a truncated file.
  const statedSize = readTrailer(source.size).getUint32(4, true);
  const isPlausible = statedSize >= source.size / 2 && statedSize <= MAX_EXPANSION * source.size;
  /** Before it yields, it gives `onStep` the size that the whole would have at the ratio so far. */
  function* decompress(onStep?: (projectedSize: number) => void): Generator<Uint8Array> {
    const output: Uint8Array[] = [];
    let [inputSize, outputSize] = [0, 0];
    const collect = (bytes: Uint8Array): void => {
      enforceLimit('decompressedBytes', (outputSize += bytes.length));
      output.push(bytes);
    };
    const decompressor = createDecompressor(collect, (end) => readTrailer(end).getInt32(0, true));
    try {
      for (const chunk of source.chunks()) {
        for (let offset = 0; offset < chunk.length; offset += INPUT_SLICE_SIZE) {
          const input = chunk.subarray(offset, offset + INPUT_SLICE_SIZE);
          callDecoder('gzip', () => decompressor.write(input));
          onStep?.((outputSize / (inputSize += input.length)) * source.size);
          yield* output.splice(0);
        }
      }
      callDecoder('gzip', () => decompressor.end());
      yield* output;
    } finally {
      decompressor.close?.();
    }
  }

  // Decompressing alone reaches the limit many times sooner than reading the text does.
  const enforceSizeLimit = memoize(() => decompress().forEach(() => undefined));
  return {
    // Only an estimate, so it must not cause a refusal: the limits are enforced while streaming.
    size: Math.min(isPlausible ? statedSize : 4 * source.size, getLimit('jsonBytes')),
    chunks: () =>
      decompress((projectedSize) => {
        if (projectedSize > getLimit('decompressedBytes')) enforceSizeLimit();
      }),
  };
}
