import type { Chart } from 'chart.js';
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { catchRefusal } from '../../common/refusal.ts';
import type { Interval } from '../../numeric/interval.ts';
import { parseFiniteNumber } from '../../presentation/panel/fields.ts';
import type { Overflow, RiskReport } from '../../presentation/panel/reports/types.ts';
import type { PlotViewId } from '../../presentation/panel/settings.ts';
import type { PlotChart, PlotOptions } from '../charts/chart-config.ts';
import type { ChartSpec } from '../charts/chart-spec.ts';
import { ChartView } from '../charts/chart-view.tsx';
import { DragSurface } from '../charts/drag-surface.tsx';
import { NumberText } from '../controls/numbers.tsx';
import { useStore } from '../state/context.ts';
import { isDrawable, panWindow, snapCoordinate } from './plot-window.ts';

interface RiskPlotProps {
  readonly view: PlotViewId;
  readonly risk: RiskReport;
  readonly spec: ChartSpec;
  readonly onZoom: (factor: number) => void;
}

/** The interactive plot. A drag moves the guess or, while Descent is open, the start. */
export function RiskPlot({ view, risk, spec, onZoom }: RiskPlotProps): VNode {
  const store = useStore();
  const chart = useRef<PlotChart>(null);
  const plugins = useMemo(() => createZoomOptions((zoom) => store.update(view, { zoom })), [store, view]);
  const settings = store.state.settings[view];
  const key = settings.section === 'descent' ? 'start' : 'guess';
  const window = { low: spec.x.low, high: spec.x.high };

  const movePoint = (h: number): void => {
    const targets = [risk.minimum.minimizer ?? NaN, ...risk.plot.isolatedMinima.map(({ x }) => x)];
    // A window that was extended for the previous point would shrink during the drag.
    store.update(view, {
      ...(risk.isWindowExtended && { zoom: window }),
      [key]: String(snapCoordinate(h, window, targets)),
    });
  };

  const followPointer = ({ offsetX }: PointerEvent): void => {
    const h = chart.current?.scales.x.getValueForPixel(offsetX);
    if (h !== undefined) movePoint(h);
  };

  const handleArrow = (direction: number, isPan: boolean): void => {
    if (isPan) return store.update(view, { zoom: panWindow(window, direction / 5) });
    const typed = catchRefusal(() => parseFiniteNumber(settings[key])).value;
    const origin = typed ?? risk.descent?.start ?? risk.minimum.minimizer ?? window.low;
    movePoint(origin + (direction * (window.high - window.low)) / 50);
  };

  const handleKeyDown = (event: KeyboardEvent): void => {
    const action = {
      ArrowLeft: () => handleArrow(-1, event.shiftKey),
      ArrowRight: () => handleArrow(1, event.shiftKey),
      '+': () => onZoom(0.5),
      '=': () => onZoom(0.5),
      '-': () => onZoom(2),
      '0': () => store.update(view, { zoom: undefined }),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };

  return (
    <DragSurface
      label="Risk plot. Arrow keys move h, Shift with arrows pans, plus and minus zoom, and 0 resets."
      canStartDrag={(event) => !!chart.current && !isPanGesture(chart.current, event.offsetY, event)}
      onDrag={followPointer}
      onKeyDown={handleKeyDown}
    >
      <ChartView spec={spec} plugins={plugins} chartRef={chart} />
    </DragSurface>
  );
}

/** A drag pans if Shift is held or it starts below the curve's area. */
function isPanGesture({ scales }: Pick<Chart, 'scales'>, y: number, { shiftKey }: PointerEvent): boolean {
  return shiftKey || y > scales.y.bottom;
}

function createZoomOptions(onChange: (window: Interval) => void): PlotOptions['plugins'] {
  const reportWindow = ({ chart }: { chart: Chart }): void => {
    const window = { low: chart.scales.x.min, high: chart.scales.x.max };
    if (isDrawable(window)) onChange(window);
  };
  return {
    zoom: {
      pan: {
        enabled: true,
        mode: 'x',
        onPanStart: ({ chart, point, event }) =>
          !chart.canvas.closest('.plot')?.hasPointerCapture(event.srcEvent.pointerId) &&
          isPanGesture(chart, point.y, event.srcEvent),
        onPan: reportWindow,
      },
      // The wheel alone scrolls the page. A pinch on a trackpad arrives as Ctrl with the wheel.
      zoom: { mode: 'x', wheel: { enabled: true, modifierKey: 'ctrl' }, onZoom: reportWindow },
    },
  };
}

interface OverflowNotesProps {
  readonly overflows?: readonly Overflow[];
  /** Extends the plot to a value. Without it, the notes are plain text. */
  readonly onInclude?: (end: number) => void;
}

/** Says what lies beyond either end of a plot's axis. */
export function OverflowNotes({ overflows = [], onInclude }: OverflowNotesProps): VNode {
  return (
    <div class="overflows" role="group" aria-label="Outside the plot">
      {overflows.map(({ side, text, end }) => {
        const note = <NumberText text={side === 'left' ? `← ${text}` : `${text} →`} />;
        return onInclude && end !== undefined ? (
          <button key={side} class={`quiet ${side}`} title="Zoom out to include them" onClick={() => onInclude(end)}>
            {note}
          </button>
        ) : (
          <span key={side} class={side}>
            {note}
          </span>
        );
      })}
    </div>
  );
}
