import type { Dataset } from '../../../analysis/dataset.ts';
import type { DescentRequest } from '../../../analysis/descent.ts';
import { reportInterval } from '../../../analysis/interval.ts';
import { findTopRows } from '../../../analysis/minimum.ts';
import type { DataRequest, LossRequest } from '../../../analysis/request.ts';
import { TableAnalyzer, type RowSubset } from '../../../analysis/table-analyzer.ts';
import { memoize } from '../../../common/memoize.ts';
import type { Progress } from '../../../common/progress.ts';
import type { Distribution } from '../../../core/distributions/distribution.ts';
import type { Interval } from '../../../numeric/interval.ts';
import { countTexts, isNumeric } from '../../../table/column.ts';
import { getNumericColumns, sortColumnsByRelevance } from '../../../table/select-column.ts';
import type { Table } from '../../../table/table.ts';
import { reportDescent } from '../../descend.ts';
import { reportMinimum } from '../../minimize.ts';
import { getDefaultWindow } from '../../window.ts';
import { computeLossShape } from './details.ts';
import { computeMarginal } from './marginal.ts';
import { PAGE_SIZE } from './paging.ts';
import { computeStatistics } from './statistics.ts';
import { computeTrace } from './trace.ts';
import type { ColumnDescription } from './types.ts';

/** The current loss, its pins, and the overlay's. */
const LOSS_CACHE = { capacity: 32 };
const CONTRIBUTION_COUNT = 8;
const COMPLETION_COUNT = 500;

/** The parts of a report that concern one dataset. A drag requests a whole report, but changes few of them. */
export class DatasetCache {
  readonly dataset: Dataset;
  readonly #progress: Progress;

  constructor(dataset: Dataset, progress: Progress) {
    this.dataset = dataset;
    this.#progress = progress;
  }

  readonly getStatistics = memoize(() => computeStatistics(this.dataset, this.#progress));

  readonly getMinimum = memoize((loss: LossRequest) => reportMinimum(this.dataset, loss, this.#progress), LOSS_CACHE);

  readonly getWindow = memoize((loss: LossRequest) => {
    const risk = this.dataset.getRisk(loss);
    return getDefaultWindow(risk, risk.minimize(this.#progress));
  });

  readonly getTrace = memoize(
    (loss: LossRequest, window: Interval) => computeTrace(this.dataset.getRisk(loss), window),
    LOSS_CACHE,
  );

  readonly getMarginal = memoize(
    (window: Interval, distribution: Distribution | undefined) =>
      computeMarginal(window, this.dataset.sample, distribution),
    {
      getKey: ({ low, high }, distribution) => `${low} ${high} ${distribution?.text}`,
    },
  );

  readonly getInterval = memoize((loss: LossRequest, level: number, seed: number | undefined) =>
    reportInterval(this.dataset, { ...loss, level, seed }, this.#progress),
  );

  readonly getDescent = memoize((loss: LossRequest, options: Omit<DescentRequest, 'loss'>) =>
    reportDescent(this.dataset, { ...loss, ...options }, this.#progress),
  );

  readonly getShape = memoize((loss: LossRequest) => computeLossShape(this.dataset.getRisk(loss)));

  readonly getContributions = memoize((loss: LossRequest, h: number) =>
    findTopRows(this.dataset, this.dataset.getRisk(loss), h, CONTRIBUTION_COUNT),
  );
}

/** What the panel has computed on one table. It is freed with the table. */
export class TableCache {
  readonly analyzer: TableAnalyzer;
  readonly #progress: Progress;

  constructor(table: Table, progress: Progress) {
    this.analyzer = new TableAnalyzer(table);
    this.#progress = progress;
  }

  readonly getDatasetCache = memoize((dataset: Dataset) => new DatasetCache(dataset, this.#progress), {
    capacity: 2,
    getKey: (dataset) => dataset,
  });

  readonly getColumns = memoize((): ColumnDescription[] => {
    const { columns } = this.analyzer.table;
    const columnsByName = Map.groupBy(columns, ({ name }) => name);
    return columns.map((column) => {
      const { name, position } = column;
      const isUnique = name.trim() === name && name !== '' && columnsByName.get(name)!.length === 1;
      return { name, position, selector: isUnique ? name : position, isNumeric: isNumeric(column) };
    });
  });

  readonly getDefaultColumn = memoize(
    () => (sortColumnsByRelevance(this.analyzer.table).at(0) ?? getNumericColumns(this.analyzer.table)[0]).position,
  );

  readonly getLiterals = memoize((name: string): string[] => {
    const column = this.analyzer.findColumn(name);
    const texts = countTexts(column)
      .counts.slice(0, COMPLETION_COUNT)
      .map(({ text }) => text);
    return texts.map((text) => (isNumeric(column) && Number.isFinite(Number(text)) ? text : JSON.stringify(text)));
  });

  readonly getGroups = memoize(
    (request: DataRequest) => this.analyzer.queryRows(this.analyzer.selectDataColumns(request), request).groups ?? [],
  );

  /** Of 100,000 groups, only those on the page keep a dataset. */
  readonly getGroupDataset = memoize((group: RowSubset) => this.analyzer.createSubsetDataset(group), {
    capacity: 2 * PAGE_SIZE,
    getKey: (group) => group,
  });

  readonly getResult = createResultCache();

  /** For the results that depend on a second table too. */
  readonly getPairCache = memoize(createResultCache as (other: TableCache | undefined) => ResultCache, {
    getKey: (other) => other,
  });
}

/** Caches the last few costly results of a view, under keys that are plain JSON. */
type ResultCache = <T>(key: unknown, compute: () => T) => T;

function createResultCache(): ResultCache {
  const getSlot = memoize<[key: unknown], { value?: unknown }>(() => ({}), { capacity: 4 });
  return <T>(key: unknown, compute: () => T) => (getSlot(key).value ??= compute()) as T;
}
