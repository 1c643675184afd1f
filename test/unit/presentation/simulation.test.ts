import assert from 'node:assert/strict';
import { reportComparison } from '../../../src/presentation/simulation.ts';
import { assertNear } from '../core/distributions/near.ts';

const raceRequest = {
  distribution: 'uniform(min=20, max=30)',
  size: 5,
  target: 'max',
  loss: 'never_over',
  estimators: ['max', 'mean', 'max + 1'],
};
const normalRequest = {
  distribution: 'normal(mean=10, sd=2)',
  size: 5,
  target: 'mean',
  loss: 'squared',
  estimators: ['mean'],
  trials: 200,
};

describe('reportComparison for the maximum of a uniform distribution under never_over', () => {
  let report;
  before(() => (report = reportComparison(raceRequest)));

  it('matches the theoretical risks, biases and variances', () => {
    const [max, mean] = report.estimators;
    assertNear(max.risk, 10 / 6, 0.03);
    assertNear(max.bias, -10 / 6, 0.03);
    assertNear(max.variance, (100 * 5) / (36 * 7), 0.06);
    assertNear(mean.risk, 5, 0.01);
    assertNear(mean.standardError, Math.sqrt(100 / 12 / 5 / report.trials), 0.03);
  });

  it('shows that max never overestimates and is never worse than mean', () => {
    const [max, mean] = report.estimators;
    assert.deepEqual([max.overestimates, max.worseThan[1], mean.worseThan[0], report.best], [0, 0, 1, 0]);
    assert.ok(report.findings.includes('"max" is never worse than "mean" in any trial.'));
    assert.ok(report.findings.includes('"max" never overestimates in these trials.'));
  });

  it('shows that max + 1 has infinite risk, with no standard error', () => {
    const { risk, standardError, overestimates } = report.estimators[2];
    assert.deepEqual([risk, standardError], [Infinity, null]);
    assertNear(overestimates, 1 - 0.9 ** 5, 0.04);
    assert.match(report.findings.join(' '), /"max \+ 1" has infinite risk/);
  });

  it('has only overestimates in the bars to the right of the target', () => {
    const poissonRequest = {
      distribution: 'poisson(mean=3)',
      size: 5,
      target: 'mean',
      loss: 'absolute',
      estimators: ['median'],
    };
    for (const { axis, target, trials, estimators } of [report, reportComparison(poissonRequest)]) {
      for (const { histogram, overestimates } of estimators) {
        const edge = Math.round((histogram.counts.length * (target.value - axis.low)) / (axis.high - axis.low));
        const right = histogram.counts.slice(edge).reduce((sum, count) => sum + count, histogram.above);
        assert.equal(right / trials, overestimates);
      }
    }
  });

  it('counts every trial in each histogram, on an axis that holds the target', () => {
    for (const { histogram } of report.estimators) {
      assert.equal(
        histogram.counts.reduce((sum, count) => sum + count, histogram.below + histogram.above),
        report.trials,
      );
    }
    assert.ok(report.axis.low < 30 && report.axis.high > 30);
  });
});

describe('reportComparison', () => {
  it('finds that dividing by n is biased but has less risk than dividing by n − 1', () => {
    const request = {
      ...normalRequest,
      target: 'variance',
      estimators: ['variance', 'sampleVariance'],
      trials: 20_000,
    };
    const [biased, unbiased] = reportComparison(request).estimators;
    assertNear(biased.bias, -4 / 5, 0.08);
    assert.ok(Math.abs(unbiased.bias) < 0.07);
    assertNear(biased.risk, (16 * 9) / 25, 0.05);
    assertNear(unbiased.risk, (16 * 2) / 4, 0.06);
  });

  it('gives every estimator the same samples, whatever the others are', () => {
    const together = reportComparison({ ...normalRequest, estimators: ['median', 'sum / n', 'mean'] });
    assert.equal(together.estimators[2].risk, reportComparison(normalRequest).estimators[0].risk);
    assert.deepEqual([together.estimators[1].worseThan[2], together.estimators[2].worseThan[1]], [0, 0]);
  });

  it('reports estimators that differ only by rounding as tied, even at a large offset', () => {
    for (const distribution of ['normal(mean=10, sd=2)', 'normal(mean=1e10, sd=2)']) {
      const estimators = ['median', 'mean / 3 * 3', 'mean', 'sum / n'];
      const { best, tied, findings } = reportComparison({ ...normalRequest, distribution, estimators });
      assert.deepEqual({ best, tied }, { best: 1, tied: [1, 2, 3] });
      assert.match(findings[0], /^"mean \/ 3 \* 3", "mean" and "sum \/ n" are tied for the least risk/);
    }
  });

  it('reports different estimators with equal risks as tied', () => {
    const report = reportComparison({ ...normalRequest, estimators: ['9', '12', '11'] });
    assert.deepEqual(report.tied, [0, 2]);
  });

  it('has no best estimator if every risk is infinite', () => {
    const { best, tied } = reportComparison({ ...normalRequest, loss: 'never_over', estimators: ['mean', 'max'] });
    assert.deepEqual({ best, tied }, { best: null, tied: [] });
  });

  it('evaluates sd and sampleSd as the square roots of the two variances', () => {
    const estimators = ['sd', 'sqrt(variance)', 'sampleSd', 'sqrt(sampleVariance)'];
    const risks = reportComparison({ ...normalRequest, target: 'sd', estimators }).estimators.map(({ risk }) => risk);
    assertNear(risks[0], risks[1]);
    assertNear(risks[2], risks[3]);
  });

  it('accepts squared_log on a normal distribution if the target is positive', () => {
    const request = { ...normalRequest, distribution: 'normal(100, 5)', loss: 'squared_log', trials: 5000 };
    assertNear(reportComparison(request).estimators[0].risk, 25 / 5 / 100 ** 2, 0.1);
  });

  it('names the option at fault in a refusal', () => {
    for (const [change, parameters] of [
      [{ distribution: 'normal(0)' }, { option: 'distribution' }],
      [{ target: 'max' }, { option: 'target' }],
      [{ loss: 'h^2' }, { option: 'loss' }],
      [{ trials: 1 }, { option: 'trials' }],
      [{ estimators: ['mean', 'log(-max)'] }, { option: 'estimators', index: 1 }],
    ]) {
      assert.throws(() => reportComparison({ ...normalRequest, ...change }), { parameters });
    }
  });

  it('changes with the seed', () => {
    assert.notEqual(
      reportComparison({ ...normalRequest, seed: 2 }).estimators[0].risk,
      reportComparison(normalRequest).estimators[0].risk,
    );
  });

  it('takes a number, a parameter or a formula as the target', () => {
    const getTargetValue = (target) => reportComparison({ ...normalRequest, target }).target.value;
    assert.deepEqual([-2.5, '1e-3', 'sd', 'mode', 'mean + 2 sd'].map(getTargetValue), [-2.5, 0.001, 2, 10, 14]);
  });

  it('takes an omitted scale from the distribution, with a note', () => {
    const { loss, notes } = reportComparison({ ...normalRequest, loss: 'huber' });
    assert.equal(loss, 'huber(delta=2.69)');
    assert.match(notes[0], /delta = 2.69/);
  });

  it('checks the domain of the loss against the target, not the draws', () => {
    const request = { ...normalRequest, target: 'variance', loss: 'squared_log', estimators: ['variance'] };
    assert.ok(reportComparison(request).estimators[0].risk > 0);
  });

  it('warns that a simulation cannot show the infinite risk of a heavy tail', () => {
    assert.match(reportComparison({ ...normalRequest, distribution: 'student_t(df=2)' }).notes[0], /infinite variance/);
  });

  it('stops when its progress callback throws', () => {
    const cancel = (fraction) => assert.ok(fraction < 0.01, 'cancelled');
    assert.throws(() => reportComparison({ ...normalRequest, size: 10_000, trials: 100_000 }, cancel), /cancelled/);
  });

  for (const [change, message] of [
    [{ target: 'max' }, /max of normal\(mean=10, sd=2\) does not exist/],
    [{ distribution: 'student_t(df=1)' }, /mean of student_t\(df=1\) does not exist/],
    [{ target: 'meen' }, /Did you mean mean\?/],
    [{ estimators: ['varaince'] }, /Did you mean variance\?/],
    [{ estimators: [] }, /at least one estimator/],
    [{ estimators: ['sqrt(mean - 10)'] }, /"sqrt\(mean - 10\)" gives no finite number in trial \d+, where mean is/],
    [{ estimators: ['sampleVariance'], size: 1 }, /sampleVariance needs two values/],
    [{ estimators: ['mean - 20'], loss: 'squared_log' }, /squared_log is not defined for the estimate -/],
    [{ loss: 'h^2' }, /does not use y/],
    [{ size: 0 }, /size must be/],
    [{ trials: 1 }, /trials must be/],
    [{ size: 1e6, trials: 1001 }, /limited to 1,000,000,000 draws/],
  ]) {
    it(`refuses ${JSON.stringify(change)} with a message that names the cause`, () => {
      assert.throws(() => reportComparison({ ...normalRequest, ...change }), {
        name: 'Refusal',
        blame: 'call',
        message,
      });
    });
  }
});
