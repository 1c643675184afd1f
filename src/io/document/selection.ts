// A selection is a set of ranges over a parse of whole lines. Cut text is never parsed as a file of its own.
import { memoize } from '../../common/memoize.ts';
import { catchRefusal, deserializeError, type Span } from '../../common/refusal.ts';
import { isNumeric } from '../../table/column.ts';
import { findRowIndex } from '../../table/select-rows.ts';
import type { Table } from '../../table/table.ts';
import { selectDataArrays, type FoundArray } from '../code/arrays.ts';
import { createFoundArraysReader } from '../code/reader.ts';
import { decodeTable, type DecodeJob, type TextColumn, type TextTable } from '../decode.ts';
import type { ReadSettings } from '../options.ts';
import { createTableCache, type GetTable } from '../read.ts';
import { createMemorySource } from '../text/source.ts';
import { createTokenReader, findDraggedColumn, ProseLexer, type Token } from './prose.ts';
import { selectCells } from './select-cells.ts';
import type { DocumentText } from './text.ts';

/** Of a longer selection, only the first tokens are compared with the cells. */
const MAX_CHECKED_TOKEN_COUNT = 2000;
/** These are about the numbers themselves, so no other parse may hide them. */
const FINAL_ERROR_CODES = ['ambiguous-decimal', 'truncated-printout', 'limit-exceeded'];

export interface SelectionContext {
  readonly text: DocumentText;
  readonly job: DecodeJob;
  /** For a data file, the table that contains an offset. */
  readonly findTable?: (offset: number) => TextTable | undefined;
  readonly getArrays: () => FoundArray[];
}

/**
 * Tries the parses from the widest to the narrowest: the file's table, the arrays, the block, the whole lines. It takes
 * the first whose cells account for the selected numbers, and else reads the numbers out of the prose.
 */
export function readSpans(spans: readonly Span[], context: SelectionContext): Table {
  const { text, job, findTable } = context;
  const lines = text.expandToLines({ start: spans.at(0)?.start ?? 0, end: spans.at(-1)?.end ?? 0 });
  const matcher = new SelectionMatcher(text, spans, lines, job.settings);
  const readRegion = (region: Span): TextTable | undefined =>
    findTableAt(createTableCache(text.createSource(job.settings.separator, region), job), lines.end);
  const tryParse = (parse: () => TextTable | undefined, region?: Span): Table | undefined => {
    const { value: table, error } = catchRefusal(parse);
    if (error && FINAL_ERROR_CODES.includes(error.code) && region && matcher.coversAllOf(region))
      throw deserializeError(error);
    return table && matcher.selectFrom(table, region);
  };
  const tryRegion = (region: Span): Table | undefined => tryParse(() => readRegion(region), region);
  const tryBlock = (): Table | undefined => {
    const block = text.expandToBlock(lines);
    return (block.start < lines.start || block.end > lines.end ? tryRegion(block) : undefined) ?? tryRegion(lines);
  };
  const selected =
    (findTable && tryParse(() => findTable(lines.start))) ?? selectElements(spans, context) ?? tryBlock();
  if (selected) return selected;
  const tokens = [...matcher.lexer.iterateTokens(lines)];
  const reader = createTokenReader(text.bytes, tokens, spans.length === 1 ? findDraggedColumn(tokens) : undefined);
  return decodeTable(reader, createMemorySource(text.bytes), job);
}

/** The last table that starts at or before `offset`. */
export function findTableAt(getTable: GetTable, offset: number): TextTable | undefined {
  let table = getTable(0);
  for (let index = 1; table?.next && table.next.offset <= offset; index++) table = getTable(index);
  return table;
}

/** Decides whether a parse accounts for a selection. The verdict depends only on which numbers are selected. */
class SelectionMatcher {
  readonly lexer: ProseLexer;
  readonly #text: DocumentText;
  readonly #spans: readonly Span[];
  readonly #lines: Span;
  readonly #hint: ReadSettings['hint'];
  readonly #getFirstTokens = memoize(() => [...this.lexer.iterateTokens(this.#lines).take(MAX_CHECKED_TOKEN_COUNT)]);
  readonly #getLastNumber = memoize(() => {
    const tokens = this.#getFirstTokens();
    const lastTokens =
      tokens.length < MAX_CHECKED_TOKEN_COUNT
        ? tokens
        : [...this.lexer.iterateTokens(this.#text.getLine(this.#lines.end))];
    return lastTokens.findLast(isNumberToken);
  });

  constructor(text: DocumentText, spans: readonly Span[], lines: Span, settings: ReadSettings) {
    this.lexer = new ProseLexer(text, spans, settings);
    this.#text = text;
    this.#spans = spans;
    this.#lines = lines;
    this.#hint = settings.hint;
  }

  /** Whether `region` is the selected lines, and no number on them is left unselected. */
  coversAllOf(region: Span): boolean {
    const isSameLines = region.start === this.#lines.start && region.end === this.#lines.end;
    return (
      isSameLines &&
      this.#spans.length === 1 &&
      !this.#getFirstTokens().find(isNumberToken)?.countBefore &&
      !this.#getLastNumber()?.countAfter
    );
  }

  /** `region` is absent where `table` is the whole file's. */
  selectFrom(table: TextTable, region?: Span): Table | undefined {
    const selected = selectCells(table, this.#spans, this.#text);
    if (!selected) return undefined;
    const { format, header, separator } = table.dialect;
    const hasHeader = format === 'table' && header === true && separator !== undefined;
    if (format === 'json' || (format === 'table' && this.#hint === 'table')) return selected;
    const numbers = this.#getFirstTokens().filter(isNumberToken);
    const [first, last] = [numbers.at(0), this.#getLastNumber()];
    if (!first || !last) return selected;
    const columns = table.columns.filter((column) => column.getNumbers().values.length > 0);
    const isInCell = (token: Token): boolean => columns.some((column) => hasCellAt(column, token));
    const isOneLine = first.line === last.line;
    if (hasHeader || format === 'log') {
      if (hasHeader && separator !== ' ' && (!region || this.#text.isBordered(this.#text.getLine(first.start))))
        return selected;
      if (isOneLine || this.#spans.length > 1 || columns[0].rowSet.rowCount < 2)
        return numbers.every(isInCell) ? selected : undefined;
      const isUnread = (token: Token): boolean => token.continuesList && !isInCell(token);
      const hasEdges =
        (isInCell(first) || first.countBefore === 0) &&
        (isInCell(last) || (last.countAfter === 0 && !last.continuesList));
      const isDragAlongOtherField =
        !isInCell(first) && !isInCell(last) && format === 'log' && findDraggedColumn(numbers) !== undefined;
      return hasEdges && !isDragAlongOtherField && !numbers.some(isUnread) ? selected : undefined;
    }
    // Without a header or keys, the parse is a guess that the selected numbers must confirm.
    if (
      this.lexer.hasListMarker(this.#text.getLine(first.start)) &&
      !(region && this.coversAllOf(region) && format === 'array')
    )
      return undefined;
    const cells = selected.columns.map((column) => column.getNumbers()).filter(({ values }) => values.length > 0);
    if (cells.some(({ error }) => error && !FINAL_ERROR_CODES.includes(error.code))) return undefined;
    const isWhole = region !== undefined && this.coversAllOf(region);
    if (isWhole && format === 'array') return selected;
    if (region && !isWhole && (isOneLine || this.#spans.length > 1)) return undefined;
    // Lines of words that split into columns with gaps are prose.
    const hasGaps = columns.some((column) => column.getNumbers().values.length < column.rowSet.rowCount);
    const isProse =
      format === 'table' && separator === ' ' && hasGaps && table.columns.some((column) => !isNumeric(column));
    const dragged = this.#spans.length === 1 ? findDraggedColumn(numbers) : undefined;
    const hasDraggedColumn =
      dragged !== undefined && columns.some((column) => dragged.every((token) => hasCellAt(column, token)));
    return !isProse && (hasDraggedColumn || numbers.every(isInCell)) ? selected : undefined;
  }
}

function isNumberToken({ kind }: Token): boolean {
  return kind === 'number';
}

function hasCellAt(column: TextColumn, token: Span): boolean {
  const spans = column.getSpans();
  const [from, to] = spans.findOverlapping(token);
  return from < to && findRowIndex(column.getNumbers().getRows(), spans.getRow(from)) >= 0;
}

/** The selected elements of arrays in code. */
function selectElements(spans: readonly Span[], { text, job, getArrays }: SelectionContext): Table | undefined {
  const [from, to] = [spans.at(0)?.start ?? 0, spans.at(-1)?.end ?? 0];
  const overlaps = (a: Span, b: Span): boolean => a.start < b.end && a.end > b.start;
  const touched = getArrays().filter(
    (array) => array.start < to && array.end > from && spans.some((span) => overlaps(array, span)),
  );
  const isInside = touched.some(({ start, end, isClosed }) => isClosed && start <= from && to <= end);
  if (touched.length === 0 || (job.settings.hint !== 'code' && !isInside)) return undefined;
  const reader = createFoundArraysReader(spans.length > 1 ? touched : selectDataArrays(touched), text.bytes);
  const table = decodeTable(reader, createMemorySource(text.bytes), job);
  // Several selections make one list, so none of them may lie outside the arrays.
  if (spans.length > 1)
    return spans.every((span) => touched.some((array) => overlaps(array, span)))
      ? selectCells(table, spans, text, true)
      : undefined;
  return touched.every(({ start, end }) => from <= start && end <= to) ? table : selectCells(table, spans, text);
}
