import { posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { center, dot, fitLogistic, listSubsets, mean } from "../support/algebra.js";
import { RESPONSES, readDataTable, toRows } from "../support/data.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import {
  computeLinearPredictor,
  drawColumns,
  drawData,
  drawResponse,
  makeRandom,
  toData,
} from "../support/random.js";

const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

/** The robust prior's test-based Bayes factor, by the midpoint rule in t = (1 + g)^(−1/2). */
function testFactor(z, k, n) {
  const r = (n + 1) / (k + 1);
  const nodes = Array.from({ length: 20000 }, (_, i) => (i + 0.5) / 20000 / Math.sqrt(r));
  return k === 0 ? 1 : mean(nodes.map((t) => t ** k * Math.exp((z * (1 - t * t)) / 2)));
}

test("a logistic posterior and the criterion's scores match brute force", async () => {
  const data = drawData(3, "binomial", 120, 5, [0.9, 0, -0.5]);
  const { y, ...named } = data;
  const columns = Object.values(named);
  const factor = (set) =>
    testFactor(
      fitLogistic([], y).deviance -
        fitLogistic(
          set.map((j) => columns[j]),
          y,
        ).deviance,
      set.length,
      120,
    );
  const weights = listSubsets(5).map((set) => factor(set) / choose(5, set.length));
  const inclusion = columns.map(
    (_, j) => mean(listSubsets(5).map((set, i) => set.includes(j) * weights[i])) / mean(weights),
  );
  expectClose(
    Object.values((await posterior(data, { y: "y", classical: true })).inclusion),
    inclusion,
    1e-6,
  );

  const { path, scores } = await select(data, { y: "y", classical: true });
  const scored = [...path.lambda.keys()].filter((k) => Number.isFinite(scores.bayesFactor[k]));
  expect(scored.length).toBeGreaterThan(3);
  for (const k of scored) {
    const set = [...columns.keys()].filter((j) => path.coefficients(k)[j] !== 0);
    expectClose(
      scores.bayesFactor[k],
      2 * Math.log(choose(5, Math.min(set.length, 2)) / factor(set)),
      1e-5,
    );
  }
});

describe("the sampler agrees with enumeration", async () => {
  const random = makeRandom(5);
  const base = drawColumns(random, 40, 8);
  const addNoise = (x, size) => x.map((value) => value + size * random.normal());
  const respond = (columns, effects) =>
    toData(columns, drawResponse(random, "gaussian", computeLinearPredictor(columns, effects)));
  const gasoline = (await readDataTable("gasoline")).toJSON();
  const bands = Object.keys(gasoline)
    .filter((name) => name !== "octane")
    .slice(145, 167);
  test.each([
    ["n = 8, p = 30", drawData(2, "gaussian", 8, 30, [3, -3], {}), {}],
    [
      "duplicate and summed columns",
      respond([...base, base[0], base[1].map((value, i) => value + base[2][i])], [1, 1, 1]),
      {},
    ],
    [
      "pairs correlated 0.999995",
      respond([...base, addNoise(base[0], 0.003), addNoise(base[1], 0.003)], [1, 1]),
      {},
    ],
    ["22 adjacent bands", { ...gasoline, y: gasoline.octane }, { x: bands }],
    ["a beta-binomial prior", respond(base, [1, 0.4]), { modelPrior: { alpha: 1, beta: 9 } }],
    ["logistic", await readDataTable("heart"), { y: "chd" }],
    ["probit", await readDataTable("heart"), { y: "chd", link: "probit" }],
    ["poisson", await readDataTable("biochemists"), RESPONSES.biochemists],
  ])("%s", async (_, data, options) => {
    const exact = await posterior(data, { y: "y", ...options, method: "exact" });
    const sampled = await posterior(data, { y: "y", ...options, method: "gibbs" });
    expect(sampled.converged).toBe(true);
    expectClose(sampled.regularInclusion, exact.regularInclusion, 0.02);
    expectClose(sampled.singularProbability, exact.singularProbability, 0.02);
  });

  test("two rival pairs, useless singly, are not passed off as converged", async () => {
    const signal = base[7];
    const pair = (x) => [
      x,
      addNoise(
        x.map((value, i) => value + 0.05 * signal[i]),
        0.005,
      ),
    ];
    const data = toData(
      [...pair(base[0]), ...pair(base[1]), ...base.slice(2, 7)],
      addNoise(signal, 0.5),
    );
    const exact = await posterior(data, { y: "y" });
    const sampled = await posterior(data, { y: "y", method: "gibbs", sweeps: 400 });
    const worst = Math.max(
      ...exact.variables.map((name) => Math.abs(exact.inclusion[name] - sampled.inclusion[name])),
    );
    expect(sampled.converged).toBe(
      worst < 0.02 && findDiagnostic(sampled, "NOT_CONVERGED") === undefined,
    );
    expect(sampled.summary()).toContain("NOT converged");
  });
});

test("a run that cannot finish is refused, and too few rows are said first", async () => {
  const wide = drawData(1, "gaussian", 6, 60, [], {});
  await expectFailure(
    posterior(drawData(1, "gaussian", 100, 60, [1]), { y: "y", method: "exact" }),
    "TOO_MANY_MODELS",
    "gibbs",
  );
  const post = await posterior(wide, { y: "y" });
  expect(post.singularProbability).toBeGreaterThan(0.5);
  expect(post.summary()).toMatch(/^Too few rows to tell/);
});

describe("intervals", () => {
  test("within one model under the g-prior they are those of the t distribution", async () => {
    const { x1, y } = drawData(4, "gaussian", 31, 1, [5]);
    const post = await posterior({ x1, y }, { y: "y", prior: "g" });
    const [x, response, d] = [center(x1), center(y), 31 / 32];
    const slope = dot(x, response) / dot(x, x);
    const variance = (dot(response, response) - d * slope ** 2 * dot(x, x)) / 30;
    const createInterval = (estimate, square) => ({
      estimate,
      lower: estimate - 2.042272456 * Math.sqrt(variance * square),
      upper: estimate + 2.042272456 * Math.sqrt(variance * square),
    });
    expectClose((await post.intervals()).x1, createInterval(d * slope, d / dot(x, x)), 1e-5);
    const deviation = 2 - mean(x1);
    const onMean = 1 / 31 + (d * deviation ** 2) / dot(x, x);
    const estimate = mean(y) + d * slope * deviation;
    expectClose(
      await post.intervals({ data: [{ x1: 2 }] }),
      [createInterval(estimate, 1 + onMean)],
      1e-5,
    );
    expectClose(
      await post.intervals({ data: [{ x1: 2 }], covers: "mean" }),
      [createInterval(estimate, onMean)],
      1e-5,
    );
  });

  test("new observations fall inside as often as the level says", async () => {
    const all = drawData(8, "gaussian", 1300, 8, [1, 0.5, 0, 0, -0.3]);
    const part = (from, to) =>
      Object.fromEntries(
        Object.entries(all).map(([name, values]) => [name, values.slice(from, to)]),
      );
    const fresh = part(1000, 1300);
    const intervals = await (await posterior(part(0, 1000), { y: "y" })).intervals({
      level: 0.8,
      data: fresh,
    });
    expectClose(
      mean(intervals.map(({ lower, upper }, i) => lower < fresh.y[i] && fresh.y[i] < upper)),
      0.8,
      0.06,
    );
  });

  test("logistic intervals are probabilities about the prediction", async () => {
    const heart = await readDataTable("heart");
    const post = await posterior(heart, { y: "chd" });
    for (const { lower, estimate, upper } of await post.intervals({
      data: toRows(heart).slice(0, 5),
    })) {
      expect([0, lower, estimate, upper, 1]).toEqual(
        [0, lower, estimate, upper, 1].toSorted((a, b) => a - b),
      );
    }
  });
});

describe("the criterion bayesFactor", () => {
  test.each([
    ["uscrime", ["Ed", "Po1", "Ineq"]],
    ["prostate", ["lcavol", "lweight", "svi"]],
    ["diabetes", ["sex", "bmi", "bp", "s1", "s2", "s5"]],
  ])("is the default, and on %s gives the known model", async (name, variables) => {
    const table = await readDataTable(name);
    const model = (await select(table, RESPONSES[name])).model();
    expect(model).toMatchObject({ variables, estimator: "refit" });
    const response = table.column(RESPONSES[name].y);
    expectClose(mean(model.predict(table)), mean(response), 1e-10);
  });

  test("stays finite under separation, and names the column", async () => {
    const { x1, x2 } = drawData(1, "gaussian", 50, 2, []);
    const fit = await select({ x1, x2, y: x1.map((value) => value > 0) }, { y: "y" });
    expect(fit.model().variables).toEqual(["x1"]);
    expect(fit.model().coefficients.x1).toBeGreaterThan(2);
    expect(fit.model().coefficients.x1).toBeLessThan(20);
    expect(findDiagnostic(fit, "SEPARATION").columns).toEqual(["x1"]);
  });
});
