import type { SpawnSyncOptions } from 'node:child_process';
import { spawnSync } from 'cross-spawn';

/** Runs `program` synchronously and returns its stdout. A nonzero exit code throws an error with the output. */
export function runProgram(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  const { error, status, stdout, stderr } = spawnSync(program, args, { maxBuffer: Infinity, ...options });
  if (error || status !== 0) {
    throw new Error(`${[program, ...args].join(' ')} failed.\n${error?.message ?? `${stdout ?? ''}${stderr ?? ''}`}`);
  }
  return String(stdout ?? '');
}

/** Runs `entryPoint`. If it throws, prints the error message and sets exit code 1. */
export function runMain(entryPoint: () => unknown): void {
  Promise.resolve()
    .then(entryPoint)
    .catch((error: Error) => {
      console.error(error.message);
      process.exitCode = 1;
    });
}
