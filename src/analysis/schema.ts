import * as z from 'zod/mini';
import { describeValue, quoteText } from '../common/messages.ts';
import { Refusal, refuseOption } from '../common/refusal.ts';
import { formatSuggestion } from '../common/suggest.ts';

/** `expectation` completes "`name` must be …", and `description` documents the field in JSON Schema. */
function defineField<T extends z.ZodMiniType>(type: T, expectation: string, description: string): z.ZodMiniOptional<T> {
  const field = z.optional(type);
  z.globalRegistry.add(field, { description: `${description} It must be ${expectation}.`, expectation });
  return field;
}

const text = z.string();
const selector = z.union([text, z.int()]);
const selectors = z.union([selector, z.array(selector)]);
const numbersByName = z.record(text, z.number());
const positive = z.number().check(z.gt(0));
const count = z.int().check(z.gte(1));
const SELECTOR = 'a name, a position from 1 or an expression';
const COUNT = 'an integer of at least 1';

/** Every option of every operation, each defined once. */
const fields = {
  fileName: defineField(text, 'a string', 'A hint for the format.'),
  separator: defineField(text, 'a string', 'The field separator: one symbol, or comma, semicolon, tab, pipe or space.'),
  decimal: defineField(text, 'point or comma', 'The decimal separator.'),
  header: defineField(z.boolean(), 'true or false', 'Whether the first row names the columns.'),
  table: defineField(count, COUNT, 'Which table of a file that holds several.'),
  sheet: defineField(text, 'a string', 'The name of a sheet in a workbook.'),
  encoding: defineField(text, 'a WHATWG encoding label', 'The encoding of a text file.'),
  missing: defineField(z.array(text), 'an array of strings', 'Further missing-value codes.'),
  replace: defineField(numbersByName, 'an object of numbers', 'Cells to read as numbers, by their text.'),
  column: defineField(selector, SELECTOR, 'The column of values.'),
  weights: defineField(selector, SELECTOR, 'A column of counts or probabilities.'),
  where: defineField(text, 'a string', 'A condition on rows, such as status == 200 && route != "/health".'),
  by: defineField(selectors, `${SELECTOR}, or an array of them`, 'The columns to group by.'),
  percentiles: defineField(
    z.array(z.number().check(z.gte(0), z.lte(100))),
    'numbers from 0 to 100',
    'Further percentiles.',
  ),
  loss: defineField(
    text,
    'a string, such as "huber" or "(y - h)^2"',
    'A named loss, such as squared, absolute, huber or p95, or a formula in h and y.',
  ),
  set: defineField(numbersByName, 'an object of finite numbers', "Values for the loss's parameters."),
  at: defineField(z.number(), 'a finite number', 'A prediction at which to report the risk too.'),
  top: defineField(
    count.check(z.lte(1000)),
    'an integer from 1 to 1,000',
    'How many of the rows that add most to the risk to list.',
  ),
  interval: defineField(
    positive.check(z.lte(0.999)),
    'above 0 and at most 0.999, such as 0.95',
    'The level of a confidence interval.',
  ),
  seed: defineField(z.int(), 'an integer', 'The seed of the random numbers.'),
  start: defineField(
    z.union([z.number(), z.array(z.number()), numbersByName]),
    'a finite number, or one for each variable',
    'The first point of a descent.',
  ),
  rate: defineField(positive, 'a finite number above 0', 'The learning rate.'),
  tolerance: defineField(
    z.number().check(z.gte(0)),
    'a finite number of at least 0',
    'The step size below which a descent stops.',
  ),
  maxSteps: defineField(count, COUNT, 'The maximum number of steps.'),
  batch: defineField(count, COUNT, 'The size of a minibatch.'),
  predictor: defineField(selectors, `${SELECTOR}, or an array of them`, 'The predictors of a linear model.'),
  intercept: defineField(z.boolean(), 'true or false', 'Whether the model has an intercept.'),
  ridge: defineField(
    z.number().check(z.gte(0)),
    'a finite number of at least 0',
    'The weight of the squared coefficients in the risk.',
  ),
  predict: defineField(
    z.record(text, z.union([z.number(), text])),
    'an object of numbers or strings',
    'Predictor values at which to predict.',
  ),
  between: defineField(selector, SELECTOR, 'The column that splits one file into the sides to compare.'),
  baseline: defineField(text, 'a string', 'The value of `between` that marks the baseline.'),
  failAbove: defineField(z.number(), 'a finite number', 'The relative change above which a comparison fails.'),
  distribution: defineField(text, 'a string, such as "normal(mean=3, sd=2)"', 'A probability distribution.'),
  size: defineField(count, COUNT, 'The number of values in a sample.'),
  target: defineField(z.union([text, z.number()]), 'a string or a number', 'The quantity to estimate.'),
  estimators: defineField(z.array(text), 'an array of strings', 'Formulas over the statistics of a sample.'),
  trials: defineField(count, COUNT, 'The number of simulated samples.'),
};

type FieldName = keyof typeof fields;

function selectFields<Name extends FieldName>(...names: Name[]): Pick<typeof fields, Name> {
  return Object.fromEntries(names.map((name) => [name, fields[name]])) as Pick<typeof fields, Name>;
}

const data = ['column', 'weights', 'where', 'by', 'loss', 'set'] as const;
const model = ['predictor', 'intercept', 'ridge'] as const;

/** The fields of each operation. */
export const REQUEST_FIELDS = {
  read: selectFields('fileName', 'separator', 'decimal', 'header', 'table', 'sheet', 'encoding', 'missing', 'replace'),
  stats: {
    column: defineField(
      selectors,
      `${SELECTOR}, or an array of them`,
      'The columns to summarize; by default all numeric ones.',
    ),
    ...selectFields('where', 'by', 'percentiles'),
  },
  minimize: selectFields(...data, 'at', 'top', 'interval', 'seed'),
  descend: selectFields(...data, ...model, 'start', 'rate', 'tolerance', 'maxSteps', 'batch', 'seed'),
  fit: selectFields(...data, ...model, 'predict', 'interval', 'seed'),
  diff: selectFields(...data, 'between', 'baseline', 'interval', 'seed', 'failAbove'),
  compare: selectFields('distribution', 'size', 'target', 'loss', 'set', 'estimators', 'trials', 'seed'),
  draw: selectFields('distribution', 'size', 'seed'),
};

export type Operation = keyof typeof REQUEST_FIELDS;

export type ValidRequest<Name extends Operation> = z.infer<z.ZodMiniObject<(typeof REQUEST_FIELDS)[Name]>>;

const REQUIRED_FIELDS: Partial<Record<Operation, readonly FieldName[]>> = {
  descend: ['loss'],
  compare: ['distribution', 'size', 'target', 'loss', 'estimators'],
  draw: ['distribution', 'size'],
};

/** Refuses an unknown field, an invalid value and an absent required field. `parameters.option` names the field. */
export function validateRequest<Name extends Operation>(operation: Name, request: unknown): ValidRequest<Name> {
  const shape: Record<string, z.ZodMiniType> = REQUEST_FIELDS[operation];
  const names = Object.keys(shape);
  const choices = ` The options are ${names.join(', ')}.`;
  if (typeof request !== 'object' || request === null || Array.isArray(request))
    refuseOption(`The options must be an object.${choices}`);
  const unknownName = Object.keys(request).find((name) => !names.includes(name));
  if (unknownName !== undefined) {
    const message = `There is no option ${quoteText(unknownName)}.${formatSuggestion(unknownName, names) || choices}`;
    throw new Refusal('call', 'unknown-option', message, { parameters: { option: unknownName } });
  }
  for (const name of names) {
    const value = (request as Record<string, unknown>)[name];
    if (
      value === undefined
        ? !REQUIRED_FIELDS[operation]?.includes(name as FieldName)
        : shape[name].safeParse(value).success
    )
      continue;
    const expectation = String(z.globalRegistry.get(shape[name])?.expectation);
    const detail = `must be ${expectation}; got ${describeValue(value)}.`;
    throw new Refusal('call', 'invalid-option', `\`${name}\` ${detail}`, { parameters: { option: name, detail } });
  }
  return request as ValidRequest<Name>;
}
