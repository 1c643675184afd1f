import { memoize } from '../common/memoize.ts';
import { catchAsyncRefusal, type Result } from '../common/refusal.ts';
import { openTable } from '../io/open.ts';
import type { TableQuery } from '../io/read.ts';
import type { ReaderOverrides, Source } from '../presentation/panel/protocol.ts';
import type { Table } from '../table/table.ts';
import type { DocumentSnapshot, MirroredDocument } from './mirrored-document.ts';
import type { FileLocation, JobHost } from './serve.ts';

export interface StoredFile extends FileLocation {
  readonly name: string;
  /** Changes whenever the file does. */
  readonly revision: string;
  /** A WHATWG label. */
  readonly encoding?: string;
}

/** What a job reads: a mirrored document or, with `file`, the stored bytes. */
export interface Input extends Source {
  readonly overrides?: ReaderOverrides;
  readonly file?: StoredFile;
}

interface FileEntry {
  cached?: { readonly key: string; readonly table: Result<Table> };
}

/** A comparison reads two files. */
const MAX_CACHED_FILE_COUNT = 2;

/** Owns every table: those of open documents, and those of the files last read. */
export class TableStore {
  readonly documents = new Map<string, MirroredDocument>();
  private readonly host: JobHost;
  /** One entry per URI, so that a new revision of a file evicts the old one. */
  private readonly getFileEntry = memoize<[uri: string], FileEntry>(() => ({}), { capacity: MAX_CACHED_FILE_COUNT });

  constructor(host: JobHost) {
    this.host = host;
  }

  getSnapshot({ uri, overrides }: Input): DocumentSnapshot {
    const document = this.documents.get(uri);
    if (!document) throw new Error(`The document ${uri} is not open.`);
    return document.getSnapshot(overrides);
  }

  /** A refusal is returned as a value. `query` lets the reader skip the other columns of a file. */
  async readTable(input: Input, query?: TableQuery): Promise<Result<Table>> {
    const { file, part, overrides } = input;
    const { progress, openFile } = this.host;
    if (!file) return catchAsyncRefusal(() => this.getSnapshot(input).readTable(part, progress));
    const options = { ...overrides, ...query, fileName: file.name, encoding: overrides?.encoding ?? file.encoding };
    const entry = this.getFileEntry(file.uri);
    const key = JSON.stringify([file, options]);
    if (entry.cached?.key === key) return entry.cached.table;
    entry.cached = undefined;
    const table = await catchAsyncRefusal(async () => openTable(await openFile(file), options, progress));
    // A file's permissions can change while its revision does not.
    if (table.error?.code !== 'unreadable-file') entry.cached = { key, table };
    return table;
  }
}
