import * as vscode from 'vscode';

/** A virtual file system of flat files. */
export class MemoryFileSystem implements vscode.FileSystemProvider {
  private readonly files = new Map<string, { content: Uint8Array; mtime: number; size: number }>();
  private readonly changeEmitter = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changeEmitter.event;
  private writeCount = 0;

  /** `size` is what `stat` reports. */
  setFile(uri: vscode.Uri, content: string | Uint8Array, size?: number): vscode.Uri {
    const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
    this.files.set(uri.toString(), { content: bytes, mtime: ++this.writeCount, size: size ?? bytes.length });
    this.changeEmitter.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    return uri;
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    if (!/\.\w+$/.test(uri.path)) return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    const { mtime, size } = this.getFile(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime, size };
  }

  readFile = (uri: vscode.Uri) => this.getFile(uri).content;
  writeFile = (uri: vscode.Uri, content: Uint8Array) => void this.setFile(uri, content);
  watch = () => vscode.Disposable.from();
  readDirectory = () => [];
  createDirectory = rejectOperation;
  delete = rejectOperation;
  rename = rejectOperation;

  private getFile(uri: vscode.Uri) {
    const file = this.files.get(uri.toString());
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }
}

function rejectOperation(): never {
  throw vscode.FileSystemError.NoPermissions();
}
