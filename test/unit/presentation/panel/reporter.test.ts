import assert from 'node:assert/strict';
import { LOSS_CATALOG } from '../../../../src/core/losses/catalog.ts';
import type { MinimumReport } from '../../../../src/presentation/minimize.ts';
import type { FieldId } from '../../../../src/presentation/panel/fields.ts';
import type { PanelReport } from '../../../../src/presentation/panel/reports/types.ts';
import { createReport, createRisk, FOUR_VALUES, type SettingsChanges } from './support.ts';

const formatColumn = (values: readonly number[]) => `x\n${values.join('\n')}\n`;
const countTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const listFields = ({ errors }: PanelReport) => errors.map(({ field }) => field);
const listCenters = (text: string) =>
  createReport(text).statistics!.centers.map(({ title, minimum }) => [title, minimum.label]);

describe('PanelReporter', () => {
  it('lists the mode among the centers for discrete data only', () => {
    assert.deepEqual(listCenters(formatColumn([1, 1, 1, 2, 10])).slice(0, 3), [
      ['mean', '3'],
      ['median', '1'],
      ['mode', '1'],
    ]);
    const rounded = formatColumn([...countTo(200), 31, 31, 41, 41].map((value) => value / 10));
    assert.deepEqual(
      listCenters(rounded).map(([title]) => title),
      ['mean', 'median', 'robust center'],
    );
  });

  it('labels both standard deviations, and both definitions of a percentile', () => {
    const { statistics, result } = createReport(FOUR_VALUES, { shared: { loss: 'p90' } });
    assert.deepEqual(statistics!.moments.slice(0, 2), [
      { label: 'SD (÷ n)', value: '3.536' },
      { label: 'SD (÷ n − 1)', value: '4.082' },
    ]);
    assert.deepEqual([statistics!.percentiles[5].value, statistics!.percentileMethod], ['7.9', 'interpolated']);
    assert.ok(result?.kind === 'risk');
    assert.deepEqual([result.risk.formatted.value, result.risk.formatted.definition], ['10', 'not interpolated']);
  });

  it('shows roundoff as 0', () => {
    assert.equal(createRisk(formatColumn([0.1, 0.2, -0.3])).formatted.value, '0');
  });

  it('marks no minimum where no value repeats, or where there is none', () => {
    assert.equal(createRisk(FOUR_VALUES, { shared: { loss: 'zero_one' } }).optimum, undefined);
    const { optimum, formatted } = createRisk(FOUR_VALUES, { shared: { loss: '1 - (y-h)^2' } });
    assert.deepEqual([optimum, formatted.value, formatted.risk], [undefined, 'no minimizer', '-∞']);
  });

  const invalidSettings: [FieldId, SettingsChanges][] = [
    ['loss', { shared: { loss: '(y - ' } }],
    ['column', { data: { column: 'gone' } }],
    ['where', { data: { filter: 'a >' } }],
    ['where', { data: { filter: 'a > 100' } }],
    ['weights', { data: { column: 'a', weights: 'b' } }],
    ['guess', { center: { guess: 'three' } }],
    ['rate', { center: { section: 'descent', rate: 'fast' } }],
    ['seed', { interval: { isEnabled: true, seed: 'x' } }],
    ['by', { view: 'compare', compare: { groupBy: ['gone'] } }],
    ['distribution', { view: 'distribution', distribution: { distribution: 'normal(sd=-1)' } }],
    ['target', { view: 'estimators', estimators: { target: 'maxx' } }],
    ['trials', { view: 'estimators', estimators: { trials: '1' } }],
    ['size', { view: 'estimators', estimators: { size: '' } }],
  ];
  for (const [field, changes] of invalidSettings) {
    it(`attributes ${JSON.stringify(changes)} to the field ${field}`, () => {
      assert.deepEqual(listFields(createReport('a,b\n1,-1\n2,1\n', changes)), [field]);
    });
  }

  it('lists the columns while the chosen one is invalid', () => {
    assert.deepEqual(
      createReport('a,b,b\n1,2,3\n', { data: { column: 'gone' } }).data!.columns.map(({ selector }) => selector),
      ['a', 2, 3],
    );
  });

  it('gives an unknown name in a formula no value, and ignores the parameters of an earlier formula', () => {
    for (const loss of ['(k y - h)^2', '(Y-h)^2', '(x-h)^2'])
      assert.deepEqual(listFields(createReport(FOUR_VALUES, { shared: { loss } })), ['loss']);
    assert.equal(createRisk(FOUR_VALUES, { shared: { loss: 'y^2-2yh+h^2' } }).formatted.value, '4');
    assert.equal(
      createRisk(FOUR_VALUES, { shared: { loss: '(k y - h)^2', set: { k: 2, old: 5 } } }).formatted.value,
      '8',
    );
  });

  it('accepts digit groups in a count, and counts empty estimator fields in the index of an error', () => {
    const { result } = createReport(undefined, {
      view: 'estimators',
      estimators: { trials: '1,200', estimators: ['', 'max'] },
    });
    assert.ok(result?.kind === 'estimators');
    assert.equal(result.estimators.trials, 1200);
    assert.equal(
      createReport(undefined, { view: 'estimators', estimators: { estimators: ['', 'max', 'mx'] } }).errors[0]
        .parameters!.index,
      2,
    );
  });

  it('scores estimators under a loss that is defined at the target only', () => {
    const estimators = { distribution: 'normal(100, 5)', target: 'mean', loss: 'squared_log', trials: '10' };
    assert.equal(createReport(undefined, { view: 'estimators', estimators }).result?.kind, 'estimators');
  });

  it('gives a slider the same range for any value', () => {
    const [narrow, wide] = [0.1, 100].map(
      (sigma) => createRisk(FOUR_VALUES, { shared: { loss: `ucsd(sigma=${sigma})` } }).loss.parameters[0].range!,
    );
    assert.deepEqual(narrow, wide);
    assert.ok(narrow.isLogarithmic && narrow.low < 0.1 && narrow.high > 30);
  });

  it('evaluates a guess, and extends the plot to include it', () => {
    const { guess, plot } = createRisk(FOUR_VALUES, { center: { guess: '24', pins: [{ loss: 'absolute' }] } });
    assert.deepEqual([guess!.risk, guess!.slope, guess!.excessRisk, guess!.cumulativeFraction], [412.5, 40, 400, 1]);
    assert.equal(guess!.identities[1], 'R_abs(h)² ≤ R_sq(h): 400 ≤ 412.5');
    assert.ok(plot.window.high > 24);
  });

  it('traces the risk of a large sample to within a pixel, with fewer points', () => {
    const values = countTo(20_000).map((index) => (index % 3) * 40 + Math.sin(index) * 6);
    const { plot } = createRisk(formatColumn(values), { shared: { loss: 'ucsd(sigma=3)' } });
    assert.ok(plot.points.length < 400);
    plot.points.slice(1).forEach((right, index) => {
      const left = plot.points[index];
      const h = (left.x + right.x) / 2;
      const expected = 1 - values.reduce((sum, y) => sum + Math.exp(-(((y - h) / 3) ** 2)), 0) / values.length;
      assert.ok(Math.abs((left.y! + right.y!) / 2 - expected) < (plot.range.high - plot.range.low) / 300, `h = ${h}`);
    });
  });

  it('counts the values beyond each edge of the window', () => {
    assert.deepEqual(
      createRisk(formatColumn(countTo(100)), { center: { zoom: { low: 10.5, high: 99.5 } } }).marginal!.overflows,
      [
        { side: 'left', end: 1, text: '10 values outside, down to 1' },
        { side: 'right', end: 100, text: '1 value outside, up to 100' },
      ],
    );
    const { marginal } = createRisk(undefined, {
      view: 'distribution',
      distribution: { zoom: { low: -1.96, high: 9 } },
    });
    assert.deepEqual(marginal!.overflows, [{ side: 'left', text: '2.5% of the probability outside' }]);
  });

  it('draws few values as stems, and many as a density', () => {
    assert.deepEqual(createRisk(formatColumn([1, 1, 1, 5])).marginal!.stems, [
      { x: 1, y: 0.75 },
      { x: 5, y: 0.25 },
    ]);
    const { bars } = createRisk(formatColumn(countTo(1000))).marginal!;
    assert.ok(Math.abs(bars.reduce((sum, { y }) => sum + y! * (bars[1].x - bars[0].x), 0) - 1) < 1e-9);
  });

  it('draws no values on the axis of a rate', () => {
    const { marginal, rateDensity } = createRisk(FOUR_VALUES, { shared: { loss: 'exponential' } });
    assert.deepEqual([marginal, rateDensity!.rate], [undefined, 0.25]);
    for (const { x, y } of rateDensity!.points) assert.ok(Math.abs(y! - 0.25 * Math.exp(-x / 4)) < 1e-12);
  });

  it('rescales a pin to the plot, and keeps one that cannot be drawn in the legend', () => {
    const pins = ['ucsd(sigma=2)', 'exponential', 'squared_log'].map((loss) => ({ loss }));
    const {
      plot,
      pins: [ucsd, rate, refused],
    } = createRisk(formatColumn([0, 1000, 2000, 9000]), { center: { pins } });
    const heights = ucsd.trace!.points.map(({ y }) => (y! - plot.range.low) / (plot.range.high - plot.range.low));
    assert.ok(Math.min(...heights) >= 0 && Math.min(...heights) < 0.1 && Math.max(...heights) > 0.7);
    assert.match(rate.label, /another axis/);
    assert.match(refused.label, /^squared_log: .*0/);
    assert.deepEqual([rate.trace, refused.trace], [undefined, undefined]);
  });

  it('gives the unfiltered rows of the values that add most', () => {
    const changes = { data: { column: 'x', weights: 'w', filter: 'x < 50' }, center: { section: 'loss' } } as const;
    assert.deepEqual(createRisk('x,w\n100,1\n,1\n0,3\n7,\n4,1\n', changes).contributions, [
      { row: 4, value: 4, loss: 9, fraction: 0.75 },
      { row: 2, value: 0, loss: 1, fraction: 0.25 },
    ]);
  });

  it('overlays data on a distribution under the same loss, and names its weights', () => {
    const changes = { view: 'distribution', distribution: { overlay: 'column' } } as const;
    const risk = createRisk(FOUR_VALUES, { ...changes, shared: { loss: 'huber' } });
    assert.equal(risk.overlay!.minimum.loss.text, risk.formatted.loss);
    const { overlay } = createRisk('x,w\n1,1\n5,3\n', { ...changes, data: { column: 'x', weights: 'w' } });
    assert.deepEqual([overlay!.name, overlay!.excessRisk], ['x weighted by w, n = 2', 16]);
  });

  it('gives the mode and the frequencies of a text column', () => {
    const { result } = createReport('route,ms\nb,1\na,2\nb,3\nc,9\n', { data: { column: 'route', filter: 'ms < 5' } });
    assert.ok(result?.kind === 'frequencies');
    assert.deepEqual(
      [result.frequencies.mode.modes, result.frequencies.rows.map(({ count }) => count)],
      [['b'], [2, 1]],
    );
  });

  it('gives the mode of a text column in each group', () => {
    const { result } = createReport('g,t,x\na,p,1\na,q,1\na,q,1\nb,p,1\n', {
      view: 'compare',
      data: { column: 't' },
      compare: { groupBy: ['g'] },
    });
    assert.ok(result?.kind === 'groups');
    assert.deepEqual(
      result.groups.groups.map((group) => 'modes' in group && group.modes),
      [['q'], ['p']],
    );
  });

  it('names the group that an interval warning is about', () => {
    const rows = countTo(200).map((index) => (index % 2 ? `varied,${index}` : 'constant,5'));
    const { result } = createReport(`g,x\n${rows.join('\n')}`, { view: 'compare', compare: { groupBy: ['g'] } });
    assert.ok(result?.kind === 'groups');
    assert.match(result.groups.notes.join('\n'), /in 1 group\. For "constant": All the values are the same/);
  });

  it('sorts and pages groups, and plots the selected one', () => {
    const text = `g,x\n${countTo(120)
      .map((group) => `${group},${(group * 7) % 120}\n`)
      .join('')}`;
    const compare = {
      groupBy: ['g'],
      order: { key: 'value', isDescending: true },
      pageIndex: 1,
      selectedKey: ['2'],
    } as const;
    const { result } = createReport(text, { view: 'compare', data: { column: 'x' }, compare, omitsIntervals: true });
    assert.ok(result?.kind === 'groups');
    const { groups, page, selected } = result.groups;
    assert.deepEqual(
      [page, groups.length, (groups[0] as MinimumReport).minimizer, selected!.minimum.minimizer],
      [{ index: 1, pageCount: 3, totalCount: 120 }, 50, 69, 14],
    );
  });

  it('compares two sources in either direction, and plots both sides', () => {
    const compareSources = (isSecondaryBaseline: boolean) => {
      const { result } = createReport(
        FOUR_VALUES,
        { view: 'compare', compare: { against: 'source', isSecondaryBaseline } },
        'x\n5\n7\n',
      );
      assert.ok(result?.kind === 'diff');
      return [
        result.diff.report.comparisons[0].difference,
        ...result.diff.plot!.sides.map(({ name, optimum }) => [name, optimum.x]),
      ];
    };
    assert.deepEqual(compareSources(false), [2, ['baseline: data.csv', 4], ['candidate: new.csv', 6]]);
    assert.deepEqual(compareSources(true), [-2, ['baseline: new.csv', 6], ['candidate: data.csv', 4]]);
  });

  it('reaches the webview with its infinities, and with text that resembles their placeholder', () => {
    const text = 'id,"{""$infinity"":1}"\na,1\nb,2\n';
    assert.deepEqual(createRisk(text, { shared: { loss: '0h + y' } }).minimum.minimizers, [
      { low: -Infinity, high: Infinity },
    ]);
    assert.equal(createReport(text).data!.column!.name, '{"$infinity":1}');
  });

  const edgeCases = {
    'one value': [7],
    'constant values': [3, 3, 3],
    'a large offset': [3000000001, 3000000002, 3000000004],
    'tiny values': [1e-200, 3e-200, 4e-200],
    'huge values': [1e200, 3e200, 4e200],
    'a distant outlier': [...countTo(70), 1e12],
  };
  for (const [name, values] of Object.entries(edgeCases)) {
    it(`has a drawable plot and no NaN under every loss, on ${name}`, () => {
      for (const { name: loss } of LOSS_CATALOG.filter((definition) => definition.name !== 'cross_entropy')) {
        for (const section of ['descent', 'loss'] as const) {
          const risk = createRisk(formatColumn(values), {
            shared: { loss },
            center: { section, guess: String(values[0]) },
          });
          assert.doesNotMatch(JSON.stringify(risk), /NaN|undefined/, `${loss}, ${section}`);
          for (const { window, range } of [risk.plot, ...(risk.shape ? [risk.shape.plot] : [])])
            for (const { low, high } of [window, range])
              assert.ok(low < high && Number.isFinite(high - low), `${loss}, ${section}: ${low} to ${high}`);
        }
      }
    });
  }
});
