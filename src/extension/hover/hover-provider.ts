import {
  ColorThemeKind,
  Hover,
  MarkdownString,
  window,
  type HoverProvider,
  type Position,
  type TextDocument,
} from 'vscode';
import { mayBeData } from '../candidates.ts';
import { ignoreAbort } from '../client/scheduler.ts';
import { deserializeRange } from '../ranges.ts';
import type { Services } from '../services.ts';
import { getSetting } from '../settings.ts';
import { formatNumberHover, formatTextHover, LINKED_COMMANDS } from './hover-markdown.ts';

/** Shows a summary of its column on any cell of a data file. */
export class CellHoverProvider implements HoverProvider {
  private readonly services: Services;

  constructor(services: Services) {
    this.services = services;
  }

  async provideHover(document: TextDocument, { line, character }: Position): Promise<Hover | undefined> {
    if (!getSetting('hover.enabled', document) || !mayBeData(document)) return undefined;
    const input = this.services.inputs.getDocumentInput(document);
    const minimumLength = getSetting('codeLens.minimumLength', document);
    // The job is not canceled when the pointer moves, since the next hover needs the same table.
    const content = await this.services.editorWorker
      .run({ key: this }, ({ jobs, syncDocument }) => {
        syncDocument(document);
        return jobs.computeHover(input, { line, character }, minimumLength);
      })
      .catch(ignoreAbort);
    if (!content) return undefined;
    const isDarkTheme = [ColorThemeKind.Dark, ColorThemeKind.HighContrast].includes(window.activeColorTheme.kind);
    const address = { uri: input.uri, arrayAt: content.tableStart };
    const sections =
      content.type === 'text' ? formatTextHover(content, address) : formatNumberHover(content, address, isDarkTheme);
    const isTrusted = { enabledCommands: LINKED_COMMANDS };
    return new Hover(
      sections.map((text) => Object.assign(new MarkdownString(text), { isTrusted })),
      deserializeRange(content.range),
    );
  }
}
