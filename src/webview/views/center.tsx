import type { VNode } from 'preact';
import { DataBar, NoData } from '../data/data-bar.tsx';
import { RiskLayout } from '../risk/risk-layout.tsx';
import { Centers } from '../sections/summary.tsx';
import { useStore } from '../state/context.ts';

export function CenterView(): VNode {
  return (
    <RiskLayout view="center">
      <DataBar />
      <Centers />
    </RiskLayout>
  );
}

/** A function R(h) without data. The source of the Center view is kept. */
export function FormulaView(): VNode {
  const store = useStore();
  const source = store.state.sources.primary;
  return (
    <RiskLayout view="formula">
      {source ? (
        <section class="row data-bar" aria-label="Data">
          <h2>A formula without data</h2>
          <button class="link" onClick={() => store.setView('center')}>
            Back to {source.label}
          </button>
        </section>
      ) : (
        <NoData />
      )}
    </RiskLayout>
  );
}
