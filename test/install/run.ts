// npm run test:install -- [vsix | npm]: installs and tests the distributable packages outside the checkout.
import { join } from 'node:path';
import { runMain } from '../../scripts/tools/process.ts';
import { exitWithSummary, runMocha } from '../support/run-mocha.ts';

runMain(async () => {
  const suiteNames = process.argv.length > 2 ? process.argv.slice(2) : ['vsix', 'npm'];
  const files = suiteNames.map((name) => join(import.meta.dirname, `${name}.test.ts`));
  exitWithSummary('install', [await runMocha(files, { timeout: 900_000 })]);
});
