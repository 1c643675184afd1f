import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { assertNear, holds, computeMinimum, range, refusal, seeded } from '../support.ts';

const data = [2, 6, 6, 9, 13, 24]; // mean 10, mean square 451/3

function assertMinimizers(minimum, expected) {
  const ends = minimum.minimizers.flatMap(({ low, high }) => [low, high]);
  const expectedEnds = expected.flatMap((set) => (Array.isArray(set) ? set : [set, set]));
  assert.equal(ends.length, expectedEnds.length, JSON.stringify(minimum));
  ends.forEach((end, index) => assertNear(end, expectedEnds[index], 1e-9, 1e-300));
}

describe('the minimum of a typed loss', () => {
  for (const [formula, expected, values = data] of [
    ['(2y - 5h)^2', [4]],
    ['(y - 1e6h)^2', [1e-5]],
    ['(y - log(h))^2', [Math.exp(10)]],
    ['(y - sqrt(h))^2', [100]],
    ['(y - sqrt(h))^2', [0], [-1, -2]],
    ['(y - h^2)^2', [-Math.sqrt(10), Math.sqrt(10)]],
    ['(y/h - 1)^2', [451 / 30]],
    ['-log h + h*y', [5e-6], [1e5, 3e5]],
    ['y^2 - 2h*y + h^2', [10]],
    ['(y - h)^2 + 100|h|', [0]],
    ['-y log(h) - (1 - y) log(1 - h)', [0.75], [1, 0, 1, 1]],
    ['|y - h|', [[6, 9]]],
    ['sqrt((y - h)^2)', [[6, 9]]],
    ['|y - h|', [[3e-80, 7e-80]], [2e-80, 3e-80, 7e-80, 9e-80]],
    ['max(0, y - h)^2', [[24, Infinity]]],
    ['1 + max(0, h - y)^4', [[-Infinity, 2]]],
    ['0h + y', [[-Infinity, Infinity]]],
    ['|y - h| <= 2 ? 0 : 1', [4, [7, 8]]],
    ['(floor(h) - y)^2', [[10, 11]]],
    ['2h == y ? 0 : 1', [3]],
    ['sign((y - h)^2)', [6]],
    ['h >= y ? h - y : inf', [24]],
    ['3h <= y ? y - h : inf', [2 / 3]],
    ['sqrt(|y - h|)', [6]],
    ['exp((h - y)^2)', [120], [100, 140]],
    ['1 - exp(-(y - h)^2 / 1e14)', [10]],
    ['(y - h)^2', [3e9 + 2], [3e9 + 1, 3e9 + 3]],
    ['y^2 - 2y*h + h^2 + 1', [1.7e9 + 4], [1, 2, 3, 10].map((y) => y + 1.7e9)],
    ['(abs(y - h) + y - h) / 2', [[10, Infinity]], [1, 2, 3, 10]],
    ['0.9(y - h) + log(1 + exp(h - y))', [1000 + Math.log(1.5)], [100, 200, 300, 1000]],
    ['log(exp(y - h) + exp(h - y))', [1000], [0, 1000, 2000]],
    ['|log(y) - log(h)|', [[6, 9]]],
    ['y/h + log(h)', [10]],
    ['|y - h| / (|y| + |h|)', [6]],
    ['(y - 30 / (1 + exp(-h)))^2', [-Math.LN2]],
  ]) {
    it(`proves the minimizers of ${formula} on ${values}`, () => {
      const minimum = computeMinimum(formula, values);
      assertMinimizers(minimum, expected);
      assert.notEqual(minimum.guarantee, 'searched');
    });
  }

  for (const [formula, expected] of [
    ['h^4 - 2h^2', [-1, 1]],
    ['(h^2 - 2)^2', [-Math.SQRT2, Math.SQRT2]],
    ['(h^3 - 2h)^2', [-Math.SQRT2, 0, Math.SQRT2]],
    ['h^6 - h^4', [-Math.sqrt(2 / 3), Math.sqrt(2 / 3)]],
    ['h^2 - 1e7 exp(-((h - 1000) / 1e-6)^2)', [1000]],
    ['h log(h)', [1 / Math.E]],
    ['h^h', [1 / Math.E]],
    ['h^2 exp(-h)', [0]],
    ['(h - 1e20)^2', [1e20]],
    ['1 + (h - 2)^8', [2]],
    ['-exp(-(h - 1000)^2)', [1000]],
    ['sqrt(1 - h^2)', [-1, 1]],
    ['|h - 1| + |h - 3|', [[1, 3]]],
  ]) {
    it(`minimizes ${formula} with no data`, () => assertMinimizers(computeMinimum(formula), expected));
  }

  for (const [formula, bound, reason] of [
    ['1 - (y - h)^2', -Infinity, /without end/],
    ['y - h', -Infinity, /without end as h grows/],
    ['(y - h)^2 - h^2', -Infinity, /without end as h grows/],
    ['log(|y - h|)', -Infinity, /without end as h nears (2|6|9|13|24)\./],
    ['-log(h)', -Infinity, /without end as h grows/],
    ['log(h)', -Infinity, /without end as h nears 0/],
    ['h - 0y log(h)', 0, /tends to 0 as h nears 0 from above/],
    ['1/h', -Infinity, /without end as h nears 0/],
    ['1/(h^2 - 2)', -Infinity, /without end as h nears -?1\.414/],
    ['e^(-(y - h)^2)', 0, /tends to 0/],
    ['log(1 + exp(y - h))', 0, /tends to 0 as h grows/],
    ['1 + exp(-h)', 1, /tends to 1 as h grows/],
    ['-h^2/(1 + h^2)', -1, /tends to -1/],
    ['floor(h)', -Infinity, /without end as h goes to −∞/],
    ['(y - h)^3', -Infinity, /without end as h grows/],
    ['h < y ? y - h : inf', 8, /tends to 8 as h nears 2 from below/],
  ]) {
    it(`says why ${formula} has no minimizer`, () => {
      const minimum = computeMinimum(formula, data);
      assert.equal(minimum.minimizerCount, 0);
      assertNear(minimum.risk, bound, 1e-9);
      assert.match(minimum.reason, reason);
    });
  }

  it('lists the local minimum of a risk that has no global one', () => {
    assert.deepEqual(computeMinimum('h^3 - 3h').localMinima, [{ h: 1, risk: -2 }]);
  });

  for (const [formula, values, period, minimizer] of [
    // The circular mean, atan2(Σ sin y, Σ cos y).
    ['1 - cos((y - h) * pi / 180)', [10, 20, 350], 360, 6.704953270583224],
    ['|y - h - 360 round((y - h) / 360)|', [10, 20, 350], 360, 10],
    ['sin(y - h)^2', [0.25, 0.75], Math.PI, 0.5],
    ['cos(h)', undefined, 2 * Math.PI, Math.PI],
  ]) {
    it(`reports one period of ${formula}`, () => {
      const minimum = computeMinimum(formula, values);
      assertMinimizers(minimum, [minimizer]);
      assert.deepEqual([minimum.period, minimum.guarantee], [period, 'certified']);
    });
  }

  it('reports a proven lower bound when the budget ends the search', () => {
    const { guarantee, risk, lowerBound } = computeMinimum('sin(h) + sin(pi h)');
    assert.equal(guarantee, 'searched');
    assertNear(lowerBound, -2);
    assert.ok(risk > -2 && risk < -1.99);
  });

  it('does not report rounding noise or the end of the search as a minimizer', () => {
    for (const formula of ['sqrt(h^2 + 1) - h', 'h sin(h)']) {
      const { guarantee, minimizerCount } = computeMinimum(formula);
      assert.deepEqual([guarantee, minimizerCount], ['searched', 0]);
    }
  });

  it('finds the narrowest minimum that ucsd finds among 3,000 values', () => {
    const { uniform } = seeded(7);
    const values = range(3000, () => 100 * uniform());
    const typed = computeMinimum('-exp(-((y - h) / 0.01)^2)', values);
    assert.equal(typed.guarantee, 'certified');
    assertMinimizers(typed, [computeMinimum('ucsd(0.01)', values).minimizers[0].low]);
  });

  it('lists the local minimum at a second cluster of many values', () => {
    const { normal } = seeded(5);
    const values = range(4000, (index) => (index % 3 === 0 ? 50 : 0) + normal());
    const { localMinima } = computeMinimum('log(2 + (y - h)^2)', values);
    assert.deepEqual(
      localMinima.map(({ h }) => Math.round(h)),
      [50],
    );
  });

  it('refuses values whose risk underflows, and subnormal values', () => {
    assert.throws(() => computeMinimum('(y - h)^4', [1e-200, 2e-200, 9e-200]), { code: 'subnormal-data' });
    assert.throws(() => computeMinimum('cauchy', [1.5e-323, 2.5e-323, 3e-323]), { code: 'subnormal-data' });
  });

  it('names a value for which the formula is never defined', () => {
    assert.throws(() => computeMinimum('(log(y) - h)^2', [1, -2, 3]), refusal(/-2/, 'data'));
  });

  const namedEquivalents = {
    '1 - exp(-(y - h)^2 / 4)': 'ucsd(2)',
    // These two spellings are not recognized, so they test the interval bounds.
    '(2 - 2exp(-(y - h)^2 / 4)) / 2': 'ucsd(2)',
    '2log(sqrt(1 + (y - h)^2))': 'cauchy(1)',
    'log(1 + ((y - h) / 3)^2)': 'cauchy(3)',
    '|y - h| <= 2 ? (y - h)^2 / 2 : 2(|y - h| - 1)': 'huber(2)',
    'max(0.3(y - h), 0.7(h - y))': 'quantile(0.3)',
    'h == y ? 0 : 1': 'zero_one',
  };
  for (const [formula, named] of Object.entries(namedEquivalents)) {
    it(`finds for ${formula} what is proven for ${named}`, async () => {
      await holds(
        fc.property(
          fc.array(
            fc.integer({ min: -400, max: 400 }).map((n) => n / 8),
            { minLength: 1, maxLength: 12 },
          ),
          (values) => {
            const [typed, proven] = [computeMinimum(formula, values), computeMinimum(named, values)];
            assert.notEqual(typed.guarantee, 'searched');
            assertNear(typed.risk, proven.risk, 1e-11);
            assertMinimizers(
              { minimizers: typed.minimizers.map(({ low, high }) => ({ low: low + 100, high: high + 100 })) },
              proven.minimizers.map(({ low, high }) => [low + 100, high + 100]),
            );
          },
        ),
        20,
      );
    });

    it(`finds for ${formula} on 5,000 values what is proven for ${named}`, () => {
      const { uniform, normal } = seeded(11);
      const values = range(5000, () => Math.round(100 * (200 * Math.floor(uniform() * 12) + 5 * normal())) / 100);
      assertNear(computeMinimum(formula, values).risk, computeMinimum(named, values).risk, 1e-11);
    });
  }
});
