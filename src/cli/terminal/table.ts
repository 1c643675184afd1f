import { clamp } from '../../numeric/interval.ts';
import { isNumberColumn, type Grid } from '../../presentation/page.ts';
import type { MeasureWidth } from './text.ts';

const GAP = '  ';
const NUMBER = /^([-−]?[\d,∞]+)([.e]\S*|%)?$/;

/** Pads a column's cells to one width: numbers so that their points line up, and words to the left. */
function alignColumn(title: string | undefined, cells: readonly string[], measure: MeasureWidth): string[] {
  const parts = cells.map((cell) => NUMBER.exec(cell));
  const isNumeric = isNumberColumn(cells);
  const [whole, fraction] = [1, 2].map((side) =>
    parts.reduce((maxLength, part) => Math.max(maxLength, part?.[side]?.length ?? 0), 0),
  );
  const body = cells.map((cell, row) => {
    const part = parts[row];
    return isNumeric && part ? cell.padEnd(part[1].length + fraction) : cell;
  });
  // A title ends where the integer parts do, and extends over the fractions only if it must.
  const overhang = (text: string): number => (isNumeric ? clamp(whole + fraction - measure(text), 0, fraction) : 0);
  const texts = title === undefined ? body : [title + ' '.repeat(overhang(title)), ...body];
  const width = texts.reduce((maxWidth, text) => Math.max(maxWidth, measure(text)), 0);
  return texts.map((text) => {
    const padding = ' '.repeat(width - measure(text));
    return isNumeric ? padding + text : text + padding;
  });
}

/** The lines of a table, in bands that fit the width. Each band repeats the first column. */
export function layOutGrid({ header, rows }: Grid, width: number, measure: MeasureWidth): string[][] {
  const [labels, ...columns] = (header ?? rows[0]).map((_, column) =>
    alignColumn(
      header?.[column],
      rows.map((row) => row[column]),
      measure,
    ),
  );
  const bands: string[][] = [];
  for (const column of columns) {
    const last = bands.at(-1);
    const fits = last && measure(last[0] + GAP + column[0]) <= width;
    const before = fits ? bands.pop()! : labels;
    bands.push(before.map((line, row) => line + GAP + column[row]));
  }
  return bands.map((band) => band.map((line) => line.trimEnd()));
}
