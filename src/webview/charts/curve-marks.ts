import type { MarginalPlot, PlotPoint, Trace } from '../../presentation/panel/reports/types.ts';
import type { ColorToken, Mark, Series } from './chart-spec.ts';

type CurveStyle = Pick<Series, 'color' | 'dash' | 'label' | 'size'>;

const MAX_SPARSE_MINIMUM_COUNT = 40;

/** A vertical segment of a line that is broken after it. */
function createStem({ x, y }: PlotPoint, base: number | null): PlotPoint[] {
  return [
    { x, y: base },
    { x, y },
    { x, y: null },
  ];
}

/** A curve with its isolated minima: a hole in the line above each, and a dot at its own height. */
export function createTraceMarks({ points, isolatedMinima }: Trace, style: CurveStyle): Mark[] {
  const { color } = style;
  const stems = isolatedMinima.flatMap((minimum) => createStem(minimum, minimum.top));
  const isDense = isolatedMinima.length > MAX_SPARSE_MINIMUM_COUNT;
  const size = isDense ? 2 : 3;
  return [
    { kind: 'line', points: stems, color, ...(isDense ? { size: 0.3 } : { size: 1, dash: [1, 3] }) },
    {
      kind: 'discs',
      points: isolatedMinima,
      color,
      size: size + 0.5,
      label: style.dash ? undefined : 'isolated minimum',
    },
    { kind: 'line', points, ...style },
    { kind: 'rings', points: isDense ? [] : isolatedMinima.map(({ x, top }) => ({ x, y: top })), color, size },
  ];
}

export function createInfinityMarks({ infinite }: Trace, name: string): Mark[] {
  return infinite.map((span, index) => ({
    kind: 'hatch',
    span,
    color: 'danger',
    label: index === 0 ? `${name} = ∞` : undefined,
  }));
}

export function createMarginalMarks({ bars, stems, density, masses }: MarginalPlot, isMarginal: boolean): Mark[] {
  return [
    { kind: 'bars', points: bars, color: 'data', isMarginal, label: 'values' },
    { kind: 'line', points: stems.flatMap((stem) => createStem(stem, 0)), color: 'data', size: 1, isMarginal },
    { kind: 'discs', points: stems, color: 'data', size: 3, isMarginal, label: 'values' },
    { kind: 'line', points: density, color: 'text', size: 1.2, isMarginal, label: 'density' },
    { kind: 'rings', points: masses, color: 'text', size: 2.5, isMarginal, label: 'probabilities' },
  ];
}

/** A dashed vertical line, with `text` at its top. */
export function createRule(x: number, color: ColorToken, text?: string): Mark {
  return { kind: 'rule', span: { low: x, high: x }, color, dash: [3, 3], text };
}
