import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import temml from 'temml';
import { compileFormula, findVariableNames } from '../../../../src/core/formula/compile.ts';
import { evaluateConstant } from '../../../../src/core/formula/constant.ts';
import { FUNCTIONS } from '../../../../src/core/formula/operations.ts';
import { parseRowExpression } from '../../../../src/core/formula/parser.ts';
import { listNodes } from '../../../../src/core/formula/syntax.ts';
import { LOSS_CATALOG } from '../../../../src/core/losses/catalog.ts';
import { resolveLoss } from '../../../../src/core/resolve-loss.ts';
import { Risk } from '../../../../src/core/risk.ts';
import { assertNear, holds, refusal, sample } from '../support.ts';

const createLoss = (text, values?) => resolveLoss(text, undefined, values);

describe('parsing a formula', () => {
  for (const [text, expected] of [
    ['-h^2', -9],
    ['2^h^2', 512],
    ['2**-h', 0.125],
    ['1/2(y-h)^2', 2],
    ['3y - 4h', 3],
    ['2^h y', 40],
    ['(y+h)(y-h)', 16],
    ['h(y-h)', 6],
    ['2|h-y|', 4],
    ['||h|-|y||', 2],
    ['|h||y|', 15],
    ['h > 4 || y > 4', 1],
    ['h > 4 or not (y > 4)', 0],
    ['h < 1 ? 1 : h < 4 ? 2 : 3', 2],
    ['max(h, y, 4) - min(h, y)', 2],
    ['2e-1h', 0.6],
    ['2e - h', 2 * Math.E - 3],
    ['-log h + h*y', 15 - Math.log(3)],
    ['hy^2 - 2yh', 45],
    ['(y_i - theta)^2', 4],
    ['f(x) = x^2', 9],
    ['not h == 5', 1],
    ['L(h, y) = (y − h)²', 4],
    ['e^{-[y-h]}', Math.exp(-2)],
  ]) {
    it(`takes ${text} at h = 3, y = 5 as ${expected}`, () => assertNear(createLoss(text).value(3, 5), expected));
  }

  for (const [text, pattern, faultyText] of [
    ['(y - h^2', /never closed by "\)"/, '('],
    ['y - h)', /closes no bracket/, ')'],
    ['y - * h', /position 5/, '*'],
    ['h +', /ends too early/, '+'],
    ['h # y', /no meaning/, '#'],
    ['h 2', /Expected an operator/, '2'],
    ['h > 1 ? 2', /needs a ":"/, '?'],
    ['0 < h < 1', /&&/, '<'],
    ['sqr(h)', /Did you mean sqrt\?/, 'sqr'],
    ['toString(h)', /no function "toString"/, 'toString'],
    ['log 2h', /in brackets/, 'log'],
    ['abs(y, h)', /takes one value/, 'abs(y, h)'],
    ['k(y - h)^2', /"k" needs a value/, 'k'],
    ['(Y - h)^2', /Did you mean y\?/, 'Y'],
    ['h == "a"', /is a string/, '"a"'],
    ['h + `a', /never closed/, '`'],
    ['__proto__ * h', /needs a value/, '__proto__'],
  ]) {
    it(`points at the fault in ${text}`, () => {
      assert.throws(
        () => createLoss(text),
        (error) => refusal(pattern, 'call')(error) && text.slice(error.place.start, error.place.end) === faultyText,
      );
    });
  }

  it('asks for h and y where other letters are used', () => {
    assert.throws(() => createLoss('(x - c)^2'), refusal(/Write h for the prediction and y/));
  });

  it('refuses a column name, and lists the names that need a value', () => {
    assert.throws(() => resolveLoss('(ms - h)^2', undefined, {}, ['ms']), { code: 'data-name-in-formula' });
    assert.throws(() => createLoss('a(y - h)^b'), { code: 'unknown-parameter', parameters: { names: ['a', 'b'] } });
  });

  it('takes the one name without a value as the variable, and yh as a parameter once it has a value', () => {
    assert.equal(createLoss('k(y - c)^2', { k: 2 }).variable, 'c');
    assert.equal(createLoss('yh + h', { yh: 7 }).value(1, 100), 8);
  });

  it('parses strings, backtick names and dotted names in a row expression', () => {
    const leaves = listNodes(parseRowExpression('req.path == "a\\"(" && !(`p e` > `e`)')).flatMap(
      (node) => node.name ?? node.value ?? [],
    );
    assert.deepEqual(leaves, ['req.path', 'a"(', 'p e', 'e']);
  });

  it('takes parameters, and refuses one that it does not have', () => {
    assert.equal(createLoss('k(y - h)^2', { k: 3 }).value(1, 3), 12);
    assert.throws(() => createLoss('h^2', { k: 3 }), refusal(/no parameter "k"/));
  });

  it('takes 2,000 characters and refuses 2,001', () => {
    assert.equal(createLoss(`h${'+1'.repeat(999)} `).value(1, 0), 1000);
    assert.throws(() => createLoss(`h${'+1'.repeat(1000)}`), refusal(/2,000 characters/));
  });

  it('evaluates constants', () => {
    assertNear(evaluateConstant('1/(2*e)'), 0.18393972058572117);
    assert.throws(() => evaluateConstant('sqrt(-1)'), refusal(/not a number/));
  });

  it('lets an estimator use max both as a statistic and as a function', () => {
    assert.deepEqual(findVariableNames('max(max + 1, 2 mean)'), ['max', 'mean']);
    assert.equal(compileFormula('max(max + 1, 2 mean)', ['max', 'mean'])([9, 4]), 10);
  });
});

describe('the derivative of a formula', () => {
  for (const text of [
    ...Object.keys(FUNCTIONS).map((name) => `${name}(h/y)`),
    'h^y',
    'y^h',
    'h^h',
    'y/h',
    'min(h^2, y)',
    'log(cosh(h))',
    '1 - e^h',
  ]) {
    it(`agrees with differences for ${text}`, () => {
      const { value, derivative } = createLoss(text);
      assertNear(derivative(0.7, 2), (value(0.7 + 1e-6, 2) - value(0.7 - 1e-6, 2)) / 2e-6, 1e-7, 1e-9);
    });
  }

  for (const [text, expected] of [
    ['|y - h|', 0],
    ['sqrt((y - h)^2)', 0],
    ['|y - h| + 3h', 3],
    ['max(2(h - y), 4(h - y))', 3],
    ['h >= y ? 5(h - y) : y - h', 0],
    ['h >= y ? 5(h - y) : h - y', 3],
    ['|y - h|^1.5', 0],
  ]) {
    it(`is ${expected} at the corner of ${text}`, () => assert.equal(createLoss(text).derivative(2, 2) + 0, expected));
  }
});

describe('what is observed of a formula', () => {
  for (const [text, expected] of [
    [
      '(y - h)^2',
      {
        zeroAtValue: true,
        neverNegative: true,
        symmetric: true,
        convex: true,
        differentiable: true,
        outliers: 'quadratic',
      },
    ],
    ['e^(-(y-h)^2)', { zeroAtValue: false, outliers: 'rewarded' }],
    ['1-(y-h)^2', { neverNegative: false, boundedBelow: false }],
    ['1-e^(-abs(y-h))', { differentiable: false, convex: false, outliers: 'bounded' }],
    ['-e^(-(y-h)^2)', { neverNegative: false, boundedBelow: true }],
    ['min((y-h)^2, 9)', { differentiable: false }],
    ['|y-h| <= 1 ? (y-h)^2/2 : |y-h| - 1/2', { differentiable: true, convex: true, outliers: 'linear' }],
    ['(3y - 4h)^2', { zeroAtValue: false, symmetric: false }],
  ]) {
    it(`is right for ${text}`, () => {
      const properties = createLoss(text).getProperties();
      assert.deepEqual(properties, { ...properties, ...expected });
    });
  }
});

describe('the properties of a formula on data', () => {
  it('are judged at the values of the data', () => {
    const properties = resolveLoss('-y log(h) - (1 - y) log(1 - h)', sample([1, 0, 1, 1])).getProperties();
    assert.deepEqual(properties, {
      ...properties,
      zeroAtValue: true,
      neverNegative: true,
      boundedBelow: true,
      convex: true,
    });
  });
});

describe('the traits derived from a formula', () => {
  for (const [text, expected] of [
    ['y^2 - 2yh + h^2', { shape: { kind: 'quadratic' }, estimand: { kind: 'mean' } }],
    ['(y - h)^2 / 2', { estimand: { kind: 'mean' }, isProvenConvex: true }],
    ['h >= y ? h - y : 3(y - h)', { estimand: { kind: 'quantile', probability: 0.75 }, isProvenConvex: true }],
    ['h >= y ? h - y : 1 + y - h', { estimand: undefined, isProvenConvex: false }],
    ['log(1 + exp(y - h)) + |h|', { isShiftInvariant: false, isProvenConvex: true }],
    ['min((y - h)^2, 9)', { isShiftInvariant: true, isProvenConvex: false }],
    ['floor(y) - floor(h)', { isShiftInvariant: false }],
  ]) {
    it(`are right for ${text}`, () => {
      const loss = createLoss(text);
      for (const [key, value] of Object.entries(expected)) assert.deepEqual(loss[key], value, key);
    });
  }
});

describe('any text', () => {
  const pieces = [
    'h',
    'y',
    'h',
    'y',
    '2',
    '0',
    '.5',
    '1e308',
    'inf',
    'e',
    'k',
    '+',
    '-',
    '*',
    '/',
    '^',
    '(',
    ')',
    '|',
    ',',
    '?',
    ':',
    '<',
    '==',
    '&&',
    '!',
    ' ',
    'log(',
    'min(',
    'sqrt',
    'huber',
    '=',
    '\\',
    '"',
    '`',
    '.',
    'yh',
    'not ',
    'p9',
    '²',
  ];
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('h', 'y', '(y-h)', '2', '0', '0.5', 'inf'),
      fc
        .tuple(tie('formula'), fc.constantFrom('+', '-', '*', '/', '^', '<', '==', '&&'), tie('formula'))
        .map((parts) => `(${parts.join('')})`),
      fc
        .tuple(fc.constantFrom('-', ...Object.keys(FUNCTIONS)), tie('formula'))
        .map(([name, operand]) => `${name}(${operand})`),
      fc.tuple(tie('formula'), tie('formula'), tie('formula')).map(([test, yes, no]) => `(${test}?${yes}:${no})`),
    ),
  }));

  function assertResultOrRefusal(text) {
    const values = sample([-1, 2, 2, 7.5]);
    try {
      const loss = resolveLoss(text, values);
      temml.renderToString(loss.tex, { throwOnError: true });
      const risk = new Risk(loss, values);
      const { minimizers, risk: least } = risk.minimize();
      for (const { low, high } of minimizers) assert.ok(low <= high && !Number.isNaN(least));
      if (minimizers.length > 0)
        for (const h of [-3, 0.3, 2, 5])
          assert.ok(!(risk.evaluate(h) < least - 1e-9 * Math.abs(least) - 1e-12), `R(${h})`);
    } catch (error) {
      if (error.name !== 'Refusal') throw error;
    }
  }

  it('gives an answer or a refusal', async () => {
    const tokenSequence = fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((parts) => parts.join(''));
    await holds(fc.property(fc.oneof(tokenSequence, fc.string({ unit: 'binary' })), assertResultOrRefusal), 2000);
    await holds(fc.property(formula, assertResultOrRefusal), Number(process.env.FUZZ_RUNS ?? 100));
  });

  it('is refused, and overflows no stack, when it nests without end', () => {
    for (const opener of ['(', '-', '|', 'abs(', '2^'])
      assert.throws(() => createLoss(`${opener.repeat(400)}h`), refusal(/nest/));
  });

  it('can be typeset when it names a loss in the catalog', () => {
    for (const { tex } of LOSS_CATALOG) assert.match(temml.renderToString(tex, { throwOnError: true }), /^<math/);
  });
});
