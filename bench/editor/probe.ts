// An extension in MinRisk's extension host, for the measurements that only the host can take.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync, rmSync, watch, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import * as vscode from 'vscode';

const eventLoopDelay = monitorEventLoopDelay({ resolution: 1 });
let activationMs: number | undefined;

const METHODS = {
  getActiveFileName: (): string => basename(vscode.window.activeTextEditor?.document.fileName ?? ''),
  getActivationTime: (): number => activationMs ?? assert.fail('MinRisk is not active.'),
  getResidentMegabytes: (): number => process.memoryUsage.rss() / 1e6,

  /** Returns the start time. */
  startMinimizing(): number {
    const startTime = Date.now();
    void vscode.commands.executeCommand('minrisk.minimizeSelection');
    return startTime;
  },

  /** The baseline for opening any webview. */
  async measureEmptyPanel(): Promise<number> {
    const startTime = performance.now();
    const panel = vscode.window.createWebviewPanel('empty', 'Empty', vscode.ViewColumn.Beside, { enableScripts: true });
    panel.webview.html = '<script>acquireVsCodeApi().postMessage(0)</script>';
    await new Promise((resolve) => panel.webview.onDidReceiveMessage(resolve));
    const elapsedMs = performance.now() - startTime;
    panel.dispose();
    return elapsedMs;
  },

  /** Times a hover on the last cell of 21 evenly spaced lines. */
  async measureHovers(): Promise<number[]> {
    const { document } = vscode.window.visibleTextEditors[0];
    const timesMs: number[] = [];
    for (let step = 1; step <= 21; step++) {
      const { end } = document.lineAt(Math.floor((document.lineCount * step) / 23)).range;
      const startTime = performance.now();
      const hovers = await vscode.commands.executeCommand<unknown[]>('vscode.executeHoverProvider', document.uri, end);
      timesMs.push(performance.now() - startTime);
      assert.equal(hovers.length, 1, `There is no hover on line ${end.line + 1}.`);
    }
    return timesMs;
  },

  startDelayMonitor(): void {
    eventLoopDelay.reset();
    eventLoopDelay.enable();
  },

  /** Returns the longest delay in milliseconds. */
  stopDelayMonitor(): number {
    eventLoopDelay.disable();
    return eventLoopDelay.max / 1e6;
  },
};

export type ProbeMethods = typeof METHODS;

/** Times the loading of MinRisk's entry point plus its `activate`. */
function instrumentActivation(): void {
  const loadModule = require.extensions['.js'];
  require.extensions['.js'] = (module, path) => {
    const loadStartTime = performance.now();
    loadModule(module, path);
    const loadMs = performance.now() - loadStartTime;
    if (basename(path) !== 'extension.cjs') return;
    const { activate } = module.exports;
    module.exports = {
      activate(context: vscode.ExtensionContext): void {
        const startTime = performance.now();
        activate(context);
        activationMs = loadMs + performance.now() - startTime;
      },
    };
  };
}

/** Requests arrive as files, because the command palette would take the focus and CPU time. */
export function activate({ extensionPath }: vscode.ExtensionContext): void {
  instrumentActivation();
  const [requestPath, temporaryPath, responsePath] = ['request', 'response.tmp', 'response'].map((name) =>
    join(extensionPath, name),
  );
  const handleRequest = async (): Promise<void> => {
    if (!existsSync(requestPath)) return;
    const method = readFileSync(requestPath, 'utf8') as keyof ProbeMethods;
    rmSync(requestPath);
    try {
      writeFileSync(temporaryPath, JSON.stringify({ value: await METHODS[method]() }));
    } catch (error) {
      writeFileSync(temporaryPath, JSON.stringify({ error: String(error) }));
    }
    renameSync(temporaryPath, responsePath);
  };
  watch(extensionPath, handleRequest);
  void handleRequest();
}
