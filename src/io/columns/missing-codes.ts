import type { Interval } from '../../numeric/interval.ts';

const NEGATIVE_CODE = /^-9{2,7}(?:\.9{1,3})?$/;
const POSITIVE_CODE = /^9{3,7}\.9$|^9{4,7}$/;

/** The conventional missing-value codes, such as -9999, that lie far outside a column's other values. */
export function findMissingCodes(values: Float64Array, range: Interval): number[] {
  const codes: number[] = [];
  // A file may use one code at each end, or two at the same end.
  for (let isFound = true; isFound;) {
    const { low, high } = codes.length === 0 ? range : computeRange(values, codes);
    const candidates = [low, high].filter(
      (value) => NEGATIVE_CODE.test(String(value)) || POSITIVE_CODE.test(String(value)),
    );
    const others = candidates.length > 0 ? computeRange(values, [...codes, ...candidates]) : undefined;
    const found = candidates.filter((code) => isFarOutside(code, others!, values));
    codes.push(...found);
    isFound = found.length > 0;
  }
  return codes;
}

function isFarOutside(code: number, { low, high, count }: Interval & { count: number }, values: Float64Array): boolean {
  if (count < 2) return false;
  const magnitude = Math.max(-low, high);
  if (code < -900)
    return low >= 0 ? count > 2 || -code > 3 * high : -code > 3 * magnitude || (low > code / 10 && count > 20);
  // -99 and 9999 are plausible measurements and prices, so they need more evidence.
  const isRepeated = values.indexOf(code) !== values.lastIndexOf(code);
  if (code < 0) return (isRepeated || !Number.isInteger(code)) && (low >= 0 || -code > 3 * magnitude);
  return Number.isInteger(code) ? isRepeated && code > 10 * magnitude : code > 5 * magnitude;
}

export function computeRange(values: Float64Array, excluded: readonly number[]): Interval & { count: number } {
  let [low, high, count] = [Infinity, -Infinity, 0];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (excluded.includes(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
    count++;
  }
  return { low, high, count };
}
