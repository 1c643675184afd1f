import { formatCount } from '../src/common/messages.ts';
import { DISTRIBUTION_CATALOG } from '../src/core/distributions/catalog.ts';
import { formatDistribution } from '../src/core/distributions/parse.ts';
import { LOSS_CATALOG } from '../src/core/losses/catalog.ts';
import { formatDuration, formatMegabytes, printTable, type Harness, type ProcessResult } from './harness.ts';
import { BINARY_FORMATS, TEXT_FORMATS, type InputSpec } from './inputs.ts';
import { SHAPES, type ShapeName } from './shapes.ts';
import {
  formatWorkload,
  getCliArguments,
  measureCalls,
  type Host,
  type Workload,
  type WorkloadOptions,
} from './workload.ts';

const HOSTS: readonly Host[] = ['library', 'worker', 'CLI'];
const MAX_XLSX_ROW_COUNT = 1_048_575;

const FORMULAS = [
  '(3y - 4h)^2',
  'min((y-h)^2, 9)',
  'abs(y-h)^1.5',
  '1 - e^(-abs(y-h))',
  'h <= y ? y - h : inf',
  'h - y log(h)',
];
const COMMON_LOSSES = ['squared', 'absolute', 'huber', 'ucsd', 'tukey'];

/** The catalog's losses, with a value for each parameter that has no default from the data. */
const NAMED_LOSSES = LOSS_CATALOG.map(({ name, parameters }) => {
  const examples: Record<string, number> = { share: 0.9, exponent: 1.5 };
  const values = parameters.flatMap(({ name, kind }, index) =>
    kind === 'scale' ? [] : `${name}=${examples[kind] ?? 1 + index}`,
  );
  return values.length > 0 ? `${name}(${values.join(', ')})` : name;
});

const createMinimization = (options: WorkloadOptions, input: InputSpec = {}): Workload => ({
  operation: 'minimize',
  options,
  ...input,
});

const FEATURE_WORKLOADS: readonly Workload[] = [
  { operation: 'stats', format: 'requests', options: { column: 'ms', where: 'status == 200' } },
  { operation: 'stats', format: 'requests', options: { column: 'ms', by: 'route' } },
  createMinimization({ loss: 'p99', column: 'ms', by: 'route', interval: 0.95 }, { format: 'requests' }),
  ...['absolute', 'squared', 'huber'].map((loss): Workload => ({ operation: 'diff', options: { loss } })),
  ...['squared', 'absolute', 'huber'].map((loss): Workload => ({
    operation: 'fit',
    format: 'requests',
    options: { loss, column: 'ms', predictor: ['bytes', 'depth'] },
  })),
  ...Object.keys(BINARY_FORMATS).map(
    (format) => ({ operation: 'stats', format, options: { column: 'ms' } }) as Workload,
  ),
];

const OTHER_WORKLOADS: readonly Workload[] = [
  ...[...NAMED_LOSSES.filter((loss) => loss !== 'cross_entropy'), ...FORMULAS].map((loss) =>
    createMinimization({ loss }),
  ),
  ...COMMON_LOSSES.flatMap((loss): Workload[] => [
    createMinimization({ loss, column: 'ms', weights: 'count' }, { format: 'weighted' }),
    createMinimization({ loss, interval: 0.95 }),
    { operation: 'descend', options: { loss } },
  ]),
  ...(Object.keys(SHAPES) as ShapeName[]).flatMap((shape): Workload[] => [
    { operation: 'stats', shape },
    ...['huber', 'ucsd', FORMULAS[2]].map((loss) => createMinimization({ loss }, { shape })),
  ]),
  ...Object.keys(TEXT_FORMATS).map((format) => ({ operation: 'stats', format }) as Workload),
  ...DISTRIBUTION_CATALOG.flatMap((declaration): Workload[] => {
    const distribution = formatDistribution(declaration);
    return [
      ...['huber', 'ucsd', FORMULAS[1], 'round(abs(y-h))'].map((loss) => createMinimization({ loss, distribution })),
      { operation: 'compare', options: { loss: 'absolute', distribution } },
    ];
  }),
];

const SCALES = [1e-9, 1e-5, 1e-3, 0.1, 10, 1e4, 1e12];
const SCALE_TEMPLATES = [
  'min((y-h)^2, {x}^2)',
  '1-exp(-((y-h)/{x})^2)',
  'sqrt({x}^2+(y-h)^2)',
  'abs(y-h) > {x} ? 1 : 0',
];

/** Every loss parameter over many orders of magnitude. */
const SWEEP_LOSSES = [
  ...LOSS_CATALOG.filter(({ parameters }) => parameters.length > 0).flatMap(({ name, parameters }) => {
    const values: Record<string, number[]> = {
      share: [1e-9, 1e-3, 0.999999],
      exponent: [1.001, 1.5, 3, 30, 1000],
    };
    // The first parameter varies, and any other is 1.
    return (values[parameters[0].kind] ?? SCALES).map(
      (value) => `${name}(${parameters.map((_, index) => (index > 0 ? 1 : value)).join(', ')})`,
    );
  }),
  ...SCALE_TEMPLATES.flatMap((template) => SCALES.map((scale) => template.replace('{x}', `${scale}`))),
];

const SWEEP_WORKLOADS = (['lognormal', 'heavy tail', 'sorted'] as const).flatMap((shape) =>
  SWEEP_LOSSES.flatMap((loss) => [
    createMinimization({ loss }, { shape }),
    createMinimization({ loss, interval: 0.95 }, { shape }),
  ]),
);

export function benchmarkFeatures(harness: Harness): void {
  benchmarkWorkloads(harness, FEATURE_WORKLOADS, HOSTS, [100, 1e5, 1e7]);
}

export function benchmarkMatrix(harness: Harness): void {
  benchmarkWorkloads(harness, OTHER_WORKLOADS, HOSTS, [100, 1e5, 1e7]);
}

export function benchmarkSweep(harness: Harness): void {
  benchmarkWorkloads(harness, SWEEP_WORKLOADS, ['library'], [1e6]);
}

/** Times each workload at each size, and lists the slowest first. A failure skips the larger sizes. */
function benchmarkWorkloads(
  harness: Harness,
  workloads: readonly Workload[],
  hosts: readonly Host[],
  defaultSizes: number[],
): void {
  const { pattern, sizes = defaultSizes, timeoutMs } = harness.options;
  const rows: { cells: string[]; maxMs: number }[] = [];
  for (const workload of workloads) {
    for (const host of hosts) {
      const title = `${host} · ${formatWorkload(workload)}`;
      if (!pattern.test(title)) continue;
      const hasSize = !workload.options?.distribution || workload.operation === 'compare';
      const cells: string[] = [];
      let [maxMs, megabytes] = [0, ''];
      try {
        for (const size of hasSize ? sizes : sizes.slice(0, 1)) {
          if (workload.format === 'xlsx' && size > MAX_XLSX_ROW_COUNT) break;
          const usage = measureWorkload(harness, host, workload, size);
          cells.push(formatDuration(usage.cpuMs));
          [maxMs, megabytes] = [Math.max(maxMs, usage.cpuMs), formatMegabytes(usage.megabytes)];
        }
      } catch (error) {
        const isTimeout = (error as NodeJS.ErrnoException).code === 'ETIMEDOUT';
        if (!isTimeout) console.error((error as Error).message);
        cells.push(isTimeout ? 'timeout' : 'error');
        maxMs = Infinity;
        process.exitCode = 1;
      }
      console.error(`${title}: ${cells.join(', ')}`);
      rows.push({ cells: [title, ...sizes.map((_, index) => cells[index] ?? ''), megabytes], maxMs });
    }
  }
  printTable(
    `CPU time of a first call, or of the whole process for the CLI. The timeout is ${formatDuration(timeoutMs)}.`,
    ['workload', ...sizes.map((size) => formatCount(size)), 'peak memory'],
    rows.sort((a, b) => b.maxMs - a.maxMs).map(({ cells }) => cells),
  );
}

function measureWorkload(harness: Harness, host: Host, workload: Workload, size: number): ProcessResult {
  if (host === 'CLI') return harness.measureProcess(getCliArguments(harness, workload, size));
  const usage = measureCalls(harness, host, workload, size);
  return { ...usage, cpuMs: usage.timesMs[0] };
}
