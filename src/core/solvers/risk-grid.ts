import { getWidth } from '../../numeric/interval-arithmetic.ts';
import type { Interval } from '../../numeric/interval.ts';
import type { RhoRisk } from './rho-risk.ts';

const MAX_STEP_COUNT = 1 << 15;
/** On a shorter interval, in scales, the values beyond its ends would dominate the cost. */
const MIN_LENGTH = 8;
/** With fewer values per scale, most points of a grid would be near none. */
const MIN_DENSITY = 0.5;
const FLOAT32_EPSILON = 2 ** -23;

/**
 * Lower bounds on the risk of a bounded ρ, throughout an interval that is many scales long. The values are binned
 * linearly and convolved with 1 − ρ, which costs far less per point than evaluating the risk does.
 */
export class RiskGrid {
  private readonly origin: number;
  private readonly scale: number;
  private readonly stepsPerScale: number;
  /** Between two adjacent points, 1 − risk is at most the greater of their bounds. */
  private readonly bounds: Float32Array;
  /** The fraction by which a bound exceeds 1 − risk, where the values are evenly spread. */
  private readonly relativeTolerance: number;

  /** Undefined where a grid does not pay, or would be too large. */
  static create(risk: RhoRisk, interval: Interval): RiskGrid | undefined {
    const { rho, scale, sorted } = risk;
    const length = getWidth(interval) / scale;
    if (!sorted || rho.supportRadius === Infinity || !(length >= MIN_LENGTH && length < MAX_STEP_COUNT))
      return undefined;
    const [start, end] = sorted.findRange(interval.low, interval.high);
    const density = (end - start) / length;
    // Denser values have a flatter risk, which takes a finer grid. The cost per value grows only slowly.
    const stepsPerScale = (3 / rho.convexRadius) * Math.max(density, 1) ** 0.6;
    const isUseful = density >= MIN_DENSITY && length * stepsPerScale <= MAX_STEP_COUNT;
    return isUseful ? new RiskGrid(risk, interval, stepsPerScale) : undefined;
  }

  private constructor(risk: RhoRisk, { low, high }: Interval, stepsPerScale: number) {
    const { rho, scale, sample } = risk;
    this.origin = low;
    this.scale = scale;
    this.stepsPerScale = stepsPerScale;
    const radius = Math.ceil(rho.supportRadius * stepsPerScale);
    // Interpolating linearly, once in y and once in h, overestimates ρ only where it is convex.
    const interpolationError = rho.maxCurvature / (4 * stepsPerScale ** 2);
    const kernel = new Float64Array(2 * radius + 1).map((_, index) => {
      const distance = Math.abs(index - radius);
      return (
        1 -
        rho.value(distance / stepsPerScale) +
        (distance <= rho.convexRadius * stepsPerScale + 2 ? interpolationError : 0)
      );
    });
    this.relativeTolerance = interpolationError;

    const pointCount = Math.ceil(this.toPosition(high)) + 1;
    const bins = new Float64Array(pointCount + 2 * radius + 3);
    const { values, weights } = risk.sorted!;
    const [start, end] = risk.sorted!.findRange(low - rho.supportRadius * scale, high + rho.supportRadius * scale);
    for (let index = start; index < end; index++) {
      const position = this.toPosition(values[index]) + radius;
      // Rounding the ends of the range can admit a value that has no influence.
      if (position < 0 || position >= bins.length - 1) continue;
      const bin = position | 0;
      const probability = weights[index] / sample.totalWeight;
      bins[bin] += probability * (bin + 1 - position);
      bins[bin + 1] += probability * (position - bin);
    }
    this.bounds = convolve(bins, kernel, pointCount);
  }

  getLowerBound(interval: Interval): number {
    return 1 - this.getRange(interval).high * (1 + FLOAT32_EPSILON) - Number.EPSILON;
  }

  /** Whether the risk varies too little on `interval` for these bounds to tell its parts apart. */
  isLevel(interval: Interval): boolean {
    const { low, high } = this.getRange(interval);
    return high - low < this.relativeTolerance * high;
  }

  private toPosition(h: number): number {
    return ((h - this.origin) / this.scale) * this.stepsPerScale;
  }

  private getRange(interval: Interval): Interval {
    const { bounds } = this;
    const last = Math.ceil(this.toPosition(interval.high)) | 0;
    let low = Infinity;
    let high = 0;
    for (let index = this.toPosition(interval.low) | 0; index <= last; index++) {
      const bound = bounds[index];
      if (bound < low) low = bound;
      if (bound > high) high = bound;
    }
    return { low, high };
  }
}

/** Single precision halves the memory that a search retains. */
function convolve(bins: Float64Array, kernel: Float64Array, count: number): Float32Array {
  const sums = new Float32Array(count + 3);
  // Four sums at a time keep the additions independent, and each bin is loaded once for all of them.
  // prettier-ignore
  for (let index = 0; index < count; index += 4) {
    let sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
    let bin0 = bins[index], bin1 = bins[index + 1], bin2 = bins[index + 2];
    for (let offset = 0; offset < kernel.length; offset++) {
      const bin3 = bins[index + offset + 3], weight = kernel[offset];
      sum0 += weight * bin0; sum1 += weight * bin1; sum2 += weight * bin2; sum3 += weight * bin3;
      bin0 = bin1; bin1 = bin2; bin2 = bin3;
    }
    sums[index] = sum0; sums[index + 1] = sum1; sums[index + 2] = sum2; sums[index + 3] = sum3;
  }
  return sums;
}
