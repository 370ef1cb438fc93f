// Diagnostics and summaries name their cause.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { posterior, readCSV, select, simulateData } from "riata";
import { describe, expect, test } from "vitest";
import { rejectNaNResult } from "../../web/src/engine/result-guard.ts";
import { CALLS, generateArray } from "../design/calls.js";
import { root } from "../support/data.js";
import { expectFailure, findDiagnostic } from "../support/expect.js";
import { drawData } from "../support/random.js";

const base = drawData(1, "gaussian", 80, 3, [1, -1]);
const doubled = base.x1.map((value) => 2 * value);

describe.each(Object.entries(CALLS))("%s", (_, { run, getCoefficients }) => {
  test.each(["weights", "frequencies"])(
    "ZERO_WEIGHT lists the rows whose %s are 0",
    async (option) => {
      const w = generateArray(80, (i) => (i === 2 || i === 9 ? 0 : 1));
      const fit = await run({ ...base, w }, { y: "y", [option]: "w" });
      expect(findDiagnostic(fit, "ZERO_WEIGHT")).toMatchObject({ rows: [3, 10], columns: ["w"] });
      expect(fit.rowCount).toBe(78);
    },
  );

  test("DEPENDENT_COLUMN names a forced term that repeats another", async () => {
    const fit = await run({ ...base, doubled }, { y: "y", force: ["x1", "doubled"] });
    const { columns } = findDiagnostic(fit, "DEPENDENT_COLUMN");
    expect([["x1"], ["doubled"]]).toContainEqual(columns);
    expect(getCoefficients(fit)[columns[0]] ?? 0).toBe(0);
  });

  test.each(["x2", "y"])("OUT_OF_RANGE names the column %s, whose squares overflow", (name) => {
    const data = { ...base, [name]: base[name].map((value) => 1e200 * value) };
    return expectFailure(run(data, { y: "y" }), "OUT_OF_RANGE", `"${name}"`);
  });

  test("SEPARATION names the one level that separates, which is the reference level", async () => {
    const table = await readCSV(
      readFileSync(join(root, "tests/faults/inputs/one-level-separates.csv")),
    );
    for (const options of [{}, { force: "region" }]) {
      const { message, columns } = findDiagnostic(
        await run(table, { y: "sales", ...options }),
        "SEPARATION",
      );
      expect([message.match(/region=\w+/g), columns]).toEqual([["region=Central"], ["region"]]);
    }
  });
});

test("OUT_OF_RANGE rejects a simulation whose counts overflow", () =>
  expectFailure(
    simulateData({ design: { family: "poisson", rows: 50, coefficients: [100] } }),
    "OUT_OF_RANGE",
    "coefficients",
  ));

test("DEPENDENT_COLUMN names a posterior's candidate that the forced variables span", async () => {
  const result = await posterior({ ...base, doubled }, { y: "y", force: "x1" });
  expect(findDiagnostic(result, "DEPENDENT_COLUMN").columns).toEqual(["doubled"]);
  expect(result.variables).toEqual(["x2", "x3"]);
});

test("ALIASED_TERM names a term of the best model that its other terms span", async () => {
  // The level "a" of g and the level "p" of h mark the same rows.
  const g = generateArray(80, (i) => ["a", "b", "c", "b", "c"][i % 5]);
  const h = generateArray(80, (i) => ["p", "q", "q", "r", "r"][i % 5]);
  const y = base.x3.map((noise, i) => noise + 5 * (g[i] === "b") + 7 * (h[i] === "q"));
  const result = await posterior({ g, h, y }, { y: "y", classical: true });
  expect(result.best).toEqual(["g", "h"]);
  expect([["g"], ["h"]]).toContainEqual(findDiagnostic(result, "ALIASED_TERM").columns);
});

test("SIZE_LIMIT gives the largest logistic model that was considered", async () => {
  const result = await posterior(drawData(2, "binomial", 14, 12, [1]), { y: "y" });
  const maxSize = Number(/at most (\d+)/.exec(findDiagnostic(result, "SIZE_LIMIT").message)[1]);
  expect(result.dimension.findLastIndex((probability) => probability > 0)).toBe(maxSize);
});

test("UNIFORM_PRIOR appears only with that prior and many candidates", async () => {
  const findWarning = async (data, modelPrior) =>
    findDiagnostic(await posterior(data, { y: "y", modelPrior, sweeps: 16 }), "UNIFORM_PRIOR");
  const wide = drawData(3, "gaussian", 10, 30, [3]);
  expect((await findWarning(wide, "uniform")).message).toContain("scott-berger");
  expect(await findWarning(wide, "scott-berger")).toBeUndefined();
  expect(await findWarning(base, "uniform")).toBeUndefined();
});

test("PATH_END_CHOSEN names the criterion that chose the last λ of a truncated path", async () => {
  const data = drawData(
    4,
    "gaussian",
    24,
    40,
    generateArray(40, () => 1),
    {},
  );
  const fit = await select(data, { y: "y", criteria: ["aic"], dispersion: 1e-3 });
  expect(findDiagnostic(fit, "PATH_END_CHOSEN").message).toContain("aic");
  expect(fit.model().lambda).toBe(fit.path.lambda.at(-1));
  expect(findDiagnostic(await select(base, { y: "y" }), "PATH_END_CHOSEN")).toBeUndefined();
});

describe.each([
  ["select", select],
  ["posterior", posterior],
])("the summary of %s", (_, run) => {
  test.each(["gaussian", "poisson"])("shows the estimated %s dispersion", async (family) => {
    const data = drawData(5, family, 200, 3, [0.5]);
    data.y = data.y.map((value) => 3 * value);
    const fit = await run(data, { y: "y", family });
    expect(fit.dispersion).toBeGreaterThan(2);
    expect(fit.summary()).toContain(`Estimated dispersion: ${fit.dispersion.toPrecision(4)}.`);
    expect((await run(data, { y: "y", family, dispersion: 2 })).summary()).not.toContain(
      "Estimated",
    );
  });

  test("shows no binomial dispersion", async () => {
    const fit = await run(drawData(5, "binomial", 200, 3, [1]), { y: "y" });
    expect(fit.summary()).not.toContain("dispersion");
  });
});

test("a summary warns only of the criteria that were computed", async () => {
  const summary = (await select(base, { y: "y", criteria: ["bic", "cp"] })).summary();
  expect(summary).toContain("cp tends to keep noise variables too.");
});

test("NO_WEBASSEMBLY names the policy that the core needs", () => {
  const script = `delete globalThis.WebAssembly;
    const { lassoPath } = await import("riata");
    await lassoPath([[1], [2], [4]], [1, 2, 3]).catch(({ code, message }) => console.log(code, message));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: root,
  });
  expect(String(output)).toMatch(/^NO_WEBASSEMBLY .*wasm-unsafe-eval/);
});

test.each([
  ["values", { path: { values: new Float64Array([1, Number.NaN]) } }],
  ["probability", { models: [{ probability: 1 }, { probability: Number.NaN }] }],
  ["replicates", { replicates: [new Float64Array([Number.NaN])] }],
  ["values", new Float64Array([0, Number.NaN])],
])("a NaN in the core's %s is an error", (field, result) =>
  expectFailure(() => rejectNaNResult(result), "NON_FINITE", field),
);
