import { Uri, ViewColumn, window, type Webview, type WebviewPanel, type WebviewPanelSerializer } from 'vscode';
import type { ColumnSelector } from '../../analysis/request.ts';
import { migrateState } from '../../presentation/panel/migration.ts';
import type { OpenOptions, SavedState } from '../../presentation/panel/protocol.ts';
import type { PanelPresenter } from '../data-opener.ts';
import type { LocatedSources } from '../locate.ts';
import type { InputProvider } from '../reveal.ts';
import type { Services } from '../services.ts';
import { getSetting } from '../settings.ts';
import { Panel } from './panel.ts';

export const PANEL_VIEW_TYPE = 'minrisk.panel';

/** Opens the panel beside the editor and reuses it. There are several only where a reload restores an old one. */
export class PanelManager implements WebviewPanelSerializer, PanelPresenter {
  private readonly panels = new Set<Panel>();
  private readonly services: Services;

  constructor(services: Services) {
    this.services = services;
  }

  /** With a source, the editor keeps the focus, so that typing continues. */
  show(sources: LocatedSources, options: OpenOptions): void {
    const preserveFocus = sources.primary !== undefined;
    const { activeTab, viewColumn: activeColumn } = window.tabGroups.activeTabGroup;
    let panel = [...this.panels].at(-1);
    if (panel) {
      const { visible, viewColumn } = panel.view;
      const wouldCoverEditor = preserveFocus && !visible && viewColumn === activeColumn;
      panel.view.reveal(wouldCoverEditor ? ViewColumn.Beside : viewColumn, preserveFocus);
    } else {
      const placement = { viewColumn: activeTab ? ViewColumn.Beside : ViewColumn.Active, preserveFocus };
      panel = this.addPanel(
        window.createWebviewPanel(PANEL_VIEW_TYPE, 'MinRisk', placement, { retainContextWhenHidden: true }),
      );
    }
    panel.open(sources, { defaultLoss: getSetting('defaultLoss'), ...options });
  }

  getShownColumn(uri: string): ColumnSelector | undefined {
    const panel = [...this.panels].at(-1);
    const source = panel?.trackers.primary?.getPanelSource();
    return source?.uri === uri && !source.part ? panel?.settings?.data.column : undefined;
  }

  /** The primary source and the column of the panel that has the focus. */
  getFocusedSource(): { provider: InputProvider; column?: ColumnSelector } | undefined {
    const panel = this.panels.values().find(({ view }) => view.active);
    const provider = panel?.trackers.primary;
    return provider && { provider, column: panel.settings?.data.column };
  }

  /** Frees the tables that commands have read, unless a panel is open. */
  releaseUnusedMemory(): void {
    if (this.panels.size === 0) this.services.panelWorker.releaseMemory();
  }

  deserializeWebviewPanel(view: WebviewPanel, state: unknown): Promise<void> {
    this.addPanel(view, migrateState(state));
    return Promise.resolve();
  }

  private addPanel(view: WebviewPanel, state?: SavedState): Panel {
    const { extensionUri, panelWorker } = this.services;
    const panel = new Panel(view, this.services, state);
    this.panels.add(panel);
    panelWorker.retainMemory();
    view.onDidDispose(() => {
      this.panels.delete(panel);
      this.releaseUnusedMemory();
    });
    view.iconPath = Uri.joinPath(extensionUri, 'media', 'icon.png');
    loadPage(view.webview, Uri.joinPath(extensionUri, 'dist'));
    return panel;
  }
}

/** Loads the panel's script and styles into an empty page that may load nothing else. */
function loadPage(webview: Webview, distDirectory: Uri): void {
  const getUrl = (fileName: string): string => webview.asWebviewUri(Uri.joinPath(distDirectory, fileName)).toString();
  const origin = webview.cspSource;
  const policy = `default-src 'none'; script-src ${origin}; style-src ${origin}; font-src ${origin} data:; img-src ${origin} data:; base-uri 'none'; form-action 'none'`;
  webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [distDirectory] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>MinRisk</title>
    <link rel="stylesheet" href="${getUrl('webview.css')}">
    <script defer src="${getUrl('webview.js')}"></script>
  </head>
  <body></body>
</html>`;
}
