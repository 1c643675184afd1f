// A search without a proof: for a continuous distribution, and for a formula that exhausts branch and bound.
import type { Progress } from '../../common/progress.ts';
import { computeHull, getWidth, isZeroInterval } from '../../numeric/interval-arithmetic.ts';
import { createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { computeSplitPoint, findRoot } from '../../numeric/root.ts';
import { computeUlp, createLinearGrid, sortUnique } from '../../numeric/rounding.ts';
import type { Population } from '../population.ts';
import { isTie } from './candidates.ts';
import { isLinear, type LocalAnalyzer } from './local-analysis.ts';
import { MAX_LOCAL_MINIMUM_COUNT, type Objective } from './minimum.ts';
import { getDerivativeSign, type Evaluation } from './risk-bounds.ts';
import { collectCandidates } from './verification.ts';

/** The budget, in the unit of `RiskEncloser.evaluationCount`. */
const MAX_EVALUATION_COUNT = 140_000;
const MAX_REFINEMENT_STEP_COUNT = 90;

/** Values that represent a population: all of them where they are few, and otherwise quantiles and modes. */
export function selectRepresentativeValues(population: Population, maxCount: number): number[] {
  const { atoms, support } = population;
  if (!atoms) return sortUnique([support.low, support.high, population.getQuantile(0.5).low]);
  const { values } = atoms.getDistinctValues();
  if (values.length <= maxCount) return [...values];
  const modes = atoms.getModes().values;
  return sortUnique([
    ...createLinearGrid(0, values.length - 1, maxCount).map((rank) => values[Math.round(rank)]),
    ...Array.from({ length: Math.min(modes.length, 100) }, (_, index) => modes[index]),
  ]);
}

/** Evenly spaced points and quantiles: enough to find every cluster of the values. */
export function createCoarseGrid({ population }: Objective, core: Interval): number[] {
  const { atoms } = population;
  const values = atoms?.getDistinctValues().values;
  const quantiles = createLinearGrid(0.01, 0.99, 25).map((fraction) =>
    values ? values[Math.floor(fraction * values.length)] : population.getQuantile(fraction).low,
  );
  return sortUnique([...createLinearGrid(core.low, core.high, atoms ? 41 : 17), ...quantiles]);
}

/** Adds breakpoints, points far outside `core` and points near 0 to the coarse grid. */
export function createFullGrid(objective: Objective, core: Interval, scale: number): number[] {
  const { loss, population } = objective;
  const breakpoints = selectRepresentativeValues(population, 64).flatMap((y) => [
    y,
    ...(loss.getBreakpoints?.(y) ?? []),
  ]);
  const offsets = [0.6, 1, 2, 8, 100, 1e4].flatMap((factor) => [-factor, factor].map((side) => side * getWidth(core)));
  return sortUnique([
    ...createCoarseGrid(objective, core),
    ...(loss.usesData ? [] : createLinearGrid(core.low, core.high, 1025)),
    ...breakpoints.slice(0, population.atoms ? 256 : 16),
    ...offsets.map((offset) => getMidpoint(core) + offset),
    ...[0, 1e-6 / scale, 0.1 / scale, 1 / scale, 0.5].flatMap((h) => [-h, h]),
  ]);
}

/** Evaluates the risk on a grid, and refines its lowest local minima. The results go to `analyzer`. */
export class GridSearch {
  /** The reliable evaluation with the lowest risk. */
  lowest: Evaluation | undefined;
  /** Whether some evaluation was +∞, as opposed to undefined. */
  hasInfiniteRisk = false;
  /** Whether the budget ended a refinement early. */
  isTruncated = false;
  private readonly analyzer: LocalAnalyzer;
  private readonly progress: Progress;

  constructor(analyzer: LocalAnalyzer, progress: Progress) {
    this.analyzer = analyzer;
    this.progress = progress;
  }

  /** With `core`, the search continues beyond the ends of `grid` while the risk falls. */
  run(grid: readonly number[], core?: Interval): void {
    const { encloser } = this.analyzer;
    const startCount = encloser.evaluationCount;
    const median = this.analyzer.objective.population.getQuantile(0.5).low;
    const medianIndex = grid.findIndex((h) => h >= median);
    const points: Evaluation[] = [];
    // A grid that is too expensive is thinned evenly, which the cost of the points so far decides.
    for (let index = 0; index < grid.length; index++) {
      this.progress(index / grid.length);
      const budget = startCount + (0.5 * MAX_EVALUATION_COUNT * (index + 4)) / grid.length;
      if (encloser.evaluationCount <= budget || index === medianIndex || index === grid.length - 1)
        points.push(this.evaluate(grid[index]));
    }
    this.analyzer.setBudget(MAX_EVALUATION_COUNT / 2);
    for (const direction of [1, -1]) {
      if (core) this.extendWhileFalling(points, direction, core);
      points.reverse();
    }
    if (
      core &&
      Number.isFinite(points[0].risk) &&
      !this.analyzer.objective.population.atoms &&
      points.every((point) => isTie(point, points[0]))
    ) {
      const span = { low: -Number.MAX_VALUE, high: Number.MAX_VALUE };
      return this.analyzer.addFragment(getMidpoint(core), { ...span, span });
    }
    const brackets: [Evaluation, Evaluation, Evaluation][] = [];
    for (let first = 0, last = 0; first < points.length; first = ++last) {
      while (last + 1 < points.length && isTie(points[first], points[last + 1])) last++;
      const [before, lowest, after] = [
        points[Math.max(first - 1, 0)],
        points[(first + last) >> 1],
        points.at(last + 1) ?? points[last],
      ];
      const isLocalMinimum =
        Number.isFinite(lowest.risk) && !(before.risk < points[first].risk) && !(after.risk < points[first].risk);
      // A run that reaches an end of the grid belongs to a limit, unless it is proven constant from there on.
      const isOpen = (index: number): boolean =>
        (index === 0 || index === points.length - 1) && Math.abs(points[index].h) < Number.MAX_VALUE;
      if (isLocalMinimum && !isOpen(first) && !isOpen(last)) brackets.push([before, lowest, after]);
    }
    const knownMinima = collectCandidates(this.analyzer);
    this.analyzer.setBudget(MAX_EVALUATION_COUNT);
    for (const [left, lowest, right] of brackets
      .sort((a, b) => a[1].risk - b[1].risk)
      .slice(0, MAX_LOCAL_MINIMUM_COUNT)) {
      const isKnown = knownMinima.some(({ low, high, risk }) => high > left.h && low < right.h && risk <= lowest.risk);
      if (!isKnown) this.refine(left, lowest, right);
      if (this.analyzer.isExhausted()) break;
    }
  }

  /** An unreliable evaluation counts as undefined. */
  private evaluate(h: number): Evaluation {
    const evaluation = this.analyzer.encloser.evaluate(h, false);
    this.hasInfiniteRisk ||= evaluation.risk === Infinity && h !== 0;
    if (!Number.isFinite(evaluation.risk)) return evaluation;
    if (!this.analyzer.isReliable(evaluation)) return { ...evaluation, risk: NaN };
    if (!this.lowest || evaluation.risk < this.lowest.risk) this.lowest = evaluation;
    return evaluation;
  }

  /** Appends points beyond the last one for as long as the risk does not rise. */
  private extendWhileFalling(points: Evaluation[], direction: number, core: Interval): void {
    const isRising = (): boolean => points.at(-1)!.risk > points.at(-2)!.risk && !isTie(points.at(-1)!, points.at(-2)!);
    for (let factor = 1e6; Number.isFinite(points.at(-1)!.risk) && !isRising(); factor **= 1.5) {
      const h = getMidpoint(core) + direction * factor * getWidth(core);
      if (!(Math.abs(h) < 1e300) || this.analyzer.isExhausted()) break;
      if (direction * (h - points.at(-1)!.h) > 0) points.push(this.evaluate(h));
    }
    const lastIndex = points.findLastIndex(({ risk }) => Number.isFinite(risk));
    const last = points[lastIndex];
    if (lastIndex < 1 || direction * (last.h - getMidpoint(core)) < getWidth(core)) return;
    const isLevel = isTie(last, points[lastIndex - 1]);
    if (!isLevel && (last.risk > points[lastIndex - 1].risk || points.at(lastIndex + 1)?.risk === Infinity)) return;
    points.length = lastIndex + 1;
    const tail = computeHull(createPointInterval(last.h), createPointInterval(direction * Number.MAX_VALUE));
    const bounds = this.analyzer.encloser.enclose(tail, { isConclusive: isLinear });
    if (bounds && isLinear(bounds) && isZeroInterval(bounds.derivative)) {
      points.push({ ...last, h: direction * Number.MAX_VALUE });
    } else this.analyzer.addLimitAtInfinity(direction);
  }

  /** Shrinks a bracket whose middle is lowest, until R′ changes sign in it or it holds a breakpoint. */
  private refine(left: Evaluation, lowest: Evaluation, right: Evaluation): void {
    const { analyzer } = this;
    // A zero ends `findRoot` at once.
    const derivative = (h: number): number => (analyzer.isExhausted() ? 0 : analyzer.encloser.computeDerivative(h));

    let atLowest = analyzer.encloser.evaluate(lowest.h);
    for (let round = 0; round < MAX_REFINEMENT_STEP_COUNT; round++) {
      const bracket = { low: left.h, high: right.h };
      if (analyzer.isExhausted()) {
        this.isTruncated = true;
        return analyzer.addFragment(lowest.h, { ...createPointInterval(lowest.h), span: bracket, isVerified: true });
      }
      if (!getDerivativeSign(atLowest)) return analyzer.addStationaryPoint(lowest.h, bracket, false, false);
      const end = atLowest.derivative < 0 ? right : left;
      const atEnd = Number.isFinite(end.risk) && round % 4 === 0 ? analyzer.encloser.evaluate(end.h) : undefined;
      if (atEnd && Math.sign(atEnd.derivative) * atLowest.derivative < 0) {
        const isSignificant = getDerivativeSign(atEnd) !== 0;
        const root = findRoot(derivative, lowest.h, end.h, atLowest.derivative, atEnd.derivative);
        const atRoot = this.evaluate(root);
        this.isTruncated ||= analyzer.isExhausted();
        if (atRoot.risk <= lowest.risk || isTie(atRoot, lowest))
          return analyzer.addStationaryPoint(root, bracket, false, isSignificant);
      }
      const middle = this.evaluate(computeSplitPoint(lowest.h, end.h, round));
      if (middle.h === lowest.h || middle.h === end.h) break;
      const isLower = middle.risk < lowest.risk || isTie(middle, lowest);
      if (isLower === (end === right)) left = isLower ? lowest : middle;
      else right = isLower ? lowest : middle;
      if (isLower) [lowest, atLowest] = [middle, analyzer.encloser.evaluate(middle.h)];
    }
    const radius = 2 * computeUlp(lowest.h);
    analyzer.addBreakpoint({ low: lowest.h - radius, high: lowest.h + radius });
  }
}
