import type { FoundArray } from './code/arrays.ts';
import { computeArrayDigitFraction, findEvidentArrays } from './code/detect.ts';
import { ArrayReader } from './code/reader.ts';
import type { Reader } from './columns/pass.ts';
import { detectLayout } from './csv/detect-dialect.ts';
import { computeConsistency, type Layout } from './csv/layout.ts';
import { TableReader } from './csv/reader.ts';
import { HALF, MOST, NEARLY_ALL, SOME } from './fraction.ts';
import { detectJsonReader } from './json/detect.ts';
import { areLabeledLists } from './list/detect.ts';
import { endInNumbers, isSeries, isWrappedVector, LastValueReader, refuseTruncatedPrintout } from './list/printout.ts';
import { ListReader } from './list/reader.ts';
import { detectLogFields, type LogEvidence } from './log/detect.ts';
import { detectLineFormatReader } from './log/line-formats.ts';
import { LogReader } from './log/reader.ts';
import type { ReadSettings } from './options.ts';
import { countLines } from './text/bytes.ts';
import { getContentLines, type InputPrefix } from './text/input-prefix.ts';

/** Fewer lines with both fields and arrays are more likely assignments than a log. */
const MIN_LOG_LINE_COUNT = 10;
/** Fewer rows beside an array are more likely the code around it than a table. */
const MIN_TABLE_ROW_COUNT = 3;

/** Detects the format from the start of a text. */
export function selectReader(prefix: InputPrefix, size: number, settings: ReadSettings): Reader {
  const hasSeparator = prefix.separator !== undefined;
  const jsonReader = hasSeparator || isWrappedVector(prefix) ? undefined : detectJsonReader(prefix, size);
  if (jsonReader) return jsonReader;
  refuseTruncatedPrintout(prefix);
  if (hasSeparator) return createTableOrListReader(detectLayout(prefix, settings), prefix, settings);
  if (isWrappedVector(prefix)) return new ListReader(prefix, settings);
  if (isSeries(prefix)) return new LastValueReader(true);
  return detectLineFormatReader(prefix) ?? selectByEvidence(prefix, settings);
}

/** Arrays, fields and a table may each occur inside another, so the strongest evidence wins. */
function selectByEvidence(prefix: InputPrefix, settings: ReadSettings): Reader {
  const lines = getContentLines(prefix);
  const arrays = findEvidentArrays(prefix, settings.syntax, lines.length === 1);
  const hasArrays = arrays.length > 0;
  if (hasArrays && settings.hint === 'code') return new ArrayReader(settings.syntax);
  if (!hasArrays && areLabeledLists(lines)) return new ListReader(prefix, settings);

  const isMostlyArrays = hasArrays && computeArrayDigitFraction(arrays, prefix) >= HALF;
  const fields = detectLogFields(lines);
  if (isEvidentLog(fields, isMostlyArrays, lines.length)) return new LogReader(fields);

  const layout = detectLayout(prefix, settings);
  const table = layout?.numeric.includes(true) && computeConsistency(layout) >= MOST ? layout : undefined;
  const hasHeader = table?.header !== undefined && !/[[({]\s*$|=|<-/.test(table.header.row.excerpt);
  const isDelimited = hasHeader && table.dialect.separator !== ' ';
  // Text that parses as a table is never reported as an invalid array.
  const areArraysValid = arrays.some(({ defect, isClosed }) => isClosed && !defect);
  if (hasHeader && table.width > 1 && hasArrays && !areArraysValid) return new TableReader(table);
  if (isMostlyArrays && !(isDelimited && mayBeCells(arrays, prefix))) return new ArrayReader(settings.syntax);
  if (isDelimited) return new TableReader(table);
  if (outweighsTable(fields, table, hasArrays)) return new LogReader(fields);
  if (hasArrays && (table?.data.length ?? 0) < MIN_TABLE_ROW_COUNT && !(hasHeader && table.width > 2))
    return new ArrayReader(settings.syntax);
  const isRegular = table && computeConsistency(table) === 1 && !table.titles.some(({ hasNumber }) => hasNumber);
  const mayBeTable =
    isRegular || settings.hint === 'table' || layout?.header || /[;|\t]/.test(layout?.dialect.separator ?? '');
  if (!mayBeTable && endInNumbers(lines)) return new LastValueReader(false);
  return createTableOrListReader(layout, prefix, settings);
}

function createTableOrListReader(layout: Layout | undefined, prefix: InputPrefix, settings: ReadSettings): Reader {
  return layout ? new TableReader(layout) : new ListReader(prefix, settings);
}

/** Fields from the first line on leave no room for a header. */
function isEvidentLog({ startsWithField, fraction }: LogEvidence, isMostlyArrays: boolean, lineCount: number): boolean {
  return (
    startsWithField && (isMostlyArrays ? lineCount >= MIN_LOG_LINE_COUNT && fraction > NEARLY_ALL : fraction > HALF)
  );
}

function mayBeCells(arrays: FoundArray[], { bytes }: InputPrefix): boolean {
  return arrays.length > 1 && arrays.every(({ start, end }) => countLines(bytes, start, end) === 0);
}

/** The better the other readings are, the more lines must have fields. */
function outweighsTable({ fraction }: LogEvidence, table: Layout | undefined, hasArrays: boolean): boolean {
  if (hasArrays || (table && table.dialect.separator !== ' ')) return fraction >= HALF;
  if (table?.header) return fraction > SOME;
  return (
    fraction >
    (table && table.data.length >= MIN_LOG_LINE_COUNT && !table.data.some(({ hasText }) => hasText) ? SOME : 0)
  );
}
