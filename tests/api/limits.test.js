import { bootstrap, bridge, lassoPath, posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { readGolden } from "../support/data.js";
import { expectClose, expectFailure, expectOptimal } from "../support/expect.js";
import { computePathKktError, createKktChecker } from "../support/kkt.js";
import { drawProblem } from "../support/problems.js";
import { createVector, drawData, FAMILIES, makeRandom, toMatrix } from "../support/random.js";
import { toSparse } from "../support/sparse.js";

const SEEDS = Array.from({ length: Number(process.env.RIATA_SEEDS ?? 120) }, (_, seed) => seed);

test("the KKT conditions hold on random problems with limits, and with groups too", async () => {
  for (const seed of SEEDS) {
    const { label, columns, y, options } = drawProblem(seed);
    const random = makeRandom(seed);
    options.lowerLimits = columns.map(() => random.pick([0, 0, -0.1, -Infinity]));
    options.upperLimits = columns.map(() => random.pick([0, 1e-3, 0.3, Infinity, Infinity]));
    if (seed % 2 === 1) options.groups = columns.map((_, j) => j >> 2);
    expectOptimal(await lassoPath(toMatrix(columns), y, options), columns, y, options, label);
  }
});

describe.each(FAMILIES)("glmnet's solutions, %s", (family) => {
  // The same formulas are in tests/golden/limits.R.
  const columns = Array.from({ length: 30 }, (_, j) =>
    createVector(120, (i) => ((i * i + 3 * i * j + j ** 3) % 11 < 2 ? 1 + ((i + 2 * j) % 3) : 0)),
  );
  const y = createVector(120, (i) => {
    const eta = [0.8, -0.7, 0.5, -0.4].reduce(
      (sum, b, j) => sum + b * columns[j][i],
      Math.sin(1.7 * i),
    );
    if (family === "poisson") return Math.floor(Math.exp(eta / 2));
    return family === "binomial" ? eta + Math.cos(2.3 * i) > 0 : eta;
  });
  test.each([
    ["sparse", {}],
    ["nonNegative", { lowerLimits: 0 }],
    ["box", { lowerLimits: -0.1, upperLimits: createVector(30, (j) => (j % 2 ? Infinity : 0.2)) }],
  ])("%s", async (name, limits) => {
    const options = { family, l1Ratio: 0.9, lambda: [0.1, 0.03, 0.01], ...limits };
    const path = await lassoPath(toSparse(columns), y, options);
    const actual = [0, 1, 2].flatMap((k) => [path.intercept[k], ...path.coefficients(k)]);
    expectClose(actual, readGolden("limits")[family][name], 1e-6);
  });
});

describe.each(FAMILIES)("select, %s", async (family) => {
  const data = drawData(1, family, 800, 8, [0.6, -0.5, 0.7, 0, 0, 0.5]);
  const limits = { lowerLimits: 0, upperLimits: { x1: 0.25 } };
  const fit = await select(data, { y: "y", family, cv: true, ...limits });
  const columns = fit.terms.map((term) => data[term]);
  const upperLimits = fit.terms.map((term) => (term === "x1" ? 0.25 : Infinity));
  const checkOptions = { family, lowerLimits: 0, upperLimits };
  const expectWithinLimits = ({ coefficients }) => {
    expect(Math.min(0, ...Object.values(coefficients))).toBe(0);
    expect(coefficients.x1 ?? 0).toBeLessThanOrEqual(0.25);
  };

  test("the path and the models between its points are the limited solutions", () => {
    expect(computePathKktError(fit.path, columns, data.y, checkOptions)).toBeLessThan(1e-6);
    const check = createKktChecker(columns, data.y, checkOptions);
    for (const lambda of fit.path.lambda.subarray(0, 90).map((value) => 0.97 * value)) {
      const model = fit.model({ lambda });
      const slopes = fit.terms.map((term) => model.coefficients[term] ?? 0);
      expect(lambda * check(lambda, model.intercept, slopes)).toBeLessThan(1e-5);
    }
  });

  test("every criterion's model obeys the limits", () => {
    expect(fit.criteria).toEqual(expect.arrayContaining(["bayesFactor", "bic", "cvMin"]));
    for (const criterion of fit.criteria) expectWithinLimits(fit.model(criterion));
    expect(fit.model().coefficients.x1).toBe(0.25);
    expect(fit.model().variables).toEqual(["x1", "x3", "x6"]);
  });

  test("the default model is the limited refit, up to its shrinkage", async () => {
    const { variables, coefficients } = fit.model();
    const refit = await lassoPath(toMatrix(variables.map((name) => data[name])), data.y, {
      ...{ family, lambda: [0], lowerLimits: 0, upperLimits: [0.25, Infinity, Infinity] },
    });
    expectClose(Object.values(coefficients), [...refit.coefficients(0)], 0.02);
  });

  test("a coefficient at a limit has no degree of freedom", () => {
    const k = fit.path.lambda.length - 1;
    const freeCount = fit.path.coefficients(k).filter((b) => b > 0 && b !== 0.25).length;
    expectClose((fit.scores.aic[k] - fit.path.deviance[k] / fit.dispersion) / 2, freeCount, 1e-9);
  });

  test("limits that never bind leave the default model as it is", async () => {
    const options = { y: "y", family, nonlinear: false };
    const limited = await select(data, { ...options, lowerLimits: -50, upperLimits: 50 });
    const expected = (await select(data, options)).model();
    expectClose(limited.model().coefficients, expected.coefficients, 1e-6);
  });

  test("forced variables, ridge regression and resamples obey them", async () => {
    const forced = await select(data, { y: "y", family, force: ["x1", "x2"], ...limits });
    for (const criterion of forced.criteria) expectWithinLimits(forced.model(criterion));
    expect(forced.model().variables.slice(0, 3)).toEqual(["x1", "x3", "x6"]);
    const ridge = await select(data, { y: "y", family, l1Ratio: 0, cv: false, ...limits });
    for (const lambda of [1e6, 10, 0.1]) expectWithinLimits(ridge.model({ lambda }));
    const { draws } = await bootstrap(data, { y: "y", family, replicates: 5, ...limits });
    for (const byTerm of Object.values(draws)) {
      expect(Math.max(...byTerm.x1)).toBeLessThanOrEqual(0.25);
      expect(Math.min(...Object.values(byTerm).flatMap((values) => [...values]))).toBe(0);
    }
  });
});

test("a proxy enters where a limit keeps the true variable from fitting", async () => {
  const data = drawData(2, "gaussian", 400, 12, [2], { chain: 0.8 });
  expect((await select(data, { y: "y" })).model().variables).toEqual(["x1"]);
  const fit = await select(data, { y: "y", upperLimits: { x1: 0.5 } });
  expect(fit.model().variables).toEqual(["x1", "x2"]);
});

test("a limited variable gets no curve or product, and its levels are not shifted", async () => {
  const { x1, x2, y: noise } = drawData(3, "gaussian", 300, 2, []);
  const site = Array.from(x1, (_, i) => "abc"[i % 3]);
  const y = noise.map((e, i) => e + x1[i] + x1[i] ** 2 + x1[i] * x2[i] + x2[i] - 2 * (i % 3));
  const [data, options] = [
    { x1, x2, site, y },
    { y: "y", interactions: true },
  ];
  const listTerms = (fit) => Object.keys(fit.model().coefficients);
  expect(listTerms(await select(data, options))).toContain("curve(x1)");
  const fit = await select(data, { ...options, lowerLimits: { x1: 0, site: 0 } });
  expect(listTerms(fit).filter((term) => /x1|site/.test(term))).toEqual(["x1", "site=a", "site=b"]);
  expect(fit.model().coefficients["site=b"]).toBeGreaterThan(0);
});

test("what cannot obey limits refuses them", async () => {
  const data = drawData(1, "gaussian", 50, 3, [1]);
  const options = { y: "y", lowerLimits: 0 };
  await expectFailure(posterior(data, options), "INVALID_OPTION", "lowerLimits", "unbounded");
  await expectFailure(bridge(data, { ...options, exponent: 2 }), "INVALID_OPTION", "unconstrained");
  await expectFailure(select(data, { ...options, criterion: "cml" }), "INVALID_OPTION", "limits");
  await expectFailure(select(data, { y: "y", lowerLimits: 1 }), "INVALID_OPTION", "at most 0");
  await expectFailure(select(data, { y: "y", upperLimits: -1 }), "INVALID_OPTION", "at least 0");
  await expectFailure(select(data, { y: "y", upperLimits: { z: 1 } }), "UNKNOWN_COLUMN", '"z"');
  const x = toMatrix([data.x1, data.x2]);
  await expectFailure(lassoPath(x, data.y, { lowerLimits: [0] }), "INVALID_DATA", "2 columns");
});
