import type { VNode } from 'preact';
import { DISTRIBUTION_CATALOG } from '../../core/distributions/catalog.ts';
import { formatDistribution } from '../../core/distributions/parse.ts';
import type { PanelSettings } from '../../presentation/panel/settings.ts';
import { CatalogField } from '../controls/catalog-field.tsx';
import { LabeledSelect } from '../controls/fields.tsx';
import { Icon } from '../controls/icon.tsx';
import { FieldErrors } from '../controls/messages.tsx';
import { Slider } from '../controls/slider.tsx';
import { DataBar } from '../data/data-bar.tsx';
import { RiskLayout } from '../risk/risk-layout.tsx';
import { useStore } from '../state/context.ts';

const SIZE_RANGE = { low: 1, high: 100_000, isLogarithmic: true };
const OVERLAY_OPTIONS = [
  { value: 'none', title: 'nothing' },
  { value: 'draw', title: 'a random sample' },
  { value: 'column', title: 'my data' },
];
const DISTRIBUTION_ENTRIES = DISTRIBUTION_CATALOG.map((declaration) => ({
  value: declaration.name,
  title: declaration.title,
  summary: declaration.summary,
  text: formatDistribution(declaration),
}));

/** The choice between the two simulations, and the current one's distribution. */
export function SimulationHeader({ view }: { readonly view: PanelSettings['simulateView'] }): VNode {
  const store = useStore();
  return (
    <>
      <div class="segmented" role="group" aria-label="Simulation">
        {(['distribution', 'estimators'] as const).map((id) => (
          <button key={id} aria-pressed={id === view} onClick={() => store.setView(id)}>
            {id === 'distribution' ? 'Distribution' : 'Estimators'}
          </button>
        ))}
      </div>
      <CatalogField
        field="distribution"
        entries={DISTRIBUTION_ENTRIES}
        text={store.state.settings[view].distribution}
        placeholder="normal(mean=0, sd=1)"
        onApply={(distribution) => store.update(view, { distribution })}
      />
      <FieldErrors fields={['distribution']} />
    </>
  );
}

export function DistributionView(): VNode {
  const store = useStore();
  const { overlay, size, seed } = store.state.settings.distribution;
  return (
    <RiskLayout view="distribution">
      <SimulationHeader view="distribution" />
      <div class="row overlay">
        <LabeledSelect
          label="Overlay"
          value={overlay}
          options={OVERLAY_OPTIONS}
          onSelect={(value) => store.update('distribution', { overlay: value as typeof overlay })}
        />
        {overlay === 'none' && <span class="hint">Draws a sample’s empirical risk over the true risk.</span>}
        {overlay === 'column' && store.state.sources.primary && (
          <button onClick={() => store.pickSource('primary')}>Choose a file…</button>
        )}
        {overlay === 'draw' && (
          <>
            <Slider
              name="n"
              meaning="the sample size"
              value={size}
              range={SIZE_RANGE}
              isInteger
              onChange={(next) => store.update('distribution', { size: next })}
            />
            <button
              title={`Draw another sample. This one has the seed ${seed}.`}
              onClick={() => store.update('distribution', { seed: seed + 1 })}
            >
              <Icon name="redo" /> Redraw
            </button>
          </>
        )}
      </div>
      {overlay === 'column' && <DataBar />}
      <FieldErrors fields={['overlay', 'size']} />
    </RiskLayout>
  );
}
