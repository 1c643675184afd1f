import type { Progress } from '../../common/progress.ts';
import type { Interval } from '../../numeric/interval.ts';

/** An interval of h that may still contain a local minimum. */
export interface Subproblem extends Interval {
  /** A proven lower bound on the risk in the interval. */
  readonly lowerBound: number;
}

/** The part of branch and bound that depends on the loss. */
export interface BoundingStrategy<Item extends Subproblem> {
  /** Records the local minima that it can locate in `subproblem`, and returns the parts that may contain others. */
  branch(subproblem: Item): Item[];
  /** Whether subproblems with this lower bound, or a higher one, are no longer worth examining. */
  shouldStop(lowerBound: number): boolean;
}

interface QueueEntry<Item> {
  readonly subproblem: Item;
  /** A copy, which spares each comparison a cache miss. */
  readonly lowerBound: number;
  /** Insertion order, which makes the search breadth-first among equal bounds. */
  readonly sequence: number;
  /** The fraction of the whole search that it stands for. */
  readonly fraction: number;
}

function precedes(a: QueueEntry<Subproblem>, b: QueueEntry<Subproblem>): boolean {
  return a.lowerBound === b.lowerBound ? a.sequence < b.sequence : a.lowerBound < b.lowerBound;
}

function pushEntry<Item extends Subproblem>(heap: QueueEntry<Item>[], entry: QueueEntry<Item>): void {
  let index = heap.length;
  for (; index > 0 && precedes(entry, heap[(index - 1) >> 1]); index = (index - 1) >> 1)
    heap[index] = heap[(index - 1) >> 1];
  heap[index] = entry;
}

function popEntry<Item extends Subproblem>(heap: QueueEntry<Item>[]): QueueEntry<Item> {
  const first = heap[0];
  const last = heap.pop()!;
  let index = 0;
  for (let child = 1; child < heap.length; child = 2 * index + 1) {
    if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], last)) break;
    heap[index] = heap[child];
    index = child;
  }
  if (heap.length > 0) heap[index] = last;
  return first;
}

/** Best-first branch and bound. Returns the subproblems that remain when the strategy stops. */
export function runBranchAndBound<Item extends Subproblem>(
  roots: readonly Item[],
  strategy: BoundingStrategy<Item>,
  progress: Progress,
): Item[] {
  const heap: QueueEntry<Item>[] = [];
  let sequence = 0;
  let finishedFraction = 0;
  const enqueue = (subproblems: readonly Item[], fraction: number): void => {
    if (subproblems.length === 0) finishedFraction += fraction;
    for (const subproblem of subproblems)
      pushEntry(heap, {
        subproblem,
        lowerBound: subproblem.lowerBound,
        sequence: sequence++,
        fraction: fraction / subproblems.length,
      });
  };
  enqueue(roots, 1);
  while (heap.length > 0 && !strategy.shouldStop(heap[0].subproblem.lowerBound)) {
    progress(Math.min(finishedFraction, 1));
    const { subproblem, fraction } = popEntry(heap);
    enqueue(strategy.branch(subproblem), fraction);
  }
  return heap.map(({ subproblem }) => subproblem);
}
