// Producers whose lines follow a schema. Each is one declaration.
import type { Span } from '../../common/refusal.ts';
import { forEachLine, type Pass, type PassResult, type Reader } from '../columns/pass.ts';
import { isDecoration } from '../csv/labels.ts';
import { decodeText, encodeText } from '../text/bytes.ts';
import type { InputPrefix } from '../text/input-prefix.ts';
import { FieldCollector } from './reader.ts';

interface Field extends Span {
  readonly key: string;
}

interface LineFormat {
  /** Tests the first lines. */
  readonly isPresent: (lines: readonly string[]) => boolean;
  /** A line that starts a row. */
  readonly rowStart: RegExp;
  /** Global, with the groups `key` and `value`. A group named otherwise is a field of that name. */
  readonly fields: RegExp;
  /** Whether a key is the unit of its value. */
  readonly keysAreUnits?: boolean;
  readonly defaultKey?: string;
}

const GO_BENCHMARK = /^Benchmark\S*\s+\d+\s+[-\d.e+]+ \S/;
const PSQL_RECORD = /^-\[ RECORD \d+ \]/;
const MYSQL_RECORD = /^\*{3,} \d+\. row \*{3,}/;
const SHELL_TIME = /^real\s+\d/;

const LINE_FORMATS: Record<string, LineFormat> = {
  goBenchmark: {
    isPresent: (lines) => lines.some((line) => GO_BENCHMARK.test(line)),
    rowStart: GO_BENCHMARK,
    fields:
      /^(?<name>Benchmark\S*)\s+(?<iterations>\d+)(?=\s+[-\d.e+]+ \S)|\s+(?<value>[-\d.e+]+|NaN|\+Inf) (?<key>\S+)/dgy,
    keysAreUnits: true,
    defaultKey: 'ns/op',
  },
  psqlExpanded: {
    isPresent: (lines) => lines.some((line) => PSQL_RECORD.test(line)),
    rowStart: PSQL_RECORD,
    fields: /^(?<key>[^\s|-][^|]*?) *\| ?(?<value>.*)/dg,
  },
  mysqlVertical: {
    isPresent: (lines) => lines.some((line) => MYSQL_RECORD.test(line)),
    rowStart: MYSQL_RECORD,
    fields: /^ *(?<key>[^\s:*][^:]{0,255}): ?(?<value>.*)/dg,
  },
  shellTime: {
    isPresent: (lines) => lines.filter((line) => SHELL_TIME.test(line)).length > 1,
    rowStart: SHELL_TIME,
    fields: /^(?<key>real|user|sys)\s+(?<value>\d\S*)\s*$/dg,
    defaultKey: 'real',
  },
};

export function detectLineFormatReader({ lines }: InputPrefix): Reader | undefined {
  const format = Object.values(LINE_FORMATS).find(({ isPresent }) => isPresent(lines));
  return format && { dialect: { format: 'log' }, read: (pass) => readLines(pass, format) };
}

function readLines(pass: Pass, { rowStart, fields, keysAreUnits, defaultKey }: LineFormat): PassResult {
  const collector = new FieldCollector(pass);
  let isInRecords = false;
  forEachLine(pass, (cursor, start, end) => {
    const line = decodeText(cursor.bytes, start, end);
    const isRowStart = rowStart.test(line);
    if (isRowStart) collector.endRow();
    isInRecords ||= isRowStart;
    const found = isInRecords && (isRowStart || !keysAreUnits) ? findFields(line, fields) : [];
    const toOffset = (index: number): number =>
      start + (line.length === end - start ? index : encodeText(line.slice(0, index)).length);
    for (const field of found) collector.addField(field.key, cursor, toOffset(field.start), toOffset(field.end));
    if (found.length === 0 && !isRowStart && !isDecoration(line)) collector.addOtherLine(cursor, start, end);
  });
  const result = collector.finish();
  if (keysAreUnits) for (const column of result.columns.slice(2)) column.declaredUnit = column.name;
  return { ...result, defaultColumn: result.columns.findIndex(({ name }) => name === defaultKey) + 1 || undefined };
}

function findFields(line: string, pattern: RegExp): Field[] {
  return [...line.matchAll(pattern)].flatMap(({ groups, indices }) =>
    Object.entries(indices!.groups!).flatMap(([name, range]) =>
      name === 'key' || !range ? [] : [{ key: name === 'value' ? groups!.key : name, start: range[0], end: range[1] }],
    ),
  );
}
