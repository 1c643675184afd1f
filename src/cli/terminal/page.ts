import type { Block } from '../../presentation/page.ts';
import { layOutGrid } from './table.ts';
import { escapeControlCharacters, loadWidthMeasure } from './text.ts';

export interface Screen {
  readonly width: number;
  readonly hasStyles: boolean;
  /** False for a pipe, where a sentence that stays on one line is easier to search for. */
  readonly wraps?: boolean;
}

function wrapText(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'gu')) ?? [];
}

/** The blocks as text, a blank line apart. All of a page's text is made printable here. */
export async function renderPage(blocks: readonly Block[], { width, hasStyles, wraps }: Screen): Promise<string> {
  const bold = (text: string): string => (hasStyles ? `\x1b[1m${text}\x1b[22m` : text);
  const splitLines = (text: string): string[] =>
    wraps ? wrapText(escapeControlCharacters(text), width) : [escapeControlCharacters(text)];
  const paragraphs: string[][] = [];
  for (const block of blocks) {
    if ('heading' in block)
      paragraphs.push([...splitLines(block.heading).map(bold), ...(block.below ?? []).flatMap(splitLines)]);
    else if (!('rows' in block)) paragraphs.push(block.flatMap(splitLines));
    else if (block.rows.length > 0) {
      const grid = {
        header: block.header?.map(escapeControlCharacters),
        rows: block.rows.map((row) => row.map(escapeControlCharacters)),
      };
      const measure = await loadWidthMeasure([...(grid.header ?? []), ...grid.rows.flat()]);
      for (const [first, ...rest] of layOutGrid(grid, width, measure)) {
        paragraphs.push([grid.header ? bold(first) : first, ...rest]);
      }
    }
  }
  const filled = paragraphs.filter((lines) => lines.length > 0);
  return `${filled.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
