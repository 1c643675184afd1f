import { commands, Uri, window, type Disposable, type ExtensionContext } from 'vscode';
import type { Input } from '../worker/table-store.ts';
import type { WorkerSession } from './client/worker-client.ts';
import { compareFiles, compareWith, compareWithCommitted } from './compare.ts';
import { DataOpener } from './data-opener.ts';
import { CHANGE_READING_FIX, type Fix } from './fixes.ts';
import { createAddressTarget, locateTarget, type DataAddress } from './locate.ts';
import { runCommandJob, showError } from './notifications.ts';
import { applyFix } from './override-picker.ts';
import type { PanelManager } from './panel/panel-manager.ts';
import { revealSkippedCells } from './reveal.ts';
import type { Services } from './services.ts';
import { requireActiveFile } from './tabs.ts';
import { Walkthrough } from './walkthrough.ts';

/** Registers every command. An error that one throws becomes one notification. */
export function registerCommands(context: ExtensionContext, services: Services, panels: PanelManager): Disposable[] {
  const opener = new DataOpener(services, panels);
  const walkthrough = new Walkthrough(context, opener);
  // Menus pass a URI; a keybinding may pass anything.
  const asUri = (argument: unknown): Uri | undefined => (argument instanceof Uri ? argument : undefined);

  const handlers: Record<string, (...parameters: never[]) => unknown> = {
    minimizeSelection: () => opener.openSelection(),
    minimizeFile: (file: unknown) => opener.openFile(asUri(file)),
    fitModel: () => opener.openSelection(window.activeTextEditor, { view: 'fit' }),
    compareFiles: (_clicked: unknown, files?: Uri[]) => compareFiles(opener, files),
    compareWith: (file: unknown) => compareWith(services, opener, asUri(file)),
    compareWithCommitted: (file: unknown) => compareWithCommitted(opener, asUri(file)),
    goToSkipped: (address?: DataAddress) => goToSkippedCells(services, panels, address),
    changeReading: (uri?: string) =>
      applyFix(
        services,
        uri ? Uri.parse(uri) : (panels.getFocusedSource()?.provider.uri ?? requireActiveFile()),
        CHANGE_READING_FIX,
      ),
    openFormula: () => panels.show({}, { view: 'formula' }),
    openDistribution: () => panels.show({}, { view: 'distribution' }),
    compareEstimators: () => panels.show({}, { view: 'estimators' }),
    openSample: () => walkthrough.exploreSample(),
    openWalkthrough: () => walkthrough.open(),
    // For lenses and hover links.
    openData: (address: DataAddress) => opener.openAddress(address),
    applyFix: (uri: string, fix: Fix) => applyFix(services, Uri.parse(uri), fix),
    // A step of the walkthrough is completed when its command has run, so each has its own.
    'walkthrough.array': () => walkthrough.showArray(),
    'walkthrough.squared': () => walkthrough.plotArray({ loss: 'squared' }),
    'walkthrough.absolute': () => walkthrough.plotArray({ loss: 'absolute' }),
    'walkthrough.descent': () =>
      walkthrough.plotArray({ loss: 'squared', section: 'descent', start: '90', rate: '0.2' }),
    'walkthrough.fit': () => walkthrough.plotTable({ view: 'fit', predictors: ['years'], loss: 'squared' }),
    'walkthrough.table': () => walkthrough.showTable(),
  };

  return Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`minrisk.${name}`, async (...parameters: never[]) => {
      try {
        await handler(...parameters);
      } catch (error) {
        showError(error);
      }
      panels.releaseUnusedMemory();
    }),
  );
}

/** Acts on the address, or else on the focused panel's source, or else on the active file and the column at the cursor. */
async function goToSkippedCells(
  { panelWorker, inputs }: Services,
  panels: PanelManager,
  address?: DataAddress,
): Promise<void> {
  const focused = address ? undefined : panels.getFocusedSource();
  if (focused) return revealSkippedCells(panelWorker, focused.provider, focused.column);
  // A selection is ignored: the previous run of this command may have made it.
  const cursor = window.activeTextEditor?.selection.start;
  const target = createAddressTarget(address ?? { uri: requireActiveFile().toString(), arrayAt: cursor });
  const { uri } = target;
  const { source, column } = await runCommandJob(panelWorker, uri, (session) => locateTarget(inputs, session, target));
  const resolve = async (session: WorkerSession): Promise<Input> => (await inputs.resolve(source, session)).input;
  await revealSkippedCells(panelWorker, { uri, resolve }, column);
}
