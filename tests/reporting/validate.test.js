import { fitModel, select, validate } from "riata";
import { describe, expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { readDataTable, toRows } from "../support/data.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { drawData, makeRandom } from "../support/random.js";
import { computeMean, findEffect, rows } from "./support.js";

const heart = await readDataTable("heart");
const getEstimates = (metrics) =>
  Object.fromEntries(Object.entries(metrics).map(([name, { estimate }]) => [name, estimate]));

/** Calls `select` on the rows outside each fold, as a user would. */
async function predictByFold(data, foldIds, options) {
  const predictions = new Float64Array(data.length).fill(Number.NaN);
  for (const fold of new Set(foldIds.filter(Boolean))) {
    const fit = await select(
      data.filter((_, i) => foldIds[i] !== fold),
      options,
    );
    for (const [i, value] of fit.model().predict(data, { onInvalid: "mean" }).entries())
      if (foldIds[i] === fold) predictions[i] = value;
  }
  return predictions;
}

describe("each fold repeats the whole call", () => {
  const random = makeRandom(4);
  const messy = generateArray(300, (i) => {
    const [age, dose, noise] = [20 + 60 * random.uniform(), random.normal(), random.normal()];
    const region = i === 17 ? "rare" : random.pick(["north", "south", null]);
    const y = ((age - 50) / 15) ** 2 + dose + (region === "south") + random.normal();
    return {
      age: i === 5 || i === 6 ? 9999 : Math.round(age),
      dose: i % 9 === 0 ? null : dose,
      noise,
      region,
      y: i === 40 ? 5000 : i === 41 ? null : y,
    };
  });

  test.each([
    ["the defaults", { y: "y" }],
    ["imputation and cvMin", { y: "y", missing: "impute", criterion: "cvMin", outliers: "keep" }],
    ["a formula", { formula: "y ~ spline(age, 3) + dose*noise", criterion: "bic" }],
  ])("with %s", async (_, options) => {
    // Rows 5 and 6 are in different folds, in each of which the other 9999 is no code.
    const result = await validate(messy, { ...options, foldIds: messy.map((_, i) => i % 5) });
    const expected = await predictByFold(messy, result.foldIds, options);
    expect(result.predictions[41]).toBeNaN();
    expectClose([...result.predictions].toSpliced(41, 1), [...expected].toSpliced(41, 1), 1e-7);
  });

  test("and scores the outliers and incomplete rows that the fits leave out", async () => {
    const result = await validate(messy, { y: "y" });
    expect(result.rowCount).toBe(299);
    expect(findDiagnostic(result, "OUTLIER_ROWS").rows).toEqual([41]);
    expect(findDiagnostic(result, "INCOMPLETE_ROWS").message).toContain("scored");
    expect(result.metrics.rmse.estimate).toBeGreaterThan(250);
  });
});

describe("the metrics follow from the predictions", () => {
  test("for gaussian, with weights", async () => {
    const result = await validate(rows, { y: "y", x: ["a", "b", "g"], weights: "w" });
    const average = (getValue, fold = 0) => {
      const kept = rows
        .map((row, i) => ({ ...row, error: row.y - result.predictions[i] }))
        .filter((_, i) => result.foldIds[i] !== fold);
      return (
        computeMean(kept.map((row) => row.w * getValue(row))) / computeMean(kept.map(({ w }) => w))
      );
    };
    const [squaredError, mean] = [average(({ error }) => error ** 2), average(({ y }) => y)];
    const computeMae = (fold) => average(({ error }) => Math.abs(error), fold);
    const r2 = 1 - squaredError / average(({ y }) => (y - mean) ** 2);
    expectClose(
      getEstimates(result.metrics),
      { rmse: Math.sqrt(squaredError), mae: computeMae(), r2 },
      1e-12,
    );
    const deleted = generateArray(10, (fold) => computeMae(fold + 1));
    const variance = 9 * computeMean(deleted.map((value) => (value - computeMean(deleted)) ** 2));
    const absoluteError = computeMae();
    const rowVariance =
      average(({ w, error }) => w * (Math.abs(error) - absoluteError) ** 2) /
      rows.reduce((sum, { w }) => sum + w, 0);
    expect(result.metrics.mae.standardError).toBeGreaterThan(0.999999 * Math.sqrt(variance));
    expectClose(
      result.metrics.mae.standardError,
      Math.sqrt(Math.max(variance, rowVariance)),
      0.25,
      0,
    );
    expect(result.baseline.r2.estimate).toBeLessThan(0);
  });

  test("for binomial", async () => {
    const result = await validate(heart, { y: "chd" });
    const cases = Array.from(heart.column("chd"), (y, i) => ({
      y,
      p: result.predictions[i],
      fold: result.foldIds[i],
    }));
    const average = (getValue) => computeMean(cases.map(getValue));
    const { auc, calibrationSlope, ...others } = getEstimates(result.metrics);
    expectClose(
      others,
      {
        brier: average(({ y, p }) => (y - p) ** 2),
        logLoss: average(({ y, p }) => -Math.log(y ? p : 1 - p)),
        accuracy: average(({ y, p }) => Number(p > 0.5 === (y === 1))),
      },
      1e-12,
    );
    const [positives, negatives] = [1, 0].map((value) => cases.filter(({ y }) => y === value));
    const pairs = positives.flatMap((a) =>
      negatives.filter((b) => a.fold === b.fold).map((b) => a.p > b.p),
    );
    expectClose(auc, computeMean(pairs), 1e-12);
    // The slope leaves out the differences between the folds' intercepts.
    const logOdds = cases.map(({ y, p }) => ({ y, x: Math.log(p / (1 - p)) }));
    const calibration = await select(logOdds, { y: "y", force: "x", classical: true });
    expectClose(calibrationSlope, calibration.model().coefficients.x, 0.01);
    expect(result.baseline.auc).toEqual({ estimate: 0.5, standardError: 0 });
    expect([result.frequency.age, result.frequency.alcohol]).toEqual([1, 0]);
    expect(result.summary()).toMatch(/\nauc +0\.7\d\d ± 0\.0\d\d +0\.500/);
  });

  test("for poisson, whose null model has the exposure", async () => {
    const result = await validate(rows, { y: "count", x: ["a", "b"], exposure: "w" });
    const computeDeviance = (y, mean) => 2 * ((y && y * Math.log(y / mean)) - y + mean);
    const nullMeans = rows.map(({ w }, i) => {
      const training = rows.filter((_, j) => result.foldIds[j] !== result.foldIds[i]);
      return (
        (w * computeMean(training.map(({ count }) => count))) /
        computeMean(training.map((row) => row.w))
      );
    });
    for (const [metrics, means] of [
      [result.metrics, result.predictions],
      [result.baseline, nullMeans],
    ])
      expectClose(
        metrics.deviance.estimate,
        computeMean(rows.map(({ count }, i) => computeDeviance(count, means[i]))),
        1e-6,
      );
  });
});

describe("every family", () => {
  const x = ["a", "b", "c", "g"];
  const foldIds = rows.map((_, i) => i % 4);
  const averageRows = (getValue) => computeMean(rows.map(getValue));

  test.each([{}, { start: "entry", strata: "f" }])(
    "cox has Harrell's concordance, with %j",
    async (extra) => {
      const options = { y: "time", status: "status", x, ...extra };
      const result = await validate(rows, { ...options, foldIds });
      expectClose(result.predictions, await predictByFold(rows, result.foldIds, options), 1e-7);
      const cases = rows.map((row, i) => ({
        ...row,
        risk: result.predictions[i],
        fold: foldIds[i],
      }));
      const isComparable = (a, b) =>
        a.status &&
        a.fold === b.fold &&
        (b.time > a.time || (b.time === a.time && !b.status)) &&
        (!extra.start || (b.entry < a.time && a.f === b.f));
      const pairs = cases.flatMap((a) =>
        cases.filter((b) => isComparable(a, b)).map((b) => (1 + Math.sign(a.risk - b.risk)) / 2),
      );
      expectClose(result.metrics.concordance.estimate, computeMean(pairs), 1e-12);
      expect(result.baseline.concordance.estimate).toBe(0.5);
    },
  );

  test("multinomial scores its class probabilities", async () => {
    const { metrics, classProbabilities, predictions, classes } = await validate(rows, {
      y: "class",
      x,
      foldIds,
    });
    const heldOut = (
      await select(
        rows.filter((_, i) => i % 4),
        { y: "class", x },
      )
    )
      .model()
      .predictProbabilities([rows[0]]);
    for (const name of classes) expectClose(classProbabilities[name][0], heldOut[name][0], 1e-7);
    const getProbabilities = (i) => classes.map((name) => classProbabilities[name][i]);
    const expected = {
      brier: averageRows((row, i) =>
        getProbabilities(i).reduce((sum, p, k) => sum + (p - (classes[k] === row.class)) ** 2, 0),
      ),
      logLoss: averageRows((row, i) => -Math.log(classProbabilities[row.class][i])),
      accuracy: averageRows((_, i) => predictions[i] === Math.max(...getProbabilities(i))),
    };
    expectClose(getEstimates(metrics), expected, 1e-12);
  });

  test("binomial with trials scores each trial", async () => {
    const options = { x, force: x, classical: true };
    const expanded = rows.flatMap((row, i) =>
      generateArray(row.trials, (trial) => ({
        ...row,
        y: Number(trial < row.successes),
        fold: i % 4,
      })),
    );
    const grouped = await validate(rows, { ...options, y: "successes", trials: "trials", foldIds });
    const single = await validate(expanded, {
      ...options,
      y: "y",
      foldIds: expanded.map(({ fold }) => fold),
    });
    expectClose(getEstimates(grouped.metrics), getEstimates(single.metrics), 1e-6);
  });

  test.each([
    ["gamma", { y: "positive" }, (y, mean) => 2 * ((y - mean) / mean - Math.log(y / mean))],
    [
      "negativeBinomial",
      { y: "count", theta: 2 },
      (y, mean) => 2 * ((y && y * Math.log(y / mean)) - (y + 2) * Math.log((y + 2) / (mean + 2))),
    ],
  ])("%s has its own deviance", async (family, options, computeDeviance) => {
    const { metrics, baseline, predictions } = await validate(rows, {
      ...options,
      family,
      x,
      foldIds,
    });
    expectClose(
      metrics.deviance.estimate,
      averageRows((row, i) => computeDeviance(row[options.y], predictions[i])),
      1e-12,
    );
    expect(metrics.deviance.estimate).toBeLessThan(baseline.deviance.estimate);
  });
});

describe("nothing leaks", () => {
  test.each([
    ["binomial", "auc", 0.5, "bayesFactor"],
    ["binomial", "auc", 0.5, "aic"],
    ["gaussian", "r2", 0, "bayesFactor"],
    ["gaussian", "r2", 0, "aic"],
  ])("from %s noise with p ≫ n into %s = %d, under %s", async (family, name, chance, criterion) => {
    const estimates = [];
    for (let seed = 0; seed < 30; seed++) {
      const data = drawData(seed, family, 40, 400, [], {});
      estimates.push(
        (await validate(data, { y: "y", criterion, folds: 5 })).metrics[name].estimate,
      );
    }
    const mean = computeMean(estimates);
    const standardError = Math.sqrt(
      computeMean(estimates.map((value) => (value - mean) ** 2)) / 29,
    );
    expect(name === "r2" ? mean : Math.abs(mean - chance)).toBeLessThanOrEqual(
      name === "r2" ? 0 : 3 * standardError,
    );
  });

  test("from a row counter in a file that is sorted by the response", async () => {
    const sorted = toRows(heart)
      .toSorted((a, b) => a.chd - b.chd)
      .map((row, i) => ({ line: i + 1, ...row }));
    const result = await validate(sorted, { y: "chd" });
    expect(result.frequency).not.toHaveProperty("line");
    expect(result.metrics.auc.estimate).toBeLessThan(0.85);
  });

  test("between the rows of a detected cluster", async () => {
    const random = makeRandom(8);
    const data = generateArray(30, (patientId) => {
      const shared = Object.fromEntries(
        ["y", ...generateArray(25, (j) => `x${j}`)].map((name) => [name, random.normal()]),
      );
      return generateArray(6, () => ({ patientId, ...shared, y: shared.y + random.normal() / 5 }));
    }).flat();
    const options = { y: "y", criterion: "aic" };
    const result = await validate(data, { ...options, repeats: 2 });
    expect(new Set(data.map(({ patientId }, i) => `${patientId} ${result.foldIds[i]}`)).size).toBe(
      30,
    );
    expect(result.metrics.r2.estimate).toBeLessThan(0);
    const split = await validate(data, { ...options, foldIds: data.map((_, i) => i % 6) });
    expect(split.metrics.r2.estimate).toBeGreaterThan(0.5);
    expect(findDiagnostic(split, "SPLIT_CLUSTERS").columns).toEqual(["patientId"]);
  });

  test.each([0.9, 0])("along a detected date with the autocorrelation %d", async (correlation) => {
    const random = makeRandom(9);
    let noise = 0;
    const series = generateArray(200, (day) => {
      const x = random.normal();
      noise = correlation * noise + random.normal();
      return { day, date: new Date(Date.UTC(2021, 0, 1 + day)), x, y: x + noise };
    });
    const data = random.shuffled(series);
    const result = await validate(data, { y: "y", exclude: "day", folds: 4, repeats: 3 });
    const isBlocked = data.every(({ day }, i) => result.foldIds[i] === 1 + Math.floor(day / 50));
    expect([isBlocked, result.repeats]).toEqual(correlation ? [true, 1] : [false, 3]);
  });
});

test("with one row in each fold, the AUC compares rows across folds, and is ½ for the null model", async () => {
  const data = drawData(3, "binomial", 40, 2, [3]);
  const { metrics, baseline } = await validate(data, { y: "y", folds: 40 });
  expect(metrics.auc.estimate).toBeGreaterThan(0.8);
  expect(baseline.auc.estimate).toBe(0.5);
});

test("sparse columns give the result of dense ones, also beside a formula", async () => {
  const rowIndices = [...rows.keys()].filter((i) => rows[i].h === "yes");
  const values = rowIndices.map((i) => rows[i].b);
  const sparse = {
    rows: rows.length,
    columns: 1,
    values,
    rowIndices,
    columnPointers: [0, values.length],
    names: ["s"],
  };
  const dense = rows.map((row) => ({ ...row, s: row.h === "yes" ? row.b : 0 }));
  const calls = [
    [rows, { formula: "y ~ log(a)*g", sparse }],
    [dense, { formula: "y ~ log(a)*g + s" }],
  ];
  const [actual, expected] = await Promise.all(
    calls.map(([data, options]) => validate(data, { ...options, force: "s", classical: true })),
  );
  expectClose(actual.predictions, expected.predictions, 1e-9);
  const fits = await Promise.all(
    calls.map(async (call) => findEffect(await (await fitModel(...call)).effects(), "s")),
  );
  expectClose(
    ...fits.map(({ unit, estimate, standardError }) => [unit, estimate, standardError]),
    1e-9,
  );
});

test("a table of frequencies is split by observation", async () => {
  const counted = [0, 1].flatMap((x) => [0, 1].map((y) => ({ x, y, n: x === y ? 400 : 100 })));
  const { metrics, predictions } = await validate(counted, { y: "y", frequencies: "n" });
  expectClose([metrics.accuracy.estimate, metrics.auc.estimate], [0.8, 0.8], 0.002);
  expectClose([...predictions], [0.2, 0.2, 0.8, 0.8], 0.01);
});

test("the result depends on the seed, and not on the workers", async () => {
  const run = async (options) =>
    (await validate(heart, { y: "chd", repeats: 2, ...options })).toJSON();
  const progress = [];
  const inWorkers = await run({
    signal: new AbortController().signal,
    onProgress: ({ done, total }) => progress.push(done / total),
  });
  expect(await run({ workers: 1 })).toEqual(inWorkers);
  expect((await run({ seed: 1 })).foldIds).not.toEqual(inWorkers.foldIds);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect([progress.length > 20, progress.at(-1)]).toEqual([true, 1]);
});

test("an abort, a failing callback and a failing fold end the call", async () => {
  const controller = new AbortController();
  const options = { y: "chd", repeats: 100 };
  const onProgress = ({ done }) => done > 2 && controller.abort();
  await expectFailure(
    validate(heart, { ...options, signal: controller.signal, onProgress }),
    "ABORTED",
  );
  const throwLate = ({ done }) => {
    if (done > 2) throw new Error("stop");
  };
  await expectFailure(
    validate(heart, { ...options, onProgress: throwLate }),
    "CALLBACK_FAILED",
    "stop",
  );
  await expectFailure(
    validate(heart, { y: "chd", foldIds: heart.column("chd") }),
    "CONSTANT_RESPONSE",
    "held out as fold",
  );
  await expectFailure(
    validate(heart, { y: "chd", folds: 500 }),
    "INVALID_OPTION",
    "option folds is 500",
  );
  await expectFailure(
    validate(heart, { y: "chd", foldIds: [1, 2] }),
    "INVALID_OPTION",
    "option foldIds",
  );
});
