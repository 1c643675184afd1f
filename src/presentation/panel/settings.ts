import type { ColumnSelector } from '../../analysis/request.ts';
import type { Interval } from '../../numeric/interval.ts';

// Everything that the user has chosen, as plain JSON. Numbers are stored as typed: invalid text survives a reload,
// and '' means automatic.

/** `formula` is the Center tab without data. `distribution` and `estimators` share the Simulate tab. */
export type ViewId = 'center' | 'formula' | 'compare' | 'fit' | 'distribution' | 'estimators';
export type PlotViewId = 'center' | 'formula' | 'distribution';
export type SectionId = 'summary' | 'descent' | 'loss' | 'source';

/** `secondary` is the other side of a comparison. */
export type SourceRole = 'primary' | 'secondary';

export interface LossSettings {
  /** A name, a call such as `huber(delta=2)`, or a formula. */
  readonly loss: string;
  /** The parameters that the user has added to a formula. */
  readonly set?: Readonly<Record<string, number>>;
}

/** Columns are stored by name: a position is replaced as soon as the name is known. */
export interface DataSettings {
  readonly column?: ColumnSelector;
  readonly filter: string;
  readonly weights?: ColumnSelector;
}

export interface Zoom extends Interval {
  /** Set by a change of loss or data, and cleared by a zoom or a pan: the plot widens to include the minimizer. */
  readonly includesMinimizer?: boolean;
}

export interface PlotSettings {
  readonly section: SectionId;
  readonly zoom?: Zoom;
  readonly guess: string;
  readonly pins: readonly LossSettings[];
  readonly start: string;
  readonly rate: string;
  readonly tolerance: string;
  readonly maxSteps: string;
}

export interface DistributionSettings extends PlotSettings {
  readonly distribution: string;
  /** The values whose empirical risk is drawn over the true risk. */
  readonly overlay: 'none' | 'draw' | 'column';
  readonly size: number;
  readonly seed: number;
}

export interface IntervalSettings {
  readonly isEnabled: boolean;
  readonly level: number;
  readonly seed: string;
}

export interface GroupOrder {
  readonly key: 'group' | 'count' | 'value';
  readonly isDescending: boolean;
}

export interface CompareSettings {
  readonly groupBy: readonly string[];
  /** Where the second side comes from: nowhere, the secondary source, or the values of the column `between`. */
  readonly against: 'none' | 'source' | 'column';
  readonly between?: string;
  /** The value of `between` that is the baseline. The default is the first in the file. */
  readonly baseline?: string;
  readonly isSecondaryBaseline: boolean;
  readonly order: GroupOrder;
  readonly pageIndex: number;
  /** The key of the group whose risk curve is shown. */
  readonly selectedKey?: readonly (string | null)[];
}

export interface FitSettings extends Omit<PlotSettings, 'section' | 'zoom' | 'guess'> {
  readonly predictors: readonly string[];
  readonly hasIntercept: boolean;
  readonly ridge: string;
  /** The values at which to predict, such as `years=4`. */
  readonly predict: string;
  readonly groupBy: string;
  readonly section: 'coefficients' | 'residuals' | 'descent';
  readonly batch: string;
  /** Whether the axes extend to the most extreme rows. */
  readonly includesOutliers: boolean;
}

export interface EstimatorsSettings extends LossSettings {
  readonly distribution: string;
  readonly size: string;
  readonly target: string;
  readonly estimators: readonly string[];
  readonly trials: string;
  readonly seed: string;
}

export interface PanelSettings {
  readonly view: ViewId;
  /** The view that the Simulate tab returns to. */
  readonly simulateView: 'distribution' | 'estimators';
  readonly data: DataSettings;
  /** The loss of every view but `formula` and `estimators`, which have their own. */
  readonly shared: LossSettings;
  readonly interval: IntervalSettings;
  readonly center: PlotSettings;
  readonly formula: PlotSettings & LossSettings;
  readonly compare: CompareSettings;
  readonly fit: FitSettings;
  readonly distribution: DistributionSettings;
  readonly estimators: EstimatorsSettings;
  /** In a request only. Confidence intervals can be slow, so they follow in a second request. */
  readonly omitsIntervals?: boolean;
  /** In a request only: the column whose values the filter is completing. */
  readonly completionColumn?: string;
}

const DEFAULT_PLOT: PlotSettings = {
  section: 'summary',
  guess: '',
  pins: [],
  start: '',
  rate: '',
  tolerance: '',
  maxSteps: '',
};

export const DEFAULT_SETTINGS: PanelSettings = {
  view: 'center',
  simulateView: 'distribution',
  data: { filter: '' },
  shared: { loss: 'squared' },
  interval: { isEnabled: false, level: 0.95, seed: '' },
  center: DEFAULT_PLOT,
  // Two local minima, so that descent can end in the wrong one.
  formula: { ...DEFAULT_PLOT, loss: 'h^4 - 3h^2 + h' },
  compare: {
    groupBy: [],
    against: 'none',
    isSecondaryBaseline: false,
    order: { key: 'group', isDescending: false },
    pageIndex: 0,
  },
  fit: {
    ...DEFAULT_PLOT,
    predictors: [],
    hasIntercept: true,
    ridge: '',
    predict: '',
    groupBy: '',
    section: 'coefficients',
    batch: '',
    includesOutliers: false,
  },
  distribution: { ...DEFAULT_PLOT, distribution: 'normal(mean=0, sd=1)', overlay: 'none', size: 30, seed: 1 },
  // Estimate the slowest time in a population of runners from five of them, without overestimating.
  estimators: {
    distribution: 'uniform(min=20, max=30)',
    size: '5',
    target: 'max',
    loss: 'never_over',
    estimators: ['max', 'mean', 'max + 1'],
    trials: '',
    seed: '',
  },
};

export function isPlotView(view: ViewId): view is PlotViewId {
  return view === 'center' || view === 'formula' || view === 'distribution';
}

/** The key of the settings that hold a view's loss. */
export function getLossKey(view: ViewId): 'shared' | 'formula' | 'estimators' {
  return view === 'formula' || view === 'estimators' ? view : 'shared';
}

/** The sources that must be read for the current view. */
export function getRequiredSources({ view, compare, distribution }: PanelSettings): SourceRole[] {
  if (view === 'formula' || view === 'estimators') return [];
  if (view === 'distribution') return distribution.overlay === 'column' ? ['primary'] : [];
  return view === 'compare' && compare.against === 'source' ? ['primary', 'secondary'] : ['primary'];
}

/** The sections of a view, and the one of them that is open. */
export function getSections(settings: PanelSettings, view: PlotViewId): { offered: SectionId[]; open: SectionId } {
  const hasSource = getRequiredSources({ ...settings, view }).length > 0;
  const offered: SectionId[] = view === 'formula' ? ['loss', 'descent'] : ['summary', 'descent', 'loss'];
  if (hasSource) offered.push('source');
  const { section } = settings[view];
  return { offered, open: offered.includes(section) ? section : offered[0] };
}
