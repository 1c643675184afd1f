import { formatCount } from '../../../common/messages.ts';
import type { GroupKey } from '../../../table/groups.ts';
import type { GroupOrder } from '../settings.ts';
import type { Page } from './types.ts';

export const PAGE_SIZE = 50;

export function isSameKey(a: GroupKey = [], b: GroupKey = []): boolean {
  return a.length === b.length && a.every((cell, index) => cell === b[index]);
}

/** `rows` are in the order of their keys. Rows without a sort value come last in either direction. */
export function sortRows<Row>(
  rows: readonly Row[],
  { key, isDescending }: GroupOrder,
  getValue: (row: Row, index: number) => number,
): readonly Row[] {
  if (key === 'group') return isDescending ? rows.toReversed() : rows;
  const entries = rows.map((row, index) => ({ row, value: getValue(row, index) * (isDescending ? -1 : 1) }));
  return entries
    .sort((a, b) => Number(Number.isNaN(a.value)) - Number(Number.isNaN(b.value)) || a.value - b.value)
    .map(({ row }) => row);
}

export function selectPage<Row>(rows: readonly Row[], requestedIndex: number): { page: Page; rows: readonly Row[] } {
  const pageCount = Math.max(Math.ceil(rows.length / PAGE_SIZE), 1);
  const index = Math.min(requestedIndex, pageCount - 1);
  return {
    page: { index, pageCount, totalCount: rows.length },
    rows: rows.slice(index * PAGE_SIZE, (index + 1) * PAGE_SIZE),
  };
}

export function describePage({ index, totalCount }: Page): string {
  const [first, last] = [index * PAGE_SIZE + 1, Math.min((index + 1) * PAGE_SIZE, totalCount)].map(formatCount);
  return `Groups ${first} to ${last} of ${formatCount(totalCount)}`;
}
