import { quoteText } from '../../common/messages.ts';
import { catchRefusal, Refusal, type SerializedError } from '../../common/refusal.ts';
import { evaluateConstant } from '../../core/formula/constant.ts';

/** The label of every control that an error can be attributed to. A key is the name of the request option. */
export const FIELD_LABELS = {
  source: 'Source',
  secondary: 'Second source',
  column: 'Column',
  where: 'Filter',
  weights: 'Weights',
  loss: 'Loss',
  guess: 'Guess h',
  interval: 'Confidence interval',
  descent: 'Descent',
  start: 'Start',
  rate: 'Learning rate',
  tolerance: 'Tolerance',
  maxSteps: 'Max steps',
  batch: 'Batch size',
  predictor: 'Predictors',
  ridge: 'Ridge',
  predict: 'Predict at',
  by: 'Group by',
  between: 'Against',
  baseline: 'Baseline',
  distribution: 'Distribution',
  overlay: 'Overlay',
  size: 'Size n',
  target: 'Target',
  trials: 'Trials',
  seed: 'Seed',
  estimators: 'Estimator',
} as const;

export type FieldId = keyof typeof FIELD_LABELS;

export interface FieldError extends SerializedError {
  readonly field: FieldId;
}

/** Attributes an error to the option that it names, or else to `defaultField`. */
export function createFieldError(error: SerializedError, defaultField: FieldId): FieldError {
  const option = String(error.parameters?.option);
  return { ...error, field: Object.hasOwn(FIELD_LABELS, option) ? (option as FieldId) : defaultField };
}

/** Parses a number or a constant formula. Digit groups, as the panel prints them, are accepted. */
export function parseFiniteNumber(text: string, field?: FieldId): number {
  const isGrouped = /^[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text.trim());
  const { value } = catchRefusal(() =>
    evaluateConstant((isGrouped ? text.replaceAll(',', '') : text).replaceAll('−', '-')),
  );
  if (value !== undefined && Number.isFinite(value)) return value;
  const message = `Expected a number, such as 1200, 0.5 or 1/3; got ${quoteText(text)}.`;
  throw new Refusal('call', 'invalid-number', message, { parameters: field && { option: field } });
}

/** Returns undefined for an empty field, which means automatic. */
export function parseNumberField(field: FieldId, text: string): number | undefined {
  return text.trim() === '' ? undefined : parseFiniteNumber(text, field);
}
