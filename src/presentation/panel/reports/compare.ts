import type { LossRequest, MinimizeRequest } from '../../../analysis/request.ts';
import { createNotes } from '../../../common/diagnostic.ts';
import { catchRefusal } from '../../../common/refusal.ts';
import { getMidpoint } from '../../../numeric/interval.ts';
import {
  minimizeTable,
  reportGroups,
  reportMinimum,
  summarizeIntervalWarnings,
  type GroupedReport,
  type MinimumReport,
  type ModeReport,
} from '../../minimize.ts';
import { formatGroupKey } from '../../page.ts';
import { parseNumberField } from '../fields.ts';
import { DEFAULT_SETTINGS } from '../settings.ts';
import type { ReportContext, ViewReport } from './context.ts';
import { openData, type OpenedData } from './data.ts';
import { createDiffViewReport } from './diff.ts';
import { createLossReport, createLossRequest, formatLoss } from './loss.ts';
import { isSameKey, selectPage, sortRows } from './paging.ts';
import { createRiskReport } from './risk.ts';
import type { GroupsReport } from './types.ts';

export function createCompareReport(context: ReportContext): ViewReport {
  const { shared, compare } = context.settings;
  const data = openData(context, { allowsText: compare.against === 'none' });
  if (!data?.request) return { data: data?.report };
  if (!data.cache) {
    const groups =
      compare.groupBy.length > 0 ? context.tryCompute('by', () => createModeGroupsReport(context, data)) : undefined;
    return {
      data: data.report,
      result: groups && { kind: 'groups', groups, caption: `${data.name} by ${compare.groupBy.join(', ')}` },
    };
  }
  const request = context.tryCompute('loss', () => createLossRequest(shared));
  const risk = request && context.tryCompute('loss', () => data.cache!.dataset.getRisk(request));
  if (!risk) return { data: data.report };
  const loss = createLossReport(risk.loss, risk.population);
  const caption = `${formatLoss(loss)} on ${data.name}${compare.groupBy.length > 0 ? ` by ${compare.groupBy.join(', ')}` : ''}`;
  if (compare.against !== 'none') {
    const diff = createDiffViewReport(context, data, request);
    return { data: data.report, loss, result: diff && { kind: 'diff', diff, caption } };
  }
  const groups = compare.groupBy.length > 0 ? createGroupsReport(context, data, request) : undefined;
  return { data: data.report, loss, result: groups && { kind: 'groups', groups, caption } };
}

/** Only the groups of the page are minimized, unless the order depends on the minimizer. */
function createGroupsReport(
  context: ReportContext,
  { table, request: dataRequest, name }: OpenedData,
  loss: LossRequest,
): GroupsReport | undefined {
  const { progress, settings } = context;
  const { groupBy: by, order, pageIndex, selectedKey } = settings.compare;
  const groups = context.tryCompute('by', () => table.getGroups({ ...dataRequest, by }));
  if (!groups) return undefined;
  const sorted = table.getResult([dataRequest, by, order, order.key === 'value' && loss], () =>
    sortRows(groups, order, (group, index) => {
      const dataset = catchRefusal(() => table.getGroupDataset(group)).value;
      progress(index / groups.length);
      if (order.key === 'count') return dataset?.sample?.count ?? 0;
      const minimizer = dataset && catchRefusal(() => dataset.getRisk(loss).minimize().minimizers.at(0)).value;
      return minimizer ? getMidpoint(minimizer) : NaN;
    }),
  );
  const { page, rows } = selectPage(sorted, pageIndex);
  const reportPage = (request: MinimizeRequest & LossRequest): GroupedReport<MinimumReport> =>
    table.getResult([dataRequest, by, order, page, request], () =>
      reportGroups(rows, (group) => reportMinimum(table.getGroupDataset(group), request), [], progress),
    );
  const estimates = context.tryCompute('loss', () => reportPage(loss));
  if (!estimates) return undefined;
  const { level, seed } = settings.interval;
  const withIntervals = settings.omitsIntervals
    ? undefined
    : context.tryCompute('interval', () =>
        reportPage({ ...loss, interval: level, seed: parseNumberField('seed', seed) }),
      );
  const selectedGroup = selectedKey && groups.find(({ key }) => isSameKey(key, selectedKey));
  const dataset = selectedGroup && catchRefusal(() => table.getGroupDataset(selectedGroup)).value;
  const selected =
    dataset &&
    createRiskReport(context, {
      cache: table.getDatasetCache(dataset),
      loss,
      plot: DEFAULT_SETTINGS.center,
      name: `${name}, ${formatGroupKey(selectedKey).join(', ')}`,
    });
  const report = withIntervals ?? estimates;
  const notes = createNotes([...report.diagnostics, ...summarizeIntervalWarnings(report.groups)]);
  return { ...report, ...notes, by, page, selected };
}

/** The mode of a text column in each group. */
function createModeGroupsReport({ settings, progress }: ReportContext, { table, request }: OpenedData): GroupsReport {
  const { groupBy: by, order, pageIndex } = settings.compare;
  const modeRequest = { ...request, by, loss: 'zero_one' };
  const report = table.getResult(
    modeRequest,
    () => minimizeTable(table.analyzer, modeRequest, progress) as GroupedReport<ModeReport>,
  );
  const sorted = sortRows(report.groups, order, (group) => ('error' in group ? NaN : group.count));
  const { page, rows } = selectPage(sorted, pageIndex);
  return { ...report, groups: rows, by, page };
}
