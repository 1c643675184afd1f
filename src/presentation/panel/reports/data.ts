import { toList, type DataRequest } from '../../../analysis/request.ts';
import { catchRefusal } from '../../../common/refusal.ts';
import { countTexts, getAlignedValues } from '../../../table/column.ts';
import { minimizeTable, type ModeReport } from '../../minimize.ts';
import type { DatasetCache, TableCache } from './cache.ts';
import type { ReportContext } from './context.ts';
import type { DataReport, FrequenciesReport } from './types.ts';

const FREQUENT_VALUE_COUNT = 12;

/** The data bar's settings, resolved against the primary source. */
export interface OpenedData {
  readonly table: TableCache;
  readonly report: DataReport;
  /** Names the values with their filter and weights. */
  readonly name: string;
  /** Absent if the column, the filter or the weights are invalid. */
  readonly request?: DataRequest;
  /** Absent also for a text column. */
  readonly cache?: DatasetCache;
}

/** The columns are listed even if the settings are invalid, so that the user can correct them. */
export function openData(context: ReportContext, { allowsText = false } = {}): OpenedData | undefined {
  const table = context.openTable('primary');
  if (!table) return undefined;
  const { analyzer } = table;
  const { data, completionColumn } = context.settings;
  const { weights } = data;
  const where = data.filter || undefined;
  const previousErrorCount = context.errors.length;
  const selector = data.column ?? context.tryCompute('source', () => table.getDefaultColumn());
  const column = selector === undefined ? undefined : context.tryCompute('column', () => analyzer.findColumn(selector));
  const isText =
    allowsText &&
    column !== undefined &&
    catchRefusal(() => analyzer.selectColumn(selector)).error?.code === 'not-numeric';
  if (column && !isText) context.tryCompute('column', () => analyzer.selectColumn(selector));
  const weightColumn =
    weights === undefined ? undefined : context.tryCompute('weights', () => analyzer.selectColumn(weights));
  if (where) context.tryCompute('where', () => analyzer.getFilterRowSet(where));

  const request = context.errors.length === previousErrorCount ? { column: selector, weights, where } : undefined;
  const dataset =
    request && !isText
      ? context.tryCompute(weightColumn ? 'weights' : where ? 'where' : 'column', () => analyzer.getDataset(request))
      : undefined;
  const columns = table.getColumns();
  const literals =
    completionColumn === undefined ? undefined : catchRefusal(() => table.getLiterals(completionColumn)).value;
  const cells = dataset?.column?.getNumbers();
  const report: DataReport = {
    dialect: analyzer.table.dialect,
    columns,
    column: columns[analyzer.table.columns.indexOf(column!)],
    counts: cells && {
      totalRowCount: column!.rowSet.rowCount,
      valueCount: dataset!.sample!.count,
      missing: cells.missing,
      skipped: cells.skipped,
    },
    completionValues: literals && { column: completionColumn!, literals },
    // The counts show what the filter keeps.
    diagnostics: (dataset?.diagnostics ?? analyzer.table.diagnostics).filter(({ code }) => code !== 'rows-filtered'),
  };
  const name = [column?.name, where && `where ${where}`, weightColumn && `weighted by ${weightColumn.name}`]
    .filter(Boolean)
    .join(' ');
  return {
    table,
    report,
    name,
    request: dataset || isText ? request : undefined,
    cache: dataset && table.getDatasetCache(dataset),
  };
}

export function createFrequenciesReport({ analyzer }: TableCache, request: DataRequest): FrequenciesReport {
  const mode = minimizeTable(analyzer, { ...request, loss: 'zero_one' }) as ModeReport;
  const weightColumns = toList(request.weights).map((selector) => analyzer.selectColumn(selector));
  const [column, weights] = analyzer.queryRows([analyzer.findColumn(request.column!), ...weightColumns], request).all
    .columns;
  const { counts, total } = countTexts(column, weights && getAlignedValues(weights));
  return { mode, rows: counts.slice(0, FREQUENT_VALUE_COUNT).map((row) => ({ ...row, fraction: row.count / total })) };
}
