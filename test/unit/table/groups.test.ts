import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { getMessages } from '../../../src/common/diagnostic.ts';
import { readText } from '../../../src/io/read.ts';
import { findRows, getAlignedValues, getColumnDiagnostics, locateValue } from '../../../src/table/column.ts';
import { Grouping, rankTexts } from '../../../src/table/groups.ts';
import { selectRows } from '../../../src/table/select-rows.ts';

function groupText(text: string, keyCount: number) {
  const { columns } = readText(text, { separator: ',', header: true });
  const rows = findRows(columns[0].rowSet.rowCount, () => true);
  const grouping = new Grouping(columns.slice(0, keyCount).map(rankTexts), rows);
  return Array.from({ length: grouping.count }, (_, index) => [grouping.getKey(index), [...grouping.getRows(index)]]);
}

describe('Grouping', () => {
  it('orders numbers by value, merges equal ones, and puts missing cells last', () => {
    assert.deepEqual(groupText('k,v\n10,1\n,1\n9,1\nNA,1\n10.0,1\n', 1), [
      [['9'], [2]],
      [['10'], [0, 4]],
      [[null], [1, 3]],
    ]);
  });

  it('orders text by code point', () => {
    const keys = groupText('k,v\n😀,1\nｚ,1\nb,1\nB,1\n', 1).map(([[key]]) => key);
    assert.deepEqual(keys, ['B', 'b', 'ｚ', '😀']);
  });

  it('keeps NA as a key among country codes, and none among categories', () => {
    assert.deepEqual(
      groupText('k,v\nDE,1\nNA,1\n', 1).map(([[key]]) => key),
      ['DE', 'NA'],
    );
    assert.deepEqual(
      groupText('k,v\nnone,1\nsome,1\nNA,1\n', 1).map(([[key]]) => key),
      ['none', 'some', null],
    );
  });

  it('agrees with Map.groupBy on two keys', () => {
    const key = fc.tuple(fc.constantFrom('ant', 'bee', 'cow'), fc.nat(4));
    const property = fc.property(fc.array(key, { minLength: 2, maxLength: 80 }), (keys) => {
      const expected = [...Map.groupBy(keys.keys(), (row) => keys[row].join())]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([joined, rows]) => [joined.split(','), rows]);
      assert.deepEqual(groupText(['a,b', ...keys].join('\n'), 2), expected);
    });
    return fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe('selectRows', () => {
  it('recounts missing and skipped cells, and keeps their lines and locations', () => {
    const table = readText('k,v\na,1\nb,oops\nc,\nd,4\ne,5\nf,6\ng,7\nh,late\ni,9\n');
    const [keys, values] = selectRows(table, {
      rowSet: table.columns[0].rowSet,
      rows: Uint32Array.of(2, 3, 7),
    }).columns;
    const { codes, dictionary } = keys.getText();
    assert.deepEqual(
      Array.from(codes, (code) => dictionary[code]),
      ['c', 'd', 'h'],
    );
    assert.deepEqual([...getAlignedValues(values)], [NaN, 4, NaN]);
    assert.match(getMessages(getColumnDiagnostics(values)).join(' '), /1 missing value.*1 cell.*: "late" on line 9\.$/);
    assert.deepEqual(locateValue(values, 0).start, { line: 4, character: 2 });
  });
});
