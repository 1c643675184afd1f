import {
  Disposable,
  RelativePattern,
  Uri,
  workspace,
  type EndOfLine,
  type FileRenameEvent,
  Range,
  type TextDocument,
  type TextDocumentChangeEvent,
} from 'vscode';
import type { Span } from '../../common/refusal.ts';
import type { PanelSource, Source } from '../../presentation/panel/protocol.ts';
import type { Input } from '../../worker/table-store.ts';
import type { WorkerSession } from '../client/worker-client.ts';
import { formatRevision, hasFileSystem, refuseSource, statFile } from '../input.ts';
import { formatLineRange } from '../labels.ts';
import type { LocatedSource } from '../locate.ts';
import { showError } from '../notifications.ts';
import type { InputProvider } from '../reveal.ts';
import type { Services } from '../services.ts';
import { getBaseName, getRenamedUri } from '../uris.ts';
import { moveArray, moveSelection } from './move-spans.ts';

/** After an `edit`, a running job's result is obsolete. After a `write` to the stored file it is still worth showing. */
export type SourceChangeKind = 'edit' | 'write';

/** Where a part is in an open document. */
interface TrackedPart {
  readonly document: TextDocument;
  /** The version at which the part was last located. Edits since then have moved `spans`. */
  readonly version: number;
  readonly spans: readonly Span[];
  /** The same as `spans`. A change of line endings keeps them, and moves every offset. */
  readonly ranges: readonly Range[];
  readonly eol: EndOfLine;
}

/** File watchers skip `files.watcherExclude` and the targets of symbolic links. */
const POLL_INTERVAL_MS = 1000;

/** Follows a source through edits, renames and changes to the stored file. */
export class SourceTracker implements Disposable, InputProvider {
  private source: Source;
  /** Absent until the part is found in its document, as after a reload. */
  private tracked?: TrackedPart;
  private isOutdated = false;
  /** That of the stored file when it was last seen; undefined if there was none. */
  private revision?: string;
  private wasStored = false;
  private wasResolved = false;
  private wasEdited = false;
  /** The next untitled buffer takes the same name, but is another source. */
  private isDiscarded = false;
  /** The source's cell, recorded before a rename: the notebook's cells then get new URIs. */
  private cell?: { readonly notebookUri: Uri; readonly index: number };
  private watcher: Disposable;
  private readonly listeners: Disposable;
  private readonly services: Services;
  private readonly notify: (kind: SourceChangeKind) => void;

  constructor(services: Services, { source, anchor }: LocatedSource, notify: (kind: SourceChangeKind) => void) {
    this.services = services;
    this.source = { uri: source.uri, part: source.part };
    this.notify = notify;
    if (source.part && anchor && anchor.document.version === anchor.version)
      this.tracked = trackSpans(anchor.document, source.part.spans);
    this.watcher = this.watchFile();
    this.listeners = Disposable.from(
      workspace.onDidChangeTextDocument((event) => this.handleEdit(event)),
      // After a reload, notebook cells and unsaved buffers may be restored later than the panel.
      workspace.onDidOpenTextDocument(({ uri }) => !this.wasResolved && this.isSource(uri) && notify('write')),
      workspace.onDidCloseTextDocument((document) => this.handleClose(document)),
      workspace.onDidDeleteFiles(() => void this.checkRevision()),
      workspace.onWillRenameFiles(() => this.recordCell()),
      workspace.onDidRenameFiles((event) => void this.handleRename(event).catch(showError)),
      services.overrides.onDidChange((uri) => uri === this.source.uri && notify('edit')),
    );
  }

  get uri(): Uri {
    return Uri.parse(this.source.uri);
  }

  /** The source as of the last `resolve`. */
  getPanelSource(): PanelSource {
    const { ranges = [] } = this.tracked ?? {};
    const [first, last] = [ranges.at(0), ranges.at(-1)];
    // A selection of whole lines ends at the start of the next one.
    const lines = first && last && formatLineRange(first.start.line, last.end.line - Number(last.end.character === 0));
    const label = [
      getBaseName(this.uri),
      this.uri.scheme === 'git' && ' (committed)',
      lines && `, ${lines}`,
      this.isOutdated && ' (differs from the file on disk)',
    ];
    return {
      ...this.source,
      label: label.filter(Boolean).join(''),
      overrides: this.services.overrides.get(this.source.uri),
    };
  }

  /** Refuses a source that no longer exists. */
  async resolve(session: WorkerSession): Promise<Input> {
    const name = getBaseName(this.uri);
    if (this.isDiscarded) refuseSource(`${name} was closed.`);
    const {
      input,
      document,
      version,
      revision,
      isOutdated = false,
    } = await this.services.inputs.resolve(this.source, session);
    // Later revisions are left to `checkRevision`, which notifies the panel.
    if (!this.wasResolved) this.revision = revision;
    this.wasResolved = true;
    this.isOutdated = isOutdated;
    // VS Code keeps the document of a file that another program has deleted.
    if (this.wasStored && isOutdated && !revision) refuseSource(`${name} was deleted or moved.`);
    this.wasStored ||= revision !== undefined;
    const tracked = this.tracked?.document === document ? this.tracked : undefined;
    if (!document || !input.part || tracked?.version === version) return input;

    const part = await session.jobs.relocatePart(input, input.part, tracked?.spans ?? []);
    if (!part) {
      const subject = input.part.arrayName === undefined ? 'The selected text' : 'The array';
      refuseSource(`${subject} is no longer in ${name} as it was. Undo the change, or select the numbers again.`);
    }
    if (document.version === version) {
      this.source = { ...this.source, part };
      this.tracked = trackSpans(document, part.spans);
    }
    return { ...input, part };
  }

  dispose(): void {
    this.listeners.dispose();
    this.watcher.dispose();
  }

  private handleEdit({ document, contentChanges }: TextDocumentChangeEvent): void {
    if (contentChanges.length === 0 || !this.isSource(document.uri)) return;
    if (this.tracked) {
      const { version, eol, ranges } = this.tracked;
      const move = this.source.part?.arrayName === undefined ? moveSelection : moveArray;
      let { spans } = this.tracked;
      if (document.eol !== eol) {
        spans = ranges.map(({ start, end }) => ({ start: document.offsetAt(start), end: document.offsetAt(end) }));
      } else {
        for (const change of contentChanges)
          spans = spans.map((span) => move(span, change)).filter(({ start, end }) => start < end);
      }
      this.tracked = { ...trackSpans(document, spans), version };
    }
    this.wasEdited = true;
    this.notify('edit');
  }

  private handleClose({ uri, isClosed, isUntitled }: TextDocument): void {
    if (!this.isSource(uri)) return;
    // A change of language fires this event without closing the document.
    if (isClosed) this.tracked = undefined;
    this.isDiscarded = isClosed && isUntitled;
    // Unsaved edits may have been discarded. An unedited file need not be read again.
    if (!isClosed || this.wasEdited || this.isOutdated || !hasFileSystem(uri)) this.notify('edit');
    this.wasEdited = false;
  }

  private recordCell(): void {
    const cells = workspace.notebookDocuments.flatMap((notebook) => notebook.getCells());
    const cell = cells.find(({ document }) => this.isSource(document.uri));
    this.cell = cell && { notebookUri: cell.notebook.uri, index: cell.index };
  }

  private async handleRename(event: FileRenameEvent): Promise<void> {
    let uri = getRenamedUri(this.uri, event);
    if (!uri) return;
    const { cell } = this;
    const notebookUri = cell && getRenamedUri(cell.notebookUri, event);
    if (notebookUri) uri = (await workspace.openNotebookDocument(notebookUri)).cellAt(cell.index).document.uri;
    this.source = { ...this.source, uri: uri.toString() };
    this.tracked = undefined;
    this.watcher.dispose();
    this.watcher = this.watchFile();
    this.notify('edit');
  }

  private watchFile(): Disposable {
    const { uri } = this;
    if (!hasFileSystem(uri)) return Disposable.from();
    const check = (): void => void this.checkRevision();
    // A virtual file system may reach a network, so it is not polled.
    if (['file', 'vscode-remote'].includes(uri.scheme)) {
      const timer = setInterval(check, POLL_INTERVAL_MS);
      return new Disposable(() => clearInterval(timer));
    }
    // The file's own name may contain glob characters.
    const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(uri, '..'), '*'));
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
      event((changed) => this.isSource(changed) && check());
    return watcher;
  }

  private async checkRevision(): Promise<void> {
    const stat = await statFile(this.uri);
    const revision = stat && formatRevision(stat);
    if (revision === this.revision) return;
    this.revision = revision;
    this.notify(stat ? 'write' : 'edit');
  }

  private isSource(uri: Uri): boolean {
    return !this.isDiscarded && uri.toString() === this.source.uri;
  }
}

function trackSpans(document: TextDocument, spans: readonly Span[]): TrackedPart {
  const ranges = spans.map(({ start, end }) => new Range(document.positionAt(start), document.positionAt(end)));
  return { document, version: document.version, eol: document.eol, spans, ranges };
}
