const MIN_DIGIT_COUNT = 4;
/** A value this much smaller than the spread is roundoff, such as the mean of 0.1, 0.2 and -0.3. */
const ROUNDOFF_RATIO = 1e-12;

function getExponent(value: number): number {
  return Math.floor(Math.log10(Math.abs(value)));
}

/**
 * At least four significant digits, and enough to distinguish numbers that lie about `spread` apart.
 * @example formatNumber(29.0625) // '29.06'
 * @example formatNumber(3000000002.25, 0.8) // '3000000002.25'
 */
export function formatNumber(value: number | null, spread?: number | null): string {
  if (value === null || Number.isNaN(value)) return 'undefined';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '-∞';
  if (Number.isInteger(value) && Math.abs(value) < 1e12) return String(value + 0);
  const hasSpread = typeof spread === 'number' && spread > 0 && spread < Infinity;
  if (hasSpread && Math.abs(value) < ROUNDOFF_RATIO * spread) return '0';
  const exponent = getExponent(value);
  const resolvingCount = spread === 0 ? 15 : hasSpread ? exponent - getExponent(spread) + 3 : 0;
  // Up to a billion, the integer part is never rounded to zeros.
  const digitCount = Math.min(Math.max(MIN_DIGIT_COUNT, resolvingCount, exponent < 9 ? exponent + 1 : 0), 17);
  const rounded = digitCount > 15 ? value : Number(value.toPrecision(digitCount));
  const isPositional = exponent >= -4 && exponent < Math.max(digitCount, 9) && exponent < 21;
  return isPositional
    ? String(rounded)
    : (Number.isFinite(rounded) ? rounded : value).toExponential().replace('e+', 'e');
}

/** A number for a table, or a dash where it does not exist. */
export function formatOptionalNumber(value: number | null | undefined, spread?: number): string {
  return value === null || value === undefined || Number.isNaN(value) ? '–' : formatNumber(value, spread);
}

/** A risk just below 1 is not shown as 1: under a bounded loss, that difference is all that the minimizer gains. */
export function formatRisk(risk: number | null): string {
  return formatNumber(risk, risk !== null && risk > 0.99 && risk < 1 - 1e-12 ? 10 * (1 - risk) : undefined);
}

/** Never rounds a fraction to 0% or 100% unless it is exactly that. */
export function formatPercentage(fraction: number): string {
  if (fraction > 0 && fraction < 0.0001) return '<0.01%';
  if (fraction < 1 && fraction > 0.9999) return '>99.99%';
  return `${Number((100 * fraction).toFixed(fraction < 0.01 || fraction > 0.99 ? 2 : 1))}%`;
}

/** Reports hold null where arithmetic gives NaN. */
export function convertNanToNull(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}

/** Before each group of three digits in the integer part of a number. */
const GROUP_START = /(?<=^\D*\d+)(?=(?:\d{3})+(?!\d))/;

export function splitDigitGroups(number: string): string[] {
  return number.split(GROUP_START);
}

/** A number as the editor and the panel show it. The command line omits the separators, so that its output can be pasted. */
export function formatGroupedNumber(value: number | null, spread?: number | null): string {
  return splitDigitGroups(formatNumber(value, spread)).join(',');
}
