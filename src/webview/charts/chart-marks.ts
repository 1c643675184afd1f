import type { ChartDataset } from 'chart.js';
import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import type { PlotPoint } from '../../presentation/panel/reports/types.ts';
import type { ChartSpec, Marker, Series } from './chart-spec.ts';
import type { ChartTheme } from './theme.ts';

export type PlotDataset = ChartDataset<'line' | 'bar', PlotPoint[]>;

export function createChartDataset(series: Series, order: number, theme: ChartTheme): PlotDataset {
  const color = theme.getColor(series.color);
  const backgroundColor = theme.getColor('background');
  const common = {
    label: series.label,
    data: [...series.points],
    yAxisID: series.isMarginal ? 'marginal' : 'y',
    order,
  };
  if (series.kind === 'bars') {
    const { base = 0 } = series;
    const bars = { base, grouped: false, categoryPercentage: 1, barPercentage: 0.88, minBarLength: 1.5 };
    const data = series.points.map(({ x, y }) => ({ x, y: y ? y + base : null }));
    return {
      ...common,
      ...bars,
      type: 'bar',
      data,
      pointStyle: 'rect',
      backgroundColor: theme.getColor(series.color, 0.6),
    };
  }
  if (series.kind === 'line') {
    const stroke = { borderWidth: series.size ?? 2, borderDash: [...(series.dash ?? [])], borderColor: color };
    return { ...common, ...stroke, type: 'line', pointRadius: 0, pointStyle: 'line', borderJoinStyle: 'round' };
  }
  const isRing = series.kind === 'rings';
  return {
    ...common,
    type: 'line',
    showLine: false,
    pointStyle: series.kind === 'diamonds' ? 'rectRot' : 'circle',
    pointRadius: series.size ?? 4,
    pointBorderWidth: isRing ? 1.5 : 1,
    pointBorderColor: isRing ? color : backgroundColor,
    pointBackgroundColor: isRing ? backgroundColor : color,
  };
}

export function createAnnotation(marker: Marker, { x }: ChartSpec, theme: ChartTheme): AnnotationOptions {
  const color = theme.getColor(marker.color);
  const label = { display: marker.text !== undefined, content: marker.text ?? null, color: theme.getColor('text') };
  const font = { family: theme.font, size: 11, weight: 600 };
  const common = { drawTime: 'beforeDatasetsDraw', adjustScaleRange: false } as const;
  if (marker.kind === 'rule') {
    const labelBox = {
      backgroundColor: theme.getColor('background'),
      borderColor: color,
      borderWidth: 1,
      borderRadius: 4,
    };
    return {
      ...common,
      type: 'line',
      scaleID: 'x',
      value: marker.span.low,
      borderColor: color,
      borderWidth: 1,
      borderDash: [...(marker.dash ?? [])],
      label: { ...label, ...labelBox, font, position: 'start', padding: { x: 6, y: 3 }, drawTime: 'afterDatasetsDraw' },
    };
  }
  return {
    ...common,
    type: 'box',
    xMin: Math.max(marker.span.low, x.low),
    xMax: Math.min(marker.span.high, x.high),
    yScaleID: 'y',
    borderWidth: 0,
    backgroundColor:
      marker.kind === 'hatch'
        ? createHatchPattern(theme.getColor(marker.color, 0.3))
        : theme.getColor(marker.color, 0.14),
    label: { ...label, font },
  };
}

export function createCaptions({ captions = [], x }: ChartSpec, theme: ChartTheme): AnnotationOptions[] {
  return captions.map(({ y, text }) => ({
    type: 'label',
    xValue: x.low,
    yValue: y,
    position: { x: 'start', y: 'end' },
    padding: { x: 2, y: 0 },
    content: text,
    color: theme.getColor('text'),
    font: { family: theme.font, size: 12, weight: 600 },
  }));
}

function createHatchPattern(color: string): CanvasPattern | string {
  const size = 8;
  const context = new OffscreenCanvas(size, size).getContext('2d');
  if (!context) return color;
  context.strokeStyle = color;
  context.stroke(new Path2D(`M0 ${size}L${size} 0`));
  return context.createPattern(context.canvas, 'repeat') ?? color;
}
