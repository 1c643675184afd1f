import type { VNode } from 'preact';
import { getMessages } from '../../common/diagnostic.ts';
import { quoteText } from '../../common/messages.ts';
import { refuseOption } from '../../common/refusal.ts';
import { FORMAT_NAMES } from '../../presentation/dialect.ts';
import { parseFiniteNumber } from '../../presentation/panel/fields.ts';
import type { ReaderOverrides } from '../../presentation/panel/protocol.ts';
import type { SourceRole } from '../../presentation/panel/settings.ts';
import { DECIMAL_SEPARATOR_NAMES, SEPARATOR_NAMES, type DetectedDialect } from '../../table/table.ts';
import { LabeledSelect, ParsedInput } from '../controls/fields.tsx';
import { StaleGuard } from '../controls/layout.tsx';
import { Notes } from '../controls/messages.tsx';
import { createColumnOptions, parseColumnOption } from '../data/data-bar.tsx';
import { useStore } from '../state/context.ts';
import { findError, getReport } from '../state/panel-state.ts';

const DIALECT_CONTROLS = [
  { key: 'separator', label: 'Separator', titles: SEPARATOR_NAMES },
  { key: 'decimal', label: 'Decimal separator', titles: DECIMAL_SEPARATOR_NAMES },
  { key: 'header', label: 'First row', titles: { true: 'names', false: 'data' } },
] as const;

export function SourceSection(): VNode | null {
  const store = useStore();
  const { sources, settings, data } = store.state;
  if (!sources.primary) return null;
  const report = getReport(store.state)?.data;
  return (
    <>
      <div class="row">
        <LabeledSelect
          label="Weights"
          value={String(settings.data.weights ?? '')}
          options={[
            { value: '', title: 'none' },
            ...createColumnOptions(data?.columns.filter(({ isNumeric }) => isNumeric)),
          ]}
          error={findError(store.state, 'weights')}
          onSelect={(value) => store.update('data', { weights: parseColumnOption(value, data?.columns) })}
        />
        {report && <span class="muted">Read as {FORMAT_NAMES[report.dialect.format]}.</span>}
        <button class="link" onClick={() => store.pickSource('primary')}>
          Choose another file…
        </button>
      </div>
      <StaleGuard part="data">
        <Notes label="Notes" notes={getMessages(report?.diagnostics ?? [])} />
      </StaleGuard>
      <ReaderOptions role="primary" dialect={report?.dialect} />
    </>
  );
}

/** The reader's options for a source. Without `dialect` the source was not read, and every option is offered. */
export function ReaderOptions({
  role,
  dialect,
}: {
  readonly role: SourceRole;
  readonly dialect?: DetectedDialect;
}): VNode {
  const store = useStore();
  const overrides = store.state.sources[role]?.overrides ?? {};
  const setOverrides = (changes: ReaderOverrides): void =>
    store.post({ type: 'setOverrides', role, overrides: { ...overrides, ...changes } });
  const isOffered = (key: keyof ReaderOverrides, isApplicable: boolean): boolean =>
    !dialect || overrides[key] !== undefined || isApplicable;
  const isText = dialect?.format !== 'parquet' && dialect?.format !== 'xlsx';
  const replacements = Object.entries(overrides.replace ?? {}).map((entry) => entry.join('='));
  return (
    <div class="settings" role="group" aria-label="Reader options">
      {DIALECT_CONTROLS.filter(({ key }) =>
        isOffered(key, dialect?.[key] !== undefined || dialect?.format === 'list'),
      ).map(({ key, label, titles }) => {
        const options = Object.entries(titles).map(([value, title]) => ({ value, title }));
        const detected = overrides[key] === undefined ? dialect?.[key] : undefined;
        const detectedTitle = options.find(({ value }) => value === String(detected))?.title ?? detected;
        return (
          <LabeledSelect
            key={key}
            label={label}
            value={String(overrides[key] ?? '')}
            options={[{ value: '', title: detected === undefined ? 'auto' : `auto: ${detectedTitle}` }, ...options]}
            onSelect={(value) =>
              setOverrides({ [key]: value === '' ? undefined : key === 'header' ? value === 'true' : value })
            }
          />
        );
      })}
      {isOffered('table', dialect?.format !== 'parquet' && dialect?.format !== 'array') && (
        <ParsedInput
          label="Table"
          placeholder="auto"
          value={String(overrides.table ?? '')}
          parse={parseTableNumber}
          onApply={(table) => setOverrides({ table })}
        />
      )}
      {isOffered('sheet', dialect?.format === 'xlsx') && (
        <ParsedInput
          label="Sheet"
          placeholder="auto"
          value={overrides.sheet ?? ''}
          parse={String}
          onApply={(sheet) => setOverrides({ sheet })}
        />
      )}
      {isOffered('encoding', isText) && (
        <ParsedInput
          label="Encoding"
          placeholder="auto"
          value={overrides.encoding ?? ''}
          parse={String}
          onApply={(encoding) => setOverrides({ encoding })}
        />
      )}
      <ParsedInput
        label="Missing codes"
        placeholder="-1; unknown"
        value={overrides.missing?.join('; ') ?? ''}
        parse={splitList}
        onApply={(missing) => setOverrides({ missing })}
      />
      <ParsedInput
        label="Replace"
        placeholder="timeout=30000"
        value={replacements.join('; ')}
        parse={parseReplacements}
        onApply={(replace) => setOverrides({ replace })}
      />
    </div>
  );
}

const splitList = (text: string): string[] =>
  text
    .split(';')
    .map((item) => item.trim())
    .filter(Boolean);

function parseTableNumber(text: string): number {
  return /^[1-9]\d*$/.test(text) ? Number(text) : refuseOption(`Expected a positive integer; got ${quoteText(text)}.`);
}

function parseReplacements(text: string): Record<string, number> {
  const entries = splitList(text).map((item) => {
    const [, cell, value] = /^(.+)=([^=]+)$/.exec(item) ?? refuseOption(`Expected TEXT=VALUE; got ${quoteText(item)}.`);
    return [cell.trim(), parseFiniteNumber(value)] as const;
  });
  return Object.fromEntries(entries);
}
