// The coverage of the 95% confidence interval of a slope. Usage: node bench/fit-coverage.ts [LOSS]...
import { randomLcg, randomNormal } from 'd3-random';
import { fit } from '../src/library/fit.ts';
import { printTable } from './harness.ts';

/** `location` is the minimizer of the loss on standard normal values. A bootstrap is slower, so it has fewer trials. */
const LOSSES = [
  { loss: 'squared', location: 0, sizes: [20, 200], trialCount: 2000 },
  { loss: 'huber', location: 0, sizes: [20, 200], trialCount: 2000 },
  { loss: 'expectile(0.9)', location: 0.861592, sizes: [60, 200], trialCount: 1000 },
  { loss: 'tukey', location: 0, sizes: [20, 200], trialCount: 300 },
  { loss: 'absolute', location: 0, sizes: [20, 200, 12_000], trialCount: 200 },
  { loss: 'quantile(0.9)', location: 1.281552, sizes: [60, 200, 12_000], trialCount: 200 },
];

const SCENARIOS = ['normal', 'heavy tails', 'unequal variance', 'leverage'] as const;

function measureCoverage(
  { loss, location, trialCount }: (typeof LOSSES)[number],
  rowCount: number,
  scenario: (typeof SCENARIOS)[number],
): string {
  const random = randomLcg(rowCount);
  const drawNormal = randomNormal.source(random)();
  const drawError = (x: number): number => {
    if (scenario === 'heavy tails')
      return (drawNormal() * Math.sqrt(3)) / Math.hypot(drawNormal(), drawNormal(), drawNormal());
    return drawNormal() * (scenario === 'unequal variance' ? 0.2 + x : 1);
  };
  const slope = 2 + (scenario === 'unequal variance' ? location : 0);
  let coveredCount = 0;
  for (let trial = 0; trial < trialCount; trial++) {
    const x = new Float64Array(rowCount).map(() => (scenario === 'leverage' ? Math.exp(drawNormal()) : 4 * random()));
    const z = x.map(() => drawNormal());
    const y = x.map((value, row) => 1 + 2 * value + z[row] + drawError(value));
    const { interval } = fit(y, { x, z }, loss, { interval: 0.95, seed: trial }).coefficients[1];
    if (interval && interval.low <= slope && slope <= interval.high) coveredCount++;
  }
  return ((100 * coveredCount) / trialCount).toFixed(1);
}

const requested = process.argv.slice(2);
printTable(
  'The percentage of 95% intervals that contain the true slope.',
  ['loss', 'rows', 'trials', ...SCENARIOS],
  LOSSES.filter(({ loss }) => requested.length === 0 || requested.includes(loss)).flatMap((entry) =>
    entry.sizes.map((rowCount) => [
      entry.loss,
      String(rowCount),
      String(entry.trialCount),
      ...SCENARIOS.map((scenario) => measureCoverage(entry, rowCount, scenario)),
    ]),
  ),
);
