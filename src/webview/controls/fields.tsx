import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { catchRefusal } from '../../common/refusal.ts';
import { FIELD_LABELS, type FieldError, type FieldId } from '../../presentation/panel/fields.ts';
import { useStore } from '../state/context.ts';
import { findError } from '../state/panel-state.ts';

export interface TextInputProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly class?: string;
  readonly title?: string;
  /** Marks the input as invalid. `FieldErrors` shows the message. */
  readonly error?: Pick<FieldError, 'field'>;
  readonly onApply: (text: string) => void;
}

/** The attributes that tie an invalid control to its message. */
export function getErrorAttributes(error: Pick<FieldError, 'field'> | undefined): object {
  return error ? { 'aria-invalid': true, 'aria-describedby': `error-${error.field}` } : {};
}

/** Enter or leaving the field applies the text, and Escape discards it. A report that arrives meanwhile keeps it. */
export function TextInput({ label, value, error, onApply, ...attributes }: TextInputProps): VNode {
  const [draft, setDraft] = useState<string>();
  const applyText = (text: string): void => {
    setDraft(undefined);
    onApply(text.trim());
  };
  return (
    <input
      {...attributes}
      {...getErrorAttributes(error)}
      type="text"
      autocomplete="off"
      spellcheck={false}
      aria-label={label}
      value={draft ?? value}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onBlur={() => draft !== undefined && applyText(draft)}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && !event.isComposing) applyText(event.currentTarget.value);
        if (event.key === 'Escape') setDraft(undefined);
      }}
    />
  );
}

/** The labeled input of a setting, marked while the report attributes an error to it. */
export function SettingInput({
  field,
  ...props
}: { readonly field: FieldId } & Omit<TextInputProps, 'label' | 'error'>): VNode {
  const label = FIELD_LABELS[field];
  return (
    <Labeled text={label}>
      <TextInput {...props} label={label} error={findError(useStore().state, field)} />
    </Labeled>
  );
}

interface ParsedInputProps<Value> extends Omit<TextInputProps, 'onApply' | 'error'> {
  /** May throw a refusal. */
  readonly parse: (text: string) => Value;
  /** Receives undefined for an empty field. */
  readonly onApply: (value: Value | undefined) => void;
  readonly isLabelHidden?: boolean;
}

/** For a setting that is not stored as text. Text that cannot be parsed stays in the field, with a message. */
export function ParsedInput<Value>({ value, parse, onApply, isLabelHidden, ...props }: ParsedInputProps<Value>): VNode {
  const [lastRejection, setRejection] = useState<{ text: string; message: string; replacedValue: string }>();
  const rejection = lastRejection?.replacedValue === value ? lastRejection : undefined;
  const applyText = (text: string): void => {
    const result = catchRefusal(() => (text === '' ? undefined : parse(text)));
    setRejection(result.error && { text, message: result.error.message, replacedValue: value });
    if (!result.error) onApply(result.value);
  };
  return (
    <label class="labeled">
      {!isLabelHidden && <span class="muted">{props.label}</span>}
      <TextInput
        {...props}
        {...(rejection && { 'aria-invalid': true })}
        value={rejection?.text ?? value}
        onApply={applyText}
      />
      {rejection && (
        <span class="popup field-hint" role="alert">
          <b>{props.label}:</b> {rejection.message}
        </span>
      )}
    </label>
  );
}

export interface SelectOption {
  readonly value: string;
  readonly title: string;
  readonly summary?: string;
}

interface SelectProps {
  readonly label: string;
  readonly value: string;
  readonly options: readonly SelectOption[];
  readonly error?: FieldError;
  readonly onSelect: (value: string) => void;
}

/** A value that is not among the options is listed too, so that it is visible and can be replaced. */
export function Select({ label, value, options, error, onSelect }: SelectProps): VNode {
  const allOptions = options.some((option) => option.value === value)
    ? options
    : [{ value, title: value || 'none' }, ...options];
  return (
    <select
      {...getErrorAttributes(error)}
      aria-label={label}
      value={value}
      onChange={(event) => onSelect(event.currentTarget.value)}
    >
      {allOptions.map((option) => (
        <option key={option.value} value={option.value} title={option.summary}>
          {option.title}
        </option>
      ))}
    </select>
  );
}

export function LabeledSelect(props: SelectProps): VNode {
  return (
    <Labeled text={props.label}>
      <Select {...props} />
    </Labeled>
  );
}

export function Labeled({ text, children }: { readonly text: string; readonly children: ComponentChildren }): VNode {
  return (
    <label class="labeled">
      <span class="muted">{text}</span>
      {children}
    </label>
  );
}
