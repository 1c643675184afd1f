import assert from 'node:assert/strict';
import { getCliJson, getCliOutput } from '../../support/cli.ts';

describe('minrisk stats', () => {
  it('summarizes every numeric column, and counts missing and skipped cells apart', () => {
    const { columns, notes } = getCliJson(['stats', 'latency.csv']);
    const counts = columns.map(({ name, count, missing, skipped }) => [name, count, missing, skipped]);
    assert.deepEqual(counts, [
      ['ms', 393, 4, 3],
      ['kb', 400, 0, 0],
    ]);
    assert.match(notes.join(), /timeout/);
  });

  it('shows people every note that JSON has', () => {
    const page = getCliOutput(['stats', 'latency.csv']);
    for (const note of getCliJson(['stats', 'latency.csv']).notes) assert.ok(page.includes(note), note);
  });

  it('takes a column by its name in any case, or by its position', () => {
    for (const column of [' KB ', '5'])
      assert.equal(getCliJson(['stats', 'latency.csv', '--column', column]).columns[0].name, 'kb');
  });

  it('says what the reader chose, and takes other choices', () => {
    const text = '10;20\n1,5;2\n2,5;4\n';
    assert.match(getCliOutput(['stats', '-'], text), /separator semicolon, no header, decimal comma/);
    const means = (...flags) =>
      getCliJson(['stats', '-', ...flags], text).columns.map(({ name, mean }) => [name, mean]);
    assert.deepEqual(means('--header'), [
      ['10', 2],
      ['20', 3],
    ]);
    assert.equal(getCliJson(['stats', '-', '--no-header'], '2020;2021\n1;2\n3;4\n').columns[0].count, 3);
    assert.equal(
      getCliJson(['stats', '-', '--separator', 'semicolon', '--decimal', 'point'], 'a\n1,200\n').columns[0].mean,
      1200,
    );
  });

  it('gives each of many columns a row, within the width of a page', () => {
    const row = (cell) => Array.from({ length: 40 }, (_, index) => cell(index)).join();
    const page = getCliOutput(
      ['stats', '-'],
      [row((i) => `c${i}`), row((i) => i + 0.5), row((i) => 1000 * i)].join('\n'),
    );
    assert.match(page, /^c39 +2 +19520 /m);
    assert.ok(page.split('\n').every((line) => line.length <= 120));
  });
});

describe('minrisk minimize', () => {
  it('sets the usual losses side by side', () => {
    const page = getCliOutput(['minimize', 'commute.py']);
    assert.match(page, /^squared +mean +29\.06 +variance +894\.4$/m);
    assert.match(page, /^absolute +median +17\.5 /m);
    assert.match(page, /^zero_one +mode +15 /m);
  });

  it('takes parameters, and constant formulas that may be negative', () => {
    const flags = ['--loss', '(y - a h - b)^2', '--set', 'a=4/2', '--set', 'b=-1', '--at', '-2^2'];
    const { minimizer, at } = getCliJson(['minimize', '-', ...flags], '1 5');
    assert.ok(Math.abs(minimizer - 2) < 1e-9);
    assert.deepEqual(at, { h: -4, risk: 148, slope: -48 });
  });

  it('takes the only other numeric column as the values for --weights', () => {
    assert.equal(getCliJson(['minimize', '-', '--loss', 'squared', '--weights', 'n'], 'x,n\n0,3\n8,1\n').minimizer, 2);
  });

  it('needs no file for a distribution, or for a formula without y', () => {
    assert.equal(getCliJson(['minimize', '--distribution', 'normal(mean=3, sd=2)', '--loss', 'squared']).risk, 4);
    assert.ok(Math.abs(getCliJson(['minimize', '--loss', '(h - 7)^2']).minimizer - 7) < 1e-9);
  });

  it('answers that there is no minimizer, and spells infinities in JSON', () => {
    const { minimizer, risk } = getCliJson(['minimize', '--loss', 'h']);
    assert.deepEqual([minimizer, risk], [null, '-Infinity']);
    assert.match(getCliOutput(['minimize', '--loss', 'h']), /no minimizer/);
  });

  it('gives the same interval for the same seed, and states what it assumes', () => {
    const interval = (seed) =>
      getCliJson(['minimize', 'salaries.csv', '-c', '3', '-l', 'squared', '--interval', '0.9', '--seed', seed])
        .interval;
    assert.deepEqual(interval('4'), interval('4'));
    assert.notEqual(interval('4').low, interval('5').low);
    assert.match(
      getCliOutput(['minimize', 'commute.py', '-l', 'never_over', '--interval', '0.9']),
      /assumes that the distribution is bounded/,
    );
  });
});

describe('minrisk descend', () => {
  const halving = ['descend', '-', '--loss', 'squared', '--start', '0', '--rate', '1/4'];

  it('lists each step of a homework table, and the verdict', () => {
    const page = getCliOutput([...halving, '--max-steps', '2'], '2 6');
    const rows = page.match(/^\d .*/gm).map((row) => row.split(/ +/).map(Number));
    assert.deepEqual(rows, [
      [0, 0, 20, -8],
      [1, 2, 8, -4],
      [2, 3, 5, -2],
    ]);
    assert.match(page, /limit of 2 steps/);
  });

  it('shortens a long run unless all steps are asked for', () => {
    assert.doesNotMatch(getCliOutput(halving, '2 6'), /^ *22 /m);
    assert.match(getCliOutput([...halving, '--all-steps'], '2 6'), /^ *22 /m);
  });

  it('counts divergence as an answer', () => {
    assert.equal(getCliJson(['descend', '--loss', 'h^2', '--start', '-1', '--rate', '2']).stop, 'diverged');
  });
});

describe('minrisk compare', () => {
  it('keeps the estimators in the order given, however they are listed', () => {
    const setting = [
      '--distribution',
      'uniform(min=0, max=1)',
      '--size',
      '4',
      '--target',
      'max',
      '--loss',
      'never_over',
    ];
    const { estimators } = getCliJson(['compare', '--estimator', 'mean', 'max', ...setting, '--estimator', 'max + 1']);
    assert.deepEqual(
      estimators.map(({ name, overestimates }) => [name, overestimates]),
      [
        ['mean', 0],
        ['max', 0],
        ['max + 1', 1],
      ],
    );
    assert.ok(Math.abs(estimators[1].risk - 1 / 5) < 0.01);
    assert.equal(estimators[2].risk, 'Infinity');
  });
});

describe('minrisk draw', () => {
  it('prints a sample that the other verbs read', () => {
    const sample = getCliOutput(['draw', '--distribution', 'uniform(min=2, max=4)', '--size', '10000']);
    const [{ count, mean }] = getCliJson(['stats', '-'], sample).columns;
    assert.equal(count, 10000);
    assert.ok(Math.abs(mean - 3) < 0.03);
  });
});

describe('minrisk losses', () => {
  it('lists the losses and the distributions with their parameters', () => {
    const page = getCliOutput(['losses']);
    for (const entry of ['squared ', 'huber(delta)', 'oink(a, b)', 'gamma(shape, rate)'])
      assert.ok(page.includes(entry), entry);
  });
});
