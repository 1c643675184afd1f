import { platform } from '#platform/host';
import { Uri, window, workspace } from 'vscode';
import type { WebviewMessage } from '../../presentation/panel/protocol.ts';

/** Writes an export where the user chooses. A dismissed dialog writes nothing. */
export async function saveExport(
  { fileName, content, encoding }: Extract<WebviewMessage, { type: 'save' }>,
  source: Uri | undefined,
  showSaveDialog = window.showSaveDialog,
): Promise<void> {
  const directory = getDefaultDirectory(source);
  // The name may contain a column's name.
  const defaultUri = directory && Uri.joinPath(directory, fileName.replace(/[\\/:*?"<>|\p{Cc}]/gu, '-'));
  const target = await showSaveDialog({ defaultUri });
  if (!target) return;
  const bytes =
    encoding === 'base64'
      ? Uint8Array.from(atob(content), (character) => character.charCodeAt(0))
      : new TextEncoder().encode(content);
  await workspace.fs.writeFile(target, bytes);
}

/** The source's directory if it is in the workspace, or else the workspace's, or else the user's home directory. */
function getDefaultDirectory(source: Uri | undefined): Uri | undefined {
  if (source && workspace.fs.isWritableFileSystem(source.scheme) && workspace.getWorkspaceFolder(source))
    return Uri.joinPath(source, '..');
  return workspace.workspaceFolders?.at(0)?.uri ?? (platform.disk && Uri.file(platform.disk.getHomeDirectory()));
}
