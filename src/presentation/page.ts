// A result laid out for reading, which the terminal, Markdown and the panel each render.
import type { Notes } from '../common/diagnostic.ts';
import type { GroupKey } from '../table/groups.ts';

export interface Grid {
  readonly header?: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

/** The lines of a paragraph, a heading with lines below it, or a table. Empty blocks are not rendered. */
export type Block = readonly string[] | { readonly heading: string; readonly below?: readonly string[] } | Grid;

/** A table at full precision. Its first row is the header. */
export type Records = readonly (readonly (number | string | boolean | null | undefined)[])[];

const NUMBER_CELL = /^[-−+]?[\d,∞]+(?:[.e]\S*|%)?$/;

export function isNumberColumn(cells: readonly string[]): boolean {
  const filled = cells.filter((cell) => cell !== '' && cell !== '–');
  return filled.length > 0 && 2 * filled.filter((cell) => NUMBER_CELL.test(cell)).length >= filled.length;
}

/** Keeps text from becoming markup, a link, a mention or a new line. An underscore within a word is no markup. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, ' ')
    .replace(/[\\`*[\]<>|~&$#@]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/)|(?<=www)\./gu, '\\$&');
}

export function renderMarkdown(blocks: readonly Block[]): string {
  const renderLine = (line: string): string => escapeMarkdown(line).replace(/^(\s*\d*)([-+=]|[.)](?= ))/, '$1\\$2');
  const paragraphs = blocks.map((block) => {
    if ('rows' in block) return block.rows.length > 0 ? renderMarkdownTable(block) : '';
    const lines =
      'heading' in block
        ? [`**${escapeMarkdown(block.heading).trim()}**`, ...(block.below ?? []).map(renderLine)]
        : block.map(renderLine);
    // Two trailing spaces keep the lines of a paragraph apart.
    return lines.join('  \n');
  });
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

function renderMarkdownTable({ rows, header = rows[0].map(() => '') }: Grid): string {
  const renderRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const alignments = header.map((_, column) => (isNumberColumn(rows.map((row) => row[column])) ? '---:' : '---'));
  return [header.map(escapeMarkdown), alignments, ...rows.map((row) => row.map(escapeMarkdown))]
    .map(renderRow)
    .join('\n');
}

/** RFC 4180, with an apostrophe before any text that a spreadsheet would evaluate as a formula. */
export function renderCsv(records: Records): string {
  const renderField = (cell: Records[number][number]): string => {
    if (typeof cell !== 'string') return String(cell ?? '');
    // Where the list separator is a semicolon, a spreadsheet starts a new cell after one, even within quotes.
    const text = cell
      .replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ')
      .replace(/(^\s*|;\s*)(?=[-+=@])(?![-+]?[\d.]+$)/g, "$1'");
    return /[",;]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return records.map((record) => `${record.map(renderField).join(',')}\n`).join('');
}

export function formatGroupKey(key: GroupKey): string[] {
  return key.map((cell) => cell ?? '(missing)');
}

export function createNotesBlock({ notes }: Pick<Notes, 'notes'>): Block {
  return notes.map((note) => `Note: ${note}`);
}
