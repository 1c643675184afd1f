import type { Diagnostic, DiagnosticParameters } from './diagnostic.ts';

/** A half-open range of text offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The cause of a refusal: unusable data, or an invalid call such as a parameter out of range. */
export type Blame = 'data' | 'call';

/** A refusal as plain data, which can cross a thread or a webview's boundary. */
export interface SerializedError extends Diagnostic {
  readonly blame: Blame;
  /** For an error in a formula: its text and the span of the error. */
  readonly place?: Span & { readonly text: string };
}

/** The error for input that has no result. Any other exception is a defect. */
export class Refusal extends Error implements SerializedError {
  override readonly name = 'Refusal';
  readonly blame: Blame;
  readonly code: string;
  readonly parameters?: DiagnosticParameters;
  readonly place?: SerializedError['place'];

  constructor(
    blame: Blame,
    code: string,
    message: string,
    details: Pick<SerializedError, 'parameters' | 'place'> = {},
  ) {
    super(message);
    this.blame = blame;
    this.code = code;
    this.parameters = details.parameters;
    this.place = details.place;
  }
}

/** A refusal of one value, to which a caller that knows the source can add the line number. */
export class ValueRefusal extends Refusal {
  readonly value: number;
  /** The message without its final period. It ends by naming the value. */
  readonly detail: string;

  constructor(code: string, value: number, detail: string) {
    super('data', code, `${detail}.`, { parameters: { value } });
    this.value = value;
    this.detail = detail;
  }
}

export type Result<T> =
  { readonly value: T; readonly error?: undefined } | { readonly value?: undefined; readonly error: SerializedError };

export function serializeError({ blame, code, message, parameters, place }: SerializedError): SerializedError {
  return { blame, code, message, ...(parameters && { parameters }), ...(place && { place }) };
}

export function deserializeError(error: SerializedError): Refusal {
  return new Refusal(error.blame, error.code, error.message, error);
}

/** Returns a refusal as a value. Other exceptions, cancellation included, propagate. */
export function catchRefusal<T>(compute: () => T): Result<T> {
  try {
    return { value: compute() };
  } catch (error) {
    if (error instanceof Refusal) return { error: serializeError(error) };
    throw error;
  }
}

/** `catchRefusal` for an asynchronous computation. */
export async function catchAsyncRefusal<T>(compute: () => T | Promise<T>): Promise<Result<T>> {
  try {
    return { value: await compute() };
  } catch (error) {
    if (error instanceof Refusal) return { error: serializeError(error) };
    throw error;
  }
}

export function unwrapResult<T>(result: Result<T>): T {
  if (result.error) throw deserializeError(result.error);
  return result.value;
}

export function refuseOption(message: string): never {
  throw new Refusal('call', 'invalid-option', message);
}

/** A data error that is stored, and thrown only if the data is used. */
export function createDataError(code: string, message: string, parameters?: DiagnosticParameters): SerializedError {
  return serializeError({ blame: 'data', code, message, parameters });
}
