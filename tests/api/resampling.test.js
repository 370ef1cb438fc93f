import { bootstrap, lassoPath, select, simulate, simulateData } from "riata";
import { describe, expect, test } from "vitest";
import { computeStandardDeviation, mean } from "../support/algebra.js";
import { createNumericDesign, RESPONSES, readDataTable, readGolden } from "../support/data.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { computePathKktError } from "../support/kkt.js";
import { drawData, toMatrix } from "../support/random.js";

const heart = await readDataTable("heart");

describe("cross-validation", () => {
  test.each([
    ["prostate", "prostate", {}],
    ["heart", "heart", {}],
    ["biochemists", "biochemists", {}],
    ["class", "heart", { measure: "class" }],
    ["auc", "heart", { measure: "auc" }],
    ["net", "prostate", { l1Ratio: 0.4 }],
  ])("agrees with cv.glmnet: %s", async (key, name, { measure, l1Ratio }) => {
    const table = await readDataTable(name);
    const foldIds = Array.from({ length: table.rowCount }, (_, i) => (i + 1) % 5);
    const fit = await select(table, { ...RESPONSES[name], l1Ratio, cv: { foldIds, measure } });
    const { chosen, ...curve } = readGolden("peers").cv[key];
    for (const field of Object.keys(curve))
      expectClose(fit.cv[field], curve[field], 1e-5, 1, field);
    expectClose([fit.model("cvMin").lambda, fit.model("cv1se").lambda], chosen, 1e-8, 0);
  });

  test("the path covers the grid, beyond the criteria's end too", async () => {
    const golub = await readDataTable("golub");
    const fit = await select(golub, { y: "leukemia", cv: { repeats: 2, folds: 4 } });
    expect(fit.path.lambda.filter((_, k) => Number.isFinite(fit.scores.cvMin[k]))).toEqual(
      fit.cv.lambda,
    );
    expect(fit.cv.repeats).toHaveLength(2);
    const { columns, y } = createNumericDesign(golub, fit);
    expect(computePathKktError(fit.path, columns, y, { family: "binomial" })).toBeLessThan(1e-6);
  });

  test.each([1, 100, 1e9])(
    "a fold is a fit without its rows, with one cell %d times too large",
    async (size) => {
      const data = drawData(3, "gaussian", 90, 6, [1, -1, 0.5]);
      data.x2[4] *= size;
      const { y, ...columns } = data;
      const foldIds = Array.from(y, (_, i) => i % 3);
      const { cv } = await select(data, { y: "y", cv: { foldIds } });
      const squares = new Float64Array(cv.lambda.length);
      for (const fold of [0, 1, 2]) {
        const kept = (values) => values.filter((_, i) => foldIds[i] !== fold);
        const x = Object.values(columns);
        const path = await lassoPath(toMatrix(x.map(kept)), kept(y), { lambda: cv.lambda });
        for (const k of squares.keys()) {
          const slopes = path.coefficients(k);
          const error = (i) =>
            slopes.reduce((left, b, j) => left - b * x[j][i], y[i] - path.intercept[k]);
          for (let i = fold; i < y.length; i += 3) squares[k] += error(i) ** 2 / y.length;
        }
      }
      expectClose(cv.mean, squares, 1e-6, 0);
    },
  );

  test.each([
    ["binomial", 300, 60, {}],
    ["binomial", 90, 200, { link: "probit" }],
    ["poisson", 100, 300, {}],
  ])(
    "asking for fewer criteria leaves the %s path of %d × %d as it is",
    async (family, rows, count, link) => {
      const data = drawData(5, family, rows, count, [0.8, -0.6, 0.4]);
      const options = { y: "y", family, cv: { folds: 3 }, ...link };
      const all = await select(data, options);
      const few = await select(data, { ...options, criteria: ["bic", "cvMin"] });
      const { y, ...columns } = data;
      expect(
        computePathKktError(few.path, Object.values(columns), y, { family, ...link }),
      ).toBeLessThan(1e-6);
      expect(few.events.map(({ term }) => term)).toEqual(all.events.map(({ term }) => term));
      expectClose(few.dispersion, all.dispersion, 1e-9);
      expectClose(few.model().lambda, all.model("bic").lambda, 1e-8, 0);

      const lambda = few.path.lambda.slice(1).map((below, k) => (below + few.path.lambda[k]) / 2);
      const solved = await lassoPath(toMatrix(Object.values(columns)), y, {
        family,
        lambda,
        ...link,
      });
      for (const [k, at] of lambda.entries()) {
        const { coefficients } = few.model({ lambda: at });
        const slopes = solved.coefficients(k);
        const size = Math.max(at, ...slopes.map(Math.abs));
        expectClose(
          few.terms.map((term) => coefficients[term] ?? 0),
          slopes,
          1e-5,
          size,
        );
      }
    },
  );

  test("the other criteria's scores stay as they are", async () => {
    for (let seed = 1; seed <= 30; seed++) {
      const family = seed % 2 ? "binomial" : "poisson";
      const data = drawData(seed, family, 200, 30, [0.8, -0.6, 0.4]);
      const scores = async (cv) =>
        (await select(data, { y: "y", family, cv })).scores.cml.filter(Number.isFinite);
      expectClose(await scores({ folds: 3 }), await scores(undefined), 1e-9);
    }
  });

  test.each([
    [{ folds: 1 }, "cv.folds"],
    [{ folds: 500 }, "462"],
    [{ foldIds: [1, 2] }, "462 rows"],
    [{ foldIds: new Array(462).fill(1) }, "2 folds"],
  ])("refuses %j", (cv, words) =>
    expectFailure(select(heart, { y: "chd", cv }), "INVALID_OPTION", words),
  );
});

test("any number of workers gives the same result, and the seed changes it", async () => {
  const data = drawData(1, "binomial", 1500, 30, [1, -1]);
  const calls = [
    (options) => select(data, { y: "y", cv: { repeats: 2 }, ...options }),
    (options) => bootstrap(heart, { y: "chd", replicates: 80, ...options }),
    (options) => simulate({ design: "logistic I", replicates: 150, ...options }),
  ];
  for (const call of calls) {
    const [one, three, other] = await Promise.all(
      [{ workers: 1 }, { workers: 3 }, { seed: 7 }].map(async (options) =>
        JSON.stringify(await call(options)),
      ),
    );
    expect(three === one).toBe(true);
    expect(other === one).toBe(false);
  }
});

describe("bootstrap", () => {
  test.each(["gaussian", "binomial", "poisson"])(
    "%s: a resample without an outlier sees its column",
    async (family) => {
      const data = drawData(2, family, 300, 4, [1]);
      data.x1[7] = 999999999;
      const boot = await bootstrap(data, { y: "y", family, criteria: ["bic"], replicates: 100 });
      const { x1 } = boot.draws.bic;
      expect(boot.replicates).toBe(100);
      // A row is missing from about 37% of resamples.
      expect(x1.filter((slope) => slope > 0.5).length).toBeGreaterThan(25);
    },
  );

  test("reproduces the published counts for the heart data", async () => {
    const boot = await bootstrap(heart, {
      y: "chd",
      dispersion: 2,
      criteria: ["aic", "bic"],
      replicates: 1000,
    });
    const published = {
      aic: [661, 991, 987, 316, 999, 969, 530, 411, 1000],
      bic: [284, 922, 868, 96, 940, 663, 85, 63, 999],
    };
    for (const [criterion, counts] of Object.entries(published)) {
      for (const [j, frequency] of Object.values(boot.frequency[criterion]).entries()) {
        const pooled = (frequency + counts[j] / 1000) / 2;
        expect(Math.abs(frequency - counts[j] / 1000)).toBeLessThanOrEqual(
          3.5 * Math.sqrt((2 * pooled * (1 - pooled)) / 1000),
        );
      }
    }
    expectClose(mean(boot.draws.aic.age), 0.0434, 0.002);
    expectClose(computeStandardDeviation(boot.draws.aic.age), 0.0106, 0.002);
    expectClose(mean([...boot.sizes.bic]), 9 * mean(Object.values(boot.frequency.bic)), 1e-12);
    expect(boot.models.bic[0].variables).toContain("age");
  });

  test("counts the replicates that fail", async () => {
    const boot = await bootstrap(
      { x: [3, 1, 4, 1, 5, 9], y: [0, 0, 0, 0, 0, 4] },
      { y: "y", family: "poisson", replicates: 50 },
    );
    expect(boot.replicates).toBeLessThan(50);
    expect(findDiagnostic(boot, "FAILED_FITS").message).toContain(
      `${50 - boot.replicates} of the 50 resamples`,
    );
  });

  test("refuses no replicates", () =>
    expectFailure(bootstrap(heart, { y: "chd", replicates: 0 }), "INVALID_OPTION", "replicates"));
});

describe("simulate", () => {
  test.each([
    ["linear IV", 4.03],
    ["linear VII", 27.18],
    ["poisson I", 5.5],
    ["logistic I", 4.42],
  ])("%s has the size under BIC that an independent program measured", async (design, size) => {
    const { results } = await simulate({ design, replicates: 300, criteria: ["bic"] });
    expect(Math.abs(results.bic.size - size)).toBeLessThan(4.5 * results.bic.standardError.size);
    expect(results.oracle.correct).toBe(1);
    expect(results.bic.sizes.reduce((a, b) => a + b)).toBe(300);
  });

  test("the oracle's model error is σ²k/(n − k − 2)", async () => {
    const { oracle } = (
      await simulate({
        design: { rows: 30, coefficients: [1, 0, 2], sigma: 2, correlation: 0.7 },
        replicates: 3000,
        criteria: ["aic"],
      })
    ).results;
    expect(Math.abs(oracle.error - 8 / 26)).toBeLessThan(4 * oracle.standardError.error);
  });

  test("simulateData gives columns with the design's distribution, and the truth", async () => {
    const { data, truth } = await simulateData({
      design: { rows: 20000, coefficients: [2, 0], correlation: 0.5, intercept: 1 },
    });
    expect(truth.variables).toEqual(["x1"]);
    expectClose(mean(data.x1.map((value, i) => value * data.x2[i])), 0.5, 0.03);
    expectClose([mean(data.y), computeStandardDeviation(data.y)], [1, Math.sqrt(5)], 0.05);
  });

  test("refuses an unknown design", () =>
    expectFailure(simulate({ design: "linear 9" }), "INVALID_OPTION", "linear VII"));
});
