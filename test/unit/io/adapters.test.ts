import assert from 'node:assert/strict';
import { readText } from '../../../src/io/read.ts';
import { selectColumn } from '../../../src/table/select-column.ts';
import type { Table } from '../../../src/table/table.ts';
import { defineReadTests, getNumbersByName, getTexts } from './support.ts';

const getDefaultValues = (table: Table) => [...selectColumn(table).getNumbers().values];
const toLines = (records: object[]) => records.map((record) => JSON.stringify(record)).join('\n');

describe('the output of', () => {
  it('hyperfine has one row per run, and keeps each array as a column', () => {
    const table = readText(
      JSON.stringify({
        results: [
          { command: 'a', mean: 2, times: [1, 3] },
          { command: 'b', mean: 5, times: [4, 5, 6] },
        ],
      }),
    );
    assert.deepEqual(getDefaultValues(table), [1, 3, 4, 5, 6]);
    assert.deepEqual(getTexts(table, 'command'), ['a', 'a', 'b', 'b', 'b']);
    assert.deepEqual(getNumbersByName(table)['results[1].times'], [4, 5, 6]);
    assert.equal(selectColumn(table).getNumbers().unit, 's');
  });

  it('go test -bench has a column per unit', () => {
    const table = readText(
      'goos: linux\nBenchmarkA-8 \t 100\t 4.5 ns/op\t 64 B/op\nBenchmarkÉ/n=2-8 \t 200\t 6 ns/op\nPASS\nok  \tx\t9.7s\n',
    );
    assert.deepEqual(getNumbersByName(table), { iterations: [100, 200], 'ns/op': [4.5, 6], 'B/op': [64] });
    assert.deepEqual(getTexts(table, 'name'), ['BenchmarkA-8', 'BenchmarkÉ/n=2-8']);
    assert.deepEqual(getDefaultValues(table), [4.5, 6]);
  });

  it('Google Benchmark has one unit and no aggregates, as JSON, CSV and text', () => {
    const benchmarks = [
      { name: 'BM_A', run_type: 'iteration', iterations: 9, real_time: 500, time_unit: 'ns' },
      { name: 'BM_B', run_type: 'iteration', iterations: 9, real_time: 2, time_unit: 'us' },
      { name: 'BM_B_mean', run_type: 'aggregate', iterations: 1, real_time: 2, time_unit: 'us' },
    ];
    const texts = [
      JSON.stringify({ context: { num_cpus: 8 }, benchmarks }),
      'Run on (8 X 3200 MHz CPU s)\nname,iterations,real_time,time_unit\n"BM_A",9,500,ns\n"BM_B",9,2,us\n"BM_B_mean",1,2,us\n',
      'Load Average: 0.41, 0.37, 0.29\n------\nBenchmark     Time   Iterations\n------\nBM_A        500 ns            9\nBM_B          2 us            9\nBM_B_mean     2 us            1\n',
    ];
    for (const text of texts) assert.deepEqual(getDefaultValues(readText(text)), [500, 2000], text);
  });

  it('k6 has a column per metric, as JSON Lines and CSV', () => {
    const points = [
      ['http_reqs', 1],
      ['http_req_duration', 12.5],
      ['http_reqs', 1],
      ['http_req_duration', 20],
    ];
    const texts = [
      toLines([
        { type: 'Metric', data: { name: 'http_reqs' }, metric: 'http_reqs' },
        ...points.map(([metric, value]) => ({ type: 'Point', data: { value }, metric })),
      ]),
      `metric_name,metric_value\n${points.join('\n')}\n`,
    ];
    for (const text of texts) {
      const { values, missing, unit } = selectColumn(readText(text)).getNumbers();
      assert.deepEqual([[...values], missing, unit], [[12.5, 20], 0, 'ms']);
      assert.equal(readText(text, { columnNames: ['http_reqs'] }).columns[0].rowSet.rowCount, 2);
    }
  });

  it('JMeter defaults to the elapsed milliseconds', () => {
    const table = readText(
      'timeStamp,elapsed,label,success\n1700000000000,120,home,true\n1700000000500,80,cart,false\n',
    );
    assert.deepEqual([getDefaultValues(table), selectColumn(table).getNumbers().unit], [[120, 80], 'ms']);
  });
});

describe('a unit', () => {
  defineReadTests([
    ['in a column converts the value beside it', 't,unit\n900,ms\n1.2,s\n', { t: [900, 1200] }, /converted/],
    [
      'in a column that cannot be converted is reported',
      'value,unit\n9,kg\n1,s\n',
      { value: [9, 1] },
      /cannot be converted/,
    ],
    [
      'per operation converts like its numerator',
      'Score,Error,Units\n12,1,ns/op\n1.5,2,us/op\n',
      { Score: [12, 1500], Error: [1, 2] },
    ],
    ['in the header applies to bare numbers', 't (ms)\n900\n1.2s\n', [900, 1200]],
    ['K, M or G is a power of 1,024 in a column of sizes', 'n,Size\nx,2G\ny,512M\n', { Size: [2, 0.5] }],
  ]);
});

describe('a cell', () => {
  defineReadTests([
    ['with a missing-value code far outside the others is missing', 'a\n56\n-9999\n72\n33\n', [56, 72, 33], /-9999/],
    ['that equals a code among similar values is a number', 'a\n-8000\n-9999\n12000\n', [-8000, -9999, 12000]],
    ['with a flag is its number', 'n\ta\nx\t940 e\ny\t21.5#\n', [940, 21.5], /flag/],
    ['marked as a debit is negative', 'n,a\nx,5.00 DR\ny,2.50 CR\n', [-5, 2.5], /debit/],
    ['with a score is its numerator', 'n,a\nx,8.5 / 10\ny,6 / 10\n', [8.5, 6]],
    ['with a point before three digits is ambiguous in a semicolon file', 'n;a\nx;62.000\ny;58.500\n', /ambiguous/],
  ]);
  defineReadTests(
    [['with a code stays a number under missing "none"', 'a\n56\n-9999\n72\n33\n', [56, -9999, 72, 33]]],
    { missing: ['none'] },
  );
  defineReadTests([['is missing or replaced as the options say', 'a\n1\nlost\n77\ntimeout\n', [1, 30], /2 missing/]], {
    missing: ['lost', '77'],
    replace: { timeout: 30 },
  });
});
