import { ignoreProgress } from '../../../../src/common/progress.ts';
import { readText } from '../../../../src/io/read.ts';
import { PanelReporter } from '../../../../src/presentation/panel/reporter.ts';
import { DEFAULT_SETTINGS, type PanelSettings } from '../../../../src/presentation/panel/settings.ts';
import { packReport, unpackReport } from '../../../../src/presentation/panel/serialization.ts';

export const FOUR_VALUES = 'x\n1\n2\n3\n10\n';

export type SettingsChanges = { [Key in keyof PanelSettings]?: Partial<PanelSettings[Key]> };

export function createSettings(changes: SettingsChanges): PanelSettings {
  const entries = Object.entries(changes).map(([key, value]) => [
    key,
    typeof value === 'object' ? { ...DEFAULT_SETTINGS[key], ...value } : value,
  ]);
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(entries) };
}

/** The report on a text, or on no data, as the webview receives it. */
export function createReport(text: string | undefined, changes: SettingsChanges = {}, secondText?: string) {
  const createInput = (label: string, content?: string) =>
    content === undefined ? undefined : { label, table: { value: readText(content) } };
  const inputs = { primary: createInput('data.csv', text), secondary: createInput('new.csv', secondText) };
  return unpackReport(packReport(new PanelReporter(ignoreProgress).createReport(inputs, createSettings(changes))));
}

export function createRisk(text: string | undefined, changes: SettingsChanges = {}) {
  const { result, errors } = createReport(text, changes);
  if (result?.kind !== 'risk') throw new Error(errors[0]?.message);
  return result.risk;
}
