import assert from 'node:assert/strict';
import { memoize } from '../../../src/common/memoize.ts';

describe('memoize', () => {
  it('evicts the least recently used result at its capacity', () => {
    const calls: string[] = [];
    const cached = memoize((key: string) => calls.push(key), { capacity: 2 });
    for (const key of 'abacab') cached(key);
    assert.deepEqual(calls, ['a', 'b', 'c', 'b']);
  });

  it('distinguishes NaN from both infinities', () => {
    const cached = memoize((value: number) => value);
    assert.deepEqual(
      [NaN, Infinity, -Infinity].map((value) => cached(value)),
      [NaN, Infinity, -Infinity],
    );
  });

  it('computes again after an exception, and caches undefined', () => {
    let callCount = 0;
    const cached = memoize(() => (++callCount === 1 ? assert.fail('cancelled') : undefined));
    assert.throws(cached, /cancelled/);
    cached();
    cached();
    assert.equal(callCount, 2);
  });
});
