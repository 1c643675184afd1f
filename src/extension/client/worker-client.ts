import { platform } from '#platform/host';
import { Disposable, Uri, workspace, type TextDocument, type TextDocumentChangeEvent } from 'vscode';
import type { Progress } from '../../common/progress.ts';
import type { Edit } from '../../worker/mirrored-document.ts';
import { getDocumentLength, serializeRange } from '../ranges.ts';
import { getBaseName } from '../uris.ts';
import { AbortError, Scheduler, type JobContext, type JobOptions } from './scheduler.ts';
import { WorkerConnection, type RemoteJobs } from './worker-connection.ts';

export interface WorkerJobOptions extends JobOptions {
  readonly progress?: Progress;
}

/** A job's exclusive access to the worker. */
export interface WorkerSession extends JobContext {
  readonly jobs: RemoteJobs;
  /** Updates the worker's copy of a document, which then stays at this version until the next call. */
  readonly syncDocument: (document: TextDocument) => void;
}

/** Past this many, sending the whole text again is cheaper than replaying the edits. */
const MAX_PENDING_EDIT_COUNT = 200;
/** Closing a document of this many characters frees enough memory to pay for a new worker. */
const LARGE_DOCUMENT_LENGTH = 1_000_000;
const RELEASE_DELAY_MS = 3000;

/** Runs jobs in a worker, which starts with the first job and is replaced after it terminates. */
export class WorkerClient implements Disposable {
  private readonly scheduler = new Scheduler();
  private readonly extensionUri: Uri;
  private connection?: WorkerConnection;
  /** For each document that the worker has, the edits since the last sync; `undefined` if the whole text must be sent. */
  private readonly pendingEdits = new Map<TextDocument, Edit[] | undefined>();
  private readonly listeners = Disposable.from(
    workspace.onDidChangeTextDocument((event) => this.recordEdits(event)),
    workspace.onDidCloseTextDocument((document) => this.closeDocument(document)),
  );
  private releaseTimer?: ReturnType<typeof setTimeout>;
  private isDisposed = false;

  constructor(extensionUri: Uri) {
    this.extensionUri = extensionUri;
  }

  /** Rejects with an `AbortError`, or with an error whose message is for the user. `job` may run more than once. */
  run<T>(options: WorkerJobOptions, job: (session: WorkerSession) => Promise<T>): Promise<T> {
    return this.scheduler.schedule(options, (context) => {
      if (this.isDisposed) throw new AbortError();
      const runJob = (jobs: RemoteJobs): Promise<T> =>
        job({ ...context, jobs, syncDocument: (document) => this.syncDocument(jobs, document) });
      return this.connect().run(runJob, context.signal, options.progress);
    });
  }

  /** Terminates the worker once it is idle. V8 collects garbage only while a thread allocates. */
  releaseMemory(): void {
    clearTimeout(this.releaseTimer);
    this.releaseTimer = setTimeout(
      () => (this.scheduler.isIdle ? this.connection?.close() : this.releaseMemory()),
      RELEASE_DELAY_MS,
    );
  }

  /** Cancels `releaseMemory`, because the worker's tables are in use again. */
  retainMemory(): void {
    clearTimeout(this.releaseTimer);
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.releaseTimer);
    this.listeners.dispose();
    this.connection?.close();
  }

  private connect(): WorkerConnection {
    if (this.connection && !this.connection.isClosed) return this.connection;
    this.pendingEdits.clear();
    const scriptUri = Uri.joinPath(this.extensionUri, 'dist', platform.workerFileName);
    return (this.connection = new WorkerConnection({
      script: { path: scriptUri.fsPath, read: () => workspace.fs.readFile(scriptUri) },
      readFile: (uri) => workspace.fs.readFile(Uri.parse(uri)),
    }));
  }

  private syncDocument(jobs: RemoteJobs, document: TextDocument): void {
    const uri = document.uri.toString();
    const edits = this.pendingEdits.get(document);
    // Messages arrive in order. If the worker has terminated, the job's next call reports it.
    if (jobs.$closed) return;
    if (!edits) {
      const content = { fileName: getBaseName(document.uri), languageId: document.languageId };
      void jobs.openDocument.asEvent(uri, { ...content, text: document.getText() });
    } else if (edits.length > 0) void jobs.editDocument.asEvent(uri, edits);
    this.pendingEdits.set(document, []);
    if (document.isClosed) this.closeDocument(document);
  }

  private recordEdits({ document, contentChanges }: TextDocumentChangeEvent): void {
    const edits = this.pendingEdits.get(document);
    if (!edits) return;
    if (edits.length + contentChanges.length > MAX_PENDING_EDIT_COUNT) this.pendingEdits.set(document, undefined);
    else edits.push(...contentChanges.map(({ range, text }) => ({ range: serializeRange(range), text })));
  }

  /** Also called on a change of language, after which the document is sent again. */
  private closeDocument(document: TextDocument): void {
    if (!this.pendingEdits.delete(document)) return;
    if (document.isClosed && getDocumentLength(document) > LARGE_DOCUMENT_LENGTH) this.releaseMemory();
    const uri = document.uri.toString();
    // Scheduled, since the running job may still use the document.
    const close = async (): Promise<void> => {
      const isReopened = this.pendingEdits.keys().some((other) => other.uri.toString() === uri);
      if (!isReopened) await this.connection?.jobs.closeDocument(uri);
    };
    // A terminated worker has no documents to close.
    this.scheduler.schedule({ key: document }, close).catch(() => undefined);
  }
}
