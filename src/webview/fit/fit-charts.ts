import { formatQuantity } from '../../common/messages.ts';
import type { Point } from '../../core/descent/objective.ts';
import { clamp, type Interval } from '../../numeric/interval.ts';
import type { RiskContours } from '../../presentation/contours.ts';
import type { FitPlot, FitViewReport } from '../../presentation/panel/reports/fit-types.ts';
import { formatLoss } from '../../presentation/panel/reports/loss.ts';
import type { FinitePoint, PlotPoint } from '../../presentation/panel/reports/types.ts';
import type { Scatter, ScatterPoint } from '../../presentation/scatter.ts';
import { filterVisibleMarks, getSeriesStyle, type ChartSpec, type Mark } from '../charts/chart-spec.ts';

const DENSITY_WIDTHS = [0.4, 1, 2, 3.5, 5.5];

/** Where a point is drawn: one beyond an axis sits at its end. */
export function clampPoint({ x, y }: ScatterPoint, scatter: Scatter): FinitePoint {
  const clampToAxis = (value: number, { low, high }: Interval): number =>
    clamp(value, low + (high - low) / 60, high - (high - low) / 60);
  return { x: clampToAxis(x, scatter.x), y: clampToAxis(y, scatter.y) };
}

/** Each bin is a horizontal stroke whose width grows with the logarithm of its count, as in a halftone. */
function createDensityMarks({ bins }: Scatter): Mark[] {
  const maxCount = Math.max(...bins.map(({ count }) => count));
  const binsByWidth = Map.groupBy(
    bins,
    ({ count }) => DENSITY_WIDTHS[Math.floor((DENSITY_WIDTHS.length * Math.log(count)) / Math.log(maxCount + 1))],
  );
  return [...binsByWidth].map(([size, group], index) => ({
    kind: 'line',
    color: 'data',
    size,
    points: group.flatMap(({ x, y }) => [
      { x: x.low, y },
      { x: x.high, y },
      { x: x.high, y: null },
    ]),
    label: index === 0 ? 'density of rows' : undefined,
  }));
}

function createScatterMarks(scatter: Scatter): Mark[] {
  const { points, bins, x, y, outsideCount } = scatter;
  const isInside = (point: ScatterPoint): boolean =>
    point.x >= x.low && point.x <= x.high && point.y >= y.low && point.y <= y.high;
  return filterVisibleMarks([
    ...createDensityMarks(scatter),
    {
      kind: 'discs',
      color: 'data',
      size: bins.length > 0 ? 1.75 : points.length > 100 ? 2.5 : 4,
      points: points.filter(isInside),
    },
    {
      kind: 'diamonds',
      color: 'danger',
      size: outsideCount > 20 ? 3 : 5,
      points: points.filter((point) => !isInside(point)).map((point) => clampPoint(point, scatter)),
      label: `${formatQuantity(outsideCount, 'row')} beyond the axes`,
    },
  ]);
}

/** The model's curves as one line, broken between them. */
function traceModel({ curves }: FitPlot, coefficients: readonly number[]): PlotPoint[] {
  return curves.flatMap((nodes) => [
    ...nodes.map(({ x, row }) => {
      const y = row?.reduce((sum, value, index) => sum + value * coefficients[index], 0);
      // A diverging descent reaches values that a canvas cannot draw.
      return { x, y: y !== undefined && Math.abs(y) < 1e300 ? y : null };
    }),
    { x: nodes[0].x, y: null },
  ]);
}

function createLineThroughOrigin({ low, high }: Interval, slope: number): PlotPoint[] {
  return [low, high].map((x) => ({ x, y: slope * x }));
}

/** The data with the fitted line, the pinned ones, and that of `current`, a point of the descent. */
export function createFitChart(
  { fit, plot, pins, residuals }: FitViewReport,
  current?: Point,
  labelsPins = false,
): ChartSpec {
  const loss = formatLoss(fit.loss);
  const fitted =
    plot.curves.length > 0
      ? traceModel(
          plot,
          fit.coefficients.map(({ value }) => value),
        )
      : residuals
        ? createLineThroughOrigin(plot.x, 1)
        : [];
  return {
    title: `${fit.response} against ${plot.xTitle}`,
    details: [`${fit.coefficients.length <= 8 ? fit.equation : 'A linear model'}, under ${loss}.`],
    x: { ...plot.x, title: plot.xTitle },
    y: { ...plot.y, title: fit.response },
    marks: filterVisibleMarks([
      ...createScatterMarks(plot),
      { kind: 'line', color: 'curve', size: 2.5, points: fitted, label: loss },
      ...pins.map(
        ({ coefficients, label }, index): Mark | undefined =>
          coefficients && {
            kind: 'line',
            ...getSeriesStyle(index),
            points: traceModel(plot, coefficients),
            label: labelsPins ? label : undefined,
          },
      ),
      current && { kind: 'line', color: 'path', points: traceModel(plot, current), label: 'descent' },
    ]),
  };
}

export function createResidualChart(residuals: Scatter): ChartSpec {
  return {
    title: 'Residuals against fitted values',
    x: { ...residuals.x, title: 'fitted value' },
    y: { ...residuals.y, title: 'residual' },
    marks: [
      ...createScatterMarks(residuals),
      { kind: 'line', color: 'curve', size: 1.5, points: createLineThroughOrigin(residuals.x, 0) },
    ],
  };
}

/** The contours of the risk, with the path of the descent up to `stepIndex` and its remainder dashed. */
export function createContourChart(
  { fit, descent }: FitViewReport,
  contours: RiskContours,
  current: Point | undefined,
  stepIndex: number,
): ChartSpec {
  const toPlotPoint = ([x, y]: Point): PlotPoint => {
    const isDrawn = (value: number, { low, high }: Interval): boolean => Math.abs(value - low) < 1e3 * (high - low);
    return isDrawn(x, contours.x) && isDrawn(y, contours.y) ? { x, y } : { x: contours.x.low, y: null };
  };
  const path = descent?.steps.map(({ point }) => toPlotPoint(point)) ?? [];
  const [first, second] = fit.coefficients;
  return {
    title: `Contours of the risk over ${first.name} and ${second.name}`,
    x: { ...contours.x, title: first.name },
    y: { ...contours.y, title: `coefficient of ${second.name}` },
    marks: filterVisibleMarks([
      { kind: 'line', color: 'data', size: 0.75, points: contours.points },
      { kind: 'line', color: 'path', size: 1, dash: [2, 3], points: path.slice(stepIndex) },
      { kind: 'line', color: 'path', size: 1.5, points: path.slice(0, stepIndex + 1) },
      { kind: 'rings', color: 'path', points: path.slice(0, 1) },
      { kind: 'diamonds', color: 'curve', size: 7, points: [{ x: first.value, y: second.value }] },
      current && { kind: 'discs', color: 'path', size: 5, points: [toPlotPoint(current)] },
    ]),
  };
}
