import assert from 'node:assert/strict';
import { mkdirSync, mkdtempDisposableSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { PROJECT_DIRECTORY } from '../../scripts/tools/project.ts';
import { runProgram } from '../../scripts/tools/process.ts';
import { BINARY_FILES } from './binary-files.ts';

const PACKAGE_SOURCES = {
  'npm pack': (directory: string) => {
    runProgram('npm', ['pack', '--pack-destination', directory], { cwd: PROJECT_DIRECTORY });
    return join(directory, `minrisk-${manifest.version}.tgz`);
  },
  'a git URL': () => `git+${pathToFileURL(PROJECT_DIRECTORY)}`,
};

const TYPED_CONSUMER_SOURCE = `
import { minimize, summarize, Refusal, type MinimumReport } from 'minrisk';
const report: MinimumReport = minimize(new Float32Array([1, 2]), 'huber', { weights: [1, 3] });
export const statistics: (number | null)[] = [report.minimizer, summarize([1, null]).mean];
export const blame = (error: unknown) => error instanceof Refusal && error.blame === 'data';
// @ts-expect-error A loss is a string.
minimize([1], 2);
`;

for (const [name, getPackageSpec] of Object.entries(PACKAGE_SOURCES)) {
  describe(`MinRisk installed from ${name}`, () => {
    let root: ReturnType<typeof mkdtempDisposableSync>;
    let cwd: string;
    const runNode = (...args: string[]) => runProgram(process.execPath, args, { cwd }).trim();
    const runCli = (...args: string[]) => runProgram(join(cwd, 'node_modules', '.bin', 'minrisk'), args, { cwd });

    before(() => {
      root = mkdtempDisposableSync(join(tmpdir(), 'minrisk-'));
      cwd = join(root.path, 'a project');
      mkdirSync(cwd);
      writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
      runProgram('npm', ['install', '--no-audit', '--no-fund', getPackageSpec(root.path)], { cwd });
    });
    after(() => root.remove());

    it('contains the CLI, the library and their documentation, and has no dependencies', () => {
      const listInstalledEntries = (...path: string[]) =>
        readdirSync(join(cwd, 'node_modules', ...path))
          .filter((name) => name[0] !== '.')
          .sort();
      assert.deepEqual(listInstalledEntries(), ['minrisk']);
      assert.deepEqual(listInstalledEntries('minrisk'), [
        'CHANGELOG.md',
        'LICENSE',
        'README.md',
        'dist',
        'package.json',
      ]);
      assert.deepEqual(listInstalledEntries('minrisk', 'dist'), [
        'THIRD-PARTY-NOTICES.txt',
        'cli-main.js',
        'cli-main.js.cache',
        'cli.js',
        'index.cjs',
        'types',
      ]);
    });

    it('runs the CLI', () => {
      writeFileSync(join(cwd, 'values.txt'), '1 2 9');
      assert.equal(runCli('--version').trim(), manifest.version);
      assert.equal(JSON.parse(runCli('minimize', 'values.txt', '--loss', 'squared', '--json')).minimizer, 4);
    });

    for (const { name, path, mean } of BINARY_FILES) {
      it(`reads ${name} in the CLI and in the library`, () => {
        assert.equal(JSON.parse(runCli('stats', path, '--column', 'ms', '--json')).columns[0].mean, mean);
        const script = `import { readFileSync } from 'node:fs';
          import { readTable, summarize } from 'minrisk';
          const table = await readTable(readFileSync(${JSON.stringify(path)}));
          console.log(summarize(table, { column: 'ms' }).columns[0].mean);`;
        assert.equal(runNode('--input-type=module', '-e', script), String(mean));
      });
    }

    it('loads by require', () => {
      assert.equal(runNode('-p', "require('minrisk').minimize([1, 2, 9], 'absolute').minimizer"), '2');
    });

    it('loads by import, with named exports', () => {
      const script = "import { summarize } from 'minrisk'; console.log(summarize([1, 2, 9]).mean)";
      assert.equal(runNode('--input-type=module', '-e', script), '4');
    });

    it('has type declarations for ES modules and CommonJS', () => {
      const files = ['use.mts', 'use.cts'];
      for (const file of files) writeFileSync(join(cwd, file), TYPED_CONSUMER_SOURCE);
      const options = ['--noEmit', '--strict', '--module', 'nodenext', '--lib', 'es2022'];
      assert.equal(runNode(fileURLToPath(import.meta.resolve('typescript/lib/tsc.js')), ...options, ...files), '');
    });
  });
}
