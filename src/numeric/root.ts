import { computeMidpoint } from './interval.ts';
import { roundToDigits, computeUlp } from './rounding.ts';

const ARITHMETIC_BISECTION_COUNT = 8;

/** A point between two others. Later rounds halve the exponents, so any bracket closes within about 75. */
export function computeSplitPoint(a: number, b: number, round: number): number {
  if (round < ARITHMETIC_BISECTION_COUNT) return computeMidpoint(a, b);
  if (Math.sign(a) * Math.sign(b) < 0) return 0;
  const small = Math.max(Math.min(Math.abs(a), Math.abs(b)), Number.MIN_VALUE);
  const large = Math.max(Math.abs(a), Math.abs(b));
  return large > 4 * small ? Math.sign(a + b) * Math.sqrt(small) * Math.sqrt(large) : computeMidpoint(a, b);
}

/** The last double on the way from `inside` to `outside` for which `predicate` is true. */
export function findBoundary(predicate: (x: number) => boolean, inside: number, outside: number): number {
  for (let round = 0; ; round++) {
    const middle = computeSplitPoint(inside, outside, round);
    if (middle === inside || middle === outside) return inside;
    if (predicate(middle)) inside = middle;
    else outside = middle;
  }
}

/**
 * Where `f` changes sign between `a` and `b`, to the last digit. It interpolates where that is safe and
 * bisects otherwise (Chandrupatla's rule), so corners and jumps cost no more than bisection.
 */
export function findRoot(f: (x: number) => number, a: number, b: number, atA = f(a), atB = f(b)): number {
  let [previous, atPrevious] = [NaN, NaN];
  for (let bisectionCount = 0; atA !== 0 && atB !== 0;) {
    const position = (a - b) / (previous - b);
    const rise = (atA - atB) / (atPrevious - atB);
    const fraction =
      (atA / (atB - atA)) * (atPrevious / (atB - atPrevious)) +
      ((previous - a) / (b - a)) * (atA / (atPrevious - atA)) * (atB / (atPrevious - atB));
    const margin = computeUlp(Math.abs(atA) < Math.abs(atB) ? a : b) / Math.abs(b - a);
    let next = a + Math.min(Math.max(fraction, margin), 1 - margin) * (b - a);
    const isSafe = rise * rise < position && (1 - rise) ** 2 < 1 - position;
    if (!isSafe || !(Math.min(a, b) < next && next < Math.max(a, b))) next = computeSplitPoint(a, b, bisectionCount++);
    if (next === a || next === b) break;
    const atNext = f(next);
    if (atNext < 0 === atA < 0) [previous, atPrevious] = [a, atA];
    else [previous, atPrevious, b, atB] = [b, atB, a, atA];
    [a, atA] = [next, atNext];
  }
  const [root, atRoot] = Math.abs(atA) <= Math.abs(atB) ? [a, atA] : [b, atB];
  // 12 rather than 12.000000000000002, where it is as good a root.
  const rounded = roundToDigits(root, 14);
  const isAsGood =
    rounded !== root && Math.abs(rounded - root) <= 8 * computeUlp(root) && Math.abs(f(rounded)) <= Math.abs(atRoot);
  return (isAsGood ? rounded : root) + 0;
}
