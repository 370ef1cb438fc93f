// Seeded problems of every shape satisfy the KKT conditions, as an independent check computes them.
import { lassoPath } from "riata";
import { describe, expect, test } from "vitest";
import { drawFamilyResponse, FURTHER_FAMILIES } from "../support/family-data.js";
import { computeFamilyKktError } from "../support/family-kkt.js";
import { createVector, drawColumns, makeRandom, toMatrix } from "../support/random.js";

function createProblem(family, seed) {
  const random = makeRandom(seed);
  const [n, p] = random.pick([
    [40, 3],
    [60, 12],
    [150, 25],
    [45, 120],
  ]);
  const shape = random.pick([{}, { common: 0.9 }, { chain: 0.99 }]);
  const plain = drawColumns(random, n, p, shape);
  const classCount = random.pick([2, 3, 5]);
  const { y, ...roles } = drawFamilyResponse(random, family, plain, [0.8, -0.6, 0.4], {
    classCount,
  });
  const sometimes = (create) => (random.uniform() < 0.35 ? create() : undefined);
  const options = {
    ...{ family, ...roles },
    weights: sometimes(() => createVector(n, () => 0.1 + 3 * random.uniform())),
    offset: sometimes(() =>
      createVector(n * (family === "multinomial" ? classCount : 1), () => 0.3 * random.normal()),
    ),
    penaltyFactors: sometimes(() =>
      createVector(p, (j) => (j === 1 ? 0 : 0.5 + 2 * random.uniform())),
    ),
    l1Ratio: sometimes(() => random.pick([0, 0.05, 0.5])),
  };
  if (family === "multinomial") y.set(createVector(2 * classCount, (i) => i % classCount));
  if (family === "cox") {
    sometimes(() => y.set(y.map((time) => Math.ceil(4 * time))));
    options.ties = sometimes(() => "breslow");
    options.start = sometimes(() => y.map((time) => (Math.floor(3 * random.uniform()) * time) / 4));
    options.strata = sometimes(() => createVector(n, () => random.integer(1, 4)));
  }
  const columns = plain.map((x, j) => x.map((value) => (value + (j % 3)) * 3 ** ((j % 4) - 2)));
  return { columns, y, options };
}

describe.each(FURTHER_FAMILIES)("%s", (family) => {
  test.each(Array.from({ length: 14 }, (_, seed) => seed))("seed %i", async (seed) => {
    const { columns, y, options } = createProblem(family, seed);
    const path = await lassoPath(toMatrix(columns), y, options);
    const thinned = {
      lambda: path.lambda.filter((_, k) => k % 9 === 0),
      intercept: path.intercept.filter((_, i) => Math.floor(i / (path.classCount ?? 1)) % 9 === 0),
      coefficients: (k) => path.coefficients(9 * k),
    };
    const error = computeFamilyKktError(thinned, columns, y, { ...options, theta: path.theta });
    expect(error).toBeLessThan(1e-6);
    expect(Math.max(...path.kktError)).toBeLessThan(1e-6);
  });
});

test.each([false, true])(
  "cox is exact when one row's hazard overflows (start: %s)",
  async (hasStart) => {
    const random = makeRandom(3);
    const columns = drawColumns(random, 200, 4);
    const { y, status } = drawFamilyResponse(random, "cox", columns, [1, -0.5]);
    // These rows have the earliest events, as their predictors imply.
    for (const [row, value] of [5000, 900, 60].entries()) {
      columns[0][row] = value;
      y[row] = 1e-9 * (row + 1);
      status[row] = 1;
    }
    const options = {
      family: "cox",
      status,
      start: hasStart ? y.map((time, i) => (time * (i % 2)) / 2) : undefined,
    };
    const path = await lassoPath(toMatrix(columns), y, { ...options, lambda: [1e-2, 1e-4, 1e-5] });
    expect(path.coefficients(2)[0]).toBeGreaterThan(0.5);
    expect(computeFamilyKktError(path, columns, y, options)).toBeLessThan(1e-6);
  },
);
