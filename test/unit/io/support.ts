import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { getMessages } from '../../../src/common/diagnostic.ts';
import { Refusal } from '../../../src/common/refusal.ts';
import type { ReadOptions } from '../../../src/io/options.ts';
import { readText } from '../../../src/io/read.ts';
import type { ByteSource } from '../../../src/io/text/source.ts';
import { getColumnDiagnostics, isNumeric } from '../../../src/table/column.ts';
import { findColumn, getNumericColumns } from '../../../src/table/select-column.ts';
import type { Table } from '../../../src/table/table.ts';

export type Columns = Record<string, number[]>;

/** The numeric columns by name. */
export function getNumbersByName(table: Table): Columns {
  return Object.fromEntries(getNumericColumns(table).map((column) => [column.name, [...column.getNumbers().values]]));
}

export function getNotes(table: Table): string {
  return getMessages([...table.diagnostics, ...table.columns.filter(isNumeric).flatMap(getColumnDiagnostics)]).join(
    '\n',
  );
}

export function assertRefuses(read: () => unknown, message: RegExp): void {
  assert.throws(read, (error) => {
    assert.ok(error instanceof Refusal, error as Error);
    assert.match(error.message, message);
    return true;
  });
}

/** A list expects one numeric column of any name, and a pattern expects a refusal. */
export type Example = [title: string, text: string, expected: Columns | number[] | RegExp, note?: RegExp];

/** One test for each example. */
export function defineReadTests(examples: Example[], options?: ReadOptions): void {
  for (const [title, text, expected, note] of examples) {
    it(title, () => {
      if (expected instanceof RegExp) return assertRefuses(() => getNumbersByName(readText(text, options)), expected);
      const table = readText(text, options);
      if (Array.isArray(expected))
        assert.deepEqual(
          getNumericColumns(table).map((column) => [...column.getNumbers().values]),
          [expected],
        );
      else assert.deepEqual(getNumbersByName(table), expected);
      if (note) assert.match(getNotes(table), note);
    });
  }
}

/** Gives the bytes in chunks of these sizes, again and again. */
export function createChunkedSource(content: string | Uint8Array, sizes = [1 << 16]): ByteSource {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return {
    size: bytes.length,
    *chunks() {
      for (let at = 0, chunkIndex = 0; at < bytes.length; chunkIndex++)
        yield bytes.slice(at, (at += sizes[chunkIndex % sizes.length]));
    },
  };
}

export const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 6 });

/** A column's text by row. */
export function getTexts(table: Table, name: string): (string | undefined)[] {
  const { codes, dictionary } = findColumn(table, name).getText();
  return Array.from(codes, (code) => dictionary[code]);
}
