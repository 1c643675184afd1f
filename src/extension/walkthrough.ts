import { commands, Uri, ViewColumn, window, workspace, type ExtensionContext, type TextDocument } from 'vscode';
import type { OpenOptions } from '../presentation/panel/protocol.ts';
import type { DataOpener } from './data-opener.ts';
import { findOpenDocument } from './input.ts';
import { findViewColumn } from './tabs.ts';

const ARRAY_SAMPLE = 'commute.py';
const TABLE_SAMPLE = 'salaries.csv';

/** Opens the samples, and runs the steps of the walkthrough. */
export class Walkthrough {
  private readonly context: ExtensionContext;
  private readonly opener: DataOpener;

  constructor(context: ExtensionContext, opener: DataOpener) {
    this.context = context;
    this.opener = opener;
  }

  async open(): Promise<void> {
    await commands.executeCommand('workbench.action.openWalkthrough', `${this.context.extension.id}#gettingStarted`);
  }

  /** Opens the table of salaries, and its panel beside it. */
  async exploreSample(): Promise<void> {
    const { uri } = await this.openSampleCopy(TABLE_SAMPLE);
    await window.showTextDocument(uri, { viewColumn: findViewColumn(uri) });
    await this.plotTable();
  }

  showArray(): Promise<void> {
    return this.showBeside(ARRAY_SAMPLE);
  }

  showTable(): Promise<void> {
    return this.showBeside(TABLE_SAMPLE);
  }

  async plotArray(options: OpenOptions): Promise<void> {
    const document = await this.openSampleCopy(ARRAY_SAMPLE);
    const { line, character } = document.positionAt(document.getText().indexOf('['));
    await this.opener.openAddress({ uri: document.uri.toString(), arrayAt: { line, character }, options });
  }

  async plotTable(options?: OpenOptions): Promise<void> {
    const { uri } = await this.openSampleCopy(TABLE_SAMPLE);
    await this.opener.openAddress({ uri: uri.toString(), column: 'salary', options });
  }

  /** Keeps the walkthrough visible. */
  private async showBeside(name: string): Promise<void> {
    await window.showTextDocument(await this.openSampleCopy(name), { viewColumn: ViewColumn.Beside });
  }

  /** The user may edit and save the copy. It is restored unless it is open. */
  private async openSampleCopy(name: string): Promise<TextDocument> {
    const { extensionUri, globalStorageUri } = this.context;
    const copy = Uri.joinPath(globalStorageUri, 'samples', name);
    if (!findOpenDocument(copy.toString())) {
      const content = await workspace.fs.readFile(Uri.joinPath(extensionUri, 'media', 'samples', name));
      await workspace.fs.writeFile(copy, content);
    }
    return workspace.openTextDocument(copy);
  }
}
