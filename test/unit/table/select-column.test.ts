import assert from 'node:assert/strict';
import { getMessages } from '../../../src/common/diagnostic.ts';
import { readText } from '../../../src/io/read.ts';
import { pairColumns } from '../../../src/table/column.ts';
import { selectColumn } from '../../../src/table/select-column.ts';
import { assertRefuses } from '../io/support.ts';

describe('choosing a column', () => {
  const table = readText('host, Wait Time ,ms,ms,2\na,1,2,3,9\nb,4,5,6,9\n');

  it('goes by its name in any letter case, or by its position', () => {
    assert.equal(selectColumn(table, ' wait time').position, 2);
    assert.deepEqual([...selectColumn(table, '4').getNumbers().values], [3, 6]);
  });

  it('takes a name before a position', () => assert.equal(selectColumn(table, '2').position, 5));

  it('takes the only numeric one', () => assert.equal(selectColumn(readText('n,a\nx,1\n')).name, 'a'));

  it('lists the choices, or says why a column will not do', () => {
    assertRefuses(() => selectColumn(table), /Choose one: "Wait Time", "ms"/);
    assertRefuses(() => selectColumn(table, 'nope'), /no column "nope".*"host"/);
    assertRefuses(() => selectColumn(table, 'ms'), /position: 3, 4/);
    assertRefuses(() => selectColumn(table, 'host'), /holds text, such as "a" on line 2/);
  });
});

describe('pairing values with weights', () => {
  it('keeps the rows that have both, and counts the others', () => {
    const [values, weights] = readText('v,w\n1,10\n2,\n,30\n4,40\n').columns;
    const pairs = pairColumns(values, weights);
    assert.deepEqual(
      [[...pairs.values], [...pairs.weights], [...pairs.indexes]],
      [
        [1, 4],
        [10, 40],
        [0, 2],
      ],
    );
    assert.match(getMessages(pairs.diagnostics).join(' '), /1 value with no weight.*1 weight with no number/);
  });
});
