import { once } from 'node:events';
import type { Notes } from '../common/diagnostic.ts';
import { iterateJson } from '../presentation/json.ts';
import { createNotesBlock, renderCsv, renderMarkdown, type Block, type Records } from '../presentation/page.ts';
import type { CommandOptions } from './options.ts';
import { renderPage } from './terminal/page.ts';
import { escapeControlCharacters, escapeLines } from './terminal/text.ts';

/** The width of tables in a pipe or a file. */
const PAGE_WIDTH = 120;

export interface Renderers {
  readonly createPage: () => Block[];
  /** For `--format csv`. */
  readonly createRecords: () => Records;
}

export function getFormat(options: CommandOptions): CommandOptions[string] {
  return options.json ? 'json' : options.format;
}

export async function printJson(report: object): Promise<void> {
  // Waiting for a slow reader keeps the pieces from accumulating in memory.
  for (const piece of iterateJson(report))
    if (!process.stdout.write(escapeLines(piece))) await once(process.stdout, 'drain');
  process.stdout.write('\n');
}

/** Prints a result in the format that `--format` or `--json` selects. Text and Markdown end with the notes. */
export async function printResult(
  report: Pick<Notes, 'notes'>,
  options: CommandOptions,
  { createPage, createRecords }: Renderers,
): Promise<void> {
  const { stdout, stderr } = process;
  const createBlocks = (): Block[] => [...createPage(), createNotesBlock(report)];
  switch (getFormat(options)) {
    case 'json':
      await printJson(report);
      break;
    case 'markdown':
      stdout.write(renderMarkdown(createBlocks()));
      break;
    case 'csv':
      stdout.write(renderCsv(createRecords()));
      // The records must stay a clean table, and nothing may be left out unreported.
      stderr.write(report.notes.map((note) => `Note: ${escapeControlCharacters(note)}\n`).join(''));
      break;
    default:
      stdout.write(
        await renderPage(createBlocks(), {
          width: stdout.columns || PAGE_WIDTH,
          hasStyles: stdout.isTTY && stdout.hasColors(),
          wraps: stdout.isTTY,
        }),
      );
  }
}
