import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { spawn } from 'cross-spawn';
import killTree from 'tree-kill';
import { getCacheDirectory, installPackages } from './cache.ts';
import { writeProfile } from './profile.ts';
import { runProgram } from './process.ts';

const CODE_SERVER_VERSION = '4.151.0';

export interface CodeServerOptions {
  /** The directory for this server's settings, extensions and state. */
  readonly profile: string;
  readonly settings: Record<string, unknown>;
  /** If omitted, authentication is disabled. */
  readonly password?: string;
  /** Defaults to an ephemeral port. */
  readonly port?: string;
  /** The workspace that `origin` opens. */
  readonly directory?: string;
  readonly vsix?: string;
  /** Whether Workspace Trust is enabled. */
  readonly workspaceTrust?: boolean;
  /** Required for `DevelopmentPaths` to take effect. It also suppresses notification toasts. */
  readonly smokeTestDriver?: boolean;
}

export interface DevelopmentPaths {
  /** The directory of the extension under development. */
  readonly extension?: string;
  /** The module whose `run` export executes the tests in the extension host. */
  readonly tests?: string;
}

export interface CodeServer extends AsyncDisposable {
  readonly origin: string;
  /** Resolves when the server process exits. */
  readonly exited: Promise<unknown>;
  /** Returns the URL that opens `directory` as the workspace, and loads the `development` paths. */
  getWorkspaceUrl(directory: string, development?: DevelopmentPaths): string;
}

/** Returns the command line of MINRISK_CODE_SERVER, or of a code-server that is installed in the cache on first use. */
export function findCodeServer(): string[] {
  if (process.env.MINRISK_CODE_SERVER) return [process.env.MINRISK_CODE_SERVER];
  const directory = getCacheDirectory(
    `code-server-${CODE_SERVER_VERSION}-node-${process.versions.modules}`,
    installCodeServer,
  );
  return [process.execPath, join(directory, 'node_modules', 'code-server', 'out', 'node', 'entry.js')];
}

/** code-server's install script needs a POSIX shell and downloads binaries, so this builds only the required addons. */
function installCodeServer(directory: string): void {
  installPackages(directory, [`code-server@${CODE_SERVER_VERSION}`]);
  const vscodeDirectory = join(directory, 'node_modules', 'code-server', 'lib', 'vscode');
  for (const cwd of [vscodeDirectory, join(vscodeDirectory, 'extensions')]) {
    runProgram('npm', ['install', '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd });
  }
  runProgram('npm', ['rebuild', 'argon2'], {
    cwd: directory,
    env: { ...process.env, npm_config_build_from_source: 'true' },
  });
  runProgram('npm', ['rebuild', '@vscode/spdlog', '@vscode/native-watchdog'], { cwd: vscodeDirectory });
}

/** Starts code-server on the loopback address. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const [program, ...command] = [...findCodeServer(), ...prepareProfile(options)];
  // In a VS Code terminal, these variables would forward the command to that instance.
  const inheritedVariables = Object.entries(process.env).filter(
    ([name]) => !/^(VSCODE_|CODE_SERVER_|PORT$|(HASHED_)?PASSWORD$)/.test(name),
  );
  // A code-server from conda-forge needs the newer Node that was installed beside it.
  const PATH = [dirname(program), process.env.PATH].join(delimiter);
  const env = { ...Object.fromEntries(inheritedVariables), PATH, EXTENSIONS_GALLERY: '{}' };
  if (options.vsix) runProgram(program, [...command, '--install-extension', options.vsix], { env });

  const flags = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  if (options.smokeTestDriver) flags.push('--vscode-option', 'enable-smoke-test-driver');
  if (!options.workspaceTrust) flags.push('--disable-workspace-trust');
  flags.push('--session-socket', join(options.profile, 'session.sock'));
  if (options.directory) flags.push(options.directory);
  const server = spawn(program, [...command, ...flags], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const killServer = (): boolean => server.kill();
  process.once('exit', killServer);
  const exited = once(server, 'exit');

  let log = '';
  const host = await new Promise<string>((resolve, reject) => {
    const handleOutput = (chunk: Buffer): void => {
      log += chunk;
      const match = /listening on http:\/\/([\d.:]+)\//.exec(log);
      if (match) resolve(match[1]);
    };
    server.stdout?.on('data', handleOutput);
    server.stderr?.on('data', handleOutput);
    exited.then(() => reject(new Error(`code-server exited before listening.\n${log}`)), reject);
  });

  return {
    origin: `http://${host}/`,
    exited: exited,
    getWorkspaceUrl: (directory, development = {}) => createWorkspaceUrl(host, directory, development),
    async [Symbol.asyncDispose]() {
      process.off('exit', killServer);
      if (server.exitCode !== null || server.signalCode !== null) return;
      // Some installations start through a shell script, which does not forward signals.
      await new Promise((resolve) => killTree(server.pid!, 'SIGKILL', resolve));
      await exited;
    },
  };
}

function prepareProfile({ profile, settings, password, port = '0' }: CodeServerOptions): string[] {
  const profileArguments = writeProfile(profile, { ...settings, 'telemetry.telemetryLevel': 'off' });
  const config = join(profile, 'config.yaml');
  const authentication = password ? { auth: 'password', password } : { auth: 'none' };
  writeFileSync(config, JSON.stringify({ 'bind-addr': `127.0.0.1:${port}`, ...authentication }), { mode: 0o600 });
  return ['--config', config, ...profileArguments];
}

function createWorkspaceUrl(host: string, directory: string, development: DevelopmentPaths): string {
  const toRemoteUri = (path?: string): string | undefined =>
    path && `vscode-remote://${host}${pathToFileURL(path).pathname}`;
  const payload = Object.entries({
    extensionDevelopmentPath: toRemoteUri(development.extension),
    extensionTestsPath: toRemoteUri(development.tests),
    skipWelcome: 'true',
  }).filter(([, value]) => value);
  const query = { folder: decodeURIComponent(pathToFileURL(directory).pathname), payload: JSON.stringify(payload) };
  return `http://${host}/?${new URLSearchParams(query)}`;
}
