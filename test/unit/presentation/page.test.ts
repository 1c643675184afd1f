import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import { renderCsv, renderMarkdown } from '../../../src/presentation/page.ts';

describe('renderMarkdown', () => {
  it('right-aligns numbers, and keeps markup in cells as text', () => {
    const markdown = renderMarkdown([{ header: ['key', 'n'], rows: [['a|b\n<img> [x](y) @me', '1,200']] }]);
    assert.equal(markdown, '| key | n |\n| --- | ---: |\n| a\\|b \\<img\\> \\[x\\](y) \\@me | 1,200 |\n');
  });

  it('keeps a line from becoming a list or a heading', () => {
    assert.equal(renderMarkdown([['- a', '1. b', '# c']]), '\\- a  \n1\\. b  \n\\# c\n');
  });
});

describe('renderCsv', () => {
  it('round-trips text and full-precision numbers', () => {
    assert.deepEqual(parse(renderCsv([['a, "b"', 0.1 + 0.2, null, '-5']])), [
      ['a, "b"', '0.30000000000000004', '', '-5'],
    ]);
  });

  it('lets no cell start like a spreadsheet formula', () => {
    assert.deepEqual(parse(renderCsv([['=1+1', ' @sum', 'a;+b', '-x']])), [["'=1+1", " '@sum", "a;'+b", "'-x"]]);
  });
});
