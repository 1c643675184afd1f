import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { DataDocument } from '../../../../src/io/document/document.ts';
import { selectColumn } from '../../../../src/table/select-column.ts';

interface Template {
  readonly fileName: string;
  readonly before?: string;

  readonly formatItem: (value: string, index: number) => string;
  readonly joiner?: string;
  readonly after?: string;
}

const NAMES = ['alice', 'Bo Li', 'carol', 'Dé', 'Eve van Dam', 'fay', 'gus'];
const getName = (index: number) => NAMES[index];
const MESSAGES = ['INFO request done', 'WARN slow request to shard 7 done', 'INFO ok'];

const TEMPLATES: Record<string, Template> = {
  CSV: { fileName: 'a.csv', before: 'name,ms\n', formatItem: (value, index) => `${getName(index)},${value}` },
  'CSV with other numbers': {
    fileName: 'a.csv',
    before: 'id,ms,status\r\n',
    joiner: '\r\n',
    formatItem: (value, index) => `${index},${value},200`,
  },
  'CSV with no header': { fileName: 'a.txt', formatItem: (value, index) => `${getName(index)},${value}` },
  'a second table': {
    fileName: 'a.csv',
    before: 'a,b,c\n1,2,3\n4,5,6\n\nname,ms\n',
    formatItem: (value, index) => `${getName(index)},${value}`,
  },
  'one column': { fileName: 'a.txt', formatItem: (value) => value },
  'aligned columns': {
    fileName: 'a.txt',
    before: 'name          ms\n',
    formatItem: (value, index) => `${getName(index).padEnd(14)}${value}`,
  },
  'a Markdown table': {
    fileName: 'a.md',
    before: '# Run 3\n\nTimes:\n| name | ms |\n|---|--:|\n',
    formatItem: (value, index) => `| ${getName(index)} | ${value} |`,
    after: '\n\nSee 2 more.\n',
  },
  bullets: { fileName: 'a.md', before: 'Week 3\n\n', formatItem: (value) => `- ${value}` },
  'bullets with numbered labels': { fileName: 'a.md', formatItem: (value, index) => `* run ${index}: ${value}` },
  'bullets in plain text': {
    fileName: 'a.txt',
    before: 'We ran 4 tests\n',
    formatItem: (value) => `- ${value}`,
    after: '\nDone at 5\n',
  },
  'a YAML list': {
    fileName: 'a.yaml',
    before: 'version: 2\nlatencies:\n',
    formatItem: (value) => `  - ${value}`,
    after: '\nretries: 3\n',
  },
  'numbered lines': { fileName: 'a.md', formatItem: (value, index) => `${index + 1}. ${value}` },
  'numbered lines from 8': { fileName: 'a.txt', formatItem: (value, index) => `${index + 8}) ${value}` },
  'log lines that end in the number': {
    fileName: 'a.log',
    formatItem: (value, index) => `2024-01-05 10:00:0${index} GET /a 200 ${value}`,
  },
  'ragged log lines': {
    fileName: 'a.log',
    formatItem: (value, index) => `Jan  5 10:00:0${index} ${MESSAGES[index % 3]} ${value}`,
  },
  'log lines with a field and a last number': {
    fileName: 'a.log',
    formatItem: (value, index) => `user=${index} waited for ${value}`,
  },
  logfmt: { fileName: 'a.log', formatItem: (value, index) => `step=${index} ms=${value} status=200` },
  'a list on one of several log lines': {
    fileName: 'a.log',
    before: '10:00:00 workers: 4\n10:00:01 workers: 5\n10:00:02 latencies: ',
    formatItem: (value) => value,
    joiner: ', ',
    after: '\n10:00:03 workers: 6\n',
  },
  'a sentence': {
    fileName: 'a.md',
    before: 'On day 2 I saw ',
    formatItem: (value) => value,
    joiner: ', ',
    after: ' and left at 10:30.',
  },
  'comment lines': {
    fileName: 'a.py',
    before: 'x = 1\n',
    formatItem: (value, index) => `# ${getName(index)}: ${value}`,
  },
  'arguments of calls': {
    fileName: 'a.py',
    before: 'add(0, 0)\n',
    formatItem: (value, index) => `add(${index}); wait(${value})`,
  },
  'an array in code': {
    fileName: 'a.py',
    before: 'n = 3\nx = [',
    formatItem: (value) => value,
    joiner: ',\n  ',
    after: ']\n',
  },
  'a JSON array': {
    fileName: 'a.json',
    before: '{"n": 3, "ms": [',
    formatItem: (value) => value,
    joiner: ', ',
    after: ']}',
  },
  'JSON Lines': { fileName: 'a.jsonl', formatItem: (value, index) => `{"id": ${index}, "ms": ${value}, "ok": 1}` },
};

function toPosition(text: string, offset: number) {
  const lines = text.slice(0, offset).split(/\r?\n/);
  return { line: lines.length - 1, character: lines.at(-1)!.length };
}

describe('any selection that covers the same numbers gives the same values', () => {
  const number = fc.oneof(
    fc.integer({ min: 10, max: 900 }),
    fc
      .integer({ min: -400, max: 400 })
      .map((quarters) => quarters / 4 + 0.05)
      .map((value) => Number(value.toFixed(2))),
  );
  const numbers = fc.array(number, { minLength: 4, maxLength: NAMES.length });
  for (const [title, { fileName, before = '', formatItem, joiner = '\n', after = '\n' }] of Object.entries(TEMPLATES)) {
    it(`in ${title}`, () => {
      const property = fc.property(
        numbers,
        fc.nat(1),
        fc.nat(1),
        fc.nat(),
        fc.nat(),
        (values, skipFirst, skipLast, startChoice, endChoice) => {
          const markedText =
            before + values.map((value, index) => formatItem(`‹${value}›`, index)).join(joiner) + after;
          const text = markedText.replace(/[‹›]/g, '');
          const spans = [...markedText.matchAll(/‹(.*?)›/g)].map(({ index, 1: value }, count) => ({
            start: index - 2 * count,
            end: index - 2 * count + value.length,
          }));
          const [first, last] = [spans[skipFirst], spans.at(-1 - skipLast)!];
          // The selection starts anywhere after the previous word with a digit, and ends anywhere before the next.
          const minStart = first.start - /(?<![^\s,|"=[])[^\d\r\n]*$|$/.exec(text.slice(0, first.start))![0].length;
          const maxEnd = last.end + /^[^\d\r\n]*(?![^\s,|"}\]])|/.exec(text.slice(last.end))![0].length;
          const start = minStart + (startChoice % (first.end - minStart));
          const end = last.start + 1 + (endChoice % (maxEnd - last.start));
          const table = new DataDocument(text, { fileName }).readSelection([
            { start: toPosition(text, start), end: toPosition(text, end) },
          ]);
          const { values: actual, missing, skipped } = selectColumn(table).getNumbers();
          const expected = { values: values.slice(skipFirst, values.length - skipLast), missing: 0, skipped: 0 };
          assert.deepEqual(
            { values: [...actual], missing, skipped },
            expected,
            `${text.slice(0, start)}‹${text.slice(start, end)}›${text.slice(end)}`,
          );
        },
      );
      return fc.assert(property, {
        seed: Number(process.env.FUZZ_SEED ?? 12),
        numRuns: Number(process.env.FUZZ_RUNS ?? 40),
      });
    });
  }
});
