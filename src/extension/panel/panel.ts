import { commands, Disposable, env, type WebviewPanel } from 'vscode';
import type { Progress } from '../../common/progress.ts';
import { catchAsyncRefusal, createDataError } from '../../common/refusal.ts';
import type {
  ExtensionMessage,
  OpenOptions,
  PanelSources,
  SavedState,
  WebviewMessage,
} from '../../presentation/panel/protocol.ts';
import type { PackedReport } from '../../presentation/panel/serialization.ts';
import {
  DEFAULT_SETTINGS,
  getRequiredSources,
  type PanelSettings,
  type SourceRole,
} from '../../presentation/panel/settings.ts';
import type { PanelInputs } from '../../worker/jobs.ts';
import { AbortError } from '../client/scheduler.ts';
import type { WorkerSession } from '../client/worker-client.ts';
import { pickAndLocateSource, type LocatedSource, type LocatedSources } from '../locate.ts';
import { getErrorMessage, showError } from '../notifications.ts';
import { revealCell, revealSkippedCells } from '../reveal.ts';
import type { Services } from '../services.ts';
import { getBaseName } from '../uris.ts';
import { saveExport } from './save.ts';
import { SourceTracker, type SourceChangeKind } from './source-tracker.ts';

/** While a source keeps changing, the webview is notified this often. */
const REFRESH_INTERVAL_MS = 150;
const ROLES: readonly SourceRole[] = ['primary', 'secondary'];

/** The extension's side of one panel: it passes messages between the webview, the worker and the sources. */
export class Panel {
  readonly view: WebviewPanel;
  readonly trackers: Partial<Record<SourceRole, SourceTracker>> = {};
  /** Those of the webview's last request. */
  settings?: PanelSettings;
  private readonly services: Services;
  /** Aborts the requests that were made for the present state of the sources. */
  private controller = new AbortController();
  /** Kept until the webview has acted on them, since a page that is still loading receives nothing. */
  private pendingOptions?: OpenOptions;
  /** The request that arrived while the panel was hidden. */
  private deferredRequest?: Extract<WebviewMessage, { type: 'request' }>;
  private refreshTimer?: ReturnType<typeof setTimeout>;
  private isReady = false;

  constructor(view: WebviewPanel, services: Services, state?: SavedState) {
    this.view = view;
    this.services = services;
    this.settings = state?.settings;
    for (const role of ROLES) {
      const source = state?.sources[role];
      if (source) this.setSource(role, { source });
    }
    const listeners = Disposable.from(
      view.webview.onDidReceiveMessage((message: WebviewMessage) => this.handleMessage(message).catch(showError)),
      view.onDidChangeViewState(() => this.answerDeferredRequest()),
    );
    view.onDidDispose(() => {
      this.isReady = false;
      this.abortRequests();
      clearTimeout(this.refreshTimer);
      Disposable.from(listeners, ...Object.values(this.trackers)).dispose();
    });
  }

  /** Replaces the sources that are given, and keeps the others. */
  open(sources: LocatedSources, options: OpenOptions): void {
    for (const role of ROLES) if (sources[role]) this.setSource(role, sources[role]);
    this.pendingOptions = options;
    this.post({ type: 'open', sources: this.getSources(), options });
    // While the page loads, the worker fills its caches. A failure recurs in the first request, which reports it.
    if (!this.isReady && sources.primary) {
      const shared = { loss: options.loss ?? options.defaultLoss ?? DEFAULT_SETTINGS.shared.loss };
      const data = { column: options.column, filter: options.filter ?? '' };
      this.computeReport({ ...DEFAULT_SETTINGS, shared, data }).catch(() => undefined);
    }
  }

  private async handleMessage(message: WebviewMessage): Promise<unknown> {
    const { panelWorker, overrides } = this.services;
    const { primary } = this.trackers;
    switch (message.type) {
      case 'ready':
        this.isReady = true;
        if (!this.pendingOptions) return this.refreshSources();
        return this.post({ type: 'open', sources: this.getSources(), options: this.pendingOptions });
      case 'request':
        this.pendingOptions = undefined;
        this.settings = message.settings;
        this.deferredRequest = message;
        return this.answerDeferredRequest();
      case 'cancel':
        return this.abortRequests();
      case 'pickSource':
        return this.pickSource(message.role);
      case 'setOverrides': {
        const tracker = this.trackers[message.role];
        return tracker && overrides.set(tracker.getPanelSource().uri, message.overrides);
      }
      case 'revealCell':
        return primary && revealCell(panelWorker, primary, message.column, message.row);
      case 'revealSkipped':
        return primary && revealSkippedCells(panelWorker, primary, message.column);
      case 'openSample':
        return commands.executeCommand('minrisk.openSample');
      case 'copy':
        return env.clipboard.writeText(message.text);
      case 'save':
        return saveExport(message, primary?.uri);
    }
  }

  private answerDeferredRequest(): void {
    if (!this.deferredRequest || !this.view.visible) return;
    const { id, settings } = this.deferredRequest;
    this.deferredRequest = undefined;
    this.computeReport(settings, (fraction) => this.post({ type: 'progress', id, fraction })).then(
      (report) => this.post({ type: 'report', id, report }),
      (error: unknown) => {
        if (error instanceof AbortError) return;
        this.post({ type: 'failed', id, error: createDataError('internal-error', getErrorMessage(error)) });
      },
    );
  }

  private computeReport(settings: PanelSettings, progress?: Progress): Promise<PackedReport> {
    return this.services.panelWorker.run({ key: this, signal: this.controller.signal, progress }, async (session) => {
      const inputs = await this.resolveInputs(getRequiredSources(settings), session);
      // A newer request needs the same tables, so it does not cancel reading.
      await session.jobs.loadTables(inputs);
      session.allowSupersession();
      return session.jobs.createReport(inputs, settings);
    });
  }

  private async resolveInputs(roles: readonly SourceRole[], session: WorkerSession): Promise<PanelInputs> {
    const inputs: PanelInputs = {};
    for (const role of roles) {
      const tracker = this.trackers[role];
      if (!tracker) continue;
      const input = await catchAsyncRefusal(() => tracker.resolve(session));
      inputs[role] = { input, label: tracker.getPanelSource().label };
    }
    return inputs;
  }

  private abortRequests(): void {
    this.controller.abort();
    this.controller = new AbortController();
    this.deferredRequest = undefined;
  }

  private async pickSource(role: SourceRole): Promise<void> {
    const title = role === 'primary' ? 'Choose the data' : 'Compare with';
    const located = await pickAndLocateSource(
      this.services,
      title,
      role === 'secondary' ? this.trackers.primary?.uri : undefined,
    );
    if (!located || !this.isReady) return;
    this.setSource(role, located);
    this.post({ type: 'sourcesChanged', sources: this.getSources() });
  }

  private setSource(role: SourceRole, located: LocatedSource): void {
    this.abortRequests();
    this.trackers[role]?.dispose();
    this.trackers[role] = new SourceTracker(this.services, located, (kind) => this.handleSourceChange(kind));
    this.updateTitle();
  }

  private handleSourceChange(kind: SourceChangeKind): void {
    if (kind === 'edit') this.abortRequests();
    this.refreshTimer ??= setTimeout(() => {
      this.refreshTimer = undefined;
      this.refreshSources().catch(showError);
    }, REFRESH_INTERVAL_MS);
  }

  /** Queued behind the running report, so that a log that grows faster than it is read is still shown. */
  private async refreshSources(): Promise<void> {
    // Only a part can have moved.
    const roles = ROLES.filter((role) => this.trackers[role]?.getPanelSource().part);
    await this.services.panelWorker.run({ key: this.trackers }, (session) => this.resolveInputs(roles, session));
    if (!this.isReady) return;
    this.updateTitle();
    this.post({ type: 'sourcesChanged', sources: this.getSources() });
  }

  private getSources(): PanelSources {
    return Object.fromEntries(Object.entries(this.trackers).map(([role, tracker]) => [role, tracker.getPanelSource()]));
  }

  private updateTitle(): void {
    const { primary } = this.trackers;
    this.view.title = primary ? `MinRisk: ${getBaseName(primary.uri)}` : 'MinRisk';
  }

  private post(message: ExtensionMessage): void {
    if (this.isReady) void this.view.webview.postMessage(message);
  }
}
