import assert from 'node:assert/strict';
import { splitDigitGroups } from '../../../src/presentation/format.ts';
import { formatTick } from '../../../src/webview/charts/ticks.ts';
import { computePosition, computeValue, SLIDER_STEP_COUNT } from '../../../src/webview/controls/slider-scale.ts';
import { snapCoordinate, zoomWindow } from '../../../src/webview/risk/plot-window.ts';

describe('numbers in the panel', () => {
  it('are grouped in the integer part, as counts are', () => {
    const cases = ['999', '5,871', '-1,234,567.891234', '0.0001234567', '1.234567e10'];
    for (const text of cases) assert.equal(splitDigitGroups(text.replaceAll(',', '')).join(','), text);
  });

  it('are shortened on an axis only while that tells the ticks apart', () => {
    assert.equal(formatTick(150_000, [100_000, 150_000, 200_000]), '150K');
    assert.equal(formatTick(3_000_000_002, [3_000_000_000, 3_000_000_002]), '3,000,000,002');
  });

  it('run evenly through the powers of ten on a logarithmic slider', () => {
    const range = { low: 0.01, high: 100, isLogarithmic: true };
    assert.deepEqual(
      [0, SLIDER_STEP_COUNT / 2, SLIDER_STEP_COUNT].map((position) => computeValue(position, range)),
      [0.01, 1, 100],
    );
    assert.deepEqual(
      [1e-9, 1, 1e9].map((value) => computePosition(value, range)),
      [0, SLIDER_STEP_COUNT / 2, SLIDER_STEP_COUNT],
    );
  });

  it('snap to a nearby target, or else to a round number', () => {
    const window = { low: 0, high: 100 };
    assert.deepEqual(
      [29.3, 41.2345].map((h) => snapCoordinate(h, window, [29.0625])),
      [29.0625, 41.2],
    );
  });

  it('zoom around the focus, down to the precision of doubles', () => {
    assert.deepEqual(zoomWindow({ low: 0, high: 10 }, 0.5, 2), { low: 1, high: 6 });
    const finest = { low: 1, high: 1 + 1.5e-13 };
    assert.deepEqual(zoomWindow(finest, 0.5, null), finest);
  });
});
