import { formatCount } from '../../common/messages.ts';
import { ignoreProgress, type Progress } from '../../common/progress.ts';
import { Refusal } from '../../common/refusal.ts';
import { computeUlp, isNearlyEqual, roundToDigits } from '../../numeric/rounding.ts';
import { DEFAULT_SEED } from '../simulation/names.ts';
import { createSeededRandom } from '../simulation/random.ts';
import {
  computeDistance,
  computeLength,
  movePoint,
  projectVector,
  type Descent,
  type DescentObjective,
  type DescentOptions,
  type DescentSettings,
  type Point,
  type Step,
  type Termination,
} from './objective.ts';
import { classifyLimit, classifyNonFinite, classifyRest } from './termination.ts';

const DEFAULT_MAX_STEPS = 10_000;
const DEFAULT_MAX_BATCH_STEPS = 1000;
const MAX_STEP_COUNT = 10_000_000;
export const FULLY_RECORDED_STEP_COUNT = 1000;
const RATE_DECAY_STEP_COUNT = 100;
const MAX_PERIOD = 64;
const LOOKAHEAD_STEP_COUNT = 1000;

/** After the first thousand steps, 90 for each power of ten. */
function isRecorded(i: number): boolean {
  return i <= FULLY_RECORDED_STEP_COUNT || i % 10 ** (Math.floor(Math.log10(i)) - 1) === 0;
}

function isFiniteStep({ risk, gradient }: Step): boolean {
  return Number.isFinite(risk) && gradient.every(Number.isFinite);
}

function createStep(objective: DescentObjective, i: number, point: Point, rate: number): Step {
  const risk = point.every(Number.isFinite) ? objective.evaluate(point) : NaN;
  return {
    i,
    point,
    risk,
    gradient: Number.isNaN(risk) ? point.map(() => NaN) : objective.computeGradient(point),
    rate,
  };
}

/** w ← w − α·∇R(w), and nothing else. */
function takeStep(objective: DescentObjective, from: Step, rate: number): Step {
  return createStep(objective, from.i + 1, movePoint(from.point, -rate, from.gradient), rate);
}

/** The fraction of the slope along a step that remains after it; negative after an overshoot. */
function computeSlopeRatio(from: Step, to: Step): number {
  return projectVector(to.gradient, from.gradient) / computeLength(from.gradient);
}

function hasSufficientDecrease(from: Step, to: Step): boolean {
  if (to.risk === -Infinity) return true;
  if (!isFiniteStep(to)) return false;
  // Near a minimum the risk changes by less than its roundoff, and only the gradient is informative.
  if (computeSlopeRatio(from, to) > -0.5) return to.risk < from.risk || isNearlyEqual(to.risk, from.risk, 1e-11);
  return (
    from.risk - to.risk >
    Math.max(0.25 * computeLength(from.gradient) * computeDistance(from.point, to.point), 1e-14 * Math.abs(from.risk))
  );
}

/** The same step, with the rate halved until the risk decreases and the step is at most `maxLength` long. */
function takeBacktrackingStep(objective: DescentObjective, from: Step, rate: number, maxLength: number): Step {
  for (; ; rate /= 2) {
    if (rate * computeLength(from.gradient) > maxLength) continue;
    const to = takeStep(objective, from, rate);
    if (computeDistance(from.point, to.point) === 0 || hasSufficientDecrease(from, to)) return to;
  }
}

/** Half of Newton's step along the gradient where the curvature is positive, and at most half the scale long. */
function chooseRate(objective: DescentObjective, { point, gradient }: Step): number {
  const slope = computeLength(gradient);
  const trialLength = objective.scale / 8;
  const trialPoint = movePoint(
    point,
    -trialLength,
    gradient.map((value) => value / slope),
  );
  const curvature =
    slope > 0 ? (slope - projectVector(objective.computeGradient(trialPoint), gradient)) / trialLength : 0;
  const rate = Math.min(curvature > 0 ? 0.5 / curvature : Infinity, objective.scale / 2 / slope);
  return rate > 0 && rate < Infinity ? roundToDigits(rate, 2) : 1;
}

function refuseSetting(option: keyof DescentOptions, detail: string): never {
  throw new Refusal('call', 'invalid-option', `\`${option}\` ${detail}`, { parameters: { option, detail } });
}

function resolveSettings(objective: DescentObjective, first: Step, options: DescentOptions): DescentSettings {
  const { batchSource, scale } = objective;
  if (options.batch !== undefined && !batchSource)
    refuseSetting('batch', 'needs rows of data, and a risk that is the mean of their losses.');
  if (options.maxSteps !== undefined && options.maxSteps > MAX_STEP_COUNT)
    refuseSetting('maxSteps', `must be an integer from 1 to ${formatCount(MAX_STEP_COUNT)}; got ${options.maxSteps}.`);
  const batch =
    batchSource && options.batch !== undefined && options.batch < batchSource.rowCount ? options.batch : undefined;
  return {
    // The curvature of a few rows can be several times the mean.
    rate: options.rate ?? roundToDigits(chooseRate(objective, first) * (batch ? batch / (batch + 3) : 1), 2),
    adapts: options.rate === undefined,
    tolerance: options.tolerance ?? Number(`1e${Math.floor(Math.log10(scale)) - 10}`),
    maxSteps:
      options.maxSteps ??
      Math.min(objective.defaultMaxSteps ?? Infinity, batch ? DEFAULT_MAX_BATCH_STEPS : DEFAULT_MAX_STEPS),
    ...(batch && { batch, seed: options.seed ?? DEFAULT_SEED }),
  };
}

/** The next step, and the termination that it shows, if any. `recent` ends with the previous step. */
type Stepper = (recent: readonly Step[]) => { step: Step; termination?: Termination };

function createFullStepper(
  objective: DescentObjective,
  first: Step,
  { adapts, tolerance, rate }: DescentSettings,
): Stepper {
  let length = 0;
  let turningPoint: Point | undefined;
  return (recent) => {
    const previous = recent[recent.length - 1];
    // An adaptive step neither jumps onto a plateau nor, on a line, passes the point where the slope last changed sign.
    const maxLength = Math.min(
      objective.hasPlateaus ? Math.max(objective.scale, 4 * length) : Infinity,
      turningPoint?.length === 1 ? 0.75 * computeDistance(turningPoint, previous.point) : Infinity,
    );
    const step = adapts
      ? takeBacktrackingStep(objective, previous, rate, maxLength)
      : takeStep(objective, previous, rate);
    if (!isFiniteStep(step)) return { step, termination: classifyNonFinite(objective, previous, step) };
    const slopeRatio = computeSlopeRatio(previous, step);
    if (slopeRatio < 0) turningPoint = previous.point;
    length = computeDistance(previous.point, step.point);
    const accelerates = adapts && step.rate === rate && slopeRatio > 0.7 && rate < 1e307;
    rate = accelerates ? 2 * rate : step.rate;
    const repeated = adapts
      ? undefined
      : recent.findLast(({ point }) =>
          point.every((value, index) => Math.abs(value - step.point[index]) <= 1e-10 * length),
        );
    // A fixed rate that still moves in one direction goes on, even by single ulps.
    const isAtResolution =
      step.point.every((value, index) => Math.abs(value - previous.point[index]) <= 2 * computeUlp(value)) &&
      (adapts || slopeRatio < 0 || repeated !== undefined);
    if (!accelerates && (length < tolerance || isAtResolution))
      return { step, termination: classifyRest(objective, first, step, length) };
    return { step, termination: repeated && { stop: 'cycling', period: step.i - repeated.i } };
  };
}

/** Draws rows without replacement, and reshuffles after each pass. The last batch of a pass may be smaller. */
function createBatchSampler(rowCount: number, batchSize: number, seed: number): () => Uint32Array {
  const random = createSeededRandom(seed);
  const order = new Uint32Array(rowCount).map((_, row) => row);
  let end = 0;
  return () => {
    const start = end % rowCount;
    end = Math.min(start + batchSize, rowCount);
    for (let index = start; index < end; index++) {
      const other = index + Math.floor(random() * (rowCount - index));
      [order[index], order[other]] = [order[other], order[index]];
    }
    return order.subarray(start, end);
  };
}

/** `sampled` has the gradient of a new minibatch at each call. Without a given rate, the rate decays, so that the noise does too. */
function createBatchStepper(
  objective: DescentObjective,
  sampled: DescentObjective,
  first: Step,
  settings: DescentSettings,
): Stepper {
  return (recent) => {
    const previous = recent[recent.length - 1];
    const rate = settings.adapts ? settings.rate / (1 + previous.i / RATE_DECAY_STEP_COUNT) : settings.rate;
    const step = takeStep(sampled, previous, rate);
    if (!isFiniteStep(step)) return { step, termination: classifyNonFinite(objective, previous, step) };
    if (computeDistance(previous.point, step.point) >= settings.tolerance) return { step };
    // One minibatch can have a zero gradient anywhere, so the gradient of all rows decides.
    const gradient = objective.computeGradient(step.point);
    const length = rate * computeLength(gradient);
    return {
      step,
      termination:
        length < settings.tolerance ? classifyRest(objective, first, { ...step, gradient }, length) : undefined,
    };
  };
}

function runSteps(
  first: Step,
  advance: Stepper,
  maxSteps: number,
  progress: Progress,
): { steps: Step[]; recent: Step[]; termination?: Termination } {
  const [steps, recent] = [[first], [first]];
  for (;;) {
    const { step, termination } = advance(recent);
    if (recent.push(step) > MAX_PERIOD) recent.shift();
    const isLast = termination !== undefined || step.i === maxSteps;
    if (isLast || isRecorded(step.i)) steps.push(step);
    if (isLast) return { steps, recent, termination };
    if (step.i % 16 === 0) progress(step.i / maxSteps);
  }
}

/** Gradient descent in any dimension. It always terminates, and classifies how. */
export function descend(
  objective: DescentObjective,
  start: Point | undefined,
  options: DescentOptions,
  progress: Progress = ignoreProgress,
): Descent {
  const origin = createStep(objective, 0, start ?? objective.getDefaultStart(), NaN);
  if (!isFiniteStep(origin)) {
    const fault = Number.isFinite(origin.risk)
      ? 'has no finite slope'
      : Number.isNaN(origin.risk)
        ? 'is not defined'
        : 'is infinite';
    const message = `The risk ${fault} at the start, ${origin.point.join(', ')}. Choose another start.`;
    throw new Refusal(start ? 'call' : 'data', 'invalid-start', message, { parameters: { option: 'start' } });
  }
  const settings = resolveSettings(objective, origin, options);
  const { batch, seed, rate, maxSteps } = settings;
  if (batch) {
    const { rowCount, computeGradient } = objective.batchSource!;
    const drawRows = createBatchSampler(rowCount, batch, seed!);
    const sampled = { ...objective, computeGradient: (point: Point) => computeGradient(point, drawRows()) };
    const first = createStep(sampled, 0, origin.point, rate);
    const { steps, recent, termination } = runSteps(
      first,
      createBatchStepper(objective, sampled, origin, settings),
      maxSteps,
      progress,
    );
    const hasExploded =
      recent[recent.length - 1].risk - first.risk > 1e6 * Math.abs(first.risk) &&
      computeDistance(first.point, recent[recent.length - 1].point) > 1e3 * objective.scale;
    return {
      settings,
      steps,
      termination: termination ?? (hasExploded ? { stop: 'diverged', cause: 'overshoot' } : { stop: 'limit' }),
    };
  }
  const first = { ...origin, rate };
  const advance = createFullStepper(objective, first, settings);
  const { steps, recent, termination } = runSteps(first, advance, maxSteps, progress);
  if (termination) return { settings, steps, termination };
  const [previous, last] = recent.slice(-2);
  // A few rising steps can begin a divergence or a bounded oscillation. Running on, unrecorded, shows which.
  if (last.i < LOOKAHEAD_STEP_COUNT && last.risk > previous.risk) {
    const ahead = runSteps(last, advance, last.i + LOOKAHEAD_STEP_COUNT, progress);
    const outlook = ahead.termination ?? classifyLimit(objective, first, ahead.recent);
    if (outlook.stop === 'diverged' && outlook.cause === 'overshoot') return { settings, steps, termination: outlook };
  }
  return { settings, steps, termination: classifyLimit(objective, first, recent) };
}
