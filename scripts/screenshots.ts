// npm run screenshots: remakes media/screenshots in a real VS Code, from media/samples.
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { PanelDriver, waitForText } from '../test/editor/ui/panel-driver.ts';
import { PROJECT_DIRECTORY } from './tools/project.ts';
import { runMain } from './tools/process.ts';

const getScreenshotPath = (name: string): string => join(PROJECT_DIRECTORY, 'media', 'screenshots', `${name}.png`);

/** Saves a part of the window, with no focus ring. Only the README's first image is worth the bytes of a higher resolution. */
async function savePanel({ code }: PanelDriver, name: string, part: Locator): Promise<void> {
  await code.panel.locator('math').waitFor();
  await code.panel.locator('.progress').waitFor({ state: 'detached' });
  await code.panel.locator('.toolbar').click();
  await part.screenshot({ path: getScreenshotPath(name), scale: name === 'panel' ? 'device' : 'css' });
}

async function captureLensesAndPanel(panel: PanelDriver): Promise<void> {
  const { code } = panel;
  await panel.open('latency.csv', 'ms');
  await code.openFile('commute.py');
  await code.runCommand('Move Editor into Group Above');
  await code.page.locator('.codelens-decoration a', { hasText: 'mean 29.06' }).waitFor();
  await panel.getButton('Pin').click();
  await panel.applyLoss('ucsd(sigma=20)', /UCSD/);
  await savePanel(panel, 'panel', code.page.locator('.part.editor'));
}

async function captureHover({ code }: PanelDriver): Promise<void> {
  await code.runCommand('Close All Editor Groups');
  await code.openFile('latency.csv');
  await code.page.locator('.codelens-decoration a').first().waitFor();
  const line = code.page.locator('.view-line', { hasText: '133.9' }).first().locator('span').first();
  const { x, y, width, height } = (await line.boundingBox())!;
  await code.page.mouse.move(x + 0.8 * width, y + height / 2, { steps: 5 });
  await code.page.locator('.monaco-hover:visible img').waitFor();
  const editor = (await code.page.locator('.part.editor').boundingBox())!;
  await code.page.screenshot({
    path: getScreenshotPath('hover'),
    scale: 'css',
    clip: { ...editor, width: 820, height: 420 },
  });
}

async function captureComparisons(panel: PanelDriver): Promise<void> {
  const page = panel.code.panel.locator('main');
  await panel.open('latency.csv', 'ms');
  await panel.applyLoss('p99', /quantile/);
  await panel.selectTab('Compare');
  await panel.getPicker('Group by').selectOption('route');
  await panel.getButton('/search').click();
  await panel.plot.waitFor();
  await savePanel(panel, 'groups', page);
  await panel.getPicker('Group by').selectOption('');
  await panel.getPicker('Against').selectOption({ label: 'values of cache' });
  await panel.applyLoss('absolute', /median decreased/);
  await savePanel(panel, 'diff', page);
}

async function captureFit(panel: PanelDriver): Promise<void> {
  await panel.open('salaries.csv', 'salary');
  await panel.selectTab('Fit');
  await panel.getPicker('Predictors').selectOption('years');
  await panel.applyLoss('squared', /years/);
  await panel.getButton('Pin').click();
  await panel.applyLoss('tukey', /years/);
  await waitForText(panel.legend, /squared: /);
  await savePanel(panel, 'fit', panel.code.panel.getByRole('region', { name: 'Result' }));
}

async function captureDescent(panel: PanelDriver): Promise<void> {
  await panel.openWith('Minimize a formula');
  await panel.selectTab('Descent');
  await panel.fillField('Start', '1.8');
  await panel.fillField('Learning rate', '0.015');
  await panel.fillField('Tolerance', '0.001');
  await waitForText(panel.getStatus('Verdict'), /local minimum/);
  await savePanel(panel, 'descent', panel.code.panel.locator('main'));
}

async function captureSimulations(panel: PanelDriver): Promise<void> {
  const page = panel.code.panel.locator('main');
  await panel.open('salaries.csv', 'salary');
  await panel.selectTab('Simulate');
  await panel.fillField('Distribution formula', 'gamma(shape=2, rate=1)');
  await panel.applyLoss('absolute', /Median/);
  await panel.getPicker('Overlay').selectOption('draw');
  await panel.fillField('n', '12');
  await waitForText(panel.getStatus('Empirical answer'), /n = 12:/);
  await savePanel(panel, 'distribution', page);
  await panel.getButton('Estimators').click();
  await waitForText(panel.answer, /Best estimator/);
  await savePanel(panel, 'estimators', page);
}

runMain(async () => {
  const panel = await PanelDriver.start({
    viewport: { width: 1410, height: 810 },
    deviceScaleFactor: 1.5,
    settings: { 'workbench.colorTheme': 'Default Dark Modern', 'breadcrumbs.enabled': false, 'editor.fontSize': 13 },
  });
  try {
    for (const capture of [
      captureLensesAndPanel,
      captureHover,
      captureComparisons,
      captureFit,
      captureDescent,
      captureSimulations,
    ])
      await capture(panel);
  } finally {
    await panel.code.close();
  }
});
