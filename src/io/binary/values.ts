/** A typed cell as text. Dates are ISO 8601, so that they sort and are not numbers. */
export function formatValue(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value instanceof Date) return value.toJSON()?.replace(/(?:T00:00:00)?\.000Z$|Z$/, '') ?? 'Invalid Date';
  if (value instanceof Uint8Array) return `[${value.length} bytes]`;
  return typeof value === 'number' || typeof value === 'bigint' ? String(value) : JSON.stringify(value);
}
