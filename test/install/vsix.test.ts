import assert from 'node:assert/strict';
import { globSync, mkdtempDisposableSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { DIST_DIRECTORY, PROJECT_DIRECTORY, SAMPLES_DIRECTORY } from '../../scripts/tools/project.ts';
import { runProgram } from '../../scripts/tools/process.ts';
import { waitUntil } from '../editor/support/wait-until.ts';
import { Workbench } from '../editor/support/workbench.ts';
import { BINARY_FILES } from './binary-files.ts';

describe('The .vsix', () => {
  let directory: ReturnType<typeof mkdtempDisposableSync>;
  let vsix: string;
  let workbench: Workbench;
  const failedUrls: string[] = [];

  before(async () => {
    directory = mkdtempDisposableSync(join(tmpdir(), 'minrisk-'));
    vsix = join(directory.path, 'minrisk.vsix');
    runProgram('npm', ['run', 'package', '--', '--out', vsix], { cwd: PROJECT_DIRECTORY });
    workbench = await Workbench.start({
      vsix,
      files: Object.fromEntries(BINARY_FILES.map(({ name, path }) => [name, readFileSync(path)])),
      workspaceTrust: true,
      settings: { 'security.workspace.trust.startupPrompt': 'never' },
    });
    workbench.page.on('response', (response) => {
      if (!response.ok() && response.url().includes('minrisk.minrisk')) failedUrls.push(response.url());
    });
  });
  after(async () => {
    await workbench?.close();
    directory.remove();
  });

  it('is under 1 MB', () => assert.ok(statSync(vsix).size < 1e6, `The size is ${statSync(vsix).size} bytes.`));

  it('contains only the bundles, media and documentation', () => {
    const extensions = join(workbench.profile, 'extensions');
    const extensionDirectory = join(extensions, globSync('minrisk.*', { cwd: extensions })[0]);
    const files = (readdirSync(extensionDirectory, { recursive: true }) as string[])
      .filter((path) => statSync(join(extensionDirectory, path)).isFile() && !path.startsWith('.'))
      .map((path) => path.replaceAll('\\', '/'));
    const expected = [
      ...['LICENSE.txt', 'changelog.md', 'package.json', 'readme.md', 'media/icon.png'],
      ...[
        'THIRD-PARTY-NOTICES.txt',
        'extension.cjs',
        'webview.css',
        'webview.js',
        'worker.cjs',
        'web/extension.cjs',
        'web/worker.js',
      ].map((name) => `dist/${name}`),
      ...readdirSync(SAMPLES_DIRECTORY).map((name) => `media/samples/${name}`),
      ...new Set(JSON.stringify(manifest.contributes).match(/media\/walkthrough\/[^"]+/g)),
    ];
    assert.deepEqual(files.sort(), expected.sort());
  });

  it('has the license of each library that it bundles', () => {
    const notices = readFileSync(join(DIST_DIRECTORY, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const name of ['chart.js', 'temml', 'fflate'])
      assert.match(notices, new RegExp(`^${name} \\d.*\\n\\n[^]{0,200}Copyright`, 'm'));
  });

  describe('installed in a clean profile, in an untrusted workspace', () => {
    before(() => workbench.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor());

    it('shows a lens above an array', async () => {
      await workbench.openFile('commute.py');
      await workbench.page.locator('.codelens-decoration a', { hasText: /mean\s29\.06\s·\smedian\s17\.5/ }).waitFor();
    });

    it('shows a hover on a cell', async () => {
      await workbench.openFile('salaries.csv');
      for (const key of ['ArrowDown', 'End', 'ArrowLeft']) await workbench.page.keyboard.press(key);
      await workbench.runCommand('Show or Focus Hover');
      await workbench.page.locator('.monaco-hover:visible', { hasText: /salary[^]*median/ }).waitFor();
    });

    it('minimizes the column at the cursor, and draws its curve', async () => {
      await workbench.page.keyboard.press('Escape');
      await workbench.runCommand('Minimize risk for selection');
      await workbench.panel.getByText('78250').first().waitFor();
      const hasPixels = (canvas: HTMLCanvasElement) =>
        canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
      await waitUntil(async () => assert.ok(await workbench.panel.locator('canvas').first().evaluate(hasPixels)));
      assert.deepEqual(failedUrls, []);
    });

    for (const { name, mean } of BINARY_FILES) {
      it(`reads ${name} from the Explorer`, async () => {
        await workbench.runExplorerCommand(name, 'Minimize risk for file');
        if (name.endsWith('.parquet')) await workbench.selectQuickPickItem(/^ms$/);
        await workbench.panel.getByText(String(mean)).first().waitFor();
      });
    }
  });
});
