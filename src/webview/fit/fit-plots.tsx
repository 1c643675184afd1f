import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { formatCount } from '../../common/messages.ts';
import type { Point } from '../../core/descent/objective.ts';
import { formatNumber } from '../../presentation/format.ts';
import type { Scatter, ScatterPoint } from '../../presentation/scatter.ts';
import type { PlotChart } from '../charts/chart-config.ts';
import type { ChartSpec } from '../charts/chart-spec.ts';
import { ChartView } from '../charts/chart-view.tsx';
import { DragSurface } from '../charts/drag-surface.tsx';
import { snapCoordinate } from '../risk/plot-window.ts';
import { useStore } from '../state/context.ts';
import { clampPoint } from './fit-charts.ts';

/** How far from a point, in pixels, a click still selects it. */
const HIT_RADIUS = 10;

interface ScatterPlotProps {
  readonly spec: ChartSpec;
  readonly scatter: Scatter;
  readonly revealColumn?: number;
}

/** A click on a point reveals its row in the editor. */
export function ScatterPlot({ spec, scatter, revealColumn }: ScatterPlotProps): VNode {
  const store = useStore();
  const chart = useRef<PlotChart>(null);
  const [hovered, setHovered] = useState<ScatterPoint>();
  const findPoint = ({ offsetX, offsetY }: MouseEvent): ScatterPoint | undefined => {
    const { x, y } = chart.current!.scales;
    let [nearest, minDistance]: [ScatterPoint | undefined, number] = [undefined, HIT_RADIUS];
    for (const point of scatter.points) {
      const drawn = clampPoint(point, scatter);
      const distance = Math.hypot(x.getPixelForValue(drawn.x) - offsetX, y.getPixelForValue(drawn.y) - offsetY);
      if (distance < minDistance) [nearest, minDistance] = [point, distance];
    }
    return nearest;
  };
  const revealPoint = (event: MouseEvent): void => {
    const point = findPoint(event);
    if (point && revealColumn) store.post({ type: 'revealCell', column: revealColumn, row: point.row });
  };
  return (
    <div
      class={hovered && revealColumn ? 'scatter has-point' : 'scatter'}
      title={
        hovered &&
        `Row ${formatCount(hovered.row + 1)}: ${spec.x.title} ${formatNumber(hovered.x)}, ${spec.y.title} ${formatNumber(hovered.y)}`
      }
      onPointerMove={(event) => setHovered(findPoint(event))}
      onClick={revealPoint}
    >
      <ChartView spec={spec} chartRef={chart} />
    </div>
  );
}

/** A drag or an arrow key moves the start of the descent, and with it the line in the scatter plot. */
export function ContourPlot({ spec, start }: { readonly spec: ChartSpec; readonly start: Point }): VNode {
  const store = useStore();
  const chart = useRef<PlotChart>(null);
  const moveStart = (x: number, y: number): void => {
    store.update('fit', { start: `${snapCoordinate(x, spec.x)}, ${snapCoordinate(y, spec.y)}` });
    store.showStep(0);
  };
  const followPointer = ({ offsetX, offsetY }: PointerEvent): void => {
    const { x, y } = chart.current!.scales;
    moveStart(x.getValueForPixel(offsetX)!, y.getValueForPixel(offsetY)!);
  };
  const handleKeyDown = (event: KeyboardEvent): void => {
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!direction || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const [x, y] = [spec.x, spec.y].map(({ low, high }, axis) => start[axis] + (direction[axis] * (high - low)) / 40);
    moveStart(x, y);
  };
  return (
    <DragSurface
      label="Contour plot. Arrow keys move the start of the descent."
      onDrag={followPointer}
      onKeyDown={handleKeyDown}
    >
      <ChartView spec={spec} chartRef={chart} />
    </DragSurface>
  );
}
