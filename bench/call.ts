// Runs the task in its first argument through the library or the editor's worker code, and prints the timings.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type * as Library from '../src/library/index.ts';
import { ignoreProgress } from '../src/common/progress.ts';
import { readTableFile } from '../src/platform/node/read.ts';
import { PanelReporter } from '../src/presentation/panel/reporter.ts';
import { DEFAULT_SETTINGS, type PanelSettings, type ViewId } from '../src/presentation/panel/settings.ts';
import { packReport } from '../src/presentation/panel/serialization.ts';
import { generateValues } from './shapes.ts';
import type { CallTask, WorkloadOptions } from './workload.ts';

type Call = (options: WorkloadOptions) => Promise<unknown>;

// Node's default output would include a line of the minified library.
process.on('uncaughtException', (error) => {
  console.error(String(error));
  process.exit(1);
});

const task: CallTask = JSON.parse(process.argv[2]);
const { operation, paths, simulation } = task;

/** Reads on every call, unless the task is preloaded. */
async function createLoader<T>(load: () => Promise<T>, isPreloaded = task.isPreloaded): Promise<() => T | Promise<T>> {
  const loaded = isPreloaded ? await load() : undefined;
  return () => loaded ?? load();
}

async function createLibraryCall(): Promise<Call> {
  const library: typeof Library = await import(task.libraryUrl);
  const generate = (seed: number): Float64Array => generateValues(task.shape ?? 'lognormal', task.size, seed);
  const values = paths.length > 0 || task.options?.distribution ? undefined : generate(task.seed);
  const candidate = operation === 'diff' ? generate(task.seed + 1) : undefined;
  const bytes = paths.length > 0 ? readFileSync(paths[0]) : undefined;
  const getTable = await createLoader(async () => bytes && library.readTable(bytes, { fileName: basename(paths[0]) }));
  return async ({ loss, distribution, ...options }) => {
    const data = (values ?? distribution ?? (await getTable())) as Library.Table;
    switch (operation) {
      case 'stats':
        return library.summarize(data, options);
      case 'minimize':
        return library.minimize(data, loss!, options);
      case 'descend':
        return library.descend(data, loss!, options);
      case 'diff':
        return library.diff(values!, candidate!, loss);
      case 'fit':
        return library.fit(data, loss, options);
      case 'compare':
        return library.compare({ distribution: distribution!, loss: loss!, ...simulation });
    }
  };
}

function selectView({ distribution, by }: WorkloadOptions): ViewId {
  if (operation === 'fit') return 'fit';
  if (distribution) return operation === 'compare' ? 'estimators' : 'distribution';
  return operation === 'diff' || by ? 'compare' : 'center';
}

function createSettings(options: WorkloadOptions): PanelSettings {
  const { loss = 'squared', column, weights, where = '', by, predictor = [], interval, distribution = '' } = options;
  const defaults = DEFAULT_SETTINGS;
  const section = operation === 'descend' ? 'descent' : 'summary';
  return {
    ...defaults,
    view: selectView(options),
    data: { column, weights, filter: where },
    shared: { loss },
    interval: { ...defaults.interval, isEnabled: interval !== undefined },
    center: { ...defaults.center, section },
    compare: { ...defaults.compare, groupBy: by ? [by] : [], against: operation === 'diff' ? 'source' : 'none' },
    fit: { ...defaults.fit, predictors: predictor },
    distribution: { ...defaults.distribution, distribution, section },
    estimators: {
      ...simulation,
      loss,
      distribution,
      size: `${simulation.size}`,
      trials: `${simulation.trials}`,
      seed: '',
    },
  };
}

async function createWorkerCall(): Promise<Call> {
  const reporter = new PanelReporter(ignoreProgress);
  const readInput = async (path: string) => ({ label: path, table: { value: await readTableFile(path) } });
  // Reading is timed only for a workload that names a format.
  const getInputs = await createLoader(() => Promise.all(paths.map(readInput)), task.isPreloaded ?? !task.format);
  return async (options) => {
    const [primary, secondary] = await getInputs();
    const report = reporter.createReport({ primary, secondary }, createSettings(options));
    if (report.errors.length > 0 || !report.result)
      throw new Error(`There is no result: ${JSON.stringify(report.errors)}`);
    packReport(report);
  };
}

async function measureCalls(): Promise<void> {
  const call = await (task.host === 'library' ? createLibraryCall() : createWorkerCall());
  const timesMs: number[] = [];
  let result: unknown;
  for (let index = 0; index < task.callCount; index++) {
    const options: WorkloadOptions = JSON.parse(JSON.stringify(task.options ?? {}).replaceAll('{call}', `${index}`));
    const start = process.cpuUsage();
    const output = await call(options);
    const { user, system } = process.cpuUsage(start);
    timesMs.push((user + system) / 1000);
    if (operation === 'minimize' && !options.by) result ??= output;
  }
  console.log(JSON.stringify({ result, timesMs }));
}

void measureCalls();
