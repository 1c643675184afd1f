import { getMessages } from '../common/diagnostic.ts';
import { formatList, quoteText } from '../common/messages.ts';
import { createDataError, deserializeError, Refusal } from '../common/refusal.ts';
import { formatSuggestion } from '../common/suggest.ts';
import { createNumberCells, expandDictionary, isNumeric } from './column.ts';
import type { Column, Table } from './table.ts';

const MAX_LISTED_NAME_COUNT = 30;
const BOOLEAN_PAIRS = [
  ['false', 'true'],
  ['no', 'yes'],
  ['f', 't'],
  ['n', 'y'],
];
const IDENTIFIER_NAME = /^(index|idx|key|zip|zipcode|year|timestamp|unnamed: \d+)$|(^|[\W_])id$/i;

/** Refuses, with the reason, where no column is numeric. */
export function getNumericColumns(table: Table): Column[] {
  const columns = table.columns.filter(isNumeric);
  if (columns.length > 0) return columns;
  const candidates = table.columns.map((column) => column.getNumbers());
  const nearest = candidates
    .toReversed()
    .toSorted((a, b) => b.values.length - a.values.length)
    .at(0);
  const error = nearest?.values.length ? nearest.error! : createDataError('no-numbers', 'No numbers were found.');
  const messages = getMessages([error, nearest?.error ?? error, ...table.diagnostics]);
  throw deserializeError({ ...error, message: messages.join(' ') });
}

/** The columns that hold mostly numbers and still cannot be used, which must not go unexplained. */
export function getRejectedColumns(table: Table): Column[] {
  return table.columns.filter((column) => {
    const { error, values, skipped } = column.getNumbers();
    return error !== undefined && values.length > 0 && values.length >= skipped / 4;
  });
}

/** The numeric column with a name or a one-based position, or else the only one. A named boolean column is 0 and 1. */
export function selectColumn(table: Table, columnSelector: string | number | undefined = table.defaultColumn): Column {
  if (columnSelector !== undefined) return requireNumbers(findColumn(table, columnSelector));
  const columns = getNumericColumns(table);
  if (columns.length === 1) return columns[0];
  throw new Refusal('call', 'column-required', `Several columns hold numbers. Choose one: ${formatNames(columns)}.`);
}

export function requireNumbers(column: Column): Column {
  const { error } = column.getNumbers();
  if (!error) return column;
  const booleans = error.code === 'not-numeric' ? convertBooleans(column) : undefined;
  if (booleans) return booleans;
  throw deserializeError(error);
}

/** The column as 0 and 1, if its cells are all booleans. */
export function convertBooleans(column: Column): Column | undefined {
  const text = column.getText();
  const { dictionary } = text;
  const words = dictionary.length > 8 ? [] : dictionary.map((word) => word.toLowerCase());
  const pair = BOOLEAN_PAIRS.find((candidate) => words.length > 0 && words.every((word) => candidate.includes(word)));
  if (!pair) return undefined;
  const values = words.map((word) => pair.indexOf(word));
  const cells = createNumberCells(expandDictionary(text, values));
  return { ...column, getNumbers: () => cells };
}

/** Any column, by name or by one-based position. */
export function findColumn(table: Table, columnSelector: string | number): Column {
  if (table.columns.length === 0) getNumericColumns(table);
  const text = String(columnSelector).trim();
  const named = typeof columnSelector === 'number' ? [] : findColumnsByName(table, text);
  if (named.length > 1) {
    const positions = named.slice(0, MAX_LISTED_NAME_COUNT).map(({ position }) => String(position));
    const message = `Several columns are named ${quoteText(text)}. Choose one by its position: ${formatList(positions, named.length)}.`;
    throw new Refusal('call', 'ambiguous-column', message);
  }
  const column = named.at(0) ?? table.columns.find(({ position }) => String(position) === text);
  if (column) return column;
  const suggestion = formatSuggestion(
    text,
    table.columns.map(({ name }) => name),
  );
  const message = `There is no column ${quoteText(text)}.${suggestion} The columns are: ${formatNames(table.columns)}.`;
  throw new Refusal('call', 'unknown-column', message, { parameters: { column: text } });
}

/** An exact name wins over one that differs in case or spacing, which wins over the last key of a JSON path. */
export function findColumnsByName({ columns }: Table, name: string): Column[] {
  const normalize = (text: string): string => text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();
  const predicates = [
    (candidate: string) => candidate === name,
    (candidate: string) => normalize(candidate) === normalize(name),
    (candidate: string) => candidate.endsWith(`].${name}`),
  ];
  const matches = predicates.values().map((predicate) => columns.filter((column) => predicate(column.name)));
  return matches.find(({ length }) => length > 0) ?? [];
}

function formatNames(columns: readonly Column[]): string {
  return formatList(
    columns.slice(0, MAX_LISTED_NAME_COUNT).map(({ name }) => quoteText(name)),
    columns.length,
  );
}

/** The numeric columns: the default one, then measurements, then identifiers, counters and constants. */
export function sortColumnsByRelevance({ columns, defaultColumn }: Pick<Table, 'columns' | 'defaultColumn'>): Column[] {
  const getRank = (column: Column): number => {
    if (column.position === defaultColumn) return 0;
    const { values } = column.getNumbers();
    const step = values[1] - values[0];
    const isCounter = (step === 0 || step === 1) && values.every((value, index) => value === values[0] + index * step);
    return isCounter || IDENTIFIER_NAME.test(column.name) || /[a-z]Id$/.test(column.name) ? 2 : 1;
  };
  const ranks = Map.groupBy(columns.filter(isNumeric), getRank);
  return [0, 1, 2].flatMap((rank) => ranks.get(rank) ?? []);
}
