import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Locator } from 'playwright-core';
import { waitUntil } from '../support/wait-until.ts';
import { Workbench, type WorkbenchOptions } from '../support/workbench.ts';

export const LAPTOP_VIEWPORT = { width: 1280, height: 800 };

export interface Pixel {
  x: number;
  y: number;
}

/** The panel by the accessible names of its controls and by the pixels that it draws. */
export class PanelDriver {
  readonly code: Workbench;

  private constructor(code: Workbench) {
    this.code = code;
  }

  static async start(options: WorkbenchOptions): Promise<PanelDriver> {
    const code = await Workbench.start({ viewport: LAPTOP_VIEWPORT, ...options });
    // A palette that opens before the extension is registered lacks its commands.
    await code.openFile('commute.py');
    await code.page.locator('.codelens-decoration a').first().waitFor();
    await code.runCommand('Toggle Primary Side Bar Visibility');
    return new PanelDriver(code);
  }

  get answer(): Locator {
    return this.getStatus('Answer');
  }

  get legend(): Locator {
    return this.code.panel.getByRole('list', { name: 'Legend' });
  }

  get overflows(): Locator {
    return this.code.panel.getByRole('group', { name: 'Outside the plot' });
  }

  get plot(): Locator {
    return this.code.panel.getByRole('region', { name: 'Result' }).locator('canvas').first();
  }

  get dataBar(): Locator {
    return this.code.panel.getByRole('region', { name: 'Data' });
  }

  get guess(): Locator {
    return this.code.panel.getByRole('group', { name: 'Guess' });
  }

  get section(): Locator {
    return this.code.panel.locator('#section');
  }

  get alert(): Locator {
    return this.code.panel.getByRole('alert');
  }

  getStatus(name: string): Locator {
    return this.code.panel.getByRole('status', { name, exact: true });
  }

  getButton(name: string | RegExp): Locator {
    return this.code.panel.getByRole('button', { name, exact: true });
  }

  getField(name: string): Locator {
    return this.code.panel.getByRole('textbox', { name, exact: true });
  }

  getSlider(name: string): Locator {
    return this.code.panel.getByRole('slider', { name: `${name} slider` });
  }

  getPicker(name: string): Locator {
    return this.code.panel.getByRole('combobox', { name, exact: true });
  }

  /** Opens a file in a new panel. An open panel would keep its settings. */
  async open(file: string, column?: string): Promise<void> {
    await this.code.runCommand('Close All Editor Groups');
    await this.code.openFile(file);
    await this.code.runCommand(column ? 'Minimize risk for file' : 'Minimize risk for selection');
    if (column) await this.code.selectQuickPickItem(new RegExp(`^${RegExp.escape(column)}$`));
    await this.plot.waitFor();
  }

  /** Opens a new panel with a command that needs no selection. */
  async openWith(command: string): Promise<void> {
    await this.code.runCommand('Close All Editor Groups');
    await this.code.runCommand(command);
    await this.plot.waitFor();
  }

  async fillField(name: string, text: string): Promise<void> {
    await this.getField(name).fill(text);
    await this.getField(name).press('Enter');
  }

  async applyLoss(text: string, answer: RegExp): Promise<void> {
    await this.fillField('Loss formula', text);
    await waitForText(this.answer, answer);
  }

  async selectTab(name: string): Promise<void> {
    await this.code.panel.getByRole('tab', { name, exact: true }).click();
  }

  /** The cells of a table's body. */
  readRows(name: string): Promise<string[][]> {
    return this.code.panel
      .getByRole('table', { name })
      .locator('tbody tr')
      .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent!)));
  }

  /** The pixels of a canvas that have one of the stylesheet's colors, from left to right. Bands are `isTranslucent`. */
  findPixels(colorToken: string, { canvas = this.plot, isTranslucent = false } = {}): Promise<Pixel[]> {
    return canvas.evaluate(
      (element: HTMLCanvasElement, { name, opacity }) => {
        const probe = new OffscreenCanvas(1, 1).getContext('2d')!;
        probe.fillStyle = getComputedStyle(document.body).getPropertyValue(`--${name}`);
        probe.fillRect(0, 0, 1, 1);
        const expected = probe.getImageData(0, 0, 1, 1).data.slice(0, 3);
        const { data, width, height } = element.getContext('2d')!.getImageData(0, 0, element.width, element.height);
        const found = [];
        for (let x = 0; x < width; x++) {
          for (let y = 0; y < height; y++) {
            const offset = 4 * (y * width + x);
            if (data[offset + 3] > opacity && expected.every((part, i) => Math.abs(data[offset + i] - part) < 12))
              found.push({ x, y });
          }
        }
        return found;
      },
      { name: colorToken, opacity: isTranslucent ? 20 : 200 },
    );
  }

  async copyResult(format: 'Markdown' | 'JSON'): Promise<string> {
    const { page } = this.code;
    await page.evaluate(() => navigator.clipboard.writeText(''));
    await this.runExport(`Copy as ${format}`);
    return waitUntil(async () => {
      const text = await page.evaluate(() => navigator.clipboard.readText());
      assert.notEqual(text, '');
      return text;
    });
  }

  async saveExport(action: string, name: string): Promise<Buffer> {
    await this.runExport(action);
    const path = join(this.code.workspace, name);
    const input = this.code.page.locator('.quick-input-widget .quick-input-box input');
    await waitUntil(async () => assert.match(await input.inputValue(), /\.(csv|png)$/));
    await input.fill(path);
    return waitUntil(async () => {
      if (await input.isVisible()) await input.press('Enter', { timeout: 2000 });
      const content = readFileSync(path);
      assert.ok(content.length > 0);
      return content;
    });
  }

  /** What axe-core finds wrong with the panel, of any severity. */
  async findAccessibilityViolations(): Promise<string[]> {
    const frame = await this.code.getPanelFrame();
    await frame.evaluate(readFileSync(fileURLToPath(import.meta.resolve('axe-core/axe.min.js')), 'utf8'));
    return frame.evaluate(
      'axe.run().then(({ violations }) => violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)))',
    );
  }

  private async runExport(action: string): Promise<void> {
    await this.getButton('Export').click();
    await this.getButton(action).click();
  }
}

/** Waits until an element's text, with its white space collapsed, matches. */
export function waitForText(locator: Locator, expected: RegExp): Promise<void> {
  return waitUntil(async () => assert.match((await locator.innerText()).replace(/\s+/g, ' '), expected));
}
