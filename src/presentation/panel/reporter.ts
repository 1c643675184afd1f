import { createDataset } from '../../analysis/dataset.ts';
import { createDistributionDataset, createDrawnDataset } from '../../analysis/distribution.ts';
import { resolveEstimationProblem, type ComparisonRequest } from '../../analysis/simulate.ts';
import { memoize } from '../../common/memoize.ts';
import { formatCount } from '../../common/messages.ts';
import type { Progress } from '../../common/progress.ts';
import { catchRefusal, Refusal, unwrapResult } from '../../common/refusal.ts';
import type { Table } from '../../table/table.ts';
import { reportComparison, type ComparisonReport } from '../simulation.ts';
import { createFieldError, parseFiniteNumber, parseNumberField } from './fields.ts';
import { DatasetCache, TableCache } from './reports/cache.ts';
import { createCompareReport } from './reports/compare.ts';
import { ReportContext, type ReportInputs, type ViewReport } from './reports/context.ts';
import { createFrequenciesReport, openData } from './reports/data.ts';
import { createFitReport } from './reports/fit.ts';
import { createLossReport, createLossRequest } from './reports/loss.ts';
import { createRiskReport, createRiskResult } from './reports/risk.ts';
import type { PanelReport } from './reports/types.ts';
import { getSections, type PanelSettings } from './settings.ts';

/** Computes what the panel shows. It caches the costly parts for as long as it lives, the last tables included. */
export class PanelReporter {
  readonly #progress: Progress;

  constructor(progress: Progress) {
    this.#progress = progress;
  }

  /** Invalid settings and unreadable sources are reported in `errors`, not thrown. */
  createReport(inputs: ReportInputs, settings: PanelSettings): PanelReport {
    const context = new ReportContext(inputs, settings, this.#progress, (role) => {
      const input = inputs[role];
      if (!input) throw new Refusal('call', 'no-source', 'No file is chosen.');
      return this.#tableCaches[role](unwrapResult(input.table));
    });
    return { ...this.#createViewReport(context), view: settings.view, errors: context.errors };
  }

  #createViewReport(context: ReportContext): ViewReport {
    switch (context.settings.view) {
      case 'center':
        return createCenterReport(context);
      case 'formula': {
        const { formula } = context.settings;
        const plot = { ...formula, section: getSections(context.settings, 'formula').open };
        return createRiskResult(createRiskReport(context, { cache: this.#getEmptyCache(), loss: formula, plot }));
      }
      case 'compare':
        return createCompareReport(context);
      case 'fit':
        return createFitReport(context);
      case 'distribution':
        return this.#createDistributionReport(context);
      case 'estimators':
        return this.#createEstimatorsReport(context);
    }
  }

  #createDistributionReport(context: ReportContext): ViewReport {
    const { shared, distribution: settings } = context.settings;
    const opened = context.tryCompute('distribution', () => this.#getDistribution(settings.distribution));
    const data = settings.overlay === 'column' ? openData(context) : undefined;
    if (!opened) return { data: data?.report };
    const { cache, distribution } = opened;
    const overlay =
      settings.overlay === 'draw'
        ? context.tryCompute('overlay', () => this.#getDraws(settings.distribution, settings.size, settings.seed))
        : data?.cache && {
            cache: data.cache,
            name: `${data.name}, n = ${formatCount(data.cache.dataset.sample!.count)}`,
          };
    const risk = createRiskReport(context, {
      cache,
      loss: shared,
      plot: settings,
      name: distribution.text,
      distribution,
      overlay,
    });
    return { data: data?.report, statistics: cache.getStatistics(), ...createRiskResult(risk) };
  }

  #createEstimatorsReport(context: ReportContext): ViewReport {
    const settings = context.settings.estimators;
    const { distribution, target } = settings;
    const lossRequest = context.tryCompute('loss', () => createLossRequest(settings));
    const problem =
      lossRequest &&
      context.tryCompute('loss', () => resolveEstimationProblem({ ...lossRequest, distribution, target }));
    if (!problem) return {};
    const indexes = [...settings.estimators.keys()].filter((index) => settings.estimators[index] !== '');
    const { value: estimators, error } = catchRefusal(() =>
      this.#getSimulation({
        ...lossRequest,
        distribution,
        target,
        estimators: indexes.map((index) => settings.estimators[index]),
        size: parseFiniteNumber(settings.size, 'size'),
        trials: parseNumberField('trials', settings.trials),
        seed: parseNumberField('seed', settings.seed),
      }),
    );
    // Empty fields were omitted from the request, and the index must count them.
    if (error)
      context.errors.push(
        createFieldError(
          { ...error, parameters: { ...error.parameters, index: indexes[Number(error.parameters?.index)] } },
          'estimators',
        ),
      );
    return {
      loss: createLossReport(problem.loss, problem.distribution),
      result: estimators && {
        kind: 'estimators',
        estimators,
        caption: `the target ${target} of ${estimators.distribution} under ${estimators.loss}`,
      },
    };
  }

  readonly #tableCaches = { primary: this.#createTableCache(), secondary: this.#createTableCache() };

  #createTableCache(): (table: Table) => TableCache {
    return memoize((table: Table) => new TableCache(table, this.#progress), { getKey: (table) => table });
  }

  readonly #getEmptyCache = memoize(() => new DatasetCache(createDataset({}), this.#progress));

  readonly #getDistribution = memoize((text: string) => {
    const dataset = createDistributionDataset(text);
    return { distribution: dataset.distribution, cache: new DatasetCache(dataset, this.#progress) };
  });

  readonly #getDraws = memoize((text: string, size: number, seed: number) => ({
    name: `a sample with seed ${seed}, n = ${formatCount(size)}`,
    cache: new DatasetCache(createDrawnDataset(this.#getDistribution(text).distribution, size, seed), this.#progress),
  }));

  readonly #getSimulation = memoize((request: ComparisonRequest): ComparisonReport =>
    reportComparison(request, this.#progress),
  );
}

function createCenterReport(context: ReportContext): ViewReport {
  const { shared, center, interval, omitsIntervals } = context.settings;
  const data = openData(context, { allowsText: true });
  if (!data?.request) return { data: data?.report };
  const { table, request, cache, name, report } = data;
  if (!cache) {
    const frequencies = context.tryCompute('column', () => createFrequenciesReport(table, request));
    return { data: report, result: frequencies && { kind: 'frequencies', frequencies, caption: name } };
  }
  const statistics = context.tryCompute('column', () => cache.getStatistics());
  const risk = createRiskReport(context, {
    cache,
    loss: shared,
    plot: center,
    name,
    hasInterval: interval.isEnabled && !omitsIntervals,
  });
  return { data: report, statistics, ...createRiskResult(risk) };
}
