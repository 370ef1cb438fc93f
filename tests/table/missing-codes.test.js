// Numbers that stand for a missing value, and the option missingValues.
import { tableFromArrays } from "apache-arrow";
import { readCSV, select } from "riata";
import { describe, expect, test } from "vitest";
import { generateArray, replaceCells } from "../design/calls.js";
import { findDiagnostic } from "../support/expect.js";
import { makeRandom } from "../support/random.js";
import { listCodes, readCells, readInput, readWithCells } from "./support.js";

const random = makeRandom(1);
const drawIntegers = (min, max) => generateArray(1000, () => random.integer(min, max));
const isCoded = (row) => row % 40 === 7;

test.each([
  [9999, "ages", drawIntegers(18, 90)],
  [999, "ages", drawIntegers(18, 90)],
  [-1, "ages", drawIntegers(18, 90)],
  [99, "ratings", drawIntegers(1, 5)],
  [-9, "ratings", drawIntegers(1, 5)],
  [-200, "concentrations", drawIntegers(0, 2000)],
  [-99, "incomes", drawIntegers(0, 1e6)],
  [-200, "temperatures", drawIntegers(-5, 40)],
  [999.9, "temperatures", drawIntegers(-5, 40)],
  [-9999, "scores", generateArray(1000, random.normal)],
])("%d among %s is missing", async (code, _, values) => {
  const table = await readWithCells(replaceCells(values, code, isCoded));
  expect([...table.column("v")]).toEqual(replaceCells(values, Number.NaN, isCoded));
  expect(findDiagnostic(table, "MISSING_CODE").rows).toEqual(generateArray(25, (i) => 40 * i + 8));
});

test.each([
  [999, "prices", drawIntegers(100, 900)],
  [999, "a price list", generateArray(1000, (i) => [49, 99, 149, 199][i % 4])],
  [99, "ages", drawIntegers(18, 65)],
  [99, "body temperatures", generateArray(1000, (i) => 97 + (i % 5) / 10)],
  [-1, "signs", drawIntegers(0, 1)],
  [-9, "temperatures", drawIntegers(-8, 30)],
  [-200, "profits", drawIntegers(-150, 900)],
  [0, "years", drawIntegers(1990, 2020)],
  [5000, "counts", drawIntegers(0, 20)],
])("%d among %s is a value", async (value, _, values) => {
  const cells = replaceCells(values, value, isCoded);
  expect(await readCells(cells)).toEqual(cells);
});

test("999 in a column named price is a value, and 99999 is not", async () => {
  const prices = drawIntegers(20, 250);
  const readPrices = (code) => readCSV(`price\n${replaceCells(prices, code, isCoded).join("\n")}`);
  expect(listCodes(await readPrices(999))).toEqual([]);
  expect(listCodes(await readPrices(99_999))).toContain("MISSING_CODE");
});

test("a family of codes is missing, and a single cell is no code", async () => {
  const values = drawIntegers(1, 10);
  expect((await readCells([97, 98, 98, 99, ...values])).filter(Number.isNaN)).toHaveLength(4);
  expect((await readCells([9999, ...values]))[0]).toBe(9999);
});

describe("four cells of 9999", async () => {
  const table = await readInput("missing-code.csv", { missingValues: [] });
  const columns = table.toJSON();

  test.each([
    ["a file", await readInput("missing-code.csv")],
    ["columns", columns],
    ["a Float64Array", { ...columns, age: table.column("age") }],
    ["an Arrow table", tableFromArrays(columns)],
  ])("in %s do not hide the effect", async (_, data) => {
    const fit = await select(data, { y: "score" });
    expect([fit.rowCount, findDiagnostic(fit, "MISSING_CODE").columns]).toEqual([116, ["age"]]);
    expect(fit.model().coefficients.age).toBeCloseTo(0.49, 2);
    if (data.age) expect(data.age.filter((age) => age === 9999)).toHaveLength(4);
  });

  test("are values if missingValues is [], which a table remembers", async () => {
    expect(table.missingValues).toEqual([]);
    const detected = await readInput("missing-code.csv");
    for (const [data, missingValues] of [[table], [columns, []], [detected, []]]) {
      const fit = await select(data, { y: "score", missingValues });
      expect([fit.rowCount, findDiagnostic(fit, "MISSING_CODE")]).toEqual([120, undefined]);
    }
  });
});

test("a code in over a fifth of the rows costs none", async () => {
  const days = replaceCells(drawIntegers(0, 27), 999, (row) => row % 3 > 0);
  const y = days.map((value) => (value === 999 ? 5 : value / 4) + random.normal());
  const fit = await select({ days, y }, { y: "y" });
  expect([fit.rowCount, fit.terms]).toEqual([1000, ["days", "days=999"]]);
  expect(fit.model().coefficients.days).toBeCloseTo(0.25, 1);
});

test("missingValues match numbers by value, and text by spelling", async () => {
  const options = { missingValues: [0, "-7", "refused", "NA"] };
  expect((await readCells(["0.0", "-7,0", "refused", "2"], options)).map(String)).toEqual([
    "NaN",
    "NaN",
    "NaN",
    "2",
  ]);
  expect(await readCells(["EU", "NA", "refused", "0"], options)).toEqual(["EU", null, null, null]);
});
