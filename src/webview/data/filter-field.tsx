import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { TextInput } from '../controls/fields.tsx';
import { useStore } from '../state/context.ts';
import { findError } from '../state/panel-state.ts';
import { findCompletions } from './completion.ts';

/** The row filter, with completions. Enter applies the text unless the arrow keys have selected a completion. */
export function FilterField(): VNode {
  const store = useStore();
  const { data, settings } = store.state;
  const container = useRef<HTMLLabelElement>(null);
  const [prefix, setPrefix] = useState<string>();
  const [activeIndex, setActiveIndex] = useState(-1);
  const completions = prefix !== undefined && data ? findCompletions(prefix, data) : undefined;
  const items = completions?.items ?? [];
  useEffect(() => {
    if (completions?.column !== undefined) store.loadCompletions(completions.column);
  }, [completions?.column]);

  const getInput = (): HTMLInputElement => container.current!.querySelector('input')!;
  const setCursorPrefix = (text: string | undefined): void => {
    setPrefix(text);
    setActiveIndex(-1);
  };
  const openCompletions = (): void => setCursorPrefix(getInput().value.slice(0, getInput().selectionStart ?? 0));
  const insertCompletion = (item: string): void => {
    getInput().setRangeText(item, completions!.start, prefix!.length, 'end');
    getInput().dispatchEvent(new Event('input', { bubbles: true }));
  };
  const handleKeyDown = (event: KeyboardEvent): void => {
    const { key } = event;
    const isCompleting = items.length > 0;
    if (isCompleting && key === 'ArrowDown') setActiveIndex((activeIndex + 1) % items.length);
    else if (isCompleting && key === 'ArrowUp') setActiveIndex((activeIndex <= 0 ? items.length : activeIndex) - 1);
    else if (isCompleting && key === 'Escape') setCursorPrefix(undefined);
    else if ((key === 'Enter' || key === 'Tab') && items[activeIndex]) insertCompletion(items[activeIndex]);
    else if (key === 'ArrowDown') openCompletions();
    else return setCursorPrefix(undefined);
    event.preventDefault();
    event.stopPropagation();
  };
  const listAttributes = items.length > 0 && {
    'aria-controls': 'completions',
    'aria-activedescendant': activeIndex < 0 ? undefined : `completion-${activeIndex}`,
  };
  return (
    <label
      class="labeled filter"
      ref={container}
      onInput={openCompletions}
      onKeyDownCapture={handleKeyDown}
      onFocusOut={() => setCursorPrefix(undefined)}
    >
      <span class="muted">Filter</span>
      <TextInput
        {...{ 'aria-autocomplete': 'list', onClick: openCompletions, ...listAttributes }}
        class="code"
        label="Filter"
        placeholder="all rows"
        title='A condition on columns, such as status == 200 && route != "/health"'
        value={settings.data.filter}
        error={findError(store.state, 'where')}
        onApply={(filter) => store.update('data', { filter })}
      />
      {items.length > 0 && (
        // Pressing the list must not take the focus, which would apply the unfinished filter.
        <ul
          class="popup completions code"
          id="completions"
          role="listbox"
          aria-label="Completions"
          onMouseDown={(event) => event.preventDefault()}
        >
          {items.map((item, index) => (
            <li
              key={item}
              id={`completion-${index}`}
              role="option"
              aria-selected={index === activeIndex}
              onClick={() => insertCompletion(item)}
            >
              {item}
            </li>
          ))}
        </ul>
      )}
    </label>
  );
}
