import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { getCacheDirectory, installPackages } from '../../scripts/tools/cache.ts';
import { runProgram } from '../../scripts/tools/process.ts';
import type { Harness } from '../harness.ts';

const NPM_PACKAGES = ['udsv', 'quickselect', '@duckdb/node-api', 'nodejs-polars'];

function getNpmDirectory(): string {
  return join(
    getCacheDirectory(`npm-peers-node-${process.versions.modules}`, (directory) =>
      installPackages(directory, NPM_PACKAGES),
    ),
    'node_modules',
  );
}

/** Compiles `peers/<name>.ts`, which imports packages that are installed on first use. */
export function compileNpmPeer(harness: Harness, name: string): string {
  const link = join(harness.options.directory, 'node_modules');
  if (!existsSync(link)) symlinkSync(getNpmDirectory(), link, 'junction');
  return harness.compile(`peers/${name}.ts`, { packages: 'external' });
}

export function getNpmPeerVersion(packageName: string): string {
  return JSON.parse(readFileSync(join(getNpmDirectory(), packageName, 'package.json'), 'utf8')).version;
}

/**
 * Runs `peers/<script>` on one thread, and parses its output as JSON. The interpreter is the one that the environment
 * variable `variable` names, or else is installed from conda-forge with `packages` on first use.
 */
export function runCondaPeer<Output>(
  { program, variable, packages }: { program: string; variable: string; packages: string[] },
  script: string,
  args: readonly string[],
): Output {
  const install = (directory: string): void => {
    runProgram('micromamba', [
      'create',
      '--yes',
      '--prefix',
      join(directory, 'env'),
      '--override-channels',
      '--channel',
      'conda-forge',
      ...packages,
    ]);
  };
  const interpreter =
    process.env[variable] ?? join(getCacheDirectory(`${program}-peers`, install), 'env', 'bin', program);
  // A pinned OpenBLAS kernel would slow the peer.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_NUM_THREADS: '1', OMP_NUM_THREADS: '1' };
  return JSON.parse(runProgram(interpreter, [join(import.meta.dirname, script), ...args], { env }));
}
