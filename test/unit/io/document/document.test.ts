import assert from 'node:assert/strict';
import { DataDocument } from '../../../../src/io/document/document.ts';
import type { DocumentOptions } from '../../../../src/io/options.ts';
import { locateSkippedCells, locateValue, pairColumns } from '../../../../src/table/column.ts';
import type { SourceRange } from '../../../../src/table/table.ts';
import { assertRefuses, getNotes, getNumbersByName } from '../support.ts';

const CSV = { fileName: 'a.csv', languageId: 'plaintext' };
const PYTHON = { fileName: 'a.py', languageId: 'python' };
const MARKDOWN = { fileName: 'a.md', languageId: 'markdown' };
const JSON_FILE = { fileName: 'a.json', languageId: 'json' };
const PLAIN_TEXT = { fileName: 'Untitled-1', languageId: 'plaintext' };

/** `‹` and `›` mark selections, and `‸` the cursor. */
function openDocument(markedText: string, options: DocumentOptions) {
  const strip = (text: string) => text.replace(/[‹›‸]/g, '');
  const positions = [...markedText.matchAll(/[‹›‸]/g)].map(({ index }) => {
    const lines = strip(markedText.slice(0, index)).split(/\r?\n/);
    return { line: lines.length - 1, character: lines.at(-1)!.length };
  });
  const ranges = positions.flatMap((start, index) => (index % 2 === 0 ? [{ start, end: positions[index + 1] }] : []));
  const lines = strip(markedText).split(/\r?\n/);
  const getTextAt = (range?: SourceRange) =>
    range && lines[range.start.line].slice(range.start.character, range.end.character);
  return { document: new DataDocument(strip(markedText), options), ranges, cursor: positions[0], getTextAt };
}

function select(markedText: string, options: DocumentOptions) {
  const { document, ranges } = openDocument(markedText, options);
  return document.readSelection(ranges);
}

describe('a document', () => {
  it('is data where it holds a table, a list, JSON or a log', () => {
    for (const text of ['a,b\n1,2\n', '1\n2\n', '{"a":[1,2]}', 'x ms=1\nx ms=2\n'])
      assert.equal(new DataDocument(text, PLAIN_TEXT).isData(), true, text);
    assert.equal(new DataDocument('a;b\n1;2', { languageId: 'csv (semicolon)' }).isData(), true);
  });

  it('is not data where it holds code, a notebook cell or prose', () => {
    for (const options of [PYTHON, MARKDOWN, PLAIN_TEXT, { fileName: 'a.ipynb', languageId: 'python' }])
      assert.equal(new DataDocument('x = [1, 2, 3]\n', options).isData(), false);
  });

  it('reads its table once', () => {
    const document = new DataDocument('a\n1\n2\n', CSV);
    assert.equal(document.readTable(), document.readTable());
  });

  it('reads again after a canceled pass', () => {
    const document = new DataDocument('a\n1\n2\n', CSV);
    assert.throws(() => document.readTable(() => assert.fail('cancelled')), /cancelled/);
    assert.deepEqual(getNumbersByName(document.readTable()), { a: [1, 2] });
  });
});

describe('a selection', () => {
  const examples: [string, string, DocumentOptions, object][] = [
    ['of bare numbers in prose', 'I waited ‹3, 5 and 10› minutes on 2 days.', PLAIN_TEXT, { values: [3, 5, 10] }],
    ['of decimal commas in prose', 'Werte ‹1,5 und 2,5› hier', MARKDOWN, { values: [1.5, 2.5] }],
    ['of a sentence that wraps', 'I saw ‹10 cats and 20 dogs,\nthen 35› birds.', MARKDOWN, { values: [10, 20, 35] }],
    ['of lines in a comment', 'x = 1\n# ‹4 5 6›\n', PYTHON, { values: [4, 5, 6] }],
    ['of rows takes the names in the header', 'a,b\n1,2\n‹3,4\n5,6\n›7,8\n', CSV, { a: [3, 5], b: [4, 6] }],
    ['of rows with CRLF', 'a,b\r\n1,2\r\n‹3,4\r\n5,6›\r\n', CSV, { a: [3, 5], b: [4, 6] }],
    ['of rows keeps the decimal separator of the file', 'a;b\nx;1,5\n‹y;1,200\nz;2,400›', CSV, { b: [1.2, 2.4] }],
    ['of rows leaves out a total', 'a,b\nw,1\n‹x,2\ny,3\nTotal,6›', CSV, { b: [2, 3] }],
    ['that cuts rows', 'a,b\n1,‹2\n3,4\n5›,6\n', CSV, { a: [3, 5], b: [2, 4] }],
    ['that cuts cells takes them whole', 'a\n12‹34\n5›678\n9\n', CSV, { a: [1234, 5678] }],
    [
      'that cuts numbers in prose takes them whole',
      'see -1‹2.5, 7, 3›.25e2 here',
      MARKDOWN,
      { values: [-12.5, 7, 325] },
    ],
    ['of a box', 'n,ms\né,‹10›\n😀,‹20›\nc,30\n', CSV, { ms: [10, 20] }],
    ['of a box in code', 'f(1, ‹10›)\nf(2, ‹20›)\nf(3, ‹30›)\n', PYTHON, { values: [10, 20, 30] }],
    ['of several numbers', 'a = ‹1›; b = ‹2›\n\nc = ‹30›\n', PYTHON, { values: [1, 2, 30] }],
    ['along one row is a list', 'k,a,b,c\n‹x,1,2,3›\ny,4,5,6\n', CSV, { values: [1, 2, 3] }],
    ['of a name is its column', 'a,‹b›\n1,2\n3,4\n', CSV, { b: [2, 4] }],
    ['of a list inside a cell', 'a,b\n1,"‹4, 5, 6›"\n2,x\n', CSV, { values: [4, 5, 6] }],
    ['of a second table', 'a,b\n1,2\n3,4\n\n‹c,d\n5,6\n7,8›', CSV, { c: [5, 7], d: [6, 8] }],
    [
      'of rows in a file that is broken elsewhere',
      'a,b\n‹1,2\n3,4›\n"x,5\n',
      CSV,
      { 'column 1': [1, 3], 'column 2': [2, 4] },
    ],
    ['of an array', 'x2 = ‹[1, 2, 3]›\n', PYTHON, { x2: [1, 2, 3] }],
    ['of a statement', '‹x2 = np.array([1, 2, 3], dtype=np.float64)›\ny = [4, 5]', PYTHON, { x2: [1, 2, 3] }],
    ['of part of an array', 'x = [1, ‹2_000,  # 9 late\n  3›, 4]\n', PYTHON, { x: [2000, 3] }],
    ['that takes one bracket', 'x = ‹[1, 2›, 3]\n', PYTHON, { x: [1, 2] }],
    ['of the valid part of an array', 'x = [‹1, 2›, n / 2]\n', PYTHON, { x: [1, 2] }],
    ['of parts of several arrays is one list', 'a = [‹1, 2›]\nb = [9]\nc = [‹3›, 6]', PYTHON, { values: [1, 2, 3] }],
    ['of an element and a bare number', 'a = [‹1›, 2]\nb = ‹9›', PYTHON, { values: [1, 9] }],
    ['of single cells is a list', 'a,b\n‹1›,2\n3,‹4›\n', CSV, { values: [1, 4] }],
    ['of the header and one row', '‹a,b\n1,2›\n3,4\n', CSV, { a: [1], b: [2] }],
    ['of prices in prose', 'From $1,‹200 and $950› up', MARKDOWN, { values: [1200, 950] }],
    ['of rows in Markdown', 'Hi\n\n|a|b|\n|-|-|\n|9|9|\n‹|1|2|\n|3|4|›\n', MARKDOWN, { a: [1, 3], b: [2, 4] }],
    ['of two arrays', '‹x = [1, 2]\ny = [3, 4]›', PYTHON, { x: [1, 2], y: [3, 4] }],
    ['of part of a JSON array', '{"t": [1, ‹2, 3›, 4], "u": [5, 6]}', JSON_FILE, { t: [2, 3] }],
    ['of JSON records', '[{"ms": 1},\n‹{"ms": 2},\n{"ms": 3}›]', JSON_FILE, { ms: [2, 3] }],
    ['of lines of a log', '10:00 ms=1\n‹10:01 ms=2\n10:02 ms=3›', PLAIN_TEXT, { ms: [2, 3] }],
    ['of a table in Markdown', '# 3 runs\n\n‹| a | ms |\n|---|---|\n| x | 1 |\n| y | 2 |›\n', MARKDOWN, { ms: [1, 2] }],
    [
      'of one line among notes',
      'Week 3, room 12\n‹4, 8, 15, 16›\nDue in 2 days\n',
      PLAIN_TEXT,
      { values: [4, 8, 15, 16] },
    ],
  ];
  for (const [title, markedText, options, expected] of examples)
    it(title, () => assert.deepEqual(getNumbersByName(select(markedText, options)), expected));

  it('counts only its own missing and skipped cells', () => {
    const table = select('k,ms\na,oops\nb,1\nb,2\nb,3\nb,4\nb,4\n‹c,5\nd,timeout\ne\nf,›\ng,\n', CSV);
    const { missing, skipped } = table.columns[1].getNumbers();
    assert.deepEqual({ missing, skipped }, { missing: 2, skipped: 1 });
    assert.match(getNotes(table), /"timeout" on line 9\./);
  });

  it('aligns values with their weights', () => {
    const [values, weights] = select('v,w\n1,2\n‹3,\n5,6\n7,8›', CSV).columns;
    assert.deepEqual([...pairColumns(values, weights).values], [5, 7]);
  });

  it('locates its values and skipped cells', () => {
    const { document, ranges, getTextAt } = openDocument(
      '# é\n\n# 😀 ‹1›\n# ‹22›\n# ‹oops›\n\n# ‹333›\n# ‹4›\n',
      PYTHON,
    );
    const table = document.readSelection(ranges);
    const [column] = table.columns;
    assert.deepEqual(
      [0, 1, 2, 3].map((index) => getTextAt(locateValue(column, index))),
      ['1', '22', '333', '4'],
    );
    assert.deepEqual(locateSkippedCells(column, 5).map(getTextAt), ['oops']);
    assert.match(getNotes(table), /"oops" on line 5/);
  });

  it('is refused where it has no numbers, or an expression', () => {
    assertRefuses(() => select('‹hello there›', PLAIN_TEXT), /No numbers/);
    assertRefuses(() => select('day,n\n‹2024-01-05›,1\n2024-01-06,2\n', CSV), /No numbers/);
    assertRefuses(() => select('x‹›', PLAIN_TEXT), /No numbers/);
    assertRefuses(() => select('\nx = [‹1, 1/2, 3›, 4]', PYTHON), /"1\/2" on line 2/);
  });
});

describe('the cursor', () => {
  const at = (markedText: string, options: DocumentOptions) => {
    const { document, cursor, getTextAt } = openDocument(markedText, options);
    const { column, range } = document.readAtCursor(cursor);
    return [column?.name, column && [...column.getNumbers().values], getTextAt(range)];
  };

  it('takes the array that it is in, or the one on its line', () => {
    assert.deepEqual(at('a = [1, 2]; b = [3,‸ 4]', PYTHON), ['b', [3, 4], '[3, 4]']);
    assert.deepEqual(at('a = [1, 2]\n‸b = [3, 4]', PYTHON), ['b', [3, 4], '[3, 4]']);
  });

  it('takes the column that it is in', () => {
    assert.deepEqual(at('a,b\n1,2‸\n3,4', CSV), ['b', [2, 4], undefined]);
    assert.deepEqual(at('‸a,b\n1,2\n3,4', CSV), ['a', [1, 3], undefined]);
    assert.deepEqual(at('k,b\n‸x,2\ny,4', CSV), [undefined, undefined, undefined]);
  });

  it('takes the array that the word there names', () => {
    assert.deepEqual(at('a, ‸b = [1, 2], [3, 4]', PYTHON), ['b', [3, 4], '[3, 4]']);
  });

  it('is refused on a line of code with no array, whatever other lines hold', () => {
    assertRefuses(() => at('a = [1, 2]\nb = f(‸3, 4)', PYTHON), /no array/);
  });

  it('takes a mostly numeric column that cannot be read, so that the caller can say why', () => {
    assert.deepEqual(at('id,ms\n1,‸5\n2,timeout\n3,7', CSV).slice(0, 2), ['ms', [5, 7]]);
  });

  it('takes the table that it is in', () => {
    assert.deepEqual(at('a,b\n1,2\n3,4\n\nc,d\n5,‸6\n7,8', CSV).slice(0, 2), ['d', [6, 8]]);
  });

  it('takes the field whose key it is on', () => {
    assert.deepEqual(at('{"a": [1, 2], "‸b": [3, 4]}', JSON_FILE), ['b', [3, 4], undefined]);
  });

  it('takes the Markdown table that it is in', () => {
    const text = '|a|\n|-|\n|9|\n\nThen:\n\n| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | ‸4 |\n\nDone.';
    assert.deepEqual(at(text, MARKDOWN).slice(0, 2), ['y', [2, 4]]);
  });
});

describe('the arrays of a document', () => {
  const names = (text: string, minCount = 3) =>
    new DataDocument(text, PYTHON).findArrayLiterals(minCount).map(({ column }) => column.name);

  it('have names, values and ranges', () => {
    const { document, getTextAt } = openDocument('s = "é"; waits = [1, 2, 3, 4, 5]\nshort = [1, 2]\n', PYTHON);
    const found = document
      .findArrayLiterals()
      .map(({ column, range }) => [column.name, [...column.getNumbers().values], getTextAt(range)]);
    assert.deepEqual(found, [['waits', [1, 2, 3, 4, 5], '[1, 2, 3, 4, 5]']]);
  });

  it('leave out shapes, colors, indexes, calls, comments and strings', () => {
    const quiet = ['x.reshape((2, 3, 4))', 'shape = (2, 3, 4)', 'bgColor = [255, 0, 9]', 'a[1, 2, 3]', 'f(1, 2, 3)'];
    assert.deepEqual(names([...quiet, '# [1, 2, 3]', 's = "[1, 2, 3]"', 'x = [1, 2, 3]'].join('\n')), ['x']);
  });

  it('leave out those that cannot be read', () => {
    assert.deepEqual(names('a = [1, 2, 3, 1/2]\nb = [1, 2, 3, ...]\nc = [1, 2, 3'), []);
  });
});

describe('the cell at a position', () => {
  const cell = (markedText: string, options: DocumentOptions) => {
    const { document, cursor, getTextAt } = openDocument(markedText, options);
    const found = document.findCell(cursor);
    return found && [found.column.name, found.kind, getTextAt(found.range), found.index];
  };

  it('is a number, a missing cell, a skipped cell or a name', () => {
    assert.deepEqual(cell('k,ms\né,10\n😀,2‸0\n', CSV), ['ms', 'number', '20', 1]);
    assert.deepEqual(cell('k,ms\na,10\nb,N‸A\n', CSV), ['ms', 'missing', 'NA', undefined]);
    assert.deepEqual(cell('ms\n1\n2\n3\nx‸x\n', CSV), ['ms', 'skipped', 'xx', undefined]);
    assert.deepEqual(cell('k,m‸s\na,10\n', CSV), ['ms', 'name', 'ms', undefined]);
  });

  it('is found in JSON and in logs', () => {
    assert.deepEqual(cell('[{"é": 1}, {"é": ‸25}]', JSON_FILE), ['é', 'number', '25', 1]);
    assert.deepEqual(cell('a took=1ms\nb took=‸2s\n', PLAIN_TEXT), ['took', 'number', '2s', 1]);
  });

  it('is text in a text column, and absent in a refused file', () => {
    assert.deepEqual(cell('k,ms\na‸a,10\n', CSV), ['k', 'text', 'aa', undefined]);
    assert.equal(cell('k,ms\na,1‸0\n"b,2\n', CSV), undefined);
  });
});
