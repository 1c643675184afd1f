import { TextDocument } from 'vscode-languageserver-textdocument';
import { memoize } from '../common/memoize.ts';
import type { Progress } from '../common/progress.ts';
import type { Span } from '../common/refusal.ts';
import { DataDocument } from '../io/document/document.ts';
import type { Part, ReaderOverrides } from '../presentation/panel/protocol.ts';
import type { SourceRange, Table } from '../table/table.ts';

export interface DocumentContent {
  readonly fileName: string;
  readonly languageId: string;
  readonly text: string;
}

export interface Edit {
  readonly range: SourceRange;
  readonly text: string;
}

/** The worker's copy of an open document. */
export class MirroredDocument {
  private readonly content: TextDocument;
  private getCachedSnapshot = this.createSnapshotCache();

  constructor({ fileName, languageId, text }: DocumentContent) {
    this.content = TextDocument.create(fileName, languageId, 0, text);
  }

  applyEdits(edits: Edit[]): void {
    TextDocument.update(this.content, edits, this.content.version + 1);
    this.getCachedSnapshot = this.createSnapshotCache();
  }

  getSnapshot(overrides: ReaderOverrides = {}): DocumentSnapshot {
    return this.getCachedSnapshot(overrides);
  }

  private createSnapshotCache(): (overrides: ReaderOverrides) => DocumentSnapshot {
    return memoize((overrides: ReaderOverrides) => new DocumentSnapshot(this.content, overrides));
  }
}

/** One version of a document under one set of overrides. It is valid until the next edit. */
export class DocumentSnapshot {
  readonly text: string;
  readonly data: DataDocument;
  private readonly content: TextDocument;
  /** A comparison reads two parts. */
  private readonly readPart = memoize(
    ({ spans, arrayName }: Part, progress: Progress) => {
      const ranges = spans.map((span) => this.getRange(span));
      if (arrayName === undefined) return this.data.readSelection(ranges, progress);
      return this.data.readAtCursor(ranges[0].start, progress).table;
    },
    { capacity: 2 },
  );

  constructor(content: TextDocument, overrides: ReaderOverrides) {
    this.content = content;
    this.text = content.getText();
    const options = { ...overrides, encoding: undefined, fileName: content.uri, languageId: content.languageId };
    this.data = new DataDocument(this.text, options);
  }

  /** Returns the same object for the same part, since reports are cached by table. */
  readTable(part: Part | undefined, progress: Progress): Table {
    return part ? this.readPart(part, progress) : this.data.readTable(progress);
  }

  /** A data file that is selected from end to end is the file itself. */
  isWholeDataFile(selection: SourceRange): boolean {
    const { start, end } = this.getSpan(selection);
    return end - start === this.text.length && this.data.isData();
  }

  getRange({ start, end }: Span): SourceRange {
    return { start: this.content.positionAt(start), end: this.content.positionAt(end) };
  }

  getSpan({ start, end }: SourceRange): Span {
    return { start: this.content.offsetAt(start), end: this.content.offsetAt(end) };
  }
}
