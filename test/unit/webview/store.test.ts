import assert from 'node:assert/strict';
import { createDataError } from '../../../src/common/refusal.ts';
import { migrateState } from '../../../src/presentation/panel/migration.ts';
import { getStaleness } from '../../../src/webview/state/panel-state.ts';
import { FakeExtension } from './fake-extension.ts';

const CSV = 'id,ms,n\n1,1,1\n2,2,1\n3,3,1\n4,10,5\n';
const openPanel = () => new FakeExtension().open(CSV, { column: 2 }).deliverAll();

describe('Store', () => {
  it('applies the default loss to a new panel only', () => {
    const panel = new FakeExtension().open(CSV, { defaultLoss: 'absolute' });
    assert.equal(panel.settings.shared.loss, 'absolute');
    assert.equal(panel.reload().open(CSV, { defaultLoss: 'huber' }).settings.shared.loss, 'absolute');
  });

  it('keeps the loss and pins for another file, and drops what names the columns of the first', () => {
    const panel = openPanel();
    panel.store.update('data', { filter: 'id > 1', weights: 'n' });
    panel.store.update('center', { pins: [{ loss: 'absolute' }], rate: '0.1', guess: '3' });
    panel.store.setLoss({ loss: 'worst_case' });
    panel.open('x\n5\n7\n', {}, 'file:///other.csv').deliverAll();
    const { data, center } = panel.settings;
    assert.deepEqual([data.column, data.filter, data.weights], ['x', '', undefined]);
    assert.deepEqual([center.pins, center.rate, center.guess], [[{ loss: 'absolute' }], '0.1', '']);
    assert.equal(panel.risk!.minimum.minimizer, 6);
  });

  it('keeps the zoom when the same lens is clicked again', () => {
    const panel = openPanel();
    panel.store.update('center', { zoom: { low: 3, high: 5 } });
    assert.deepEqual(panel.open(CSV, { column: 2 }).deliverAll().risk!.plot.window, { low: 3, high: 5 });
  });

  it('keeps the distribution and the overlay when a file is picked for the overlay', () => {
    const panel = new FakeExtension();
    panel.store.setView('distribution');
    panel.store.update('distribution', { distribution: 'uniform(0, 8)', overlay: 'column' });
    assert.equal(panel.deliverAll().report.errors[0].code, 'no-source');
    panel.writeFile('x\n1\n3\n').deliverAll();
    assert.deepEqual([panel.risk!.minimum.minimizer, panel.risk!.overlay!.excessRisk!.toFixed(9)], [4, '4.000000000']);
  });

  it('reports a column that was removed, and does not show another', () => {
    const panel = openPanel().writeFile('id,n\n1,5\n2,6\n').deliverAll();
    assert.equal(getStaleness(panel.store.state, 'result')?.reason, 'Column is invalid');
    assert.equal(panel.report.result!.caption, 'squared on ms');
  });

  it('follows a column by position when the header row becomes data', () => {
    const panel = new FakeExtension().open('1,10\n2,20\n3,60\n', { column: 2 }).deliverAll();
    assert.equal(panel.writeFile('1,10\n2,20\n3,60\n', { header: true }).deliverAll().risk!.minimum.minimizer, 40);
  });

  it('updates the statistics while the loss is invalid', () => {
    const panel = openPanel();
    panel.store.setLoss({ loss: '(y -' });
    panel.writeFile('ms\n7\n9\n').deliverAll();
    assert.equal(panel.report.statistics!.centers[0].minimum.minimizer, 8);
    assert.equal(getStaleness(panel.store.state, 'statistics'), undefined);
    assert.equal(getStaleness(panel.store.state, 'result')?.reason, 'Loss is invalid');
  });

  it('keeps both values when two sliders move before a report arrives', () => {
    const panel = openPanel();
    panel.store.setLoss({ loss: '(k y + b - h)^2', set: { k: 1, b: 0 } });
    panel.deliverAll().store.setLossParameter('k', 2);
    panel.store.setLossParameter('b', 5);
    assert.equal(panel.deliverAll().risk!.minimum.minimizer!.toFixed(6), '13.000000');
  });

  it('extends a zoomed plot to the minimizer of a newly chosen loss', () => {
    const panel = openPanel();
    panel.store.update('center', { zoom: { low: 3.5, high: 4.5 } });
    panel.store.setLoss({ loss: 'absolute' });
    const { low, high } = panel.deliverAll().risk!.plot.window;
    assert.ok(low < 2.5 && high === 4.5);
  });

  it('shows a new result before its confidence interval', () => {
    const panel = openPanel();
    panel.store.update('interval', { isEnabled: true });
    panel.deliverAll().store.setLoss({ loss: 'huber' });
    panel.deliver();
    assert.deepEqual(
      [panel.risk!.loss.name, panel.risk!.interval, getStaleness(panel.store.state, 'result')],
      ['huber', undefined, undefined],
    );
    assert.equal(panel.deliver().risk!.interval!.level, 0.95);
  });

  it('marks the result as stale when the worker fails', () => {
    const panel = openPanel();
    panel.store.setLoss({ loss: 'absolute' });
    const { id } = panel.pending[0] as { id: number };
    panel.store.receive({ type: 'failed', id, error: createDataError('out-of-memory', 'Out of memory.') });
    assert.equal(getStaleness(panel.store.state, 'result')?.code, 'failed');
  });
});

describe('state stored by 0.1.0', () => {
  const part = { spans: [{ start: 0, end: 9 }], fingerprint: { head: 'id', digest: 'abc' } };
  const request = {
    view: 'data',
    loss: '(k y - h)^2',
    set: { k: 2 },
    column: 2,
    weights: 3,
    reading: { separator: ',' },
    section: 'guess',
    window: { low: 0, high: 20 },
    guess: 6,
    pins: [{ loss: 'huber(delta=1)' }],
    descent: { start: '1', rate: '1/4' },
    interval: { level: 0.9, seed: 7 },
    distribution: 'exponential(rate=0.5)',
    overlay: { kind: 'draw', size: 12, seed: 3 },
    contest: {
      distribution: 'normal(mean=3, sd=1)',
      size: 4,
      target: 'mean',
      loss: 'absolute',
      estimators: ['median'],
      trials: 50,
    },
  };

  it('keeps its source, with the selection', () => {
    const { uri, part: migratedPart } = migrateState({ version: 1, source: { uri: 'file:///a.txt', part }, request })!
      .sources.primary!;
    assert.deepEqual([uri, migratedPart], ['file:///a.txt', part]);
  });

  it('opens with every setting in effect', () => {
    const panel = new FakeExtension({ version: 1, source: { uri: 'file:///data.csv' }, request })
      .writeFile(CSV)
      .deliverAll();
    const { minimum, guess, pins, plot, interval } = panel.risk!;
    // Twice the weighted mean (1 + 2 + 3 + 5 × 10) / 8.
    assert.equal(minimum.minimizer!.toFixed(6), '14.000000');
    assert.deepEqual(
      [guess!.h, pins[0].pin.loss, plot.window, interval!.level],
      [6, 'huber(delta=1)', request.window, 0.9],
    );
    assert.deepEqual(
      [panel.settings.data.column, panel.settings.data.weights, panel.settings.interval.seed],
      ['ms', 'n', '7'],
    );
    panel.store.update('center', { section: 'descent' });
    assert.deepEqual([panel.deliverAll().risk!.descent!.start, panel.risk!.descent!.rate], [1, 0.25]);
    panel.store.setView('distribution');
    assert.deepEqual(
      [panel.deliverAll().risk!.datasetName, panel.risk!.overlay!.name],
      ['exponential(rate=0.5)', 'a sample with seed 3, n = 12'],
    );
    panel.store.setView('estimators');
    const { result } = panel.deliverAll().report;
    assert.ok(result?.kind === 'estimators');
    assert.deepEqual([result.estimators.size, result.estimators.trials, result.estimators.loss], [4, 50, 'absolute']);
  });

  it('opens a formula without data in the formula view', () => {
    const panel = new FakeExtension({ version: 1, request: { ...request, loss: '(h - 2)^2', set: {} } })
      .reload()
      .deliverAll();
    assert.deepEqual([panel.settings.view, panel.risk!.minimum.minimizer], ['formula', 2]);
  });

  it('is distinguished from state of an unknown version', () => {
    assert.deepEqual([undefined, null, {}, { version: 3 }].map(migrateState), [
      undefined,
      undefined,
      undefined,
      undefined,
    ]);
  });
});
