import { createDiagnostic, type Diagnostic } from '../../common/diagnostic.ts';
import { quoteText } from '../../common/messages.ts';
import { createDataError } from '../../common/refusal.ts';
import type { DecimalSeparator, DetectedDialect } from '../../table/table.ts';
import { NUMBER } from '../cells/kinds.ts';
import type { ColumnBuilder } from '../columns/builder.ts';
import type { Pass, PassResult, Reader } from '../columns/pass.ts';
import { enforceLimit } from '../limits.ts';
import { Occurrences } from '../occurrences.ts';
import { restoreSeparator } from '../text/preprocessors.ts';
import { TableBody } from './body.ts';
import { isTypeName } from './labels.ts';
import type { Layout } from './layout.ts';
import type { TypedRow } from './row.ts';
import { Scanner } from './scanner.ts';

/** Delimited and fixed-width tables. */
export class TableReader implements Reader {
  readonly dialect: DetectedDialect;
  readonly skipsUnusedColumns = true;
  readonly #layout: Layout;
  readonly #leadingSummaryLines = new Set<number>();

  constructor(layout: Layout) {
    this.#layout = layout;
    const { dialect, names, width } = layout;
    enforceLimit('columns', width - Number(layout.hasRowNames));
    const separator = dialect.separator === undefined ? {} : { separator: dialect.separator };
    this.dialect = { format: 'table', ...separator, header: names.length > 0, decimal: guessDecimalSeparator(layout) };
  }

  readonly unescape = (text: string): string =>
    restoreSeparator(text, this.dialect.separator)
      .replace(/^'(.*)'$/s, '$1')
      .replace(/["\\]"/g, '"');

  read(pass: Pass): PassResult | undefined {
    const layout = this.#layout;
    const { header, data, names, lastHeaderLine } = layout;
    const body = new TableBody(layout, pass, createColumns(layout, pass), this.#leadingSummaryLines);
    const scanner = new Scanner(layout.dialect, pass.linesAbove);
    pass.readChunks((chunk) => {
      scanner.open(chunk);
      body.writer.open(chunk);
      while (!pass.needsAllNumbers) {
        if (body.isEnded) {
          if (!scanner.scanLine()) return scanner.offset;
          if (body.skipLine(scanner.row)) continue;
          break;
        }
        const isInBody = scanner.line > lastHeaderLine;
        scanner.expectedWidth = isInBody ? layout.width : 0;
        if (isInBody && body.isIdle) body.writer.writeRegularRows(scanner);
        if (!scanner.scanRow()) return scanner.offset;
        if (isInBody) body.readRow(scanner.row);
      }
      return undefined;
    });
    body.finish();
    if (pass.needsAllNumbers || body.totals.findLeadingSummaries()) return undefined;

    const rowSet = { rowCount: body.writer.rowCount };
    const columns = [...pass.builders];
    for (const column of columns) column.rowSet = rowSet;
    if (names[0] === '' && !layout.hasRowNames) rejectIndexColumn(columns[0]);
    const isUnused = (column: ColumnBuilder): boolean => column.count + column.invalidCount === 0;
    while (columns.length > 1 && !names[columns.length - 1] && isUnused(columns[columns.length - 1])) columns.pop();
    const diagnostics = [...describeLayout(layout), ...body.getDiagnostics()];
    return { columns, diagnostics, next: body.next, headerLine: ((header ?? data.at(0))?.row.line ?? 1) - 1 };
  }
}

/** Only a first guess, which spares most files with decimal commas a second pass. */
function guessDecimalSeparator({ data, splitsLastColumn }: Layout): DecimalSeparator {
  const hasDecimalComma = ({ row, kinds }: TypedRow): boolean =>
    kinds.some(
      (kind, cell) =>
        kind === NUMBER &&
        Number.isNaN(row.getPlainNumber(cell)) &&
        /,(?!\d{2,3}[,.]|\d{3}\b)\d/.test(row.getText(cell)),
    );
  return splitsLastColumn || data.some(hasDecimalComma) ? ',' : '.';
}

/** The builders by cell index. Row names have none. */
function createColumns(
  { names, width, hasRowNames, header, units }: Layout,
  pass: Pass,
): (ColumnBuilder | undefined)[] {
  const offset = Number(hasRowNames);
  const columns = Array.from({ length: width - offset }, (_, index) => {
    const name = names
      .at(index)
      ?.replace(/^(\*\*|')(.+)\1$/, '$2')
      .replace(/\s*[\r\n]\s*/g, ' ');
    // The cells of a column with no name decide whether it is an index or padding.
    const isRequired = !name && (index === 0 ? names.length > 0 : !names.slice(index).some(Boolean));
    const column = pass.createColumn(name || (width === 1 ? 'values' : `column ${index + 1}`), undefined, isRequired);
    const row = header?.row;
    if (row && column.spans)
      column.spans.header = { start: row.base + row.starts[index], end: row.base + row.ends[index] };
    const unit = units?.row.getText(index + (units.count === width ? offset : 0)) ?? '';
    if (/[^-]/.test(unit) && !isTypeName(unit)) column.declaredUnit = unit.replace(/^[([](.*)[)\]]$|^#/, '$1');
    return column;
  });
  return hasRowNames ? [undefined, ...columns] : columns;
}

function describeLayout({
  titles,
  header,
  units,
  subheaders,
  hasRowNames,
  splitsLastColumn,
  dialect,
  data,
  width,
}: Layout): Diagnostic[] {
  const preamble = new Occurrences();
  for (const { row } of titles) preamble.addCell(row, row.start, row.end);
  const mayBeOneColumn =
    !header && width === 2 && dialect.separator === ',' && data.every(({ row }) => /^-?\d+,\d+$/.test(row.excerpt));
  const assumptions = [
    header?.hasNumber &&
      `Took line ${header.row.line} for the header, though it holds numbers: ${quoteText(header.row.excerpt)}.`,
    ...subheaders.map(
      ({ row }) =>
        `Took line ${row.line} for a row of ${row.line === units?.row.line ? 'units' : 'descriptions'}: ${quoteText(row.excerpt)}.`,
    ),
    hasRowNames && 'Took the first cell of each row for its name, since the header has one cell fewer.',
    splitsLastColumn && 'Took the last two cells of each row for one number with a decimal comma.',
    mayBeOneColumn &&
      'Took the comma to separate two columns. If each line is one number, choose the comma as the decimal separator.',
  ].filter((message) => typeof message === 'string');
  return [
    ...preamble.toDiagnostics('preamble', 'Left out {line} above the table'),
    ...assumptions.map((message) => createDiagnostic('layout-assumed', message)),
  ];
}

/** A first column with no name that numbers the rows is an index, as pandas and R write it. */
function rejectIndexColumn(column: ColumnBuilder): void {
  const values = column.values.subarray(0, column.count);
  const isAscending = values.every((value, index) => index === 0 || value > values[index - 1]);
  const isDistinct = (): boolean => values.toSorted().every((value, index, sorted) => value !== sorted[index - 1]);
  if (values.length > 0 && values.every(Number.isInteger) && (isAscending || (values.includes(0) && isDistinct())))
    column.error = createDataError(
      'index-column',
      `Column ${quoteText(column.name)} has no name and numbers the rows, so it is not taken for data.`,
    );
}
