import { classifyText } from './cell.ts';
import { MISSING, NUMBER } from './kinds.ts';

/** The markers that programs write for a missing string. `none` and `-` are ordinary categories. */
const MISSING_STRING = /^(?:|#?N\/A|n\/a|NA|NaN|nan|NaT|null|NULL|\(null\)|<NA>|\\N)$/;
const MAX_SAMPLE_SIZE = 200;

/** Which of a column's distinct texts state that there is no value. */
export function findMissingTexts(texts: readonly string[]): Set<string> {
  const sample = texts.slice(0, MAX_SAMPLE_SIZE).filter((text) => !MISSING_STRING.test(text));
  const isNumeric = 2 * sample.filter((text) => classifyText(text) === NUMBER).length > sample.length;
  const missingTexts = new Set(
    texts.filter(
      (text) => MISSING_STRING.test(text) || (isNumeric && !/\d/.test(text) && classifyText(text) === MISSING),
    ),
  );
  // Among country or region codes, NA is Namibia or North America.
  const isCodeList =
    sample.every((text) => /^[A-Z]{2,5}$/.test(text)) &&
    sample.some((text) => /^(?!NO|OK)..$|^APAC$|^EMEA$/.test(text));
  if (isCodeList) missingTexts.delete('NA');
  return missingTexts;
}
