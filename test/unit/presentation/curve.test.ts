import assert from 'node:assert/strict';
import { computeCurve } from '../../../src/presentation/curve.ts';
import { computeHistogram } from '../../../src/presentation/histogram.ts';
import { getDefaultWindow } from '../../../src/presentation/window.ts';
import { range, createRisk, sample } from '../core/support.ts';

function computeTestCurve(loss, values, window = { low: -1, high: 12 }) {
  const risk = createRisk(loss, values);
  return computeCurve(risk, risk.minimize(), window);
}

function getTestWindow(loss, values?) {
  const risk = createRisk(loss, values);
  return getDefaultWindow(risk, risk.minimize());
}

describe('a risk curve', () => {
  it('takes fewer points on a large sample, and stays within 1/2000 of its height', () => {
    // Two clusters, so that the curve has corners: R(h) = (2|h - 2.01| + |h - 9.02|) / 3.
    const { points } = computeTestCurve(
      'absolute',
      range(60_000, (index) => (index % 3 ? 2.01 : 9.02)),
    );
    const computeExpected = (h) => (2 * Math.abs(h - 2.01) + Math.abs(h - 9.02)) / 3;
    assert.ok(points.length < 200);
    points.slice(1).forEach(({ x, y }, index) => {
      const previous = points[index];
      const error = Math.abs((y + previous.y) / 2 - computeExpected((x + previous.x) / 2));
      assert.ok(error < (x - previous.x < 0.03 ? 0.01 : 5.3 / 2000), `${error} at ${x}`);
    });
  });

  it('passes through the real corners of absolute loss', () => {
    const { points } = computeTestCurve('absolute', [1, 2, 9, 10]);
    for (const [x, y] of [
      [1, 4.5],
      [2, 4],
      [9, 4],
      [10, 4.5],
    ])
      assert.deepEqual(
        points.find((point) => point.x === x),
        { x, y },
      );
  });

  for (const loss of ['zero_one', 'h == y ? 0 : 1']) {
    it(`shows ${loss} as a level line with isolated dips`, () => {
      const { points, dips } = computeTestCurve(loss, [1, 4, 4, 9]);
      assert.deepEqual(dips, [
        { x: 1, y: 0.75 },
        { x: 4, y: 0.5 },
        { x: 9, y: 0.75 },
      ]);
      assert.ok(points.every(({ y }) => y === 1 || y === null));
    });
  }

  for (const loss of ['never_over', 'h <= y ? y - h : inf']) {
    it(`ends ${loss} at the smallest value, where the infinite region begins`, () => {
      const { points, infinite } = computeTestCurve(loss, [3.3, 5.3]);
      assert.deepEqual(infinite, [{ low: 3.3, high: 12 }]);
      assert.ok(Math.abs(points.findLast(({ y }) => y !== null).x - 3.3) < 1e-8);
    });
  }

  it('keeps local minima that are far narrower than its grid', () => {
    const values = range(80, (index) => index / 8 + 0.003);
    const { points } = computeTestCurve('ucsd(1e-6)', values);
    assert.deepEqual(
      points.filter(({ y }) => y <= 79 / 80 + 1e-12).map(({ x }) => x),
      values,
    );
  });
});

describe('the first window', () => {
  it('leaves out a far outlier', () => {
    const { low, high } = getTestWindow('absolute', [...range(30), 1e6]);
    assert.ok(low < 0 && high > 29 && high < 40);
  });

  it('holds a minimizer that lies outside the data, or has no data', () => {
    for (const [loss, values, best] of [
      ['(y - sqrt(h))^2', [8, 12], 100],
      ['exponential', [200, 600], 0.0025],
      ['(h - 50)^2', undefined, 50],
    ]) {
      const { low, high } = getTestWindow(loss, values);
      assert.ok(low < best && best < high && high - low < 5 * best);
    }
  });

  it('has some width around a single value', () => {
    const { low, high } = getTestWindow('squared', [7]);
    assert.ok(low < 7 && high > 7);
  });
});

describe('a histogram', () => {
  it('counts both ends of its window in, and what lies outside apart', () => {
    assert.deepEqual(computeHistogram(sample([-5, 0, 1, 2, 4, 9, 9]), { low: 0, high: 4 }, 2), {
      counts: [2, 2],
      below: 1,
      above: 2,
    });
  });
});
