// The policies for missing values.
import { select } from "riata";
import { describe, expect, test } from "vitest";
import { expectClose, findDiagnostic } from "../support/expect.js";
import { drawData, makeRandom } from "../support/random.js";
import { CALLS, generateArray, replaceCells, takeRows } from "./calls.js";

const ROW_COUNT = 100;
const base = drawData(1, "gaussian", ROW_COUNT, 3, [1, 1, 1]);
const withMissing = (name, isMissing) => ({ [name]: replaceCells(base[name], null, isMissing) });
const listRowsFrom = (first) => generateArray(ROW_COUNT).slice(first);

describe.each(Object.entries(CALLS))("%s", (_, { run, getCoefficients }) => {
  test("uses the complete rows if they are half or more", async () => {
    const fit = await run({ ...base, ...withMissing("x1", (row) => row < 50) }, { y: "y" });
    expect(getCoefficients(fit)).toEqual(
      getCoefficients(await run(takeRows(base, listRowsFrom(50)), { y: "y" })),
    );
    expect(findDiagnostic(fit, "INCOMPLETE_ROWS").rows).toEqual(generateArray(50, (i) => i + 1));
  });

  test("otherwise imputes columns with few missing values, and excludes those with the most", async () => {
    const data = {
      ...base,
      ...withMissing("x1", (row) => row < 60),
      ...withMissing("x2", (row) => row >= 95),
      ...withMissing("x3", (row) => row < 10),
    };
    const fit = await run(data, { y: "y" });
    expect(findDiagnostic(fit, "GAPPY_COLUMN").columns).toEqual(["x1"]);
    expect(findDiagnostic(fit, "FILLED_GAPS").columns).toEqual(["x2"]);
    expect(fit.rowCount).toBe(90);
    expect((await run(data, { y: "y", missing: "drop" })).rowCount).toBe(35);
  });

  test("imputes the mean on request, but never a response", async () => {
    const data = {
      ...base,
      ...withMissing("x1", (row) => row < 20),
      ...withMissing("y", (row) => row < 2),
    };
    const mean = base.x1.slice(20).reduce((a, b) => a + b) / 80;
    const imputed = { ...base, x1: replaceCells(base.x1, mean, (row) => row < 20) };
    const fit = await run(data, { y: "y", missing: "impute" });
    expectClose(
      getCoefficients(fit),
      getCoefficients(await run(takeRows(imputed, listRowsFrom(2)), { y: "y" })),
      1e-9,
    );
    expect(findDiagnostic(fit, "MISSING_RESPONSE").rows).toEqual([1, 2]);
  });
});

test("a missing value in text is a level, unless complete rows are asked for", async () => {
  const data = { ...base, g: generateArray(ROW_COUNT, (i) => ["a", "b", "a", null][i % 4]) };
  const fit = await select(data, { y: "y" });
  expect([fit.rowCount, fit.terms.at(-1)]).toEqual([ROW_COUNT, "g=(missing)"]);
  expect((await select(data, { y: "y", missing: "drop" })).rowCount).toBe(75);
});

test("missing values in a column that is not used cost no rows", async () => {
  const data = {
    ...base,
    ...withMissing("x1", (row) => row < 30),
    constant: generateArray(ROW_COUNT, (i) => (i % 3 ? 1 : null)),
  };
  expect((await select(data, { y: "y", exclude: "x1" })).rowCount).toBe(ROW_COUNT);
});

test.each([0.3, 0.7])(
  "%d of a true variable missing does not promote a correlated one",
  async (fraction) => {
    const selectionCounts = { complete: 0, incomplete: 0 };
    for (let seed = 0; seed < 100; seed++) {
      const data = drawData(seed, "gaussian", 300, 5, [1], { chain: 0.8 });
      const { uniform } = makeRandom(1000 + seed);
      const x1 = replaceCells(data.x1, null, () => uniform() < fraction);
      for (const [name, version] of Object.entries({ complete: data, incomplete: { ...data, x1 } }))
        selectionCounts[name] += (await select(version, { y: "y" }))
          .model()
          .variables.includes("x2");
    }
    // The margin is two standard errors of the difference at a rate of 5%.
    expect(selectionCounts.incomplete).toBeLessThanOrEqual(selectionCounts.complete + 6);
  },
);

describe.each(Object.entries(CALLS))(
  "%s with a missing-value code",
  (_, { run, getCoefficients }) => {
    const age = base.x1.map((value) => Math.round(50 + 10 * value));
    const createData = (code, isCoded) => ({ ...base, x1: replaceCells(age, code, isCoded) });

    test.each([-7, "unknown"])("takes the missingValues %j as missing", async (code) => {
      const isCoded = (row) => row % 3 === 0;
      const fit = await run(createData(code, isCoded), { y: "y", missingValues: [code] });
      const expected = await run(createData(null, isCoded), { y: "y" });
      expect([fit.rowCount, getCoefficients(fit)]).toEqual([66, getCoefficients(expected)]);
    });

    test("detects no code if missingValues is empty", async () => {
      const data = createData(9999, (row) => row < 4);
      expect((await run(data, { y: "y" })).rowCount).toBe(96);
      expect((await run(data, { y: "y", missingValues: [] })).rowCount).toBe(100);
    });

    test("keeps the rows of a code that fills over a fifth of them, with an indicator term", async () => {
      const isCoded = (row) => row % 3 === 0;
      const y = base.y.map((value, row) => value + 3 * isCoded(row));
      const fit = await run({ ...createData(999, isCoded), y }, { y: "y", force: "x1" });
      const observed = age.filter((_, row) => !isCoded(row));
      const explicit = createData(observed.reduce((a, b) => a + b) / observed.length, isCoded);
      const indicator = generateArray(ROW_COUNT, (row) => Number(isCoded(row)));
      const expected = await run(
        { ...explicit, "x1=999": indicator, y },
        { y: "y", force: ["x1", "x1=999"] },
      );
      expect([fit.rowCount, findDiagnostic(fit, "MISSING_CODE").columns]).toEqual([100, ["x1"]]);
      expectClose(getCoefficients(fit), getCoefficients(expected), 1e-7);
    });

    test("drops the rows whose response is a frequent code", async () => {
      const y = replaceCells(age, 999, (row) => row % 3 === 0);
      expect((await run({ ...base, y }, { y: "y" })).rowCount).toBe(66);
    });
  },
);

test("a frequent code predicts its own mean, in one variable with the column's numbers", async () => {
  const { integer, normal } = makeRandom(2);
  const days = generateArray(600, (i) => (i % 5 < 3 ? 999 : integer(1, 25)));
  const y = days.map((value) => (value === 999 ? -4 : 0.5 * value) + 0.1 * normal());
  const model = (await select({ days, y }, { y: "y" })).model();
  expect([model.variables, Object.keys(model.coefficients)]).toEqual([
    ["days"],
    ["days", "days=999"],
  ]);
  expectClose([...model.predict({ days: [999, 4, 20] })], [-4, 2, 10], 0.02);
});

describe.each(["gaussian", "binomial"])("with a %s response, a mostly missing column", (family) => {
  const data = drawData(3, family, 1000, 4, [1.5], {});
  if (family === "binomial") data.y = Array.from(data.y, (value) => (value ? "yes" : "no"));
  const fitWithMissing = (name, missingCount) =>
    select(
      { ...data, [name]: replaceCells(data[name], null, (row) => row < missingCount) },
      { y: "y" },
    );

  test("is kept if it is related to the response", async () => {
    const fit = await fitWithMissing("x1", 700);
    expect([fit.rowCount, fit.model().variables]).toEqual([300, ["x1"]]);
    expect(findDiagnostic(fit, "GAPPY_COLUMN")).toBeUndefined();
  });

  test("costs no rows if it is unrelated", async () => {
    const fit = await fitWithMissing("x3", 700);
    expect([fit.rowCount, fit.variables]).toEqual([1000, ["x1", "x2", "x4"]]);
    expect(findDiagnostic(fit, "GAPPY_COLUMN").message).not.toContain("related");
  });

  test("is excluded, and named as related, if under a fifth of the rows would remain", async () => {
    const fit = await fitWithMissing("x1", 850);
    expect(fit.rowCount).toBe(1000);
    expect(findDiagnostic(fit, "GAPPY_COLUMN").message).toContain('related to "x1"');
  });
});
