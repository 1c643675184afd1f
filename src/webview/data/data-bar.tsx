import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ColumnSelector } from '../../analysis/request.ts';
import { formatCount, formatQuantity } from '../../common/messages.ts';
import type { ColumnDescription, RowCounts } from '../../presentation/panel/reports/types.ts';
import type { SourceRole } from '../../presentation/panel/settings.ts';
import { DECIMAL_SEPARATOR_NAMES } from '../../table/table.ts';
import { LabeledSelect, TextInput, type SelectOption } from '../controls/fields.tsx';
import { StaleGuard } from '../controls/layout.tsx';
import { FieldErrors, Warning } from '../controls/messages.tsx';
import { useStore } from '../state/context.ts';
import { findError, getReport } from '../state/panel-state.ts';
import { FilterField } from './filter-field.tsx';

/** Not a valid name or expression. */
export const EXPRESSION_OPTION = '\n';

/** The source, column, filter and weights that the views share, and how many rows remain. */
export function DataBar(): VNode {
  const store = useStore();
  const { sources, settings, data } = store.state;
  if (!sources.primary) return <NoData />;
  const { weights, filter } = settings.data;
  const showSource = (): void => {
    const view = settings.view === 'distribution' ? settings.view : 'center';
    store.setView(view);
    store.update(view, { section: 'source' });
  };
  const report = getReport(store.state)?.data;
  const ambiguity = report?.diagnostics.find(({ code }) => code === 'ambiguous-decimal');
  const noteCount = report?.diagnostics.filter(
    ({ code }) => code !== 'missing-values' && code !== 'skipped-cells',
  ).length;
  return (
    <>
      <section class="row data-bar" aria-label="Data">
        <h2 title={sources.primary.label}>{sources.primary.label}</h2>
        <ColumnField />
        {(filter !== '' || (data?.columns.length ?? 0) > 0) && <FilterField />}
        <StaleGuard part="data" class="row counts">
          {report?.counts && <Counts counts={report.counts} position={report.column?.position} />}
          {weights !== undefined && (
            <button class="link" onClick={showSource}>
              weighted by {weights}
            </button>
          )}
          {!!noteCount && (
            <button class="link" onClick={showSource}>
              {formatQuantity(noteCount, 'note')}
            </button>
          )}
        </StaleGuard>
      </section>
      <FieldErrors fields={['source', 'column']}>
        {findError(store.state, 'source', 'column')?.code === 'ambiguous-decimal' ? (
          <DecimalButtons role="primary" />
        ) : (
          <button class="link" onClick={showSource}>
            Source options
          </button>
        )}
      </FieldErrors>
      <FieldErrors fields={['where']} />
      <FieldErrors fields={['weights']}>
        <button class="link" onClick={() => store.update('data', { weights: undefined })}>
          Clear weights
        </button>
      </FieldErrors>
      {ambiguity && (
        <Warning>
          {ambiguity.message} <DecimalButtons role="primary" />
        </Warning>
      )}
    </>
  );
}

function Counts({ counts, position }: { readonly counts: RowCounts; readonly position?: number }): VNode {
  const store = useStore();
  const { valueCount, totalRowCount, missing, skipped } = counts;
  const skippedText = `${formatCount(skipped)} skipped`;
  return (
    <>
      <span class="muted">
        {valueCount === totalRowCount
          ? formatQuantity(valueCount, 'value')
          : `${formatCount(valueCount)} of ${formatQuantity(totalRowCount, 'row')}`}
      </span>
      {missing > 0 && <span class="muted">{formatCount(missing)} missing</span>}
      {skipped > 0 && position === undefined && <span class="muted">{skippedText}</span>}
      {skipped > 0 && position !== undefined && (
        <button
          class="link"
          title="Show the skipped cells in the editor"
          onClick={() => store.post({ type: 'revealSkipped', column: position })}
        >
          {skippedText}
        </button>
      )}
    </>
  );
}

/** Options for a `Select` of columns. `parseColumnOption` is the inverse of their values. */
export function createColumnOptions(columns: readonly ColumnDescription[] = []): SelectOption[] {
  return columns.map(({ selector, name, position }) => ({
    value: String(selector),
    title: selector === name ? name : `${name} (${position})`,
  }));
}

export function parseColumnOption(
  value: string,
  columns: readonly ColumnDescription[] = [],
): ColumnSelector | undefined {
  return value === '' ? undefined : (columns.find(({ selector }) => String(selector) === value)?.selector ?? value);
}

function ColumnField(): VNode | null {
  const store = useStore();
  const { data, settings } = store.state;
  const [isEditing, setIsEditing] = useState(false);
  const column = String(settings.data.column ?? data?.column?.selector ?? '');
  const error = findError(store.state, 'column');
  if (!data && column === '') return null;
  const columns = data?.columns.toSorted((a, b) => Number(b.isNumeric) - Number(a.isNumeric)) ?? [];
  const isExpression =
    isEditing || (data !== undefined && column !== '' && !columns.some(({ selector }) => String(selector) === column));
  const selectColumnOption = (value: string): void => {
    setIsEditing(value === EXPRESSION_OPTION);
    if (value !== EXPRESSION_OPTION) store.update('data', { column: parseColumnOption(value, columns) });
  };
  return (
    <>
      <LabeledSelect
        label="Column"
        value={isExpression ? EXPRESSION_OPTION : column}
        options={[...createColumnOptions(columns), { value: EXPRESSION_OPTION, title: 'Formula…' }]}
        error={error}
        onSelect={selectColumnOption}
      />
      {isExpression && (
        <TextInput
          class="code column-formula"
          label="Column formula"
          placeholder="tip / total_bill"
          value={column}
          error={error}
          onApply={(text) => store.update('data', { column: text || undefined })}
        />
      )}
    </>
  );
}

/** Offers both readings where the data does not determine the decimal separator. */
export function DecimalButtons({ role }: { readonly role: SourceRole }): VNode {
  const store = useStore();
  const overrides = store.state.sources[role]?.overrides;
  return (
    <span class="row">
      {Object.entries(DECIMAL_SEPARATOR_NAMES).map(([decimal, name]) => (
        <button
          key={name}
          onClick={() => store.post({ type: 'setOverrides', role, overrides: { ...overrides, decimal } })}
        >
          Decimal {name}, as in 1{decimal}5
        </button>
      ))}
    </span>
  );
}

export function NoData(): VNode {
  const store = useStore();
  return (
    <section class="row data-bar" aria-label="Data">
      <h2>No data</h2>
      <button onClick={() => store.pickSource('primary')}>Choose a file…</button>
      <button class="link" onClick={() => store.post({ type: 'openSample' })}>
        Open the sample data
      </button>
    </section>
  );
}
