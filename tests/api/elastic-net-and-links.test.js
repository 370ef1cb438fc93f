import { bootstrap, lassoPath, loadModel, select } from "riata";
import { describe, expect, test } from "vitest";
import { computeGram, computeStandardDeviation, solve, standardize } from "../support/algebra.js";
import { createNumericDesign, RESPONSES, readDataTable, readGolden } from "../support/data.js";
import { expectClose, expectFailure } from "../support/expect.js";
import { computePathKktError, normalCdf } from "../support/kkt.js";
import { drawData, FAMILIES, toMatrix } from "../support/random.js";

const heart = await readDataTable("heart");
const listCoefficients = (model) => [model.intercept, ...Object.values(model.coefficients)];

describe("the elastic net", () => {
  test.each(Object.entries(readGolden("peers").net))(
    "gives glmnet's coefficients on %s",
    async (name, expected) => {
      const fit = await select(await readDataTable(name), { ...RESPONSES[name], l1Ratio: 0.4 });
      expect(fit.criterion).toBe("cvMin");
      expectClose(listCoefficients(fit.model({ lambda: 0.05 })), expected.filter(Boolean), 1e-5);
    },
  );

  test.each(FAMILIES)(
    "%s: is optimal with more terms than rows, and treats duplicates alike",
    async (family) => {
      const { y, ...named } = drawData(3, family, 25, 400, [1, 0.5]);
      const columns = [named.x1, ...Object.values(named)];
      for (const l1Ratio of [0, 0.03]) {
        const path = await lassoPath(toMatrix(columns), y, { family, l1Ratio });
        expect(path.size[99]).toBeGreaterThan(75);
        expect(computePathKktError(path, columns, y, { family, l1Ratio })).toBeLessThan(1e-6);
        expectClose(path.coefficients(99)[0], path.coefficients(99)[1], 1e-4, 0);
      }
    },
  );

  test.each([
    [40, 6, 0.5],
    [12, 60, 0],
  ])("AIC counts the trace of the hat matrix at %i × %i", async (rows, count, l1Ratio) => {
    const data = drawData(5, "gaussian", rows, count, [1, 1]);
    const { path, scores, terms } = await select(data, {
      y: "y",
      l1Ratio,
      dispersion: 1,
      cv: false,
    });
    const k = scores.aic.findLastIndex(
      (score, at) => Number.isFinite(score) && path.lambda[at] > 1e-3 * path.lambda[0],
    );
    const z = terms
      .filter((_, j) => path.coefficients(k)[j] !== 0)
      .map((term) => standardize(data[term]));
    const responseScale = computeStandardDeviation(data.y);
    const penalizedGram = computeGram(z).map((row, i) =>
      row.map(
        (value, j) =>
          value + (i === j ? (rows * path.lambda[k] * (1 - l1Ratio)) / responseScale : 0),
      ),
    );
    const trace = computeGram(z).reduce((sum, row, j) => sum + solve(penalizedGram, row)[j], 0);
    expectClose(scores.aic[k], path.deviance[k] + 2 * trace, 1e-8);
  });

  test("the criteria that need the lasso are refused, with the reason", async () => {
    await expectFailure(
      select(heart, { y: "chd", l1Ratio: 0.5, criterion: "cml" }),
      "INVALID_OPTION",
      "Laplace",
    );
    await expectFailure(
      select(heart, { y: "chd", l1Ratio: 0.5, criterion: "bayesFactor" }),
      "INVALID_OPTION",
      "grouping",
    );
    await expectFailure(select(heart, { y: "chd", l1Ratio: 1.5 }), "INVALID_OPTION", "l1Ratio");
    const boot = await bootstrap(heart, { y: "chd", l1Ratio: 0.5, replicates: 3 });
    expect(boot.criteria).toEqual(["aic", "bic", "ebic", "cvMin", "cv1se"]);
    await expectFailure(() => boot.selection.model("fbcConj"), "INVALID_OPTION", "Laplace");
  });
});

describe.each(["probit", "cloglog"])("the %s link", async (link) => {
  const fit = await select(heart, { y: "chd", link });
  const { columns, y } = createNumericDesign(heart, fit);

  test("is optimal at the knots, and tends to glm's fit", async () => {
    const options = { family: "binomial", link };
    expect(computePathKktError(fit.path, columns, y, options)).toBeLessThan(1e-6);
    const path = await lassoPath(toMatrix(columns), y, { ...options, lambda: [0] });
    expectClose([path.intercept[0], ...path.coefficients(0)], readGolden("peers").glm[link], 1e-7);
  });

  test("is saved with the model, which predicts far into the tails", () => {
    const model = loadModel(JSON.stringify(fit.model()));
    const rows = [-600, -100, 0, 40, 90, 200].map((age) => ({
      ...Object.fromEntries(heart.columnNames.map((name) => [name, null])),
      age,
    }));
    const inverse = link === "probit" ? normalCdf : (eta) => -Math.expm1(-Math.exp(eta));
    expectClose(model.predict(rows), model.predict(rows, { scale: "link" }).map(inverse), 1e-10, 0);
  });

  test("works in the bootstrap, and does not fit other families", async () => {
    expect(
      (await bootstrap(heart, { y: "chd", link, replicates: 10 })).frequency.bayesFactor.age,
    ).toBeGreaterThan(0.7);
    await expectFailure(select(heart, { y: "age", link }), "INVALID_OPTION", link, "gaussian");
  });
});
