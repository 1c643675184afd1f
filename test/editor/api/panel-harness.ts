import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { DataOpener } from '../../../src/extension/data-opener.ts';
import { Panel } from '../../../src/extension/panel/panel.ts';
import { createServices } from '../../../src/extension/services.ts';
import { migrateState } from '../../../src/presentation/panel/migration.ts';
import type { ExtensionMessage, WebviewMessage } from '../../../src/presentation/panel/protocol.ts';
import { getReport, getStaleness } from '../../../src/webview/state/panel-state.ts';
import { Store } from '../../../src/webview/state/store.ts';
import { waitUntil } from '../support/wait-until.ts';
import { closeAllTabs, getMinRisk } from './support.ts';

/** The commands, the panel's host, the built worker and the webview's store without a page, so that tests see every message. */
export class PanelHarness {
  readonly services: ReturnType<typeof createServices>;
  readonly opener: DataOpener;
  readonly messages: ExtensionMessage[] = [];
  store!: Store;
  panel!: Panel;
  private readonly messageEmitter = new vscode.EventEmitter<WebviewMessage>();
  private readonly viewStateEmitter = new vscode.EventEmitter<void>();
  private readonly disposeEmitter = new vscode.EventEmitter<void>();
  private savedState?: string;

  constructor(workspaceState: Record<string, unknown> = {}, savedState?: unknown) {
    this.services = createServices(getMinRisk().extensionUri, {
      keys: () => Object.keys(workspaceState),
      get: (key: string, defaultValue?: unknown) => workspaceState[key] ?? defaultValue,
      update: async (key, value) => void (workspaceState[key] = value),
    });
    this.opener = new DataOpener(this.services, {
      show: (sources, options) => this.panel.open(sources, options),
      getShownColumn: () => undefined,
    });
    this.savedState = JSON.stringify(savedState);
    this.loadPanel();
  }

  get report() {
    return getReport(this.store.state);
  }

  get title(): string {
    return this.panel.view.title;
  }

  hasReceived(type: ExtensionMessage['type']): boolean {
    return this.messages.some((message) => message.type === type);
  }

  async minimize(document: vscode.TextDocument, ...selections: vscode.Selection[]): Promise<void> {
    const editor = await vscode.window.showTextDocument(document, { preview: false });
    editor.selections = selections;
    await this.opener.openSelection(editor);
  }

  /** Waits until the panel shows a current result with this many values and this minimizer. */
  waitForResult(count: number, minimizer: number): Promise<void> {
    return waitUntil(() => {
      const { errors, data, result } = this.report ?? {};
      const actual = {
        errors,
        staleness: getStaleness(this.store.state, 'result'),
        count: data?.counts?.valueCount,
        minimizer: result?.kind === 'risk' ? result.risk.minimum.minimizer : undefined,
      };
      assert.deepEqual(actual, { errors: [], staleness: undefined, count, minimizer });
    }, 30_000);
  }

  /** Waits until the Compare view shows this change from the baseline. */
  waitForDifference(difference: number): Promise<void> {
    return waitUntil(() => {
      const result = this.report?.result;
      assert.equal(result?.kind === 'diff' && result.diff.report.comparisons[0].difference, difference);
    }, 30_000);
  }

  waitForError(message: RegExp): Promise<void> {
    return waitUntil(() => assert.match(this.report?.errors[0]?.message ?? '', message), 30_000);
  }

  setVisible(visible: boolean): void {
    Object.assign(this.panel.view, { visible });
    this.viewStateEmitter.fire();
  }

  /** As in a window reload, only the webview's stored state survives, and `change` is not observed. */
  async reload(change: () => unknown): Promise<void> {
    this.disposeEmitter.fire();
    await change();
    this.loadPanel();
  }

  async dispose(): Promise<void> {
    this.disposeEmitter.fire();
    this.services.dispose();
    await closeAllTabs();
  }

  private loadPanel(): void {
    const getState = () => this.savedState && JSON.parse(this.savedState);
    const host = {
      getState,
      setState: (state: unknown) => (this.savedState = JSON.stringify(state)),
      postMessage: (message: WebviewMessage) => queueMicrotask(() => this.messageEmitter.fire(message)),
    };
    this.store = new Store(host, () => {});
    const postMessage = (message: ExtensionMessage) => {
      this.messages.push(message);
      this.store.receive(JSON.parse(JSON.stringify(message)));
    };
    const view = {
      visible: true,
      webview: { postMessage, onDidReceiveMessage: this.messageEmitter.event },
      onDidChangeViewState: this.viewStateEmitter.event,
      onDidDispose: this.disposeEmitter.event,
    };
    this.panel = new Panel(view as unknown as vscode.WebviewPanel, this.services, migrateState(getState()));
    this.messageEmitter.fire({ type: 'ready' });
  }
}
