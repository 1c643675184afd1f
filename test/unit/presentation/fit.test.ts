import assert from 'node:assert/strict';
import { fit, readColumns, readTable } from '../../../src/library/index.ts';
import { createFitPage, createFitRecords } from '../../../src/presentation/fit-page.ts';
import { assertNear, refusal } from '../core/support.ts';

const getCoefficients = ({ coefficients }) => Object.fromEntries(coefficients.map(({ name, value }) => [name, value]));

// y = 1 + 2x, plus 10 in team b and minus 5 in team c.
const TEAMS = 'x,team,y,n\n1,b,13,1\n2,a,5,2\n,a,99,1\n3,c,2,1\n4,b,19,0\n5,a,11,3\n6,,99,1\n7,c,10,1\n8,b,27,1\n';

describe('fit on a table', () => {
  it('gives a text predictor one indicator per level but the first, and counts incomplete rows', async () => {
    const report = fit(await readTable(TEAMS), undefined, {
      column: 'y',
      predictor: ['x', 'team'],
      weights: 'n',
      predict: { x: '1/2', team: 'c' },
    });
    assert.equal(report.equation, 'y = 1 + 2·x + 10·[team=b] − 5·[team=c]');
    assert.deepEqual([report.count, report.prediction], [6, -3]);
    assert.deepEqual(report.notes.slice(0, 2), [
      'Left out 2 rows with no usable value in "x", "team".',
      'Left out 1 row of weight 0.',
    ]);
  });

  it('has no coefficient for a level that the filter removes', async () => {
    const report = fit(await readTable(TEAMS), 'absolute', {
      column: 'y',
      predictor: ['x', 'team'],
      where: 'team != "a"',
    });
    assert.deepEqual(getCoefficients(report), { intercept: 11, x: 2, 'team=c': -15 });
  });

  it('fits each group, and reports one with too few rows beside the others', async () => {
    const report = fit(await readTable(TEAMS), undefined, { column: 'y', predictor: 'x', by: 'team' });
    assert.deepEqual(
      report.groups.map((group) => [group.key, group.error?.code ?? group.equation]),
      [
        [['a'], 'y = 1 + 2·x'],
        [['b'], 'y = 11 + 2·x'],
        [['c'], 'y = -4 + 2·x'],
        [[null], 'too-few-rows'],
      ],
    );
    assert.deepEqual(createFitPage(report, 'team')[0].rows[1], ['b', '3', '11', '2', '0', '1']);
    assert.deepEqual(createFitRecords(report, 'team')[3].slice(0, 3), ['b', 'intercept', 11]);
  });

  it('says where a group lacks the first level of a text predictor', async () => {
    const table = await readTable('g,t,y\np,a,1\np,b,2\np,c,3\nq,b,4\nq,c,6\n');
    const page = createFitPage(fit(table, undefined, { column: 'y', predictor: 't', by: 'g' }), 'g');
    assert.deepEqual(page.at(-1), ['q: The coefficients of "t" are differences from its first level, "b".']);
  });

  it('counts a date in days from the earliest, in every group', async () => {
    const table = await readTable('day,g,y\n2026-03-03,b,7\n2026-02-27,a,1\n2026-03-01T12:00Z,a,6\n2026-03-05,b,9\n');
    const { groups } = fit(table, undefined, {
      column: 'y',
      predictor: 'day',
      by: 'g',
      predict: { day: '2026-03-09' },
    });
    assert.deepEqual(
      groups.map(({ equation, prediction }) => [equation, prediction]),
      [
        ['y = 1 + 2·day', 21],
        ['y = 3 + 1·day', 13],
      ],
    );
  });

  it('evaluates a derived predictor at the values to predict, and takes the remaining column as the response', async () => {
    const report = fit(await readTable('x,y\n0,1\n1,2\n2,5\n3,10\n'), undefined, {
      predictor: ['x', 'x^2'],
      predict: { x: 10 },
    });
    assert.deepEqual([report.response, report.prediction], ['y', 101]);
  });

  for (const [predict, pattern] of [
    [{ x: 1 }, /needs a value for "team"/],
    [{ x: 1, team: 'z' }, /no level "z"/],
    [{ x: 'many', team: 'a' }, /must be a finite number/],
    [{ x: 1, teem: 'a' }, /Did you mean team/],
  ])
    it(`refuses to predict at ${JSON.stringify(predict)}`, async () => {
      const table = await readTable(TEAMS);
      assert.throws(() => fit(table, undefined, { column: 'y', predictor: ['x', 'team'], predict }), refusal(pattern));
    });
});

describe('fit on arrays', () => {
  it('reports the risk beside that of the best constant, with R² and r', () => {
    // Sxx = 5, Sxy = -4 and Syy = 5.
    const { risk, constantRisk, rSquared, correlation } = fit([4, 2, 3, 1], { x: [1, 2, 3, 4] });
    [risk, constantRisk, rSquared, correlation].forEach((value, index) =>
      assertNear(value, [0.45, 1.25, 0.64, -0.8][index]),
    );
  });

  it('reports the penalty apart from the risk', () => {
    const report = fit([-2, 2], { x: [-1, 1] }, 'squared', { ridge: 1 });
    assert.deepEqual([report.coefficients[1].value, report.risk, report.penalty], [1, 1, 1]);
  });

  it('takes texts, booleans, dates and missing values', () => {
    const day = (index) => new Date(Date.UTC(2026, 0, 1 + index));
    const report = fit([1, 13, 105, 7, 119, 0], {
      when: [0, 1, 2, 3, 4, 5].map(day),
      isOpen: [false, true, false, false, true, null],
      city: ['Oslo', 'Oslo', 'Rome', 'Oslo', 'Rome', 'Rome'],
    });
    assert.deepEqual(getCoefficients(report), { intercept: 1, when: 2, isOpen: 10, 'city=Rome': 100 });
    assert.equal(report.count, 5);
  });

  it('pairs columns of one text by row, where their missing cells differ', () => {
    const { columns } = readColumns('x,y\n1,3\n,100\n2,5\n50,\n3,7\n');
    assert.equal(fit(columns[1], { x: columns[0] }).equation, 'y = 1 + 2·x');
  });

  it('shows enough digits for a predictor that is far from 0', () => {
    assert.equal(fit([0, 1 / 3, 2 / 3], { year: [2024, 2025, 2026] }).equation, 'y = -674.667 + 0.333333·year');
  });

  it('stops when `progress` throws', () => {
    const x = Float64Array.from({ length: 200_000 }, (_, row) => row % 1000);
    assert.throws(
      () => fit(x.map(Math.sin), { x }, 'absolute', { progress: () => assert.fail('cancelled') }),
      /cancelled/,
    );
  });

  for (const [description, predictors, options, pattern] of [
    ['a predictor of another length', { x: [1, 2] }, {}, /3 rows, but `x` has 2/],
    ['a bare array of predictors', [1, 2, 3], {}, /must be an object of arrays/],
    ['an infinite value', { x: Float64Array.of(1, 2, Infinity) }, {}, /index 2/],
    ['a negative weight', { x: [1, 2, 3] }, { weights: [1, -1, 1] }, /must not be negative/],
  ])
    it(`refuses ${description}`, () =>
      assert.throws(() => fit([1, 2, 4], predictors, 'squared', options), refusal(pattern)));
});
