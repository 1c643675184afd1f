import { createDiagnostic } from '../../common/diagnostic.ts';
import { memoize } from '../../common/memoize.ts';
import { formatCount, formatQuantity, quoteText } from '../../common/messages.ts';
import { createDataError, type SerializedError } from '../../common/refusal.ts';
import { formatExamples } from '../../table/column.ts';
import type { NumberCells } from '../../table/table.ts';
import { AMBIGUOUS, FRACTIONAL, ROUNDED } from '../cells/kinds.ts';
import type { ReadSettings } from '../options.ts';
import { COMMA } from '../text/bytes.ts';
import type { ColumnBuilder } from './builder.ts';
import { countShape } from './decimal-separator.ts';
import { findMissingCodes } from './missing-codes.ts';
import { findHeaderUnit } from './unit-converter.ts';

export interface NumberContext {
  readonly settings: ReadSettings;
  readonly fieldSeparator?: string;
  readonly isDecimalAmbiguous: boolean;
}

/** Judges a whole column once its cells are collected. */
export function finishNumberCells(builder: ColumnBuilder, context: NumberContext): NumberCells {
  const { name, skippedRows, skippedExamples } = builder;
  const units = builder.units.validate(builder.values.subarray(0, builder.count));
  const { values, getRows, messages } = applyValueCodes(builder, context.settings);
  const isMostlyNumeric = builder.count > 0 && builder.count >= 3 * builder.invalidCount;
  const diagnostics = Object.entries({ ...messages, ...describeNotation(builder) }).flatMap(([code, message]) =>
    message ? [createDiagnostic(code, `Column ${quoteText(name)}: ${message}.`, { column: name })] : [],
  );
  return {
    values,
    getRows,
    missing: builder.rowSet.rowCount - values.length - skippedRows.count,
    skipped: skippedRows.count,
    getSkippedRows: memoize(() => skippedRows.toArray()),
    skippedExamples,
    unit: builder.units.unit?.symbol ?? builder.declaredUnit ?? findHeaderUnit(name)?.symbol,
    error:
      builder.error ??
      (isMostlyNumeric ? (units.error ?? findAmbiguity(builder, context)) : createNotNumericError(builder)),
    diagnostics: [...builder.diagnostics, ...units.diagnostics, ...diagnostics],
  };
}

/** Applies the codes that are written as numbers: those given in the options, and conventional ones. */
function applyValueCodes(
  builder: ColumnBuilder,
  { replacements, detectsMissingCodes }: ReadSettings,
): Pick<NumberCells, 'values' | 'getRows'> & { messages: Record<string, string | false> } {
  const values = builder.values.subarray(0, builder.count);
  const getRows = memoize(() => builder.numberRows.toArray());
  const given = [...replacements].filter(([text]) => text.trim() !== '' && Number.isFinite(Number(text)));
  const codes = new Map(given.map(([text, value]) => [Number(text), value]));
  const detected = (detectsMissingCodes ? findMissingCodes(values, builder.range) : []).filter(
    (code) => !codes.has(code),
  );
  for (const code of detected) codes.set(code, NaN);
  const replacedCount =
    builder.replacedCount +
    (given.length > 0 ? values.filter((value) => !Number.isNaN(codes.get(value) ?? NaN)).length : 0);
  const messages = {
    'missing-code':
      detected.length > 0 &&
      `took ${detected.join(' and ')} for a missing-value code, as it lies far outside the other values. Set missing to "none" to keep it`,
    'replaced-cells': replacedCount > 0 && `replaced ${formatQuantity(replacedCount, 'cell')} as requested`,
  };
  if (codes.size === 0) return { values, getRows, messages };
  const decoded = values.map((value) => codes.get(value) ?? value);
  const isKept = (_: number, index: number): boolean => !Number.isNaN(decoded[index]);
  return { values: decoded.filter(isKept), getRows: memoize(() => getRows().filter(isKept)), messages };
}

function createNotNumericError({ name, count, invalidCount, skippedExamples }: ColumnBuilder): SerializedError {
  const column = `Column ${quoteText(name)}`;
  if (invalidCount === 0) return createDataError('no-numbers', `${column} has no numbers.`);
  const examples = formatExamples(skippedExamples, invalidCount);
  if (count === 0)
    return createDataError('not-numeric', `${column} is not numeric: it holds text, such as ${examples}.`);
  const fraction = `${formatCount(count)} of its ${formatCount(count + invalidCount)} filled cells`;
  return createDataError(
    'too-few-numbers',
    `${column} is not numeric: numbers are in only ${fraction}, and three quarters are needed. Not numbers: ${examples}. Declare them with the missing or replace option.`,
  );
}

function findAmbiguity(builder: ColumnBuilder, context: NumberContext): SerializedError | undefined {
  const column = `Column ${quoteText(builder.name)}`;
  if (context.fieldSeparator === ' ' && builder.annotationCounts.parentheses === builder.count) {
    const message = `${column} has every number in parentheses, which may mark a negative value or annotate the number before it.`;
    return createDataError('ambiguous-sign', message);
  }
  if (!context.isDecimalAmbiguous) return undefined;
  const symbol = countShape(builder, COMMA, AMBIGUOUS) > 0 ? 'comma' : 'point';
  return createDataError(
    'ambiguous-decimal',
    `${column} is ambiguous: the ${symbol} in ${String(builder.ambiguousCells)} may separate thousands or decimals. Choose the decimal separator: point or comma.`,
  );
}

/** What was assumed about the notation, by diagnostic code. */
function describeNotation(builder: ColumnBuilder): Record<string, string | false> {
  const { shapes, otherShapes, annotationCounts: counts } = builder;
  const isComma = builder.decimalSeparator === COMMA;
  return {
    'decimal-comma': isComma && shapes[AMBIGUOUS] + shapes[FRACTIONAL] > 0 && 'read the comma as the decimal separator',
    'thousands-separator':
      otherShapes[AMBIGUOUS] > 0 &&
      shapes[FRACTIONAL] === 0 &&
      `read the ${isComma ? 'point' : 'comma'} as a thousands separator`,
    'margin-ignored':
      counts.margin > 0 && `left out the margin after ± or in parentheses in ${formatQuantity(counts.margin, 'cell')}`,
    'flag-ignored': counts.flag > 0 && `ignored the flag after the number in ${formatQuantity(counts.flag, 'cell')}`,
    'debit-negative': counts.debit > 0 && 'read a debit (DR) as negative and a credit (CR) as positive',
    'rounded-integers':
      shapes[ROUNDED] > 0 && `rounded ${formatQuantity(shapes[ROUNDED], 'integer')} past 2^53 to about 16 digits`,
  };
}
