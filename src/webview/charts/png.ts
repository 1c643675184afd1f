import { Chart, type Plugin } from 'chart.js';
import { createDatasets, createChartOptions } from './chart-config.ts';
import { isSeries, type ChartSpec, type Series } from './chart-spec.ts';
import { readTheme } from './theme.ts';

/** Chart.js does not wrap a subtitle. This many characters fit the image's width. */
const LINE_PATTERN = /\S.{0,119}(?=\s|$)|\S{1,120}/g;

/** A chart as a PNG in base64, with the title, legend and background that it needs outside the panel. */
export function renderPng(spec: ChartSpec): string {
  const theme = readTheme();
  const canvas = Object.assign(document.createElement('canvas'), { width: 900, height: 520 });
  const text = { color: theme.getColor('text'), font: { family: theme.font, size: 12 } };
  const options = createChartOptions(spec, theme, {
    title: {
      ...text,
      font: { ...text.font, size: 15 },
      display: true,
      text: spec.title,
      align: 'start',
      padding: 0,
    },
    subtitle: {
      ...text,
      display: true,
      text: (spec.details ?? []).flatMap((detail) => detail.match(LINE_PATTERN) ?? []),
      align: 'start',
      padding: { top: 4, bottom: 12 },
    },
    legend: {
      position: 'bottom',
      labels: { ...text, usePointStyle: true, boxHeight: 7, padding: 16, filter: (item) => Boolean(item.text) },
    },
  });
  // The legend knows only series, so each band gets an empty one.
  const bands = spec.marks.filter((mark) => !isSeries(mark));
  const marks = [
    ...spec.marks,
    ...bands.map(({ color, label }): Series => ({ kind: 'bars', points: [], color, label })),
  ];
  const backgroundPlugin: Plugin = {
    id: 'background',
    beforeDraw: ({ ctx, width, height }) => {
      ctx.fillStyle = theme.getColor('background');
      ctx.fillRect(0, 0, width, height);
    },
  };
  const chart = new Chart(canvas, {
    type: 'line',
    data: { datasets: createDatasets({ ...spec, marks }, theme) },
    options: { ...options, responsive: false, devicePixelRatio: 2, layout: { padding: 20 } },
    plugins: [backgroundPlugin],
  });
  const [, base64] = chart.toBase64Image().split(',');
  chart.destroy();
  return base64;
}
