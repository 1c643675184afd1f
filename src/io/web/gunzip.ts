import { Gunzip } from 'fflate';
import type { CreateDecompressor } from '../binary/decompressor.ts';

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** `DecompressionStream` is asynchronous, and rejects a file of several members. */
export const createDecompressor: CreateDecompressor = (onOutput, readChecksum) => {
  let [crc, inputSize] = [0, 0];
  const gunzip = new Gunzip((bytes) => {
    crc = updateCrc(crc, bytes);
    onOutput(bytes);
  });
  // fflate does not verify checksums.
  const verifyMember = (end: number): void => {
    if (readChecksum(end) !== crc) throw new Error('checksum mismatch');
    crc = 0;
  };
  gunzip.onmember = verifyMember;
  return {
    write(input) {
      inputSize += input.length;
      // fflate keeps its input.
      gunzip.push(new Uint8Array(input));
    },
    end() {
      gunzip.push(new Uint8Array(0), true);
      verifyMember(inputSize);
    },
  };
};

function updateCrc(previousCrc: number, bytes: Uint8Array): number {
  let crc = ~previousCrc;
  for (let index = 0; index < bytes.length; index++) crc = CRC_TABLE[(crc ^ bytes[index]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}
