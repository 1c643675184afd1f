type TypedArray = Uint8Array | Int32Array | Uint32Array | Float64Array;

/** Returns `array` if it holds `length` entries, and otherwise a copy of at least twice its size. */
export function ensureCapacity<T extends TypedArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const grown = new (array.constructor as new (length: number) => T)(Math.max(length, 2 * array.length));
  grown.set(array);
  return grown;
}
