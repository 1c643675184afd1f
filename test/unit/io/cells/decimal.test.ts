import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { readBytes } from '../../../../src/io/read.ts';
import { chunkSizes, createChunkedSource } from '../support.ts';

const digits = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength, maxLength });
const double = fc.double({ noNaN: true, noDefaultInfinity: true });
const exponent = fc.oneof(
  fc.constant(''),
  fc.integer({ min: -340, max: 280 }).map((power) => `e${power}`),
);

/** Exactly between two doubles, or one digit to either side, where rounding is hardest. */
const nearTie = fc
  .tuple(fc.bigInt(2n ** 52n, 2n ** 53n - 1n), fc.integer({ min: 1, max: 12 }), fc.bigInt(-1n, 1n))
  .map(([mantissa, halvings, nudge]) => `${(2n * mantissa + 1n) * 5n ** BigInt(halvings) + nudge}e-${halvings}`);

const numberText = fc
  .oneof(
    double.map(String),
    double.map((value) => value.toPrecision(17)),
    fc
      .tuple(fc.constantFrom('', '-', '+'), digits(0, 20), digits(1, 25), exponent)
      .map(([sign, whole, fraction, power]) => `${sign}${whole}.${fraction}${power}`),
    digits(1, 30),
    nearTie,
  )
  .filter((text) => Number.isFinite(Number(text)));

function assertAgrees(write: (texts: string[]) => string, decimal: string) {
  const property = fc.property(
    fc.array(numberText, { minLength: 1, maxLength: 60, size: 'max' }),
    chunkSizes,
    (texts, sizes) => {
      const { columns } = readBytes(createChunkedSource(write(texts), sizes), { decimal });
      assert.deepEqual([...columns.at(-1)!.getNumbers().values], texts.map(Number));
    },
  );
  return fc.assert(property, { seed: 53, numRuns: 150 });
}

describe('the number reader agrees with Number() to the last bit, wherever chunks end', () => {
  it('in a table', () => assertAgrees((texts) => `name,a\n${texts.map((text) => `x,${text}\n`).join('')}`, '.'));

  it('in quotes, with decimal commas', () =>
    assertAgrees((texts) => `name;a\n${texts.map((text) => `x;"${text.replace('.', ',')}"\n`).join('')}`, ','));

  it('in a log', () => assertAgrees((texts) => texts.map((text) => `INFO a=${text}\n`).join(''), '.'));

  it('in an array', () => assertAgrees((texts) => `a = [${texts.join(', ')}]`, '.'));
});
