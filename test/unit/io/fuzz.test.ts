import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { catchRefusal } from '../../../src/common/refusal.ts';
import { DataDocument } from '../../../src/io/document/document.ts';
import { readBytes } from '../../../src/io/read.ts';
import { locateSkippedCells, locateValue } from '../../../src/table/column.ts';
import type { Table } from '../../../src/table/table.ts';
import { chunkSizes, createChunkedSource, getNumbersByName } from './support.ts';

const RUN_PARAMETERS = { seed: Number(process.env.FUZZ_SEED ?? 8), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

const FRAGMENTS = [
  ...'0123456789,,,;;\t||  ""\'\n\n\n\r..-+eE()[]{}:=#%$€/\\*_é😀│±',
  ...['\r\n', '1,200', '2.5', '1e308', '1e999', 'NA', 'null', 'ms', 'Total', 'Mean', '...', '---', '2019', '2020'],
  ...[
    'sep=',
    '// ',
    '/*',
    '*/',
    '{"a":',
    'c(',
    'x = ',
    '\x1b[1m',
    '\ufeff',
    'Jan 5, 2024',
    'dtype: x',
    '[1] ',
    '1.0e+03 *',
  ],
];
const SEED_TEXTS = [
  'Title\n\nname,ms,cost\n,s,$\n"a, b",1.5,"$1,200"\nc,NA,(3)\nTotal,1.5,1197\n\nSource: us\n',
  'a;2019;2020\nx;1,5;2.000,5\ny;3;4 %\n',
  '       city  a    b\n0  New York  1  2.0\n1      Rome  3  4.0\n',
  '| a | b |\n|---|--:|\n| 1 | 2 |\n| 3 | 4 |\n',
  '{"r": [{"m": 9, "t": [1, 2]}, {"m": null, "t": [[3], "4"]}]} // x',
  '{"a": 1}\n{"a": 2, "b": {"0": 3}}\n',
  "x = np.array([[1, 2], # 3\n [4_0, -5e1]], dtype=float)\nr = [{'a': 1}, {'a': 2}]\n",
  '10:00 took=4.5ms n="3"\n10:01 took=1 s\n',
  'waits: 1, 2 ms, 3\n[4] 5 6\n',
];

const fragment = fc.constantFrom(...FRAGMENTS);
const edit = fc.tuple(fc.nat(), fc.nat(3), fc.oneof(fragment, fc.constant('')));
const mutatedTexts = fc.tuple(fc.constantFrom(...SEED_TEXTS), fc.array(edit, { maxLength: 5 })).map(([source, edits]) =>
  edits.reduce((text, [index, length, insert]) => {
    const characters = [...text];
    return characters.toSpliced(index % (characters.length + 1), length, insert).join('');
  }, source),
);
const texts = fc.oneof(mutatedTexts, fc.string({ unit: fragment, maxLength: 40, size: 'max' }));

/** A table's content, after checking its invariants, or else the code of its refusal. */
function getOutcome(read: () => Table): unknown {
  const { value, error } = catchRefusal(() => {
    const table = read();
    const columns = table.columns.map((column) => {
      const { values, missing, skipped, getRows, error } = column.getNumbers();
      assert.ok(values.every(Number.isFinite) && missing >= 0 && skipped >= 0);
      assert.equal(getRows().length, values.length);
      assert.equal(column.getText().codes.length, column.rowSet.rowCount);
      const lastRange = locateValue(column, values.length - 1);
      assert.equal(lastRange !== undefined, values.length > 0);
      return {
        name: column.name,
        values,
        missing,
        skipped,
        error,
        lastRange,
        skippedRanges: locateSkippedCells(column, 2),
      };
    });
    return { columns, diagnostics: table.diagnostics };
  });
  if (error) assert.match(error.message, /^[A-Z"].*\.$/s);
  return value ?? error.code;
}

const WRITERS: ((rows: [label: string, a: number, b: number][]) => string)[] = [
  ...[',', ';', '\t', '|', '  '].map(
    (separator) => (rows) => [['name', 'a', 'b'], ...rows].map((row) => row.join(separator)).join('\n'),
  ),
  (rows) =>
    `Report\r\n\r\n"name";"a";"b"\r\n${rows.map(([label, a, b]) => `"${label}";${a};${b}\r\n`.replaceAll('.', ',')).join('')}`,
  (rows) => `| name | a | b |\n|---|---|---|\n${rows.map((row) => `| ${row.join(' | ')} |\n`).join('')}`,
  (rows) => JSON.stringify(rows.map(([name, a, b]) => ({ name, a, b }))),
  (rows) => rows.map(([name, a, b]) => JSON.stringify({ name, a, b })).join('\n'),
  (rows) => rows.map(([name, a, b]) => `10:00:00 INFO name=${name} a=${a} b=${b}`).join('\n'),
  (rows) => `a = [${rows.map((row) => row[1]).join(', ')}]\nb = (${rows.map((row) => row[2]).join(', ')})\n`,
];

describe('a valid text of any format', () => {
  it('gives exactly the numbers that were written, wherever chunks end', () => {
    const number = fc
      .integer({ min: -99_999, max: 99_999 })
      .map((hundredths) => (2 * hundredths + 1) / 100)
      .filter((value) => !/^-?9+\.9+$/.test(String(value)));
    const rows = fc.array(fc.tuple(fc.constantFrom('north', 'Ada', 'é1'), number, number), {
      minLength: 2,
      maxLength: 12,
    });
    const property = fc.property(rows, fc.constantFrom(...WRITERS), chunkSizes, (rows, write, sizes) => {
      const expected = { a: rows.map((row) => row[1]), b: rows.map((row) => row[2]) };
      assert.deepEqual(getNumbersByName(readBytes(createChunkedSource(write(rows), sizes))), expected);
    });
    return fc.assert(property, RUN_PARAMETERS);
  });
});

describe('any text', () => {
  it('gives a table or a refusal, and the same one wherever chunks end', async () => {
    let tableCount = 0;
    const property = fc.property(texts, chunkSizes, (text, sizes) => {
      const expected = getOutcome(() => readBytes(createChunkedSource(text)));
      assert.deepEqual(
        getOutcome(() => readBytes(createChunkedSource(text, sizes))),
        expected,
      );
      if (typeof expected !== 'string') tableCount++;
    });
    await fc.assert(property, RUN_PARAMETERS);
    assert.ok(tableCount > RUN_PARAMETERS.numRuns / 2, `only ${tableCount} texts were read`);
  });

  it('gives a table or a refusal for any selection and cursor', () => {
    const position = fc.record({ line: fc.nat(5), character: fc.nat(20) });
    const selections = fc.array(fc.record({ start: position, end: position }), { minLength: 1, maxLength: 3 });
    const fileName = fc.constantFrom('a.csv', 'a.txt', 'a.py', 'a.js', 'a.md');
    const property = fc.property(texts, selections, fileName, (text, ranges, fileName) => {
      const document = new DataDocument(text, { fileName });
      getOutcome(() => document.readSelection(ranges));
      getOutcome(() => document.readAtCursor(ranges[0].start).table);
      for (const { column } of document.findArrayLiterals(1)) assert.ok(column.getNumbers().values.length > 0);
      const cell = document.findCell(ranges[0].start);
      if (cell?.kind === 'number') assert.deepEqual(locateValue(cell.column, cell.index!), cell.range);
    });
    return fc.assert(property, RUN_PARAMETERS);
  });
});
