import assert from 'node:assert/strict';
import { diff, readTable } from '../../../src/library/index.ts';
import { createDiffPage, createDiffRecords } from '../../../src/presentation/diff.ts';
import { renderCsv, renderMarkdown } from '../../../src/presentation/page.ts';

const LOW = [10, 11, 12, 13, 14, 15];
const HIGH = [20, 22, 24, 26, 28, 30];

/** One row for each value, after the cells in `prefix`. */
const formatRows = (prefix, values) => values.map((value) => `${prefix}${value}\n`).join('');
const readGroups = (header, groups) =>
  readTable(`${header}\n${groups.map(([key, values]) => formatRows(`${key},`, values)).join('')}`);
const listCodes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe('diff on arrays', () => {
  it('compares medians by default', () => {
    const { baseline, candidate, difference, relativeChange, significant } = diff(LOW, HIGH);
    assert.deepEqual(baseline, { name: 'baseline', count: 6, minimizer: 12.5, risk: 1.5 });
    assert.deepEqual([candidate.minimizer, difference, relativeChange, significant], [25, 12.5, 1, true]);
  });

  it("uses the baseline's scale on both sides", () => {
    const { loss, candidate } = diff(LOW, [20, 21, 22, 23, 24, 1000], 'huber');
    // 1.345 times 1.4826 times a median absolute deviation of 1.5; only 1000 is clipped.
    assert.equal(loss, 'huber(delta=2.991)');
    assert.ok(Math.abs(candidate.minimizer - (110 + 2.991) / 5) < 1e-12);
  });

  it('reports missing values and too few values', () => {
    const result = diff([1, null, 2], [3, 4]);
    assert.deepEqual([result.significant, result.requiredCount], [false, 4]);
    assert.match(result.notes.join('\n'), /^baseline: .*1 missing value[^]*at least 4/);
  });

  it('exceeds a threshold only where the whole interval does', () => {
    const [below, inside] = [0.05, 0.9].map((failAbove) => diff(LOW, HIGH, 'absolute', { failAbove }));
    assert.deepEqual([below.exceedsThreshold, inside.exceedsThreshold], [true, false]);
  });

  it('refuses arguments that are not two samples', () => {
    assert.throws(() => diff(LOW, 'normal(mean=0, sd=1)' as never), { code: 'invalid-option' });
    assert.throws(() => diff(LOW, HIGH, 'absolute', { by: 'x' } as never), { code: 'invalid-option' });
    assert.throws(() => diff(LOW, []), { code: 'no-numbers' });
  });
});

describe('diff on two tables', () => {
  it('matches groups by key, and lists those on one side only', async () => {
    const baseline = await readGroups('route,ms', [
      ['/b', LOW],
      ['/a', LOW],
      ['/old', [1]],
      ['/empty', LOW],
    ]);
    const candidate = await readGroups('route,ms', [
      ['/a', HIGH],
      ['/new', [1, 2]],
      ['/b', LOW],
      ['/empty', ['']],
    ]);
    const report = diff(baseline, candidate, undefined, { by: 'route' });
    assert.deepEqual(
      report.comparisons.map(({ key, significant }) => [key, significant]),
      [
        [['/a'], true],
        [['/b'], false],
      ],
    );
    assert.deepEqual(
      report.unmatchedGroups.map(({ key, side, count }) => `${key} ${side} ${count}`),
      ['/empty baseline 6', '/old baseline 1', '/new candidate 2'],
    );
    assert.equal(report.expectedFalsePositives, 0.1);
  });

  it('matches numeric keys by value', async () => {
    const [baseline, candidate] = await Promise.all(['1', '1.0'].map((key) => readGroups('size,ms', [[key, LOW]])));
    assert.equal(diff(baseline, candidate, undefined, { by: 'size' }).comparisons.length, 1);
  });

  it('refuses tables with no group in common', async () => {
    const [baseline, candidate] = await Promise.all(['a', 'b'].map((key) => readGroups('route,ms', [[key, LOW]])));
    assert.throws(() => diff(baseline, candidate, undefined, { by: 'route' }), { code: 'no-common-groups' });
  });

  it('compares each of very many groups by its own values', async () => {
    const createGroups = (values) => Array.from({ length: 1200 }, (_, key) => [key, values.map((y) => y * (key + 1))]);
    const [baseline, candidate] = await Promise.all(
      [LOW, HIGH].map((values) => readGroups('id,ms', createGroups(values))),
    );
    const { comparisons } = diff(baseline, candidate, undefined, { by: 'id', column: 'ms' });
    const { interval } = diff(LOW, HIGH);
    assert.equal(comparisons.length, 1200);
    comparisons.forEach(({ difference, interval: { low, high } }, key) =>
      assert.deepEqual(
        [difference, low, high],
        [12.5, interval.low, interval.high].map((y) => y * (key + 1)),
      ),
    );
  });

  it('keeps the other groups where the loss refuses one', async () => {
    const table = await readGroups('route,ms', [
      ['a', [...LOW, 0]],
      ['b', LOW],
    ]);
    const { comparisons, refusedGroups } = diff(table, table, 'squared_log', { by: 'route' });
    assert.deepEqual([comparisons[0].key, refusedGroups[0].key], [['b'], ['a']]);
  });

  it("converts the candidate to the baseline's unit, without a rounding error", async () => {
    for (const texts of [
      [`t\n${'12.3ms\n'.repeat(8)}`, `t\n${'0.0123s\n'.repeat(8)}`],
      [`time_ms\n${'4.1\n'.repeat(8)}`, `time_s\n${'0.0041\n'.repeat(8)}`],
    ]) {
      const report = diff(await readTable(texts[0]), await readTable(texts[1]));
      assert.deepEqual([report.comparisons[0].difference, report.comparisons[0].significant], [0, false]);
      assert.ok(listCodes(report).includes('unit-converted'));
    }
  });

  it('refuses units of different kinds, and reports a unit that it assumes', async () => {
    const [time, size, bare] = await Promise.all(['ms', 'MB', ''].map((unit) => readTable(`t\n1${unit}\n2${unit}\n`)));
    assert.throws(() => diff(time, size), { code: 'unit-mismatch' });
    assert.ok(listCodes(diff(time, bare)).includes('unit-assumed'));
  });

  it('names the side that lacks a column', async () => {
    const [baseline, candidate] = [await readTable('ms\n1\n2\n'), await readTable('kb\n1\n2\n')];
    assert.throws(() => diff(baseline, candidate, undefined, { column: 'ms' }), /^Refusal: candidate: .*"ms"/);
  });
});

describe('diff on one table', () => {
  const readBuilds = () =>
    readGroups('build,ms', [
      ['old', LOW],
      ['new', HIGH],
      ['', [5]],
      ['mid', LOW],
    ]);
  const listSides = ({ comparisons }) =>
    comparisons.map(({ baseline, candidate }) => `${baseline.name} ${candidate.name}`);

  it('compares each further side with the first in the file, and counts rows of no side', async () => {
    const report = diff(await readBuilds(), null, undefined, { between: 'build' });
    assert.deepEqual(listSides(report), ['old new', 'old mid']);
    assert.deepEqual(report.diagnostics.find(({ code }) => code === 'side-missing')?.parameters, { count: 1 });
  });

  it('takes the baseline from the options', async () => {
    const table = await readBuilds();
    assert.deepEqual(listSides(diff(table, null, undefined, { between: 'build', baseline: 'mid' })), [
      'mid old',
      'mid new',
    ]);
    assert.throws(() => diff(table, null, undefined, { between: 'build', baseline: 'odl' }), {
      code: 'unknown-baseline',
    });
  });

  it('refuses a table that is not split into two sides', async () => {
    const table = await readBuilds();
    assert.throws(() => diff(table), { code: 'invalid-option' });
    assert.throws(() => diff(table, null, undefined, { between: 'build', where: 'ms >= 20' }), {
      code: 'too-few-sides',
    });
  });
});

describe('diff on benchmark output', () => {
  const listResults = ({ comparisons }) =>
    comparisons.map(({ key, candidate, difference }) => [key?.[0] ?? candidate.name, difference]);

  it("takes hyperfine's commands as the sides of one file, and as the groups of two", async () => {
    const results = [
      { command: 'grep x', times: HIGH },
      { command: 'rg x', times: LOW },
    ];
    const table = await readTable(JSON.stringify({ results }));
    assert.deepEqual(listResults(diff(table)), [['rg x', -12.5]]);
    assert.deepEqual(diff(table).notes, []);
    assert.deepEqual(listResults(diff(table, table)), [
      ['grep x', 0],
      ['rg x', 0],
    ]);
  });

  it("groups Go's output by benchmark", async () => {
    const formatRuns = (name, times) =>
      times.map((time) => `Benchmark${name}-8 \t1000\t${time} ns/op\t64 B/op\n`).join('');
    const [baseline, candidate] = await Promise.all(
      [LOW, HIGH].map((times) =>
        readTable(`goos: linux\n${formatRuns('Decode', times)}${formatRuns('Encode', LOW)}PASS\n`),
      ),
    );
    assert.deepEqual(listResults(diff(baseline, candidate)), [
      ['BenchmarkDecode-8', 12.5],
      ['BenchmarkEncode-8', 0],
    ]);
  });
});

describe('the presentation of a diff', () => {
  const createReport = async () => {
    const baseline = await readGroups('route,ms', [
      ['=a|<b>', LOW],
      ['gone', [1]],
    ]);
    return diff(baseline, await readGroups('route,ms', [['=a|<b>', HIGH]]), undefined, { by: 'route' });
  };

  it('is a Markdown table in which keys stay text', async () => {
    const markdown = renderMarkdown(createDiffPage(await createReport()));
    assert.match(markdown, /^\*\*The median increased in 1 of 1 comparison\.\*\*/);
    assert.ok(markdown.includes('| =a\\|\\<b\\> | 12.5 | 25 | +100% |'), markdown);
    assert.ok(markdown.includes('| gone | baseline | 1 |'), markdown);
  });

  it('is CSV with a record of equal length for each group', async () => {
    const records = renderCsv(createDiffRecords(await createReport()))
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    assert.deepEqual(
      records.map(([key]) => key),
      ['route', "'=a|<b>", 'gone'],
    );
    assert.equal(new Set(records.map(({ length }) => length)).size, 1);
    assert.equal(records[1][records[0].indexOf('difference')], '12.5');
  });
});
