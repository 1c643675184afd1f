import { clamp, createPointInterval, getMidpoint } from '../../numeric/interval.ts';
import { findRoot } from '../../numeric/root.ts';
import { computeUlp } from '../../numeric/rounding.ts';
import type { Minimum, SmoothConvexShape } from '../loss.ts';
import type { Population } from '../population.ts';
import { minimizeHuberInBand } from '../sample/huber-band.ts';
import { createExactMinimum, createInfiniteMinimum, type Objective } from './minimum.ts';

/** The root of a non-decreasing derivative that is ≤ 0 at the smallest value and ≥ 0 at the largest. */
export function findDerivativeRoot(population: Population, derivative: (h: number) => number): number {
  const support = population.atoms?.support ?? population.support;
  const findBracketEnd = (direction: 1 | -1): number => {
    if (population.atoms) return direction < 0 ? support.low : support.high;
    const median = getMidpoint(population.getQuantile(0.5));
    for (let distance = population.getScale(); ; distance *= 4) {
      const h = clamp(median + direction * distance, support.low, support.high);
      if (h === support.low || h === support.high || !(direction * derivative(h) < 0)) return h;
    }
  };
  return findRoot(derivative, findBracketEnd(-1), findBracketEnd(1));
}

/** The minimum of a convex risk with one minimizer. `derivative` may be any function with the sign of R′. */
export function minimizeConvex(
  objective: Objective,
  derivative = (h: number): number => objective.evaluateDerivative(h),
): Minimum {
  const { population } = objective;
  if (!population.atoms && !Number.isFinite(objective.evaluate(getMidpoint(population.getQuantile(0.5)))))
    return createInfiniteMinimum();
  return createExactMinimum(objective, createPointInterval(findDerivativeRoot(population, derivative)));
}

/** Residuals are divided by the largest one, so that no power overflows or underflows. */
function minimizeHomogeneous(objective: Objective): Minimum {
  const { population, loss } = objective;
  const { low, high } = population.atoms?.support ?? population.support;
  return minimizeConvex(objective, (h) => {
    const unit =
      high / 2 - low / 2 < Infinity ? Math.max(h / 2 - low / 2, high / 2 - h / 2) || 1 : population.getScale();
    return objective.computeMean(h, (_, y) => loss.derivative((h / 2 - y / 2) / unit, 0));
  });
}

/** Between two halves of equal weight that are more than 2·`radius` apart, the derivative is 0 throughout. */
function minimizeWithLinearTails(objective: Objective, radius: number): Minimum {
  const { atoms } = objective.population;
  const solution = atoms && minimizeHuberInBand(atoms, radius);
  if (solution) return createExactMinimum(objective, createPointInterval(solution.minimizer), solution.risk);
  const minimum = minimizeConvex(objective);
  const median = objective.population.getQuantile(0.5);
  const [low, high] = [median.low + radius, median.high - radius];
  if (!(low <= high)) return minimum;
  const isWide = high - low > 4 * computeUlp(Math.max(-median.low, median.high));
  return createExactMinimum(objective, isWide ? { low, high } : createPointInterval(low));
}

/** Between two distant halves of equal weight every tanh rounds to ±1, so this sums the deficits from ±1. */
function minimizeWithTanhDerivative(objective: Objective, scale: number): Minimum {
  const { low, high } = objective.population.getQuantile(0.5);
  const gap = (high - low) / scale;
  if (gap < 16) return minimizeConvex(objective);
  const computeDeficit = (h: number, y: number): number =>
    Math.sign(y - h) / (Math.exp(Math.max((2 * Math.abs(y - h)) / scale - gap, -600)) + Math.exp(-gap));
  const root = findRoot((h) => objective.computeMean(h, computeDeficit), low + scale, high - scale);
  return createExactMinimum(objective, createPointInterval(root));
}

export function minimizeSmoothConvex(objective: Objective, shape: SmoothConvexShape): Minimum {
  if (shape.linearBeyond !== undefined) return minimizeWithLinearTails(objective, shape.linearBeyond);
  if (shape.tanhScale !== undefined) return minimizeWithTanhDerivative(objective, shape.tanhScale);
  return shape.degree === undefined ? minimizeConvex(objective) : minimizeHomogeneous(objective);
}
