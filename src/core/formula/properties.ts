// The properties of a typed loss are observed at a few values y, for h from very near each to very far.
import { getMidpoint } from '../../numeric/interval.ts';
import { computeUlp, isNearlyEqual, sortUnique } from '../../numeric/rounding.ts';
import type { LossFunction, LossProperties, OutlierGrowth } from '../loss.ts';
import type { Population } from '../population.ts';

type ObservedLoss = Required<Pick<LossFunction, 'value' | 'derivative' | 'getBreakpoints'>>;

const DEFAULT_TRIAL_VALUES = [0.25, 3, 11.5];
const RELATIVE_DISTANCES = Array.from(
  { length: 209 },
  (_, step) => 2 ** Math.floor(step / 4 - 12) * (1 + (step % 4) / 4),
);
const TOLERANCE = 1e-9;

/** Values from the population, since a loss need make sense for its values only. */
export function selectTrialValues(population: Population | undefined): number[] {
  if (!population) return DEFAULT_TRIAL_VALUES;
  const { atoms, support } = population;
  if (atoms === population) return sortUnique([support.low, support.high, atoms.values[atoms.count >> 1]]);
  return sortUnique([0.1, 0.6, 0.9].map((probability) => population.getQuantile(probability).low));
}

function isConvex(points: readonly number[], losses: readonly number[]): boolean {
  const last = losses.findLastIndex(Number.isFinite);
  for (let index = losses.findIndex(Number.isFinite) + 1; index < last; index++) {
    const fraction = (points[index] - points[index - 1]) / (points[index + 1] - points[index - 1]);
    const chord = losses[index - 1] * (1 - fraction) + losses[index + 1] * fraction;
    if (!(losses[index] <= chord + TOLERANCE * Math.abs(chord) + Number.EPSILON)) return false;
  }
  return true;
}

/** Whether the gap that `measureGap` takes between the two sides of `h` fails to shrink as they approach it. */
function hasJumpAt(f: (h: number) => number, h: number, measureGap: (below: number, above: number) => number): boolean {
  const [farGap, nearGap] = [1e-6, 1e-12]
    .map((step) => step * (Math.abs(h) || 1))
    .map((step) => measureGap(f(h - step), f(h + step)));
  return nearGap > TOLERANCE * (1 + Math.abs(f(h))) ? nearGap >= 0.9 * farGap : nearGap === Infinity;
}

function isDifferentiable({ value, derivative, getBreakpoints }: ObservedLoss, y: number): boolean {
  return getBreakpoints(y).every((h) => {
    const loss = value(h, y);
    const measureValueGap = (below: number, above: number): number => Math.abs(below - loss) + Math.abs(above - loss);
    const measureDerivativeGap = (below: number, above: number): number => Math.abs(above - below);
    return (
      !Number.isFinite(loss) ||
      !(
        hasJumpAt((x) => value(x, y), h, measureValueGap) || hasJumpAt((x) => derivative(x, y), h, measureDerivativeGap)
      )
    );
  });
}

/** Whether the values of `f` at 10⁴, 10⁸ and 10¹² keep falling without converging. */
function isUnboundedBelow(f: (distance: number) => number): boolean {
  const [near, middle, far] = [1e4, 1e8, 1e12].map(f);
  return far === -Infinity || (far < middle && middle - far >= 0.9 * (near - middle) && far < 0);
}

function classifyOutlierGrowth({ value }: ObservedLoss, h: number, unit: number): OutlierGrowth {
  const sides = [unit, -unit]
    .map((step) => [0.9, 1e12, 1e15].map((factor) => value(h, h + factor * step)))
    .filter(([, , far]) => !Number.isNaN(far));
  if (sides.length > 0 && sides.every(([, , far]) => far < value(h, h))) return 'rewarded';
  if (sides.some(([near]) => near === Infinity)) return 'infinite';
  const exponents = sides.map(([, middle, far]) =>
    far === Infinity ? Infinity : middle > 0 && far > 0 ? Math.log10(far / middle) / 3 : 0,
  );
  const exponent = Math.max(0, ...exponents);
  if (exponent < 0.002) return 'bounded';
  if (exponent < 1.002) return exponent < 0.998 ? 'sublinear' : 'linear';
  if (exponent < 2.002) return exponent < 1.998 ? 'superlinear' : 'quadratic';
  return 'steeper';
}

/** `hasSteps` is true for a loss that rounds a function of h, and so jumps without end. */
export function observeProperties(
  loss: ObservedLoss,
  hasSteps: boolean,
  trialValues = DEFAULT_TRIAL_VALUES,
): LossProperties {
  const { value } = loss;
  const getDistances = (y: number): number[] =>
    // Rounded to the spacing of doubles at y, so that y ± distance is exact.
    RELATIVE_DISTANCES.map((distance) => Math.abs(y) + distance * Math.max(1, 1e-6 * Math.abs(y)) - Math.abs(y));
  const trials = trialValues.map((y) => {
    const points = sortUnique([
      y,
      ...loss.getBreakpoints(y),
      ...getDistances(y).flatMap((distance) => [y - distance, y + distance]),
    ]);
    return { y, points, losses: points.map((h) => value(h, y)) };
  });
  const isSymmetricAt = (y: number, distance: number): boolean => {
    const [below, above] = [value(y - distance, y), value(y + distance, y)];
    return Object.is(below, above) || isNearlyEqual(below, above, TOLERANCE);
  };
  // 0·log 0 is undefined at h = y, where its limit is 0.
  const isZeroAt = (y: number): boolean =>
    Math.abs(
      [y, y + computeUlp(y), y - computeUlp(y)].map((h) => value(h, y)).find((loss) => !Number.isNaN(loss)) ?? NaN,
    ) < 1e-12;
  const interiorPoint =
    trialValues.length === 2
      ? getMidpoint({ low: trialValues[0], high: trialValues[1] })
      : trialValues[trialValues.length >> 1];
  return {
    zeroAtValue: trialValues.every(isZeroAt),
    neverNegative: trials.every(({ losses }) => !losses.some((loss) => loss < -1e-12)),
    boundedBelow: trials.every(
      ({ y, losses }) =>
        !losses.includes(-Infinity) &&
        ![1, -1].some((side) =>
          isUnboundedBelow((distance) => value(y + side * distance * Math.max(1, Math.abs(y)), y)),
        ),
    ),
    symmetric: trialValues.every((y) => getDistances(y).every((distance) => isSymmetricAt(y, distance))),
    convex: !hasSteps && trials.every(({ points, losses }) => isConvex(points, losses)),
    differentiable: !hasSteps && trialValues.every((y) => isDifferentiable(loss, y)),
    outliers: classifyOutlierGrowth(loss, interiorPoint, Math.max(1, Math.abs(interiorPoint))),
  };
}
