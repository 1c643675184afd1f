import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { findExamples, matchesExample, runConsoleExample } from '../../scripts/tools/examples.ts';
import { SAMPLES_DIRECTORY } from '../../scripts/tools/project.ts';

/** `expression; // => value` becomes an assertion, and a value that ends in `…` is a prefix of a number. */
function runScript(script: string) {
  const checked = script.replace(/^(.+); \/\/ => (.+)$/gm, (_, expression, value) =>
    value.endsWith('…')
      ? `assert.equal(String(${expression}).slice(0, ${value.length - 1}), '${value.slice(0, -1)}');`
      : `assert.deepEqual(${expression}, ${value});`,
  );
  const [type, prelude] = /^import /m.test(script)
    ? ['module', "import assert from 'node:assert/strict';"]
    : ['commonjs', "const assert = require('node:assert/strict');"];
  // Inside the project, `minrisk` resolves to the project's own build.
  return spawnSync(process.execPath, [`--input-type=${type}`], {
    cwd: SAMPLES_DIRECTORY,
    input: prelude + checked,
    encoding: 'utf8',
  });
}

describe('The documentation', () => {
  const examples = findExamples();

  it('has examples in the README and in docs/', () => {
    assert.ok(
      examples.some(({ path }) => path === 'README.md') && examples.some(({ path }) => path.startsWith('docs')),
    );
  });

  for (const example of examples) {
    it(`${example.path}: ${example.text.split('\n')[0]}`, () => {
      if (example.language === 'js') {
        const { status, stderr } = runScript(example.text);
        assert.equal(status, 0, stderr);
      } else {
        const actual = runConsoleExample(example);
        if (!matchesExample(actual, example)) assert.equal(actual, example.text);
      }
    });
  }
});
