import { randomInt, randomLcg, randomLogNormal, randomNormal, randomPareto } from 'd3-random';

type Shape = (random: () => number, size: number) => (index: number) => number;

/** Every value is positive, so that every loss applies. */
export const SHAPES = {
  lognormal: (random) => randomLogNormal.source(random)(4, 0.6),
  // The median is in the wide cluster, and the global minimum of a redescending loss in the narrow one.
  bimodal: (random) => {
    const drawNormal = randomNormal.source(random)();
    return () => (random() < 0.35 ? 40 + 2 * drawNormal() : 140 + 20 * drawNormal());
  },
  sorted: (random, size) => (index) => (1000 * (index + 1 + random())) / size,
  constant: () => () => 42.5,
  'few distinct': (random) => randomInt.source(random)(1, 8),
  'heavy tail': (random) => randomPareto.source(random)(0.7),
  'many clusters': (random) => () => 100 * Math.ceil(500 * random()) + random(),
  'tiny scale': (random) => randomLogNormal.source(random)(-250, 0.6),
  'huge scale': (random) => randomLogNormal.source(random)(250, 0.6),
  'large offset': (random) => randomNormal.source(random)(1.7e12, 50),
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof SHAPES;

export function generateValues(shape: ShapeName, size: number, seed: number): Float64Array {
  // The multiplier decorrelates the streams of adjacent seeds.
  const draw = SHAPES[shape](randomLcg(Math.imul(seed, 0x9e3779b1) >>> 0), size);
  return new Float64Array(size).map((_, index) => draw(index));
}
