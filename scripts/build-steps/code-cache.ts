// Runs the usual commands through the CLI's bundle, and saves the bytecode that V8 compiled for src/cli/launcher.ts.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Script } from 'node:vm';
import { DIST_DIRECTORY, SAMPLES_DIRECTORY } from '../tools/project.ts';

const SAMPLE_PATH = join(SAMPLES_DIRECTORY, 'latency.csv');
/** Every command loads the bytecode of all these, so each further one slows the others. */
const COMMANDS = [
  ['stats', SAMPLE_PATH],
  ['stats', SAMPLE_PATH, '--column=ms', '--where=kb > 0', '--by=route', '--json'],
  ['minimize', SAMPLE_PATH, '--column=ms', '--loss=absolute'],
];

const filename = join(DIST_DIRECTORY, 'cli-main.js');
// The script has no name, so that the cache holds no local path.
const script = new Script(readFileSync(filename, 'utf8'));
for (const args of COMMANDS) {
  process.argv.splice(2, Infinity, ...args);
  script.runInThisContext()(createRequire(filename));
  await setImmediate();
}
writeFileSync(`${filename}.cache`, script.createCachedData());
