import { languages, lm, window, type ExtensionContext } from 'vscode';
import { registerCommands } from './commands.ts';
import { CellHoverProvider } from './hover/hover-provider.ts';
import { LensProvider } from './lens-provider.ts';
import { PANEL_VIEW_TYPE, PanelManager } from './panel/panel-manager.ts';
import { createServices } from './services.ts';
import { StatusBar } from './status-bar.ts';
import { AnalysisTool, TOOL_NAME } from './tool.ts';

export function activate(context: ExtensionContext): void {
  const services = createServices(context.extensionUri, context.workspaceState);
  const panels = new PanelManager(services);
  const lenses = new LensProvider(services);
  context.subscriptions.push(
    ...registerCommands(context, services, panels),
    window.registerWebviewPanelSerializer(PANEL_VIEW_TYPE, panels),
    languages.registerCodeLensProvider('*', lenses),
    languages.registerHoverProvider('*', new CellHoverProvider(services)),
    lm.registerTool(TOOL_NAME, new AnalysisTool(services)),
    new StatusBar(services),
    lenses,
    services,
  );
}
