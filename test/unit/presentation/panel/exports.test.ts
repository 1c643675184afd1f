import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import { toJson } from '../../../../src/presentation/json.ts';
import {
  exportMarkdown,
  exportObject,
  listCsvExports,
  listInputs,
  type ExportedReport,
} from '../../../../src/presentation/panel/exports.ts';
import { createReport, createSettings, FOUR_VALUES, type SettingsChanges } from './support.ts';

const SOURCES = {
  primary: { uri: 'file:///data.csv', label: 'data.csv' },
  secondary: { uri: 'file:///new.csv', label: 'new.csv' },
};
const DESCENT = { section: 'descent', start: '0', rate: '1/4', tolerance: '0.6' } as const;

const formatNamedColumn = (name: string) => `id,"${name.replaceAll('"', '""')}"\na,1\nb,2\nc,6\n`;

function createExports(text: string | undefined, changes: SettingsChanges = {}, secondText?: string) {
  const report = createReport(text, changes, secondText) as ExportedReport;
  const inputs = listInputs(SOURCES, createSettings(changes), report);
  return {
    markdown: exportMarkdown(report, inputs),
    json: JSON.parse(toJson(exportObject(report, inputs))),
    csv: Object.fromEntries(listCsvExports(report.result, inputs).map(({ name, create }) => [name, parse(create())])),
  };
}

describe('the panel’s exports', () => {
  it('name every option that the result depends on', () => {
    const { markdown, json } = createExports('ms,n\n1,1\n2,1\n3,2\n10,1\n99,1\n', {
      data: { column: 'ms', weights: 'n', filter: 'ms < 50' },
      center: { ...DESCENT, maxSteps: '9', guess: '6' },
      interval: { isEnabled: true, level: 0.9, seed: '7' },
    });
    const request = {
      source: 'data.csv',
      column: 'ms',
      where: 'ms < 50',
      weights: 'n',
      loss: 'squared',
      interval: 0.9,
      seed: 7,
      start: 0,
      rate: 0.25,
      tolerance: 0.6,
      maxSteps: 9,
      at: 6,
    };
    assert.deepEqual(json.request, request);
    for (const [name, value] of Object.entries(request))
      assert.ok(markdown.replaceAll('\\', '').includes(`${name}: ${value}`), name);
    assert.deepEqual([json.minimizer, json.at.h], [3.8, 6]);
  });

  it('label an interpolated percentile apart from the minimizer of the quantile loss', () => {
    const { markdown } = createExports(FOUR_VALUES, { shared: { loss: 'p90' } });
    assert.match(markdown, /is 10\..*not interpolated/);
    assert.ok(markdown.includes('| p90 (interpolated) | 7.9 |'));
  });

  it('have one row for each loss, whether a center, current or pinned', () => {
    const pins = [{ loss: 'absolute' }, { loss: '(k y - h)^2', set: { k: 3 } }];
    const { markdown } = createExports(FOUR_VALUES, {
      shared: { loss: '(k y - h)^2', set: { k: 2 } },
      center: { pins },
    });
    assert.equal(markdown.split('| absolute | median | 2.5 |').length, 2);
    assert.match(markdown, /k=2 \| minimizer \| 8 \|.*\n.*k=3 \| minimizer \| 12 \|/);
  });

  it('include the overlay and its excess risk', () => {
    const { markdown, json, csv } = createExports(FOUR_VALUES, {
      view: 'distribution',
      distribution: { overlay: 'column' },
    });
    assert.ok(markdown.includes('Empirical, on x, n = 4: mean 4, variance 12.5, excess risk 16.'));
    assert.deepEqual(
      [json.overlay.minimizer, json.overlay.excessRisk, json.distribution],
      [4, 16, 'normal(mean=0, sd=1)'],
    );
    assert.match(csv.curve[0][2], /^empirical R\(h\)/);
  });

  it('give the table of groups', () => {
    const { markdown, csv } = createExports('g,x\na|b,1\na|b,3\nc,7\n', {
      view: 'compare',
      compare: { groupBy: ['g'] },
      omitsIntervals: true,
    });
    assert.ok(markdown.includes('| a\\|b | 2 | 2 | 1 |\n| c | 1 | 7 | 0 |'));
    assert.deepEqual(csv.groups[1].slice(0, 4), ['a|b', 'squared', '2', '2']);
  });

  it('give the estimators, with the seed and the trials that were automatic', () => {
    const { markdown, json } = createExports(undefined, { view: 'estimators' });
    assert.match(markdown, /Estimating max = 30 [^]*\| max \+ 1 \| ∞ \| – \|/);
    assert.deepEqual([json.request.seed, json.request.trials], [1, 10_000]);
  });

  it('keep a name from becoming markup, a link or a new line', () => {
    const { markdown } = createExports(formatNamedColumn('<b>*a*</b> [x](command:y)\n# https://e.org a_b'));
    assert.ok(markdown.includes(String.raw`\<b\>\*a\*\</b\> \[x\](command:y) \# https\://e.org a_b`), markdown);
  });

  it('keep an infinite risk in JSON', () => {
    const { json } = createExports(undefined, {
      view: 'distribution',
      distribution: { distribution: 'student_t(df=2)' },
    });
    assert.deepEqual([json.minimizer, json.risk], [null, 'Infinity']);
  });

  it('list the risk at each h, with infinite intervals and isolated minima', () => {
    const listPoints = (loss: string, text = FOUR_VALUES): number[][] =>
      createExports(text, { shared: { loss } })
        .csv.curve.slice(1)
        .map((row) => row.map(parseFloat));
    assert.ok(listPoints('squared').length > 100);
    for (const [h, risk] of listPoints('squared')) assert.ok(Math.abs(risk - 12.5 - (4 - h) ** 2) < 1e-9);
    for (const [h, risk] of listPoints('never_over')) assert.equal(risk === Infinity, h > 1, String(h));
    assert.deepEqual(
      listPoints('zero_one', 'x\n1\n1\n1\n5\n').filter(([, risk]) => risk < 1),
      [
        [1, 0.25],
        [5, 0.75],
      ],
    );
  });

  for (const name of ['=1+1', '@SUM(A1)', 'a",=1+1', 'a;=1+1', 'a\t=1+1']) {
    it(`start no CSV cell like a spreadsheet formula, for a column named ${JSON.stringify(name)}`, () => {
      const [header] = createExports(formatNamedColumn(name)).csv.curve;
      assert.equal(header.length, 2);
      for (const cell of header) assert.doesNotMatch(cell, /(^|[;\t\n])[=+\-@]/);
    });
  }

  it('list the steps of a descent', () => {
    const { markdown, csv } = createExports(FOUR_VALUES, { center: DESCENT });
    assert.ok(markdown.includes('| 0 | 0 | 28.5 | -8 |\n| 1 | 2 | 16.5 | -4 |'));
    assert.deepEqual(csv.steps.slice(0, 2), [
      ['i', 'h', 'risk', 'slope', 'rate'],
      ['0', '0', '28.5', '-8', '0.25'],
    ]);
  });
});
