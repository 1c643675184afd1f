import type { Random, Sampler } from './distribution.ts';

/** The pairs that a normal sampler draws ahead, where nothing else reads its stream. */
export const NORMAL_BATCH_SIZE = 64;

/** Standard normal values by Marsaglia's polar method. They are drawn `pairCount` pairs at a time. */
export function createNormalSampler(random: Random, pairCount = 1): Sampler {
  const pending = new Float64Array(2 * pairCount);
  let nextIndex = pending.length;
  const refill = (): void => {
    // Rejecting without a branch, and apart from the logarithms, lets the processor overlap the pairs.
    for (let index = 0; index < pending.length;) {
      const x = (pending[index + 1] = 2 * random() - 1);
      const y = (pending[index] = 2 * random() - 1);
      const squaredRadius = x * x + y * y;
      index += 2 * (+(squaredRadius <= 1) & +(squaredRadius > 0));
    }
    for (let index = 0; index < pending.length; index += 2) {
      const squaredRadius = pending[index] * pending[index] + pending[index + 1] * pending[index + 1];
      const factor = Math.sqrt((-2 * Math.log(squaredRadius)) / squaredRadius);
      pending[index] *= factor;
      pending[index + 1] *= factor;
    }
    nextIndex = 0;
  };
  return () => {
    if (nextIndex === pending.length) refill();
    return pending[nextIndex++];
  };
}

/** Gamma values of rate 1 by the method of Marsaglia and Tsang (2000). `shape` must be at least 1. */
export function createGammaSampler(shape: number, random: Random, drawNormal = createNormalSampler(random)): Sampler {
  if (shape === 1) return () => -Math.log1p(-random());
  const scale = shape - 1 / 3;
  const slope = 1 / (3 * Math.sqrt(scale));
  return () => {
    for (;;) {
      const x = drawNormal();
      const base = 1 + slope * x;
      if (base <= 0) continue;
      const cube = base * (base * base);
      const uniform = 1 - random();
      const isAccepted =
        uniform < 1 - 0.0331 * x * x * x * x || Math.log(uniform) < 0.5 * x * x + scale * (1 - cube + Math.log(cube));
      if (isAccepted) return scale * cube;
    }
  };
}

/** The logarithms of gamma values of rate 1. For `shape` near 0 the values themselves underflow. */
export function createLogGammaSampler(
  shape: number,
  random: Random,
  drawNormal = createNormalSampler(random),
): Sampler {
  const drawGamma = createGammaSampler(shape < 1 ? shape + 1 : shape, random, drawNormal);
  return shape < 1 ? () => Math.log(drawGamma()) + Math.log(random()) / shape : () => Math.log(drawGamma());
}

/** X / (X + Y) for independent gamma values X and Y. */
export function createBetaSampler(a: number, b: number, random: Random): Sampler {
  const drawNormal = createNormalSampler(random);
  if (a < 1 || b < 1) {
    const [drawLogX, drawLogY] = [a, b].map((shape) => createLogGammaSampler(shape, random, drawNormal));
    return () => 1 / (1 + Math.exp(-(drawLogX() - drawLogY())));
  }
  const [drawX, drawY] = [a, b].map((shape) => createGammaSampler(shape, random, drawNormal));
  return () => {
    const x = drawX();
    return x / (x + drawY());
  };
}
