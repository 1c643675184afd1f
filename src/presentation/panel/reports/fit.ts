import type { DescentRequest } from '../../../analysis/descent.ts';
import { formatTimestamp, selectModel, type FitRequest, type ModelDataset } from '../../../analysis/fit.ts';
import { encodeRow, type Term } from '../../../analysis/predictors.ts';
import type { LossRequest } from '../../../analysis/request.ts';
import { validateRequest } from '../../../analysis/schema.ts';
import { memoize } from '../../../common/memoize.ts';
import { formatCount } from '../../../common/messages.ts';
import type { Progress } from '../../../common/progress.ts';
import { catchRefusal, Refusal } from '../../../common/refusal.ts';
import { createRawDesign } from '../../../core/regression/model.ts';
import type { Interval } from '../../../numeric/interval.ts';
import { createLinearGrid } from '../../../numeric/rounding.ts';
import { listExpressionNames } from '../../../table/expression.ts';
import { chooseContourWindow, computeRiskContours } from '../../contours.ts';
import { reportModelDescent } from '../../descend.ts';
import { fitTable, predictsResponse, reportFit, type FitReport } from '../../fit.ts';
import type { GroupedReport } from '../../minimize.ts';
import { createScatter } from '../../scatter.ts';
import { parseFiniteNumber, parseNumberField } from '../fields.ts';
import type { LossSettings } from '../settings.ts';
import type { ReportContext, ViewReport } from './context.ts';
import { openData, type OpenedData } from './data.ts';
import type { FitPin, FitPlot, FitViewReport } from './fit-types.ts';
import { createLossReport, createLossRequest, formatLoss } from './loss.ts';
import { extendWindow } from './trace.ts';

const CURVE_NODE_COUNT = 81;
const MAX_CURVE_COUNT = 8;
const LARGEST_RESIDUAL_COUNT = 8;
const MAX_GROUP_COUNT = 200;

/** Everything that is computed on one model. A drag requests a whole report, but changes few of its parts. */
class FitCache {
  readonly dataset: ModelDataset;
  readonly #progress: Progress;

  constructor(dataset: ModelDataset, progress: Progress) {
    this.dataset = dataset;
    this.#progress = progress;
  }

  readonly getReport = memoize((request: FitRequest) => reportFit(this.dataset, request, this.#progress), {
    capacity: 32,
  });

  readonly getDescent = memoize((request: DescentRequest) => reportModelDescent(this.dataset, request, this.#progress));

  readonly getContours = memoize((loss: LossRequest, window: Interval[]) =>
    computeRiskContours(this.dataset.regression, this.dataset.getFit(loss), window),
  );

  readonly #getPredictorPlot = memoize((includesOutliers: boolean) =>
    createPredictorPlot(this.dataset, includesOutliers),
  );

  readonly getPlots = memoize(
    (request: LossRequest, includesOutliers: boolean): Pick<FitViewReport, 'plot' | 'residuals'> => {
      const { regression, getSourceRow } = this.dataset;
      const { response } = regression.data;
      const { loss, coefficients } = this.dataset.getFit(request);
      const residuals = createRawDesign(regression.data).computeResiduals(coefficients, 0);
      const fitted = residuals.map((residual, row) => response[row] - residual);
      const isOnResponseScale = predictsResponse(loss);
      const plot = (isOnResponseScale ? this.#getPredictorPlot(includesOutliers) : undefined) ?? {
        ...createScatter(fitted, response, getSourceRow, includesOutliers),
        xTitle: isOnResponseScale ? 'fitted value' : 'linear prediction h',
        curves: [],
      };
      if (!isOnResponseScale) return { plot };
      const largest = findLargestRows(residuals).map((row) => ({
        row: getSourceRow(row),
        value: response[row],
        fitted: fitted[row],
      }));
      return { plot, residuals: { ...createScatter(fitted, residuals, getSourceRow, includesOutliers), largest } };
    },
  );

  createPin(pin: LossSettings): FitPin {
    const { value: report, error } = catchRefusal(() => this.getReport(pin));
    if (error) return { pin, label: `${pin.loss}: ${error.message}` };
    const { loss, coefficients } = this.dataset.getFit(pin);
    const label = coefficients.length <= 3 ? `${formatLoss(loss)}: ${report.equation}` : formatLoss(loss);
    return { pin, label, coefficients: predictsResponse(loss) ? [...coefficients] : undefined };
  }
}

function findLargestRows(residuals: Float64Array): number[] {
  const rows: number[] = [];
  for (let row = 0, threshold = -1; row < residuals.length; row++) {
    if (Math.abs(residuals[row]) <= threshold) continue;
    rows.push(row);
    rows.sort((left, right) => Math.abs(residuals[right]) - Math.abs(residuals[left])).splice(LARGEST_RESIDUAL_COUNT);
    if (rows.length === LARGEST_RESIDUAL_COUNT) threshold = Math.abs(residuals[rows[rows.length - 1]]);
  }
  return rows;
}

/** The plot against one predictor, where every other is a function of it or is a text column of a few levels. */
function createPredictorPlot(
  { regression, terms, getSourceRow }: ModelDataset,
  includesOutliers: boolean,
): FitPlot | undefined {
  const { predictors, response, hasIntercept } = regression.data;
  const textTerms = terms.filter((term) => term.kind === 'text');
  const numericTerms = terms.filter((term) => term.kind !== 'text');
  const axis = numericTerms.find((candidate) =>
    numericTerms.every(
      (term) =>
        term === candidate || (candidate.kind === 'number' && listExpressionNames(term.name).includes(candidate.name)),
    ),
  );
  const levels = textTerms.length === 0 ? [{}] : textTerms[0].levels.map((level) => ({ [textTerms[0].name]: level }));
  if (!axis || textTerms.length > 1 || levels.length > MAX_CURVE_COUNT) return undefined;
  const scatter = createScatter(
    predictors.find(({ name }) => name === axis.name)!.values as Float64Array,
    response,
    getSourceRow,
    includesOutliers,
  );
  const asNumbers = terms.map((term): Term => (term.kind === 'date' ? { kind: 'number', name: term.name } : term));
  const curves = levels.map((level) =>
    createLinearGrid(scatter.x.low, scatter.x.high, numericTerms.length > 1 ? CURVE_NODE_COUNT : 2).map((x) => ({
      x,
      row: catchRefusal(() => [...(hasIntercept ? [1] : []), ...encodeRow(asNumbers, { ...level, [axis.name]: x })])
        .value,
    })),
  );
  if (!curves[0].some(({ row }) => row)) return undefined;
  return {
    ...scatter,
    curves,
    xTitle: axis.kind === 'date' ? `${axis.name}, in days from ${formatTimestamp(axis.origin)}` : axis.name,
  };
}

/** Parses `x=4, team=b`. With one predictor, the value alone is enough. */
function parsePrediction(text: string, terms: readonly Term[]): FitRequest['predict'] {
  if (text === '') return undefined;
  return Object.fromEntries(
    text.split(/,(?=[^,=]+=)/).map((item) => {
      const index = item.indexOf('=');
      return [index < 0 ? terms[0].name : item.slice(0, index).trim(), item.slice(index + 1).trim()];
    }),
  );
}

/** The numbers of a start, such as `0, 1/2`. */
export function parseStart(text: string): number[] | undefined {
  return text === '' ? undefined : text.split(',').map((item) => parseFiniteNumber(item, 'start'));
}

function createDescentParts(
  context: ReportContext,
  cache: FitCache,
  loss: LossRequest,
): Pick<FitViewReport, 'descent' | 'contours'> {
  const { fit: settings, interval } = context.settings;
  const descent = context.tryCompute('descent', () => {
    const [rate, tolerance, maxSteps, batch] = (['rate', 'tolerance', 'maxSteps', 'batch'] as const).map((field) =>
      parseNumberField(field, settings[field]),
    );
    return cache.getDescent({
      ...loss,
      start: parseStart(settings.start),
      rate,
      tolerance,
      maxSteps,
      batch,
      seed: parseNumberField('seed', interval.seed),
    });
  });
  const { coefficients } = cache.dataset.getFit(loss);
  if (coefficients.length !== 2) return { descent };
  const window = chooseContourWindow(cache.dataset.regression, [...coefficients]).map((range, index) =>
    extendWindow(range, [descent?.start[index]]),
  );
  return { descent, contours: cache.getContours(loss, window) };
}

function reportFitGroups(
  context: ReportContext,
  { table }: OpenedData,
  request: FitRequest,
  by: string,
): FitViewReport['groups'] {
  return table.getResult(['fit-groups', request, by], () => {
    const groupCount = selectModel(table.analyzer, { ...request, by }).groups!.length;
    if (groupCount > MAX_GROUP_COUNT)
      throw new Refusal(
        'data',
        'limit-exceeded',
        `There are ${formatCount(groupCount)} groups; the panel lists at most ${MAX_GROUP_COUNT}. The CLI lists all.`,
      );
    return { ...(fitTable(table.analyzer, { ...request, by }, context.progress) as GroupedReport<FitReport>), by };
  });
}

export function createFitReport(context: ReportContext): ViewReport {
  const data = openData(context);
  const { shared, fit: settings, interval, omitsIntervals } = context.settings;
  if (!data?.request || settings.predictors.length === 0) return { data: data?.report };
  const { table, name } = data;
  const cache = context.tryCompute('predictor', () => {
    const { ridge } = validateRequest('fit', { ridge: parseNumberField('ridge', settings.ridge) });
    const model = { ...data.request, predictor: settings.predictors, intercept: settings.hasIntercept, ridge };
    return table.getResult(['fit', model], () => {
      const { dataset } = selectModel(table.analyzer, model);
      dataset.regression.trackProgress(context.progress, dataset.regression.getModel);
      return { model, parts: new FitCache(dataset, context.progress) };
    });
  });
  const loss = cache && context.tryCompute('loss', () => createLossRequest(shared));
  const estimate = loss && context.tryCompute('loss', () => cache.parts.getReport(loss));
  if (!cache || !loss || !estimate) return { data: data.report };

  const { model, parts } = cache;
  const { dataset } = parts;
  const inference = context.tryCompute('seed', () =>
    interval.isEnabled && !omitsIntervals
      ? {
          interval: interval.level,
          seed: validateRequest('fit', { seed: parseNumberField('seed', interval.seed) }).seed,
        }
      : {},
  );
  const request = { ...loss, ...inference };
  const fit =
    context.tryCompute('predict', () =>
      parts.getReport({ ...request, predict: parsePrediction(settings.predict, dataset.terms) }),
    ) ?? parts.getReport(request);
  const { groupBy, section } = settings;
  const report: FitViewReport = {
    fit,
    ...parts.getPlots(loss, settings.includesOutliers),
    pins: settings.pins.map((pin) => parts.createPin(pin)),
    groups:
      groupBy === ''
        ? undefined
        : context.tryCompute('by', () => reportFitGroups(context, data, { ...model, ...request }, groupBy)),
    ...(section === 'descent' && createDescentParts(context, parts, loss)),
    revealColumn: [data.request.column!, ...settings.predictors]
      .map((selector) => table.analyzer.findColumn(selector).position)
      .find((position) => position > 0),
  };
  return {
    data: data.report,
    loss: createLossReport(dataset.getLoss(loss), dataset.regression.getSample()),
    result: {
      kind: 'fit',
      fit: report,
      caption: `${formatLoss(fit.loss)} on ${name}, from ${settings.predictors.join(', ')}`,
    },
  };
}
