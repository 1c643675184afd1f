import assert from 'node:assert/strict';
import { fsum } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { resolveLoss } from '../../../../src/core/resolve-loss.ts';
import type { RedescendingShape } from '../../../../src/core/loss.ts';
import { Risk } from '../../../../src/core/risk.ts';
import { Sample } from '../../../../src/core/sample/sample.ts';
import { RhoRisk } from '../../../../src/core/solvers/rho-risk.ts';

const drawNormal = randomNormal.source(randomLcg(0.17))();
const generate = (draw: (index: number) => number) => Float64Array.from({ length: 20_000 }, (_, index) => draw(index));

const SAMPLES = {
  'normal values': new Sample(generate(() => drawNormal())),
  'weighted values': new Sample(
    generate(() => drawNormal()),
    generate(() => Math.exp(3 * drawNormal())),
  ),
  'values at a large offset': new Sample(generate(() => 1.7e12 + drawNormal())),
  'one value apart from a tight cluster': new Sample(generate((index) => (index > 0 ? 1e-9 * drawNormal() : 1))),
};

describe('the ucsd risk from Taylor series', () => {
  for (const [name, sample] of Object.entries(SAMPLES)) {
    it(`equals the sum over ${name}, as its derivative does`, () => {
      const { values, weights, totalWeight } = sample;
      for (const sigma of [0.2, 1, 30, 1e6]) {
        const loss = resolveLoss(`ucsd(${sigma})`, sample);
        const rhoRisk = new RhoRisk(sample, loss.shape as RedescendingShape);
        for (const h of [0, 0.3, -2].map((offset) => values[1] + offset)) {
          const computeMean = (f: (u: number) => number) =>
            fsum(values, (y, index) => (weights?.[index] ?? 1) * f((h - y) / sigma)) / totalWeight;
          const expected = computeMean((u) => -Math.expm1(-u * u));
          for (const actual of [new Risk(loss, sample).evaluate(h), rhoRisk.evaluate(h)])
            assert.ok(Math.abs(actual - expected) <= 2e-14 * expected, `σ = ${sigma}: ${actual} is not ${expected}`);
          // fsum keeps at most 32 partial sums, too few for terms down to 1e-300.
          const getSlope = (u: number) => (Math.abs(u) < 10 ? 2 * u * Math.exp(-u * u) : 0);
          const error = Math.abs(rhoRisk.evaluateDerivative(h) - computeMean(getSlope));
          const tolerance = 1e-13 * computeMean((u) => Math.abs(getSlope(u))) + 1e-17;
          assert.ok(error <= tolerance, `σ = ${sigma}: the derivative is off by ${error}`);
        }
      }
    });
  }
});
