export const MAX_BLOCK_SIZE = 2048;

/**
 * Runs a pass over a long array as many short calls. V8 compiles one long loop before the code after it has ever run,
 * and discards that at the loop's end, on every call. The first blocks are small, so that it has type feedback for
 * the whole pass before it compiles.
 *
 * The loop must be in `pass` itself: inlined into a wrapper, it stays in a slower compiler tier for dozens of passes.
 * In a pass, `from | 0` keeps the index unboxed.
 */
export function forEachBlock<State = undefined>(
  start: number,
  end: number,
  pass: (from: number, to: number, state: State) => void,
  state?: State,
): void {
  for (let from = start; from < end;) {
    const to = Math.min(end, from + Math.min(MAX_BLOCK_SIZE, 16 + ((from - start) >> 2)));
    pass(from, to, state as State);
    from = to;
  }
}
