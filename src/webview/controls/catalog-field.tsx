import type { ComponentChildren, VNode } from 'preact';
import { FIELD_LABELS } from '../../presentation/panel/fields.ts';
import { useStore } from '../state/context.ts';
import { findError } from '../state/panel-state.ts';
import { Select, TextInput, type SelectOption } from './fields.tsx';

interface CatalogFieldProps {
  readonly field: 'loss' | 'distribution';
  /** Selecting an entry applies its `text`. */
  readonly entries: readonly (SelectOption & { readonly text: string })[];
  readonly text: string;
  /** The entry that `text` denotes, where it is an alias such as `p95`. */
  readonly resolvedName?: string;
  readonly placeholder: string;
  readonly onApply: (text: string) => void;
  readonly children?: ComponentChildren;
}

/** One string that can be selected from a catalog or typed. */
export function CatalogField({
  field,
  entries,
  text,
  resolvedName,
  placeholder,
  onApply,
  children,
}: CatalogFieldProps): VNode {
  const label = FIELD_LABELS[field];
  // Taken from the text and not from a report, so that the arrow keys can pass an entry that is refused.
  const name = resolvedName ?? /^\w+(?=\s*(\(|$))/.exec(text.toLowerCase())?.[0];
  const selected = entries.find(({ value }) => value === name)?.value;
  return (
    <div class="catalog-field">
      <span class="muted">{label}</span>
      <Select
        label={label}
        value={selected ?? ''}
        options={selected === undefined ? [{ value: '', title: 'Custom' }, ...entries] : entries}
        onSelect={(value) => onApply(entries.find((entry) => entry.value === value)?.text ?? text)}
      />
      <TextInput
        class="code"
        label={`${label} formula`}
        value={text}
        placeholder={placeholder}
        error={findError(useStore().state, field)}
        onApply={onApply}
      />
      {children}
    </div>
  );
}
