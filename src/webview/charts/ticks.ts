import { formatGroupedNumber } from '../../presentation/format.ts';

const COMPACT_FORMAT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

/** A tick's label. It is abbreviated, as in 2.5B, where that still distinguishes it from its neighbors. */
export function formatTick(value: number, ticks: readonly number[]): string {
  const magnitude = Math.max(...ticks.map(Math.abs));
  const step = ticks.length > 1 ? Math.abs(ticks[1] - ticks[0]) : magnitude;
  const isAbbreviated = magnitude >= 1e5 && magnitude < 1e15 && magnitude / step < 500;
  return isAbbreviated ? COMPACT_FORMAT.format(value) : formatGroupedNumber(value, step);
}
