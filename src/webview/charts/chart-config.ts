import {
  BarController,
  BarElement,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  SubTitle,
  Title,
} from 'chart.js';
import type { ChartOptions, ScaleOptions } from 'chart.js';
import annotationPlugin from 'chartjs-plugin-annotation';
import zoomPlugin from 'chartjs-plugin-zoom';
import type { PlotPoint } from '../../presentation/panel/reports/types.ts';
import { formatTick } from './ticks.ts';
import { createAnnotation, createCaptions, createChartDataset, type PlotDataset } from './chart-marks.ts';
import { isSeries, type Axis, type ChartSpec } from './chart-spec.ts';
import type { ChartTheme } from './theme.ts';

Chart.register(BarController, BarElement, LineController, LineElement, PointElement, LinearScale);
Chart.register(Legend, SubTitle, Title, annotationPlugin, zoomPlugin);

export type PlotChart = Chart<'line' | 'bar', PlotPoint[]>;
export type PlotOptions = ChartOptions<'line' | 'bar'>;

/** Wide enough for most labels, so that the plot stays still while its numbers change. */
const AXIS_WIDTH = 56;

export function createDatasets({ marks }: ChartSpec, theme: ChartTheme): PlotDataset[] {
  return marks.filter(isSeries).map((series, index) => createChartDataset(series, -index, theme));
}

export function createChartOptions(spec: ChartSpec, theme: ChartTheme, plugins?: PlotOptions['plugins']): PlotOptions {
  const { x, y, marginal, marks } = spec;
  const markers = marks.flatMap((mark) =>
    isSeries(mark) || mark.span.high < x.low || mark.span.low > x.high ? [] : [createAnnotation(mark, spec, theme)],
  );
  const createYScale = (axis: Axis, stackWeight: number, isHidden = false): ScaleOptions<'linear'> => ({
    ...createScale(axis, theme, { limit: 7, gap: 0, isHidden }),
    position: 'left',
    stack: 'plot',
    stackWeight,
    weight: stackWeight,
    afterFit: (scale) => void (scale.width = Math.max(scale.width, isHidden ? 0 : AXIS_WIDTH)),
  });
  return {
    animation: false,
    events: [],
    maintainAspectRatio: false,
    layout: { padding: { top: 4, right: 12 }, autoPadding: false },
    scales: {
      x: {
        ...createScale(x, theme, { limit: 10, gap: 20, isHidden: false }),
        offset: false,
        grid: { offset: false, drawOnChartArea: false, tickLength: 4, tickColor: theme.getColor('muted') },
        border: { color: theme.getColor('muted') },
        // The room for the last label would otherwise change with the label, and shift the plot.
        afterFit: (scale) => void (scale.paddingRight = scale.paddingLeft = 0),
      },
      y: createYScale(y, 4, y.isHidden),
      ...(marginal && { marginal: createYScale(marginal, 1, true) }),
    },
    plugins: {
      legend: { display: false },
      annotation: { annotations: [...markers, ...createCaptions(spec, theme)] },
      ...plugins,
    },
  };
}

function createScale(
  axis: Axis,
  theme: ChartTheme,
  { limit, gap, isHidden }: { limit: number; gap: number; isHidden: boolean },
): ScaleOptions<'linear'> {
  const text = { color: theme.getColor('muted'), font: { family: theme.font, size: 11 } };
  return {
    type: 'linear',
    min: axis.low,
    max: axis.high,
    beginAtZero: false,
    border: { display: false },
    grid: { display: !isHidden, color: theme.getColor('grid'), tickLength: 0 },
    title: { ...text, display: axis.title !== '', text: axis.title, padding: 0 },
    ticks: {
      ...text,
      display: !isHidden,
      includeBounds: false,
      maxTicksLimit: limit,
      maxRotation: 0,
      autoSkipPadding: gap,
      padding: 4,
      callback: (value, _index, ticks) =>
        formatTick(
          Number(value),
          ticks.map((tick) => tick.value),
        ),
    },
  };
}
