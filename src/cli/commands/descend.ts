import { hasVectorStart, type DescentRequest } from '../../analysis/descent.ts';
import { selectModel } from '../../analysis/fit.ts';
import { toList } from '../../analysis/request.ts';
import { formatQuantity } from '../../common/messages.ts';
import { refuseOption } from '../../common/refusal.ts';
import {
  descendTable,
  reportDescent,
  reportFunctionDescent,
  type AnyDescentReport,
} from '../../presentation/descend.ts';
import { formatNumber } from '../../presentation/format.ts';
import { formatLossLine } from '../../presentation/minimize-page.ts';
import type { GroupedReport } from '../../presentation/minimize.ts';
import { formatGroupKey, type Block } from '../../presentation/page.ts';
import { createStepsGrid, createStepsRecords, selectStepIndexes } from '../../presentation/steps-table.ts';
import { loadInput } from '../input.ts';
import { parseRequest, type CommandOptions } from '../options.ts';
import { printResult } from '../output.ts';
import { withProgress } from '../terminal/progress.ts';
import { describeModelInput } from './fit.ts';

const HEAD_STEP_COUNT = 20;
const TAIL_STEP_COUNT = 5;

type Report = AnyDescentReport | GroupedReport<AnyDescentReport>;

export async function runDescend(file: string | undefined, options: CommandOptions): Promise<void> {
  const request = parseRequest('descend', options) as DescentRequest;
  const { report, describeInput } = await computeReport(file, options, request);
  const runs = 'groups' in report ? report.groups.filter((group) => 'steps' in group) : [{ key: [], ...report }];
  await printResult(report, options, {
    createPage: () => [
      describeInput(),
      ...runs.flatMap((descent) => [
        descent.key.length > 0 ? { heading: formatGroupKey(descent.key).join(', ') } : [],
        ...createPage(descent, options.allSteps === true),
      ]),
    ],
    createRecords: () =>
      runs.flatMap((descent, index) => {
        const [header, ...records] = createStepsRecords(descent);
        return [
          ...(index === 0 ? [[...toList(request.by).map(String), ...header]] : []),
          ...records.map((record) => [...descent.key, ...record]),
        ];
      }),
  });
}

async function computeReport(
  file: string | undefined,
  options: CommandOptions,
  request: DescentRequest,
): Promise<{ report: Report; describeInput: () => string[] }> {
  const hasPredictors = request.predictor !== undefined;
  if (hasPredictors && file === undefined) refuseOption('--predictor needs a file. Name one, or - for standard input.');
  if (!hasPredictors && hasVectorStart(request)) {
    if (file !== undefined || options.distribution !== undefined)
      refuseOption('--start must be one number, unless there are predictors or there is no data.');
    return {
      report: await withProgress('Descending', (progress) => reportFunctionDescent(request, progress)),
      describeInput: () => [],
    };
  }
  const { analyzer, getDataset, describe } = await loadInput(file, options, request);
  const report = await withProgress('Descending', (progress) =>
    analyzer ? descendTable(analyzer, request, progress) : reportDescent(getDataset(), request, progress),
  );
  const describeModel = (): string[] => {
    const { response, regression } = selectModel(analyzer!, request).dataset;
    return describeModelInput(analyzer!, request, file!, response.name, regression.data.response.length);
  };
  return {
    report: { ...report, ...(analyzer && { reading: analyzer.table.dialect }) },
    describeInput: hasPredictors ? describeModel : describe,
  };
}

function createPage(report: AnyDescentReport, listsAllSteps: boolean): Block[] {
  const { loss, steps, start, rate, adapts, tolerance, verdict, batch, seed } = report;
  const isShortened = !listsAllSteps && steps.length > HEAD_STEP_COUNT + 2 * TAIL_STEP_COUNT;
  const settings = [
    `Start ${typeof start === 'number' ? start : `(${start.join(', ')})`}`,
    `rate ${formatNumber(rate)}${adapts ? ' at first' : ''}`,
    `tolerance ${formatNumber(tolerance)}`,
    ...(batch ? [`minibatches of ${formatQuantity(batch, 'row')} with seed ${seed}`] : []),
  ];
  return [
    [formatLossLine(loss), `${settings.join(', ')}.`],
    createStepsGrid(report, selectStepIndexes(steps.length, isShortened ? HEAD_STEP_COUNT : Infinity, TAIL_STEP_COUNT)),
    { heading: verdict, below: isShortened ? ['--all-steps lists the steps in between.'] : [] },
  ];
}
