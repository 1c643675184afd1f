import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { arbitraryFormula, Decimal } from '../formula/high-precision.ts';
import { assertNear, holds, computeMinimum, range } from '../support.ts';

const arbitraryValues = fc.array(
  fc.integer({ min: -24, max: 24 }).map((quarters) => quarters / 4),
  { minLength: 1, maxLength: 4 },
);

/** The lowest risk on a grid over [−12, 12], refined by ternary search. */
function minimizeByBruteForce(computeRisk) {
  const grid = range(97, (index) => index / 4 - 12);
  const risks = grid.map(computeRisk);
  const center = grid[risks.findIndex((risk) => risk.eq(Decimal.min(...risks)))];
  let [low, high] = [center - 0.25, center + 0.25];
  for (let round = 0; round < 24; round++) {
    const [left, right] = [(2 * low + high) / 3, (low + 2 * high) / 3];
    if (computeRisk(left).lt(computeRisk(right))) high = right;
    else low = left;
  }
  return Decimal.min(computeRisk(low), ...risks).toNumber();
}

describe('the minimum of a random formula', () => {
  it('is not above a 40-digit brute force, is attained at its minimizers, and is usually proven', async () => {
    const guarantees = [];
    const property = fc.property(arbitraryFormula, arbitraryValues, ({ text, evaluate }, values) => {
      fc.pre(/\bh\b/.test(text));
      const computeRisk = (h) =>
        Decimal.sum(...values.map((y) => evaluate(new Decimal(h), new Decimal(y)))).div(values.length);
      const { risk, minimizers, guarantee, lowerBound = -Infinity } = computeMinimum(`${text} + 0y`, values);
      const expected = minimizeByBruteForce(computeRisk);
      const tolerance = 1e-9 * (1 + Math.abs(expected));
      guarantees.push(guarantee);
      assert.ok((guarantee === 'searched' ? lowerBound : risk) <= expected + tolerance, `${risk} > ${expected}`);
      const ends = minimizers.slice(0, 3).flatMap(({ low, high }) => [low, high]);
      // A cusp moves the risk by the square root of the rounding of h.
      for (const h of ends.filter((end) => Math.abs(end) < 1e3))
        assertNear(computeRisk(h).toNumber(), risk, 1e-9, 1e-6);
    });
    await holds(property, Number(process.env.FUZZ_RUNS ?? 40));
    assert.ok(guarantees.filter((guarantee) => guarantee === 'searched').length < 0.25 * guarantees.length);
  });
});
