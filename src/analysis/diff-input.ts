// Finds the samples that `diff` compares: it splits tables into sides, matches their groups and converts units.
import { createDiagnostic, type Diagnostic } from '../common/diagnostic.ts';
import { formatList, formatQuantity, quoteText } from '../common/messages.ts';
import { Refusal, refuseOption, type Result } from '../common/refusal.ts';
import { formatSuggestion } from '../common/suggest.ts';
import { isNumeric } from '../table/column.ts';
import type { GroupKey } from '../table/groups.ts';
import type { Column } from '../table/table.ts';
import type { Dataset } from './dataset.ts';
import type { UnmatchedGroup } from './diff-types.ts';
import { matchUnits, type NamedDataset } from './diff-units.ts';
import { toList, type ColumnSelector, type DataRequest } from './request.ts';
import type { TableAnalyzer } from './table-analyzer.ts';

export interface DiffSource {
  readonly name: string;
  readonly analyzer: TableAnalyzer;
}

export interface DiffDataRequest extends DataRequest {
  /** The column that splits one table into sides. */
  readonly between?: ColumnSelector;
  /** The value of `between` that marks the baseline. The default is the first in the table. */
  readonly baseline?: string;
}

/** Two samples in one unit. */
export interface DatasetPair {
  /** Empty without grouping. */
  readonly key: GroupKey;
  readonly baseline: NamedDataset;
  readonly candidate: NamedDataset;
}

export interface DiffInput {
  /** In the order of the groups, and within a group in the order of the candidates. */
  readonly pairs: readonly DatasetPair[];
  readonly by: readonly string[];
  readonly unmatchedGroups: readonly UnmatchedGroup[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The groups of one side that have values, in ascending order, by an identifier that equal keys share. */
interface Side {
  readonly name: string;
  readonly groups: Map<string, { readonly key: GroupKey; readonly dataset: Dataset }>;
}

const MAX_LISTED_NAME_COUNT = 5;
/** Each further candidate repeats the baseline's groups, so the product of the two needs a limit. */
const MAX_PAIR_COUNT = 1_000_000;

/** Without `candidate`, `baseline` is split by `between`. */
export function resolveDiffInput(
  baseline: DiffSource,
  candidate: DiffSource | undefined,
  request: DiffDataRequest,
): DiffInput {
  if (!candidate) return splitTable(baseline.analyzer, request);
  const option = (['between', 'baseline'] as const).find((name) => request[name] !== undefined);
  if (option) {
    const detail = 'splits one file into sides, so it does not go with a second file.';
    throw new Refusal('call', 'invalid-option', `\`${option}\` ${detail}`, { parameters: { option, detail } });
  }
  return joinTables([baseline, candidate], request);
}

/** Two samples that are not grouped. */
export function pairDatasets(baseline: NamedDataset, candidate: NamedDataset): DiffInput {
  const { convert, diagnostics } = matchUnits(baseline, candidate);
  return {
    pairs: [{ key: [], baseline, candidate: { ...candidate, dataset: convert(candidate.dataset) } }],
    by: [],
    unmatchedGroups: [],
    diagnostics: [...listSideDiagnostics(baseline, candidate), ...diagnostics],
  };
}

function listSideDiagnostics(...sides: NamedDataset[]): Diagnostic[] {
  return sides.flatMap(({ name, dataset }) =>
    dataset.diagnostics.map((diagnostic) => ({ ...diagnostic, message: `${name}: ${diagnostic.message}` })),
  );
}

function joinTables(sources: readonly DiffSource[], request: DiffDataRequest): DiffInput {
  const [baselineColumn] = addSourceToRefusal(sources[0], ({ analyzer }) => analyzer.selectDataColumns(request));
  const sharesName = sources[1].analyzer.table.columns.some(({ name }) => name === baselineColumn.name);
  const columns = [
    baselineColumn,
    addSourceToRefusal(sources[1], ({ analyzer }) => {
      const column = request.column ?? (sharesName ? baselineColumn.name : undefined);
      return analyzer.selectDataColumns({ ...request, column })[0];
    }),
  ];
  const requests = columns.map(({ position }) => ({ ...request, column: request.column ?? position }));
  const [baseline, candidate] = sources.map((source, side) => ({
    name: source.name,
    dataset: addSourceToRefusal(source, ({ analyzer }) => analyzer.getDataset(requests[side])),
  }));

  // Pooling different benchmarks would compare nothing of interest.
  const nameColumns = sources.map(({ analyzer }, side) => findBenchmarkNames(analyzer, columns[side]));
  const hasBenchmarks =
    nameColumns.every(Boolean) && nameColumns.some((column) => column!.getText().dictionary.length > 1);
  const isAutomatic = request.by === undefined && hasBenchmarks;
  const selectors = nameColumns.map((column) => (isAutomatic ? [column!.position] : toList(request.by)));
  if (selectors[0].length === 0) return pairDatasets(baseline, candidate);

  const keyColumns = sources.map((source, side) =>
    addSourceToRefusal(source, ({ analyzer }) => selectors[side].map((selector) => analyzer.findColumn(selector))),
  );
  const getId = createKeyIdentifier(
    keyColumns[0].map((column, index) => isNumeric(column) && isNumeric(keyColumns[1][index])),
  );
  const { convert, diagnostics } = matchUnits(baseline, candidate);
  const [baselineSide, candidateSide] = sources.map(({ name, analyzer }, side): Side => {
    const groups: Side['groups'] = new Map();
    for (const { key, dataset } of analyzer.getGroupDatasets({ ...requests[side], by: selectors[side] }))
      if (hasValues(dataset))
        groups.set(getId(key), { key, dataset: side === 0 ? dataset.value : convert(dataset.value) });
    return { name, groups };
  });
  return {
    ...matchGroups(baselineSide, [candidateSide]),
    by: keyColumns[0].map(({ name }) => name),
    diagnostics: dropPoolingAdvice(
      [...listSideDiagnostics(baseline, candidate), ...diagnostics],
      sources[0].analyzer,
      keyColumns[0],
    ),
  };
}

function splitTable(analyzer: TableAnalyzer, request: DiffDataRequest): DiffInput {
  const by = toList(request.by);
  const between = request.between ?? findCommandColumn(analyzer)?.position;
  if (between === undefined)
    refuseOption('A comparison needs a second file, or `between`: the column that splits this file into sides.');
  const sideColumn = analyzer.findColumn(between);
  const [valueColumn] = analyzer.selectDataColumns({ ...request, by: [...by, between] });
  const dataRequest = { ...request, column: request.column ?? valueColumn.position };
  const keyColumns = by.map((selector) => analyzer.findColumn(selector));
  const getId = createKeyIdentifier(keyColumns.map(isNumeric));
  const getSideId = createKeyIdentifier([isNumeric(sideColumn)]);

  const sides = new Map<string, Side & { firstRow: number }>();
  let unassignedCount = 0;
  for (const {
    key: [name, ...key],
    dataset,
  } of analyzer.getGroupDatasets({ ...dataRequest, by: [between, ...by] })) {
    if (!hasValues(dataset)) continue;
    if (name === null) {
      unassignedCount += dataset.value.sample!.count;
      continue;
    }
    const side = sides.get(getSideId([name])) ?? { name, groups: new Map(), firstRow: Infinity };
    side.firstRow = Math.min(side.firstRow, dataset.value.sourceRows![0]);
    side.groups.set(getId(key), { key, dataset: dataset.value });
    sides.set(getSideId([name]), side);
  }
  const ordered = [...sides.values()].sort((a, b) => a.firstRow - b.firstRow);
  const names = ordered.map(({ name }) => name);
  if (ordered.length < 2) {
    const message = `Column ${quoteText(sideColumn.name)} gives ${formatQuantity(ordered.length, 'side')} with values, and a comparison needs two.`;
    throw new Refusal('data', 'too-few-sides', message);
  }
  const baseline = request.baseline === undefined ? ordered[0] : sides.get(getSideId([request.baseline]));
  if (!baseline) {
    const listedNames = formatList(names.slice(0, MAX_LISTED_NAME_COUNT).map(quoteText), names.length);
    const hint = formatSuggestion(request.baseline!, names) || ` Its values are ${listedNames}.`;
    throw new Refusal(
      'call',
      'unknown-baseline',
      `Column ${quoteText(sideColumn.name)} has no value ${quoteText(request.baseline!)}.${hint}`,
    );
  }
  const message = `Left out ${formatQuantity(unassignedCount, 'value')} with no ${quoteText(sideColumn.name)}.`;
  return {
    ...matchGroups(
      baseline,
      ordered.filter((side) => side !== baseline),
    ),
    by: keyColumns.map(({ name }) => name),
    diagnostics: [
      ...dropPoolingAdvice(analyzer.getDataset(dataRequest).diagnostics, analyzer, [sideColumn, ...keyColumns]),
      ...(unassignedCount > 0 ? [createDiagnostic('side-missing', message, { count: unassignedCount })] : []),
    ],
  };
}

function matchGroups(baseline: Side, candidates: readonly Side[]): Pick<DiffInput, 'pairs' | 'unmatchedGroups'> {
  if (baseline.groups.size * candidates.length > MAX_PAIR_COUNT)
    throw new Refusal('data', 'limit-exceeded', 'There are more comparisons than the limit of 1 million.');
  const pairs: DatasetPair[] = [];
  const unmatchedGroups: UnmatchedGroup[] = [];
  for (const [id, { key, dataset }] of baseline.groups) {
    const matches = candidates.filter(({ groups }) => groups.has(id));
    for (const { name, groups } of matches)
      pairs.push({
        key,
        baseline: { name: baseline.name, dataset },
        candidate: { name, dataset: groups.get(id)!.dataset },
      });
    if (matches.length < candidates.length)
      unmatchedGroups.push({ key, side: 'baseline', name: baseline.name, count: dataset.sample!.count });
  }
  for (const { name, groups } of candidates) {
    for (const [id, { key, dataset }] of groups)
      if (!baseline.groups.has(id))
        unmatchedGroups.push({ key, side: 'candidate', name, count: dataset.sample!.count });
  }
  if (pairs.length > 0) return { pairs, unmatchedGroups };
  const [baselineKey, candidateKey] = [unmatchedGroups[0], unmatchedGroups.at(-1)!].map(({ key }) =>
    quoteText(key.join(', ')),
  );
  throw new Refusal(
    'data',
    'no-common-groups',
    `No group has values on both sides: ${baselineKey} is only in the baseline, and ${candidateKey} only in the candidate.`,
  );
}

/** A group fails to have a dataset only where it has no number of positive weight. */
function hasValues(dataset: Result<Dataset>): dataset is { value: Dataset } {
  return dataset.error === undefined;
}

/** In a numeric column, `1` and `1.0` are one key. */
function createKeyIdentifier(isNumericColumn: readonly boolean[]): (key: GroupKey) => string {
  return (key) =>
    JSON.stringify(key.map((cell, index) => (cell && isNumericColumn[index] && Number.isFinite(+cell) ? +cell : cell)));
}

/** hyperfine's runs, which the reader lists as `command` and `time`. */
function findCommandColumn({ table: { columns } }: TableAnalyzer): Column | undefined {
  const time = columns.find(({ name }) => name === 'time');
  return columns.find(({ name, rowSet }) => name === 'command' && rowSet === time?.rowSet);
}

/** The reader advises grouping by command, which is obsolete once `splitColumns` do that. */
function dropPoolingAdvice(
  diagnostics: readonly Diagnostic[],
  analyzer: TableAnalyzer,
  splitColumns: readonly Column[],
): readonly Diagnostic[] {
  const command = findCommandColumn(analyzer);
  return command && splitColumns.includes(command)
    ? diagnostics.filter(({ code }) => code !== 'pooled-arrays')
    : diagnostics;
}

/** The names of hyperfine's commands, or those beside the `iterations` of Go and Google Benchmark. */
function findBenchmarkNames(analyzer: TableAnalyzer, { rowSet }: Column): Column | undefined {
  const columns = analyzer.table.columns.filter((column) => column.rowSet === rowSet);
  const command = findCommandColumn(analyzer);
  if (command?.rowSet === rowSet) return command;
  if (!columns.some(({ name }) => /(?:^|\.)iterations$/i.test(name))) return undefined;
  return columns.find(({ name }) => /(?:^|\.)(?:name|benchmark)$/i.test(name));
}

/** With two files, an error must say which one it is about. */
function addSourceToRefusal<T>(source: DiffSource, compute: (source: DiffSource) => T): T {
  try {
    return compute(source);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.blame, error.code, `${source.name}: ${error.message}`, error);
  }
}
