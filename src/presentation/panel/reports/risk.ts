import type { IntervalReport } from '../../../analysis/interval.ts';
import type { LossRequest } from '../../../analysis/request.ts';
import { getMessages } from '../../../common/diagnostic.ts';
import { catchRefusal } from '../../../common/refusal.ts';
import type { Distribution } from '../../../core/distributions/distribution.ts';
import type { Risk } from '../../../core/risk.ts';
import type { Interval } from '../../../numeric/interval.ts';
import { getResolution, hasNoMode } from '../../answer.ts';
import type { DescentReport } from '../../descend.ts';
import { convertNanToNull } from '../../format.ts';
import type { MinimumReport } from '../../minimize.ts';
import { parseNumberField } from '../fields.ts';
import type { LossSettings, PlotSettings, Zoom } from '../settings.ts';
import type { DatasetCache } from './cache.ts';
import type { ReportContext, ViewReport } from './context.ts';
import { createGuessReport } from './details.ts';
import { createLossReport, createLossRequest, fixLossParameters, formatLoss, formatMinimum } from './loss.ts';
import { computeRateDensity } from './marginal.ts';
import { computeRange, extendWindow, rescaleTrace } from './trace.ts';
import type { CurvePlot, FinitePoint, OverlayReport, PinReport, RiskReport } from './types.ts';

/** Diagnostics of a minimum that the controls show already. */
const IMPLIED_DIAGNOSTICS = ['parameter-assumed'];

export interface RiskInput {
  readonly cache: DatasetCache;
  readonly loss: LossSettings;
  readonly plot: PlotSettings;
  /** What the risk is taken over, in words. */
  readonly name?: string;
  readonly distribution?: Distribution;
  /** The values whose empirical risk is drawn over a distribution's. */
  readonly overlay?: { readonly name: string; readonly cache: DatasetCache };
  readonly hasInterval?: boolean;
}

/** The minimum, its plot and the open section. Returns undefined if the loss is invalid. */
export function createRiskReport(context: ReportContext, input: RiskInput): RiskReport | undefined {
  const { cache, plot: settings, distribution } = input;
  const { dataset } = cache;
  const request = context.tryCompute('loss', () => createLossRequest(input.loss));
  const minimum = request && context.tryCompute('loss', () => cache.getMinimum(request));
  if (!minimum) return undefined;
  const risk = dataset.getRisk(request);
  const { loss } = risk;
  const { section } = settings;
  const interval = input.hasInterval && loss.usesData ? computeInterval(context, cache, request) : undefined;
  const descent = section === 'descent' ? computeDescent(context, cache, request, settings) : undefined;
  const h = context.tryCompute('guess', () => parseNumberField('guess', settings.guess));
  // A scale keeps its value for the overlay, or the two curves could never meet.
  const overlayRequest = fixLossParameters(loss);
  const overlayInput = loss.usesData ? input.overlay : undefined;
  const overlayWindow =
    overlayInput &&
    context.tryCompute('overlay', () => {
      overlayInput.cache.getMinimum(overlayRequest);
      return overlayInput.cache.getWindow(overlayRequest);
    });

  const resultEnds = [overlayWindow, interval].flatMap((span) => [span?.low, span?.high]);
  const defaultWindow = extendWindow(cache.getWindow(request), resultEnds);
  const window = settings.zoom ? resolveZoom(settings.zoom, minimum) : extendWindow(defaultWindow, [h, descent?.start]);
  const trace = cache.getTrace(request, window);
  const overlay = overlayWindow && createOverlayReport(overlayInput, overlayRequest, risk, window);
  const plot = { ...trace, window, range: computeRange(trace, ...(overlay ? [overlay.trace] : [])) };
  const optimum = findOptimum(risk, minimum);
  const values = overlay ? overlayInput.cache : cache;
  const rate = loss.predicts === 'rate' ? (overlay?.optimum ?? optimum)?.x : undefined;
  const isQuantile = dataset.sample && loss.curve === 'corners' && loss.parameters.some(({ kind }) => kind === 'share');
  const dataMessages = getMessages(dataset.diagnostics);
  return {
    datasetName: loss.usesData ? input.name : undefined,
    resolution: getResolution(risk, minimum.minimizer ?? 0),
    loss: createLossReport(loss, risk.population),
    minimum,
    formatted: { ...formatMinimum(minimum), ...(isQuantile && { definition: 'not interpolated' }) },
    optimum,
    plot,
    isWindowExtended: window !== defaultWindow,
    marginal: loss.usesData && loss.predicts !== 'rate' ? values.getMarginal(window, distribution) : undefined,
    notes: getMessages(
      minimum.diagnostics.filter(
        ({ code, message }) => !IMPLIED_DIAGNOSTICS.includes(code) && !dataMessages.includes(message),
      ),
    ),
    pins: settings.pins.map((pin) => createPinReport(cache, pin, risk, plot)),
    overlay,
    rateDensity: rate ? computeRateDensity(risk, rate, values.dataset.sample, distribution) : undefined,
    interval,
    descent,
    guess:
      h === undefined
        ? undefined
        : createGuessReport(dataset, risk, h, [loss.name, ...settings.pins.map((pin) => pin.loss)]),
    shape: section === 'loss' && loss.usesData ? cache.getShape(request) : undefined,
    contributions:
      section === 'loss' && loss.usesData && dataset.column && optimum
        ? cache.getContributions(request, optimum.x)
        : undefined,
  };
}

export function createRiskResult(risk: RiskReport | undefined): ViewReport {
  if (!risk) return {};
  const caption =
    risk.datasetName === undefined ? risk.formatted.loss : `${risk.formatted.loss} on ${risk.datasetName}`;
  return { loss: risk.loss, result: { kind: 'risk', risk, caption } };
}

function resolveZoom({ low, high, includesMinimizer }: Zoom, { minimizer }: MinimumReport): Interval {
  return extendWindow({ low, high }, includesMinimizer ? [minimizer] : []);
}

/** Where no value repeats, every value minimizes the zero-one loss, and marking one would mislead. */
export function findOptimum(
  risk: Risk,
  { minimizer, risk: y }: Pick<MinimumReport, 'minimizer' | 'risk'>,
): FinitePoint | undefined {
  return minimizer === null || y === null || hasNoMode(risk) ? undefined : { x: minimizer, y };
}

function computeInterval(
  context: ReportContext,
  cache: DatasetCache,
  request: LossRequest,
): IntervalReport | undefined {
  const { level, seed } = context.settings.interval;
  return context.tryCompute('interval', () => cache.getInterval(request, level, parseNumberField('seed', seed)));
}

function computeDescent(
  context: ReportContext,
  cache: DatasetCache,
  request: LossRequest,
  settings: PlotSettings,
): DescentReport | undefined {
  return context.tryCompute('descent', () => {
    const [start, rate, tolerance, maxSteps] = (['start', 'rate', 'tolerance', 'maxSteps'] as const).map((field) =>
      parseNumberField(field, settings[field]),
    );
    return cache.getDescent(request, { start, rate, tolerance, maxSteps });
  });
}

function createOverlayReport(
  { name, cache }: NonNullable<RiskInput['overlay']>,
  request: LossRequest,
  trueRisk: Risk,
  window: Interval,
): OverlayReport {
  const minimum = cache.getMinimum(request);
  const optimum = findOptimum(cache.dataset.getRisk(request), minimum);
  const excess = optimum ? trueRisk.evaluate(optimum.x) - trueRisk.minimize().risk : NaN;
  return {
    name,
    minimum,
    optimum,
    trace: cache.getTrace(request, window),
    excessRisk: convertNanToNull(Math.max(excess, 0)),
  };
}

/** Risks differ in unit and magnitude, so a pinned one is rescaled to the height of the plot. */
function createPinReport(cache: DatasetCache, pin: LossSettings, current: Risk, plot: CurvePlot): PinReport {
  const { value: minimum, error } = catchRefusal(() => cache.getMinimum(pin));
  if (error) return { pin, label: `${pin.loss}: ${error.message}` };
  const risk = cache.dataset.getRisk(pin);
  const optimum = findOptimum(risk, minimum);
  const label = `${formatLoss(risk.loss)}: ${optimum ? `${minimum.center} ` : ''}${minimum.label}`;
  if (formatLoss(risk.loss) === formatLoss(current.loss)) return { pin, label, minimum };
  if ((risk.loss.predicts === 'rate') !== (current.loss.predicts === 'rate'))
    return { pin, label: `${label} (on another axis)`, minimum };
  return { pin, label, minimum, ...rescaleTrace(cache.getTrace(pin, plot.window), optimum, plot.range) };
}
