import assert from 'node:assert/strict';
import { readText } from '../../../../src/io/read.ts';
import { locateValue } from '../../../../src/table/column.ts';
import { assertRefuses, defineReadTests, getNumbersByName, getTexts } from '../support.ts';

const AB = { a: [1, 3], b: [2, 4] };
const repeatRows = (count: number, formatRow: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${formatRow(index)}\n`).join('');

describe('the dialect stage', () => {
  defineReadTests([
    ['reads backslash-escaped quotes before a separator', 'n,a\n"27\\", matte",1\n"30\\"",3\n', { a: [1, 3] }],
    ['reads single quotes around a separator', "n,a\n'x, y',1\n'z, w',3\n", { a: [1, 3] }],
    ['keeps a bare CR inside a cell of an LF file', 'id,n,a\n1,x\ry,2\n3,z,4\n', { id: [1, 3], a: [2, 4] }],
    [
      'splits at the junctions of a drawn rule',
      ' a |   q    | b\n---+--------+---\n 1 | x || y | 2\n 3 | z      | 4\n',
      AB,
    ],
    ['accepts a declared separator of several bytes', 'sep=§\na§b\n1§2\n3§4\n', AB],
    [
      'does not take a bracketed sign in a header for an array',
      'a (%),b [%]\n1,2\n3,4\n',
      { 'a (%)': [1, 3], 'b [%]': [2, 4] },
    ],
    ['keeps a full row that starts like a comment', 'n,a\nx,1\n# of cats,3\n', { a: [1, 3] }],
    ['counts a commented-out row', 'a,b\n1,2\n# 5,6\n3,4\n', AB, /1 remark/],
    [
      'does not take a missing first cell for part of a number',
      'NA,5\n3,6\n4,7\n',
      { 'column 1': [3, 4], 'column 2': [5, 6, 7] },
    ],
  ]);

  it('repairs a record far below the sample', () => {
    const table = readText(`n,a\n${repeatRows(5000, () => 'x,1')}'y, z',2\nw\rv,3\n`);
    assert.deepEqual(getNumbersByName(table).a.slice(-3), [1, 2, 3]);
    assert.deepEqual(getTexts(table, 'n').slice(-2), ['y, z', 'w\rv']);
  });
});

describe('the block stage', () => {
  defineReadTests([
    ['joins a header in another order by name', 'a,b\n1,2\nb,a\n4,3\n', AB, /by name/],
    ['ends a table at other names with no blank line', 'a,b\n1,2\n3,4\nc,d\n5,6\n', AB, /only table 1/],
    [
      'ends a table at a new title above the same header',
      'n,a\nx,1\ny,3\n\nAnnual\nn,a\nz,9\n',
      { a: [1, 3] },
      /only table 1/,
    ],
    ['continues past a repeated title and header', 'Report\nn,a\nx,1\n\nReport\nn,a\ny,3\n', { a: [1, 3] }],
    [
      'ends a table at a header of other years',
      'n,2019,2020\nx,1,2\ny,3,4\nn,2021,2022\nx,5,6\n',
      { 2019: [1, 3], 2020: [2, 4] },
    ],
    ['ends a table at rows of another width after a blank line', 'a,b\n1,2\n3,4\n\n5,6,7\n8,9,1\n', AB, /only table 1/],
    [
      'skips a one-row table of metadata',
      'site,lat,lon,zone\nx,35.2,-101.7,-6\na,b,,\n1,2,,\n3,4,,\n',
      AB,
      /only table 2/,
    ],
    [
      'skips labeled lines above rows with no header',
      'SITE,x,48.6,9.1\nPERIODS,0\n1,2,5\n3,4,6\n',
      { 'column 1': [1, 3], 'column 2': [2, 4], 'column 3': [5, 6] },
    ],
    [
      'skips sentences above aligned columns',
      'At 52.4 N (96m)\nGaps (over 2 days) are ---.\n   a   b\n   1   2\n   3   4\n',
      AB,
    ],
    [
      'ignores the clock time in a repeated header',
      '10:00:00  a  b\n10:00:01  1  2\n\n10:00:01  a  b\n10:00:02  3  4\n',
      AB,
    ],
    [
      'does not merge the parts of a wrapped data frame',
      '  a b\n1 1 2\n2 3 4\n  c d\n1 5 6\n2 7 8\n',
      AB,
      /only table 1/,
    ],
    [
      'skips a page of prose above one column',
      'File: a.dat\nIt has 3 values, from 1879\nthat were measured by hand.\nmean = 2 (exact)\nY\n1\n2\n3\n',
      { Y: [1, 2, 3] },
    ],
    ['skips comments with no space after the hash', '#K GAIN = 2 x\n#K RATE = 5 y\n#a b\n1 2\n3 4\n', AB],
    ['skips the format row of an RDB file', 'n\ta\n5s\t14n\nx\t1\ny\t3\n', { a: [1, 3] }],
    ['resumes a table that alternates with another', 'a b\n1 2\n\nc d e\n5 6 7\n\na b\n3 4\n', AB, /repeated header/],
    ['does not take a remark in parentheses for an array', 'Data (lines 3 to 4)\na b\n1 2\n3 4\n', AB],
    [
      'does not merge the parts of a wrapped pandas frame',
      '     a    b  \\\n0    1    2   \n1    3    4   \n\n     c\n0    7\n1    8\n',
      AB,
      /only table 1/,
    ],
    [
      'skips a short row of numbers above a wide matrix',
      `35.0 7\n${repeatRows(3, (index) => `${index} 2 3 4 5`)}`,
      {
        'column 1': [0, 1, 2],
        'column 2': [2, 2, 2],
        'column 3': [3, 3, 3],
        'column 4': [4, 4, 4],
        'column 5': [5, 5, 5],
      },
      /1 line above/,
    ],
    ['keeps a row of words in a table with labels', 'n,a\nw,1\nx,2\ny,sick\nz,3\n', { a: [1, 2, 3] }, /sick/],
  ]);

  it('resumes after every interruption by another table', () => {
    const table = readText(repeatRows(5, (index) => `a b\n${index} 2\n\nc d e\n5 6 7\n`));
    assert.deepEqual(getNumbersByName(table).a, [0, 1, 2, 3, 4]);
  });

  const text = `a,b\n${repeatRows(300, () => '1,2')}\nc,d\n5,6\n7,8\n`;

  it('selects a table by its number or by a column name', () => {
    for (const query of [{ table: 2 }, { columnNames: ['d'] }])
      assert.deepEqual(getNumbersByName(readText(text, query)), { c: [5, 7], d: [6, 8] });
    assertRefuses(() => readText(text, { table: 3 }), /from 1 to 2; got 3/);
  });

  it('locates the cells of a later table', () => {
    assert.deepEqual(locateValue(readText(text, { table: 2 }).columns[1], 1)?.start, { line: 304, character: 2 });
  });
});

describe('the header stage', () => {
  defineReadTests([
    [
      'skips a title with as many cells as the header',
      'Bericht;Januar\nOrt;a\nx;1\ny;3\n',
      { a: [1, 3] },
      /1 line above/,
    ],
    [
      'skips rows of descriptions',
      'a,b\na,How many cups?\n"{""id"":""a""}","{""id"":""b""}"\n1,2\n3,4\n',
      AB,
      /descriptions/,
    ],
    ['skips a title above a usual name for values', 'Projekt;Alpha\nOrt;Wert\nA;1\nB;3\n', { Wert: [1, 3] }],
    [
      'skips the further levels of a pandas header',
      'Price,a,b\nTicker,X,X\nDate,,\nmon,1,2\ntue,3,4\n',
      AB,
      /line 3 for a row of descriptions/,
    ],
    ['reads names and units that both start with a hash', '#a  b\n#m/s hPa\n1 2\n3 4\n', AB, /units/],
    [
      'keeps a number with the ratio in parentheses after it',
      'Name (in us)       a\ntest_x           1.0 (1.0)\ntest_y           3.0 (3.0)\n',
      { a: [1, 3] },
      /parentheses/,
    ],
    ['keeps a first row whose label is empty', ',a,b\n,1,2\nx,3,4\n', AB],
    ['names the levels of a pandas index', '        a\nk j      \nx p     1\n  q     3\n', { a: [1, 3] }],
    [
      'joins names of several words over right-aligned numbers',
      '   Estimate Std. Error\nx       1.0        2.0\nyy      3.0        4.0\n',
      { Estimate: [1, 3], 'Std. Error': [2, 4] },
    ],
    ['puts free text into the last column', 'USER PID CMD\nroot 1 init --x 9\nbob 3 sh\n', { PID: [1, 3] }],
    [
      'ignores a remark after a full row',
      '  a  b\n  1  2\n  3  4\n  5  6  Provisional\n',
      { a: [1, 3, 5], b: [2, 4, 6] },
      /Provisional/,
    ],
  ]);

  it('assigns a short row of units by position', () => {
    const { columns } = readText('yyyy   tmax   rain\n       degC     mm\n2011    6.4   61.2\n2012    8.1   44.8\n');
    assert.deepEqual(
      columns.map((column) => column.getNumbers().unit),
      [undefined, 'degC', 'mm'],
    );
  });
});

describe('the totals stage', () => {
  defineReadTests([
    ['excludes a first row of all regions', 'n,a\nAll regions,6\nx,1\ny,2\nz,3\n', { a: [1, 2, 3] }],
    [
      'excludes an unlabeled row of sums and rates',
      'n,a,b\nx,12,4%\ny,3,5%\nz,1,1%\n,16,3.9%\n',
      { a: [12, 3, 1], b: [4, 5, 1] },
    ],
    ['excludes a total above its rows', 'n,a\nTotal,65\nx,10\ny,20\nz,35\n', { a: [10, 20, 35] }, /1 row of totals/],
    [
      'excludes a total above each group',
      'n,a\nTotal,3\nx,1\ny,2\nTotal,9\nz,4\nw,5\n',
      { a: [1, 2, 4, 5] },
      /2 rows of totals/,
    ],
    [
      'excludes the total of an SQL rollup',
      '| n | a |\n|---|---|\n| x | 4 |\n| y | 8 |\n| NULL | 12 |\n',
      { a: [4, 8] },
    ],
    [
      'keeps an SQL null that is no total',
      '| n | a |\n|---|---|\n| x | 4 |\n| y | 8 |\n| NULL | 5 |\n',
      { a: [4, 8, 5] },
    ],
    [
      'keeps a last row named Average that is no average',
      'n,a\nGood,45\nPoor,29\nAverage,40\n',
      { a: [45, 29, 40] },
      /Kept/,
    ],
  ]);
});
