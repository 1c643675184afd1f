import { NUMBER } from '../cells/kinds.ts';
import { computeFraction, HALF } from '../fraction.ts';
import { isSpaceOrTab } from '../text/bytes.ts';
import { isLabelColumnName } from './labels.ts';
import type { TypedRow } from './row.ts';

const YEARS = { low: 1700, high: 2200 };
const RECENT_YEARS = { low: 1900, high: 2050 };
const COMMON_YEAR_STEPS = [1, 2, 5, 10];

/** A first row that holds numbers, with the rows below it. */
interface Candidate {
  readonly first: TypedRow;
  readonly below: TypedRow[];
  /** The cells of `first` that hold numbers. */
  readonly cells: number[];
  readonly hasEmptyCorner: boolean;
}

/** Whether a first row with numbers is a header all the same. */
export function hasNumericNames(first: TypedRow, below: TypedRow[], isAligned: boolean): boolean {
  if (below.length === 0) return false;
  const cells = first.kinds.flatMap((kind, cell) => (kind === NUMBER ? [cell] : []));
  const hasEmptyCorner = first.row.isEmpty(0) && below.every(({ row, hasNumber }) => !hasNumber || !row.isEmpty(0));
  const candidate = { first, below, cells, hasEmptyCorner };
  return arePositions(candidate, isAligned) || haveOwnUnits(candidate) || areYearsOrSteps(candidate);
}

function getNumbers({ row }: TypedRow, cells: number[]): number[] {
  return cells.map((cell) => row.getPlainNumber(cell));
}

/** pandas writes 0, 1, 2, with or without an index below the corner. */
function arePositions({ first, below, cells, hasEmptyCorner }: Candidate, isAligned: boolean): boolean {
  if (cells.length < first.count - 1 || getNumbers(first, cells).some((number, index) => number !== index))
    return false;
  const isIndented = isSpaceOrTab(first.row.bytes[0]) && below.every(({ count }) => count === first.count + 1);
  const isAboveFractions = !isAligned && cells.length > 2 && !getNumbers(below[0], cells).some(Number.isInteger);
  return hasEmptyCorner || isIndented || isAboveFractions;
}

/** Percentiles and periods, such as `50%` and `24h`, have units that the values below lack. */
function haveOwnUnits({ first, below, cells }: Candidate): boolean {
  const countUnits = ({ row }: TypedRow): number =>
    cells.filter((cell) => /\d ?[%a-z]+$/i.test(row.getText(cell))).length;
  return cells.length > 1 && countUnits(first) === cells.length && below.every((row) => countUnits(row) === 0);
}

/** After a corner such as `name`, rising integers are enough. With none, they must be years above other numbers. */
function areYearsOrSteps({ first, below, cells, hasEmptyCorner }: Candidate): boolean {
  const numbers = getNumbers(first, cells);
  const steps = [...new Set(numbers.slice(1).map((number, index) => number - numbers[index]))];
  const isRising = steps.every((step) => step > 0);
  const areYears = numbers.every(isYear) && (isRising || steps.every((step) => step < 0));
  const isAboveYears = (): boolean => computeFraction(below, (row) => getNumbers(row, cells).every(isYear)) >= HALF;
  if (isLabelColumnName(first.row.getText(0)) || hasEmptyCorner)
    return numbers.length > 1 ? areYears || (isRising && numbers.every(Number.isInteger)) : areYears && !isAboveYears();
  if (!areYears || steps.length === 0 || isAboveYears()) return false;
  const isEven = steps.length === 1 && COMMON_YEAR_STEPS.includes(Math.abs(steps[0]));
  const areRecent = numbers.every(isRecentYear);
  return numbers.length > 2 ? isEven || areRecent : Math.abs(steps[0]) === 1 || (isEven && areRecent && cells[0] > 0);
}

/** A round number such as 1950 is as likely an amount. */
function isRecentYear(year: number): boolean {
  return year >= RECENT_YEARS.low && year <= RECENT_YEARS.high && (year % 50 !== 0 || year === 2000);
}

export function isYear(number: number): boolean {
  return Number.isInteger(number) && number >= YEARS.low && number <= YEARS.high;
}
