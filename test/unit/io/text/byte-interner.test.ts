import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { ByteInterner } from '../../../../src/io/text/byte-interner.ts';

describe('ByteInterner', () => {
  it('numbers distinct texts in order of appearance, at any offset and length', () => {
    // Few characters give many repeats, and NUL equals the padding of a last word.
    const text = fc.string({ unit: fc.constantFrom('a', 'b', '\0', 'é'), maxLength: 9 });
    const property = fc.property(fc.array(fc.tuple(text, text), { maxLength: 400, size: 'max' }), (pairs) => {
      const interner = new ByteInterner();
      const distinctTexts = [...new Set(pairs.map(([, text]) => text))];
      for (const [prefix, text] of pairs) {
        const bytes = Buffer.from(prefix + text);
        assert.equal(interner.intern(bytes, Buffer.byteLength(prefix), bytes.length), distinctTexts.indexOf(text));
      }
      assert.deepEqual(interner.decodeAll(), distinctTexts);
    });
    return fc.assert(property, { seed: 17, numRuns: 40 });
  });
});
