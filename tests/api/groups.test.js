import { bootstrap, lassoPath, posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { createNumericDesign, readDataTable } from "../support/data.js";
import { expectClose, expectFailure, expectOptimal } from "../support/expect.js";
import { computePathKktError, createKktChecker } from "../support/kkt.js";
import { drawProblem } from "../support/problems.js";
import {
  createVector,
  drawColumns,
  drawResponse,
  FAMILIES,
  makeRandom,
  toMatrix,
} from "../support/random.js";

const SEEDS = Array.from({ length: Number(process.env.RIATA_SEEDS ?? 150) }, (_, seed) => seed);

/** Two factors that matter, one that does not, and two numbers of which `dose` matters. */
function createFactorData(seed, family, rowCount = 400) {
  const random = makeRandom(seed);
  const drawLevels = (count) =>
    Array.from({ length: rowCount }, () => random.integer(0, count - 1));
  const [site, shift, color] = [6, 3, 8].map(drawLevels);
  const [dose, noise] = drawColumns(random, rowCount, 2);
  const eta = createVector(
    rowCount,
    (i) => 0.35 * (site[i] - 2.5) + 0.9 * (shift[i] === 1) + 0.6 * dose[i],
  );
  const toText = (codes) => codes.map((code) => "abcdefgh"[code]);
  return {
    site: toText(site),
    dose,
    shift: toText(shift),
    noise,
    color: toText(color),
    y: drawResponse(random, family, eta),
  };
}

function encodeTerms(data, fit) {
  const columns = fit.terms.map((term) => {
    const [name, level] = term.split("=");
    return Float64Array.from(data[name], (value) => (level ? value === level : value));
  });
  const groups = fit.terms.map((term) => fit.variables.indexOf(term.split("=")[0]));
  return { columns, groups };
}

describe("lassoPath with groups", () => {
  test("the KKT conditions hold on random problems", async () => {
    for (const seed of SEEDS) {
      const { label, columns, y, options } = drawProblem(seed);
      const random = makeRandom(seed);
      const width = random.pick([2, 3, 7]);
      const isScattered = random.uniform() < 0.3;
      options.groups = columns.map((_, j) =>
        isScattered ? random.integer(-3, columns.length / width) : Math.floor(j / width),
      );
      const path = await lassoPath(toMatrix(columns), y, options);
      expectOptimal(path, columns, y, options, label);
    }
  });

  test("an orthonormal design gives the group soft threshold", async () => {
    const columns = [1, 2, 4, 3, 5].map((mask) =>
      createVector(8, (i) => (-1) ** ((i & mask).toString(2).split("1").length - 1)),
    );
    const effects = [3, -4, 0.3, 0.2, -0.1];
    const y = createVector(8, (i) => effects.reduce((sum, b, j) => sum + b * columns[j][i], 1));
    const path = await lassoPath(toMatrix(columns), y, { groups: [7, 7, 2, 2, 2], lambda: [1] });
    const shrinkage = 1 - Math.SQRT2 / 5;
    expectClose([...path.coefficients(0)], [3 * shrinkage, -4 * shrinkage, 0, 0, 0], 1e-6);
  });

  test("groups of one column are the lasso", async () => {
    const { columns, y, options } = drawProblem(4);
    const plain = await lassoPath(toMatrix(columns), y, options);
    const groups = [...columns.keys()];
    const grouped = await lassoPath(toMatrix(columns), y, { ...options, groups });
    expect(grouped.toJSON()).toEqual(plain.toJSON());
  });

  test("invalid groups are refused", async () => {
    const x = [
      [1, 2],
      [2, 1],
      [4, 4],
    ];
    const y = [1, 2, 4];
    await expectFailure(lassoPath(x, y, { groups: [0] }), "INVALID_DATA", "groups", "2 columns");
    await expectFailure(lassoPath(x, y, { groups: [0, 0.5] }), "INVALID_OPTION", "integers");
  });
});

describe.each(FAMILIES)("groupLevels, %s", async (family) => {
  const data = createFactorData(1, family);
  const options = { y: "y", family, groupLevels: true, cv: true };
  const fit = await select(data, options);
  const { columns, groups } = encodeTerms(data, fit);

  test("the path solves the group lasso, and a variable's levels enter together", () => {
    expect(computePathKktError(fit.path, columns, data.y, { family, groups })).toBeLessThan(1e-6);
    const siteEvents = fit.events.filter(({ term }) => term.startsWith("site="));
    expect(siteEvents).toHaveLength(6);
    expect(new Set(siteEvents.map(({ lambda }) => lambda)).size).toBe(1);
  });

  test("a model between the points is the solution there", async () => {
    const points = [...fit.path.lambda];
    const lambda = points.slice(1).map((below, k) => 0.4 * below + 0.6 * points[k]);
    const path = await lassoPath(toMatrix(columns), data.y, { family, groups, lambda });
    for (const [k, value] of lambda.entries()) {
      const { coefficients } = fit.model({ lambda: value });
      const interpolated = fit.terms.map((term) => coefficients[term] ?? 0);
      expectClose(interpolated, [...path.coefficients(k)], 1e-5, 1, `λ = ${value}`);
    }
  });

  test("bayesFactor takes whole variables", () => {
    expect(fit.model().variables.toSorted()).toEqual(["dose", "shift", "site"]);
    const siteTerms = Object.keys(fit.model().coefficients).filter((term) => /^site/.test(term));
    expect(siteTerms).toEqual([..."bcdef"].map((level) => `site=${level}`));
  });

  test("no model depends on the reference level", async () => {
    const other = await select(data, { ...options, reference: { site: "d", shift: "c" } });
    expect(other.criteria).toEqual(fit.criteria);
    for (const criterion of fit.criteria)
      expectClose(other.model(criterion).predict(data), fit.model(criterion).predict(data), 1e-6);
    expect(other.model().coefficients).not.toHaveProperty("site=d");
  });
});

// Stein's formula: the degrees of freedom are Σ ∂ŷ_i/∂y_i.
test("the criteria count the degrees of freedom of the group lasso", async () => {
  const data = createFactorData(2, "gaussian", 60);
  const fit = await select(data, { y: "y", groupLevels: true, dispersion: 1 });
  const { columns, groups } = encodeTerms(data, fit);
  const k = fit.path.lambda.findIndex((lambda) => lambda < 0.2 * fit.path.lambda[0]);
  const lambda = fit.path.lambda[k];
  const step = 1e-3;
  const predictRow = async (row, change) => {
    const y = data.y.with(row, data.y[row] + change);
    const path = await lassoPath(toMatrix(columns), y, { groups, lambda: [lambda] });
    return path.coefficients(0).reduce((sum, b, j) => sum + b * columns[j][row], path.intercept[0]);
  };
  let divergence = 0;
  for (let row = 0; row < 60; row++)
    divergence += ((await predictRow(row, step)) - (await predictRow(row, -step))) / (2 * step);
  const degreesOfFreedom = (fit.scores.aic[k] - fit.path.deviance[k]) / 2;
  expectClose(degreesOfFreedom, divergence - 1, 1e-3);
  expect(degreesOfFreedom).toBeLessThan(fit.path.size[k] - 2);
});

test("cross-validation scores the group lasso of each fold", async () => {
  const data = createFactorData(3, "gaussian", 120);
  const foldIds = data.y.map((_, i) => i % 3);
  const fit = await select(data, { y: "y", groupLevels: true, cv: { foldIds } });
  const { columns, groups } = encodeTerms(data, fit);
  const expected = new Float64Array(fit.cv.lambda.length);
  for (let fold = 0; fold < 3; fold++) {
    const weights = foldIds.map((id) => id !== fold);
    const path = await lassoPath(toMatrix(columns), data.y, {
      groups,
      weights,
      lambda: fit.cv.lambda,
    });
    for (let k = 0; k < expected.length; k++) {
      const b = path.coefficients(k);
      for (let i = fold; i < 120; i += 3)
        expected[k] +=
          b.reduce((sum, v, j) => sum - v * columns[j][i], data.y[i] - path.intercept[k]) ** 2 /
          120;
    }
  }
  expectClose(fit.cv.mean, expected, 1e-5);
});

test("the credit data satisfy the KKT conditions at every point", async () => {
  const table = await readDataTable("credit");
  const fit = await select(table, { y: "Status", groupLevels: true, l1Ratio: 0.7, cv: false });
  const { columns, y } = createNumericDesign(table, fit);
  const groups = fit.terms.map((term) => fit.variables.indexOf(term.split("=")[0]));
  const check = createKktChecker(columns, y, { family: "binomial", groups, l1Ratio: 0.7 });
  for (const [k, lambda] of fit.path.lambda.entries())
    expect(check(lambda, fit.path.intercept[k], fit.path.coefficients(k))).toBeLessThan(1e-6);
});

test("posterior and bootstrap take whole variables", async () => {
  const data = createFactorData(4, "gaussian");
  const averaged = await posterior(data, { y: "y", groupLevels: true });
  expect(averaged.best.toSorted()).toEqual(["dose", "shift", "site"]);
  const resampled = await bootstrap(data, { y: "y", groupLevels: true, replicates: 10 });
  const draws = resampled.draws.bic;
  expect(draws["color=a"].map((b) => b !== 0)).toEqual(draws["color=h"].map((b) => b !== 0));
  expect(resampled.frequency.bayesFactor.site).toBe(1);
});

test("the criteria of the Laplace prior refuse groups", async () => {
  const data = createFactorData(1, "gaussian");
  const options = { y: "y", groupLevels: true };
  await expectFailure(select(data, { ...options, criterion: "cml" }), "INVALID_OPTION", "groups");
  const fit = await select(data, options);
  await expectFailure(() => fit.model("fbcFlat"), "INVALID_OPTION", "groups");
});
