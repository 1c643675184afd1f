import { Refusal } from '../../common/refusal.ts';
import {
  APOSTROPHE,
  BACKSLASH,
  countLines,
  CR,
  findLineEnd,
  findNextLine,
  HASH,
  isLineEnd,
  LF,
  PIPE,
  QUOTE,
  SLASH,
  SPACE,
  TAB,
} from '../text/bytes.ts';
import { getSeparatorByte } from '../text/preprocessors.ts';
import type { Chunk } from '../text/source.ts';
import { Row } from './row.ts';

/** How far past a bare CR the LF that ends its record is searched for. */
const MAX_CR_RECORD_LENGTH = 4096;
const INCOMPLETE = -1;

export interface Dialect {
  /** A space stands for any run of whitespace. With none, each line is one cell. */
  readonly separator?: string;
  /** Rows start and end with `|`, and quotes are plain text, as in Markdown. */
  readonly isBordered?: boolean;
  /** The character positions of the `+` in a drawn rule. A `|` elsewhere may be part of a cell. */
  readonly junctions?: ReadonlySet<number>;
  /** Whether the file has LF line terminators, so that a bare CR may be part of a cell. */
  readonly hasLf?: boolean;
}

/** One convention for quoting. */
interface Quoting {
  /** The quote character, or -1 for none. */
  readonly quote: number;
  readonly usesBackslashes?: boolean;
  readonly allowsLineBreaks?: boolean;
}

const RFC_4180: Quoting = { quote: QUOTE, allowsLineBreaks: true };
const NO_QUOTING: Quoting = { quote: -1 };
/** Tried on a record that has too many cells under RFC 4180. */
const OTHER_QUOTINGS: readonly Quoting[] = [
  { quote: QUOTE, usesBackslashes: true },
  { quote: APOSTROPHE, usesBackslashes: true },
];

/** The dialect stage: splits chunks into records of cells, without making strings. */
export class Scanner {
  readonly row = new Row();
  /** The start of the next record in the chunk, and its one-based line. */
  offset = 0;
  line: number;
  /** A record of another width is scanned again under the less common conventions. */
  expectedWidth = 0;
  #end = 0;
  #isLast = false;
  readonly #dialect: Dialect;
  readonly #separator: number;
  /** 1 for each byte that ends a cell. */
  readonly #terminators = new Uint8Array(256);

  constructor(dialect: Dialect, linesAbove = 0) {
    this.line = linesAbove + 1;
    this.#dialect = dialect;
    this.#separator = getSeparatorByte(dialect.separator);
    for (const byte of [this.#separator, LF, CR, this.#separator === SPACE ? TAB : LF]) this.#terminators[byte] = 1;
  }

  open({ bytes, end, base, isLast }: Chunk): void {
    this.row.bytes = bytes;
    this.row.base = base;
    this.offset = 0;
    this.#end = end;
    this.#isLast = isLast;
  }

  /** Fills `row`. Returns false at the end of the chunk, or where the record continues past it. */
  scanRow(): boolean {
    const { row } = this;
    const { bytes } = row;
    if (this.offset >= this.#end) return false;
    row.start = this.offset;
    row.line = this.line;
    row.isComment = startsComment(bytes, row.start);
    const quoting = row.isComment || this.#dialect.isBordered ? NO_QUOTING : RFC_4180;
    if (!this.#scanCells(quoting)) return false;
    if (row.count !== this.expectedWidth && !row.isComment && !this.#repairRow(quoting)) return false;
    this.#advance();
    return true;
  }

  /** Like `scanRow`, for one line that is not split into cells. */
  scanLine(): boolean {
    const { row } = this;
    if (this.offset >= this.#end) return false;
    row.start = this.offset;
    row.end = findLineEnd(row.bytes, row.start);
    row.line = this.line;
    this.#advance();
    return true;
  }

  #advance(): void {
    const { bytes, start, end } = this.row;
    this.offset = findNextLine(bytes, end);
    this.line += 1 + countLines(bytes, start, end);
  }

  /** Keeps the first reading that gives `expectedWidth` cells, or else the usual one. */
  #repairRow(quoting: Quoting): boolean {
    const { row, expectedWidth } = this;
    const { bytes } = row;
    const { junctions, hasLf } = this.#dialect;
    if (expectedWidth < 2 || this.#separator === SPACE) return true;
    if (row.count > expectedWidth) {
      if (junctions) joinOutsideJunctions(row, junctions);
      if (row.count === expectedWidth) return true;
      if (quoting === RFC_4180 && OTHER_QUOTINGS.some((other) => this.#scanCells(other) && row.count === expectedWidth))
        return true;
      return this.#scanCells(quoting);
    }
    if (!hasLf || bytes[row.end] !== CR || bytes[row.end + 1] === LF || row.end === row.start) return true;
    const searchEnd = row.end + MAX_CR_RECORD_LENGTH;
    if (!bytes.subarray(row.end, Math.min(searchEnd, this.#end)).includes(LF))
      return this.#isLast || searchEnd <= this.#end;
    this.#terminators[CR] = 0;
    const isRepaired = this.#scanCells({ ...quoting, allowsLineBreaks: false }) && row.count === expectedWidth;
    this.#terminators[CR] = 1;
    if (isRepaired && bytes[row.end - 1] === CR) row.end--;
    return isRepaired || this.#scanCells(quoting);
  }

  #scanCells(quoting: Quoting): boolean {
    const { row } = this;
    const { bytes } = row;
    const separator = this.#separator;
    row.count = 0;
    for (let offset = row.start; ; offset++) {
      while (bytes[offset] === SPACE || (bytes[offset] === TAB && separator !== TAB)) offset++;
      if (separator === SPACE && (isLineEnd(bytes[offset]) || startsComment(bytes, offset)))
        offset = findLineEnd(bytes, offset);
      else
        offset =
          bytes[offset] === quoting.quote ? this.#scanQuoted(offset, quoting) : this.#scanUnquoted(offset, offset);
      if (offset === INCOMPLETE) return false;
      if (!isLineEnd(bytes[offset])) continue;
      row.end = offset;
      if (this.#dialect.isBordered) row.removeBorders();
      return true;
    }
  }

  /** Adds the cell at `start`, searching for its terminator from `from`. Returns the terminator's offset. */
  #scanUnquoted(start: number, from: number): number {
    const terminators = this.#terminators;
    const { bytes } = this.row;
    let offset = from;
    while (
      terminators[bytes[offset]] === 0 ||
      (bytes[offset] === PIPE && offset > start && bytes[offset - 1] === BACKSLASH)
    )
      offset++;
    let end = offset;
    while (end > start && bytes[end - 1] <= SPACE) end--;
    this.row.addCell(start, end);
    return offset;
  }

  /** Where text follows the closing quote, the quotes are text too. */
  #scanQuoted(open: number, quoting: Quoting): number {
    const terminators = this.#terminators;
    const { bytes } = this.row;
    const close = this.#findClosingQuote(open, quoting);
    if (close === INCOMPLETE) return INCOMPLETE;
    let offset = close + 1;
    while (terminators[bytes[offset]] === 0 && bytes[offset] <= SPACE) offset++;
    if (terminators[bytes[offset]] === 1) {
      this.row.addCell(open + 1, close);
      return offset;
    }
    // A quote inside a cell on a later line is another cell's, and pairing with it would swallow the rows between.
    if (countLines(bytes, open, close) > 0) this.#refuseOpenQuote(open);
    return this.#scanUnquoted(open, offset);
  }

  #findClosingQuote(open: number, { quote, usesBackslashes = false, allowsLineBreaks }: Quoting): number {
    const terminators = this.#terminators;
    const { bytes } = this.row;
    let hasDoubledQuote = false;
    for (let offset = open + 1; ; offset++) {
      const byte = bytes[offset];
      if (byte === quote) {
        const isDoubled = bytes[offset + 1] === quote;
        // `"C:\dir\",` closes after its backslash, while `"a \"b\""` and `"27\"",` do not.
        if (bytes[offset - 1] === BACKSLASH && bytes[offset - 2] !== BACKSLASH) {
          usesBackslashes ||= isDoubled
            ? !hasDoubledQuote && terminators[bytes[offset + 2]] === 1
            : terminators[bytes[offset + 1]] === 0;
          if (usesBackslashes) continue;
        }
        if (!isDoubled) return offset;
        hasDoubledQuote = true;
        offset++;
      } else if (byte === LF || byte === CR) {
        if (!allowsLineBreaks) return INCOMPLETE;
        if (offset + 1 >= this.#end) return this.#isLast ? this.#refuseOpenQuote(open) : INCOMPLETE;
      }
    }
  }

  #refuseOpenQuote(open: number): never {
    const line = this.line + countLines(this.row.bytes, this.row.start, open);
    const message = `The quote (") that opens a cell on line ${line} is never closed. Close it or remove it.`;
    throw new Refusal('data', 'unclosed-quote', message, { parameters: { line } });
  }
}

function joinOutsideJunctions(row: Row, junctions: ReadonlySet<number>): void {
  for (let cell = 0, offset = row.start, position = 0; cell < row.count - 1;) {
    const separatorOffset = row.bytes.indexOf(PIPE, row.ends[cell]);
    position += row.countCharacters(offset, separatorOffset);
    offset = separatorOffset;
    if (junctions.has(position)) cell++;
    else row.joinCells(cell);
  }
}

/** `#1` and `#N/A` may be data, so a `#` must be followed by a space or another `#`. */
function startsComment(bytes: Uint8Array, offset: number): boolean {
  const next = bytes[offset + 1];
  if (bytes[offset] === HASH) return next === SPACE || isLineEnd(next) || (next === HASH && bytes[offset + 2] !== HASH);
  return bytes[offset] === SLASH && next === SLASH && bytes[offset + 2] === SPACE;
}
