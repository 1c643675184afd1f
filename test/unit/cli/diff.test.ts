import assert from 'node:assert/strict';
import { runCli } from '../../support/cli.ts';

const INPUT = `build,ms\n${[10, 11, 12, 13, 14].map((value) => `old,${value}\nnew,${2 * value}\n`).join('')}`;

const runDiff = (...flags) => runCli(['diff', '-', '--between', 'build', ...flags], INPUT);

describe('minrisk diff', () => {
  it('prints the result and exits with 3 where the whole interval is above --fail-above', () => {
    const { status, stdout } = runDiff('--fail-above', '5%');
    assert.equal(status, 3);
    assert.match(stdout, /^The median increased from 12 to 24 \(\+100%\)\.\n.*\nFailed: /);
  });

  it('exits with 0 for a decrease, and for an interval that contains the threshold', () => {
    assert.equal(runDiff('--fail-above', '5%', '--baseline', 'new').status, 0);
    assert.equal(runDiff('--fail-above', '95%').status, 0);
  });

  it('refuses --between with two files', () => {
    const { status, stderr } = runCli(['diff', 'latency.csv', 'latency.csv', '--between', 'cache']);
    assert.equal(status, 2);
    assert.match(stderr, /--between splits one file/);
  });
});
