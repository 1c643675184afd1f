import { migrateState } from '../../presentation/panel/migration.ts';
import type { ExtensionMessage, PanelSources, SavedState, WebviewMessage } from '../../presentation/panel/protocol.ts';
import { fixLossParameters } from '../../presentation/panel/reports/loss.ts';
import type { PanelReport } from '../../presentation/panel/reports/types.ts';
import {
  DEFAULT_SETTINGS,
  getLossKey,
  isPlotView,
  type LossSettings,
  type PanelSettings,
  type SourceRole,
  type ViewId,
} from '../../presentation/panel/settings.ts';
import { unpackReport } from '../../presentation/panel/serialization.ts';
import { mergeReports, type PanelState, type RunState } from './panel-state.ts';
import {
  applyChanges,
  applyOpenOptions,
  clearDataSettings,
  followOverrides,
  isEqual,
  isSameSource,
  resolveColumnNames,
  selectView,
  setParameter,
  usesIntervals,
  type SettingsKey,
} from './transitions.ts';

/** What VS Code gives a webview. */
export interface WebviewHost {
  postMessage(message: WebviewMessage): void;
  getState(): unknown;
  setState(state: SavedState): void;
}

/** The panel's one state, and every transition of it. The extension decides which requests run. */
export class Store {
  state: PanelState;
  readonly #host: WebviewHost;
  readonly #onChange: () => void;
  #isNew: boolean;
  #requestId = 0;
  /** The newest request omitted the confidence intervals, so another follows its report. */
  #hasDeferredIntervals = false;
  #completionColumn?: string;
  #isPickingPrimary = false;

  constructor(host: WebviewHost, onChange: () => void) {
    this.#host = host;
    this.#onChange = onChange;
    const saved = migrateState(host.getState());
    this.#isNew = saved === undefined;
    const { sources = {}, settings = DEFAULT_SETTINGS } = saved ?? {};
    this.state = { sources, settings, reports: {}, losses: {}, currentId: 1, run: { status: 'running', fraction: 0 } };
  }

  post(message: WebviewMessage): void {
    this.#host.postMessage(message);
  }

  update<Key extends SettingsKey>(key: Key, changes: Partial<PanelSettings[Key]>): void {
    const { settings, stepIndex } = this.state;
    this.#commit(applyChanges(settings, key, changes));
    if (isEqual(Object.keys(changes), ['zoom'])) this.showStep(stepIndex);
  }

  setView(view: ViewId): void {
    this.#commit(selectView(this.state.settings, view));
  }

  /** Sets the loss of the current view. A formula keeps the parameters that it still names. */
  setLoss(changes: LossSettings): void {
    this.update(getLossKey(this.state.settings.view), changes);
  }

  /** Does nothing while the formula field holds another loss than the one that the parameter belongs to. */
  setLossParameter(name: string, value: number | undefined): void {
    const key = getLossKey(this.state.settings.view);
    const loss = this.state.losses[key];
    if (!loss?.isAdjustable) return;
    const { report, settings } = setParameter(loss.report, name, value);
    this.#commit(applyChanges(this.state.settings, key, settings), {
      ...this.state.losses,
      [key]: { report, isAdjustable: true },
    });
  }

  /** Requests the values of a column, for the filter's completions. */
  loadCompletions(column: string): void {
    if (column === this.#completionColumn) return;
    this.#completionColumn = column;
    if (this.state.run.status !== 'cancelled') this.sendRequest();
  }

  pickSource(role: SourceRole): void {
    this.#isPickingPrimary = role === 'primary';
    this.post({ type: 'pickSource', role });
  }

  showStep(stepIndex: number | undefined): void {
    this.#setState({ stepIndex });
  }

  cancel(): void {
    if (this.state.run.status !== 'running') return;
    this.post({ type: 'cancel' });
    this.#setState({ run: { status: 'cancelled' } });
  }

  sendRequest(omitsIntervals = false): void {
    const { settings } = this.state;
    this.#hasDeferredIntervals = omitsIntervals && usesIntervals(settings);
    this.#setState({ run: { status: 'running', fraction: 0 } });
    this.post({
      type: 'request',
      id: ++this.#requestId,
      settings: { ...settings, omitsIntervals, completionColumn: this.#completionColumn },
    });
  }

  receive(message: ExtensionMessage): void {
    if (message.type === 'open' || message.type === 'sourcesChanged') return this.#changeSources(message);
    if (message.type === 'report') return this.#showReport(message.id, unpackReport(message.report));
    if (message.id !== this.#requestId || this.state.run.status !== 'running') return;
    const run: RunState =
      message.type === 'progress'
        ? { status: 'running', fraction: message.fraction }
        : { status: 'failed', error: message.error };
    this.#setState({ run });
  }

  #changeSources(message: ExtensionMessage & { sources: PanelSources }): void {
    const { sources } = message;
    const previous = this.state.sources.primary;
    let { settings } = this.state;
    // An edit or a rename changes a source without replacing it.
    const isPicked = this.#isPickingPrimary && previous?.uri !== sources.primary?.uri;
    const isReplaced = (message.type === 'open' || isPicked) && !isSameSource(previous, sources.primary);
    if (isPicked) this.#isPickingPrimary = false;
    if (isReplaced) {
      settings = clearDataSettings(settings);
      this.#setState({ reports: {}, data: undefined });
    } else if (this.state.data) {
      settings = followOverrides(settings, this.state.data, previous?.overrides, sources.primary?.overrides);
    }
    if (message.type === 'open') {
      const { options } = message;
      if (this.#isNew && options.defaultLoss) settings = { ...settings, shared: { loss: options.defaultLoss } };
      const column =
        this.state.data?.columns.find(({ position }) => position === options.column)?.selector ?? options.column;
      settings = applyOpenOptions(settings, { ...options, column });
      if (options.view === 'compare' && sources.secondary && !options.groupBy)
        settings = applyChanges(settings, 'compare', { against: 'source' });
    }
    this.#isNew = false;
    this.#setState({ sources });
    this.#commit(settings);
  }

  #commit(settings: PanelSettings, adjustedLosses?: PanelState['losses']): void {
    const previous = this.state.settings;
    const losses = { ...(adjustedLosses ?? this.state.losses) };
    for (const key of ['shared', 'formula', 'estimators'] as const) {
      const isRetyped = !isEqual([previous[key].loss, previous[key].set], [settings[key].loss, settings[key].set]);
      if (losses[key] && isRetyped && !adjustedLosses) losses[key] = { ...losses[key], isAdjustable: false };
    }
    this.#setState({ settings, losses, currentId: this.#requestId + 1, stepIndex: undefined });
    this.#save();
    // An interval can take far longer than the result, which must not wait for it during a drag.
    const getIntervalKey = ({ view, shared, data, compare }: PanelSettings): unknown => [
      view,
      shared,
      data,
      compare.groupBy,
    ];
    this.sendRequest(this.#hasDeferredIntervals || !isEqual(getIntervalKey(previous), getIntervalKey(settings)));
  }

  #showReport(id: number, report: PanelReport): void {
    const previous = this.state.reports[report.view];
    if (id <= (previous?.id ?? 0) || id > this.#requestId) return;
    this.#setState({ reports: { ...this.state.reports, [report.view]: mergeReports(previous, report, id) } });
    if (id < this.state.currentId) return;
    this.#adoptReport(report);
    if (id !== this.#requestId) return;
    const { view, loss } = report;
    // A rate and a value share no axis.
    if (
      isPlotView(view) &&
      this.state.settings[view].zoom &&
      loss &&
      previous?.loss &&
      loss.predicts !== previous.loss.predicts
    )
      this.update(view, { zoom: undefined });
    else if (this.#hasDeferredIntervals && report.result && this.state.run.status === 'running') this.sendRequest();
    else this.#setState({ run: { status: 'idle' } });
  }

  /** Replaces column positions by names, and drops unused parameters. Neither changes the result. */
  #adoptReport({ view, data, loss }: PanelReport): void {
    let { settings } = this.state;
    const key = getLossKey(view);
    if (data) settings = { ...settings, data: resolveColumnNames(settings.data, data) };
    if (loss) {
      const set = loss.name === undefined ? fixLossParameters(loss).set : undefined;
      settings = { ...settings, [key]: { ...settings[key], set } };
    }
    const losses = loss ? { ...this.state.losses, [key]: { report: loss, isAdjustable: true } } : this.state.losses;
    this.#setState({ settings, losses, data: data ?? this.state.data });
    this.#save();
  }

  #save(): void {
    const { sources, settings } = this.state;
    this.#host.setState({ version: 2, sources, settings });
  }

  #setState(changes: Partial<PanelState>): void {
    this.state = { ...this.state, ...changes };
    this.#onChange();
  }
}
