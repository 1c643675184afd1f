import type { ComponentChildren, VNode } from 'preact';
import { FIELD_LABELS, type FieldId } from '../../presentation/panel/fields.ts';
import { useStore } from '../state/context.ts';
import { getErrors } from '../state/panel-state.ts';
import { Icon } from './icon.tsx';

interface FieldErrorsProps {
  readonly fields: readonly FieldId[];
  /** Actions that correct the error. */
  readonly children?: ComponentChildren;
}

/** The errors of some fields. Each names its field and, for a formula, marks the span of the error. */
export function FieldErrors({ fields, children }: FieldErrorsProps): VNode {
  const errors = getErrors(useStore().state).filter(({ field }) => fields.includes(field));
  return (
    <>
      {errors.map(({ field, message, place }) => (
        <div key={field} class="message error" role="alert" id={`error-${field}`}>
          <Icon name="warning" />
          <div>
            <b>{FIELD_LABELS[field]}:</b> {message} {children}
            {place && (
              <code class="error-span">
                {place.text.slice(0, place.start)}
                <mark>{place.text.slice(place.start, place.end) || ' '}</mark>
                {place.text.slice(place.end)}
              </code>
            )}
          </div>
        </div>
      ))}
    </>
  );
}

export function Warning({ children }: { readonly children: ComponentChildren }): VNode {
  return (
    <div class="message warning" role="status">
      <Icon name="warning" />
      <div>{children}</div>
    </div>
  );
}

export function Notes({ notes, label }: { readonly notes: readonly string[]; readonly label: string }): VNode | null {
  if (notes.length === 0) return null;
  return (
    <ul class="notes" aria-label={label}>
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}
