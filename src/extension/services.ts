import { Disposable, type Memento, type Uri } from 'vscode';
import { WorkerClient } from './client/worker-client.ts';
import { InputResolver } from './input.ts';
import { OverrideStore } from './override-store.ts';

/** What the extension's features share. */
export interface Services {
  readonly extensionUri: Uri;
  readonly overrides: OverrideStore;
  readonly inputs: InputResolver;
  /** Runs lenses, hovers and the status bar, which therefore never wait for the panel. */
  readonly editorWorker: WorkerClient;
  /** Runs commands and the panel, which share its tables. */
  readonly panelWorker: WorkerClient;
  /** Runs the language model tool. */
  readonly toolWorker: WorkerClient;
}

export function createServices(extensionUri: Uri, storage: Memento): Services & Disposable {
  const overrides = new OverrideStore(storage);
  const workers = {
    editorWorker: new WorkerClient(extensionUri),
    panelWorker: new WorkerClient(extensionUri),
    toolWorker: new WorkerClient(extensionUri),
  };
  const resources = Disposable.from(overrides, ...Object.values(workers));
  return {
    extensionUri,
    overrides,
    inputs: new InputResolver(overrides),
    ...workers,
    dispose: () => void resources.dispose(),
  };
}
