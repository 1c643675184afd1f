import { createDiagnostic, createNotes, type Diagnostic, type Notes } from '../common/diagnostic.ts';
import { formatQuantity, quoteText } from '../common/messages.ts';
import { Refusal } from '../common/refusal.ts';
import type { Loss } from '../core/loss.ts';
import type { Risk } from '../core/risk.ts';
import { MAX_MINIMIZER_COUNT } from '../core/solvers/minimum.ts';
import { getMidpoint } from '../numeric/interval.ts';
import { isNearlyEqual, PROBABILITY_TOLERANCE } from '../numeric/rounding.ts';
import { compareCodePoints, countTexts, findRows, getAlignedValues, pairColumns } from '../table/column.ts';
import { MISSING_CODE, type Column } from '../table/table.ts';
import type { Dataset } from './dataset.ts';

/** A row whose loss is among the largest. */
export interface TopRow {
  /** Zero-based, in the whole table. */
  readonly row: number;
  /** One-based. Absent where the source has no lines. */
  readonly line?: number;
  readonly value: number;
  readonly loss: number;
  /** Its weighted loss as a fraction of the risk; null where the risk is no sum of non-negative terms. */
  readonly fraction: number | null;
}

export interface ModeResult extends Notes {
  /** The most frequent texts, ascending: at most 100 of `minimizerCount`. */
  readonly modes: readonly string[];
  readonly minimizerCount: number;
  /** The fraction of cells that differ from a mode. */
  readonly risk: number;
  readonly count: number;
  readonly guarantee: 'exact';
}

/** The dataset's diagnostics, and what the loss assumed. */
export function collectDiagnostics(dataset: Dataset, { parameters, usesData }: Loss): Diagnostic[] {
  if (!usesData)
    return dataset.population
      ? [createDiagnostic('data-unused', 'The formula has no y, so it is a function R(h) and the data play no part.')]
      : [];
  const source = dataset.sample ? 'the data' : 'the distribution';
  const assumptions = parameters
    .filter(({ origin }) => origin !== 'given')
    .map(({ name, value, origin }) =>
      createDiagnostic(
        'parameter-assumed',
        `${name} = ${value} ${origin === 'data' ? `comes from the spread of ${source}` : 'is the default'}.`,
        { name, value },
      ),
    );
  return [...dataset.diagnostics, ...assumptions];
}

/** The rows with the largest weighted loss at `h`, in descending order. Of equal losses, the farther value is first. */
export function findTopRows(dataset: Dataset, risk: Risk, h: number, maxCount: number): TopRow[] {
  const { column, weights: weightColumn, sourceRows } = dataset;
  if (!column) return [];
  const paired = weightColumn && pairColumns(column, weightColumn);
  const { values } = paired ?? column.getNumbers();
  const top: { index: number; term: number; distance: number }[] = [];
  let [total, totalWeight, minTerm] = [0, 0, 0];
  for (let index = 0; index < values.length; index++) {
    const weight = paired ? paired.weights[index] : 1;
    if (weight === 0) continue;
    const term = weight * risk.loss.value(h, values[index]);
    const distance = Math.abs(values[index] - h);
    total += term;
    totalWeight += weight;
    if (term < minTerm) minTerm = term;
    let rank = top.length;
    while (
      rank > 0 &&
      (term > top[rank - 1].term || (term === top[rank - 1].term && distance > top[rank - 1].distance))
    )
      rank--;
    if (rank < maxCount) top.splice(rank, 0, { index, term, distance });
    if (top.length > maxCount) top.pop();
  }
  const isSumOfTerms = minTerm >= 0 && total > 0 && Math.abs(total / totalWeight / risk.evaluate(h) - 1) < 1e-6;
  const rows = column.getNumbers().getRows();
  return top.map(({ index, term }) => {
    const row = rows[paired ? paired.indexes[index] : index];
    return {
      row: sourceRows?.[row] ?? row,
      value: values[index],
      loss: risk.loss.value(h, values[index]),
      fraction: isSumOfTerms ? term / total : null,
    };
  });
}

/** Adds line numbers to the `top` rows of all results at once, since a streamed file takes a pass. `column` is unfiltered. */
export function addLineNumbers<T extends object>(results: readonly T[], column: Column): T[] {
  const getTopRows = (result: T): readonly TopRow[] | undefined => (result as { top?: readonly TopRow[] }).top;
  const rows = results.flatMap((result) => getTopRows(result)?.map(({ row }) => row) ?? []).sort((a, b) => a - b);
  const ranges = rows.length > 0 ? column.locateRows?.(rows) : undefined;
  if (ranges?.length !== rows.length) return [...results];
  const lines = new Map(rows.map((row, index) => [row, ranges[index].start.line + 1]));
  return results.map((result) => ({
    ...result,
    top: getTopRows(result)?.map((topRow) => ({ ...topRow, line: lines.get(topRow.row) })),
  }));
}

/** The minimizer of zero-one loss on a text column. */
export function findModes(column: Column, weights: Column | undefined, diagnostics: readonly Diagnostic[]): ModeResult {
  const alignedWeights = weights && getAlignedValues(weights);
  const negativeWeight = alignedWeights?.find((weight) => weight < 0);
  if (negativeWeight !== undefined)
    throw new Refusal('data', 'invalid-weight', `Weights must not be negative; got ${negativeWeight}.`);
  const { counts, total } = countTexts(column, alignedWeights);
  if (counts.length === 0)
    throw new Refusal('data', 'no-rows', `Column ${quoteText(column.name)} has no text in these rows.`);
  const modes = counts
    .filter(({ count }) => isNearlyEqual(count, counts[0].count, PROBABILITY_TOLERANCE))
    .map(({ text }) => text);
  const { codes } = column.getText();
  const count = findRows(
    codes.length,
    (row) => codes[row] !== MISSING_CODE && !Number.isNaN(alignedWeights?.[row]),
  ).length;
  const missingCount = codes.length - count;
  const message = `Column ${quoteText(column.name)}: left out ${formatQuantity(missingCount, 'row')} with a missing ${weights ? 'cell or weight' : 'cell'}.`;
  return {
    modes: modes.sort(compareCodePoints).slice(0, MAX_MINIMIZER_COUNT),
    minimizerCount: modes.length,
    risk: (total - counts[0].count) / total,
    count,
    guarantee: 'exact',
    ...createNotes([
      ...diagnostics,
      ...(missingCount > 0 ? [createDiagnostic('missing-values', message, { count: missingCount })] : []),
    ]),
  };
}

/** The `probability` quantile if the skipped cells were larger than every number, or `Infinity` if it is one of them. */
export function computeQuantileWithSkipped(
  { sample, column, weights }: Dataset,
  probability: number,
): number | undefined {
  const skippedCount = column?.getNumbers().skipped ?? 0;
  if (!sample || weights || skippedCount === 0) return undefined;
  const adjusted = (probability * (sample.count + skippedCount)) / sample.count;
  return adjusted > 1 + PROBABILITY_TOLERANCE ? Infinity : getMidpoint(sample.getQuantile(Math.min(adjusted, 1)));
}
