import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { parse } from 'shell-quote';
import manifest from '../../../package.json' with { type: 'json' };
import { CLI_PATH, getCliJson, runCli, getCliOutput } from '../../support/cli.ts';

const words = (command: string) => parse(command) as string[];

describe('A refusal', () => {
  const refusals: [command: string, status: number, cause: RegExp, input?: string][] = [
    ['stats absent.csv', 1, /absent\.csv.*no such file/],
    ['stats -', 1, /no numbers/i, 'only words\n'],
    ['minimize - --loss squared_log', 1, /-1 \(line 2\)/, '3\n-1\n'],
    ['stats', 2, /file/],
    ['stat latency.csv', 2, /Did you mean stats/],
    ['stats latency.csv --colum ms', 2, /Did you mean --column/],
    ['minimize latency.csv', 2, /"ms", "kb"/],
    ['minimize absent.csv --loss hubber', 2, /hubber.*huber/],
    ['minimize --loss huber', 2, /no data/],
    ['minimize commute.py --distribution "poisson(mean=1)"', 2, /not both/],
    ['minimize --distribution "poisson(mean=1)" --weights n', 2, /--weights needs a file/],
    ['minimize commute.py --interval 0.95', 2, /--interval needs a loss/],
    ['minimize commute.py --loss huber --set delta', 2, /--set must be a name and a value/],
    ['descend commute.py', 2, /--loss/],
    ['descend commute.py --loss squared --rate fast', 2, /--rate.*fast/],
  ];
  for (const [command, status, cause, input] of refusals) {
    it(`of "${command}" is one message with status ${status}`, () => {
      const result = runCli(words(command), input);
      assert.deepEqual([result.status, result.stdout], [status, '']);
      assert.match(result.stderr, /^minrisk: .*\n( {2}.*\n +\^+\n)?$/);
      assert.match(result.stderr, cause);
    });
  }

  it('points at the fault in a formula', () => {
    const [, formula, caret] = runCli(['minimize', 'commute.py', '--loss', '(y - h) # 2']).stderr.split('\n');
    assert.equal(caret.indexOf('^'), formula.indexOf('#'));
  });
});

describe('The help', () => {
  it('gives the version', () => assert.equal(getCliOutput(['--version']), `${manifest.version}\n`));

  it('is what a bare call gets, as a wrong call', () => {
    const { status, stderr } = runCli([]);
    assert.equal(status, 2);
    assert.match(stderr, /^Usage: minrisk/);
  });

  for (const subcommand of ['', 'stats', 'minimize', 'descend', 'compare', 'draw']) {
    it(`of "minrisk ${subcommand}" has examples that work`, () => {
      const examples = getCliOutput([...words(subcommand), '--help']).match(/(?<=^ {2}minrisk ).*/gm);
      for (const example of examples) {
        assert.ok(example.split(' | minrisk ').reduce((input, command) => getCliOutput(words(command), input), ''));
      }
    });
  }
});

describe("A file's control characters", () => {
  const raw = /[^\P{Cc}\n]|\p{Bidi_Control}/u;
  const name = 'a\x9b2J\u202eb\x1bc';
  const text = `${name},n\n${'1,1\n'.repeat(40)}x\x1bc\u2066,2\n`;

  it('never reach the terminal, in answers, notes or refusals', () => {
    for (const command of ['stats -', 'stats - --json', 'minimize - -c 1', 'minimize -', 'descend - -l huber -c 1']) {
      const { stdout, stderr } = runCli(words(command), text);
      assert.match(stdout + stderr, /\\u202e/, command);
      assert.doesNotMatch(stdout + stderr, raw, command);
    }
  });

  it('never reach it from a name or an argument either', () => {
    for (const args of [['stats', name], [name], ['stats', '-', `--${name}`]])
      assert.doesNotMatch(runCli(args).stderr, raw);
  });

  it('keep their meaning in JSON', () => assert.equal(getCliJson(['stats', '-'], text).columns[0].name, name));
});

describe('The command', () => {
  async function waitForExit(interrupt: (child) => void) {
    const child = spawn(process.execPath, [
      CLI_PATH,
      'draw',
      '--distribution',
      'normal(mean=0, sd=1)',
      '--size',
      '1e6',
    ]);
    let stderr = '';
    child.stderr.on('data', (chunk) => (stderr += chunk));
    child.stdout.once('data', () => interrupt(child));
    const [status, signal] = await once(child, 'close');
    return { status, signal, stderr };
  }

  it('ends quietly when its reader closes the pipe', async () => {
    assert.deepEqual(await waitForExit((child) => child.stdout.destroy()), { status: 0, signal: null, stderr: '' });
  });

  it('ends quietly on Ctrl+C', async () => {
    assert.deepEqual(await waitForExit((child) => child.kill('SIGINT')), {
      status: null,
      signal: 'SIGINT',
      stderr: '',
    });
  });
});
