import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { getLossKey, type ViewId } from '../../../src/presentation/panel/settings.ts';
import { getStaleness } from '../../../src/webview/state/panel-state.ts';
import { FakeExtension } from './fake-extension.ts';

/** What the user has chosen and what the file holds, kept apart from the store. */
class Model {
  view: ViewId = 'center';
  column = 'a';
  weights: string | undefined;
  filter = '';
  loss = 'quantile(p=0.5)';
  pins: string[] = [];
  rate = '';
  distribution = 'normal(mean=0, sd=1)';
  overlay = 'none';
  trials = '20';
  groupBy: string[] = [];
  /** Undefined while the file is deleted. */
  file: Record<string, number[]> | undefined = createFile(0);
}

function createFile(version: number): Record<string, number[]> {
  return {
    ...(version % 2 === 1 && { inserted: [900, 800, 700, 600, 500] }),
    a: [1, 2, 4, 8, 16].map((value) => value + version),
    b: [70, 10, 30, 20, 50].map((value) => value * (version + 1)),
    ...(version % 3 !== 2 && { w: [1, 3, 1, 1, 1] }),
    g: [0, 0, 1, 1, 1],
  };
}

function formatFile(file: Record<string, number[]>) {
  const rows = file.a.map((_, row) => Object.values(file).map((values) => values[row]));
  return [Object.keys(file), ...rows].map((cells) => `${cells.join(',')}\n`).join('');
}

const FILTERS: Record<string, ((g: number) => boolean) | undefined> = {
  '': () => true,
  'g == 1': (g) => g === 1,
  'g ==': undefined,
};
const DISTRIBUTION_CENTERS: Record<string, number | undefined> = {
  'normal(mean=0, sd=1)': 0,
  'normal(mean=7, sd=2)': 7,
  'normal(': undefined,
};

/** The selected values, each repeated by its weight. Undefined where the settings select none. */
function listValues({ file, column, weights, filter }: Model, group?: number) {
  const predicate = FILTERS[filter];
  if (!file || !predicate || (weights && !file[weights])) return undefined;
  return file[column]
    .flatMap((value, row) =>
      predicate(file.g[row]) && (group ?? file.g[row]) === file.g[row]
        ? Array(weights ? file[weights][row] : 1).fill(value)
        : [],
    )
    .sort((x, y) => x - y);
}

function computeMinimizer(loss: string, values: number[] | undefined) {
  if (!values) return undefined;
  const computeQuantile = (p: number) =>
    (values[Math.ceil(p * values.length) - 1] + values[Math.floor(p * values.length)]) / 2;
  if (loss === 'squared') return values.reduce((sum, value) => sum + value) / values.length;
  if (loss === 'absolute') return computeQuantile(0.5);
  const p = /^quantile\(p=(.*)\)$/.exec(loss)?.[1];
  return p === undefined ? undefined : computeQuantile(Number(p));
}

type Command = { readonly name: string; readonly run: (model: Model, panel: FakeExtension) => void };

function defineCommand<T>(
  name: string,
  values: readonly T[],
  run: (model: Model, panel: FakeExtension, value: T) => unknown,
) {
  return fc.constantFrom(...values).map((value): Command => ({
    name: `${name} ${JSON.stringify(value)}`,
    run: (model, panel) => run(model, panel, value),
  }));
}

const COMMANDS = [
  defineCommand(
    'view',
    ['center', 'center', 'compare', 'distribution', 'estimators', 'formula'] as const,
    (model, { store }, view) => store.setView((model.view = view)),
  ),
  defineCommand('column', ['a', 'b'], (model, { store }, column) =>
    store.update('data', { column: (model.column = column) }),
  ),
  defineCommand('weights', [undefined, 'w'], (model, { store }, weights) =>
    store.update('data', { weights: (model.weights = weights) }),
  ),
  defineCommand('filter', Object.keys(FILTERS), (model, { store }, filter) =>
    store.update('data', { filter: (model.filter = filter) }),
  ),
  defineCommand('loss', ['squared', 'absolute', 'quantile(p=0.5)', '(y - '], (model, { store }, loss) =>
    store.update('shared', { loss: (model.loss = loss) }),
  ),
  defineCommand('slider', [0.25, 0.75], (model, { store }, p) => {
    const loss = store.state.losses.shared;
    if (getLossKey(model.view) !== 'shared' || loss?.report.name !== 'quantile') return;
    store.setLossParameter('p', p);
    // The slider may be ignored while its loss is unconfirmed, and must be if the field holds another loss.
    if (loss.isAdjustable && model.loss.startsWith('quantile')) model.loss = `quantile(p=${p})`;
  }),
  defineCommand('pin', ['absolute', 'worst_case'], (model, { store, settings }, loss) => {
    model.pins.push(loss);
    store.update('center', { pins: [...settings.center.pins, { loss }] });
  }),
  defineCommand('rate', ['', '0.25', 'fast'], (model, { store }, rate) =>
    store.update('center', { section: 'descent', rate: (model.rate = rate) }),
  ),
  defineCommand('distribution', Object.keys(DISTRIBUTION_CENTERS), (model, { store }, text) =>
    store.update('distribution', { distribution: (model.distribution = text) }),
  ),
  defineCommand('overlay', ['none', 'column'] as const, (model, { store }, overlay) =>
    store.update('distribution', { overlay: (model.overlay = overlay) }),
  ),
  defineCommand('trials', ['20', '30', 'many'], (model, { store }, trials) =>
    store.update('estimators', { trials: (model.trials = trials) }),
  ),
  defineCommand('group', [[], ['g']], (model, { store }, groupBy) =>
    store.update('compare', { groupBy: (model.groupBy = groupBy) }),
  ),
  defineCommand('edit', [0, 1, 2, 3, undefined], (model, panel, version) => {
    model.file = version === undefined ? undefined : createFile(version);
    panel.writeFile(model.file && formatFile(model.file));
  }),
  defineCommand('lens', [true], (model, panel) => {
    if (!model.file) return;
    model.view = 'center';
    panel.open(formatFile(model.file), { column: model.column, defaultLoss: 'squared' });
  }),
  defineCommand('cancel', [true], (_, { store }) => store.cancel()),
  defineCommand('reload', [true], (_, panel) => panel.reload()),
];
const DELIVERY = defineCommand('deliver', [0, 1, Infinity], (_, panel, index) => panel.deliver(index));

function assertSettings(model: Model, { settings }: FakeExtension) {
  const { view, data, shared, center, distribution, estimators, compare } = settings;
  assert.deepEqual(
    {
      ...{ view, column: data.column, weights: data.weights, filter: data.filter, loss: shared.loss },
      ...{ pins: center.pins.map(({ loss }) => loss), rate: center.rate, trials: estimators.trials },
      ...{
        distribution: distribution.distribution,
        overlay: distribution.overlay,
        groupBy: compare.groupBy,
        file: model.file,
      },
    },
    { ...model },
  );
}

/** Returns how many numbers were compared. */
function assertUnmarkedNumbers(model: Model, panel: FakeExtension) {
  const { report, risk, store } = panel;
  const values = listValues(model);
  const pairs: [actual: number | null | undefined, expected: number | undefined][] = [];
  if (!getStaleness(store.state, 'data') && report.data?.counts)
    pairs.push([report.data.counts.valueCount, listValues({ ...model, weights: undefined })?.length]);
  if (!getStaleness(store.state, 'statistics') && report.statistics && model.view === 'center')
    pairs.push([report.statistics.centers[0].minimum.minimizer, computeMinimizer('squared', values)]);
  const result = getStaleness(store.state, 'result') ? undefined : report.result;
  if (result && model.view === 'center') pairs.push([risk!.minimum.minimizer, computeMinimizer(model.loss, values)]);
  if (result && risk?.descent && model.view === 'center' && model.rate !== '')
    pairs.push([risk.descent.rate, Number(model.rate)]);
  if (result && model.view === 'distribution' && !model.loss.startsWith('quantile'))
    pairs.push([
      risk!.minimum.minimizer,
      model.loss === '(y - ' ? undefined : DISTRIBUTION_CENTERS[model.distribution],
    ]);
  if (result && risk?.overlay) pairs.push([risk.overlay.minimum.minimizer, computeMinimizer(model.loss, values)]);
  if (result?.kind === 'estimators') pairs.push([result.estimators.trials, Number(model.trials)]);
  for (const group of result?.kind === 'groups' ? result.groups.groups : [])
    if (!('error' in group))
      pairs.push([group.minimizer, computeMinimizer(model.loss, listValues(model, Number(group.key[0])))]);
  for (const [actual, expected] of pairs)
    assert.ok(Math.abs(actual! - expected!) < 1e-9, `shows ${actual}, expected ${expected}`);
  return pairs.length;
}

describe('the panel under random edits, view switches, cancellations and reloads', () => {
  it('keeps every setting, and marks every number that is not current', async () => {
    let comparisonCount = 0;
    const commands = fc.array(
      fc.oneof({ arbitrary: fc.oneof(...COMMANDS), weight: 3 }, { arbitrary: DELIVERY, weight: 2 }),
      { maxLength: 40, size: 'max' },
    );
    const property = fc.property(commands, (sequence) => {
      const model = new Model();
      const panel = new FakeExtension().open(formatFile(model.file!), { column: 1, loss: model.loss }).deliverAll();
      panel.store.update('estimators', { trials: model.trials });
      for (const { run } of sequence) {
        run(model, panel);
        assertSettings(model, panel);
        comparisonCount += assertUnmarkedNumbers(model, panel);
      }
      panel.store.setView((model.view = 'center'));
      panel.deliverAll();
      const isValid = computeMinimizer(model.loss, listValues(model)) !== undefined;
      assert.equal(panel.risk !== undefined && !getStaleness(panel.store.state, 'result'), isValid);
      assert.equal(panel.store.state.run.status, 'idle');
    });
    await fc.assert(property, { seed: 14, numRuns: 120 });
    assert.ok(comparisonCount > 500, `only ${comparisonCount} numbers were compared`);
  }).timeout(60_000);
});
