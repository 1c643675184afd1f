import { getResolution } from '../../presentation/answer.ts';
import { createMinimizePage, createMinimizeRecords } from '../../presentation/minimize-page.ts';
import { minimizeDataset, minimizeTable } from '../../presentation/minimize.ts';
import type { Block } from '../../presentation/page.ts';
import { loadInput } from '../input.ts';
import { parseRequest, type CommandOptions } from '../options.ts';
import { printResult } from '../output.ts';
import { withProgress } from '../terminal/progress.ts';

export async function runMinimize(file: string | undefined, options: CommandOptions): Promise<void> {
  const request = parseRequest('minimize', options);
  const { analyzer, getDataset, describe } = await loadInput(file, options, request);
  const report = await withProgress('Minimizing', (progress) =>
    analyzer ? minimizeTable(analyzer, request, progress) : minimizeDataset(getDataset(), request, progress),
  );
  const createPage = (): Block[] => {
    const resolution =
      'minimizer' in report
        ? getResolution(getDataset().getRisk({ ...request, loss: request.loss! }), report.minimizer ?? 0)
        : undefined;
    return [
      describe(),
      ...createMinimizePage(report, { by: request.by, resolution, showsProperties: options.properties === true }),
    ];
  };
  const reading = analyzer && { reading: analyzer.table.dialect };
  await printResult({ ...report, ...reading }, options, {
    createPage,
    createRecords: () => createMinimizeRecords(report, request.by),
  });
}
