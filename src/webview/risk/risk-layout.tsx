import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { getMidpoint } from '../../numeric/interval.ts';
import { formatNumber, formatRisk } from '../../presentation/format.ts';
import { extendWindow } from '../../presentation/panel/reports/trace.ts';
import type { FrequenciesReport, RiskReport } from '../../presentation/panel/reports/types.ts';
import type { PlotViewId } from '../../presentation/panel/settings.ts';
import { getSeriesStyle } from '../charts/chart-spec.ts';
import { ChartView, Legend, Swatch } from '../charts/chart-view.tsx';
import { IconButton } from '../controls/icon.tsx';
import { Answer, ViewLayout } from '../controls/layout.tsx';
import { FractionBar, NumberText } from '../controls/numbers.tsx';
import { Table } from '../controls/table.tsx';
import { LossControls, PinButton } from '../loss/loss-controls.tsx';
import { Sections } from '../sections/sections.tsx';
import { useStore } from '../state/context.ts';
import { getReport } from '../state/panel-state.ts';
import { isEqual } from '../state/transitions.ts';
import { snapCoordinate, zoomWindow } from './plot-window.ts';
import {
  EmpiricalAnswer,
  Guarantee,
  GuessReadout,
  IntervalResult,
  IntervalToggle,
  RiskAnswer,
} from './risk-answer.tsx';
import { createRateDensityChart, createRiskChart } from './risk-chart.ts';
import { OverflowNotes, RiskPlot } from './risk-plot.tsx';

interface RiskLayoutProps {
  readonly view: PlotViewId;
  /** The controls of what the risk is taken over. */
  readonly children: ComponentChildren;
}

/** The result with its plot, then the loss and the sections: the same for data, a formula and a distribution. */
export function RiskLayout({ view, children }: RiskLayoutProps): VNode {
  const { state } = useStore();
  const result = getReport(state)?.result;
  const risk = result?.kind === 'risk' ? result.risk : undefined;
  return (
    <ViewLayout
      header={children}
      result={
        risk ? (
          <RiskResult view={view} risk={risk} />
        ) : (
          result?.kind === 'frequencies' && <Frequencies report={result.frequencies} />
        )
      }
    >
      {state.settings[view].guess !== '' && <GuessReadout view={view} guess={risk?.guess} />}
      <LossControls>
        <PinButton view={view} />
      </LossControls>
      <Sections view={view} risk={risk} />
    </ViewLayout>
  );
}

function RiskResult({ view, risk }: { readonly view: PlotViewId; readonly risk: RiskReport }): VNode {
  const store = useStore();
  const { stepIndex, settings } = store.state;
  const { zoom, pins, guess, section } = settings[view];
  const window = zoom?.includesMinimizer ? undefined : zoom;
  const spec = useMemo(() => createRiskChart(risk, { stepIndex, window }), [risk, stepIndex, window]);
  const densitySpec = useMemo(() => risk.rateDensity && createRateDensityChart(risk.rateDensity), [risk]);
  const { minimizer } = risk.minimum;
  const hasInterval = view === 'center' && risk.loss.usesData;
  const zoomBy = (factor: number): void =>
    store.update(view, { zoom: zoomWindow(spec.x, factor, risk.guess?.h ?? minimizer) });
  const startGuess = (): void => {
    const { low, high } = spec.x;
    const origin = minimizer ?? low;
    const offset = (origin < getMidpoint(spec.x) ? 1 : -1) * ((high - low) / 5);
    store.update(view, { guess: String(snapCoordinate(origin + offset, spec.x)) });
  };
  return (
    <>
      <div class="headline">
        <RiskAnswer risk={risk} />
        {hasInterval && <IntervalToggle />}
      </div>
      {hasInterval && settings.interval.isEnabled && <IntervalResult risk={risk} />}
      {risk.overlay && <EmpiricalAnswer overlay={risk.overlay} />}
      <div class="guarantee">
        <Guarantee risk={risk} />
        <span class="buttons">
          <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(2)} />
          <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(0.5)} />
          <IconButton icon="fit" label="Reset zoom" onClick={() => store.update(view, { zoom: undefined })} />
        </span>
      </div>
      {risk.notes.map((note) => (
        <p key={note} class="hint">
          <NumberText text={note} />
        </p>
      ))}
      <div class="plots">
        <div>
          <RiskPlot view={view} risk={risk} spec={spec} onZoom={zoomBy} />
          <OverflowNotes
            overflows={risk.marginal?.overflows}
            onInclude={(end) => store.update(view, { zoom: extendWindow(risk.plot.window, [end]) })}
          />
        </div>
        {densitySpec && (
          <div>
            <ChartView spec={densitySpec} />
            <OverflowNotes overflows={risk.rateDensity?.marginal.overflows} />
          </div>
        )}
      </div>
      <Legend marks={[...spec.marks, ...(densitySpec?.marks ?? [])]}>
        {pins.map((pin, index) => {
          // The report may be for an earlier list of pins.
          const label = risk.pins.find((report) => isEqual(report.pin, pin))?.label ?? pin.loss;
          return (
            <li key={index}>
              <Swatch kind="line" {...getSeriesStyle(index)} />
              <NumberText text={label} />
              <IconButton
                icon="close"
                label={`Unpin ${label}`}
                onClick={() => store.update(view, { pins: pins.toSpliced(index, 1) })}
              />
            </li>
          );
        })}
        {risk.pins.some(({ trace }) => trace) && <li>Pins are scaled to fit.</li>}
        {guess === '' && section !== 'descent' && (
          <li class="trailing">
            <button class="link" title="Or drag on the plot" onClick={startGuess}>
              Try a guess
            </button>
          </li>
        )}
      </Legend>
    </>
  );
}

/** The mode of a text column, and its most frequent values. */
function Frequencies({ report: { mode, rows } }: { readonly report: FrequenciesReport }): VNode {
  return (
    <>
      <Answer
        items={[
          { name: 'mode', value: mode.label },
          { name: 'fraction of other values', value: formatRisk(mode.risk) },
        ]}
      />
      <Table
        label="Most frequent values"
        header={['value', 'count', 'fraction']}
        rows={rows.map(({ text, count, fraction }) => [text, formatNumber(count), <FractionBar fraction={fraction} />])}
      />
      <p class="hint">This column holds text, so zero_one is the only loss that applies.</p>
    </>
  );
}
