import assert from 'node:assert/strict';
import { readText } from '../../../src/io/read.ts';
import { deriveColumn, filterRows } from '../../../src/table/expression.ts';

const table = readText(
  [
    'at,route,status,cached,ms,body kb,e',
    '2026-03-14T23:30:00Z,/a,200,true,10,2,1',
    '2026-03-15T08:00:00Z,"/b, c",404,false,20,,2',
    '2026-03-15T23:30:00-02:00,/a,200,FALSE,30,0,3',
    '2026-03-17,,500,true,40,8,4',
  ].join('\n'),
);

describe('filterRows', () => {
  const cases: [condition: string, rows: number[], undecidedCount?: number][] = [
    ['status == 200', [0, 2]],
    ['status == "200"', [0, 2]],
    ['route == "/b, c"', [1], 1],
    ['"/a" != route', [1], 1],
    ['route > "/a"', [1], 1],
    ['!(status < 500) || ms == 10', [0, 3]],
    ['`body kb` <= 2', [0, 2], 1],
    ['ms > 15 || `body kb` > 0', [0, 2, 3], 1],
    ['cached', [0, 3]],
    ['cached == false', [1, 2]],
    ['STATUS >= 2 * ms + 400', [3]],
    ['e > 3', [3]],
    ['at == "2026-03-15"', [1]],
    ['at <= "2026-03-15"', [0, 1]],
    ['at > "2026-03-15T08:00"', [2, 3]],
  ];
  for (const [condition, rows, undecidedCount = 0] of cases) {
    it(`keeps rows [${rows}] for ${condition}`, () => {
      const result = filterRows(table, condition);
      assert.deepEqual([[...result.rows], result.undecidedCount], [rows, undecidedCount]);
    });
  }

  it('locates an unknown column and suggests the nearest name', () => {
    const place = { text: 'ms > 1 && stauts == 200', start: 10, end: 16 };
    assert.throws(() => filterRows(table, place.text), {
      code: 'unknown-column',
      message: /Did you mean status/,
      place,
    });
  });

  it('refuses a number as a condition, arithmetic on text, and a date against other text', () => {
    assert.throws(() => filterRows(table, 'ms'), /is no condition/);
    assert.throws(() => filterRows(table, 'route + 1 > 2'), { code: 'not-numeric' });
    assert.throws(() => filterRows(table, 'route > "2026-01-01"'), /ISO 8601/);
  });

  it('refuses columns of two JSON arrays', () => {
    const json = readText('{"a": [{"ms": 1}, {"ms": 2}], "b": [{"n": 3}, {"n": 4}]}');
    assert.throws(() => filterRows(json, 'ms < n'), { code: 'different-row-sets' });
  });
});

describe('deriveColumn', () => {
  it('keeps rows aligned, and counts a missing operand apart from a division by zero', () => {
    const { values, getRows, missing, skipped } = deriveColumn(table, 'ms / `body kb`').getNumbers();
    assert.deepEqual([[...values], [...getRows()], missing, skipped], [[5, 5], [0, 3], 1, 1]);
  });

  it('does not turn a missing cell into a value by a zero exponent', () => {
    assert.equal(deriveColumn(table, '`body kb`^0').getNumbers().missing, 1);
  });

  it('evaluates a conditional on text', () => {
    assert.deepEqual([...deriveColumn(table, 'route == "/a" ? ms : -1').getNumbers().values], [10, -1, 30]);
  });
});

describe('an expression over more rows than one block', () => {
  // NaN is a missing cell.
  const rows = Array.from({ length: 20_000 }, (_, row) => [row % 7 ? (row % 5) - 2 : NaN, row % 11 ? row % 3 : NaN]);
  const longTable = readText(`id,a,b\n${rows.map((cells, row) => [row, ...cells]).join('\n')}`);
  const isComplete = ([a, b]: number[]) => !Number.isNaN(a + b);
  const conditions = {
    'a < b': (a, b) => a < b,
    'a <= b': (a, b) => a <= b,
    'a > b': (a, b) => a > b,
    'a >= b': (a, b) => a >= b,
    'a == b': (a, b) => a === b,
    'a != b': (a, b) => a !== b,
    'a && b': (a, b) => a !== 0 && b !== 0,
    'a || b': (a, b) => a !== 0 || b !== 0,
    '!(2 * a + 1 > b)': (a, b) => !(2 * a + 1 > b),
  };

  for (const [condition, isTrue] of Object.entries(conditions)) {
    it(`keeps the rows where ${condition}, and counts those with a missing operand`, () => {
      const result = filterRows(longTable, condition);
      const expected = [...rows.keys()].filter((row) => isComplete(rows[row]) && isTrue(rows[row][0], rows[row][1]));
      assert.deepEqual([...result.rows], expected);
      assert.equal(result.undecidedCount, rows.length - rows.filter(isComplete).length);
    });
  }

  it('derives a column from a conditional', () => {
    const expected = rows.filter(isComplete).map(([a, b]) => (a > b ? a + b : 7));
    assert.deepEqual([...deriveColumn(longTable, 'a > b ? a + b : 7').getNumbers().values], expected);
  });
});
