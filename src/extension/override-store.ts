import { Disposable, EventEmitter, Uri, workspace, type FileRenameEvent, type Memento } from 'vscode';
import type { ReaderOverrides } from '../presentation/panel/protocol.ts';
import { getRenamedUri } from './uris.ts';

type Entry = [uri: string, overrides: ReaderOverrides];

/** The key and the format of the entries are those of 0.1.0. */
const STORAGE_KEY = 'readings';

/** The reader options that the user has set, by file. */
export class OverrideStore implements Disposable {
  private readonly changeEmitter = new EventEmitter<string>();
  /** Fires with the file's URI. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly listeners = Disposable.from(
    this.changeEmitter,
    workspace.onDidRenameFiles((event) => this.renameEntries(event)),
    // The next untitled buffer takes the same name.
    workspace.onDidCloseTextDocument(({ uri, isUntitled, isClosed }) => {
      if (isUntitled && isClosed) this.set(uri.toString(), {});
    }),
  );
  private readonly storage: Memento;

  constructor(storage: Memento) {
    this.storage = storage;
  }

  get(uri: string): ReaderOverrides | undefined {
    return this.getEntries().find(([other]) => other === uri)?.[1];
  }

  /** Replaces all of a file's overrides. */
  set(uri: string, overrides: ReaderOverrides): void {
    const fields = Object.entries(overrides).filter(([, value]) => !isUnset(value));
    const others = this.getEntries().filter(([other]) => other !== uri);
    if (fields.length === 0 && !this.get(uri)) return;
    void this.storage.update(STORAGE_KEY, fields.length > 0 ? [...others, [uri, Object.fromEntries(fields)]] : others);
    this.changeEmitter.fire(uri);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private getEntries(): Entry[] {
    return this.storage.get(STORAGE_KEY, []);
  }

  private renameEntries(event: FileRenameEvent): void {
    const entries = this.getEntries().map(([uri, overrides]) => [
      getRenamedUri(Uri.parse(uri), event)?.toString() ?? uri,
      overrides,
    ]);
    void this.storage.update(STORAGE_KEY, entries);
  }
}

function isUnset(value: unknown): boolean {
  return value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
}
