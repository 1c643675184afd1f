import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatPercentage } from '../../presentation/format.ts';
import { createMinimizePage } from '../../presentation/minimize-page.ts';
import type { Grid } from '../../presentation/page.ts';
import type { GroupsReport } from '../../presentation/panel/reports/types.ts';
import { ChartView } from '../charts/chart-view.tsx';
import { LabeledSelect, SettingInput } from '../controls/fields.tsx';
import { IconButton } from '../controls/icon.tsx';
import { ViewLayout } from '../controls/layout.tsx';
import { FieldErrors, Notes } from '../controls/messages.tsx';
import { createColumnOptions, DataBar, DecimalButtons } from '../data/data-bar.tsx';
import { LossControls } from '../loss/loss-controls.tsx';
import { IntervalControls, RiskAnswer } from '../risk/risk-answer.tsx';
import { createRiskChart } from '../risk/risk-chart.ts';
import { OverflowNotes } from '../risk/risk-plot.tsx';
import { ReaderOptions } from '../sections/source.tsx';
import { useStore } from '../state/context.ts';
import { findError, getReport } from '../state/panel-state.ts';
import type { Store } from '../state/store.ts';
import { DiffResult } from './diff-result.tsx';
import { GroupTable } from './group-table.tsx';

const MAX_SUGGESTION_COUNT = 6;
/** Distinguishes a column named `source` from that option. */
const COLUMN_PREFIX = 'column: ';

export function CompareView(): VNode {
  const store = useStore();
  const result = getReport(store.state)?.result;
  const { sources } = store.state;
  const { compare } = store.state.settings;
  const header = (
    <>
      <DataBar />
      <div class="row">
        <GroupByFields />
        <AgainstFields />
      </div>
      <FieldErrors fields={['by', 'between', 'baseline']} />
      <FieldErrors fields={['secondary']}>
        {findError(store.state, 'secondary')?.code === 'ambiguous-decimal' && <DecimalButtons role="secondary" />}
      </FieldErrors>
    </>
  );
  const isEmpty = compare.groupBy.length === 0 && compare.against === 'none';
  return (
    <ViewLayout
      header={header}
      result={
        result?.kind === 'groups' ? (
          <GroupsResult report={result.groups} />
        ) : (
          result?.kind === 'diff' && <DiffResult diff={result.diff} />
        )
      }
      placeholder={isEmpty && <Suggestions />}
    >
      <LossControls />
      <div class="row">
        <span>Confidence intervals</span>
        <IntervalControls />
      </div>
      <FieldErrors fields={['interval', 'seed']} />
      {compare.against === 'source' && sources.secondary && (
        <details>
          <summary>Reader options for {sources.secondary.label}</summary>
          <ReaderOptions role="secondary" />
        </details>
      )}
    </ViewLayout>
  );
}

/** One picker for each grouping column, and one to add another. */
function GroupByFields(): VNode {
  const store = useStore();
  const { data, settings } = store.state;
  const { groupBy } = settings.compare;
  const options = [{ value: '', title: 'none' }, ...createColumnOptions(data?.columns)];
  return (
    <>
      {[...groupBy, ''].map((name, index) => (
        <LabeledSelect
          key={index}
          label={index === 0 ? 'Group by' : 'then by'}
          value={name}
          options={options.filter(({ value }) => value === name || !groupBy.includes(value))}
          error={name === '' ? undefined : findError(store.state, 'by')}
          onSelect={(value) => store.update('compare', { groupBy: groupBy.toSpliced(index, 1, value).filter(Boolean) })}
        />
      ))}
    </>
  );
}

/** Chooses the second sample: another file, or the values of a column of this one. */
function AgainstFields(): VNode {
  const store = useStore();
  const { data, settings, sources } = store.state;
  const { against, between, baseline, isSecondaryBaseline } = settings.compare;
  const options = [
    { value: 'none', title: 'nothing' },
    { value: 'source', title: sources.secondary?.label ?? 'another file…' },
    ...createColumnOptions(data?.columns).map(({ value, title }) => ({
      value: COLUMN_PREFIX + value,
      title: `values of ${title}`,
    })),
  ];
  const selectOption = (value: string): void => {
    if (value === 'source') return compareWithSource(store);
    store.update(
      'compare',
      value === 'none' ? { against: value } : { against: 'column', between: value.slice(COLUMN_PREFIX.length) },
    );
  };
  return (
    <>
      <LabeledSelect
        label="Against"
        value={against === 'column' ? COLUMN_PREFIX + between : against}
        options={options}
        error={findError(store.state, 'between', 'secondary')}
        onSelect={selectOption}
      />
      {against === 'column' && (
        <SettingInput
          class="short"
          field="baseline"
          placeholder="first"
          value={baseline ?? ''}
          onApply={(text) => store.update('compare', { baseline: text || undefined })}
        />
      )}
      {against === 'source' && (
        <span class="buttons">
          <button onClick={() => store.pickSource('secondary')}>Choose a file…</button>
          <IconButton
            icon="swap"
            label="Swap baseline and candidate"
            onClick={() => store.update('compare', { isSecondaryBaseline: !isSecondaryBaseline })}
          />
        </span>
      )}
    </>
  );
}

function compareWithSource(store: Store): void {
  store.update('compare', { against: 'source' });
  if (!store.state.sources.secondary) store.pickSource('secondary');
}

function Suggestions(): VNode {
  const store = useStore();
  const columns = store.state.data?.columns.filter(({ isNumeric }) => !isNumeric).slice(0, MAX_SUGGESTION_COUNT) ?? [];
  return (
    <>
      <p class="muted">Compare the minimizer between groups of rows, or against a second sample.</p>
      <div class="row">
        {columns.map(({ name, selector }) => (
          <button key={selector} onClick={() => store.update('compare', { groupBy: [String(selector)] })}>
            Group by {name}
          </button>
        ))}
        <button onClick={() => compareWithSource(store)}>Compare with another file…</button>
      </div>
    </>
  );
}

function GroupsResult({ report }: { readonly report: GroupsReport }): VNode {
  const { state } = useStore();
  const { groups, by, page, selected, notes } = report;
  const [grid] = createMinimizePage(report, { by }) as Required<Grid>[];
  const estimates = groups.map((group) => ('minimizer' in group ? group : undefined));
  const isNumeric = estimates.some(Boolean);
  const spec = useMemo(() => selected && createRiskChart(selected), [selected]);
  const hasIntervals = estimates.some((estimate) => estimate?.interval);
  // The intervals arrive in a second report. Their column is reserved, so that the table does not shift.
  const isPending = isNumeric && !hasIntervals && state.run.status === 'running';
  const reserveColumn = (cells: readonly string[], text: string): readonly string[] =>
    isPending ? cells.toSpliced(by.length + 2, 0, text) : cells;
  const intervalColumns = hasIntervals || isPending ? [by.length + 2] : [];
  // The risk, and then the loss where its scale differs between groups. An unproven result is always marked.
  const riskColumn = by.length + 2 + intervalColumns.length;
  const detailColumns = [
    riskColumn,
    riskColumn + (estimates.some((estimate) => estimate?.guarantee === 'searched') ? 2 : 1),
  ];
  const rows = groups.map(({ key }, index) => ({
    key,
    cells: reserveColumn(grid.rows[index], '…'),
    value: estimates[index]?.minimizer ?? NaN,
    interval: estimates[index]?.interval,
  }));
  return (
    <>
      <GroupTable
        label="Groups"
        header={reserveColumn(grid.header, `${formatPercentage(state.settings.interval.level)} confidence interval`)}
        rows={rows}
        page={page}
        keyLength={by.length}
        isPlotted={isNumeric}
        optionalColumns={{ medium: detailColumns, narrow: intervalColumns }}
        sortKeys={{ 0: 'group', [by.length]: 'count', ...(isNumeric && { [by.length + 1]: 'value' }) }}
      />
      {selected && spec && (
        <>
          <div class="headline">
            <RiskAnswer risk={selected} />
            <span class="hint">{selected.datasetName}</span>
          </div>
          <div class="group-plot">
            <ChartView spec={spec} />
          </div>
          <OverflowNotes overflows={selected.marginal?.overflows} />
        </>
      )}
      <Notes label="Notes on the groups" notes={notes} />
    </>
  );
}
