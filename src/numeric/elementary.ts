// Elementary functions in forms that neither overflow nor cancel.

/** log(cosh x). */
export function logCosh(x: number): number {
  const magnitude = Math.abs(x);
  return magnitude < 1
    ? Math.log1p(2 * Math.sinh(magnitude / 2) ** 2)
    : magnitude + Math.log1p(Math.exp(-2 * magnitude)) - Math.LN2;
}

/** log y − log h; NaN unless h is positive. */
export function computeLogRatio(y: number, h: number): number {
  if (!(h > 0)) return NaN;
  return Math.abs(y - h) < h / 2 ? Math.log1p((y - h) / h) : Math.log(y) - Math.log(h);
}

/** a·b, where a = 0 gives 0 even if b is infinite. */
export function multiplyAbsorbing(a: number, b: number): number {
  return a === 0 ? 0 : a * b;
}

/** log(exp a + exp b). */
export function logAddExp(a: number, b: number): number {
  return a === b ? a + Math.LN2 : Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
}

/** 1 / (1 + exp(−x)). */
export function sigmoid(x: number): number {
  return x >= 0 ? 1 / (1 + Math.exp(-x)) : Math.exp(x) / (1 + Math.exp(x));
}

/** x / (1 + x). */
export function saturate(x: number): number {
  return x === Infinity ? 1 : x / (1 + x);
}
