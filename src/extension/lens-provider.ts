import {
  CodeLens,
  Disposable,
  EventEmitter,
  Range,
  window,
  type CodeLensProvider,
  type Command,
  type TextDocument,
} from 'vscode';
import { formatQuantity } from '../common/messages.ts';
import type { ReaderOverrides } from '../presentation/panel/protocol.ts';
import { formatColumnTitle } from '../presentation/stats-page.ts';
import type { ReadProblem } from '../worker/columns.ts';
import type { ArrayLenses, TableLenses } from '../worker/lenses.ts';
import { ArrayPresenceCache } from './array-presence-cache.ts';
import { isTableFile, mayBeData } from './candidates.ts';
import { ignoreAbort } from './client/scheduler.ts';
import { escapeLabel, truncateText } from './escape.ts';
import { CHANGE_READING_FIX, listFixes, type Fix } from './fixes.ts';
import { formatCentersAndVariance, formatProblemTitle, joinLabels, listOverrides } from './labels.ts';
import type { DataAddress } from './locate.ts';
import { deserializeRange, getDocumentLength } from './ranges.ts';
import type { Services } from './services.ts';
import { getSetting, onDidChangeSettings } from './settings.ts';

/** Above either, VS Code shows no lenses. */
const MAX_LINE_COUNT = 300_000;
const MAX_DOCUMENT_LENGTH = 20 * 2 ** 20;
/** Lenses do not wrap, and the last one leads to the other columns. */
const MAX_TOTAL_TITLE_LENGTH = 120;

/** Shows the mean, median and variance above arrays and above the header of a data file, or why they are absent. */
export class LensProvider implements CodeLensProvider, Disposable {
  private readonly changeEmitter = new EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changeEmitter.event;
  /** Documents with so many arrays that only those near the viewport have lenses. */
  private readonly partialDocuments = new WeakSet<TextDocument>();
  private readonly arrayPresence = new ArrayPresenceCache();
  private readonly listeners: Disposable;
  private readonly services: Services;

  constructor(services: Services) {
    this.services = services;
    const refresh = (): void => this.changeEmitter.fire();
    this.listeners = Disposable.from(
      this.changeEmitter,
      this.arrayPresence,
      onDidChangeSettings(refresh),
      services.overrides.onDidChange(refresh),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
        if (this.partialDocuments.has(textEditor.document)) refresh();
      }),
    );
  }

  async provideCodeLenses(document: TextDocument): Promise<CodeLens[] | undefined> {
    const minimumLength = getSetting('codeLens.minimumLength', document);
    if (!getSetting('codeLens.enabled', document) || !(await this.mayHaveLenses(document, minimumLength))) return [];
    const input = this.services.inputs.getDocumentInput(document);
    const { uri, overrides } = input;
    const editor = window.visibleTextEditors.find((visible) => visible.document === document);
    const visibleLine = editor?.visibleRanges[0]?.start.line ?? 0;
    const content = await this.services.editorWorker
      .run({ key: `lenses ${uri}` }, ({ jobs, syncDocument }) => {
        syncDocument(document);
        return jobs.computeLenses(input, minimumLength, visibleLine);
      })
      .catch(ignoreAbort);
    if (!content) return undefined;
    if (content.kind === 'arrays' && content.isPartial) this.partialDocuments.add(document);
    else this.partialDocuments.delete(document);

    // Without this lens, an override would be forgotten, above all one that leaves no numbers.
    const overrideCommands = overrides
      ? [createFixCommand(uri, { ...CHANGE_READING_FIX, title: formatOverridesTitle(overrides) })]
      : [];
    if (content.kind === 'arrays')
      return [...createArrayLenses(uri, content), ...createLineLenses(0, overrideCommands)];
    const problems = await this.filterProblems(document, content.problems, minimumLength);
    return createLineLenses(content.line, [...createTableCommands(uri, { ...content, problems }), ...overrideCommands]);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async mayHaveLenses(document: TextDocument, minimumLength: number): Promise<boolean> {
    if (document.lineCount > MAX_LINE_COUNT || getDocumentLength(document) > MAX_DOCUMENT_LENGTH) return false;
    return mayBeData(document) || this.arrayPresence.mayHaveArray(document, minimumLength);
  }

  /** The refusal of a whole file is shown only if the file looks like data, unlike prose or most JSON. */
  private async filterProblems(
    document: TextDocument,
    problems: readonly ReadProblem[],
    minimumLength: number,
  ): Promise<readonly ReadProblem[]> {
    if (problems.every(({ column }) => column)) return problems;
    if (problems[0].error.code === 'no-numbers') return [];
    return isTableFile(document.uri) || (await this.arrayPresence.mayHaveArray(document, minimumLength))
      ? problems
      : [];
  }
}

function createTableCommands(uri: string, { columns, columnCount, problems }: TableLenses): Command[] {
  // Only the first problem has room for its fixes. A click on any problem offers them.
  const commands = problems.flatMap((problem, index) => {
    const command = createOpenCommand(formatProblemTitle(problem), problem.error.message, {
      uri,
      column: problem.column?.selector,
    });
    const fixes = index === 0 ? listFixes(problem) : [];
    return [{ ...command, title: `$(warning) ${command.title}` }, ...fixes.map((fix) => createFixCommand(uri, fix))];
  });
  let length = commands.reduce((sum, { title }) => sum + title.length, 0);
  let remainingCount = columnCount;
  for (const statistics of columns) {
    const title = `${truncateText(formatColumnTitle(statistics), 24)}: ${formatCentersAndVariance(statistics)}`;
    length += title.length;
    if (commands.length > 0 && length > MAX_TOTAL_TITLE_LENGTH) break;
    commands.push(
      createOpenCommand(title, `Minimize risk for ${statistics.name}`, { uri, column: statistics.selector }),
    );
    remainingCount--;
  }
  if (remainingCount > 0)
    commands.push(createOpenCommand(`${formatQuantity(remainingCount, 'more column')}…`, 'Pick a column', { uri }));
  return commands;
}

function createArrayLenses(uri: string, { arrays }: ArrayLenses): CodeLens[] {
  return arrays.map(({ start, statistics }, index) => {
    const { name, unit } = statistics;
    const sharesLine = [arrays[index - 1], arrays[index + 1]].some((other) => other?.start.line === start.line);
    const prefix = sharesLine ? `${truncateText(name, 24)}: ` : '';
    const title = prefix + joinLabels([formatCentersAndVariance(statistics), ...(unit ? [`in ${unit}`] : [])]);
    const command = createOpenCommand(title, `Minimize risk for ${name}`, { uri, arrayAt: start });
    return new CodeLens(deserializeRange({ start, end: start }), command);
  });
}

function createLineLenses(line: number, commands: Command[]): CodeLens[] {
  return commands.map((command) => new CodeLens(new Range(line, 0, line, 0), command));
}

function createOpenCommand(title: string, tooltip: string, address: DataAddress): Command {
  return { title: escapeLabel(title), tooltip, command: 'minrisk.openData', arguments: [address] };
}

function createFixCommand(uri: string, fix: Fix): Command {
  return { title: escapeLabel(fix.title), command: 'minrisk.applyFix', arguments: [uri, fix] };
}

function formatOverridesTitle(overrides: ReaderOverrides): string {
  return truncateText(`Read as you chose: ${listOverrides(overrides).join(', ')}`, 80);
}
