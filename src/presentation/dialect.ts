import { DECIMAL_SEPARATOR_NAMES, SEPARATOR_NAMES, type DetectedDialect, type Format } from '../table/table.ts';

export const FORMAT_NAMES: Readonly<Record<Format, string>> = {
  table: 'a table',
  list: 'a list of numbers',
  array: 'an array',
  json: 'JSON',
  log: 'a log',
  parquet: 'Parquet',
  xlsx: 'a workbook',
};

/** Each detected choice, in the words of the option that overrides it. */
export function listDialectChoices({ separator, header, decimal }: DetectedDialect): string[] {
  return [
    separator !== undefined && `separator ${SEPARATOR_NAMES[separator] ?? `"${separator}"`}`,
    header !== undefined && (header ? 'header' : 'no header'),
    decimal !== undefined && `decimal ${DECIMAL_SEPARATOR_NAMES[decimal]}`,
  ].filter((choice) => choice !== false);
}

export function describeDialect(dialect: DetectedDialect): string {
  const choices = listDialectChoices(dialect);
  return `Read as ${FORMAT_NAMES[dialect.format]}${choices.length > 0 ? `: ${choices.join(', ')}` : ''}.`;
}
