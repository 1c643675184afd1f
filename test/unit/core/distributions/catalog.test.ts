import assert from 'node:assert/strict';
import { DISTRIBUTION_CATALOG } from '../../../../src/core/distributions/catalog.ts';
import { parseDistribution } from '../../../../src/core/distributions/parse.ts';
import { Sample } from '../../../../src/core/sample/sample.ts';
import { createSampler } from '../../../../src/core/simulation/random.ts';
import { assertNear } from './near.ts';

// From SciPy: the mean, the variance, the 1%, 50% and 90% quantiles, and a value with its density.
// prettier-ignore
const REFERENCE_VALUES = {
  'normal(mean=3, sd=2)': [3, 4, [-1.6526957480816815, 3, 5.563103131089201], 3, 0.19947114020071635],
  'uniform(min=-2, max=8)': [3, 25 / 3, [-1.9, 3, 7], 3, 0.1],
  'exponential(rate=2)': [0.5, 0.25, [0.005025167926750721, 0.34657359027997264, 1.151292546497023], 3, 0.004957504353332717],
  'lognormal(mu=1, sigma=0.5)': [3.080216848918031, 2.694758124344946, [0.8494434259057597, Math.E, 5.159170355622591], 3, 0.26083887270192596],
  'gamma(shape=2.5, rate=4)': [0.625, 0.15625, [0.06928725959103466, 0.5439325238869408, 1.1545446124726404], 3, 0.0007685318629122858],
  'beta(a=2, b=5)': [2 / 7, 0.025510204081632654, [0.026763191142755053, 0.26444998329566005, 0.5103163065514917], 0.25, 2.373046875],
  'student_t(df=5)': [0, 5 / 3, [-3.364929998907218, 0, 1.4758840488244815], 3, 0.01729257880022295],
  'pareto(shape=3, scale=2)': [3, 3, [2.0067114596959716, 2.5198420997897464, 4.308869380063768], 3, 8 / 27],
  'binomial(n=10, p=0.3)': [3, 2.1, [0, 3, 5], 3, 0.266827932],
  'poisson(mean=4.5)': [4.5, 4.5, [0, 4, 7], 3, 0.168717884924555],
};

for (const [text, [mean, variance, quantiles, y, density]] of Object.entries(REFERENCE_VALUES)) {
  describe(text, () => {
    const distribution = parseDistribution(text);

    it('has SciPy’s mean, variance, quantiles and density', () => {
      assertNear(distribution.getMean(), mean);
      assertNear(distribution.getVariance(), variance);
      [0.01, 0.5, 0.9].forEach((p, i) => assertNear(distribution.getQuantile(p).low, quantiles[i], 1e-12));
      assertNear(distribution.computeDensity(y), density);
    });

    it('gives R(h) = variance + (mean − h)² for squared loss', () => {
      assertNear(
        distribution.computeExpectation((y) => (y - 7) ** 2),
        variance + (mean - 7) ** 2,
      );
    });

    it('draws values with that mean and those quantiles', () => {
      const size = 20_000;
      const drawn = new Sample(createSampler(distribution, 3)(new Float64Array(size)));
      assert.ok(Math.abs(drawn.getMean() - mean) < 4 * Math.sqrt(variance / size));
      [0.01, 0.5, 0.9].forEach((p, i) => {
        const margin = 4 * Math.sqrt((p * (1 - p)) / size);
        assert.ok(drawn.computeFractionBelow(quantiles[i]) < p + margin && drawn.computeCdf(quantiles[i]) > p - margin);
      });
    });
  });
}

describe('distributions', () => {
  it('all have reference values, and accept their example parameters', () => {
    const names = DISTRIBUTION_CATALOG.map(({ name, parameters }) => {
      return parseDistribution(`${name}(${parameters.map(({ name, example }) => `${name}=${example}`)})`).name;
    });
    assert.deepEqual(
      names,
      Object.keys(REFERENCE_VALUES).map((text) => text.split('(')[0]),
    );
  });

  it('keep the precision of extreme quantiles', () => {
    assertNear(parseDistribution('gamma(shape=0.1, rate=1)').getQuantile(0.05).low, 5.930711291414248e-14);
    assertNear(parseDistribution('student_t(df=2.1)').getQuantile(1e-12).low, -384396.00231980626);
    assertNear(parseDistribution('beta(a=0.1, b=0.1)').getQuantile(0.3).low, 0.005214870253734283);
    assertNear(parseDistribution('beta(a=2, b=1e8)').getQuantile(0.9).low, 3.889720074769215e-8, 1e-12);
  });

  it('give a quantile as an interval where a discrete distribution function equals p', () => {
    assert.deepEqual(parseDistribution('binomial(n=5, p=0.5)').getQuantile(0.5), { low: 2, high: 3 });
  });

  it('give both modes where two probabilities tie, and none for continuous values', () => {
    const getModes = (text) => Array.from(parseDistribution(text).getModes().values);
    assert.deepEqual(getModes('poisson(mean=3)'), [2, 3]);
    assert.deepEqual(getModes('binomial(n=24, p=0.28)'), [6, 7]);
    assert.deepEqual(getModes('binomial(n=4, p=1)'), [4]);
    assert.deepEqual(getModes('binomial(n=4, p=0)'), [0]);
    assert.deepEqual(getModes('normal(mean=0, sd=1)'), []);
  });

  it('keep the whole support where probabilities underflow', () => {
    assert.deepEqual(parseDistribution('binomial(n=5000, p=0.5)').support, { low: 0, high: 5000 });
  });

  it('have a finite density at an end where the formula does', () => {
    assertNear(parseDistribution('exponential(rate=2)').computeDensity(0), 2);
    assertNear(parseDistribution('uniform(min=1, max=5)').computeDensity(5), 0.25);
    assert.equal(parseDistribution('poisson(mean=2)').computeDensity(1.5), 0);
  });

  for (const [text, message] of [
    ['normal(mean=0, sd=-1)', /sd of normal must be greater than 0; got -1/],
    ['normal(mean=0)', /normal needs sd/],
    ['normal(mean=0, sigma=1)', /no parameter "sigma"/],
    ['normal(mean=1e15, sd=1)', /too narrow/],
    ['uniform(min=2, max=2)', /min of uniform must be less than its max/],
    ['binomial(n=2.5, p=0.5)', /n of binomial must be an integer/],
    ['binomial(n=2, p=1.5)', /p of binomial must be from 0 to 1/],
    ['poisson(mean=1e10)', /mean of poisson is limited/],
    ['lognormal(mu=0, sigma=30)', /sigma=30.*too large/],
    ['poison(mean=2)', /Did you mean poisson\?/],
    ['3 + 4', /Choose from normal, uniform/],
  ]) {
    it(`refuse ${text} with a message that names the cause`, () => {
      assert.throws(() => parseDistribution(text), { name: 'Refusal', blame: 'call', message });
    });
  }
});
