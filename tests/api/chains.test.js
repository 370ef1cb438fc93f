// The option `chains` of posterior.
import { posterior } from "riata";
import { expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { mean } from "../support/algebra.js";
import { expectClose, expectFailure } from "../support/expect.js";
import { drawData } from "../support/random.js";

const data = drawData(3, "gaussian", 50, 10, [0.6, 0, 0.4, 0, 0.3], { chain: 0.8 });
const exact = await posterior(data, { y: "y", method: "exact" });
const sample = (options) => posterior(data, { y: "y", method: "gibbs", ...options });

test.each([1, 2, 7, 64])("%d chains converge to the enumerated probabilities", async (chains) => {
  const sampled = await sample({ chains });
  expect(sampled.converged).toBe(true);
  expectClose(sampled.regularInclusion, exact.regularInclusion, 0.02);
});

test("the default is 4 chains", async () => {
  const { regularInclusion } = await sample({ sweeps: 64 });
  expect((await sample({ sweeps: 64, chains: 4 })).regularInclusion).toEqual(regularInclusion);
  expect((await sample({ sweeps: 64, chains: 5 })).regularInclusion).not.toEqual(regularInclusion);
});

test("16 times the chains divide the error, and its estimate, by about 4", async () => {
  const measureErrors = async (chains) => {
    const runs = await Promise.all(
      generateArray(20, (seed) => sample({ chains, sweeps: 200, seed })),
    );
    expect(runs[0].sweeps).toBe(200);
    const computeRms = (getValue) =>
      Math.sqrt(
        mean(runs.flatMap((run) => exact.variables.map((name) => getValue(run, name) ** 2))),
      );
    return {
      actual: computeRms((run, name) => run.regularInclusion[name] - exact.regularInclusion[name]),
      reported: computeRms((run, name) => run.standardError[name]),
    };
  };
  const [few, many] = [await measureErrors(2), await measureErrors(32)];
  expectClose(few.actual / many.actual, 4, 0.4);
  expectClose(few.reported / many.reported, 4, 0.4);
});

test.each([0, 1.5, 65])("chains: %d is rejected", (chains) =>
  expectFailure(sample({ chains }), "INVALID_OPTION", "chains", "1 to 64"),
);
