import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { resolveLoss } from '../../../src/core/resolve-loss.ts';
import { Risk } from '../../../src/core/risk.ts';
import { Sample } from '../../../src/core/sample/sample.ts';

export const sample = (values, weights?) =>
  new Sample(Float64Array.from(values), weights && Float64Array.from(weights));

export function createRisk(loss, values?, weights?) {
  const population = values && sample(values, weights);
  return new Risk(resolveLoss(loss, population), population);
}

export const computeMinimum = (loss, values?, weights?) => createRisk(loss, values, weights).minimize();

export function assertNear(actual, expected, relative = 1e-12, absolute = 0) {
  const isNear = actual === expected || Math.abs(actual - expected) <= relative * Math.abs(expected) + absolute;
  assert.ok(isNear, `${actual} is not near ${expected}`);
}

export const holds = (property, numRuns = 60) => fc.assert(property, { seed: 20270104, numRuns });

/** Lehmer's generator, and normal values from it. */
export function seeded(seed) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

export const range = (count, f = (index) => index) => Array.from({ length: count }, (_, index) => f(index));

/** The mean by pairwise summation, as a reference. */
export function plainMean(terms) {
  const halves = (list) =>
    list.length <= 8
      ? list.reduce((a, b) => a + b, 0)
      : halves(list.slice(0, list.length >> 1)) + halves(list.slice(list.length >> 1));
  return halves(terms) / terms.length;
}

export const refusal = (pattern, blame?) => (error) => {
  assert.equal(error.name, 'Refusal', error.stack);
  assert.match(error.message, pattern);
  if (blame) assert.equal(error.blame, blame);
  return true;
};
