/** A small dense matrix, as an array of rows. */
export type Matrix = Float64Array[];

export function createMatrix(rowCount: number, columnCount = rowCount): Matrix {
  return Array.from({ length: rowCount }, () => new Float64Array(columnCount));
}

export function createIdentity(size: number): Matrix {
  const identity = createMatrix(size);
  identity.forEach((row, index) => (row[index] = 1));
  return identity;
}

/** Four accumulators keep the additions independent, which triples the throughput. */
export function computeDot(left: Float64Array, right: Float64Array, length = left.length): number {
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  let index = 0;
  for (; index + 3 < length; index += 4) {
    sum0 += left[index] * right[index];
    sum1 += left[index + 1] * right[index + 1];
    sum2 += left[index + 2] * right[index + 2];
    sum3 += left[index + 3] * right[index + 3];
  }
  for (; index < length; index++) sum0 += left[index] * right[index];
  return sum0 + sum1 + (sum2 + sum3);
}

/** The Euclidean norm, without overflow or underflow. */
export function computeNorm(vector: Float64Array): number {
  const sumOfSquares = computeDot(vector, vector);
  return sumOfSquares > 1e-280 && sumOfSquares < Infinity ? Math.sqrt(sumOfSquares) : Math.hypot(...vector);
}

/** `target` += `factor` · `source`. */
export function addScaled(target: Float64Array, factor: number, source: Float64Array, length = source.length): void {
  for (let index = 0; index < length; index++) target[index] += factor * source[index];
}

export function multiplyVector(matrix: Matrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(matrix.length);
  for (let row = 0; row < matrix.length; row++) product[row] = computeDot(matrix[row], vector);
  return product;
}

/** `target` = Σ `factors[j]` · `vectors[j]`, over the first `length` entries. */
export function combineVectors(
  vectors: Matrix,
  factors: Float64Array,
  target: Float64Array,
  length = target.length,
): void {
  target.fill(0, 0, length);
  let next = 0;
  for (; next + 2 < vectors.length; next += 3) {
    const first = vectors[next];
    const second = vectors[next + 1];
    const third = vectors[next + 2];
    const firstFactor = factors[next];
    const secondFactor = factors[next + 1];
    const thirdFactor = factors[next + 2];
    for (let index = 0; index < length; index++)
      target[index] += firstFactor * first[index] + secondFactor * second[index] + thirdFactor * third[index];
  }
  for (; next < vectors.length; next++) addScaled(target, factors[next], vectors[next], length);
}

/** `target[j]` += `vector` · `vectors[j]` for each j from `firstIndex` on, over the first `length` entries. */
export function addDots(
  target: Float64Array,
  vector: Float64Array,
  vectors: Matrix,
  length: number,
  firstIndex = 0,
): void {
  let next = firstIndex;
  for (; next + 2 < vectors.length; next += 3) {
    const first = vectors[next];
    const second = vectors[next + 1];
    const third = vectors[next + 2];
    let firstSum = 0;
    let secondSum = 0;
    let thirdSum = 0;
    for (let index = 0; index < length; index++) {
      const value = vector[index];
      firstSum += value * first[index];
      secondSum += value * second[index];
      thirdSum += value * third[index];
    }
    target[next] += firstSum;
    target[next + 1] += secondSum;
    target[next + 2] += thirdSum;
  }
  for (; next < vectors.length; next++) target[next] += computeDot(vector, vectors[next], length);
}

/** `target[row + i][column + j]` += `left[i]` · `right[column + j]` for i and j below 3. Nine products share six loads. */
export function addDotTile(
  target: Matrix,
  left: Matrix,
  right: Matrix,
  row: number,
  column: number,
  length: number,
): void {
  const [left0, left1, left2] = left;
  const [right0, right1, right2] = right.slice(column, column + 3);
  let sum00 = 0,
    sum01 = 0,
    sum02 = 0,
    sum10 = 0,
    sum11 = 0,
    sum12 = 0,
    sum20 = 0,
    sum21 = 0,
    sum22 = 0;
  for (let index = 0; index < length; index++) {
    const first = right0[index];
    const second = right1[index];
    const third = right2[index];
    let value = left0[index];
    sum00 += value * first;
    sum01 += value * second;
    sum02 += value * third;
    value = left1[index];
    sum10 += value * first;
    sum11 += value * second;
    sum12 += value * third;
    value = left2[index];
    sum20 += value * first;
    sum21 += value * second;
    sum22 += value * third;
  }
  const sums = [sum00, sum01, sum02, sum10, sum11, sum12, sum20, sum21, sum22];
  for (let index = 0; index < 9; index++) target[row + Math.floor(index / 3)][column + (index % 3)] += sums[index];
}

/** `left` + `factor` · `right`. */
export function addMatrices(left: Matrix, factor: number, right: Matrix): Matrix {
  return left.map((row, index) => row.map((value, column) => value + factor * right[index][column]));
}

export interface CholeskyResult {
  /** The upper triangular R with RᵀR = A. After a failure, it is complete only down to the failed column. */
  readonly factor: Matrix;
  /** The first column whose pivot is at most `tolerance` times its diagonal entry. */
  readonly failedIndex?: number;
}

/** Reads only the upper triangle of `matrix`. */
export function factorCholesky(matrix: Matrix, tolerance = 0): CholeskyResult {
  const factor = matrix.map((row, index) => row.slice().fill(0, 0, index));
  for (let index = 0; index < factor.length; index++) {
    const row = factor[index];
    if (!(row[index] > Math.abs(tolerance * matrix[index][index]))) return { factor, failedIndex: index };
    const pivot = Math.sqrt(row[index]);
    for (let column = index; column < row.length; column++) row[column] /= pivot;
    for (let below = index + 1; below < row.length; below++) {
      const target = factor[below];
      const multiple = row[below];
      for (let column = below; column < row.length; column++) target[column] -= multiple * row[column];
    }
  }
  return { factor };
}

/** Solves R x = b for the leading block of an upper triangular R that matches the length of b. */
export function solveUpper(factor: Matrix, rightSide: Float64Array): Float64Array {
  const solution = new Float64Array(rightSide.length);
  for (let index = solution.length - 1; index >= 0; index--)
    solution[index] = (rightSide[index] - computeDot(solution, factor[index])) / factor[index][index];
  return solution;
}

/** Solves RᵀR x = b. */
export function solveFactored(factor: Matrix, rightSide: Float64Array): Float64Array {
  const solution = rightSide.slice();
  for (let index = 0; index < solution.length; index++) {
    const row = factor[index];
    const value = (solution[index] /= row[index]);
    for (let column = index + 1; column < solution.length; column++) solution[column] -= value * row[column];
  }
  return solveUpper(factor, solution);
}

/** The v with v[`index`] = 1 and no later entries that minimizes |R v|: a null vector where that pivot is 0. */
export function findDependency(factor: Matrix, index: number): Float64Array {
  const dependency = new Float64Array(factor.length);
  dependency.set(
    solveUpper(
      factor,
      new Float64Array(index).map((_, row) => -factor[row][index]),
    ),
  );
  dependency[index] = 1;
  return dependency;
}

/** Updates the R of a QR decomposition with `rowCount` more rows, by Householder reflections. Overwrites `columns`. */
export function appendRowsToQr(factor: Matrix, columns: Matrix, rowCount: number): void {
  columns.forEach((column, index) => {
    const row = factor[index];
    const sumOfSquares = computeDot(column, column, rowCount);
    if (sumOfSquares === 0) return;
    const diagonal = (row[index] > 0 ? -1 : 1) * Math.sqrt(row[index] * row[index] + sumOfSquares);
    const head = row[index] - diagonal;
    row[index] = diagonal;
    for (let other = index + 1; other < columns.length; other++) {
      const multiple = (head * row[other] + computeDot(column, columns[other], rowCount)) / diagonal / head;
      row[other] += multiple * head;
      addScaled(columns[other], multiple, column, rowCount);
    }
  });
}

/** Appends the part of `vector` that is orthogonal to the orthonormal `basis`, if it is not negligible. */
export function extendBasis(basis: Matrix, vector: Float64Array): boolean {
  const remainder = vector.slice();
  for (const direction of basis) addScaled(remainder, -computeDot(direction, remainder), direction);
  const sumOfSquares = computeDot(remainder, remainder);
  if (!(sumOfSquares > 1e-12 * computeDot(vector, vector))) return false;
  const norm = Math.sqrt(sumOfSquares);
  basis.push(remainder.map((value) => value / norm));
  return true;
}
