import type { FunctionComponent, VNode } from 'preact';
import type { ViewId } from '../presentation/panel/settings.ts';
import { Warning } from './controls/messages.tsx';
import { getTabElementId, Tabs } from './controls/tabs.tsx';
import { ExportMenu } from './export-menu.tsx';
import { FitView } from './fit/fit-view.tsx';
import { StoreContext, useStore } from './state/context.ts';
import { useIsOverdue } from './state/overdue.ts';
import type { Store } from './state/store.ts';
import { CenterView, FormulaView } from './views/center.tsx';
import { CompareView } from './views/compare.tsx';
import { DistributionView } from './views/distribution.tsx';
import { EstimatorsView } from './views/estimators.tsx';

const TABS = [
  { id: 'center', title: 'Center' },
  { id: 'compare', title: 'Compare' },
  { id: 'fit', title: 'Fit' },
  { id: 'simulate', title: 'Simulate' },
] as const;

type TabId = (typeof TABS)[number]['id'];

const VIEWS: Record<ViewId, { readonly tab: TabId; readonly Component: FunctionComponent }> = {
  center: { tab: 'center', Component: CenterView },
  formula: { tab: 'center', Component: FormulaView },
  compare: { tab: 'compare', Component: CompareView },
  fit: { tab: 'fit', Component: FitView },
  distribution: { tab: 'simulate', Component: DistributionView },
  estimators: { tab: 'simulate', Component: EstimatorsView },
};

export function App({ store }: { readonly store: Store }): VNode {
  const { settings, sources, run } = store.state;
  const { tab, Component } = VIEWS[settings.view];
  const isOverdue = useIsOverdue(run.status === 'running');
  const selectTab = (id: TabId): void => {
    if (id === 'simulate') store.setView(settings.simulateView);
    else store.setView(id === 'center' && !sources.primary ? 'formula' : id);
  };
  return (
    <StoreContext.Provider value={store}>
      <main class="page">
        <h1 class="visually-hidden">MinRisk</h1>
        <div class="toolbar">
          <Tabs label="View" tabs={TABS} selected={tab} panelId="view" onSelect={selectTab} />
          {run.status === 'running' && isOverdue && <ProgressIndicator fraction={run.fraction} />}
          <ExportMenu />
        </div>
        <div class="stack" id="view" role="tabpanel" aria-labelledby={getTabElementId('view', tab)}>
          {(run.status === 'cancelled' || run.status === 'failed') && (
            <Warning>
              {run.status === 'failed' ? run.error.message : 'Canceled.'}{' '}
              <button class="link" onClick={() => store.sendRequest()}>
                Run again
              </button>
            </Warning>
          )}
          <Component />
        </div>
      </main>
    </StoreContext.Provider>
  );
}

function ProgressIndicator({ fraction }: { readonly fraction: number }): VNode {
  const store = useStore();
  return (
    <div class="progress">
      <progress aria-label="Progress" value={fraction} />
      <span class="hint">{fraction > 0 ? `${Math.floor(fraction * 100)}%` : 'Updating…'}</span>
      <button onClick={() => store.cancel()}>Cancel</button>
    </div>
  );
}
