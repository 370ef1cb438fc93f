import { fitModel, posterior } from "riata";
import { describe, expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { makeRandom } from "../support/random.js";
import { expected, findEffect, rows, table } from "./support.js";

const TERMS = "a + log(b) + g*h";
const MODELS = {
  gaussian: { formula: `y ~ ${TERMS}` },
  weighted: { formula: `y ~ ${TERMS}`, weights: "w" },
  logResponse: { formula: `log(positive) ~ ${TERMS}` },
  logit: { formula: `binary ~ ${TERMS}` },
  probit: { formula: `binary ~ ${TERMS}`, link: "probit" },
  cloglog: { formula: `binary ~ ${TERMS}`, link: "cloglog" },
  poisson: { formula: `count ~ ${TERMS}`, exposure: "w" },
  trials: { formula: `successes ~ ${TERMS}`, trials: "trials" },
  gamma: { formula: `positive ~ ${TERMS}`, family: "gamma" },
  negativeBinomial: { formula: `count ~ ${TERMS}`, exposure: "w", family: "negativeBinomial" },
};
const COX_MODELS = {
  cox: { formula: `time ~ ${TERMS}`, status: "status" },
  breslow: { formula: `time ~ ${TERMS}`, status: "status", ties: "breslow" },
  startStop: { formula: `time ~ ${TERMS}`, status: "status", start: "entry", strata: "f" },
};
const ERROR_OPTIONS = { classical: { classical: true }, rows: {}, clusters: { cluster: "site" } };

const listTestedEffects = async (fit, options) =>
  (await fit.effects(options)).filter(({ standardError }) => standardError !== undefined);

describe.each(Object.entries(MODELS))("%s", (name, options) => {
  const reference = expected.fits[name];

  test("has R's coefficients, deviance and p-values", async () => {
    const fit = await fitModel(table, { ...options, classical: true });
    expectClose(
      [fit.intercept, ...Object.values(fit.coefficients)],
      reference.coefficients,
      1e-6,
      0,
    );
    const pValues = (await listTestedEffects(fit)).map(({ pValue }) => pValue);
    expectClose(pValues, reference.pValues.slice(1), 1e-5, 0);
    // A deviance depends on θ to first order, so it has the precision of the estimates.
    if (!options.weights) expectClose(fit.deviance, reference.deviance[0], fit.theta ? 1e-6 : 1e-9);
  });

  test.each(Object.entries(ERROR_OPTIONS))(
    "has R's standard errors for %s",
    async (errors, errorOptions) => {
      const fit = await fitModel(table, { ...options, ...errorOptions });
      expect(fit.errors).toBe(errors);
      expectClose(Object.values(fit.standardError), reference[errors], 1e-6, 0);
      const standardErrors = (await listTestedEffects(fit)).map((effect) => effect.standardError);
      expectClose(standardErrors, reference[errors].slice(1), 1e-6, 0);
    },
  );
});

describe.each(Object.entries(COX_MODELS))("%s", (name, options) => {
  const reference = expected.fits[name];

  test.each(Object.entries(ERROR_OPTIONS))(
    "agrees with coxph for %s",
    async (errors, errorOptions) => {
      const fit = await fitModel(table, { ...options, ...errorOptions });
      expectClose(Object.values(fit.coefficients), reference.coefficients, 1e-6, 0);
      expectClose(Object.values(fit.standardError), reference[errors], 1e-6, 0);
      expect(fit.summary()).not.toContain("intercept");
      const pValues = (await listTestedEffects(fit)).map(({ pValue }) => pValue);
      if (errors === "classical") expectClose(pValues, reference.pValues, 1e-5, 0);
    },
  );

  test("counts a row as often as its frequency", async () => {
    const counted = await fitModel(table, { ...options, frequencies: "trials" });
    const repeated = await fitModel(
      rows.flatMap((row) => Array(row.trials).fill(row)),
      options,
    );
    expectClose(counted.standardError, repeated.standardError, 1e-6, 0);
  });
});

describe("multinomial", () => {
  const formula = `class ~ ${TERMS}`;

  test("agrees with nnet, against the first class", async () => {
    const { coefficients, classical, deviance } = expected.fits.multinomial;
    const fit = await fitModel(table, { formula, classical: true });
    const effects = await listTestedEffects(fit);
    expectClose(
      effects.map(({ estimate }) => estimate),
      coefficients.filter((_, i) => i % 8 > 0),
      1e-5,
    );
    expectClose(Object.values(fit.standardError), classical, 1e-5, 0);
    expectClose(fit.deviance, deviance[0], 1e-9);
    expect(effects[7]).toMatchObject({ term: "a", class: "m", referenceClass: "k" });
  });

  test.each([{}, { cluster: "site" }, { frequencies: "f" }])(
    "of two classes has the binomial's jackknife, with %j",
    async (options) => {
      const [classes, binomial] = await Promise.all(
        ["multinomial", "binomial"].map((family) =>
          fitModel(table, { ...MODELS.logit, ...options, family }),
        ),
      );
      expectClose(
        Object.values(classes.standardError),
        Object.values(binomial.standardError),
        1e-6,
        0,
      );
    },
  );

  test("compares with the class that the option reference names, and confines an infinite estimate", async () => {
    const data = rows.filter((row) => row.class !== "l" || row.g !== "r");
    const effects = await (
      await fitModel(data, { formula: "class ~ g", reference: { class: "m" } })
    ).effects();
    const [finite, infinite] = effects.filter(({ term }) => term === "g=r");
    const count = (g, name) => data.filter((row) => row.g === g && row.class === name).length;
    expectClose(
      finite.ratio,
      count("r", "k") / count("r", "m") / (count("p", "k") / count("p", "m")),
      1e-6,
    );
    expect(infinite).toMatchObject({ class: "l", referenceClass: "m", estimate: -Infinity });
  });
});

test("a Cox level with no event has an infinite estimate", async () => {
  const data = rows.map((row) => (row.g === "r" ? { ...row, status: 0 } : row));
  const fit = await fitModel(data, { formula: "time ~ a + g", status: "status" });
  expect(findDiagnostic(fit, "SEPARATION").columns).toEqual(["g"]);
  expect((await fit.effects()).map(({ estimate }) => Number.isFinite(estimate))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test("intervals at any level are those of confint", async () => {
  const fit = await fitModel(table, { ...MODELS.gaussian, classical: true });
  const effects = await listTestedEffects(fit, { level: 0.9 });
  for (const limit of ["lower", "upper"])
    expectClose(
      effects.map((effect) => effect[limit]),
      expected.limits[limit].slice(1),
      1e-9,
    );
  await expectFailure(fit.effects({ level: 95 }), "INVALID_OPTION", "level");
});

test("a curve's row is the contrast of its quartiles, and each variable has the F test of drop1", async () => {
  const fit = await fitModel(table, { formula: "y ~ spline(a, 4) + g", classical: true });
  const [curve, level] = await fit.effects();
  const { quartiles, estimate, standardError, pValues } = expected.curve;
  expectClose(
    [curve.from, curve.to, curve.estimate, curve.standardError],
    [...quartiles, ...estimate, ...standardError],
    1e-9,
  );
  expectClose([curve.variablePValue, level.variablePValue], pValues, 1e-8, 0);
});

test("a posterior with every variable forced has the fit's estimates and intervals", async () => {
  const x = ["a", "b", "g"];
  const options = { y: "y", x, classical: true };
  const post = await posterior(table, { ...options, force: x });
  const pickInterval = ({ estimate, lower = 0, upper = 0 }) => [estimate, lower, upper];
  const effects = await post.effects();
  expectClose(
    effects.map(pickInterval),
    (await (await fitModel(table, options)).effects()).map(pickInterval),
    1e-5,
  );
  expect(effects.map(({ inclusion }) => inclusion)).toEqual([1, 1, 1, 1, 1]);
  for (const response of ["y", "binary", "count"]) {
    const family = response === "count" ? "poisson" : undefined;
    const forced = await posterior(table, {
      formula: `${response} ~ a + g*h`,
      force: ["a", "g:h"],
      family,
    });
    const fit = await fitModel(table, { formula: `${response} ~ a + g*h`, family });
    const [actual, reference] = await Promise.all(
      [forced, fit].map(async (result) => findEffect(await result.effects(), "a")),
    );
    expectClose(actual.estimate, reference.estimate, 1e-6, 0);
    expectClose(actual.upper - actual.lower, reference.upper - reference.lower, 0.2, 0);
    expect(forced.summary()).not.toMatch(/NaN|undefined/);
  }
});

describe("an infinite estimate", () => {
  test("of one level has no error, and leaves the other effects valid", async () => {
    const data = rows.map((row) => (row.g === "r" ? { ...row, binary: 0 } : row));
    const fit = await fitModel(data, { formula: "binary ~ a + g" });
    expect(findDiagnostic(fit, "SEPARATION").message).toMatch(/"g=r".*infinite/);
    const effects = await fit.effects();
    expect(findEffect(effects, "g=r")).toMatchObject({ estimate: -Infinity, ratio: 0 });
    expect(findEffect(effects, "g=r")).not.toHaveProperty("pValue");
    const others = await fitModel(
      data.filter(({ g }) => g !== "r"),
      { formula: "binary ~ a + g" },
    );
    expectClose(fit.standardError, others.standardError, 1e-5, 0);
  });

  test("under complete separation is that of every effect", async () => {
    const data = rows.map((row) => ({ ...row, binary: Number(row.a > 50) }));
    const effects = await (await fitModel(data, { formula: "binary ~ a + b + c" })).effects();
    expect(effects.map(({ estimate, pValue }) => [Math.abs(estimate), pValue])).toEqual(
      Array(3).fill([Infinity, undefined]),
    );
  });
});

test("an aliased term has no row, and is reported", async () => {
  const fit = await fitModel(
    rows.map((row) => ({ ...row, sum: row.a + row.b })),
    { formula: "y ~ a + b + sum" },
  );
  expect((await fit.effects()).map(({ term }) => term)).toEqual(["a", "b"]);
  expect(findDiagnostic(fit, "DEPENDENT_COLUMN").columns).toEqual(["sum"]);
});

test("a level of one row or one cluster keeps the model's own error", async () => {
  const data = rows.map((row, i) => ({
    ...row,
    single: Number(i === 9),
    inSite: Number(row.site === "s3"),
  }));
  for (const [term, cluster] of [
    ["single", false],
    ["inSite", "site"],
  ]) {
    const formula = `y ~ a + ${term}`;
    const [fit, classical] = await Promise.all(
      [{ cluster }, { classical: true }].map((options) => fitModel(data, { formula, ...options })),
    );
    expect(findDiagnostic(fit, "SINGLE_UNIT").columns).toEqual([term]);
    expectClose(fit.standardError[term], classical.standardError[term], 0.1, 0);
  }
});

test("too few rows for the terms is an error", () =>
  expectFailure(fitModel(rows.slice(0, 4), { y: "y", x: ["a", "b", "c", "w"] }), "TOO_FEW_ROWS"));

test.each([
  ["clusters", (i) => ({ patientId: i >> 3 }), (i) => i % 8 === 0, 0],
  ["time", (i) => ({ date: new Date(Date.UTC(2020, 0, 1 + i)) }), () => true, 0.8],
])(
  "by default, intervals keep their coverage where rows depend by %s",
  async (errors, getGroup, isRedrawn, correlation) => {
    const RUN_COUNT = 100;
    let coveredCount = 0;
    for (let seed = 0; seed < RUN_COUNT; seed++) {
      const random = makeRandom(seed);
      let [x, noise] = [0, 0];
      const data = generateArray(320, (i) => {
        if (isRedrawn(i))
          [x, noise] = [x, noise].map((value) => correlation * value + random.normal());
        return { ...getGroup(i), x, y: x + noise + random.normal() / 2 };
      });
      const fit = await fitModel(data, { y: "y" });
      expect(fit.errors).toBe(errors);
      const [{ lower, upper }] = await fit.effects();
      coveredCount += Number(lower < 1 && 1 < upper);
    }
    expect(coveredCount).toBeGreaterThanOrEqual(88);
  },
);
