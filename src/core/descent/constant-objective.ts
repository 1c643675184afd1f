import { Refusal } from '../../common/refusal.ts';
import { clamp, getMidpoint } from '../../numeric/interval.ts';
import { roundToDigits } from '../../numeric/rounding.ts';
import type { Loss } from '../loss.ts';
import type { Risk } from '../risk.ts';
import { Sample } from '../sample/sample.ts';
import type { BatchSource, DescentObjective, Point } from './objective.ts';

/** Below this scale, the differences of the values are subnormal and lose their digits. */
const MIN_SCALE = 1e-300;

/** About how far from its minimizer the risk doubles, and at most the minimizer's magnitude. */
function estimateBasinWidth(risk: Risk, minimizer: number): number {
  const minimum = risk.evaluate(minimizer);
  let width = Math.abs(minimizer);
  while (
    minimum > 0 &&
    width > 1e-12 * Math.abs(minimizer) &&
    [-width, width].every((step) => risk.evaluate(minimizer + step / 2) > 2 * minimum)
  )
    width /= 2;
  return width;
}

/** Halves `width` until it no longer reaches the plateau on both sides of the minimizer. */
function shrinkToBasin(risk: Risk, minimizer: number, width: number): number {
  const computeRise = (step: number): number => risk.evaluate(minimizer + step) - risk.evaluate(minimizer);
  while (
    width > 1e-15 * Math.abs(minimizer) &&
    [-width, width].every((step) => computeRise(step / 2) > 0.99 * computeRise(step))
  )
    width /= 2;
  return width;
}

function estimateScale(risk: Risk): number {
  const { loss, population } = risk;
  if (loss.predicts === 'rate') return 1 / (population.getMean() || 1);
  const best = loss.shape.kind === 'formula' && loss.usesData ? risk.minimize().minimizers.at(0) : undefined;
  // The h of a formula need not have the unit of the values.
  const { low, high } = population.support;
  if (best && (best.high < low || best.low > high) && getMidpoint(best) !== 0)
    return estimateBasinWidth(risk, getMidpoint(best));
  if (best && loss.getProperties().outliers === 'bounded')
    return shrinkToBasin(risk, getMidpoint(best), population.getScale());
  const widths = loss.getProperties().convex ? [] : loss.parameters.filter(({ kind }) => kind === 'scale');
  return Math.min(population.getScale(), ...widths.map(({ value }) => value));
}

/** A convex risk starts to one side of the data, so that the path is visible; any other starts at their median. */
function chooseStart(risk: Risk, scale: number): number {
  const { loss, population } = risk;
  const median = getMidpoint(population.getQuantile(0.5));
  const amongData = loss.getProperties().convex
    ? [population.getQuantile(0.1).low, population.getQuantile(0.9).high, median - scale]
    : [population.getQuantile(0.5).low];
  const candidates = loss.predicts === 'rate' ? [scale / 4] : loss.usesData ? amongData : [0, 1, -1];
  const isUsable = (h: number): boolean =>
    Number.isFinite(risk.evaluate(h)) && Number.isFinite(risk.evaluateDerivative(h));
  const hasSlope = (h: number): boolean => isUsable(h) && risk.evaluateDerivative(h) !== 0;
  const roundStart = (h: number): number =>
    roundToDigits(h, clamp(Math.ceil(Math.log10(Math.abs(h) / scale)) + 3, 3, 17));
  const minimizers = risk.minimize().minimizers.map(getMidpoint).slice(0, 1);
  const nearMinimizers = minimizers.flatMap((h) => [h - scale / 2, h + scale / 2]);
  const start =
    [...candidates, ...nearMinimizers].map(roundStart).find(hasSlope) ??
    [...minimizers, ...candidates, 2, 0.5].find(isUsable);
  const { reason } = risk.minimize();
  if (start === undefined && reason)
    throw new Refusal('data', 'invalid-start', `The risk is not finite at any start. ${reason}`);
  return start ?? median;
}

export function requireGradient({ zeroDerivativeReason, text }: Loss): void {
  if (!zeroDerivativeReason) return;
  throw new Refusal(
    'call',
    'unsupported-loss',
    `Gradient descent cannot work on ${text}: ${zeroDerivativeReason}. Minimize it directly instead.`,
  );
}

function createBatchSource({ derivative }: Loss, { values, weights, count, totalWeight }: Sample): BatchSource {
  return {
    rowCount: count,
    computeGradient: ([h], rows) => {
      const sum = rows.reduce((total, row) => total + (weights?.[row] ?? 1) * derivative(h, values[row]), 0);
      return [sum / (rows.length * (totalWeight / count))];
    },
  };
}

/** R(h) for a constant prediction, whose global minimum is known. */
export function createConstantObjective(risk: Risk): DescentObjective {
  const { loss, population } = risk;
  requireGradient(loss);
  const scale = estimateScale(risk);
  if (scale < MIN_SCALE)
    throw new Refusal(
      'data',
      'underflow',
      `The scale of the risk, ${scale}, is too small for gradient descent in double precision. Rescale the values.`,
    );
  const { convex, outliers } = loss.getProperties();
  const { minimizers, risk: minimumRisk, period } = risk.minimize();
  const findNearest = ([h]: Point): Point | undefined =>
    minimizers
      .map(({ low, high }) => {
        const shift = period ? period * Math.round((h - low) / period) : 0;
        return [clamp(h, low + shift, high + shift)];
      })
      .sort(([left], [right]) => Math.abs(left - h) - Math.abs(right - h))
      .at(0);
  return {
    evaluate: ([h]) => risk.evaluate(h),
    computeGradient: ([h]) => [risk.evaluateDerivative(h)],
    // The result of `minimize` stands beside every descent as the global minimum, with its own guarantee.
    minimum: { risk: Number.isNaN(minimumRisk) ? Infinity : minimumRisk, isProven: true, findNearest },
    scale,
    isConvex: convex,
    hasPlateaus: outliers === 'bounded',
    isOutsideDomain: ([h], value) =>
      (Number.isNaN(value) || outliers === 'infinite') &&
      !loss.getFeatures?.(h).overflows?.(population.getQuantile(0.5).low),
    getDefaultStart: () => [chooseStart(risk, scale)],
    batchSource:
      loss.usesData && population instanceof Sample && loss.shape.kind !== 'maximum'
        ? createBatchSource(loss, population)
        : undefined,
  };
}
