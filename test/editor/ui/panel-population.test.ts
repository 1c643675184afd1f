import assert from 'node:assert/strict';
import { waitUntil } from '../support/wait-until.ts';
import { PanelDriver, waitForText } from './panel-driver.ts';

describe('populations in the panel', () => {
  let panel: PanelDriver;
  const getEmpirical = () => panel.getStatus('Empirical answer');

  before(async () => {
    const hundred = Array.from({ length: 100 }, (_, index) => index + 1).join('\n');
    panel = await PanelDriver.start({ files: { 'four.txt': '1, 2, 3, 10\n', 'hundred.txt': hundred } });
  });
  after(() => panel?.code.close());

  it('minimizes risk over a distribution, and says where it is infinite', async () => {
    await panel.openWith('Minimize risk over a distribution');
    assert.equal(await panel.getPicker('Distribution').locator('option').count(), 10);
    await panel.fillField('Distribution formula', 'exponential(rate=0.5)');
    await waitForText(panel.answer, /Mean 2 Variance 4/);
    await panel.getButton('Try a guess').click();
    await panel.fillField('Guess h', '5');
    await waitForText(panel.guess, /R\(h\) = Var\(Y\) \+ \(E\[Y\] − h\)² = 4 \+ \(2 − 5\)² = 13/);
    await panel.applyLoss('absolute', /Median 1\.386/);
    await panel.fillField('Distribution formula', 'student_t(df=2)');
    await panel.applyLoss('squared', /No minimizer Variance ∞/);
    await waitForText(panel.legend, /R\(h\) = ∞/);
    await panel.fillField('Distribution formula', 'normal(mean=0, sd=-1)');
    await waitForText(panel.alert, /sd/);
  });

  it('brings the empirical curve onto the true one as n grows, and redraws', async () => {
    await panel.openWith('Minimize risk over a distribution');
    const measureGap = async () => {
      const curve = await panel.findPixels('curve');
      const dashes = await panel.findPixels('path');
      const nearest = dashes.map((dash) => Math.min(...curve.map(({ x, y }) => Math.hypot(x - dash.x, y - dash.y))));
      assert.ok(dashes.length > 100);
      // The median, since the marker of the empirical minimum covers a part of the true curve.
      return nearest.sort((a, b) => a - b)[nearest.length >> 1];
    };
    await panel.getPicker('Overlay').selectOption({ label: 'a random sample' });
    await panel.fillField('n', '2');
    await waitForText(getEmpirical(), /n = 2:/);
    const [first, wide] = [await getEmpirical().innerText(), await measureGap()];
    await panel.getButton('Redraw').click();
    await waitUntil(async () => assert.notEqual(await getEmpirical().innerText(), first));
    await panel.getSlider('n').press('End');
    await waitForText(getEmpirical(), /n = 100,000: mean -?0\.00\d+, variance (1|0\.99\d*|1\.0[01]\d*),/);
    assert.ok((await measureGap()) < Math.min(wide, 5));
  });

  it('lays the user’s column over a distribution, with the fitted exponential density', async () => {
    await panel.open('four.txt');
    await panel.selectTab('Simulate');
    await panel.fillField('Distribution formula', 'exponential(rate=0.5)');
    await panel.getPicker('Overlay').selectOption({ label: 'my data' });
    await waitForText(getEmpirical(), /n = 4: mean 4, variance 12\.5, excess risk 4$/);
    await panel.applyLoss('exponential', /rate 0\.5/i);
    await waitForText(getEmpirical(), /rate 0\.25/);
    const canvas = panel.code.panel.getByRole('img', { name: /fitted rate 0\.25/ });
    const density = await panel.findPixels('series2', { canvas });
    assert.ok(density.at(-1)!.y > density[0].y + 30, 'The density falls to the right.');
  });

  it('compares estimators on the race-time example', async () => {
    await panel.openWith('Compare estimators');
    await waitForText(panel.answer, /Best estimator max /);
    const [max, mean, beyond] = await panel.readRows('Estimators compared');
    // The largest of 5 uniform values on 20 to 30 falls 10/6 short on average, and their mean falls 5 short.
    assert.ok(Math.abs(Number(max[1]) - 10 / 6) < 0.06 && Math.abs(Number(mean[1]) - 5) < 0.06);
    assert.deepEqual([max.at(-1), beyond[0], beyond[1]], ['0%', 'max + 1', '∞']);
    await waitForText(panel.code.panel.getByRole('list', { name: 'Findings' }), /"max" is never worse than "mean"/);
    assert.ok((await panel.findPixels('curve', { isTranslucent: true })).length > 500, 'The histograms are drawn.');

    await panel.getField('Estimator 2').fill('');
    await panel.getButton('Remove estimator 2').click();
    await waitUntil(async () =>
      assert.deepEqual(
        (await panel.readRows('Estimators compared')).map(([name]) => name),
        ['max', 'max + 1'],
      ),
    );
    await panel.fillField('Add an estimator', 'max + (max - min) / (n - 1)');
    await panel.applyLoss('squared', /Best estimator max \+ /);
    await panel.fillField('Distribution formula', 'normal(mean=25, sd=2)');
    await waitForText(panel.alert, /^Target: .*max/);
  });

  it('shows the progress of a long run, marks the old result, cancels it, and goes on', async () => {
    await panel.openWith('Compare estimators');
    await panel.fillField('Trials', '1,000');
    await panel.fillField('Size n', '1000000');
    await panel.code.panel.getByRole('progressbar').waitFor();
    await panel.code.panel.getByTitle('Out of date: it is being updated').first().waitFor();
    await panel.getButton('Cancel').click();
    await waitForText(panel.code.panel.locator('.message.warning'), /Canceled/);
    await panel.selectTab('Center');
    await panel.selectTab('Simulate');
    await panel.fillField('Size n', '1');
    await waitUntil(async () =>
      assert.ok(Math.abs(Number((await panel.readRows('Estimators compared'))[0][1]) - 5) < 0.4),
    );
    assert.equal(await panel.code.panel.getByRole('progressbar').count(), 0);
  });

  it('draws a confidence interval on request, and keeps it for the next loss', async () => {
    await panel.open('hundred.txt');
    const interval = panel.getStatus('Confidence interval');
    assert.deepEqual(await panel.findPixels('series2', { isTranslucent: true }), []);
    await panel.getButton('Confidence interval').click();
    // The mean of 1 to 100 is 50.5, with a standard error of 2.89.
    await waitForText(interval, /^4[45](\.\d+)? to 5[56](\.\d+)? 95% confidence interval/);
    const band = await panel.findPixels('series2', { isTranslucent: true });
    assert.ok(Math.abs(band.at(-1)!.x - band[0].x - 50) < 12, 'The band spans about 11 of the 115 units on the axis.');
    await panel.applyLoss('absolute', /Median 50\.5/);
    await waitForText(interval, /^4[01] to 6[01] /);
  });
});
