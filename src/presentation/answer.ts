import { formatCount, formatQuantity } from '../common/messages.ts';
import type { Minimum } from '../core/loss.ts';
import type { Risk } from '../core/risk.ts';
import { MAX_LOCAL_MINIMUM_COUNT } from '../core/solvers/minimum.ts';
import { getMidpoint, type Interval } from '../numeric/interval.ts';
import { formatNumber, formatRisk } from './format.ts';

// Text that describes a minimum.

const MAX_LISTED_COUNT = 3;

/** The spread to format values of h with. */
export function getResolution({ loss, population }: Risk, h: number): number | undefined {
  if (!loss.usesData || loss.predicts === 'rate') return undefined;
  const { low, high } = population.support;
  if (population.atoms && low === high) return h === low ? 0 : undefined;
  return population.atoms === population ? population.atoms.estimateScale() : population.getScale();
}

export function describeInterval({ low, high }: Interval, resolution?: number): string {
  const spread = Math.min(resolution ?? Infinity, 100 * (high - low) || Infinity);
  const [from, to] = [low, high].map((end) => formatNumber(end, spread));
  if (low === high) return from;
  if (low === -Infinity) return high === Infinity ? 'any h' : `up to ${to}`;
  return high === Infinity ? `${from} and above` : `${from} to ${to}`;
}

/** True where every value is as frequent as every other, so that calling one the mode would mislead. */
export function hasNoMode({ loss, population }: Risk): boolean {
  return loss.curve === 'dips' && !(population.atoms && population.getModes().hasRepeatedValue);
}

/** The minimizer as a label shows it: "17.5", "1 and 7", "no mode". */
export function describeMinimizer(risk: Risk, { minimizers, minimizerCount }: Minimum): string {
  if (hasNoMode(risk)) return 'no mode';
  if (minimizerCount === 0) return 'no minimizer';
  const [first] = minimizers;
  const resolution = getResolution(risk, getMidpoint(first));
  const formatMinimizer = (set: Interval): string =>
    set.high - set.low < Infinity ? formatNumber(getMidpoint(set), resolution) : describeInterval(set, resolution);
  if (minimizerCount <= 2) return minimizers.map(formatMinimizer).join(' and ');
  return `${formatMinimizer(first)} and ${formatCount(minimizerCount - 1)} more`;
}

export function describeAnswer(risk: Risk, minimum: Minimum): string {
  const { minimizers, minimizerCount, reason } = minimum;
  const { center, spread } = risk.loss;
  const repetition =
    minimum.period === undefined ? '' : ` The risk repeats with period ${formatNumber(minimum.period)}.`;
  const cost = `The ${spread} is ${formatRisk(minimum.risk)}.${repetition}`;
  if (hasNoMode(risk)) {
    return risk.population.atoms
      ? 'There is no mode: no value repeats, so each is as good a guess as any other.'
      : 'There is no mode under this loss: no single value has any probability, so every h has a risk of 1.';
  }
  if (minimizerCount === 0)
    return `${minimum.guarantee === 'searched' ? 'No minimizer was found' : 'There is no minimizer'}. ${reason ?? ''}`.trim();
  const [first] = minimizers;
  const resolution = getResolution(risk, getMidpoint(first));
  const listed = minimizers.slice(0, MAX_LISTED_COUNT).map((set) => describeInterval(set, resolution));
  if (minimizerCount > 1) {
    const rest = minimizerCount > MAX_LISTED_COUNT ? ` and ${formatCount(minimizerCount - MAX_LISTED_COUNT)} more` : '';
    return `${formatCount(minimizerCount)} answers tie for the ${center}: ${listed.join(', ')}${rest}. ${cost}`;
  }
  if (first.low === first.high) return `The ${center} is ${listed[0]}. ${cost}`;
  if (first.high - first.low === Infinity)
    return `The risk is least for ${listed[0] === 'any h' ? 'any h' : `every h: ${listed[0]}`}. ${cost}`;
  return `The ${center} is ${formatNumber(getMidpoint(first), resolution)}, and every h from ${listed[0]} is as good. ${cost}`;
}

export function describeCertainty({ guarantee, localMinima, minimizerCount, risk, lowerBound }: Minimum): string {
  const count = localMinima.length;
  const countText = formatQuantity(count, 'other local minimum is', 'other local minima are');
  const others =
    count > 0 && minimizerCount > 0
      ? ` ${count >= MAX_LOCAL_MINIMUM_COUNT ? 'At least ' : ''}${countText} higher.`
      : '';
  if (guarantee === 'exact')
    return minimizerCount > 0 ? 'Exact: it meets the condition for a global minimum.' : 'Exact.';
  if (guarantee === 'certified') {
    const claim =
      minimizerCount > 0
        ? 'no h has a lower risk'
        : risk > -Infinity
          ? 'no h reaches it'
          : 'the risk has no lower bound';
    return Number.isNaN(risk) || risk === Infinity ? 'Certified.' : `Certified: ${claim}.${others}`;
  }
  const bound = lowerBound === undefined ? '' : ` The risk is proven to be at least ${formatRisk(lowerBound)}.`;
  return `Searched: the best that a wide search found, without a proof.${bound}${others}`;
}
