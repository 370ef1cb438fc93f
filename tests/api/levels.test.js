// The two-stage prior over a categorical variable's levels, and priorInclusion.
import { readFileSync } from "node:fs";
import { posterior, readCSV, select } from "riata";
import { describe, expect, test } from "vitest";
import { center, computeGram, dot, listSubsets, mean, solve } from "../support/algebra.js";
import { RESPONSES, readDataTable } from "../support/data.js";
import { expectClose, expectFailure } from "../support/expect.js";
import { createVector, drawData, drawResponse, makeRandom } from "../support/random.js";

const readInput = (name) =>
  readCSV(readFileSync(new URL(`../faults/inputs/${name}`, import.meta.url)));
const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const LINEAR = { y: "y", nonlinear: false, outliers: "keep" };

function createData(family, rowCount, seed) {
  const random = makeRandom(seed);
  const shape = Array.from({ length: rowCount }, (_, row) => "abcd"[row % 4]);
  const size = random.shuffled(Array.from({ length: rowCount }, (_, row) => "xyz"[row % 3]));
  const [u, v] = [createVector(rowCount, random.normal), createVector(rowCount, random.normal)];
  const eta = u.map((value, row) => 0.5 * value + (shape[row] === "b" ? 0.9 : 0));
  return { shape, size, u, v, y: drawResponse(random, family, eta) };
}

/** Every model with its prior and its Bayes factor under the g-prior with g = n. */
function enumerateModels({ y, ...variables }, priorInclusion = {}) {
  const rowCount = y.length;
  let models = [{ names: [], columns: [], prior: 1 }];
  for (const [name, values] of Object.entries(variables)) {
    const levels = [...new Set(values)];
    const choices = Array.isArray(values)
      ? listSubsets(levels.length)
          .filter(({ length }) => length > 0 && length < levels.length)
          .map((set) => ({
            columns: set.map((level) => values.map((value) => Number(value === levels[level]))),
            prior: 1 / (levels.length - 1) / choose(levels.length, set.length),
          }))
      : [{ columns: [values], prior: 1 }];
    const probability = priorInclusion[name];
    models = models.flatMap((model) => [
      { ...model, prior: model.prior * (1 - (probability ?? 0)) },
      ...choices.map(({ columns, prior }) => ({
        names: [...model.names, name],
        columns: [...model.columns, ...columns.map(center)],
        prior: model.prior * prior * (probability ?? 1),
      })),
    ]);
  }
  const pooledCount = Object.keys(variables).length - Object.keys(priorInclusion).length;
  const response = center(y);
  return models.map(({ names, columns, prior }) => {
    const size = names.filter((name) => !(name in priorInclusion)).length;
    const isSingular = columns.length >= rowCount - 1;
    const products = columns.map((column) => dot(column, response));
    const rssRatio = isSingular
      ? 0
      : 1 - dot(solve(computeGram(columns), products), products) / dot(response, response);
    const factor = isSingular
      ? 1
      : (1 + rowCount) ** ((rowCount - 1 - columns.length) / 2) /
        (1 + rowCount * rssRatio) ** ((rowCount - 1) / 2);
    return {
      names,
      isSingular,
      weight: (factor * prior) / (pooledCount + 1) / choose(pooledCount, size),
    };
  });
}

const computeProbability = (models, isCounted) =>
  sum(models.filter(isCounted).map(({ weight }) => weight)) /
  sum(models.map(({ weight }) => weight));

describe.each([
  ["Scott–Berger", {}],
  ["priorInclusion", { shape: 0.8, v: 0.05 }],
])("against brute force, with %s", (_, priorInclusion) => {
  test.each([
    ["exact", 1e-9],
    ["gibbs", 0.02],
  ])("%s", async (method, tolerance) => {
    const data = createData("gaussian", 60, 3);
    const models = enumerateModels(data, priorInclusion);
    const post = await posterior(data, { ...LINEAR, prior: "g", priorInclusion, method });
    expect(post.converged).toBe(true);
    for (const name of post.variables)
      expectClose(
        post.inclusion[name],
        computeProbability(models, ({ names }) => names.includes(name)),
        tolerance,
      );
    for (const { variables, probability } of post.models)
      expectClose(
        probability,
        computeProbability(models, ({ names }) => names.join() === variables.join()),
        tolerance,
      );
    for (const [size, probability] of post.dimension.entries())
      expectClose(
        probability,
        computeProbability(models, ({ names }) => names.length === size),
        tolerance,
      );
    const hasEither = ({ names }) => names.includes("size") || names.includes("v");
    expectClose(post.inclusionOf(["size", "v"]), computeProbability(models, hasEither), tolerance);
  });

  test("the singular block", async () => {
    const data = {
      shape: [..."abcdabc"],
      ...drawData(2, "gaussian", 7, 5, [3], {}),
    };
    const named = { ...(priorInclusion.shape && { shape: 0.8, x2: 0.05 }) };
    const models = enumerateModels(data, named);
    const post = await posterior(data, {
      ...LINEAR,
      prior: "g",
      priorInclusion: named,
      method: "exact",
    });
    expectClose(
      post.singularProbability,
      computeProbability(models, ({ isSingular }) => isSingular),
      1e-8,
    );
    for (const name of post.variables)
      expectClose(
        post.inclusion[name],
        computeProbability(models, ({ names }) => names.includes(name)),
        1e-8,
      );
  });
});

test.each(["binomial", "poisson"])("the sampler agrees with enumeration: %s", async (family) => {
  const data = createData(family, 120, 5);
  const exact = await posterior(data, { y: "y", family, method: "exact" });
  const sampled = await posterior(data, { y: "y", family, method: "gibbs" });
  expectClose(sampled.inclusion, exact.inclusion, 0.02);
  expectClose(sampled.coefficients, exact.coefficients, 0.03);
});

test("select and posterior agree on one unusual level", async () => {
  const table = await readInput("weekdays.csv");
  const { coefficients } = (await select(table, { y: "sales" })).model();
  expect(Object.keys(coefficients).filter((term) => term.startsWith("day"))).toEqual(["day=Sat"]);
  expect((await posterior(table, { y: "sales" })).median).toContain("day");
});

test("a variable with all its levels is given against its reference", async () => {
  const table = await readInput("regions.csv");
  const options = { y: "sales", reference: { region: "North" } };
  const post = await posterior(table, options);
  const intervals = await post.intervals();
  for (const { coefficients } of [(await select(table, options)).model(), post]) {
    expect(coefficients).not.toHaveProperty("region=North");
    for (const [level, effect] of Object.entries({ South: 10, East: 20, West: 30, Central: 40 })) {
      const term = `region=${level}`;
      expectClose(coefficients[term], effect, 0.2, 0);
      expectClose(
        mean([intervals[term].lower, intervals[term].upper]),
        coefficients[term],
        0.01,
        0,
      );
    }
  }
});

test("on golub the search reaches the sampler's best model", async () => {
  const table = await readDataTable("golub");
  const { best } = await posterior(table, { ...RESPONSES.golub, sweeps: 64 });
  expect((await select(table, RESPONSES.golub)).model().variables).toEqual(best);
});

test("priorInclusion changes the choice, and is validated", async () => {
  const data = drawData(1, "gaussian", 100, 8, [1, 0.12], {});
  const choose = async (priorInclusion) =>
    (await select(data, { y: "y", priorInclusion })).model().variables;
  expect(await choose({ x2: 0.01 })).not.toContain("x2");
  expect(await choose({ x2: 0.999 })).toContain("x2");
  await expectFailure(choose({ x2: 1 }), "INVALID_OPTION", "priorInclusion", "force");
  await expectFailure(choose({ xx2: 0.5 }), "UNKNOWN_COLUMN", "priorInclusion", "x2");
});

test("a given gaussian dispersion is a known variance", async () => {
  const { x1, y } = drawData(4, "gaussian", 30, 1, [0.4]);
  const statistic = dot(center(x1), y) ** 2 / dot(center(x1), center(x1)) / 2;
  const factor = Math.exp((statistic * 30) / 62) / Math.sqrt(31);
  const post = await posterior({ x1, y }, { y: "y", prior: "g", dispersion: 2, classical: true });
  expectClose(post.inclusion.x1, factor / (1 + factor), 1e-9);
  expect(post.dispersion).toBe(2);
});
