import { getMidpoint, type Interval } from '../../numeric/interval.ts';
import { roundToDigits } from '../../numeric/rounding.ts';
import type { Guarantee, Minimum } from '../loss.ts';
import { createNoMinimum, MAX_LOCAL_MINIMUM_COUNT, MAX_MINIMIZER_COUNT } from './minimum.ts';

/** A set of h with one risk: a local minimum, or a limit that the risk approaches. */
export interface Candidate extends Interval {
  readonly risk: number;
  /** Two candidates tie where their risks differ by no more than the sum of their errors. */
  readonly riskError: number;
  /** For a limit that is not attained: where it is approached, as in "as h grows". */
  readonly approach?: string;
}

/** Risks that differ by more than this fraction never tie because of how the values are rounded. */
export const MAX_TIE_TOLERANCE = 1e-9;

export function isTie(a: Pick<Candidate, 'risk' | 'riskError'>, b: Pick<Candidate, 'risk' | 'riskError'>): boolean {
  return (
    a.risk === b.risk || (Number.isFinite(a.risk - b.risk) && Math.abs(a.risk - b.risk) <= a.riskError + b.riskError)
  );
}

/** `items` must not be empty. */
export function findLowest<Item extends { readonly risk: number }>(items: readonly Item[]): Item {
  return items.reduce((lowest, item) => (item.risk < lowest.risk ? item : lowest));
}

function describeLimit({ risk, approach }: Candidate): string {
  if (risk === -Infinity) return `The risk falls without end ${approach}.`;
  return `The risk tends to ${roundToDigits(risk, 10)} ${approach}, and never reaches it.`;
}

/** Separates the global minimizers from the other local minima. `candidates` must not be empty. */
export function rankCandidates(candidates: readonly Candidate[], guarantee: Guarantee): Minimum {
  const best = findLowest(candidates);
  const attained = candidates.filter(({ approach }) => approach === undefined);
  const minimizers = attained.filter((candidate) => isTie(candidate, best)).sort((a, b) => a.low - b.low);
  const localMinima = attained
    .filter((candidate) => !isTie(candidate, best))
    .sort((a, b) => a.risk - b.risk || a.low - b.low)
    .slice(0, MAX_LOCAL_MINIMUM_COUNT)
    .map((candidate) => ({ h: getMidpoint(candidate) + 0, risk: candidate.risk + 0 }));
  if (minimizers.length === 0)
    return { ...createNoMinimum(best.risk + 0, describeLimit(best), guarantee), localMinima };
  return {
    minimizers: minimizers.slice(0, MAX_MINIMIZER_COUNT).map(({ low, high }) => ({ low: low + 0, high: high + 0 })),
    minimizerCount: minimizers.length,
    risk: minimizers.reduce((lowest, { risk }) => Math.min(lowest, risk), Infinity) + 0,
    guarantee,
    localMinima,
  };
}
