import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { convertToDoubles } from '../../../src/library/arguments.ts';
import { compare, descend, draw, minimize, readColumns, Refusal, summarize } from '../../../src/library/index.ts';
import { getCliJson } from '../../support/cli.ts';

describe("The library's values", () => {
  it('may be anything like an array', () => {
    for (const values of [
      [1, 2, 9],
      Uint8Array.of(1, 2, 9),
      Float64Array.of(0, 1, 2, 9).subarray(1),
      { length: 3, 0: 1, 1: 2, 2: 9 },
    ]) {
      assert.deepEqual([summarize(values).mean, minimize(values, 'absolute').minimizer], [4, 2]);
    }
  });

  it('are never changed', () => {
    const property = fc.property(
      fc.array(fc.integer({ min: 1, max: 99 }), { minLength: 1, maxLength: 200, size: 'max' }),
      (list) => {
        const [values, weights] = [Float64Array.from(list), Float64Array.from(list)];
        summarize(values);
        minimize(values);
        minimize(values, 'tukey', { weights });
        descend(values, 'absolute', { weights });
        assert.deepEqual([[...values], [...weights]], [list, list]);
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it('are not copied from a Float64Array, and not cached between calls', () => {
    const values = Float64Array.of(1, 3);
    assert.equal(convertToDoubles(values, 'values').doubles, values);
    assert.equal(summarize(values).mean, 2);
    values[1] = 5;
    assert.equal(summarize(values).mean, 3);
  });

  it('are counted as missing where they are NaN, null or undefined', () => {
    const { count, missing, mean, notes } = summarize([1, NaN, null, undefined, 3]);
    assert.deepEqual({ count, missing, mean }, { count: 2, missing: 3, mean: 2 });
    assert.match(notes.join(), /3 missing values/);
    assert.match(minimize(Float64Array.of(1, NaN), 'squared').notes.join(), /1 missing value/);
  });

  it('keep their own weights when some are missing', () => {
    const { minimizer, notes } = minimize([0, null, 100, 8], 'squared', { weights: [3, 50, NaN, 1] });
    assert.equal(minimizer, 2);
    assert.match(notes.join(), /1 value with no weight.*1 weight with no number/);
  });

  it('are refused by index where they are not finite numbers', () => {
    for (const invalid of ['2', true, Infinity, 2n, [2], new Date()]) {
      assert.throws(() => summarize([1, invalid] as number[]), { name: 'Refusal', blame: 'data', message: /index 1/ });
    }
  });

  it('are refused where there are none, or they are no array', () => {
    for (const invalid of [[], [null], '1 2 3', 7, undefined, new Set([1])])
      assert.throws(() => summarize(invalid as number[]), Refusal);
  });
});

describe('An invalid call to the library', () => {
  const calls: [() => unknown, RegExp][] = [
    [() => minimize([1, 2], 'squared', { weights: [1] }), /2 values but 1 weight/],
    [() => minimize('poisson(mean=2)', 'squared', { weights: [1] }), /`weights` needs values/],
    [() => minimize([1], ((h) => h) as never), /`loss` must be a string/],
    [() => minimize([1], '(y - h + k)^2', { set: { k: '1' as never } }), /`set` must be an object of finite numbers/],
    [() => minimize([1], undefined, { interval: 0.95 } as never), /needs a loss/],
    [() => descend(null, 'huber'), /needs data/],
    [() => readColumns(Buffer.from('1') as never), /takes text/],
    [() => minimize([1, 2], 'squared', { weight: [1, 3] } as never), /no option "weight". Did you mean weights/],
    [
      () => descend([1, 2], 'squared', { rate: '0.1' } as never),
      /`rate` must be a finite number above 0; got the string "0.1"/,
    ],
    [() => draw('normal(mean=0, sd=1)', 5, 7 as never), /`options` must be an object/],
    [() => compare({ loss: 'squared' } as never), /`distribution` must be a string/],
  ];
  for (const [call, message] of calls)
    it(`is refused with ${message}`, () => assert.throws(call, { blame: 'call', message }));
});

describe('Columns read from text', () => {
  const { columns, reading } = readColumns('who;ms;n\na;0,5;3\nb;;50\nc;100;\nd;8,5;1\ne;timeout;2\n');
  const [ms, n] = columns;

  it('are the numeric ones, with what the reader chose', () => {
    assert.deepEqual(
      columns.map(({ name, values }) => [name, ...values]),
      [
        ['ms', 0.5, 100, 8.5],
        ['n', 3, 50, 1, 2],
      ],
    );
    assert.deepEqual(reading, { format: 'table', separator: ';', header: true, decimal: ',' });
  });

  it('bring their counts and notes to a result', () => {
    const { name, missing, skipped, notes } = summarize(ms);
    assert.deepEqual({ name, missing, skipped }, { name: 'ms', missing: 1, skipped: 1 });
    assert.match(notes.join(), /timeout/);
  });

  it('are paired with their weights by row', () =>
    assert.equal(minimize(ms, 'squared', { weights: n }).minimizer, 2.5));
});

describe('The library', () => {
  const values = [3, 1, 4, 1, 5, 9, 2, 6];
  const runCommand = (...args: string[]) => {
    const report = getCliJson(args, values.join('\n'));
    delete report.reading;
    return report;
  };

  it('returns what --json prints', () => {
    const { notes, diagnostics, ...summary } = summarize(values);
    assert.deepEqual(
      { columns: [summary], notes, diagnostics },
      { notes: [], diagnostics: [], columns: [{ ...runCommand('stats', '-').columns[0], name: 'values' }] },
    );
    assert.deepEqual(minimize(values), runCommand('minimize', '-'));
    assert.deepEqual(
      minimize(values, 'huber', { at: 2, interval: 0.9, seed: 3 }),
      runCommand('minimize', '-', '--loss=huber', '--at=2', '--interval=0.9', '--seed=3'),
    );
    assert.deepEqual(descend(values, 'cauchy', { start: 0 }), runCommand('descend', '-', '--loss=cauchy', '--start=0'));
    assert.deepEqual(
      compare({ distribution: 'poisson(mean=2)', size: 3, target: 'mean', loss: 'squared', estimators: ['median'] }),
      runCommand(
        'compare',
        '--distribution=poisson(mean=2)',
        '--size=3',
        '--target=mean',
        '--loss=squared',
        '--estimator=median',
      ),
    );
  });

  it('returns real infinities', () => assert.equal(minimize(values, 'never_over', { at: 5 }).at.risk, Infinity));

  it('takes a distribution, or no data for a formula without y', () => {
    assert.ok(Math.abs(minimize('exponential(rate=2)', 'absolute').minimizer - Math.LN2 / 2) < 1e-12);
    assert.equal(descend(undefined, '(h - 4)^2', { start: 0, rate: 0.25 }).steps[1].h, 2);
  });

  it('takes an empty array for a formula without y', () => assert.equal(minimize([], '(h - 2)^2').minimizer, 2));

  it('gives the same minimum again, after the caller has modified the first', () => {
    Object.assign(minimize('normal(mean=3, sd=1)', 'squared').minimizers[0], { low: 0, high: 0 });
    assert.equal(minimize('normal(mean=3, sd=1)', 'squared').minimizer, 3);
  });

  it('draws the same sample again, after the caller has modified the first', () => {
    const first = draw('normal(mean=0, sd=1)', 5, { seed: 2 });
    const kept = first.slice();
    first.fill(0);
    assert.deepEqual(draw('normal(mean=0, sd=1)', 5, { seed: 2 }), kept);
  });

  it('is cancelled by a progress callback that throws', () => {
    const progress = () => assert.fail('Cancelled');
    assert.throws(() => minimize(values, 'huber', { interval: 0.95, progress }), /Cancelled/);
  });
});
