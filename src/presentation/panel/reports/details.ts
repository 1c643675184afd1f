import type { Dataset } from '../../../analysis/dataset.ts';
import { Risk } from '../../../core/risk.ts';
import { Sample } from '../../../core/sample/sample.ts';
import { isNearlyEqual } from '../../../numeric/rounding.ts';
import { getResolution } from '../../answer.ts';
import { convertNanToNull, formatNumber } from '../../format.ts';
import { reportPoint } from '../../minimize.ts';
import { getDefaultWindow } from '../../window.ts';
import { computeRange, computeTrace } from './trace.ts';
import type { GuessReport, LossShapeReport } from './types.ts';

/** The risk at a guess. `lossNames` are the current and the pinned losses, which decide the identities shown. */
export function createGuessReport(
  dataset: Dataset,
  risk: Risk,
  h: number,
  lossNames: readonly (string | undefined)[],
): GuessReport {
  const point = reportPoint(risk, h);
  const [value, minimum] = [point.risk ?? NaN, risk.minimize().risk];
  const { loss } = risk;
  const sharesAxis = loss.usesData && loss.predicts !== 'rate';
  return {
    ...point,
    slope: loss.zeroDerivativeReason ? null : point.slope,
    excessRisk: isNearlyEqual(value, minimum) && value < Infinity ? 0 : convertNanToNull(value - minimum),
    cumulativeFraction: sharesAxis ? dataset.sample?.computeCdf(h) : undefined,
    identities:
      sharesAxis && lossNames.includes('squared') ? formatIdentities(dataset, h, lossNames.includes('absolute')) : [],
  };
}

function formatIdentities(dataset: Dataset, h: number, includesAbsolute: boolean): string[] {
  const squared = dataset.getRisk({ loss: 'squared' });
  const { population } = squared;
  if (!Number.isFinite(population.getVariance())) return [];
  const [mean, guess] = [population.getMean(), h].map((value) => formatNumber(value, getResolution(squared, h)));
  const total = formatNumber(squared.evaluate(h));
  const terms = dataset.sample ? 'variance + (mean − h)²' : 'Var(Y) + (E[Y] − h)²';
  const numbers = `${formatNumber(population.getVariance())} + (${mean} − ${h < 0 ? `(${guess})` : guess})²`;
  if (!includesAbsolute) return [`R(h) = ${terms} = ${numbers} = ${total}`];
  const absolute = dataset.getRisk({ loss: 'absolute' }).evaluate(h);
  return [
    `R_sq(h) = ${terms} = ${numbers} = ${total}`,
    `R_abs(h)² ≤ R_sq(h): ${formatNumber(absolute ** 2)} ≤ ${total}`,
  ];
}

/** L(h, y) for the median y, as the risk of a sample of that one value. */
export function computeLossShape({ loss, population }: Risk): LossShapeReport {
  const y = population.getQuantile(0.5).high;
  const risk = new Risk(loss, new Sample(Float64Array.of(y)));
  // As wide as the values lie, unless the loss's own scale would then be too narrow or too wide to see.
  const dataRadius = 4 * population.getScale();
  const scale = loss.parameters.find(({ kind }) => kind === 'scale')?.value;
  const radius = scale ? Math.min(Math.max(dataRadius, 2.5 * scale), 10 * scale, Number.MAX_VALUE / 4) : dataRadius;
  const lowerBound = loss.domain?.low ?? -Infinity;
  const window =
    loss.predicts === 'rate'
      ? getDefaultWindow(risk, risk.minimize())
      : { low: y - radius > lowerBound ? y - radius : lowerBound + (y - lowerBound) / 20, high: y + radius };
  const trace = computeTrace(risk, window);
  return { y, plot: { ...trace, window, range: computeRange(trace) } };
}
