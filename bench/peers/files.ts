import { statSync } from 'node:fs';
import { formatCount } from '../../src/common/messages.ts';
import { assertAgreement, formatDuration, formatMegabytes, formatRatio, printTable, type Harness } from '../harness.ts';
import { getInputFile } from '../inputs.ts';
import { CLI_PATH, getCliArguments, type Workload } from '../workload.ts';
import { compileNpmPeer, getNpmPeerVersion } from './install.ts';

type ColumnStatistics = Record<(typeof STATISTIC_NAMES)[number], number>;

const STATISTIC_NAMES = ['count', 'mean', 'variance', 'median'] as const;
const ORDER_COLUMNS = ['id', 'quantity', 'ms', 'score', 'discount'];
const CSV_PEERS = [
  { name: 'Polars', packageName: 'nodejs-polars' },
  { name: 'DuckDB', packageName: '@duckdb/node-api' },
  { name: 'udsv', packageName: 'udsv' },
];

function assertStatistics(
  label: string,
  actual: readonly ColumnStatistics[],
  expected: readonly ColumnStatistics[],
): void {
  assertAgreement(`the number of results of ${label}`, actual.length, expected.length, 0);
  expected.forEach((statistics, index) => {
    for (const name of STATISTIC_NAMES)
      assertAgreement(`${label}, ${name} ${index}`, actual[index][name], statistics[name], 1e-9);
  });
}

/** Count, mean, variance and median from a CSV file, as whole processes. */
export function benchmarkCsv(harness: Harness): void {
  const { sizes: [size] = [1e6] } = harness.options;
  const path = getInputFile(harness, { format: 'orders' }, size);
  const programs = CSV_PEERS.map(({ name }) => compileNpmPeer(harness, name.toLowerCase()));
  const names = ['MinRisk', ...CSV_PEERS.map(({ name, packageName }) => `${name} ${getNpmPeerVersion(packageName)}`)];
  const rows = [ORDER_COLUMNS, ['ms']].flatMap((columns) => {
    const flags = columns === ORDER_COLUMNS ? [] : ['--column', ...columns];
    const results = harness.compareProcesses([
      [CLI_PATH, 'stats', path, ...flags, '--json'],
      ...programs.map((program) => [program, path, ...columns]),
    ]);
    return results.map(({ stdout, cpuMs, wallMs, megabytes }, index) => {
      if (index > 0) assertStatistics(names[index], JSON.parse(results[0].stdout).columns, JSON.parse(stdout));
      const ratio = index > 0 ? formatRatio(cpuMs / results[0].cpuMs) : '';
      return [
        `${columns.length}`,
        names[index],
        formatDuration(cpuMs),
        formatDuration(wallMs),
        formatMegabytes(megabytes),
        ratio,
      ];
    });
  });
  printTable(
    `Statistics of a CSV of ${formatCount(size)} rows and ${formatMegabytes(statSync(path).size / 1e6)}. The results agree.`,
    ['columns', 'program', 'CPU', 'wall', 'peak memory', 'CPU ÷ MinRisk'],
    rows,
  );
}

/** The same statistics for each route, over the rows with status 200. */
export function benchmarkGroups(harness: Harness): void {
  const { sizes: [size] = [1e6] } = harness.options;
  const program = compileNpmPeer(harness, 'polars-groups');
  const rows = [10, 100, 1000, 10_000, 100_000].map((groupCount) => {
    const workload: Workload = {
      operation: 'stats',
      format: 'requests',
      groupCount,
      options: { column: 'ms', where: 'status == 200', by: 'route' },
    };
    const [own, peer] = harness.compareProcesses([
      getCliArguments(harness, workload, size),
      [program, getInputFile(harness, workload, size)],
    ]);
    const groups: { columns: ColumnStatistics[] }[] = JSON.parse(own.stdout).groups;
    assertStatistics(
      'Polars',
      groups.map(({ columns }) => columns[0]),
      JSON.parse(peer.stdout),
    );
    const cells = [own, peer].flatMap(({ cpuMs, megabytes }) => [formatDuration(cpuMs), formatMegabytes(megabytes)]);
    return [formatCount(groups.length), ...cells, formatRatio(peer.cpuMs / own.cpuMs)];
  });
  printTable(
    `Filtering and grouping a CSV of ${formatCount(size)} rows, against Polars ${getNpmPeerVersion('nodejs-polars')}. The results agree.`,
    ['groups', 'MinRisk CPU', 'peak memory', 'Polars CPU', 'peak memory', 'CPU ÷ MinRisk'],
    rows,
  );
}
