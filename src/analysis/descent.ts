import { formatList, formatQuantity, quoteText } from '../common/messages.ts';
import type { Progress } from '../common/progress.ts';
import { catchRefusal, deserializeError, Refusal } from '../common/refusal.ts';
import { createConstantObjective, requireGradient } from '../core/descent/constant-objective.ts';
import { descend } from '../core/descent/descend.ts';
import { createFunctionObjective, listFreeVariables } from '../core/descent/function-objective.ts';
import { createModelObjective } from '../core/descent/model-objective.ts';
import type { Descent, DescentObjective, DescentOptions, Point } from '../core/descent/objective.ts';
import { getCoefficientNames } from '../core/regression/model.ts';
import { inspectLoss } from '../core/resolve-loss.ts';
import { addLineToRefusal, type Dataset } from './dataset.ts';
import type { ModelDataset, ModelRequest } from './fit.ts';
import { toList, type LossRequest } from './request.ts';
import { validateRequest } from './schema.ts';

/** One number for each variable: in their order, or by name. */
export type StartPoint = number | readonly number[] | Readonly<Record<string, number>>;

export interface DescentRequest extends LossRequest, ModelRequest, DescentOptions {
  readonly start?: StartPoint;
}

/** A descent on several variables, with what it was taken on. */
export interface VectorDescent extends Descent {
  readonly variables: readonly string[];
  readonly objective: DescentObjective;
}

function refuseStart(detail: string): never {
  throw new Refusal('call', 'invalid-option', `\`start\` ${detail}`, { parameters: { option: 'start', detail } });
}

function resolveStart(start: StartPoint, variables: readonly string[]): Point {
  const listed = formatList(variables.slice(0, 8), variables.length);
  if (typeof start === 'number' || Array.isArray(start)) {
    const point = toList(start as number | Point);
    return point.length === variables.length
      ? point
      : refuseStart(`must have ${formatQuantity(variables.length, 'number')}, for ${listed}; got ${point.length}.`);
  }
  const values = new Map(Object.entries(start));
  const unknownName = [...values.keys()].find((name) => !variables.includes(name));
  if (unknownName !== undefined) refuseStart(`names ${quoteText(unknownName)}, but the variables are ${listed}.`);
  return variables.map((name) => values.get(name) ?? refuseStart(`has no value for ${quoteText(name)}.`));
}

function validateOptions({ start, rate, tolerance, maxSteps, batch, seed, loss }: DescentRequest): void {
  validateRequest('descend', { start, rate, tolerance, maxSteps, batch, seed, loss });
}

/** Whether a request without predictors has a start of several numbers, and is therefore on a typed function. */
export function hasVectorStart({ start }: Pick<DescentRequest, 'start'>): boolean {
  return typeof start === 'object' && Object.keys(start).length > 1;
}

/** Refuses the options of a linear model where there are no predictors. */
export function refuseModelOptions(request: ModelRequest): void {
  const option = (['intercept', 'ridge'] as const).find(
    (name) => request[name] !== undefined && request[name] !== true,
  );
  if (option)
    throw new Refusal('call', 'invalid-option', `\`${option}\` needs a predictor.`, {
      parameters: { option, detail: 'needs a predictor.' },
    });
}

/** Descent on a constant prediction h. */
export function descendConstant(dataset: Dataset, request: DescentRequest, progress: Progress): Descent {
  validateOptions(request);
  refuseModelOptions(request);
  const risk = dataset.getRisk(request);
  const start = request.start === undefined ? undefined : resolveStart(request.start, [risk.loss.variable ?? 'h']);
  requireGradient(risk.loss);
  return addLineToRefusal(dataset.column, () => {
    risk.minimize((fraction) => progress(fraction / 2));
    return descend(createConstantObjective(risk), start, request, (fraction) => progress((1 + fraction) / 2));
  });
}

/** Descent on a typed function of several variables. They are in the order of a named start, or else in natural order. */
export function descendFunction(request: DescentRequest, progress: Progress): VectorDescent {
  validateOptions(request);
  refuseModelOptions(request);
  if (inspectLoss(request.loss, request.set).name !== undefined)
    refuseStart('must be one number, unless there are predictors.');
  const freeVariables = listFreeVariables(request.loss, request.set);
  const values = resolveStart(request.start!, freeVariables);
  const variables = Array.isArray(request.start) ? freeVariables : Object.keys(request.start!);
  const start = variables.map((name) => values[freeVariables.indexOf(name)]);
  const objective = createFunctionObjective(request.loss, variables, start, request.set);
  return { ...descend(objective, start, request, progress), variables, objective };
}

/** Descent on the coefficients of a linear model. */
export function descendModel(
  { regression, getLoss, getFit }: ModelDataset,
  request: DescentRequest,
  progress: Progress,
): VectorDescent {
  validateOptions(request);
  const variables = getCoefficientNames(regression.data);
  const start = request.start === undefined ? undefined : resolveStart(request.start, variables);
  return regression.trackProgress(progress, () => {
    const { value: fit, error } = catchRefusal(() => getFit(request));
    // Where the risk has no minimum, the descent itself shows why.
    if (error && error.code !== 'no-minimum' && error.code !== 'prediction-out-of-domain')
      throw deserializeError(error);
    const objective = createModelObjective(regression, getLoss(request), fit);
    return { ...descend(objective, start, request), variables, objective };
  });
}
