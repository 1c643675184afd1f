import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { takeSubsample } from '../../../../src/core/sample/buckets.ts';
import { minimizeHuberInBand } from '../../../../src/core/sample/huber-band.ts';
import { Sample } from '../../../../src/core/sample/sample.ts';
import { createSeededRandom } from '../../../../src/core/simulation/random.ts';

const COUNT = 50_000;
const random = createSeededRandom(3);
const createValues = (getValue, length = COUNT) => Float64Array.from({ length }, (_, index) => getValue(index));

/** Pairwise summation. */
const computeSum = (terms) =>
  terms.length === 1
    ? terms[0]
    : computeSum(terms.subarray(0, terms.length >> 1)) + computeSum(terms.subarray(terms.length >> 1));

function assertNear(actual, expected, tolerance = 1e-13) {
  assert.ok(Math.abs(actual - expected) <= tolerance * Math.abs(expected), `got ${actual}; expected ${expected}`);
}

/** Values whose subsample is unlike the rest, so that a band misses or overflows. */
function createMisleadingValues(getSampled, getOther) {
  const sampledIndexes = new Set(
    takeSubsample(
      createValues((index) => index),
      4096,
    ),
  );
  return createValues((index) => (sampledIndexes.has(index) ? getSampled() : getOther()));
}

const INPUTS = {
  'skewed values': createValues(() => -Math.log(random())),
  'descending integers': createValues((index) => COUNT - index),
  'many ties': createValues(() => Math.floor(random() * 40)),
  'two values': createValues((index) => index % 2),
  'a large offset': createValues(() => 1e9 + random()),
  'a far outlier': createValues((index) => (index === 77 ? 1e25 : random())),
  'a subsample that is too high': createMisleadingValues(() => 5 + random(), random),
  'a subsample that is too wide': createMisleadingValues(() => 100 * random() - 50, random),
};

describe('selection in a large sample', () => {
  for (const [name, values] of Object.entries(INPUTS)) {
    const sorted = values.toSorted();

    it(`gives the order statistics and the pinball risk of a sort, on ${name}`, () => {
      for (const rank of [0, 3, 500, 24_999, 47_500, COUNT - 1]) {
        const sample = new Sample(values);
        const [h] = sample.selectValues([rank]);
        assert.equal(h, sorted[rank]);
        const losses = values.map((value) => (value > h ? 3 * (value - h) : h - value));
        assertNear(sample.computePinballRisk(h, 1, 3), computeSum(losses) / COUNT);
        assert.deepEqual(sample.selectValues([40_000, 10, 40_000]), [sorted[40_000], sorted[10], sorted[40_000]]);
      }
    });

    it(`gives the two-pass variance, on ${name}`, () => {
      const shifted = values.map((value) => value - sorted[0]);
      const mean = computeSum(shifted) / COUNT;
      assertNear(new Sample(values).getVariance(), computeSum(shifted.map((value) => (value - mean) ** 2)) / COUNT);
    });
  }

  it('gives the order statistics of a sort on small arrays with ties', () => {
    const arrays = fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 1, maxLength: 300, size: 'max' });
    const property = fc.property(arrays, fc.array(fc.nat(), { maxLength: 8 }), (values, numbers) => {
      const ranks = numbers.map((number) => number % values.length);
      const sorted = Float64Array.from(values).sort();
      assert.deepEqual(
        new Sample(Float64Array.from(values)).selectValues(ranks),
        ranks.map((rank) => sorted[rank]),
      );
    });
    return fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('minimizeHuberInBand', () => {
  for (const [name, delta] of [
    ['skewed values', 1e-3],
    ['skewed values', 1],
    ['skewed values', 1e6],
    ['many ties', 10.5],
    ['a far outlier', 0.3],
  ] as const) {
    it(`finds the root of the clipped residuals and the mean loss there, on ${name} with delta = ${delta}`, () => {
      const values = INPUTS[name];
      const { minimizer, risk } = minimizeHuberInBand(new Sample(values), delta)!;
      const sumClipped = (h) => computeSum(values.map((value) => Math.min(Math.max(value - h, -delta), delta)));
      assert.ok(sumClipped(minimizer * (1 - 1e-13)) > 0 && sumClipped(minimizer * (1 + 1e-13)) < 0);
      const distances = values.map((value) => Math.abs(value - minimizer));
      const losses = distances.map((distance) =>
        distance < delta ? distance ** 2 / 2 : delta * (distance - delta / 2),
      );
      assertNear(risk, computeSum(losses) / COUNT);
    });
  }

  it('is exact on symmetric integers', () => {
    assert.equal(minimizeHuberInBand(new Sample(INPUTS['descending integers']), 1000)?.minimizer, 25_000.5);
  });

  it('declines an interval of minimizers and a misleading subsample', () => {
    const clusters = createValues((index) => 100 * (index % 2) + random());
    assert.equal(minimizeHuberInBand(new Sample(clusters), 1), undefined);
    assert.equal(minimizeHuberInBand(new Sample(INPUTS['a subsample that is too high']), 1), undefined);
  });
});
