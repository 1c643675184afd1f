import { memoize } from '../../common/memoize.ts';
import { findPartitionPoint } from '../../common/search.ts';
import { clamp, createPointInterval } from '../../numeric/interval.ts';
import { createLinearGrid } from '../../numeric/rounding.ts';
import type { Features } from '../features.ts';
import { Sample } from '../sample/sample.ts';
import type { Random, Sampler, UnivariateDistribution } from './distribution.ts';
import { findFiniteBoundary, isOverflow } from './quadrature/singularities.ts';
import type { Integrand } from './quadrature/transform.ts';

/** The part of a distribution on the integers that its family must supply. */
export interface DiscreteDefinition extends Pick<UnivariateDistribution, 'support'> {
  readonly mean: number;
  readonly variance: number;
  /** The mode is the floor of this. If it is an integer, the preceding integer is a mode too. */
  readonly modeBound: number;
  /** P(k + 1) / P(k). */
  readonly computeRatio: (k: number) => number;
}

/** Values less probable than this, relative to the mode, are not tabulated. */
const MIN_RELATIVE_PROBABILITY = 1e-290;
const DEFAULT_TRUNCATION_VALUE = 1e60;
/** On a table this long, a function of moderate size is summed only over the bulk: about a quarter of the values. */
const MIN_TRIMMED_COUNT = 20_000;
/** Relative to the mode. */
const MIN_BULK_PROBABILITY = 1e-19;
const MAX_TAIL_RATIO = 1e4;
const GUIDE_LENGTH = 4096;

export function createDiscreteDistribution(definition: DiscreteDefinition): UnivariateDistribution {
  const { support, modeBound } = definition;
  const isTied = Math.abs(modeBound - Math.round(modeBound)) <= 2 * Number.EPSILON * modeBound;
  const candidates = isTied ? [Math.round(modeBound) - 1, Math.round(modeBound)] : [Math.floor(modeBound)];
  const modes = [...new Set(candidates.map((k) => clamp(k, support.low, support.high)))];
  const { values, probabilities } = tabulateProbabilities(definition, modes);
  const atoms = new Sample(values, probabilities);
  const getBulk = memoize(() => {
    const isInBulk = (probability: number): boolean => probability > MIN_BULK_PROBABILITY * getProbability(modes[0]);
    const [start, end] = [probabilities.findIndex(isInBulk), probabilities.findLastIndex(isInBulk) + 1];
    return new Sample(values.subarray(start, end), probabilities.subarray(start, end));
  });
  const getProbability = (y: number): number => probabilities[y - values[0]] ?? 0;

  /** Also tests the support beyond the table: a loss that is infinite at any possible value has infinite risk. */
  function expect(f: Integrand, features?: Features): number {
    if (!Number.isFinite(f(modes[0]))) return atoms.computeExpectation(f, features);
    let divergence = 0;
    const breakpoints = features?.breakpoints ?? [];
    const maxValue = Math.max(DEFAULT_TRUNCATION_VALUE, ...breakpoints.map((y) => 2 * y).filter(Number.isFinite));
    const [low, high] = [support.low, Math.min(support.high, maxValue)].map((end) => {
      if (Number.isFinite(f(end))) return end;
      const [inside, outside] = findFiniteBoundary((y) => f(Math.round(y)), modes[0], end).map(Math.round);
      const isAtBreakpoint = breakpoints.some((y) => Math.abs(y - outside) <= 1 + 1e-9 * outside);
      const isNegligible = Math.abs(f(inside)) * getProbability(inside) <= 1e-12 * Math.max(1, Math.abs(f(modes[0])));
      if (isAtBreakpoint || !isNegligible || !isOverflow(f(inside), outside, features)) divergence += f(outside);
      return inside;
    });
    if (divergence !== 0) return divergence;
    const isFiniteOnTable = low <= values[0] && high >= values[values.length - 1];
    if (!isFiniteOnTable) return atoms.computeExpectation((y) => f(clamp(y, low, high)), features);
    const canIgnoreTails = values.length >= MIN_TRIMMED_COUNT && hasNegligibleTails(f, breakpoints);
    return (canIgnoreTails ? getBulk() : atoms).computeExpectation(f, features);
  }

  /** Whether `f` is nowhere far larger than near the mode, so that improbable values cannot show in its mean. */
  function hasNegligibleTails(f: Integrand, breakpoints: readonly number[]): boolean {
    const { low, high } = atoms.support;
    const getSize = (y: number): number => Math.abs(f(clamp(Math.round(y), low, high)));
    const deviation = Math.sqrt(definition.variance);
    const sizes = createLinearGrid(modes[0] - deviation, modes[0] + deviation, 5).map(getSize);
    const maxSize = MAX_TAIL_RATIO * Math.max(...sizes);
    const probes = [...createLinearGrid(low, high, 24), ...breakpoints.flatMap((y) => [y - 1, y, y + 1])];
    return maxSize > 0 && probes.every((y) => getSize(y) <= maxSize);
  }

  return {
    support,
    atoms,
    createSampler: (random) => createInversionSampler(values[0], probabilities, random),
    computeDensity: getProbability,
    computeExpectation: expect,
    uniqueMode: modes.length === 1 ? modes[0] : undefined,
    getQuantile: (p) =>
      p <= 0 || p >= 1 ? createPointInterval(p <= 0 ? support.low : support.high) : atoms.getQuantile(p),
    getMean: () => definition.mean,
    getVariance: () => definition.variance,
    getModes: () => ({ values: modes, probability: getProbability(modes[0]), hasRepeatedValue: true }),
    getScale: () => Math.sqrt(definition.variance) || 1,
  };
}

function createInversionSampler(firstValue: number, probabilities: Float64Array, random: Random): Sampler {
  let total = 0;
  const cumulative = probabilities.map((probability) => (total += probability));
  // For each of equally likely slices, the least index that it can yield. Most slices yield only one.
  const guide = Int32Array.from({ length: GUIDE_LENGTH + 1 }, (_, slice) =>
    findPartitionPoint(cumulative.length - 1, (index) => cumulative[index] <= (slice / GUIDE_LENGTH) * total),
  );
  return () => {
    const uniform = random();
    const target = uniform * total;
    const slice = (uniform * GUIDE_LENGTH) | 0;
    const start = guide[slice];
    const length = guide[slice + 1] - start;
    return (
      firstValue + start + (length && findPartitionPoint(length, (offset) => cumulative[start + offset] <= target))
    );
  };
}

/** Uses the recurrence outward from the modes, which needs no factorial and so holds for large parameters. */
function tabulateProbabilities(
  { support, computeRatio }: DiscreteDefinition,
  modes: readonly number[],
): { values: Float64Array; probabilities: Float64Array } {
  const weights: number[] = [];
  let firstValue = modes[0];
  for (let weight = 1; firstValue > support.low; firstValue--) {
    weight /= computeRatio(firstValue - 1);
    if (weight <= MIN_RELATIVE_PROBABILITY) break;
    weights.push(weight);
  }
  weights.reverse().push(...modes.map(() => 1));
  for (let k = modes[modes.length - 1], weight = 1; k < support.high; k++) {
    weight *= computeRatio(k);
    if (weight <= MIN_RELATIVE_PROBABILITY) break;
    weights.push(weight);
  }
  const total = weights.reduce((sum, weight) => sum + weight);
  const probabilities = new Float64Array(weights).map((weight) => weight / total);
  return { values: probabilities.map((_, index) => firstValue + index), probabilities };
}
