import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { observeProperties } from '../../../../src/core/formula/properties.ts';
import { LOSS_CATALOG } from '../../../../src/core/losses/catalog.ts';
import { getMidpoint } from '../../../../src/numeric/interval.ts';
import { assertNear, holds, computeMinimum, plainMean, range, createRisk, seeded } from '../support.ts';

// One suite for every loss. A new loss needs only its line in `definitions`, written from its formula.
const { abs, log, max } = Math;
const definitions = {
  squared: ['squared', (r) => r * r],
  absolute: ['absolute', abs],
  zero_one: ['zero_one', (r) => Number(r !== 0)],
  ucsd: ['ucsd(sigma=3)', (r) => 1 - Math.exp(-(r * r) / 9)],
  oink: ['oink(a=2, b=5)', (r) => (r <= 0 ? -2 * r : 5 * r)],
  never_over: ['never_over', (r) => (r >= 0 ? r : Infinity)],
  exponential: ['exponential', (_, h, y) => -log(h) + h * y],
  quantile: ['quantile(p=0.3)', (r) => (r <= 0 ? -0.7 * r : 0.3 * r)],
  expectile: ['expectile(p=0.8)', (r) => (r > 0 ? 0.8 : 0.2) * r * r],
  huber: ['huber(delta=3)', (r) => (abs(r) <= 3 ? (r * r) / 2 : 3 * (abs(r) - 1.5))],
  tukey: ['tukey(c=3)', (r) => (abs(r) <= 3 ? 1.5 * (1 - (1 - (r / 3) ** 2) ** 3) : 1.5)],
  cauchy: ['cauchy(c=3)', (r) => log(1 + (r / 3) ** 2)],
  log_cosh: ['log_cosh(c=3)', (r) => log(Math.cosh(r / 3))],
  power: ['power(p=1.5)', (r) => abs(r) ** 1.5],
  worst_case: ['worst_case', abs],
  epsilon_insensitive: ['epsilon_insensitive(epsilon=3)', (r) => max(0, abs(r) - 3)],
  squared_log: ['squared_log', (_, h, y) => (log(y) - log(h)) ** 2],
  relative_squared: ['relative_squared', (r, _, y) => (r * r) / y],
};
const NOT_SHIFT_INVARIANT = ['exponential', 'squared_log', 'relative_squared'];

const value = fc.integer({ min: 2, max: 240 }).map((quarters) => quarters / 4);
const values = fc.array(value, { minLength: 1, maxLength: 14 });

function assertSameMinimizers(actual, expected, tolerance) {
  assert.equal(actual.length, expected.length);
  actual.forEach(({ low, high }, index) => {
    assertNear(low, expected[index].low, 1e-9, tolerance);
    assertNear(high, expected[index].high, 1e-9, tolerance);
  });
}

// cross_entropy takes values from 0 to 1 only, and has its own suite below.
for (const { name, parameters } of LOSS_CATALOG.filter(({ valueDomain }) => valueDomain?.high !== 1)) {
  describe(`the ${name} loss`, () => {
    const [text, loss] = definitions[name];
    const computePlainRisk = (data, h) => {
      const losses = data.map((y) => loss(y - h, h, y));
      return name === 'worst_case' ? max(...losses) : plainMean(losses);
    };

    it('has the risk that its formula gives, and the derivative that differences give', async () => {
      await holds(
        fc.property(values, value, (data, near) => {
          const [risk, h, step] = [createRisk(text, data), near + 0.0625, 1e-5];
          assertNear(risk.evaluate(h), computePlainRisk(data, h), 1e-11, 1e-15);
          const difference = (computePlainRisk(data, h + step) - computePlainRisk(data, h - step)) / (2 * step);
          if (Number.isFinite(difference)) assertNear(risk.evaluateDerivative(h), difference, 1e-6, 1e-6);
        }),
      );
    });

    it('finds a minimum that no h on a fine grid beats, and misses no h that ties', async () => {
      await holds(
        fc.property(values, (data) => {
          const { minimizers, risk, guarantee } = computeMinimum(text, data);
          assert.notEqual(guarantee, 'searched');
          for (const h of minimizers.flatMap(({ low, high }) => [low, high]))
            assertNear(computePlainRisk(data, h), risk, 1e-11, 1e-14);
          for (const h of range(2200, (step) => (step + 1) / 32 - (NOT_SHIFT_INVARIANT.includes(name) ? 0 : 4))) {
            const there = computePlainRisk(data, h);
            assert.ok(there >= risk - 1e-11 * abs(risk) - 1e-14, `R(${h}) = ${there} is below ${risk}`);
            const ties = there <= risk + 1e-15 * abs(risk) && name !== 'log_cosh';
            assert.ok(!ties || minimizers.some(({ low, high }) => low - 1e-3 <= h && h <= high + 1e-3), `${h} ties`);
          }
        }),
        30,
      );
    });

    it('takes weights as repeated values', async () => {
      await holds(
        fc.property(
          fc.array(fc.tuple(value, fc.integer({ min: 1, max: 4 })), { minLength: 1, maxLength: 8 }),
          (pairs) => {
            const repeated = computeMinimum(
              text,
              pairs.flatMap(([y, count]) => Array(count).fill(y)),
            );
            const weighted = computeMinimum(
              text,
              pairs.map(([y]) => y),
              pairs.map(([, count]) => count / 10),
            );
            assertSameMinimizers(weighted.minimizers, repeated.minimizers, 1e-6);
            assertNear(weighted.risk, repeated.risk, 1e-11, 1e-14);
          },
        ),
      );
    });

    if (!NOT_SHIFT_INVARIANT.includes(name)) {
      it('moves its minimizers with the data, however far', async () => {
        await holds(
          fc.property(values, fc.constantFrom(-100, 1e6, -3e9), (data, shift) => {
            const moved = computeMinimum(
              text,
              data.map((y) => y + shift),
            ).minimizers;
            const back = moved.map(({ low, high }) => ({ low: low - shift, high: high - shift }));
            const [original, risk] = [computeMinimum(text, data), createRisk(text, data)];
            for (const set of back) assertNear(risk.evaluate(getMidpoint(set)), original.risk, 1e-8, 1e-11);
            assert.ok(back.length >= original.minimizers.length);
          }),
        );
      });
    }

    it('scales its minimizers with the data, from tiny to huge', async () => {
      await holds(
        fc.property(values, fc.constantFrom(2 ** -400, 2 ** -20, 2 ** 30, 2 ** 400), (data, factor) => {
          const scaledText = parameters[0]?.kind === 'scale' ? `${name}(${3 * factor})` : text;
          const unit = name === 'exponential' ? 1 / factor : factor;
          const scaled = computeMinimum(
            scaledText,
            data.map((y) => y * factor),
          ).minimizers;
          const back = scaled.map(({ low, high }) => ({ low: low / unit, high: high / unit }));
          assertSameMinimizers(back, computeMinimum(text, data).minimizers, 1e-6);
        }),
      );
    });

    it('works on one value and on constant data with its default parameters', () => {
      for (const data of [[8], [8, 8, 8]]) {
        assertNear(getMidpoint(computeMinimum(name, data).minimizers[0]), name === 'exponential' ? 1 / 8 : 8);
      }
    });

    it('is right on a sample too large to sum directly', () => {
      const { uniform, normal } = seeded(3);
      const data = range(6000, () => (uniform() < 0.6 ? 30 + 2 * normal() : 50 + 4 * normal()));
      const { minimizers, risk } = computeMinimum(text, data);
      const h = getMidpoint(minimizers[0]);
      assertNear(computePlainRisk(data, h), risk, 1e-12);
      for (const other of [h * 0.9999, h * 1.0001, ...range(40, (step) => 20 + step)])
        assert.ok(computePlainRisk(data, other) >= risk * (1 - 1e-13));
    });

    it('declares the properties that are observed at trial points', () => {
      const lossFunction = createRisk(text, [1]).loss;
      const observed = observeProperties(
        { ...lossFunction, getBreakpoints: lossFunction.getBreakpoints ?? ((y) => [y]) },
        false,
      );
      assert.deepEqual(lossFunction.getProperties(), observed);
    });
  });
}

describe('the risks of squared and absolute loss', () => {
  it('hold R_sq(h) = variance + (mean − h)², and R_abs(h)² ≤ R_sq(h)', async () => {
    await holds(
      fc.property(values, value, (data, h) => {
        const mean = plainMean(data);
        const variance = plainMean(data.map((y) => (y - mean) ** 2));
        for (const squared of ['squared', '(y - h)^2'])
          assertNear(createRisk(squared, data).evaluate(h), variance + (mean - h) ** 2, 1e-12);
        assert.ok(
          createRisk('absolute', data).evaluate(h) ** 2 <= createRisk('squared', data).evaluate(h) * (1 + 1e-14),
        );
      }),
    );
  });
});

describe('the cross_entropy loss', () => {
  it('is minimized by the mean, where the risk is the entropy', () => {
    const { minimizers, risk } = computeMinimum('cross_entropy', [1, 0, 1, 1]);
    assert.deepEqual(minimizers, [{ low: 0.75, high: 0.75 }]);
    assertNear(risk, 0.5623351446188083);
    assertNear(createRisk('cross_entropy', [1, 0, 1, 1]).evaluateDerivative(0.5), -1);
  });

  it('has risk 0 at h = 0 and h = 1 on constant data', () => {
    for (const y of [0, 1]) {
      const { minimizers, risk } = computeMinimum('cross_entropy', [y, y]);
      assert.deepEqual([minimizers[0].low, risk], [y, 0]);
    }
  });

  it('refuses a value outside [0, 1]', () => {
    for (const y of [-0.5, 2])
      assert.throws(() => createRisk('cross_entropy', [0.5, y]), { code: 'value-out-of-domain', value: y });
  });
});

describe('loss aliases', () => {
  it('resolves mse, mae and percentiles to catalog losses', () => {
    const texts = ['mse', 'MAE', 'p50', 'p99.9'].map((alias) => createRisk(alias, [1]).loss.text);
    assert.deepEqual(texts, ['squared', 'absolute', 'quantile(p=0.5)', 'quantile(p=0.999)']);
  });

  it('refuses p0 and p100', () => {
    for (const alias of ['p0', 'p100']) assert.throws(() => createRisk(alias, [1]), { code: 'invalid-parameter' });
  });
});
