// Intervals for a new count.
import { posterior, simulateData } from "riata";
import { expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { expectFailure } from "../support/expect.js";
import { makeRandom } from "../support/random.js";
import { computeMean } from "./support.js";

/** With a `multiplier` above 1 the counts come in batches, and their dispersion is that multiplier. */
function drawCounts(random, rowCount, intercept, multiplier = 1) {
  return generateArray(rowCount, () => {
    const [x, noise, days] = [random.normal(), random.normal(), random.integer(1, 3)];
    const y = multiplier * random.poisson((days * Math.exp(intercept + x / 2)) / multiplier);
    return { x, noise, days, y };
  });
}

const options = { y: "y", exposure: "days" };

function computePoissonQuantile(mean, probability) {
  let [count, mass] = [0, Math.exp(-mean)];
  for (let total = mass; total < probability; total += mass) mass *= mean / ++count;
  return count;
}

test("with a well-determined mean they are the Poisson quantiles", async () => {
  const post = await posterior(drawCounts(makeRandom(1), 20_000, 1), { ...options, dispersion: 1 });
  const data = [-9, -2, 0, 1, 2].map((x) => ({ x, noise: 0, days: 2 }));
  for (const { estimate, lower, upper } of await post.intervals({
    data,
    covers: "observation",
    level: 0.9,
  }))
    expect([lower, upper]).toEqual(
      [0.05, 0.95].map((probability) => computePoissonQuantile(estimate, probability)),
    );
});

test.each([
  ["large counts", 200, 4, 1],
  ["few rows", 15, 4, 1],
  ["overdispersed counts", 200, 4, 5],
  ["huge counts", 200, 17, 1],
])("they have their coverage for %s", async (_, rowCount, intercept, multiplier) => {
  const coverages = [];
  for (let seed = 0; seed < 20; seed++) {
    const random = makeRandom(seed);
    const post = await posterior(drawCounts(random, rowCount, intercept, multiplier), options);
    const data = drawCounts(random, 300, intercept, multiplier);
    const intervals = await post.intervals({ data, covers: "observation", level: 0.9 });
    coverages.push(
      computeMean(intervals.map(({ lower, upper }, i) => lower <= data[i].y && data[i].y <= upper)),
    );
  }
  expect(computeMean(coverages)).toBeGreaterThan(0.88);
  // Counts are discrete, and with few rows the estimated dispersion is biased up by its limit of 1.
  expect(computeMean(coverages)).toBeLessThan(0.95);
});

test("no exposure gives no count, and an invalid row follows onInvalid", async () => {
  const post = await posterior(drawCounts(makeRandom(1), 200, 1), options);
  const data = [
    { x: 0, noise: 0, days: 0 },
    { x: "?x", noise: 0, days: 1 },
  ];
  expect(await post.intervals({ data, covers: "observation", onInvalid: "nan" })).toEqual([
    { estimate: 0, lower: 0, upper: 0 },
    { estimate: Number.NaN, lower: Number.NaN, upper: Number.NaN },
  ]);
  await expectFailure(
    post.intervals({ data, covers: "observation", scale: "link" }),
    "INVALID_OPTION",
    "scale",
  );
});

test("a negative binomial interval allows for theta", async () => {
  const { data } = await simulateData({
    design: { family: "negativeBinomial", rows: 4000, intercept: 4, coefficients: [0.5, 0] },
  });
  const post = await posterior(data, { y: "y", family: "negativeBinomial" });
  const intervals = await post.intervals({ data, covers: "observation", level: 0.8 });
  const coverage = computeMean(
    intervals.map(({ lower, upper }, i) => lower <= data.y[i] && data.y[i] <= upper),
  );
  expect(coverage).toBeGreaterThan(0.785);
  expect(coverage).toBeLessThan(0.83);
});
