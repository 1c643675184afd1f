import { reportComparison } from '../../presentation/simulation.ts';
import type { ComparisonRequest } from '../../analysis/simulate.ts';
import {
  createEstimatorRecords,
  describeExperiment,
  formatEstimatorTable,
} from '../../presentation/estimator-table.ts';
import { parseRequest, type CommandOptions } from '../options.ts';
import { printResult } from '../output.ts';
import { withProgress } from '../terminal/progress.ts';

export async function runCompare(options: CommandOptions): Promise<void> {
  const request = parseRequest('compare', { ...options, estimators: options.estimator }) as ComparisonRequest;
  const report = await withProgress('Simulating', (progress) => reportComparison(request, progress));
  const { heading, details } = describeExperiment(report);
  await printResult(report, options, {
    createPage: () => [{ heading, below: [details] }, formatEstimatorTable(report), report.findings],
    createRecords: () => createEstimatorRecords(report),
  });
}
