import { forEachBlock } from '../../numeric/blocks.ts';
import { clamp, computeMidpoint } from '../../numeric/interval.ts';
import { findRoot } from '../../numeric/root.ts';
import { floorToPowerOfTwo } from '../../numeric/rounding.ts';
import { CompensatedSum } from '../../numeric/sum.ts';
import { getBandCapacity, MARGIN_Z_SCORE, MIN_BAND_VALUE_COUNT, SUBSAMPLE_SIZE } from './band.ts';
import { takeSubsample } from './buckets.ts';
import type { Sample } from './sample.ts';

interface ClippingPass {
  readonly values: Float64Array;
  readonly center: number;
  readonly delta: number;
}

/**
 * Totals over residuals that are inside ±δ, or outside it, for every shift up to `margin`. The others are kept, so
 * that the Huber risk of any such shift is exact without another pass.
 */
class ResidualTotals {
  readonly kept: Float64Array;
  keptCount = 0;
  innerCount = 0;
  /** The number of outer residuals that are positive, less the number that are negative. */
  signSum = 0;
  readonly innerSum = new CompensatedSum();
  readonly innerSquares = new CompensatedSum();
  readonly outerDistance = new CompensatedSum();

  hasOverflowed = false;
  private readonly pass: ClippingPass & { readonly margin: number };

  constructor(pass: ResidualTotals['pass'], capacity: number) {
    this.pass = pass;
    this.kept = new Float64Array(capacity);
    forEachBlock(0, pass.values.length, ResidualTotals.addBlock, this);
  }

  /** It has no branch: every residual is written, and the cursor advances only past one that is kept. */
  private static addBlock(this: void, start: number, end: number, totals: ResidualTotals): void {
    const { kept } = totals;
    if ((totals.hasOverflowed ||= totals.keptCount + end - start > kept.length)) return;
    const { values, delta, margin } = totals.pass;
    // Adding 0 lets V8 keep it unboxed.
    const center = totals.pass.center + 0;
    const innerRadius = delta - margin;
    const outerRadius = delta + margin;
    let keptCount = totals.keptCount | 0;
    let innerCount = 0;
    let signSum = 0;
    let innerSum = 0;
    let innerSquares = 0;
    let outerDistance = 0;
    for (let index = start | 0; index < (end | 0); index++) {
      const residual = values[index] - center;
      const distance = Math.abs(residual);
      const isInner = +(distance < innerRadius);
      const isOuter = +(distance > outerRadius);
      const innerResidual = isInner * residual;
      kept[keptCount] = residual;
      keptCount = (keptCount + 1 - isInner - isOuter) | 0;
      innerCount = (innerCount + isInner) | 0;
      signSum = (signSum + 2 * +(residual > outerRadius) - isOuter) | 0;
      innerSum += innerResidual;
      innerSquares += innerResidual * innerResidual;
      outerDistance += isOuter * distance;
    }
    totals.keptCount = keptCount;
    totals.innerCount += innerCount;
    totals.signSum += signSum;
    totals.innerSum.add(innerSum);
    totals.innerSquares.add(innerSquares);
    totals.outerDistance.add(outerDistance);
  }
}

function addClippedBlock(start: number, end: number, pass: ClippingPass & { readonly sum: CompensatedSum }): void {
  const { values, center, delta, sum } = pass;
  let innerSum = 0;
  let signSum = 0;
  for (let index = start | 0; index < (end | 0); index++) {
    const residual = values[index] - center;
    const sign = +(residual > delta) - +(residual < -delta);
    innerSum += (1 - (sign & 1)) * residual;
    signSum = (signSum + sign) | 0;
  }
  sum.add(innerSum + signSum * delta);
}

/** Σ clamp(value − h, ±δ), which falls as h rises and is 0 at the Huber center. */
function sumClippedResiduals(values: Float64Array, h: number, delta: number): number {
  const sum = new CompensatedSum();
  forEachBlock(0, values.length, addClippedBlock, { values, center: h, delta, sum });
  return sum.total;
}

/** An interval that is likely to hold the Huber center of the sample that `subsample` came from. */
function bracketCenter(
  subsample: Float64Array,
  { support }: Sample,
  delta: number,
): { center: number; margin: number } {
  // A rough root is enough, and saves most of the evaluations.
  const solveForSum = (target: number, tolerance: number): number =>
    findRoot(
      (h) => {
        const excess = sumClippedResiduals(subsample, h, delta) - target;
        return Math.abs(excess) > tolerance ? excess : 0;
      },
      support.low,
      support.high,
    );
  const pilot = solveForSum(0, Math.min(delta, support.high - support.low));
  const standardError = Math.sqrt(subsample.reduce((sum, value) => sum + clamp(value - pilot, -delta, delta) ** 2, 0));
  const [low, high] = [1, -1].map((sign) => solveForSum(sign * MARGIN_Z_SCORE * standardError, standardError / 8));
  // A center of few digits leaves the residuals of integers exact.
  const resolution = floorToPowerOfTwo((high - low) / 64);
  return { center: Math.round(computeMidpoint(low, high) / resolution) * resolution, margin: (high - low) / 2 };
}

/**
 * The minimizer and the mean of the Huber loss, from one pass over a large unweighted sample. Undefined where the
 * subsample's bracket misses, many values tie at a knot, or the minimizer may not be unique.
 */
export function minimizeHuberInBand(sample: Sample, delta: number): { minimizer: number; risk: number } | undefined {
  const { values, weights, count, support } = sample;
  if (weights || count < MIN_BAND_VALUE_COUNT || support.high - support.low === Infinity) return undefined;
  const subsample = takeSubsample(values, SUBSAMPLE_SIZE);
  const { center, margin } = bracketCenter(subsample, sample, delta);
  const capacity = getBandCapacity(subsample, count, (value) => Math.abs(Math.abs(value - center) - delta) <= margin);
  if (capacity === undefined || !(margin > 0)) return undefined;

  const totals = new ResidualTotals({ values, center, delta, margin }, capacity);
  const { innerCount, signSum, keptCount, hasOverflowed } = totals;
  const kept = totals.kept.subarray(0, keptCount);
  const innerSum = totals.innerSum.total;
  const sumResiduals = (h: number): number =>
    innerSum - innerCount * (h - center) + delta * signSum + sumClippedResiduals(kept, h - center, delta);
  const [low, high] = [center - margin, center + margin];
  const [atLow, atHigh] = [sumResiduals(low), sumResiduals(high)];
  if (hasOverflowed || !(atLow > 0 && atHigh < 0)) return undefined;

  const minimizer = findRoot(sumResiduals, low, high, atLow, atHigh);
  const shift = minimizer - center;
  const loss = new CompensatedSum();
  loss.add((totals.innerSquares.total - 2 * shift * innerSum + innerCount * shift * shift) / 2);
  loss.add(delta * (totals.outerDistance.total - signSum * shift - ((count - innerCount - keptCount) * delta) / 2));
  let hasCurvature = innerCount > 0;
  for (let index = 0; index < keptCount; index++) {
    const distance = Math.abs(kept[index] - shift);
    const clipped = Math.min(distance, delta);
    hasCurvature ||= distance < delta / 2;
    loss.add(clipped * (distance - clipped / 2));
  }
  return hasCurvature && loss.total < Infinity ? { minimizer, risk: loss.total / count } : undefined;
}
