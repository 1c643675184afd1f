import type { ComponentChildren, VNode } from 'preact';
import { useStore } from '../state/context.ts';
import { useIsOverdue } from '../state/overdue.ts';
import { getReport, getStaleness, type RetainedPart } from '../state/panel-state.ts';
import { Icon } from './icon.tsx';
import { NumberText } from './numbers.tsx';

interface ViewLayoutProps {
  /** What the result is computed on. */
  readonly header: ComponentChildren;
  readonly result: ComponentChildren;
  /** Replaces the result while the settings do not define one. */
  readonly placeholder?: ComponentChildren;
  /** The controls, which stand below the result or, in a wide panel, beside it. */
  readonly children: ComponentChildren;
}

export function ViewLayout({ header, result, placeholder, children }: ViewLayoutProps): VNode {
  return (
    <div class="view">
      <div class="stack view-header">{header}</div>
      {placeholder ? <div class="result empty">{placeholder}</div> : <ResultRegion>{result}</ResultRegion>}
      <div class="stack view-controls">{children}</div>
    </div>
  );
}

interface StaleGuardProps {
  readonly part: RetainedPart | 'data';
  readonly class?: string;
  readonly children: ComponentChildren;
}

/** Wraps numbers from a report, and dims them while they are stale. */
export function StaleGuard({ part, class: className = 'stack', children }: StaleGuardProps): VNode {
  const staleness = getStaleness(useStore().state, part);
  const isUpdating = staleness?.code === 'updating';
  const shown = useIsOverdue(isUpdating) || !isUpdating ? staleness : undefined;
  return (
    <div class={className} data-stale={shown?.code} title={shown && `Out of date: ${shown.reason}`}>
      {children}
    </div>
  );
}

/** The frame of a view's result. It says why the result is stale, and what it was computed for. */
function ResultRegion({ children }: { readonly children: ComponentChildren }): VNode {
  const { state } = useStore();
  const result = getReport(state)?.result;
  const staleness = getStaleness(state, 'result');
  return (
    <section class={`result ${result ? '' : 'empty'}`} aria-label="Result" aria-busy={staleness?.code === 'updating'}>
      {result && staleness && staleness.code !== 'updating' && (
        <p class="stale-notice" role="status" aria-label="Out of date">
          <Icon name="warning" />
          <span>
            <b>Out of date:</b> {staleness.reason}. This result is for {result.caption}.
          </span>
        </p>
      )}
      {result ? (
        <StaleGuard part="result">{children}</StaleGuard>
      ) : (
        <p class="muted">{staleness?.code === 'updating' ? 'Computing…' : 'No result.'}</p>
      )}
    </section>
  );
}

interface AnswerItem {
  /** Omitted where the value needs no name, as "no minimizer". */
  readonly name?: string;
  readonly value: string;
  readonly detail?: string;
}

/** The main result in large type, followed by secondary ones. */
export function Answer({ items }: { readonly items: readonly AnswerItem[] }): VNode {
  return (
    <div class="answer" role="status" aria-label="Answer">
      {items.map(({ name, value, detail }, index) => (
        <p key={index}>
          {name && <span class="capitalized muted">{name}</span>}{' '}
          <strong class={name ? '' : 'capitalized'}>
            <NumberText text={value} />
          </strong>{' '}
          {detail && (
            <span class="muted">
              <NumberText text={detail} />
            </span>
          )}{' '}
        </p>
      ))}
    </div>
  );
}
