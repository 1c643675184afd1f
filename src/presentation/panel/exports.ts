import { getMessages } from '../../common/diagnostic.ts';
import { formatCount, formatQuantity } from '../../common/messages.ts';
import { catchRefusal } from '../../common/refusal.ts';
import { DEFAULT_SEED } from '../../core/simulation/names.ts';
import type { AnyDescentReport } from '../descend.ts';
import { createDiffPage, createDiffRecords } from '../diff.ts';
import { describeExperiment, formatEstimatorTable } from '../estimator-table.ts';
import { formatNumber, formatPercentage } from '../format.ts';
import { createMinimizePage, createMinimizeRecords } from '../minimize-page.ts';
import { createNotesBlock, renderCsv, renderMarkdown, type Block, type Grid, type Records } from '../page.ts';
import { createStepsGrid, createStepsRecords, selectStepIndexes } from '../steps-table.ts';
import { parseNumberField } from './fields.ts';
import { createFitViewPage, listFitInputs, listFitRecords } from './fit-exports.ts';
import type { PanelSources } from './protocol.ts';
import { fixLossParameters, formatLoss, formatMinimum } from './reports/loss.ts';
import { describePage } from './reports/paging.ts';
import type { OverlayReport, PanelReport, RiskReport, StatisticsReport, Trace, ViewResult } from './reports/types.ts';
import { getLossKey, getRequiredSources, type PanelSettings } from './settings.ts';

/** A table of steps lists this many from the start, and the last. */
export const MAX_TABLE_STEP_COUNT = 200;

/** The options that reproduce a result, under the names that the CLI and the library use. */
export type ExportInputs = Readonly<Record<string, unknown>>;

export type ExportedReport = PanelReport & { readonly result: ViewResult };

export function listInputs(
  { primary, secondary }: PanelSources,
  settings: PanelSettings,
  { data, loss, result }: ExportedReport,
): ExportInputs {
  const inputs: Record<string, unknown> = {};
  const roles = getRequiredSources(settings);
  const risk = result.kind === 'risk' ? result.risk : undefined;
  const { view, distribution, compare } = settings;
  if (view === 'distribution') inputs.distribution = risk?.datasetName;
  if (view === 'distribution' && distribution.overlay === 'draw')
    Object.assign(inputs, { size: distribution.size, seed: distribution.seed });
  if (roles.includes('primary')) {
    const { column = data?.column?.selector, filter, weights } = settings.data;
    Object.assign(inputs, {
      source: primary?.label,
      ...primary?.overrides,
      column,
      where: filter || undefined,
      weights,
    });
  }
  if (roles.includes('secondary'))
    Object.assign(inputs, {
      secondSource: secondary?.label,
      secondSourceOptions: secondary?.overrides,
      baseline: (compare.isSecondaryBaseline ? secondary : primary)?.label,
    });
  if (view === 'compare' && compare.groupBy.length > 0) inputs.by = compare.groupBy;
  if (view === 'compare' && compare.against === 'column')
    Object.assign(inputs, { between: compare.between, baseline: compare.baseline });
  if (loss)
    Object.assign(
      inputs,
      loss.name === undefined && loss.parameters.length > 0
        ? fixLossParameters(loss)
        : { loss: settings[getLossKey(view)].loss },
    );
  if (result.kind === 'estimators') {
    const { distribution: text, target, size, trials, seed, estimators } = result.estimators;
    Object.assign(inputs, {
      distribution: text,
      target: target.name,
      size,
      trials,
      seed,
      estimators: estimators.map(({ name }) => name),
    });
  }
  if (result.kind === 'fit') Object.assign(inputs, listFitInputs(settings.fit, result.fit));
  if (risk?.interval || (result.kind === 'fit' && settings.interval.isEnabled) || view === 'compare') {
    const { level, seed } = settings.interval;
    Object.assign(inputs, {
      interval: level,
      seed: catchRefusal(() => parseNumberField('seed', seed)).value ?? DEFAULT_SEED,
    });
  }
  if (risk?.descent) {
    const { start, rate, adapts, tolerance, maxSteps } = risk.descent;
    Object.assign(inputs, { start, rate: adapts ? `adaptive from ${rate}` : rate, tolerance, maxSteps });
  }
  inputs.at = risk?.guess?.h;
  return Object.fromEntries(Object.entries(inputs).filter(([, value]) => value !== undefined));
}

export function formatInputs(inputs: ExportInputs): string {
  const formatValue = (value: unknown): string =>
    typeof value === 'object' ? JSON.stringify(value) : `${value as string}`;
  return Object.entries(inputs)
    .map(([name, value]) => `${name}: ${formatValue(value)}`)
    .join('; ');
}

export function describeOverlayResult({ minimum, optimum, excessRisk }: OverlayReport): string {
  const { center, value, spread, risk } = formatMinimum(minimum);
  return `${optimum ? `${center} ` : ''}${value}, ${spread} ${risk}${excessRisk === null ? '' : `, excess risk ${formatNumber(excessRisk)}`}`;
}

export function exportMarkdown(report: ExportedReport, inputs: ExportInputs): string {
  // A comparison has the counts and the notes of both its sides.
  const data = report.result.kind === 'diff' ? undefined : report.data;
  const counts = data?.counts;
  const exclusions = counts && [
    counts.missing > 0 && `${formatCount(counts.missing)} missing`,
    counts.skipped > 0 && `${formatCount(counts.skipped)} skipped`,
  ];
  const countLine =
    counts && `${[formatQuantity(counts.valueCount, 'value'), ...exclusions!].filter(Boolean).join(', ')}.`;
  const dataNotes = getMessages(data?.diagnostics ?? []);
  return renderMarkdown([
    ...createResultPage(report),
    [formatInputs(inputs), ...(countLine ? [countLine] : [])],
    createNotesBlock({ notes: dataNotes }),
  ]);
}

function createResultPage({ result, statistics }: ExportedReport): Block[] {
  switch (result.kind) {
    case 'risk':
      return createRiskPage(result.risk, statistics);
    case 'frequencies': {
      const { mode, rows } = result.frequencies;
      return [
        ...createMinimizePage(mode, {}),
        {
          header: ['value', 'count', 'fraction'],
          rows: rows.map(({ text, count, fraction }) => [text, formatNumber(count), formatPercentage(fraction)]),
        },
      ];
    }
    case 'groups': {
      const { groups } = result;
      return [
        ...createMinimizePage(groups, { by: groups.by }),
        groups.page.pageCount > 1 ? [`${describePage(groups.page)}.`] : [],
        createNotesBlock(groups),
      ];
    }
    case 'diff': {
      const { report, summary, page } = result.diff;
      const [heading, ...blocks] = createDiffPage(report);
      return [
        { ...heading, heading: summary },
        ...blocks,
        page.pageCount > 1 ? [`${describePage(page)}.`] : [],
        createNotesBlock(report),
      ];
    }
    case 'fit':
      return createFitViewPage(result.fit, result.fit.descent && createStepTable(result.fit.descent));
    case 'estimators': {
      const { heading, details } = describeExperiment(result.estimators);
      return [
        { heading, below: [details] },
        formatEstimatorTable(result.estimators),
        result.estimators.findings,
        createNotesBlock(result.estimators),
      ];
    }
  }
}

function createRiskPage(risk: RiskReport, statistics: StatisticsReport | undefined): Block[] {
  const { minimum, interval, guess, overlay, descent, pins, resolution, formatted } = risk;
  const minima = [
    ...(statistics?.centers.map((center) => center.minimum) ?? []),
    minimum,
    ...pins.flatMap((pin) => pin.minimum ?? []),
  ];
  const centers = [
    ...new Map(
      minima.map((row) => [formatLoss(row.loss), { ...row, loss: { ...row.loss, text: formatLoss(row.loss) } }]),
    ).values(),
  ];
  const summaryItems = statistics
    ? [
        ...statistics.percentiles.map((item) => ({
          ...item,
          label: item.loss ? `${item.label} (${statistics.percentileMethod})` : item.label,
        })),
        ...statistics.moments,
      ]
    : [];
  const answer = formatted.definition ? `${minimum.answer} It is ${formatted.definition}.` : minimum.answer;
  return [
    ...createMinimizePage({ ...minimum, answer, interval, at: guess }, { resolution }),
    overlay ? [`Empirical, on ${overlay.name}: ${describeOverlayResult(overlay)}.`] : [],
    ...(centers.length > 1 ? createMinimizePage({ centers, notes: [], diagnostics: [] }, {}) : []),
    { header: ['statistic', 'value'], rows: summaryItems.map(({ label, value }) => [label, value]) },
    ...(descent ? [createStepTable(descent), [descent.verdict]] : []),
    createNotesBlock({ notes: [...risk.notes, ...(interval?.warnings ?? []), ...(interval?.notes ?? [])] }),
  ];
}

/** The fields that the CLI prints as JSON, and the request that reproduces them. */
export function exportObject({ result, data }: ExportedReport, request: ExportInputs): object {
  const { source, column, weights, distribution } = request;
  const header = {
    source,
    column,
    weights,
    distribution,
    missing: data?.counts?.missing,
    skipped: data?.counts?.skipped,
    request,
  };
  switch (result.kind) {
    case 'risk': {
      const { minimum, guess, interval, descent, overlay } = result.risk;
      const at = guess && { h: guess.h, risk: guess.risk, slope: guess.slope };
      return {
        ...header,
        ...minimum,
        at,
        interval,
        descent,
        overlay: overlay && { name: overlay.name, ...overlay.minimum, excessRisk: overlay.excessRisk },
      };
    }
    case 'frequencies':
      return { ...header, ...result.frequencies.mode };
    case 'groups':
      return { ...header, ...result.groups, selected: undefined };
    case 'diff':
      return { ...header, ...result.diff.report, page: result.diff.page };
    case 'fit':
      return { ...header, ...result.fit.fit, groups: result.fit.groups?.groups, descent: result.fit.descent };
    case 'estimators':
      return { ...header, ...result.estimators };
  }
}

export function listCsvExports(result: ViewResult, inputs: ExportInputs): { name: string; create: () => string }[] {
  const createExport = (name: string, createRecords: () => Records): { name: string; create: () => string } => ({
    name,
    create: () => renderCsv(createRecords()),
  });
  if (result.kind === 'groups')
    return [createExport('groups', () => createMinimizeRecords(result.groups, result.groups.by))];
  if (result.kind === 'diff') return [createExport('comparisons', () => createDiffRecords(result.diff.report))];
  if (result.kind === 'fit') return listFitRecords(result.fit).map((entry) => createExport(...entry));
  if (result.kind !== 'risk') return [];
  const { descent } = result.risk;
  return [
    createExport('curve', () => createCurveRecords(result.risk, inputs)),
    ...(descent ? [createExport('steps', () => createStepsRecords(descent))] : []),
  ];
}

/** The points of the curves as they are plotted. The risk is empty where it is undefined. */
function createCurveRecords({ plot, formatted, datasetName, overlay }: RiskReport, { source }: ExportInputs): Records {
  const listPoints = ({ points, isolatedMinima, infinite }: Trace): [number, number | null][] =>
    [...points, ...isolatedMinima]
      .filter(({ x, y }) => y !== null || !isolatedMinima.some((minimum) => minimum.x === x))
      .map(({ x, y }) => [x, y ?? (infinite.some(({ low, high }) => low <= x && x <= high) ? Infinity : null)]);
  const overlayPoints = overlay ? listPoints(overlay.trace) : [];
  const [risks, overlayRisks] = [new Map(listPoints(plot)), new Map(overlayPoints)];
  const origin = typeof source === 'string' && !overlay ? ` in ${source}` : '';
  return [
    [
      datasetName === undefined ? 'h' : `h for ${datasetName}${origin}`,
      `R(h) under ${formatted.loss}`,
      ...(overlay ? [`empirical R(h) on ${overlay.name}`] : []),
    ],
    ...[...new Set([...risks.keys(), ...overlayRisks.keys()])]
      .sort((a, b) => a - b)
      .map((h) => [h, risks.get(h), ...(overlay ? [overlayRisks.get(h)] : [])]),
  ];
}

export function createStepTable(descent: AnyDescentReport, lastIndex = descent.steps.length - 1): Required<Grid> {
  return createStepsGrid(descent, selectStepIndexes(lastIndex + 1, MAX_TABLE_STEP_COUNT, 1));
}
