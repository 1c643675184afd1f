import type { Progress } from '../../common/progress.ts';
import { Refusal } from '../../common/refusal.ts';
import { MIN_NORMAL } from '../../numeric/rounding.ts';
import { matchRedescending } from '../formula/structure.ts';
import type { Minimum } from '../loss.ts';
import {
  minimizeLikelihood,
  minimizeLogQuadratic,
  minimizeMaximum,
  minimizePiecewiseLinear,
  minimizeQuadratic,
  minimizeZeroOne,
} from './closed-form.ts';
import { minimizeSmoothConvex } from './convex.ts';
import type { Objective } from './minimum.ts';
import { minimizeRedescending } from './redescending.ts';
import { searchMinimum } from './search.ts';
import { minimizeUnimodal } from './unimodal.ts';

/** Iterative solvers divide by differences of values, which subnormal numbers do not resolve. */
function checkNotSubnormal({ loss, population: { support } }: Objective): void {
  const magnitude = Math.max(-support.low, support.high);
  if (magnitude >= MIN_NORMAL || magnitude === 0) return;
  throw new Refusal(
    'data',
    'subnormal-data',
    `The values are too small for ${loss.name ?? loss.text}: the largest magnitude, ${magnitude}, is subnormal. Rescale them.`,
  );
}

/** Chooses the solver from the shape of the loss. */
export function findMinimum(objective: Objective, progress: Progress): Minimum {
  const declaredShape = objective.loss.shape;
  const shape = (declaredShape.kind === 'formula' && matchRedescending(declaredShape.expression)) || declaredShape;
  switch (shape.kind) {
    case 'quadratic':
      if (shape.getWeight) checkNotSubnormal(objective);
      return minimizeQuadratic(objective, shape.getWeight);
    case 'log-quadratic':
      return minimizeLogQuadratic(objective);
    case 'likelihood':
      return minimizeLikelihood(objective, shape.computeEstimate);
    case 'maximum':
      return minimizeMaximum(objective);
    case 'zero-one':
      return minimizeZeroOne(objective);
    case 'piecewise-linear':
      return minimizePiecewiseLinear(objective, shape);
    case 'smooth-convex':
      checkNotSubnormal(objective);
      return minimizeSmoothConvex(objective, shape);
    case 'redescending': {
      checkNotSubnormal(objective);
      const { atoms } = objective.population;
      if (atoms) return minimizeRedescending(objective, atoms, shape, progress);
      return minimizeUnimodal(objective, shape) ?? searchMinimum(objective, progress);
    }
    case 'formula':
      checkNotSubnormal(objective);
      return searchMinimum(objective, progress);
  }
}
