import { computeProductError } from '../../numeric/sum.ts';
import { decodeText, isDigit, LETTER_E, LOWER_CASE, MINUS, PLUS, ZERO } from '../text/bytes.ts';
import { AMBIGUOUS, FRACTIONAL, INTEGER, MAX_EXACT_POWER, MAX_POWER, MAX_SHORT_DIGIT_COUNT, ROUNDED } from './kinds.ts';

/**
 * The last number scanned. One shared record saves an allocation per cell. It has a class of its own because plain
 * objects with a `value` share a layout, in which V8 would box every number.
 */
export const scanResult = new (class {
  value = NaN;
  shape = INTEGER;
})();

const EXACT_POWERS = Float64Array.from({ length: MAX_EXACT_POWER + 1 }, (_, power) => Number(`1e${power}`));
/** Each power of ten from −`MAX_POWER` on, as a double and its remainder. An entry is computed on first use. */
const widePowers = new Float64Array(2 * (2 * MAX_POWER + 1));

/**
 * Parses a plain decimal such as `-1.5e3` into `scanResult`, exactly as `Number()` would, and returns the offset after
 * it. Where there is no finite number, the value is NaN. A byte that cannot be part of a number must follow.
 */
export function scanDecimal(bytes: Uint8Array, start: number, decimalSeparator: number): number {
  const sign = bytes[start];
  const first = sign === MINUS || sign === PLUS ? (start + 1) | 0 : start | 0;
  let offset = first;
  // The lowest 32 bits of all the digits as one integer.
  let bits = 0;
  let digit: number;
  for (; (digit = bytes[offset] - ZERO) >>> 0 < 10; offset = (offset + 1) | 0) bits = (Math.imul(bits, 10) + digit) | 0;
  const integerCount = (offset - first) | 0;
  let decimalCount = 0;
  let shape = INTEGER;
  if (digit + ZERO === decimalSeparator) {
    const fractionStart = (offset = (offset + 1) | 0);
    for (; (digit = bytes[offset] - ZERO) >>> 0 < 10; offset = (offset + 1) | 0)
      bits = (Math.imul(bits, 10) + digit) | 0;
    decimalCount = (offset - fractionStart) | 0;
    shape = decimalCount === 3 && (integerCount - 1) >>> 0 < 3 && bytes[first] !== ZERO ? AMBIGUOUS : FRACTIONAL;
  }
  scanResult.shape = shape;
  const digitCount = (integerCount + decimalCount) | 0;
  if (digitCount === 0) {
    scanResult.value = NaN;
    return start;
  }
  if (digitCount > MAX_SHORT_DIGIT_COUNT || ((digit + ZERO) | LOWER_CASE) === LETTER_E)
    return scanLongDecimal(bytes, start, offset, bits, digitCount, decimalCount) | 0;
  const magnitude = bits / EXACT_POWERS[decimalCount];
  scanResult.value = sign === MINUS ? -magnitude : magnitude;
  return offset;
}

/**
 * Finishes a number with an exponent or with many digits, which end at `digitsEnd`. It is too long for V8 to inline,
 * which keeps `scanDecimal` short enough.
 */
function scanLongDecimal(
  bytes: Uint8Array,
  start: number,
  digitsEnd: number,
  bits: number,
  digitCount: number,
  decimalCount: number,
): number {
  let end = digitsEnd;
  let exponent = 0 - decimalCount;
  if ((bytes[digitsEnd] | LOWER_CASE) === LETTER_E) {
    const sign = bytes[digitsEnd + 1];
    let next = sign === MINUS || sign === PLUS ? digitsEnd + 2 : digitsEnd + 1;
    if (isDigit(bytes[next])) {
      let power = 0;
      while (isDigit(bytes[next])) power = Math.min(1e8, power * 10 + bytes[next++] - ZERO);
      exponent += sign === MINUS ? 0 - power : power;
      if (scanResult.shape === AMBIGUOUS) scanResult.shape = FRACTIONAL;
      end = next;
    }
  }
  let leading = 0;
  for (let offset = start | 0, remaining = digitCount - MAX_SHORT_DIGIT_COUNT; remaining > 0; offset++) {
    const digit = bytes[offset] - ZERO;
    if (digit < 0) continue;
    leading = leading * 10 + digit;
    remaining--;
  }
  const rounded = leading * 1e9 + ((bits - Math.imul(leading, 1e9)) | 0);
  let magnitude = NaN;
  if (rounded < 2 ** 53 && exponent <= 0 && exponent >= -MAX_EXACT_POWER) magnitude = rounded / EXACT_POWERS[-exponent];
  else if (rounded < 1e22 && exponent <= MAX_POWER && exponent >= -MAX_POWER) {
    const index = 2 * (exponent + MAX_POWER);
    if (widePowers[index] === 0) widePowers.set(computeWidePower(exponent), index);
    const power = widePowers[index];
    const product = rounded * power;
    // Below 10²², rounding has lost less than 2³¹, so the lowest bits give the remainder.
    const remainder = (bits - (rounded | 0)) | 0;
    const correction =
      computeProductError(rounded, power, product) + (rounded * widePowers[index + 1] + remainder * power);
    // Twice a double's precision determines the rounding, except very near a tie.
    const errorBound = product * 1e-28;
    const upper = product + (correction + errorBound);
    if (upper === product + (correction - errorBound)) magnitude = upper;
  }
  if (Number.isNaN(magnitude)) magnitude = Math.abs(parseWithRuntime(bytes, start, end));
  if (magnitude > Number.MAX_SAFE_INTEGER && scanResult.shape === INTEGER && exponent === 0) scanResult.shape = ROUNDED;
  scanResult.value = bytes[start] === MINUS ? -magnitude : magnitude;
  return end;
}

/** value · 10^power. Shifting the exponent in text keeps 1.2345 · 10³ exactly 1234.5. */
export function scaleByPowerOfTen(value: number, power: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return Number(`${digits}e${Number(exponent) + power}`);
}

function parseWithRuntime(bytes: Uint8Array, start: number, end: number): number {
  const value = Number(decodeText(bytes, start, end).replace(',', '.'));
  return Number.isFinite(value) ? value : NaN;
}

/** 10^exponent in twice a double's precision. */
function computeWidePower(exponent: number): [high: number, low: number] {
  let [high, low] = [1, 0];
  for (let remaining = Math.abs(exponent); remaining > 0; remaining -= MAX_EXACT_POWER) {
    const power = EXACT_POWERS[Math.min(remaining, MAX_EXACT_POWER)];
    if (exponent > 0) {
      const product = high * power;
      [high, low] = [product, low * power + computeProductError(high, power, product)];
    } else {
      const quotient = high / power;
      const product = quotient * power;
      [high, low] = [quotient, (high - product - computeProductError(quotient, power, product) + low) / power];
    }
  }
  return [high, low];
}
