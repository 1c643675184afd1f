import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { max, median } from 'd3-array';
import { formatCount } from '../../src/common/messages.ts';
import { waitUntil } from '../../test/editor/support/wait-until.ts';
import { Workbench } from '../../test/editor/support/workbench.ts';
import { formatDuration, formatMegabytes, printTable, type Harness } from '../harness.ts';
import { getInputFile, type InputSpec } from '../inputs.ts';
import type { ProbeMethods } from './probe.ts';

/** In each frame: the time of the first canvas paint after each report. */
declare const paintTimes: number[];

const PAINT_RECORDER = `{
  window.paintTimes = [];
  let isPending = false;
  const { stroke } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.stroke = function (...path) {
    if (isPending && this.canvas.isConnected) queueMicrotask(() => paintTimes.push(Date.now())), (isPending = false);
    return stroke.apply(this, path);
  };
  const { addEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (type === 'message') addEventListener.call(this ?? window, type, ({ data }) => (isPending ||= data?.type === 'report'));
    return addEventListener.call(this ?? window, type, ...rest);
  };
}`;

/** A pause for VS Code's own work after an action, which must not be attributed to MinRisk. */
const SETTLE_MS = 1500;

/** Latencies in a real VS Code, by wall clock. */
export async function benchmarkEditor(harness: Harness): Promise<void> {
  const { runCount, pattern, sizes: [size] = [1e6] } = harness.options;
  const formatLine = (index: number): string =>
    index % 10 === 1 ? `xs${index} = [3, 1, 4, 1, 5, 9, 2, 6]` : `total_${index} = measure(limit=${index})`;
  const files = { 'arrays.py': Array.from({ length: 20_000 }, (_, index) => formatLine(index)).join('\n') };
  const workbench = await Workbench.start({ extensions: [buildProbe(harness)], files });
  const { page } = workbench;
  const closeEditors = (): Promise<void> => workbench.runCommand('View: Close All Editors');
  const waitForLens = (): Promise<void> =>
    page.locator('.codelens-decoration a', { hasText: 'mean' }).first().waitFor();

  let fileCount = 0;
  /** Each file has a new name, so that no result is cached. */
  const openCsv = (rowCount: number, format: InputSpec['format'] = 'tsv'): Promise<void> => {
    const source = getInputFile(harness, { format, shape: 'bimodal' }, rowCount);
    const name = `${fileCount++}${source.slice(source.lastIndexOf('.'))}`;
    copyFileSync(source, join(workbench.workspace, name));
    return openFile(workbench, name);
  };

  const rows: string[][] = [];
  async function record(
    title: string,
    measure: () => Promise<number | number[]>,
    setUp?: () => Promise<unknown>,
    format = formatDuration,
  ): Promise<void> {
    if (!pattern.test(title)) return;
    await closeEditors();
    await setUp?.();
    const values = await Array.fromAsync({ length: runCount }, measure).then((runs) => runs.flat());
    rows.push([title, format(median(values)!), format(max(values)!)]);
    console.error(rows.at(-1)!.join(', '));
  }

  try {
    await page.context().addInitScript(PAINT_RECORDER);
    await record("activation, MinRisk's own code", async () => {
      await workbench.reload();
      return waitUntil(() => callProbe(workbench, 'getActivationTime'));
    });
    const measureTyping = (): Promise<number> => measureTypingDelay(workbench);
    await record('longest stall, typing in code with 2,000 arrays', measureTyping, () =>
      openFile(workbench, 'arrays.py').then(waitForLens),
    );
    // VS Code requests no lenses above 300,000 lines.
    const openLargeCsv = (): Promise<void> => openCsv(size / 4, 'quoted text').then(waitForLens);
    await record('hover on a table that is already read', () => callProbe(workbench, 'measureHovers'), openLargeCsv);
    await record('longest stall, typing in a CSV with its lens and panel', measureTyping, () =>
      openLargeCsv().then(() => measureFirstPlot(workbench)),
    );
    await record("another extension's empty panel", () => callProbe(workbench, 'measureEmptyPanel'));
    for (const rowCount of [1000, size]) {
      const measurePlot = (): Promise<number> => openCsv(rowCount).then(() => measureFirstPlot(workbench));
      await record(`command to first plot, ${formatCount(rowCount)} rows, new panel`, () =>
        closeEditors().then(measurePlot),
      );
      const focusFiles = (): Promise<void> => workbench.runCommand('View: Focus First Editor Group');
      await record(
        `command to first plot, ${formatCount(rowCount)} rows, open panel`,
        () => focusFiles().then(measurePlot),
        measurePlot,
      );
    }
    for (const [loss, parameter] of [
      ['ucsd(sigma=10)', 'sigma'],
      ['min((y-h)^2, k^2)', 'k'],
    ]) {
      const setUp = (): Promise<void> =>
        openCsv(size)
          .then(() => measureFirstPlot(workbench))
          .then(() => enterLoss(workbench, loss, parameter));
      await record(
        `slider to redrawn curve, ${loss}, ${formatCount(size)} values`,
        () => measureSlider(workbench, parameter),
        setUp,
      );
    }
    const measureRetainedMemory = async (): Promise<number> => {
      const initialMegabytes = await callProbe(workbench, 'getResidentMegabytes');
      await openCsv(size).then(() => measureFirstPlot(workbench));
      await closeEditors();
      await page.waitForTimeout(4 * SETTLE_MS);
      return (await callProbe(workbench, 'getResidentMegabytes')) - initialMegabytes;
    };
    await record('memory retained per closed file', measureRetainedMemory, measureRetainedMemory, formatMegabytes);
  } finally {
    await workbench.close();
  }
  printTable('In VS Code, in a headless browser.', ['measurement', 'median', 'maximum'], rows);
}

/** Returns the directory of an extension that activates before MinRisk. */
function buildProbe(harness: Harness): string {
  const directory = join(harness.options.directory, 'probe');
  mkdirSync(directory);
  copyFileSync(
    harness.compile('editor/probe.ts', { format: 'cjs', external: ['vscode'] }),
    join(directory, 'probe.cjs'),
  );
  const manifest = {
    name: 'probe',
    publisher: 'bench',
    version: '1.0.0',
    engines: { vscode: '^1.100.0' },
    main: 'probe.cjs',
    activationEvents: ['*'],
  };
  writeFileSync(join(directory, 'package.json'), JSON.stringify(manifest));
  return directory;
}

async function callProbe<Name extends keyof ProbeMethods>(
  workbench: Workbench,
  method: Name,
): Promise<Awaited<ReturnType<ProbeMethods[Name]>>> {
  const getPath = (name: string): string => join(workbench.profile, 'extensions', 'probe', name);
  rmSync(getPath('response'), { force: true });
  writeFileSync(getPath('request.tmp'), method);
  renameSync(getPath('request.tmp'), getPath('request'));
  const { value, error } = await waitUntil(() => JSON.parse(readFileSync(getPath('response'), 'utf8')));
  if (error) throw new Error(error);
  return value;
}

async function openFile(workbench: Workbench, name: string): Promise<void> {
  await workbench.openFile(name);
  // A pointer over the text would request hovers.
  await workbench.page.mouse.move(0, 0);
  await waitUntil(async () => assert.equal(await callProbe(workbench, 'getActiveFileName'), name));
  await workbench.page.waitForTimeout(SETTLE_MS);
}

/** The time from `startTime` to the next paint. */
async function measurePaint(workbench: Workbench, startTime: number): Promise<number> {
  const frame = await workbench.getPanelFrame();
  const handle = await frame.waitForFunction((minTime) => paintTimes.find((time) => time >= minTime), startTime, {
    polling: 100,
  });
  return (await handle.jsonValue())! - startTime;
}

async function measureFirstPlot(workbench: Workbench): Promise<number> {
  const startTime = await callProbe(workbench, 'startMinimizing');
  // Polling for the frame would slow its loading.
  await workbench.page.waitForTimeout(SETTLE_MS);
  return measurePaint(workbench, startTime);
}

async function enterLoss({ panel, page }: Workbench, loss: string, parameter: string): Promise<void> {
  await panel.getByLabel('Loss formula').fill(loss);
  await panel.getByLabel('Loss formula').press('Enter');
  const slider = panel.getByLabel(`${parameter} slider`);
  const addButton = panel.getByRole('button', { name: /^Add .*parameter/ });
  await slider.or(addButton).waitFor();
  if (await addButton.isVisible()) await addButton.click();
  await slider.waitFor();
  await page.waitForTimeout(SETTLE_MS);
}

/** The page itself waits for the paint, since a call from here would take CPU time from it. */
function measureSlider({ panel }: Workbench, parameter: string): Promise<number[]> {
  return Array.fromAsync({ length: 5 }, () =>
    panel.getByLabel(`${parameter} slider`).evaluate(async (input: HTMLInputElement) => {
      const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 200));
      await pause();
      input.stepUp(Number(input.max) / 100);
      const [startTime, paintCount] = [Date.now(), paintTimes.length];
      input.dispatchEvent(new Event('input', { bubbles: true }));
      while (paintTimes.length === paintCount) await pause();
      return paintTimes[paintCount] - startTime;
    }),
  );
}

/** Edits the last number of line 2, and returns the longest delay of the extension host's event loop. */
async function measureTypingDelay(workbench: Workbench): Promise<number> {
  const { keyboard } = workbench.page;
  await workbench.runCommand('View: Focus First Editor Group');
  for (const key of ['ControlOrMeta+Home', 'ArrowDown', 'End', 'ArrowLeft']) await keyboard.press(key);
  await callProbe(workbench, 'startDelayMonitor');
  await keyboard.type('12345', { delay: 100 });
  await workbench.page.waitForTimeout(SETTLE_MS);
  const delayMs = await callProbe(workbench, 'stopDelayMonitor');
  await workbench.runCommand('File: Revert File');
  return delayMs;
}
