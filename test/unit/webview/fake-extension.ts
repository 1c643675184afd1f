import { ignoreProgress } from '../../../src/common/progress.ts';
import { catchRefusal, createDataError, type Result } from '../../../src/common/refusal.ts';
import { readText } from '../../../src/io/read.ts';
import type {
  ExtensionMessage,
  OpenOptions,
  PanelSources,
  ReaderOverrides,
  WebviewMessage,
} from '../../../src/presentation/panel/protocol.ts';
import { PanelReporter } from '../../../src/presentation/panel/reporter.ts';
import { packReport } from '../../../src/presentation/panel/serialization.ts';
import type { Table } from '../../../src/table/table.ts';
import { getReport } from '../../../src/webview/state/panel-state.ts';
import { Store } from '../../../src/webview/state/store.ts';

/** A store connected to the real reporter. The test decides when, and whether, each request is answered. */
export class FakeExtension {
  store!: Store;
  /** Reports that are computed and not yet delivered, oldest first. */
  pending: ExtensionMessage[] = [];
  readonly messages: WebviewMessage[] = [];
  sources: PanelSources = {};
  #table: Result<Table> = { error: createDataError('source-missing', 'data.csv does not exist.') };
  #savedJson: string | undefined;
  readonly #reporter = new PanelReporter(ignoreProgress);

  constructor(savedState?: unknown) {
    this.#savedJson = JSON.stringify(savedState);
    this.#createStore();
  }

  get settings() {
    return this.store.state.settings;
  }

  get report() {
    return getReport(this.store.state)!;
  }

  get risk() {
    const result = getReport(this.store.state)?.result;
    return result?.kind === 'risk' ? result.risk : undefined;
  }

  open(text: string, options: OpenOptions = {}, uri = 'file:///data.csv') {
    this.#table = catchRefusal(() => readText(text));
    this.sources = { primary: { uri, label: 'data.csv' } };
    this.store.receive({ type: 'open', sources: this.sources, options });
    return this;
  }

  /** Without `text`, the file is deleted. */
  writeFile(text: string | undefined, overrides?: ReaderOverrides) {
    this.#table =
      text === undefined
        ? { error: createDataError('source-missing', 'data.csv does not exist.') }
        : catchRefusal(() => readText(text, overrides));
    this.sources = { primary: { uri: 'file:///data.csv', label: 'data.csv', overrides } };
    this.store.receive({ type: 'sourcesChanged', sources: this.sources });
    return this;
  }

  reload() {
    this.pending = [];
    this.#createStore();
    this.store.receive({ type: 'sourcesChanged', sources: this.sources });
    return this;
  }

  /** Delivers the pending report at `index`, and drops the earlier ones. */
  deliver(index = 0) {
    const message = this.pending.splice(0, index + 1).at(-1);
    if (message) this.store.receive(message);
    return this;
  }

  deliverAll() {
    while (this.pending.length > 0) this.deliver();
    return this;
  }

  #createStore() {
    const postMessage = (message: WebviewMessage) => {
      this.messages.push(message);
      // A report that was already sent still arrives after a cancellation.
      if (message.type === 'cancel') this.pending.splice(-1);
      if (message.type !== 'request') return;
      const inputs = { primary: this.sources.primary && { label: 'data.csv', table: this.#table } };
      const report = packReport(this.#reporter.createReport(inputs, JSON.parse(JSON.stringify(message.settings))));
      this.pending.push({ type: 'report', id: message.id, report });
    };
    const getState = () => this.#savedJson && JSON.parse(this.#savedJson);
    const setState = (state: unknown) => void (this.#savedJson = JSON.stringify(state));
    this.store = new Store({ postMessage, getState, setState }, () => {});
  }
}
