import { createDiagnostic, type Diagnostic } from '../common/diagnostic.ts';
import { formatQuantity, quoteText } from '../common/messages.ts';
import { createDataError, deserializeError, type SerializedError } from '../common/refusal.ts';
import { formatExamples } from '../table/column.ts';
import { decodeExcerpt } from './text/bytes.ts';

const MAX_EXAMPLE_COUNT = 3;

/** Counts the occurrences of one kind of text, and keeps the first few as examples for a diagnostic. */
export class Occurrences {
  count = 0;
  readonly #examples: { text: string; line: number }[] = [];

  get hasEnoughExamples(): boolean {
    return this.count >= MAX_EXAMPLE_COUNT;
  }

  addCell(cursor: { readonly bytes: Uint8Array; readonly line: number }, start: number, end: number): void {
    if (this.count++ < MAX_EXAMPLE_COUNT)
      this.#examples.push({ text: decodeExcerpt(cursor.bytes, start, end), line: cursor.line });
  }

  /** One diagnostic that ends with the examples, or none. `{noun}` in `template` becomes the counted noun. */
  toDiagnostics(code: string, template: string): Diagnostic[] {
    if (this.count === 0) return [];
    const opening = template.replace(/\{(.+)\}/, (_, noun: string) => formatQuantity(this.count, noun));
    return [createDiagnostic(code, `${opening}: ${String(this)}.`, { count: this.count })];
  }

  toString(): string {
    return formatExamples(this.#examples, this.count);
  }
}

/** What a program prints instead of the values that it omits. */
export const ELLIPSIS = /^(?:\.{2,}|[…⋮⋯⋱·]|\.{3} ?\d+ more items?)$/;

export function createTruncationError(line: number, ellipsis: string): SerializedError {
  const message = `The printout is shortened with ${quoteText(ellipsis)} on line ${line}, so values are left out. Print or save all of them.`;
  return createDataError('truncated-printout', message, { line });
}

export function refuseIfEllipsis(text: string, line: number): void {
  if (ELLIPSIS.test(text)) throw deserializeError(createTruncationError(line, text));
}

export function createExpressionError(line: number, text: string): SerializedError {
  const message = `${quoteText(text)} on line ${line} is an expression, not a number. Write its value instead.`;
  return createDataError('expression-in-data', message, { line });
}
