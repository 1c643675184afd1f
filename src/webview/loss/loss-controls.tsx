import type { ComponentChildren, VNode } from 'preact';
import { LOSS_CATALOG } from '../../core/losses/catalog.ts';
import { fixLossParameters } from '../../presentation/panel/reports/loss.ts';
import type { LossReport } from '../../presentation/panel/reports/types.ts';
import { getLossKey, type LossSettings, type PlotViewId } from '../../presentation/panel/settings.ts';
import { CatalogField } from '../controls/catalog-field.tsx';
import { Icon } from '../controls/icon.tsx';
import { FieldErrors } from '../controls/messages.tsx';
import { Slider } from '../controls/slider.tsx';
import { useStore } from '../state/context.ts';
import { findError } from '../state/panel-state.ts';
import { isEqual } from '../state/transitions.ts';
import { Formula } from './formula.tsx';

const LOSS_ENTRIES = LOSS_CATALOG.map(({ name, title, summary }) => ({ value: name, title, summary, text: name }));

/** The current view's loss: the picker, the formula as typed and as typeset, and a slider for each parameter. */
export function LossControls({ children }: { readonly children?: ComponentChildren }): VNode {
  const store = useStore();
  const { settings, losses } = store.state;
  const key = getLossKey(settings.view);
  const { loss: text, set } = settings[key];
  const error = findError(store.state, 'loss');
  const unknownNames = error?.code === 'unknown-parameter' ? (error.parameters?.names as string[]) : [];
  const loss = losses[key];
  return (
    <div class="stack loss-controls">
      <CatalogField
        field="loss"
        entries={LOSS_ENTRIES}
        text={text}
        resolvedName={loss?.isAdjustable ? loss.report.name : undefined}
        placeholder="huber(delta=2) or (y - h)^2"
        onApply={(typed) => store.setLoss({ loss: typed })}
      >
        {children}
      </CatalogField>
      <FieldErrors fields={['loss']}>
        {unknownNames.map((name) => (
          <button key={name} class="link" onClick={() => store.setLoss({ loss: text, set: { ...set, [name]: 1 } })}>
            Add parameter {name}
          </button>
        ))}
      </FieldErrors>
      {loss && (loss.isAdjustable || !error) && <Parameters loss={loss.report} />}
    </div>
  );
}

function Parameters({ loss }: { readonly loss: LossReport }): VNode {
  const store = useStore();
  return (
    <div class="row parameters">
      <Formula tex={`${loss.usesData ? `L(${loss.variable}, y)` : `R(${loss.variable})`} = ${loss.tex}`} />
      {loss.parameters.map(({ name, meaning, value, range, kind, origin }) => (
        <span class="parameter" key={`${loss.name} ${name}`}>
          <Slider {...{ name, meaning, value, range }} onChange={(next) => store.setLossParameter(name, next)} />
          {kind === 'scale' && (
            <button
              class={`origin ${origin === 'data' ? 'quiet muted' : 'link'}`}
              aria-label={origin === 'data' ? `${name} from data` : `Reset ${name} to the scale of the data`}
              aria-disabled={origin === 'data'}
              onClick={() => store.setLossParameter(name, undefined)}
            >
              {origin === 'data' ? 'from data' : 'reset'}
            </button>
          )}
        </span>
      ))}
    </div>
  );
}

export function PinButton({ view }: { readonly view: PlotViewId | 'fit' }): VNode {
  const store = useStore();
  const { pins } = store.state.settings[view];
  const loss = store.state.losses[getLossKey(view)];
  const pin = loss?.isAdjustable ? createPin(loss.report) : undefined;
  const otherPins = pins.filter((other) => !isEqual(other, pin));
  const isPinned = otherPins.length < pins.length;
  return (
    <button
      aria-pressed={isPinned}
      aria-disabled={!pin}
      title="Keep this curve on the plot, to compare it with another loss"
      onClick={() => pin && store.update(view, { pins: isPinned ? otherPins : [...pins, pin] })}
    >
      <Icon name="pin" /> Pin
    </button>
  );
}

function createPin(loss: LossReport): LossSettings {
  const call = loss.parameters.map(({ name, value }) => `${name}=${value}`).join(', ');
  return loss.name === undefined ? fixLossParameters(loss) : { loss: call ? `${loss.name}(${call})` : loss.name };
}
