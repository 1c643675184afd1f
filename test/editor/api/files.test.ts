import assert from 'node:assert/strict';
import { gzipSync } from 'fflate/browser';
import * as vscode from 'vscode';
import workbookBase64 from '../../unit/io/binary/fixtures/report.xlsx';
import parquetBase64 from '../../unit/io/binary/fixtures/types.parquet';
import { compareFiles } from '../../../src/extension/compare.ts';
import { statFile } from '../../../src/extension/input.ts';
import { saveExport } from '../../../src/extension/panel/save.ts';
import { getRenamedUri } from '../../../src/extension/uris.ts';
import { MemoryFileSystem } from './memory-file-system.ts';
import { PanelHarness } from './panel-harness.ts';
import { encodeLatin1, getWorkspaceUri, withSetting, writeFile } from './support.ts';

describe('files that are not open', () => {
  const fileSystem = new MemoryFileSystem();
  const parseVirtual = (path: string) => vscode.Uri.parse(`memory:${path}`);
  let registration: vscode.Disposable;
  let harness: PanelHarness;
  before(
    () => (registration = vscode.workspace.registerFileSystemProvider('memory', fileSystem, { isCaseSensitive: true })),
  );
  after(() => registration.dispose());
  beforeEach(() => (harness = new PanelHarness()));
  afterEach(() => harness.dispose());

  const formats = [
    { name: 'times.csv.gz', bytes: gzipSync(encodeLatin1('ms\n10\n50\n')), column: 'ms', count: 2, mean: 30 },
    { name: 'types.parquet', bytes: encodeLatin1(atob(parquetBase64)), column: 'ms', count: 2, mean: 2.75 },
    { name: 'report.xlsx', bytes: encodeLatin1(atob(workbookBase64)), column: 'ms', count: 2, mean: 1.867 },
  ];
  for (const { name, bytes, column, count, mean } of formats) {
    it(`reads ${name} from the workspace and from a virtual file system`, async () => {
      for (const uri of [await writeFile(name, bytes), fileSystem.setFile(parseVirtual(`/${name}`), bytes)]) {
        await harness.opener.openAddress({ uri: uri.toString(), column });
        await harness.waitForResult(count, mean);
      }
    });
  }

  for (const path of ['/C:/Users/Zo%C3%AB/my%20times.csv', '//server/share$/times%23%201.csv']) {
    it(`reads and follows the virtual file ${path}`, async () => {
      const uri = fileSystem.setFile(parseVirtual(path), 'ms\n1\n3\n');
      await harness.opener.openFile(uri);
      await harness.waitForResult(2, 2);
      fileSystem.setFile(uri, 'ms\n5\n7\n');
      await harness.waitForResult(2, 6);
    });
  }

  it('refuses a virtual file above 256 MB without reading it', async () => {
    const uri = fileSystem.setFile(parseVirtual('/huge.csv'), 'ms\n1\n', 300 * 2 ** 20);
    await assert.rejects(harness.opener.openFile(uri), /huge\.csv has 300 MB.*256 MB/);
  });

  for (const [encoding, byte] of Object.entries({ windows1252: '\xb5', cp437: '\xe6' })) {
    it(`applies files.encoding ${encoding}`, async () => {
      const uri = await writeFile(`${encoding}.csv`, encodeLatin1(`time_${byte}\n1\n3\n`));
      await withSetting('files.encoding', encoding, async () => {
        await harness.opener.openFile(uri);
        await harness.waitForResult(2, 2);
        assert.equal(harness.report?.data?.column?.name, 'time_µ');
      });
    });
  }

  it('compares two files, with the first as the baseline', async () => {
    const files = [await writeFile('old.csv', 'ms\n1\n2\n3\n'), await writeFile('new.csv', 'ms\n11\n12\n13\n')];
    await compareFiles(harness.opener, files);
    await harness.waitForDifference(10);
  });

  describe('saving an export', () => {
    const message = { type: 'save', fileName: 'C:\\a/b?.png', content: 'AP+A', encoding: 'base64' } as const;

    it("suggests a valid name in the source's directory, and writes nothing if the dialog is dismissed", async () => {
      const suggestions: (string | undefined)[] = [];
      await saveExport(
        message,
        getWorkspaceUri('data/times.csv'),
        async (options) => void suggestions.push(options?.defaultUri?.path),
      );
      assert.deepEqual(suggestions, [getWorkspaceUri('data/C--a-b-.png').path]);
      assert.equal(await statFile(getWorkspaceUri('data/C--a-b-.png')), undefined);
    });

    it('writes bytes and text to the chosen URI', async () => {
      const target = parseVirtual('/export.bin');
      await saveExport(message, undefined, async () => target);
      assert.deepEqual([...fileSystem.readFile(target)], [0x00, 0xff, 0x80]);
      await saveExport({ ...message, content: 'µ', encoding: 'utf8' }, undefined, async () => target);
      assert.deepEqual([...fileSystem.readFile(target)], [0xc2, 0xb5]);
    });
  });
});

describe('getRenamedUri', () => {
  const cases = [
    [
      'a drive letter of another case',
      'file:///C:/data/a.csv',
      'file:///c:/data',
      'file:///d:/new',
      'file:///d%3A/new/a.csv',
    ],
    ['a UNC path', 'file://Server/share/a.csv', 'file://server/share/a.csv', 'file://nas/b.csv', 'file://nas/b.csv'],
    ['the same path on another server', 'file://one/share/a.csv', 'file://two/share', 'file://two/new', undefined],
    ['a sibling with the same prefix', 'file:///data2/a.csv', 'file:///data', 'file:///new', undefined],
    ['the same path under another scheme', 'git:/data/a.csv', 'file:///data', 'file:///new', undefined],
    [
      'a notebook cell',
      'vscode-notebook-cell:/a.ipynb#W1',
      'file:///a.ipynb',
      'file:///b.ipynb',
      'vscode-notebook-cell:/b.ipynb#W1',
    ],
  ];
  for (const [name, uri, oldUri, newUri, expected] of cases) {
    it(`handles ${name}`, () => {
      const files = [{ oldUri: vscode.Uri.parse(oldUri!), newUri: vscode.Uri.parse(newUri!) }];
      assert.equal(getRenamedUri(vscode.Uri.parse(uri!), { files })?.toString(), expected);
    });
  }
});
