import { createDataset, type Dataset } from '../analysis/dataset.ts';
import { createDistributionDataset } from '../analysis/distribution.ts';
import type { DataRequest, LossRequest } from '../analysis/request.ts';
import { REQUEST_FIELDS } from '../analysis/schema.ts';
import { createTableQuery, TableAnalyzer } from '../analysis/table-analyzer.ts';
import { formatQuantity } from '../common/messages.ts';
import { Refusal, refuseOption } from '../common/refusal.ts';
import { inspectLoss } from '../core/resolve-loss.ts';
import { readTableFile, readTableStream } from '../platform/node/read.ts';
import { describeDialect } from '../presentation/dialect.ts';
import { isNumeric } from '../table/column.ts';
import { formatFlag, parseRequest, type CommandOptions } from './options.ts';
import { withProgress } from './terminal/progress.ts';

export interface CommandInput {
  /** Present where a file was given. */
  readonly analyzer?: TableAnalyzer;
  /** The filtered rows of the file, a distribution, or nothing for a formula without y. */
  readonly getDataset: () => Dataset;
  /** Lines that say what the result is about. */
  readonly describe: () => string[];
}

/** Reads a file or standard input. `request` tells the reader which columns will be used. */
export async function openInput(
  file: string,
  options: CommandOptions,
  request: Parameters<typeof createTableQuery>[0],
): Promise<TableAnalyzer> {
  const query = { ...parseRequest('read', options), ...createTableQuery(request) };
  const table = await withProgress('Reading', (progress) =>
    file === '-' ? readTableStream(process.stdin, query, progress) : readTableFile(file, query, progress),
  );
  return new TableAnalyzer(table);
}

export function getInputName(file: string): string {
  return file === '-' ? 'standard input' : file;
}

/** The data of a file, a distribution, or nothing for a formula that needs neither. */
export async function loadInput(
  file: string | undefined,
  options: CommandOptions,
  request: DataRequest & Partial<LossRequest>,
): Promise<CommandInput> {
  // A mistyped loss is refused before a large file is read.
  const usesData = request.loss === undefined || inspectLoss(request.loss, request.set).usesData;
  const { distribution } = options;
  if (file !== undefined) {
    if (distribution !== undefined) refuseOption('Give a file or --distribution, not both.');
    const analyzer = await openInput(file, options, request);
    return {
      analyzer,
      getDataset: () => analyzer.getDataset(request),
      describe: () => describeData(analyzer, request, file),
    };
  }
  const fileOption = ['column', 'weights', 'where', 'by', 'top', ...Object.keys(REQUEST_FIELDS.read)].find(
    (name) => options[name] !== undefined,
  );
  if (fileOption) refuseOption(`${formatFlag(fileOption)} needs a file. Name one, or - for standard input.`);
  if (typeof distribution === 'string') {
    const dataset = createDistributionDataset(distribution);
    return { getDataset: () => dataset, describe: () => [`Y ~ ${dataset.name}`] };
  }
  if (usesData)
    throw new Refusal('call', 'no-data', 'There is no data. Name a file, - for standard input, or a --distribution.');
  const dataset = createDataset({});
  return { getDataset: () => dataset, describe: () => [] };
}

function describeData(analyzer: TableAnalyzer, request: DataRequest, file: string): string[] {
  const column =
    request.column === undefined ? analyzer.selectDataColumns(request)[0] : analyzer.findColumn(request.column);
  const dataset = isNumeric(column)
    ? analyzer.getDataset({ ...request, column: request.column ?? column.position })
    : undefined;
  const facts = [
    dataset?.sample && formatQuantity(dataset.sample.count, 'value'),
    dataset?.unit && `in ${dataset.unit}`,
    request.weights !== undefined && `weighted by ${analyzer.findColumn(request.weights).name}`,
  ].filter((fact) => typeof fact === 'string');
  return [
    `${column.name} in ${getInputName(file)}${facts.length > 0 ? `: ${facts.join(', ')}` : ''}.`,
    describeDialect(analyzer.table.dialect),
  ];
}
