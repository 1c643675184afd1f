import type { VNode } from 'preact';
import { DEFAULT_SEED } from '../../core/simulation/names.ts';
import { describeInterval } from '../../presentation/answer.ts';
import { formatOptionalNumber, formatPercentage, formatRisk } from '../../presentation/format.ts';
import { describeOverlayResult } from '../../presentation/panel/exports.ts';
import type { GuessReport, OverlayReport, RiskReport } from '../../presentation/panel/reports/types.ts';
import type { PlotViewId } from '../../presentation/panel/settings.ts';
import { LabeledSelect, SettingInput } from '../controls/fields.tsx';
import { Icon, IconButton } from '../controls/icon.tsx';
import { Answer, StaleGuard } from '../controls/layout.tsx';
import { FieldErrors, Warning } from '../controls/messages.tsx';
import { NumberText, ValueList } from '../controls/numbers.tsx';
import { useStore } from '../state/context.ts';

const LEVEL_OPTIONS = [80, 90, 95, 99].map((percent) => ({ value: String(percent / 100), title: `${percent}%` }));

export function RiskAnswer({ risk }: { readonly risk: RiskReport }): VNode {
  const { formatted, optimum } = risk;
  return (
    <Answer
      items={[
        { name: optimum && formatted.center, value: formatted.value, detail: describeMinimizerSet(risk) },
        { name: formatted.spread, value: formatted.risk },
      ]}
    />
  );
}

/** The unit and, where the minimizer is the midpoint of an interval, that interval. */
function describeMinimizerSet({ optimum, minimum, resolution, formatted }: RiskReport): string | undefined {
  if (!optimum || minimum.minimizerCount > 2) return undefined;
  const [first] = minimum.minimizers;
  const isInterval = minimum.minimizerCount === 1 && first.low < first.high && first.high - first.low < Infinity;
  const remarks = [formatted.definition, isInterval && `or any from ${describeInterval(first, resolution)}`].filter(
    Boolean,
  );
  return [minimum.unit, remarks.length > 0 && `(${remarks.join('; ')})`].filter(Boolean).join(' ');
}

/** How the result is known to be the minimum, or why there is none. */
export function Guarantee({ risk: { minimum, optimum } }: { readonly risk: RiskReport }): VNode {
  return (
    <>
      <Icon name={!optimum ? 'warning' : minimum.guarantee === 'searched' ? 'search' : 'check'} />
      {optimum ? (
        <span class="certainty" title={minimum.certainty}>
          <NumberText text={minimum.certainty} />
        </span>
      ) : (
        <NumberText text={minimum.answer} />
      )}
    </>
  );
}

export function EmpiricalAnswer({ overlay }: { readonly overlay: OverlayReport }): VNode {
  return (
    <p role="status" aria-label="Empirical answer">
      <span class="muted">Empirical, on {overlay.name}:</span> <NumberText text={describeOverlayResult(overlay)} />
    </p>
  );
}

export function IntervalToggle(): VNode {
  const store = useStore();
  const { isEnabled } = store.state.settings.interval;
  return (
    <button
      class="pill"
      aria-label="Confidence interval"
      aria-pressed={isEnabled}
      title="Show a confidence interval for the minimizer"
      onClick={() => store.update('interval', { isEnabled: !isEnabled })}
    >
      <span class="capitalized">
        <span class="optional-word">confidence </span>interval
      </span>
    </button>
  );
}

export function IntervalControls(): VNode {
  const store = useStore();
  const { level, seed } = store.state.settings.interval;
  return (
    <>
      <LabeledSelect
        label="Level"
        value={String(level)}
        options={LEVEL_OPTIONS}
        onSelect={(value) => store.update('interval', { level: Number(value) })}
      />
      <SettingInput
        field="seed"
        class="short"
        placeholder={String(DEFAULT_SEED)}
        value={seed}
        onApply={(text) => store.update('interval', { seed: text })}
      />
    </>
  );
}

export function IntervalResult({ risk }: { readonly risk: RiskReport | undefined }): VNode {
  const { state } = useStore();
  const interval = risk?.interval;
  const isPending = !interval && state.run.status === 'running';
  return (
    <>
      <div class="row interval">
        <p role="status" aria-label="Confidence interval">
          {isPending && <span class="muted">Computing the interval…</span>}
          {interval && (
            <>
              <strong>
                <NumberText text={describeInterval(interval, risk.resolution)} /> {risk.minimum.unit}
              </strong>{' '}
              <span class="hint">{[interval.label, ...interval.notes].join('. ')}</span>
            </>
          )}
        </p>
        <span class="row">
          <IntervalControls />
        </span>
      </div>
      {interval?.warnings.map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
      <FieldErrors fields={['interval', 'seed']} />
    </>
  );
}

export function GuessReadout({
  view,
  guess,
}: {
  readonly view: PlotViewId;
  readonly guess: GuessReport | undefined;
}): VNode {
  const store = useStore();
  const fraction = guess?.cumulativeFraction;
  return (
    <div class="stack guess" role="group" aria-label="Guess">
      <div class="row">
        <SettingInput
          field="guess"
          value={store.state.settings[view].guess}
          onApply={(text) => store.update(view, { guess: text })}
        />
        {guess && (
          <StaleGuard part="result" class="grow">
            <ValueList
              items={[
                { label: 'R(h)', value: guess.risk === null ? '–' : formatRisk(guess.risk) },
                { label: 'slope R′(h)', value: formatOptionalNumber(guess.slope) },
                { label: 'excess risk', value: formatOptionalNumber(guess.excessRisk) },
                ...(fraction === undefined ? [] : [{ label: 'values ≤ h', value: formatPercentage(fraction) }]),
              ]}
            />
          </StaleGuard>
        )}
        <IconButton icon="close" label="Remove the guess" onClick={() => store.update(view, { guess: '' })} />
      </div>
      <FieldErrors fields={['guess']} />
      <StaleGuard part="result" class="hint">
        {guess?.identities.map((identity, index) => (
          <p key={index}>
            {identity
              .split(/_([a-z]+)/)
              .map((part, position) => (position % 2 === 1 ? <sub>{part}</sub> : <NumberText text={part} />))}
          </p>
        ))}
      </StaleGuard>
    </div>
  );
}
