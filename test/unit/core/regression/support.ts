import { Regression } from '../../../../src/core/regression/regression.ts';

export function createRegression(response, columns, { weights, hasIntercept = true, ridge = 0 } = {}) {
  const predictors = columns.map((values, index) => ({ name: `x${index + 1}`, values: Float64Array.from(values) }));
  return new Regression(
    { response: Float64Array.from(response), predictors, weights: weights && Float64Array.from(weights), hasIntercept },
    ridge,
  );
}

export function fitColumns(response, columns, loss, options?) {
  const regression = createRegression(response, columns, options);
  return regression.fit(regression.resolveLoss(loss));
}

/** The prediction for each row, with the intercept first among `coefficients`. */
export const predictRows = (coefficients, columns) =>
  columns[0].map((_, row) =>
    columns.reduce((sum, column, index) => sum + coefficients[index + 1] * column[row], coefficients[0]),
  );

/** The mean loss plus the ridge penalty, by direct summation. */
export function computeObjective(loss, coefficients, response, columns, ridge = 0) {
  const losses = predictRows(coefficients, columns).map((h, row) => loss.value(h, response[row]));
  const risk =
    loss.shape.kind === 'maximum'
      ? losses.reduce((a, b) => Math.max(a, b))
      : losses.reduce((a, b) => a + b) / losses.length;
  return risk + ridge * [...coefficients].slice(1).reduce((sum, value) => sum + value * value, 0);
}
