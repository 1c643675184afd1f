import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { Scanner } from '../../../../src/io/csv/scanner.ts';
import { readChunks } from '../../../../src/io/text/source.ts';
import { chunkSizes, createChunkedSource } from '../support.ts';

function scanRows(text: string, separator: string, sizes: number[]) {
  const scanner = new Scanner({ separator });
  const rows: { cells: string[]; line: number }[] = [];
  readChunks(createChunkedSource(text, sizes), (chunk) => {
    scanner.open(chunk);
    const { row } = scanner;
    while (scanner.scanRow()) rows.push({ cells: row.texts, line: row.line });
    return scanner.offset;
  });
  return rows;
}

const letters = fc.constantFrom(...'ab é😀019.-e,;|\t""\n\r');
const cell = fc.record({
  text: fc.oneof(
    fc.string({ unit: letters, maxLength: 8 }),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  ),
  isQuoted: fc.boolean(),
});
const record = fc.record({
  cells: fc.array(cell, { minLength: 1, maxLength: 5 }),
  end: fc.constantFrom('\n', '\r\n', '\r'),
});

describe('Scanner', () => {
  it('agrees with csv-parse on cells and lines, wherever chunks end', () => {
    const tables = fc.array(record, { minLength: 1, maxLength: 8 });
    const property = fc.property(tables, fc.constantFrom(...',;\t|'), chunkSizes, (records, delimiter, sizes) => {
      const formatCell = ({ text, isQuoted }: { text: string; isQuoted: boolean }) =>
        isQuoted || text === '' || text.includes(delimiter) || /["\r\n]/.test(text)
          ? `"${text.replaceAll('"', '""')}"`
          : text;
      const lines = records.map(({ cells, end }) => cells.map(formatCell).join(delimiter) + end);
      const expected = parse(lines.join(''), {
        delimiter,
        record_delimiter: ['\r\n', '\n', '\r'],
        relax_column_count: true,
      });
      const rows = scanRows(lines.join(''), delimiter, sizes);
      assert.deepEqual(
        rows.map(({ cells }) => cells),
        expected.map((cells) => cells.map((text) => text.trim())),
      );
      rows.forEach(({ line }, index) => {
        assert.equal(
          line,
          lines
            .slice(0, index)
            .join('')
            .split(/\r\n|\r|\n/).length,
        );
      });
    });
    return fc.assert(property, { seed: 4, numRuns: 1000 });
  });
});
