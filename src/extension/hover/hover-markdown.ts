import { formatCount, formatQuantity } from '../../common/messages.ts';
import { describeDialect, listDialectChoices } from '../../presentation/dialect.ts';
import { formatGroupedNumber, formatPercentage } from '../../presentation/format.ts';
import { escapeMarkdown } from '../../presentation/page.ts';
import type { OpenOptions } from '../../presentation/panel/protocol.ts';
import { formatColumnTitle } from '../../presentation/stats-page.ts';
import type { ColumnStatistics } from '../../worker/columns.ts';
import type { NumberHover, TextHover } from '../../worker/hover.ts';
import { truncateText } from '../escape.ts';
import { listFixes } from '../fixes.ts';
import { joinLabels, listExclusions } from '../labels.ts';
import type { DataAddress } from '../locate.ts';
import { createHistogramSvg } from './histogram-svg.ts';

/** The only commands that a link in the hover may run. */
export const LINKED_COMMANDS = [
  'minrisk.openData',
  'minrisk.goToSkipped',
  'minrisk.changeReading',
  'minrisk.applyFix',
] as const;

const DEFAULT_CHOICES = listDialectChoices({ format: 'table', separator: ',', header: true, decimal: '.' });

/** Returns the hover's sections, between which VS Code draws a rule. */
export function formatNumberHover(hover: NumberHover, tableAddress: DataAddress, isDarkTheme: boolean): string[] {
  const { statistics } = hover;
  const counts = [`count ${formatCount(statistics.count)}`, ...listExclusions(statistics)];
  // `btoa` takes Latin-1 only.
  const svg = createHistogramSvg(hover, isDarkTheme).replace(/\P{ASCII}/gu, (text) => `&#${text.codePointAt(0)};`);
  const body = [
    joinLabels([formatBold(formatColumnTitle(statistics)), ...counts, ...describeRank(hover)]),
    `![Histogram](data:image/svg+xml;base64,${btoa(svg)})`,
    formatStatisticsTable(statistics),
  ];
  return [body.join('\n\n'), formatNumberLinks(hover, tableAddress)];
}

export function formatTextHover(hover: TextHover, tableAddress: DataAddress): string[] {
  const { column, count, distinctCount, values, problem } = hover;
  const counts = [
    `count ${formatCount(count)}`,
    ...listExclusions(hover),
    formatQuantity(distinctCount, 'distinct value'),
  ];
  const rows = values.map(({ text, count: textCount, isCell }) => {
    const label = isCell ? formatBold(text) : escapeMarkdown(truncateText(text));
    return `|${label}&emsp;|${formatCount(textCount)}|&emsp;${escapeMarkdown(formatPercentage(textCount / count))}|`;
  });
  const heading = joinLabels([formatBold(column.name), ...counts]);
  const table = rows.length > 0 ? ['||||', '|:-|-:|-:|', ...rows].join('\n') : '';
  if (!problem) return [`${heading}\n\n${table}`, formatTextLinks(hover, tableAddress)];
  const fixLinks = listFixes(problem).map((fix) =>
    formatLink(fix.title, 'minrisk.applyFix', [tableAddress.uri, fix], fix.title),
  );
  const skippedLinks = problem.column?.skipped ? [formatSkippedLink({ ...tableAddress, column: column.selector })] : [];
  return [`${heading}\n\n${escapeMarkdown(problem.error.message)}`, joinLabels([...fixLinks, ...skippedLinks])];
}

function formatBold(text: string): string {
  return `**${escapeMarkdown(truncateText(text)).trim()}**`;
}

function describeRank({ kind, rank }: NumberHover): string[] {
  if (!rank) return kind === 'name' ? [] : [`this cell is ${kind}`];
  const { fractionBelow, fractionUpTo } = rank;
  if (fractionBelow === 0) return [fractionUpTo === 1 ? 'all values are the same' : 'this is the smallest value'];
  if (fractionUpTo === 1) return ['this is the largest value'];
  if (fractionBelow < 0.01) return ['this is in the lowest 1%'];
  return [`this is above ${Math.floor(100 * fractionBelow + 1e-9)}% of them`];
}

function formatStatisticsTable(statistics: ColumnStatistics): string {
  const format = (value: number): string => formatGroupedNumber(value, statistics.resolution);
  const { mean, median, variance, standardDeviation, min, max, p5, p25, p75, p95, p99 } = statistics;
  const rows = [
    ['mean', format(mean), 'p5', format(p5)],
    ['median', format(median), 'p25', format(p25)],
    ['variance (÷ n)', formatGroupedNumber(variance), 'p75', format(p75)],
    ['standard deviation (÷ n)', formatGroupedNumber(standardDeviation), 'p95', format(p95)],
    ['range', `${format(min)} to ${format(max)}`, 'p99', format(p99)],
  ];
  const lines = rows.map(
    ([name, value, percentileName, percentile]) =>
      `|${name}&emsp;|**${value}**|&emsp;&emsp;${percentileName}&emsp;|**${percentile}**|`,
  );
  return ['|||||', '|:-|-:|:-|-:|', ...lines].join('\n');
}

function formatNumberLinks({ statistics, dialect, notes }: NumberHover, tableAddress: DataAddress): string {
  const address = { ...tableAddress, column: statistics.selector };
  const choices = listDialectChoices(dialect);
  const links = [formatOpenLink('Minimize risk', address, 'Open the panel on this column')];
  if (statistics.skipped > 0) links.push(formatSkippedLink(address));
  // As text, the notes would stretch the hover across the editor.
  if (notes.length > 0) {
    const notesAddress: DataAddress = { ...address, options: { section: 'source' } };
    links.push(formatOpenLink(formatQuantity(notes.length, 'note'), notesAddress, truncateText(notes.join(' '), 500)));
  }
  if (choices.length > 0) {
    const text = choices.filter((choice) => !DEFAULT_CHOICES.includes(choice)).join(', ') || 'How it is read';
    links.push(
      formatLink(text, 'minrisk.changeReading', [tableAddress.uri], `${describeDialect(dialect)} Click to change`),
    );
  }
  return joinLabels(links);
}

function formatTextLinks({ column, filter, valueColumn }: TextHover, tableAddress: DataAddress): string {
  const address = { ...tableAddress, column: valueColumn?.selector };
  const groupOptions: OpenOptions = { view: 'compare', groupBy: [String(column.selector)] };
  return joinLabels([
    ...(filter
      ? [formatOpenLink('Filter on this value', { ...address, options: { filter } }, truncateText(filter, 200))]
      : []),
    formatOpenLink('Group by this column', { ...address, options: groupOptions }, 'Compare the groups in the panel'),
  ]);
}

function formatSkippedLink(address: DataAddress): string {
  return formatLink('Go to skipped', 'minrisk.goToSkipped', [address], 'Go to the cells that are not numbers');
}

function formatOpenLink(text: string, address: DataAddress, tooltip: string): string {
  return formatLink(text, 'minrisk.openData', [address], tooltip);
}

function formatLink(
  text: string,
  command: (typeof LINKED_COMMANDS)[number],
  parameters: unknown[],
  tooltip: string,
): string {
  // VS Code decodes the query twice, and a parenthesis would end the link.
  const json = JSON.stringify(parameters).replace(
    /[%()]/g,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );
  return `[${escapeMarkdown(text)}](command:${command}?${encodeURIComponent(json)} "${escapeMarkdown(tooltip).replace(/["()]/g, '\\$&')}")`;
}
