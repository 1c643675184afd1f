import type { FileRenameEvent, Uri } from 'vscode';

export const NOTEBOOK_CELL_SCHEME = 'vscode-notebook-cell';

export function getBaseName({ path }: Pick<Uri, 'path'>): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The path of `uri` below `parent` with a leading slash, '' if they are equal, or undefined if it is outside. */
export function getRelativePath(uri: Uri, parent: Uri): string | undefined {
  if (uri.scheme !== parent.scheme || uri.authority.toLowerCase() !== parent.authority.toLowerCase()) return undefined;
  const [path, parentPath] = [uri, parent].map(({ path }) =>
    path.replace(/^\/[A-Z]:/, (drive) => drive.toLowerCase()).replace(/\/$/, ''),
  );
  return `${path}/`.startsWith(`${parentPath}/`) ? path.slice(parentPath.length) : undefined;
}

/** The new URI of a file or notebook cell, if the file or a directory above it was renamed. */
export function getRenamedUri(uri: Uri, { files }: FileRenameEvent): Uri | undefined {
  for (const { oldUri, newUri } of files) {
    // A cell's URI has its file's path, but another scheme and, in a remote window, another authority.
    const isCell = uri.scheme === NOTEBOOK_CELL_SCHEME;
    const relativePath = getRelativePath(isCell ? oldUri.with({ path: uri.path }) : uri, oldUri);
    if (relativePath !== undefined) return (isCell ? uri : newUri).with({ path: newUri.path + relativePath });
  }
  return undefined;
}
