import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { TopRow } from '../../analysis/minimum.ts';
import { formatCount } from '../../common/messages.ts';
import { describeInterval } from '../../presentation/answer.ts';
import { formatNumber, formatRisk } from '../../presentation/format.ts';
import type { LossReport, LossShapeReport, RiskReport } from '../../presentation/panel/reports/types.ts';
import { filterVisibleMarks, type ChartSpec } from '../charts/chart-spec.ts';
import { ChartView } from '../charts/chart-view.tsx';
import { createInfinityMarks, createRule, createTraceMarks } from '../charts/curve-marks.ts';
import { Icon } from '../controls/icon.tsx';
import { StaleGuard } from '../controls/layout.tsx';
import { FractionBar, NumberText } from '../controls/numbers.tsx';
import { Table } from '../controls/table.tsx';
import { useStore } from '../state/context.ts';
import { getReport } from '../state/panel-state.ts';
import type { SectionProps } from './summary.tsx';

/** The loss's shape and properties, the minima of its risk, and the values that add most to it. */
export function LossSection({ view, risk }: SectionProps): VNode | null {
  if (!risk) return null;
  return (
    <StaleGuard part="result">
      {risk.shape && <LossShape risk={risk} shape={risk.shape} />}
      <div class="halves">
        <Minima view={view} risk={risk} />
        {risk.contributions && <Contributions contributions={risk.contributions} />}
      </div>
    </StaleGuard>
  );
}

function LossShape({
  risk: { loss, minimum },
  shape,
}: {
  readonly risk: RiskReport;
  readonly shape: LossShapeReport;
}): VNode {
  const spec = useMemo(() => createShapeChart(shape, loss.predicts), [shape]);
  const { outlierEffect, traits, observed } = minimum.loss.behavior;
  return (
    <div class="halves">
      <div class="small-plot">
        <ChartView spec={spec} />
      </div>
      <div class="stack">
        <p>{outlierEffect}</p>
        <ul class="traits" aria-label="Properties">
          {traits.map(({ holds, text }) => (
            <li key={text}>
              <Icon name={holds ? 'check' : 'close'} />
              {text}
            </li>
          ))}
        </ul>
        {observed && <p class="hint">Observed at trial points, not proved.</p>}
      </div>
    </div>
  );
}

function createShapeChart({ y, plot }: LossShapeReport, predicts: LossReport['predicts']): ChartSpec {
  const value = `y = ${formatNumber(y, plot.window.high - plot.window.low)}`;
  return {
    title: `The loss of one value, ${value}, as h changes`,
    x: { ...plot.window, title: `${predicts === 'rate' ? 'rate' : 'prediction'} h, for one value ${value}` },
    y: { ...plot.range, title: 'L(h, y)' },
    marks: filterVisibleMarks([
      ...createTraceMarks(plot, { color: 'curve' }),
      ...createInfinityMarks(plot, 'L'),
      predicts === 'value' && createRule(y, 'muted'),
    ]),
  };
}

function Minima({
  view,
  risk: { minimum, resolution, formatted, optimum },
}: SectionProps & { readonly risk: RiskReport }): VNode | null {
  const store = useStore();
  const { minimizers, minimizerCount, localMinima } = minimum;
  const createLink = (h: number, text: string): ComponentChildren =>
    Number.isFinite(h) ? (
      <button
        class="link"
        title="Move the guess here"
        onClick={() => store.update(view, { guess: String(h), zoom: undefined })}
      >
        <NumberText text={text} />
      </button>
    ) : (
      text
    );
  const rows = [
    ...(optimum ? minimizers : []).map((span) => [
      createLink(span.low, describeInterval(span, resolution)),
      'global',
      formatted.risk,
    ]),
    ...localMinima.map(({ h, risk }) => [createLink(h, formatNumber(h, resolution)), 'local', formatRisk(risk)]),
  ];
  if (rows.length === 0) return null;
  return (
    <div class="stack">
      <Table label="Minima" header={['h', 'minimum', 'R(h)']} rows={rows} />
      {optimum && minimizerCount > minimizers.length && (
        <p class="hint">
          These are the first {minimizers.length} of {formatCount(minimizerCount)} tied minimizers.
        </p>
      )}
    </div>
  );
}

function Contributions({ contributions }: { readonly contributions: readonly TopRow[] }): VNode {
  const store = useStore();
  const column = getReport(store.state)?.data?.column?.position ?? 1;
  const rows = contributions.map(({ row, value, loss, fraction }) => [
    <button class="link" title="Show in the editor" onClick={() => store.post({ type: 'revealCell', column, row })}>
      <NumberText text={String(value)} />
    </button>,
    formatNumber(loss),
    fraction === null ? '–' : <FractionBar fraction={fraction} />,
  ]);
  return <Table label="Values that add most" header={['value', 'largest losses', 'of the risk']} rows={rows} />;
}
