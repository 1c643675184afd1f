// npm run build -- [extension | worker | web-extension | web-worker | webview | launcher | cli | library]...
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { writeNotices } from './build-steps/notices.ts';
import { DIST_DIRECTORY, PROJECT_DIRECTORY } from './tools/project.ts';
import { runMain, runProgram } from './tools/process.ts';

const isDebugBuild = process.argv.includes('--debug');

const shared: BuildOptions = {
  absWorkingDir: PROJECT_DIRECTORY,
  outdir: DIST_DIRECTORY,
  bundle: true,
  // With its constants inlined, a debug build is as fast as a release.
  minifySyntax: true,
  minify: !isDebugBuild,
  sourcemap: isDebugBuild,
  legalComments: 'none',
  // The package's exports lead to a CommonJS build, from which no unused class can be dropped.
  alias: { 'ml-matrix': './node_modules/ml-matrix/src/index.js' },
  logLevel: 'warning',
};
const node: BuildOptions = {
  ...shared,
  platform: 'node',
  target: 'node26',
  // V8 treats a bundle's functions and tables as constants inside a function, but not at the top of an ES module.
  format: 'cjs',
  // Some packages' `main` is a UMD module, which cannot be bundled.
  mainFields: ['module', 'main'],
};
// VS Code has its own Node.
const editorNode: BuildOptions = { ...node, target: 'node24', outExtension: { '.js': '.cjs' } };
const browser: BuildOptions = { ...shared, platform: 'browser', target: 'chrome140' };
const extensionEntry: BuildOptions = {
  entryPoints: { extension: 'src/extension/main.ts' },
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  external: ['vscode'],
};

const targets: Record<string, BuildOptions> = {
  extension: { ...editorNode, ...extensionEntry },
  worker: { ...editorNode, entryPoints: { worker: 'src/worker/main.ts' } },
  'web-extension': { ...browser, ...extensionEntry, outdir: join(DIST_DIRECTORY, 'web') },
  'web-worker': { ...browser, entryPoints: { 'web/worker': 'src/worker/main.ts' } },
  webview: { ...browser, entryPoints: { webview: 'src/webview/main.ts' } },
  launcher: { ...node, format: 'esm', entryPoints: { cli: 'src/cli/launcher.ts' } },
  cli: {
    ...node,
    entryPoints: { 'cli-main': 'src/cli/main.ts' },
    // The launcher calls this function.
    banner: { js: '(function (require) {' },
    footer: { js: '})' },
  },
  library: { ...node, outExtension: { '.js': '.cjs' }, entryPoints: { index: 'src/library/index.ts' } },
};

runMain(async () => {
  const requestedNames = process.argv.slice(2).filter((argument) => argument !== '--debug');
  const unknown = requestedNames.find((name) => !(name in targets));
  if (unknown) throw new Error(`There is no target "${unknown}". Choose from ${Object.keys(targets).join(', ')}.`);
  const isFull = requestedNames.length === 0;
  const selectedNames = isFull ? Object.keys(targets) : requestedNames;

  if (isFull) rmSync(DIST_DIRECTORY, { recursive: true, force: true });
  const results = await Promise.all(selectedNames.map((name) => build({ ...targets[name], metafile: true })));
  if (isFull) writeNotices(results.map(({ metafile }) => metafile));
  if (selectedNames.includes('cli'))
    runProgram(process.execPath, [join(import.meta.dirname, 'build-steps', 'code-cache.ts')]);
  if (selectedNames.includes('library')) {
    // The compiler takes a second to load, which the other targets need not wait for.
    const { writeTypes } = await import('./build-steps/types.ts');
    writeTypes(join(PROJECT_DIRECTORY, 'src', 'library', 'index.ts'));
  }
});
