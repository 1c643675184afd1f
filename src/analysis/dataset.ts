import { createDiagnostic, type Diagnostic } from '../common/diagnostic.ts';
import { memoize } from '../common/memoize.ts';
import { formatQuantity, quoteText } from '../common/messages.ts';
import { Refusal, ValueRefusal } from '../common/refusal.ts';
import type { Population } from '../core/population.ts';
import { resolveLoss } from '../core/resolve-loss.ts';
import { Risk } from '../core/risk.ts';
import { Sample } from '../core/sample/sample.ts';
import { getColumnDiagnostics, locateValue, pairColumns } from '../table/column.ts';
import type { Column } from '../table/table.ts';
import type { LossRequest } from './request.ts';

const MAX_CACHED_RISK_COUNT = 16;

/** What a risk is taken over: data, a distribution, or nothing for a bare R(h). */
export interface DatasetFields {
  readonly population?: Population;
  /** The population again, where it is data. */
  readonly sample?: Sample;
  readonly name?: string;
  readonly unit?: string;
  readonly diagnostics?: readonly Diagnostic[];
  /** The selected rows of the column that the values came from. */
  readonly column?: Column;
  readonly weights?: Column;
  /** For each row of `column`, its row in the whole table. Absent where all rows are selected. */
  readonly sourceRows?: Uint32Array;
  /** Those of the table. A formula that uses one instead of y is an error. */
  readonly columnNames?: readonly string[];
}

export interface Dataset extends DatasetFields {
  readonly diagnostics: readonly Diagnostic[];
  /** Cached, since a risk caches its minimum. */
  readonly getRisk: (request: LossRequest) => Risk;
}

export function createDataset<Fields extends DatasetFields>(fields: Fields): Fields & Dataset {
  const getRisk = memoize((request: LossRequest) => createRisk(fields, request), {
    capacity: MAX_CACHED_RISK_COUNT,
    getKey: ({ loss, set = {} }) => `${loss}\n${Object.entries(set).join(';')}`,
  });
  return { ...fields, diagnostics: fields.diagnostics ?? [], getRisk };
}

function createRisk({ population, column, columnNames }: DatasetFields, { loss, set }: LossRequest): Risk {
  return new Risk(
    addLineToRefusal(column, () => resolveLoss(loss, population, set, columnNames)),
    population,
  );
}

/** Runs `compute`, and adds the line number to a refusal of one of the column's values. */
export function addLineToRefusal<T>(column: Column | undefined, compute: () => T): T {
  try {
    return compute();
  } catch (error) {
    if (!column || !(error instanceof ValueRefusal)) throw error;
    const range = locateValue(column, column.getNumbers().values.indexOf(error.value));
    throw range ? new Refusal('data', error.code, `${error.detail} (line ${range.start.line + 1}).`, error) : error;
  }
}

export function createValuesDataset(values: Float64Array, weights?: Float64Array, fields: DatasetFields = {}): Dataset {
  const sample = new Sample(values, weights);
  const count = values.length - sample.count;
  const exclusions =
    count > 0
      ? [createDiagnostic('zero-weights', `Left out ${formatQuantity(count, 'value')} of weight 0.`, { count })]
      : [];
  return createDataset({
    ...fields,
    population: sample,
    sample,
    diagnostics: [...(fields.diagnostics ?? []), ...exclusions],
  });
}

/** The numbers of a column, paired by row with those of `weights`. */
export function createColumnDataset(
  { diagnostics = [], sourceRows, columnNames }: Pick<DatasetFields, 'diagnostics' | 'sourceRows' | 'columnNames'>,
  column: Column,
  weights?: Column,
): Dataset {
  const { values, unit } = column.getNumbers();
  if (values.length === 0)
    throw new Refusal('data', 'no-numbers', `Column ${quoteText(column.name)} has no numbers in these rows.`);
  const paired = weights && pairColumns(column, weights);
  const fields = {
    name: column.name,
    unit,
    column,
    weights,
    sourceRows,
    columnNames,
    diagnostics: [
      ...diagnostics,
      ...getColumnDiagnostics(column),
      ...(weights ? getColumnDiagnostics(weights) : []),
      ...(paired?.diagnostics ?? []),
    ],
  };
  return addLineToRefusal(weights, () => createValuesDataset(paired?.values ?? values, paired?.weights, fields));
}
