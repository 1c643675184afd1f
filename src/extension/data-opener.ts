import { window, type TextEditor, type Uri } from 'vscode';
import type { ColumnSelector } from '../analysis/request.ts';
import { quoteText } from '../common/messages.ts';
import { catchAsyncRefusal, deserializeError } from '../common/refusal.ts';
import type { OpenOptions } from '../presentation/panel/protocol.ts';
import type { ColumnReference, ReadProblem } from '../worker/columns.ts';
import type { TableOverview } from '../worker/jobs.ts';
import type { WorkerSession } from './client/worker-client.ts';
import { escapeLabel } from './escape.ts';
import { CHANGE_READING_FIX, listFixes } from './fixes.ts';
import {
  createAddressTarget,
  createEditorTarget,
  locateTarget,
  type CommandTarget,
  type DataAddress,
  type LocatedSource,
  type LocatedSources,
  type LocatedTarget,
} from './locate.ts';
import { runCommandJob, showError, showWarning } from './notifications.ts';
import { applyFix } from './override-picker.ts';
import { pickColumn, showFileDialog } from './pickers.ts';
import type { Services } from './services.ts';
import { getActiveFile, requireActiveFile } from './tabs.ts';
import { getBaseName } from './uris.ts';

/** The part of the panel manager that commands use. */
export interface PanelPresenter {
  show(sources: LocatedSources, options: OpenOptions): void;
  /** The column that the panel shows of this whole file, if any. */
  getShownColumn(uri: string): ColumnSelector | undefined;
}

/** Turns what the user points at into a source and a column, and shows them in the panel. */
export class DataOpener {
  private readonly services: Services;
  private readonly panels: PanelPresenter;

  constructor(services: Services, panels: PanelPresenter) {
    this.services = services;
    this.panels = panels;
  }

  async openSelection(editor: TextEditor | undefined = window.activeTextEditor, options?: OpenOptions): Promise<void> {
    if (editor) return this.open(createEditorTarget(editor), options);
    const uri = requireActiveFile();
    window.setStatusBarMessage(`MinRisk reads all of ${escapeLabel(getBaseName(uri))}`, 10_000);
    return this.open({ uri }, options);
  }

  async openFile(uri: Uri | undefined = getActiveFile()): Promise<void> {
    uri ??= await showFileDialog('Minimize risk for file');
    if (uri) await this.open({ uri });
  }

  openAddress(address: DataAddress): Promise<void> {
    const { uri, arrayAt, options } = address;
    // A filter or a grouping applies to the column that is already shown.
    const keepsColumn = !arrayAt && (options?.filter ?? options?.groupBy);
    const column = address.column ?? (keepsColumn ? this.panels.getShownColumn(uri) : undefined);
    return this.open(createAddressTarget({ ...address, column }), options);
  }

  /** Shows `target` as the primary source. Rejects where it is refused and no override can help. */
  async open(target: CommandTarget, options: OpenOptions = {}, secondary?: LocatedSource): Promise<void> {
    const { panelWorker, inputs } = this.services;
    const retry = (): Promise<void> => this.open(target, options, secondary);
    const inspect = async (session: WorkerSession): Promise<Inspection> => {
      const located = await locateTarget(inputs, session, target);
      const numericColumn = await session.jobs.findNumericColumn(located.input, located.column);
      return { located, choices: numericColumn ?? (await session.jobs.getOverview(located.input)) };
    };
    const { value, error } = await catchAsyncRefusal(() => runCommandJob(panelWorker, target.uri, inspect));
    if (error) return this.offerFixes(target.uri, { error }, retry);

    const { column, problem } = (await chooseColumn(value)) ?? {};
    if (problem) this.offerFixes(target.uri, problem, retry);
    else if (column !== undefined)
      this.panels.show({ primary: value.located, ...(secondary && { secondary }) }, { ...options, column });
  }

  /** Does not wait for the notification, which may stay open indefinitely. */
  private offerFixes(uri: Uri, problem: ReadProblem, retry: () => Promise<void>): void {
    const fixes = listFixes(problem);
    // An override may be what leaves no numbers.
    if (fixes.length === 0 && this.services.overrides.get(uri.toString())) fixes.push(CHANGE_READING_FIX);
    if (fixes.length === 0) throw deserializeError(problem.error);
    showWarning(problem.error.message, fixes)
      .then(async (fix) => fix && (await applyFix(this.services, uri, fix)) && retry())
      .catch(showError);
  }
}

interface Inspection {
  readonly located: LocatedTarget;
  /** The numeric column that the target selects, or else all that can be chosen. */
  readonly choices: ColumnReference | TableOverview;
}

/** Never substitutes another column for the one that the user pointed at. */
async function chooseColumn({ located, choices }: Inspection): ReturnType<typeof pickColumn> {
  if ('selector' in choices) return { column: choices.selector };
  const { columns, problems } = choices;
  const requested = located.column;
  const problem = problems.find(({ column }) => requested !== undefined && column?.selector === requested);
  if (problem ?? columns.length === 0) return { problem: problem ?? problems[0] };
  if (requested !== undefined)
    return pickColumn(choices, `Column ${quoteText(String(requested))} has no numbers. Choose another`);
  return columns.length + problems.length === 1
    ? { column: columns[0].selector }
    : pickColumn(choices, 'Which column?');
}
