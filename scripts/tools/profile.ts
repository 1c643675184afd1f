import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Creates a VS Code profile with `settings` in `directory`, and returns the arguments that select it. */
export function writeProfile(directory: string, settings: Record<string, unknown>): string[] {
  const userDataDirectory = join(directory, 'data');
  mkdirSync(join(userDataDirectory, 'User'), { recursive: true });
  writeFileSync(join(userDataDirectory, 'User', 'settings.json'), JSON.stringify(settings, null, 2));
  return [`--user-data-dir=${userDataDirectory}`, `--extensions-dir=${join(directory, 'extensions')}`];
}
