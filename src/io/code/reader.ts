import { createDiagnostic } from '../../common/diagnostic.ts';
import { memoize } from '../../common/memoize.ts';
import { quoteText } from '../../common/messages.ts';
import { createDataError, deserializeError, type SerializedError } from '../../common/refusal.ts';
import type { DetectedDialect } from '../../table/table.ts';
import { ROUNDED } from '../cells/kinds.ts';
import type { ColumnBuilder, Cursor } from '../columns/builder.ts';
import type { Pass, PassResult, Reader } from '../columns/pass.ts';
import { enforceLimit } from '../limits.ts';
import { createExpressionError, createTruncationError } from '../occurrences.ts';
import { countLines, decodeExcerpt } from '../text/bytes.ts';
import { findArrays, joinTuples, selectDataArrays, type FoundArray } from './arrays.ts';
import { parseElement } from './elements.ts';
import type { CodeSyntax } from './syntax.ts';

const MAX_MATRIX_WIDTH = 50;
const OPERATION = /^\)*( *(?:\.?[*/^]|[-+] )[ \w.([]+)/;

/** Arrays in source text or in a printout. Each is a column, and so is each column of a matrix. */
export class ArrayReader implements Reader {
  readonly dialect: DetectedDialect = { format: 'array' };
  readonly unescape = unquoteString;
  readonly #syntax: CodeSyntax;

  constructor(syntax: CodeSyntax) {
    this.#syntax = syntax;
  }

  read(pass: Pass): PassResult {
    enforceLimit('codeBytes', pass.source.size - (pass.source.start?.offset ?? 0));
    let result: PassResult | undefined;
    pass.readChunks(({ bytes, end, base, isLast }) => {
      enforceLimit('codeBytes', end - 1);
      if (!isLast) return 0;
      const arrays = findArrays({ bytes, end, firstLine: pass.linesAbove + 1, syntax: this.#syntax });
      result = readArrays(pass, joinTuples(selectDataArrays(arrays), bytes), { bytes, base }, false);
      return end;
    });
    const errors = pass.builders.map(({ error }) => error);
    if (errors[0] !== undefined && !errors.includes(undefined)) throw deserializeError(errors[0]);
    return result!;
  }
}

/** Reads arrays that were already found in `bytes`. `isFlat` reads a matrix as one list. */
export function createFoundArraysReader(arrays: FoundArray[], bytes: Uint8Array, isFlat = false): Reader {
  return {
    dialect: { format: 'array' },
    unescape: unquoteString,
    read: (pass) => readArrays(pass, arrays, { bytes, base: 0 }, isFlat),
  };
}

function unquoteString(text: string): string {
  return text.replace(/^(["'])(.*)\1$/s, '$2');
}

function readArrays(pass: Pass, arrays: FoundArray[], chunk: Omit<Cursor, 'line'>, isFlat: boolean): PassResult {
  const { bytes } = chunk;
  // Variables of equal length, such as `x` and `y`, are the columns of one table.
  const getRowSet = memoize((rowCount: number) => ({ rowCount }), { capacity: Infinity });
  for (const array of arrays) {
    const firstColumn = pass.builders.length;
    const name = array.name ?? (arrays.length > 1 ? `array on line ${array.line}` : 'values');
    const rowCount = addElements(array, chunk, createCellLocator(array, name, pass, isFlat));
    const operation = OPERATION.exec(decodeExcerpt(bytes, array.end, array.end + 40))?.[1];
    const isRepeated = array.elements.length === 1 && /^ *\*/.test(operation ?? '');
    for (const column of pass.builders.slice(firstColumn)) {
      column.rowSet = getRowSet(rowCount);
      column.error = isRepeated
        ? createExpressionError(array.line, decodeExcerpt(bytes, array.start, array.end) + operation)
        : findArrayError(array, bytes);
      if (!operation) continue;
      const message = `Column ${quoteText(column.name)}: read the array as written, without the ${quoteText(operation)} after it.`;
      column.diagnostics.push(createDiagnostic('operation-ignored', message));
    }
  }
  return { columns: pass.builders, diagnostics: [], headerLine: (arrays.at(0)?.line ?? 1) - 1 };
}

type LocateCell = (elementIndex: number) => { column: ColumnBuilder; row: number };

/** Returns the row count. */
function addElements(
  { elements, line, start: arrayStart, hasOctals }: FoundArray,
  chunk: Omit<Cursor, 'line'>,
  locateCell: LocateCell,
): number {
  const { bytes } = chunk;
  const cursor = { ...chunk, line };
  let lineOffset = arrayStart;
  let rowCount = 0;
  for (let index = 0; index < elements.length; index++) {
    const { start, end } = elements.at(index);
    const { column, row } = locateCell(index);
    const value = parseElement(bytes, start, end, hasOctals);
    rowCount = row + 1;
    if (typeof value === 'number') {
      if (Math.abs(value) > Number.MAX_SAFE_INTEGER && !/[.e]/i.test(decodeExcerpt(bytes, start, end)))
        column.shapes[ROUNDED]++;
      column.addNumber(cursor, start, end, row, value);
    } else if (value === 'missing') column.addMissing(cursor, start, end, row);
    else {
      cursor.line += countLines(bytes, lineOffset, start);
      lineOffset = start;
      column.addInvalid(cursor, start, end, row);
    }
  }
  return rowCount;
}

/** An element's column follows from its key in records, or from its index in a matrix. */
function createCellLocator(
  { keys, width = 1, hasLabels }: FoundArray,
  name: string,
  pass: Pass,
  isFlat: boolean,
): LocateCell {
  if (keys && keys.at(-1)!.row > 0) {
    const getColumn = memoize((key: string) => pass.createColumn(key), { capacity: Infinity, getKey: (key) => key });
    return (index) => ({ column: getColumn(keys[index].name), row: keys[index].row });
  }
  const count = (isFlat && !hasLabels) || width > MAX_MATRIX_WIDTH ? 1 : width;
  const columns = Array.from({ length: count }, (_, index) =>
    pass.createColumn(count > 1 ? `${name}[][${index}]` : name),
  );
  return (index) => ({ column: columns[index % count], row: Math.floor(index / count) });
}

function findArrayError({ defect, isClosed, line, start }: FoundArray, bytes: Uint8Array): SerializedError | undefined {
  if (!isClosed && defect?.kind !== 'ellipsis')
    return createDataError(
      'unclosed-array',
      `The ${decodeExcerpt(bytes, start, start + 1)} on line ${line} is never closed, so the array may be truncated.`,
    );
  if (!defect) return undefined;
  const defectLine = line + countLines(bytes, start, defect.start);
  const text = decodeExcerpt(bytes, defect.start, defect.end);
  return defect.kind === 'ellipsis'
    ? createTruncationError(defectLine, /[…⋮⋯]/.exec(text)?.[0] ?? '...')
    : createExpressionError(defectLine, text);
}
