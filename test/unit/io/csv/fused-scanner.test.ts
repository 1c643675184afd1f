import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { readBytes, readText, type TableQuery } from '../../../../src/io/read.ts';
import { findColumn } from '../../../../src/table/select-column.ts';
import type { Table } from '../../../../src/table/table.ts';
import { createChunkedSource, getNumbersByName, getTexts } from '../support.ts';

/** A cell as it is written, and its value or why it has none. */
const IRREGULAR_CELLS = [
  ['', 'missing'],
  ['NA', 'missing'],
  ['timeout', 'skipped'],
  ['1e400', 'skipped'],
  ['"two\nlines"', 'skipped'],
  [' 5 ', 5],
  ['"7"', 7],
  ['(3)', -3],
] as const;
const LABELS = { north: 'north', '"Ada, ""O"" B"': 'Ada, "O" B', subway: 'subway', ' é ': 'é', '': undefined };
const plainCell = fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((value) => [String(value + 0), value + 0]);
const cell = fc.oneof(
  { arbitrary: plainCell, weight: 30 },
  { arbitrary: fc.constantFrom(...IRREGULAR_CELLS), weight: 1 },
);
const row = fc.record({ label: fc.constantFrom(...Object.keys(LABELS)), a: cell, b: cell });

function countPasses(text: string, query: TableQuery, use: (table: Table) => void) {
  const source = createChunkedSource(text);
  let passCount = 0;
  function* chunks() {
    yield* source.chunks();
    passCount++;
  }
  use(readBytes({ size: source.size, chunks }, query));
  return passCount;
}

describe('the fused scanner', () => {
  it('keeps each value and text in its row, whichever columns are decoded first', () => {
    const rows = fc.array(row, { minLength: 300, maxLength: 700 });
    const sizes = fc.array(fc.integer({ min: 2000, max: 30_000 }), { minLength: 1 });
    const columnNames = fc.subarray(['a', 'b', 'name']);
    const property = fc.property(
      rows,
      fc.constantFrom(',', ';', '\t'),
      sizes,
      columnNames,
      (rows, separator, sizes, columnNames) => {
        const lines = [['name', 'a', 'b', 'id'], ...rows.map(({ label, a, b }, id) => [label, a[0], b[0], id])];
        const table = readBytes(createChunkedSource(lines.map((line) => line.join(separator)).join('\r\n'), sizes), {
          columnNames,
        });
        for (const name of ['a', 'b']) {
          const cells = findColumn(table, name).getNumbers();
          const expected = rows.map((row) => row[name][1]);
          const findIndexes = (predicate) => expected.flatMap((value, index) => (predicate(value) ? [index] : []));
          assert.deepEqual([...cells.values], expected.filter(Number.isFinite));
          assert.deepEqual([...cells.getRows()], findIndexes(Number.isFinite));
          for (const kind of ['missing', 'skipped'])
            assert.equal(cells[kind], findIndexes((value) => value === kind).length);
        }
        assert.deepEqual(
          getTexts(table, 'name'),
          rows.map(({ label }) => LABELS[label]),
        );
      },
    );
    return fc.assert(property, { seed: 4, numRuns: 30 });
  });

  const body = Array.from({ length: 20_000 }, (_, index) => `k${index % 7},g${index % 3},${index},1.5`).join('\n');
  const text = `key,group,a,b\n${body}\n`;

  it('takes one pass for the columns in use, and one more for all the others', () => {
    const query = { columnNames: ['a'], needsText: (name: string) => name === 'key' };
    assert.equal(
      countPasses(text, query, (table) => [findColumn(table, 'a').getNumbers(), getTexts(table, 'key')]),
      1,
    );
    assert.equal(countPasses(text, query, getNumbersByName), 2);
    assert.equal(
      countPasses(text, {}, (table) => [getTexts(table, 'key'), getTexts(table, 'group')]),
      2,
    );
  });

  it('reads the rows around a line that is longer than its scratch space', () => {
    const rows = Array.from({ length: 400 }, (_, index) => `${index},${index === 300 ? 'x'.repeat(3e6) : 'text'}`);
    const { values } = findColumn(readText(`a,note\n${rows.join('\n')}\n`), 'a').getNumbers();
    assert.deepEqual([...values], [...rows.keys()]);
  });

  it('recognizes a subtotal by columns that are not in use', () => {
    const table = readText('n,a,b\nx,1,5\ny,2,6\nEast Total,3,70\nz,4,1\n', { columnNames: ['a'] });
    assert.deepEqual([...findColumn(table, 'a').getNumbers().values], [1, 2, 3, 4]);
  });

  it('takes the decimal separator from columns that are not in use', () => {
    const table = readText('a;b\n1.200;2,5\n3.400;3,5\n', { columnNames: ['a'] });
    assert.deepEqual([...findColumn(table, 'a').getNumbers().values], [1200, 3400]);
  });
});
