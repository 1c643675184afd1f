/** A synchronous gzip decoder. Its methods throw where the data is invalid. */
export interface Decompressor {
  /** `input` may be reused after the call. */
  write(input: Uint8Array): void;
  end(): void;
  /** Frees native memory. */
  close?(): void;
}

/** `readChecksum` gives the stored CRC-32 of the member that ends at an offset, for a decoder that verifies none. */
export type CreateDecompressor = (
  onOutput: (bytes: Uint8Array) => void,
  readChecksum: (memberEnd: number) => number,
) => Decompressor;
