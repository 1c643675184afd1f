import { cpSync, mkdirSync, mkdtempDisposableSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SAMPLES_DIRECTORY } from '../../../scripts/tools/project.ts';

/** User settings that disable the prompts, animations and views that interfere with UI tests. */
export const TEST_SETTINGS = {
  'chat.disableAIFeatures': true,
  'chat.commandCenter.enabled': false,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'workbench.colorTheme': 'Default Light Modern',
  'workbench.editorLargeFileConfirmation': 1024,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

/** Makes code-server run the browser entry in its web worker host. */
export const WEB_HOST_SETTINGS = { 'remote.extensionKind': { 'minrisk.minrisk': ['web'] } };

export interface Sandbox extends Disposable {
  readonly root: string;
  readonly profile: string;
  /** A copy of the samples. */
  readonly workspace: string;
  writeFile(name: string, content: string | Uint8Array): string;
}

/** Creates the temporary directories for one run of VS Code. */
export function createSandbox(): Sandbox {
  const { path: root, remove } = mkdtempDisposableSync(join(realpathSync(tmpdir()), 'minrisk-'));
  const workspace = join(root, 'samples');
  cpSync(SAMPLES_DIRECTORY, workspace, { recursive: true });
  return {
    root,
    workspace,
    profile: join(root, 'profile'),
    writeFile(name, content) {
      const path = join(workspace, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
    [Symbol.dispose]: remove,
  };
}
