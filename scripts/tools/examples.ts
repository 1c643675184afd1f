import { spawnSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'shell-quote';
import { DIST_DIRECTORY, PROJECT_DIRECTORY, SAMPLES_DIRECTORY } from './project.ts';

export interface Example {
  readonly path: string;
  readonly language: 'console' | 'js';
  /** A script, or one `$ command` line with its output. */
  readonly text: string;
}

/** The `console` and `js` examples in the Markdown files that match `pattern`. */
export function findExamples(pattern = '{.,docs}/*.md'): Example[] {
  return globSync(pattern, { cwd: PROJECT_DIRECTORY }).flatMap((path) =>
    [...readFileSync(join(PROJECT_DIRECTORY, path), 'utf8').matchAll(/^```(console|js)\n([^]*?)^```$/gm)].flatMap(
      ([, language, block]) =>
        (language === 'js' ? [block] : block.split(/^(?=\$ )/m)).map((text) => ({
          path,
          language: language as Example['language'],
          text,
        })),
    ),
  );
}

/** Runs a console example's pipeline of `echo`, `printf` and `minrisk`, and returns the example with the actual output. */
export function runConsoleExample({ text }: Example): string {
  const [prompt] = text.split('\n');
  const commands: string[][] = [[]];
  for (const word of parse(prompt.replace(/^\$ /, ''))) {
    if (typeof word === 'string') commands.at(-1)!.push(word);
    else if ('op' in word && word.op === '|') commands.push([]);
    else if (!('comment' in word)) throw new Error(`A shell would not pass this on as typed: ${prompt}`);
  }
  const output = commands.reduce((input, [program, ...args]) => {
    if (program === 'echo') return `${args.join(' ')}\n`;
    if (program === 'printf') return args[0].replaceAll('\\n', '\n').replaceAll('\\t', '\t');
    if (program !== 'minrisk') throw new Error(`An example may run echo, printf and minrisk; got ${program}.`);
    const { stdout, stderr } = spawnSync(process.execPath, [join(DIST_DIRECTORY, 'cli.js'), ...args], {
      input,
      cwd: SAMPLES_DIRECTORY,
      encoding: 'utf8',
    });
    return stdout + stderr;
  }, '');
  return `${prompt}\n${output}`;
}

/** A line that is only `…` matches any lines. */
export function matchesExample(actual: string, { text }: Example): boolean {
  const lines = text.trimEnd().split('\n');
  return new RegExp(
    `^${lines.map((line) => (line.trim() === '…' ? '(.*\n)*' : `${RegExp.escape(line)}\n`)).join('')}$`,
  ).test(actual);
}
