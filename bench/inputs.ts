import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { randomLcg } from 'd3-random';
import { strToU8, zipSync } from 'fflate';
import type { Harness } from './harness.ts';
import { compileNpmPeer } from './peers/install.ts';
import { generateValues, type ShapeName } from './shapes.ts';

interface RowContext {
  readonly index: number;
  readonly random: () => number;
  readonly groupCount: number;
}

interface TextFormat {
  readonly extension: string;
  readonly header?: string;
  readonly formatRow: (value: number, context: RowContext) => string;
  readonly footer?: string;
}

const formatFixed = (value: number): string => value.toFixed(3);
const getSeparator = (index: number): string => (index > 0 ? ', ' : '');
const choose = <T>(items: readonly T[], random: () => number): T => items[Math.floor(random() * items.length)];

const CUSTOMERS = ['Okafor, Ada', 'Lindqvist, Per', 'Tanaka, Yui', 'Moreau, Jean', 'Silva, Inês', 'Novak, Petra'];
const REGIONS = ['north', 'south', 'east', 'west'];
const DATES = Array.from({ length: 365 }, (_, day) => new Date(Date.UTC(2025, 0, day + 1)).toISOString().slice(0, 10));
const STATUSES = [200, 200, 200, 200, 200, 200, 200, 304, 404, 500];

/** Each has a numeric column `ms`, or one without a name. */
// prettier-ignore
export const TEXT_FORMATS = {
  column: { extension: 'csv', header: 'ms\n', formatRow: (value) => `${value}\n` },
  weighted: { extension: 'csv', header: 'ms,count\n', formatRow: (value, { random }) => `${value},${Math.ceil(7 * random())}\n` },
  'quoted text': { extension: 'csv', header: 'host,ms\n', formatRow: (value, { index }) => `"web ${index % 9}.eu-west.internal.example",${formatFixed(value)}\n` },
  tsv: { extension: 'tsv', header: 'host\tms\r\n', formatRow: (value) => `web\t${formatFixed(value)}\r\n` },
  'decimal comma': { extension: 'csv', header: 'host;ms\n', formatRow: (value) => `web;${value.toFixed(2).replace('.', ',')}\n` },
  units: { extension: 'csv', header: 'ms\n', formatRow: (value, { index }) => `${formatFixed(value)}${index % 5 ? 'ms' : 's'}\n` },
  'invalid cells': { extension: 'csv', header: 'ms,a,b\n', formatRow: (value, { index }) => `${formatFixed(value)},${index < 100 ? '1,2' : `x${index},1.2.${index}`}\n` },
  'fixed width': { extension: 'txt', header: 'host        ms\n', formatRow: (value) => `web ${formatFixed(value).padStart(10)}\n` },
  markdown: { extension: 'md', header: '| host | ms |\n| --- | --- |\n', formatRow: (value) => `| web | ${formatFixed(value)} |\n` },
  'one line': { extension: 'txt', formatRow: (value) => `${formatFixed(value)} ` },
  'json array': { extension: 'json', header: '[', formatRow: (value, { index }) => getSeparator(index) + formatFixed(value), footer: ']' },
  'json records': { extension: 'json', header: '[', formatRow: (value, { index }) => `${getSeparator(index)}{"ms":${formatFixed(value)}}`, footer: ']' },
  'json lines': { extension: 'jsonl', formatRow: (value) => `{"host":"web","ms":${formatFixed(value)}}\n` },
  log: { extension: 'log', formatRow: (value) => `12:00:01 INFO path=/ ms=${formatFixed(value)}\n` },
  python: { extension: 'py', header: 'ms = np.array([', formatRow: (value, { index }) => getSeparator(index) + formatFixed(value), footer: '])\n' },
  '1,000 columns': {
    extension: 'csv',
    header: Array.from({ length: 1000 }, (_, index) => (index > 0 ? `c${index}` : 'ms')).join(','),
    formatRow: (value, { index }) => (index % 1000 ? ',' : '\n') + formatFixed(value),
  },
  // Quoted text, dates and five numeric columns, one with 17 digits and one with missing values.
  orders: {
    extension: 'csv',
    header: 'id,customer,date,region,quantity,ms,score,discount\n',
    formatRow: (value, { index, random }) => {
      const texts = `"${choose(CUSTOMERS, random)}",${choose(DATES, random)},${choose(REGIONS, random)}`;
      const score = (100 * (random() + random() / 2 ** 32)).toPrecision(17);
      const discount = random() < 0.1 ? '' : formatFixed(random());
      return `${index + 1},${texts},${Math.ceil(random() * 500)},${value.toFixed(2)},${score},${discount}\n`;
    },
  },
  requests: {
    extension: 'csv',
    header: 'route,status,bytes,depth,ms\n',
    formatRow: (value, { random, groupCount }) => {
      const [bytes, depth] = [Math.ceil(random() * 20_000), Math.ceil(random() * 9)];
      const route = `/api/items/${Math.floor(random() * groupCount)}`;
      return `${route},${choose(STATUSES, random)},${bytes},${depth},${formatFixed(value + bytes / 500 + 2 * depth)}\n`;
    },
  },
} satisfies Record<string, TextFormat>;

/** Each converts the `requests` CSV. */
export const BINARY_FORMATS = {
  gzip: { extension: 'csv.gz', convert: (source, path) => writeFileSync(path, gzipSync(readFileSync(source))) },
  parquet: {
    extension: 'parquet',
    convert: (source, path, harness) =>
      harness.measureProcess([compileNpmPeer(harness, 'parquet-writer'), source, path]),
  },
  xlsx: {
    extension: 'xlsx',
    convert: (source, path) => writeFileSync(path, createWorkbook(readFileSync(source, 'utf8'))),
  },
} satisfies Record<string, { extension: string; convert: (source: string, path: string, harness: Harness) => unknown }>;

export interface InputSpec {
  readonly format?: keyof typeof TEXT_FORMATS | keyof typeof BINARY_FORMATS;
  readonly shape?: ShapeName;
  readonly groupCount?: number;
}

/** Generates the file on first use, and returns its path. */
export function getInputFile(harness: Harness, spec: InputSpec, size: number, seed = harness.options.seed): string {
  const { format = 'column', shape = 'lognormal', groupCount = 50 } = spec;
  const definition = { ...TEXT_FORMATS, ...BINARY_FORMATS }[format];
  const path = join(
    harness.options.directory,
    `${[format, shape, groupCount, size, seed].join('-')}.${definition.extension}`,
  );
  if (existsSync(path)) return path;
  if ('convert' in definition) {
    definition.convert(getInputFile(harness, { ...spec, format: 'requests' }, size, seed), path, harness);
    return path;
  }
  const { header = '', formatRow, footer = '' }: TextFormat = definition;
  const random = randomLcg(seed);
  let text = header;
  generateValues(shape, size, seed).forEach((value, index) => {
    text += formatRow(value, { index, random, groupCount });
    if (text.length < 1 << 18) return;
    appendFileSync(path, text);
    text = '';
  });
  appendFileSync(path, text + footer);
  return path;
}

/** One sheet with shared strings, from a CSV without quotes. */
function createWorkbook(csv: string): Uint8Array {
  const strings = new Map<string, number>();
  const rows = csv
    .trimEnd()
    .split('\n')
    .map((line, row) => {
      const cells = line.split(',').map((cell, column) => {
        const reference = `r="${String.fromCharCode(65 + column)}${row + 1}"`;
        if (!Number.isNaN(Number(cell))) return `<c ${reference}><v>${cell}</v></c>`;
        if (!strings.has(cell)) strings.set(cell, strings.size);
        return `<c ${reference} t="s"><v>${strings.get(cell)}</v></c>`;
      });
      return `<row r="${row + 1}">${cells.join('')}</row>`;
    });
  const schemas = 'http://schemas.openxmlformats.org';
  const namespace = `xmlns="${schemas}/spreadsheetml/2006/main"`;
  const relationships = `${schemas}/officeDocument/2006/relationships`;
  const parts = {
    'xl/workbook.xml': `<workbook ${namespace} xmlns:r="${relationships}"><sheets><sheet name="requests" sheetId="1" r:id="sheet"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships xmlns="${schemas}/package/2006/relationships"><Relationship Id="sheet" Type="${relationships}/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="strings" Type="${relationships}/sharedStrings" Target="sharedStrings.xml"/></Relationships>`,
    'xl/sharedStrings.xml': `<sst ${namespace}>${[...strings.keys()].map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${namespace}><sheetData>${rows.join('')}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level: 1 });
}
