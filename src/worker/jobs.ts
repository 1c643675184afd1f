import type { ColumnSelector } from '../analysis/request.ts';
import { catchRefusal, unwrapResult, type Result, type Span } from '../common/refusal.ts';
import type { Part } from '../presentation/panel/protocol.ts';
import { PanelReporter } from '../presentation/panel/reporter.ts';
import { runTool } from './tool.ts';
import type { ReportInput } from '../presentation/panel/reports/context.ts';
import type { PanelSettings, SourceRole } from '../presentation/panel/settings.ts';
import { packReport, type PackedReport } from '../presentation/panel/serialization.ts';
import { isNumeric, locateSkippedCells } from '../table/column.ts';
import { findColumn, getNumericColumns, getRejectedColumns, sortColumnsByRelevance } from '../table/select-column.ts';
import type { DetectedDialect, Position, SourceRange, Table } from '../table/table.ts';
import {
  computeColumnStatistics,
  createColumnProblem,
  createColumnReference,
  type ColumnReference,
  type ColumnStatistics,
  type ReadProblem,
} from './columns.ts';
import { HoverCalculator, type HoverContent } from './hover.ts';
import { computeArrayLenses, computeTableLenses, type ArrayLenses, type TableLenses } from './lenses.ts';
import { MirroredDocument, type DocumentContent, type Edit } from './mirrored-document.ts';
import { relocatePart, resolveTarget, type Target } from './parts.ts';
import type { JobHost } from './serve.ts';
import { TableStore, type Input } from './table-store.ts';

export type PanelInputs = Partial<Record<SourceRole, { readonly label: string; readonly input: Result<Input> }>>;

export interface TableOverview {
  /** The numeric columns, most relevant first. */
  readonly columns: readonly ColumnStatistics[];
  /** The columns that hold mostly numbers and are refused; without those or numeric ones, the file's refusal. */
  readonly problems: readonly ReadProblem[];
}

export interface SkippedCells {
  readonly name: string;
  readonly position: number;
  readonly count: number;
  /** Those of the first cells. */
  readonly ranges: readonly SourceRange[];
}

const MAX_SELECTED_COLUMN_COUNT = 8;

/** Everything that the extension host can call in the worker. Results are small: the values stay here. */
export class Jobs {
  readonly #host: JobHost;
  readonly #store: TableStore;
  readonly #hoverCalculator = new HoverCalculator();
  #reporter?: PanelReporter;

  constructor(host: JobHost) {
    this.#host = host;
    this.#store = new TableStore(host);
  }

  openDocument(uri: string, content: DocumentContent): void {
    this.#store.documents.set(uri, new MirroredDocument(content));
  }

  editDocument(uri: string, edits: Edit[]): void {
    this.#store.documents.get(uri)!.applyEdits(edits);
  }

  closeDocument(uri: string): void {
    this.#store.documents.delete(uri);
  }

  computeLenses(input: Input, minimumLength: number, visibleLine: number): TableLenses | ArrayLenses {
    const { data } = this.#store.getSnapshot(input);
    return data.isData()
      ? computeTableLenses(data, minimumLength)
      : computeArrayLenses(data, minimumLength, visibleLine);
  }

  computeHover(input: Input, position: Position, minimumLength: number): HoverContent | undefined {
    return this.#hoverCalculator.computeHover(this.#store.getSnapshot(input).data, position, minimumLength);
  }

  /** The most relevant numeric columns of a selection. Refuses where it has none. */
  summarizeSelection(input: Input, selections: SourceRange[]): ColumnStatistics[] {
    const snapshot = this.#store.getSnapshot(input);
    const table = snapshot.isWholeDataFile(selections[0])
      ? snapshot.data.readTable(this.#host.progress)
      : snapshot.data.readSelection(selections, this.#host.progress);
    return sortColumnsByRelevance(table)
      .slice(0, MAX_SELECTED_COLUMN_COUNT)
      .map((column) => computeColumnStatistics(table, column));
  }

  resolveTarget(input: Input, selections: SourceRange[]): Promise<Target> {
    return resolveTarget(this.#store.getSnapshot(input), selections, this.#host.progress);
  }

  relocatePart(input: Input, part: Part, trackedSpans: readonly Span[]): Promise<Part | undefined> {
    return relocatePart(this.#store.getSnapshot(input), part, trackedSpans);
  }

  /** The column that `selector` names or, without one, the table's default column, provided that it is numeric. */
  async findNumericColumn(input: Input, selector?: ColumnSelector): Promise<ColumnReference | undefined> {
    const { value: table } = await this.#store.readTable(input);
    selector ??= table?.defaultColumn;
    const column = table && selector !== undefined && catchRefusal(() => findColumn(table, selector)).value;
    return column && isNumeric(column) ? createColumnReference(table, column) : undefined;
  }

  async getOverview(input: Input): Promise<TableOverview> {
    const { value: table, error } = await this.#store.readTable(input);
    if (error) return { columns: [], problems: [{ error }] };
    const columns = sortColumnsByRelevance(table).map((column, index, { length }) => {
      this.#host.progress(index / length);
      return computeColumnStatistics(table, column);
    });
    const problems = getRejectedColumns(table).map((column) => createColumnProblem(table, column));
    const { error: noNumbers } = catchRefusal(() => getNumericColumns(table));
    return {
      columns,
      problems: noNumbers && problems.length === 0 ? [{ error: noNumbers }] : problems,
    };
  }

  /** How the input is read. Undefined where it is refused. */
  async getLayout(input: Input): Promise<{ dialect: DetectedDialect; sheets: string[] } | undefined> {
    // The reader lists a workbook's sheets only where it chooses one itself.
    const { value: table } = await this.#store.readTable({
      ...input,
      overrides: input.overrides && { ...input.overrides, sheet: undefined },
    });
    const sheets = table?.diagnostics.flatMap(({ parameters }) => parameters?.sheets ?? []).map(String) ?? [];
    const isAmbiguous = table?.columns.some((column) => column.getNumbers().error?.code === 'ambiguous-decimal');
    return table && { dialect: { ...table.dialect, ...(isAmbiguous && { decimal: undefined }) }, sheets };
  }

  /** Reads the tables into the cache. */
  async loadTables(inputs: PanelInputs): Promise<void> {
    for (const { input } of Object.values(inputs)) await this.#readTable(input);
  }

  async createReport(inputs: PanelInputs, settings: PanelSettings): Promise<PackedReport> {
    const tables: Record<string, ReportInput> = {};
    for (const [role, { label, input }] of Object.entries(inputs))
      tables[role] = { label, table: await this.#readTable(input) };
    this.#reporter ??= new PanelReporter(this.#host.progress);
    return packReport(this.#reporter.createReport(tables, settings));
  }

  runTool(inputs: readonly Input[], request: Record<string, unknown>): Promise<string> {
    return runTool(this.#store, inputs, request, this.#host.progress);
  }

  /** Empty where the format has no source locations. */
  async locateCell(input: Input, selector: ColumnSelector, row: number): Promise<SourceRange[]> {
    return findColumn(unwrapResult(await this.#store.readTable(input)), selector).locateRows?.([row]) ?? [];
  }

  /** The columns, numeric or mostly so, that have skipped cells. */
  async findSkippedCells(input: Input, maxRangeCount: number): Promise<SkippedCells[]> {
    const table = unwrapResult(await this.#store.readTable(input));
    return [...getRejectedColumns(table), ...sortColumnsByRelevance(table)].flatMap((column) => {
      const { name, position } = column;
      const count = column.getNumbers().skipped;
      return count > 0 ? [{ name, position, count, ranges: locateSkippedCells(column, maxRangeCount) }] : [];
    });
  }

  async #readTable({ value, error }: Result<Input>): Promise<Result<Table>> {
    return error ? { error } : this.#store.readTable(value);
  }
}
