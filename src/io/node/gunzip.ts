import { Gunzip } from 'minizlib';
import type { CreateDecompressor } from '../binary/decompressor.ts';

/** `node:zlib` streams only asynchronously. minizlib drives it synchronously. */
export const createDecompressor: CreateDecompressor = (onOutput) => {
  const gunzip = new Gunzip({});
  gunzip.on('data', onOutput);
  return {
    write(input) {
      gunzip.write(Buffer.from(input.buffer, input.byteOffset, input.length));
      // zlib stops without an error at a zero byte after a member, which would drop the rest of the file.
      if (gunzip.handle!.bytesWritten < input.length) throw new Error('invalid data after a member');
    },
    end: () => gunzip.end(),
    close: () => gunzip.close(),
  };
};
