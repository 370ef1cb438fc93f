// The path at extreme λ, and on extreme data.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bridge, lassoPath, readCSV, select } from "riata";
import { describe, expect, test } from "vitest";
import {
  center,
  computeGram,
  computeStandardDeviation,
  dot,
  solve,
  standardize,
} from "../support/algebra.js";
import { root } from "../support/data.js";
import { expectClose, findDiagnostic } from "../support/expect.js";
import { computePathKktError, createKktChecker } from "../support/kkt.js";
import { drawData, FAMILIES, toMatrix } from "../support/random.js";

const splitData = ({ y, ...columns }) => [Object.values(columns), y];
const getSlopes = (fit, model) =>
  Float64Array.from(fit.terms, (term) => model.coefficients[term] ?? 0);

describe("model({ lambda }) above the first λ", () => {
  const MULTIPLIERS = [1e4, 10, 1.7, 1.001];

  test.each(FAMILIES.flatMap((family) => [0, 1e-5, 0.3, 1].map((l1Ratio) => [family, l1Ratio])))(
    "%s, l1Ratio %f: satisfies the KKT conditions, and equals lassoPath",
    async (family, l1Ratio) => {
      for (const [rowCount, columnCount] of [
        [80, 6],
        [20, 120],
      ]) {
        const data = drawData(1, family, rowCount, columnCount, [0.8, -0.5], { common: 0.6 });
        const [columns, y] = splitData(data);
        const fit = await select(data, { y: "y", family, l1Ratio, cv: false });
        const lambda = MULTIPLIERS.map((multiplier) => multiplier * fit.path.lambda[0]);
        const path = await lassoPath(toMatrix(columns), y, { family, l1Ratio, lambda });
        const computeKktError = createKktChecker(columns, y, { family, l1Ratio });
        for (const [k, value] of lambda.entries()) {
          const model = fit.model({ lambda: value });
          const slopes = getSlopes(fit, model);
          expect(computeKktError(value, model.intercept, slopes)).toBeLessThan(1e-10);
          const expected = path.coefficients(k);
          const magnitude = Math.max(...expected.map(Math.abs), 1e-300);
          expectClose(slopes, expected, 1e-5, magnitude, `λ = ${value}`);
          expectClose(model.intercept, path.intercept[k], 1e-6);
        }
      }
    },
  );

  test("is the closed form of ridge regression, with 3,000 correlated columns", async () => {
    const rowCount = 30;
    const data = drawData(2, "gaussian", rowCount, 3000, [0.1], { common: 0.9 });
    const [columns, y] = splitData(data);
    const fit = await select(data, { y: "y", l1Ratio: 0, cv: false });
    const z = columns.map(standardize);
    const kernel = computeGram(Array.from(y, (_, i) => z.map((column) => column[i])));
    for (const lambda of MULTIPLIERS.map((multiplier) => multiplier * fit.path.lambda[0])) {
      // b = Z' (ZZ' + n λ / σ I)⁻¹ y
      const ridge = (rowCount * lambda) / computeStandardDeviation(y);
      const dual = solve(
        kernel.map((row, i) => row.with(i, row[i] + ridge)),
        center(y),
      );
      const expected = z.map(
        (column, j) => dot(column, dual) / computeStandardDeviation(columns[j]),
      );
      const magnitude = Math.max(...expected.map(Math.abs));
      expectClose(getSlopes(fit, fit.model({ lambda })), expected, 1e-6, magnitude);
    }
  });
});

describe("the grid of cross-validation", () => {
  /** Whether the minimum is interior, or no smaller λ could change the unpenalized fit. */
  const isGridSufficient = ({ cv }) =>
    cv.mean.at(-1) > Math.min(...cv.mean) ||
    cv.mean.at(-2) - cv.mean.at(-1) < 1e-6 * cv.mean.at(-1);

  test("is extended for ridge regression with little noise", async () => {
    const table = await readCSV(readFileSync(join(root, "tests/faults/inputs/ridge.csv"), "utf8"));
    const fit = await select(table, { y: "y", l1Ratio: 0 });
    expectClose(fit.model("cvMin").coefficients, { a: 3, b: 2 }, 0.005);
    expect(isGridSufficient(fit)).toBe(true);
    expect(findDiagnostic(fit, "NOT_CONVERGED")).toBeUndefined();
  });

  test.each([
    ["gaussian", 60, 200, 1, 0.003],
    ["gaussian", 60, 200, 0.5, 0.003],
    ["poisson", 400, 3, 0],
    ["binomial", 600, 3, 0],
  ])(
    "is extended for %s, %i × %i, l1Ratio %f, in any number of workers",
    async (family, rowCount, columnCount, l1Ratio, noise) => {
      const data = drawData(4, family, rowCount, columnCount, [2, -1.5, 1]);
      if (noise) data.y = data.x1.map((x, i) => 2 * x - data.x2[i] + noise * data.y[i]);
      const options = { y: "y", family, l1Ratio, cv: { folds: 4, repeats: 2 } };
      const fit = await select(data, { ...options, workers: 1 });
      const { lambda } = fit.cv;
      expect(lambda.length).toBeGreaterThan(100);
      expect(isGridSufficient(fit)).toBe(true);
      expectClose(lambda.at(-1) / lambda.at(-2), lambda[1] / lambda[0], 1e-9);
      expect([...fit.path.lambda]).toEqual(expect.arrayContaining([...lambda]));
      const [columns, y] = splitData(data);
      expect(computePathKktError(fit.path, columns, y, { family, l1Ratio })).toBeLessThan(1e-6);
      expect((await select(data, { ...options, workers: 2 })).cv).toEqual(fit.cv);
    },
  );

  test("has the held-out losses of separate fits in its extension", async () => {
    const data = drawData(5, "gaussian", 60, 2, [30, 20]);
    const [columns, y] = splitData(data);
    const foldIds = Array.from(y, (_, i) => i % 3);
    const { cv } = await select(data, { y: "y", l1Ratio: 0, cv: { foldIds } });
    const k = cv.lambda.length - 1;
    expect(k).toBeGreaterThan(99);
    let squaredError = 0;
    for (const fold of [0, 1, 2]) {
      const getTraining = (values) => values.filter((_, i) => foldIds[i] !== fold);
      const path = await lassoPath(toMatrix(columns.map(getTraining)), getTraining(y), {
        l1Ratio: 0,
        lambda: [cv.lambda[k]],
      });
      const [b1, b2] = path.coefficients(0);
      for (let i = fold; i < y.length; i += 3)
        squaredError += (y[i] - path.intercept[0] - b1 * columns[0][i] - b2 * columns[1][i]) ** 2;
    }
    expectClose(cv.mean[k], squaredError / y.length, 1e-6);
  });

  test("starts at an error rate of ½ for balanced classes", async () => {
    const y = Array.from({ length: 120 }, (_, i) => i % 2);
    const x = y.map((value, i) => value + (i % 12 < 2 ? 1 - 2 * value : 0));
    const foldIds = y.map((_, i) => Math.floor(i / 24));
    for (const link of ["logit", "probit"]) {
      const fit = await select({ x, y }, { y: "y", link, cv: { foldIds, measure: "class" } });
      expectClose([fit.cv.mean[0], fit.cv.mean[50]], [1 / 2, 1 / 6], 1e-12);
      expect(fit.model("cvMin").variables).toEqual(["x"]);
    }
  });

  test("ends at a finite λ if there is no noise", async () => {
    const data = drawData(6, "gaussian", 50, 3, []);
    data.y = data.x1.map((x, i) => 3 * x + 2 * data.x2[i]);
    for (const l1Ratio of [0, 1]) {
      const fit = await select(data, { y: "y", l1Ratio, cv: true });
      const { x1, x2 } = fit.model("cvMin").coefficients;
      expectClose([x1, x2], [3, 2], 1e-4);
    }
  });
});

/** The Newton step from a lasso model to the exact solution, relative to its largest coefficient. */
function computeNewtonCorrection(model, data) {
  const names = Object.keys(model.coefficients);
  const slopes = names.map(
    (name) => model.coefficients[name] * computeStandardDeviation(data[name]),
  );
  const z = [data.y.map(() => 1), ...names.map((name) => standardize(data[name]))];
  const means = model.predict(data);
  const roots = means.map((mean) =>
    Math.sqrt(model.family === "poisson" ? mean : mean * (1 - mean)),
  );
  const residuals = data.y.map((y, i) => y - means[i]);
  const step = solve(
    computeGram(z.map((column) => column.map((value, i) => value * roots[i]))),
    z.map(
      (column, j) =>
        dot(column, residuals) - data.y.length * model.lambda * Math.sign(slopes[j - 1] ?? 0),
    ),
  );
  return Math.max(...step.map(Math.abs)) / Math.max(...slopes.map(Math.abs));
}

test.each(["binomial", "poisson"])(
  "%s: one cell of −9999 adds few points to the path, which stays accurate",
  async (family) => {
    const data = drawData(7, family, 5000, 20, [0.5, -0.4, 0.3]);
    const options = { y: "y", family, missingValues: [] };
    const cleanPointCount = (await select(data, options)).path.lambda.length;
    for (const [name, isEvent] of [
      ["x1", false],
      ["x1", true],
      ["x9", false],
    ]) {
      const row = data.y.findIndex((value) => value > 0 === isEvent);
      const changed = { ...data, [name]: data[name].with(row, -9999) };
      const fit = await select(changed, options);
      expect(fit.path.lambda.length, name).toBeLessThan(cleanPointCount + 200);
      expect(findDiagnostic(fit, "SEPARATION")).toBeUndefined();

      // A sample of the shortest steps, where the path bends most.
      const points = [...fit.path.lambda];
      const midpoints = points
        .slice(1)
        .map((below, k) => ({ ratio: below / points[k], lambda: (below + points[k]) / 2 }))
        .sort((a, b) => b.ratio - a.ratio)
        .filter((_, rank) => rank < 30 && rank % 6 === 0);
      for (const { lambda } of midpoints)
        expect(computeNewtonCorrection(fit.model({ lambda }), changed), name).toBeLessThan(1e-5);
    }
  },
);

describe("separation at a given λ", () => {
  const data = drawData(8, "binomial", 60, 4, [1]);
  const [columns, y] = splitData(data);
  const separated = columns[0].map((x) => x > 0);
  const isSeparated = async (matrixColumns, response, options) =>
    findDiagnostic(
      await lassoPath(toMatrix(matrixColumns), response, { family: "binomial", ...options }),
      "SEPARATION",
    ) !== undefined;

  test.each([[[0]], [[1e-9]], [[1e-5, 0]]])("is reported for lambda %j", async (lambda) => {
    expect(await isSeparated(columns, separated, { lambda })).toBe(true);
    expect(await isSeparated(columns, y, { lambda })).toBe(false);
  });

  test("is reported if only a few rows are separated", async () => {
    const indicator = y.map((value, i) => value === 0 && i < 12);
    for (const family of ["binomial", "poisson"])
      expect(await isSeparated([...columns, indicator], y, { family, lambda: [0] })).toBe(true);
  });

  test("is reported at λ = 0 with more columns than rows", async () => {
    const [wideColumns, wideY] = splitData(drawData(9, "binomial", 20, 50, [1]));
    expect(await isSeparated(wideColumns, wideY, { lambda: [0] })).toBe(true);
    expect(await isSeparated(wideColumns, wideY, {})).toBe(false);
    const fit = await bridge({ ...data, y: separated }, { y: "y", exponent: 1.5, lambda: [0] });
    expect(findDiagnostic(fit, "SEPARATION")).toBeDefined();
  });
});
