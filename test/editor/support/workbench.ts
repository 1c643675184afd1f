import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Frame, FrameLocator, Locator, Page } from 'playwright-core';
import { launchChromium } from '../../../scripts/tools/chromium.ts';
import { startCodeServer } from '../../../scripts/tools/code-server.ts';
import { copyExtension } from '../../../scripts/tools/project.ts';
import { createSandbox, TEST_SETTINGS, type Sandbox } from './sandbox.ts';
import { waitUntil } from './wait-until.ts';

export const THEMES = {
  light: { label: /^(Default )?Light Modern$/, search: 'Light Modern', className: 'vs' },
  dark: { label: /^(Default )?Dark Modern$/, search: 'Dark Modern', className: 'vs-dark' },
  'high-contrast': { label: /^Dark High Contrast$/, search: 'Dark High Contrast', className: 'hc-black' },
  'high-contrast-light': { label: /^Light High Contrast$/, search: 'Light High Contrast', className: 'hc-light' },
};

export type Theme = keyof typeof THEMES;

export interface WorkbenchOptions {
  /** A package to install. If omitted, the built extension is copied into the profile. */
  readonly vsix?: string;
  /** The directories of other extensions to install. */
  readonly extensions?: string[];
  readonly settings?: Record<string, unknown>;
  /** Files to put in the workspace beside the samples, by name. */
  readonly files?: Record<string, string | Uint8Array>;
  readonly viewport?: { width: number; height: number };
  readonly deviceScaleFactor?: number;
  readonly workspaceTrust?: boolean;
}

/** A real VS Code in a headless browser, with its own profile, port and copy of the samples. */
export class Workbench {
  readonly page: Page;
  private readonly sandbox: Sandbox;
  private readonly resources: AsyncDisposableStack;

  private constructor(page: Page, sandbox: Sandbox, resources: AsyncDisposableStack) {
    this.page = page;
    this.sandbox = sandbox;
    this.resources = resources;
  }

  static async start(options: WorkbenchOptions = {}): Promise<Workbench> {
    const { vsix, files = {}, viewport = { width: 1440, height: 900 }, deviceScaleFactor, workspaceTrust } = options;
    await using resources = new AsyncDisposableStack();
    const sandbox = resources.use(createSandbox());
    for (const [name, content] of Object.entries(files)) sandbox.writeFile(name, content);
    for (const directory of options.extensions ?? []) {
      cpSync(directory, join(sandbox.profile, 'extensions', basename(directory)), { recursive: true });
    }
    if (!vsix) copyExtension(join(sandbox.profile, 'extensions', 'minrisk'));
    const settings = { ...TEST_SETTINGS, ...options.settings };
    const server = resources.use(await startCodeServer({ profile: sandbox.profile, settings, vsix, workspaceTrust }));
    const browser = resources.use(await launchChromium());
    const permissions = ['clipboard-read', 'clipboard-write'];
    const page = await browser.newPage({ viewport, deviceScaleFactor, permissions, locale: 'en-US' });
    page.setDefaultTimeout(60_000);
    await page.goto(server.getWorkspaceUrl(sandbox.workspace));
    await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ state: 'attached' });
    return new Workbench(page, sandbox, resources.move());
  }

  /** Stops the browser and the server, and removes the sandbox. */
  close(): Promise<void> {
    return this.resources.disposeAsync();
  }

  get workspace(): string {
    return this.sandbox.workspace;
  }

  get profile(): string {
    return this.sandbox.profile;
  }

  /** The panel's webview document. */
  get panel(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('iframe#active-frame');
  }

  /** The panel as a frame, for `evaluate` and `waitForFunction`. A panel that was hidden or reloaded has a new one. */
  getPanelFrame(): Promise<Frame> {
    return waitUntil(async () => {
      const frame = await (await this.panel.locator('body').elementHandle())?.ownerFrame();
      assert.ok(frame, 'The panel is not open.');
      return frame;
    });
  }

  /** Runs a command from the palette. `title` may omit the category. */
  async runCommand(title: string): Promise<void> {
    const escaped = title.replace(/[^\w\s]/g, '\\$&');
    await this.selectInQuickOpen(`>${title}`, new RegExp(`^(.+: )?${escaped}$`));
  }

  getExplorerItem(fileName: string): Locator {
    return this.page.locator('.explorer-folders-view .monaco-list-row', { hasText: fileName });
  }

  /** Runs a command from the Explorer's context menu. */
  async runExplorerCommand(fileName: string, title: string): Promise<void> {
    await this.getExplorerItem(fileName).click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: title }).hover();
    await this.page.keyboard.press('Enter');
  }

  /** Selects an item in the open quick pick. */
  async selectQuickPickItem(label: string | RegExp): Promise<void> {
    await this.getQuickPickItem(label).click();
  }

  /** Opens a file of the workspace, and waits until its editor has focus. */
  async openFile(name: string): Promise<void> {
    // An absolute path matches exactly one file, and skips the file search.
    await this.selectInQuickOpen(
      decodeURIComponent(pathToFileURL(join(this.workspace, name)).pathname),
      basename(name),
    );
    const uri = encodeURIComponent(basename(name));
    await this.page.locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="/${uri}"]`).waitFor();
  }

  async setTheme(theme: Theme): Promise<void> {
    const { label, search, className } = THEMES[theme];
    await this.runCommand('Preferences: Color Theme');
    await this.page.locator('.quick-input-widget input[placeholder*="Color Theme"]').fill(search);
    await this.selectQuickPickItem(label);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  /** Reloads the window, and waits until the editor area is rendered. */
  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Developer: Reload Window')]);
    await this.page.locator('.monaco-workbench .part.editor .editor-group-container').first().waitFor();
  }

  /** A list opened before the extension is registered lacks its commands, so this reopens it until `label` appears. */
  private async selectInQuickOpen(text: string, label: string | RegExp): Promise<void> {
    const input = this.page.locator('.quick-input-widget .quick-input-box input');
    const attemptOptions = { timeout: 5000 };
    await waitUntil(async () => {
      // A webview's outer frame can hold the focus without forwarding keys to the workbench.
      await this.page.evaluate("document.activeElement?.tagName === 'IFRAME' && document.activeElement.blur()");
      await this.page.keyboard.press('F1');
      await input.fill(text, attemptOptions);
      await this.getQuickPickItem(label).waitFor(attemptOptions);
    });
    await this.getQuickPickItem(label).click({ noWaitAfter: true });
  }

  private getQuickPickItem(label: string | RegExp): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row .label-name').filter({ hasText: label }).first();
  }
}
