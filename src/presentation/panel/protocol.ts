import type { ColumnSelector } from '../../analysis/request.ts';
import type { SerializedError, Span } from '../../common/refusal.ts';
import type { ReadOptions } from '../../io/options.ts';
import type { PanelSettings, SectionId, SourceRole, ViewId } from './settings.ts';
import type { PackedReport } from './serialization.ts';

/** Where a panel's data comes from. It is stored, so a change to it needs a migration. */
export interface Source {
  readonly uri: string;
  /** Absent for a whole file. */
  readonly part?: Part;
}

/** A selection or an array in a document. */
export interface Part {
  /** In order. An array has one. */
  readonly spans: readonly Span[];
  /** Present for an array, which is read from bracket to bracket whatever is typed around it. */
  readonly arrayName?: string;
  readonly fingerprint: Fingerprint;
}

/** Identifies a part's text where its offsets cannot be trusted, as after a reload. */
export interface Fingerprint {
  /** The first few characters, to search for. */
  readonly head: string;
  readonly digest: string;
}

/** The reader options that the user has set for a file. The extension stores them. */
export type ReaderOverrides = Omit<ReadOptions, 'fileName'>;

export interface PanelSource extends Source {
  /** Such as `latency.csv` or `selection in notes.md`. */
  readonly label: string;
  readonly overrides?: ReaderOverrides;
}

export type PanelSources = Partial<Readonly<Record<SourceRole, PanelSource>>>;

/** What the webview stores between reloads. */
export interface SavedState {
  readonly version: 2;
  readonly sources: PanelSources;
  readonly settings: PanelSettings;
}

/** What a command asks for. Every setting that it omits is kept. */
export interface OpenOptions {
  /** The default is `center`. */
  readonly view?: ViewId;
  readonly column?: ColumnSelector;
  readonly filter?: string;
  readonly groupBy?: readonly string[];
  /** With the view `fit`. */
  readonly predictors?: readonly string[];
  readonly section?: SectionId;
  /** Replaces the current loss. */
  readonly loss?: string;
  /** The loss of a panel that has no stored state. */
  readonly defaultLoss?: string;
  readonly start?: string;
  readonly rate?: string;
  /** With the view `compare` and a secondary source. The default is the primary source as the baseline. */
  readonly isSecondaryBaseline?: boolean;
}

export type WebviewMessage =
  | { readonly type: 'ready' }
  /** Sent on every change, with ascending ids. The newest must be answered; an older one may be answered or dropped. */
  | { readonly type: 'request'; readonly id: number; readonly settings: PanelSettings }
  | { readonly type: 'cancel' }
  /** Asks for a file picker. The answer is `sourcesChanged`, or nothing if the picker is dismissed. */
  | { readonly type: 'pickSource'; readonly role: SourceRole }
  /** Replaces all of a source's overrides. The answer is `sourcesChanged`. */
  | { readonly type: 'setOverrides'; readonly role: SourceRole; readonly overrides: ReaderOverrides }
  /** `column` is a one-based position, and `row` a zero-based row of the primary source's unfiltered table. */
  | { readonly type: 'revealCell'; readonly column: number; readonly row: number }
  | { readonly type: 'revealSkipped'; readonly column: number }
  | { readonly type: 'openSample' }
  | { readonly type: 'copy'; readonly text: string }
  | {
      readonly type: 'save';
      readonly fileName: string;
      readonly content: string;
      readonly encoding: 'utf8' | 'base64';
    };

/** The webview answers `open` and `sourcesChanged` with a request. Both list all of the panel's sources. */
export type ExtensionMessage =
  | { readonly type: 'open'; readonly sources: PanelSources; readonly options: OpenOptions }
  /** A source was edited, renamed, deleted, restored, picked or given other overrides. */
  | { readonly type: 'sourcesChanged'; readonly sources: PanelSources }
  | { readonly type: 'progress'; readonly id: number; readonly fraction: number }
  | { readonly type: 'report'; readonly id: number; readonly report: PackedReport }
  /** There is no report for the request, as when the worker ran out of memory. */
  | { readonly type: 'failed'; readonly id: number; readonly error: SerializedError };
