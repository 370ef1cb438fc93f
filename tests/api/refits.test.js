// Binomial and Poisson refits: the pseudo-observation prior, separation and dispersion.
import { readFileSync } from "node:fs";
import { posterior, readCSV, select } from "riata";
import { describe, expect, test } from "vitest";
import { fitLogistic, mean } from "../support/algebra.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { createVector, drawData, drawResponse, makeRandom } from "../support/random.js";

const readInput = (name) =>
  readCSV(readFileSync(new URL(`../faults/inputs/${name}`, import.meta.url)));

describe("the default refit", () => {
  test("is the logistic fit of the response mixed with its mean", async () => {
    const { x1, x2, x3, y } = drawData(5, "binomial", 80, 3, [2.5, -2.5]);
    const model = (await select({ x1, x2, x3, y }, { y: "y" })).model();
    const epsilon = 3 / (2 * 80 + 3);
    const mixed = y.map((value) => (1 - epsilon) * value + epsilon * mean(y));
    const [intercept, first, second] = fitLogistic([x1, x2], mixed).b;
    expectClose(model.coefficients, { x1: first, x2: second }, 1e-5);
    expectClose(model.intercept, intercept, 1e-5);
  });

  test("keeps no noise near separation", async () => {
    const table = await readInput("near-separation.csv");
    const isNoise = (name) => Number(name.slice(1)) > 5;
    for (const link of ["logit", "probit", "cloglog"]) {
      const { variables } = (await select(table, { y: "y", link })).model();
      expect(variables.length).toBeGreaterThan(1);
      expect(variables.filter(isNoise).length).toBeLessThanOrEqual(1);
    }
    const { regularInclusion, variables } = await posterior(table, { y: "y" });
    expect(variables.filter((name) => isNoise(name) && regularInclusion[name] > 0.75)).toEqual([]);
  });

  test.each([
    ["binomial", 20_000, 3, 0.3],
    ["poisson", 5000, 1.2, 0.1],
  ])("does not shrink a long-tailed column: %s", async (family, rowCount, sigma, slope) => {
    const random = makeRandom(2);
    const x = createVector(rowCount, () => Math.exp(sigma * random.normal()));
    const y = drawResponse(
      random,
      family,
      x.map((value) => slope * value - 1),
    );
    const data = { x, noise: createVector(rowCount, random.normal), y };
    for (const fit of [
      await select(data, { y: "y", family }),
      await posterior(data, { y: "y", family }),
    ])
      expectClose(fit.model().coefficients.x, slope, 0.06, 0);
  });

  test("is finite where a forced variable separates the classes", async () => {
    const data = drawData(3, "binomial", 200, 3, [1.5]);
    const flag = data.y.map((value, row) => Number(value === 1 && row % 4 === 0));
    const model = (await select({ ...data, flag }, { y: "y", force: "flag" })).model();
    expect(model.variables).toEqual(["x1", "flag"]);
    expect(model.coefficients.flag).toBeGreaterThan(3);
    expect(model.coefficients.flag).toBeLessThan(20);
  });
});

test.each([false, true])(
  "rare levels give small probabilities (classical: %s)",
  async (classical) => {
    const post = await posterior(await readInput("rare-levels.csv"), { y: "passed", classical });
    for (const probability of Object.values(post.inclusion)) expect(probability).toBeLessThan(0.2);
    expect(Object.values(post.coefficients).every(Number.isFinite)).toBe(true);
  },
);

test.each(["binomial", "poisson"])("one extreme cell is not separation: %s", async (family) => {
  const data = drawData(7, family, 600, 3, [0.8, 0.4]);
  data.x1[data.y.indexOf(0)] = -9999;
  for (const call of [select, posterior]) {
    const fit = await call(data, { y: "y", family });
    expect(findDiagnostic(fit, "SEPARATION")).toBeUndefined();
    expectClose(fit.model().coefficients.x1, 0.8, 0.25);
  }
});

describe("Poisson with a time at risk", () => {
  const createData = (maxDays) => {
    const random = makeRandom(4);
    const x = createVector(400, random.normal);
    const days = createVector(400, () => random.integer(1, maxDays));
    const y = x.map((value, row) =>
      random.poisson((5 * days[row] * Math.exp(value / 2)) / maxDays),
    );
    return { x, days, y };
  };

  test.each([3650, 365, 12])("days up to %i as the offset are an error", async (maxDays) => {
    for (const call of [select, posterior]) {
      const fit = call(createData(maxDays), { y: "y", family: "poisson", offset: "days" });
      await expectFailure(fit, "INVALID_OFFSET", '"days"', "ranges from", "exposure");
    }
  });

  test("their logarithm is the same as the exposure", async () => {
    const { x, days, y } = createData(3650);
    const byOffset = await select(
      { x, y },
      { y: "y", family: "poisson", offset: days.map(Math.log) },
    );
    const byExposure = await select({ x, days, y }, { y: "y", exposure: "days" });
    expectClose(byOffset.model().coefficients, byExposure.model().coefficients, 1e-9);
  });

  test("single events at tiny exposures do not inflate the dispersion", async () => {
    const random = makeRandom(9);
    const { y: _, ...columns } = drawData(9, "gaussian", 3000, 6, [], {});
    const hazards = columns.x1.map((value, row) => 0.1 * Math.exp(0.3 * (value + columns.x2[row])));
    const times = hazards.map((hazard) => -Math.log(random.uniform()) / hazard);
    const data = {
      ...columns,
      period: times.map((time) => Math.min(time, 1)),
      y: times.map((time) => Number(time < 1)),
    };
    for (const call of [select, posterior]) {
      const fit = await call(data, { y: "y", exposure: "period" });
      expectClose(fit.dispersion, 1, 0.05);
      expect(fit.best ?? fit.model().variables).toEqual(["x1", "x2"]);
    }
  });
});
