import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg, randomNormal } from 'd3-random';
import { median } from 'd3-array';
import { formatCount } from '../../src/common/messages.ts';
import {
  assertAgreement,
  formatDuration,
  formatMegabytes,
  formatRatio,
  printTable,
  PRODUCT_BUILD,
  type Harness,
} from '../harness.ts';
import { runCondaPeer } from './install.ts';

export interface FitTimings {
  /** The CPU time of each call, in order. */
  readonly cpuMs: readonly number[];
  readonly coefficients: readonly number[];
  /** The growth of the peak resident memory during the first call. Only MinRisk reports it. */
  readonly addedMegabytes?: number;
}

const R = { program: 'Rscript', variable: 'MINRISK_RSCRIPT', packages: ['r-quantreg', 'r-mass'] };
const PREDICTOR_COUNT = 5;

/** `rlm` estimates its scale differently, so its coefficients agree only to about their standard error. */
const COMPARISONS = [
  { loss: 'squared', peer: '.lm.fit', tolerance: 1e-10 },
  { loss: 'absolute', peer: 'rq.fit.pfn', tolerance: 1e-4 },
  { loss: 'huber', peer: 'rlm', tolerance: 1e-2 },
];

/** The response, then each predictor. The errors are normal, and a tenth of them five times as large. */
function generateColumns(rowCount: number, seed: number): Float64Array {
  const random = randomLcg(seed);
  const drawNormal = randomNormal.source(random)();
  const columns = new Float64Array((PREDICTOR_COUNT + 1) * rowCount).map(() => drawNormal());
  for (let row = 0; row < rowCount; row++) {
    columns[row] = 1 + columns[row] * (random() < 0.1 ? 5 : 1);
    for (let column = 1; column <= PREDICTOR_COUNT; column++) columns[row] += column * columns[column * rowCount + row];
  }
  return columns;
}

/** Linear models of values in memory. MinRisk's time includes validation and the risk of the best constant. */
export function benchmarkFit(harness: Harness): void {
  const { sizes: [rowCount] = [1e6], directory, runCount, seed } = harness.options;
  const path = join(directory, 'columns.bin');
  const columns = generateColumns(rowCount, seed);
  writeFileSync(path, columns);
  const rows = COMPARISONS.map(({ loss, peer, tolerance }) => {
    const args = [path, String(rowCount), String(runCount + 1)];
    const own = JSON.parse(
      harness.measureProcess([harness.compile('peers/fit-call.ts', PRODUCT_BUILD), ...args, loss]).stdout,
    ) as FitTimings;
    const other = runCondaPeer<FitTimings>(R, 'fit.R', [...args, peer]);
    own.coefficients.forEach((value, index) =>
      assertAgreement(`coefficient ${index} under ${loss}`, value, other.coefficients[index], tolerance),
    );
    const [ownTimes, peerTimes] = [own, other].map(({ cpuMs }) => [cpuMs[0], median(cpuMs.slice(1))!]);
    return [
      loss,
      ...ownTimes.map(formatDuration),
      formatMegabytes(own.addedMegabytes!),
      peer,
      ...peerTimes.map(formatDuration),
      ...peerTimes.map((time, index) => formatRatio(time / ownTimes[index])),
    ];
  });
  printTable(
    `CPU time of a fit to ${formatCount(rowCount)} rows and ${PREDICTOR_COUNT} predictors (${formatMegabytes(columns.byteLength / 1e6)}).`,
    ['loss', 'first', 'warm', 'added memory', 'R', 'first', 'warm', 'first ratio', 'warm ratio'],
    rows,
  );
}
