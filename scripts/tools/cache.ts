import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { runProgram } from './process.ts';

/** Per user and outside the checkout, so every clone shares the large downloads. */
const CACHE_DIRECTORY = process.env.MINRISK_CACHE ?? envPaths('minrisk', { suffix: '' }).cache;

/** Returns the cache directory `name`, calling `populate` unless an earlier call completed. */
export function getCacheDirectory(name: string, populate: (directory: string) => void): string {
  const directory = join(CACHE_DIRECTORY, name);
  const markerPath = join(directory, '.complete');
  if (!existsSync(markerPath)) {
    console.error(`Setting up ${name} in ${CACHE_DIRECTORY}. This happens once.`);
    rmSync(directory, { recursive: true, force: true });
    mkdirSync(directory, { recursive: true });
    populate(directory);
    writeFileSync(markerPath, '');
  }
  return directory;
}

/** Installs npm packages into an empty directory, without running their lifecycle scripts. */
export function installPackages(directory: string, packages: string[]): void {
  writeFileSync(join(directory, 'package.json'), '{ "private": true }');
  runProgram('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...packages], { cwd: directory });
}
