import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { formatCount } from '../../../src/common/messages.ts';
import { formatNumber, formatRisk } from '../../../src/presentation/format.ts';
import { toJson } from '../../../src/presentation/json.ts';
import { holds } from '../core/support.ts';

describe('formatting a number', () => {
  for (const [value, spread, expected] of [
    [29.0625, 29.9, '29.06'],
    [894.43359375, undefined, '894.4'],
    [17.5, 29.9, '17.5'],
    [3000000002, 0.8, '3000000002'],
    [3000000002.254, 0.8, '3000000002.254'],
    [110636.47, 40000, '110636'],
    [4e-8, 2e-8, '4e-8'],
    [0.00012344, undefined, '0.0001234'],
    [12345678901.5, undefined, '1.235e10'],
    [9999.96, undefined, '10000'],
    [1.23456789, 0, '1.23456789'],
    [1.7976931348623157e308, undefined, '1.7976931348623157e308'],
    [-0, undefined, '0'],
    [-Infinity, undefined, '-∞'],
    [NaN, undefined, 'undefined'],
  ]) {
    it(`shows ${value} at a spread of ${spread} as ${expected}`, () =>
      assert.equal(formatNumber(value, spread), expected));
  }

  it('is right to four digits, and to a hundredth of the spread', () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
    holds(
      fc.property(finite, fc.integer({ min: -18, max: 3 }), (value, exponent) => {
        const spread = Math.abs(value) * 10 ** exponent;
        const error = Math.abs(Number(formatNumber(value, spread)) - value);
        assert.ok(error <= 5.1e-4 * Math.abs(value) && error <= Math.max(spread / 100, Number.MIN_VALUE * 1e18));
      }),
      1000,
    );
  });

  it('groups counts by thousands', () =>
    assert.deepEqual([999, 1000, 1234567].map(formatCount), ['999', '1,000', '1,234,567']));

  it('spells infinities in JSON', () =>
    assert.deepEqual(JSON.parse(toJson([Infinity, -Infinity, 0.1])), ['Infinity', '-Infinity', 0.1]));
});

describe('formatRisk', () => {
  it('keeps a risk that is just short of 1 apart from 1', () => {
    assert.deepEqual([0.99997, 0.9999991, 0.663012, 1, null].map(formatRisk), [
      '0.99997',
      '0.9999991',
      '0.663',
      '1',
      'undefined',
    ]);
  });
});
