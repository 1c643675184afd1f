import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { renderPage } from '../../../src/cli/terminal/page.ts';
import { withProgress } from '../../../src/cli/terminal/progress.ts';
import { describeRefusal } from '../../../src/cli/terminal/refusal.ts';
import { escapeControlCharacters } from '../../../src/cli/terminal/text.ts';
import { Refusal } from '../../../src/common/refusal.ts';

const lines = async (header: string[], rows: string[][], width = 80) =>
  (await renderPage([{ header, rows }], { width, hasStyles: false })).trimEnd().split('\n');

describe('A table on a terminal', () => {
  it('sets words to the left, and lines numbers up at their points', async () => {
    const rows = [
      ['a', '1.25', 'yes'],
      ['bcd', '-100', 'maybe'],
      ['e', '1,000', 'no'],
    ];
    assert.deepEqual(await lines(['name', 'x', 'sure'], rows), [
      'name      x     sure',
      'a         1.25  yes',
      'bcd    -100     maybe',
      'e     1,000     no',
    ]);
  });

  it('counts two cells for a wide character, and none for a combining mark', async () => {
    const rows = [
      ['遅延', '1'],
      ['e\u0301', '2'],
      ['🙂', '3'],
    ];
    assert.deepEqual(await lines(['of', 'n'], rows), ['of    n', '遅延  1', 'e\u0301     2', '🙂    3']);
  });

  it('breaks into bands that fit, each with the first column', async () => {
    assert.deepEqual(await lines(['k', 'aaa', 'bbb', 'ccc'], [['x', '1', '2', '3']], 11), [
      ...['k  aaa  bbb', 'x    1    2', ''],
      ...['k  ccc', 'x    3'],
    ]);
  });
});

describe('A sentence on a terminal', () => {
  it('wraps between words, and keeps a long word whole', async () => {
    const page = await renderPage([['one two three incomprehensible to']], { width: 7, hasStyles: false, wraps: true });
    assert.equal(page, 'one two\nthree\nincomprehensible\nto\n');
  });
});

describe('Printable text', () => {
  it('spells out escapes, line breaks and marks that reorder text', () => {
    assert.equal(escapeControlCharacters('a\x1b[2J\n\x9b\u202eé'), 'a\\u001b[2J\\u000a\\u009b\\u202eé');
  });

  it('leaves the meaning of JSON as it was', () => {
    const texts = fc.array(fc.oneof(fc.nat(0xff), fc.integer({ min: 0x2000, max: 0x2070 })));
    const roundTrip = fc.property(texts, (codes) => {
      const text = String.fromCharCode(...codes);
      assert.equal(JSON.parse(escapeControlCharacters(JSON.stringify(text))), text);
    });
    return fc.assert(roundTrip, { seed: 1 });
  });
});

describe("A formula's fault", () => {
  const pointed = async (text: string, start: number, end: number) =>
    (await describeRefusal(new Refusal('call', 'invalid-formula', 'Wrong.', { place: { text, start, end } })))
      .trimEnd()
      .split('\n');

  it('has carets under it, past wide characters and tabs', async () => {
    assert.deepEqual(await pointed('幅\t+ foo', 4, 7), ['minrisk: Wrong.', '  幅 + foo', '       ^^^']);
  });

  it('has one caret after the end, where something is missing', async () => {
    assert.deepEqual((await pointed('(h', 2, 2)).slice(1), ['  (h', '    ^']);
  });

  it('is shown with only its surroundings in a long formula', async () => {
    const [, formula, carets] = await pointed(`${'h+'.repeat(300)}?${'+h'.repeat(300)}`, 600, 601);
    assert.ok(formula.length < 80);
    assert.equal(formula.indexOf('?'), carets.indexOf('^'));
  });
});

describe('Progress', () => {
  const term = process.env.TERM;
  before(() => (process.env.TERM = 'xterm'));
  after(() => (term === undefined ? delete process.env.TERM : (process.env.TERM = term)));

  async function shown(isTTY: boolean, milliseconds: number, end = () => {}): Promise<string> {
    let [text, clock] = ['', 0];
    const job = (progress) => {
      clock += milliseconds;
      progress(0.5);
      end();
    };
    await withProgress('Reading', job, { isTTY, write: (more) => (text += more) }, () => clock).catch(() => {});
    return text;
  }

  const drawnAndErased = `\r\x1b[KReading ${'█'.repeat(12)}${'░'.repeat(12)} 50% \r\x1b[K`;

  it('is drawn for long work on a terminal, and erased at its end', async () => {
    assert.equal(await shown(true, 1000), drawnAndErased);
  });

  it('is erased when the work fails', async () => {
    assert.equal(await shown(true, 1000, () => assert.fail()), drawnAndErased);
  });

  it('is silent for short work, and in a pipe', async () => {
    assert.deepEqual([await shown(true, 10), await shown(false, 1000)], ['', '']);
  });
});
