import { expandDictionary } from './column.ts';
import type { Column } from './table.ts';

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|[-+]\d\d(?::?\d\d)?)?)?$/i;

export const MILLISECONDS_PER_DAY = 86_400_000;

/** Milliseconds since 1970 for an ISO 8601 date, or NaN. A time without an offset counts as UTC. */
export function parseIsoDate(text: string): number {
  const match = ISO_DATE.exec(text);
  if (!match) return NaN;
  const [, date, time = '00:00', zone = 'Z'] = match;
  const offset = /^[-+]/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(3).replace(':', '') || '00'}` : 'Z';
  return Date.parse(`${date}T${time.replace(',', '.')}${offset}`);
}

/** One timestamp per row, NaN where the cell is no date; `undefined` unless most distinct cells are ISO 8601 dates. */
export function getTimestamps(column: Column): Float64Array | undefined {
  const text = column.getText();
  const timestamps = text.dictionary.map(parseIsoDate);
  return 2 * timestamps.filter(Number.isFinite).length > timestamps.length
    ? expandDictionary(text, timestamps)
    : undefined;
}
