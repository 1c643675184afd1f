import assert from 'node:assert/strict';
import { readText } from '../../../../src/io/read.ts';
import { defineReadTests, type Example } from '../support.ts';

const table = (cells: string[]) => `n\ta\n${cells.map((cell) => `x\t${cell}\n`).join('')}`;
const column = (title: string, cells: string[], expected: number[] | RegExp, note?: RegExp): Example => [
  title,
  table(cells),
  expected,
  note,
];

describe('a cell', () => {
  defineReadTests([
    column('has a sign', ['+1', '-2', '−3', '–4', '(5)', '6-', '- 7'], [1, -2, -3, -4, -5, -6, -7]),
    column(
      'has an exponent',
      ['1e3', '1.5E-2', '2E+02', '1e−3', '1.5D+02', '1.5×10^3', '2 × 10⁻³'],
      [1000, 0.015, 200, 0.001, 150, 1500, 0.002],
    ),
    column('has leading zeros or a bare point', ['007', '.5', '5.', '-.25'], [7, 0.5, 5, -0.25]),
    column(
      'has a currency',
      ['$4.50', '-$1', '$-2', '($1,200.00)', '$ (3.00)', '5 USD', 'US$6', '$ 7'],
      [4.5, -1, -2, -1200, -3, 5, 6, 7],
    ),
    column('has a currency after it', ['1.234,50 €', '2,5€', '-3 EUR', '12,- €'], [1234.5, 2.5, -3, 12]),
    column('has Swiss marks', ["CHF 1'234.50", 'Fr. 2’000', 'CHF 5.–'], [1234.5, 2000, 5]),
    column('has Indian marks', ['₹1,23,456', '₹12,34,567.50'], [123456, 1234567.5]),
    column('has reais', ['R$ 1.234,56', 'R$ 7,00'], [1234.56, 7]),
    column('has yen', ['¥1,200', '￥300', '500円'], [1200, 300, 500]),
    column('has spaces for thousands', ['1 234,5', '2\u00a0000', '3\u202f000\u202f000'], [1234.5, 2000, 3000000]),
    column('has underscores for thousands', ['1_000', '2_500.5'], [1000, 2500.5]),
    column('has a percent sign', ['12%', '0.5 %', '-3%', '(4%)'], [12, 0.5, -3, -4]),
    column('has an exponent after a decimal comma', ['1,5E+03', '2,25e-1'], [1500, 0.225]),
    column('has invisible marks around it', ['\u00a01\u00a0', '\u200e2', '\ufeff3'], [1, 2, 3]),
    column('has digits of full width', ['１２', '４．５'], [12, 4.5]),
    column(
      'has a time in mixed units',
      ['4.5ms', '500µs', '1.2s', '2 min', '1m30s'],
      [4.5, 0.5, 1200, 120000, 90000],
      /converted/,
    ),
    column('has a size in mixed units', ['1 KiB', '2MiB', '512 B'], [1, 2048, 0.5]),
    column('has decimal sizes', ['1 MB', '500 kB', '2GB'], [1, 0.5, 2000], /1,000 bytes/),
    column('has a unit that is not known, throughout', ['5 apples', '7 apples'], /No numbers/),
    column('is refused with units that do not convert', ['1 kg', '2 s'], /cannot be converted.*line 3/),
    column('is refused with two currencies', ['$1', '€2'], /cannot be converted/),
    column('is refused where m may be metres', ['5 m', '2 km'], /cannot be converted/),
    column('is refused with thousands beside bare numbers', ['1.2k', '950'], /no unit/),
    column('is refused with percents beside fractions', ['12%', '0.5'], /no unit/),
    column(
      'has dollars in thousands, and an accountant’s zero',
      ['$950', '$1.2k', '$3M', ' $ -  '],
      [950, 1200, 3e6, 0],
    ),
    column('is rounded past 2^53', ['9007199254740993'], [2 ** 53], /2\^53/),
  ]);

  const classifyCells = (cell: string) => {
    const { values, missing, skipped } = readText(table(['1', '2', '3', cell])).columns[1].getNumbers();
    return { count: values.length, missing, skipped };
  };
  for (const cell of [
    '',
    ' ',
    'NA',
    'N/A',
    'n/a',
    '#N/A',
    'null',
    'NULL',
    'NaN',
    'nan',
    'None',
    '<NA>',
    '-',
    '—',
    '.',
    '\\N',
    '""',
    '#NV',
  ])
    it(`is missing as "${cell}"`, () => assert.deepEqual(classifyCells(cell), { count: 3, missing: 1, skipped: 0 }));

  const dates = [
    '2024-01-05',
    '1/5/2024',
    '5.1.2024',
    '05.01.24',
    '5 Jan 2024',
    'Jan 5',
    '5-Jan',
    '2024-01',
    '2024/1/5',
    '2024年1月5日',
    '2024Q1',
    '2024-W05',
  ];
  const clocks = ['10:30', '10:30:15.5', '5 PM', '10am', '2024-01-05T10:00:00Z', '20240105T1030'];
  const others = [
    'timeout',
    'inf',
    '1e999',
    '#DIV/0!',
    '<5',
    '1/2',
    '1-2',
    '1.2.3',
    '10.0.0.1',
    '0x1F',
    '3rd',
    'A1',
    '12 34',
    '1,2,3',
    '--5',
    '(5',
    '5e',
    '555-1234',
  ];
  for (const cell of [...dates, ...clocks, ...others])
    it(`is skipped as "${cell}"`, () => assert.deepEqual(classifyCells(cell), { count: 3, missing: 0, skipped: 1 }));
});

describe('the decimal separator', () => {
  defineReadTests([
    column('is a point by default', ['1.200', '3.400'], [1.2, 3.4]),
    column('is a comma that one cell shows', ['1,200', '3,5'], [1.2, 3.5], /comma as the decimal/),
    column('is a point that one cell shows', ['1,200', '3.5'], [1200, 3.5]),
    column('is a point where commas group', ['1,200', '1,300,000'], [1200, 1300000]),
    column('is a comma where points group', ['1.200', '1.300.000'], [1200, 1300000]),
    column('is a comma after a zero', ['1,200', '0,125'], [1.2, 0.125]),
    column('is shown late', [...Array<string>(9000).fill('1.500'), '2,5'], [...Array<number>(9000).fill(1500), 2.5]),
    column('is asked for where nothing shows it', ['1,200', '950'], /ambiguous.*"1,200" on line 2/),
    column('is refused where cells show both', ['1.5', '2,5', '3.5', '4,5'], /numeric|mark/),
    ['is shown by another column', 'a;b\n1.200;2,5\n3.400;1\n', { a: [1200, 3400], b: [2.5, 1] }],
    [
      'is not shown by dates or addresses',
      'ip;day;a\n192.168.100.200;5.1.2024;1.200\n10.0.0.1;6.1.2024;3.400\n',
      /point in "1.200".*thousands or decimals/,
    ],
    ['is a point in quotes between commas', 'n,a\nx,"1,200"\ny,950\n', [1200, 950]],
    ['is a comma that quotes show', 'n,a\nx,"1,25"\ny,"1,200"\n', [1.25, 1.2]],
    ['differs by column', 'a;b\n1.5;2,5\n', { a: [1.5], b: [2.5] }],
  ]);
});

describe('a column', () => {
  defineReadTests([
    column('is numeric with three quarters numbers', ['1', '2', '3', 'x', '', 'NA'], [1, 2, 3]),
    column('is not with fewer', ['1', '2', 'x'], /only 2 of its 3/),
    column(
      'is judged whole',
      [...Array<string>(150).fill('x'), ...Array<string>(450).fill('1')],
      Array<number>(450).fill(1),
    ),
    column('may be empty for long', [...Array<string>(500).fill(''), '1', '2'], [1, 2]),
  ]);
});
