import { formatCount } from '../src/common/messages.ts';
import { formatDuration, printTable, type Harness } from './harness.ts';
import { getFirstAndWarmTimes, measureCalls, type CallTask, type Workload } from './workload.ts';

const SLIDER_LOSSES = [
  'ucsd(sigma=10 + {call}/10)',
  'huber(delta=20 + {call})',
  'abs(y-h)^(1.5 + {call}/100)',
  'min((y-h)^2, (30 + {call})^2)',
];

/** The work that follows a change of a control, on a table that is already loaded. */
export function benchmarkUpdates(harness: Harness): void {
  const { sizes: [size] = [1e6], runCount } = harness.options;
  const createRow = (title: string, host: CallTask['host'], workload: Workload): string[] => {
    const timings = measureCalls(harness, host, { ...workload, isPreloaded: true }, size, 2 * runCount);
    return [title, host, ...getFirstAndWarmTimes(timings).map(formatDuration)];
  };
  const sliderRows = SLIDER_LOSSES.map((loss) =>
    createRow(`slider in ${loss.replace(/ \+ \{call\}(\/\d+)?/, '')}`, 'worker', {
      operation: 'minimize',
      shape: 'bimodal',
      options: { loss },
    }),
  );
  const options = { column: 'ms', loss: 'absolute', by: 'route', where: 'status == 200 && bytes > {call}' };
  const groupRows = [10, 1000, 100_000].flatMap((groupCount) =>
    (['library', 'worker'] as const).map((host) =>
      createRow(`filter and regroup, ${formatCount(groupCount)} groups`, host, {
        operation: 'minimize',
        format: 'requests',
        groupCount,
        options,
      }),
    ),
  );
  printTable(
    `CPU time of an update on a loaded table of ${formatCount(size)} rows. The first call also decodes the columns.`,
    ['update', 'host', 'first call', 'warm'],
    [...sliderRows, ...groupRows],
  );
}
