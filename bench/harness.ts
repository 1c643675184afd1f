import { spawnSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { buildSync, type BuildOptions } from 'esbuild';
import { median } from 'd3-array';
import { memoize } from '../src/common/memoize.ts';

export interface HarnessOptions {
  /** For inputs and compiled programs. It is deleted on exit. */
  readonly directory: string;
  readonly runCount: number;
  readonly seed: number;
  /** Overrides the input sizes of a suite. */
  readonly sizes?: readonly number[];
  /** Selects rows by their title. */
  readonly pattern: RegExp;
  readonly timeoutMs: number;
}

export interface ProcessResult {
  readonly stdout: string;
  /** All threads, from start-up to exit. */
  readonly cpuMs: number;
  readonly wallMs: number;
  /** Peak resident memory. */
  readonly megabytes: number;
}

/** For a program that bundles MinRisk's source. As in `dist`, these options decide how fast its loops are. */
export const PRODUCT_BUILD: BuildOptions = { format: 'cjs', minifySyntax: true };

export class Harness {
  readonly options: HarnessOptions;

  constructor(options: HarnessOptions) {
    this.options = options;
  }

  /** Bundles a program, given relative to this directory, so that type stripping is not measured. */
  readonly compile = memoize(
    (path: string, options: BuildOptions = {}): string => {
      const outfile = join(
        this.options.directory,
        `${basename(path, '.ts')}.${options.format === 'cjs' ? 'cjs' : 'mjs'}`,
      );
      const entryPoints = [join(import.meta.dirname, path)];
      buildSync({
        entryPoints,
        outfile,
        bundle: true,
        format: 'esm',
        platform: 'node',
        mainFields: ['module', 'main'],
        ...options,
      });
      return outfile;
    },
    { capacity: Infinity },
  );

  /** Runs Node with `args`. Throws if it fails or exceeds the timeout. */
  measureProcess(args: readonly string[]): ProcessResult {
    const preload = this.compile('usage.ts', { format: 'cjs' });
    const startTime = performance.now();
    const { error, status, output } = spawnSync(process.execPath, ['--require', preload, ...args], {
      // With extra certificates, Node initializes TLS at each start.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, POLARS_MAX_THREADS: '1' },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      timeout: this.options.timeoutMs,
      killSignal: 'SIGKILL',
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    const wallMs = performance.now() - startTime;
    if (status !== 0) throw error ?? new Error(output[2]!.trim());
    return { stdout: output[1]!, wallMs, ...JSON.parse(output[3]!) };
  }

  /** The medians over interleaved runs, so that a change in load affects all alike. The first round is discarded. */
  compareProcesses(commands: readonly (readonly string[])[], runCount = this.options.runCount): ProcessResult[] {
    const [firstRound, ...rounds] = Array.from({ length: runCount + 1 }, () =>
      commands.map((args) => this.measureProcess(args)),
    );
    return firstRound.map(({ stdout }, index) => {
      const [cpuMs, wallMs, megabytes] = (['cpuMs', 'wallMs', 'megabytes'] as const).map((key) =>
        median(rounds, (round) => round[index][key])!,
      );
      return { stdout, cpuMs, wallMs, megabytes };
    });
  }
}

export function formatDuration(milliseconds: number): string {
  return milliseconds >= 1000
    ? `${(milliseconds / 1000).toFixed(2)} s`
    : `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

export function formatMegabytes(megabytes: number): string {
  return `${megabytes.toFixed(0)} MB`;
}

export function formatRatio(ratio: number): string {
  return `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`;
}

/** Prints a Markdown table with padded columns. */
export function printTable(title: string, header: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = header.map((name, index) => Math.max(3, name.length, ...rows.map((row) => row[index]?.length ?? 0)));
  const formatRow = (cells: readonly string[]): string =>
    `| ${widths.map((width, index) => (cells[index] ?? '').padEnd(width)).join(' | ')} |`;
  console.log(
    ['', title, '', ...[header, widths.map((width) => '-'.repeat(width)), ...rows].map(formatRow)].join('\n'),
  );
}

/** Throws unless MinRisk's result is within a relative `tolerance` of the peer's. */
export function assertAgreement(label: string, actual: number, expected: number, tolerance: number): void {
  if (Math.abs(actual - expected) <= tolerance * Math.abs(expected)) return;
  throw new Error(`The results differ for ${label}: ${actual} from MinRisk, ${expected} from the peer.`);
}
