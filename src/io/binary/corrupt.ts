import { quoteText } from '../../common/messages.ts';
import { Refusal } from '../../common/refusal.ts';

export function createCorruptFileError(format: string, cause: unknown): Refusal {
  if (cause instanceof Refusal) return cause;
  const detail = quoteText(cause instanceof Error ? cause.message : String(cause));
  return new Refusal('data', 'corrupt-file', `The ${format} file is truncated or corrupt: ${detail}.`);
}

/** Calls a decoding library, whose exceptions mean that the file is invalid. */
export function callDecoder<T>(format: string, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    throw createCorruptFileError(format, error);
  }
}
