import { forEachBlock } from '../../numeric/blocks.ts';
import { clamp, type Interval } from '../../numeric/interval.ts';
import { floorToPowerOfTwo } from '../../numeric/rounding.ts';
import { computeAdditionError, computeProductError } from '../../numeric/sum.ts';
import { takeSubsample, type WeightedValues } from './buckets.ts';
import { selectInPlace } from './select.ts';

/** From this count on, squares are taken about a subsample's median, which saves the pass for the mean. */
const MIN_ONE_PASS_COUNT = 32_768;
const PILOT_SIZE = 255;

/** Carries the sums of a pass from one block to the next. No pass calls another. */
const totals = new Float64Array(5);

function extendExtent(start: number, end: number, values: Float64Array): void {
  let low = totals[0];
  let high = totals[1];
  for (let index = start | 0; index < (end | 0); index++) {
    const value = values[index];
    // One test that nearly always passes is twice as fast as two that each may update.
    if (value >= low && value <= high) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  totals[0] = low;
  totals[1] = high;
}

/** NaN at both ends if any value is NaN. */
export function computeExtent(values: Float64Array, start = 0, end = values.length): Interval {
  totals[0] = Infinity;
  totals[1] = -Infinity;
  forEachBlock(start, end, extendExtent, values);
  return { low: totals[0] + 0, high: totals[1] + 0 };
}

export interface Moments {
  readonly sum: number;
  readonly mean: number;
  /** The sum of squared deviations from the mean, in a `unit` that keeps it from overflowing or underflowing. */
  readonly squares: number;
  readonly unit: number;
}

interface MomentPass extends WeightedValues {
  readonly sumFactor: number;
  readonly perUnit: number;
  readonly center: number;
}

function addMoments(start: number, end: number, pass: MomentPass): void {
  const { values, weights, center } = pass;
  // Adding 0 lets V8 keep them unboxed.
  const sumFactor = pass.sumFactor + 0;
  const perUnit = pass.perUnit + 0;
  const scaledCenter = center * perUnit;
  let sum = totals[0];
  let sumError = totals[1];
  let squares = totals[2];
  let squaresError = totals[3];
  let deviations = totals[4];
  for (let index = start | 0; index < (end | 0); index++) {
    const value = values[index];
    const deviation = value * perUnit - scaledCenter;
    const term = weights === undefined ? value * sumFactor : value * sumFactor * weights[index];
    const weighted = weights === undefined ? deviation : weights[index] * deviation;
    const nextSum = sum + term;
    const nextSquares = squares + weighted * deviation;
    sumError += computeAdditionError(sum, term, nextSum);
    squaresError += computeAdditionError(squares, weighted * deviation, nextSquares);
    sum = nextSum;
    squares = nextSquares;
    deviations += weighted;
  }
  totals[0] = sum;
  totals[1] = sumError;
  totals[2] = squares;
  totals[3] = squaresError;
  totals[4] = deviations;
}

/** Sums are carried in twice the precision, and the mean is rounded once. */
export function computeMoments(source: WeightedValues, totalWeight: number, { low, high }: Interval): Moments {
  const { values, weights } = source;
  const sumFactor = Math.max(-low, high) > 1e150 ? 2 ** -200 : 1;
  const unit = floorToPowerOfTwo(high - low);
  const runPass = (center: number): void => {
    totals[0] = totals[1] = totals[2] = totals[3] = totals[4] = 0;
    forEachBlock(0, values.length, addMoments, { values, weights, sumFactor, perUnit: 1 / unit, center });
  };
  const hasPilot = values.length >= MIN_ONE_PASS_COUNT && !weights;
  runPass(hasPilot ? selectInPlace(takeSubsample(values, PILOT_SIZE), [PILOT_SIZE >> 1])[0] : low);

  const sum = (totals[0] + totals[1]) / sumFactor;
  const roughMean = totals[0] / totalWeight;
  const product = roughMean * totalWeight;
  const remainder = totals[0] - product - computeProductError(roughMean, totalWeight, product) + totals[1];
  const mean = clamp((roughMean + remainder / totalWeight) / sumFactor, low, high);
  if (low === high) return { sum, mean, squares: 0, unit };
  // What the center's distance from the mean adds to the squares. Subtracting it must not cancel their digits.
  const getOffsetSquares = (): number => totals[4] * (totals[4] / totalWeight);
  if (!hasPilot || getOffsetSquares() > totals[2] / 8) runPass(mean);
  return { sum, mean, squares: Math.max(totals[2] + totals[3] - getOffsetSquares(), 0), unit };
}

/** A prediction `h` that costs `over` per unit above a value, and `under` per unit below it. */
export interface PinballLoss {
  readonly h: number;
  readonly over: number;
  readonly under: number;
}

function addPinballLoss(start: number, end: number, pass: { source: WeightedValues; loss: PinballLoss }): void {
  const { values, weights } = pass.source;
  const { h, over, under } = pass.loss;
  let sum = totals[0];
  let error = totals[1];
  for (let index = start | 0; index < (end | 0); index++) {
    const residual = values[index] - h;
    const distance = Math.abs(residual);
    // No branch: a test of the sign would be mispredicted half the time.
    const doubled =
      (under * (distance + residual) + over * (distance - residual)) * (weights === undefined ? 1 : weights[index]);
    const next = sum + doubled;
    error += computeAdditionError(sum, doubled, next);
    sum = next;
  }
  totals[0] = sum;
  totals[1] = error;
}

/** NaN where it overflows. */
export function sumPinballLoss(source: WeightedValues, loss: PinballLoss): number {
  totals[0] = totals[1] = 0;
  forEachBlock(0, source.values.length, addPinballLoss, { source, loss });
  return (totals[0] + totals[1]) / 2;
}
