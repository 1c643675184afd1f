import { Refusal } from '../common/refusal.ts';

const LIMITS = {
  bytes: { max: 2 ** 31, message: 'The file is larger than the limit of 2 GB.' },
  decompressedBytes: { max: 2 ** 31, message: 'The decompressed data is larger than the limit of 2 GB.' },
  jsonBytes: {
    max: 2 ** 28,
    message: 'The JSON document is larger than the limit of 256 MB. As JSON Lines it may have 2 GB.',
  },
  recordBytes: { max: 2 ** 28, message: 'A line or a record is longer than the limit of 256 MB.' },
  codeBytes: { max: 2 ** 28, message: 'The text is larger than the limit of 256 MB for arrays in code.' },
  workbookBytes: {
    max: 2 ** 28,
    message: 'The decompressed workbook is larger than the limit of 256 MB. Save the sheet as CSV.',
  },
  sheetCells: {
    max: 50_000_000,
    message: 'The used ranges of the workbook have more cells than the limit of 50 million.',
  },
  values: { max: 50_000_000, message: 'There are more numbers than the limit of 50 million values.' },
  columns: { max: 10_000, message: 'There are more columns than the limit of 10,000.' },
  depth: { max: 200, message: 'The JSON is nested deeper than the limit of 200 levels.' },
};

export type Limit = keyof typeof LIMITS;

export function getLimit(limit: Limit): number {
  return LIMITS[limit].max;
}

export function enforceLimit(limit: Limit, amount: number): void {
  if (amount > LIMITS[limit].max)
    throw new Refusal('data', 'limit-exceeded', LIMITS[limit].message, { parameters: { limit } });
}
