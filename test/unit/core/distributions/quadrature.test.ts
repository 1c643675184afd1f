import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseDistribution } from '../../../../src/core/distributions/parse.ts';
import { assertNear } from './near.ts';

const { abs, cos, exp, log, max, round, sin, sqrt, PI } = Math;
const square = (y) => y * y;
const infiniteBelow = (h) => (y) => (y < h ? Infinity : y - h);

function testExpectations(cases) {
  for (const [title, text, f, expected, features] of cases) {
    it(`${title}, on ${text}`, () => assertNear(parseDistribution(text).computeExpectation(f, features), expected));
  }
}

// The log moments are values of the digamma and trigamma functions. The staircases and the exponential integral
// were computed with mpmath.
// prettier-ignore
describe('an expectation', () => {
  describe('has a relative error below 1e-9', () => testExpectations([
    ['at a singular density', 'gamma(0.1, 1)', square, 0.11],
    ['at two singular ends', 'beta(0.1, 0.1)', square, 0.11 / 0.24],
    ['with a log at an end that doubles cannot approach', 'beta(0.1, 0.1)', (y) => log(1 - y), -5.134715043818888],
    ['with half the weight below the least double', 'gamma(0.001, 1)', log, -1000.5755719318103],
    ['with a squared log at 0', 'gamma(0.01, 1)', (y) => (log(y) + 100.56088545786868) ** 2, 10001.621213528313],
    ['with a pole at an end', 'uniform(0, 1)', (y) => y ** -0.99, 100],
    ['with a log pole inside', 'uniform(0, 1)', (y) => log(abs(y - 0.3)), 0.3 * log(0.3) + 0.7 * log(0.7) - 1],
    ['at a large offset', 'normal(1e9, 1)', (y) => abs(y - 1e9), sqrt(2 / PI), { breakpoints: [1e9] }],
    ['at a tiny scale', 'normal(0, 1e-120)', square, 1e-240],
    ['at a huge scale', 'pareto(3, 1e100)', square, 3e200],
    ['with a huge shape', 'gamma(1e9, 1)', (y) => (y - 1e9) ** 2, 1e9],
    ['with a huge count', 'poisson(1e8)', (y) => (y - 1e8) ** 2, 1e8],
    ['where it comes from counts 12 deviations out', 'poisson(1e6)', (y) => exp(0.012 * (y - 1e6)), exp(1e6 * (Math.expm1(0.012) - 0.012))],
    ['where it oscillates between counts', 'binomial(1e6, 0.5)', (y) => 2 + cos(y) + (y - 5e5) ** 2 / 1e6, 2.25],
    ['in a tail that converges slowly', 'student_t(2.1)', square, 21],
    ['in a tail that converges slowly', 'pareto(2.05, 1)', square, 41],
    ['in a tail that converges slowly', 'lognormal(0, 3)', square, exp(18)],
    ['where most of it lies past 1e60', 'lognormal(0, 10)', square, exp(200)],
    ['where the function overflows before the tail is negligible', 'exponential(1.01)', exp, 101],
    ['where the function overflows before its peak', 'gamma(50, 1.05)', exp, 21 ** 50],
    ['where the function overflows after the tail is negligible', 'poisson(3)', exp, exp(3 * (Math.E - 1))],
    ['where only an intermediate result overflows', 'student_t(3)', (y) => log(1 + exp(y)) - log(1 + exp(-y)) + 1, 1, { breakpoints: [], overflows: () => true }],
    ['far out in a tail', 'exponential(1)', (y) => max(0, y - 500), exp(-500), { breakpoints: [500] }],
    ['over a narrow peak', 'normal(0, 1)', (y) => exp(-(((y - 0.5) / 1e-6) ** 2)), (1e-6 * exp(-0.125)) / sqrt(2), { breakpoints: [0.5], width: 1e-6 }],
    ['where the function is infinite only outside the support', 'uniform(3, 4)', infiniteBelow(3), 0.5, { breakpoints: [3] }],
    ['where growth cancels an exponential tail', 'exponential(1)', (y) => exp(y) / (1 + y) ** 2, 1],
    ['where growth cancels an exponential tail', 'gamma(3, 2)', (y) => -exp(2 * y) / (1 + y) ** 4, -4 / 3],
    ['where growth cancels an exponential tail', 'normal(0, 1)', (y) => exp((y * y) / 2) / (1 + y * y), sqrt(PI / 2)],
    ['where growth cancels an exponential tail', 'lognormal(0, 1)', (y) => exp(log(y) ** 2 / 2) / (1 + log(y) ** 2), sqrt(PI / 2)],
    ['where growth nearly cancels an exponential tail', 'exponential(1)', (y) => y * exp(0.999 * y), 1e6],
    ['where growth nearly cancels an exponential tail', 'normal(0, 1)', (y) => y * y * exp(0.499 * y * y), 500 ** 1.5],
    ['where only a factor 1/log²y makes it converge', 'pareto(1, 1)', (y) => y / (1 + log(y)) ** 2, 1],
    ['where only a factor 1/log²y makes it converge at 0', 'uniform(0, 1)', (y) => 1 / y / (1 - log(y)) ** 2, 1],
    ['where only a factor 1/log²y makes it converge in both tails', 'student_t(1)', (y) => Math.hypot(1, y) / (1 + abs(Math.asinh(y))) ** 2, 2 / PI],
    ['with a factor log y in a slowly converging tail', 'pareto(1.05, 1)', (y) => y * log(y), 420],
    ['with a factor 1/log y in a slowly converging tail', 'pareto(1.01, 1)', (y) => y / (1 + log(y)), 4.11929655789099],
    ['with a cubed log in a very heavy tail', 'pareto(0.01, 1)', (y) => log(y) ** 3, 6e6],
    ['with a few undeclared jumps', 'normal(0, 1)', (y) => round(abs(y - 0.3)), 0.8008279846297233],
    ['with hundreds of undeclared jumps', 'normal(100, 15)', (y) => round(abs(y - 97.2)), 12.174000545352095],
  ]));

  describe('is infinite', () => testExpectations([
    ['where it diverges only logarithmically', 'student_t(2)', square, Infinity],
    ['where it diverges only logarithmically', 'student_t(1)', abs, Infinity],
    ['where it diverges only logarithmically', 'pareto(1, 3)', (y) => -y, -Infinity],
    ['at a pole at 0', 'exponential(1)', (y) => 1 / y, Infinity],
    ['at a pole at another end', 'uniform(0, 1)', (y) => 1 / (1 - y), Infinity],
    ['at a pole inside', 'normal(0, 1)', (y) => 1 / abs(y - 0.3), Infinity],
    ['at a pole a hundred deviations out', 'normal(100, 1)', (y) => 1 / abs(y), Infinity],
    ['where growth exceeds the decay only past overflow', 'lognormal(0, 0.01)', exp, Infinity],
    ['where that growth starts only far out', 'lognormal(0, 1)', (y) => exp(y - 1e5) + 1e5 - y, Infinity, { breakpoints: [1e5] }],
    ['for a far h on the other side', 'pareto(1, 1)', (y) => y + 1e70, Infinity, { breakpoints: [-1e70] }],
    ['where growth cancels an exponential tail and leaves 1/y', 'exponential(1)', (y) => exp(y) / (1 + y), Infinity],
    ['where growth cancels an exponential tail and leaves log y', 'exponential(1)', (y) => exp(y) * log(1 + y), Infinity],
    ['where growth cancels an exponential tail and leaves a wave', 'exponential(1)', (y) => exp(y) * (2 + sin(y)), Infinity],
    ['where growth only later outruns an exponential tail', 'exponential(1)', (y) => exp(1.001 * y) / (1 + y) ** 5, Infinity],
    ['where a tail looks normal up to the overflow', 'student_t(1e9)', (y) => exp((y * y) / 2) / (1 + y * y), Infinity],
    ['where a huge constant hides most of the growth', 'normal(0, 1)', (y) => 1e300 + exp(y * y), Infinity],
    ['where growth a little more than matches the tail', 'exponential(1)', (y) => y * exp(y), Infinity],
    ['where growth just matches the tail', 'exponential(1)', exp, Infinity],
    ['where growth exceeds the decay', 'poisson(3)', (y) => exp(y * y), Infinity],
    ['where the function is infinite far out', 'normal(0, 1)', infiniteBelow(-100), Infinity],
    ['where the function is infinite beyond 1e200', 'normal(0, 1)', infiniteBelow(-1e200), Infinity, { breakpoints: [-1e200] }],
    ['where the function is infinite on a tiny interval', 'uniform(0, 1)', infiniteBelow(1e-200), Infinity, { breakpoints: [1e-200] }],
    ['where the function is infinite at one value whose probability underflows', 'binomial(5000, 0.5)', infiniteBelow(1), Infinity, { breakpoints: [1] }],
    ['where it diverges by a factor 1/log y', 'pareto(1, 1)', (y) => y / (1 + log(y)), Infinity],
    ['where it diverges by a factor 1/log y on both sides', 'student_t(2)', (y) => (y * y) / log(2 + abs(y)), Infinity],
    ['where it diverges by a factor 1/(log y · log log y)', 'pareto(1, 3)', (y) => y / log(y) / log(log(y)), Infinity],
    ['where it diverges by a factor 1/log y at 0', 'uniform(0, 1)', (y) => 1 / y / (1 - log(y)), Infinity],
    ['where it diverges by a factor 1/log y at a nonzero end', 'uniform(0, 1)', (y) => 1000 + 1 / (1 - y) / (1 - log(1 - y)), Infinity],
    ['where it diverges by a factor 1/log y at an interior pole', 'uniform(-1, 1)', (y) => 1 / abs(y) / (1 - log(abs(y))), Infinity],
    ['where it diverges by a factor 1/log y in an exponential tail', 'exponential(1)', (y) => exp(y) / (1 + y) / log(2 + y), Infinity],
    ['where the amplitude of an oscillation matches the tail', 'student_t(2)', (y) => (y * sin(y)) ** 2, Infinity],
    ['where a huge constant hides a pole at the end', 'uniform(0, 1)', (y) => (1 / y + 1e100) ** 2, Infinity],
    ['where a huge constant hides an interior pole', 'normal(0, 1)', (y) => (1 / y + 1e100) ** 2, Infinity],
    ['where a breakpoint lies within rounding error of the pole', 'uniform(0, 1)', (y) => 1 / (1 - y), Infinity, { breakpoints: [1 - 2 ** -53] }],
  ]));

  describe('is undefined', () => testExpectations([
    ['where it diverges both ways', 'student_t(1)', (y) => y, NaN],
    ['where the function is undefined, however far out', 'normal(100, 1)', log, NaN],
  ]));

  it('is finite for a bounded oscillation in a heavy tail, at every frequency', () => {
    const distribution = parseDistribution('student_t(df=1)');
    for (let frequency = 1; frequency < 3; frequency += 0.05) {
      const value = distribution.computeExpectation((y) => 1 - cos(frequency * y));
      assertNear(value, 1 - exp(-frequency), 1e-3);
    }
  });

  it('evaluates a staircase function fewer than 150 times for each jump', () => {
    let evaluationCount = 0;
    parseDistribution('uniform(0, 100)').computeExpectation((y) => (evaluationCount++, round(y)));
    assert.ok(evaluationCount < 15_000, `${evaluationCount} evaluations`);
  });

  it('resolves an undeclared kink or jump at any position', () => {
    const distribution = parseDistribution('exponential(rate=1)');
    const property = fc.property(fc.integer({ min: 1, max: 1e7 }), (millionths) => {
      const h = millionths / 1e6;
      assertNear(distribution.computeExpectation((y) => abs(y - h)), h - 1 + 2 * exp(-h));
      assertNear(distribution.computeExpectation((y) => Number(y > h)), exp(-h));
    });
    return fc.assert(property, { seed: 6, numRuns: 200 });
  });

  it('is refused where growth cancels the tail, and what remains cannot be extrapolated', () => {
    const { computeExpectation } = parseDistribution('exponential(1)');
    // Each converges.
    for (const f of [(y) => exp(y - sqrt(y)), (y) => exp(y - y ** 0.1), (y) => exp(y) * ((1 + y) ** -1.05 + (1 + y) ** -1.5)])
      assert.throws(() => computeExpectation(f), { code: 'undecidable-tail', message: /overflows at y = 7\d\d/ });
  });
});
