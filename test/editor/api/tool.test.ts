import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { parseToolPath } from '../../../src/extension/tool.ts';
import { closeAllTabs, getWorkspaceUri, invokeTool, LARGE_CSV, SLOW_LOSS, writeFile } from './support.ts';

describe('the language model tool', () => {
  before(async () => {
    await writeFile('tool/times.csv', 'route,x,ms\n/a,1,3\n/a,2,5\n/b,3,7\n/b,4,9\n/b,5,11\n/b,6,timeout\n');
    await writeFile('tool/slower.csv', 'ms\n15\n17\n19\n');
  });
  after(closeAllTabs);
  const path = 'tool/times.csv';

  it('summarizes a file, with its diagnostics', async () => {
    const { columns, diagnostics } = await invokeTool({ operation: 'summarize', path, column: 'ms' });
    assert.deepEqual([columns[0].count, columns[0].mean, diagnostics[0].code], [5, 7, 'skipped-cells']);
  });

  it('minimizes by group, with reader options', async () => {
    const request = {
      operation: 'minimize',
      path,
      column: 'ms',
      by: 'route',
      loss: 'squared',
      replace: { timeout: 13 },
    };
    const { groups } = await invokeTool(request);
    assert.deepEqual(
      groups.map(({ key, minimizer }: { key: string[]; minimizer: number }) => [key[0], minimizer]),
      [
        ['/a', 4],
        ['/b', 10],
      ],
    );
  });

  it('compares two files, given by an absolute path and a URI', async () => {
    const [baseline, candidate] = [getWorkspaceUri(path), getWorkspaceUri('tool/slower.csv')];
    const request = { operation: 'diff', path: baseline.path, candidatePath: candidate.toString(), column: 'ms' };
    assert.equal((await invokeTool(request)).comparisons[0].difference, 10);
  });

  it('fits a line', async () => {
    const { coefficients } = await invokeTool({ operation: 'fit', path, column: 'ms', predictor: 'x' });
    assert.deepEqual(
      coefficients.map(({ value }: { value: number }) => value.toFixed(9)),
      ['1.000000000', '2.000000000'],
    );
  });

  it('refuses invalid input by the name of the option', async () => {
    await assert.rejects(invokeTool({ operation: 'delete', path }), /`operation` must be one of summarize/);
    await assert.rejects(invokeTool({ operation: 'summarize' }), /`path` must be/);
    await assert.rejects(invokeTool({ operation: 'minimize', path, interval: 95 }), /`interval` must be/);
    await assert.rejects(invokeTool({ operation: 'minimize', path, top: 5 }), /no option `top`/);
    await assert.rejects(invokeTool({ operation: 'summarize', path: 'absent.csv' }), /does not exist/);
  });

  it('refuses a file outside the workspace', async () => {
    const outside = await writeFile('../private.csv', 'ms\n1\n2\n');
    const root = getWorkspaceUri('');
    for (const path of [
      '../private.csv',
      '..\\private.csv',
      outside.path,
      `${root.path}/../private.csv`,
      `${root}/../private.csv`,
    ])
      await assert.rejects(invokeTool({ operation: 'summarize', path }), /outside the workspace/);
  });

  it('stops a canceled invocation, and serves the next one', async () => {
    await writeFile('tool/large.csv', LARGE_CSV);
    const cancellation = new vscode.CancellationTokenSource();
    const slow = invokeTool(
      { operation: 'minimize', path: 'tool/large.csv', loss: SLOW_LOSS, interval: 0.95 },
      cancellation.token,
    );
    const rejected = assert.rejects(slow, /Cancel|Abort/);
    // The file is read without the worker here, which gives the invocation time to start.
    await vscode.workspace.fs.readFile(getWorkspaceUri('tool/large.csv'));
    cancellation.cancel();
    await rejected;
    assert.equal((await invokeTool({ operation: 'summarize', path, column: 'x' })).columns[0].mean, 3.5);
  });
});

describe('parseToolPath', () => {
  const cases = [
    ['data\\a.csv', 'file:///c:/work', 'file:///c%3A/work/data/a.csv'],
    ['C:\\work\\..\\a.csv', 'file:///c:/work', 'file:///c%3A/a.csv'],
    ['\\\\server\\share\\a.csv', 'file://server/share', 'file://server/share/a.csv'],
    ['/owner/repository/a.csv', 'memory://host/owner/repository', 'memory://host/owner/repository/a.csv'],
  ];
  for (const [path, root, expected] of cases)
    it(`resolves ${path} against ${root}`, () =>
      assert.equal(parseToolPath(path, vscode.Uri.parse(root)).toString(), expected));
});
