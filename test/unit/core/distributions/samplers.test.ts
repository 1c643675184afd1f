import assert from 'node:assert/strict';
import { parseDistribution } from '../../../../src/core/distributions/parse.ts';
import { createSeededRandom } from '../../../../src/core/simulation/random.ts';
import { assertNear } from './near.ts';

const SAMPLE_SIZE = 4000;

const draw = (text, size = SAMPLE_SIZE, seed = 5) => {
  const sampler = parseDistribution(text).createSampler(createSeededRandom(seed));
  return Array.from({ length: size }, () => sampler());
};

describe('createSampler', () => {
  // Pairs of x and P(Y ≤ x), from mpmath and SciPy.
  // prettier-ignore
  const cases = {
    'beta(0.001, 0.001)': [[1e-300, 0.2506], [1e-100, 0.3972], [0.5, 0.5], [0.999999, 0.5069]],
    'beta(0.001, 0.003)': [[1e-300, 0.3759], [0.5, 0.75]],
    'beta(0.003, 0.001)': [[1e-300, 0.03147], [0.5, 0.25]],
    'beta(0.001, 1e12)': [[1e-300, 0.5155], [1e-50, 0.9167]],
    'beta(1e12, 1e12)': [[0.4999996, 0.1289], [0.5000002, 0.7142]],
    'gamma(0.001, 1e-150)': [[1e-300, 0.355], [1e-200, 0.4469], [1, 0.7084]],
    'gamma(0.001, 1e150)': [[1e-300, 0.7084], [1e-200, 0.8918]],
    'gamma(1e12, 1)': [[999998000000, 0.02275], [1000001000000, 0.8413]],
    'exponential(1e150)': [[1e-151, 0.09516], [2e-150, 0.8647]],
    'student_t(0.01)': [[-1e170, 0.009682], [-1, 0.4853], [1e50, 0.8465], [1e200, 0.9951]],
    'student_t(1e12)': [[-2, 0.02275], [1, 0.8413]],
    'pareto(0.01, 1e-150)': [[1e-100, 0.6838], [1, 0.9684]],
    'pareto(1e9, 1)': [[1.000000001, 0.6321]],
    'lognormal(-300, 18)': [[1e-140, 0.1071], [1e-120, 0.9059]],
    'normal(0, 1e-150)': [[-1e-150, 0.1587], [2e-150, 0.9772]],
    'uniform(-1e150, 1e150)': [[-5e149, 0.25], [9e149, 0.95]],
    'binomial(1e9, 1e-9)': [[0, 0.3679], [2, 0.9197]],
    'poisson(1e9)': [[999970000, 0.1714], [1000050000, 0.9431]],
  };
  for (const [text, points] of Object.entries(cases)) {
    it(`matches the distribution function of ${text} within four standard errors`, () => {
      const values = draw(text);
      assert.ok(!values.some(Number.isNaN));
      for (const [x, probability] of points) {
        const fraction = values.filter((value) => value <= x).length / SAMPLE_SIZE;
        const standardError = Math.sqrt((probability * (1 - probability)) / SAMPLE_SIZE);
        assert.ok(Math.abs(fraction - probability) < 4 * standardError, `${fraction} of the draws are at most ${x}`);
      }
    });
  }

  it('resolves a small sigma beside a large mu', () => {
    assert.ok(new Set(draw('lognormal(mu=300, sigma=2e-13)')).size > 1000);
  });

  // The third value for seed 7 in version 0.1.0.
  for (const [text, expected] of [
    ['normal(3, 2)', 2.0317666097136393],
    ['uniform(1, 4)', 3.364778152592193],
    ['exponential(2)', 0.7761966318875488],
    ['lognormal(1, 0.5)', 2.133879431443363],
    ['gamma(2.5, 4)', 0.5818669380916329],
    ['gamma(0.5, 4)', 0.33153180185408915],
    ['beta(2, 5)', 0.3314353569017966],
    ['beta(0.5, 1)', 0.6853294865991424],
    ['student_t(3)', 0.8098136827585933],
    ['student_t(1)', 0.5690345327086404],
    ['pareto(3, 2)', 3.355536277184928],
    ['poisson(40)', 45],
  ]) {
    it(`keeps the released stream of ${text}`, () => assertNear(draw(text, 3, 7)[2], expected, 1e-13));
  }
});
