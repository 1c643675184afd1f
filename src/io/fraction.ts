/** The fraction of items that satisfy `predicate`, or 0 where there are none. */
export function computeFraction<T>(items: readonly T[], predicate: (item: T) => boolean): number {
  return items.length === 0 ? 0 : items.filter(predicate).length / items.length;
}

/** The thresholds by which detection judges a text's first lines, rows or digits. */
export const [SOME, HALF, MOST, NEARLY_ALL] = [0.25, 0.5, 0.75, 0.9];
