import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount } from '../../src/common/messages.ts';
import type { Interval } from '../../src/numeric/interval.ts';
import type { MinimumReport } from '../../src/presentation/minimize.ts';
import { assertAgreement, formatDuration, formatRatio, printTable, type Harness } from '../harness.ts';
import { generateValues } from '../shapes.ts';
import { getFirstAndWarmTimes, measureCalls, type CallTimings, type Workload } from '../workload.ts';
import { runCondaPeer } from './install.ts';

interface PeerOutput extends CallTimings<{ minimizer: number; risk: number; interval: Interval }> {
  readonly name: string;
  /** The ucsd risk at MinRisk's minimizer. */
  readonly ucsdRisk: number;
}

const PYTHON = { program: 'python', variable: 'MINRISK_PYTHON', packages: ['numpy', 'scipy', 'statsmodels'] };

const COMPARISONS = [
  { peer: 'median', loss: 'absolute' },
  { peer: 'huber', loss: 'huber', scale: 40 },
  { peer: 'brent', loss: 'ucsd', scale: 10 },
  { peer: 'brent-in-place', loss: 'ucsd', scale: 10 },
  { peer: 'bootstrap-mean', loss: 'squared', interval: 0.95 },
  { peer: 'bootstrap-median', loss: 'absolute', interval: 0.95 },
];

/** Minimizers and intervals of values in memory. No call reuses the work of an earlier one. */
export function benchmarkArrays(harness: Harness): void {
  const { sizes: [fullSize] = [1e6], directory, runCount, seed } = harness.options;
  const path = join(directory, 'values.bin');
  const rows = (['lognormal', 'bimodal'] as const).flatMap((shape) =>
    COMPARISONS.map(({ peer, loss: name, scale = 1, interval }) => {
      const size = interval ? fullSize / 10 : fullSize;
      const loss = scale === 1 ? name : `${name}(${scale})`;
      const workload: Workload = { operation: 'minimize', shape, options: { loss, interval } };
      const own = measureCalls<MinimumReport>(harness, 'library', workload, size, 4 * runCount);
      writeFileSync(path, generateValues(shape, size, seed));
      // A bootstrap takes seconds, and has no warm-up.
      const task = { path, peer, scale, minimizer: own.result.minimizer, callCount: interval ? 2 : 2 * runCount };
      const output = runCondaPeer<PeerOutput>(PYTHON, 'arrays.py', [JSON.stringify(task)]);
      const agreement = checkResults(`${loss} on ${shape} values`, own.result, output);
      const [ownTimes, peerTimes] = [own, output].map(getFirstAndWarmTimes);
      return [
        `${interval ? `interval of ${loss}` : loss}, ${formatCount(size)} ${shape}`,
        ...ownTimes.map(formatDuration),
        output.name,
        ...peerTimes.map(formatDuration),
        ...peerTimes.map((time, index) => formatRatio(time / ownTimes[index])),
        agreement,
      ];
    }),
  );
  printTable(
    'CPU time of a call on values in memory.',
    ['workload', 'first', 'warm', 'peer', 'first', 'warm', 'first ratio', 'warm ratio', 'results'],
    rows,
  );
}

/** Throws unless the results agree, or the peer's is a higher local minimum. */
function checkResults(label: string, own: MinimumReport, { result, ucsdRisk }: PeerOutput): string {
  if (own.guarantee === 'searched') throw new Error(`The minimum of ${label} is not proven.`);
  if (result.interval) {
    const { low, high } = own.interval!;
    // The methods differ, and the peer's ends have a Monte Carlo error.
    assertAgreement(`the interval width of ${label}`, high - low, result.interval.high - result.interval.low, 0.25);
    assertAgreement(`the interval of ${label}`, low, result.interval.low, (0.25 * (high - low)) / low);
    return 'agree';
  }
  if (result.risk !== undefined) assertAgreement(`the risk of ${label}`, own.risk!, ucsdRisk, 1e-10);
  if (result.risk > own.risk! * (1 + 1e-9))
    return `peer stops at risk ${result.risk.toFixed(4)}, not ${own.risk!.toFixed(4)}`;
  assertAgreement(label, own.minimizer!, result.minimizer, result.risk === undefined ? 1e-6 : 1e-5);
  return 'agree';
}
