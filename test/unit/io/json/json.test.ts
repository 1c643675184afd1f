import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { readBytes, readText } from '../../../../src/io/read.ts';
import { locateSkippedCells } from '../../../../src/table/column.ts';
import { chunkSizes, createChunkedSource, defineReadTests } from '../support.ts';

const MANY_VALUES = Array.from({ length: 12_000 }, (_, index) => index);
const createNamedItems = (value: (index: number) => unknown) =>
  Object.fromEntries(MANY_VALUES.map((index) => [`n${index}`, value(index)]));

describe('JSON', () => {
  defineReadTests([
    ['is an array', '[1, -2.5e1, null, "3"]', [1, -25, 3], /1 missing/],
    ['is an array with no whitespace', '[1,200,300]', [1, 200, 300]],
    ['is records', '[{"ms": 3, "ok": true}, {"ms": null}, {}, {"ms": 5}]', { ms: [3, 5] }, /2 missing/],
    [
      'is nested records',
      '{"data": [{"t": {"ms": 1}}, {"t": {"ms": 2}}], "count": 2}',
      { 'data[].t.ms': [1, 2] },
      /count/,
    ],
    [
      'has arrays in records',
      '{"r": [{"m": 9, "t": [1, 2]}, {"m": 8, "t": [3]}]}',
      { 'r[].m': [9, 8], 'r[0].t': [1, 2], 'r[1].t': [3] },
    ],
    ['is columns', '{"a": [1, 2], "b": [3, 4]}', { a: [1, 2], b: [3, 4] }],
    ['is pandas’ columns', '{"a":{"0":1,"1":2},"b":{"0":3,"1":4}}', { a: [1, 2], b: [3, 4] }],
    ['is rows', '[[1, 2], [3, 4]]', { '[][0]': [1, 3], '[][1]': [2, 4] }],
    ['is rows under a header', '[["name", "x"], ["a", "1"], ["b", 2]]', { x: [1, 2] }],
    ['is numbers by name', '{"ann": 12, "bo": null, "cy": 9}', { values: [12, 9] }, /keys/],
    ['is numbers by date', '{"title": "t", "day": {"2024-01-01": 5, "2024-01-02": 7}}', { day: [5, 7] }],
    ['is records by name', '{"a": {"ms": 1, "n": 5}, "b": {"ms": 2, "n": 6}}', { ms: [1, 2], n: [5, 6] }],
    ['is columns by name', '{"s":{"a":"p","b":"q","c":"r"},"x":{"a":1,"b":2,"c":4}}', { x: [1, 2, 4] }],
    ['is more numbers by name than there may be columns', JSON.stringify(createNamedItems(Number)), MANY_VALUES],
    ['is as many records by name', JSON.stringify(createNamedItems((ms) => ({ ms }))), { ms: MANY_VALUES }],
    [
      'is as long columns by name',
      JSON.stringify({ x: createNamedItems(Number), y: createNamedItems(Number) }),
      { x: MANY_VALUES, y: MANY_VALUES },
    ],
    ['is one record', '{"host": "a", "port": 80, "ms": 3}', { port: [80], ms: [3] }],
    ['has settings beside its data', '{"size": {"w": 1, "h": 2}, "ms": [3, 4]}', { ms: [3, 4] }],
    ['is records in a wrapper, one to a line', '{"r": [\n{"ms": 1},\n{"ms": 2}\n]}', { 'r[].ms': [1, 2] }],
    ['is one row', '[[1, 2, 3]]', [1, 2, 3]],
    ['has comments and trailing commas', '// 9\n{"a": [1, /* 8 */ 2,],}', { a: [1, 2] }],
    ['has Python’s words', '[1, 2, 3, NaN, -Infinity]', [1, 2, 3], /skipped 1/],
    ['has units in strings', '[{"t": "1s"}, {"t": "500ms"}]', { t: [1, 0.5] }],
    ['has escapes in keys and strings', '[{"\\u00e9\\"": "\\u20ac5"}, {"é\\"": "€6"}]', { 'é"': [5, 6] }],
    ['has decimal commas in strings beside numbers', '[{"a": 1.234, "b": "2,5"}]', { a: [1.234], b: [2.5] }],
    ['has a key twice', '[{"a": 1, "a": 2}, {"a": 3}, {"a": 4}, {"a": 5}]', /"a" occurs twice/],
    ['has large integers', '[9007199254740993]', [2 ** 53], /2\^53/],
    ['has no numbers as booleans', '[true, false]', /No numbers/],
    ['is refused where truncated', '{"a": [1, 2', /ends too early/],
    ['is refused with no comma', '[{"a": 1}\n{"a": 2}]', /line 2/],
    ['is refused with an expression', '{"a": [1/2, 3]}', /line 1/],
    ['is refused where shortened', '{"a": [1, ..., 3]}', /shortened/],
  ]);
});

describe('JSON Lines', () => {
  defineReadTests([
    ['are records', '{"ms": 1}\r\n\r\n{"x": "a"}\r\n{"ms": 3}', { ms: [1, 3] }, /1 missing/],
    ['are rows', '[1, 2]\n[3, 4]\n', { '[][0]': [1, 3], '[][1]': [2, 4] }],
    ['may be spread over lines', '{\n "ms": 1\n}\n{\n "ms": 3\n}\n', { ms: [1, 3] }],
    ['may have other lines among them', '{"ms": 1}\nserver restarted at 10:00\n{"ms": 3}\n', { ms: [1, 3] }, /line 2/],
    ['may follow other lines', '> node app.js\n{"ms": 1}\n{"ms": 3}\n{"ms": 5}\n', { ms: [1, 3, 5] }, /line 1/],
    [
      'may follow a time on each line',
      '10:00:01 INFO {"ms": 1, "n": 5}\n10:00:02 INFO {"ms": 3, "n": 6}\n',
      { ms: [1, 3], n: [5, 6] },
    ],
    ['may end in a cut number', '{"ms": 1}\n{"ms": 3}\n{"ms": 4', { ms: [1, 3] }, /1 record .* line 3/],
    ['may end in a cut string', '{"ms": 1}\n{"ms": 4, "note": "sl', { ms: [1] }, /line 2/],
    ['may be cut in the middle', '{"ms": 1}\n{"ms":\n{"ms": 3}\n{"ms": 9{"ms": 8}\n{"ms": 4}', [1, 3, 4], /2 records/],
    ['may be few among other lines', 'port 80\n{"ms":1}\nError: x\n  at f (a.js:1:2)\n{"ms":4}\nbye', { ms: [1, 4] }],
    ['may have text after them', '[10:00] done {"ms":1} []\n[10:01] done {"ms":2} []\n', { ms: [1, 2] }],
    ['may be Python’s', "{'loss': 0.5, 'ok': True}\n{'loss': 0.25, 'ok': None}\n", { loss: [0.5, 0.25] }],
  ]);

  it('count an invalid record as skipped, and locate it', () => {
    const [column] = readText('{"ms": 1}\n{"ms": 2, "x\n{"ms": 3}\n').columns;
    assert.deepEqual(
      [column.getNumbers().skipped, column.getNumbers().missing, [...column.getNumbers().getRows()]],
      [1, 0, [0, 2]],
    );
    assert.deepEqual(locateSkippedCells(column, 1)[0].start, { line: 1, character: 0 });
  });

  it('agree with JSON.parse, wherever the chunks end', () => {
    const number = fc.double({ noNaN: true, noDefaultInfinity: true });
    const records = fc.array(fc.tuple(fc.jsonValue({ maxDepth: 2 }), number), { minLength: 2 });
    const name = fc.string({ unit: 'grapheme' }).map((text) => `é"\\${text}`);
    const property = fc.property(records, name, fc.constantFrom(0, 2), chunkSizes, (rows, key, indent, sizes) => {
      const texts = rows.map(([other, value]) => JSON.stringify({ other, [key]: value }, null, indent));
      const { columns } = readBytes(createChunkedSource(texts.join('\r\n'), sizes));
      assert.deepEqual(
        [...columns.find((column) => column.name === key)!.getNumbers().values],
        texts.map((text) => JSON.parse(text)[key]),
      );
    });
    return fc.assert(property, { seed: 4, numRuns: 300 });
  });
});
