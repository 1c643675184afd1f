import type { Row } from 'read-excel-file/universal';
import type { Progress } from '../../common/progress.ts';
import { Refusal } from '../../common/refusal.ts';
import { enforceLimit } from '../limits.ts';
import { decodeText, encodeText } from '../text/bytes.ts';
import { callDecoder, createCorruptFileError } from './corrupt.ts';
import { splitLongSheets } from './split-sheets.ts';

type Files = Record<string, Uint8Array>;
type Libraries = typeof import('./xlsx-libraries.ts');

const CELL_WITH_CONTENT = /<(?:\w+:)?c r="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g;
const WORKSHEET_ROOT = /<(?:\w+:)?worksheet\b/;
const MAX_PROLOG_SIZE = 1024;
/** Of worksheet XML. The rows of a batch this small are garbage before the collector has to move them. */
const MIN_BATCH_SIZE = 1 << 21;

/** The lines of each worksheet by its name, in the workbook's order. */
export async function readSheetTexts(
  bytes: Uint8Array,
  formatRow: (row: Row) => string,
  progress: Progress,
): Promise<Map<string, string>> {
  const libraries = await import('./xlsx-libraries.ts');
  const files = extractFiles(bytes, libraries);
  splitLongSheets(files);
  const paths = Object.keys(files).filter((path) => WORKSHEET_ROOT.test(decodeText(files[path], 0, MAX_PROLOG_SIZE)));
  const emptySheet = encodeText('<worksheet><sheetData></sheetData></worksheet>');
  const skeleton = { ...files, ...Object.fromEntries(paths.map((path) => [path, emptySheet])) };
  // Each batch parses the shared strings and the styles again, so it must be larger than they are.
  const batchSize = Math.max(MIN_BATCH_SIZE, 8 * Object.values(skeleton).reduce((sum, file) => sum + file.length, 0));

  const parts: { name: string; text?: string }[] = [];
  let index = 0;
  do {
    const batch = { ...skeleton };
    for (let size = 0; index < paths.length && size < batchSize; size += files[paths[index++]].length)
      batch[paths[index]] = files[paths[index]];
    const archive = new Blob([libraries.zipSync(batch, { level: 0 })]);
    const sheets = await libraries.readXlsxFile(archive).catch((error: unknown) => {
      throw createCorruptFileError('xlsx', error);
    });
    // A sheet that is only a chart has no data.
    sheets
      .filter(({ data }) => data !== undefined)
      .forEach(({ sheet, data }, position) => {
        parts[position] ??= { name: sheet };
        if (data.length > 0) parts[position].text = data.map(formatRow).join('\n');
      });
    progress(index / (paths.length || 1));
  } while (index < paths.length);
  return new Map(
    Map.groupBy(parts, ({ name }) => name)
      .entries()
      .map(([name, group]) => [name, group.flatMap(({ text }) => text ?? []).join('\n')]),
  );
}

/** The workbook's XML files. The library would expand them, and pad every row, without limit. */
function extractFiles(bytes: Uint8Array, { unzipSync }: Libraries): Files {
  let size = 0;
  const files = callDecoder('xlsx', () =>
    unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        const isNeeded = /^xl\/(?!pivotCache|calcChain).*\.(?:xml|rels)$/.test(name);
        if (isNeeded) enforceLimit('workbookBytes', (size += originalSize));
        return isNeeded;
      },
    }),
  );
  if (!('xl/workbook.xml' in files))
    throw new Refusal(
      'data',
      'unsupported-format',
      'The file is a ZIP archive but no .xlsx workbook. Extract the data, or save it as .xlsx.',
    );
  enforceLimit(
    'sheetCells',
    Object.values(files).reduce((sum, file) => sum + countUsedRange(decodeText(file)), 0),
  );
  return files;
}

function countUsedRange(xml: string): number {
  let [rowCount, lastLetters] = [0, ''];
  for (const [, letters, row] of xml.matchAll(CELL_WITH_CONTENT)) {
    rowCount = Math.max(rowCount, Number(row));
    if (letters.length > lastLetters.length || (letters.length === lastLetters.length && letters > lastLetters))
      lastLetters = letters;
  }
  return rowCount * [...lastLetters].reduce((count, letter) => 26 * count + letter.charCodeAt(0) - 64, 0);
}
