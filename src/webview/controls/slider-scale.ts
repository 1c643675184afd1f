import { clamp } from '../../numeric/interval.ts';
import type { SliderRange } from '../../presentation/panel/reports/types.ts';

/** Divides 0.005 to 0.995 into round steps, and is even, so that a range has a middle position. */
export const SLIDER_STEP_COUNT = 198;

export function computePosition(value: number, { low, high, isLogarithmic }: SliderRange): number {
  const fraction = isLogarithmic ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
  return Number.isNaN(fraction) ? 0 : Math.round(clamp(fraction, 0, 1) * SLIDER_STEP_COUNT);
}

/** Rounded to three digits, so that a dragged value reads like a typed one. */
export function computeValue(position: number, { low, high, isLogarithmic }: SliderRange): number {
  const fraction = position / SLIDER_STEP_COUNT;
  return Number(
    (isLogarithmic ? low * (high / low) ** fraction : low * (1 - fraction) + high * fraction).toPrecision(3),
  );
}

/** A range for a value of which nothing else is known. */
export function createRangeAround(value: number): SliderRange {
  if (value === 0) return { low: -1, high: 1, isLogarithmic: false };
  const [low, high] = value > 0 ? [value / 100, value * 100] : [value * 100, value / 100];
  return { low, high, isLogarithmic: true };
}
