const MAX_QUOTED_LENGTH = 40;

/** Quotes a user's text for a message, on one line and truncated. */
export function quoteText(text: string): string {
  const line = text
    .slice(0, 4 * MAX_QUOTED_LENGTH)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return `"${line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH)}…` : line}"`;
}

/** Groups thousands. Loading `Intl` for this would cost a short command a tenth of its run time. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** @example formatQuantity(1200, 'value') // '1,200 values' */
export function formatQuantity(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** Joins the first items of a list of `totalCount`, and counts the rest. */
export function formatList(firstItems: readonly string[], totalCount: number): string {
  const remainder = totalCount - firstItems.length;
  return firstItems.join(', ') + (remainder > 0 ? ` and ${formatCount(remainder)} more` : '');
}

/** An invalid argument, for the end of a message. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the string ${quoteText(value)}`;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null || value === undefined)
    return String(value);
  if (Array.isArray(value))
    return `[${formatList(
      value.slice(0, 5).map((item) => (Array.isArray(item) ? '[…]' : describeValue(item))),
      value.length,
    )}]`;
  return `a value of type ${typeof value}`;
}

/** A column's name as an expression writes it. */
export function quoteColumnName(name: string): string {
  return /^[\p{L}_][\p{L}\d_]*$/u.test(name) ? name : `\`${name}\``;
}
