// Each `compute…Divergence` returns the value that a singularity forces on the integral: ±Infinity or NaN, and
// otherwise 0. The results can therefore be added to each other and to a finite integral.
import type { Interval } from '../../../numeric/interval.ts';
import { findBoundary } from '../../../numeric/root.ts';
import type { Features } from '../../features.ts';
import type { Integrand } from './transform.ts';

/** The adjacent doubles between `inside` and `outside` at which `f` changes from finite to non-finite. */
export function findFiniteBoundary(f: Integrand, inside: number, outside: number): [inside: number, outside: number] {
  const isFiniteAt = (x: number): boolean => {
    if (Number.isFinite(f(x))) return true;
    outside = x;
    return false;
  };
  return [findBoundary(isFiniteAt, inside, outside), outside];
}

/** The point between `low` and `high` at which `f` jumps. NaN if its change there is gradual, or due to a pole. */
export function findJump(f: Integrand, low: number, high: number): number {
  let lowValue = f(low);
  let highValue = f(high);
  const initialChange = Math.abs(highValue - lowValue);
  const tolerance = 1e-14 * (high - low);
  while (high - low > tolerance) {
    const middle = low / 2 + high / 2;
    if (middle === low || middle === high) break;
    const value = f(middle);
    if (Math.abs(value - lowValue) > Math.abs(highValue - value)) {
      high = middle;
      highValue = value;
    } else {
      low = middle;
      lowValue = value;
    }
    const relativeChange = Math.abs(highValue - lowValue) / initialChange;
    if (!(relativeChange > 0.3 && relativeChange < 3)) return NaN;
  }
  return high;
}

/** Whether a function is non-finite at `y` only because it, or an intermediate result, exceeds the range of doubles. */
export function isOverflow(lastFiniteValue: number, y: number, features: Features | undefined): boolean {
  return features?.overflows?.(y) ?? Math.abs(lastFiniteValue) > 1e100;
}

/** Tests for an interval next to a breakpoint on which `f` is non-finite, however small its probability. */
export function computeBreakpointDivergence(
  f: Integrand,
  features: Features,
  { low, high }: Interval,
  scale: number,
): number {
  let sum = 0;
  for (const y of features.breakpoints) {
    if (!(y > low && y < high)) continue;
    const offset = 1e-12 * Math.max(Math.abs(y), scale);
    for (const neighbor of [Math.max(y - offset, (low + y) / 2), Math.min(y + offset, (y + high) / 2)]) {
      const value = f(neighbor);
      if (!Number.isFinite(value) && neighbor !== low && neighbor !== high && !features.overflows?.(neighbor))
        sum += value;
    }
  }
  return sum;
}

/** Tests whether `f` grows at least like 1/distance toward a pole that is much closer to `y` than `offset`. */
export function computePoleDivergence(f: Integrand, y: number, offset: number): number {
  let sum = 0;
  for (const step of [-offset, offset]) {
    const [near, far] = [f(y + step), f(y + 100 * step)];
    if (Number.isFinite(near / far) && near / far > 97) sum += near * Infinity;
  }
  return sum;
}
