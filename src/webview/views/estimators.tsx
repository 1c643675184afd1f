import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ComparisonReport } from '../../presentation/simulation.ts';
import { formatCount } from '../../common/messages.ts';
import { STATISTIC_NAMES, TARGET_NAMES } from '../../core/simulation/names.ts';
import { formatEstimatorTable } from '../../presentation/estimator-table.ts';
import { formatNumber, formatOptionalNumber } from '../../presentation/format.ts';
import { DEFAULT_SETTINGS } from '../../presentation/panel/settings.ts';
import type { ChartSpec, Mark } from '../charts/chart-spec.ts';
import { ChartView } from '../charts/chart-view.tsx';
import { createRule } from '../charts/curve-marks.ts';
import { SettingInput, TextInput } from '../controls/fields.tsx';
import { IconButton } from '../controls/icon.tsx';
import { Answer, ViewLayout } from '../controls/layout.tsx';
import { FieldErrors, Notes } from '../controls/messages.tsx';
import { Table } from '../controls/table.tsx';
import { LossControls } from '../loss/loss-controls.tsx';
import { useStore } from '../state/context.ts';
import { findError, getReport } from '../state/panel-state.ts';
import { isEqual } from '../state/transitions.ts';
import { SimulationHeader } from './distribution.tsx';

/** The fraction of a row that its histogram fills. The caption has the rest. */
const BAR_HEIGHT = 0.6;

export function EstimatorsView(): VNode {
  const store = useStore();
  const settings = store.state.settings.estimators;
  const result = getReport(store.state)?.result;
  const report = result?.kind === 'estimators' ? result.estimators : undefined;
  const header = (
    <>
      <SimulationHeader view="estimators" />
      <div class="row experiment">
        <SettingInput
          field="target"
          class="code"
          title={`A number, or a formula over ${TARGET_NAMES.join(', ')}`}
          value={settings.target}
          onApply={(target) => store.update('estimators', { target })}
        />
        {(['size', 'trials', 'seed'] as const).map((field) => (
          <SettingInput
            key={field}
            field={field}
            class="short"
            value={settings[field]}
            placeholder={report && field !== 'size' ? formatCount(report[field]) : 'auto'}
            onApply={(text) => store.update('estimators', { [field]: text })}
          />
        ))}
      </div>
      <EstimatorList />
      <FieldErrors fields={['target', 'size', 'trials', 'seed', 'estimators']} />
    </>
  );
  return (
    <ViewLayout header={header} result={report && <EstimatorsResult report={report} />}>
      <LossControls />
      {isEqual(settings, DEFAULT_SETTINGS.estimators) ? (
        <p class="hint">
          Race times: estimate the slowest time in a population from a few runners, without overestimating.
        </p>
      ) : (
        <button
          class="link"
          onClick={() => store.update('estimators', { ...DEFAULT_SETTINGS.estimators, set: undefined })}
        >
          Back to the race-time example
        </button>
      )}
    </ViewLayout>
  );
}

/** An emptied field stays in the list until it is removed, so that the others keep their indexes. */
function EstimatorList(): VNode {
  const store = useStore();
  const { estimators } = store.state.settings.estimators;
  const error = findError(store.state, 'estimators');
  const spliceList = (index: number, ...texts: string[]): void =>
    store.update('estimators', {
      estimators: store.state.settings.estimators.estimators.toSpliced(index, 1, ...texts),
    });
  return (
    <div class="row estimators" role="group" aria-label="Estimators">
      <span class="muted">Estimators</span>
      {[...estimators, ''].map((estimator, index) => {
        const isNew = index === estimators.length;
        return (
          <span class="buttons" key={index}>
            <TextInput
              class="code"
              label={isNew ? 'Add an estimator' : `Estimator ${index + 1}`}
              title={`A formula over ${STATISTIC_NAMES.join(', ')}`}
              placeholder={isNew ? 'add one' : ''}
              value={estimator}
              error={index === (error?.parameters?.index ?? estimators.length) ? error : undefined}
              onApply={(text) => (text !== '' || !isNew) && spliceList(index, text)}
            />
            {!isNew && (
              <IconButton icon="close" label={`Remove estimator ${index + 1}`} onClick={() => spliceList(index)} />
            )}
          </span>
        );
      })}
    </div>
  );
}

function EstimatorsResult({ report }: { readonly report: ComparisonReport }): VNode {
  const spec = useMemo(() => createEstimatesChart(report), [report]);
  const { estimators, tied, findings, notes } = report;
  const best = tied.map((index) => estimators[index]);
  return (
    <>
      <Answer
        items={[
          {
            name: best.length > 1 ? 'tied estimators' : 'best estimator',
            value: best.map(({ name }) => name).join(' and ') || 'none',
          },
          { name: 'risk', value: best.length > 0 ? formatOptionalNumber(best[0].risk) : 'never finite' },
        ]}
      />
      <div style={{ '--rows': Math.max(estimators.length, 2) }} class="histograms">
        <ChartView spec={spec} />
      </div>
      <Table label="Estimators compared" {...formatEstimatorTable(report)} />
      <Notes label="Findings" notes={[...findings, ...notes]} />
    </>
  );
}

/** Each estimator's histogram in its own row, on one axis with the target. */
export function createEstimatesChart({
  estimators,
  axis,
  target,
  tied,
  trials,
  size,
  distribution,
}: ComparisonReport): ChartSpec {
  const width = axis.high - axis.low;
  const getBase = (index: number): number => estimators.length - 1 - index;
  const rows = estimators.flatMap(({ histogram: { counts } }, index): Mark[] => {
    const [base, maxCount] = [getBase(index), Math.max(...counts, 1)];
    const points = counts.map((count, bin) => ({
      x: axis.low + ((bin + 0.5) / counts.length) * width,
      y: (BAR_HEIGHT * count) / maxCount,
    }));
    return [
      { kind: 'line', points: [axis.low, axis.high].map((x) => ({ x, y: base })), color: 'data', size: 0.5 },
      { kind: 'bars', points, base, color: tied.includes(index) ? 'curve' : 'data' },
    ];
  });
  const targetText = `target ${formatNumber(target.value, width)}`;
  return {
    title: `Estimates from ${formatCount(trials)} samples of ${formatCount(size)} from ${distribution}, with the ${targetText}`,
    x: { low: axis.low, high: axis.high + width / 40, title: 'estimate' },
    y: { low: 0, high: estimators.length + 0.45, title: '', isHidden: true },
    marks: [...rows, createRule(target.value, 'text', targetText)],
    captions: estimators.map(({ name, histogram: { below, above } }, index) => ({
      y: getBase(index) + BAR_HEIGHT,
      text: below + above > 0 ? `${name}  (${formatCount(below + above)} outside)` : name,
    })),
  };
}
