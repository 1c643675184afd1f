import { WeightedSolver } from '../../../../src/core/regression/weighted-solver.ts';
import { assertNear, range, seeded } from '../support.ts';
import { createRegression } from './support.ts';

describe('weighted least squares on many columns', () => {
  it('converges to the fit of the rows that have weight', () => {
    const { normal } = seeded(3);
    const columns = range(60, () => range(2000, normal));
    const isOutlier = (row) => row % 20 === 0;
    const response = range(2000, (row) => columns[0][row] - 2 * columns[1][row] + (isOutlier(row) ? 50 : 0));
    const coordinates = createRegression(response, columns).getCoordinates();
    const solver = new WeightedSolver(coordinates);
    let solution = solver.solve(new Float64Array(2000).fill(1), coordinates.leastSquares);
    const weights = Float64Array.from(response, (_, row) => (isOutlier(row) ? 0 : 1));
    for (let step = 0; step < 4; step++) solution = solver.solve(weights, solution);
    coordinates.design
      .computeResiduals(solution, coordinates.offset)
      .forEach((residual, row) => assertNear(residual, isOutlier(row) ? 50 : 0, 0, 1e-9));
  });
});
