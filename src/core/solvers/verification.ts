// Merges the fragments that a search found, and keeps those from which the risk rises on both sides.
import { computeHull, getWidth } from '../../numeric/interval-arithmetic.ts';
import { createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { computeUlp } from '../../numeric/rounding.ts';
import { findLowest, isTie, type Candidate } from './candidates.ts';
import { describeDirection, getTrend, type Fragment, type LocalAnalyzer } from './local-analysis.ts';

/** The budget, in the unit of `RiskEncloser.evaluationCount`. Past it, only global minima are kept. */
const MAX_VERIFICATION_COUNT = 40_000;

/** Runs of fragments that touch and tie, ascending in h. */
function groupFragments(fragments: readonly Fragment[]): Fragment[][] {
  const groups: Fragment[][] = [];
  let groupEnd = -Infinity;
  for (const fragment of fragments.toSorted((a, b) => a.span.low - b.span.low || a.span.high - b.span.high)) {
    const group = groups.at(-1);
    const isAdjacent =
      group && fragment.span.low <= groupEnd + 4 * computeUlp(groupEnd) && isTie(group.at(-1)!, fragment);
    if (isAdjacent) group.push(fragment);
    else groups.push([fragment]);
    groupEnd = Math.max(isAdjacent ? groupEnd : -Infinity, fragment.span.high);
  }
  return groups;
}

function mergeGroup(group: readonly Fragment[], scale: number): Fragment {
  const span = group.map((fragment) => fragment.span).reduce(computeHull);
  const exact = group.filter(({ isApproximate }) => !isApproximate);
  const ends = exact.filter(({ low, high, isBreakpoint }) => low < high || isBreakpoint);
  const isVerified = group.some((fragment) => fragment.isVerified);
  const lowest = findLowest(ends.length > 0 ? ends : exact.length > 0 ? exact : group);
  const hull = ends.reduce<Interval>(computeHull, lowest);
  const isInterval = ends.some(({ low, high }) => low < high) || getWidth(hull) > 1e-9 * scale;
  const isPoint = ends.length > 0 || exact.length === group.length || isVerified;
  const extent = isInterval ? hull : isPoint ? lowest : createPointInterval(getMidpoint(span));
  const [low, high] = [extent.low, extent.high].map((end) =>
    Math.abs(end) === Number.MAX_VALUE ? end * Infinity : end,
  );
  return {
    low,
    high,
    span,
    risk: lowest.risk,
    riskError: lowest.riskError,
    isVerified,
    isApproximate: exact.length === 0,
  };
}

/** The last point before the risk rises, going from `start` in `direction`. Undefined where it does not rise. */
function findRise(
  { encloser, scale }: LocalAnalyzer,
  minimum: Fragment,
  start: number,
  direction: number,
): number | undefined {
  const unit = Math.max(scale, Math.abs(start));
  let last = start;
  for (let step = computeUlp(start); Number.isFinite(start + direction * step);) {
    const point = encloser.evaluate(start + direction * step);
    const trend = getTrend(point, direction, minimum);
    // An undefined risk far beyond a plateau is an overflow, not the end of the domain.
    const isOverflow = !Number.isFinite(point.risk) && (minimum.isApproximate === true || step > 1e-6 * unit);
    if (trend < 0 || isOverflow) return undefined;
    if (trend > 0) return last;
    last = point.h;
    step *= step < 1e-20 * scale || step > 1e6 * unit ? 1e20 : 8;
  }
  return undefined;
}

/** The `span` of the result reaches to where the risk starts to rise. Undefined for what is no local minimum. */
function verifyMinimum(analyzer: LocalAnalyzer, minimum: Fragment): Fragment | undefined {
  const { low, high, span } = minimum;
  if (minimum.isVerified) return minimum;
  const { support, atoms } = analyzer.objective.population;
  // A table of counts ends where their probabilities underflow, but the risk goes on falling.
  if (high === Infinity && atoms && support.high > atoms.support.high && low >= atoms.support.high)
    return { ...minimum, approach: describeDirection(1) };
  const spanLow = low === -Infinity ? low : findRise(analyzer, minimum, span.low, -1);
  if (spanLow === undefined) return undefined;
  const spanHigh = high === Infinity ? high : findRise(analyzer, minimum, span.high, 1);
  return spanHigh === undefined ? undefined : { ...minimum, span: { low: spanLow, high: spanHigh } };
}

/** Minima that no rise of the risk separates are one. */
function removeDuplicates(minima: readonly Fragment[]): Fragment[] {
  const distinct: Fragment[] = [];
  let previousSpanEnd = -Infinity;
  for (const minimum of minima.toSorted((a, b) => a.low - b.low)) {
    const isDuplicate = distinct.length > 0 && minimum.span.low <= previousSpanEnd && isTie(distinct.at(-1)!, minimum);
    if (!isDuplicate) distinct.push(minimum);
    else if (getWidth(minimum) > 0) {
      const previous = distinct.pop()!;
      distinct.push({ ...minimum, ...computeHull(previous, minimum) });
    }
    previousSpanEnd = minimum.span.high;
  }
  return distinct;
}

/** The limits and the true local minima among the fragments of `analyzer`. */
export function collectCandidates(analyzer: LocalAnalyzer): Candidate[] {
  const { fragments, scale, encloser } = analyzer;
  const limits = fragments.filter(({ approach }) => approach !== undefined);
  const groups = groupFragments(fragments.filter(({ approach }) => approach === undefined));
  const merged = groups.map((group) => mergeGroup(group, scale)).sort((a, b) => a.risk - b.risk);
  analyzer.setBudget(MAX_VERIFICATION_COUNT);
  const minima = merged.flatMap((minimum) => {
    if (!analyzer.isExhausted()) return verifyMinimum(analyzer, minimum) ?? [];
    return minimum.isVerified || (isTie(minimum, merged[0]) && !minimum.isApproximate) ? minimum : [];
  });
  // Where the risk only underflows to its limit, a point that ties with the limit does not attain it.
  const isUnderflow = (minimum: Candidate): boolean =>
    minimum.low === minimum.high &&
    limits.some((limit) => isTie(limit, minimum)) &&
    [-0.01, 0.01].every((offset) =>
      isTie(minimum, { risk: encloser.computeRisk(minimum.low + offset * scale), riskError: 0 }),
    );
  return [...removeDuplicates(minima).filter((minimum) => !isUnderflow(minimum)), ...limits];
}
