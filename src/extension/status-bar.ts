import { Disposable, MarkdownString, Range, StatusBarAlignment, window, workspace, type TextEditor } from 'vscode';
import { formatGroupedNumber } from '../presentation/format.ts';
import { escapeMarkdown } from '../presentation/page.ts';
import { formatColumnTitle } from '../presentation/stats-page.ts';
import type { ColumnStatistics } from '../worker/columns.ts';
import { mayBeData, maySelectNumbers } from './candidates.ts';
import { escapeLabel, truncateText } from './escape.ts';
import { formatCountAndCenters, joinLabels } from './labels.ts';
import { serializeRange } from './ranges.ts';
import type { Services } from './services.ts';
import { getSetting, onDidChangeSettings } from './settings.ts';

/** A selection that is being dragged is not read until it is unchanged for this long. */
const DEBOUNCE_MS = 100;
const SAMPLED_LINE_COUNT = 50;

/** Shows the count, mean and median of the selected numbers, as a spreadsheet does. */
export class StatusBar implements Disposable {
  private readonly item = window.createStatusBarItem('minrisk.selection', StatusBarAlignment.Right, 101);
  private readonly listeners: Disposable;
  private readonly services: Services;
  private timer?: ReturnType<typeof setTimeout>;
  private controller = new AbortController();

  constructor(services: Services) {
    this.services = services;
    this.item.name = 'MinRisk: selected numbers';
    this.item.command = 'minrisk.minimizeSelection';
    const scheduleUpdate = (): void => this.scheduleUpdate();
    this.listeners = Disposable.from(
      this.item,
      window.onDidChangeTextEditorSelection(scheduleUpdate),
      window.onDidChangeActiveTextEditor(scheduleUpdate),
      workspace.onDidChangeTextDocument(
        ({ document }) => document === window.activeTextEditor?.document && scheduleUpdate(),
      ),
      services.overrides.onDidChange(scheduleUpdate),
      onDidChangeSettings(scheduleUpdate),
    );
    scheduleUpdate();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private scheduleUpdate(): void {
    this.controller.abort();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.update(window.activeTextEditor), DEBOUNCE_MS);
  }

  private async update(editor: TextEditor | undefined): Promise<void> {
    if (!editor || !getSetting('statusBar.enabled', editor.document) || !maySelectData(editor)) return this.item.hide();
    const { signal } = (this.controller = new AbortController());
    const { document } = editor;
    const input = this.services.inputs.getDocumentInput(document);
    const ranges = editor.selections.filter(({ isEmpty }) => !isEmpty).map(serializeRange);
    // While the worker is busy, the previous selection's figures must not stay visible.
    this.timer = setTimeout(() => this.item.hide(), DEBOUNCE_MS);
    const columns = await this.services.editorWorker
      .run({ key: this, signal }, ({ jobs, syncDocument }) => {
        syncDocument(document);
        return jobs.summarizeSelection(input, ranges);
      })
      .catch((): ColumnStatistics[] => []);
    if (signal.aborted) return;
    clearTimeout(this.timer);
    this.showColumns(columns.filter(({ count }) => count > 1));
  }

  private showColumns(columns: readonly ColumnStatistics[]): void {
    if (columns.length === 0) return this.item.hide();
    const [first] = columns;
    // Columns are never pooled.
    const prefix = columns.length > 1 || first.unit ? `${truncateText(formatColumnTitle(first), 24)}: ` : '';
    this.item.text = escapeLabel(prefix + formatCountAndCenters(first));
    const lines = columns.map((statistics) => {
      const figures = joinLabels([
        formatCountAndCenters(statistics),
        `variance ${formatGroupedNumber(statistics.variance)}`,
      ]);
      return `**${escapeMarkdown(truncateText(formatColumnTitle(statistics)))}**: ${figures}`;
    });
    this.item.tooltip = new MarkdownString([...lines, 'Click to minimize risk for the selection.'].join('\n\n'));
    this.item.show();
  }
}

function maySelectData({ document, selections }: TextEditor): boolean {
  const nonEmpty = selections.filter(({ isEmpty }) => !isEmpty);
  if (nonEmpty.length === 0) return false;
  if (mayBeData(document)) return true;
  const samples = nonEmpty.slice(0, SAMPLED_LINE_COUNT).map((selection) => {
    const firstLines = new Range(selection.start, selection.start.translate(SAMPLED_LINE_COUNT));
    return document.getText(selection.intersection(firstLines));
  });
  return maySelectNumbers(samples.join('\n'));
}
