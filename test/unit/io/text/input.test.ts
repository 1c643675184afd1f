import assert from 'node:assert/strict';
import { readBytes, readText } from '../../../../src/io/read.ts';
import { locateValue } from '../../../../src/table/column.ts';
import { assertRefuses, createChunkedSource, defineReadTests, getNumbersByName } from '../support.ts';

const text = 'café\tµs\r\n1\t€2\r\n3\t€4\r\n';
const expected = { café: [1, 3], µs: [2, 4] };

describe('bytes', () => {
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  const encodings = {
    'UTF-8': Buffer.from(`\ufeff${text}`),
    'UTF-16LE': utf16,
    'UTF-16BE': Buffer.from(utf16).swap16(),
  };
  for (const [name, bytes] of Object.entries(encodings)) {
    it(`are read as ${name} after its byte-order mark, with correct positions`, () => {
      const table = readBytes(createChunkedSource(bytes, [3]));
      assert.deepEqual(getNumbersByName(table), expected);
      assert.deepEqual(locateValue(table.columns[1], 1), {
        start: { line: 2, character: 2 },
        end: { line: 2, character: 4 },
      });
    });
  }

  it('of another encoding are decoded with its label', () => {
    const bytes = Buffer.from('n;café\nx;1\ny;2\n', 'latin1');
    assert.deepEqual(getNumbersByName(readBytes(createChunkedSource(bytes), { encoding: 'windows-1252' })), {
      café: [1, 2],
    });
  });

  it('that are invalid UTF-8 are refused with the remedy', () => {
    const bytes = Buffer.from('n;a\nx;1\nx;2\nx;3\ny;1\u00a0200\n', 'latin1');
    assertRefuses(() => getNumbersByName(readBytes(createChunkedSource(bytes))), /not valid UTF-8.*--encoding/);
  });

  it('of a binary file are refused', () => {
    for (const bytes of [
      Buffer.from('PK\x03\x04abc1,2'),
      Buffer.from('%PDF-1.7\n1 0 obj'),
      new Uint8Array(500).map((_, at) => at * 7),
    ])
      assertRefuses(() => readBytes(createChunkedSource(bytes)), /binary file/);
  });

  defineReadTests([
    ['may have a terminal’s colors', '\x1b[1ma\x1b[0m,b\n\x1b[32m1\x1b[0m,2\n3,4\n', { a: [1, 3], b: [2, 4] }],
  ]);
});

describe('the limit', () => {
  const row = (count: number, cell: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => cell(index)).join();

  it('of 2 GB is enforced before reading', () => {
    assert.equal(readBytes({ ...createChunkedSource('1\n'), size: 2 ** 31 }).columns.length, 1);
    assertRefuses(() => readBytes({ size: 2 ** 31 + 1, chunks: () => assert.fail('was read') }), /2 GB/);
  });

  it('of 256 MB applies to one JSON document, and not for JSON Lines', () => {
    const createSizedRead = (json: string, size: number) => () => readBytes({ ...createChunkedSource(json), size });
    assert.equal(createSizedRead('[\n1,\n2]', 2 ** 28)().columns.length, 1);
    assertRefuses(createSizedRead('[\n1,\n2]', 2 ** 28 + 1), /256 MB/);
    assert.equal(createSizedRead('{"a":1}\n{"a":2}\n', 2 ** 28 + 1)().columns.length, 1);
  });

  it('of 10,000 columns applies to tables, records and logs', () => {
    const writers = [
      (count: number) => `${row(count, (index) => `c${index}`)}\n${row(count, () => '1')}\n`,
      (count: number) => `[{${row(count, (index) => `"c${index}":1`)}}]`,
      (count: number) => row(count, (index) => `c${index}=1`),
    ];
    for (const write of writers) {
      assert.equal(readText(write(10_000)).columns.length, 10_000);
      assertRefuses(() => readText(write(10_001)), /10,000/);
    }
  });

  it('of columns does not apply to a list on one line', () => {
    assert.equal(readText(row(30_000, String)).columns[0].getNumbers().values.length, 30_000);
  });

  it('of 200 levels applies to JSON', () => {
    const createNested = (depth: number) => `${'['.repeat(depth)}1${']'.repeat(depth)}`;
    assert.deepEqual([...readText(createNested(200)).columns[0].getNumbers().values], [1]);
    assertRefuses(() => readText(createNested(201)), /200 levels/);
  });
});
