import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../../scripts/tools/process.ts';
import { DIST_DIRECTORY, PROJECT_DIRECTORY } from '../../../scripts/tools/project.ts';
import { CLI_PATH } from '../../support/cli.ts';

const BUNDLE_PATH = join(DIST_DIRECTORY, 'cli-main.js');
/** Like another version of V8, another flag invalidates bytecode. */
const OTHER_FLAG = '--no-maglev';

function isCacheRejected(...flags: string[]) {
  const script = `const source = fs.readFileSync(process.argv[1], 'utf8');
    new vm.Script(source, { cachedData: fs.readFileSync(process.argv[1] + '.cache') }).cachedDataRejected`;
  return JSON.parse(runProgram(process.execPath, [...flags, '--print', script, BUNDLE_PATH]));
}

describe("the CLI's code cache", () => {
  it('is accepted by the Node that built it', () => assert.equal(isCacheRejected(), false));

  it('is not needed for a result', () => {
    assert.equal(isCacheRejected(OTHER_FLAG), true);
    const output = runProgram(process.execPath, [OTHER_FLAG, CLI_PATH, 'stats', '-', '--json'], { input: '1 2 9' });
    assert.equal(JSON.parse(output).columns[0].mean, 4);
  });

  it('holds no local path', () => assert.ok(!readFileSync(`${BUNDLE_PATH}.cache`).includes(PROJECT_DIRECTORY)));
});
