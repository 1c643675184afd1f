import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import { Refusal } from '../../common/refusal.ts';
import type { Distribution, Random } from '../distributions/distribution.ts';

export function createSeededRandom(seed: number): Random {
  if (!Number.isSafeInteger(seed)) {
    const message = `The seed must be an integer; got ${seed}.`;
    throw new Refusal('call', 'invalid-option', message, { parameters: { option: 'seed' } });
  }
  const generator = xoroshiro128plusFromState([-1, ~seed, seed | 0, Math.floor(seed / 2 ** 32) | 0]);
  // Without a jump, the streams of adjacent seeds start with nearly equal numbers.
  generator.jump();
  return () => uniformFloat64(generator);
}

/** Returns a function that fills an array with the next values of one seeded stream. */
export function createSampler(distribution: Distribution, seed: number): (values: Float64Array) => Float64Array {
  const draw = distribution.createSampler(createSeededRandom(seed));
  return (values) => {
    for (let index = 0; index < values.length; index++) {
      const value = draw();
      if (!Number.isFinite(value)) {
        const message = `A draw from ${distribution.text} is too large for a double. Choose a lighter tail.`;
        throw new Refusal('call', 'invalid-parameter', message, { parameters: { option: 'distribution' } });
      }
      values[index] = value;
    }
    return values;
  };
}
