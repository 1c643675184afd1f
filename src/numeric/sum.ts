/** What rounding lost when `sum` was computed as `a + b` (Knuth's two-sum). */
export function computeAdditionError(a: number, b: number, sum: number): number {
  const partOfB = sum - a;
  return a - (sum - partOfB) + (b - partOfB);
}

/** What rounding lost when `product` was computed as `a * b`. Products of 26-bit halves are exact (Dekker, 1971). */
export function computeProductError(a: number, b: number, product: number): number {
  const splitA = a * (2 ** 27 + 1);
  const splitB = b * (2 ** 27 + 1);
  const highA = splitA - (splitA - a);
  const highB = splitB - (splitB - b);
  const lowA = a - highA;
  const lowB = b - highB;
  return highA * highB - product + highA * lowB + lowA * highB + lowA * lowB;
}

/** A running total that keeps what each addition rounds away. */
export class CompensatedSum {
  private rounded = 0;
  private compensation = 0;

  add(term: number): void {
    const next = this.rounded + term;
    this.compensation += computeAdditionError(this.rounded, term, next);
    this.rounded = next;
  }

  get total(): number {
    return Number.isFinite(this.rounded) ? this.rounded + this.compensation : this.rounded;
  }
}

export function computeSum(terms: Float64Array, start = 0, end = terms.length): number {
  const sum = new CompensatedSum();
  for (let index = start; index < end; index++) sum.add(terms[index]);
  return sum.total;
}
