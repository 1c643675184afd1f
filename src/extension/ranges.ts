import { Range, type TextDocument } from 'vscode';
import type { SourceRange } from '../table/table.ts';

/** VS Code's positions have getters, which structured cloning drops. */
export function serializeRange({ start, end }: SourceRange): SourceRange {
  return { start: { line: start.line, character: start.character }, end: { line: end.line, character: end.character } };
}

export function deserializeRange({ start, end }: SourceRange): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

/** Unlike `getText().length`, this copies no text. */
export function getDocumentLength(document: TextDocument): number {
  return document.offsetAt(document.lineAt(document.lineCount - 1).range.end);
}
