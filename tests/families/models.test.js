// Prediction, saving and reports of the further families.
import { bootstrap, posterior, select, simulate, simulateData } from "riata";
import { loadModel } from "riata/model";
import { describe, expect, test } from "vitest";
import { mean } from "../support/algebra.js";
import { readDataTable } from "../support/data.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { createFamilyTable, FURTHER_FAMILIES } from "../support/family-data.js";
import { createVector, makeRandom } from "../support/random.js";

const predictAll = (model, data) =>
  model.classes ? model.predictProbabilities(data) : model.predict(data);
const RATIO_NAMES = { negativeBinomial: "rate", gamma: "mean", cox: "hazard" };

describe.each(FURTHER_FAMILIES)("%s", (family) => {
  const { data, options } = createFamilyTable(2, family, 250, 6, [1, 0, -0.9]);

  test("every call finds the true variables", async () => {
    const fit = await select(data, { ...options, cv: { folds: 4 } });
    expect(fit.model().variables).toEqual(["x1", "x3"]);
    for (const criterion of fit.criteria)
      expect(fit.model(criterion).variables).toEqual(expect.arrayContaining(["x1", "x3"]));
    expect(fit.summary()).toContain(`${RATIO_NAMES[family] ?? "odds"} ratio`);
    expect((await posterior(data, options)).median).toEqual(["x1", "x3"]);
    const { frequency } = await bootstrap(data, { ...options, replicates: 6 });
    expect(Math.min(frequency.bayesFactor.x1, frequency.bayesFactor.x3)).toBe(1);
  });

  test("the sampler agrees with the enumeration", async () => {
    const small = createFamilyTable(3, family, 70, 7, [0.5, 0, -0.4]);
    const exact = await posterior(small.data, { ...small.options, method: "exact" });
    const sampled = await posterior(small.data, { ...small.options, method: "gibbs" });
    expectClose(sampled.inclusion, exact.inclusion, 0.03);
  });

  test("a saved model predicts the same", async () => {
    const model = (await select(data, options)).model();
    expect(predictAll(loadModel(JSON.stringify(model)), data)).toEqual(predictAll(model, data));
  });

  test("frequencies equal repeated rows", async () => {
    const frequencies = createVector(250, (i) => 1 + (i % 3));
    const rows = [...frequencies.keys()].flatMap((i) => new Array(frequencies[i]).fill(i));
    const repeated = Object.fromEntries(
      Object.entries(data).map(([name, values]) => [name, rows.map((i) => values[i])]),
    );
    const [weighted, expanded] = await Promise.all([
      select(data, { ...options, frequencies }),
      select(repeated, options),
    ]);
    for (const criterion of ["bayesFactor", "bic"])
      expectClose(
        weighted.model(criterion).coefficients,
        expanded.model(criterion).coefficients,
        1e-4,
      );
  });

  test("forced variables, levels and the elastic net apply", async () => {
    const level = Array.from(data.x3, (x) => (x < -0.5 ? "low" : x < 0.5 ? "middle" : "high"));
    const table = { ...data, level };
    const settings = { ...options, exclude: ["x2", "x3", "x4"], force: "x6" };
    expect((await select(table, settings)).model().variables).toEqual(["x1", "x6", "level"]);
    const net = await select(table, { ...settings, l1Ratio: 0.5, cv: { folds: 3 } });
    expect(net.model().variables).toEqual(expect.arrayContaining(["x1", "x6", "level"]));
    const ridge = await select(table, { ...settings, l1Ratio: 0, cv: false });
    expect(ridge.model({ lambda: 10 * ridge.path.lambda[0] }).variables).toHaveLength(4);
  });

  test("credible intervals hold their estimates", async () => {
    const intervals = await (await posterior(data, options)).intervals();
    const names = Object.keys(intervals).filter((name) => /x1|intercept/.test(name));
    expect(names).toHaveLength({ cox: 1, multinomial: 6 }[family] ?? 2);
    for (const { estimate, lower, upper } of names.map((name) => intervals[name])) {
      expectClose((lower + upper) / 2, estimate, 0.03);
      expect(upper - lower).toBeGreaterThan(0.05);
      expect(upper - lower).toBeLessThan(1);
    }
  });

  test("simulate draws data with the design's coefficients", async () => {
    const settings = {
      binomial: { trials: 6 },
      negativeBinomial: { theta: 3 },
      gamma: { sigma: 0.5 },
    };
    const design = { family, rows: 4000, coefficients: [0.7, 0], ...settings[family] };
    const { data: drawn } = await simulateData({ design });
    const fit = await select(drawn, options);
    const { coefficients, classCoefficients } = fit.model();
    const slope = classCoefficients
      ? classCoefficients[1].x1 - classCoefficients[0].x1
      : coefficients.x1;
    expectClose(slope, 0.7, 0.1);
    if (fit.theta) expectClose(fit.theta, 3, 0.2);
    if (family === "gamma") expectClose(fit.dispersion, 0.25, 0.03);
    const { results } = await simulate({ design: { ...design, rows: 200 }, replicates: 8 });
    expect(results.bayesFactor.contained).toBe(1);
    expectClose(results.bayesFactor.error, results.oracle.error, 0.2, 0.1);
  });
});

describe("cox", async () => {
  const { data, options } = createFamilyTable(4, "cox", 200, 4, [1, -0.7]);
  data.site = Array.from(data.y, (_, i) => ["north", "south", "west"][i % 3]);
  const model = (await select(data, { ...options, strata: "site" })).model();

  test("finds bilirubin, albumin and age in pbc", async () => {
    const fit = await select(await readDataTable("pbc"), { y: "time", status: "status", event: 2 });
    expect(fit.model().variables).toEqual(expect.arrayContaining(["bili", "albumin", "age"]));
    expect(fit.summary()).toContain("time until status = 2 (cox), 276 rows, 111 events");
    expect(fit.summary()).not.toContain("(intercept)");
  });

  test("predicts hazard ratios against the average row, and intervals around them", async () => {
    const averageRow = [
      { x1: mean(data.x1), x2: mean(data.x2), x3: mean(data.x3), x4: mean(data.x4) },
    ];
    expectClose(model.predict(averageRow)[0], 1, 1e-12);
    const result = await posterior(data, { ...options, exclude: "site" });
    const [center, other] = await result.intervals({
      data: [...averageRow, { ...averageRow[0], x1: 2 }],
    });
    expectClose(center, { estimate: 1, lower: 1, upper: 1 }, 1e-9);
    expectClose(Math.sqrt(other.lower * other.upper), other.estimate, 0.02);
  });

  test("BIC counts events", async () => {
    const { scores, path, eventCount } = await select(data, { ...options, exclude: "site" });
    const k = scores.bic.findLastIndex(Number.isFinite);
    expectClose(scores.bic[k], path.deviance[k] + path.size[k] * Math.log(eventCount), 1e-9);
  });

  test("survival starts at 1, and needs a fitted stratum", async () => {
    const rows = [
      { x1: 0, x2: 0, site: "south" },
      { x1: 0, x2: 0, site: "east" },
    ];
    await expectFailure(
      () => model.predictSurvival(rows, { times: [1] }),
      "UNKNOWN_LEVEL",
      '"east"',
      "row 2",
    );
    const [first, later] = model.predictSurvival(rows, { times: [0, 1], onInvalid: "nan" });
    expect([...first]).toEqual([1, Number.NaN]);
    expectClose(later[0], Math.exp(-1), 0.15);
    await expectFailure(() => model.predictClass(rows), "INVALID_OPTION", "multinomial");
  });

  test("a model does not depend on later changes to the caller's arrays", async () => {
    const copy = structuredClone(data);
    const fit = await select(copy, { ...options, strata: "site" });
    for (const name of ["x1", "y", "status"]) copy[name].fill(1);
    expect(fit.model().toJSON()).toEqual(model.toJSON());
  });

  test("a column that is constant within strata has no coefficient", async () => {
    const table = { ...data, isNorth: data.site.map((site) => Number(site === "north")) };
    const stratified = { ...options, strata: "site" };
    expectClose((await select(table, stratified)).model().coefficients, model.coefficients, 1e-9);
    const forced = await select(table, { ...stratified, force: "isNorth" });
    expectClose(forced.model().coefficients, model.coefficients, 1e-9);
    expect(findDiagnostic(forced, "DEPENDENT_COLUMN").columns).toEqual(["isNorth"]);
  });

  test("splitting a subject's time into rows changes neither the model nor the folds", async () => {
    const random = makeRandom(5);
    const subjects = Array.from(data.y, (y, id) => {
      const [x1, x2, x3, x4, status] = ["x1", "x2", "x3", "x4", "status"].map(
        (name) => data[name][id],
      );
      return { id, x1, x2, x3, x4, status, y, start: 0 };
    });
    const split = subjects.flatMap((row) => {
      const cut = row.y * random.uniform();
      return row.id % 3
        ? row
        : [
            { ...row, y: cut, status: 0 },
            { ...row, start: cut },
          ];
    });
    const whole = await select(subjects, options);
    const fit = await select(split, { ...options, start: "start", cv: { folds: 200 } });
    expectClose(fit.model().coefficients, whole.model().coefficients, 1e-6);
    expect(findDiagnostic(fit, "CLUSTER_COLUMN").message).toContain("200 subjects");
    const tooMany = select(split, { ...options, start: "start", cv: { folds: 201 } });
    await expectFailure(tooMany, "INVALID_OPTION", "only 200");
  });

  test("a level with no events has a finite coefficient, and is reported", async () => {
    const cured = data.status.map((status, i) => !status && i % 2 === 0 && data.y[i] > 0.3);
    const fit = await select({ ...data, cured }, { ...options, exclude: "site" });
    expect(fit.model().coefficients.cured).toBeGreaterThan(-8);
    expect(findDiagnostic(fit, "SEPARATION").columns).toEqual(["cured"]);
  });
});

describe("multinomial", async () => {
  const { data, options } = createFamilyTable(6, "multinomial", 300, 4, [1.5, -1], {
    classCount: 4,
  });
  data.y = Array.from(data.y, (y) => ["oak", "elm", "__proto__", "ash"][y]);
  const fit = await select(data, options);
  const model = fit.model();

  test("has probabilities that sum to 1, and predicts the likeliest class", () => {
    const probabilities = model.predictProbabilities(data);
    expect(Object.keys(probabilities)).toEqual(model.classes);
    for (const [row, name] of model.predictClass(data).entries()) {
      const values = Object.values(probabilities).map((column) => column[row]);
      expectClose(4 * mean(values), 1, 1e-12);
      expect(probabilities[name][row]).toBe(Math.max(...values));
    }
    const rows = [
      { x1: "?!", x2: 0 },
      { x1: 1e6, x2: 0 },
    ];
    expect(model.predictClass(rows, { onInvalid: "nan" })).toEqual([null, expect.any(String)]);
    return expectFailure(() => model.predict(data), "INVALID_OPTION", "predictProbabilities");
  });

  test("does not depend on the order of the classes", async () => {
    const renamed = await select(
      { ...data, y: data.y.map((y) => [...y].reverse().join("")) },
      options,
    );
    for (const criterion of ["bayesFactor", "bic"])
      expectClose(
        renamed.model(criterion).classCoefficients.kao,
        fit.model(criterion).classCoefficients.oak,
        1e-5,
      );
  });

  test("with two classes is the binomial model", async () => {
    const table = { ...data, y: data.y.map((y) => y === "oak") };
    const [classes, binomial] = await Promise.all(
      [options, { y: "y" }].map((settings) => posterior(table, settings)),
    );
    expectClose(classes.inclusion, binomial.inclusion, 1e-5);
    expectClose(classes.model().predictProbabilities(data).true, binomial.predict(data), 1e-5);
  });
});

test.each([
  ["cox", "baseline", (saved) => saved.baseline.curves[0].times.reverse()],
  ["cox", "baseline", (saved) => delete saved.baseline],
  ["multinomial", "classIntercepts", (saved) => saved.classIntercepts.pop()],
  ["multinomial", "terms", (saved) => saved.terms[0].classCoefficients.pop()],
  ["negativeBinomial", "theta", (saved) => Object.assign(saved, { theta: -1 })],
])("a %s model with a damaged %s does not load", async (family, field, damage) => {
  const { data, options } = createFamilyTable(7, family, 100, 2, [1.5]);
  const saved = (await select(data, options)).model().toJSON();
  damage(saved);
  await expectFailure(() => loadModel(saved), "INVALID_MODEL", `"${field}"`);
});
