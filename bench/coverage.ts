// Measures the tables of docs/intervals.md and docs/diff.md by simulation, and prints them as Markdown.
// Usage: node bench/coverage.ts intervals|false-positives|power|difference [TRIAL_COUNT] [LOSS]
import { parseDistribution } from '../src/core/distributions/parse.ts';
import { computeConfidenceInterval } from '../src/core/inference/confidence-interval.ts';
import { computeDifference, type ComparedSample, type Difference } from '../src/core/inference/difference.ts';
import { Observations } from '../src/core/inference/observations.ts';
import { resolveLoss } from '../src/core/resolve-loss.ts';
import { Risk } from '../src/core/risk.ts';
import { Sample } from '../src/core/sample/sample.ts';
import { createSampler } from '../src/core/simulation/random.ts';
import { getMidpoint } from '../src/numeric/interval.ts';

const [tableName, trialArgument = '4000', selectedLoss] = process.argv.slice(2);
const TRIAL_COUNT = Number(trialArgument);
const OPTIONS = { level: 0.95, seed: 1 };
const NORMAL = 'normal(mean=10, sd=1)';
const LOGNORMAL = 'lognormal(mu=0, sigma=1)';
const EXPONENTIAL = 'exponential(rate=1)';
const POISSON = 'poisson(mean=4)';
const P95 = 'quantile(p=0.95)';

/** Each stream has its own seed, which does not depend on the rows that are selected. */
let nextSeed = 0;

function createStream(distribution: string, size: number, loss: string): () => ComparedSample {
  const fillValues = createSampler(parseDistribution(distribution), nextSeed++);
  return () => {
    const sample = new Sample(fillValues(new Float64Array(size)));
    return { risk: new Risk(resolveLoss(loss, sample), sample), observations: new Observations(sample) };
  };
}

function computeTrueMinimizer(distribution: string, loss: string): number {
  const population = parseDistribution(distribution);
  return getMidpoint(new Risk(resolveLoss(loss, population), population).minimize().minimizers[0]);
}

function measurePercentage(runTrial: () => boolean): string {
  let successCount = 0;
  for (let trial = 0; trial < TRIAL_COUNT; trial++) successCount += Number(runTrial());
  return ((100 * successCount) / TRIAL_COUNT).toFixed(1);
}

function measureCoverage(distribution: string, loss: string, size: number): string {
  const drawSample = createStream(distribution, size, loss);
  const expected = computeTrueMinimizer(distribution, loss);
  return measurePercentage(() => {
    const { risk, observations } = drawSample();
    const { low, high } = computeConfidenceInterval(risk, observations, OPTIONS);
    return low <= expected && expected <= high;
  });
}

function measureDifferences(
  distributions: readonly string[],
  loss: string,
  sizes: readonly number[],
  isSuccess: (difference: Difference) => boolean,
): string {
  const [drawBaseline, drawCandidate] = distributions.map((text, side) => createStream(text, sizes[side], loss));
  return measurePercentage(() => isSuccess(computeDifference(drawBaseline(), drawCandidate(), OPTIONS)));
}

/** One row for each loss and sample size, and one column for each scenario. */
function printTable<Scenario>(
  rows: readonly (readonly [loss: string, ...sizes: number[]])[],
  columns: Readonly<Record<string, Scenario>>,
  measureCell: (scenario: Scenario, loss: string, sizes: number[]) => string,
): void {
  const printRow = (cells: readonly string[]): void => console.log(`| ${cells.join(' | ')} |`);
  printRow(['loss', 'n', ...Object.keys(columns)]);
  printRow(['---', '--:', ...Object.keys(columns).map(() => '--:')]);
  for (const [index, [loss, ...sizes]] of rows.entries()) {
    if (selectedLoss !== undefined && loss !== selectedLoss) continue;
    nextSeed = 100 * index;
    const cells = Object.values(columns).map((scenario) => measureCell(scenario, loss, sizes));
    printRow([`\`${loss}\``, sizes.join(', '), ...cells]);
  }
}

const DISTRIBUTIONS = { normal: NORMAL, exponential: EXPONENTIAL, lognormal: LOGNORMAL, Poisson: POISSON };
const NOISY_LOGNORMAL = 'lognormal(mu=0, sigma=0.5)';
const DOUBLED_LOGNORMAL = `lognormal(mu=${Math.LN2}, sigma=0.5)`;

const TABLES: Readonly<Record<string, () => void>> = {
  intervals: () =>
    printTable(
      [
        ['absolute', 10],
        ['absolute', 200],
        [P95, 60],
        [P95, 500],
        ['quantile(p=0.99)', 200],
        ['quantile(p=0.99)', 1000],
        ['squared', 10],
        ['squared', 30],
        ['squared', 200],
        ['huber(delta=1)', 10],
        ['huber(delta=1)', 200],
        ['expectile(p=0.9)', 30],
        ['expectile(p=0.9)', 200],
        ['ucsd(sigma=2)', 30],
        ['ucsd(sigma=2)', 200],
        ['ucsd(sigma=0.2)', 50],
      ],
      DISTRIBUTIONS,
      (distribution, loss, [size]) => measureCoverage(distribution, loss, size),
    ),
  'false-positives': () =>
    printTable(
      [
        ...['squared', 'absolute'].flatMap((loss) =>
          [
            [5, 5],
            [10, 10],
            [30, 30],
            [200, 200],
            [5, 50],
            [100, 1000],
          ].map((sizes) => [loss, ...sizes] as const),
        ),
        [P95, 5, 5],
        [P95, 100, 100],
        [P95, 1000, 1000],
        [P95, 20, 1000],
        ['huber(delta=1)', 5, 5],
        ['huber(delta=1)', 30, 30],
      ],
      DISTRIBUTIONS,
      (distribution, loss, sizes) =>
        measureDifferences(
          [distribution, distribution],
          loss,
          sizes,
          ({ interval }) => interval.low > 0 || interval.high < 0,
        ),
    ),
  power: () =>
    printTable(
      [
        ['squared', 5, 5],
        ['squared', 10, 10],
        ['squared', 21, 21],
        ['absolute', 5, 5],
        ['absolute', 10, 10],
        ['absolute', 21, 21],
        [P95, 200, 200],
      ],
      {
        lognormal: [NOISY_LOGNORMAL, DOUBLED_LOGNORMAL],
        uniform: ['uniform(min=0.5, max=1.5)', 'uniform(min=1, max=3)'],
        'normal, same sd': ['normal(mean=1, sd=0.5)', 'normal(mean=2, sd=0.5)'],
        'normal, doubled sd': ['normal(mean=1, sd=0.5)', 'normal(mean=2, sd=1)'],
      },
      (distributions, loss, sizes) =>
        measureDifferences(distributions, loss, sizes, ({ interval }) => interval.low > 0),
    ),
  difference: () =>
    printTable(
      [
        ...['squared', 'absolute'].flatMap((loss) =>
          [
            [10, 10],
            [20, 20],
            [20, 7],
            [200, 200],
          ].map((sizes) => [loss, ...sizes] as const),
        ),
        [P95, 200, 200],
      ],
      {
        doubled: [NOISY_LOGNORMAL, DOUBLED_LOGNORMAL],
        'tripled sd': [NORMAL, 'normal(mean=10, sd=3)'],
        'other shape': [NORMAL, EXPONENTIAL],
      },
      (distributions, loss, sizes) => {
        const expected = computeTrueMinimizer(distributions[1], loss) - computeTrueMinimizer(distributions[0], loss);
        return measureDifferences(
          distributions,
          loss,
          sizes,
          ({ interval }) => interval.low <= expected && expected <= interval.high,
        );
      },
    ),
};

if (!Object.hasOwn(TABLES, tableName)) throw new Error(`The table must be one of ${Object.keys(TABLES).join(', ')}.`);
TABLES[tableName]();
