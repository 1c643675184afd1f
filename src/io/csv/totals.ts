import type { Diagnostic } from '../../common/diagnostic.ts';
import { memoize } from '../../common/memoize.ts';
import { cellResult, parseCell } from '../cells/cell.ts';
import { scanResult } from '../cells/decimal.ts';
import { NUMBER } from '../cells/kinds.ts';
import { convertUnit } from '../cells/units.ts';
import type { ColumnBuilder } from '../columns/builder.ts';
import { HALF } from '../fraction.ts';
import { Occurrences } from '../occurrences.ts';
import { COMMA } from '../text/bytes.ts';
import type { SummaryLabel } from './labels.ts';
import type { Row } from './row.ts';

/** A label that has been data this often is no longer tested, which keeps a column of such labels fast. */
const MAX_MISMATCH_COUNT = 3;
const MAX_UNMATCHED_ROW_COUNT = 1000;

/** A number in a candidate row. */
interface Amount {
  readonly column: ColumnBuilder;
  readonly value: number;
  /** Half of its last printed digit. */
  readonly rounding: number;
  readonly isInteger: boolean;
}

/** For each column, how many values it had at some row. */
type Marker = ReadonlyMap<ColumnBuilder, number>;

interface Candidate {
  readonly line: number;
  readonly label: SummaryLabel;
  readonly amounts: readonly Amount[];
  readonly marker: Marker;
}

const NO_LABEL: SummaryLabel = { text: '', isExact: false, isAverage: false };

/** Distinguishes rows of totals and averages from data by recomputing them. It needs every column's numbers. */
export class Totals {
  /** By cell index. Row names have no column. */
  columns: readonly (ColumnBuilder | undefined)[];
  readonly #excluded = new Occurrences();
  readonly #kept = new Occurrences();
  readonly #mismatchCounts = new Map<string, number>();
  /** Labeled rows that do not summarize the rows above, but may summarize those below. */
  readonly #unmatched: Candidate[] = [];
  readonly #getPrefixSums = memoize<[ColumnBuilder], number[]>(() => [0], {
    capacity: Infinity,
    getKey: (column) => column,
  });
  /** The starts of the current group of rows and of the previous one, which an average below a subtotal covers. */
  #groupStarts: Marker[] = [];
  /** Lines that an earlier pass found to summarize the rows below them. */
  readonly #leadingLines: Set<number>;

  constructor(columns: readonly (ColumnBuilder | undefined)[], leadingLines: Set<number>) {
    this.columns = columns;
    this.#leadingLines = leadingLines;
  }

  /** Whether a row with this label needs testing. If not, it is data. */
  isUndecided(row: Row, cell: number, label: SummaryLabel): boolean {
    const isData = (this.#mismatchCounts.get(label.text) ?? 0) >= MAX_MISMATCH_COUNT && !label.isExact;
    if (!isData && this.#unmatched.length < MAX_UNMATCHED_ROW_COUNT) return true;
    if (label.isExact) this.#kept.addCell(row, row.starts[cell], row.ends[cell]);
    return false;
  }

  /** Excludes a labeled row if it matches the rows above. */
  excludeIfMatching(row: Row, cell: number, label: SummaryLabel, isLast: boolean): boolean {
    if (this.#leadingLines.has(row.line)) return this.#exclude(row, cell);
    const mismatchCount = this.#mismatchCounts.get(label.text) ?? 0;
    // Beside other labels, "average" is more often a rating.
    const mayBeRating = label.isAverage && cell > 0 && !row.isEmpty(0);
    const amounts = this.#parseAmounts(row, cell);
    const isTrusted = label.isExact && mismatchCount === 0 && !mayBeRating;
    if (!(mismatchCount > 0 && mayBeRating) && this.#matchesAbove(amounts, label, isTrusted))
      return this.#exclude(row, cell);
    if (label.isExact || (isLast && mismatchCount === 0 && label.text.includes('total')))
      this.#kept.addCell(row, row.starts[cell], row.ends[cell]);
    this.#mismatchCounts.set(label.text, mismatchCount + 1);
    this.#unmatched.push({ line: row.line, label, amounts, marker: this.#createMarker() });
    return false;
  }

  /**
   * Excludes a summary that closes the table, even one that does not match, unless its label was data above.
   * A lone average that does not match must at least be possible as a weighted one.
   */
  excludeClosing(row: Row, cell: number, label: SummaryLabel | null, isSetApart: boolean): boolean {
    if (label && this.#mismatchCounts.has(label.text)) return false;
    if (label?.isAverage && !isSetApart) {
      const amounts = this.#parseAmounts(row, cell);
      if (amounts.length > 0 && !(amounts.length > 1 && amounts.every(isInRange))) return false;
    }
    return this.#exclude(row, cell);
  }

  /** Excludes a last row with no label that holds each column's sum, or a possible average beside the sums. */
  excludeUnlabeled(row: Row): boolean {
    const amounts = this.#parseAmounts(row, 0);
    const sums = amounts.filter((amount) => !isInRange(amount) || amount.column.count < 3);
    if (!this.#matchesAbove(sums.length > 0 ? sums : amounts, NO_LABEL, false)) return false;
    this.#excluded.addCell(row, row.start, row.end);
    return true;
  }

  /** Finds kept rows that summarize the group below them, or all other rows. Returns whether another pass is needed. */
  findLeadingSummaries(): boolean {
    const previousSize = this.#leadingLines.size;
    this.#unmatched.forEach(({ line, label, amounts, marker }, index) => {
      if (!label.isExact && !/^(?:all|overall|total)\b/.test(label.text)) return;
      const nextMarker = this.#unmatched.at(index + 1)?.marker;
      const matches = (amount: Amount): boolean => {
        const { column, value } = amount;
        const start = marker.get(column)! + 1;
        const end = nextMarker?.get(column) ?? column.count;
        const isMatch = (sum: number, count: number): boolean =>
          count >= 2 && isSummaryOf(amount, sum, count, label, false);
        return (
          isMatch(this.#sumValues(column, start, end), end - start) ||
          isMatch(this.#sumValues(column, 0, column.count) - value, column.count - 1)
        );
      };
      const matched = amounts.filter(matches);
      if (
        matched.some(({ value }) => value !== 0) &&
        matched.length >= amounts.length * (label.isAverage || !label.isExact ? 1 : HALF)
      )
        this.#leadingLines.add(line);
    });
    return this.#leadingLines.size > previousSize;
  }

  getDiagnostics(): Diagnostic[] {
    return [
      ...this.#excluded.toDiagnostics('summary-rows', 'Left out {row} of totals or averages'),
      ...this.#kept.toDiagnostics(
        'summary-label-kept',
        'Kept {row} as data, since the label does not match a summary of the other rows',
      ),
    ];
  }

  #exclude(row: Row, cell: number): true {
    this.#excluded.addCell(row, row.starts[cell], row.ends[cell]);
    return true;
  }

  #parseAmounts(row: Row, labelCell: number): Amount[] {
    // Numbers to the left of the label are keys, such as an id or a year, unless there are no others.
    const firstCell = row.texts.slice(labelCell + 1).some((text) => /\d/.test(text)) ? labelCell : 0;
    return this.columns.flatMap((column, cell) => {
      if (!column || cell < firstCell || cell >= row.count) return [];
      if (parseCell(row.bytes, row.starts[cell], row.ends[cell], column.decimalSeparator) !== NUMBER) return [];
      const [unit, columnUnit] = [cellResult.unit, column.units.unit];
      const scale = unit && columnUnit ? convertUnit(1, unit, columnUnit) : 1;
      const value = scanResult.value * scale;
      const decimalCount =
        (column.decimalSeparator === COMMA ? /,(\d+)/ : /\.(\d+)/).exec(row.getText(cell))?.[1].length ?? 0;
      return [{ column, value, rounding: 0.5 * scale * 10 ** -decimalCount, isInteger: decimalCount === 0 }];
    });
  }

  /** A label that is not trusted, such as `Total Energy`, must match in every column and cover several rows. */
  #matchesAbove(amounts: readonly Amount[], label: SummaryLabel, isTrusted: boolean): boolean {
    const minRowCount = isTrusted || this.#excluded.count > 0 ? 1 : 2;
    const matchCount = amounts.filter((amount) => {
      const { column } = amount;
      const groupStart =
        this.#groupStarts.map((marker) => marker.get(column)!).find((start) => start < column.count) ?? 0;
      return [0, groupStart].some((start) => {
        const count = column.count - start;
        return (
          count >= minRowCount &&
          isSummaryOf(amount, this.#sumValues(column, start, column.count), count, label, isTrusted)
        );
      });
    }).length;
    if (matchCount === 0 || matchCount < amounts.length * (isTrusted ? HALF : 1)) return false;
    const [marker, current] = [this.#createMarker(), this.#groupStarts.at(0)];
    if (!current || marker.entries().some(([column, count]) => count !== current.get(column)))
      this.#groupStarts = [marker, ...this.#groupStarts.slice(0, 1)];
    return true;
  }

  #createMarker(): Marker {
    return new Map(this.columns.flatMap((column) => (column ? [[column, column.count]] : [])));
  }

  #sumValues(column: ColumnBuilder, start: number, end: number): number {
    const sums = this.#getPrefixSums(column);
    while (sums.length <= Math.max(start, end)) sums.push(sums[sums.length - 1] + column.values[sums.length - 1]);
    return sums[end] - sums[start];
  }
}

function isInRange({ column: { range }, value }: Amount): boolean {
  return range.low <= value && value <= range.high;
}

function isSummaryOf(
  { value, rounding, isInteger }: Amount,
  sum: number,
  count: number,
  { isAverage }: SummaryLabel,
  isTrusted: boolean,
): boolean {
  // An integer sum is exact. The terms of another may each have been rounded after it was computed.
  const factor = isInteger ? Number(isAverage && isTrusted) : isTrusted && !isAverage ? Math.sqrt(count) + 1 : 1;
  return Math.abs(sum / (isAverage ? count : 1) - value) <= factor * rounding + 1e-9 * Math.abs(value);
}
