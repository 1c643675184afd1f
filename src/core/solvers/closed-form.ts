import { Refusal } from '../../common/refusal.ts';
import { computeLogRatio } from '../../numeric/elementary.ts';
import { clamp, computeMidpoint, createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { computeUlp } from '../../numeric/rounding.ts';
import type { Minimum, PiecewiseLinearShape } from '../loss.ts';
import { Sample } from '../sample/sample.ts';
import { minimizeConvex } from './convex.ts';
import { createExactMinimum, createNoMinimum, MAX_MINIMIZER_COUNT, type Objective } from './minimum.ts';

export function minimizeQuadratic(objective: Objective, getWeight?: (y: number) => number): Minimum {
  const { population } = objective;
  if (!getWeight) return createExactMinimum(objective, createPointInterval(population.getMean()));
  // Weights are taken relative to a reference weight, so that their sum does not overflow.
  const referenceWeight = getWeight(population.atoms?.support.low ?? getMidpoint(population.getQuantile(0.5)));
  const meanWeight = population.computeExpectation((y) => getWeight(y) / referenceWeight);
  const weightedMean = population.computeExpectation((y) => (getWeight(y) / referenceWeight) * y) / meanWeight;
  return createExactMinimum(objective, createPointInterval(weightedMean));
}

export function minimizeLogQuadratic(objective: Objective): Minimum {
  const { population } = objective;
  const { low, high } = population.support;
  const median = getMidpoint(population.getQuantile(0.5));
  const rootOfRatio = Math.exp(population.computeExpectation((y) => computeLogRatio(y, median)) / 2);
  return createExactMinimum(objective, createPointInterval(clamp(median * rootOfRatio * rootOfRatio, low, high)));
}

export function minimizeLikelihood(objective: Objective, computeEstimate: (mean: number) => number): Minimum {
  const mean = objective.population.getMean();
  const estimate = computeEstimate(mean);
  if (estimate < Infinity) return createExactMinimum(objective, createPointInterval(estimate));
  if (mean === 0) return createNoMinimum(-Infinity, 'Every value is 0, so the risk falls without end as h grows.');
  throw new Refusal(
    'data',
    'subnormal-data',
    `The mean ${mean} is too small: the minimizer exceeds the range of a double.`,
  );
}

export function minimizeMaximum(objective: Objective): Minimum {
  const { low, high } = objective.population.support;
  return createExactMinimum(objective, createPointInterval(computeMidpoint(low, high)), high / 2 - low / 2);
}

export function minimizeZeroOne(objective: Objective): Minimum {
  const { values } = objective.population.getModes();
  if (values.length === 0) return createNoMinimum(1, 'No single value has any probability.');
  const minimizers = Array.from({ length: Math.min(values.length, MAX_MINIMIZER_COUNT) }, (_, index) =>
    createPointInterval(values[index]),
  );
  const risk = objective.evaluate(values[0]);
  return { minimizers, minimizerCount: values.length, risk, guarantee: 'exact', localMinima: [] };
}

/** max(0, |r| − ε) is the mean of |r − ε| and |r + ε|, less ε, so its minimizers are the medians of y ± ε. */
function findShiftedMedian({ values, weights, count }: Sample, epsilon: number): Interval {
  const shiftedValues = new Float64Array(2 * count);
  for (let index = 0; index < count; index++) {
    shiftedValues[index] = values[index] - epsilon;
    shiftedValues[count + index] = values[index] + epsilon;
  }
  const shiftedWeights = weights && shiftedValues.map((_, index) => weights[index % count]);
  const median = new Sample(shiftedValues, shiftedWeights).getQuantile(0.5);
  return median.high - median.low <= 4 * computeUlp(Math.abs(median.low) + epsilon)
    ? createPointInterval(getMidpoint(median))
    : median;
}

export function minimizePiecewiseLinear(objective: Objective, { over, under, epsilon }: PiecewiseLinearShape): Minimum {
  const { population } = objective;
  const { atoms, support } = population;
  if (epsilon === 0) {
    const isOneSided = over === Infinity;
    const quantile = isOneSided
      ? createPointInterval(support.low)
      : population.getQuantile(under / 2 / (over / 2 + under / 2));
    return createExactMinimum(
      objective,
      quantile,
      atoms?.computePinballRisk(getMidpoint(quantile), isOneSided ? 0 : over, under),
    );
  }
  if (atoms && over === under) return createExactMinimum(objective, findShiftedMedian(atoms, epsilon));
  const zeroRiskInterval = { low: support.high - epsilon, high: support.low + epsilon };
  return zeroRiskInterval.low <= zeroRiskInterval.high
    ? createExactMinimum(objective, zeroRiskInterval)
    : minimizeConvex(objective);
}
