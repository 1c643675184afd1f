import assert from 'node:assert/strict';

/** Asserts a relative error of at most `tolerance`, or equality if `expected` is 0, infinite or NaN. */
export function assertNear(actual, expected, tolerance = 1e-9) {
  const isNear = actual === expected || Object.is(actual, expected) || Math.abs(actual / expected - 1) <= tolerance;
  assert.ok(isNear, `${actual} is not near ${expected}`);
}
