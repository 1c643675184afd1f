import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { launchChromium } from '../../../scripts/tools/chromium.ts';
import { startCodeServer, type DevelopmentPaths } from '../../../scripts/tools/code-server.ts';
import { writeProfile } from '../../../scripts/tools/profile.ts';
import { copyExtension } from '../../../scripts/tools/project.ts';
import type { TestCounts } from '../../support/run-mocha.ts';
import { REPORT_PREFIX, type HostRunConfig } from './host-suite.ts';
import { createSandbox, TEST_SETTINGS, WEB_HOST_SETTINGS, type Sandbox } from './sandbox.ts';
import type { WebRunConfig } from './web-suite.ts';

const RUN_TIMEOUT_MS = 20 * 60_000;
const FIXTURE_LOADERS = { '.parquet': 'base64', '.xlsx': 'base64' } as const;

/** Runs test files inside the extension host: of the desktop VS Code that MINRISK_VSCODE names, or of code-server. */
export async function runHostTests(files: string[], grep?: string): Promise<TestCounts> {
  using sandbox = createSandbox();
  const extension = copyExtension(join(sandbox.root, 'extension'));
  // Inside the extension's directory, the tests get the same `vscode` API object as the extension.
  const outdir = join(extension, 'test');
  await build({
    entryPoints: [join(import.meta.dirname, 'host-suite.ts'), ...files],
    entryNames: '[name]',
    outdir,
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.dirname': JSON.stringify(outdir) },
    bundle: true,
    loader: FIXTURE_LOADERS,
    platform: 'node',
    external: ['vscode'],
    supported: { 'dynamic-import': false },
  });
  const config: HostRunConfig = {
    mochaPath: fileURLToPath(import.meta.resolve('mocha')),
    files: files.map((file) => join(outdir, `${basename(file, '.ts')}.cjs`)),
    grep,
    resultPath: join(sandbox.root, 'result.json'),
  };
  writeFileSync(join(outdir, 'config.json'), JSON.stringify(config));

  const development = { extension, tests: join(outdir, 'host-suite.cjs') };
  if (process.env.MINRISK_VSCODE) {
    await runTests({
      vscodeExecutablePath: process.env.MINRISK_VSCODE,
      extensionDevelopmentPath: development.extension,
      extensionTestsPath: development.tests,
      launchArgs: [sandbox.workspace, ...writeProfile(sandbox.profile, TEST_SETTINGS)],
    });
  } else {
    await runInCodeServer(sandbox, development);
  }
  return readResult(config.resultPath);
}

/** Runs test files and the extension's browser entry inside code-server's web worker host. */
export async function runWebTests(files: string[], grep?: string): Promise<TestCounts> {
  using sandbox = createSandbox();
  const extension = copyExtension(join(sandbox.root, 'extension'));
  const [tests, resultPath] = [join(extension, 'test', 'web-suite.cjs'), join(sandbox.root, 'result.json')];
  const config: WebRunConfig = { grep, reportPrefix: REPORT_PREFIX, resultPath: pathToFileURL(resultPath).pathname };
  const requires = files.map((file) => `require(${JSON.stringify(file)});`).join(' ');
  const contents = `import { runWebSuite } from './web-suite.ts';
    export const run = () => runWebSuite(${JSON.stringify(config)}, () => { ${requires} });`;
  await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    outfile: tests,
    bundle: true,
    loader: FIXTURE_LOADERS,
    platform: 'browser',
    // Mocha's browser build assigns module.exports when it loads, so the suite's exports are assigned last.
    globalName: 'webSuite',
    footer: { js: 'module.exports = webSuite;' },
    external: ['vscode'],
    alias: { 'node:assert/strict': join(import.meta.dirname, 'web-assert.ts') },
  });
  await runInCodeServer(sandbox, { extension, tests }, WEB_HOST_SETTINGS);
  return readResult(resultPath);
}

function readResult(resultPath: string): TestCounts {
  if (!existsSync(resultPath)) throw new Error('The extension host exited before the test run completed.');
  return JSON.parse(readFileSync(resultPath, 'utf8'));
}

async function runInCodeServer(sandbox: Sandbox, development: DevelopmentPaths, hostSettings = {}): Promise<void> {
  const settings = { ...TEST_SETTINGS, ...hostSettings };
  await using server = await startCodeServer({ profile: sandbox.profile, settings, smokeTestDriver: true });
  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: 'en-US' });
  const { promise: exited, resolve, reject } = Promise.withResolvers<number>();
  page.on('crash', () => reject(new Error('The browser crashed.')));
  setTimeout(() => reject(new Error(`The test run exceeded ${RUN_TIMEOUT_MS} ms.`)), RUN_TIMEOUT_MS).unref();
  await page.exposeFunction('codeAutomationLog', (type: string, args: unknown[]) => {
    const text = args.join(' ');
    if (text.startsWith(REPORT_PREFIX) || type === 'error') console.log(text);
  });
  await page.exposeFunction('codeAutomationExit', resolve);
  const [exitCode] = await Promise.all([
    exited,
    page.goto(server.getWorkspaceUrl(sandbox.workspace, development), { timeout: 0 }),
  ]);
  if (exitCode !== 0) throw new Error(`The extension host exited with code ${exitCode}.`);
}
