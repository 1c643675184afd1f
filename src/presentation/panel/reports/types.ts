import type { DiffReport } from '../../../analysis/diff-types.ts';
import type { IntervalReport } from '../../../analysis/interval.ts';
import type { TopRow } from '../../../analysis/minimum.ts';
import type { ColumnSelector } from '../../../analysis/request.ts';
import type { Diagnostic } from '../../../common/diagnostic.ts';
import type { Parameter } from '../../../core/loss.ts';
import type { Interval } from '../../../numeric/interval.ts';
import type { DetectedDialect } from '../../../table/table.ts';
import type { DescentReport } from '../../descend.ts';
import type { GroupedReport, MinimumReport, ModeReport, PointReport } from '../../minimize.ts';
import type { ComparisonReport } from '../../simulation.ts';
import type { FieldError } from '../fields.ts';
import type { LossSettings, ViewId } from '../settings.ts';
import type { FitViewReport } from './fit-types.ts';

/** Everything that the panel shows for one request, as plain data. A part is absent if `errors` prevent it. */
export interface PanelReport {
  readonly view: ViewId;
  readonly errors: readonly FieldError[];
  readonly data?: DataReport;
  /** Does not depend on the loss. */
  readonly statistics?: StatisticsReport;
  readonly loss?: LossReport;
  readonly result?: ViewResult;
}

/** `caption` says what the result is for, such as "huber(delta=2) on ms", so that a stale one can be named. */
export type ViewResult = { readonly caption: string } & (
  | { readonly kind: 'risk'; readonly risk: RiskReport }
  | { readonly kind: 'frequencies'; readonly frequencies: FrequenciesReport }
  | { readonly kind: 'groups'; readonly groups: GroupsReport }
  | { readonly kind: 'diff'; readonly diff: DiffViewReport }
  | { readonly kind: 'fit'; readonly fit: FitViewReport }
  | { readonly kind: 'estimators'; readonly estimators: ComparisonReport }
);

export interface ColumnDescription {
  readonly name: string;
  readonly position: number;
  /** The name, or the position where the name is not unique. */
  readonly selector: ColumnSelector;
  readonly isNumeric: boolean;
}

export interface DataReport {
  readonly dialect: DetectedDialect;
  readonly columns: readonly ColumnDescription[];
  /** Absent for an expression. */
  readonly column?: ColumnDescription;
  readonly counts?: RowCounts;
  /** The most frequent values of the requested column, as literals of the filter language. */
  readonly completionValues?: { readonly column: string; readonly literals: readonly string[] };
  readonly diagnostics: readonly Diagnostic[];
}

export interface RowCounts {
  readonly totalRowCount: number;
  readonly valueCount: number;
  readonly missing: number;
  readonly skipped: number;
}

export interface LabeledValue {
  readonly label: string;
  readonly value: string;
  /** The loss whose minimizer is this value or next to it. */
  readonly loss?: string;
}

export interface StatisticsReport {
  readonly centers: readonly { readonly title: string; readonly minimum: MinimumReport }[];
  /** Ascending, from the minimum to the maximum. */
  readonly percentiles: readonly LabeledValue[];
  /** How the percentiles are defined, in a word or two. */
  readonly percentileMethod: string;
  readonly moments: readonly LabeledValue[];
}

/** A logarithmic range has both ends on one side of zero. */
export interface SliderRange extends Interval {
  readonly isLogarithmic: boolean;
}

export interface LossReport {
  readonly name?: string;
  readonly text: string;
  readonly tex: string;
  readonly variable: string;
  readonly usesData: boolean;
  readonly predicts: 'value' | 'rate';
  readonly parameters: readonly (Parameter & { readonly range?: SliderRange })[];
}

/** @example { loss: 'squared', center: 'mean', value: '29.06', spread: 'variance', risk: '894.4' } */
export interface FormattedMinimum {
  /** With the parameters in use. */
  readonly loss: string;
  readonly center: string;
  readonly value: string;
  /** Distinguishes the minimizer from a statistic of the same name. */
  readonly definition?: string;
  readonly spread: string;
  readonly risk: string;
}

/** A null `y` breaks a line. */
export interface PlotPoint {
  readonly x: number;
  readonly y: number | null;
}

export interface FinitePoint extends PlotPoint {
  readonly y: number;
}

export interface Trace {
  readonly points: readonly PlotPoint[];
  /** Single points that lie below the curve around them, which is at `top`. */
  readonly isolatedMinima: readonly (PlotPoint & { readonly top: number | null })[];
  readonly infinite: readonly Interval[];
}

export interface CurvePlot extends Trace {
  readonly window: Interval;
  /** The extent of the y axis. */
  readonly range: Interval;
}

/** The distribution of the values, on one scale from 0 to `top`. */
export interface MarginalPlot {
  readonly top: number;
  readonly bars: readonly PlotPoint[];
  /** Individual values, where there are few. */
  readonly stems: readonly PlotPoint[];
  /** A continuous distribution has `density`, and a discrete one `masses`. */
  readonly density: readonly PlotPoint[];
  readonly masses: readonly PlotPoint[];
  readonly overflows: readonly Overflow[];
}

/** What lies beyond one edge of the window. */
export interface Overflow {
  readonly side: 'left' | 'right';
  readonly text: string;
  /** The most extreme value. Absent for a distribution. */
  readonly end?: number;
}

export interface RiskReport {
  /** The name of the column or the distribution. Absent for a function R(h) without data. */
  readonly datasetName?: string;
  /** Values of h are shown with enough digits to distinguish two that are this far apart. */
  readonly resolution?: number;
  readonly loss: LossReport;
  readonly minimum: MinimumReport;
  readonly formatted: FormattedMinimum;
  /** Absent where there is no minimizer or no mode. */
  readonly optimum?: FinitePoint;
  readonly plot: CurvePlot;
  /** True where the window was extended to include the guess or the start. */
  readonly isWindowExtended: boolean;
  /** Absent where h shares no axis with the values. */
  readonly marginal?: MarginalPlot;
  /** Those that concern this result and not the data. */
  readonly notes: readonly string[];
  readonly pins: readonly PinReport[];
  readonly overlay?: OverlayReport;
  readonly rateDensity?: RateDensity;
  readonly interval?: IntervalReport;
  readonly guess?: GuessReport;
  /** These three are computed only while their section is open. */
  readonly shape?: LossShapeReport;
  readonly contributions?: readonly TopRow[];
  readonly descent?: DescentReport;
}

export interface PinReport {
  readonly pin: LossSettings;
  readonly label: string;
  /** Absent where the loss is refused. */
  readonly minimum?: MinimumReport;
  /** Rescaled to the range of the plot. Absent where the pin cannot be drawn, or is the current loss. */
  readonly trace?: Trace;
  readonly optimum?: PlotPoint;
}

export interface OverlayReport {
  /** Names the values, with their filter and weights. */
  readonly name: string;
  readonly trace: Trace;
  readonly optimum?: FinitePoint;
  readonly minimum: MinimumReport;
  /** The true risk of the empirical minimizer less the least true risk. */
  readonly excessRisk: number | null;
}

/** For a loss whose h is a rate: the values, and the density that the best rate gives them. */
export interface RateDensity {
  readonly rate: number;
  readonly window: Interval;
  readonly marginal: MarginalPlot;
  readonly points: readonly PlotPoint[];
}

export interface GuessReport extends PointReport {
  readonly excessRisk: number | null;
  /** The fraction of the values at or below h. */
  readonly cumulativeFraction?: number;
  /** Identities that hold at h, with their numbers. */
  readonly identities: readonly string[];
}

export interface LossShapeReport {
  readonly y: number;
  readonly plot: CurvePlot;
}

/** For a text column. */
export interface FrequenciesReport {
  readonly mode: ModeReport;
  /** The most frequent values, in descending order. */
  readonly rows: readonly { readonly text: string; readonly count: number; readonly fraction: number }[];
}

/** The rows of a table that are on screen. */
export interface Page {
  readonly index: number;
  readonly pageCount: number;
  readonly totalCount: number;
}

export interface GroupsReport extends GroupedReport<MinimumReport | ModeReport> {
  readonly by: readonly string[];
  readonly page: Page;
  readonly selected?: RiskReport;
}

export interface DiffViewReport {
  /** Describes all the comparisons. */
  readonly summary: string;
  /** Holds the comparisons of the page only. */
  readonly report: DiffReport;
  readonly page: Page;
  /** For the selected comparison, or the only one. */
  readonly plot?: DiffPlot;
}

export interface DiffPlot {
  readonly title: string;
  readonly xTitle: string;
  readonly window: Interval;
  readonly range: Interval;
  /** The baseline, then the candidate. */
  readonly sides: readonly {
    readonly name: string;
    readonly trace: Trace;
    readonly optimum: FinitePoint;
    readonly bars: readonly PlotPoint[];
    readonly overflows: readonly Overflow[];
  }[];
}
