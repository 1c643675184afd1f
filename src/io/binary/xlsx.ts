import { createDiagnostic } from '../../common/diagnostic.ts';
import { memoize } from '../../common/memoize.ts';
import { quoteText } from '../../common/messages.ts';
import type { Progress } from '../../common/progress.ts';
import { catchRefusal, Refusal, refuseOption } from '../../common/refusal.ts';
import { isNumeric } from '../../table/column.ts';
import type { DecimalSeparator, Table } from '../../table/table.ts';
import { enforceLimit } from '../limits.ts';
import { resolveReadSettings } from '../options.ts';
import { hasNamedColumn, readText, type TableQuery } from '../read.ts';
import { readRange, type ByteSource } from '../text/source.ts';
import { formatValue } from './values.ts';
import { readSheetTexts } from './workbook.ts';

/** Reads `query.sheet`, or else the first sheet with a named column, or else the first with a numeric column. */
export async function readWorkbook(source: ByteSource, query: TableQuery, progress: Progress): Promise<Table> {
  enforceLimit('workbookBytes', source.size);
  const decimal = resolveReadSettings(query).decimal ?? '.';
  const formatRow = (row: readonly unknown[]): string => row.map((value) => formatCell(value, decimal)).join('\t');
  const texts = await readSheetTexts(readRange(source, 0, source.size), formatRow, progress);
  const sheets = [...texts.keys()];
  const readSheet = memoize((sheet: string) => readSheetTable(texts.get(sheet)!, { ...query, decimal }), {
    capacity: Infinity,
  });
  const names = sheets.map(quoteText).join(', ');
  if (query.sheet !== undefined) {
    const sheet = sheets.find((candidate) => candidate.toLowerCase() === query.sheet!.toLowerCase());
    return sheet ? readSheet(sheet) : refuseOption(`\`sheet\` must be one of ${names}; got ${quoteText(query.sheet)}.`);
  }
  const findSheet = (predicate: (table: Table) => boolean): string | undefined =>
    sheets.find((sheet) => catchRefusal(() => predicate(readSheet(sheet))).value);
  const sheet =
    (query.columnNames?.length ? findSheet((table) => hasNamedColumn(table, query)) : undefined) ??
    // A cover sheet often has a number or two, but no header.
    findSheet((table) => table.dialect.header === true && table.columns.some(isNumeric)) ??
    findSheet((table) => table.columns.some(isNumeric)) ??
    sheets.at(0);
  if (!sheet) throw new Refusal('data', 'no-numbers', 'The workbook has no worksheet.');
  const table = readSheet(sheet);
  if (sheets.length === 1) return table;
  const message = `Read the sheet ${quoteText(sheet)}. The sheet option selects one of ${names}.`;
  const diagnostic = createDiagnostic('other-sheets', message, { sheet, sheets });
  return { ...table, diagnostics: [diagnostic, ...table.diagnostics] };
}

function formatCell(value: unknown, decimal: DecimalSeparator): string {
  if (value === null) return '';
  if (typeof value === 'number') return String(value).replace('.', decimal);
  return `"${formatValue(value).replace(/\s+/g, ' ').replaceAll('"', '""')}"`;
}

/** A sheet is read as tab-separated text, so that it goes through the same block, header and totals stages as a CSV. */
function readSheetTable(text: string, query: TableQuery): Table {
  const table = readText(text, { ...query, fileName: 'sheet.tsv', separator: '\t' });
  return {
    ...table,
    columns: table.columns.map((column) => ({ ...column, locateRows: undefined })),
    dialect: { format: 'xlsx', header: table.dialect.header },
  };
}
