import type { Interval } from '../../numeric/interval.ts';
import type { PlotPoint } from '../../presentation/panel/reports/types.ts';

/** The colors of the stylesheet, by their role. */
export type ColorToken =
  'curve' | 'text' | 'muted' | 'data' | 'path' | 'danger' | 'series1' | 'series2' | 'series3' | 'series4';

interface MarkStyle {
  readonly color: ColorToken;
  /** Its name in the legend. */
  readonly label?: string;
  readonly dash?: readonly number[];
}

export interface Series extends MarkStyle {
  readonly kind: 'line' | 'bars' | 'discs' | 'rings' | 'diamonds';
  readonly points: readonly PlotPoint[];
  /** A line's width or a dot's radius. */
  readonly size?: number;
  /** The height that bars stand on. */
  readonly base?: number;
  /** Drawn in the marginal plot under the chart. */
  readonly isMarginal?: boolean;
}

/** A vertical line or band across the whole plot. */
export interface Marker extends MarkStyle {
  readonly kind: 'rule' | 'band' | 'hatch';
  readonly span: Interval;
  /** Written in the plot. */
  readonly text?: string;
}

export type Mark = Series | Marker;

export interface Axis extends Interval {
  readonly title: string;
}

/** What a chart shows, independent of theme and library. Later marks lie on top of earlier ones. */
export interface ChartSpec {
  /** These say what is drawn, for screen readers and at the head of a saved image. */
  readonly title: string;
  readonly details?: readonly string[];
  readonly x: Axis;
  readonly y: Axis & { readonly isHidden?: boolean };
  /** A low band under the plot that shares its x axis. */
  readonly marginal?: Axis;
  readonly marks: readonly Mark[];
  /** Text at the left edge of the plot. */
  readonly captions?: readonly { readonly y: number; readonly text: string }[];
}

const SERIES_DASHES = [
  [7, 4],
  [2, 3],
  [10, 3, 2, 3],
  [4, 6],
];
const SERIES_COLORS = ['series1', 'series2', 'series3', 'series4'] as const;

/** The style of one of several curves. Dashes differ too, so that color is not the only signal. */
export function getSeriesStyle(index: number): MarkStyle {
  const count = SERIES_COLORS.length;
  return { color: SERIES_COLORS[index % count], dash: SERIES_DASHES[(index + Math.floor(index / count)) % count] };
}

export function isSeries(mark: Mark): mark is Series {
  return 'points' in mark;
}

/** Omits the marks that would draw nothing, and so their legend entries. */
export function filterVisibleMarks(marks: readonly (Mark | false | undefined)[]): Mark[] {
  return marks.filter((mark): mark is Mark => !!mark && (!isSeries(mark) || mark.points.length > 0));
}
