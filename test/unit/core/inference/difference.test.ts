import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseDistribution } from '../../../../src/core/distributions/parse.ts';
import { computeDifference } from '../../../../src/core/inference/difference.ts';
import { Observations } from '../../../../src/core/inference/observations.ts';
import { resolveLoss } from '../../../../src/core/resolve-loss.ts';
import { Risk } from '../../../../src/core/risk.ts';
import { Sample } from '../../../../src/core/sample/sample.ts';
import { createSampler } from '../../../../src/core/simulation/random.ts';

const P95 = 'quantile(p=0.95)';
const UNBOUNDED = { low: -Infinity, high: Infinity };

function compare(baseline, candidate, loss = 'absolute', weights: number[][] = []) {
  const [first, second] = [baseline, candidate].map((values, side) => {
    const sample = new Sample(Float64Array.from(values), weights[side] && Float64Array.from(weights[side]));
    return { risk: new Risk(resolveLoss(loss, sample), sample), observations: new Observations(sample) };
  });
  return computeDifference(first, second, { level: 0.95, seed: 1 });
}

function createStream(distribution) {
  const fillValues = createSampler(parseDistribution(distribution), 1);
  return (size) => fillValues(new Float64Array(size));
}

const getSign = ({ low, high }) => (low > 0 ? 1 : high < 0 ? -1 : 0);
const createRange = (start, count) => Array.from({ length: count }, (_, index) => start + index);
const measureRate = (trialCount, runTrial) => createRange(0, trialCount).filter(runTrial).length / trialCount;

function assertEnds({ low, high }, expected, tolerance) {
  const isNear = Math.abs(low - expected[0]) <= tolerance && Math.abs(high - expected[1]) <= tolerance;
  assert.ok(isNear, `got ${low} to ${high}; expected ${expected}`);
}

describe('computeDifference', function () {
  this.timeout(60_000);

  for (const loss of ['absolute', 'squared']) {
    it(`rejects 3% to 6% of all splits of 12 skewed values into halves, under ${loss}`, () => {
      const values = [...createStream('lognormal(mu=0, sigma=1.5)')(12)];
      const splits = createRange(0, 2 ** 12)
        .map((mask) => [1, 0].map((bit) => values.filter((_, index) => ((mask >> index) & 1) === bit)))
        .filter(([baseline]) => baseline.length === 6);
      const rate = measureRate(splits.length, (index) =>
        getSign(compare(splits[index][0], splits[index][1], loss).interval),
      );
      assert.ok(rate > 0.03 && rate <= 0.06, String(rate));
    });

    it(`detects a doubling of 10 lognormal values at least 80% of the time, under ${loss}`, () => {
      const draw = createStream('lognormal(mu=0, sigma=0.47)');
      const power = measureRate(
        1000,
        () =>
          compare(
            draw(10),
            draw(10).map((value) => 2 * value),
            loss,
          ).interval.low > 0,
      );
      assert.ok(power >= 0.8, String(power));
    });

    it(`needs four values on each side under ${loss}`, () => {
      const result = compare([1, 2, 3], [11, 12, 13], loss);
      assert.deepEqual([result.interval, result.relativeInterval, result.requiredCount], [UNBOUNDED, UNBOUNDED, 4]);
      assert.equal(getSign(compare([1, 2, 3, 4], [11, 12, 13, 14], loss).interval), 1);
    });

    it(`gives constant samples a point interval under ${loss}`, () => {
      const compareConstants = (from, to) => compare(Array(6).fill(from), Array(6).fill(to), loss);
      assert.deepEqual(compareConstants(64, 64).relativeInterval, { low: 0, high: 0 });
      assert.deepEqual(compareConstants(64, 96).relativeInterval, { low: 0.5, high: 0.5 });
      assert.deepEqual(compareConstants(0, 3).relativeInterval, { low: Infinity, high: Infinity });
    });

    it(`treats integer weights as repeated values under ${loss}`, () => {
      const counted = compare([1, 2], [3, 5], loss, [
        [3, 2],
        [4, 3],
      ]);
      assert.deepEqual(counted, compare([1, 1, 1, 2, 2], [3, 3, 3, 3, 5, 5, 5], loss));
    });
  }

  for (const [loss, baselineCount, candidateCount] of [
    ['squared', 100, 1000],
    ['absolute', 60, 60],
    [P95, 300, 300],
  ] as const) {
    it(`keeps the level under ${loss} on ${baselineCount} and ${candidateCount} skewed values`, () => {
      const draw = createStream('lognormal(mu=0, sigma=1.5)');
      const rate = measureRate(1000, () => getSign(compare(draw(baselineCount), draw(candidateCount), loss).interval));
      assert.ok(rate > 0.005 && rate <= 0.065, String(rate));
    });
  }

  for (const loss of ['absolute', 'squared']) {
    it(`does not take a larger spread in the smaller sample for a change, under ${loss}`, () => {
      const draw = createStream('normal(mean=0, sd=1)');
      const rate = measureRate(1000, () =>
        getSign(
          compare(
            draw(20),
            draw(7).map((value) => 3 * value),
            loss,
          ).interval,
        ),
      );
      assert.ok(rate <= 0.065, String(rate));
    });
  }

  it('spans the extreme pairwise changes where only complete separation is significant', () => {
    const { interval, relativeInterval } = compare([10, 11, 12, 20], [30, 31, 35, 40]);
    assert.deepEqual(
      [interval, relativeInterval],
      [
        { low: 10, high: 30 },
        { low: 0.5, high: 3 },
      ],
    );
  });

  it("matches Welch's and Fieller's intervals on large symmetric samples", () => {
    const error = 1.96 * Math.sqrt((1001 * 1002) / 12 / 1001);
    const { interval, relativeInterval } = compare(createRange(500, 1001), createRange(1500, 1001), 'squared');
    assertEnds(interval, [1000 - Math.SQRT2 * error, 1000 + Math.SQRT2 * error], 0.05 * Math.SQRT2 * error);
    // The roots of (2000 − 1000ρ)² = error²(1 + ρ²), less 1.
    assertEnds(relativeInterval, [0.96058, 1.0407], 0.002);
  });

  it('combines the order statistics of both sides for a median of many values', () => {
    // Of 101 values, the limits are the 41st and the 61st.
    const { interval, method } = compare(createRange(1, 101), createRange(21, 101));
    assert.equal(method, 'MOVER');
    assertEnds(interval, [20 - Math.hypot(10, 10), 20 + Math.hypot(10, 10)], 1e-12);
  });

  it('bounds one end of a change in p95 where only the baseline has enough values', () => {
    const { interval, requiredCount } = compare(createRange(1, 500), createRange(1000, 20), P95);
    assert.deepEqual([getSign(interval), interval.high, requiredCount], [1, Infinity, 72]);
  });

  it('leaves room for an event that neither side has seen', () => {
    assertEnds(compare(Array(20).fill(0), Array(20).fill(0), 'squared').interval, [-0.168433, 0.168433], 1e-6);
  });

  it('contains the estimate, and agrees between the absolute and the relative interval', () => {
    const values = fc.array(fc.integer({ min: -4, max: 12 }), { minLength: 1, maxLength: 40, size: 'max' });
    const losses = fc.constantFrom('absolute', 'squared', P95, 'huber(delta=1)', 'ucsd(sigma=3)', 'never_over');
    const property = fc.property(
      values,
      values,
      fc.integer({ min: -15, max: 15 }),
      losses,
      (baseline, candidate, offset, loss) => {
        const result = compare(
          baseline.map((value) => value + offset),
          candidate.map((value) => value + offset + 2),
          loss,
        );
        const { difference, interval, relativeChange, relativeInterval } = result;
        assert.ok(interval.low <= difference && difference <= interval.high);
        assert.ok(relativeInterval.low <= relativeChange && relativeChange <= relativeInterval.high);
        assert.equal(getSign(relativeInterval), getSign(interval));
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 600 });
  });
});
