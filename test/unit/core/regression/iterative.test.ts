import assert from 'node:assert/strict';
import { assertNear, range, refusal, seeded } from '../support.ts';
import { computeObjective, createRegression, fitColumns, predictRows } from './support.ts';

const LOGISTIC = 'log(1 + exp(h)) - y*h';

function generateRows(rowCount, seed = 6) {
  const { uniform, normal } = seeded(seed);
  const columns = [range(rowCount, () => 10 * uniform()), range(rowCount, normal)];
  return { columns, y: predictRows([30, 2, -1], columns).map((h) => h + normal() * (uniform() < 0.1 ? 6 : 1)) };
}

describe('smooth losses', () => {
  for (const [text, rowCount] of [
    ...[
      'huber',
      'huber(0.001)',
      'log_cosh',
      'expectile',
      'power(1.5)',
      'power(12)',
      'squared_log',
      'exponential',
      'exp(h/20) - y*h/20',
      'tukey',
    ].map((loss) => [loss, 60]),
    ['huber', 60_000],
  ]) {
    it(`makes the derivatives of ${text} orthogonal to each predictor, on ${rowCount} rows`, () => {
      const { columns, y } = generateRows(rowCount);
      const { loss, coefficients, risk } = fitColumns(y, columns, text);
      const derivatives = predictRows(coefficients, columns).map((h, row) => loss.derivative(h, y[row]));
      for (const column of [y.map(() => 1), ...columns]) {
        const terms = derivatives.map((derivative, row) => derivative * column[row]);
        assertNear(
          terms.reduce((a, b) => a + b),
          0,
          0,
          1e-8 * terms.reduce((sum, term) => sum + Math.abs(term), 0),
        );
      }
      assertNear(risk, computeObjective(loss, coefficients, y, columns), 1e-10);
    });
  }

  it('is equivariant to the unit and the offset of the response', () => {
    const { columns, y } = generateRows(40);
    const expected = fitColumns(y, columns, 'log_cosh(1)').coefficients[1];
    assertNear(
      fitColumns(
        y.map((value) => 1e-200 * value),
        columns,
        'log_cosh(1e-200)',
      ).coefficients[1],
      1e-200 * expected,
      1e-9,
    );
    assertNear(
      fitColumns(
        y.map((value) => 1e9 + value),
        columns,
        'log_cosh(1)',
      ).coefficients[1],
      expected,
      1e-7,
    );
  });

  it('takes a scale that is left out from the residuals, not from the response', () => {
    const { normal } = seeded(1);
    const x = range(4000, (row) => row);
    const regression = createRegression(
      x.map((value) => 100 * value + 3 * normal()),
      [x],
    );
    assertNear(regression.resolveLoss('huber').parameters[0].value, 1.345 * 3, 0.05);
    assertNear(regression.resolveLoss('tukey').parameters[0].value, 4.685 * 3, 0.05);
  });

  it('says whether the minimum of huber is unique', () => {
    const fits = ['huber(0.1)', 'huber(5)'].map((loss) => fitColumns([1, 3, 6, 8], [[0, 0, 4, 4]], loss));
    assert.deepEqual(
      fits.map(({ isUnique }) => isUnique),
      [false, true],
    );
  });

  it('gives the log odds of each group under the logistic loss', () => {
    const { coefficients } = fitColumns([1, 0, 0, 0, 1, 1, 0], [[0, 0, 0, 0, 1, 1, 1]], LOGISTIC);
    assertNear(coefficients[0], Math.log(1 / 3), 1e-9);
    assertNear(coefficients[1], Math.log(6), 1e-9);
  });

  it('minimizes a formula with a corner as the simplex method does', () => {
    const { columns, y } = generateRows(40);
    const expected = fitColumns(y, columns, 'absolute', { weights: y.map((value) => 1 / value) }).coefficients;
    fitColumns(y, columns, 'abs(y - h) / y').coefficients.forEach((value, index) =>
      assertNear(value, expected[index], 1e-8),
    );
  });

  for (const [description, y, x, loss, code] of [
    ['separated classes', [0, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6], LOGISTIC, 'no-minimum'],
    ['classes that share one boundary value', [0, 0, 0, 1, 1, 1], [1, 2, 3, 3, 5, 6], LOGISTIC, 'no-minimum'],
    ['a linear loss', [1, 2, 4], [1, 2, 3], 'y - h', 'no-minimum'],
    [
      'probabilities that leave [0, 1]',
      [0, 0, 1, 0, 1, 1],
      [1, 2, 3, 4, 5, 6],
      'cross_entropy',
      'prediction-out-of-domain',
    ],
    ['a loss with no derivative', [1, 2, 4], [1, 2, 3], 'zero_one', 'unsupported-loss'],
  ])
    it(`refuses ${description}`, () => assert.throws(() => fitColumns(y, [x], loss), { code }));

  it('refuses a formula without y', () =>
    assert.throws(() => fitColumns([1, 2, 4], [[1, 2, 3]], 'h^2'), refusal(/does not use y/, 'call')));
});

describe('redescending losses', () => {
  it('agrees with lmrob of robustbase', () => {
    const { columns, y } = generateRows(60);
    const { coefficients, loss } = fitColumns(y, columns, 'tukey');
    [30.17292, 1.984505, -0.9307745].forEach((expected, index) => assertNear(coefficients[index], expected, 1e-4));
    assertNear(loss.parameters[0].value, 4.685 * 1.306489, 1e-3);
  });

  for (const text of ['tukey', 'ucsd', 'cauchy']) {
    for (const [rowCount, predictorCount] of [
      [40, 1],
      [400, 12],
      [30_000, 2],
    ]) {
      it(`${text} ignores a quarter of bad leverage points among ${rowCount} rows of ${predictorCount} predictors, and claims no proof`, () => {
        const { normal } = seeded(rowCount);
        const isOutlier = (row) => row >= 0.75 * rowCount;
        const columns = range(predictorCount, (column) =>
          range(rowCount, (row) => 3 * normal() + (column === 0 && isOutlier(row) ? 40 : 0)),
        );
        const y = predictRows(
          range(predictorCount + 1, () => 2),
          columns,
        ).map((h, row) => (isOutlier(row) ? -20 : h) + 0.3 * normal());
        const { coefficients, guarantee, isUnique } = fitColumns(y, columns, text);
        assertNear(coefficients[1], 2, 0, 0.1);
        assert.deepEqual([guarantee, isUnique], ['searched', null]);
      });
    }
  }

  it('leaves the robust start where the penalty outweighs every loss', () => {
    const x = range(12);
    assertNear(
      fitColumns(
        x.map((value) => (value > 8 ? 0 : 1 + 2 * value)),
        [x],
        'ucsd',
        { ridge: 1e4 },
      ).coefficients[1],
      0,
      0,
      0.01,
    );
  });

  it('keeps a line on which most rows lie exactly', () => {
    const x = range(12);
    assert.deepEqual(
      [
        ...fitColumns(
          x.map((value) => (value > 8 ? 0 : 1 + 2 * value)),
          [x],
          'tukey',
        ).coefficients,
      ],
      [1, 2],
    );
  });
});
