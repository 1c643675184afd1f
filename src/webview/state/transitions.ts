// How one change of the settings affects the others. Only positions on an axis that no longer exists are dropped.
import type { ColumnSelector } from '../../analysis/request.ts';
import type { OpenOptions, ReaderOverrides, Source } from '../../presentation/panel/protocol.ts';
import type { DataReport, LossReport } from '../../presentation/panel/reports/types.ts';
import {
  DEFAULT_SETTINGS,
  getLossKey,
  isPlotView,
  type DataSettings,
  type LossSettings,
  type PanelSettings,
  type PlotSettings,
  type ViewId,
} from '../../presentation/panel/settings.ts';

/** The keys of the settings that hold an object. */
export type SettingsKey = {
  [Key in keyof PanelSettings]-?: PanelSettings[Key] extends object ? Key : never;
}[keyof PanelSettings];

export function isEqual(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function applyChanges<Key extends SettingsKey>(
  settings: PanelSettings,
  key: Key,
  changes: Partial<PanelSettings[Key]>,
): PanelSettings {
  const next = { ...settings, [key]: { ...settings[key], ...changes } };
  const hasChanged = (select: (of: PanelSettings) => unknown): boolean => !isEqual(select(settings), select(next));
  if (hasChanged(({ data }) => data.column)) next.center = clearAxis(next.center);
  if (hasChanged(({ distribution }) => distribution.distribution))
    next.distribution = { ...next.distribution, zoom: undefined };
  if (hasChanged(({ compare }) => [compare.groupBy, compare.against, compare.between]))
    next.compare = { ...next.compare, pageIndex: 0, selectedKey: undefined };
  if (hasChanged(({ compare }) => compare.between)) next.compare = { ...next.compare, baseline: undefined };
  // Also where the loss is chosen again: its minimizer may have been panned out of view.
  if (key === 'shared' || key === 'data') next.center = includeMinimizer(next.center);
  if (key === 'shared') next.distribution = includeMinimizer(next.distribution);
  if (key === 'formula' && 'loss' in changes) next.formula = includeMinimizer(next.formula);
  return next;
}

function clearAxis(plot: PlotSettings): PlotSettings {
  return { ...plot, zoom: undefined, guess: '', start: '' };
}

function includeMinimizer<Plot extends PlotSettings>(plot: Plot): Plot {
  return plot.zoom ? { ...plot, zoom: { ...plot.zoom, includesMinimizer: true } } : plot;
}

export function selectView(settings: PanelSettings, view: ViewId): PanelSettings {
  return {
    ...settings,
    view,
    simulateView: view === 'distribution' || view === 'estimators' ? view : settings.simulateView,
  };
}

/** Drops the settings that name the columns or the values of the previous source. */
export function clearDataSettings(settings: PanelSettings): PanelSettings {
  return {
    ...settings,
    data: DEFAULT_SETTINGS.data,
    center: clearAxis(settings.center),
    compare: DEFAULT_SETTINGS.compare,
    fit: DEFAULT_SETTINGS.fit,
  };
}

export function applyOpenOptions(settings: PanelSettings, options: OpenOptions): PanelSettings {
  const { view = 'center', column, filter, groupBy, loss, section, start, rate, isSecondaryBaseline } = options;
  let next = applyChanges(selectView(settings, view), 'data', omitUndefined({ column, filter }));
  next = applyChanges(next, 'compare', omitUndefined({ groupBy, isSecondaryBaseline }));
  if (options.predictors) next = applyChanges(next, 'fit', { predictors: options.predictors, start: '', predict: '' });
  if (loss !== undefined) next = applyChanges(next, getLossKey(view), { loss });
  return isPlotView(view) ? applyChanges(next, view, omitUndefined({ section, start, rate })) : next;
}

function omitUndefined<T extends object>(object: T): Partial<T> {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Partial<T>;
}

/** Whether two sources have the same columns: the same file, array or selection. */
export function isSameSource(a: Source | undefined, b: Source | undefined): boolean {
  const getIdentity = (source?: Source): unknown => [
    source?.uri,
    source?.part?.arrayName,
    source?.part?.spans[0].start,
  ];
  return isEqual(getIdentity(a), getIdentity(b));
}

/** The loss with one parameter set or, without a value, left to the data. A named loss stays one string. */
export function setParameter(
  loss: LossReport,
  name: string,
  value: number | undefined,
): { report: LossReport; settings: LossSettings } {
  const parameters = loss.parameters.map((parameter): LossReport['parameters'][number] =>
    parameter.name === name
      ? { ...parameter, value: value ?? parameter.value, origin: value === undefined ? 'data' : 'given' }
      : parameter,
  );
  const entries = parameters.filter(({ origin }) => origin !== 'data').map((own) => [own.name, own.value] as const);
  const call = entries.map((entry) => entry.join('=')).join(', ');
  const settings =
    loss.name === undefined
      ? { loss: loss.text, set: Object.fromEntries(entries) }
      : { loss: call ? `${loss.name}(${call})` : loss.name };
  return { report: { ...loss, parameters }, settings };
}

/** Columns are followed by name. An array has the name of its variable, which may be edited. */
export function resolveColumnNames(settings: DataSettings, { columns, column, dialect }: DataReport): DataSettings {
  if (dialect.format === 'array') return settings;
  const resolveName = (selector: ColumnSelector | undefined): ColumnSelector | undefined =>
    columns.find(({ position }) => position === selector)?.selector ?? selector;
  return {
    ...settings,
    column: resolveName(settings.column ?? column?.position),
    weights: resolveName(settings.weights),
  };
}

/** Another header row renames the columns, so they are followed by position. Another layout replaces them. */
export function followOverrides(
  settings: PanelSettings,
  { columns }: DataReport,
  previous: ReaderOverrides = {},
  next: ReaderOverrides = {},
): PanelSettings {
  const hasChanged = (...keys: (keyof ReaderOverrides)[]): boolean => keys.some((key) => previous[key] !== next[key]);
  if (hasChanged('separator', 'table', 'sheet')) return applyChanges(settings, 'data', { column: undefined });
  if (!hasChanged('header', 'encoding')) return settings;
  const [column, weights] = [settings.data.column, settings.data.weights].map(
    (name) => columns.find(({ selector }) => selector === name)?.position ?? name,
  );
  return { ...settings, data: { ...settings.data, column, weights } };
}

export function usesIntervals({ view, interval, compare }: PanelSettings): boolean {
  return view === 'compare' ? compare.against === 'none' : (view === 'center' || view === 'fit') && interval.isEnabled;
}
