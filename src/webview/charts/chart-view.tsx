import { Chart } from 'chart.js';
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { createChartOptions, createDatasets, type PlotChart, type PlotOptions } from './chart-config.ts';
import type { ChartSpec, Mark, Series } from './chart-spec.ts';
import { readTheme, watchTheme } from './theme.ts';

interface ChartViewProps {
  readonly spec: ChartSpec;
  readonly plugins?: PlotOptions['plugins'];
  /** Receives the chart, to convert pixels to values. */
  readonly chartRef?: RefObject<PlotChart | null>;
}

/** A chart on a canvas, in the colors of the theme. */
export function ChartView({ spec, plugins, chartRef }: ChartViewProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const ownRef = useRef<PlotChart>(null);
  const chart = chartRef ?? ownRef;

  useLayoutEffect(() => {
    const drawChart = (): void => {
      const theme = readTheme();
      const data = { datasets: createDatasets(spec, theme) };
      const options = createChartOptions(spec, theme, plugins);
      if (chart.current) Object.assign(chart.current, { data, options }).update('none');
      else if (canvas.current) chart.current = new Chart(canvas.current, { type: 'line', data, options });
    };
    drawChart();
    return watchTheme(drawChart);
  }, [spec, plugins]);

  useLayoutEffect(
    () => () => {
      chart.current?.destroy();
      chart.current = null;
    },
    [],
  );

  return (
    <div class="chart">
      <canvas ref={canvas} role="img" aria-label={[`${spec.title}.`, ...(spec.details ?? [])].join(' ')} />
    </div>
  );
}

const SWATCH_PATHS: Record<Mark['kind'], string> = {
  line: 'M0 6h22',
  rule: 'M11 0v12',
  band: 'M3 0h16v12H3z',
  hatch: 'M3 12L11 0M8 12l8-12M13 12l8-12',
  bars: 'M4 5h4v7H4zM9 1h4v11H9zM14 7h4v5h-4z',
  discs: 'M7 6a4 4 0 1 0 8 0 4 4 0 1 0-8 0',
  rings: 'M7.5 6a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0',
  diamonds: 'M11 1l5 5-5 5-5-5z',
};

const SMALL_DISC_PATH = 'M8.5 6a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0';

export function Swatch({
  kind,
  color,
  dash,
  size = 4,
}: Pick<Mark, 'kind' | 'color' | 'dash'> & Pick<Series, 'size'>): VNode {
  return (
    <svg class={`swatch ${kind}`} viewBox="0 0 22 12" style={{ color: `var(--${color})` }} aria-hidden="true">
      <path
        d={kind === 'discs' && size < 4 ? SMALL_DISC_PATH : SWATCH_PATHS[kind]}
        stroke-dasharray={dash?.join(' ')}
      />
    </svg>
  );
}

/** Names the marks that have a label. `children` are further items. */
export function Legend({
  marks,
  children,
}: {
  readonly marks: readonly Mark[];
  readonly children?: ComponentChildren;
}): VNode {
  return (
    <ul class="legend" aria-label="Legend">
      {marks
        .filter((mark) => mark.label !== undefined)
        .map((mark, index) => (
          <li key={index}>
            <Swatch {...mark} />
            {mark.label}
          </li>
        ))}
      {children}
    </ul>
  );
}
