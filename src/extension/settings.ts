import { workspace, type ConfigurationScope, type Disposable } from 'vscode';

/** package.json has the defaults. */
interface Settings {
  'codeLens.enabled': boolean;
  'codeLens.minimumLength': number;
  'hover.enabled': boolean;
  'statusBar.enabled': boolean;
  defaultLoss: string;
}

const SECTION = 'minrisk';

/** Call at each use, so that a change takes effect at once. A document as `scope` honors per-language settings. */
export function getSetting<Name extends keyof Settings>(name: Name, scope?: ConfigurationScope): Settings[Name] {
  return workspace.getConfiguration(SECTION, scope).get(name) as Settings[Name];
}

export function onDidChangeSettings(listener: () => void): Disposable {
  return workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(SECTION)) listener();
  });
}
