import { resolveDiffInput, type DiffSource } from '../../analysis/diff-input.ts';
import { reportDiff } from '../../analysis/diff.ts';
import { refuseOption } from '../../common/refusal.ts';
import { inspectLoss } from '../../core/resolve-loss.ts';
import { createDiffPage, createDiffRecords } from '../../presentation/diff.ts';
import { getInputName, openInput } from '../input.ts';
import { parseRequest, type CommandOptions } from '../options.ts';
import { printResult } from '../output.ts';
import { withProgress } from '../terminal/progress.ts';

const THRESHOLD_EXIT_STATUS = 3;

export async function runDiff(
  baselineFile: string,
  candidateFile: string | undefined,
  options: CommandOptions,
): Promise<void> {
  const request = parseRequest('diff', options);
  // A mistyped loss is refused before a large file is read.
  if (request.loss !== undefined) inspectLoss(request.loss);
  if (baselineFile === '-' && candidateFile === '-') refuseOption('Standard input can be only one of the two files.');
  const openSource = async (file: string): Promise<DiffSource> => ({
    name: getInputName(file),
    analyzer: await openInput(file, options, request),
  });
  const baseline = await openSource(baselineFile);
  const candidate = candidateFile === undefined ? undefined : await openSource(candidateFile);
  const report = await withProgress('Comparing', (progress) =>
    reportDiff(resolveDiffInput(baseline, candidate, request), request, progress),
  );
  // Set first, because a reader that closes the pipe ends the process.
  if (report.comparisons.some(({ exceedsThreshold }) => exceedsThreshold)) process.exitCode = THRESHOLD_EXIT_STATUS;
  await printResult(report, options, {
    createPage: () => createDiffPage(report),
    createRecords: () => createDiffRecords(report),
  });
}
