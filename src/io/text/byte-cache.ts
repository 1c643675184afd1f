import { ByteInterner } from './byte-interner.ts';
import { decodeText } from './bytes.ts';

const MAX_ENTRY_COUNT = 4096;

/** Calls `parse` once per distinct byte sequence, so that a key or a column of `4.5ms` makes no string per cell. */
export function createByteCache<T>(
  parse: (text: string) => T | null,
  maxLength = 24,
): (bytes: Uint8Array, start: number, end: number) => T | null {
  let interner = new ByteInterner();
  let results: (T | null)[] = [];
  return (bytes, start, end) => {
    if (end - start > maxLength) return null;
    if (interner.size === MAX_ENTRY_COUNT) [interner, results] = [new ByteInterner(), []];
    const id = interner.intern(bytes, start, end);
    if (results[id] === undefined) results[id] = parse(decodeText(bytes, start, end));
    return results[id];
  };
}
