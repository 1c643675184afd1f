import 'mocha/mocha.js';
import { workspace } from 'vscode';

export interface WebRunConfig {
  readonly grep?: string;
  readonly reportPrefix: string;
  /** The path of a URI. It receives the test counts. */
  readonly resultPath: string;
}

/** Called inside the web worker host. `defineTests` evaluates the bundled test files. */
export async function runWebSuite({ grep, resultPath, reportPrefix }: WebRunConfig, defineTests: () => void) {
  Mocha.reporters.Base.consoleLog = (format = '', ...values: unknown[]) =>
    console.log(
      String(format)
        .replace(/%[sd]/g, () => String(values.shift()))
        .replace(/^/gm, reportPrefix),
    );
  mocha.setup({ ui: 'bdd', timeout: 120_000, reporter: Mocha.reporters.Spec, color: false, ...(grep && { grep }) });
  defineTests();
  const { passes, failures, pending } = await new Promise<Mocha.Stats>((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  const resultUri = workspace.workspaceFolders![0].uri.with({ path: resultPath });
  await workspace.fs.writeFile(resultUri, new TextEncoder().encode(JSON.stringify({ passes, failures, pending })));
}
