import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { FIELD_LABELS } from '../../presentation/panel/fields.ts';
import type { ColumnDescription } from '../../presentation/panel/reports/types.ts';
import type { FitSettings } from '../../presentation/panel/settings.ts';
import { LabeledSelect, SettingInput, TextInput } from '../controls/fields.tsx';
import { ViewLayout } from '../controls/layout.tsx';
import { FieldErrors } from '../controls/messages.tsx';
import { createColumnOptions, DataBar, EXPRESSION_OPTION } from '../data/data-bar.tsx';
import { LossControls, PinButton } from '../loss/loss-controls.tsx';
import { useStore } from '../state/context.ts';
import { findError, getReport, type PanelState } from '../state/panel-state.ts';
import type { Store } from '../state/store.ts';
import { FitResult } from './fit-result.tsx';
import { FitSections } from './fit-sections.tsx';

const MAX_SUGGESTION_COUNT = 6;

export function FitView(): VNode {
  const { state } = useStore();
  const result = getReport(state)?.result;
  const report = result?.kind === 'fit' ? result.fit : undefined;
  const isEmpty = state.settings.fit.predictors.length === 0;
  const header = (
    <>
      <DataBar />
      {state.sources.primary && <ModelFields />}
      <FieldErrors fields={['predictor', 'ridge']} />
    </>
  );
  return (
    <ViewLayout
      header={header}
      result={report && <FitResult report={report} />}
      placeholder={isEmpty && <Suggestions />}
    >
      <LossControls>
        <PinButton view="fit" />
      </LossControls>
      {!isEmpty && <FitSections report={report} />}
    </ViewLayout>
  );
}

/** A start and a prediction belong to one set of coefficients. */
function changeModel(store: Store, changes: Partial<FitSettings>): void {
  store.update('fit', { ...changes, start: '', predict: '' });
}

function listCandidates({ data }: PanelState): ColumnDescription[] {
  return data?.columns.filter(({ position }) => position !== data.column?.position) ?? [];
}

/** One picker for each predictor and one to add another, then the intercept and the penalty. */
function ModelFields(): VNode {
  const store = useStore();
  const [isTyping, setIsTyping] = useState(false);
  const { predictors, hasIntercept, ridge } = store.state.settings.fit;
  const columnOptions = createColumnOptions(listCandidates(store.state));
  const setPredictor = (index: number, value: string): void => {
    setIsTyping(value === EXPRESSION_OPTION);
    if (value !== EXPRESSION_OPTION)
      changeModel(store, { predictors: predictors.toSpliced(index, 1, value).filter(Boolean) });
  };
  return (
    <div class="row">
      {[...predictors, ''].map((name, index) => (
        <LabeledSelect
          key={index}
          label={index === 0 ? FIELD_LABELS.predictor : 'and'}
          value={name}
          options={[
            { value: '', title: 'none' },
            ...columnOptions.filter(({ value }) => value === name || !predictors.includes(value)),
            ...(name === '' ? [{ value: EXPRESSION_OPTION, title: 'Expression…' }] : []),
          ]}
          error={name === '' ? undefined : findError(store.state, 'predictor')}
          onSelect={(value) => setPredictor(index, value)}
        />
      ))}
      {isTyping && (
        <TextInput
          label="Predictor expression"
          value=""
          placeholder={`${predictors[0] ?? 'x'}^2`}
          onApply={(text) => setPredictor(predictors.length, text)}
        />
      )}
      <label class="labeled">
        <input
          type="checkbox"
          checked={hasIntercept}
          onChange={() => changeModel(store, { hasIntercept: !hasIntercept })}
        />
        <span class="muted">Intercept</span>
      </label>
      <SettingInput
        field="ridge"
        class="short"
        value={ridge}
        placeholder="0"
        onApply={(text) => store.update('fit', { ridge: text })}
      />
    </div>
  );
}

function Suggestions(): VNode {
  const store = useStore();
  const columns = listCandidates(store.state).sort((left, right) => Number(right.isNumeric) - Number(left.isNumeric));
  return (
    <>
      <p class="muted">
        {columns.length > 0
          ? `Predict ${store.state.data?.column?.name ?? 'the values'} from other columns, under any loss.`
          : 'A fit needs a table with at least two columns.'}
      </p>
      <div class="row">
        {columns.slice(0, MAX_SUGGESTION_COUNT).map(({ name, selector }) => (
          <button key={selector} onClick={() => changeModel(store, { predictors: [String(selector)] })}>
            Predict from {name}
          </button>
        ))}
      </div>
    </>
  );
}
