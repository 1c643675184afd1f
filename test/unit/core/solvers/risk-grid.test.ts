import assert from 'node:assert/strict';
import { resolveLoss } from '../../../../src/core/resolve-loss.ts';
import { Sample } from '../../../../src/core/sample/sample.ts';
import { RhoRisk } from '../../../../src/core/solvers/rho-risk.ts';
import { RiskGrid } from '../../../../src/core/solvers/risk-grid.ts';
import { range, seeded } from '../support.ts';

const kernels = { ucsd: (u) => Math.exp(-u * u), tukey: (u) => Math.max(1 - u * u, 0) ** 3 };

describe('a risk grid', () => {
  for (const [name, kernel] of Object.entries(kernels)) {
    it(`bounds the risk of ${name} from below, and closely`, () => {
      const { uniform } = seeded(11);
      for (const density of [1, 4, 30]) {
        const values = Float64Array.from(range(400 * density, () => 400 * uniform()));
        const weights = values.map(() => 0.5 + uniform());
        const sample = new Sample(values, weights);
        const grid = RiskGrid.create(new RhoRisk(sample, resolveLoss(`${name}(1)`, sample).shape), {
          low: -1,
          high: 60,
        });
        let [exactSum, boundSum] = [0, 0];
        for (const h of range(500, (step) => -1 + (61 * step) / 499)) {
          const exact =
            values.reduce((total, y, index) => total + weights[index] * kernel(y - h), 0) / sample.totalWeight;
          const bound = 1 - grid.getLowerBound({ low: h, high: h });
          assert.ok(bound >= exact, `${bound} is below ${exact} at ${h}`);
          [exactSum, boundSum] = [exactSum + exact, boundSum + bound];
        }
        assert.ok(boundSum < exactSum * (1 + 0.3 / density));
      }
    });
  }
});
