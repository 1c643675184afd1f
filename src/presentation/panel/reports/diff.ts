import { resolveDiffInput, type DatasetPair } from '../../../analysis/diff-input.ts';
import type { Comparison, DiffReport } from '../../../analysis/diff-types.ts';
import { getComparedRisks, reportDiff } from '../../../analysis/diff.ts';
import type { LossRequest } from '../../../analysis/request.ts';
import type { GroupKey } from '../../../table/groups.ts';
import { describeComparison, describeDiff } from '../../diff.ts';
import { formatGroupKey } from '../../page.ts';
import { getDefaultWindow } from '../../window.ts';
import { parseNumberField } from '../fields.ts';
import type { ReportContext } from './context.ts';
import type { OpenedData } from './data.ts';
import { computeBars, countOutliers } from './marginal.ts';
import { isSameKey, selectPage, sortRows } from './paging.ts';
import { computeRange, computeTrace } from './trace.ts';
import type { DiffPlot, DiffViewReport } from './types.ts';

const MAX_UNMATCHED_GROUP_COUNT = 50;

/** Identifies a comparison: a column that splits a file can give one group several candidates. */
export function getComparisonKey({ key = [], candidate }: { key?: GroupKey; candidate: { name: string } }): GroupKey {
  return [...key, candidate.name];
}

export function createDiffViewReport(
  context: ReportContext,
  { table, request }: OpenedData,
  loss: LossRequest,
): DiffViewReport | undefined {
  const { settings, inputs, progress } = context;
  const { against, groupBy, between, baseline, isSecondaryBaseline, order, pageIndex, selectedKey } = settings.compare;
  const secondary = against === 'source' ? context.openTable('secondary') : undefined;
  if (against === 'source' && !secondary) return undefined;
  const getResult = table.getPairCache(secondary);
  const sources = [{ name: inputs.primary!.label, analyzer: table.analyzer }];
  if (secondary)
    sources.splice(isSecondaryBaseline ? 0 : 1, 0, { name: inputs.secondary!.label, analyzer: secondary.analyzer });
  const dataRequest = {
    ...request,
    by: groupBy.length > 0 ? groupBy : undefined,
    ...(!secondary && { between, baseline }),
  };
  const inputKey = [dataRequest, isSecondaryBaseline, sources.map(({ name }) => name)];
  const input = context.tryCompute(secondary ? 'secondary' : 'between', () =>
    getResult(inputKey, () => resolveDiffInput(sources[0], sources.at(1), dataRequest)),
  );
  if (!input) return undefined;
  const report = context.tryCompute('loss', () => {
    const options = {
      ...loss,
      interval: settings.interval.level,
      seed: parseNumberField('seed', settings.interval.seed),
    };
    return getResult([inputKey, options], () => reportDiff(input, options, progress));
  });
  if (!report) return undefined;

  const sorted = sortRows(report.comparisons, order, (comparison) =>
    order.key === 'count' ? comparison.baseline.count : comparison.relativeChange,
  );
  const { page, rows } = selectPage(sorted, pageIndex);
  const selected =
    sorted.length === 1
      ? sorted[0]
      : selectedKey && sorted.find((comparison) => isSameKey(getComparisonKey(comparison), selectedKey));
  const pair =
    selected && input.pairs.find((candidate) => isSameKey(getComparisonKey(candidate), getComparisonKey(selected)));
  return {
    summary: describeDiff(report),
    report: {
      ...report,
      comparisons: rows,
      unmatchedGroups: report.unmatchedGroups.slice(0, MAX_UNMATCHED_GROUP_COUNT),
      refusedGroups: [],
    },
    page,
    plot: pair && createDiffPlot(pair, selected, loss, report),
  };
}

function createDiffPlot(pair: DatasetPair, comparison: Comparison, loss: LossRequest, report: DiffReport): DiffPlot {
  const risks = getComparedRisks(pair, loss);
  const windows = [risks.baseline, risks.candidate].map((risk) => getDefaultWindow(risk, risk.minimize()));
  const window = { low: Math.min(windows[0].low, windows[1].low), high: Math.max(windows[0].high, windows[1].high) };
  const isRate = risks.baseline.loss.predicts === 'rate';
  // One count for both sides gives both the same bins.
  const valueCount = Math.max(Math.min(comparison.baseline.count, comparison.candidate.count), 30);
  const sides = (['baseline', 'candidate'] as const).map((role) => {
    const { name, minimizer, risk } = comparison[role];
    const sample = pair[role].dataset.sample!;
    return {
      name: `${role}: ${name}`,
      trace: computeTrace(risks[role], window),
      optimum: { x: minimizer, y: risk },
      bars: isRate ? [] : computeBars(sample, window, valueCount),
      overflows: isRate ? [] : countOutliers(sample, window),
    };
  });
  return {
    title: [...formatGroupKey(pair.key), describeComparison(report, comparison)].join(': '),
    xTitle: isRate ? 'rate h' : `prediction h${report.unit ? ` (${report.unit})` : ''}`,
    window,
    range: computeRange(...sides.map(({ trace }) => trace)),
    sides,
  };
}
