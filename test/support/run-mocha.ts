import Mocha from 'mocha';

export type TestCounts = Pick<Mocha.Stats, 'passes' | 'failures' | 'pending'>;

export async function runMocha(files: string[], options: Mocha.MochaOptions = {}): Promise<TestCounts> {
  const mocha = new Mocha({ timeout: 180_000, slow: Infinity, reporter: 'spec', ...options });
  for (const file of files) mocha.addFile(file);
  await mocha.loadFilesAsync();
  return new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats!));
  });
}

/** Exits with code 0 only if tests ran, and none failed or was skipped. */
export function exitWithSummary(name: string, runs: TestCounts[]): never {
  const sumCounts = (key: keyof TestCounts): number => runs.reduce((sum, counts) => sum + counts[key], 0);
  console.log(
    `${name}: ${sumCounts('passes')} passed, ${sumCounts('failures')} failed, ${sumCounts('pending')} skipped`,
  );
  // A failed test may leave VS Code running; the exit handlers terminate it.
  process.exit(sumCounts('passes') > 0 && sumCounts('failures') + sumCounts('pending') === 0 ? 0 : 1);
}
