import assert from 'node:assert/strict';
import { resolveLoss } from '../../../../src/core/resolve-loss.ts';
import { assertNear, computeMinimum, range, refusal, sample } from '../support.ts';

const sets = (loss, values, weights?) =>
  computeMinimum(loss, values, weights).minimizers.map(({ low, high }) => [low, high]);

describe('the set of minimizers', () => {
  it('is the whole stretch between the middle values of an even count', () => {
    assert.deepEqual(sets('absolute', [9, 1, 4, 30]), [[4, 9]]);
    assert.deepEqual(sets('power(p=1)', [9, 1, 4, 30]), [[4, 9]]);
  });

  it('is an interval wherever p × n is whole, though doubles miss it', () => {
    for (const hundredths of range(99, (index) => index + 1)) {
      assert.deepEqual(sets(`quantile(p=${hundredths / 100})`, range(100)), [[hundredths - 1, hundredths]]);
      assert.deepEqual(sets(`oink(a=${(100 - hundredths) / 10}, b=${hundredths / 10})`, range(100)), [
        [hundredths - 1, hundredths],
      ]);
    }
  });

  it('spans a gap under Huber loss, and the free band under epsilon-insensitive loss', () => {
    assert.deepEqual(sets('huber(2)', [1, 3, 20, 21]), [[5, 18]]);
    assert.deepEqual(sets('epsilon_insensitive(5)', [1, 3]), [[-2, 6]]);
  });

  it('is one point under log-cosh loss, even where the curve is flat to the last digit', () => {
    // Far from both sides, 2·exp(−2h) from the left balances exp(−2(1000 − h)) from the right.
    assertNear(sets('log_cosh(1)', [0, 0, 1000, 2000])[0][0], 500 + Math.LN2 / 4);
  });

  it('holds every mode, and at most 100 of many ties', () => {
    assert.deepEqual(sets('zero_one', [5, 2, 5, 3, 2]).flat(), [2, 2, 5, 5]);
    const { minimizers, minimizerCount } = computeMinimum('zero_one', range(250));
    assert.deepEqual([minimizers.length, minimizerCount], [100, 250]);
  });

  it('nears the midrange for a power that overflows', () => {
    assertNear(sets('power(p=5000)', [0, 1, 2, 1000])[0][0], 500, 1e-4);
  });

  it('is empty where every waiting time is 0', () => {
    assert.equal(computeMinimum('exponential', [0, 0]).minimizerCount, 0);
  });
});

describe('naming a loss', () => {
  it('takes arguments by name, by position and as constant formulas, in any letter case', () => {
    assert.equal(resolveLoss(' Oink( b = 1/4, a=2 ) ', undefined).text, 'oink(a=2, b=0.25)');
    assert.equal(resolveLoss('ucsd(σ=2)', undefined).text, 'ucsd(sigma=2)');
    assert.equal(resolveLoss('huber(3)', undefined, { delta: 4 }).text, 'huber(delta=4)');
  });

  it('takes a scale that is left out from the data, and shows it', () => {
    const { text, parameters } = resolveLoss('huber', sample([1, 2, 3, 4, 100]));
    assert.equal(text, 'huber(delta=1.994)'); // 1.345 × 1.4826 × a median deviation of 1
    assert.equal(parameters[0].origin, 'data');
  });

  for (const [text, pattern] of [
    ['hubber', /"hubber".*Did you mean huber\?/],
    ['hubber(delta=2)', /Did you mean huber\?/],
    ['zero-one', /Did you mean zero_one\?/],
    ['median', /no loss named "median".*absolute/],
    ['huber(detla=2)', /"detla".*Did you mean delta\?/],
    ['huber(delta=-1)', /delta must be greater than 0/],
    ['huber(delta=big)', /delta must be a number.*"big"/],
    ['huber(delta=2', /never closed/],
    ['huber(1, 2)', /too many/],
    ['quantile(p=1)', /p must be between 0 and 1/],
    ['power(p=0.5)', /p must be at least 1/],
    ['ucsd(sigma=inf)', /sigma must be finite/],
    ['squared(k=2)', /no parameter "k"/],
  ]) {
    it(`refuses ${text}`, () => assert.throws(() => resolveLoss(text, undefined), refusal(pattern, 'call')));
  }

  it('names a value outside the domain', () => {
    assert.throws(() => resolveLoss('squared_log', sample([3, 0])), refusal(/positive.* 0\./, 'data'));
    assert.throws(() => resolveLoss('exponential', sample([3, -2.5])), refusal(/negative.*-2\.5/, 'data'));
  });
});
