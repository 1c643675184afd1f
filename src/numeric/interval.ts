/** The numbers from `low` to `high`. A single number has `low === high`. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

export function createPointInterval(value: number): Interval {
  return { low: value, high: value };
}

/** Halfway between two finite numbers, without overflow. */
export function computeMidpoint(low: number, high: number): number {
  const sum = low + high;
  return Number.isFinite(sum) ? sum / 2 : low / 2 + high / 2;
}

/** The middle of an interval: its finite end if it has only one, and 0 if it has none. */
export function getMidpoint({ low, high }: Interval): number {
  if (Number.isFinite(low) && Number.isFinite(high)) return computeMidpoint(low, high);
  return [low, high].find(Number.isFinite) ?? 0;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
