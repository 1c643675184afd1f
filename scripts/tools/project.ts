import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const PROJECT_DIRECTORY = resolve(import.meta.dirname, '..', '..');
export const DIST_DIRECTORY = join(PROJECT_DIRECTORY, 'dist');
export const SAMPLES_DIRECTORY = join(PROJECT_DIRECTORY, 'media', 'samples');

/** Copies the built extension, so that a later build cannot change the files of a running VS Code. */
export function copyExtension(directory: string): string {
  if (!existsSync(DIST_DIRECTORY)) throw new Error('The extension is not built. Run "npm run build".');
  for (const entry of ['package.json', 'dist', 'media']) {
    cpSync(join(PROJECT_DIRECTORY, entry), join(directory, entry), { recursive: true });
  }
  return directory;
}
