// The four forms of data.
import {
  DateDay,
  Decimal,
  makeData,
  makeVector,
  Table,
  tableFromArrays,
  tableFromJSON,
  vectorFromArray,
} from "apache-arrow";
import { select } from "riata";
import { describe, expect, test } from "vitest";
import { readDataTable, toRows } from "../support/data.js";
import { findDiagnostic } from "../support/expect.js";
import { drawData } from "../support/random.js";
import { CALLS, generateArray, mapColumns, replaceCells } from "./calls.js";

const table = await readDataTable("heart");
const options = { y: "chd", x: ["ldl", "famhist", "typea", "age"] };
const columns = table.toJSON();
const FORMS = {
  rows: toRows(table),
  columns,
  "typed arrays": {
    ...columns,
    ldl: table.column("ldl"),
    age: Int16Array.from(columns.age),
    typea: BigInt64Array.from(columns.typea, BigInt),
  },
  "columns of text": mapColumns(columns, (values) => values.map(String)),
  Arrow: tableFromArrays(columns),
  "Arrow in two batches": ((arrow) => arrow.slice(0, 99).concat(arrow.slice(99)))(
    tableFromJSON(toRows(table)),
  ),
  "Arrow's rows": tableFromArrays(columns).toArray(),
};

describe.each(Object.entries(CALLS))("%s", (_, { run, getCoefficients }) => {
  test.each(Object.keys(FORMS))("takes %s as it takes a table", async (form) => {
    expect(getCoefficients(await run(FORMS[form], options))).toEqual(
      getCoefficients(await run(table, options)),
    );
  });

  test("leaves its input as it was", async () => {
    const data = drawData(1, "gaussian", 50, 3, [1]);
    const weights = data.x3.map(Math.abs);
    const before = structuredClone({ data, weights });
    await run(Object.freeze(data), Object.freeze({ y: "y", weights }));
    expect({ data, weights }).toEqual(before);
  });

  test("takes any name as ordinary text", async () => {
    const names = ["__proto__", "constructor", "<img onerror=x>", "=1+1", "年齢", "{row}", "$&"];
    const data = drawData(
      2,
      "gaussian",
      90,
      names.length,
      names.map(() => 2),
    );
    const renamed = Object.fromEntries([
      ...names.map((name, j) => [name, data[`x${j + 1}`]]),
      ["y", data.y],
    ]);
    const fit = await run(renamed, { y: "y" });
    expect(Object.keys(getCoefficients(fit))).toEqual(expect.arrayContaining(names));
    expect(fit.summary()).not.toMatch(/undefined|NaN|\[object/);
  });
});

test("predict takes every form", async () => {
  const model = (await select(table, options)).model();
  for (const data of Object.values(FORMS))
    expect(model.predict(data)).toEqual(model.predict(table));
});

test.each([null, undefined, Number.NaN])(
  "%s in an object is missing, never 0",
  async (missingValue) => {
    const data = { ...columns, ldl: replaceCells(columns.ldl, missingValue, (row) => row < 5) };
    const fit = await select(data, options);
    expect(fit.rowCount).toBe(457);
    expect(findDiagnostic(fit, "MISSING_CELLS").message).toContain('5 in "ldl"');
  },
);

test("Arrow's nulls, booleans, dates and decimals keep their meaning", async () => {
  const { x1, x2, y } = drawData(3, "gaussian", 60, 2, [2, 2]);
  const cents = Array.from(x1, (value) => Math.round(100 * value));
  const plain = {
    price: cents.map((value) => value / 100),
    flag: Array.from(x2, (value) => value > 0),
    day: generateArray(60, (i) => new Date(Date.UTC(2024, 0, 1 + i))),
    y: replaceCells(y, null, (row) => row === 4),
  };
  const words = Int32Array.from(
    cents.flatMap((value) => [value, ...generateArray(3, () => value >> 31)]),
  );
  const arrow = new Table({
    price: makeVector(
      makeData({ type: new Decimal(2, 9), length: 60, data: new Uint32Array(words.buffer) }),
    ),
    flag: vectorFromArray(plain.flag),
    day: vectorFromArray(plain.day, new DateDay()),
    y: vectorFromArray(plain.y),
  });
  const fit = await select(arrow, { y: "y" });
  expect(fit.toJSON()).toEqual((await select(plain, { y: "y" })).toJSON());
  expect(fit.terms).toEqual(["price", "flag=true"]);
});
