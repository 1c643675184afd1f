import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { compile } from '../../../../src/core/formula/compile.ts';
import { REGULARITY } from '../../../../src/core/formula/enclosure-rules.ts';
import { compileEnclosure } from '../../../../src/core/formula/enclosure.ts';
import { encloseByGrowth } from '../../../../src/core/formula/growth.ts';
import { FUNCTIONS } from '../../../../src/core/formula/operations.ts';
import { parseFormula } from '../../../../src/core/formula/parser.ts';
import { simplify } from '../../../../src/core/formula/simplify.ts';
import { holds } from '../support.ts';
import { arbitraryFormula, Decimal } from './high-precision.ts';

const arbitraryInterval = fc
  .tuple(fc.integer({ min: -4000, max: 4000 }), fc.constantFrom(0, 1e-9, 0.01, 0.7, 9))
  .map(([low, width]) => ({ low: low / 1000, high: low / 1000 + width }));
const arbitraryFraction = fc.constantFrom(0, 0.13, 0.5, 0.81, 1);

const interpolate = ({ low, high }, fraction) => Math.min(low + fraction * (high - low), high);
const parseExpression = (text) => simplify(parseFormula(text));

function assertContains({ low, high }, value, tolerance, label) {
  assert.ok(low - tolerance <= value && value <= high + tolerance, `${label} ${value} is outside [${low}, ${high}]`);
}

describe('the enclosure of a formula', () => {
  it('contains the 40-digit value at every point, also when a power of h is factored out', () =>
    holds(
      fc.property(
        arbitraryFormula,
        arbitraryInterval,
        arbitraryInterval,
        arbitraryFraction,
        (formula, h, y, fraction) => {
          const expression = parseExpression(formula.text);
          // toPrecision gives the binary value, where toString gives the shortest decimal that rounds to it.
          const point = [h, y].map((interval) => new Decimal(interpolate(interval, fraction).toPrecision(40)));
          const expected = formula.evaluate(...point).toNumber();
          // Constant subexpressions are folded in floating point.
          const tolerance = /[(-](0\.5|3)\b|\b(0\.5|3) [-+*/]/.test(formula.text)
            ? 1e-12 * (1 + Math.abs(expected))
            : 1e-35;
          assertContains(compileEnclosure(expression)(h, y).value, expected, tolerance, 'value');
          if (h.low > 0 || h.high < 0) assertContains(encloseByGrowth(expression, h, y), expected, tolerance, 'growth');
        },
      ),
      400,
    ));

  const texts = [
    ...Object.keys(FUNCTIONS).map((name) => `${name}(h y)`),
    ...['h^y', 'y^h', 'h^-2', 'h^1.5', 'y / h', 'max(h^2, y)', 'min(h, y)', 'log(cosh(h))', 'log(exp(h y) + exp(h^2))'],
    ...['1 / (1 + exp(h))', 'h^2 / (2 + h^2)', 'h < y ? h^2 : 3', '(h >= 0 && y < h) || !floor(h)', 'h != y'],
  ];
  for (const text of texts) {
    it(`contains the value of ${text}, and its difference quotients where it is continuous`, () => {
      const expression = parseExpression(text);
      const [enclose, evaluate] = [compileEnclosure(expression), compile(expression, ['h', 'y'])];
      const property = fc.property(arbitraryInterval, arbitraryInterval, arbitraryFraction, (h, yRange, fraction) => {
        const y = interpolate(yRange, fraction);
        const [left, middle, right] = [0, 0.5, 1].map((position) => evaluate([interpolate(h, position), y]));
        const enclosure = enclose(h, yRange);
        if (!Number.isFinite(left + middle + right)) return;
        for (const value of [left, middle, right]) assertContains(enclosure.value, value, 0, 'value');
        const step = (h.high - h.low) / 2;
        if (enclosure.regularity > REGULARITY.corner || step < 1e-3) return;
        const tolerance = 1e-8 * (1 + Math.abs(left) + Math.abs(right));
        assertContains(enclosure.derivative, (right - left) / (2 * step), tolerance, 'derivative');
        assertContains(enclosure.curvature, (left - 2 * middle + right) / step ** 2, tolerance, 'curvature');
      });
      return holds(property, 300);
    });
  }
});
