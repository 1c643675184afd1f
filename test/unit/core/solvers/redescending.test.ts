import assert from 'node:assert/strict';
import { getMidpoint } from '../../../../src/numeric/interval.ts';
import { assertNear, computeMinimum, range, createRisk, seeded } from '../support.ts';

const losses = {
  ucsd: (u) => 1 - Math.exp(-u * u),
  tukey: (u) => (Math.abs(u) < 1 ? 1 - (1 - u * u) ** 3 : 1),
  cauchy: (u) => Math.log(1 + u * u),
};

function createClusters(seed, count) {
  const { uniform, normal } = seeded(seed * 7919);
  const centers = range(2 + (seed % 5), () => 400 * uniform());
  return range(count, () => centers[Math.floor(uniform() * centers.length)] + (2 + (seed % 7)) * normal());
}

/** The local minima on a fine grid, lowest first. */
function findMinimaOnGrid(loss, data, width) {
  const grid = range(10_000, (step) => step / 20 - 50);
  const risks = grid.map((h) => data.reduce((total, y) => total + loss((y - h) / width), 0));
  const minima = range(grid.length).filter(
    (step) =>
      risks[step] < risks[step - 1] - 1e-12 && risks[step] <= risks[step + 1] && risks[step] < risks[step + 2] - 1e-12,
  );
  return minima.sort((a, b) => risks[a] - risks[b]).map((step) => grid[step]);
}

for (const [name, loss] of Object.entries(losses)) {
  describe(`the certified minimum of ${name}`, () => {
    it('finds the global minimum, and every other local minimum, on clustered samples', () => {
      for (const seed of range(20, (index) => index + 1)) {
        const [data, width] = [createClusters(seed, seed % 4 ? 40 : 400), [3, 8, 25][seed % 3]];
        const { minimizers, localMinima, guarantee } = computeMinimum(`${name}(${width})`, data);
        const expected = findMinimaOnGrid(loss, data, width);
        assert.equal(guarantee, 'certified');
        assertNear(getMidpoint(minimizers[0]), expected[0], 0, 0.05);
        const found = [...minimizers.map(getMidpoint), ...localMinima.map(({ h }) => h)];
        for (const h of expected)
          assert.ok(
            found.some((other) => Math.abs(other - h) <= 0.05),
            `seed ${seed} misses ${h}`,
          );
        assert.ok(found.length <= expected.length + 2, `seed ${seed} reports false local minima`);
      }
    });

    it('matches a plain sum for scales far below the spread of the values', () => {
      const { uniform } = seeded(17);
      const data = range(1500, () => 100 * uniform()).sort((a, b) => a - b);
      for (const width of [0.2, 0.02, 1e-3]) {
        const computeRisk = (h) => data.reduce((total, y) => total + loss((y - h) / width), 0);
        const trialPoints = data.slice(1).flatMap((y, index) => [y, (y + data[index]) / 2]);
        const { minimizers } = computeMinimum(`${name}(${width})`, data);
        assert.ok(computeRisk(minimizers[0].low) <= Math.min(...trialPoints.map(computeRisk)) * (1 + 1e-12));
      }
    });

    it('matches a plain sum on nearly evenly spaced values, with and without weights', () => {
      const { uniform } = seeded(5);
      for (const width of [1, 3, 60]) {
        const data = range(Math.max(1000, 320 * width), (index) => index + uniform());
        const weights = data.map(() => (width === 3 ? 1 + uniform() / 4 : 1));
        const totalWeight = weights.reduce((total, weight) => total + weight);
        const height = name === 'tukey' ? (width * width) / 6 : 1;
        const computeRisk = (h) =>
          (height * data.reduce((total, y, index) => total + weights[index] * loss((y - h) / width), 0)) / totalWeight;
        const { minimizers, localMinima, guarantee } = computeMinimum(`${name}(${width})`, data, weights);
        const lowestOnGrid = Math.min(...range(1000, (step) => computeRisk((step * data.length) / 1000)));
        assert.equal(guarantee, 'certified');
        assert.ok(computeRisk(minimizers[0].low) <= lowestOnGrid * (1 + 1e-12));
        for (const { h, risk } of localMinima.slice(0, 5)) assertNear(risk, computeRisk(h), 1e-12);
      }
    });

    it('reports mirrored minima as a tie, also with decimals at an offset', () => {
      for (const offset of [0, 1000.1, 1e6 + 0.3]) {
        const { minimizerCount } = computeMinimum(
          `${name}(2)`,
          [-20.1, -19.3, 19.3, 20.1].map((y) => y + offset),
        );
        assert.equal(minimizerCount, 2);
      }
    });

    it('gives the same risk and minima for timestamps as for their distances from the first', () => {
      const offset = 1.7e12;
      const timestamps = createClusters(3, 3000).map((y) => y / 4 + offset);
      const [far, near] = [timestamps, timestamps.map((y) => y - offset)].map((data) =>
        computeMinimum(`${name}(2)`, data),
      );
      const h = getMidpoint(far.minimizers[0]) - offset;
      const height = name === 'tukey' ? 4 / 6 : 1;
      assertNear(h, getMidpoint(near.minimizers[0]), 0, 1e-3);
      assertNear(
        far.risk,
        (height * timestamps.reduce((total, y) => total + loss((y - offset - h) / 2), 0)) / 3000,
        1e-12,
      );
      assert.equal(far.localMinima.length, near.localMinima.length);
    });

    it('has the risk that a plain sum gives where the values are only a few doubles apart', () => {
      for (const seed of range(12, (index) => index + 1)) {
        const coarse = createClusters(seed, 1500).map((y) => y / 4 + 1e14);
        const { minimizers, risk } = computeMinimum(`${name}(8)`, coarse);
        const total = coarse.reduce((sum, y) => sum + loss((y - getMidpoint(minimizers[0])) / 8), 0);
        assertNear(risk, ((name === 'tukey' ? 64 / 6 : 1) * total) / 1500, 1e-11);
      }
    });

    it('tends to the mean for a large width and to the mode for a small one', () => {
      assertNear(computeMinimum(`${name}(1e200)`, [1, 2, 2, 11]).minimizers[0].low, 4);
      assertNear(computeMinimum(`${name}(1e-30)`, [1, 2, 2, 11]).minimizers[0].low, 2);
    });

    it('is not misled by outliers at the ends of the doubles', () => {
      assertNear(computeMinimum(`${name}(4)`, [-1e308, 4, 5, 6, 1e308]).minimizers[0].low, 5, 1e-9);
    });

    it('reports a risk that is constant to the last digit as one interval, centered on the data', () => {
      const { minimizers } = computeMinimum(`${name}(30)`, range(1001));
      for (const set of [minimizers[0], minimizers.at(-1)]) assert.ok(set.low > 20 && set.high < 980);
      if (name !== 'tukey') assertNear(getMidpoint(minimizers[0]), 500, 1e-3);
    });

    it('can be cancelled through its progress', () => {
      const cancel = () => assert.fail('cancelled');
      assert.throws(
        () =>
          createRisk(
            `${name}(1)`,
            range(50, (index) => index ** 2),
          ).minimize(cancel),
        /cancelled/,
      );
    });
  });
}

describe('a risk with very many tied local minima', () => {
  it('is certified within the budget, and lists no local maximum as a minimum', () => {
    const { guarantee, localMinima } = computeMinimum('ucsd(1.5)', range(1500));
    assert.equal(guarantee, 'certified');
    for (const { h } of localMinima) assert.ok(h < 10 || h > 1489, `${h} is far from both ends`);
  });

  it('still gives a local minimum where the budget ends before any is located', function () {
    this.timeout(60_000);
    // The logarithmic potential of Chebyshev nodes is constant between them, and the scale tilts it to the center.
    const nodes = range(100_000, (index) => Math.cos((Math.PI * (index + 0.5)) / 100_000));
    assertNear(computeMinimum('cauchy(2e-4)', nodes).minimizers[0].low, 0, 0, 1e-5);
  });

  it('is searched beyond the budget, with a lower bound', () => {
    const { guarantee, minimizers, risk, lowerBound } = computeMinimum('tukey(1)', range(200_000));
    assert.equal(guarantee, 'searched');
    assertNear(minimizers[0].low, Math.round(minimizers[0].low));
    assertNear(risk, (1 - 1 / 200_000) / 6, 1e-12);
    assert.ok(lowerBound <= risk);
  });
});
