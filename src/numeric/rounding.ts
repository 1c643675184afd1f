/** Probabilities and weights this close, relatively, are equal: 0.28 × 25 is 7, though doubles give 7.000000000000001. */
export const PROBABILITY_TOLERANCE = 2 ** -47;

/** Risks this close, relatively, are equal: each is a long sum of rounded terms. */
export const RISK_TOLERANCE = 1e-13;

export function isNearlyEqual(a: number, b: number, tolerance = RISK_TOLERANCE): boolean {
  return a === b || Math.abs(a - b) / Math.min(Math.abs(a), Math.abs(b)) <= tolerance;
}

/** At least the distance from `value` to the next double. */
export function computeUlp(value: number): number {
  return Math.max(Math.abs(value) * Number.EPSILON, Number.MIN_VALUE);
}

/** The power of two at or below `magnitude`, within the normal doubles. Scaling by it is exact. */
export function floorToPowerOfTwo(magnitude: number): number {
  return 2 ** Math.min(Math.max(Math.floor(Math.log2(magnitude)), -1000), 1023);
}

export function roundToDigits(value: number, digits: number): number {
  const rounded = Number(value.toPrecision(digits));
  return Number.isFinite(rounded) ? rounded : value;
}

/** `count` evenly spaced numbers from `low` to `high`, both included. */
export function createLinearGrid(low: number, high: number, count: number): number[] {
  const halfStep = (high / 2 - low / 2) / (count - 1);
  return Array.from({ length: count }, (_, index) =>
    index === count - 1 ? high : low + index * halfStep + index * halfStep,
  );
}

/** The distinct finite numbers among `numbers`, ascending. */
export function sortUnique(numbers: readonly number[]): number[] {
  const distinct: number[] = [];
  for (const number of new Float64Array(numbers).sort()) {
    if (Number.isFinite(number) && number !== distinct[distinct.length - 1]) distinct.push(number + 0);
  }
  return distinct;
}

/** The smallest positive double that has full precision. */
export const MIN_NORMAL = 2 ** -1022;
