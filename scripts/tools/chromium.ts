import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, type Browser } from 'playwright-core';
import which from 'which';
import { runProgram } from './process.ts';

const EXECUTABLE_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'msedge'];

const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Returns the executable in MINRISK_CHROMIUM or on the PATH, and installs Chromium if there is none. */
export function findChromium(): string {
  const existingPath = process.env.MINRISK_CHROMIUM ?? findInstalledChromium();
  if (existingPath) return existingPath;
  console.error('Installing Chromium. This happens once.');
  try {
    installChromium();
  } catch (error) {
    console.error((error as Error).message);
  }
  const installedPath = findInstalledChromium();
  if (installedPath) return installedPath;
  throw new Error('Chromium could not be installed. Install Chromium or Chrome, or set MINRISK_CHROMIUM to its path.');
}

/** Launches a headless browser that resolves only the loopback address. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: OFFLINE_FLAGS });
}

function findInstalledChromium(): string | undefined {
  const pathCandidates = EXECUTABLE_NAMES.map((name) => which.sync(name, { nothrow: true }) ?? '');
  return [...pathCandidates, chromium.executablePath()].find(existsSync);
}

function installChromium(): void {
  // Ubuntu's package is only a stub for a snap, so Ubuntu uses Playwright's build, as other systems do.
  const isDebian = existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
  if (isDebian && process.getuid?.() === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    runProgram('apt-get', ['update'], { env });
    runProgram('apt-get', ['install', '--yes', 'chromium'], { env });
  } else {
    const playwrightCli = join(dirname(fileURLToPath(import.meta.resolve('playwright-core/package.json'))), 'cli.js');
    runProgram(process.execPath, [playwrightCli, 'install', '--no-shell', 'chromium'], { stdio: 'inherit' });
  }
}
