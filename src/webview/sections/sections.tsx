import type { FunctionComponent, VNode } from 'preact';
import { getSections, type SectionId } from '../../presentation/panel/settings.ts';
import { getTabElementId, Tabs } from '../controls/tabs.tsx';
import { useStore } from '../state/context.ts';
import { DescentSection } from './descent.tsx';
import { LossSection } from './loss.tsx';
import { SourceSection } from './source.tsx';
import { SummarySection, type SectionProps } from './summary.tsx';

const SECTIONS: Record<SectionId, { readonly title: string; readonly Component: FunctionComponent<SectionProps> }> = {
  summary: { title: 'Summary', Component: SummarySection },
  descent: { title: 'Descent', Component: DescentSection },
  loss: { title: 'Loss', Component: LossSection },
  source: { title: 'Source', Component: SourceSection },
};

/** The details, one section at a time and next to the plot that they draw on. */
export function Sections({ view, risk }: SectionProps): VNode {
  const store = useStore();
  const { offered, open } = getSections(store.state.settings, view);
  const { Component } = SECTIONS[open];
  return (
    <div class="stack details">
      <Tabs
        label="Details"
        tabs={offered.map((id) => ({ id, title: SECTIONS[id].title }))}
        selected={open}
        panelId="section"
        onSelect={(section) => store.update(view, { section })}
      />
      <div class="stack" id="section" role="tabpanel" aria-labelledby={getTabElementId('section', open)}>
        <Component view={view} risk={risk} />
      </div>
    </div>
  );
}
