import { closest, distance } from 'fastest-levenshtein';

/** A sentence, with a leading space, that offers the known word nearest to a mistyped one; or nothing. */
export function formatSuggestion(word: string, knownNames: readonly string[]): string {
  if (knownNames.length === 0) return '';
  const lowerCaseWord = word.toLowerCase();
  const lowerCaseNames = knownNames.map((name) => name.toLowerCase());
  const nearest = closest(lowerCaseWord, lowerCaseNames);
  const isClose =
    distance(lowerCaseWord, nearest) <= Math.max(Math.ceil(nearest.length / 3), 1) && lowerCaseWord.length > 1;
  const index = isClose
    ? lowerCaseNames.indexOf(nearest)
    : lowerCaseNames.findIndex((name) => lowerCaseWord.length > 2 && name.startsWith(lowerCaseWord));
  return index < 0 ? '' : ` Did you mean ${knownNames[index]}?`;
}
