import type { Dataset } from '../../../analysis/dataset.ts';
import { getSummaryResolution, summarizeSample } from '../../../analysis/stats.ts';
import type { Progress } from '../../../common/progress.ts';
import type { Population } from '../../../core/population.ts';
import type { Sample } from '../../../core/sample/sample.ts';
import { getMidpoint } from '../../../numeric/interval.ts';
import { formatOptionalNumber } from '../../format.ts';
import { reportMinimum } from '../../minimize.ts';
import type { LabeledValue, StatisticsReport } from './types.ts';

const PERCENTS = [5, 25, 50, 75, 90, 95, 99];
const PROBABILITIES = PERCENTS.map((percent) => percent / 100);
const CENTER_TITLES = { squared: 'mean', absolute: 'median', zero_one: 'mode', ucsd: 'robust center' };

/** The centers and the summary, none of which depends on the current loss. */
export function computeStatistics(dataset: Dataset, progress: Progress): StatisticsReport {
  const { sample, population } = dataset;
  if (!sample) return computeDistributionStatistics(population!);
  const centers = Object.entries(CENTER_TITLES)
    .filter(([loss]) => loss !== 'zero_one' || isDiscrete(sample))
    .map(([loss, title]) => ({ title, minimum: reportMinimum(dataset, { loss }, progress) }));
  const summary = summarizeSample(sample);
  const resolution = getSummaryResolution(summary);
  const hasCounts = !sample.weights?.some((weight) => !Number.isInteger(weight));
  const sampleVariance = hasCounts ? summary.sampleVariance : null;
  return {
    centers,
    percentiles: formatPercentiles(sample, sample.computePercentiles(PROBABILITIES), resolution),
    percentileMethod: hasCounts ? 'interpolated' : 'not interpolated',
    moments: [
      { label: 'SD (÷ n)', value: formatOptionalNumber(summary.standardDeviation) },
      {
        label: 'SD (÷ n − 1)',
        value: formatOptionalNumber(
          sampleVariance && summary.standardDeviation * Math.sqrt(sample.totalWeight / (sample.totalWeight - 1)),
        ),
      },
      { label: 'variance (÷ n)', value: formatOptionalNumber(summary.variance) },
      { label: 'variance (÷ n − 1)', value: formatOptionalNumber(sampleVariance) },
      { label: 'sum', value: formatOptionalNumber(summary.sum, resolution) },
    ],
  };
}

/** Values of a continuous variable repeat only through rounding, which makes their mode an accident. */
function isDiscrete(sample: Sample): boolean {
  if (new Set(sample.values.subarray(0, 2000)).size > 1800) return false;
  const { probability, hasRepeatedValue } = sample.getModes();
  const distinctCount = sample.getDistinctValues().values.length;
  return hasRepeatedValue && (probability >= 0.1 || distinctCount <= Math.min(100, sample.count / 4));
}

function computeDistributionStatistics(population: Population): StatisticsReport {
  const [variance, resolution] = [population.getVariance(), population.getScale()];
  const quantiles = PROBABILITIES.map((probability) => getMidpoint(population.getQuantile(probability)));
  return {
    centers: [],
    percentiles: formatPercentiles(population, quantiles, resolution),
    percentileMethod: 'of the distribution',
    moments: [
      { label: 'E[Y]', value: formatOptionalNumber(population.getMean(), resolution) },
      { label: 'SD(Y)', value: formatOptionalNumber(Math.sqrt(variance)) },
      { label: 'Var(Y)', value: formatOptionalNumber(variance) },
    ],
  };
}

function formatPercentiles({ support }: Population, values: readonly number[], resolution: number): LabeledValue[] {
  const createItem = (label: string, value: number): LabeledValue => ({
    label,
    value: formatOptionalNumber(value, resolution),
  });
  return [
    createItem('min', support.low),
    ...values.map((value, index) => ({
      ...createItem(`p${PERCENTS[index]}`, value),
      loss: `quantile(p=${PROBABILITIES[index]})`,
    })),
    createItem('max', support.high),
  ];
}
