import { formatCount, formatList, quoteText } from '../common/messages.ts';
import { catchRefusal, createDataError, deserializeError, Refusal, type Blame } from '../common/refusal.ts';
import { formatSuggestion } from '../common/suggest.ts';
import { evaluateConstant } from '../core/formula/constant.ts';
import { MAX_COEFFICIENT_COUNT, type Predictor } from '../core/regression/model.ts';
import { computeExtent } from '../core/sample/moments.ts';
import {
  compareCodePoints,
  createNumberCells,
  encodeTextCells,
  findRows,
  gatherValues,
  getAlignedValues,
} from '../table/column.ts';
import { getTimestamps, MILLISECONDS_PER_DAY, parseIsoDate } from '../table/dates.ts';
import { deriveColumn, listExpressionNames } from '../table/expression.ts';
import type { Column, Table } from '../table/table.ts';
import type { ColumnSelector } from './request.ts';
import type { TableAnalyzer } from './table-analyzer.ts';

/** A predictor's column, and how it becomes numbers. */
export interface PredictorColumn {
  readonly kind: 'number' | 'date' | 'text';
  /** For a date, its numbers are milliseconds since 1970. */
  readonly column: Column;
}

/** What maps a predictor's value to its entries in a row of the design matrix. */
export type Term = { readonly name: string } & (
  | { readonly kind: 'number' }
  /** Days from the timestamp `origin`. */
  | { readonly kind: 'date'; readonly origin: number }
  /** One indicator for each level but the first. */
  | { readonly kind: 'text'; readonly levels: readonly string[] }
);

export function selectPredictor(analyzer: TableAnalyzer, selector: ColumnSelector): PredictorColumn {
  const column = analyzer.findColumn(selector);
  const { value, error } = catchRefusal(() => analyzer.selectColumn(selector));
  if (value) return { kind: 'number', column: value };
  if (error.code !== 'not-numeric') throw deserializeError(error);
  const timestamps = getTimestamps(column);
  if (!timestamps) return { kind: 'text', column };
  const cells = createNumberCells(timestamps);
  return { kind: 'date', column: { ...column, getNumbers: () => cells } };
}

/** The design columns of a predictor on complete `rows`, or on every row. A date counts from `origin`, or else from its earliest. */
export function encodePredictor(
  { kind, column }: PredictorColumn,
  rows: Uint32Array | undefined,
  origin?: number,
): { term: Term; predictors: Predictor[] } {
  const { name } = column;
  if (kind !== 'text') {
    const values = rows ? gatherValues(getAlignedValues(column), rows) : column.getNumbers().values;
    if (kind === 'number') return { term: { kind, name }, predictors: [{ name, values }] };
    const start = origin ?? computeExtent(values).low;
    return {
      term: { kind, name, origin: start },
      predictors: [{ name, values: values.map((time) => (time - start) / MILLISECONDS_PER_DAY) }],
    };
  }
  const { codes: allCodes, dictionary } = column.getText();
  const codes = rows ? Int32Array.from(rows, (row) => allCodes[row]) : allCodes;
  const isUsed = new Uint8Array(dictionary.length);
  for (let row = 0; row < codes.length; row++) isUsed[codes[row]] = 1;
  const usedCodes = [...findRows(dictionary.length, (code) => isUsed[code] === 1)];
  if (usedCodes.length === 1) {
    const message = `The predictor ${quoteText(name)} has the one level ${quoteText(dictionary[usedCodes[0]])}, so it is collinear with a constant. Remove it.`;
    throw new Refusal('data', 'collinear-predictors', message, { parameters: { predictors: [name] } });
  }
  if (usedCodes.length > MAX_COEFFICIENT_COUNT) {
    const message = `The text predictor ${quoteText(name)} has ${formatCount(usedCodes.length)} levels, each with a coefficient; the limit is ${MAX_COEFFICIENT_COUNT} coefficients.`;
    throw new Refusal('data', 'too-many-coefficients', message, {
      parameters: { predictors: [name], limit: MAX_COEFFICIENT_COUNT },
    });
  }
  usedCodes.sort((left, right) => compareCodePoints(dictionary[left], dictionary[right]));
  return {
    term: { kind, name, levels: usedCodes.map((code) => dictionary[code]) },
    predictors: usedCodes.slice(1).map((code) => ({ name: `${name}=${dictionary[code]}`, values: { codes, code } })),
  };
}

function refusePrediction(message: string, blame: Blame = 'call'): never {
  throw new Refusal(blame, 'invalid-prediction', message, { parameters: { option: 'predict' } });
}

/** A table of one row, on which the expressions of derived predictors are evaluated. */
function createRowTable(cells: ReadonlyMap<string, number | string>): Table {
  const rowSet = { rowCount: 1 };
  const columns = [...cells].map(([name, cell], index): Column => {
    const value =
      typeof cell === 'number'
        ? cell
        : (BOOLEAN_VALUES.get(cell.toLowerCase()) ?? catchRefusal(() => evaluateConstant(cell)).value ?? NaN);
    const numbers = createNumberCells(Float64Array.of(Number.isNaN(parseIsoDate(String(cell))) ? value : NaN));
    const error = createDataError(
      'not-numeric',
      `The value of ${quoteText(name)} must be a finite number; got ${quoteText(String(cell))}.`,
    );
    return {
      name,
      position: index + 1,
      rowSet,
      getNumbers: () => (numbers.values.length > 0 ? numbers : { ...numbers, error }),
      getText: () => encodeTextCells([String(cell)]),
    };
  });
  return { columns, diagnostics: [], dialect: { format: 'table' }, headerLine: 0 };
}

const BOOLEAN_VALUES = new Map(Object.entries({ true: 1, false: 0, yes: 1, no: 0 }));

/** The predictors' entries of a new row. A derived predictor, such as `x^2`, follows from the columns that it names. */
export function encodeRow(terms: readonly Term[], values: Readonly<Record<string, number | string>>): number[] {
  const cells = new Map(Object.entries(values));
  const knownNames = [...new Set(terms.flatMap(({ name }) => [name, ...listExpressionNames(name)]))];
  const unknownName = [...cells.keys()].find((name) => !knownNames.includes(name));
  if (unknownName !== undefined)
    refusePrediction(
      `\`predict\` names ${quoteText(unknownName)}, which no predictor uses.${formatSuggestion(unknownName, knownNames)}`,
    );
  const table = createRowTable(cells);
  return terms.flatMap((term) => {
    const label = quoteText(term.name);
    const cell = cells.get(term.name);
    if (term.kind === 'number') {
      const column =
        table.columns.find(({ name }) => name === term.name) ??
        catchRefusal(() => deriveColumn(table, term.name)).value;
      if (!column) refusePrediction(`\`predict\` needs a value for ${label}.`);
      const { values: numbers, error } = column.getNumbers();
      return (
        numbers.at(0) ??
        refusePrediction(error?.message ?? `The predictor ${label} has no finite value at the values of \`predict\`.`)
      );
    }
    if (cell === undefined) refusePrediction(`\`predict\` needs a value for ${label}.`);
    const text = String(cell);
    if (term.kind === 'date') {
      const days = (parseIsoDate(text) - term.origin) / MILLISECONDS_PER_DAY;
      return Number.isNaN(days)
        ? refusePrediction(`The value of ${label} must be an ISO 8601 date such as 2026-03-15; got ${quoteText(text)}.`)
        : days;
    }
    const listed = formatList(term.levels.slice(0, 8).map(quoteText), term.levels.length);
    if (!term.levels.includes(text))
      refusePrediction(`${label} has no level ${quoteText(text)} in these rows. Its levels are ${listed}.`, 'data');
    return term.levels.slice(1).map((level) => Number(level === text));
  });
}
