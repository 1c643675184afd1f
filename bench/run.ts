// npm run bench -- [SUITE]... [--runs N] [--seed N] [--sizes 100,1e5] [--grep PATTERN] [--timeout SECONDS]
import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runMain } from '../scripts/tools/process.ts';
import { Harness } from './harness.ts';
import { benchmarkFeatures, benchmarkMatrix, benchmarkSweep } from './matrix.ts';
import { benchmarkArrays } from './peers/arrays.ts';
import { benchmarkCsv, benchmarkGroups } from './peers/files.ts';
import { benchmarkFit } from './peers/fit.ts';
import { benchmarkUpdates } from './updates.ts';

const SUITES: Record<string, (harness: Harness) => void | Promise<void>> = {
  csv: benchmarkCsv,
  groups: benchmarkGroups,
  arrays: benchmarkArrays,
  fit: benchmarkFit,
  updates: benchmarkUpdates,
  features: benchmarkFeatures,
  matrix: benchmarkMatrix,
  sweep: benchmarkSweep,
  editor: async (harness) => (await import('./editor/editor.ts')).benchmarkEditor(harness),
};

const DEFAULT_SUITES = ['csv', 'groups', 'arrays', 'fit', 'updates'];

runMain(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: 'string', default: '5' },
      // A new seed for each run keeps code from being tuned to one input.
      seed: { type: 'string', default: `${randomInt(1, 1e6)}` },
      sizes: { type: 'string' },
      grep: { type: 'string', default: '' },
      timeout: { type: 'string', default: '60' },
    },
  });
  const unknownName = positionals.find((name) => !Object.hasOwn(SUITES, name));
  if (unknownName)
    throw new Error(`There is no suite "${unknownName}". Choose from ${Object.keys(SUITES).join(', ')}.`);

  console.log(
    `${cpus()[0]?.model} (${process.arch}), ${cpus().length} cores, ${process.platform}, Node ${process.version}, seed ${values.seed}.`,
  );
  const directory = mkdtempSync(join(tmpdir(), 'minrisk-bench-'));
  process.on('exit', () => rmSync(directory, { recursive: true, force: true }));
  process.on('SIGINT', () => process.exit(130));
  const harness = new Harness({
    directory,
    runCount: Number(values.runs),
    seed: Number(values.seed),
    sizes: values.sizes?.split(',').map(Number),
    pattern: new RegExp(values.grep),
    timeoutMs: 1000 * Number(values.timeout),
  });
  for (const name of positionals.length > 0 ? positionals : DEFAULT_SUITES) await SUITES[name](harness);
});
