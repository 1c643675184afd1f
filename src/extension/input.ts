import { platform } from '#platform/host';
import { FileType, Uri, workspace, type FileStat, type TextDocument } from 'vscode';
import { Refusal } from '../common/refusal.ts';
import type { Source } from '../presentation/panel/protocol.ts';
import type { Input, StoredFile } from '../worker/table-store.ts';
import { getExtension, isBinaryFile } from './candidates.ts';
import type { WorkerSession } from './client/worker-client.ts';
import { getEncodingLabel } from './encodings.ts';
import type { OverrideStore } from './override-store.ts';
import { hasDirtyTab } from './tabs.ts';
import { getBaseName, NOTEBOOK_CELL_SCHEME } from './uris.ts';

export interface ResolvedInput {
  readonly input: Input;
  /** The document that `input` refers to. Absent where `input.file` is read. */
  readonly document?: TextDocument;
  /** The version of `document` that the worker has. */
  readonly version?: number;
  /** The revision of the stored file. Absent where there is none. */
  readonly revision?: string;
  /** Whether `document` has no unsaved changes and still differs from the stored file. */
  readonly isOutdated?: boolean;
}

/** A file that cannot be streamed from disk is held in memory, by VS Code and by the worker. */
const MAX_BUFFERED_SIZE = 256 * 2 ** 20;
/** VS Code gives extensions no larger document. */
const MAX_DOCUMENT_SIZE = 50 * 2 ** 20;

/** Decides whether a source is read from its open document or from the stored file. */
export class InputResolver {
  private readonly overrides: OverrideStore;
  private readonly comparisons = new WeakMap<TextDocument, { readonly key: string; readonly isEqual: boolean }>();

  constructor(overrides: OverrideStore) {
    this.overrides = overrides;
  }

  /** The document as the editor shows it. */
  getDocumentInput(document: TextDocument): Input {
    const uri = document.uri.toString();
    return { uri, overrides: this.overrides.get(uri) };
  }

  /** Also sends the document, if any, to the session's worker. Refuses a source that cannot be read. */
  async resolve(source: Source, session: WorkerSession): Promise<ResolvedInput> {
    const resolved = await this.selectInput(source);
    if (resolved.document) session.syncDocument(resolved.document);
    return { ...resolved, version: resolved.document?.version };
  }

  private async selectInput(source: Source): Promise<ResolvedInput> {
    const uri = Uri.parse(source.uri);
    const name = getBaseName(uri);
    const input = { uri: source.uri, part: source.part, overrides: this.overrides.get(source.uri) };
    const stat = await statFile(uri);
    const revision = stat && formatRevision(stat);
    let document = isBinaryFile(uri) ? undefined : findOpenDocument(source.uri);

    if (!document) {
      if (hasDirtyTab(source.uri)) refuseSource(`${name} has unsaved changes that MinRisk cannot read. Save it first.`);
      // Opening an untitled URI would create a new buffer.
      if (uri.scheme === 'untitled') refuseSource(`${name} was closed.`);
      if (!stat && hasFileSystem(uri)) refuseSource(`${name} was deleted or moved.`);
      if (stat && !source.part) {
        const { encoding, needsEditor } = getConfiguredEncoding(uri);
        const isDecodedByEditor =
          needsEditor && !input.overrides?.encoding && !isBinaryFile(uri) && stat.size <= MAX_DOCUMENT_SIZE;
        if (!isDecodedByEditor) return { input: { ...input, file: describeFile(uri, stat, encoding) }, revision };
      }
      document = await openDocument(uri);
    }

    // VS Code does not reload a document whose file it does not watch.
    const isOutdated = !document.isDirty && hasFileSystem(uri) && !(stat && (await this.equalsFile(document, stat)));
    if (!isOutdated || !stat || source.part) return { input, document, revision, isOutdated };
    return { input: { ...input, file: describeFile(uri, stat, getEncodingLabel(document.encoding)) }, revision };
  }

  private async equalsFile(document: TextDocument, stat: FileStat): Promise<boolean> {
    const { uri, version, encoding } = document;
    const key = `${version} ${formatRevision(stat)}`;
    const cached = this.comparisons.get(document);
    if (cached?.key === key) return cached.isEqual;
    if (stat.size > MAX_BUFFERED_SIZE) return false;
    const bytes = await workspace.fs.readFile(uri);
    // TextDecoder is ten times as fast as workspace.decode, which blocks the extension host.
    const stored = encoding.startsWith('utf8')
      ? new TextDecoder().decode(bytes)
      : await workspace.decode(bytes, { encoding });
    const text = document.getText();
    const isEqual = stored === text || normalizeLineEnds(stored) === normalizeLineEnds(text);
    this.comparisons.set(document, { key, isEqual });
    // An edit during the read makes the document the newer of the two.
    return isEqual || document.isDirty;
  }
}

export function refuseSource(message: string): never {
  throw new Refusal('data', 'unavailable-source', message);
}

export function findOpenDocument(uri: string): TextDocument | undefined {
  return workspace.textDocuments.find((document) => document.uri.toString() === uri);
}

/** False for untitled buffers, notebook cells and the documents of content providers. */
export function hasFileSystem({ scheme }: Uri): boolean {
  return workspace.fs.isWritableFileSystem(scheme) !== undefined;
}

/** Undefined where no file is stored at `uri`. */
export async function statFile(uri: Uri): Promise<FileStat | undefined> {
  if (uri.scheme === 'untitled' || uri.scheme === NOTEBOOK_CELL_SCHEME) return undefined;
  return workspace.fs.stat(uri).then(undefined, () => undefined);
}

export function formatRevision({ ctime, mtime, size }: FileStat): string {
  return `${ctime} ${mtime} ${size}`;
}

async function openDocument(uri: Uri): Promise<TextDocument> {
  return workspace
    .openTextDocument(uri)
    .then(undefined, () => refuseSource(`${getBaseName(uri)} does not exist, is not text, or is too large to open.`));
}

function describeFile(uri: Uri, stat: FileStat, encoding: string | undefined): StoredFile {
  const name = getBaseName(uri);
  if (stat.type & FileType.Directory) refuseSource(`${name} is a directory. Choose a file in it.`);
  const path = platform.disk && uri.scheme === 'file' ? uri.fsPath : undefined;
  if (!path && stat.size > MAX_BUFFERED_SIZE) {
    const message = `${name} has ${Math.ceil(stat.size / 2 ** 20)} MB. The limit in a browser or a virtual workspace is ${MAX_BUFFERED_SIZE / 2 ** 20} MB; open it from disk in desktop VS Code.`;
    throw new Refusal('data', 'limit-exceeded', message);
  }
  return { uri: uri.toString(), name, size: stat.size, revision: formatRevision(stat), path, encoding };
}

/** `needsEditor` is true where only VS Code's own decoder applies the settings. */
function getConfiguredEncoding(uri: Uri): { encoding?: string; needsEditor: boolean } {
  const extension = getExtension(uri);
  const languageId = ['log', 'json', 'jsonl'].includes(extension) ? extension : 'plaintext';
  const settings = workspace.getConfiguration('files', { uri, languageId });
  const encoding = getEncodingLabel(settings.get('encoding', 'utf8'));
  return { encoding, needsEditor: !encoding || settings.get('autoGuessEncoding', false) };
}

function normalizeLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
