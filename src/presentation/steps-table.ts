// The steps of a descent as a table, for the CLI and the panel alike. Each row holds all that is needed to compute the next.
import { formatCount } from '../common/messages.ts';
import type { AnyDescentReport } from './descend.ts';
import { formatOptionalNumber } from './format.ts';
import type { Grid, Records } from './page.ts';

/** Beyond this many variables, a table shows the length of the gradient instead of its entries. */
const MAX_LISTED_GRADIENT_COUNT = 4;

interface StepRow {
  readonly i: number;
  readonly point: readonly number[];
  readonly risk: number | null;
  readonly gradient: readonly (number | null)[];
  /** The rate of the step that leaves this row; null for the last, and where the next was not recorded. */
  readonly rate: number | null;
}

function getStepRow({ steps }: AnyDescentReport, index: number): StepRow {
  const step = steps[index];
  const next = steps.at(index + 1);
  const rate = next?.i === step.i + 1 ? next.rate : null;
  return 'h' in step
    ? { i: step.i, point: [step.h], risk: step.risk, gradient: [step.slope], rate }
    : { ...step, rate };
}

/** The steps at `indexes`, with enough digits to check a table worked by hand. A gap in `indexes` becomes a row of ⋮. */
export function createStepsGrid(report: AnyDescentReport, indexes: readonly number[]): Required<Grid> {
  const variables = 'variables' in report ? report.variables : undefined;
  const listsGradient = !variables || variables.length <= MAX_LISTED_GRADIENT_COUNT;
  const [first, second] = [0, 1].map((index) => getStepRow(report, index).point);
  const formatCell = (value: number | null, stepLength = Infinity): string =>
    formatOptionalNumber(value, Math.min(Math.abs(value ?? 0), stepLength) / 1000);
  const slopeHeader = variables ? (listsGradient ? variables.map((name) => `∂R/∂${name}`) : ['|∇R|']) : ['R′(h)'];
  const header = [
    'i',
    ...(variables ?? ['h']),
    variables ? 'R' : 'R(h)',
    ...slopeHeader,
    ...(report.adapts ? ['α'] : []),
  ];
  const rows = indexes.flatMap((index, position) => {
    const { i, point, risk, gradient, rate } = getStepRow(report, index);
    const row = [
      formatCount(i),
      ...point.map((value, axis) => formatCell(value, Math.abs(second[axis] - first[axis]) || Infinity)),
      ...[
        risk,
        ...(listsGradient ? gradient : [Math.hypot(...gradient.map((value) => value ?? NaN))]),
        ...(report.adapts ? [rate] : []),
      ].map((value) => formatCell(value)),
    ];
    return position > 0 && index > indexes[position - 1] + 1
      ? [header.map((_, column) => (column === 0 ? '⋮' : '')), row]
      : [row];
  });
  return { header, rows };
}

/** The first `headCount` and the last `tailCount` of the indexes below `count`. */
export function selectStepIndexes(count: number, headCount: number, tailCount: number): number[] {
  return [...Array(count).keys()].filter((index) => index < headCount || index >= count - tailCount);
}

/** Every recorded step at full precision. */
export function createStepsRecords(report: AnyDescentReport): Records {
  const header =
    'variables' in report
      ? [...report.variables, 'risk', ...report.variables.map((name) => `gradient ${name}`)]
      : ['h', 'risk', 'slope'];
  return [
    ['i', ...header, 'rate'],
    ...report.steps.map((_, index) => {
      const { i, point, risk, gradient, rate } = getStepRow(report, index);
      return [i, ...point, risk, ...gradient, rate];
    }),
  ];
}
