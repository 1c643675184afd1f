import assert from 'node:assert/strict';
import { parseDistribution } from '../../../../src/core/distributions/parse.ts';
import { resolveLoss } from '../../../../src/core/resolve-loss.ts';
import { Risk } from '../../../../src/core/risk.ts';
import { assertNear } from '../support.ts';

function minimizeOver(text, loss) {
  const distribution = parseDistribution(text);
  return new Risk(resolveLoss(loss, distribution), distribution).minimize();
}

describe('the minimum over a continuous distribution', () => {
  for (const [distribution, loss, guarantee, low, high = low] of [
    ['student_t(df=0.5)', 'cauchy(c=1)', 'certified', 0],
    ['uniform(min=0, max=60)', 'ucsd(sigma=1)', 'certified', 30],
    ['uniform(min=0, max=60)', 'tukey(c=5)', 'certified', 5, 55],
    ['uniform(min=0, max=60)', 'tukey(c=40)', 'certified', 30],
    // A narrow loss finds the peak of the density.
    ['gamma(shape=3, rate=1)', 'tukey(c=1e-4)', 'certified', 2],
    ['lognormal(mu=0, sigma=1)', 'ucsd(sigma=1e-4)', 'certified', Math.exp(-1)],
    ['gamma(shape=1e9, rate=1)', 'ucsd(sigma=1e-4)', 'certified', 1e9 - 1],
    ['normal(mean=3, sd=2)', 'min((y - h)^2, 4)', 'searched', 3],
    ['student_t(df=2)', 'min((y - h)^2, 1.44)', 'searched', 0],
    ['exponential(rate=2)', '|y - h| > 0.41 ? 1 : 0', 'searched', 0.41],
    ['uniform(min=0, max=60)', '|y - h| > 22 ? 1 : 0', 'searched', 22, 38],
  ]) {
    it(`is the only local minimum of ${loss} on ${distribution}`, () => {
      const minimum = minimizeOver(distribution, loss);
      assert.deepEqual([minimum.guarantee, minimum.minimizerCount, minimum.localMinima], [guarantee, 1, []]);
      assertNear(minimum.minimizers[0].low, low, 1e-7);
      assertNear(minimum.minimizers[0].high, high, 1e-7);
    });
  }

  it('does not take rounding far out in a tail for a pole', () => {
    const [typed, named] = ['-exp(-(y - h)^2)', 'ucsd(sigma=1)'].map((loss) => minimizeOver('lognormal(0, 5)', loss));
    assertNear(typed.risk + 1, named.risk, 1e-9);
  });

  it('is only searched where no theorem rules out a second local minimum', () => {
    const { guarantee, minimizerCount } = minimizeOver('beta(a=0.5, b=0.5)', 'ucsd(sigma=0.05)');
    assert.deepEqual([guarantee, minimizerCount], ['searched', 2]);
    assert.equal(minimizeOver('lognormal(mu=0, sigma=1)', 'cauchy(c=1)').guarantee, 'searched');
  });
});
