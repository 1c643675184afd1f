import type { DataRequest } from '../../analysis/request.ts';
import type { TableAnalyzer } from '../../analysis/table-analyzer.ts';
import { formatQuantity } from '../../common/messages.ts';
import { inspectLoss } from '../../core/resolve-loss.ts';
import { describeDialect } from '../../presentation/dialect.ts';
import { createFitPage, createFitRecords } from '../../presentation/fit-page.ts';
import { DEFAULT_FIT_LOSS, fitTable } from '../../presentation/fit.ts';
import { getInputName, openInput } from '../input.ts';
import { parseRequest, type CommandOptions } from '../options.ts';
import { printResult } from '../output.ts';
import { withProgress } from '../terminal/progress.ts';

export async function runFit(file: string, options: CommandOptions): Promise<void> {
  const request = parseRequest('fit', options);
  // A mistyped loss is refused before a large file is read.
  inspectLoss(request.loss ?? DEFAULT_FIT_LOSS, request.set);
  const analyzer = await openInput(file, options, request);
  const report = await withProgress('Fitting', (progress) => fitTable(analyzer, request, progress));
  const fits = 'groups' in report ? report.groups.filter((group) => 'count' in group) : [report];
  const rowCount = fits.reduce((total, { count }) => total + count, 0);
  await printResult({ ...report, ...{ reading: analyzer.table.dialect } }, options, {
    createPage: () => [
      describeModelInput(analyzer, request, file, fits[0].response, rowCount),
      ...createFitPage(report, request.by),
    ],
    createRecords: () => createFitRecords(report, request.by),
  });
}

/** Lines that say what a linear model was fitted to. */
export function describeModelInput(
  analyzer: TableAnalyzer,
  { weights }: DataRequest,
  file: string,
  response: string,
  rowCount: number,
): string[] {
  const weighting = weights === undefined ? '' : `, weighted by ${analyzer.findColumn(weights).name}`;
  return [
    `${response} in ${getInputName(file)}: ${formatQuantity(rowCount, 'row')}${weighting}.`,
    describeDialect(analyzer.table.dialect),
  ];
}
