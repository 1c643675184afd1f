import assert from 'node:assert/strict';
import { LOSS_CATALOG } from '../../../src/core/losses/catalog.ts';
import { waitUntil } from '../support/wait-until.ts';
import { PanelDriver, waitForText } from './panel-driver.ts';

describe('exploring in the panel', () => {
  let panel: PanelDriver;

  before(async () => {
    panel = await PanelDriver.start({
      files: {
        'four.txt': '1, 2, 3, 10\n',
        'clusters.txt': '0 0 0 10 10 20 20 20\n',
        'far.csv': `ms\n${[...Array(20).keys()].join('\n')}\n9000\n`,
        'orders.csv': 'price,count\n1,3\n5,1\ntimeout,1\n,2\n2,0\n9,0\n',
        'prices.csv': 'name;price\na;62.000\nb;71.000\n',
        'years.csv': '10\n20\n60\n',
      },
    });
  });
  after(() => panel?.code.close());

  it('shows the centers in one row, and the summary under the plot', async () => {
    await panel.open('four.txt');
    await waitForText(panel.dataBar, /four\.txt.* 4 values/);
    await waitForText(
      panel.code.panel.getByRole('group', { name: 'Centers' }),
      /^mean 4 median 2\.5 robust center [\d.]+$/,
    );
    await waitForText(panel.section, /p50 2\.5 p75 4\.75 p90 7\.9 .* interpolated .* variance \(÷ n − 1\) 16\.67/);
  });

  it('plots the quantile of a percentile that is clicked', async () => {
    await panel.open('four.txt');
    await panel.getButton('p90').click();
    await waitForText(panel.answer, / 10 \(not interpolated\)/);
    assert.equal(await panel.getField('p').inputValue(), '0.9');
  });

  it('draws the curve with its lowest point at the mean', async () => {
    await panel.open('four.txt');
    const curve = await panel.findPixels('curve');
    const bottom = Math.max(...curve.map(({ y }) => y));
    const lowest = curve.filter(({ y }) => y === bottom);
    await panel.plot.click({ position: { x: lowest[lowest.length >> 1].x, y: 60 } });
    await waitForText(panel.guess, /R\(h\) 12\.5 slope R′\(h\) 0 excess risk 0 /);
    assert.equal(await panel.getField('Guess h').inputValue(), '4');
    assert.ok(curve[0].y < bottom - 15 && curve.at(-1)!.y < curve[0].y - 30, 'The curve rises on both sides.');
  });

  it('offers every loss, and plots the one that is picked', async () => {
    await panel.open('four.txt');
    assert.equal(await panel.getPicker('Loss').locator('option').count(), LOSS_CATALOG.length);
    await panel.getPicker('Loss').selectOption('worst_case');
    await waitForText(panel.answer, /Midrange 5\.5 Half the range 4\.5/);
    await panel.getButton(/^median/i).click();
    await waitForText(panel.answer, /Median 2\.5 \(or any from 2 to 3\)/);
    assert.equal(await panel.getField('Loss formula').inputValue(), 'absolute');
  });

  it('lets the arrow keys pass a loss that refuses the data', async () => {
    await panel.open('clusters.txt');
    await panel.getPicker('Loss').selectOption('squared_log');
    await waitForText(panel.alert, /line 1/);
    await panel.getPicker('Loss').press('ArrowUp');
    await waitForText(panel.answer, /Tolerant center/);
  });

  it('typesets a typed formula, and adds a parameter on request', async () => {
    await panel.open('four.txt');
    await panel.fillField('Loss formula', '(k y - h)^2');
    await panel.getButton('Add parameter k').click();
    await waitForText(panel.answer, /Minimizer 4 /);
    await panel.code.panel.locator('math msup').waitFor();
    await panel.fillField('k', '3');
    await waitForText(panel.answer, /Minimizer 12 Minimum risk 112\.5/);
    await panel.fillField('k', 'three');
    await waitForText(panel.alert, /^k: Expected a number/);
  });

  it('marks the span of an error, and keeps the last valid plot as out of date', async () => {
    await panel.open('four.txt');
    await panel.fillField('Loss formula', '(y - h)^2 + * 3');
    assert.equal(await panel.alert.locator('mark').innerText(), '*');
    await waitForText(panel.answer, /Mean 4/);
    assert.ok((await panel.findPixels('curve')).length > 300);
    await waitForText(panel.getStatus('Out of date'), /Loss is invalid\. This result is for squared on/);
    await panel.fillField('Loss formula', 'hubber');
    await waitForText(panel.alert, /Did you mean "?huber/);
    await panel.applyLoss('never_over', /Smallest value 1/);
    assert.equal(await panel.alert.count(), 0);
  });

  it('takes ucsd from one minimum for each value to a parabola around the mean, and nothing moves', async () => {
    await panel.open('four.txt');
    await panel.applyLoss('ucsd', /UCSD minimizer/);
    const measureLayout = () => Promise.all([panel.plot.boundingBox(), panel.getSlider('sigma').boundingBox()]);
    await waitForText(panel.code.panel.locator('.parameters'), /[σ𝜎].*σ.*from data/u);
    const before = await measureLayout();
    await panel.getSlider('sigma').press('Home');
    await waitForText(panel.legend, /4 tied minima/);
    assert.deepEqual(await measureLayout(), before);
    await panel.getSlider('sigma').press('End');
    await waitForText(panel.answer, /UCSD minimizer (4|3\.99\d) /);
    assert.deepEqual(await measureLayout(), before);
    assert.match(await panel.getField('Loss formula').inputValue(), /^ucsd\(sigma=[\d.]+\)$/);
    await panel.getButton('Reset sigma to the scale of the data').press('Enter');
    await waitForText(panel.code.panel.locator(':focus'), /from data/);
  });

  it('reads risk, slope and excess at a guess that is dragged, typed or moved with the keys', async () => {
    await panel.open('four.txt');
    const readGuess = async () => Number(await panel.getField('Guess h').inputValue());
    await panel.plot.dragTo(panel.plot, { sourcePosition: { x: 100, y: 80 }, targetPosition: { x: 520, y: 80 } });
    await waitUntil(async () => assert.ok((await readGuess()) > 8));
    await panel.fillField('Guess h', '6');
    await waitForText(panel.guess, /R\(h\) 16\.5 slope R′\(h\) 4 excess risk 4 values ≤ h 75%/);
    await waitForText(panel.guess, /R\(h\) = variance \+ \(mean − h\)² = 12\.5 \+ \(4 − 6\)² = 16\.5/);
    await waitForText(panel.legend, /excess risk tangent guess/);
    assert.ok((await panel.findPixels('path', { isTranslucent: true })).length > 50, 'The excess risk is drawn.');
    await panel.code.panel.getByRole('application').press('ArrowLeft');
    await waitUntil(async () => assert.ok((await readGuess()) < 6 && (await readGuess()) > 5.5));
  });

  it('pins a loss beside another, and compares absolute with squared risk', async () => {
    await panel.open('four.txt');
    await panel.applyLoss('absolute', /Median/);
    await panel.getButton('Pin').click();
    await panel.applyLoss('squared', /Mean 4/);
    await waitForText(panel.legend, /absolute: median 2\.5/);
    const heights = (await panel.findPixels('series1')).map(({ y }) => y);
    assert.ok(Math.max(...heights) - Math.min(...heights) > 80, 'The pinned curve uses the height of the plot.');
    await panel.getButton('Try a guess').click();
    await panel.fillField('Guess h', '6');
    await waitForText(panel.guess, /Rabs\(h\)² ≤ Rsq\(h\): 16 ≤ 16\.5/);
    await panel.getButton(/^Unpin absolute/).press('Enter');
    await panel.code.panel.locator(':is(button, [tabindex]):focus').waitFor();
    await waitUntil(async () => assert.deepEqual(await panel.findPixels('series1'), []));
  });

  it('plots the loss of one value, and says how the loss behaves', async () => {
    await panel.open('four.txt');
    await panel.selectTab('Loss');
    await waitForText(panel.section, /outlier counts quadratically.* zero at h = y never negative symmetric convex/);
    await waitUntil(async () =>
      assert.ok((await panel.findPixels('curve', { canvas: panel.section.locator('canvas') })).length > 100),
    );
    await panel.fillField('Loss formula', '1-(y-h)^2');
    await waitForText(panel.section, /not convex/);
    await waitForText(panel.code.panel.getByRole('region', { name: 'Result' }), /There is no minimizer/);
  });

  it('shows ties, local minima and infinite regions as what they are', async () => {
    await panel.open('clusters.txt');
    await panel.applyLoss('ucsd(sigma=1)', / 0 and 20/);
    await waitForText(panel.legend, /2 tied minima local minimum/);
    await panel.selectTab('Loss');
    await waitForText(panel.section, / 20 global 0\.625 10 local 0\.75/);
    await panel.applyLoss('zero_one', /Mode 0 and 20/);
    await waitForText(panel.legend, /isolated minimum/);
    await panel.applyLoss('never_over', /Smallest value 0/);
    await waitForText(panel.legend, /R\(h\) = ∞/);
    const [curve, hatching] = [
      await panel.findPixels('curve'),
      await panel.findPixels('danger', { isTranslucent: true }),
    ];
    assert.ok(hatching.at(-1)!.x > curve.at(-1)!.x + 300, 'Past the smallest value there is hatching and no curve.');
  });

  it('keeps a far outlier off the plot, says so, and reaches it by zooming and panning', async () => {
    await panel.open('far.csv');
    await panel.applyLoss('absolute', /Median 10/);
    await waitForText(panel.overflows, /^1 value outside, up to 9000 →$/);
    await panel.getButton('Zoom in').click();
    await waitForText(panel.overflows, /← \d+ values outside, down to 0/);
    await panel.code.panel.getByRole('application').press('0');
    await waitForText(panel.overflows, /^1 value outside/);

    const { keyboard, mouse } = panel.code.page;
    await panel.plot.hover({ position: { x: 500, y: 80 } });
    await keyboard.down('Control');
    for (let step = 0; step < 4; step++) await mouse.wheel(0, -100);
    await keyboard.up('Control');
    await waitForText(panel.overflows, /←/);
    await panel.getButton('Reset zoom').click();
    await waitForText(panel.overflows, /^1 value outside/);

    await panel.plot.hover({ position: { x: 500, y: 80 } });
    const box = (await panel.plot.boundingBox())!;
    await keyboard.down('Shift');
    await mouse.down();
    await mouse.move(box.x + 200, box.y + 80, { steps: 10 });
    await mouse.up();
    await keyboard.up('Shift');
    await waitForText(panel.overflows, /← \d\d values/);
    await waitUntil(async () =>
      assert.ok((await panel.findPixels('curve')).at(-1)!.x > box.width - 20, 'The curve was traced anew.'),
    );
    await panel.getButton(/up to 9,?000/).click();
    await waitUntil(async () => assert.doesNotMatch(await panel.overflows.innerText(), /→/));
  });

  it('lists the values that add most to the risk, and reveals one in the editor', async () => {
    await panel.open('four.txt');
    await panel.selectTab('Loss');
    await waitUntil(async () =>
      assert.deepEqual((await panel.readRows('Values that add most'))[0], ['10', '36', '72%']),
    );
    await panel.section.getByRole('button', { name: '10', exact: true }).click();
    await waitForText(panel.code.page.locator('[id="status.editor.selection"]'), /Ln 1, Col 1[02] \(2 selected\)/);
  });

  it('counts what is missing and skipped, jumps to it, and switches column and weights', async () => {
    await panel.open('orders.csv', 'price');
    await waitForText(panel.dataBar, /4 of 6 rows 1 missing 1 skipped/);
    await panel.getButton('1 skipped').click();
    await waitForText(panel.code.page.locator('[id="status.editor.selection"]'), /Ln 4,/);
    await panel.selectTab('Source');
    await panel.getPicker('Weights').selectOption({ label: 'count' });
    await waitForText(panel.answer, /Mean 2 Variance 3/);
    await waitForText(panel.section, /timeout/);
    await waitForText(panel.dataBar, /weighted by count/);
    await panel.getPicker('Weights').selectOption('');
    await panel.getPicker('Column').selectOption({ label: 'count' });
    await waitForText(panel.answer, /Mean 1\.167/);
  });

  it('shows what the reader chose, and lets that be overridden', async () => {
    await panel.open('years.csv');
    await waitForText(panel.answer, /Mean 30 /);
    await panel.selectTab('Source');
    await panel.getPicker('First row').selectOption({ label: 'names' });
    await waitForText(panel.answer, /Mean 40 /);
    await panel.getPicker('First row').selectOption('');
    await waitForText(panel.answer, /Mean 30 /);
  });

  it('offers both readings of an ambiguous decimal separator', async () => {
    await panel.open('four.txt');
    await panel.selectTab('Source');
    await panel.getButton('Choose another file…').click();
    await panel.code.selectQuickPickItem('prices.csv');
    await panel.getButton(/^Decimal comma/).click();
    await waitForText(panel.answer, /Mean 66500 /);
  });

  it('reads a cell as the number that Replace gives it', async () => {
    await panel.open('orders.csv', 'price');
    await panel.selectTab('Source');
    await panel.fillField('Replace', 'timeout=33');
    await waitForText(panel.answer, /Mean 10 /);
  });

  it('opens a formula with no data, and the sample data from there', async () => {
    await panel.openWith('Minimize a formula');
    await panel.applyLoss('(h - 2)^2 + 1', /Minimizer 2 Minimum risk 1/);
    await panel.getButton('Open the sample data').click();
    await waitForText(panel.dataBar, /salaries\.csv.* values/);
  });
});
