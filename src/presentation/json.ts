const GROUPS_PER_PIECE = 100;

/** A report as JSON, at full precision. JSON has no infinities, so they become "Infinity" and "-Infinity". */
export function toJson(report: unknown): string {
  const encodeInfinity = (_: string, value: unknown): unknown =>
    value === Infinity || value === -Infinity ? String(value) : value;
  // A replacer makes serialization several times slower, which shows on many groups.
  return JSON.stringify(report, containsInfinity(report) ? encodeInfinity : undefined, 2);
}

function containsInfinity(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return value === Infinity || value === -Infinity;
  if (Array.isArray(value)) return value.some(containsInfinity);
  // `Object.values` would copy each object.
  for (const key in value) if (containsInfinity(value[key as keyof object])) return true;
  return false;
}

/** `toJson` in pieces, so that the text of many groups is never in memory whole. `groups` may be any iterable. */
export function* iterateJson(report: object): Generator<string> {
  const { groups } = report as { groups?: Iterable<unknown> };
  if (!groups) {
    yield toJson(report);
    return;
  }
  // No string holds a line break, so only the report's own field can match.
  const [opening, closing] = ['\n  "groups": [', '\n  ]'];
  const [head, tail] = toJson({ ...report, groups: [] }).split(`${opening}]`);
  yield head + opening;
  let separator = '';
  for (const piece of splitIntoPieces(groups)) {
    const text = toJson({ groups: piece });
    yield separator + text.slice(`{${opening}`.length, text.lastIndexOf(closing));
    separator = ',';
  }
  yield (separator ? closing : ']') + tail;
}

function* splitIntoPieces<T>(items: Iterable<T>): Generator<T[]> {
  const piece: T[] = [];
  for (const item of items) if (piece.push(item) === GROUPS_PER_PIECE) yield piece.splice(0);
  if (piece.length > 0) yield piece;
}
