import assert from 'node:assert/strict';
import { minimize, readTable, summarize } from '../../../src/library/index.ts';
import { getCliJson } from '../../support/cli.ts';

const csv = 'route,status,ms,n\n/a,200,10,1\n/b,200,20,1\n/a,500,30,3\n/b,200,60,1\n/c,200,,1\n/a,200,14,1\n';
const records = [
  ['/a', 200, 10, 1],
  ['/b', 200, 20, 1],
  ['/a', 500, 30, 3],
  ['/b', 200, 60, 1],
  ['/c', 200, null, 1],
  ['/a', 200, 14, 1],
].map(([route, status, ms, n]) => ({ route, status, ms, n }));
const texts = {
  CSV: csv,
  JSON: JSON.stringify(records),
  'JSON Lines': records.map((record) => JSON.stringify(record)).join('\n'),
  logfmt: records
    .map((record) =>
      Object.entries(record)
        .map((entry) => entry.join('='))
        .join(' '),
    )
    .join('\n'),
};

for (const [format, text] of Object.entries(texts)) {
  describe(`A table from ${format}`, () => {
    it('is filtered and grouped, and a group without numbers keeps its counts', async () => {
      const { groups } = summarize(await readTable(text), { column: 'ms', where: 'status == 200', by: 'route' });
      const actual = groups.map(({ key, columns: [{ count, missing, mean }] }) => [key, count, missing, mean]);
      assert.deepEqual(actual, [
        [['/a'], 2, 0, 12],
        [['/b'], 2, 0, 40],
        [['/c'], 0, 1, undefined],
      ]);
    });

    it('gives a weighted minimizer for each group', async () => {
      const { groups, diagnostics } = minimize(await readTable(text), 'squared', {
        column: 'ms',
        weights: 'n',
        by: 'route',
      });
      assert.deepEqual(
        groups.map((group) => group.minimizer ?? group.error.code),
        [22.8, 40, 'no-numbers'],
      );
      assert.ok(diagnostics.some(({ code }) => code === 'groups-refused'));
    });

    it('gives the mode of a text column', async () => {
      const { modes, risk } = minimize(await readTable(text), 'zero_one', { column: 'route' });
      assert.deepEqual([modes, risk], [['/a'], 0.5]);
    });
  });
}

describe('A table in the library', () => {
  it('lists the rows that add most to the risk, with their lines in the file', async () => {
    const { top } = minimize(await readTable(csv), 'absolute', { column: 'ms', where: 'status == 200', top: 2 });
    assert.deepEqual(
      top.map(({ line, value, loss }) => [line, value, loss]),
      [
        [5, 60, 43],
        [2, 10, 7],
      ],
    );
  });

  it('lists those rows for each group', async () => {
    const { groups } = minimize(await readTable(csv), 'squared', { column: 'ms', by: 'status', top: 1 });
    assert.deepEqual(
      groups.map(({ top: [{ line, value }] }) => [line, value]),
      [
        [5, 60],
        [4, 30],
      ],
    );
  });

  it('summarizes several columns with further percentiles', async () => {
    const { columns } = summarize(await readTable(csv), { column: ['ms', 'ms * n'], percentiles: [90] });
    assert.deepEqual(
      columns.map(({ name, p90 }) => [name, Math.round(p90)]),
      [
        ['ms', 48],
        ['ms * n', 78],
      ],
    );
  });

  it('refuses weights from another JSON array', async () => {
    const table = await readTable('{"a": [{"ms": 1}, {"ms": 2}], "b": [{"n": 3}, {"n": 4}]}');
    assert.throws(() => minimize(table, 'squared', { column: 'a[].ms', weights: 'b[].n' }), {
      code: 'different-row-sets',
    });
  });

  it('refuses a filter that keeps no row, and a filter on an array', async () => {
    const table = await readTable(csv);
    assert.throws(() => summarize(table, { where: 'status == 302' }), { code: 'no-rows', message: /0 of 6 rows/ });
    assert.throws(() => minimize([1], 'squared', { where: 'a > 1' } as never), /needs a table/);
  });

  it('gives what the command line prints', async () => {
    const printed = getCliJson(['stats', '-', '-c', 'ms', '--by', 'route', '--where', 'status < 500'], csv);
    assert.deepEqual(
      summarize(await readTable(Buffer.from(csv)), { column: 'ms', by: 'route', where: 'status < 500' }),
      printed,
    );
  });
});

describe('A quantile of a column with skipped cells', () => {
  const text = ['ms', 1, 2, 3, 4, 5, 6, 7, 8, 'timeout', 'timeout'].join('\n');

  it('also gives its value if they were the largest', async () => {
    const { minimizer, notes } = minimize(await readTable(text), 'quantile(p=0.55)');
    assert.equal(minimizer, 5);
    assert.match(notes.at(-1), /2 skipped cells counted as the largest values, the 0.55 quantile is 6\./);
  });

  it('says where it would be one of them', async () => {
    assert.match(minimize(await readTable(text), 'quantile(p=0.9)').notes.at(-1), /is one of them/);
  });
});
