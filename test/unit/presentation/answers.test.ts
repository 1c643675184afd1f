import assert from 'node:assert/strict';
import { createColumnDataset, createValuesDataset } from '../../../src/analysis/dataset.ts';
import { reportStats } from '../../../src/analysis/stats.ts';
import { TableAnalyzer } from '../../../src/analysis/table-analyzer.ts';
import { readText } from '../../../src/io/read.ts';
import { reportDescent } from '../../../src/presentation/descend.ts';
import { reportCenters, reportMinimum } from '../../../src/presentation/minimize.ts';
import { selectColumn } from '../../../src/table/select-column.ts';
import { refusal } from '../core/support.ts';

const createTestDataset = (...values) => createValuesDataset(Float64Array.from(values));

describe('the report of a minimum', () => {
  for (const [loss, values, pattern] of [
    ['squared', [1, 2, 6], /^The mean is 3\. The variance is 4\.667\.$/],
    ['absolute', [1, 2, 6, 7], /median is 4, and every h from 2 to 6 is as good/],
    ['zero_one', [1, 2, 6], /no mode: no value repeats/],
    ['zero_one', [1, 1, 6, 6], /2 answers tie for the mode: 1, 6/],
    ['exponential', [1, 3], /rate is 0\.5\. The mean negative log-likelihood is 1\.693/],
    ['(y - h)^3', [1, 3], /no minimizer\. The risk falls without end/],
  ]) {
    it(`puts ${loss} on ${values} in words`, () =>
      assert.match(reportMinimum(createTestDataset(...values), { loss }).answer, pattern));
  }

  it('holds null, never NaN, where the loss is not defined', () => {
    assert.deepEqual(reportMinimum(createTestDataset(1, 2), { loss: 'squared_log', at: -1 }).at, {
      h: -1,
      risk: null,
      slope: null,
    });
  });

  it('sets the usual losses side by side, and says which scale it chose', () => {
    const { centers, notes } = reportCenters(createTestDataset(1, 2, 2, 3, 12));
    assert.deepEqual(
      centers.slice(0, 3).map(({ center, label }) => `${center} ${label}`),
      ['mean 4', 'median 2', 'mode 2'],
    );
    assert.deepEqual(notes, ['sigma = 4.426 comes from the spread of the data.']); // 2.985 × 1.4826 × 1
  });

  it('names the line of a value outside the domain, and of a negative weight', () => {
    const table = readText('ms,n\n4,1\n-7,2\n5,-1\n');
    const [ms, n] = ['ms', 'n'].map((name) => selectColumn(table, name));
    assert.throws(
      () => reportMinimum(createColumnDataset(table, ms), { loss: 'squared_log' }),
      refusal(/-7 \(line 3\)/),
    );
    assert.throws(() => createColumnDataset(table, ms, n), refusal(/-1 \(line 4\)/));
  });
});

describe('the report of a descent', () => {
  it('calls a local minimum local, with the global one beside it', () => {
    const { verdict, global } = reportDescent(createTestDataset(0, 0, 10), { loss: 'ucsd(1)', start: 9.5 });
    assert.match(verdict, /local minimum, h = 10\. The global minimum is at (0|[\d.]+e-4\d)/);
    assert.equal(global, false);
  });

  it('says what to try after a divergence', () => {
    assert.match(
      reportDescent(createTestDataset(1, 3), { loss: 'squared', start: 0, rate: 2 }).verdict,
      /^Diverged.*smaller rate/,
    );
  });
});

describe('the report of statistics', () => {
  it('has no sample variance for one value', () =>
    assert.equal(reportStats(new TableAnalyzer(readText('5'))).columns[0].sampleVariance, null));

  it('says so where the variance is beyond a double', () => {
    assert.match(reportStats(new TableAnalyzer(readText('1e200\n3e200'))).notes.join(), /variance.*too large/);
  });
});
