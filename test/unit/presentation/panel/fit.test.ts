import assert from 'node:assert/strict';
import { readText } from '../../../../src/io/read.ts';
import { exportMarkdown, listCsvExports } from '../../../../src/presentation/panel/exports.ts';
import { PanelReporter } from '../../../../src/presentation/panel/reporter.ts';
import { DEFAULT_SETTINGS } from '../../../../src/presentation/panel/settings.ts';
import { assertNear, range, seeded } from '../../core/support.ts';

function createFitView(text, fit, { loss = 'squared', filter = '' } = {}) {
  const inputs = { primary: { label: 'data.csv', table: { value: readText(text) } } };
  const settings = {
    ...DEFAULT_SETTINGS,
    view: 'fit',
    data: { column: 'y', filter },
    shared: { loss },
    fit: { ...DEFAULT_SETTINGS.fit, ...fit },
  };
  return new PanelReporter(() => undefined).createReport(inputs, settings);
}

const ROWS = 'x,z,y\n0,5,1\n9,5,\n1,2,3\n2,7,5\n3,1,7\n4,0,29\n';

describe('the report of the Fit view', () => {
  it('numbers the points by their row in the whole table', () => {
    const { plot, residuals } = createFitView(ROWS, { predictors: ['x'] }, { loss: 'never_over', filter: 'x > 0' })
      .result.fit;
    assert.deepEqual(
      plot.points.map(({ row, y }) => [row, y]),
      [
        [2, 3],
        [3, 5],
        [4, 7],
        [5, 29],
      ],
    );
    assert.equal(residuals.largest[0].row, 5);
  });

  it('plots against a predictor that the others derive from, and otherwise against the fitted values', () => {
    const { plot } = createFitView(ROWS, { predictors: ['x^2', 'x'] }).result.fit;
    assert.equal(plot.xTitle, 'x');
    for (const { x, row } of plot.curves[0]) assert.deepEqual(row, [1, x * x, x]);
    assert.equal(createFitView(ROWS, { predictors: ['x', 'z'] }).result.fit.plot.xTitle, 'fitted value');
  });

  it('fits each pinned loss, and keeps a pin that has no fit', () => {
    const { pins } = createFitView(ROWS, { predictors: ['x'], pins: [{ loss: 'absolute' }, { loss: 'zero_one' }] })
      .result.fit;
    assert.deepEqual(
      pins.map(({ coefficients }) => coefficients),
      [[1, 2], undefined],
    );
  });

  it('draws contours on which the risk is constant', () => {
    const { contours } = createFitView(ROWS, { predictors: ['x'], section: 'descent' }).result.fit;
    const computeRisk = ({ x, y }) =>
      [1, 3, 5, 7, 29].reduce((sum, value, index) => sum + (value - x - y * index) ** 2 / 5, 0);
    const ring = contours.points.slice(contours.points.findIndex(({ y }) => y !== null));
    const risks = ring
      .slice(
        0,
        ring.findIndex(({ y }) => y === null),
      )
      .map(computeRisk);
    assert.ok(risks.length > 10);
    for (const risk of risks) assertNear(risk, risks[0], 0.02);
  });

  it('sends bins and the extreme points in place of 50,000 rows, and accounts for every row', () => {
    const { normal } = seeded(3);
    const text = `x,y\n${range(50_000, (row) => `${normal()},${row === 123 ? 1e4 : normal()}`).join('\n')}`;
    const { plot } = createFitView(text, { predictors: ['x'] }).result.fit;
    assert.ok(plot.points.length + plot.bins.length < 2100);
    assert.equal(plot.points.length + plot.bins.reduce((sum, { count }) => sum + count, 0), 50_000);
    assert.ok(plot.points.some(({ row, y }) => row === 123 && y === 1e4));
  });

  it('attributes each error to its field, and keeps the fit where it can', () => {
    const listErrors = (fit) => createFitView(ROWS, { predictors: ['x'], ...fit }).errors.map(({ field }) => field);
    assert.deepEqual(
      [{ predictors: ['x', '2*x'] }, { ridge: '-1' }, { section: 'descent', start: '1' }].flatMap(listErrors),
      ['predictor', 'ridge', 'start'],
    );
    const { errors, result } = createFitView(ROWS, { predictors: ['x'], predict: 'q=1' });
    assert.deepEqual([errors[0].field, result.kind], ['predict', 'fit']);
  });

  it('exports the fit and the steps', () => {
    const report = createFitView(
      ROWS,
      { predictors: ['x'], section: 'descent', rate: '1/8', maxSteps: '1' },
      { loss: 'absolute' },
    );
    assert.match(exportMarkdown(report, {}), /^\*\*y = 1 \+ 2·x\*\*/);
    const [coefficients, steps] = listCsvExports(report.result, {}).map(({ create }) => create());
    assert.match(coefficients, /\nx,2,/);
    assert.match(steps, /\n0,0,0,9,-1,-2,0\.125\n1,0\.125,0\.25,/);
  });
});
