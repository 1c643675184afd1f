import type { VNode } from 'preact';
import { clamp, type Interval } from '../../numeric/interval.ts';
import { formatNumber } from '../../presentation/format.ts';
import { describePage, isSameKey } from '../../presentation/panel/reports/paging.ts';
import type { Page } from '../../presentation/panel/reports/types.ts';
import type { GroupOrder } from '../../presentation/panel/settings.ts';
import type { GroupKey } from '../../table/groups.ts';
import { Icon } from '../controls/icon.tsx';
import { NumberText } from '../controls/numbers.tsx';
import { useStore } from '../state/context.ts';

export interface GroupTableRow {
  readonly key: GroupKey;
  /** The cells of the key come first. */
  readonly cells: readonly string[];
  /** What the dot plot shows. NaN where there is no value. */
  readonly value: number;
  readonly interval?: Interval;
  readonly isMuted?: boolean;
}

interface GroupTableProps {
  readonly label: string;
  readonly header: readonly string[];
  readonly rows: readonly GroupTableRow[];
  readonly page: Page;
  /** The number of leading columns that hold text from the data. */
  readonly keyLength: number;
  /** By column index. */
  readonly sortKeys: Readonly<Record<number, GroupOrder['key']>>;
  /** The columns that give way to the dot plot: in a medium panel, and then in a narrow one too. */
  readonly optionalColumns: { readonly medium: readonly number[]; readonly narrow: readonly number[] };
  /** A value that the dot plot marks with a vertical line. */
  readonly reference?: number;
  /** False for a text column, which has neither a dot plot nor a risk curve. */
  readonly isPlotted?: boolean;
  readonly formatValue?: (value: number) => string;
}

/** A sortable table of groups with a dot plot. Selecting a row opens the group's risk curve. */
export function GroupTable({
  label,
  header,
  rows,
  page,
  keyLength,
  sortKeys,
  optionalColumns,
  reference,
  isPlotted = true,
  formatValue,
}: GroupTableProps): VNode {
  const store = useStore();
  const { order, selectedKey } = store.state.settings.compare;
  const axis = computeAxis(rows, reference);
  const getPercent = (value: number): string => `${100 * clamp((value - axis.low) / (axis.high - axis.low), 0, 1)}%`;
  const format = formatValue ?? ((value: number) => formatNumber(value, axis.high - axis.low));
  const sortBy = (key: GroupOrder['key']): void =>
    store.update('compare', {
      order: { key, isDescending: key === order.key ? !order.isDescending : key !== 'group' },
      pageIndex: 0,
    });
  const showPage = (pageIndex: number): void =>
    store.update('compare', { pageIndex: clamp(pageIndex, 0, page.pageCount - 1) });
  const getClass = (column: number): string => {
    if (column < keyLength) return 'text';
    return optionalColumns.medium.includes(column)
      ? 'wide-only'
      : optionalColumns.narrow.includes(column)
        ? 'medium-only'
        : '';
  };
  return (
    <>
      <div class="table groups" role="group" aria-label={label} tabIndex={0}>
        <table aria-label={label}>
          <thead>
            <tr>
              {header.map((title, column) => {
                const key = sortKeys[column];
                const direction = key !== order.key ? undefined : order.isDescending ? 'descending' : 'ascending';
                return (
                  <th key={column} scope="col" class={getClass(column)} aria-sort={direction}>
                    {key ? (
                      <button class="quiet" onClick={() => sortBy(key)}>
                        {title} {direction && <Icon name={order.isDescending ? 'down' : 'up'} />}
                      </button>
                    ) : (
                      title
                    )}
                  </th>
                );
              })}
              <th scope="col" class="dot-plot" hidden={!isPlotted}>
                <span class="axis">
                  <NumberText text={format(axis.low)} /> <NumberText text={format(axis.high)} />
                </span>
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ key, cells, value, interval, isMuted }) => {
              const isSelected = selectedKey !== undefined && isSameKey(key, selectedKey);
              return (
                <tr
                  key={JSON.stringify(key)}
                  class={isSelected ? 'selected' : ''}
                  onClick={() => isPlotted && store.update('compare', { selectedKey: isSelected ? undefined : key })}
                >
                  {cells.map((cell, column) =>
                    column === 0 && isPlotted ? (
                      <th scope="row" class="text">
                        <button class="link" aria-pressed={isSelected} title={`Show the risk curve of ${cell}`}>
                          <span>{cell}</span>
                        </button>
                      </th>
                    ) : (
                      <td class={getClass(column)}>{column < keyLength ? cell : <NumberText text={cell} />}</td>
                    ),
                  )}
                  <td class={`dot-plot ${isMuted ? 'muted' : ''}`} hidden={!isPlotted}>
                    <svg aria-hidden="true">
                      {reference !== undefined && (
                        <line
                          class="reference"
                          x1={getPercent(reference)}
                          x2={getPercent(reference)}
                          y1="0"
                          y2="100%"
                        />
                      )}
                      {interval && (
                        <line
                          x1={getPercent(interval.low)}
                          x2={getPercent(interval.high)}
                          y1="50%"
                          y2="50%"
                          stroke-dasharray={interval.low < axis.low || interval.high > axis.high ? '2 3' : undefined}
                        />
                      )}
                      {!Number.isNaN(value) && <circle cx={getPercent(value)} cy="50%" r="3.5" />}
                    </svg>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {page.pageCount > 1 && (
        <div class="row">
          <button aria-disabled={page.index === 0} onClick={() => showPage(page.index - 1)}>
            Previous
          </button>
          <button aria-disabled={page.index === page.pageCount - 1} onClick={() => showPage(page.index + 1)}>
            Next
          </button>
          <span class="hint">{describePage(page)}</span>
        </div>
      )}
    </>
  );
}

/** Includes every finite value and interval end. An unbounded interval is dashed and runs to the edge. */
function computeAxis(rows: readonly GroupTableRow[], reference = NaN): Interval {
  const values = [
    reference,
    ...rows.flatMap(({ value, interval }) => [value, interval?.low ?? NaN, interval?.high ?? NaN]),
  ].filter(Number.isFinite);
  const [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const margin = low < high ? 0 : Math.abs(low) / 2 || 1;
  return { low: low - margin, high: high + margin };
}
