import { defineReadTests } from '../support.ts';

const AB = { a: [1, 3], b: [2, 4] };
const CSV = { fileName: 'a.csv' };

describe('the separator of a table', () => {
  defineReadTests([
    ['is a comma', 'a,b\n1,2\n3,4\n', AB],
    ['is a semicolon', 'a;b\n1;2\n3;4', AB],
    ['is a tab', 'a\tb\r\n1\t2\r\n3\t4\r\n', AB],
    ['is a pipe', 'a|b\r1|2\r3|4\r', AB],
    ['is a run of whitespace', '  a   b\n  1   2\n  3   4\n', AB],
    ['has whitespace around it', 'a , b\n1 , 2\n3 , 4\n', AB],
    ['ends every row', 'a,b,\n1,2,\n3,4,\n', AB],
    ['ends every row but the header', 'a;b\n1;2;\n3;4;\n', AB],
    ['ends only the header', 'a,b,\n1,2\n3,4\n', AB],
    ['is declared', 'sep=:\na:b\n1:2\n3:4\n', AB],
    ['is not the most frequent character', 'tags;ms\na,b,c,d;1\ne,f,g,h;2\n', { ms: [1, 2] }],
    ['is not a semicolon inside cells', 'tags,ms\na;b;c,1\ne;f;g,2\n', { ms: [1, 2] }],
    ['is not a pipe inside cells', 'cmd,ms\nls | wc | x,1\na | b | c,2\n', { ms: [1, 2] }],
    ['is not a comma in a name', 'name\tprice, net\nx\t1,5\ny\t2,25\n', { 'price, net': [1.5, 2.25] }],
    [
      'is not a comma in every cell',
      'Zeit, s;Weg, m\n0,5;1,5\n1,5;2,5\n',
      { 'Zeit, s': [0.5, 1.5], 'Weg, m': [1.5, 2.5] },
    ],
    ['is a semicolon between decimal commas', '1,5;2,5\n3,5;4,5\n', { 'column 1': [1.5, 3.5], 'column 2': [2.5, 4.5] }],
    ['is not a space in one name', 'wait time\n5\n7\n', { 'wait time': [5, 7] }],
    ['is not a space before a unit', 'wait time\n5 ms\n7 ms\n', { 'wait time': [5, 7] }],
    ['is not a space in dates', 'at,ms\n5 Jan 2024 10:00,1\n6 Jan 2024 11:00,2\n', { ms: [1, 2] }],
    ['is a comma with no header', 'a b,1\nc d,2\n', { 'column 2': [1, 2] }],
    ['is not a space before mixed units', 'Run 1: 5.2 s\nRun 2: 900 ms\n', [5.2, 0.9]],
    ['is detected with mixed line terminators', 'a,b\r\n1,2\n3,4\r', AB],
    ['is detected with doubled line terminators', 'a,b\r\r\n1,2\r\r\n3,4\r\r\n', AB],
  ]);
});

describe('quotes', () => {
  defineReadTests([
    ['may be everywhere', '"a","b"\n"1","2"\n"3","4"\n', AB],
    ['hold separators, quotes and line breaks', 'n,a\n"x,""9"",\n8,7",1\ny,3\n', { a: [1, 3] }],
    ['may follow a space', 'n, a\n "x, 9", 1\n "y, 8", 3\n', { a: [1, 3] }],
    ['may be escaped with a backslash', 'n,a\n"say \\"hi\\", 9",1\ny,3\n', { a: [1, 3] }],
    ['may close after a backslash', 'n,a\n"C:\\dir\\",1\n"D:\\",3\n', { a: [1, 3] }],
    ['may be single', "'a','b'\n'1','2'\n'3','4'\n", AB],
    ['around each whole line are refused', '"a,b"\n"1,2"\n"3,4"\n', /one cell in quotes/],
    ['are text inside a cell', 'n,a\n5" nail,1\n2" screw,3\n', { a: [1, 3] }],
    ['may end before the cell does', 'n,a\n"Big" Al,1\nBo,3\n', { a: [1, 3] }],
    ['may break a name', '"a\nx",b\n1,2\n3,4\n', { 'a x': [1, 3], b: [2, 4] }],
    ['may force text in a spreadsheet', 'a,b\n="1",\'2\n="3",\'4\n', AB],
    ['that never close are refused', 'n,a\nx,1\n"y,2\nz,3\n', /line 3 is never closed/],
    ['that swallow rows are refused', 'n,a\n"x,1\ny,2\n"z",3\n', /line 2 is never closed/],
  ]);
});

describe('the header stage on a CSV file', () => {
  defineReadTests(
    [
      ['may have a title', 'Report 2026\na,b\n1,2\n3,4\n', AB, /1 line above/],
      ['may have a year for a title', '2026\na,b\n1,2\n3,4\n', AB],
      ['may have a padded title', 'Report,\nMade 2026-01-05,\n,\na,b\n1,2\n3,4\n', AB],
      ['may have a title with a comma', 'Sales, first quarter\n\na,b\n1,2\n3,4\n', AB],
      ['may have a title with a comma and a year', 'Sales, 2026\na,b\n1,2\n3,4\n', AB],
      ['may have a title with a date', 'Exported January 5, 2026\nn,a,b\nx,1,2\ny,3,4\n', AB],
      ['may have settings', 'Rate,100\nGain,2\n\na,b\n1,2\n3,4\n', AB],
      ['may have settings with no gap', 'Rate:,100\nGain:,2\na,b\n1,2\n3,4\n', AB],
      ['may have many settings', `${'Key,1\n'.repeat(9)}\nn,a,b\nx,1,2\ny,3,4\n`, AB],
      ['may have comments', '# run 7, 8\n#seed,9\na,b\n1,2\n# 5,6\n3,4\n', AB],
      ['may have comments after a percent sign', '% run 7\na,b\n1,2\n3,4\n', AB],
      ['may have its names in a comment', '# a b\n1.0e+00 2.0e+00\n3.0e+00 4.0e+00\n', AB],
      ['may have its names after a #', '#a,b\n1,2\n3,4\n', AB],
      ['may have group names', ',Group,\nn,a,b\nx,1,2\ny,3,4\n', AB],
      ['may have units', 'a,b\ns,°C\n1,2\n3,4\n', AB, /units/],
      ['may have units in brackets', 'a,b\n[m],(kg)\n1,2\n3,4\n', AB],
      ['may have units above one row', 'a,b\ns,kg\n1,2\n', { a: [1], b: [2] }],
      ['may have a unit for one column', 'a\nms\n1\n3\n', { a: [1, 3] }],
      ['may have blank lines', '\n\n \na,b\n\n1,2\n\n3,4\n\n', AB],
      ['may have empty columns to its left', ',,\n,a,b\n,1,2\n,3,4\n', AB],
      ['may have no header', '1,2\n3,4\n', { 'column 1': [1, 3], 'column 2': [2, 4] }],
      ['may have no header and a missing value', 'x,NA\ny,2\nz,4\n', { 'column 2': [2, 4] }],
      ['may name years', 'land,2019,2020\nA,1,2\nB,3,4\n', { 2019: [1, 3], 2020: [2, 4] }],
      ['may name only years', '2019,2020,2021\n1,2,3\n', { 2019: [1], 2020: [2], 2021: [3] }],
      ['may name one year', 'country,2020\nA,1\nB,3\nC,4\n', { 2020: [1, 3, 4] }],
      [
        'may name years far apart',
        'country,1990,2005,2023\nA,1,2,5\nB,3,4,6\n',
        { 1990: [1, 3], 2005: [2, 4], 2023: [5, 6] },
      ],
      [
        'may name years and a total',
        'n,2019,2020,Total\nA,1,2,3\nB,3,4,7\n',
        { 2019: [1, 3], 2020: [2, 4], Total: [3, 7] },
      ],
      ['keeps rows of years', '2019,2020\n2020,2021\n', { 'column 1': [2019, 2020], 'column 2': [2020, 2021] }],
      ['may be pandas’ integer names', ',0,1\n0,1,2\n1,3,4\n', { 0: [1, 3], 1: [2, 4] }],
      ['may be pandas’ one integer name', ',0\n0,5\n1,7\n', { 0: [5, 7] }],
      [
        'may be pandas’ integer names with no index',
        '0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n',
        { 0: [0.5, 3.5], 1: [1.5, 4.5], 2: [2.5, 5.5] },
      ],
      ['may name periods', 'coin,1h,24h\nA,1.5,2\nB,3,4\n', { '1h': [1.5, 3], '24h': [2, 4] }],
      ['may count from one', ',1,2\nA,10,20\nB,30,40\n', { 1: [10, 30], 2: [20, 40] }],
      ['may name decades', 'x,1990,2000\nA,1,2\nB,3,4\n', { 1990: [1, 3], 2000: [2, 4] }],
      ['keeps amounts like years', 'rent,1800,1850\nfood,3,4\n', { 'column 2': [1800, 3], 'column 3': [1850, 4] }],
      [
        'keeps a first row of words',
        'n,a,b\nx,slow,fast\ny,1,2\nz,1,2\nw,1,2\n',
        { a: [1, 1, 1], b: [2, 2, 2] },
        /skipped 1 cell/,
      ],
      ['may name doses', 'dose,10,20\n1,2,3\n4,5,6\n', { dose: [1, 4], 10: [2, 5], 20: [3, 6] }],
      ['may name percentiles', 'route,50%,99%\na,1,2\nb,3,4\n', { '50%': [1, 3], '99%': [2, 4] }],
      ['may name a column like a missing marker', 'Na,K\n1,2\n3,4\n', { Na: [1, 3], K: [2, 4] }],
      ['may name a column like a failure', 'error\n1\n3\n', { error: [1, 3] }],
      ['may name a column like a total', 'total,mean\n1,2\n3,4\n', { total: [1, 3], mean: [2, 4] }],
      ['may leave out R’s row names', '"a","b"\n"1",1,2\n"2",3,4\n', AB],
      ['may leave out R’s row names in words', 'a\tb\nx\t1\t2\ny\t3\t4\n', AB],
      ['may leave R’s row numbers unnamed', '"","a","b"\n"1",1,2\n"2",3,4\n', AB],
      ['may leave pandas’ shuffled index unnamed', ',a,b\n7,1,2\n0,3,4\n', AB],
      ['is no data alone', 'a,b\n', /No numbers/],
    ],
    CSV,
  );
});

describe('the rows of a table', () => {
  defineReadTests(
    [
      ['may be short', 'a,b\n1,2\n5\n3,4\n', { a: [1, 5, 3], b: [2, 4] }, /1 missing/],
      ['may be mostly short', 'a,b,c\n1,2\n3,4\n5,6,7\n', { a: [1, 3, 5], b: [2, 4, 6], c: [7] }],
      ['are skipped where too long', 'a,b\n1,2\n5,6,7\n3,4\n', AB, /1 row with more cells.*line 3/],
      ['are skipped where the first is too long', 'n,a\nx,$1,200\ny,$1\nz,$3\n', { a: [1, 3] }, /line 2/],
      ['are skipped where most are too long', 'n,a\nx,$1,200\ny,$2,400\nw,$5,100\nz,$3\n', { a: [3] }, /3 rows/],
      ['are refused where all have a thousands separator', 'n,a\nx,$1,200\ny,$2,400\n', /more cells/],
      [
        'are refused where all may have a thousands separator',
        'dept,pay\nx,51,200\ny,62,400\n',
        /more cells|ambiguous/,
      ],
      ['are skipped where a name has a comma', 'n,a\nx,1\nDoe, J,9\nz,3\n', { a: [1, 3] }, /line 3/],
      ['may be one column of decimal commas', 'mass\n2,5\n3,25\n4\n', { mass: [2.5, 3.25, 4] }],
      ['may be one column of decimal commas throughout', 'mass\n2,5\n3,25\n', { mass: [2.5, 3.25] }],
      ['may end in decimal commas', 'part,mass\na,2,5\nb,3,25\n', { mass: [2.5, 3.25] }],
      [
        'may be one column with thousands separators',
        'pay\n1,200.50\n950.25\n12,000\n',
        { pay: [1200.5, 950.25, 12000] },
      ],
      ['are refused where all are too long for no clear reason', 'a,b\n10,2,3\n40,5,6\n', /more cells/],
      ['may be one column with thousands separators in quotes', 'pay\n"1,200"\n950\n', [1200, 950]],
      ['may all have gaps between them', 'n,a\n\nx,1\n\ny,2\n\nz,sick\n\nw,3\n', [1, 2, 3]],
      ['are skipped where a thousands separator fills an empty cell', 'n,a,b\nx,5,000,\ny,1,2\nz,3,4\n', AB, /line 2/],
      ['may repeat the header', 'a,b\n1,2\na,b\n3,4\n', AB, /repeated header/],
      ['may repeat a header of years', 'n,2019,2020\nA,1,2\nn,2019,2020\nB,3,4\n', { 2019: [1, 3], 2020: [2, 4] }],
      ['may end with a source', 'a,b\n1,2\n3,4\n\nSource: our survey\n', AB, /Source/],
      ['may end with notes', 'a,b\n1,2\n3,4\nNote: rounded,\nMade on 2026-01-05,\n', AB],
      ['may end with a date in words', 'n,a\nx,1\ny,3\n\nGenerated on January 5, 2026\n', { a: [1, 3] }],
      ['may end with a count', 'a,b\n1,2\n3,4\n2 rows selected.\n', AB],
      ['may end with an end-of-file mark', 'a,b\r\n1,2\r\n3,4\r\n\x1a', AB],
      ['may be followed by another table', 'a,b\n1,2\n3,4\n\nc,d\n50,60\n', AB, /only table 1/],
      ['may be followed by a narrower table', 'n,a,b\nx,1,2\ny,3,4\n\nc,d\n50,60\n', AB, /only table 1/],
      ['go on after a gap and a row of words', 'n,a\nx,1\ny,2\n\nz,absent\nw,3\nv,4\n', { a: [1, 2, 3, 4] }, /absent/],
      ['may start with #', 'n,a\n#1,1\n#2 seed,3\n', { a: [1, 3] }],
      ['may be a single one with no header', '27 Feb 2018,UMC-, 7.80,KIOSK 22FEB\n', { 'column 3': [7.8] }],
      ['may be a single one', 'a,b\n1,2', { a: [1], b: [2] }],
    ],
    CSV,
  );
});

describe('a row of totals', () => {
  const rows = 'n,a\nx,4\ny,8\n';
  const a = { a: [4, 8] };
  defineReadTests([
    ...[
      'Total',
      'TOTAL:',
      'Grand Total',
      'Sum',
      'Totals',
      'Total (USD)',
      'Total cost',
      '**Total**',
      'All',
      'Summe',
      'Gesamt',
      'Totale',
      '合计',
    ].map((label): [string, string, typeof a, RegExp] => [
      `is left out as ${label}`,
      `${rows}${label},12\n`,
      a,
      /Left out 1 row/,
    ]),
    ['is left out where it closes the table with another sum', `${rows}Total,13\n`, a, /Left out/],
    ['is left out where it closes the table with a unit in its label', `${rows}Total (net),13\n`, a, /Left out/],
    ['is left out after a gap and a rule', `${rows}\n-----,--\nTotal,12\n`, a],
    ['is left out above a footer', `${rows}Total,13\nSource: us,\n`, a],
    ['is left out with an average', `${rows}Total,12\nAverage,6\n`, a],
    ['is left out with other summaries', `${rows}Mean,6\nMedian,6\nStd dev,2.83\nMin,4\nMax,8\nCount,2\n`, a],
    ['is left out as a rounded mean', 'n,a\nx,1\ny,1\nz,2\nMean,1.33\nw,9\n', { a: [1, 1, 2, 9] }],
    [
      'is left out for each group',
      'n,a\nx,4\ny,8\nEast Total,12\nz,1\nw,2\nWest Total,3\nGrand Total,15\n',
      { a: [4, 8, 1, 2] },
    ],
    [
      'is left out for a group of one',
      'n,a\nx,4\ny,8\nEast Total,12\nz,1\nWest Total,1\nGrand Total,13\n',
      { a: [4, 8, 1] },
    ],
    ['is left out with its label in a later column', 'id,n,a\n1,x,4\n2,y,8\n,Total,12\n', { id: [1, 2], ...a }],
    ['is left out with its label far to the right', 'p,q,r,s,a\nx,x,x,x,4\ny,y,y,y,8\n,,,Total,12\n', a],
    ['is left out with its label among numbers', 'year,a\n2020,4\n2021,8\nTotal,12\n', { year: [2020, 2021], ...a }],
    [
      'is left out with its label in a later column of numbers',
      'n,q,a\nx,1,4\ny,2,8\n,Total,12\n',
      { q: [1, 2], ...a },
    ],
    ['is left out with currency', 'n;a\nx;1.000,50 €\ny;2,25 €\nTotal;1.002,75 €\nz;1 €\n', { a: [1000.5, 2.25, 1] }],
    ['is left out of aligned columns', 'n     a\nx     4\ny     8\nGrand total  12\n', a],
    [
      'is left out with no label, where it closes the table with the sums',
      'n,a\nx,4\ny,8\nz,5\n,17\n',
      [4, 8, 5],
      /Left out/,
    ],
    ['is data in the middle', 'n,a\nx,4\nTotal,70\ny,8\n', { a: [4, 70, 8] }, /Kept/],
    [
      'is data where only its id is a sum',
      'id,n,a\n1,x,4\n2,y,8\n3,Total,70\n4,z,1\n',
      { id: [1, 2, 3, 4], a: [4, 8, 70, 1] },
    ],
    ['is left out of one column', 'a\n4\n8\nTotal: 12\n', a],
    ['is data at the top', 'n,a\nTotal,70\nx,4\ny,8\n', { a: [70, 4, 8] }, /Kept/],
    ['is data in a longer name', `${rows}Total Energies,70\n`, { a: [4, 8, 70] }],
    ['is data as a rating', 'n,rating,a\nx,good,4\ny,poor,8\nz,average,5\n', { a: [4, 8, 5] }],
    ['is data as a person', `${rows}Max,8\n`, { a: [4, 8, 8] }],
    ['is data with no label that says so', `${rows}z,12\n`, { a: [4, 8, 12] }],
  ]);
});

describe('a printed table', () => {
  defineReadTests([
    ['of Markdown', '| a | b |\n|:--|--:|\n| 1 | 2 |\n| 3 | **4** |\n', AB],
    ['of Markdown with no borders', 'a | b\n--|--\n1 | 2\n3 | 4\n', AB],
    ['of Markdown with short rules', '|a|b|\n|-|-|\n|1|2|\n|3|4|\n', AB],
    [
      'of Markdown in prose',
      '# Run 7\n\nWe ran 2 tests, twice.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n\nSee 5, 6.\n',
      AB,
    ],
    [
      'of Markdown with years',
      '| n | 2019 | 2023 |\n|---|---|---|\n| x | 1 | 2 |\n| y | 3 | 4 |\n',
      { 2019: [1, 3], 2023: [2, 4] },
    ],
    [
      'of Markdown with numbers for names',
      '| n | 10 | 50 |\n|---|---|---|\n| x | 1 | 2 |\n| y | 3 | 4 |\n',
      { 10: [1, 3], 50: [2, 4] },
    ],
    ['of Markdown with an escaped pipe', '| n | a |\n|---|---|\n| x\\|9 | 1 |\n| y | 3 |\n', { a: [1, 3] }],
    [
      'of hyperfine',
      '| Command | Mean [ms] |\n|:---|---:|\n| `a` | 1.5 ± 0.2 |\n| `b` | 3.0 ± 0.1 |\n',
      { 'Mean [ms]': [1.5, 3] },
      /±/,
    ],
    ['of psql', ' a | b \n---+---\n 1 | 2\n 3 | 4\n(2 rows)\n', AB],
    ['of psql with one column', ' a \n---\n 1\n 3\n(2 rows)\n', { a: [1, 3] }],
    [
      'of psql with its query',
      'db=# select a, b from t limit 2;\n a | b \n---+---\n 1 | 2\n 3 | 4\n(2 rows)\n\nTime: 0.5 ms\n',
      AB,
    ],
    ['of MySQL', '+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n| 3 | 4 |\n+---+---+\n2 rows in set (0.00 sec)\n', AB],
    ['of SQLite in columns', 'n         a  b\n--------  -  -\nNew York  1  2\nRome      3  4\n', AB],
    ['of SQLite in a box', '┌───┬───┐\n│ a │ b │\n├───┼───┤\n│ 1 │ 2 │\n│ 3 │ 4 │\n└───┴───┘\n', AB],
    [
      'of DuckDB',
      '┌───────┬───────┐\n│   a   │   b   │\n│ int32 │ int32 │\n├───────┼───────┤\n│     1 │     2 │\n│     3 │     4 │\n└───────┴───────┘\n',
      AB,
    ],
    [
      'of Polars',
      'shape: (2, 2)\n┌─────┬─────┐\n│ a   ┆ b   │\n│ --- ┆ --- │\n│ i64 ┆ f64 │\n╞═════╪═════╡\n│ 1   ┆ 2.0 │\n│ 3   ┆ 4.0 │\n└─────┴─────┘\n',
      AB,
    ],
    [
      'of Polars, shortened',
      '┌─────┐\n│ a   │\n│ --- │\n│ i64 │\n╞═════╡\n│ 1   │\n│ …   │\n│ 3   │\n└─────┘\n',
      /shortened/,
    ],
    ['of DuckDB, shortened', '│ a │ b │\n│ 1 │ 2 │\n│ · │ · │\n│ 3 │ 4 │\n', /shortened/],
    [
      'of DataFrames.jl',
      '2×2 DataFrame\n Row │ a      b\n     │ Int64  Int64\n─────┼──────────────\n   1 │     1      2\n   2 │     3      4\n',
      AB,
    ],
    ['of pandas', '   a  b\n0  1  2\n1  3  4\n', AB],
    ['of pandas with one column', '   a\n0  1\n1  3\n', { a: [1, 3] }],
    ['of pandas with words', '       city  a    b\n0  New York  1  2.0\n1      Rome  3  4.0\n', AB],
    ['of pandas with a named index', '      a  b\nname      \nx     1  2\ny     3  4\n', AB],
    ['of pandas with times', '                     a  b\n2024-01-01 10:00:00  1  2\n2024-01-01 11:00:00  3  4\n', AB],
    ['of pandas with integer names', '   0  1\n0  1  2\n1  3  4\n', { 0: [1, 3], 1: [2, 4] }],
    ['of pandas with its first whitespace lost', 'a  b\n0  1  2\n1  3  4\n', AB],
    ['of pandas, shortened', '     a\n0    1\n..  ..\n99   3\n\n[100 rows x 1 columns]\n', /shortened.*line 3/],
    ['of a pandas Series', '0    1.5\n1    NaN\n2    3.0\nName: ms, dtype: float64\n', { ms: [1.5, 3] }],
    ['of a pandas Series, shortened', '0    1\n    ..\n9    3\nLength: 10, dtype: int64\n', /shortened/],
    ['of R', '  a b\n1 1 2\n2 3 4\n', AB],
    ['of R in a report', '##   a b\n## 1 1 2\n## 2 3 4\n', AB],
    ['of an R matrix', '     [,1] [,2]\n[1,]    1    2\n[2,]    3    4\n', { '[,1]': [1, 3], '[,2]': [2, 4] }],
    ['of a tibble', '# A tibble: 2 × 2\n      a     b\n  <dbl> <int>\n1     1     2\n2     3     4\n', AB],
    ['of a tibble, shortened', '# A tibble: 9 × 1\n      a\n  <dbl>\n1     1\n# ℹ 8 more rows\n', /shortened/],
    ['of data.table', '       a     b\n   <num> <num>\n1:     1     2\n2:     3     4\n', AB],
    ['of a MATLAB table', 'T =\n\n  2×2 table\n\n    a    b\n    _    _\n\n    1    2\n    3    4\n', AB],
    ['of LaTeX', '\\begin{tabular}{rr}\na & b \\\\\n\\hline\n1 & 2 \\\\\n3 & 4 \\\\\n\\end{tabular}\n', AB],
    ['with an empty cell', 'n    a   b\nx    1   2\ny        4\nz    3\n', AB],
    ['with spaces in names', 'first name   wait time\nAl B         1\nCy           3\n', { 'wait time': [1, 3] }],
    ['with a number in a label', 'name      a\nRoute 66  1\nMain      3\n', { a: [1, 3] }],
    [
      'of kubectl',
      'NAME   CPU(cores)   MEMORY(bytes)\nweb    250m         512Mi\ndb     100m         1Gi\n',
      { 'CPU(cores)': [250, 100], 'MEMORY(bytes)': [2 ** 29, 2 ** 30] },
    ],
    ['of du', '4.0K\t./a\n1.5M\t./b\n12K\t./c\n', /units/],
  ]);
});

describe('an override', () => {
  defineReadTests([['is the separator', 'a:b\n1:2\n3:4\n', AB]], { separator: ':' });
  defineReadTests([['is the decimal comma', 'a\n1,200\n3,400\n', [1.2, 3.4]]], { decimal: 'comma' });
  defineReadTests([['is the decimal point', 'a\n1,200\n3,400\n', [1200, 3400]]], { decimal: '.' });
  defineReadTests([['is the decimal comma with no header', '1,5\n2,5\n', [1.5, 2.5]]], { decimal: ',' });
  defineReadTests([['is a header', '10,20\n1,2\n3,4\n', { 10: [1, 3], 20: [2, 4] }]], { header: true });
  defineReadTests([['is no header', 'x,2019,2020\ny,1,2\n', { 'column 2': [2019, 1], 'column 3': [2020, 2] }]], {
    header: false,
  });
  defineReadTests([['is refused where it cannot be a separator', '1', /`separator` must be.*got "5"/]], {
    separator: '5',
  });
});

describe('an export', () => {
  defineReadTests([
    [
      'has settings right above its header',
      'Model,X2\nRate,100\nLength,3\nt,v\n0,5\n1,6\n2,8\n',
      { t: [0, 1, 2], v: [5, 6, 8] },
    ],
    ['has settings, a header and units', 'Rate,100\nt,v,w\ns,V,V\n0,5,1\n1,6,2\n', { t: [0, 1], v: [5, 6], w: [1, 2] }],
    ['has years above its header', ',2023,,2024,\nname,a,b,c,d\nx,1,2,3,4\n', { a: [1], b: [2], c: [3], d: [4] }],
    ['has a rate for a unit', 't,n\ns,1/min\n0,15\n1,25\n', { t: [0, 1], n: [15, 25] }, /units/],
    ['has comments after a percent sign', '% run 3\n% t x\n0 1.5\n1 2.5\n', { t: [0, 1], x: [1.5, 2.5] }],
    ['is Weka’s', '@relation w\n@attribute k {a,b}\n@attribute t real\n@data\na,85\nb,70\n', [85, 70]],
    ['has handles, which are no comments', '@ann,5\n@bo,6\n@cy,8\n', [5, 6, 8]],
    ['has a German pivot table’s total', 'a;x\np;2,5\nq;3,5\nGesamtergebnis;6\n', [2.5, 3.5], /totals/],
    ['has footnote references', 'city\tpop\nA\t1,234,567[1]\nB\t987,654[a]\n', [1234567, 987654]],
    ['has a statistics office’s missing markers', 'n,x\na,..\nb,13\nc,:\n', [13], /2 missing/],
  ]);
  defineReadTests([['has two columns of integers', '12,5\n13,1\n', { 'column 1': [12, 13], 'column 2': [5, 1] }]], {
    fileName: 'a.csv',
  });
});
