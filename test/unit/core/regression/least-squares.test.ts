import assert from 'node:assert/strict';
import Decimal from 'decimal.js';
import { assertNear, range, refusal, seeded } from '../support.ts';
import { createRegression, fitColumns } from './support.ts';

const Exact = Decimal.clone({ precision: 120 });

/** The normal equations, solved by elimination with 120 digits. */
function solveExactly(response, columns, { weights = response.map(() => 1), ridge = 0 } = {}) {
  const toExact = (values) => values.map((value) => new Exact(value.toPrecision(80)));
  const [exactWeights, ...design] = [weights, response.map(() => 1), ...columns, response].map(toExact);
  const rows = design.slice(0, -1).map((left, index) =>
    design.map((right, other) =>
      Exact.sum(...left.map((value, row) => value.mul(right[row]).mul(exactWeights[row])))
        .div(Exact.sum(...exactWeights))
        .add(index > 0 && index === other ? ridge : 0),
    ),
  );
  for (const pivot of rows.keys())
    for (const index of rows.keys())
      if (index !== pivot)
        rows[index] = rows[index].map((value, column) =>
          value.sub(rows[pivot][column].mul(rows[index][pivot]).div(rows[pivot][pivot])),
        );
  return rows.map((row, index) => row.at(-1).div(row[index]).toNumber());
}

describe('least squares', () => {
  const { uniform, normal } = seeded(11);
  const computePowers = (x, degree) => range(degree, (power) => x.map((value) => value ** (power + 1)));
  const offCenter = range(80, () => 3 + 6 * uniform());
  const timestamps = range(40, (index) => 1.7e15 + 1000 * index);
  const counts = range(21);

  for (const [description, response, columns, options] of [
    [
      'a polynomial of degree 10 away from 0',
      offCenter.map((x) => Math.tanh(x - 6) + normal() / 300),
      computePowers(offCenter, 10),
      {},
    ],
    [
      'a polynomial whose residuals dwarf its coefficients',
      counts.map((x) => x ** 5 + 1e7 * normal()),
      computePowers(counts, 5),
      {},
    ],
    ['timestamps in microseconds', timestamps.map((_, index) => index + normal()), [timestamps], {}],
    [
      'weights and a penalty',
      offCenter.map(normal),
      [offCenter, offCenter.map(normal)],
      { weights: offCenter.map(uniform), ridge: 0.25 },
    ],
    [
      'collinear predictors under a penalty',
      [1, 2, 5],
      [
        [1, 2, 3],
        [2, 4, 6],
        [7, 0, 1],
      ],
      { ridge: 0.125 },
    ],
    ['values near the ends of the double range', [3e-150, 5e-150, 9e-150], [[1e140, 2e140, 3e140]], {}],
  ]) {
    it(`agrees with exact arithmetic to 12 digits on ${description}`, () => {
      const { coefficients } = fitColumns(response, columns, 'squared', options);
      solveExactly(response, columns, options).forEach((expected, index) =>
        assertNear(coefficients[index], expected, 1e-12),
      );
    });
  }

  it('recovers the coefficients of an exact polynomial without roundoff', () => {
    const { coefficients, risk } = fitColumns(
      counts.map((x) => 7 - 3 * x ** 2 + x ** 5),
      computePowers(counts, 5),
      'squared',
    );
    assert.deepEqual([...coefficients, risk], [7, 0, -3, 0, 0, 1, 0]);
  });

  for (const noise of [1, 1e-7]) {
    it(`gives the same fit to 5,000 copies of the rows, with noise of size ${noise}`, () => {
      const x = range(30, normal);
      const y = x.map((value) => 4 + 2 * value + noise * normal());
      const repeat = (values) => range(150_000, (row) => values[row % 30]);
      const { coefficients, risk } = fitColumns(repeat(y), [repeat(x)], 'squared');
      const [intercept, slope] = solveExactly(y, [x]);
      assertNear(coefficients[0], intercept, 1e-12);
      assertNear(coefficients[1], slope, 1e-12);
      assertNear(risk, y.reduce((sum, value, row) => sum + (value - intercept - slope * x[row]) ** 2, 0) / 30, 1e-7);
    });
  }

  it('weights each row by 1 / y under relative_squared', () => {
    const y = offCenter.map((x) => x + uniform());
    const { coefficients } = fitColumns(y, [offCenter], 'relative_squared');
    solveExactly(y, [offCenter], { weights: y.map((value) => 1 / value) }).forEach((expected, index) =>
      assertNear(coefficients[index], expected),
    );
  });
});

describe('a model that is not determined', () => {
  const { normal } = seeded(2);
  const [a, b, c] = range(3, () => range(12, normal));

  it('names the collinear predictors, and no others', () => {
    const combination = a.map((value, row) => 0.1 * value + 0.3 * c[row] + 1e6);
    assert.throws(() => fitColumns(b, [a, b, c, combination], 'absolute'), {
      code: 'collinear-predictors',
      parameters: { predictors: ['x1', 'x3', 'x4'] },
    });
  });

  it('refuses a constant predictor', () =>
    assert.throws(() => fitColumns(a, [a.map(() => 0.1)], 'squared'), refusal(/"x1" is constant/, 'data')));

  it('refuses fewer rows than coefficients', () =>
    assert.throws(
      () =>
        fitColumns(
          [1, 2],
          [
            [1, 2],
            [5, 3],
          ],
          'squared',
        ),
      { code: 'too-few-rows' },
    ));

  it('refuses more than 256 coefficients', () =>
    assert.throws(
      () =>
        createRegression(
          a,
          range(256, () => b),
        ).getModel(),
      { code: 'too-many-coefficients' },
    ));

  it('accepts a predictor that differs from 0 in one of many rows', () => {
    const rare = range(120_000, (row) => Number(row === 77_777));
    assert.deepEqual(
      [
        ...fitColumns(
          rare.map((value) => 1 + 5 * value),
          [rare],
          'absolute',
        ).coefficients,
      ],
      [1, 5],
    );
  });
});
