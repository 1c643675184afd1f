import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { DIST_DIRECTORY, SAMPLES_DIRECTORY } from '../../scripts/tools/project.ts';

/** The CLI bundle. `npm test` builds it first. */
export const CLI_PATH = join(DIST_DIRECTORY, 'cli.js');

/** Runs the CLI in the samples directory. */
export function runCli(args: string[], input: string | Uint8Array = '') {
  return spawnSync(process.execPath, [CLI_PATH, ...args], {
    input,
    cwd: SAMPLES_DIRECTORY,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

/** Returns the CLI's stdout, and asserts exit code 0 and an empty stderr. */
export function getCliOutput(args: string[], input?: string | Uint8Array): string {
  const { status, stdout, stderr } = runCli(args, input);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout;
}

export function getCliJson(args: string[], input?: string | Uint8Array) {
  return JSON.parse(getCliOutput([...args, '--json'], input));
}
