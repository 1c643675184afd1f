import { drawValues } from '../analysis/distribution.ts';
import { validateRequest } from '../analysis/schema.ts';
import type { ComparisonRequest } from '../analysis/simulate.ts';
import { parseDistribution } from '../core/distributions/parse.ts';
import { reportComparison, type ComparisonReport } from '../presentation/simulation.ts';
import { splitOptions } from './arguments.ts';
import type { ProgressOptions } from './data.ts';

/** The risk, bias and variance of estimators, by simulation on the same seeded samples. */
export function compare(request: ComparisonRequest, options: ProgressOptions = {}): ComparisonReport {
  validateRequest('compare', request);
  return reportComparison(request, splitOptions('compare', options, request).progress);
}

/**
 * A seeded sample from a distribution. With the same seed, a larger sample starts with the values of a smaller one.
 * @example draw('normal(mean=3, sd=2)', 100, { seed: 7 })
 */
export function draw(distribution: string, size: number, options: { readonly seed?: number } = {}): Float64Array {
  const { seed } = splitOptions('draw', options, { distribution, size }).request;
  return drawValues(parseDistribution(distribution), size, seed);
}
