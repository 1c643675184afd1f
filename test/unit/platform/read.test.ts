import assert from 'node:assert/strict';
import { appendFileSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { createFileSource, readTableFile, readTableStream } from '../../../src/platform/node/read.ts';

describe('Reading a file', () => {
  let directory: string;
  before(() => (directory = mkdtempSync(join(tmpdir(), 'minrisk-'))));
  after(() => rmSync(directory, { recursive: true }));

  function writeDataFile(content: string | Uint8Array): string {
    writeFileSync(join(directory, 'data.csv'), content);
    return join(directory, 'data.csv');
  }

  const values = Float64Array.from({ length: 300_000 }, (_, index) => index / 8);
  const largeCsv = `größe\n${values.join('\n')}\n`;

  it('gives every value of a file of many chunks, with progress that only rises', async () => {
    const fractions: number[] = [];
    const { columns } = await readTableFile(writeDataFile(largeCsv), {}, (fraction) => fractions.push(fraction));
    assert.equal(columns[0].name, 'größe');
    assert.deepEqual(columns[0].getNumbers().values, values);
    assert.ok(fractions.length > 1 && fractions.at(-1) <= 1);
    assert.deepEqual(
      fractions,
      fractions.toSorted((a, b) => a - b),
    );
  });

  it('reads UTF-16 with a byte-order mark', async () => {
    const { columns } = await readTableFile(writeDataFile(Buffer.from('\ufeffµs\r\n1\r\n2\r\n', 'utf16le')));
    assert.deepEqual([columns[0].name, ...columns[0].getNumbers().values], ['µs', 1, 2]);
  });

  it('stops with what the progress callback throws', async () => {
    const cancelled = new Error('Cancelled');
    await assert.rejects(
      readTableFile(writeDataFile(largeCsv), {}, () => assert.fail(cancelled)),
      (error) => error === cancelled,
    );
  });

  it('sees the same bytes on every pass, though the file grows', () => {
    const path = writeDataFile('1\n2\n');
    const source = createFileSource(path, 4);
    appendFileSync(path, '3\n');
    assert.deepEqual([...source.chunks()].map(String), ['1\n2\n']);
  });

  it('reads a byte range, up to the end of the file', () => {
    const source = createFileSource(writeDataFile('0123456789'), 10);
    const readRange = (start: number, end: number) => new TextDecoder().decode(source.readRange(start, end));
    assert.deepEqual([readRange(2, 5), readRange(8, 12), readRange(4, 4)], ['234', '89', '']);
  });

  it('refuses a missing file and a directory, by name', async () => {
    await assert.rejects(readTableFile(join(directory, 'absent.csv')), {
      blame: 'data',
      message: /absent\.csv.*no such file/,
    });
    await assert.rejects(readTableFile(directory), { blame: 'data', message: /is a directory/ });
  });

  it('refuses a file past the limit, and names the limit', async () => {
    const path = writeDataFile(largeCsv);
    truncateSync(path, 2 ** 31 + 1);
    await assert.rejects(readTableFile(path), { blame: 'data', message: /2 GB/ });
  });
});

describe('Reading a stream', () => {
  it('joins a character and a number that are split between chunks', async () => {
    const bytes = [...Buffer.from('é;b\n1,5;10\n2,5;20\n')].map((byte) => Uint8Array.of(byte));
    const { columns } = await readTableStream(Readable.from(bytes));
    assert.deepEqual(
      columns.map((column) => [column.name, ...column.getNumbers().values]),
      [
        ['é', 1.5, 2.5],
        ['b', 10, 20],
      ],
    );
  });

  it('refuses a stream that never ends', async () => {
    const chunk = Buffer.alloc(1 << 20, '1\n');
    async function* generateForever() {
      for (;;) yield chunk;
    }
    await assert.rejects(readTableStream(generateForever()), { blame: 'data', message: /2 GB/ });
  });
});
