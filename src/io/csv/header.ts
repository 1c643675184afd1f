// The header stage: divides the rows of one block into titles, header rows and data.
import { NUMBER, TEXT, type CellKind } from '../cells/kinds.ts';
import { computeFraction, SOME } from '../fraction.ts';
import { HASH, isSpaceOrTab } from '../text/bytes.ts';
import { isFailureText, isLabelColumnName, isUnitLike, isValueColumnName, MAX_HEADER_ROW_COUNT } from './labels.ts';
import { hasNumericNames } from './numeric-names.ts';
import type { TypedRow } from './row.ts';
import { findNumericColumns, getModalWidth } from './sample.ts';

/** Together less than one cell, so they only break ties between candidate headers. */
const TITLE_PENALTY = 0.5;
const OVERFLOW_PENALTY = 0.25;

const TITLE_LIKE =
  /\b(?:report|export|summary|title|bericht|rapport|informe|generated|created|jan(?:uary?|vier)|feb(?:ruary?)|march|märz|april|jun[ei]|jul[yi]|august|septemb(?:er|re)|o[ck]tob(?:er|re)|novemb(?:er|re)|de[cz]emb(?:er|re))\b|\d{4}-\d\d-\d\d|\d[./]\d\d?[./]\d{4}|:(?:$|[,;\t])|^<.*>$/i;

export interface Sections {
  readonly titles: TypedRow[];
  readonly header?: TypedRow;
  readonly units?: TypedRow;
  /** The header rows below the names, `units` included. */
  readonly subheaders: TypedRow[];
  readonly data: TypedRow[];
}

interface BodyShape {
  readonly width: number;
  readonly numeric: boolean[];
}

export function divideBlock(rows: TypedRow[], isAligned: boolean, headerOverride: boolean | undefined): Sections {
  const numericRows = rows.filter(({ hasNumber }) => hasNumber);
  const wideRows = numericRows.filter(({ count }) => count > 1);
  const width = getModalWidth([wideRows, numericRows, rows].find(({ length }) => length > 0) ?? []);
  const fullRows = numericRows.filter(({ count }) => count === width);
  const body = { width, numeric: findNumericColumns(fullRows.length > 1 ? fullRows.slice(1) : fullRows, width) };
  const settingCount = countSettings(rows, body, isAligned);
  const detectedIndex =
    findHeader(rows, 0, body, isAligned) ??
    (settingCount > 0 ? findHeader(rows, settingCount, body, isAligned) : undefined);
  const isData = (row: TypedRow, index: number): boolean =>
    index >= settingCount && (row.hasNumber || (row.count === width && (row.filledCount > 1 || !row.hasText)));
  const dataIndex = Math.max(0, rows.findIndex(isData));
  const index = headerOverride ? (detectedIndex ?? (numericRows.length > 0 ? dataIndex : 0)) : detectedIndex;
  if (index === undefined || headerOverride === false)
    return { titles: rows.slice(0, index ?? dataIndex), subheaders: [], data: rows.slice(index ?? dataIndex) };

  const header = rows[index];
  const below = rows.slice(index + 1, Math.min(rows.length - 1, index + MAX_HEADER_ROW_COUNT));
  const wordRows = below.slice(0, [...below.map(({ hasNumber }) => hasNumber), true].indexOf(true));
  const units = wordRows.find((row) => isUnitsRow(row, header, body.numeric));
  // pandas writes the name of the index on a row of its own below a header of several levels.
  const isIndexName = (row: TypedRow, rowIndex: number): boolean =>
    rowIndex > 0 && width > 2 && row.row.filledWidth === 1;
  const lastIndex = body.numeric.includes(true)
    ? wordRows.findLastIndex(
        (row, rowIndex) =>
          row === units ||
          (units !== undefined && isUnitsRow(row, header, body.numeric)) ||
          isIndexName(row, rowIndex) ||
          isDescriptionRow(row, header, body.numeric),
      )
    : -1;
  const subheaders = wordRows.slice(0, lastIndex + 1);
  return { titles: rows.slice(0, index), header, units, subheaders, data: rows.slice(index + 1 + subheaders.length) };
}

/** The number of leading rows that are titles or named values, and that a row of the table would not resemble. */
function countSettings(rows: TypedRow[], { width, numeric }: BodyShape, isAligned: boolean): number {
  // Above a wide matrix, a much shorter row holds its dimensions or its site.
  const isMatrix =
    width > 4 && !numeric.includes(false) && rows.filter((row) => row.count === width).length >= MAX_HEADER_ROW_COUNT;
  const isSetting = ({ kinds, count, row }: TypedRow): boolean =>
    (isMatrix && 2 * count < width) ||
    (kinds[0] === TEXT && (count !== width || (numeric[0] && row.filledWidth < width)));
  const count = rows.findIndex((row) => !isSetting(row));
  // Among aligned columns, a label of several words also changes a row's width.
  const isDistinct =
    count > 0 && (!isAligned || numeric[0] || rows[count].above.hasGap === true || !rows[count].hasNumber);
  return isDistinct &&
    (numeric[0] || rows.slice(0, count).every((row) => !row.hasNumber || Math.abs(row.count - width) > 1 || isAligned))
    ? count
    : 0;
}

function findHeader(rows: TypedRow[], start: number, body: BodyShape, isAligned: boolean): number | undefined {
  if (!body.numeric.includes(true)) return rows.length > 0 && !rows[0].hasNumber && rows[0].hasText ? 0 : undefined;
  const firstIndex = rows.findIndex(
    (row, index) => index >= start && getNumericColumnKinds(row, body).includes(NUMBER),
  );
  if (firstIndex < 0) return undefined;
  const [first, ...below] = rows.slice(firstIndex);
  const candidates = rows
    .slice(start, firstIndex)
    .filter((row) => hasHeaderWidth(row, [first, ...below], body, isAligned));
  const isFull = (row: TypedRow): boolean =>
    row.filledCount + Number(row.row.isEmpty(0)) >= body.width - Number(isAligned);
  if (!(candidates.some(isFull) && !first.above.hasGap) && hasNumericNames(first, below, isAligned)) return firstIndex;
  if (candidates.length === 0) return isRuledOff(below) || hasSomeNames(first, below, body) ? firstIndex : undefined;
  const scores = candidates.map((row, index) => scoreHeader(row, candidates.at(index + 1), body));
  return rows.indexOf(candidates[scores.indexOf(Math.max(...scores))]);
}

/** Titles and group names have fewer filled cells than a header. `alternative` is the next candidate below. */
function scoreHeader(candidate: TypedRow, alternative: TypedRow | undefined, { width, numeric }: BodyShape): number {
  const { row, count, filledCount } = candidate;
  const isTitle =
    alternative !== undefined &&
    (alternative.above.hasGap ||
      (width === 1 && / \w+$|:$/.test(row.excerpt)) ||
      (!isUnitsRow(alternative, candidate, numeric) &&
        !isDescriptionRow(alternative, candidate, numeric) &&
        !alternative.getTexts().some(isFailureText) &&
        ((width <= 3 && TITLE_LIKE.test(row.excerpt)) ||
          (alternative.getTexts().some(isValueColumnName) && !candidate.getTexts().some(isValueColumnName)) ||
          new Set(candidate.getTexts()).size < new Set(alternative.getTexts()).size ||
          (isLabelColumnName(alternative.row.getText(0)) && !isLabelColumnName(row.getText(0))))));
  const penalty = (isTitle || row.bytes[0] === HASH ? TITLE_PENALTY : 0) + (count > width ? OVERFLOW_PENALTY : 0);
  return Math.min(filledCount + Number(row.isEmpty(0)), width) - penalty;
}

function getNumericColumnKinds({ kinds }: TypedRow, { numeric }: BodyShape): CellKind[] {
  return kinds.filter((_, cell) => numeric[cell]);
}

/** A rule under the first row alone, as in Markdown. */
function isRuledOff([second, third]: TypedRow[]): boolean {
  return second?.above.rule !== undefined && !third?.above.rule;
}

function hasHeaderWidth(row: TypedRow, data: TypedRow[], body: BodyShape, isAligned: boolean): boolean {
  const { count, filledCount } = row;
  if (count === body.width) return getNumericColumnKinds(row, body).includes(TEXT) && (filledCount > 1 || count <= 2);
  if (count === 1) return body.width === 2 && (row.row.isQuoted(0) || (isAligned && isSpaceOrTab(row.row.bytes[0])));
  if (count === body.width - 1) return true;
  if (filledCount <= 1) return false;
  if (isAligned) return data.some((other) => other.count === count);
  return count > body.width || computeFraction(data, (other) => other.count <= count && other.hasNumber) >= SOME;
}

/** A row such as `dose,10,20` or `name,mean,50,99`, whose words stand above nothing but numbers. */
function hasSomeNames(row: TypedRow, below: TypedRow[], body: BodyShape): boolean {
  const isName = (kind: CellKind, cell: number): boolean =>
    kind === TEXT &&
    body.numeric[cell] &&
    !isFailureText(row.row.getText(cell)) &&
    below.every(({ kinds, hasNumber }) => !hasNumber || kinds[cell] !== TEXT);
  const nameCount = row.kinds.filter(isName).length;
  const isMostlyNames = isName(row.kinds[0], 0) || 2 * nameCount >= getNumericColumnKinds(row, body).length;
  return below.length > 0 && Math.abs(row.count - body.width) <= 1 && nameCount > 0 && isMostlyNames;
}

/** Whether a row below the header gives the units or types of the `numeric` columns. */
function isUnitsRow(row: TypedRow, header: TypedRow, numeric: boolean[]): boolean {
  if (row.hasNumber || row.row.excerpt === header.row.excerpt) return false;
  const texts = row.getTexts();
  const cells = texts.filter((_, cell) => row.kinds[cell] === TEXT && numeric[cell]);
  if (cells.length === 0)
    return texts.includes('-') && texts.every((text) => text === '' || text === '-') && row.row.isEmpty(0);
  if (cells.some(isFailureText)) return false;
  const hasLabel = row.kinds.some((kind, cell) => kind === TEXT && !numeric[cell] && !/^units?$/i.test(texts[cell]));
  return (
    cells.some(isUnitLike) ||
    (!hasLabel && !/^\W/.test(header.row.getText(0)) && cells.length > 1 && new Set(cells).size === cells.length)
  );
}

/** Whether a row below the header repeats some of its names, as a survey's questions do, or holds tags or JSON. */
function isDescriptionRow(row: TypedRow, header: TypedRow, numeric: boolean[]): boolean {
  const texts = row.getTexts();
  const normalize = (text = ''): string => text.replace(/[\W_]/g, '').toLowerCase();
  const repeatsName = texts.some(
    (text, cell) => normalize(text) !== '' && normalize(text) === normalize(header.getTexts()[cell]),
  );
  const descriptions = texts.filter((_, cell) => numeric[cell]);
  const isDescribed =
    descriptions.length > 1 &&
    new Set(descriptions).size === descriptions.length &&
    descriptions.every((text) => /\p{L} \S|^[{#]/u.test(text));
  return (
    row.row.excerpt !== header.row.excerpt &&
    (repeatsName || isDescribed || texts.every((text) => text.startsWith('{')))
  );
}
