import { reportStats, streamStats } from '../../analysis/stats.ts';
import { createStatsPage, createStatsRecords } from '../../presentation/stats-page.ts';
import { getInputName, openInput } from '../input.ts';
import { parseRequest, type CommandOptions } from '../options.ts';
import { getFormat, printJson, printResult } from '../output.ts';
import { withProgress } from '../terminal/progress.ts';

export async function runStats(file: string, options: CommandOptions): Promise<void> {
  const request = parseRequest('stats', options);
  const analyzer = await openInput(file, options, request);
  if (getFormat(options) === 'json') return printJson(streamStats(analyzer, request));
  const report = await withProgress('Summarizing', (progress) => reportStats(analyzer, request, progress));
  await printResult(report, options, {
    createPage: () => createStatsPage(report, request, getInputName(file)),
    createRecords: () => createStatsRecords(report, request),
  });
}
