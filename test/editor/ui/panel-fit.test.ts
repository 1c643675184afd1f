import assert from 'node:assert/strict';
import { waitUntil } from '../support/wait-until.ts';
import { PanelDriver, waitForText, type Pixel } from './panel-driver.ts';

// The rows lie on y = 1 + 2x, but for the last.
const ROWS = 'x,y\n0,1\n1,3\n2,5\n3,7\n4,9\n5,11\n6,41\n';

describe('the Fit view', () => {
  let panel: PanelDriver;
  const findLineEnds = async (colorToken: string): Promise<Pixel[]> => {
    const pixels = await panel.findPixels(colorToken);
    assert.ok(pixels.length > 20, `No line has the color ${colorToken}.`);
    return [pixels[0], pixels.at(-1)!];
  };

  before(async () => {
    panel = await PanelDriver.start({ files: { 'line.csv': ROWS } });
  });
  beforeEach(async () => {
    await panel.open('line.csv', 'y');
    await panel.selectTab('Fit');
    await panel.getPicker('Predictors').selectOption('x');
    await waitForText(panel.answer, /^y = -4 \+ 5·x/);
  });
  after(() => panel?.code.close());

  it('draws a pinned loss beside the current one, and exports the result', async () => {
    await panel.getButton('Pin').click();
    await panel.applyLoss('absolute', /^y = 1 \+ 2·x/);
    await waitForText(panel.legend, /squared: y = -4 \+ 5·x/);
    const [[, pinnedEnd], [, currentEnd]] = [await findLineEnds('series1'), await findLineEnds('curve')];
    assert.ok(pinnedEnd.y < currentEnd.y - 30, 'The outlier raises only the line of squared loss.');
    const { coefficients, request } = JSON.parse(await panel.copyResult('JSON'));
    assert.deepEqual([coefficients.map(({ value }) => value), request.predictor], [[1, 2], ['x']]);
    assert.equal((await panel.saveExport('Save plot as PNG…', 'plot.png')).toString('latin1', 1, 4), 'PNG');
    assert.deepEqual(await panel.findAccessibilityViolations(), []);
  });

  it('reveals the row of a point that is clicked', async () => {
    const pixels = await panel.findPixels('data');
    await panel.plot.click({
      position: pixels.reduce(
        (highest, pixel) => (pixel.y < highest.y && pixel.x > 150 ? pixel : highest),
        pixels.at(-1)!,
      ),
    });
    await waitForText(panel.code.page.locator('.statusbar'), /Ln 8, Col \d+ \(2 selected\)/);
  });

  it('moves the line with a drag on the contours, and with each step of the descent', async () => {
    await panel.selectTab('Descent');
    await waitForText(panel.getStatus('Verdict'), /^Converged .* global minimum, \(intercept, x\) = \(-4, 5\)/);
    const contours = panel.code.panel.getByRole('application');
    await contours.dragTo(contours, { sourcePosition: { x: 100, y: 40 }, targetPosition: { x: 130, y: 110 } });
    await waitForText(panel.getStatus('Verdict'), /^Step 0 of/);
    const start = (await panel.getField('Start').inputValue()).split(', ').map(Number);
    await waitUntil(async () => assert.deepEqual((await panel.readRows('Steps'))[0].slice(1, 3).map(Number), start));
    const atStart = await findLineEnds('path');
    await panel.getButton('Step').click();
    await waitUntil(async () => assert.notDeepEqual(await findLineEnds('path'), atStart));
    assert.deepEqual(await panel.findAccessibilityViolations(), []);
  });

  it('adds a derived predictor, and names collinear ones', async () => {
    await panel.getPicker('and').selectOption({ label: 'Expression…' });
    await panel.fillField('Predictor expression', '2*x');
    await waitForText(panel.alert, /^Predictors: The predictors "x", "2\*x" are collinear/);
  });
});
