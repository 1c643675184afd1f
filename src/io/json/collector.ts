import { createDiagnostic, type Diagnostic } from '../../common/diagnostic.ts';
import { formatList, formatQuantity, quoteText } from '../../common/messages.ts';
import { createDataError } from '../../common/refusal.ts';
import type { RowSet } from '../../table/table.ts';
import { classifyText } from '../cells/cell.ts';
import { TEXT } from '../cells/kinds.ts';
import type { ColumnBuilder, Cursor } from '../columns/builder.ts';
import type { Pass, PassResult } from '../columns/pass.ts';
import { enforceLimit } from '../limits.ts';
import { decodeExcerpt, isDigit } from '../text/bytes.ts';
import { findNamedLists } from './named-lists.ts';
import { formatColumnName, JsonPath, type ArrayLayout } from './paths.ts';

const MAX_POSITION_COUNT = 50;
const MAX_ARRAY_COUNT = 1000;
const MAX_LISTED_NAME_COUNT = 5;
const POOLING_COLUMN_COUNT = 5000;
/** A long list with named items must be found before its items reach the limit on columns. */
const NAMED_LIST_CHECK_INTERVAL = 500;
/** An object that opens with such a key, as pandas' `{"0": …}` or with a timestamp, is a list. */
const FIRST_INDEX_KEY = /^(?:[01]|\d{9,})$/;

/** An array or object that is open. */
interface Frame {
  readonly path: JsonPath;
  readonly isArray: boolean;
  /** Its index in the array that holds it. */
  readonly index: number;
  length: number;
  scalarCount: number;
  /** Its keys are numbers that count as the indexes of an array. */
  isIndexed: boolean;
  /** Its keys are the names of a list's items. */
  isNamedList: boolean;
  column: ColumnBuilder | undefined;
  /** Those of the arrays in this object, by length. */
  rowSets?: Map<number, RowSet>;
}

/** Sorts the values of JSON documents into columns by their paths. */
export class ColumnCollector {
  /** The row of the column that `getNextColumn` last returned. */
  row = 0;
  readonly frames: Frame[] = [];
  private readonly root = new JsonPath();
  private readonly paths = new Set<JsonPath>();
  /** The path of the next value. */
  private next = this.root;
  private mustRestart = false;
  private readonly pass: Pass;
  /** What earlier passes learned, by the name of a path. */
  private readonly arrayLayouts: Map<string, ArrayLayout>;
  /** The paths of the objects that earlier passes found to be lists. */
  private readonly namedLists: Set<string>;
  /** Whether there are several documents, as in JSON Lines. */
  private readonly isLines: boolean;

  constructor(pass: Pass, arrayLayouts: Map<string, ArrayLayout>, namedLists: Set<string>, isLines: boolean) {
    this.pass = pass;
    this.arrayLayouts = arrayLayouts;
    this.namedLists = namedLists;
    this.isLines = isLines;
  }

  get documentCount(): number {
    return this.root.count;
  }

  enterField(key: string): void {
    const frame = this.frames[this.frames.length - 1];
    const isNumbered = isDigit(key.charCodeAt(0));
    if (isNumbered && frame.length === 0) frame.isIndexed = FIRST_INDEX_KEY.test(key);
    const isItem = frame.isNamedList || (isNumbered && frame.isIndexed);
    this.next = isItem ? frame.path.item : frame.path.getField(key);
  }

  open(isArray: boolean): void {
    if (this.frames.length > 0) enforceLimit('depth', this.frames.length + 1);
    const index = this.advance();
    const path = this.next;
    path.containerCount++;
    const isNamedList = this.namedLists.size > 0 && this.namedLists.has(path.name);
    this.frames.push({
      path,
      isArray,
      index,
      length: 0,
      scalarCount: 0,
      isIndexed: false,
      isNamedList,
      column: undefined,
    });
    if (isArray) this.next = path.item;
  }

  close(): void {
    const { column, length, scalarCount } = this.frames.pop()!;
    if (column) {
      // Arrays of equal length in one object are the columns of one table, as column-oriented exports write them.
      const siblings =
        this.frames.at(-1)?.isArray === false ? (this.frames.at(-1)!.rowSets ??= new Map<number, RowSet>()) : undefined;
      const rowSet = siblings?.get(length) ?? { rowCount: length };
      siblings?.set(length, rowSet);
      assignRowSet(column, rowSet, length - scalarCount);
    }
    const frame = this.frames.at(-1);
    if (!frame) this.next = this.root;
    else if (frame.isArray) this.next = frame.path.item;
  }

  /** Values of an invalid record may already be in the columns, so the text must be read again. */
  discardRecord(): void {
    this.frames.length = 0;
    this.next = this.root;
    this.mustRestart = true;
  }

  /** Counts an invalid record as a skipped row. */
  skipRecord(cursor: Cursor, start: number, end: number): void {
    this.root.count++;
    for (const { scope, column } of this.paths)
      if (scope === this.root) column?.addMalformedRow(cursor, start, end, this.root.count - 1);
  }

  /** The column for the next value, which is not an array or an object. `undefined` if the value is not stored. */
  getNextColumn(cursor: Cursor, start: number, end: number): ColumnBuilder | undefined {
    const index = this.advance();
    const path = this.next;
    if (path.parent && path.key === undefined) {
      const isInFirstRow = path.parent.containerCount === 1 && index < MAX_POSITION_COUNT;
      if (isInFirstRow) path.firstRow.push(decodeExcerpt(cursor.bytes, start, end));
      return this.getItemColumn(path, path.parent, index);
    }
    const column = this.getSharedColumn(path);
    if (path.lastRow !== this.row) {
      path.lastRow = this.row;
      return column;
    }
    column.error ??= createDataError(
      'duplicate-key',
      `The key ${quoteText(path.key ?? '')} occurs twice in one object, on line ${cursor.line}. Remove or rename one.`,
    );
    return undefined;
  }

  finish(headerLine: number): PassResult | undefined {
    const { builders } = this.pass;
    for (const path of this.paths) this.finishPath(path);
    const scalarPaths = this.root.count === 1 ? [...this.paths].filter(({ scope }) => scope === this.root) : [];
    const scalarColumns = new Set(scalarPaths.flatMap(({ column }) => column ?? []));
    const arrayColumns = builders.filter((column) => !scalarColumns.has(column));
    const hasArrayColumns = arrayColumns.some(({ count }) => count > 0);
    if (!hasArrayColumns || this.namedLists.size > 0) this.detectNamedLists();
    if (this.mustRestart) return undefined;
    if (!hasArrayColumns) return { columns: builders, diagnostics: [], headerLine };
    const lists = [...this.namedLists].map((name) => (name ? quoteText(formatColumnName(name)) : 'the object'));
    const excludedNames = [...scalarColumns].filter(({ count }) => count > 0).map(({ name }) => quoteText(name));
    const diagnostics = [
      ...describeNames('keys-as-names', 'Took the keys for the names of items in a list, in', lists),
      ...describeNames('single-numbers', 'Left out single numbers outside any array:', excludedNames),
    ];
    return { columns: arrayColumns, diagnostics, headerLine };
  }

  private finishPath(path: JsonPath): void {
    const { column, positions, parent, arrayLayout } = path;
    if (arrayLayout === 'positions' && parent!.containerCount === 1) this.changeLayout(path, 'each');
    else if (arrayLayout === 'positions' && hasHeader(path)) this.changeLayout(path, 'headed');
    const rowSet = { rowCount: (parent?.containerCount ?? 0) - Number(arrayLayout === 'headed') };
    // An index that only ever held containers leaves a hole, which `forEach` skips.
    positions.forEach((position) => (position.rowSet = rowSet));
    if (column) assignRowSet(column, (path.scope.rowSet ??= { rowCount: path.scope.count }), path.containerCount);
  }

  private detectNamedLists(): void {
    if (this.isLines) return;
    for (const { name } of findNamedLists(this.root)) {
      this.mustRestart ||= !this.namedLists.has(name);
      this.namedLists.add(name);
    }
    for (const frame of this.frames) frame.isNamedList = this.namedLists.has(frame.path.name);
  }

  /** Counts the next value, and returns its index in its container. */
  private advance(): number {
    const { frames } = this;
    const index = this.next.count++;
    return frames.length > 0 ? frames[frames.length - 1].length++ : index;
  }

  private getSharedColumn(path: JsonPath): ColumnBuilder {
    this.row = path.scope.count - 1;
    return (path.column ??= this.createColumn(path, path.name));
  }

  private getItemColumn(path: JsonPath, array: JsonPath, index: number): ColumnBuilder | undefined {
    const frame = this.frames[this.frames.length - 1];
    const isRow = array.key === undefined && frame.isArray && (array.parent !== undefined || this.isLines);
    const arrayLayout = (path.arrayLayout ??= this.arrayLayouts.get(path.name) ?? (isRow ? 'positions' : 'each'));
    if (arrayLayout === 'pooled') return this.getSharedColumn(path);
    if (arrayLayout !== 'each') return this.getPositionColumn(path, array, index);
    if (!frame.column) {
      if (path.arrays.length === MAX_ARRAY_COUNT || this.pass.builders.length >= POOLING_COLUMN_COUNT)
        return this.changeLayout(path, 'pooled');
      frame.column = this.createColumn(path, this.formatIndexedName());
      path.arrays.push(frame.column);
    }
    this.row = index;
    frame.scalarCount++;
    return frame.column;
  }

  private getPositionColumn(path: JsonPath, array: JsonPath, index: number): ColumnBuilder | undefined {
    if (index >= MAX_POSITION_COUNT) return this.changeLayout(path, 'each');
    const isHeaded = path.arrayLayout === 'headed';
    this.row = array.containerCount - (isHeaded ? 2 : 1);
    path.positions[index] ??= this.createColumn(
      path,
      (isHeaded && path.firstRow[index]) || `${array.name || '[]'}[${index}]`,
    );
    return this.row >= 0 ? path.positions[index] : undefined;
  }

  private changeLayout(path: JsonPath, arrayLayout: ArrayLayout): undefined {
    this.arrayLayouts.set(path.name, arrayLayout);
    this.mustRestart = true;
  }

  private formatIndexedName(): string {
    const steps = this.frames.map(({ path, index }) => {
      if (!path.parent) return this.isLines ? `[${index}]` : '';
      return path.key === undefined ? `[${index}]` : `.${path.key}`;
    });
    return steps.join('');
  }

  private createColumn(path: JsonPath, name: string): ColumnBuilder {
    if ((this.pass.builders.length + 1) % NAMED_LIST_CHECK_INTERVAL === 0) this.detectNamedLists();
    this.paths.add(path);
    return this.pass.createColumn(formatColumnName(name));
  }
}

function assignRowSet(column: ColumnBuilder, rowSet: RowSet, containerCount: number): void {
  column.rowSet = rowSet;
  if (containerCount > 0)
    column.diagnostics.push(
      createDiagnostic(
        'nested-values',
        `Column ${quoteText(column.name)}: ${formatQuantity(containerCount, 'nested value')} counted as missing.`,
      ),
    );
}

/** A first row of nothing but words, one of them above nothing but numbers. */
function hasHeader({ firstRow, positions }: JsonPath): boolean {
  const areWords = firstRow.every((text, index) => classifyText(text) === TEXT && index in positions);
  return (
    firstRow.length > 0 && areWords && positions.some(({ count, invalidCount }) => count > 0 && invalidCount === 1)
  );
}

function describeNames(code: string, opening: string, names: string[]): Diagnostic[] {
  return names.length > 0
    ? [createDiagnostic(code, `${opening} ${formatList(names.slice(0, MAX_LISTED_NAME_COUNT), names.length)}.`)]
    : [];
}
