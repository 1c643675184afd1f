import assert from 'node:assert/strict';
import { computeIntervals } from '../../../../src/core/regression/intervals.ts';
import { assertNear, range, seeded } from '../support.ts';
import { createRegression } from './support.ts';

function computeSlopeInterval(y, x, loss, options?) {
  const regression = createRegression(y, [x], options);
  const { intervals, reason } = computeIntervals(
    regression,
    regression.fit(regression.resolveLoss(loss)),
    [Float64Array.of(0, 1)],
    0.95,
    1,
  );
  return intervals?.[0] ?? reason;
}

describe('confidence intervals of coefficients', () => {
  const { uniform, normal } = seeded(9);

  for (const [loss, rowCount, trialCount] of [
    ['squared', 50, 600],
    ['huber', 50, 400],
    ['absolute', 30, 80],
  ]) {
    it(`cover the slope under ${loss} where the variance grows with x`, () => {
      const hits = range(trialCount).filter(() => {
        const x = range(rowCount, () => 4 * uniform());
        const { low, high } = computeSlopeInterval(
          x.map((value) => 2 * value + value * value * normal()),
          x,
          loss,
        );
        return low <= 2 && 2 <= high;
      });
      assertNear(hits.length / trialCount, 0.95, 0, 3 * Math.sqrt((0.95 * 0.05) / trialCount));
    });
  }

  for (const [loss, relativeVariance] of [
    ['squared', 1],
    ['huber', 1 / 0.95],
    ['absolute', Math.PI / 2],
    ['quantile(0.9)', 0.09 / 0.1755 ** 2],
  ]) {
    it(`have the asymptotic width under ${loss} on many rows with normal errors`, () => {
      const x = range(40_000, normal);
      const { low, high } = computeSlopeInterval(
        x.map((value) => value + normal()),
        x,
        loss,
      );
      assertNear(high - low, 2 * 1.96 * Math.sqrt(relativeVariance / 40_000), 0.12);
    });
  }

  it('take integer weights as counts', () => {
    const [x, y] = range(2, () => range(10, normal));
    const repeat = (values) => [...values, ...values, ...values];
    assertNear(
      computeSlopeInterval(y, x, 'squared', { weights: x.map(() => 3) }).high,
      computeSlopeInterval(repeat(y), repeat(x), 'squared').high,
      1e-8,
    );
  });

  it('are unbounded for a coefficient that one row determines', () => {
    assert.deepEqual(computeSlopeInterval([1, 2, 4, 9], [0, 0, 0, 1], 'squared'), { low: -Infinity, high: Infinity });
  });

  it('are withheld for an extreme quantile of few rows, and for the maximum', () => {
    const [x, y] = range(2, () => range(30, normal));
    assert.deepEqual(
      ['quantile(0.99)', 'worst_case'].map((loss) => computeSlopeInterval(y, x, loss)),
      ['too-few-rows', 'extreme-rows'],
    );
  });
});
