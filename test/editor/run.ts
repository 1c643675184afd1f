// npm run test:editor -- [api | web | ui | FILE]... [--grep PATTERN]
import { existsSync, globSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findChromium } from '../../scripts/tools/chromium.ts';
import { findCodeServer } from '../../scripts/tools/code-server.ts';
import { runMain } from '../../scripts/tools/process.ts';
import { exitWithSummary, runMocha, type TestCounts } from '../support/run-mocha.ts';
import { runHostTests, runWebTests } from './support/run-host-tests.ts';

/** `web` runs the API tests again, in the web worker host. */
const RUNNERS = {
  api: runHostTests,
  web: runWebTests,
  ui: (files: string[], grep?: string) => runMocha(files, { grep }),
};
type SuiteName = keyof typeof RUNNERS;

/** Test files that need Node's APIs or a desktop extension. */
const NODE_ONLY_FILE = /\.node\.test\.ts$/;

function getSuiteName(argument: string, file: string): SuiteName {
  if (argument === 'web') return argument;
  return basename(dirname(file)) === 'api' ? 'api' : 'ui';
}

function findTestFiles(suiteOrPath: string): string[] {
  if (suiteOrPath === 'web') return findTestFiles('api').filter((file) => !NODE_ONLY_FILE.test(file));
  const path = suiteOrPath in RUNNERS ? join(import.meta.dirname, suiteOrPath) : resolve(suiteOrPath);
  const files = path.endsWith('.test.ts') ? [path].filter(existsSync) : globSync('*.test.ts', { cwd: path }).sort();
  if (files.length === 0) throw new Error(`No test files at ${path}; expected api, web, ui or a .test.ts file.`);
  return files.map((file) => resolve(path, file));
}

runMain(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { grep: { type: 'string' } } });
  const tests = (positionals.length > 0 ? positionals : Object.keys(RUNNERS)).flatMap((argument) =>
    findTestFiles(argument).map((file) => ({ file, suiteName: getSuiteName(argument, file) })),
  );
  // Downloads must not count against a test's timeout.
  findCodeServer();
  findChromium();

  const runs: TestCounts[] = [];
  for (const [suiteName, runTests] of Object.entries(RUNNERS)) {
    const suiteFiles = tests.filter((test) => test.suiteName === suiteName).map(({ file }) => file);
    if (suiteFiles.length > 0) runs.push(await runTests(suiteFiles, values.grep));
  }
  exitWithSummary('editor', runs);
});
