import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { createConstantObjective } from '../../../../src/core/descent/constant-objective.ts';
import { descend } from '../../../../src/core/descent/descend.ts';
import { LOSS_CATALOG } from '../../../../src/core/losses/catalog.ts';
import { assertNear, holds, range, refusal, createRisk, seeded } from '../support.ts';

const run = (loss, values, { start, ...options } = {}) =>
  descend(createConstantObjective(createRisk(loss, values)), start === undefined ? undefined : [start], options);
const getPath = ({ steps }) => steps.map(({ point }) => point[0]);

describe('descent with a given rate', () => {
  it('takes exactly the steps of a table worked by hand, and ends with the first under the tolerance', () => {
    const descent = run('squared', [1, 3, 8], { start: 12, rate: 0.25, tolerance: 0.6 });
    assert.deepEqual(getPath(descent), [12, 8, 6, 5, 4.5]);
    assert.deepEqual(
      descent.steps.map(({ gradient }) => gradient[0]),
      [16, 8, 4, 2, 1],
    );
    assert.deepEqual(descent.termination, { stop: 'converged', minimum: [4], isGlobal: true });
  });

  it('always ends, and every step is h − α·R′(h)', () => {
    const losses = fc.constantFrom(
      ...LOSS_CATALOG.map(({ name }) => name).filter((name) => name !== 'zero_one' && name !== 'cross_entropy'),
      'min((y-h)^2, 9)',
    );
    const rates = fc.integer({ min: -12, max: 8 }).map((exponent) => 3 ** exponent);
    return holds(
      fc.property(losses, rates, (loss, rate) => {
        const { steps } = run(loss, [2, 3, 3, 9, 20], { start: 1.5, rate, maxSteps: 300 });
        steps
          .slice(1)
          .forEach(({ point }, index) =>
            assert.equal(point[0], steps[index].point[0] - rate * steps[index].gradient[0]),
          );
      }),
      200,
    );
  });

  for (const [description, loss, values, options, expected] of [
    ['a rate of 1 on squared loss', 'squared', [1, 3], { start: 5, rate: 1 }, { stop: 'cycling', period: 2 }],
    ['a fixed rate on absolute loss', 'absolute', [1, 2, 9], { start: 0.35, rate: 0.7 }, { stop: 'cycling' }],
    ['a chaotic rate', 'h^4 - 2h^2', undefined, { start: 0.3, rate: 0.38 }, { stop: 'cycling' }],
    ['a rate that overshoots', 'squared', [1, 3], { start: 5, rate: 1.2 }, { stop: 'diverged', cause: 'overshoot' }],
    [
      'a rate that barely overshoots',
      'squared',
      [1, 3],
      { start: 5, rate: 1.001 },
      { stop: 'diverged', cause: 'overshoot' },
    ],
    [
      'a step out of the domain',
      'exponential',
      [2, 4],
      { start: 1, rate: 1 },
      { stop: 'diverged', cause: 'left-domain' },
    ],
    [
      'a step to an infinite risk',
      'never_over',
      [2, 4],
      { start: 1, rate: 0.75 },
      { stop: 'diverged', cause: 'left-domain' },
    ],
    ['a linear risk', 'y - h', [2, 4], { start: 1, rate: 1 }, { stop: 'diverged', cause: 'no-minimum' }],
    ['a tiny rate', 'squared', [1, 3], { start: 5, rate: 1e-13 }, { stop: 'stalled', cause: 'slow-convergence' }],
    [
      'a small rate and a loose tolerance',
      'squared',
      [1, 3],
      { start: 5, rate: 1e-4, tolerance: 0.01 },
      { stop: 'stalled', cause: 'slow-convergence' },
    ],
    ['a plateau', 'ucsd(1)', [0, 1], { start: 8, rate: 1 }, { stop: 'stalled', cause: 'plateau' }],
    [
      'a plateau with no slope at all',
      'tukey(1)',
      [0, 1],
      { start: 80, rate: 1 },
      { stop: 'stalled', cause: 'plateau' },
    ],
    ['a local maximum', 'h^4 - 2h^2', undefined, { start: 0, rate: 0.1 }, { stop: 'stalled', cause: 'maximum' }],
    [
      'an inflection',
      'h^3',
      undefined,
      { start: 1, rate: 0.1, tolerance: 1e-4 },
      { stop: 'stalled', cause: 'no-minimum' },
    ],
    [
      'a slope that tends to 0',
      'exp(-h)',
      undefined,
      { start: 0, rate: 1, tolerance: 1e-3 },
      { stop: 'stalled', cause: 'no-minimum' },
    ],
    [
      'a flat minimum',
      '(h - 2)^4',
      undefined,
      { start: 0, rate: 0.02, tolerance: 1e-5 },
      { stop: 'converged', isGlobal: true },
    ],
    ['an interval of minimizers', 'absolute', [1, 9], { start: 0, rate: 0.75 }, { stop: 'converged', isGlobal: true }],
    ['a local minimum', 'ucsd(1)', [0, 0, 10], { start: 9.5, rate: 1 }, { stop: 'converged', isGlobal: false }],
    [
      'a local minimum of a risk that is unbounded below',
      'h^3 - 3h',
      undefined,
      { start: 2, rate: 0.1 },
      { stop: 'converged', isGlobal: false },
    ],
    [
      '8 steps of a divergence',
      'squared',
      [-4, -2, 2, 4],
      { start: 4, rate: 1.5, maxSteps: 8 },
      { stop: 'diverged', cause: 'overshoot' },
    ],
    [
      '3 rising steps of a bounded oscillation',
      'huber(10)',
      [0],
      { start: 1, rate: 2.5, maxSteps: 3 },
      { stop: 'limit' },
    ],
    ['a pole at 0', 'log(h)', undefined, {}, { stop: 'diverged', cause: 'no-minimum' }],
    ['a pole at 1', 'log(h - 1)', undefined, { start: 3 }, { stop: 'diverged', cause: 'no-minimum' }],
    ['a minimum at the end of the domain', 'h^1.5', undefined, { start: 3 }, { stop: 'converged', isGlobal: true }],
    [
      'steps below half an ulp',
      'power',
      [1, 2, 3, 10, 40].map((y) => 1e15 + y),
      { rate: 0.1 },
      { stop: 'stalled', cause: 'rounding' },
    ],
    ['a slow run', 'squared', [1, 3], { start: 5, rate: 1e-5 }, { stop: 'limit' }],
  ]) {
    it(`classifies ${description}`, () => {
      const { termination } = run(loss, values, options);
      assert.deepEqual(termination, { ...termination, ...expected });
    });
  }

  it('thins a long run after the first thousand steps, and keeps the last', () => {
    const { steps } = run('squared', [1, 3], { start: 5, rate: 1e-6, maxSteps: 54_321 });
    assert.deepEqual(
      steps.slice(0, 1001).map(({ i }) => i),
      range(1001),
    );
    assert.ok(steps.length < 1200);
    assert.equal(steps.at(-1).i, 54_321);
  });
});

describe('descent with no settings', () => {
  const { normal } = seeded(5);
  const skewed = range(301, () => Math.exp(0.5 * normal()));
  const losses = [
    ...LOSS_CATALOG.map(({ name }) => name).filter((name) => name !== 'zero_one' && name !== 'cross_entropy'),
    '(y - h)^4',
    '|y - h|',
    '-log(h) + h*y',
    '(y - sqrt(h))^2',
    '(3y - 4h)^2',
  ];
  for (const loss of losses) {
    it(`reaches the minimum of ${loss} on salaries, microseconds and timestamps alike`, () => {
      for (const [unit, offset] of [
        [9e4, 0],
        [2e-6, 0],
        [50, 1.7e9],
      ]) {
        const risk = createRisk(
          loss,
          skewed.map((y) => offset + y * unit),
        );
        const { termination, steps } = descend(createConstantObjective(risk), undefined, {});
        assert.deepEqual(termination, { ...termination, stop: 'converged', isGlobal: true }, `in units of ${unit}`);
        assertNear(steps.at(-1).risk, risk.minimize().risk, 1e-7);
        assert.ok(steps.length < 400, `${steps.length} steps in units of ${unit}`);
      }
    });
  }

  it('converges from a distant start and from a plateau', () => {
    assertNear(run('absolute', [1, 2, 9], { start: 1e9 }).steps.at(-1).point[0], 2, 1e-8);
    assertNear(run('ucsd(1)', [0, 0.5], { start: 6 }).steps.at(-1).point[0], 0.25, 1e-8);
  });
});

describe('descent refuses', () => {
  it('subnormal values', () =>
    assert.throws(() => run('cauchy', [1e-320, 3e-320, 9e-320]), refusal(/too small/, 'data')));

  for (const [loss, options, pattern] of [
    ['zero_one', {}, /slope/],
    ['h == y ? 0 : 5', {}, /slope/],
    ['squared', { maxSteps: 1e8 }, /from 1 to 10,000,000/],
    ['worst_case', { batch: 1 }, /mean of their losses/],
    ['squared_log', { start: -1 }, /not defined at the start/],
  ]) {
    it(`${loss} with ${JSON.stringify(options)}`, () =>
      assert.throws(() => run(loss, [1, 2], options), refusal(pattern, 'call')));
  }
});

describe('descent with no settings, under a bounded loss', () => {
  for (const [loss, values, localMinima] of [
    ['ucsd(1.6)', [64, 64.2, 90, 90.5], [64.1, 90.25]],
    ['ucsd(2.5)', [10, 11, 30, 31.5, 70, 71], [10.5, 30.75, 70.5]],
    ['1 - e^(-(y - h)^2 / 16)', [10_069], [10_069]],
  ]) {
    it(`converges to a local minimum of ${loss} on ${values}, and not on the plateau`, () => {
      const { steps, termination } = run(loss, values);
      assert.equal(termination.stop, 'converged');
      assert.ok(localMinima.some((h) => Math.abs(h - steps.at(-1).point[0]) < 1e-3));
    });
  }
});
