import {
  TabInputCustom,
  TabInputNotebook,
  TabInputText,
  TabInputWebview,
  ViewColumn,
  window,
  type Tab,
  type Uri,
} from 'vscode';

/** A file that is binary or too large for extensions has a tab but no text editor. */
export function getActiveFile(): Uri | undefined {
  const { activeTab } = window.tabGroups.activeTabGroup;
  // A notebook's data is in its cells, not in the JSON of its file.
  const tabFile = activeTab?.input instanceof TabInputNotebook ? undefined : getTabFile(activeTab);
  return window.activeTextEditor?.document.uri ?? tabFile;
}

export function requireActiveFile(): Uri {
  const file = getActiveFile();
  if (!file) throw new Error('Select numbers in an editor first, or run "MinRisk: Explore the sample data".');
  return file;
}

export function listTabs(): Tab[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

export function hasDirtyTab(uri: string): boolean {
  return listTabs().some((tab) => tab.isDirty && getTabFile(tab)?.toString() === uri);
}

/** A group that has the file already, or else one where it does not cover the panel. */
export function findViewColumn({ path }: Uri): ViewColumn {
  const groups = [window.tabGroups.activeTabGroup, ...window.tabGroups.all];
  const group =
    groups.find(({ tabs }) => tabs.some((tab) => getTabFile(tab)?.path === path)) ??
    groups.find(({ activeTab }) => !(activeTab?.input instanceof TabInputWebview));
  return group?.viewColumn ?? ViewColumn.Beside;
}

export function getTabFile(tab: Tab | undefined): Uri | undefined {
  const input = tab?.input;
  const isFile = input instanceof TabInputText || input instanceof TabInputCustom || input instanceof TabInputNotebook;
  return isFile ? input.uri : undefined;
}
