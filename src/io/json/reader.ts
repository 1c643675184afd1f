import type { DetectedDialect } from '../../table/table.ts';
import type { Pass, PassResult, Reader } from '../columns/pass.ts';
import { ColumnCollector } from './collector.ts';
import { JsonParser, unescapeJson } from './parser.ts';
import type { ArrayLayout } from './paths.ts';

/** JSON, JSON with comments, and JSON Lines. */
export class JsonReader implements Reader {
  readonly dialect: DetectedDialect = { format: 'json' };
  readonly unescape = unescapeJson;
  private readonly arrayLayouts = new Map<string, ArrayLayout>();
  private readonly namedLists = new Set<string>();
  private readonly invalidRecordStarts: number[] = [];
  private kind: 'document' | 'lines' | 'log';

  /** A `document` turns out to be `lines` at its second one. A `log` may have other text around its records. */
  constructor(kind: 'document' | 'lines' | 'log') {
    this.kind = kind;
  }

  read(pass: Pass): PassResult | undefined {
    const collector = new ColumnCollector(pass, this.arrayLayouts, this.namedLists, this.kind !== 'document');
    const parser = new JsonParser(collector, pass.linesAbove + 1, this.kind === 'log', this.invalidRecordStarts);
    const hasSecondDocument = (): boolean => this.kind === 'document' && collector.documentCount > 1;
    pass.readChunks((chunk) => (hasSecondDocument() ? chunk.end : parser.read(chunk)));
    if (hasSecondDocument()) {
      this.kind = 'lines';
      this.namedLists.clear();
      return undefined;
    }
    const result = collector.finish(parser.firstLine - 1);
    const { otherLines, invalidRecords } = parser;
    result?.diagnostics.push(
      ...invalidRecords.toDiagnostics('malformed-rows', 'Skipped {record} whose JSON is invalid or truncated'),
      ...otherLines.toDiagnostics('other-lines', 'Left out {line} with no JSON record'),
    );
    return result;
  }
}
