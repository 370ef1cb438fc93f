// Agreement with R's survival, nnet, MASS, glm and glmnet. tests/golden/families.R has the calls.
import { lassoPath, loadModel, select } from "riata";
import { describe, expect, test } from "vitest";
import { readDataTable, readGolden, toRows } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { toMatrix } from "../support/random.js";

const peers = readGolden("families");
const { data } = peers;
const NAMES = ["x1", "x2", "x3", "x4", "x5"];
const x = toMatrix(NAMES.map((name) => data[name]));
const firstRows = Object.fromEntries(
  Object.entries(data).map(([name, values]) => [name, values.slice(0, 4)]),
);

/** With every variable forced, the path is the maximum likelihood fit. */
const fitAll = (options, table = data, force = NAMES) =>
  select(table, { x: force, force, criterion: "aic", ...options });
const listCoefficients = (model) => [model.intercept, ...Object.values(model.coefficients)];
const flatten = (arrays) => arrays.flatMap((values) => [...values]);

describe("unpenalized fits", () => {
  const intervals = { start: "start", strata: "stratum" };
  test.each([
    ["efron", {}],
    ["breslow", { ties: "breslow" }],
    ["weighted", { weights: "weight", offset: "offset" }],
    ["intervals", intervals],
    ["weightedIntervals", { ...intervals, weights: "weight", ties: "breslow" }],
  ])("cox equals coxph and survfit: %s", async (name, options) => {
    const fitted = (await fitAll({ y: "time", status: "status", ...options })).model();
    const model = loadModel(JSON.stringify(fitted));
    expectClose(Object.values(model.coefficients), peers.cox[name].coefficients, 1e-9);
    const survival = model.predictSurvival(firstRows, { times: [2, 7.5, 20] });
    expectClose(flatten(survival), peers.cox[name].survival, 1e-9);
  });

  test("cox equals coxph and survfit on pbc", async () => {
    const table = await readDataTable("pbc");
    const names = ["age", "bili", "albumin", "edema"];
    const model = (await fitAll({ y: "time", status: "status", event: 2 }, table, names)).model();
    expectClose(
      names.map((name) => model.coefficients[name]),
      peers.pbc.coefficients,
      1e-9,
    );
    const survival = model.predictSurvival(toRows(table).slice(0, 3), { times: [365, 1826, 3652] });
    expectClose(flatten(survival), peers.pbc.survival, 1e-9);
  });

  test("the decrease in the Cox deviance is coxph's likelihood ratio statistic", async () => {
    const { deviance } = await lassoPath(x, data.time, { status: data.status, lambda: [10, 0] });
    expectClose(deviance[0] - deviance[1], peers.cox.efron.statistic[0], 1e-9);
  });

  test.each([
    ["logit", { y: "successes", trials: "trials" }],
    ["cloglog", { y: "successes", trials: "trials", link: "cloglog" }],
    ["gamma", { y: "amount", family: "gamma", offset: "offset" }],
  ])("%s equals glm, with its dispersion", async (name, options) => {
    const fit = await fitAll(options);
    expectClose(listCoefficients(fit.model()), peers.glm[name].coefficients, 1e-7);
    expectClose(fit.path.deviance[0], peers.glm[name].deviance[0], 1e-9);
    expectClose(fit.dispersion, peers.glm[name].dispersion[0], 1e-6);
  });

  test("negativeBinomial equals glm.nb", async () => {
    const fit = await fitAll({ y: "count", family: "negativeBinomial", offset: "offset" });
    const { simulated, biochemists } = peers.negativeBinomial;
    expectClose(fit.theta, simulated.theta[0], 1e-5);
    expectClose(listCoefficients(fit.model()), simulated.coefficients, 1e-6);
    expectClose(fit.path.deviance[0], simulated.deviance[0], 1e-5);
    // With at least 10 rows for each candidate, θ is that of the full model.
    const articles = await readDataTable("biochemists");
    const { theta } = await select(articles, { y: "art", family: "negativeBinomial" });
    expectClose(theta, biochemists.theta[0], 1e-5);
  });

  test("multinomial equals nnet's multinom", async () => {
    const fitted = (await fitAll({ y: "class", family: "multinomial", weights: "weight" })).model();
    const model = loadModel(JSON.stringify(fitted));
    const [first, ...others] = model.classes.map((name) => [
      model.classIntercepts[name],
      ...Object.values(model.classCoefficients[name]),
    ]);
    const contrasts = others.flatMap((values) => values.map((value, j) => value - first[j]));
    expectClose(contrasts, peers.multinomial.coefficients, 1e-6);
    const probabilities = flatten(Object.values(model.predictProbabilities(firstRows)));
    expectClose(probabilities, peers.multinomial.probabilities, 1e-6);
  });
});

describe("glmnet at a tight threshold", () => {
  const { status, weight: weights, offset } = data;
  test.each([
    ["efron", "time", { status }],
    ["breslow", "time", { status, ties: "breslow", weights, offset, l1Ratio: 0.5 }],
    ["intervals", "time", { status, start: data.start, strata: data.stratum }],
    ["trials", "successes", { trials: data.trials }],
    ["negativeBinomial", "count", { theta: 1.5 }],
    ["gamma", "amount", { family: "gamma" }],
    ["multinomial", "class", { family: "multinomial" }],
    ["multinomialNet", "class", { family: "multinomial", weights, l1Ratio: 0.5 }],
  ])("has the same path: %s", async (name, y, options) => {
    const path = await lassoPath(x, data[y], { ...options, lambda: peers.lambda });
    const coefficients = peers.lambda.flatMap((_, k) => [...path.coefficients(k)]);
    expectClose(coefficients, peers.paths[name].coefficients, 1e-6);
    const { lambda } = await lassoPath(x, data[y], options);
    expectClose(lambda[0], peers.paths[name].first[0], 1e-6);
  });

  const durations = { y: "time", status: "status" };
  const successes = { y: "successes", trials: "trials" };
  const classes = { y: "class", family: "multinomial" };
  test.each([
    ["coxDeviance", "deviance", { ...durations, ties: "breslow" }],
    ["coxConcordance", "concordance", durations],
    ["intervalConcordance", "concordance", { ...durations, start: "start" }],
    ["trialDeviance", "deviance", successes],
    ["trialClass", "class", successes],
    ["classDeviance", "deviance", classes],
    ["classError", "class", classes],
  ])("has the same cross-validation: %s", async (name, measure, options) => {
    const foldIds = data.time.map((_, i) => (i + 1) % 4);
    const { cv } = await select(data, { ...options, x: NAMES, cv: { foldIds, measure } });
    expect(cv.measure).toBe(measure);
    for (const field of ["mean", "standardError"]) {
      const values = Array.from({ length: 10 }, (_, i) => cv[field][4 * i + 3]);
      expectClose(values, peers.cv[name][field], 1e-5, 1, field);
    }
  });
});
