import assert from 'node:assert/strict';
import { COMMON_ENCODINGS, getEncodingLabel } from '../../../src/extension/encodings.ts';

describe('getEncodingLabel', () => {
  const samples = {
    windows1252: ['80', '€'],
    iso885915: ['a4', '€'],
    iso88592: ['b3', 'ł'],
    koi8r: ['d1', 'я'],
    cp866: ['ef', 'я'],
    macroman: ['8e', 'é'],
    shiftjis: ['82a0', 'あ'],
    euckr: ['b0a1', '가'],
    cp950: ['a440', '一'],
    utf16be: ['20ac', '€'],
  };
  for (const [identifier, [hex, expected]] of Object.entries(samples)) {
    it(`decodes ${identifier}`, () => {
      assert.equal(new TextDecoder(getEncodingLabel(identifier)).decode(Buffer.from(hex, 'hex')), expected);
    });
  }

  it('has no label for a DOS code page', () => assert.equal(getEncodingLabel('cp437'), undefined));

  it('offers only canonical WHATWG names in the picker', () => {
    for (const label of Object.keys(COMMON_ENCODINGS)) assert.equal(new TextDecoder(label).encoding, label);
  });
});
