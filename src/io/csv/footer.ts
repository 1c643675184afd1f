import { TEXT } from '../cells/kinds.ts';
import { isFailureText, parseSummaryLabel } from './labels.ts';
import type { Layout } from './layout.ts';
import type { TypedRow } from './row.ts';

const STATISTIC = /^\W*(?:median|variance|st(?:d|andard)?\.? ?dev\w*\.?|std)\W*$/i;
/** These are also names, and things that get counted. */
const POSSIBLE_STATISTIC = /^\W*(?:min(?:imum)?|max(?:imum)?|count|n|sd|var|mode|range|rows|records)\W*$/i;
const REMARK =
  /^\W*(?:sources?|notes?|generated|exported|printed|created|downloaded|page|copyright|(?:last )?updated|(?:data )?as of|end of|report)(?::| +\S)|^[©*]/i;

/** `footer` and `summary` close a table. The `possible` roles are data, unless the table has closed above them. */
export type ClosingRole = 'data' | 'footer' | 'summary' | 'possible footer' | 'possible summary';

/** What a row is if no data follows it. */
export function getClosingRole(typedRow: TypedRow, { width, numeric, dialect }: Layout): ClosingRole {
  const { row, hasNumber, above } = typedRow;
  const texts = typedRow.getTexts().filter((text) => text !== '');
  const [first = ''] = texts;
  const isSummary = (text: string, index: number): boolean => {
    const label = parseSummaryLabel(text);
    return label !== null && label.isExact && (index === 0 || !label.isAverage);
  };
  if (
    texts.slice(0, 3).some(isSummary) ||
    (width === 1 && isSummary(first.replace(/[\d.,]+$/, ''), 0)) ||
    STATISTIC.test(first)
  )
    return 'summary';
  if (POSSIBLE_STATISTIC.test(first)) return 'possible summary';
  const isRemark = REMARK.test(row.excerpt);
  const isSetApart = above.hasGap === true || above.rule !== undefined;
  if (hasNumber) {
    if (isRemark && /\p{L} \d\d?, \d{4}\b/u.test(row.excerpt)) return 'footer';
    const isNamedValue = /^[\p{L} .]+: /u.test(row.excerpt);
    if (row.count === width) return isRemark ? 'possible footer' : 'data';
    if (
      isSetApart &&
      typedRow.kinds[0] === TEXT &&
      (isRemark || isNamedValue || numeric[0] || dialect.separator === ' ')
    )
      return 'footer';
    return isRemark || isNamedValue || typedRow.kinds[0] === TEXT ? 'possible footer' : 'data';
  }
  const isPhrase = /\p{L}\W* \S/u.test(row.excerpt);
  const isOtherShape = texts.length === 1 || row.count !== width;
  if (isRemark || (width > 1 && isOtherShape && (isSetApart || (isPhrase && numeric[0] && !isFailureText(first)))))
    return 'footer';
  return (width > 1 || isPhrase) && isOtherShape ? 'possible footer' : 'data';
}

/** The roles of a table's last rows. Only a run that reaches the end can be anything but data. */
export function classifyLastRows(
  rows: readonly TypedRow[],
  layout: Layout,
  hasDataAbove: boolean,
): ('data' | 'footer' | 'summary')[] {
  const roles = rows.map((row) => getClosingRole(row, layout));
  // Nothing below a footer that is set apart is data.
  const footerIndex = rows.findIndex(({ above }, index) => roles[index] === 'footer' && (above.hasGap || above.rule));
  let start = roles.slice(0, footerIndex < 0 ? undefined : footerIndex).lastIndexOf('data') + 1;
  // A table of nothing but summaries is data.
  if (start === 0 && !hasDataAbove) start = rows.length;
  while (roles.at(start)?.startsWith('possible')) start++;
  return roles.map((role, index) => (index < start ? 'data' : role.endsWith('summary') ? 'summary' : 'footer'));
}
