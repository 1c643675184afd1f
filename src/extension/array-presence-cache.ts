import { Range, workspace, type Disposable, type TextDocument, type TextDocumentChangeEvent } from 'vscode';
import { hasNumberSequence } from './candidates.ts';

/** About two milliseconds of scanning. */
const SLICE_LENGTH = 100_000;
/** The first few numbers of an array are assumed to lie within this many characters. */
const OVERLAP_LENGTH = 2000;

/** Caches which source files may hold an array. In the others, an edit costs a scan of the text around it only. */
export class ArrayPresenceCache implements Disposable {
  private readonly entries = new WeakMap<
    TextDocument,
    { readonly minimumLength: number; readonly isPresent: boolean }
  >();
  private readonly listener = workspace.onDidChangeTextDocument((event) => this.invalidateIfNeeded(event));

  async mayHaveArray(document: TextDocument, minimumLength: number): Promise<boolean> {
    const cached = this.entries.get(document);
    if (cached?.minimumLength === minimumLength) return cached.isPresent;
    const [text, { version }] = [document.getText(), document];
    let isPresent = false;
    for (let offset = 0; offset < text.length && !isPresent; offset += SLICE_LENGTH) {
      if (offset > 0) await new Promise((resolve) => setTimeout(resolve));
      isPresent = hasNumberSequence(text.slice(offset, offset + SLICE_LENGTH + OVERLAP_LENGTH), minimumLength);
    }
    if (document.version === version) this.entries.set(document, { minimumLength, isPresent });
    return isPresent;
  }

  dispose(): void {
    this.listener.dispose();
  }

  private invalidateIfNeeded({ document, contentChanges }: TextDocumentChangeEvent): void {
    const cached = this.entries.get(document);
    if (!cached || cached.isPresent || contentChanges.length === 0) return;
    const [{ rangeOffset, text }] = contentChanges;
    const context = new Range(
      document.positionAt(rangeOffset - OVERLAP_LENGTH),
      document.positionAt(rangeOffset + 2 * OVERLAP_LENGTH),
    );
    const isLocal = contentChanges.length === 1 && text.length <= OVERLAP_LENGTH;
    if (!isLocal || hasNumberSequence(document.getText(context), cached.minimumLength)) this.entries.delete(document);
  }
}
