import { quantile } from "d3-array";
import { fitModel, posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { readDataTable } from "../support/data.js";
import { expectClose, expectFailure } from "../support/expect.js";
import { makeRandom } from "../support/random.js";
import { findEffect, table } from "./support.js";

const random = makeRandom(2);
const DAYS = ["Fri", "Mon", "Sat", "Thu"];
const data = generateArray(1500, () => {
  const row = {
    day: random.pick(DAYS),
    income: 40_000 + 18_000 * random.normal(),
    dose: 0.004 * random.normal(),
    flag: random.integer(0, 1),
    age: 20 + 60 * random.uniform(),
    noise: random.normal(),
  };
  const eta =
    1.2 * (row.day === "Sat") +
    row.income / 30_000 -
    150 * row.dose +
    row.flag +
    ((row.age - 45) / 20) ** 2 -
    3;
  return { ...row, y: Number(random.uniform() < 1 / (1 + Math.exp(-eta))) };
});
const options = { y: "y", reference: { day: "Mon" } };
const RESULTS = {
  select: await select(data, options),
  posterior: await posterior(data, options),
  fitModel: await fitModel(data, {
    formula: "y ~ . + spline(age, 3)",
    reference: options.reference,
  }),
};

/** The change in the model's linear predictor when one column goes from `from` to `to`. */
function predictChange(model, column, from, to) {
  const [before, after] = model.predict(
    [from, to].map((value) => ({ ...data[0], [column]: value })),
    { scale: "link" },
  );
  return after - before;
}

describe.each(Object.entries(RESULTS))("of %s", (call, fit) => {
  test("every level has a row against the named reference", async () => {
    const levels = (await fit.effects()).filter(({ variable }) => variable === "day");
    expect(levels.map(({ level }) => level)).toEqual(["Mon", "Fri", "Sat", "Thu"]);
    for (const { term, level, reference, rowCount, estimate, ratio } of levels) {
      expect([term, reference]).toEqual([`day=${level}`, "Mon"]);
      expect(rowCount).toBe(data.filter(({ day }) => day === level).length);
      expectClose(
        [estimate, Math.log(ratio)],
        Array(2).fill(predictChange(fit.model(), "day", "Mon", level)),
        1e-12,
      );
    }
  });

  test("a ratio is per a round step near the standard deviation", async () => {
    const effects = await fit.effects();
    for (const [term, step] of [
      ["income", 20_000],
      ["dose", 0.005],
      ["flag", 1],
    ]) {
      const { unit, estimate, ratio } = findEffect(effects, term);
      expect(unit).toBe(step);
      // A posterior may average over an improbable curve, and then gives the slope between the quartiles.
      const values = data.map((row) => row[term]);
      const [from, to] = [0.25, 0.75].map((probability) => quantile(values, probability));
      const slope = predictChange(fit.model(), term, from, to) / (to - from);
      expectClose([estimate * unit, Math.log(ratio)], Array(2).fill(slope * step), 1e-12);
    }
  });

  test("a curve has one row, from its lower to its upper quartile", async () => {
    const [curve, ...others] = (await fit.effects()).filter(({ variable }) => variable === "age");
    expect([others, curve.isMonotonic]).toEqual([[], false]);
    for (const [limit, count] of [
      [curve.from, 375],
      [curve.to, 1125],
    ])
      expect(data.filter(({ age }) => age < limit)).toHaveLength(count);
    expectClose(curve.estimate, predictChange(fit.model(), "age", curve.from, curve.to), 1e-12);
  });

  test("intervals are given where they are valid, and cover the truth", async () => {
    const { lower, upper, ratioLower, inclusion, unit } = findEffect(
      await fit.effects({ level: 0.99 }),
      "income",
    );
    expect(inclusion).toBe(fit.regularInclusion?.income);
    if (call === "select")
      return expect([lower, upper, ratioLower]).toEqual(Array(3).fill(undefined));
    expect(lower < 1 / 30_000 && 1 / 30_000 < upper).toBe(true);
    expectClose(ratioLower, Math.exp(lower * unit), 1e-12);
    expect(findEffect(await fit.effects({ level: 0.5 }), "income").lower).toBeGreaterThan(lower);
  });

  test("the summary prints the same rows", async () => {
    const { ratio } = findEffect(await fit.effects(), "income");
    expect(fit.summary()).toMatch(new RegExp(`\nincome .* per 20,000 +${ratio.toFixed(2)}`));
    expect(fit.summary()).toMatch(/\nday=Mon .* reference /);
    expect(fit.summary()).toContain("age both rises and falls");
  });

  test("a partial effect is the change in the prediction from the median", async () => {
    const { points, reference, histogram } = await fit.partialEffect("age");
    expect(data.filter(({ age }) => age < reference)).toHaveLength(750);
    for (const { value, estimate, lower = estimate, upper = estimate } of points) {
      expectClose(estimate, predictChange(fit.model(), "age", reference, value), 1e-12);
      expect(lower <= estimate && estimate <= upper).toBe(true);
    }
    expectClose(
      histogram.reduce((sum, { rowCount }) => sum + rowCount, 0),
      0.99 * data.length,
      0.002,
    );
    await expectFailure(fit.partialEffect("aeg"), "UNKNOWN_COLUMN", '"age"');
  });
});

test("a posterior's rows of terms have the intervals of intervals()", async () => {
  const post = await posterior(await readDataTable("heart"), { y: "chd" });
  const intervals = await post.intervals();
  for (const { term, estimate, lower, upper } of await post.effects())
    if (term in intervals && lower !== undefined && !(`curve(${term})` in intervals))
      expectClose({ estimate, lower, upper }, intervals[term], 1e-12);
  expect(new Set((await post.effects()).map(({ variable }) => variable))).toEqual(
    new Set(post.variables),
  );
});

test("a main effect in an interaction says where it holds, and its partial effect is the average", async () => {
  const fit = await fitModel(data, { formula: "y ~ age*day + age:income", family: "gaussian" });
  const effects = await fit.effects();
  expect(findEffect(effects, "age").condition).toBe("day = Fri, income = 0");
  expect(findEffect(effects, "day=Sat").condition).toBe("age = 0");
  const { points, reference, averagedOver } = await fit.partialEffect("age");
  const predictMean = (age) =>
    fit
      .model()
      .predict(data.map((row) => ({ ...row, age })))
      .reduce((a, b) => a + b) / data.length;
  expect(averagedOver).toEqual(["day", "income"]);
  expectClose(points[0].estimate, predictMean(points[0].value) - predictMean(reference), 1e-12);
});

test("a missing-value code and missing text have rows of their own", async () => {
  const messy = data.map((row, i) => ({
    ...row,
    age: i % 3 ? Math.round(row.age) : 999,
    day: i % 10 ? row.day : null,
  }));
  const effects = await (await fitModel(messy, { y: "y", x: ["age", "day"] })).effects();
  expect(findEffect(effects, "age").unit).toBe(10);
  expect(findEffect(effects, "age=999").rowCount).toBe(500);
  expect(findEffect(effects, "day=(missing)")).toMatchObject({ reference: "Fri", rowCount: 150 });
});

test("effects do not depend on the caller's arrays once the call has settled", async () => {
  const columns = Object.fromEntries(
    ["age", "income", "y"].map((name) => [name, Float64Array.from(data, (row) => row[name])]),
  );
  const fits = await Promise.all(
    [select, posterior, fitModel].map((run) => run(columns, { y: "y" })),
  );
  const before = await Promise.all(fits.map((fit) => fit.effects()));
  for (const name of ["age", "income"]) columns[name].fill(0);
  expect(await Promise.all(fits.map((fit) => fit.effects()))).toEqual(before);
});

test.each([
  ["class", {}],
  ["time", { status: "status" }],
  ["positive", { family: "gamma" }],
  ["count", { family: "negativeBinomial" }],
  ["successes", { trials: "trials" }],
])(
  "for %s with %j, a posterior and a selection of forced variables have the effects of fitModel",
  async (y, extra) => {
    const common = { formula: `${y} ~ spline(a, 2) + g*h`, classical: true, ...extra };
    const reference = await (await fitModel(table, common)).effects();
    for (const run of [select, posterior]) {
      const effects = await (await run(table, { ...common, force: ["a", "g:h"] })).effects();
      expect(effects.map((row) => [row.class, row.term])).toEqual(
        reference.map((row) => [row.class, row.term]),
      );
      expectClose(
        effects.map(({ estimate }) => estimate),
        reference.map(({ estimate }) => estimate),
        1e-4,
      );
      // The posterior of grouped counts allows for their overdispersion.
      if (run === select || extra.trials) continue;
      const getWidth = ({ lower = 0, upper = 1 }) => upper - lower;
      expectClose(effects.map(getWidth), reference.map(getWidth), 0.1, 0);
    }
  },
);
