import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { median } from 'd3-array';
import { DIST_DIRECTORY } from '../scripts/tools/project.ts';
import { PRODUCT_BUILD, type Harness, type ProcessResult } from './harness.ts';
import { getInputFile, type InputSpec } from './inputs.ts';

/** `{call}` in a string stands for the index of the call, so that repeated calls miss the caches. */
export interface WorkloadOptions {
  readonly loss?: string;
  readonly column?: string;
  readonly weights?: string;
  readonly where?: string;
  readonly by?: string;
  readonly predictor?: readonly string[];
  readonly interval?: number;
  readonly distribution?: string;
}

/** One request that every host can run. Without a `format`, the library is given an array. */
export interface Workload extends InputSpec {
  readonly operation: 'stats' | 'minimize' | 'descend' | 'diff' | 'fit' | 'compare';
  readonly options?: WorkloadOptions;
  /** Whether the file is read before timing starts. */
  readonly isPreloaded?: boolean;
}

export type Host = 'library' | 'worker' | 'CLI';

/** The input of `call.ts`. */
export interface CallTask extends Workload {
  readonly host: Exclude<Host, 'CLI'>;
  readonly size: number;
  readonly seed: number;
  readonly paths: readonly string[];
  readonly callCount: number;
  readonly simulation: ReturnType<typeof planSimulation>;
  readonly libraryUrl: string;
}

export interface CallTimings<Result> {
  /** Of the first call, where it is small. */
  readonly result: Result;
  /** The CPU time of each call, over all threads. */
  readonly timesMs: readonly number[];
}

export const CLI_PATH = join(DIST_DIRECTORY, 'cli.js');

export function formatWorkload({ operation, options = {}, format, shape, groupCount }: Workload): string {
  const { loss, ...rest } = options;
  const flags = Object.entries(rest).map(([name, value]) => `${name} ${value}`);
  return [operation, loss, ...flags, format, shape, groupCount && `${groupCount} groups`].filter(Boolean).join(' · ');
}

/** A simulation with about `drawCount` draws in all. */
function planSimulation(drawCount: number) {
  const size = Math.ceil(Math.sqrt(drawCount / 10));
  return {
    size,
    trials: Math.ceil(drawCount / size),
    target: 'median',
    estimators: ['mean', 'median', '(min + max) / 2'],
  };
}

function getInputFiles(harness: Harness, workload: Workload, size: number): string[] {
  const { seed } = harness.options;
  const seeds = workload.options?.distribution ? [] : workload.operation === 'diff' ? [seed, seed + 1] : [seed];
  return seeds.map((fileSeed) => getInputFile(harness, workload, size, fileSeed));
}

export function getCliArguments(harness: Harness, workload: Workload, size: number): string[] {
  const { estimators: estimator, ...simulation } = planSimulation(size);
  const options = { ...workload.options, ...(workload.operation === 'compare' && { estimator, ...simulation }) };
  const flags = Object.entries(options).flatMap(([name, values]) =>
    [values].flat().map((value) => `--${name}=${value}`),
  );
  return [CLI_PATH, workload.operation, ...getInputFiles(harness, workload, size), ...flags, '--json'];
}

/** Makes `callCount` calls in a new process. */
export function measureCalls<Result>(
  harness: Harness,
  host: CallTask['host'],
  workload: Workload,
  size: number,
  callCount = 1,
): CallTimings<Result> & ProcessResult {
  const task: CallTask = {
    ...workload,
    host,
    size,
    callCount,
    seed: harness.options.seed,
    paths: host === 'worker' || workload.format ? getInputFiles(harness, workload, size) : [],
    simulation: planSimulation(size),
    libraryUrl: pathToFileURL(join(DIST_DIRECTORY, 'index.cjs')).href,
  };
  const usage = harness.measureProcess([harness.compile('call.ts', PRODUCT_BUILD), JSON.stringify(task)]);
  return { ...usage, ...JSON.parse(usage.stdout) };
}

/** The first call, which includes compilation, and the median of the later half. */
export function getFirstAndWarmTimes({ timesMs }: CallTimings<unknown>): [firstMs: number, warmMs: number] {
  return [timesMs[0], median(timesMs.slice(timesMs.length >> 1))!];
}
