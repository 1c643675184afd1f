import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatQuantity } from '../../common/messages.ts';
import { catchRefusal } from '../../common/refusal.ts';
import type { FitReport } from '../../presentation/fit.ts';
import { formatRisk } from '../../presentation/format.ts';
import type { FitViewReport } from '../../presentation/panel/reports/fit-types.ts';
import { parseStart } from '../../presentation/panel/reports/fit.ts';
import { getSeriesStyle } from '../charts/chart-spec.ts';
import { Legend, Swatch } from '../charts/chart-view.tsx';
import { Icon, IconButton } from '../controls/icon.tsx';
import { Answer } from '../controls/layout.tsx';
import { NumberText, ValueList } from '../controls/numbers.tsx';
import { useStore } from '../state/context.ts';
import { isEqual } from '../state/transitions.ts';
import { createContourChart, createFitChart, createResidualChart } from './fit-charts.ts';
import { ContourPlot, ScatterPlot } from './fit-plots.tsx';

const MAX_HEADING_COEFFICIENT_COUNT = 5;

/** The step of the descent that is shown: by default the last. */
export function getStepIndex({ descent }: FitViewReport, stepIndex: number | undefined): number {
  return Math.min(stepIndex ?? Infinity, (descent?.steps.length ?? 1) - 1);
}

function FitAnswer({ fit }: { readonly fit: FitReport }): VNode {
  const { coefficients, equation, response, risk, constantRisk, rSquared, correlation, penalty } = fit;
  const statistics = {
    risk,
    'ridge penalty': penalty,
    'risk of the best constant': constantRisk,
    'R²': rSquared,
    r: correlation,
    rows: fit.count,
  };
  return (
    <div class={coefficients.length > 2 ? 'equation long' : 'equation'}>
      <Answer
        items={[
          {
            name: '',
            value:
              coefficients.length > MAX_HEADING_COEFFICIENT_COUNT
                ? `${response} from ${coefficients.length} coefficients`
                : equation,
          },
        ]}
      />
      <ValueList
        items={Object.entries(statistics).flatMap(([label, value]) =>
          value === undefined ? [] : { label, value: formatRisk(value) },
        )}
      />
    </div>
  );
}

export function FitResult({ report }: { readonly report: FitViewReport }): VNode {
  const store = useStore();
  const { settings } = store.state;
  const { pins, includesOutliers, start: startText } = settings.fit;
  const { fit, plot, residuals, contours, descent, revealColumn } = report;
  const stepIndex = getStepIndex(report, store.state.stepIndex);
  // The start comes from the settings, so that the line follows a drag without waiting for the descent.
  const typedStart = useMemo(() => catchRefusal(() => parseStart(startText)).value, [startText]);
  const start = typedStart?.length === fit.coefficients.length ? typedStart : descent?.start;
  const current = contours && stepIndex === 0 ? start : descent?.steps[stepIndex].point;
  const fitSpec = useMemo(() => createFitChart(report, current), [report, current]);
  const residualSpec = useMemo(() => residuals && createResidualChart(residuals), [residuals]);
  const contourSpec = useMemo(
    () => contours && createContourChart(report, contours, current, stepIndex),
    [report, current, stepIndex],
  );
  return (
    <>
      <FitAnswer fit={fit} />
      <div class="guarantee">
        <Icon name={fit.guarantee === 'searched' ? 'search' : 'check'} />
        <NumberText text={fit.certainty} />
      </div>
      <div class="plots fit-plots">
        <ScatterPlot spec={fitSpec} scatter={plot} revealColumn={revealColumn} />
        {contourSpec ? (
          <ContourPlot spec={contourSpec} start={start ?? [0, 0]} />
        ) : (
          residuals && <ScatterPlot spec={residualSpec!} scatter={residuals} revealColumn={revealColumn} />
        )}
      </div>
      <Legend marks={fitSpec.marks}>
        {pins.map((pin, index) => {
          const label = report.pins.find((other) => isEqual(other.pin, pin))?.label ?? pin.loss;
          return (
            <li key={index}>
              {plot.curves.length > 0 && <Swatch kind="line" {...getSeriesStyle(index)} />}
              <NumberText text={label} />
              <IconButton
                icon="close"
                label={`Unpin ${label}`}
                onClick={() => store.update('fit', { pins: pins.toSpliced(index, 1) })}
              />
            </li>
          );
        })}
        {contours?.sampledRowCount && (
          <li>Contours are from {formatQuantity(contours.sampledRowCount, 'random row')}.</li>
        )}
        {(includesOutliers || plot.outsideCount + (residuals?.outsideCount ?? 0) > 0) && (
          <li class="trailing">
            <button class="link" onClick={() => store.update('fit', { includesOutliers: !includesOutliers })}>
              {includesOutliers ? 'Zoom to most rows' : 'Show all rows'}
            </button>
          </li>
        )}
      </Legend>
    </>
  );
}
