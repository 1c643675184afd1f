import assert from 'node:assert/strict';
import { waitUntil } from '../support/wait-until.ts';
import { THEMES, type Theme } from '../support/workbench.ts';
import { LAPTOP_VIEWPORT, PanelDriver, waitForText } from './panel-driver.ts';

const SECTIONS = ['Summary', 'Descent', 'Loss', 'Source'];

describe('the quality of the panel', () => {
  let panel: PanelDriver;

  /** Visits every section and view, each once it has its content. */
  async function visitAllViews(check: (location: string) => Promise<void>): Promise<void> {
    for (const section of SECTIONS) {
      await panel.selectTab(section);
      await waitForText(panel.section, /\w{4}.*\w{4}/);
      if (section === 'Descent') await panel.getStatus('Verdict').waitFor();
      await check(section);
    }
    await panel.selectTab('Compare');
    await panel.getPicker('Group by').selectOption('route');
    await panel.code.panel.locator('.dot-plot line').first().waitFor({ state: 'attached' });
    await check('Groups');
    await panel.selectTab('Simulate');
    for (const view of ['Distribution', 'Estimators']) {
      await panel.getButton(view).click();
      await panel.plot.waitFor();
      await check(view);
    }
    await panel.selectTab('Center');
  }

  before(async () => {
    panel = await PanelDriver.start({});
  });
  beforeEach(async () => {
    await panel.code.page.setViewportSize(LAPTOP_VIEWPORT);
    await panel.open('latency.csv', 'ms');
    await panel.applyLoss('huber', /Huber center/);
  });
  after(() => panel?.code.close());

  it('fits the result, the plot, the loss and the summary into half of a 1280 by 800 window', async () => {
    const [width, height, bottom] = await panel.section.evaluate((element) => [
      innerWidth,
      innerHeight,
      element.getBoundingClientRect().bottom,
    ]);
    assert.ok(width <= 640 && bottom <= height, String([width, height, bottom]));
  });

  it('keeps the plot visible above the steps of a descent', async () => {
    await panel.selectTab('Descent');
    const steps = panel.code.panel.getByRole('group', { name: 'Steps' });
    await steps.evaluate(() => scrollTo(0, document.body.scrollHeight));
    const getEdges = (element: Element) => [
      element.getBoundingClientRect().top,
      element.getBoundingClientRect().bottom,
    ];
    const [[plotTop, plotBottom], [stepsTop]] = [await panel.plot.evaluate(getEdges), await steps.evaluate(getEdges)];
    assert.ok(plotTop > 0 && plotBottom < stepsTop, String([plotTop, plotBottom, stepsTop]));
  });

  it('works at 350 pixels wide without scrolling sideways', async () => {
    await panel.code.page.setViewportSize({ width: 760, height: 900 });
    const frame = await panel.code.getPanelFrame();
    await frame.waitForFunction(() => innerWidth <= 355);
    await visitAllViews((location) =>
      waitUntil(
        async () =>
          assert.equal(await frame.evaluate(() => document.documentElement.scrollWidth > innerWidth), false, location),
        10_000,
      ),
    );
  });

  for (const theme of Object.keys(THEMES) as Theme[]) {
    it(`redraws in the ${theme} theme, where axe-core finds nothing`, async () => {
      await panel.code.setTheme(theme);
      await panel.code.panel.locator(`body.vscode-${theme}`).waitFor();
      await waitUntil(async () => assert.ok((await panel.findPixels('curve')).length > 300));
      await waitUntil(async () => assert.ok((await panel.findPixels('text')).length > 10));
      await visitAllViews(async (location) =>
        assert.deepEqual(await panel.findAccessibilityViolations(), [], location),
      );
      await panel.fillField('Loss formula', '(y - ');
      await panel.alert.waitFor();
      assert.deepEqual(await panel.findAccessibilityViolations(), []);
    });
  }

  it('is operable from the keyboard alone', async () => {
    const { keyboard } = panel.code.page;
    const focused = panel.code.panel.locator(':focus');
    const focusWithTab = async (name: RegExp, key = 'Tab') => {
      for (let presses = 0; !name.test(await focused.ariaSnapshot()); presses++) {
        assert.ok(presses < 30, `Tab does not reach ${name}.`);
        await keyboard.press(key);
      }
    };
    await focusWithTab(/slider "delta slider"/);
    await keyboard.press('End');
    await waitForText(panel.answer, /Huber center 78\.08/);
    await focusWithTab(/application "Risk plot/, 'Shift+Tab');
    await keyboard.press('ArrowRight');
    await waitForText(panel.guess, /slope R′\(h\) \d/);
    await focusWithTab(/tab "Summary"/);
    await keyboard.press('ArrowRight');
    await waitForText(panel.getStatus('Verdict'), /^Converged/);
    await focusWithTab(/button "Export"/, 'Shift+Tab');
    await keyboard.press('Enter');
    await focusWithTab(/button "Copy as JSON"/);
    await keyboard.press('Enter');
    await waitForText(panel.code.panel.locator('.toolbar'), /Copied/);
  });

  it('runs under a policy that allows no inline code and no network', async () => {
    const policy = (await panel.code.panel
      .locator('meta[http-equiv="Content-Security-Policy"]')
      .getAttribute('content'))!;
    assert.match(policy, /^default-src 'none'/);
    assert.doesNotMatch(policy, /unsafe-|connect-src/);
    const frame = await panel.code.getPanelFrame();
    await frame.evaluate(
      'window.blocked = []; addEventListener("securitypolicyviolation", (event) => blocked.push(event.violatedDirective))',
    );
    await visitAllViews(async (location) => assert.deepEqual(await frame.evaluate('blocked'), [], location));
  });
});
