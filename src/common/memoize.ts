export interface MemoizeOptions<Arguments> {
  /** How many results are kept; the least recently used is evicted first. The default is 1. */
  readonly capacity?: number;
  /** Keys are compared by identity. The default is the arguments as JSON. */
  readonly getKey?: (...parameters: Arguments & unknown[]) => unknown;
}

/** Caches the results of `compute` for as long as the returned function lives. Exceptions are not cached. */
export function memoize<Arguments extends unknown[], Value>(
  compute: (...parameters: Arguments) => Value,
  { capacity = 1, getKey = serializeArguments }: MemoizeOptions<Arguments> = {},
): (...parameters: Arguments) => Value {
  let cache: Map<unknown, Value> | undefined;
  let lazyValue: { value: Value } | undefined;
  return (...parameters) => {
    // Each group of a table has several lazy values, and a map for each would dominate the cost.
    if (parameters.length === 0) return (lazyValue ??= { value: compute(...parameters) }).value;
    cache ??= new Map();
    const key = getKey(...parameters);
    const isCached = cache.has(key);
    // Recency matters only where eviction has a choice.
    if (isCached && (capacity === 1 || capacity === Infinity)) return cache.get(key)!;
    // Evicting before computing keeps two large results from being in memory together.
    if (!isCached && cache.size >= capacity) cache.delete(cache.keys().next().value);
    const value = isCached ? cache.get(key)! : compute(...parameters);
    cache.delete(key);
    cache.set(key, value);
    return value;
  };
}

/** JSON alone would give NaN and both infinities the same key. */
function serializeArguments(...parameters: unknown[]): unknown {
  return JSON.stringify(parameters, (_, value: unknown) =>
    typeof value === 'number' && !Number.isFinite(value) ? { nonFinite: String(value) } : value,
  );
}
