import type { VNode } from 'preact';

interface TabsProps<Id extends string> {
  readonly label: string;
  readonly tabs: readonly { readonly id: Id; readonly title: string }[];
  readonly selected: Id;
  /** The id of the element that the tabs fill. */
  readonly panelId: string;
  readonly onSelect: (id: Id) => void;
}

export function Tabs<Id extends string>({ label, tabs, selected, panelId, onSelect }: TabsProps<Id>): VNode {
  const handleKeyDown = (event: KeyboardEvent): void => {
    const index = tabs.findIndex((tab) => tab.id === selected);
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = next === undefined ? undefined : tabs.at(next);
    if (!tab) return;
    event.preventDefault();
    onSelect(tab.id);
    document.getElementById(getTabElementId(panelId, tab.id))?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={handleKeyDown}>
      {tabs.map(({ id, title }) => (
        <button
          key={id}
          id={getTabElementId(panelId, id)}
          role="tab"
          aria-selected={id === selected}
          aria-controls={panelId}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

export function getTabElementId(panelId: string, id: string): string {
  return `${panelId}-tab-${id}`;
}
