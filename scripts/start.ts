// npm start -- [--browser] [--port N]: opens VS Code with the extension and a copy of the samples.
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import which from 'which';
import { startCodeServer } from './tools/code-server.ts';
import { copyExtension, PROJECT_DIRECTORY, SAMPLES_DIRECTORY } from './tools/project.ts';
import { runMain, runProgram } from './tools/process.ts';

const USAGE_HINT = 'Open commute.py or latency.csv, then click the summary above the numbers.';

function findDesktopExecutable(): string | undefined {
  if (process.env.MINRISK_VSCODE) return process.env.MINRISK_VSCODE;
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  const pathCandidates = ['code', 'code-insiders', 'codium'].map((name) => which.sync(name, { nothrow: true }) ?? '');
  const macExecutable = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  // The `code` of a remote terminal only forwards to its window, and ignores --extensionDevelopmentPath.
  return [...pathCandidates, macExecutable].find((path) => existsSync(path) && !path.includes('remote-cli'));
}

function openDesktop(executable: string, workspace: string): void {
  runProgram(executable, [`--extensionDevelopmentPath=${PROJECT_DIRECTORY}`, workspace, join(workspace, 'commute.py')]);
  console.log(`MinRisk is opening in VS Code. ${USAGE_HINT}`);
}

async function serveWorkspace(workspace: string, port?: string): Promise<void> {
  using profile = mkdtempDisposableSync(join(tmpdir(), 'minrisk-'));
  copyExtension(join(profile.path, 'extensions', 'minrisk'));
  const password = randomBytes(12).toString('hex');
  const settings = { 'chat.disableAIFeatures': true, 'workbench.startupEditor': 'none' };
  await using server = await startCodeServer({ profile: profile.path, settings, password, port, directory: workspace });
  // npm repeats a signal that the terminal has already sent, and a second one must not interrupt the cleanup.
  const signaled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  console.log(`MinRisk is running in VS Code for the browser.

  Address   ${server.origin}
  Password  ${password}

${USAGE_HINT} Ctrl+C stops the server.`);
  await Promise.race([signaled, server.exited]);
}

runMain(async () => {
  const { values } = parseArgs({ options: { browser: { type: 'boolean' }, port: { type: 'string' } } });
  const workspace = join(PROJECT_DIRECTORY, '.cache', 'samples');
  // `force: false` preserves edits from an earlier run.
  cpSync(SAMPLES_DIRECTORY, workspace, { recursive: true, force: false });
  const executable = values.browser || values.port ? undefined : findDesktopExecutable();
  if (executable) openDesktop(executable, workspace);
  else await serveWorkspace(workspace, values.port);
});
