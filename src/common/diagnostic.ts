export type DiagnosticParameters = Readonly<Record<string, string | number | boolean | readonly (string | number)[]>>;

/** Something that was excluded, assumed or rounded. Logic reads `code` and `parameters`, never `message`. */
export interface Diagnostic {
  readonly code: string;
  readonly message: string;
  readonly parameters?: DiagnosticParameters;
}

export function createDiagnostic(code: string, message: string, parameters?: DiagnosticParameters): Diagnostic {
  return { code, message, ...(parameters && { parameters }) };
}

/** The distinct messages in order: the `notes` of a result. */
export function getMessages(diagnostics: readonly Diagnostic[]): string[] {
  return [...new Set(diagnostics.map(({ message }) => message))];
}

/** The part of every result that reports what was excluded, assumed or rounded. */
export interface Notes {
  readonly notes: readonly string[];
  /** The same as `notes`, with stable codes. */
  readonly diagnostics: readonly Diagnostic[];
}

export function createNotes(diagnostics: readonly Diagnostic[]): Notes {
  const distinct = [...new Map(diagnostics.map((diagnostic) => [diagnostic.message, diagnostic])).values()];
  return { notes: getMessages(distinct), diagnostics: distinct };
}
