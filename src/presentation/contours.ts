import { contours } from 'd3-contour';
import { createModelEvaluator } from '../core/descent/model-objective.ts';
import type { Point } from '../core/descent/objective.ts';
import { createRawDesign } from '../core/regression/model.ts';
import type { LinearFit, Regression } from '../core/regression/regression.ts';
import type { Interval } from '../numeric/interval.ts';
import { computeNorm } from '../numeric/linear-algebra.ts';
import { sortUnique } from '../numeric/rounding.ts';

/** The level curves of the risk of a model with two coefficients: the first on x, the second on y. */
export interface RiskContours {
  readonly x: Interval;
  readonly y: Interval;
  /** All curves as one line, broken between them. */
  readonly points: readonly { readonly x: number; readonly y: number | null }[];
  /** Present where the curves are those of a random subset of the rows. */
  readonly sampledRowCount?: number;
}

const GRID_SIZE = 49;
const LEVEL_COUNT = 11;
const MAX_ROW_COUNT = 1000;
/** How much denser the grid is at the minimizer than at the border. */
const GRID_STRETCH = 2.5;

/** The ranges that show the minimizer and the origin, where a descent starts by default, with room around both. */
export function chooseContourWindow(regression: Regression, minimizer: Point): [Interval, Interval] {
  const spread = regression.getSample().estimateScale();
  const { transform } = regression.getModel();
  return minimizer.map((value, index) => {
    const margin = Math.max(1.25 * Math.abs(value), spread * computeNorm(transform[index]) * 0.5);
    return { low: value - margin, high: value + margin };
  }) as [Interval, Interval];
}

export function computeRiskContours(
  regression: Regression,
  { loss, coefficients }: LinearFit,
  [x, y]: readonly Interval[],
): RiskContours {
  const design = createRawDesign(regression.data).drawSubsample(MAX_ROW_COUNT);
  const evaluate = createModelEvaluator(regression, loss, design);
  // The grid is sheared along the narrow basin that an uncentered predictor causes, and is densest at the minimizer.
  const { factor, transform } = regression.getModel();
  const shear = (transform[0][1] - (transform[0][0] * factor[0][1]) / factor[0][0]) / transform[1][1];
  const yRadius = 1.2 * Math.max(y.high - coefficients[1], coefficients[1] - y.low);
  const xRadius = 1.2 * Math.max(x.high - coefficients[0], coefficients[0] - x.low) + Math.abs(shear) * yRadius;
  const locate = (column: number, line: number): Float64Array => {
    const [across, along] = [column, line].map(
      (index) => Math.sinh(GRID_STRETCH * ((2 * index) / (GRID_SIZE - 1) - 1)) / Math.sinh(GRID_STRETCH),
    );
    return Float64Array.of(
      coefficients[0] + across * xRadius + shear * along * yRadius,
      coefficients[1] + along * yRadius,
    );
  };
  const isVisible = ([first, second]: Float64Array): boolean =>
    first >= x.low && first <= x.high && second >= y.low && second <= y.high;
  const nodes = Array.from({ length: GRID_SIZE ** 2 }, (_, index) =>
    locate(index % GRID_SIZE, Math.floor(index / GRID_SIZE)),
  );
  const risks = nodes.map((node) => evaluate(node).risk);
  const visibleRisks = Float64Array.from(
    risks.filter((risk, index) => Number.isFinite(risk) && isVisible(nodes[index])),
  ).sort();
  // Levels at quantiles of the visible risks spread evenly under any loss.
  const levels = sortUnique(
    Array.from(
      { length: LEVEL_COUNT },
      (_, index) => visibleRisks[Math.floor(((index + 1) / LEVEL_COUNT) ** 1.6 * 0.98 * visibleRisks.length)],
    ),
  );
  const ceiling = 2 * Math.abs(visibleRisks.at(-1) ?? 0);
  const rings = contours()
    .size([GRID_SIZE, GRID_SIZE])
    .thresholds(levels)(risks.map((risk) => (Number.isFinite(risk) ? risk : ceiling)))
    .flatMap(({ coordinates }) => coordinates.flat());
  const points = rings.flatMap((ring) => [
    // d3 puts a node at the center of its cell, and closes rings along the border of the grid.
    ...ring.flatMap(([column, line], index) => {
      const isOnBorder = (position: readonly number[] | undefined): boolean =>
        !position || Math.min(...position) < 0.5 || Math.max(...position) > GRID_SIZE - 0.5;
      const [first, second] = locate(column - 0.5, line - 0.5);
      if (!isOnBorder(ring[index])) return { x: first, y: second };
      return isOnBorder(ring[index - 1]) ? [] : { x: first, y: null };
    }),
    { x: x.low, y: null },
  ]);
  return {
    x,
    y,
    points,
    ...(design.rowCount < regression.data.response.length && { sampledRowCount: design.rowCount }),
  };
}
