import { findPartitionPoint } from '../../common/search.ts';
import { computeSum } from '../../numeric/sum.ts';
import type { WeightedValues } from '../sample/buckets.ts';
import { computeQuadratureWeights, createFrame, NODE_COUNT, UNIT_NODES } from '../sample/quadrature.ts';

/** In scales. Over this length, a rule integrates the Gaussian kernel with an error below 1e-13 of its weight. */
const RUN_LENGTH = 0.5;
/** A heavier run keeps its values, since the risk near it may be far smaller than its weight. */
const MAX_RUN_PROBABILITY = 0.01;

/**
 * Replaces each dense run of ascending values by a quadrature rule, under which a smooth ρ has the same sum. Adjacent
 * rules may overlap slightly, so the result is only nearly ascending.
 */
export function compressValues(
  sorted: Required<WeightedValues>,
  totalWeight: number,
  scale: number,
): Required<WeightedValues> {
  const { values, weights } = sorted;
  const compressed = { values: new Float64Array(values.length), weights: new Float64Array(values.length) };
  let size = 0;
  const append = (value: number, weight: number): void => {
    compressed.values[size] = value;
    compressed.weights[size++] = weight;
  };
  for (let start = 0, end = 1; start < values.length; start = end++) {
    const limit = values[start] + RUN_LENGTH * scale;
    if (start + 2 * NODE_COUNT < values.length && values[start + 2 * NODE_COUNT] < limit) {
      end = findPartitionPoint(values.length, (index) => values[index] < limit);
      const frame = createFrame({ low: values[start], high: values[end - 1] });
      // At a large offset, rounding widens the frame.
      if (
        frame.radius < 0.55 * RUN_LENGTH * scale &&
        computeSum(weights, start, end) <= MAX_RUN_PROBABILITY * totalWeight
      ) {
        const rule = computeQuadratureWeights(sorted, start, end, frame);
        rule.forEach((weight, node) => append(frame.center + frame.radius * UNIT_NODES[node], weight));
        continue;
      }
    }
    for (let index = start; index < end; index++) append(values[index], weights[index]);
  }
  return size === values.length
    ? sorted
    : { values: compressed.values.slice(0, size), weights: compressed.weights.slice(0, size) };
}
