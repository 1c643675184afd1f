import { resolveDiffInput, type DiffSource } from '../analysis/diff-input.ts';
import { reportDiff } from '../analysis/diff.ts';
import { REQUEST_FIELDS, validateRequest } from '../analysis/schema.ts';
import { reportStats } from '../analysis/stats.ts';
import { createTableQuery, TableAnalyzer } from '../analysis/table-analyzer.ts';
import { describeValue } from '../common/messages.ts';
import type { Progress } from '../common/progress.ts';
import { refuseOption, unwrapResult } from '../common/refusal.ts';
import { fitTable } from '../presentation/fit.ts';
import { minimizeTable } from '../presentation/minimize.ts';
import type { Input, TableStore } from './table-store.ts';

/** The request schema's name for each operation of the language model tool. */
export const TOOL_OPERATIONS = { summarize: 'stats', minimize: 'minimize', diff: 'diff', fit: 'fit' } as const;

/** Options that the tool does not take: `top` lists rows, and the others concern the CLI and the library. */
export const EXCLUDED_TOOL_OPTIONS = ['top', 'failAbove', 'fileName'];

/** Fields that repeat others in prose, or that only a plot needs. */
const OMITTED_FIELDS = new Set(['notes', 'behavior', 'meaning', 'label']);
const MAX_RESULT_LENGTH = 16_000;
const MAX_ARRAY_LENGTH = 128;

/** `inputs` has the baseline and, for `diff`, perhaps the candidate. Returns JSON. */
export async function runTool(
  store: TableStore,
  inputs: readonly Input[],
  { operation, ...options }: Record<string, unknown>,
  progress: Progress,
): Promise<string> {
  if (typeof operation !== 'string' || !Object.hasOwn(TOOL_OPERATIONS, operation))
    refuseOption(
      `\`operation\` must be one of ${Object.keys(TOOL_OPERATIONS).join(', ')}; got ${describeValue(operation)}.`,
    );
  if (inputs.length > 1 && operation !== 'diff') refuseOption('`candidatePath` is valid only with the operation diff.');
  const excluded = EXCLUDED_TOOL_OPTIONS.find((name) => name in options);
  if (excluded) refuseOption(`The tool has no option \`${excluded}\`.`);

  const { read = [], analysis = [] } = Object.groupBy(Object.entries(options), ([name]) =>
    Object.hasOwn(REQUEST_FIELDS.read, name) ? 'read' : 'analysis',
  );
  const overrides = validateRequest('read', Object.fromEntries(read));
  const unvalidated = Object.fromEntries(analysis);
  const openInput = async (input: Input, request: Parameters<typeof createTableQuery>[0]): Promise<DiffSource> => {
    const table = await store.readTable(
      { ...input, overrides: { ...input.overrides, ...overrides } },
      createTableQuery(request),
    );
    return { name: decodeURIComponent(input.uri.split('/').at(-1)!), analyzer: new TableAnalyzer(unwrapResult(table)) };
  };

  switch (operation as keyof typeof TOOL_OPERATIONS) {
    case 'summarize': {
      const request = validateRequest('stats', unvalidated);
      return formatCompactJson(reportStats((await openInput(inputs[0], request)).analyzer, request, progress));
    }
    case 'minimize': {
      const request = validateRequest('minimize', unvalidated);
      return formatCompactJson(minimizeTable((await openInput(inputs[0], request)).analyzer, request, progress));
    }
    case 'fit': {
      const request = validateRequest('fit', unvalidated);
      return formatCompactJson(fitTable((await openInput(inputs[0], request)).analyzer, request, progress));
    }
    case 'diff': {
      const request = validateRequest('diff', unvalidated);
      const baseline = await openInput(inputs[0], request);
      const candidate = inputs.length > 1 ? await openInput(inputs[1], request) : undefined;
      return formatCompactJson(reportDiff(resolveDiffInput(baseline, candidate, request), request, progress));
    }
  }
}

/** Truncates arrays until the text fits, and counts the entries that it omits. */
export function formatCompactJson(report: object): string {
  for (let maxLength = MAX_ARRAY_LENGTH; ; maxLength /= 2) {
    const json = JSON.stringify(report, (key, value: unknown) => {
      if (value === Infinity || value === -Infinity) return String(value);
      if (OMITTED_FIELDS.has(key)) return undefined;
      if (!Array.isArray(value) || value.length <= maxLength) return value;
      return [...(value as unknown[]).slice(0, maxLength), { omittedCount: value.length - maxLength }];
    });
    if (json.length <= MAX_RESULT_LENGTH || maxLength === 1) return json;
  }
}
