import { formatCount, formatQuantity, quoteText } from '../common/messages.ts';
import { listDialectChoices } from '../presentation/dialect.ts';
import { formatGroupedNumber } from '../presentation/format.ts';
import type { ReaderOverrides } from '../presentation/panel/protocol.ts';
import type { DetectedDialect } from '../table/table.ts';
import type { ColumnStatistics, ReadProblem } from '../worker/columns.ts';
import { truncateText } from './escape.ts';

export function joinLabels(labels: readonly string[]): string {
  return labels.join(' · ');
}

function listCenters({ mean, median, resolution }: ColumnStatistics): string[] {
  return [`mean ${formatGroupedNumber(mean, resolution)}`, `median ${formatGroupedNumber(median, resolution)}`];
}

/** The counts of excluded cells, which are shown wherever a statistic is. */
export function listExclusions({ missing, skipped = 0 }: { missing: number; skipped?: number }): string[] {
  return Object.entries({ missing, skipped })
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => `${formatCount(count)} ${kind}`);
}

export function formatCountAndCenters(statistics: ColumnStatistics): string {
  const count = `count ${formatCount(statistics.count)}`;
  return joinLabels([count, ...listCenters(statistics), ...listExclusions(statistics)]);
}

export function formatCentersAndVariance(statistics: ColumnStatistics): string {
  const variance = `variance ${formatGroupedNumber(statistics.variance)}`;
  return joinLabels([...listCenters(statistics), variance, ...listExclusions(statistics)]);
}

export function listOverrides(overrides: ReaderOverrides): string[] {
  const { table, sheet, encoding, missing = [], replace = {} } = overrides;
  return [
    ...listDialectChoices(overrides as DetectedDialect),
    table !== undefined && `table ${table}`,
    sheet !== undefined && `sheet ${quoteText(sheet)}`,
    encoding !== undefined && `encoding ${encoding}`,
    ...missing.map((text) => (text === 'none' ? 'no missing-value codes' : `${quoteText(text)} is missing`)),
    ...Object.entries(replace).map(([text, value]) => `${quoteText(text)} is ${value}`),
  ].filter((label) => label !== false);
}

/** The cause in a few words, for a lens. The error's message has the details. */
export function formatProblemTitle({ error, column }: ReadProblem): string {
  const name = column && truncateText(column.name, 24);
  if (column && error.code === 'ambiguous-decimal') return `${name}: ${column.examples[0] ?? 'a number'} is ambiguous`;
  if (column && error.code === 'too-few-numbers')
    return `${name}: ${formatQuantity(column.skipped, 'cell is not a number', 'cells are not numbers')}`;
  const [firstSentence] = error.message.split(/\.(?: (?=[A-Z])|$)/);
  return truncateText(firstSentence, 90);
}

/** Takes zero-based lines. */
export function formatLineRange(first: number, last: number): string {
  return first === last ? `line ${first + 1}` : `lines ${first + 1}–${last + 1}`;
}
