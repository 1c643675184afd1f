import type { Diagnostic } from '../../common/diagnostic.ts';
import { NUMBER, TEXT } from '../cells/kinds.ts';
import type { ColumnBuilder } from '../columns/builder.ts';
import type { Pass } from '../columns/pass.ts';
import { Occurrences } from '../occurrences.ts';
import { createByteCache } from '../text/byte-cache.ts';
import { HASH, isDigit } from '../text/bytes.ts';
import type { SourcePosition } from '../text/source.ts';
import { findNewHeader, findPermutation, findWidthChange, isSameHeader, type BlockShape } from './blocks.ts';
import { classifyLastRows, getClosingRole } from './footer.ts';
import { MAX_HEADER_ROW_COUNT, parseSummaryLabel, type SummaryLabel } from './labels.ts';
import type { Layout } from './layout.ts';
import { isYear } from './numeric-names.ts';
import { fitsColumns, hasExtraCells, refuseTruncatedRow, regroupCells } from './row-shape.ts';
import { hasRollups, RowWriter } from './row-writer.ts';
import { TypedRow, type Row, type Spacing } from './row.ts';
import { recordSpacing } from './sample.ts';
import { Totals } from './totals.ts';

/** More undecided rows than this are neither a footer nor the top of another table. */
const MAX_PENDING_ROW_COUNT = 200;
/** After this many irregular rows of one kind have ended no table, further ones are not examined. */
const MAX_EXAMINED_ROW_COUNT = 100;
const MAX_INTERLEAVED_LINE_COUNT = 1000;
const MAX_LABEL_LENGTH = 60;
const SPREADSHEET_ERROR = /^#(?:N\/A|NV|[A-Z/0]+[!?]|#+)$/;
const ROLLUP_LABEL: SummaryLabel = { text: 'null', isExact: false, isAverage: false };

interface LabeledCell {
  readonly cell: number;
  readonly label: SummaryLabel;
}

/**
 * The block stage on the stream. A row that is not plainly data waits until the next data row or the end shows what
 * it is: data, a total, a repeated header, a footer, or the top of another table.
 */
export class TableBody {
  readonly writer: RowWriter;
  readonly totals: Totals;
  /** Where the first other table starts. */
  next: SourcePosition | undefined;
  /** Whether the lines now belong to another table. */
  isEnded = false;
  #skippedLineCount = 0;
  #followsTitle = false;
  #pending: TypedRow[] = [];
  /** For pending rows of an aligned table, their words before regrouping. */
  readonly #wordRows = new Map<TypedRow, TypedRow>();
  #spacing: Spacing | undefined;
  #gapCount = 0;
  #wordRowCount = 0;
  #hasUnlabeledRow = false;
  readonly #layout: Layout;
  readonly #pass: Pass;
  readonly #isAligned: boolean;
  readonly #findLabel: (bytes: Uint8Array, start: number, end: number) => SummaryLabel | null;
  readonly #malformedRows = new Occurrences();
  readonly #repeatedHeaders = new Occurrences();
  readonly #remarks = new Occurrences();
  readonly #footers = new Occurrences();

  constructor(
    layout: Layout,
    pass: Pass,
    columns: readonly (ColumnBuilder | undefined)[],
    leadingSummaryLines: Set<number>,
  ) {
    this.#layout = layout;
    this.#pass = pass;
    this.#isAligned = layout.dialect.separator === ' ';
    this.writer = new RowWriter(layout, columns);
    this.totals = new Totals(columns, leadingSummaryLines);
    this.#findLabel = createByteCache(
      (text) => (text === 'NULL' && hasRollups(layout.dialect) ? ROLLUP_LABEL : parseSummaryLabel(text)),
      MAX_LABEL_LENGTH,
    );
  }

  /** Whether regular rows may bypass `readRow`. */
  get isIdle(): boolean {
    return this.#pending.length === 0 && !this.#spacing;
  }

  readRow(row: Row): void {
    const { width, header } = this.#layout;
    // Doubled line terminators put a blank line after every row.
    if (row.start === row.end && this.#gapCount > MAX_EXAMINED_ROW_COUNT) return;
    const hasNumber = this.#hasNumber(row);
    if (row.isComment ? !this.#isCommentLikeData(row) : !hasNumber || row.count !== width || this.#isAligned) {
      const isQuotedEmpty = width === 1 && row.count === 1 && row.isQuoted(0);
      const spacing = this.#spacing ?? {};
      if (!isQuotedEmpty && recordSpacing(row, spacing)) {
        if (row.isComment && row.count === width && width > 1 && hasNumber)
          this.#remarks.addCell(row, row.start, row.end);
        this.#spacing = spacing;
        return;
      }
    }
    if (this.#isAligned || !hasNumber) refuseTruncatedRow(row, this.#isAligned);
    // The block tests compare words by position, so they need the row before it is regrouped.
    const words =
      this.#isAligned && (!this.isIdle || !hasNumber) ? new TypedRow(row.copy(), this.#spacing ?? {}) : undefined;
    regroupCells(row, this.#layout, this.#remarks);
    const isData =
      this.#hasNumber(row) &&
      row.bytes[row.start] !== HASH &&
      !this.#findSummaryLabel(row, true) &&
      !this.#lacksLabel(row);
    const mayBeHeader = header?.hasNumber && row.getText(0) === header.row.getText(0);
    if (isData && this.isIdle && !mayBeHeader && (row.count === width || (row.count < width && !this.#isAligned)))
      return this.writer.writeRow(row);

    if (isData && this.isIdle && this.#malformedRows.count > MAX_EXAMINED_ROW_COUNT && this.#skipIfMalformed(row))
      return;

    const typedRow = new TypedRow(row.copy(width), this.#spacing ?? {});
    this.#spacing = undefined;
    if (words) this.#wordRows.set(typedRow, words);
    if (mayBeHeader && this.#readNumericHeader(typedRow)) return;
    if (hasNumber && this.#pending.length > 0 && this.#endAtNewTable(words ?? typedRow)) return;
    if (
      typedRow.above.hasGap &&
      this.#pending.length === 0 &&
      isData &&
      row.count === width &&
      this.writer.rowCount > 0
    )
      this.#gapCount++;
    this.#pending.push(typedRow);
    if (isData && row.count === width && getClosingRole(typedRow, this.#layout) === 'data') this.#flushPending();
    else if (this.#pending.length >= MAX_PENDING_ROW_COUNT && !this.#endAtWidthChange()) this.#flushPending();
  }

  /**
   * Skips a line of another table. Tools such as `iostat` alternate between tables, so this one resumes where its own
   * header comes again with no title. Returns false once that is no longer expected.
   */
  skipLine(line: Row): boolean {
    const { header, dialect } = this.#layout;
    if (!header || dialect.isBordered || ++this.#skippedLineCount > MAX_INTERLEAVED_LINE_COUNT) return false;
    const text = line.excerpt;
    const normalize = (excerpt: string): string => excerpt.replace(/^\d\d:\d\d:\d\d/, '').trim();
    if (!this.#followsTitle && normalize(text) === normalize(header.row.excerpt)) {
      this.isEnded = false;
      this.#repeatedHeaders.addCell(line, line.start, line.end);
    }
    if (text.trim() !== '')
      this.#followsTitle = /\p{L}/u.test(text) && !/(?:^|[\s,;|])-?[\d.]+[\s,;|]+-?[\d.]+|[,;\t|] *-?[\d.]/.test(text);
    return true;
  }

  /** Decides the pending rows at the end of the text. */
  finish(): void {
    if (!this.isEnded && !this.#endAtWidthChange()) this.#closeTable(this.#pending);
  }

  getDiagnostics(): Diagnostic[] {
    const reference = this.#layout.names.length > 0 ? 'the header' : 'the other rows';
    return [
      ...this.totals.getDiagnostics(),
      ...this.#malformedRows.toDiagnostics('malformed-rows', `Skipped {row} with more cells than ${reference}`),
      ...this.#repeatedHeaders.toDiagnostics(
        'repeated-headers',
        'Left out {repeated header}, and matched the columns by name',
      ),
      ...this.#remarks.toDiagnostics('other-lines', 'Left out {remark}'),
      ...this.#footers.toDiagnostics('footer', 'Left out {line} below the table'),
    ];
  }

  get #shape(): BlockShape {
    const { header, width } = this.#layout;
    return {
      header,
      width,
      kinds: this.writer.numeric.map((isNumeric) => (isNumeric ? NUMBER : TEXT)),
      hasRegularGaps: this.#gapCount > 0,
    };
  }

  #hasNumber(row: Row): boolean {
    for (let cell = row.count - 1; cell >= 0; cell--) if (row.classifyCell(cell) === NUMBER) return true;
    return false;
  }

  /** `# of cats,10` is data where the first column holds labels and the other cells fit their columns. */
  #isCommentLikeData(row: Row): boolean {
    const { header, width } = this.#layout;
    return (
      header !== undefined &&
      row.count === width &&
      !this.writer.numeric[0] &&
      fitsColumns(row, this.writer.numeric) &&
      this.#hasNumber(row)
    );
  }

  /** Looks at the first filled cell and at the label columns. */
  #findSummaryLabel(row: Row, isFirstLook = false): LabeledCell | undefined {
    let firstCell = 0;
    while (firstCell < row.count && row.isEmpty(firstCell)) firstCell++;
    for (const cell of [firstCell, ...this.writer.labelCells]) {
      if (row.isEmpty(cell) || isDigit(row.bytes[row.starts[cell]])) continue;
      const label = this.#findLabel(row.bytes, row.starts[cell], row.ends[cell]);
      if (label && (!isFirstLook || this.totals.isUndecided(row, cell, label))) return { cell, label };
    }
    return undefined;
  }

  /** Whether this is the first row with nothing in its label columns. */
  #lacksLabel(row: Row): boolean {
    return !this.#hasUnlabeledRow && this.writer.labelCells.every((cell) => row.isEmpty(cell));
  }

  /** A row that starts like a header with numbers for names repeats it, or heads a table of other years. */
  #readNumericHeader(row: TypedRow): boolean {
    const header = this.#layout.header!;
    if (isSameHeader(row, header)) {
      this.#pending.push(row);
      if (this.#hasNewTitle(row)) this.#endBefore(row);
      return true;
    }
    const areYears = row.kinds.every((kind, cell) => kind !== NUMBER || isYear(row.row.getPlainNumber(cell)));
    if (!row.hasNumber || !areYears || header.kinds[0] === NUMBER || this.writer.rowCount === 0) return false;
    this.#pending.push(row);
    return this.#endBefore(row);
  }

  #endAtNewTable(data: TypedRow): boolean {
    const { header } = this.#layout;
    if (this.writer.rowCount === 0 && !this.#pending.some(({ hasNumber }) => hasNumber)) return false;
    const repeated =
      header && this.#pending.findLast((row) => isSameHeader(row, header) || findPermutation(row, header));
    if (repeated) return this.#hasNewTitle(repeated) && this.#endBefore(repeated);
    const rows = this.#pending.map((row) => this.#wordRows.get(row) ?? row);
    const newHeader = findNewHeader(rows, data, this.#shape, this.#isAligned);
    return newHeader !== undefined && this.#endBefore(this.#pending[rows.indexOf(newHeader)]);
  }

  /** A title above a repeated header starts another table, unless it is the first title again, as on a new page. */
  #hasNewTitle(header: TypedRow): boolean {
    const { dialect, titles, width } = this.#layout;
    if (dialect.isBordered) return header.above.hasGap === true && this.#gapCount === 0;
    const title = this.#pending[this.#pending.indexOf(header) - 1] as TypedRow | undefined;
    if (
      !title ||
      (this.#isAligned ? !title.above.hasGap : title.filledCount > 1 || width === 1) ||
      this.#findSummaryLabel(title.row)
    )
      return false;
    const normalize = ({ row }: TypedRow): string => row.excerpt.replace(/page\s*\d+|\d\d:\d\d\S*/gi, '').trim();
    return !titles.some((first) => normalize(first) === normalize(title));
  }

  #endAtWidthChange(): boolean {
    const rows = this.writer.rowCount > 0 ? findWidthChange(this.#pending, this.#shape) : undefined;
    return (
      rows !== undefined && rows.some((row) => getClosingRole(row, this.#layout) === 'data') && this.#endBefore(rows[0])
    );
  }

  /** Ends the table above `header` and the title that is attached to it. */
  #endBefore(header: TypedRow): true {
    const pending = this.#pending;
    let start = pending.indexOf(header);
    const title = pending[start - 1] as TypedRow | undefined;
    if (title && !header.above.hasGap && !title.hasNumber && (title.above.hasGap || title.filledCount === 1)) start--;
    this.#closeTable(pending.slice(0, start));
    const { row } = pending[start];
    this.next ??= { offset: row.base + row.start, line: row.line - 1 };
    this.isEnded = true;
    this.#pending = [];
    this.#skippedLineCount = 0;
    this.#followsTitle = false;
    return true;
  }

  #closeTable(rows: readonly TypedRow[]): void {
    const roles = classifyLastRows(rows, this.#layout, this.writer.rowCount > 0);
    const lastData = rows.findLast(({ hasNumber }, index) => hasNumber && roles[index] === 'data');
    rows.forEach((typedRow, index) => {
      const { row, above } = typedRow;
      if (roles[index] === 'footer') return this.#footers.addCell(row, row.start, row.end);
      if (roles[index] === 'summary' && this.#pass.requireAllNumbers()) {
        const { cell = 0, label = null } = this.#findSummaryLabel(row) ?? {};
        const isSetApart =
          above.hasGap === true || above.rule !== undefined || roles.filter((role) => role === 'summary').length > 1;
        if (this.totals.excludeClosing(row, cell, label, isSetApart)) return;
      }
      this.#decideRow(typedRow, typedRow === lastData || roles[index] === 'summary');
    });
  }

  #flushPending(): void {
    this.#wordRows.clear();
    for (const row of this.#pending.splice(0)) this.#decideRow(row, false);
  }

  #decideRow(typedRow: TypedRow, isLast: boolean): void {
    const { row, hasNumber } = typedRow;
    const { writer, totals } = this;
    const { header, subheaders, titles, width } = this.#layout;
    const permutation =
      header && (isSameHeader(typedRow, header) ? [...header.kinds.keys()] : findPermutation(typedRow, header));
    if (permutation) {
      writer.reorder(permutation);
      totals.columns = writer.columns;
      return this.#repeatedHeaders.addCell(row, row.start, row.end);
    }
    const isRepeatedTop = [...subheaders, ...titles.slice(0, MAX_HEADER_ROW_COUNT)].some(
      (top) => top.row.excerpt === row.excerpt,
    );
    const isHashRemark =
      row.bytes[row.start] === HASH &&
      !SPREADSHEET_ERROR.test(row.getText(0)) &&
      (!hasNumber || row.count !== width || writer.numeric[0]);
    const isHeading =
      !hasNumber &&
      width > 1 &&
      typedRow.above.hasGap &&
      row.count === 1 &&
      this.#gapCount === 0 &&
      writer.numeric.includes(true);
    if (isRepeatedTop || isHashRemark || isHeading) return this.#remarks.addCell(row, row.start, row.end);
    if (this.#skipIfMalformed(row)) return;
    const labeled = hasNumber ? this.#findSummaryLabel(row) : undefined;
    if (labeled && this.#pass.requireAllNumbers() && totals.excludeIfMatching(row, labeled.cell, labeled.label, isLast))
      return;
    if (hasNumber && this.#lacksLabel(row)) {
      // Two small numbers add up to a third by chance too often.
      const isTestable = isLast && (writer.rowCount > 2 || typedRow.filledCount > 1);
      if (isTestable && this.#pass.requireAllNumbers() && totals.excludeUnlabeled(row)) return;
      this.#hasUnlabeledRow = true;
    }
    if (!hasNumber && ++this.#wordRowCount > MAX_EXAMINED_ROW_COUNT) writer.acceptWordRows();
    writer.writeRow(row);
  }

  #skipIfMalformed(row: Row): boolean {
    if (row.count <= this.#layout.width || !hasExtraCells(row, this.#layout)) return false;
    this.writer.writeMalformedRow(row);
    this.#malformedRows.addCell(row, row.start, row.end);
    return true;
  }
}
