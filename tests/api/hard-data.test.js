// Data that break other tools.
import { bootstrap, lassoPath, posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { CALLS, generateArray, replaceCells, takeRows } from "../design/calls.js";
import { expectClose, findDiagnostic } from "../support/expect.js";
import { createVector, drawData, FAMILIES, makeRandom, toMatrix } from "../support/random.js";

const Y = { y: "y" };
const base = drawData(1, "gaussian", 80, 4, [1, 0, -1]);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const expectFinite = (numbers) =>
  expect(Object.values(numbers).filter((value) => !Number.isFinite(value))).toEqual([]);

/** What the lasso's default and the posterior's median model hold. */
async function selectVariables(data, options) {
  const fit = await select(data, { ...Y, ...options });
  return [fit.model().variables, (await posterior(data, { ...Y, ...options })).median];
}

describe.each(Object.entries(CALLS))("%s", (_, { run, getCoefficients }) => {
  test.each([
    ["a constant", () => 5],
    ["a constant up to rounding", (i) => (base.y[i] > 0 ? 0.3 : 0.1 + 0.2)],
    ["constant text", () => "a"],
    ["an empty column", () => null],
  ])("leaves out %s", async (_, create) => {
    const fit = await run({ ...base, constant: generateArray(80, create) }, Y);
    expect(findDiagnostic(fit, "CONSTANT_COLUMN").columns).toEqual(["constant"]);
    expectClose(getCoefficients(fit), getCoefficients(await run(base, Y)), 1e-9);
  });

  test("names duplicates, and gives the same result on every run", async () => {
    const data = {
      ...base,
      duplicate: base.x1,
      both: base.x2.map((value, i) => value + base.x3[i]),
    };
    const fit = await run(data, Y);
    expect(findDiagnostic(fit, "DUPLICATE_COLUMNS").columns).toEqual(["x1", "duplicate"]);
    expectFinite(getCoefficients(fit));
    expect(getCoefficients(await run(data, Y))).toEqual(getCoefficients(fit));
  });

  test.each(FAMILIES)("fits one predictor, %s", async (family) => {
    const fit = await run(drawData(2, family, 100, 1, [1]), { ...Y, family });
    expect(getCoefficients(fit).x1).toBeGreaterThan(0.5);
  });

  test("fits three rows", async () => {
    expectFinite(getCoefficients(await run({ a: [1, 4, 2], y: [1.5, 3, 2.7] }, Y)));
  });

  const classes = base.x1.map((value) => value > 0);
  test.each([
    ["perfect separation", "SEPARATION", { y: classes }, "x1"],
    [
      "quasi-separation",
      "SEPARATION",
      { y: base.y.map((value) => value > 0), flag: base.y.map((value) => value > 1) },
      "flag",
    ],
    [
      "a copy of two classes",
      "SEPARATION",
      { y: base.y.map((value) => value > 0), copy: base.y.map((value) => value > 0) },
      "copy",
    ],
    ["a copy of y", "EXACT_FIT", { copy: base.y }, "copy"],
  ])("stays finite under %s, and names the column", async (_, code, columns, name) => {
    const fit = await run({ ...base, ...columns }, Y);
    expectFinite(getCoefficients(fit));
    expect(findDiagnostic(fit, code)?.columns).toContain(name);
  });

  test("takes zero weights as deleted rows", async () => {
    const weights = createVector(80, (i) => i % 4);
    const data = {
      ...base,
      weights,
      g: generateArray(80, (i) => (i % 4 ? "ab"[i % 3 ? 0 : 1] : `only ${i}`)),
    };
    const kept = takeRows(
      data,
      generateArray(80).filter((i) => weights[i]),
    );
    const options = { ...Y, weights: "weights" };
    expectClose(
      getCoefficients(await run(data, options)),
      getCoefficients(await run(kept, options)),
      1e-9,
    );
  });

  test("drops rows of no exposure and no count", async () => {
    const data = drawData(3, "poisson", 80, 3, [0.5]);
    const exposure = data.y.map((count, i) => (count === 0 && i < 20 ? 0 : 1));
    const fit = await run(data, { ...Y, exposure });
    const dropped = generateArray(80, (i) => i + 1).filter((row) => exposure[row - 1] === 0);
    expect([fit.family, findDiagnostic(fit, "ZERO_EXPOSURE").rows]).toEqual(["poisson", dropped]);
  });
});

test("lassoPath leaves out a constant, and names duplicates by number", async () => {
  const constant = base.y.map((value) => (value > 0 ? 0.3 : 0.1 + 0.2));
  const path = await lassoPath(toMatrix([base.x1, constant, base.x1]), base.y);
  expect(path.coefficients(path.lambda.length - 1)[1]).toBe(0);
  expect(findDiagnostic(path, "CONSTANT_COLUMN").columns).toEqual(["2"]);
  expect(findDiagnostic(path, "DUPLICATE_COLUMNS").columns).toEqual(["1", "3"]);
});

test.each(FAMILIES)("duplicates share posterior probability equally, %s", async (family) => {
  const data = drawData(4, family, 100, 3, [1]);
  const { inclusion } = await posterior({ ...data, duplicate: data.x1 }, { ...Y, family });
  expectClose(inclusion.duplicate, inclusion.x1, 1e-9);
  expect(inclusion.x1).toBeGreaterThan(0.49);
});

test("columns that tie to enter get equal coefficients", async () => {
  const a = createVector(40, (i) => i % 2);
  const b = createVector(40, (i) => (i >> 1) % 2);
  const y = createVector(40, (i) => a[i] + b[i] + 0.1 * (i >> 2));
  const { coefficients } = (await select({ a, b, y }, Y)).model("bic");
  expectClose(coefficients.a, coefficients.b, 1e-9);
});

describe.each(["gaussian", "binomial"])("the default %s model", (family) => {
  test("is small when p ≫ n", async () => {
    const fit = await select(drawData(5, family, 40, 1000, [3]), Y);
    expect(fit.model().variables).toContain("x1");
    expect(fit.model().variables.length).toBeLessThanOrEqual(3);
  });

  test.each([
    [30, 500],
    [200, 20],
  ])("is nearly empty on %i × %i of noise", async (rows, columns) => {
    for (let seed = 0; seed < 5; seed++) {
      const fit = await select(drawData(seed, family, rows, columns, []), Y);
      expect(fit.model().variables.length).toBeLessThanOrEqual(2);
    }
  });
});

test.each([2, 3])("a class of %i rows is in every fold's fit and every resample", async (size) => {
  const data = { ...base, y: createVector(80, (i) => i % 20 === 5 && i < 20 * size) };
  const fit = await select(data, { ...Y, cv: true });
  expectFinite(fit.cv.mean);
  const resampled = await bootstrap(data, { ...Y, replicates: 60 });
  expect(resampled.replicates).toBe(60);
  expect(
    findDiagnostic(fit, "FAILED_FITS") ?? findDiagnostic(resampled, "FAILED_FITS"),
  ).toBeUndefined();
});

test.each([
  ["in the millions", (x) => 3e6 * Math.exp(0.5 * x)],
  ["mostly zero", (x) => 0.08 * Math.exp(x)],
  ["overdispersed", (x, random) => -20 * Math.exp(0.7 * x) * Math.log(random.uniform())],
])("counts %s converge, and noise stays out", async (_, mean) => {
  const random = makeRandom(6);
  const data = drawData(7, "gaussian", 600, 8, [], {});
  data.y = data.x1.map((x) => random.poisson(mean(x, random)));
  const options = { family: "poisson" };
  expect(await selectVariables(data, options)).toEqual([["x1"], ["x1"]]);
  expect(findDiagnostic(await select(data, { ...Y, ...options }), "NOT_CONVERGED")).toBeUndefined();
});

test.each(FAMILIES)("survey weights in the thousands leave noise out, %s", async (family) => {
  const data = drawData(8, family, 500, 8, [1], {});
  const { uniform } = makeRandom(9);
  const weights = createVector(500, () => 500 + 5000 * uniform() ** 3);
  expect(await selectVariables(data, { family, weights })).toEqual([["x1"], ["x1"]]);
});

test.each([
  ["100,000 rows with a strong signal", () => drawData(10, "gaussian", 1e5, 5, [50, 20])],
  ["100,000 rows of two classes", () => drawData(10, "binomial", 1e5, 2, [3])],
  ["a perfect fit", () => ({ ...base, y: base.x1.map((value, i) => 2 * value - base.x2[i]) })],
])("%s: Bayes factors are finite, and probabilities sum to 1", async (_, create) => {
  const post = await posterior(create(), Y);
  expectFinite(post.models.map(({ logBayesFactor }) => logBayesFactor));
  expectClose(sum(post.dimension), 1, 1e-9);
  expectClose(post.inclusion.x1, 1, 1e-9);
});

test("a sampler that is stopped early reports NOT_CONVERGED", async () => {
  const data = drawData(11, "gaussian", 60, 40, [1, 1, 1], { chain: 0.9 });
  const post = await posterior(data, { ...Y, method: "gibbs", sweeps: 10 });
  expect(post.converged).toBe(false);
  expect(post.summary()).toContain(findDiagnostic(post, "NOT_CONVERGED").message);
});

test("a non-numeric word in y drops its row, and is reported", async () => {
  const fit = await select({ ...base, y: replaceCells(base.y, "lost", (row) => row === 3) }, Y);
  expect([fit.rowCount, findDiagnostic(fit, "STRAY_TEXT").rows]).toEqual([79, [4]]);
});
