import type { Progress } from '../../common/progress.ts';
import { Refusal, ValueRefusal } from '../../common/refusal.ts';
import { getWidth, REAL_LINE } from '../../numeric/interval-arithmetic.ts';
import { createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { createLinearGrid, MIN_NORMAL, roundToDigits, sortUnique } from '../../numeric/rounding.ts';
import { findPeriod } from '../formula/structure.ts';
import { listNodes } from '../formula/syntax.ts';
import type { Minimum } from '../loss.ts';
import { runBranchAndBound } from './branch-and-bound.ts';
import { findLowest, isTie, MAX_TIE_TOLERANCE, rankCandidates, type Candidate } from './candidates.ts';
import { createCoarseGrid, createFullGrid, GridSearch, selectRepresentativeValues } from './grid-search.ts';
import { createBox, IntervalStrategy, MAX_EXHAUSTIVE_COUNT, type Box } from './interval-strategy.ts';
import { LocalAnalyzer, type Fragment } from './local-analysis.ts';
import { createNoMinimum, MAX_LOCAL_MINIMUM_COUNT, type Objective } from './minimum.ts';
import type { Evaluation } from './risk-bounds.ts';
import { collectCandidates } from './verification.ts';

/** The budgets of branch and bound, in interval operations: evaluations of the loss times its number of nodes. */
const MAX_OPERATION_COUNT = 3_000_000;
const LOCAL_MINIMA_OPERATION_COUNT = 150_000;
const MAX_PERIOD_DIVISOR = 12;

/** The interval in which a search starts. Its margins are irregular, so that no midpoint is a round number. */
function getCoreInterval({ loss, population }: Objective): Interval {
  const { atoms } = population;
  const { low, high } = atoms?.support ?? {
    low: population.getQuantile(0.001).low,
    high: population.getQuantile(0.999).low,
  };
  const margin = loss.usesData ? high - low || Math.abs(low) || 1 : 40;
  const limit = Number.MAX_VALUE / 2;
  return { low: Math.max(low - 0.3719 * margin, -limit), high: Math.min(high + 0.4271 * margin, limit) };
}

/** The least period, where the one that the syntax tree shows is a multiple of it, as for sin². */
function findFundamentalPeriod({ loss, population }: Objective): number | undefined {
  const period = loss.shape.kind === 'formula' ? findPeriod(loss.shape.expression) : undefined;
  if (period === undefined) return undefined;
  const y = population.getQuantile(0.5).low;
  const points = createLinearGrid(0.0137 * period, 0.9871 * period, 61);
  const losses = points.map((h) => loss.value(h, y));
  const tolerance = 1e-9 * Math.max(...losses.filter(Number.isFinite).map(Math.abs));
  if (!loss.isShiftInvariant && loss.usesData) return period;
  for (let divisor = MAX_PERIOD_DIVISOR; divisor > 1 && !loss.mayBeDiscontinuous; divisor--) {
    if (points.every((h, index) => Math.abs(loss.value(h + period / divisor, y) - losses[index]) < tolerance))
      return period / divisor;
  }
  return period;
}

/** The center of the period that is reported. */
function getPeriodCenter({ population }: Objective, period: number): number {
  const { support } = population;
  return getWidth(support) <= period ? getMidpoint(support) : getMidpoint(population.getQuantile(0.5));
}

interface BoundsOutcome {
  /** The least lower bound of the boxes that were not decided. */
  readonly undecidedBound: number;
  /** True where a box that may hold a global minimizer was never examined. */
  readonly isBudgetExhausted: boolean;
  readonly areLocalMinimaComplete: boolean;
  readonly incumbent?: Evaluation;
}

function searchByBounds(
  objective: Objective,
  analyzer: LocalAnalyzer,
  core: Interval,
  tails: readonly Interval[],
  progress: Progress,
): BoundsOutcome {
  const { shape } = objective.loss;
  const nodeCount = Math.max(shape.kind === 'formula' ? listNodes(shape.expression).length : 0, 8);
  const strategy = new IntervalStrategy(objective, analyzer, core);
  const run = (boxes: readonly Box[], operationCount: number, start: number, end: number): Box[] => {
    analyzer.setBudget(operationCount / nodeCount);
    return runBranchAndBound(boxes, strategy, (fraction) => progress(start + fraction * (end - start)));
  };
  // The core has a budget of its own, which an undecidable tail cannot use up.
  let coreBoxes = run([createBox(core)], 0.8 * MAX_OPERATION_COUNT, 0, 0.7);
  const { incumbent } = strategy;
  if (incumbent && coreBoxes.some(({ lowerBound }) => !strategy.isPruned(lowerBound))) {
    // The rest of the budget goes to the neighborhood of the best point, to locate one minimum exactly.
    const getDistance = ({ low, high }: Interval): number => Math.max(low - incumbent.h, incumbent.h - high);
    coreBoxes.sort((a, b) => getDistance(a) - getDistance(b));
    coreBoxes = [...run(coreBoxes.slice(0, 2), 0.1 * MAX_OPERATION_COUNT, 0.7, 0.8), ...coreBoxes.slice(2)];
  }
  const openBoxes = [...coreBoxes, ...run(tails.map(createBox), 0.1 * MAX_OPERATION_COUNT, 0.8, 0.9)];
  const getMinBound = (boxes: readonly Box[]): number =>
    boxes.reduce((minimum, box) => Math.min(minimum, box.lowerBound), Infinity);
  const isBudgetExhausted = openBoxes.length > 0 && !strategy.isPruned(getMinBound(openBoxes));
  strategy.isListingLocalMinima = true;
  const isSmall = objective.population.atoms!.count <= MAX_EXHAUSTIVE_COUNT;
  const remaining = run(openBoxes, isSmall ? LOCAL_MINIMA_OPERATION_COUNT : LOCAL_MINIMA_OPERATION_COUNT / 10, 0.9, 1);
  return {
    undecidedBound: Math.min(getMinBound(remaining), getMinBound(strategy.abandoned)),
    isBudgetExhausted,
    areLocalMinimaComplete: remaining.length === 0,
    incumbent: strategy.incumbent,
  };
}

function explainNoFiniteRisk(
  { loss, population }: Objective,
  core: Interval,
  isInfinite: boolean,
  isProven: boolean,
): Minimum {
  const trialPoints = [...createLinearGrid(core.low, core.high, 65), -1, 0.5, 1, -1e9, 1e9];
  const hasFiniteLoss = (y: number): boolean =>
    [y, ...trialPoints, ...(loss.getBreakpoints?.(y) ?? [])].some((h) => Number.isFinite(loss.value(h, y)));
  if (!loss.usesData && !isInfinite)
    throw new Refusal('call', 'invalid-formula', `${loss.text} is not defined for any h.`);
  const values = population.atoms
    ? selectRepresentativeValues(population, 1200)
    : [0.001, 0.5, 0.999].map((probability) => population.getQuantile(probability).low);
  const invalidValue = loss.usesData ? values.find((y) => !hasFiniteLoss(y)) : undefined;
  if (invalidValue !== undefined) {
    const detail = `${loss.text} is not defined, or not finite, for the value ${invalidValue}`;
    throw new ValueRefusal('value-out-of-domain', invalidValue, detail);
  }
  const state = isInfinite ? (population.atoms ? 'infinite, or too large for a double,' : 'infinite') : 'not defined';
  const reason = `The risk is ${state} for every h${isProven ? '' : ' that was tried'}.`;
  return createNoMinimum(isInfinite ? Infinity : NaN, reason, isProven ? 'certified' : 'searched');
}

/** The candidates in the half-open period around `center`. */
function selectOnePeriod(analyzer: LocalAnalyzer, center: number, period: number): Candidate[] {
  const { fragments } = analyzer;
  const coveredWidth = fragments.reduce((total, { span }) => total + getWidth(span), 0);
  const isConstant = coveredWidth > 2 * period && fragments.every((fragment) => isTie(fragment, fragments[0]));
  if (isConstant) return [{ ...fragments[0], ...REAL_LINE }];
  const start = center - period / 2 + 1e-9 * period;
  return collectCandidates(analyzer).filter(
    (candidate) => getMidpoint(candidate) > start && getMidpoint(candidate) <= start + period,
  );
}

/** Whether no h has a lower risk than one of `candidates`, given a bound for the undecided boxes. */
function isCertified(candidates: readonly Candidate[], undecidedBound: number, incumbent?: Evaluation): boolean {
  const bound = Math.min(undecidedBound, incumbent ? incumbent.risk + incumbent.riskError : Infinity);
  return candidates.some(({ risk, riskError }) => risk - 2 * riskError <= bound);
}

/** The result of a search that ended without a proof. `lowest` is its lowest reliable evaluation. */
function reportUncertified(
  candidates: readonly Candidate[],
  lowest: Evaluation | undefined,
  undecidedBound: number,
  core: Interval,
): Minimum {
  const best = findLowest<Evaluation | Candidate>(lowest ? [lowest, ...candidates] : candidates);
  const lowerBound = Math.min(undecidedBound, best.risk);
  const position = 'h' in best ? best.h : getMidpoint(best);
  const isUnmatched = !candidates.some(({ risk, riskError }) =>
    isTie(best, { risk, riskError: riskError + MAX_TIE_TOLERANCE * Math.abs(risk) }),
  );
  // With no lower bound, the farthest of many local minima shows only where the search ended.
  const isAtSearchLimit =
    undecidedBound === -Infinity &&
    candidates.length > MAX_LOCAL_MINIMUM_COUNT &&
    Math.abs(position - getMidpoint(core)) > 1e3 * getWidth(core);
  const isInCore = core.low <= position && position <= core.high;
  if (isUnmatched && isInCore) candidates = [...candidates, { ...best, ...createPointInterval(position) }];
  const reason = `The risk is ${roundToDigits(best.risk, 10)} at h = ${roundToDigits(position, 10)}, and may fall further beyond.`;
  const minimum =
    (isUnmatched && !isInCore) || (isAtSearchLimit && best.risk > -Infinity)
      ? createNoMinimum(best.risk, reason, 'searched')
      : rankCandidates(candidates, 'searched');
  return Number.isFinite(lowerBound) ? { ...minimum, lowerBound } : minimum;
}

function checkNoUnderflow({ loss }: Objective, analyzer: LocalAnalyzer, core: Interval): void {
  const isUnderflow = ({ risk, isApproximate, span }: Fragment): boolean =>
    isApproximate === true && Math.abs(risk) < MIN_NORMAL && getWidth(span) > 1e-6 * getWidth(core);
  if (
    getWidth(core) > 1e-10 ||
    Math.abs(analyzer.encloser.computeRisk(core.low)) >= MIN_NORMAL ||
    !analyzer.fragments.some(isUnderflow)
  )
    return;
  throw new Refusal(
    'data',
    'subnormal-data',
    `The values are too small for ${loss.text}: its risk underflows. Rescale them.`,
  );
}

/**
 * The minimum of a formula's risk, or of any risk over a continuous distribution. On separate values it is certified by
 * branch and bound, unless that exhausts its budget.
 */
export function searchMinimum(objective: Objective, progress: Progress): Minimum {
  const { loss, population } = objective;
  const period = findFundamentalPeriod(objective);
  const center = period ? getPeriodCenter(objective, period) : NaN;
  const core = period ? { low: center - 1.0137 * period, high: center + 1.0271 * period } : getCoreInterval(objective);
  const tails = [
    { low: -Number.MAX_VALUE, high: core.low },
    { low: core.high, high: Number.MAX_VALUE },
  ];
  const analyzer = new LocalAnalyzer(objective, createLinearGrid(core.low, core.high, 4));
  const getCandidates = (): Candidate[] =>
    period ? selectOnePeriod(analyzer, center, period) : collectCandidates(analyzer);
  const addPeriod = (minimum: Minimum): Minimum => (period ? { ...minimum, period } : minimum);
  const provenGuarantee = loss.isProvenConvex ? 'exact' : 'certified';

  const { undecidedBound, isBudgetExhausted, areLocalMinimaComplete, incumbent }: BoundsOutcome = population.atoms
    ? searchByBounds(objective, analyzer, core, period ? [] : tails, progress)
    : {
        undecidedBound: analyzer.encloser.enclose(REAL_LINE, { isConclusive: () => true })?.value.low ?? -Infinity,
        isBudgetExhausted: true,
        areLocalMinimaComplete: false,
      };
  checkNoUnderflow(objective, analyzer, core);
  const gridSearch = new GridSearch(analyzer, progress);
  if (!isBudgetExhausted) {
    if (!areLocalMinimaComplete && loss.usesData) gridSearch.run(createCoarseGrid(objective, core));
    const candidates = getCandidates();
    if (isCertified(candidates, undecidedBound, incumbent))
      return addPeriod(rankCandidates(candidates, provenGuarantee));
  }

  const grid = sortUnique([...createFullGrid(objective, core, analyzer.scale), incumbent?.h ?? NaN]);
  if (period) gridSearch.run(grid.filter((h) => core.low <= h && h <= core.high));
  else gridSearch.run(grid, core);
  const candidates = getCandidates();
  if (candidates.length === 0 && !gridSearch.lowest)
    return explainNoFiniteRisk(objective, core, gridSearch.hasInfiniteRisk, undecidedBound === Infinity);
  const minimum = reportUncertified(
    candidates,
    incumbent ? findLowest([incumbent, gridSearch.lowest ?? incumbent]) : gridSearch.lowest,
    undecidedBound,
    core,
  );
  // A local minimum of a convex risk is global.
  if (!loss.isProvenConvex || minimum.minimizerCount === 0 || gridSearch.isTruncated) return addPeriod(minimum);
  return rankCandidates(candidates, 'exact');
}
