import type { VNode } from 'preact';
import { formatRisk } from '../../presentation/format.ts';
import type { RiskReport } from '../../presentation/panel/reports/types.ts';
import type { PlotViewId } from '../../presentation/panel/settings.ts';
import { StaleGuard } from '../controls/layout.tsx';
import { NumberText, ValueList } from '../controls/numbers.tsx';
import { useStore } from '../state/context.ts';
import { getReport } from '../state/panel-state.ts';

export interface SectionProps {
  readonly view: PlotViewId;
  readonly risk: RiskReport | undefined;
}

export function SummarySection(): VNode | null {
  const store = useStore();
  const statistics = getReport(store.state)?.statistics;
  if (!statistics) return null;
  const percentiles = statistics.percentiles.map(({ label, value, loss }) => ({
    value,
    label: loss ? (
      <button
        class="link"
        title={`Plot ${loss}, whose minimizer is not interpolated`}
        onClick={() => store.setLoss({ loss })}
      >
        {label}
      </button>
    ) : (
      label
    ),
  }));
  return (
    <StaleGuard part="statistics" class="stack summary">
      <ValueList class="percentiles" items={percentiles} />
      <ValueList items={[{ label: 'percentiles', value: statistics.percentileMethod }, ...statistics.moments]} />
    </StaleGuard>
  );
}

/** The usual centers in one row. Each is a button that selects its loss. */
export function Centers(): VNode | null {
  const store = useStore();
  const report = getReport(store.state);
  const statistics = report?.statistics;
  if (!statistics?.centers.length) return null;
  return (
    <StaleGuard part="statistics">
      <div class="centers" role="group" aria-label="Centers">
        {statistics.centers.map(({ title, minimum: { loss, label, spread, risk } }) => (
          <button
            key={title}
            aria-pressed={loss.text === report?.loss?.text}
            title={`Minimizes ${loss.text}; ${spread} ${formatRisk(risk)}`}
            onClick={() => store.setLoss({ loss: loss.name! })}
          >
            <span class="muted">{title}</span>{' '}
            <strong>
              <NumberText text={label} />
            </strong>
          </button>
        ))}
      </div>
    </StaleGuard>
  );
}
