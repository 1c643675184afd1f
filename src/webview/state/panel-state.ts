import type { SerializedError } from '../../common/refusal.ts';
import { FIELD_LABELS, type FieldError, type FieldId } from '../../presentation/panel/fields.ts';
import type { PanelSources } from '../../presentation/panel/protocol.ts';
import type { DataReport, LossReport, PanelReport } from '../../presentation/panel/reports/types.ts';
import type { getLossKey, PanelSettings, ViewId } from '../../presentation/panel/settings.ts';

/** The parts of a report that stay on screen, marked as stale, while an error prevents new ones. */
export type RetainedPart = 'statistics' | 'result';

export interface ShownReport extends PanelReport {
  /** The request that it answers. */
  readonly id: number;
  readonly retainedParts: readonly RetainedPart[];
}

export type RunState =
  | { readonly status: 'idle' | 'cancelled' }
  | { readonly status: 'running'; readonly fraction: number }
  | { readonly status: 'failed'; readonly error: SerializedError };

export interface PanelState {
  readonly sources: PanelSources;
  readonly settings: PanelSettings;
  readonly reports: Partial<Readonly<Record<ViewId, ShownReport>>>;
  /** The first request with the current settings and sources. A report on an earlier one is stale. */
  readonly currentId: number;
  readonly run: RunState;
  /** The last known columns, so that the controls outlive an error or a cancellation. */
  readonly data?: DataReport;
  /** The last valid loss. Its parameters can be adjusted only while it is the loss in the formula field. */
  readonly losses: Partial<
    Readonly<Record<ReturnType<typeof getLossKey>, { readonly report: LossReport; readonly isAdjustable: boolean }>>
  >;
  /** The index of the last descent step that is shown. The default is all of them. */
  readonly stepIndex?: number;
}

export interface Staleness {
  readonly code: 'updating' | 'cancelled' | 'failed' | 'invalid';
  readonly reason: string;
}

export function getReport({ reports, settings }: PanelState): ShownReport | undefined {
  return reports[settings.view];
}

/** Why a part of the report is not current, or undefined if it is. Every number on screen is guarded by this. */
export function getStaleness(state: PanelState, part: RetainedPart | 'data'): Staleness | undefined {
  const report = getReport(state);
  if (!report || report.id < state.currentId) {
    if (state.run.status === 'cancelled') return { code: 'cancelled', reason: 'the update was canceled' };
    if (state.run.status === 'failed') return { code: 'failed', reason: 'the update failed' };
    return { code: 'updating', reason: 'it is being updated' };
  }
  if (part === 'data' || !report.retainedParts.includes(part)) return undefined;
  const [{ field }] = report.errors;
  const isSource = field === 'source' || field === 'secondary';
  return { code: 'invalid', reason: `${FIELD_LABELS[field]} ${isSource ? 'cannot be read' : 'is invalid'}` };
}

/** The errors of the newest report. After a cancellation they may concern text that has since been corrected. */
export function getErrors(state: PanelState): readonly FieldError[] {
  const code = getStaleness(state, 'data')?.code;
  return code === 'cancelled' || code === 'failed' ? [] : (getReport(state)?.errors ?? []);
}

export function findError(state: PanelState, ...fields: FieldId[]): FieldError | undefined {
  return getErrors(state).find(({ field }) => fields.includes(field));
}

/** Fills the parts that errors have prevented from the previous report. */
export function mergeReports(previous: ShownReport | undefined, next: PanelReport, id: number): ShownReport {
  const parts: RetainedPart[] = next.errors.length > 0 && !next.result ? ['statistics', 'result'] : [];
  const retainedParts = parts.filter((part) => !next[part] && previous?.[part]);
  return { ...next, ...Object.fromEntries(retainedParts.map((part) => [part, previous?.[part]])), id, retainedParts };
}
