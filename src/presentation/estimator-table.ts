// Imports no computation, so that the panel's bundle can include it.
import { formatCount, formatQuantity } from '../common/messages.ts';
import { formatNumber, formatOptionalNumber, formatPercentage } from './format.ts';
import type { Grid, Records } from './page.ts';
import type { ComparisonReport } from './simulation.ts';

export function formatEstimatorTable({ estimators }: ComparisonReport): Required<Grid> {
  return {
    header: ['estimator', 'risk', 'standard error', 'bias', 'variance', 'overestimates'],
    rows: estimators.map(({ name, risk, standardError, bias, variance, overestimates }) => [
      name,
      ...[risk, standardError, bias, variance].map((value) => formatOptionalNumber(value)),
      formatPercentage(overestimates),
    ]),
  };
}

export function createEstimatorRecords({ estimators }: ComparisonReport): Records {
  const fields = ['name', 'risk', 'standardError', 'bias', 'variance', 'overestimates'] as const;
  return [fields, ...estimators.map((estimator) => fields.map((field) => estimator[field]))];
}

export function describeExperiment(report: ComparisonReport): { heading: string; details: string } {
  const { distribution, size, trials, seed, target, loss } = report;
  const value = formatNumber(target.value);
  return {
    heading: `Estimating ${target.name === value ? value : `${target.name} = ${value}`} under ${loss}`,
    details: `${formatCount(trials)} samples of ${formatQuantity(size, 'value')} from ${distribution}, with seed ${seed}.`,
  };
}
