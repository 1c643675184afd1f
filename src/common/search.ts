/** The first index in [0, `length`] at which `predicate` is false. It must stay false from there on. */
export function findPartitionPoint(length: number, predicate: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (predicate(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
