import type { Progress } from '../../../common/progress.ts';
import { catchRefusal, type Result } from '../../../common/refusal.ts';
import type { Table } from '../../../table/table.ts';
import { createFieldError, type FieldError, type FieldId } from '../fields.ts';
import type { PanelSettings, SourceRole } from '../settings.ts';
import type { TableCache } from './cache.ts';
import type { PanelReport } from './types.ts';

export interface ReportInput {
  /** Names the source, such as `latency.csv`. */
  readonly label: string;
  readonly table: Result<Table>;
}

export type ReportInputs = Partial<Readonly<Record<SourceRole, ReportInput>>>;

/** The parts of a report that a view computes. */
export type ViewReport = Omit<PanelReport, 'view' | 'errors'>;

/** One request in progress. It collects errors, so that each part of a report stands or fails alone. */
export class ReportContext {
  readonly settings: PanelSettings;
  readonly inputs: ReportInputs;
  readonly progress: Progress;
  readonly errors: FieldError[] = [];
  readonly #getTable: (role: SourceRole) => TableCache;

  constructor(
    inputs: ReportInputs,
    settings: PanelSettings,
    progress: Progress,
    getTable: (role: SourceRole) => TableCache,
  ) {
    this.inputs = inputs;
    this.settings = settings;
    this.progress = progress;
    this.#getTable = getTable;
  }

  /** On a refusal, records it for `field`, or for the option that it names, and returns undefined. */
  tryCompute<T>(field: FieldId, compute: () => T): T | undefined {
    const { value, error } = catchRefusal(compute);
    if (error) this.errors.push(createFieldError(error, field));
    return value;
  }

  openTable(role: SourceRole): TableCache | undefined {
    const { value, error } = catchRefusal(() => this.#getTable(role));
    if (error) this.errors.push({ ...error, field: role === 'primary' ? 'source' : role });
    return value;
  }
}
