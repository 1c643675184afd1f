import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { findByFingerprint, computeFingerprint } from '../../../src/worker/fingerprint.ts';

/** The offsets of the pieces of `before` in `current`. */
async function findStarts(current: string, before: string, ...pieces: string[]) {
  const spans = pieces.map((piece) => ({ start: before.indexOf(piece), end: before.indexOf(piece) + piece.length }));
  const found = await findByFingerprint(current, { spans, fingerprint: await computeFingerprint(before, spans) });
  return found?.map(({ start }) => start);
}

describe('findByFingerprint', () => {
  it('prefers the stored offsets to another occurrence', async () => {
    assert.deepEqual(await findStarts('a 1 2 b 1 2', 'a 1 2 b', '1 2'), [2]);
  });

  it('follows every span of a box when lines were added above', async () => {
    assert.deepEqual(await findStarts('new\na 10\nb 20', 'a 10\nb 20', '10', '20'), [6, 11]);
  });

  it('finds nothing where other numbers are at the stored offsets', async () => {
    assert.equal(await findStarts('a 7 8 b', 'a 1 2 b', '1 2'), undefined);
  });

  it('finds nothing where the digits have become part of longer numbers', async () => {
    assert.equal(await findStarts('a 1 25', 'a 1 2 ', '1 2'), undefined);
    assert.equal(await findStarts('a-1 2 ', 'a 1 2 ', '1 2'), undefined);
  });

  it('finds nothing where there are two other occurrences', async () => {
    assert.equal(await findStarts('xx 1 2 y 1 2', 'a 1 2 b', '1 2'), undefined);
  });

  it('terminates on a large text that repeats itself', async () => {
    const row = '0\n'.repeat(500_000);
    assert.equal(await findStarts(`${row}${row}`, `${row}1`, `${row}1`), undefined);
  });
});

describe('computeFingerprint', () => {
  it('is the SHA-256 of the spans with their neighbors, as 0.1.0 stored it', async () => {
    const spans = [
      { start: 2, end: 5 },
      { start: 8, end: 9 },
    ];
    const digest = createHash('sha256').update(' 1é2 -3 ').digest('base64');
    assert.deepEqual(await computeFingerprint('a 1é2, -3', spans), { head: '1é2', digest });
  });
});
