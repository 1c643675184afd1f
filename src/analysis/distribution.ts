import { formatCount, formatQuantity } from '../common/messages.ts';
import { Refusal } from '../common/refusal.ts';
import type { Distribution } from '../core/distributions/distribution.ts';
import { parseDistribution } from '../core/distributions/parse.ts';
import { Sample } from '../core/sample/sample.ts';
import { DEFAULT_SEED } from '../core/simulation/names.ts';
import { createSampler } from '../core/simulation/random.ts';
import { createDataset, type Dataset } from './dataset.ts';

export interface DistributionDataset extends Dataset {
  readonly distribution: Distribution;
}

export const MAX_SAMPLE_SIZE = 10_000_000;

export function createDistributionDataset(text: string): DistributionDataset {
  const distribution = parseDistribution(text);
  return createDataset({ population: distribution, distribution, name: distribution.text });
}

/** For the same seed, a smaller sample is a prefix of a larger one. */
export function drawValues(distribution: Distribution, size: number, seed = DEFAULT_SEED): Float64Array {
  checkCount('size', size, 1, MAX_SAMPLE_SIZE);
  return createSampler(distribution, seed)(new Float64Array(size));
}

export function createDrawnDataset(distribution: Distribution, size: number, seed?: number): Dataset {
  const sample = new Sample(drawValues(distribution, size, seed));
  return createDataset({
    population: sample,
    sample,
    name: `${formatQuantity(size, 'draw')} from ${distribution.text}`,
  });
}

export function checkCount(option: string, count: number, min: number, max: number): void {
  if (Number.isInteger(count) && count >= min && count <= max) return;
  const message = `The ${option === 'size' ? option : `number of ${option}`} must be an integer from ${min} to ${formatCount(max)}; got ${count}.`;
  throw new Refusal('call', 'invalid-option', message, { parameters: { option } });
}
