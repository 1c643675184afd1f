import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { toJson } from '../presentation/json.ts';
import {
  exportMarkdown,
  exportObject,
  formatInputs,
  listCsvExports,
  listInputs,
} from '../presentation/panel/exports.ts';
import type { PanelReport, ViewResult } from '../presentation/panel/reports/types.ts';
import type { ChartSpec } from './charts/chart-spec.ts';
import { renderPng } from './charts/png.ts';
import { Icon } from './controls/icon.tsx';
import { createFitChart } from './fit/fit-charts.ts';
import { getStepIndex } from './fit/fit-result.tsx';
import { createRiskChart } from './risk/risk-chart.ts';
import { useStore } from './state/context.ts';
import { getReport, getStaleness } from './state/panel-state.ts';
import type { Store } from './state/store.ts';
import { createDiffChart } from './views/diff-result.tsx';
import { createEstimatesChart } from './views/estimators.tsx';

function createChart(result: ViewResult, stepIndex: number | undefined): ChartSpec | undefined {
  switch (result.kind) {
    case 'risk':
      return createRiskChart(result.risk, { stepIndex, labelsPins: true });
    case 'estimators':
      return createEstimatesChart(result.estimators);
    case 'groups':
      return result.groups.selected && createRiskChart(result.groups.selected);
    case 'diff':
      return result.diff.plot && createDiffChart(result.diff.plot);
    case 'fit':
      return createFitChart(result.fit, result.fit.descent?.steps[getStepIndex(result.fit, stepIndex)].point, true);
    case 'frequencies':
      return undefined;
  }
}

function createActions(
  store: Store,
  report: PanelReport & { result: ViewResult },
  onCopy: () => void,
): Record<string, () => void> {
  const { state } = store;
  const { result } = report;
  const inputs = listInputs(state.sources, state.settings, report);
  const copyText = (text: string): void => {
    store.post({ type: 'copy', text });
    onCopy();
  };
  const saveFile = (fileName: string, content: string, encoding: 'utf8' | 'base64' = 'utf8'): void =>
    store.post({ type: 'save', fileName, content, encoding });
  const chart = createChart(result, state.stepIndex);
  const details = [...(chart?.details ?? []), formatInputs(inputs)];
  return {
    'Copy as Markdown': () => copyText(exportMarkdown(report, inputs)),
    'Copy as JSON': () => copyText(toJson(exportObject(report, inputs))),
    ...(chart && {
      'Save plot as PNG…': () => saveFile(`${result.kind}.png`, renderPng({ ...chart, details }), 'base64'),
    }),
    ...Object.fromEntries(
      listCsvExports(result, inputs).map(({ name, create }) => [
        `Save ${name} as CSV…`,
        () => saveFile(`${name}.csv`, create()),
      ]),
    ),
  };
}

/** A stale result cannot be exported: it would be labeled with settings that did not produce it. */
export function ExportMenu(): VNode {
  const store = useStore();
  const report = getReport(store.state);
  const staleness = getStaleness(store.state, 'result');
  const [copiedReport, setCopiedReport] = useState<PanelReport>();
  const [isOpen, setIsOpen] = useState(false);
  const result = staleness ? undefined : report?.result;
  const actions =
    isOpen && report && result ? createActions(store, { ...report, result }, () => setCopiedReport(report)) : {};
  return (
    <>
      <span class="hint copied" role="status">
        {report && copiedReport === report && 'Copied'}
      </span>
      <button class="quiet menu-button" popovertarget="export">
        Export <Icon name="down" />
      </button>
      <div
        class="menu"
        id="export"
        popover="auto"
        role="group"
        aria-label="Export"
        onToggle={({ newState }) => setIsOpen(newState === 'open')}
      >
        {!result && (
          <p class="hint">{staleness ? `The result is out of date: ${staleness.reason}.` : 'There is no result.'}</p>
        )}
        {Object.entries(actions).map(([title, run]) => (
          <button key={title} popovertarget="export" popovertargetaction="hide" onClick={run}>
            {title}
          </button>
        ))}
      </div>
    </>
  );
}
