import { memoize } from '../../common/memoize.ts';
import { ignoreProgress, type Progress } from '../../common/progress.ts';
import { catchRefusal, deserializeError, Refusal, type Span } from '../../common/refusal.ts';
import { isNumeric } from '../../table/column.ts';
import { getNumericColumns, getRejectedColumns } from '../../table/select-column.ts';
import type { Column, Position, SourceRange, Table } from '../../table/table.ts';
import { applyAdapters } from '../adapters.ts';
import { findArrays, selectDataArrays, type FoundArray } from '../code/arrays.ts';
import { createFoundArraysReader } from '../code/reader.ts';
import { decodeTable, type DecodeJob, type TextTable } from '../decode.ts';
import { selectReader } from '../detect-format.ts';
import { resolveReadSettings, type DocumentOptions } from '../options.ts';
import { createTableCache, readFirstTable, selectTextTable, type GetTable } from '../read.ts';
import { decodeExcerpt, decodeText, SPACE } from '../text/bytes.ts';
import { readInputPrefix } from '../text/input-prefix.ts';
import { createMemorySource } from '../text/source.ts';
import { findCellAt, findFirstColumnIn, transferCell, type Cell } from './find-cell.ts';
import { findTableAt, readSpans } from './selection.ts';
import { DocumentText } from './text.ts';

export interface ArrayLiteral {
  /** From its opening bracket to its closing one. `readAtCursor(range.start)` reads it again. */
  readonly range: SourceRange;
  /** Named after its variable, where it has one. */
  readonly column: Column;
}

export interface CursorTarget {
  readonly table: Table;
  /** The column at the cursor, if it is numeric or mostly numbers. */
  readonly column?: Column;
  /** The range of the array or table, where it is not what `readTable` returns. */
  readonly range?: SourceRange;
}

const DEFAULT_MIN_NUMBER_COUNT = 5;

/** One version of an open document. It reads lazily and caches what it read, so keep it until the text changes. */
export class DataDocument {
  readonly #text: DocumentText;
  readonly #options: DocumentOptions;
  readonly #job: DecodeJob;
  readonly #getTable: GetTable;
  readonly #getArrays = memoize(() => {
    const { bytes } = this.#text;
    return findArrays({ bytes, end: bytes.length, firstLine: 1, syntax: this.#job.settings.syntax });
  });
  readonly #readArray = memoize(
    (array: FoundArray) =>
      decodeTable(
        createFoundArraysReader([array], this.#text.bytes, true),
        createMemorySource(this.#text.bytes),
        this.#job,
      ),
    { capacity: Infinity, getKey: (array) => array },
  );
  readonly #adapt = memoize((table: TextTable) => applyAdapters(table, {}), {
    capacity: Infinity,
    getKey: (table) => table,
  });
  readonly #readDefaultTable = memoize(
    (progress: Progress) =>
      applyAdapters(
        selectTextTable((index) => this.#getTable(index, progress), this.#options),
        {},
      ),
    { getKey: () => undefined },
  );

  /** Whether this is a table, a log or JSON, and not code or prose. */
  readonly isData: () => boolean;

  constructor(text: string, options: DocumentOptions = {}) {
    const settings = resolveReadSettings(options);
    this.#text = new DocumentText(text);
    this.#options = options;
    this.#job = { settings, progress: ignoreProgress, locate: (spans) => this.#text.getMap().locate(spans) };
    const source = this.#text.createSource(settings.separator);
    this.#getTable = createTableCache(source, this.#job);
    this.isData = memoize(() => {
      if (settings.hint === 'code' || settings.hint === 'prose') return false;
      return (
        catchRefusal(() => selectReader(readInputPrefix(source), source.size, settings)).value?.dialect.format !==
        'array'
      );
    });
  }

  /** The whole document, or the table that `options.table` or the default rule selects. */
  readTable(progress = ignoreProgress): Table {
    return this.#readDefaultTable(progress);
  }

  /** The numbers in one selection or several, such as the lines of a box. Refuses where there are none. */
  readSelection(ranges: readonly SourceRange[], progress = ignoreProgress): Table {
    const text = this.#text;
    const spans = text.toSpans(ranges);
    const isSpaceOrTab = (start: number, end?: number): boolean =>
      text.bytes.subarray(start, end).every((byte) => byte <= SPACE);
    if (this.isData() && spans.length === 1 && isSpaceOrTab(0, spans[0].start) && isSpaceOrTab(spans[0].end)) {
      const { value: table, error } = catchRefusal(() => this.readTable(progress));
      if (error) throw deserializeError(error);
      if (table.dialect.header === true && table.dialect.separator !== undefined && table.columns.some(isNumeric))
        return table;
    }
    const findTable = this.isData()
      ? (offset: number) => findTableAt((index) => this.#getTable(index, progress), offset)
      : undefined;
    const table = applyAdapters(
      readSpans(spans, { text, job: { ...this.#job, progress }, findTable, getArrays: this.#getArrays }),
      {},
    );
    getNumericColumns(table);
    return table;
  }

  /** The array or the table at the cursor, with the column there. It never returns another column or array. */
  readAtCursor(position: Position, progress = ignoreProgress): CursorTarget {
    const text = this.#text;
    const offset = text.getMap().toOffset(position);
    const line = text.getLine(offset);
    if (this.isData()) return this.#findDataTarget(offset, line, progress);
    if (text.isBordered(line)) {
      const block = text.expandToBlock(line);
      const table = readFirstTable(text.createSource(this.#job.settings.separator, block), { ...this.#job, progress });
      if (table.dialect.separator === '|') return this.#createTarget(table, offset, applyAdapters(table, {}), block);
    }
    const array = this.#findArrayAt(offset, line);
    if (array) {
      const table = this.#readArray(array);
      const [column, ...others] = getNumericColumns(table);
      return others.length === 0
        ? { table, column, range: text.toRange(array) }
        : this.#createTarget(table, offset, table, array);
    }
    if (this.#job.settings.hint === 'code' && /[\d[]/.test(decodeExcerpt(text.bytes, line.start, line.end)))
      throw new Refusal(
        'data',
        'no-numbers',
        'There is no array of numbers at the cursor. Select the numbers instead.',
      );
    return { table: this.readTable(progress) };
  }

  /** The array literals that look like data and hold at least `minNumberCount` numbers. Never refuses. */
  findArrayLiterals(minNumberCount = DEFAULT_MIN_NUMBER_COUNT): ArrayLiteral[] {
    return this.#getArrays()
      .filter((array) => array.numberCount >= minNumberCount && !array.isSetting && !array.defect && array.isClosed)
      .flatMap((array) => {
        const [column, ...others] = this.#readArray(array).columns;
        return isNumeric(column) && others.length === 0 ? [{ range: this.#text.toRange(array), column }] : [];
      });
  }

  /** The cell at a position in a data file. Never refuses. */
  findCell(position: Position): Cell | undefined {
    const offset = this.#text.getMap().toOffset(position);
    const table = catchRefusal(() => findTableAt(this.#getTable, offset)).value;
    const cell = table && findCellAt(table, offset, this.#text);
    return cell && transferCell(cell, this.#adapt(table));
  }

  #findDataTarget(offset: number, line: Span, progress: Progress): CursorTarget {
    const defaultTable = this.readTable(progress);
    const table = catchRefusal(() => findTableAt(this.#getTable, offset)).value;
    if (!table || (table.headerLine !== defaultTable.headerLine && !table.columns.some(isNumeric)))
      return { table: defaultTable };
    if (table.headerLine === defaultTable.headerLine)
      return this.#createTarget(table, offset, defaultTable, undefined, line);
    const start = this.#text.getMap().toOffset({ line: table.headerLine, character: 0 });
    return this.#createTarget(table, offset, this.#adapt(table), {
      start,
      end: table.next?.offset ?? this.#text.bytes.length - 1,
    });
  }

  /** `table` is `textTable` after the adapters. In JSON and logs, a cursor on a key takes the next value on its `line`. */
  #createTarget(textTable: TextTable, offset: number, table: Table, span?: Span, line?: Span): CursorTarget {
    const hasKeys = line && (textTable.dialect.format === 'json' || textTable.dialect.format === 'log');
    const atCursor =
      findCellAt(textTable, offset, this.#text)?.column ??
      (hasKeys ? findFirstColumnIn(textTable, { start: offset, end: line.end }) : undefined);
    const column = table.columns.find(({ position }) => position === atCursor?.position);
    const isUsable = column && (isNumeric(column) || getRejectedColumns({ ...table, columns: [column] }).length > 0);
    return { table, column: isUsable ? column : undefined, range: span && this.#text.toRange(span) };
  }

  /** The array that contains the cursor, or is named by the word there, or comes next on its line. */
  #findArrayAt(offset: number, line: Span): FoundArray | undefined {
    const { bytes } = this.#text;
    const onLine = this.#getArrays().filter(({ start, end }) => start <= line.end && end > line.start);
    const before = /[\w.$#]*$/.exec(decodeText(bytes, Math.max(line.start, offset - 80), offset))![0];
    const word = before + /^[\w.$#]*/.exec(decodeExcerpt(bytes, offset, line.end))![0];
    const candidates = selectDataArrays(onLine);
    return (
      onLine.findLast(({ start, end }) => start <= offset && offset <= end) ??
      onLine.find(({ name }) => name === word) ??
      candidates.find(({ start }) => start >= offset) ??
      candidates.at(-1)
    );
  }
}
