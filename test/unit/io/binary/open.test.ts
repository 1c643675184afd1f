import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { openTable } from '../../../../src/io/open.ts';
import type { TableQuery } from '../../../../src/io/read.ts';
import { createMemorySource } from '../../../../src/io/text/source.ts';
import { findColumn, selectColumn } from '../../../../src/table/select-column.ts';
import { createChunkedSource, getNotes, getNumbersByName, getTexts } from '../support.ts';

const readFixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const openBytes = (bytes: Uint8Array, query?: TableQuery) => openTable(createChunkedSource(bytes, [700]), query);
const assertRejects = (bytes: Uint8Array, code: string) =>
  assert.rejects(async () => getNumbersByName(await openBytes(bytes)), { code });

describe('openTable on gzip', () => {
  const values = Array.from({ length: 5000 }, (_, index) => (index * 7919) % 1009);
  const archive = gzipSync(`ms\n${values.join('\n')}\n`);

  it('reads the text format inside', async () => {
    assert.deepEqual(getNumbersByName(await openBytes(archive)), { ms: values });
    assert.deepEqual(getNumbersByName(await openBytes(gzipSync('{"a":1}\n{"a":2}\n'))), { a: [1, 2] });
  });

  it('concatenates members', async () => {
    const table = await openBytes(Buffer.concat([archive, gzipSync(''), gzipSync('5\n')]));
    assert.deepEqual(getNumbersByName(table), { ms: [...values, 5] });
  });

  it('refuses a file that is truncated in its header, data or trailer', async () => {
    for (const length of [3, 10, 11, archive.length >> 1, archive.length - 8, archive.length - 1])
      await assertRejects(archive.subarray(0, length), 'corrupt-file');
  });

  it('refuses zero bytes between members, also where a member ends with a slice of the input', async () => {
    const framingSize = gzipSync('1\n', { level: 0 }).length - 2;
    const aligned = gzipSync(Buffer.alloc(2 ** 15 - framingSize, '1\n'), { level: 0 });
    assert.equal(aligned.length, 2 ** 15);
    for (const first of [archive, aligned]) {
      await openBytes(Buffer.concat([first, archive]));
      for (const zeroCount of [1, 512, 2 ** 15])
        await assertRejects(Buffer.concat([first, Buffer.alloc(zeroCount), archive]), 'corrupt-file');
    }
  });

  it('refuses data past the size limit before it reads any of the values', async () => {
    const members = Array(129).fill(gzipSync('1.5\n'.repeat(2 ** 22)));
    await assert.rejects(
      openTable(createMemorySource(Buffer.concat(members)), {}, () => assert.fail('A chunk was read.')),
      { code: 'limit-exceeded', parameters: { limit: 'decompressedBytes' } },
    );
  });

  it('refuses data that does not match its checksum', async () => {
    const stored = gzipSync('ms\n1\n2\n', { level: 0 });
    stored[stored.indexOf('2\n')] = '3'.charCodeAt(0);
    await assertRejects(stored, 'corrupt-file');
  });
});

describe('openTable on Parquet', () => {
  const file = readFixture('types.parquet');

  it('scales decimals, parses numeric strings, flattens structs and lists, and leaves dates and booleans out', async () => {
    assert.deepEqual(getNumbersByName(await openBytes(file)), {
      ms: [1.5, 4],
      count: [1, 2, 3, 2 ** 53],
      price: [0.3, 12.25, -1.1, 7],
      text_number: [1, 2.5, 4],
      'server.load': [0.5, 2],
      'samples[]': [1, 2, 3, 4, 5, 6, 7],
    });
  });

  it('aligns rows across row groups, with null and NaN missing', async () => {
    const table = await openBytes(file);
    for (const name of ['ms', 'server.load']) {
      const { getRows, missing } = findColumn(table, name).getNumbers();
      assert.deepEqual([[...getRows()], missing], [[0, 3], 2]);
    }
    assert.deepEqual(getTexts(table, 'route'), ['/a', '/b', undefined, '/a']);
    assert.equal(getTexts(table, 'day')[1], '2024-01-02');
    assert.deepEqual([...selectColumn(table, 'ok').getNumbers().values], [1, 0, 1, 1]);
    assert.notEqual(findColumn(table, 'samples[]').rowSet, findColumn(table, 'ms').rowSet);
    assert.match(getNotes(table), /2\^53/);
  });

  it('reads one byte range per row group for one column', async () => {
    const source = createMemorySource(file);
    let rangeCount = 0;
    const table = await openTable({ ...source, readRange: (start, end) => (rangeCount++, file.subarray(start, end)) });
    rangeCount = 0;
    findColumn(table, 'price').getNumbers();
    assert.equal(rangeCount, 2);
  });

  it('refuses a truncated, damaged or encrypted file', async () => {
    await assertRejects(file.subarray(0, -20), 'corrupt-file');
    await assertRejects(Buffer.from(file).fill(0xff, 8, 200), 'corrupt-file');
    await assertRejects(Buffer.from(file).fill('PARE', 0, 4), 'unsupported-format');
  });
});

describe('openTable on xlsx', () => {
  const file = readFixture('report.xlsx');

  it('skips a cover sheet, a title and a total, and does not take a date for a number', async () => {
    const table = await openBytes(file);
    assert.deepEqual(getNumbersByName(table), { ms: [1.234, 2.5] });
    assert.deepEqual(getTexts(table, 'route'), ['a "b", c', 'd', 'e']);
    assert.equal(getTexts(table, 'day')[0], '2024-03-01');
    assert.match(getNotes(table), /sheet "March"/);
  });

  it('selects a sheet by its name or by a column', async () => {
    for (const query of [{ sheet: 'april' }, { columnNames: ['bytes'] }])
      assert.deepEqual(getNumbersByName(await openBytes(file, query)), { bytes: [10, 20] });
    await assert.rejects(openBytes(file, { sheet: 'May' }), /"Cover", "March", "April"/);
  });

  it('keeps the rows of a long sheet in order, with their line numbers, and reports progress', async () => {
    const values = Array.from({ length: 100_000 }, (_, index) => index % 977);
    const formatRow = (cell: string, index: number) => `<row r="${index + 1}"><c r="A${index + 1}"${cell}</c></row>`;
    const cells = [' t="str"><v>ms</v>', ...values.map((value) => `><v>${value}</v>`), ' t="str"><v>timeout</v>'];
    const sheet = Buffer.from(`<worksheet><sheetData>${cells.map(formatRow).join('')}</sheetData></worksheet>`);
    const fractions: number[] = [];
    const table = await openTable(
      createMemorySource(zipSync({ ...unzipSync(file), 'xl/worksheets/sheet2.xml': sheet }, { level: 0 })),
      {},
      (fraction) => fractions.push(fraction),
    );
    assert.deepEqual(getNumbersByName(table), { ms: values });
    assert.match(getNotes(table), /one of "Cover", "March", "April"\.[^]*"timeout" on line 100002/);
    assert.ok(fractions[0] > 0 && fractions[0] < 1 && fractions.at(-1) === 1, String(fractions));
  });

  it('skips a sheet that is only a chart', async () => {
    const files = unzipSync(file);
    const insertBefore = (path: string, tag: string, xml: string) =>
      (files[path] = Buffer.from(
        Buffer.from(files[path])
          .toString()
          .replace(tag, xml + tag),
      ));
    const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships/chartsheet';
    insertBefore('xl/workbook.xml', '<sheet ', '<sheet name="Chart1" sheetId="9" r:id="chart"/>');
    insertBefore(
      'xl/_rels/workbook.xml.rels',
      '<Relationship ',
      `<Relationship Id="chart" Type="${type}" Target="chart.xml"/>`,
    );
    const table = await openBytes(zipSync({ ...files, 'xl/chart.xml': Buffer.from('<chartsheet/>') }));
    assert.deepEqual(getNumbersByName(table), { ms: [1.234, 2.5] });
    assert.match(getNotes(table), /one of "Cover", "March", "April"\./);
  });

  it('refuses a truncated or encrypted workbook, and another ZIP archive', async () => {
    await assertRejects(file.subarray(0, file.length >> 1), 'corrupt-file');
    await assertRejects(Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'unsupported-format');
    await assertRejects(zipSync({ 'a.csv': Buffer.from('1\n2\n') }), 'unsupported-format');
  });

  it('refuses a workbook past the limits on cells and on decompressed size before expanding it', async () => {
    await assertRejects(readFixture('sparse.xlsx'), 'limit-exceeded');
    const archive = Buffer.from(zipSync({ 'xl/workbook.xml': randomBytes(1 << 19) }));
    archive.writeUInt32LE(2 ** 28 + 1, archive.lastIndexOf('PK\x01\x02') + 24);
    await assertRejects(archive, 'limit-exceeded');
  });
});
