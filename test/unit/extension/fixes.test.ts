import assert from 'node:assert/strict';
import { createDataError } from '../../../src/common/refusal.ts';
import { listFixes } from '../../../src/extension/fixes.ts';
import { readText } from '../../../src/io/read.ts';
import { createColumnProblem } from '../../../src/worker/columns.ts';

/** Reads the last column of `text` again under each of its fixes that needs no prompt. */
function applyEachFix(text: string): Record<string, number[]> {
  const table = readText(text, { fileName: 'data.csv' });
  const fixes = listFixes(createColumnProblem(table, table.columns.at(-1)!)).filter(({ overrides }) => overrides);
  return Object.fromEntries(
    fixes.map(({ title, overrides }) => {
      const { values, error } = readText(text, { fileName: 'data.csv', ...overrides })
        .columns.at(-1)!
        .getNumbers();
      assert.equal(error, undefined);
      return [title, [...values]];
    }),
  );
}

describe('listFixes', () => {
  it('names the value that each decimal separator gives', () => {
    assert.deepEqual(applyEachFix('item;price\na;€1.250\nb;€2.500\n'), {
      'Read as 1.25 (decimal point)': [1.25, 2.5],
      'Read as 1250 (decimal comma)': [1250, 2500],
    });
  });

  it('declares the skipped cells missing, the most frequent first', () => {
    assert.deepEqual(applyEachFix('host,ms\na,1\nb,refused\nc,timeout\nd,2\ne,timeout\nf,3\n'), {
      'Treat "timeout", "refused" as missing': [1, 2, 3],
    });
  });

  it('offers nothing where no override can help', () => {
    assert.deepEqual(listFixes({ error: createDataError('invalid-json', 'The JSON ends too early.') }), []);
  });
});
