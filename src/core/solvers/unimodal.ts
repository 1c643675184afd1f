import { clamp, createPointInterval, getMidpoint, type Interval } from '../../numeric/interval.ts';
import { findRoot } from '../../numeric/root.ts';
import type { Minimum, RedescendingShape } from '../loss.ts';
import { findDerivativeRoot } from './convex.ts';
import type { Objective } from './minimum.ts';

/**
 * The risk is the density convolved with the loss. Where both are unimodal so is the risk, provided that both are
 * symmetric (Wintner's theorem) or one is log-concave (Ibragimov's). Undefined where neither theorem applies.
 */
export function minimizeUnimodal(objective: Objective, shape: RedescendingShape): Minimum | undefined {
  const minimizer = findUnimodalMinimizer(objective, shape);
  if (!minimizer) return undefined;
  const risk = objective.evaluate(getMidpoint(minimizer));
  return { minimizers: [minimizer], minimizerCount: 1, risk, guarantee: 'certified', localMinima: [] };
}

function findUnimodalMinimizer(objective: Objective, { rho, scale }: RedescendingShape): Interval | undefined {
  const { population } = objective;
  const { unimodalShape, support } = population;
  if (!unimodalShape) return undefined;
  const radius = rho.supportRadius * scale;
  const interior = { low: support.low + radius, high: support.high - radius };
  if (unimodalShape.isUniform && rho.hasKnot && interior.low < interior.high) return interior;
  if (unimodalShape.isSymmetric) return createPointInterval(unimodalShape.mode);
  if (!unimodalShape.isLogConcave && !rho.hasLogConcaveKernel) return undefined;
  const derivative = (h: number): number => objective.evaluateDerivative(h);
  if (radius > population.getScale()) return createPointInterval(findDerivativeRoot(population, derivative));
  // A narrow loss has its minimizer within `radius` of the mode. Far from there, the derivative underflows.
  const [low, high] = [-radius, radius].map((offset) => clamp(unimodalShape.mode + offset, support.low, support.high));
  return createPointInterval(findRoot(derivative, low, high));
}
