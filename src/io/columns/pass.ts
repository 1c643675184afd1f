import type { Diagnostic } from '../../common/diagnostic.ts';
import type { Progress } from '../../common/progress.ts';
import type { DetectedDialect } from '../../table/table.ts';
import { enforceLimit } from '../limits.ts';
import { findLineEnd, findNextLine } from '../text/bytes.ts';
import { readChunks, type ChunkReader, type SourcePosition, type TextSource } from '../text/source.ts';
import { ColumnBuilder, type ColumnPlan, type Cursor } from './builder.ts';

export interface PassResult {
  /** In display order. */
  readonly columns: ColumnBuilder[];
  readonly diagnostics: Diagnostic[];
  readonly headerLine: number;
  /** The position of the column that the format makes the obvious one. */
  readonly defaultColumn?: number;
  /** Where another table starts, if one follows. */
  readonly next?: SourcePosition;
}

/** Reads one format, in the layout that was detected. Every pass must create the same columns in the same order. */
export interface Reader {
  readonly dialect: DetectedDialect;
  /** Whether it can leave the numbers of unused columns undecoded. */
  readonly skipsUnusedColumns?: boolean;
  /** Undoes the format's escapes in a text cell. */
  readonly unescape?: (text: string) => string;
  /** Returns `undefined` to request another pass, after it has learned something that changes earlier cells. */
  read(pass: Pass): PassResult | undefined;
}

export interface PassPlan {
  /** `index` is the order of creation. */
  readonly planColumn: (index: number, name: string) => ColumnPlan;
  readonly progress: Progress;
}

/** One traversal of a text. It creates the column builders and enforces the limits. */
export class Pass {
  readonly builders: ColumnBuilder[] = [];
  readonly source: TextSource;
  /** Set where the pass must be repeated with the numbers of every column. */
  needsAllNumbers = false;
  readonly #plan: PassPlan;

  constructor(source: TextSource, plan: PassPlan) {
    this.source = source;
    this.#plan = plan;
  }

  get linesAbove(): number {
    return this.source.start?.line ?? 0;
  }

  /** Columns whose rows correspond must be given the same `rowSet`. */
  createColumn(name: string, rowSet = { rowCount: 0 }, requiresNumbers = false): ColumnBuilder {
    const index = this.builders.length;
    enforceLimit('columns', index + 1);
    const plan = { ...this.#plan.planColumn(index, name), ...(requiresNumbers && { skipsNumbers: false }) };
    const builder = new ColumnBuilder(name, rowSet, plan, this.source.size);
    this.builders.push(builder);
    return builder;
  }

  /** Whether every column's numbers are decoded. If not, the reader must return `undefined` for another pass. */
  requireAllNumbers(): boolean {
    this.needsAllNumbers ||= this.builders.some((builder) => !builder.decodesNumbers);
    return !this.needsAllNumbers;
  }

  readChunks(read: ChunkReader): void {
    readChunks(this.source, (chunk) => {
      const consumedLength = read(chunk);
      enforceLimit(
        'values',
        this.builders.reduce((sum, builder) => sum + builder.count, 0),
      );
      this.#plan.progress(Math.min(1, (chunk.base + (consumedLength ?? 0)) / (this.source.size || 1)));
      return consumedLength;
    });
  }
}

/** Calls `readLine` for each line. `cursor.bytes[end]` is its terminator. */
export function forEachLine(pass: Pass, readLine: (cursor: Cursor, start: number, end: number) => void): void {
  const cursor = { bytes: new Uint8Array(0) as Uint8Array, base: 0, line: pass.linesAbove };
  pass.readChunks(({ bytes, end, base }) => {
    cursor.bytes = bytes;
    cursor.base = base;
    for (let start = 0; start < end;) {
      const lineEnd = findLineEnd(bytes, start);
      cursor.line++;
      readLine(cursor, start, lineEnd);
      start = findNextLine(bytes, lineEnd);
    }
    return end;
  });
}
