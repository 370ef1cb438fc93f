// Validation of options, and limits that are checked before any work.
import {
  bootstrap,
  bridge,
  bridgeLimit,
  lassoPath,
  posterior,
  readCSV,
  select,
  simulate,
  simulateData,
} from "riata";
import { expect, test } from "vitest";
import { createNumericDesign, readDataTable } from "../support/data.js";
import { expectClose, expectFailure } from "../support/expect.js";
import { toMatrix } from "../support/random.js";

const heart = await readDataTable("heart");
const fit = await select(heart, { y: "chd" });
const result = await posterior(heart, { y: "chd", x: ["age", "ldl"] });

test.each(
  Object.entries({
    readCSV: (options) => readCSV("a,b\n1,2", options),
    select: (options) => select(heart, options),
    posterior: (options) => posterior(heart, options),
    bootstrap: (options) => bootstrap(heart, options),
    bridge: (options) => bridge(heart, options),
    lassoPath: (options) => lassoPath([[1], [2], [4]], [1, 2, 3], options),
    bridgeLimit,
    simulate,
    simulateData,
    predict: (options) => fit.model().predict(heart, options),
    checkRows: (options) => fit.model().checkRows(heart, options),
    intervals: (options) => result.intervals(options),
    model: (options) => fit.model(options),
  }),
)("%s rejects options that are null, a number or an array", async (_, call) => {
  for (const options of [null, 3, []]) await expectFailure(() => call(options), "INVALID_OPTION");
});

test.each([
  ["cdh", "chd"],
  ["CHD", "chd"],
  ["tobaco", "tobacco"],
  ["fam_hist", "famhist"],
  ["aclohlo", "alcohol"],
])("the column %s gets the suggestion %s", (y, expected) =>
  expectFailure(select(heart, { y }), "UNKNOWN_COLUMN", `Did you mean "${expected}"?`),
);

test.each([
  [{ y: "bmi" }, "UNKNOWN_COLUMN"],
  [{ y: "y" }, "UNKNOWN_COLUMN"],
  [{ y: "chd", blocks: "age" }, "UNKNOWN_OPTION"],
  [{ y: "chd", z: "age" }, "UNKNOWN_OPTION"],
])("%j is near no known name, and gets no suggestion", async (options, code) => {
  const { message } = await expectFailure(select(heart, options), code, "The choices are");
  expect(message).not.toContain("Did you mean");
});

test.each([
  [150e6, 1],
  [75e6, 2],
  [1e6, 151],
])("a simulation of %d × %d is rejected before it allocates", async (rows, columnCount) => {
  const design = { rows, coefficients: new Array(columnCount).fill(1) };
  const onProgress = () => expect.fail("The job started.");
  await expectFailure(simulate({ design, onProgress }), "TOO_LARGE", "limit");
  await expectFailure(simulateData({ design, onProgress }), "TOO_LARGE", "limit");
});

test("with p₀ of p penalty factors 0, λ is glmnet's times p / (p − p₀)", async () => {
  // glmnet(x, lpsa, penalty.factor = c(0, 1, 0, 2, 1, 1, 0.5, 1)): its first λ, and coef at λ = 0.05
  const firstLambda = 0.1962519766;
  const coefficients = [
    0.243991657, 0.594945583, 0.416008921, -0.008694412, 0.005899561, 0.433833153, 0, 0.052937596,
    0.000613585,
  ];
  const prostate = await readDataTable("prostate");
  const { columns, y } = createNumericDesign(prostate, await select(prostate, { y: "lpsa" }));
  const penaltyFactors = [0, 1, 0, 2, 1, 1, 0.5, 1];
  const solve = (lambda) => lassoPath(toMatrix(columns), y, { penaltyFactors, lambda });
  expectClose((await solve()).lambda[0], (firstLambda * 8) / 6, 1e-7);
  const path = await solve([(0.05 * 8) / 6]);
  expectClose([path.intercept[0], ...path.coefficients(0)], coefficients, 1e-7);
});
