import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { assertNear, holds, range, seeded } from '../support.ts';
import { computeObjective, fitColumns, predictRows } from './support.ts';

/** Every line through two points shifted by `shifts`, and for the maximum, every line that equioscillates on three. */
function listVertices(x, y, shifts, isMinimax) {
  const pairs = x.flatMap((_, i) => x.flatMap((__, j) => (x[i] < x[j] ? [[i, j]] : [])));
  return pairs.flatMap(([i, j]) => {
    const createLine = (left, right) => [
      left - ((right - left) / (x[j] - x[i])) * x[i],
      (right - left) / (x[j] - x[i]),
    ];
    if (!isMinimax) return shifts.flatMap((left) => shifts.map((right) => createLine(y[i] + left, y[j] + right)));
    const [intercept, slope] = createLine(y[i], y[j]);
    return x.map((value, k) => [(intercept + y[k] - slope * value) / 2, slope]);
  });
}

const ROWS = fc
  .array(fc.tuple(fc.integer({ min: 0, max: 4 }), fc.integer({ min: 0, max: 6 })), { minLength: 2, maxLength: 9 })
  .filter((rows) => new Set(rows.map(([x]) => x)).size > 1);

describe('piecewise linear losses', () => {
  for (const text of [
    'absolute',
    'quantile(0.75)',
    'oink(2, 1)',
    'never_over',
    'epsilon_insensitive(0.5)',
    'worst_case',
  ]) {
    it(`finds the best vertex under ${text}, and whether another ties with it, on data with many ties`, () =>
      holds(
        fc.property(ROWS, (rows) => {
          const [x, y] = [0, 1].map((axis) => rows.map((row) => row[axis]));
          const { loss, coefficients, risk, isUnique, guarantee } = fitColumns(y, [x], text);
          // The shift keeps roundoff from crossing the edge of never_over.
          const evaluate = ([intercept, slope]) => computeObjective(loss, [intercept - 1e-12, slope], y, [x]);
          const vertices = listVertices(x, y, text.startsWith('epsilon') ? [-0.5, 0.5] : [0], text === 'worst_case');
          const minimum = Math.min(...vertices.map(evaluate));
          assertNear(risk, minimum, 0, 1e-10);
          assertNear(evaluate(coefficients), minimum, 0, 1e-10);
          const optimal = vertices.filter((vertex) => evaluate(vertex) < minimum + 1e-10);
          assert.equal(
            isUnique,
            optimal.every((vertex) => Math.hypot(vertex[0] - coefficients[0], vertex[1] - coefficients[1]) < 1e-9),
          );
          assert.equal(guarantee, 'exact');
        }),
        150,
      ));

    for (const ridge of [0, 0.05]) {
      it(`cannot be improved in any of 40 directions under ${text}, on 20,000 rows with ridge ${ridge}`, () => {
        const { uniform, normal } = seeded(4);
        const columns = [range(20_000, () => Math.exp(normal())), range(20_000, () => Math.floor(3 * uniform()))];
        const y = predictRows([1, 2, -1], columns).map((h, row) => h + normal() * (1 + columns[0][row]));
        const { loss, coefficients } = fitColumns(y, columns, text, { ridge });
        const evaluate = (point) => computeObjective(loss, point.with(0, point[0] - 1e-11), y, columns, ridge);
        const minimum = evaluate([...coefficients]);
        assert.ok(minimum < Infinity);
        for (let trial = 0; trial < 40; trial++)
          assert.ok(evaluate([...coefficients].map((value) => value + 1e-5 * normal())) > minimum - 1e-11);
      });
    }
  }

  it('gives the same fit for a weight of k as for k copies of a row', () => {
    const { normal } = seeded(8);
    const [x, y] = range(2, () => range(25, normal));
    const weights = range(25, (row) => 1 + (row % 4));
    const repeat = (values) => values.flatMap((value, row) => range(weights[row], () => value));
    const expected = fitColumns(repeat(y), [repeat(x)], 'quantile(0.3)').coefficients;
    fitColumns(y, [x], 'quantile(0.3)', { weights }).coefficients.forEach((value, index) =>
      assertNear(value, expected[index], 1e-12),
    );
  });

  it('terminates on 30,000 rows that lie on three parallel lines', () => {
    const x = range(30_000, (row) => row % 7);
    const { coefficients, isUnique } = fitColumns(
      x.map((value, row) => 2 * value + (row % 3)),
      [x],
      'absolute',
    );
    assert.deepEqual([...coefficients, isUnique], [1, 2, true]);
  });

  it('reports an intercept that is not unique under a penalty', () => {
    assert.equal(fitColumns([1, 3, 6, 8], [[0, 0, 4, 4]], 'absolute', { ridge: 100 }).isUnique, false);
  });

  it('splits the slope evenly between duplicate predictors under a penalty', () => {
    const { coefficients } = fitColumns(
      [0, 2],
      [
        [100, 101],
        [100, 101],
        [7, 7],
      ],
      'worst_case',
      { ridge: 1e-6 },
    );
    [-200, 1, 1, 0].forEach((expected, index) => assertNear(coefficients[index], expected, 1e-7, 1e-7));
  });

  it('solves a typed pinball loss as a linear program', () => {
    const { coefficients, guarantee } = fitColumns([1, 3, 5, 7, 9, 11, 41], [range(7)], '2 * abs(y - h)');
    assert.deepEqual([...coefficients, guarantee], [1, 2, 'exact']);
  });

  it('refuses never_over where no line through the origin is below the data', () => {
    assert.throws(() => fitColumns([-1, -1], [[1, -1]], 'never_over', { hasIntercept: false }), {
      code: 'infinite-risk',
    });
  });
});
