import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { createDiffPage, formatRelativeChange } from '../../presentation/diff.ts';
import type { Grid } from '../../presentation/page.ts';
import { getComparisonKey } from '../../presentation/panel/reports/diff.ts';
import type { DiffPlot, DiffViewReport } from '../../presentation/panel/reports/types.ts';
import { filterVisibleMarks, type ChartSpec, type Mark } from '../charts/chart-spec.ts';
import { ChartView, Legend } from '../charts/chart-view.tsx';
import { createRule, createTraceMarks } from '../charts/curve-marks.ts';
import { Notes } from '../controls/messages.tsx';
import { NumberText } from '../controls/numbers.tsx';
import { Table } from '../controls/table.tsx';
import { GroupTable } from './group-table.tsx';

const SIDE_STYLES = [{ color: 'curve' }, { color: 'path', dash: [6, 3] }] as const;
/** The columns of the diff grid that follow those which identify a comparison. */
const RESULT_COLUMN_COUNT = 6;

export function DiffResult({ diff: { summary, report, page, plot } }: { readonly diff: DiffViewReport }): VNode {
  const spec = useMemo(() => plot && createDiffChart(plot), [plot]);
  const isSingle = page.totalCount === 1 && report.by.length === 0;
  const [heading, table, unmatched] = createDiffPage(report) as [{ below: string[] }, Required<Grid>, Required<Grid>];
  const keyLength = table.header.length - RESULT_COLUMN_COUNT;
  const rows = report.comparisons.map((comparison, index) => ({
    key: getComparisonKey(comparison),
    cells: table.rows[index],
    value: comparison.relativeChange,
    interval: comparison.relativeInterval,
    isMuted: !comparison.significant,
  }));
  return (
    <>
      <p class="verdict" role="status" aria-label="Answer">
        <NumberText text={summary} />
      </p>
      <p class="hint">
        <NumberText text={heading.below.join(' · ')} />
      </p>
      {!isSingle && (
        <GroupTable
          label="Comparisons"
          header={table.header}
          rows={rows}
          page={page}
          keyLength={keyLength}
          sortKeys={{ 0: 'group', [keyLength + 2]: 'value', [keyLength + 4]: 'count' }}
          optionalColumns={{
            medium: [keyLength + 4, keyLength + 5],
            narrow: [keyLength, keyLength + 1, keyLength + 3],
          }}
          reference={0}
          formatValue={formatRelativeChange}
        />
      )}
      {plot && spec && (
        <>
          {!isSingle && <p>{plot.title}</p>}
          <div class={isSingle ? 'diff-plot' : 'group-plot'}>
            <ChartView spec={spec} />
          </div>
          <Legend marks={spec.marks} />
        </>
      )}
      {isSingle && <Table label="Sides" {...table} />}
      {!isSingle && unmatched.rows.length > 0 && <Table label="Groups on one side only" {...unmatched} />}
      <Notes label="Notes on the comparison" notes={report.notes} />
    </>
  );
}

/** Both risk curves over both histograms. */
export function createDiffChart({ title, xTitle, window, range, sides }: DiffPlot): ChartSpec {
  const top = Math.max(0, ...sides.flatMap(({ bars }) => bars.map(({ y }) => y ?? 0)));
  return {
    title,
    x: { ...window, title: xTitle },
    y: { ...range, title: 'R(h)' },
    marginal: top > 0 ? { low: 0, high: 1.15 * top, title: '' } : undefined,
    marks: filterVisibleMarks(
      sides.flatMap(({ name, trace, optimum, bars, overflows }, index): Mark[] => {
        const { color } = SIDE_STYLES[index];
        const label = overflows.length > 0 ? `${name} (${overflows.map(({ text }) => text).join('; ')})` : name;
        return [
          { kind: 'bars', points: bars, color, isMarginal: true },
          createRule(optimum.x, color),
          ...createTraceMarks(trace, { ...SIDE_STYLES[index], label }),
          { kind: index === 0 ? 'discs' : 'diamonds', points: [optimum], color, size: 6 },
        ];
      }),
    ),
  };
}
