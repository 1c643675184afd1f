import assert from 'node:assert/strict';
import manifest from '../../../package.json' with { type: 'json' };
import type { Uri } from 'vscode';
import { DATA_EXTENSIONS, hasNumberSequence, mayBeData, maySelectNumbers } from '../../../src/extension/candidates.ts';

describe('the prefilters', () => {
  const isCandidate = (languageId: string, path: string) => mayBeData({ languageId, uri: { path } as Uri });

  it("includes Rainbow CSV's languages under any file name", () => {
    for (const id of ['csv', 'tsv', 'csv (semicolon)', 'csv (pipe)', 'csv (whitespace)', 'dynamic csv']) {
      assert.ok(isCandidate(id, '/export'), id);
    }
  });

  it('includes a data file in any language, and no source file', () => {
    assert.ok(isCandidate('ini', '/DATA.CSV'));
    assert.ok(!isCandidate('python', '/csv.py'));
  });

  for (const array of [
    '{1.5f, -2e-3f, 3_000, 0x1F, .5}',
    '[1, # first\n 2, // second\n 3, /* third */ 4, 5]',
    '[1, None, 2, np.nan, 3, NA, 4, null, 5]',
    '[np.float64(1.0), np.float64(2.0), np.float64(3.0), np.float64(4.0), np.float64(5.0)]',
    '[Decimal("1.5"), Decimal("2"), Decimal("3"), float("nan"), Decimal("4"), Double.NaN, 5]',
    'c(a = 1, b = 2, c = 3, d = 4, e = 5)',
    '[1 NaN 2 3 4 5]',
    '#samples = [1, 2, 3, 4, 5]',
  ]) {
    it(`includes ${JSON.stringify(array)}`, () => assert.ok(hasNumberSequence(array, 5)));
  }

  it('excludes code whose numbers are scattered, short or parts of names', () => {
    assert.ok(!hasNumberSequence('a = f(1, 2)\nb = [3, 224, 224]\nc = [x1, x2, x3, x4, x5]', 5));
  });

  it('includes selected rows of a Markdown table, and no selected code with one number', () => {
    assert.ok(maySelectNumbers('| name | ms |\n| --- | --- |\n| a | 10 |\n| b | 20 |'));
    assert.ok(!maySelectNumbers('def area(r):\n    return pi * r ** 2'));
  });

  it('lists the same file extensions as the menus', () => {
    const { 'explorer/context': explorerItems, 'editor/title/context': tabItems } = manifest.contributes.menus;
    for (const { when } of [...explorerItems, ...tabItems])
      assert.ok(when.includes(`(${DATA_EXTENSIONS.join('|')})`), when);
  });
});
