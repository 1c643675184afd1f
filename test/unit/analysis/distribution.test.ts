import assert from 'node:assert/strict';
import { drawValues } from '../../../src/analysis/distribution.ts';
import { parseDistribution } from '../../../src/core/distributions/parse.ts';

describe('drawValues', () => {
  const draw = (text, size, seed) => [...drawValues(parseDistribution(text), size, seed)];

  it('returns a smaller sample as a prefix of a larger one with the same seed', () => {
    for (const text of ['normal(mean=0, sd=1)', 'gamma(shape=0.5, rate=1)', 'poisson(mean=40)']) {
      assert.deepEqual(draw(text, 50, 7).slice(0, 21), draw(text, 21, 7));
    }
  });

  it('spreads the first values of adjacent seeds over the whole support', () => {
    const deciles = Array.from({ length: 100 }, (_, seed) => Math.floor(draw('uniform(min=0, max=10)', 1, seed)[0]));
    assert.equal(new Set(deciles).size, 10);
  });

  it('refuses a non-integer size or seed, and a size above the limit', () => {
    assert.throws(() => draw('poisson(mean=1)', 0.5, 1), /size must be an integer/);
    assert.throws(() => draw('poisson(mean=1)', 10_000_001, 1), /10,000,000/);
    assert.throws(() => draw('poisson(mean=1)', 5, 0.5), /seed must be an integer/);
  });
});
