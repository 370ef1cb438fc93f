// The importance-weighted sampler of a GLM against enumeration, where the deviance is far from quadratic.
import { posterior } from "riata";
import { expect, test } from "vitest";
import { expectClose } from "../support/expect.js";
import { drawData } from "../support/random.js";

const strongLogistic = drawData(3, "binomial", 160, 10, [2.5, -2, 0.7, 0.6, 0, 0.5]);
const counts = drawData(4, "poisson", 80, 10, [0.9, -0.5, 0.2, 0.2]);
const rareLevel = counts.y.map((count, row) => Number(count === 0 && row % 4 === 0));

test.each([
  ["a strong logistic signal", strongLogistic, {}],
  ["the same with maximum likelihood refits", strongLogistic, { classical: true }],
  ["a rare level whose counts are all 0", { ...counts, rareLevel }, { family: "poisson" }],
])("%s", async (_, data, given) => {
  const options = { y: "y", nonlinear: false, ...given };
  const exact = await posterior(data, { ...options, method: "exact" });
  const sampled = await posterior(data, { ...options, method: "gibbs" });
  expect(sampled.converged).toBe(true);
  // Four times the standard error at which the sampler stops.
  for (const name of exact.variables)
    expect(Math.abs(sampled.regularInclusion[name] - exact.regularInclusion[name])).toBeLessThan(
      0.02,
    );
  expect(Math.abs(sampled.logC - exact.logC)).toBeLessThan(0.05);
  expect(sampled.best).toEqual(exact.best);
  expectClose([sampled.models[0].logBayesFactor], [exact.models[0].logBayesFactor], 1e-4);
  expect(Math.abs(sampled.coefficients.x1 / exact.coefficients.x1 - 1)).toBeLessThan(0.01);
});
