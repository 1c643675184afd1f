import type { Interval } from '../../numeric/interval.ts';
import type { SavedState, Source } from './protocol.ts';
import {
  DEFAULT_SETTINGS,
  type DistributionSettings,
  type LossSettings,
  type PlotSettings,
  type PlotViewId,
} from './settings.ts';

/** The state that 0.1.0 stored. Its reader overrides are omitted: the extension stores those for each file. */
interface StateVersion1 {
  readonly version: 1;
  readonly source?: Source;
  readonly request: LossSettings & {
    readonly view: 'data' | 'distribution' | 'estimators';
    readonly column?: number;
    readonly weights?: number;
    readonly section: keyof typeof SECTIONS;
    readonly window?: Interval;
    readonly guess?: number;
    readonly pins: readonly LossSettings[];
    readonly descent: Partial<Pick<PlotSettings, 'start' | 'rate' | 'tolerance' | 'maxSteps'>>;
    readonly interval?: { readonly level: number; readonly seed: number };
    readonly distribution: string;
    readonly overlay: { readonly kind: DistributionSettings['overlay']; readonly size: number; readonly seed: number };
    readonly contest?: LossSettings & {
      readonly distribution: string;
      readonly size: number;
      readonly target: string;
      readonly estimators: readonly string[];
      readonly trials?: number;
      readonly seed?: number;
    };
  };
}

/** The section that now holds the content of each version 1 section. */
const SECTIONS = {
  summary: 'summary',
  guess: 'summary',
  interval: 'summary',
  minima: 'loss',
  loss: 'loss',
  values: 'loss',
  descent: 'descent',
  source: 'source',
} as const;

/** Converts stored state of any version to the current one. Returns undefined for anything else. */
export function migrateState(stored: unknown): SavedState | undefined {
  const state = stored as SavedState | StateVersion1 | undefined;
  if (state?.version === 1) return migrateVersion1(state);
  return state?.version === 2 ? { ...state, settings: { ...DEFAULT_SETTINGS, ...state.settings } } : undefined;
}

function migrateVersion1({ source, request }: StateVersion1): SavedState {
  const { column, weights, pins, interval, overlay, contest } = request;
  const view = request.view === 'data' ? (source ? 'center' : 'formula') : request.view;
  const loss = { loss: request.loss, set: request.set };
  // Version 1 had one plot. Its zoom, guess and descent belong to the view that was open.
  const getPlot = (id: PlotViewId): Partial<PlotSettings> => ({
    section: SECTIONS[request.section],
    ...((id === 'formula') === (view === 'formula') && { pins }),
    ...(id === view && { zoom: request.window, guess: String(request.guess ?? ''), ...request.descent }),
  });
  const defaults = DEFAULT_SETTINGS;
  return {
    version: 2,
    // The extension supplies the label when it restores the panel.
    sources: source ? { primary: { ...source, label: '' } } : {},
    settings: {
      ...defaults,
      view,
      simulateView: view === 'estimators' ? view : 'distribution',
      data: { column, weights, filter: '' },
      shared: view === 'formula' ? defaults.shared : loss,
      interval: interval ? { isEnabled: true, level: interval.level, seed: String(interval.seed) } : defaults.interval,
      center: { ...defaults.center, ...getPlot('center') },
      formula: { ...defaults.formula, ...getPlot('formula'), ...(view === 'formula' && loss) },
      distribution: {
        ...defaults.distribution,
        ...getPlot('distribution'),
        distribution: request.distribution,
        overlay: overlay.kind,
        size: overlay.size,
        seed: overlay.seed,
      },
      estimators: contest
        ? {
            ...contest,
            size: String(contest.size),
            trials: String(contest.trials ?? ''),
            seed: String(contest.seed ?? ''),
          }
        : defaults.estimators,
    },
  };
}
