import { quoteColumnName } from '../../common/messages.ts';
import type { DataReport } from '../../presentation/panel/reports/types.ts';

const MAX_COMPLETION_COUNT = 8;
const NAME = '`[^`]*`|[\\p{L}_][\\p{L}\\d_]*';
/** A column, a comparison, and the start of a value. */
const VALUE_PREFIX = new RegExp(`(${NAME})\\s*[=!<>]=?\\s*("[^"]*|[\\p{L}\\d_.-]*)$`, 'u');
const NAME_PREFIX = /(?:^|[^\p{L}\d_`".])(`[^`]*|[\p{L}_][\p{L}\d_]*)$/u;

export interface Completions {
  /** The offset of the text that a completion replaces, up to the cursor. */
  readonly start: number;
  readonly items: readonly string[];
  /** The column whose values are being completed. */
  readonly column?: string;
}

/** Completes a column name or a value at the end of `text`, the part of a filter before the cursor. */
export function findCompletions(
  text: string,
  { columns, completionValues }: Pick<DataReport, 'columns' | 'completionValues'>,
): Completions {
  const selectMatches = (prefix: string, candidates: readonly string[]): Completions => {
    const query = prefix.replace(/^["`]/, '').toLowerCase();
    const items = candidates.filter((candidate) => candidate !== prefix && candidate.toLowerCase().includes(query));
    return { start: text.length - prefix.length, items: items.slice(0, MAX_COMPLETION_COUNT) };
  };
  const [, name, valuePrefix] = VALUE_PREFIX.exec(text) ?? [];
  const column = columns.find((candidate) => candidate.name === name?.replaceAll('`', ''));
  if (column) {
    const values = completionValues?.column === column.name ? completionValues.literals : [];
    return { ...selectMatches(valuePrefix, values), column: column.name };
  }
  const prefix = NAME_PREFIX.exec(text)?.[1] ?? (/(^|&&|\|\||[(!])\s*$/.test(text) ? '' : undefined);
  const isInString = text.split('"').length % 2 === 0;
  if (prefix === undefined || isInString) return { start: text.length, items: [] };
  return selectMatches(
    prefix,
    columns.map((candidate) => quoteColumnName(candidate.name)),
  );
}
