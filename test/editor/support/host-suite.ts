import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';

/** Distinguishes the reporter's lines from VS Code's own log. */
export const REPORT_PREFIX = '│';

export interface HostRunConfig {
  readonly mochaPath: string;
  readonly files: string[];
  readonly grep?: string;
  /** Receives the test counts. A crashed host exits with code 0, so only this file proves that the run completed. */
  readonly resultPath: string;
}

/** Called by VS Code inside the extension host. */
export async function run(): Promise<void> {
  const config: HostRunConfig = JSON.parse(readFileSync(join(import.meta.dirname, 'config.json'), 'utf8'));
  const { default: Mocha } = await import(config.mochaPath);
  // The extension host forwards console calls, but not stdout.
  Mocha.reporters.Base.consoleLog = (...parts: unknown[]) =>
    console.log(format(...parts).replace(/^/gm, REPORT_PREFIX));
  const mocha = new Mocha({ timeout: 120_000, reporter: 'spec', color: false, grep: config.grep });
  for (const file of config.files) mocha.addFile(file);
  const { passes, failures, pending } = await new Promise<Mocha.Stats>((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  writeFileSync(config.resultPath, JSON.stringify({ passes, failures, pending }));
}
