import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { assertNear, holds, plainMean, range, refusal, sample, seeded } from '../support.ts';

const { uniform, normal } = seeded(7);
const GENERATORS = {
  normal: () => normal(),
  'heavy tails': () => Math.exp(4 * normal()) * Math.sign(normal()),
  sorted: (index) => index,
  'few distinct values': () => Math.floor(uniform() * 5),
  'mostly one value': () => (uniform() < 0.999 ? 3 : normal()),
  clusters: () => 1000 * Math.floor(uniform() * 50) + normal(),
  'a large offset': () => 1e9 + normal(),
  'a tiny scale': () => 1e-120 * normal(),
  'a huge scale': () => 1e120 * normal(),
};

describe('Sample', () => {
  it('is exact at a large offset, as in NIST’s NumAcc design', () => {
    const values = sample([1e7 + 0.25, ...range(1000, (index) => 1e7 + (index % 2 ? 0.125 : 0.375))]);
    assert.equal(values.getMean(), 1e7 + 0.25);
    assert.equal(values.getSampleVariance(), 0.015625);
  });

  it('sums without cancellation error', () => {
    assert.equal(sample([1e16, 1, -1e16]).getSum(), 1);
    assert.equal(sample([1e16, 3, -1e16]).getMean(), 1);
  });

  it('gives constant data its value as the mean, and no variance', () => {
    return holds(
      fc.property(
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.integer({ min: 1, max: 50 }),
        (value, count) => {
          const constant = sample(Array(count).fill(value));
          assert.equal(constant.getMean() + 0, value + 0);
          assert.equal(constant.getVariance(), 0);
        },
      ),
    );
  });

  it('has a mean and a standard deviation where the sum and the variance overflow or underflow', () => {
    assertNear(sample([1.5e308, 1.7e308]).getMean(), 1.6e308);
    assertNear(sample([-1.5e308, 1.5e308]).getStandardDeviation(), 1.5e308);
    assertNear(sample([1e-200, 3e-200]).getStandardDeviation(), 1e-200);
  });

  it('interpolates percentiles as NumPy does, and takes integer weights as repeats', () => {
    assert.deepEqual(sample([40, 10, 20, 80]).computePercentiles([0, 0.25, 0.5, 0.75, 1]), [10, 17.5, 30, 50, 80]);
    assert.deepEqual(sample([10, 30], [3, 1]).computePercentiles([0.5, 0.75]), [10, 15]);
  });

  it('finds ties among weights that do not add up exactly', () => {
    assert.deepEqual(sample([1, 2, 3], [0.1, 0.2, 0.3]).getQuantile(0.5), { low: 2, high: 3 });
    assert.deepEqual([...sample([1, 1, 3], [0.1, 0.2, 0.3]).getModes().values], [1, 3]);
  });

  it('has a positive scale when most values, or all, are equal', () => {
    assertNear(sample([1, 2, 3, 4, 100]).getScale(), 1.4826, 1e-5);
    assertNear(sample([5, 5, 5, 5, 10]).getScale(), 1.2533, 1e-4);
    assert.equal(sample([0, 0]).getScale(), 1);
  });

  it('refuses negative and all-zero weights, and ignores values of weight zero', () => {
    assert.throws(() => sample([1, 2], [1, -3]), refusal(/negative.*-3/, 'data'));
    assert.throws(() => sample([1, 2], [0, 0]), refusal(/zero/, 'data'));
    assert.deepEqual(sample([1, 2, 9], [0, 1, 1]).support, { low: 2, high: 9 });
  });

  for (const [name, draw] of Object.entries(GENERATORS)) {
    describe(`of 40,000 values with ${name}`, () => {
      const values = range(40_000, draw);
      const sorted = values.toSorted((a, b) => a - b);
      const [center, width] = [sorted[15_000], (sorted[30_000] - sorted[10_000]) / 4 || 1];

      it('selects the order statistics of a sort, with and without the partition tree, and leaves the values unchanged', () => {
        const large = sample(values);
        assert.deepEqual(large.getQuantile(0.5), { low: sorted[19_999], high: sorted[20_000] });
        assert.deepEqual([...large.getDistinctValues().values], [...new Set(sorted)]);
        assert.deepEqual(large.getQuantile(0.99999), { low: sorted[39_999], high: sorted[39_999] });
        assert.equal(large.computeCdf(center), values.filter((value) => value <= center).length / 40_000);
        assert.deepEqual([...large.values], values);
      });

      it('matches pairwise summation for smooth and discontinuous expectations', () => {
        const large = sample(values);
        const functions = [
          (u) => u * u,
          (u) => Math.abs(u),
          (u) => Math.exp(-u * u),
          (u) => Math.exp(-1e6 * u * u),
          (u) => Math.min(u * u, 2),
          (u) => Math.log1p(u * u),
          (u) => Number(u > 0.3),
          (u) => Math.abs(u) ** 9,
        ];
        for (const shape of functions) {
          const f = (y) => shape((y - center) / width);
          assertNear(large.computeExpectation(f, { breakpoints: [center] }), plainMean(values.map(f)), 1e-12);
        }
      });

      it('returns an infinite or NaN expectation where a single value has one', () => {
        const large = sample(values);
        assert.equal(
          large.computeExpectation((y) => (y >= sorted[39_999] ? Infinity : 1)),
          Infinity,
        );
        assert.equal(
          large.computeExpectation((y) => (y <= sorted[0] ? NaN : 1)),
          NaN,
        );
      });
    });
  }
});
