import { clamp, type Interval } from '../../numeric/interval.ts';

/** Scales a window's width around `focus`, if it is inside, or else the midpoint. It stops at the limits of doubles. */
export function zoomWindow({ low, high }: Interval, factor: number, focus: number | null): Interval {
  const center = focus !== null && focus >= low && focus <= high ? focus : low / 2 + high / 2;
  const next = { low: center - (center - low) * factor, high: center + (high - center) * factor };
  return isDrawable(next) ? next : { low, high };
}

export function isDrawable({ low, high }: Interval): boolean {
  const width = high - low;
  return Number.isFinite(width) && width > Math.max(Math.abs(low) * 1e-13, 1e-300);
}

/** Moves a window by a fraction of its width. */
export function panWindow({ low, high }: Interval, fraction: number): Interval {
  const shift = (high - low) * fraction;
  return { low: low + shift, high: high + shift };
}

/** Snaps a pointer's coordinate to one of `targets` if it is close, and otherwise to a round number. */
export function snapCoordinate(h: number, { low, high }: Interval, targets: readonly number[] = []): number {
  const resolution = (high - low) / 300;
  const clamped = clamp(h, low + resolution, high - resolution);
  const getDistance = (target: number): number => Math.abs(target - clamped);
  const [nearest] = targets
    .filter((target) => getDistance(target) < 2 * resolution)
    .sort((a, b) => getDistance(a) - getDistance(b));
  const exponent = Math.floor(Math.log10(resolution));
  return nearest ?? Number(`${Math.round(clamped / 10 ** exponent)}e${exponent}`);
}
