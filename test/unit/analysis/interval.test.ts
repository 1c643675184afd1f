import assert from 'node:assert/strict';
import { createValuesDataset } from '../../../src/analysis/dataset.ts';
import { createDistributionDataset, drawValues } from '../../../src/analysis/distribution.ts';
import { reportInterval } from '../../../src/analysis/interval.ts';
import { parseDistribution } from '../../../src/core/distributions/parse.ts';
import { computeNormalQuantile } from '../../../src/core/distributions/standard-normal.ts';

const NORMAL = 'normal(mean=0, sd=1)';
const LOGNORMAL = 'lognormal(mu=0, sigma=1)';

const draw = (distribution, size, seed = 1) => drawValues(parseDistribution(distribution), size, seed);
const createRanks = (count) => Array.from({ length: count }, (_, index) => count - index);

function computeInterval(values, loss, { weights = undefined, ...options } = {}) {
  const dataset = createValuesDataset(Float64Array.from(values), weights && Float64Array.from(weights));
  return reportInterval(dataset, { loss, level: 0.95, ...options });
}

function assertEnds({ low, high }, expected, tolerance = 0) {
  const isNear = (actual, end) => actual === end || Math.abs(actual - end) <= tolerance;
  assert.ok(isNear(low, expected[0]) && isNear(high, expected[1]), `got ${low} to ${high}; expected ${expected}`);
}

function assertWidth({ low, high }, standardError, tolerance) {
  const ratio = (high - low) / (2 * 1.96 * standardError);
  assert.ok(Math.abs(ratio - 1) < tolerance, `the width is ${ratio} times the asymptotic one`);
}

function measureCoverage(distribution, size, loss, expected, trialCount) {
  const intervals = Array.from({ length: trialCount }, (_, seed) =>
    computeInterval(draw(distribution, size, seed), loss),
  );
  return intervals.filter(({ low, high }) => low <= expected && expected <= high).length / trialCount;
}

describe('reportInterval', function () {
  this.timeout(60_000);

  describe('for a quantile', () => {
    for (const [count, probability, level, ...expected] of [
      [5, 0.5, 0.95, -Infinity, Infinity],
      [6, 0.5, 0.95, 1, 6],
      [41, 0.5, 0.8, 16, 26],
      [100, 0.25, 0.95, 17, 35],
      [60, 0.95, 0.95, 53, Infinity],
      [200, 0.99, 0.95, 195, Infinity],
      [368, 0.99, 0.95, 360, 368],
      [1000, 0.01, 0.999, 2, 23],
      [100_000, 0.5, 0.95, 49_690, 50_311],
    ]) {
      it(`selects the ranks of SciPy's quantile_test for p = ${probability}, n = ${count} and level ${level}`, () => {
        assertEnds(computeInterval(createRanks(count), `quantile(p=${probability})`, { level }), expected);
      });
    }

    it('reports the least sample size that bounds the interval', () => {
      const interval = computeInterval(createRanks(367), 'quantile(p=0.99)');
      assert.equal(interval.requiredCount, 368);
      assert.match(interval.warnings[0], /367 values.*no upper bound.*368 values/);
      assert.equal(computeInterval(createRanks(368), 'quantile(p=0.99)').requiredCount, undefined);
    });

    it('selects the method by the estimand of the loss', () => {
      assertEnds(computeInterval(createRanks(100), 'oink(a=3, b=1)'), [17, 35]);
      assertEnds(computeInterval(createRanks(6), 'power(p=1)'), [1, 6]);
      assertEnds(computeInterval(createRanks(6), 'abs(y - h)'), [1, 6]);
      assertEnds(computeInterval(createRanks(200), 'max(0.99(y - h), 0.01(h - y))'), [195, Infinity]);
    });

    it('handles counts too large to tabulate', () => {
      assertEnds(computeInterval([1, 2, 3], 'absolute', { weights: [1e12, 10, 1e12] }), [1, 3]);
      assertEnds(computeInterval([1, 2, 3], 'absolute', { weights: [1e12, 1e7, 1e12] }), [2, 2]);
    });

    it('gives equal fractional weights the unweighted interval', () => {
      assertEnds(computeInterval(createRanks(100), 'quantile(p=0.25)', { weights: Array(100).fill(0.3) }), [17, 35]);
    });
  });

  describe('for a mean', () => {
    for (const [count, tolerance, ...expected] of [
      [40, 0.08, 1.1446, 2.5134],
      [400, 0.012, 1.4625, 1.8817],
    ]) {
      it(`matches a bootstrap-t of 200,000 full resamples in NumPy on ${count} lognormal quantiles`, () => {
        const values = createRanks(count).map((rank) => Math.exp(computeNormalQuantile((rank - 0.5) / count)));
        assertEnds(computeInterval(values, 'squared'), expected, tolerance);
      });
    }

    it("is SciPy's t interval below five values", () => {
      assertEnds(computeInterval([1, 2, 4, 8], 'squared'), [-1.175943, 8.675943], 1e-5);
    });

    for (const [successCount, count, ...expected] of [
      [0, 20, 0, 0.168433471],
      [1, 100, 0.000253146, 0.054459385],
      [37, 50, 0.596552321, 0.853699416],
      [200_000, 1_000_000, 0.199216384, 0.200785354],
    ]) {
      it(`is SciPy's exact binomial interval for ${successCount} ones among ${count}`, () => {
        assertEnds(
          computeInterval([1, 0], 'squared', { weights: [successCount, count - successCount] }),
          expected,
          1e-9,
        );
      });
    }

    it('covers the lognormal mean in over 90% of samples of 30', () => {
      assert.ok(measureCoverage(LOGNORMAL, 30, 'squared', Math.exp(0.5), 1000) > 0.9);
    });

    it('scales with the data over the range of doubles', () => {
      const values = draw(LOGNORMAL, 100);
      const { low, high } = computeInterval(values, 'squared');
      for (const factor of [1e-300, 1e300]) {
        const scaled = computeInterval(
          values.map((value) => value * factor),
          'squared',
        );
        assertEnds(scaled, [low * factor, high * factor], 1e-6 * factor);
      }
    });

    it('treats integer weights as repeated values', () => {
      const { low, high } = computeInterval([...Array(20).fill(1), ...Array(9).fill(4), 9], 'squared');
      assertEnds(computeInterval([1, 4, 9, 50], 'squared', { weights: [20, 9, 1, 0] }), [low, high], 1e-6);
    });

    it('resamples rows with their weights where those are not integers', () => {
      const values = draw(NORMAL, 50_000);
      const interval = computeInterval(values, 'squared', {
        weights: values.map((_, index) => (index % 2 ? 0.5 : 4.5)),
      });
      // The standard error is √Σw² / Σw.
      assertWidth(interval, Math.sqrt(10.25 / 50_000) / 2.5, 0.02);
      assert.match(interval.notes[0], /each row counts as one observation/);
    });

    it('depends on the seed alone, and names its method', () => {
      const values = draw(NORMAL, 30);
      const interval = computeInterval(values, 'squared');
      assert.equal(interval.label, '95% confidence interval (studentized bootstrap, 2,000 resamples)');
      assert.notEqual(computeInterval(values, 'squared', { seed: 2 }).low, interval.low);
      assert.deepEqual(computeInterval(values, 'squared'), interval);
    });
  });

  for (const loss of ['huber', 'ucsd', 'tukey', 'cauchy', 'log_cosh']) {
    it(`has the width of 95% efficiency for ${loss} on 100,000 normal values`, () => {
      const interval = computeInterval(draw(NORMAL, 100_000), loss);
      assertWidth(interval, 1 / Math.sqrt(0.95 * 100_000), 0.02);
      assert.deepEqual(interval.warnings, []);
    });
  }

  it('inverts the interval of the mean for an exponential rate', () => {
    const values = draw(LOGNORMAL, 3);
    const mean = computeInterval(
      values.map((value) => value + 9),
      'squared',
    );
    assertEnds(
      computeInterval(
        values.map((value) => value + 9),
        'exponential',
      ),
      [1 / mean.high, 1 / mean.low],
      1e-7,
    );
  });

  for (const [named, typed, size] of [
    ['squared', '(y - h)^2', 800],
    ['exponential', 'h y - log(h)', 100],
    ['squared_log', '(log(y) - log(h))^2', 50],
    ['ucsd(sigma=0.4)', '1 - exp(-((y - h) / 0.4)^2)', 40],
  ]) {
    it(`is the same for ${typed} as for ${named}`, () => {
      const values = draw('lognormal(mu=3, sigma=0.1)', size, 4);
      const { low, high } = computeInterval(values, named);
      assertEnds(computeInterval(values, typed), [low, high], 0.01 * (high - low));
    });
  }

  it('spans two local minima of similar risk, and only the lower of two that differ', () => {
    const createClusters = (period) => draw(NORMAL, 120).map((value, index) => value + (index % period ? 0 : 20));
    const ambiguous = computeInterval(createClusters(2), 'ucsd(sigma=3)');
    assertEnds(ambiguous, [0, 20], 3);
    assert.match(ambiguous.warnings[0], /Several local minima/);
    assertEnds(computeInterval(createClusters(4), 'ucsd(sigma=3)'), [0, 0], 0.5);
  });

  it('covers the minimizer under a kernel much narrower than the data', () => {
    assert.ok(measureCoverage(NORMAL, 200, 'cauchy(c=0.01)', 0, 60) > 0.9);
  });

  it('spans the values that are not significantly rarer than the mode', () => {
    assertEnds(computeInterval([1, 2, 3, 4], 'zero_one', { weights: [10, 100, 90, 50] }), [2, 3]);
  });

  it('covers the minimum and the midrange of a uniform distribution', () => {
    assert.ok(measureCoverage('uniform(min=2, max=4)', 50, 'never_over', 2, 300) > 0.93);
    assert.ok(measureCoverage('uniform(min=2, max=4)', 50, 'worst_case', 3, 300) > 0.93);
  });

  for (const [condition, values, loss, expected] of [
    ['few values', [1, 2, 4, 8], 'squared', /fewer than 20/],
    ['one value', [3], 'squared', /no bounds.*at least 2 values/],
    ['constant data', [3, 3, 3], 'huber', /values are the same/],
    ['a minimum', draw(NORMAL, 100), 'never_over', /most extreme/],
    ['a mean that one value dominates', [...draw(NORMAL, 50), 1e4], 'squared', /most of the variance/],
  ]) {
    it(`warns of ${condition}`, () => assert.match(computeInterval(values, loss).warnings.join(' '), expected));
  }

  it('refuses a request that has no interval', () => {
    const values = draw(NORMAL, 30);
    const distribution = createDistributionDataset('poisson(mean=1)');
    assert.throws(() => computeInterval(values, 'squared', { level: 95 }), { code: 'invalid-option' });
    assert.throws(() => reportInterval(distribution, { loss: 'squared', level: 0.95 }), { code: 'no-data' });
    assert.throws(() => computeInterval([1, 2], 'squared', { weights: [0.3, 0.7] }), { code: 'probability-weights' });
    assert.throws(() => computeInterval(values, 'zero_one'), { code: 'no-minimizer' });
    assert.throws(() => computeInterval(values, 'y - h'), { code: 'no-minimizer' });
  });

  it('stops when its progress callback throws', () => {
    const dataset = createValuesDataset(draw(NORMAL, 500));
    dataset.getRisk({ loss: 'huber' }).minimize();
    const cancel = () => assert.fail('cancelled');
    assert.throws(() => reportInterval(dataset, { loss: 'huber', level: 0.95 }, cancel), /cancelled/);
  });
});
