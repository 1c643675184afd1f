import assert from 'node:assert/strict';
import { descend, readTable } from '../../../src/library/index.ts';
import { createStepsGrid, createStepsRecords } from '../../../src/presentation/steps-table.ts';
import { assertNear, range, refusal, seeded } from '../core/support.ts';

const descendFunction = (formula, start, options = {}) => descend(null, formula, { start, ...options });

describe('descent on a typed function of several variables', () => {
  it('takes exactly w − α∇R, with the variables in the order of a named start', () => {
    const { variables, steps } = descendFunction('(x1-3)^2 + (x1^2-x2)^2', { x2: 2, x1: -1 }, { rate: 0.125 });
    assert.deepEqual(variables, ['x2', 'x1']);
    assert.deepEqual(steps[0], { i: 0, point: [2, -1], risk: 17, gradient: [2, -4], rate: 0.125 });
    assert.deepEqual(steps[1].point, [1.75, -0.5]);
  });

  it('orders the variables of a positional start naturally, and leaves out parameters', () => {
    assert.deepEqual(descendFunction('k*x10^2 + x2^2', [1, 2], { set: { k: 3 } }).variables, ['x2', 'x10']);
  });

  for (const [description, formula, start, options, expected] of [
    ['a sum of squares at 0', '(x1-3)^2 + (x1^2-x2)^2', [-1, 2], {}, { stop: 'converged', global: true }],
    ['a convex quadratic', 'a^2 + a*b + b^2 - a + 5', [2, 2], { rate: 0.2 }, { stop: 'converged', global: true }],
    ['a line of minimizers', '(a + b - 1)^2', [2, 3], { rate: 0.1 }, { stop: 'converged', global: true }],
    ['a quartic minimum', 'a^4 + b^4', [1, 2], {}, { stop: 'converged', global: true }],
    ['a minimum with no proof', 'a^4 - 3a^2 + a + b^2', [2, 1], {}, { stop: 'converged', global: null }],
    [
      'a saddle reached along its stable axis',
      'a^2 - b^2',
      [1, 0],
      { rate: 0.1 },
      { stop: 'stalled', cause: 'saddle' },
    ],
    [
      'a saddle approached just off that axis',
      'a^2 - b^2',
      [1, 1e-25],
      { rate: 0.1 },
      { stop: 'stalled', cause: 'saddle' },
    ],
    ['a saddle whose axes are diagonal', 'a*b', [1, 1], { rate: 0.1 }, { stop: 'stalled', cause: 'saddle' }],
    ['a saddle between two minima', 'a^2 + (b^2 - 1)^2', [1, 0], {}, { stop: 'stalled', cause: 'saddle' }],
    ['a saddle with a zero Hessian', 'a^4 + b^4 - 3*a^2*b^2', [0, 0], {}, { stop: 'stalled', cause: 'saddle' }],
    ['a cubic saddle', 'a^2 + b^3', [1, 0], { rate: 0.1 }, { stop: 'stalled', cause: 'saddle' }],
    [
      'a point that is a minimum along every line only',
      '(b - a^2)*(b - 2a^2)',
      [0, 0],
      {},
      { stop: 'stalled', cause: 'saddle' },
    ],
    ['a local maximum', 'cos(a) + cos(b)', [0, 0], {}, { stop: 'stalled', cause: 'maximum' }],
    ['a corner', '3*abs(a - b) + abs(a + b)', [3, 1], {}, { global: false }],
    ['a tiny rate', 'a^2 + b^2', [1, 1], { rate: 1e-13 }, { stop: 'stalled', cause: 'slow-convergence' }],
    ['a cycle', 'a^2 + b^2/4', [1, 1], { rate: 1 }, { stop: 'cycling' }],
    [
      'an overshoot in one variable',
      '10a^2 + b^2',
      [1, 1],
      { rate: 0.11, maxSteps: 8 },
      { stop: 'diverged', cause: 'overshoot' },
    ],
    [
      'a function that is unbounded below',
      'a^2 - b^2',
      [1, 1],
      { rate: 0.1 },
      { stop: 'diverged', cause: 'no-minimum' },
    ],
    ['a plane', 'a + b', [1, 1], { rate: 0.1 }, { stop: 'diverged', cause: 'no-minimum' }],
    ['a step out of the domain', 'a - log(a) + b^2', [3, 0], { rate: 6 }, { stop: 'diverged', cause: 'left-domain' }],
    [
      'slow progress along a narrow basin',
      '(1-a)^2 + 100(b-a^2)^2',
      [-1, 1],
      { rate: 0.001, maxSteps: 2000 },
      { stop: 'limit' },
    ],
  ]) {
    it(`classifies ${description}`, () => {
      const { stop, cause, global } = descendFunction(formula, start, options);
      assert.deepEqual({ stop, cause, global }, { stop, cause, global, ...expected });
    });
  }

  for (const [start, pattern] of [
    [[1, 2, 3], /must have 2 numbers, for a, b; got 3/],
    [{ a: 1, c: 2 }, /names "c"/],
  ])
    it(`refuses the start ${JSON.stringify(start)}`, () =>
      assert.throws(() => descendFunction('a^2 + b^2', start), refusal(pattern, 'call')));
});

describe('descent on the coefficients of a linear model', () => {
  const { normal } = seeded(3);
  const x = range(3000, () => 1 + normal());
  const y = x.map((value) => 1 + 2 * value + normal());
  const computeGradient = ([intercept, slope], rows, ridge = 0) =>
    [() => 1, (row) => x[row]].map(
      (getFactor, index) =>
        rows.reduce((sum, row) => sum + 2 * (intercept + slope * x[row] - y[row]) * getFactor(row), 0) / rows.length +
        2 * ridge * slope * index,
    );

  for (const rowCount of [20, 3000]) {
    it(`follows the gradient of the mean loss and the penalty on ${rowCount} rows`, () => {
      const report = descend(y.slice(0, rowCount), 'squared', {
        predictors: { x: x.slice(0, rowCount) },
        ridge: 0.5,
        start: [3, -1],
        rate: 0.1,
      });
      for (const { point, gradient } of report.steps.slice(0, 5))
        computeGradient(point, range(rowCount), 0.5).forEach((expected, index) =>
          assertNear(gradient[index], expected, 1e-11),
        );
      assert.deepEqual([report.stop, report.global], ['converged', true]);
    });
  }

  for (const loss of ['squared', 'huber', 'log_cosh', 'expectile', 'tukey'])
    it(`reaches the fit under ${loss} with no settings`, () => {
      const { stop, point, minimizer } = descend(y.slice(0, 200), loss, { predictors: { x: x.slice(0, 200) } });
      assert.equal(stop, 'converged');
      point.forEach((value, index) => assertNear(value, minimizer[index], 1e-6));
    });

  it('does not converge where only a coefficient of large magnitude has arrived', () => {
    const years = range(30, (index) => 2000 + index);
    const { stop, global } = descend(
      years.map((year) => 2 * (year - 2000)),
      'squared',
      { predictors: { years }, rate: 1e-7, tolerance: 1e-4 },
    );
    assert.deepEqual([stop, global], ['stalled', false]);
  });

  it('uses each row once per pass of minibatches, in an order that the seed fixes', () => {
    const options = {
      predictors: { x: x.slice(0, 12) },
      start: [0, 0],
      rate: 1e-300,
      tolerance: 0,
      batch: 4,
      maxSteps: 3,
    };
    const [first, repeated, other] = [1, 1, 2].map(
      (seed) => descend(y.slice(0, 12), 'squared', { ...options, seed }).steps,
    );
    assert.deepEqual(first, repeated);
    assert.notDeepEqual(first[0].gradient, other[0].gradient);
    computeGradient([0, 0], range(12)).forEach((expected, index) =>
      assertNear((first[0].gradient[index] + first[1].gradient[index] + first[2].gradient[index]) / 3, expected),
    );
  });

  it('ends near the fit under minibatches, and does not call the noise convergence', () => {
    const { stop, point, minimizer } = descend(y, 'squared', { predictors: { x }, batch: 16 });
    assert.equal(stop, 'limit');
    point.forEach((value, index) => assertNear(value, minimizer[index], 0, 0.15));
  });

  it('does not stop at a minibatch whose gradient is 0', () => {
    const { stop, steps } = descend([0, 0, 0, 8], 'squared', { start: 0, rate: 0.1, batch: 1, maxSteps: 40 });
    assert.deepEqual([stop, steps.length], ['limit', 41]);
  });

  it('runs in each group of a table', async () => {
    const table = await readTable('g,x,y\na,0,1\na,1,3\nb,0,5\nb,1,4\n');
    const { groups } = descend(table, 'squared', { column: 'y', predictor: 'x', by: 'g' });
    assert.deepEqual(
      groups.map(({ point }) => point.map(Math.round)),
      [
        [1, 2],
        [5, -1],
      ],
    );
  });
});

describe('the table of steps', () => {
  it('lists in each row the rate that leads to the next row', () => {
    const report = descend([1, 2, 9], 'absolute', { start: 40 });
    const [, ...records] = createStepsRecords(report);
    assert.ok(new Set(records.map((record) => record[4])).size > 3);
    records
      .slice(1)
      .forEach(([, h], index) => assert.equal(h, records[index][1] - records[index][4] * records[index][3]));
    const { rows } = createStepsGrid(report, [0, 1, 5]);
    assert.deepEqual(
      rows.map(([i]) => i),
      ['0', '1', '⋮', '5'],
    );
    assertNear(Number(rows[1][4]), records[1][4], 1e-5);
  });
});
